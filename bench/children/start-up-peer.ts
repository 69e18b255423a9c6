// The same as start-up.ts with simple-statistics.
interface SimpleStatistics {
  linearRegression(points: number[][]): { m: number };
}

// It is installed only for the benchmark, so the type checker must not look for it.
const name: string = "simple-statistics";
const start = performance.now();
const peer = (await import(name)) as SimpleStatistics;
const { m: slope } = peer.linearRegression([1, 2, 3, 4, 5, 6].map((x) => [x, 2 * x]));
const milliseconds = performance.now() - start;

if (slope !== 2) throw new Error(`Wrong slope: ${slope}.`);
console.log(milliseconds);
export {};
