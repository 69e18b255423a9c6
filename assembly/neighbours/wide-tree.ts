// The k-d tree again, with sixteen children to a node and 16-bit values, so that one instruction
// tests four boxes or points in two columns. Each node rounds in a frame of its own, so that dense
// places get fine steps. It only rules points out.
import { BLOCK, blockBytes, PAIR_BYTES } from "./coarse";

/** Adding it leaves the nearest integer in the low bits. */
export const ROUNDER = 1.5 / f64.EPSILON;
export const HEADER_BYTES: usize = 48;
export const NODE_HEADER_BYTES: usize = 32;
/** Where the parts of a pair of columns start, and end. */
export const LEAST: usize = 16;
export const GREATEST: usize = 32;
export const ROUNDED: usize = 48;
export const LOWS: usize = 64;
export const HIGHS: usize = LOWS + PAIR_BYTES;
export const NODE_PAIR_BYTES: usize = HIGHS + PAIR_BYTES;

/**
 * After it come, for each pair of columns: its centre, its exact box, the last query in its frame
 * times -2, and its children's lows and highs.
 */
@unmanaged
export class Node {
  /** Steps in a unit of length. */
  scale!: f64;
  /** A block of points if this node is at the bottom, and otherwise a node. */
  firstChild!: i32;
  /** One bit for each child. */
  children!: i32;
  /** For the last query: the coarse distance that its points must be under. */
  limit!: i32;
}

@unmanaged
export class WideTree {
  pairs!: i32;
  /** In steps, so that a squared distance fits 31 bits. */
  edge!: f64;
  /** The nodes lie level by level: first this many at the bottom, and last the few at the top. */
  bottom!: i32;
  top!: i32;
  /** One bit for each of those. */
  roots!: i32;
  nodes!: usize;
  /** As in coarse.ts, but each in its node's frame. */
  blocks!: usize;
  /** The query, padded to whole pairs. */
  query!: usize;
  /** Room to list every node, and every block. */
  queue!: usize;
  reached!: usize;

  node(index: i32): Node {
    return changetype<Node>(this.nodes + <usize>index * nodeBytes(this.pairs));
  }

  block(index: i32): usize {
    return this.blocks + <usize>index * blockBytes(this.pairs);
  }
}

export function nodeBytes(pairs: i32): usize {
  return NODE_HEADER_BYTES + <usize>pairs * NODE_PAIR_BYTES;
}

export function parentsOf(count: i32): i32 {
  return (count + BLOCK - 1) / BLOCK;
}

/** More than there are, by enough for a queue of them to be written past its end. */
export function mostNodes(count: i32): usize {
  return <usize>(parentsOf(count) / (BLOCK - 1) + BLOCK);
}

export function wideTreeBytes(count: i32, cols: i32): usize {
  const pairs = (cols + 1) >> 1;
  const blocks = <usize>parentsOf(count) * (blockBytes(pairs) + 4);
  return HEADER_BYTES + <usize>(16 * pairs) + blocks + mostNodes(count) * (nodeBytes(pairs) + 4);
}

/** Two values in a frame, each in the low bits of its lane. */
export function toSteps(values: v128, center: v128, scale: v128, edge: v128): v128 {
  const steps = f64x2.mul(f64x2.sub(values, center), scale);
  return f64x2.add(f64x2.pmin(f64x2.pmax(steps, f64x2.neg(edge)), edge), f64x2.splat(ROUNDER));
}
