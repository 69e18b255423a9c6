// The standard errors of Croux, Dhaene and Hoorelbeke (2003), which are `lmrob`'s default. They hold
// in uneven and skewed noise, because they count the error of the scale as well.
import type { Context } from "../geometry/linear/context.js";
import type { LinearModel } from "../geometry/linear/linear-model.js";
import { columnPointer, reserveColumns } from "../wasm/columns.js";
import { BISQUARE } from "../wasm/generated/bisquare.js";
import { M_CUT, S_CUT } from "./bisquare.js";
import { sandwichUncertainty } from "./sandwich.js";
import type { Uncertainty } from "./summary.js";

/** The uncertainty of `model`, which the solver has just fitted, given the S-estimate `start`. */
export function mmUncertainty(
  context: Context,
  start: LinearModel,
  model: LinearModel,
  scale: number,
): Uncertainty {
  const { all, linear } = context;
  const { scratch, data, rows, weights } = all;
  const cut = M_CUT * scale;
  const [fitted, sums] = [scratch.reserveF64(rows), scratch.reserveF64(2)];
  const filling = reserveColumns(scratch, rows, 4);
  linear.predictions(model, data, fitted);
  scratch
    .use(BISQUARE)
    .varianceTerms(
      columnPointer(data, linear.cols),
      fitted,
      all.residuals(start),
      weights,
      rows,
      cut,
      S_CUT * scale,
      filling.pointer,
      filling.stride,
      sums,
    );
  const [scatter, stiffness] = scratch.readNumbers(sums, 2);
  const count = all.list(model, cut);
  return sandwichUncertainty(
    context,
    count,
    filling,
    ({ variance, responses: [drift, overlap] }) => {
      const shift = drift / stiffness;
      const corrected = variance - 2 * shift * overlap + scatter * shift * shift;
      // On few rows, or with no noise, the correction can overshoot.
      return cut * Math.sqrt(corrected > 0 && corrected < Infinity ? corrected : variance);
    },
  );
}
