// Builds the wide tree from the points, which are in the k-d tree's order.
import { selectInPlace } from "../core/select";
import { f64Address, getF64, getSplat, setF64, setI32 } from "../memory";
import { larger } from "../scalars";
import { BLOCK, MIN_BALL, PAIR_BYTES } from "./coarse";
import { addDots } from "./coarse-distances";
import { pointAt, Search, TILE_STEP } from "./search";
import {
  GREATEST,
  HEADER_BYTES,
  HIGHS,
  LEAST,
  LOWS,
  mostNodes,
  Node,
  NODE_HEADER_BYTES,
  NODE_PAIR_BYTES,
  nodeBytes,
  parentsOf,
  toSteps,
  WideTree,
  wideTreeBytes,
} from "./wide-tree";

/**
 * A frame reaches this many times as far from its centre as most of the node's points do. What lies
 * beyond is moved to its edge, which brings no two rows further apart.
 */
const FRAME_REACH = 12.0;
const SAMPLE = memory.data(8 * BLOCK);
const SAMPLE_REACHES = memory.data(8 * BLOCK);
/** Entering so few nodes together takes less time than asking a parent first. */
const MAX_ROOTS = 4;

function pairOf(node: Node, column: i32): usize {
  return changetype<usize>(node) + NODE_HEADER_BYTES + <usize>(column >> 1) * NODE_PAIR_BYTES;
}

/** Of a child's or a point's value, among the sixteen pairs that hold its column. */
function placeOf(column: i32, child: i32): usize {
  return <usize>(4 * child + 2 * (column & 1));
}

function valueAt(search: Search, point: i32, column: i32): usize {
  return pointAt(search, point) + <usize>column * TILE_STEP;
}

/** By the medians of a sample of its points, so that far ones do not coarsen the steps of the rest. */
function chooseFrame(search: Search, tree: WideTree, node: Node, start: i32, end: i32): void {
  const step = (end - start - 1) / (BLOCK - 1);
  memory.fill(SAMPLE_REACHES, 0, 8 * BLOCK);
  for (let c = 0; c < search.cols; c++) {
    for (let i = 0; i < BLOCK; i++)
      setF64(SAMPLE, i, load<f64>(valueAt(search, start + i * step, c)));
    const center = selectInPlace(SAMPLE, BLOCK, BLOCK / 2);
    setF64(pairOf(node, c), c & 1, center);
    for (let i = 0; i < BLOCK; i++) {
      const reach = abs(load<f64>(valueAt(search, start + i * step, c)) - center);
      setF64(SAMPLE_REACHES, i, larger(getF64(SAMPLE_REACHES, i), reach));
    }
  }
  const reach = FRAME_REACH * selectInPlace(SAMPLE_REACHES, BLOCK, BLOCK / 2);
  node.scale = tree.edge / max(reach, MIN_BALL);
}

/** Writes two rounded values of one column, whose places are `apart` bytes from each other. */
function writeSteps(to: usize, apart: usize, steps: v128): void {
  v128.store16_lane(to, steps, 0);
  v128.store16_lane(to + apart, steps, 4);
}

/** Fills a node whose children have `span` points each, from point `start`. */
function buildNode(search: Search, tree: WideTree, node: Node, start: i32, span: i32): void {
  const end = min(start + BLOCK * span, search.count);
  chooseFrame(search, tree, node, start, end);
  const scale = f64x2.splat(node.scale);
  const edge = f64x2.splat(tree.edge);
  for (let first = start, child = 0; first < end; first += span, child++) {
    node.children |= 1 << child;
    for (let c = 0; c < search.cols; c++) {
      const center = getSplat(pairOf(node, c), c & 1);
      const pair = tree.block(first / BLOCK) + <usize>(1 + (c >> 1)) * PAIR_BYTES;
      let lows = f64x2.splat(Infinity);
      let highs = f64x2.splat(-Infinity);
      // The padding is NaN, which pmin and pmax pass over.
      for (let i = 0, length = min(span, end - first); i < length; i += 2) {
        const values = v128.load(valueAt(search, first + i, c));
        lows = f64x2.pmin(lows, values);
        highs = f64x2.pmax(highs, values);
        if (span == BLOCK)
          writeSteps(pair + placeOf(c, i), 4, toSteps(values, center, scale, edge));
      }
      const box = f64x2(
        min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1)),
        max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1)),
      );
      const own = f64Address(pairOf(node, c), c & 1);
      const low = f64x2.extract_lane(box, 0);
      const high = f64x2.extract_lane(box, 1);
      store<f64>(own, child ? min(load<f64>(own, LEAST), low) : low, LEAST);
      store<f64>(own, child ? max(load<f64>(own, GREATEST), high) : high, GREATEST);
      const sides = pairOf(node, c) + LOWS + placeOf(c, child);
      writeSteps(sides, HIGHS - LOWS, toSteps(box, center, scale, edge));
    }
  }
}

/** Writes the squared norms of a block's points, of which the first `count` are real. */
function writeNorms(block: usize, pairs: i32, count: i32): void {
  for (let at = block; at < block + PAIR_BYTES; at += 16) {
    let norms = i32x4.splat(0);
    for (let pair = 1; pair <= pairs; pair++) {
      const values = v128.load(at + <usize>pair * PAIR_BYTES);
      norms = addDots(norms, values, values);
    }
    v128.store(at, norms);
  }
  for (let point = count; point < BLOCK; point++) {
    setI32(block, point, i32.MAX_VALUE);
    for (let pair = 1; pair <= pairs; pair++) setI32(block, pair * BLOCK + point, 0);
  }
}

/** Builds it in `room`, for the searches of `workspace` to use. */
export function buildWideTree(workspace: usize, room: usize): void {
  assert(offsetof<WideTree>() <= HEADER_BYTES);
  const search = changetype<Search>(workspace);
  const tree = changetype<WideTree>(room);
  const count = search.count;
  const pairs = (search.cols + 1) >> 1;
  memory.fill(room, 0, wideTreeBytes(count, search.cols));
  search.wideTree = room;
  tree.pairs = pairs;
  tree.edge = floor(sqrt(<f64>i32.MAX_VALUE / <f64>(8 * pairs)));
  tree.bottom = parentsOf(parentsOf(count));
  tree.query = room + HEADER_BYTES;
  tree.blocks = f64Address(tree.query, 2 * pairs);
  tree.nodes = tree.block(parentsOf(count));
  tree.queue = tree.nodes + mostNodes(count) * nodeBytes(pairs);
  tree.reached = tree.queue + 4 * mostNodes(count);

  let next = 0;
  for (let span = BLOCK; next == 0 || next - tree.top > MAX_ROOTS; span *= BLOCK) {
    const below = tree.top;
    tree.top = next;
    for (let start = 0; start < count; start += BLOCK * span) {
      const node = tree.node(next++);
      node.firstChild = below + start / span;
      buildNode(search, tree, node, start, span);
    }
  }
  tree.roots = (1 << (next - tree.top)) - 1;
  for (let first = 0; first < count; first += BLOCK) {
    writeNorms(tree.block(first / BLOCK), pairs, count - first);
  }
}
