export const GOLDEN_FRACTION = 0.6180339887498949;

/** A place in the `index`-th of `count` equal stretches of `total` items, in tune with no period. */
export function scatteredIndex(index: number, count: number, total: number): number {
  if (count === total) return index;
  const turns = index * GOLDEN_FRACTION;
  return Math.floor(((index + (turns - Math.floor(turns))) * total) / count);
}
