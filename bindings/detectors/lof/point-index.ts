// The distinct training rows, arranged for neighbour searches, and the search over them.
import { LimitError } from "../../errors.js";
import { listAllRows } from "../../wasm/columns.js";
import { NEIGHBOURS, type Kernels } from "../../wasm/generated/neighbours.js";
import { withScratch, type Pointer, type Scratch } from "../../wasm/scratch.js";

export const MAX_NEIGHBORS = 1000;

export interface IndexSize {
  /** The distinct rows. */
  readonly count: number;
  readonly cols: number;
  /** The k of the k-th neighbour. It is 0 only for constant data. */
  readonly neighbors: number;
}

/** The arrays at the start of an index, one value for each point. */
export const PerPoint = { weights: 0, radii: 1, reaches: 2 };

/** Neighbour lists for some queries in a row. */
export interface Batch {
  readonly count: number;
  readonly lists: Pointer;
}

const QUERIES_PER_BATCH = 256;
/** A list holds its length, the query's own point, and that point again among the neighbours. */
export const LIST_OVERHEAD = 3;

const MIN_QUERIES_TO_PREPARE = 128;
const TREE_TRIALS = 16;
/** One column of a distance in the tree takes as long as this many of a coarse one. */
const TREE_COST = 7;
/** The wide tree saves a query about the time that building it takes for this many points. */
const POINTS_PER_QUERY = 64;
/** Comparing all pairs has other work too, worth this many columns a pair. */
const ALL_PAIRS_OVERHEAD = 8;
/** And one column of a neighbour, which is measured exactly, selected and averaged over. */
const NEIGHBOR_COST = 400;
/** Of a fit: a minute or two. */
const MAX_WORK = 4e12;

/**
 * Where measuring each pair once pays. It takes 1 KiB a row, and rescans a tenth of the points for
 * each query, which costs as much as it saves once they outgrow the cache.
 */
const PILING = { minRows: 4096, maxRows: 32_768, minCols: 16, maxNeighbors: 50 };

/** An index in Wasm memory. See assembly/neighbours/search.ts. */
export class PointIndex {
  /** The search's state, which every neighbour kernel takes. */
  readonly workspace: Pointer;
  private readonly kernels: Kernels;
  private readonly lists: Pointer;
  private readonly full: Pointer;
  /** The coarse copy of the points, once all pairs are to be compared. */
  private coarse?: Pointer;

  constructor(
    private readonly scratch: Scratch,
    readonly size: IndexSize,
    readonly pointer: Pointer = scratch.reserve(
      scratch.use(NEIGHBOURS).indexBytes(size.count, size.cols),
    ),
  ) {
    const { count, cols, neighbors } = size;
    this.kernels = scratch.use(NEIGHBOURS);
    this.workspace = scratch.reserve(this.kernels.searchBytes(count));
    this.kernels.beginSearch(this.workspace, pointer, count, cols, neighbors);
    // Ties can put every point on one list, so there is always room for that.
    const usual = QUERIES_PER_BATCH * (neighbors + LIST_OVERHEAD);
    this.lists = scratch.reserveI32(usual + count + LIST_OVERHEAD);
    this.full = this.lists + 4 * usual;
  }

  /** The address of one of the `PerPoint` arrays. */
  array(which: number): Pointer {
    return this.pointer + 8 * which * this.size.count;
  }

  /**
   * Arranges `rows`, and the first `arrays` of their `PerPoint` arrays, which lie end to end at
   * `perPoint`. Returns the list of which row each point is.
   */
  build(rows: Pointer, perPoint: Pointer, arrays: number): Pointer {
    const { scratch, pointer } = this;
    const { count } = this.size;
    const order = listAllRows(scratch, count);
    this.kernels.buildTree(this.workspace, rows, order);
    scratch.kernels.gatherRows(perPoint, 8 * count, arrays, order, count, pointer, 8 * count);
    return order;
  }

  /** The points in their order, row-major. */
  readPoints(out = this.scratch.reserveF64(this.size.count * this.size.cols)): Pointer {
    this.kernels.readPoints(this.workspace, out);
    return out;
  }

