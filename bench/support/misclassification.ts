/**
 * The share of rows with the wrong label under the best one-to-one matching of structures. Labels
 * count from 0, and -1 is an outlier, which matches only -1.
 */
export function misclassification(truth: ArrayLike<number>, found: ArrayLike<number>): number {
  const countOf = (labels: ArrayLike<number>): number =>
    1 + Array.from(labels).reduce((a, b) => Math.max(a, b), -1);
  const trueCount = countOf(truth);
  const shared = Array.from({ length: countOf(found) }, () => new Array<number>(trueCount).fill(0));
  let outliers = 0;
  for (let row = 0; row < truth.length; row++) {
    if (truth[row] >= 0 && found[row] >= 0) shared[found[row]][truth[row]]++;
    else if (truth[row] === found[row]) outliers++;
  }

  // best[set] is the most rows that the structures so far can match within that set of true ones.
  let best = new Array<number>(1 << trueCount).fill(0);
  for (const overlaps of shared) {
    best = best.map((skipped, set, before) =>
      overlaps.reduce(
        (most, rows, t) => (set & (1 << t) ? Math.max(most, before[set ^ (1 << t)] + rows) : most),
        skipped,
      ),
    );
  }
  return 1 - (outliers + best[best.length - 1]) / truth.length;
}
