// J-linkage (Toldo and Fusiello, 2008). Each row has the set of hypotheses that it agrees with. The
// two clusters whose sets are nearest by Jaccard distance merge, and keep what the sets share.
import type { OnProgress } from "../../data/types.js";
import { LimitError } from "../../errors.js";
import type { Fitted } from "../../geometry/model.js";
import { SETS } from "../../wasm/generated/sets.js";
import { withScratch, type Pointer, type Scratch } from "../../wasm/scratch.js";
import { trialsFor, type Hunt } from "./hunt.js";
import { drawHypotheses } from "./hypotheses.js";

const MAX_ROWS = 5000;
const DEFAULT_TRIALS = 5000;
const MAX_TRIALS = 50_000;

export function checkLinkageLimits(rows: number, maxTrials = DEFAULT_TRIALS): void {
  if (rows > MAX_ROWS) {
    throw new LimitError(
      `points has ${rows} rows; the limit for "j-linkage" is ${MAX_ROWS}. "auto" has none.`,
    );
  }
  if (maxTrials > MAX_TRIALS) {
    throw new LimitError(
      `maxTrials: received ${maxTrials}; the limit for "j-linkage" is ${MAX_TRIALS}.`,
    );
  }
}

/** One bit set for each row, and their sizes. */
export interface Sets {
  readonly bits: Pointer;
  readonly bytes: number;
  readonly sizes: Pointer;
  readonly count: number;
}

export function reserveSets(scratch: Scratch, count: number, members: number): Sets {
  const bytes = 16 * Math.ceil(members / 128);
  const bits = scratch.reserve(count * bytes);
  const sizes = scratch.reserveI32(count);
  scratch.heapU8.fill(0, bits, sizes + 4 * count);
  return { bits, bytes, sizes, count };
}

/**
 * Merges until no two sets meet, and returns each set's rows: none, if it was merged into another.
 * Every set remembers its best match among earlier ones. When that match is merged the similarity
 * stays as an upper bound, and is worked out again only if it comes to the top.
 */
export function linkSets(scratch: Scratch, sets: Sets, report: OnProgress): number[][] {
  const { bits, bytes, sizes, count } = sets;
  const out = scratch.reserveF64(count);
  const clusters = Array.from({ length: count }, (_, row) => [row]);
  const best = new Float64Array(count).fill(Infinity);
  const partner = new Int32Array(count).fill(-1);
  const compare = (index: number, among: number): Float64Array => {
    scratch.use(SETS).jaccardSimilarities(bits, bytes, sizes, index, among, out);
    const similarities = scratch.f64(out, among);
    best[index] = 0;
    for (let i = 0; i < index; i++) {
      if (similarities[i] <= best[index]) continue;
      best[index] = similarities[i];
      partner[index] = i;
    }
    return similarities;
  };

  for (let merges = 0; ;) {
    let top = 0;
    for (let i = 1; i < count; i++) if (best[i] > best[top]) top = i;
    if (best[top] === 0) return clusters;
    const kept = partner[top];
    if (kept < 0) {
      compare(top, top);
      continue;
    }
    report(merges++, count);
    scratch.use(SETS).intersectSets(bits, bytes, sizes, kept, top);
    clusters[kept].push(...clusters[top].splice(0));
    best[top] = 0;
    const similarities = compare(kept, count);
    for (let i = kept + 1; i < count; i++) {
      if (similarities[i] > best[i] || (similarities[i] === best[i] && kept <= partner[i])) {
        best[i] = similarities[i];
        partner[i] = kept;
      } else if (partner[i] === kept || partner[i] === top) {
        partner[i] = -1;
      }
    }
  }
}

/** The first member of a set that is not empty. */
function firstMember(scratch: Scratch, { bits, bytes }: Sets, index: number): number {
  const set = scratch.u8(bits + index * bytes, bytes);
  const at = set.findIndex((byte) => byte !== 0);
  return 8 * at + 31 - Math.clz32(set[at] & -set[at]);
}

export function searchByLinkage(hunt: Hunt): void {
  const { scene } = hunt;
  const { all, threshold } = scene;
  const { geometry, data, listed } = all;
  const models = withScratch((scratch): Fitted[] => {
    const hypotheses = drawHypotheses(hunt, all, trialsFor(hunt, DEFAULT_TRIALS));
    const sets = reserveSets(scratch, all.rows, hypotheses.length);
    hypotheses.forEach((model, member) => {
      const count = all.list(model, threshold);
      scratch.use(SETS).markMembers(sets.bits, sets.bytes, sets.sizes, listed, count, member);
    });
    return linkSets(scratch, sets, hunt.progress.step())
      .filter((rows) => rows.length > geometry.minimalSize)
      .sort((a, b) => b.length - a.length)
      .map((rows) => {
        const shared = hypotheses[firstMember(scratch, sets, rows[0])];
        scratch.i32(listed, rows.length).set(rows);
        return geometry.refit(data, listed, rows.length, shared) ?? shared;
      });
  });
  for (const model of models) scene.offer(model);
  scene.settle();
}
