// Every point that may lie within a bound, from the wide tree.
import { appendRows } from "../core/row-lists";
import { getF64, getI32, setF64, sumLanes } from "../memory";
import { mulAdd } from "../vectors";
import { TIE } from "./candidates";
import { BLOCK, blockBytes, roundingError } from "./coarse";
import {
  addDots,
  appendBlock,
  bitsUnder,
  listHits,
  nearPoints,
  noteHits,
} from "./coarse-distances";
import { addSquare, Search } from "./search";
import {
  GREATEST,
  HIGHS,
  LEAST,
  LOWS,
  Node,
  NODE_HEADER_BYTES,
  NODE_PAIR_BYTES,
  nodeBytes,
  ROUNDED,
  ROUNDER,
  toSteps,
  WideTree,
} from "./wide-tree";

function addBox(sums: v128, pair: usize, quartet: usize, query: v128): v128 {
  const low = v128.load(pair + quartet, LOWS);
  const gaps = i16x8.sub(
    i16x8.min_s(i16x8.max_s(query, low), v128.load(pair + quartet, HIGHS)),
    query,
  );
  return addDots(sums, gaps, gaps);
}

/**
 * Rounds the query in a node's frame, and returns one bit for each child whose box is within `radius`.
 * A query far outside the frame would seem near to them all, so the node's exact box is tested too.
 */
function enter(node: Node, query: usize, end: usize, edge: v128, radius: v128, slack: v128): i32 {
  const zero = f64x2.splat(0.0);
  const scale = f64x2.splat(node.scale);
  // prettier-ignore
  let outside = zero, norm = zero, a = zero, b = zero, c = zero, d = zero;
  let pair = changetype<usize>(node) + NODE_HEADER_BYTES;
  do {
    const values = v128.load(query);
    const nearest = f64x2.pmin(
      f64x2.pmax(values, v128.load(pair, LEAST)),
      v128.load(pair, GREATEST),
    );
    outside = addSquare(outside, nearest, values);
    const center = v128.load(pair);
    const wide = inline.always(toSteps(values, center, scale, edge));
    const steps = v128.shuffle<i16>(wide, wide, 0, 4, 0, 4, 0, 4, 0, 4);
    v128.store32_lane(pair, i16x8.sub(zero, i16x8.add(steps, steps)), 0, ROUNDED);
    norm = addDots(norm, steps, steps);
    a = inline.always(addBox(a, pair, 0, steps));
    b = inline.always(addBox(b, pair, 16, steps));
    c = inline.always(addBox(c, pair, 32, steps));
    d = inline.always(addBox(d, pair, 48, steps));
    pair += NODE_PAIR_BYTES;
  } while ((query += 16) < end);

  const reach = mulAdd(radius, scale, slack);
  const square = f64x2.pmin(f64x2.mul(reach, reach), f64x2.splat(<f64>i32.MAX_VALUE));
  const wide = f64x2.add(square, f64x2.splat(ROUNDER));
  const limit = v128.shuffle<i32>(wide, wide, 0, 0, 0, 0);
  node.limit = i32x4.extract_lane(i32x4.sub(limit, norm), 0);
  const isNear = sumLanes(outside) <= f64x2.extract_lane(f64x2.mul(radius, radius), 0);
  return inline.always(bitsUnder(a, b, c, d, limit)) & node.children & -i32(isNear);
}

/** Lists the blocks whose boxes are near, and returns the end of the list. */
function reachBlocks(search: Search, tree: WideTree, bound: f64): usize {
  const edge = f64x2.splat(tree.edge);
  // A little wider, as a box's distance is not rounded as its points' are.
  const radius = f64x2.splat(sqrt(bound * TIE + f64.MIN_NORMAL_VALUE));
  const slack = f64x2.splat(roundingError(search.cols));
  const query = tree.query;
  const end = query + <usize>(16 * tree.pairs);
  let reached = tree.reached;
  let head = tree.queue;
  let tail = appendRows(head, tree.top, tree.roots);
  do {
    const index = getI32(head, 0);
    const node = tree.node(index);
    const near = enter(node, query, end, edge, radius, slack);
    const first = node.firstChild;
    if (index < tree.bottom) reached = inline.always(appendBlock(reached, first, near));
    else tail = inline.always(appendBlock(tail, first, near));
  } while ((head += 4) < tail);
  return reached;
}

/** Lists the candidates, without their distances. Returns false if it stopped on having over `most`. */
export function sweep(search: Search, query: usize, bound: f64, most: i32): bool {
  const tree = changetype<WideTree>(search.wideTree);
  for (let c = 0; c < search.cols; c++) setF64(tree.query, c, getF64(query, c));
  const end = reachBlocks(search, tree, bound);

  // No branch here waits for a distance, so the blocks overlap in the processor.
  const pairs = tree.pairs;
  const nodes = tree.nodes;
  const blocks = tree.blocks;
  let hits = search.spare;
  let at = tree.reached;
  for (; at < end && most >= 0; at += 4) {
    const block = getI32(at, 0);
    const node = nodes + (<usize>block / <usize>BLOCK) * nodeBytes(pairs);
    const limit = i32x4.splat(changetype<Node>(node).limit);
    const points = blocks + <usize>block * blockBytes(pairs);
    const rounded = node + NODE_HEADER_BYTES + ROUNDED;
    const bits = inline.always(nearPoints(points, pairs, rounded, NODE_PAIR_BYTES, limit));
    hits = noteHits(hits, block, bits);
    most -= popcnt(bits);
  }
  listHits(search, hits);
  search.scanned += <f64>((at - tree.reached) / 4) * <f64>BLOCK;
  return at == end;
}
