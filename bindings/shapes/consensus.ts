// The search of `ransac` at a known threshold.
import type { Random } from "../data/random.js";
import type { Fitted, PreparedModel } from "../geometry/model.js";
import type { Evidence } from "../search/evidence.js";
import { planAfter, type Search, type SearchPlan } from "../search/options.js";
import { bestAtThreshold, chanceError, polish, searchAtThreshold } from "../search/search.js";
import { withScratch } from "../wasm/scratch.js";
import { beatsMispairing, oneForEachKeypoint, thinnedSample, type Thinned } from "./mispairing.js";

export interface Job {
  readonly prepared: PreparedModel<unknown>;
  readonly plan: SearchPlan;
  readonly random: Random;
}

export interface Consensus {
  readonly model: Fitted;
  readonly threshold: number;
  readonly search: Search;
}

/** A detector finds a keypoint at up to two orientations in each image, which gives this many copies. */
const MAX_SHARED = 4;
/** Each search copies the rows, so their number is bounded. */
const MAX_SEARCHES = 8;

/**
 * Matches that share a keypoint, or that chance gathers, can outvote the true ones. So the search goes
 * on without them while trials are left, until `conclude` makes a consensus of a winner.
 */
export function searchMatches(
  all: Evidence<Fitted>,
  threshold: number,
  { prepared, plan, random }: Job,
  conclude: (model: Fitted, search: Search, thinned?: Thinned<Fitted>) => Consensus | undefined,
): Consensus {
  let [trials, searches] = [0, 0];
  const canSearch = ({ rows }: Evidence<Fitted>): boolean =>
    searches < MAX_SEARCHES && trials < plan.maxTrials && rows > plan.sampleSize;
  for (let rest = all; ;) {
    const { model, search } = bestAtThreshold(
      rest,
      threshold,
      planAfter(plan, trials),
      prepared.strategy,
      random,
    );
    trials += search.trials;
    searches++;
    const thinned = thinnedSample(rest, model, threshold, random);
    if (thinned.shared > MAX_SHARED && canSearch(thinned.matches)) {
      rest = oneForEachKeypoint(rest, model, threshold, random).matches;
      continue;
    }
    const found = withScratch(() =>
      rest === all
        ? conclude(model, search, thinned)
        : conclude(polish(all, model, threshold), { ...search, trials }),
    );
    if (found) return found;
    // Among few matches, even a few copies can outvote a model that holds more keypoints.
    rest =
      thinned.shared > 1
        ? oneForEachKeypoint(rest, model, threshold, random).matches
        : rest.listedRows(rest.listOutside(model, threshold, rest.listed));
    if (!canSearch(rest)) throw chanceError(all, model, threshold);
  }
}

export function findAtThreshold(all: Evidence<Fitted>, threshold: number, job: Job): Consensus {
  const { prepared, plan, random } = job;
  if (prepared.rows !== "matches") {
    const found = searchAtThreshold(all, threshold, plan, prepared.strategy, random);
    // Among few points, any sample is half of the rows.
    const least = Math.min(all.geometry.minimalSize + 1, all.rows);
    if (all.count(found.model, threshold) >= least) return { threshold, ...found };
    throw chanceError(all, found.model, threshold);
  }
  return searchMatches(all, threshold, job, (model, search, thinned) => {
    thinned ??= thinnedSample(all, model, threshold, random);
    const isSound = beatsMispairing(all, thinned, model, threshold, prepared.directions);
    return isSound ? { model, threshold, search } : undefined;
  });
}
