import type { Fitted } from "../models/model.js";
import type { Strategy } from "../search.js";
import type { Scene } from "./scene.js";

/** What a method is given. It adds structures to the scene. */
export interface Job {
  readonly scene: Scene;
  readonly strategy: Strategy<Fitted>;
  readonly sampleSize: number;
  /** The user's, if any. Each method has its own default. */
  readonly maxTrials?: number;
  /** A method may stop once it has this many structures. */
  readonly count: number;
  /** Tells how far along, from 0 to 1, the current step is. */
  report(share: number): void;
}
