// Gives each measure its relation to the others. Products are linear in logarithms, and sums without.
import { sortedValues } from "../../stats/sort.js";
import { columnPointer, type Columns } from "../../wasm/columns.js";
import { withScratch, type Scratch } from "../../wasm/scratch.js";
import type { Codes, Measure, Scaling } from "./model.js";
import { Predictors } from "./predictors.js";
import { fitRelation, type Equations } from "./relations.js";
import { withoutLogs } from "./scaling.js";
import { residualsOf, standardiseMeasures } from "./score.js";
import { fitSignal, resolutionOf } from "./signals.js";

/** Errors in proportion need logarithms, so a relation does without only if it is this much tighter. */
const PLAIN_GAIN = 2;
/** They are compared by the band that holds this share of the rows. */
const COMPARED_SHARE = 0.95;

export interface Sample {
  readonly cells: Columns;
  /** The measures, with NaN for each cell to ignore. */
  readonly ordinary: Columns;
  readonly codes: Codes[];
  readonly largestGroup: number;
}

interface Fit {
  readonly equations: Equations;
  /** In units of the noise. NaN for a row with a cell to ignore. */
  readonly residuals: Float64Array;
}

type Fitter = (measure: number) => Fit | undefined;

function fitterOf(scratch: Scratch, scalings: readonly Scaling[], sample: Sample): Fitter {
  const data = standardiseMeasures(scratch, scalings, sample.cells);
  const view = (columns: Columns, m: number): Float64Array =>
    scratch.f64(columnPointer(columns, m), data.rows);
  const resolutions = scalings.map((_, m) => resolutionOf(sortedValues(view(data, m))));
  for (const m of scalings.keys()) {
    const [values, kept] = [view(data, m), view(sample.ordinary, m)];
    for (let row = 0; row < data.rows; row++) if (Number.isNaN(kept[row])) values[row] = NaN;
  }
  const predictors = new Predictors(scratch, data);
  return (m) =>
    withScratch(() => {
      const columns = [m, ...predictors.of(m)];
      const equations = fitRelation(scratch, data, columns, resolutions[m], sample.largestGroup);
      if (!equations) return undefined;
      const out = scratch.reserveF64(data.rows);
      residualsOf(scratch, equations, data, out);
      return { equations, residuals: scratch.f64(out, data.rows).slice() };
    });
}

/** Not the noise alone, which is small too for a fit that leaves many rows out. */
function widthOf({ equations, residuals }: Fit): number {
  const sizes = sortedValues(residuals.map(Math.abs));
  return Math.max(1, sizes[Math.floor(COMPARED_SHARE * sizes.length)]) / equations.weights[0];
}

export function addRelations(scratch: Scratch, measures: Measure[], sample: Sample): Measure[] {
  const fitUsual = fitterOf(scratch, measures, sample);
  const hasLogs = measures.some(({ knee }) => knee);
  const fitPlain = hasLogs ? fitterOf(scratch, measures.map(withoutLogs), sample) : undefined;
  return measures.map((measure, m) => {
    const usual = fitUsual(m);
    if (!usual) return measure;
    const plain = fitPlain?.(m);
    const best = plain && PLAIN_GAIN * widthOf(plain) < widthOf(usual) ? plain : usual;
    const { leastNoise, ...equations } = best.equations;
    const resolution = leastNoise * equations.weights[0];
    const signal = fitSignal(best.residuals, sample.codes, resolution, sample.largestGroup);
    return { ...measure, relation: { ...equations, isPlain: best === plain, ...signal } };
  });
}
