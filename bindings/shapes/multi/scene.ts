// The structures found so far, and the rules by which every method adds one.
import { LimitError } from "../../errors.js";
import type { Fitted } from "../../geometry/model.js";
import type { Evidence } from "../../search/evidence.js";
import { CORE, evenShare, SHOULDER } from "./contrast.js";
import { improve, measure, type Footprint } from "./footprint.js";
import { Witnesses, type Nature } from "./witnesses.js";

/** Hypotheses are drawn from, and judged on, this many rows, or this many for each unknown. */
const PROBE_ROWS = 4096;
const PROBE_ROWS_PER_UNKNOWN = 32;
/** A model along another needs this share of its inliers to itself, and a core this much denser. */
const MIN_OWN_SHARE = 0.1;
const MIN_PEAK = 1.2;
/** Work is rows times structures. Once there is this much of both, the rest is judged by them. */
const TRIAL = { work: 1e8, structures: 128 };
/** About a minute. */
const MAX_WORK = 8e8;

export class Scene {
  readonly structures: Footprint[] = [];
  private readonly probeRows: number;
  /** For each row, how many structures have it in their band, and within their shoulders. */
  private readonly claims: Int32Array;
  private readonly shadows: Int32Array;
  /** 1 for a row that no structure claims, else 0, and their number. */
  private readonly isFree: Float64Array;
  private freeCount: number;
  /** The models that failed since the scene was last settled, and 1 for each row in their bands. */
  private readonly refused: Fitted[] = [];
  private readonly isSetAside: Uint8Array;
  /** Whether a structure has been added since then. */
  private hasGrown = false;
  private readonly witnesses: Witnesses;

  /** `all` is in random order. */
  constructor(
    readonly all: Evidence<Fitted>,
    readonly threshold: number,
    sampleSize: number,
    private readonly nature: Nature,
  ) {
    this.probeRows = Math.max(PROBE_ROWS, PROBE_ROWS_PER_UNKNOWN * sampleSize);
    this.claims = new Int32Array(all.rows);
    this.shadows = new Int32Array(all.rows);
    this.isFree = new Float64Array(all.rows).fill(1);
    this.freeCount = all.rows;
    this.isSetAside = new Uint8Array(all.rows);
    this.witnesses = new Witnesses(all, threshold, nature, this.probeRows);
  }

  /** A sample of the rows that no structure claims, and that no refused model has set aside. */
  probe(): Evidence<Fitted> {
    const { claims, isSetAside } = this;
    return this.witnesses.probe((row) => claims[row] === 0 && isSetAside[row] === 0);
  }

  /**
   * Refits the model to the free rows near it, and returns whether it is then a structure. If so it
   * is added. If not, its rows are set aside, or a search would return to them again and again.
   */
  offer(model: Fitted): boolean {
    const { all, threshold, isFree, probeRows } = this;
    const start = measure(all, model, threshold);
    const candidate = improve(all, start, threshold, isFree, probeRows);
    const found = this.firstStructure(candidate, start);
    if (found) {
      this.structures.push(found);
      this.claim(found, 1);
      this.hasGrown = true;
      this.checkWork();
      return true;
    }
    const { rows, distances } = start;
    for (let i = 0; i < rows.length; i++) if (distances[i] <= 1) this.isSetAside[rows[i]] = 1;
    this.refused.push(candidate.model);
    return false;
  }

  /** Revises the structures if there is a new one, and frees the rows that were set aside. */
  settle(): void {
    if (this.hasGrown) this.revise();
    this.refused.length = 0;
    this.isSetAside.fill(0);
  }

  /**
   * Offers the refused models again, since a structure may have filled their flanks. Then refits each
   * structure to the rows nearest to it, and drops those that the others explain.
   */
  private revise(): void {
    while (this.hasGrown) {
      this.hasGrown = false;
      for (const model of this.refused.splice(0)) this.offer(model);
    }
    do this.refitAll();
    while (this.dropExplained());
  }

