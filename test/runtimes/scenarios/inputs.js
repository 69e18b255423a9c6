// Inputs made with exactly rounded arithmetic alone, so that every engine starts from the same bits.

export function noise(seed) {
  let state = seed;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return { uniform, bell: () => 2 * (uniform() + uniform() + uniform() - 1.5) };
}

export function bellRows(rows, cols, seed) {
  const { bell } = noise(seed);
  return Array.from({ length: rows }, () => Array.from({ length: cols }, bell));
}
