import type { Strategy } from "../search.js";
import type { Fitted, Shape } from "./model.js";

export function strategyFor<P>(shape: Shape<P>): Strategy<Fitted> {
  const refitRows = Math.max(256, 32 * shape.geometry.minimalSize);
  return {
    effort: {
      trigger: 0.7,
      widenings: [2, 1.5],
      tolerance: 0.01,
      resamples: 5,
      refitRows,
      runnersUp: 5,
    },
    start: shape.start,
  };
}