  /**
   * Chooses the search that a few trials show to be fastest; the results are the same. Returns its work
   * for each query, in columns of coarse distances.
   */
  prepareFor(queries: number): number {
    const { scratch, workspace } = this;
    const { count, cols, neighbors } = this.size;
    if (queries < MIN_QUERIES_TO_PREPARE) return 0;
    const share = this.kernels.treeWork(workspace, scratch.reserveF64(cols), TREE_TRIALS);
    const [inTree, inAllPairs] = [share * cols * TREE_COST, cols + ALL_PAIRS_OVERHEAD];
    if (inTree > inAllPairs) this.useAllPairs();
    else if (queries * POINTS_PER_QUERY >= count) this.useWideTree();
    return count * Math.min(inTree, inAllPairs) + neighbors * cols * NEIGHBOR_COST;
  }

  useWideTree(): void {
    const room = this.scratch.reserve(this.kernels.wideTreeBytes(this.size.count, this.size.cols));
    this.kernels.buildWideTree(this.workspace, room);
  }

  useAllPairs(): void {
    const { scratch, size } = this;
    this.coarse = scratch.reserve(this.kernels.coarseBytes(size.count, size.cols));
    this.kernels.beginCoarse(this.workspace, this.coarse);
  }

  /** Gets ready for the points themselves as the queries, in order, and writes them to `rows`. */
  prepareForFit(rows: Pointer): void {
    const { scratch, workspace } = this;
    const { count, cols, neighbors } = this.size;
    this.kernels.useRows(workspace, this.readPoints(rows));
    if (count * this.prepareFor(count) > MAX_WORK) {
      throw new LimitError(
        `Finding ${neighbors} neighbours for each of ${count} rows, spread over ${cols} columns, would ` +
          "take minutes. Fit on a sample and score the rest, or use findOutliers.",
      );
    }
    const { minRows, maxRows, minCols, maxNeighbors } = PILING;
    if (!this.coarse || cols < minCols || neighbors > maxNeighbors) return;
    if (count < minRows || count > maxRows) return;
    this.kernels.usePiles(this.coarse, scratch.reserve(this.kernels.pileBytes(count)), count);
  }

  /** Searches for at least one of `count` queries, and writes their radii. Replaces the last batch. */
  search(queries: Pointer, count: number, radii: Pointer): Batch {
    const { workspace, coarse, lists, full } = this;
    const { searchAllPairs, searchTree } = this.kernels;
    const most = Math.min(count, QUERIES_PER_BATCH);
    const done = coarse
      ? searchAllPairs(workspace, coarse, queries, most, lists, full, radii)
      : searchTree(workspace, queries, most, lists, full, radii);
    return { count: done, lists };
  }

  /** A copy in JavaScript memory. */
  detach(): Float64Array {
    const { scratch, size } = this;
    return scratch.f64(this.pointer, this.kernels.indexBytes(size.count, size.cols) / 8).slice();
  }
}

/** A fitted model, apart from how its index is laid out. Everything is in scaled units. */
export interface Points extends IndexSize {
  /** Row-major. */
  readonly rows: Float64Array;
  /** The `PerPoint` arrays, end to end. */
  readonly perPoint: Float64Array;
}

const PER_POINT_ARRAYS = Object.keys(PerPoint).length;

export function indexPoints(points: Points): Float64Array {
  return withScratch((scratch) => {
    const index = new PointIndex(scratch, points);
    index.build(scratch.push(points.rows), scratch.push(points.perPoint), PER_POINT_ARRAYS);
    return index.detach();
  });
}

export function unindexPoints({ count, cols, neighbors }: IndexSize, block: Float64Array): Points {
  const size = { count, cols, neighbors };
  const rows = withScratch((scratch) => {
    const index = new PointIndex(scratch, size, scratch.push(block));
    return scratch.f64(index.readPoints(), count * cols).slice();
  });
  return { ...size, rows, perPoint: block.subarray(0, PER_POINT_ARRAYS * count) };
}
