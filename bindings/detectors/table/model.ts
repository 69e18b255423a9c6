// What findOutliers learns of a table. A signal is one number a row, whose tail tells its surprise.
import type { Tail } from "../../stats/tail.js";
import type { ScorerState } from "../scorer.js";

/** A text column with more levels than this names its rows, and does not group them. */
export const MAX_LEVELS = 1000;
export const MAX_CONTEXTS = 3;
export const MAX_PREDICTORS = 5;
/** As assembly/table/isolation.ts lays out the reference rows. */
export const REFERENCE_GROUPS = 8;
export const MAX_REFERENCE_BLOCKS = 32;
/** A cell that is further out than this teaches the fit nothing. */
export const ORDINARY_Z = 3.5;
/** A level with fewer rows tells nothing of the other columns. */
export const FEWEST_LEVEL_ROWS = 10;

/** One category's codes in the sampled rows. */
export interface Codes {
  readonly codes: Float64Array;
  /** How many there can be. */
  readonly count: number;
}

/** How a signal differs between a category's levels. */
export interface Adjustment {
  readonly category: number;
  /** A shift and a factor for each code. */
  readonly table: Float64Array;
}

export interface Signal {
  /** Applied in order, before the tail. */
  readonly contexts: Adjustment[];
  readonly tail: Tail;
}

/** The residual of a measure from the others that predict it. */
export interface Relation extends Signal {
  /** The measure, then its predictors. */
  readonly measures: Int32Array;
  /** For each pattern of missing predictors: a weight for each of `measures`, then a level. */
  readonly weights: Float64Array;
  /** Whether it takes its measures without logarithms, as a sum must. */
  readonly isPlain: boolean;
}

/** How a column of numbers is brought near 0 and 1. */
export interface Scaling {
  /** Not 0 if logarithms are taken first, and then the value, of the column's sign, at which they begin. */
  readonly knee: number;
  readonly center: number;
  readonly factor: number;
}

/** A column of numbers. */
export interface Measure extends Scaling {
  readonly column: number;
  /** The range of its ordinary values. */
  readonly least: number;
  readonly most: number;
  readonly own: Signal;
  readonly relation?: Relation;
}

/** Another category, whose level all but decides this one's. */
export interface Dependence {
  readonly key: number;
  /** For each of the key's codes, this category's usual one, or -1. */
  readonly usual: Float64Array;
  /** Of any other. */
  readonly surprise: number;
}

/** A cell's code is its level's index. The two codes after those are for an unseen level and a gap. */
export interface Category {
  readonly column: number;
  /** Numbers, if the column has just two. */
  readonly levels: string[] | number[];
  /** The surprise of each code. */
  readonly rarity: Float64Array;
  readonly dependence?: Dependence;
}

export interface Isolation {
  readonly references: Float64Array;
  readonly tail: Tail;
}

export interface TableModel {
  readonly measures: Measure[];
  readonly categories: Category[];
  /** Absent without measures, or with too few rows. */
  readonly isolation?: Isolation;
}

/** A column that is not judged. */
export interface Skipped {
  readonly column: string;
  readonly why: string;
}

export interface TableState extends ScorerState<"findOutliers">, TableModel {
  readonly skipped: Skipped[];
  /** The training outliers and their cells, for their reasons. They are never saved. */
  readonly flagged?: {
    readonly rows: number;
    readonly outliers: number[];
    readonly cells: unknown[];
  };
}
