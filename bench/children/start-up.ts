// In a new process: prints the milliseconds to import the library and make a first small fit.
const start = performance.now();
const { ransacRegression } = await import("inlier");
const fit = ransacRegression([1, 2, 3, 4, 5, 6], [2.1, 3.9, 6, 8.1, 9.9, 40]);
const milliseconds = performance.now() - start;

if (String(fit.outliers) !== "5") throw new Error(`Wrong outliers: ${fit.outliers}.`);
console.log(milliseconds);
export {};
