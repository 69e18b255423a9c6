// What holds for every model that scores new rows.
import { describe, expect, test } from "vitest";
import {
  InputError,
  iqrOutliers,
  isolationForest,
  localOutlierFactor,
  madOutliers,
  memoryUsage,
  zScoreOutliers,
} from "../../bindings/index.js";
import { thrownBy } from "../support/expect.js";
import { range, seeded, sum } from "../support/generate.js";

const { normalRows } = seeded(1);

describe.each([
  [zScoreOutliers, 1],
  [madOutliers, 1],
  [iqrOutliers, 1],
  [isolationForest, 3],
  [localOutlierFactor, 3],
])("%o", (detector, cols) => {
  const asInput = (rows) => (cols === 1 ? rows.flat() : rows);
  const far = range(cols, () => 12);
  const rows = normalRows(300, cols).with(17, far);
  const fit = detector(asInput(rows));

  test("its detached methods give the training rows their training scores", () => {
    const { score, scoreOne, detect } = fit;
    expect(fit.kind).toBe(detector.name);
    expect(fit.outliers).toContain(17);
    expect(fit.outliers).toEqual(range(300).filter((row) => fit.scores[row] > fit.threshold));
    expect(score(rows)).toEqual(fit.scores);
    expect(rows.map((row) => scoreOne(row))).toEqual([...fit.scores]);
    expect(fit).toMatchObject({ ...detect(rows) });
  });

  test("it clones and prints as data", () => {
    expect(structuredClone(fit)).toEqual({ ...fit });
    expect(JSON.parse(JSON.stringify(fit)).scores).toEqual([...fit.scores]);
  });

  test.each([(x) => x * 1e-150, (x) => x * 1e150, (x) => x + 1e9])(
    "%s changes no verdict",
    (unit) => {
      expect(detector(asInput(rows.map((row) => row.map(unit)))).outliers).toEqual(fit.outliers);
    },
  );

  test("a missing value throws with its place, or drops its row", () => {
    const gap = far.with(cols - 1, null);
    const gappy = rows.toSpliced(5, 0, gap);
    expect(thrownBy(() => detector(asInput(gappy)))).toMatchObject({ row: 5, column: cols - 1 });
    const drop = { missing: "drop" };
    for (const found of [detector(asInput(gappy), drop), fit.detect(gappy, drop)]) {
      expect([...found.scores]).toEqual([...fit.scores].toSpliced(5, 0, NaN));
      expect([...found.inlierMask]).toEqual([...fit.inlierMask].toSpliced(5, 0, 0));
      expect(found.outliers).toEqual(fit.outliers.map((row) => row + Number(row >= 5)));
      expect(found.dropped).toEqual([5]);
    }
    expect(() => fit.scoreOne(gap)).toThrow(InputError);
    expect(fit.scoreOne(gap, drop)).toBeNaN();
  });

  test("rows of another width are refused", () => {
    expect(() => fit.score([[...far, 1]])).toThrow(InputError);
    expect(() => fit.scoreOne([...far, 1])).toThrow(InputError);
  });

  test("many rows stream through bounded memory, and a callback may use the library", () => {
    const copies = 400;
    const data = new Float64Array(copies * 300 * cols);
    for (let copy = 0; copy < copies; copy++) data.set(rows.flat(), copy * 300 * cols);
    let peak = 0;
    const onProgress = () => {
      peak = Math.max(peak, memoryUsage().wasmBytes);
      detector(asInput(rows.slice(100))).scoreOne(far);
    };
    const before = memoryUsage().wasmBytes;
    const { scores, outliers } = fit.detect({ data, cols }, { onProgress });
    expect(scores.slice(-300)).toEqual(fit.scores);
    expect(outliers).toHaveLength(copies * fit.outliers.length);
    expect(peak).toBeLessThan(before + 4e6);
  });
});

describe.each([isolationForest, localOutlierFactor])("%o", (detector) => {
  const X = normalRows(500, 5);

  test("explain blames the columns that were moved", () => {
    const { explain } = detector(X.with(0, X[0].with(3, 9)));
    for (const [row, columns] of [
      [X[0].with(3, 9), [3]],
      [X[1].with(0, -1e6), [0]],
      [
        [0, 6, 0, 0, -6],
        [1, 4],
      ],
    ]) {
      const shares = explain(row);
      expect(sum(shares)).toBeCloseTo(1, 12);
      expect(Math.min(...shares)).toBeGreaterThanOrEqual(0);
      for (const c of columns) expect(shares[c]).toBeGreaterThan(0.7 / columns.length);
    }
    expect(explain([1, 2, 3, 4, null], { missing: "drop" })).toEqual(range(5, () => NaN));
  });

  test.each([2, 10, 50, 256])("%d copies of one row have no outliers", (count) => {
    const copies = range(count, () => [7, 7]);
    const fit = detector(copies);
    expect(fit.outliers).toEqual([]);
    expect(detector(copies, { contamination: 0.1 }).outliers).toEqual([]);
    expect(
      fit.detect([
        [7, 7],
        [7, 8],
      ]).outliers,
    ).toEqual([1]);
    expect(fit.explain([7, 7])).toEqual([0.5, 0.5]);
  });

  test("contamination flags that share, and threshold is used as given", () => {
    const fit = detector(X, { contamination: 0.07 });
    expect(fit.outliers).toHaveLength(35);
    expect(detector(X, { threshold: fit.threshold }).outliers).toEqual(fit.outliers);
  });

  test("it keeps the names of its columns, and refuses others", () => {
    const columns = [range(50), range(50, (i) => i % 7)];
    const fit = detector({ columns, names: ["a", "b"] });
    expect(fit.names).toEqual(["a", "b"]);
    expect(() => fit.score({ columns, names: ["b", "a"] })).toThrow(InputError);
  });

  test("progress ends at its total, and a throw from it cancels", () => {
    const reports = [];
    detector(normalRows(5000, 2), { onProgress: (done, total) => reports.push(done / total) });
    expect(reports.length).toBeGreaterThan(1);
    expect(reports.at(-1)).toBe(1);
    const onProgress = () => {
      throw new Error("cancelled");
    };
    expect(() => detector(X, { onProgress })).toThrow("cancelled");
  });

  test("conflicting and out-of-range cuts, and a lone row, are refused", () => {
    for (const options of [
      { contamination: 0.1, threshold: 0.7 },
      { contamination: 0 },
      { contamination: 0.6 },
      { threshold: -1 },
    ]) {
      expect(() => detector(X, options)).toThrow(InputError);
    }
    expect(() => detector([[1, 2]])).toThrow(/at least 2/);
  });

  test("thousands of models alive at once all score correctly", () => {
    const options = detector === isolationForest ? { trees: 12 } : {};
    const models = range(3000, (i) => {
      const rows = X.slice(i % 400, 80 + (i % 400)).map((row) => row.with(0, row[0] + i));
      return { fit: detector(rows, options), row: rows[7] };
    });
    for (const order of [models, models.toReversed()]) {
      expect(order.filter(({ fit, row }) => fit.scoreOne(row) !== fit.scores[7])).toEqual([]);
    }
  });
});
