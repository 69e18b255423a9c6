// The three passes over the training points: their radii, their mean reaches, their factors.
import type { OnProgress } from "../../data/types.js";
import { NEIGHBOURS } from "../../wasm/generated/neighbours.js";
import type { Pointer, Scratch } from "../../wasm/scratch.js";
import { LIST_OVERHEAD, PerPoint, type Batch, type PointIndex } from "./point-index.js";

/** Lists are kept between passes up to both these sizes, and past them are searched for again. */
const KEPT_BYTES_PER_NEIGHBOR = 32;
const MAX_KEPT_BYTES = 512 * 1024 * 1024;

/**
 * Fills in the index's radii and reaches, and each point's factor. `points` are its own, row-major.
 * Returns Levina and Bickel's (2004) estimate of the data's intrinsic dimension.
 */
export function fitFactors(
  scratch: Scratch,
  index: PointIndex,
  points: Pointer,
  factors: Pointer,
  onProgress?: OnProgress,
): number {
  const kernels = scratch.use(NEIGHBOURS);
  const { workspace, size } = index;
  const query = (start: number): Pointer => points + 8 * start * size.cols;
  const radius = (start: number): Pointer => index.array(PerPoint.radii) + 8 * start;
  const reach = (start: number): Pointer => index.array(PerPoint.reaches) + 8 * start;

  const kept = new Map<number, Batch>();
  const forEachBatch = (visit: (start: number, batch: Batch) => void): void => {
    for (let start = 0; start < size.count;) {
      const batch =
        kept.get(start) ?? index.search(query(start), size.count - start, radius(start));
      visit(start, batch);
      start += batch.count;
    }
  };

  const usualBytes = 4 * (size.neighbors + LIST_OVERHEAD);
  let [free, end] = [0, 0];
  let room = Math.min(size.count * (size.neighbors + 1) * KEPT_BYTES_PER_NEIGHBOR, MAX_KEPT_BYTES);
  forEachBatch((start, { count, lists }) => {
    const bytes = kernels.listBytes(lists, count);
    if ((room -= bytes) >= 0) {
      if (free + bytes > end) {
        // Growing memory is slow, so take room for all the remaining lists at their usual size.
        const taken = Math.min(bytes + room, bytes + (size.count - start) * usualBytes);
        free = scratch.reserve(taken);
        end = free + taken;
      }
      scratch.heapU8.copyWithin(free, lists, lists + bytes);
      kept.set(start, { count, lists: free });
      free += bytes;
    }
    onProgress?.(start + count, size.count);
  });
  let logRatios = 0;
  forEachBatch((start, { count, lists }) => {
    const from = query(start);
    logRatios += kernels.meanReaches(workspace, from, count, lists, radius(start), reach(start));
  });
  forEachBatch((start, { count, lists }) =>
    kernels.outlierFactors(workspace, count, lists, reach(start), factors + 8 * start),
  );
  return size.count / Math.max(logRatios, 0);
}
