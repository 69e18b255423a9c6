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

export interface Sample {
  readonly cells: Columns;
  /** The measures, with NaN for each cell to ignore. */
  readonly ordinary: Columns;
  readonly codes: Codes[];
  readonly largestGroup: number;
}

/** The ordinary cells under some scalings. */
interface Space {
  readonly data: Columns;
  fit(measure: number): Equations | undefined;
}

function spaceOf(scratch: Scratch, scalings: readonly Scaling[], sample: Sample): Space {
  const data = standardiseMeasures(scratch, scalings, sample.cells);
  const resolutions = scalings.map((_, m) => {
    const resolution = resolutionOf(sortedValues(scratch.f64(columnPointer(data, m), data.rows)));
    const [values, kept] = [data, sample.ordinary].map((columns) =>
      scratch.f64(columnPointer(columns, m), data.rows),
    );
    for (let row = 0; row < data.rows; row++) if (Number.isNaN(kept[row])) values[row] = NaN;
    return resolution;
  });
  const predictors = new Predictors(scratch, data);
  const fit = (m: number): Equations | undefined =>
    fitRelation(scratch, data, [m, ...predictors.of(m)], resolutions[m], sample.largestGroup);
  return { data, fit };
}

/** The inverse of the noise. */
const tightness = ({ weights }: Equations): number => weights[0];

export function addRelations(scratch: Scratch, measures: Measure[], sample: Sample): Measure[] {
  const usual = spaceOf(scratch, measures, sample);
  const hasLogs = measures.some(({ knee }) => knee);
  const plain = hasLogs ? spaceOf(scratch, measures.map(withoutLogs), sample) : usual;
  return measures.map((measure, m) =>
    withScratch(() => {
      const first = usual.fit(m);
      if (!first) return measure;
      const rival = (hasLogs && plain.fit(m)) || first;
      const isPlain = tightness(rival) > PLAIN_GAIN * tightness(first);
      const fitted = isPlain ? rival : first;
      const { leastNoise, ...equations } = fitted;
      const { data } = isPlain ? plain : usual;
      const out = scratch.reserveF64(data.rows);
      residualsOf(scratch, equations, data, out);
      const residuals = scratch.f64(out, data.rows).slice();
      const resolution = leastNoise * tightness(fitted);
      const signal = fitSignal(residuals, sample.codes, resolution, sample.largestGroup);
      return { ...measure, relation: { ...equations, isPlain, ...signal } };
    }),
  );
}