  private refitAll(): void {
    const { all, threshold, structures } = this;
    const nearest = new Float64Array(all.rows).fill(1);
    const runnerUp = nearest.slice();
    for (const { rows, distances } of structures) {
      for (let i = 0; i < rows.length; i++) {
        const row = rows[i];
        runnerUp[row] = Math.min(runnerUp[row], Math.max(nearest[row], distances[i]));
        nearest[row] = Math.min(nearest[row], distances[i]);
      }
    }
    // A structure's ceiling is each row's distance from the nearest of the others.
    const ceiling = nearest.slice();
    structures.forEach((structure, index) => {
      const { rows, distances } = structure;
      for (let i = 0; i < rows.length; i++) {
        if (distances[i] === nearest[rows[i]]) ceiling[rows[i]] = runnerUp[rows[i]];
      }
      const refitted = improve(all, structure, threshold, ceiling);
      for (const row of rows) ceiling[row] = nearest[row];
      if (refitted === structure) return;
      this.claim(structure, -1);
      structures[index] = this.firstStructure(refitted, structure) ?? refitted;
      this.claim(structures[index], 1);
    });
  }

  /** Drops the structures that fail against the others, those with the fewest rows of their own first. */
  private dropExplained(): boolean {
    const { structures, claims } = this;
    const before = structures.length;
    const ownRows = ({ rows, distances }: Footprint): number =>
      rows.reduce((own, row, i) => own + Number(distances[i] <= 1 && claims[row] === 1), 0);
    const ranked = structures.map((structure) => ({ structure, own: ownRows(structure) }));
    for (const { structure } of ranked.sort((a, b) => a.own - b.own)) {
      this.claim(structure, -1);
      if (this.isStructure(structure)) this.claim(structure, 1);
      else structures.splice(structures.indexOf(structure), 1);
    }
    return structures.length < before;
  }

  private checkWork(): void {
    const { rows } = this.all;
    const { length } = this.structures;
    const work = rows * length;
    if (length < TRIAL.structures || work < TRIAL.work) return;
    if (work * rows < MAX_WORK * (rows - this.freeCount)) return;
    throw new LimitError(
      `${length} structures hold only ${rows - this.freeCount} of the ${rows} rows, so finding them ` +
        "all would take minutes. Expected fewer rows: pass a part of the scene.",
    );
  }

  /** A pile is one witness but many rows, so it can drag a refit off a structure. */
  private firstStructure(refitted: Footprint, start: Footprint): Footprint | undefined {
    if (this.isStructure(refitted)) return refitted;
    return start !== refitted && this.isStructure(start) ? start : undefined;
  }

  /** Whether a model that claims nothing beats chance, on the free rows. */
  private isStructure(footprint: Footprint): boolean {
    const { claims, witnesses, freeCount } = this;
    return (
      !this.isTail(footprint) && witnesses.confirm(footprint, (row) => claims[row] === 0, freeCount)
    );
  }

  /** The tail of another structure's noise has contrast too, but few rows or no peak of its own. */
  private isTail({ rows, distances }: Footprint): boolean {
    const { claims, shadows } = this;
    let inliers = 0;
    let central = 0;
    let own = 0;
    let shadowed = 0;
    for (let i = 0; i < rows.length; i++) {
      if (distances[i] > 1) continue;
      inliers++;
      if (distances[i] <= CORE) central++;
      if (claims[rows[i]] > 0) continue;
      own++;
      if (shadows[rows[i]] > 0) shadowed++;
    }
    const peak = central / (inliers * evenShare(CORE, this.nature.scattersWidely));
    return 2 * shadowed > own && (own < MIN_OWN_SHARE * inliers || peak < MIN_PEAK);
  }

  private claim({ rows, distances }: Footprint, step: 1 | -1): void {
    const { claims, shadows, isFree } = this;
    let change = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (distances[i] <= SHOULDER) shadows[row] += step;
      if (distances[i] > 1) continue;
      change -= isFree[row];
      change += isFree[row] = (claims[row] += step) === 0 ? 1 : 0;
    }
    this.freeCount += change;
  }
}
