// The structures found so far, and the rules by which every method adds one.
import type { Random } from "../../data/random.js";
import { gatherRows } from "../../wasm/columns.js";
import { Evidence } from "../evidence.js";
import type { Fitted } from "../models/model.js";
import { CORE, FLANK, marginOverChance, SHOULDER } from "./contrast.js";

/** A model, and the rows within its flanks. */
export interface Footprint {
  readonly model: Fitted;
  readonly rows: Int32Array;
  /** Their residuals, in thresholds. */
  readonly distances: Float64Array;
}

const MAX_REFITS = 10;
const SETTLED_GAIN = 1e-3;
const REFIT_ROWS = 2048;
/** A model that lies along another must have this share of its inliers to itself. */
const MIN_OWN_SHARE = 0.2;

export class Scene {
  readonly structures: Footprint[] = [];
  /** For each row, how many structures have it in their band, and within their shoulders. */
  private readonly claims: Int32Array;
  private readonly shadows: Int32Array;

  /** `all` is in random order. */
  constructor(
    readonly all: Evidence<Fitted>,
    readonly threshold: number,
    readonly random: Random,
  ) {
    this.claims = new Int32Array(all.rows);
    this.shadows = new Int32Array(all.rows);
  }

  measure(model: Fitted): Footprint {
    const { all, threshold } = this;
    const count = all.list(model, Math.min(FLANK * threshold, Number.MAX_VALUE));
    const rows = all.scratch.i32(all.listed, count).slice();
    const residuals = all.scratch.f64(all.residuals(model), all.rows);
    const distances = new Float64Array(count);
    for (let i = 0; i < count; i++) distances[i] = residuals[rows[i]] / threshold;
    return { model, rows, distances };
  }

  /** A copy of the first `limit` rows that no structure holds. */
  freeRows(limit = Infinity): Evidence<Fitted> {
    const { scratch, geometry, data, listed, rows } = this.all;
    const list = scratch.i32(listed, rows);
    let count = 0;
    for (let row = 0; row < rows && count < limit; row++) {
      if (this.claims[row] === 0) list[count++] = row;
    }
    return new Evidence(scratch, geometry, gatherRows(scratch, data, listed, count));
  }

  /** Refits the model to the free rows near it, and adds it if it is then a structure. */
  offer(model: Fitted): boolean {
    const ceiling = Float64Array.from(this.claims, (claims) => (claims ? 0 : 1));
    const candidate = this.improve(this.measure(model), ceiling);
    if (!(this.margin(candidate) > 0)) return false;
    this.add(candidate);
    return true;
  }

  /** Refits each structure to the rows nearest to it, and drops those that the others explain. */
  settle(): void {
    const { structures } = this;
    for (;;) {
      for (const structure of [...structures]) {
        this.remove(structure);
        this.add(this.improve(structure, this.nearest()));
      }
      let weakest: Footprint | undefined;
      let least = 0;
      for (const structure of structures) {
        this.count(structure, -1);
        const margin = this.margin(structure);
        this.count(structure, 1);
        if (margin <= least) [weakest, least] = [structure, margin];
      }
      if (!weakest) return;
      this.remove(weakest);
    }
  }

  add(structure: Footprint): void {
    this.structures.push(structure);
    this.count(structure, 1);
  }

  remove(structure: Footprint): void {
    this.structures.splice(this.structures.indexOf(structure), 1);
    this.count(structure, -1);
  }

  /** Each row's distance from the nearest structure, in thresholds, and 1 at most. */
  nearest(): Float64Array {
    const least = new Float64Array(this.all.rows).fill(1);
    for (const { rows, distances } of this.structures) {
      for (let i = 0; i < rows.length; i++) {
        if (distances[i] < least[rows[i]]) least[rows[i]] = distances[i];
      }
    }
    return least;
  }

  /** Refits to the rows that are nearer than their `ceiling`, for as long as that pays. */
  improve(start: Footprint, ceiling: Float64Array): Footprint {
    const { scratch, geometry, data, listed } = this.all;
    let best = start;
    let gain = gainUnder(start, ceiling);
    for (let refits = 0; refits < MAX_REFITS; refits++) {
      const { model, rows, distances } = best;
      const list = scratch.i32(listed, this.all.rows);
      let count = 0;
      for (let i = 0; i < rows.length && count < REFIT_ROWS; i++) {
        if (distances[i] < ceiling[rows[i]]) list[count++] = rows[i];
      }
      const refitted =
        count < geometry.minimalSize ? null : geometry.refit(data, listed, count, model);
      if (!refitted) break;
      const next = this.measure(refitted);
      const before = gain;
      gain = gainUnder(next, ceiling);
      if (gain > before) best = next;
      if (gain <= before * (1 + SETTLED_GAIN)) break;
    }
    return best;
  }

  /** How far a model that is not in the scene beats chance, on the rows that the scene leaves. */
  margin({ rows, distances }: Footprint): number {
    const { claims, shadows, all } = this;
    const contrast = { core: 0, band: 0, shoulder: 0, flank: 0 };
    let inliers = 0;
    let shadowed = 0;
    for (let i = 0; i < rows.length; i++) {
      if (distances[i] <= 1) inliers++;
      if (claims[rows[i]] > 0) continue;
      contrast.flank++;
      if (distances[i] <= SHOULDER) contrast.shoulder++;
      if (distances[i] > 1) continue;
      contrast.band++;
      if (distances[i] <= CORE) contrast.core++;
      if (shadows[rows[i]] > 0) shadowed++;
    }
    // The tail of another structure's noise has contrast too.
    if (contrast.band < MIN_OWN_SHARE * inliers && 2 * shadowed > contrast.band) return -Infinity;
    return marginOverChance(contrast, all.rows, all.geometry.minimalSize);
  }

  private count({ rows, distances }: Footprint, step: number): void {
    const { claims, shadows } = this;
    for (let i = 0; i < rows.length; i++) {
      if (distances[i] <= 1) claims[rows[i]] += step;
      if (distances[i] <= SHOULDER) shadows[rows[i]] += step;
    }
  }
}

/** The fall in truncated squares from giving the model each row that it brings under its ceiling. */
export function gainUnder({ rows, distances }: Footprint, ceiling: Float64Array): number {
  let gain = 0;
  for (let i = 0; i < rows.length; i++) {
    const limit = ceiling[rows[i]];
    if (distances[i] < limit) gain += limit * limit - distances[i] * distances[i];
  }
  return gain;
}
