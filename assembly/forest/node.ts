// A forest is an array of 16-byte nodes, tree after tree, each breadth first. A row goes to the
// second child when its value exceeds the split. bindings/detectors/forest/model.ts writes them.
// A node has its value, then the bytes to its first child (0 for a leaf) in 32 bits, then its slot.

export const NODE_BYTES: usize = 16;

/** The split, or a leaf's path length. */
export function valueOf(node: usize): f64 {
  return load<f64>(node);
}

/** The split's column, counted from 1; 0 for a leaf. */
export function slotOf(node: usize): i32 {
  return load<u16>(node, 12);
}
