import { test } from "vitest";
import { localOutlierFactor } from "../../bindings/index.js";
import { expectClose } from "../support/expect.js";
import { cases } from "./fixtures/lof.json";

// scikit-learn adds 1e-10 to each mean reach distance, which shows at about this size.
const TOLERANCE = 1e-8;

test.each(cases)("LOF equals scikit-learn's on $X.length rows at k = $neighbors", (reference) => {
  const fit = localOutlierFactor(reference.X, { neighbors: reference.neighbors });
  expectClose(fit.scores, reference.scores, TOLERANCE);
  expectClose(fit.score(reference.fresh), reference.freshScores, TOLERANCE);
});
