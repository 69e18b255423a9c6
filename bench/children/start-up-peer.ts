// The same as start-up.ts with simple-statistics, whose address is the argument.
interface SimpleStatistics {
  linearRegression(points: number[][]): { m: number };
}

const start = performance.now();
const peer = (await import(process.argv[2])) as SimpleStatistics;
const { m: slope } = peer.linearRegression([1, 2, 3, 4, 5, 6].map((x) => [x, 2 * x]));
const milliseconds = performance.now() - start;

if (slope !== 2) throw new Error(`Wrong slope: ${slope}.`);
console.log(milliseconds);
export {};
