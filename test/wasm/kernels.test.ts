// Each kernel beside a plain oracle.
import { describe, expect, test } from "vitest";
import { columnPointer } from "../../bindings/wasm/columns.js";
import { BISQUARE } from "../../bindings/wasm/generated/bisquare.js";
import { LINEAR } from "../../bindings/wasm/generated/linear.js";
import { MATH } from "../../bindings/wasm/generated/math.js";
import { NORMAL } from "../../bindings/wasm/generated/normal.js";
import { METRICS } from "../../bindings/wasm/generated/metrics.js";
import { MODES } from "../../bindings/wasm/generated/modes.js";
import { PRODUCTS } from "../../bindings/wasm/generated/products.js";
import { QUANTILE } from "../../bindings/wasm/generated/quantile.js";
import { SORT } from "../../bindings/wasm/generated/sort.js";
import { logChoose, unitScale } from "../../bindings/wasm/math.js";
import { withScratch } from "../../bindings/wasm/scratch.js";
import { expectClose } from "../support/expect.js";
import { dot, EDGE_SIZES, range, seeded, sum } from "../support/generate.js";
import { put } from "../support/kernels.js";

const allKernels = (scratch) => ({
  ...scratch.kernels,
  ...scratch.use(BISQUARE),
  ...scratch.use(LINEAR),
  ...scratch.use(METRICS),
  ...scratch.use(MODES),
  ...scratch.use(PRODUCTS),
  ...scratch.use(QUANTILE),
  ...scratch.use(SORT),
});

describe.each(EDGE_SIZES)("on %i rows", (rows) => {
  const random = seeded(rows);
  const draws = () => range(rows, () => random.uniform(0, 2));
  const kernelTest = (name, body) =>
    test(name, () => withScratch((scratch) => body(scratch, allKernels(scratch))));

  kernelTest("sorting, with ties, infinities and gaps", (scratch, kernels) => {
    const awkward = draws().map((x, i) => [x, 1, NaN, -x, Infinity, -Infinity, x][i % 7]);
    for (const values of [
      draws(),
      awkward,
      range(rows),
      range(rows, (i) => -i - 1),
      range(rows, () => 2),
    ]) {
      const { pointer } = put(scratch, [values]);
      const sorted = Float64Array.from(values.filter((x) => !Number.isNaN(x))).sort();
      expect(scratch.f64(pointer, kernels.sortValues(pointer, rows))).toEqual(sorted);
    }
  });

  kernelTest("errors", (scratch, kernels) => {
    const [observed, predicted] = [draws(), draws()];
    const data = put(scratch, [observed, predicted]);
    kernels.takeErrors(data.pointer, columnPointer(data, 1), rows, 0.5);
    expect([...scratch.f64(data.pointer, rows)]).toEqual(observed.map((x) => x / 2));
    const errors = observed.map((x, i) => (x - predicted[i]) / 2);
    expect([...scratch.f64(columnPointer(data, 1), rows)]).toEqual(errors);
  });

  kernelTest("the rows near a point, and their mean", (scratch, kernels) => {
    for (const cols of [1, 2, 3, 4, 5, 9]) {
      const [columns, weights] = [range(cols, draws), draws()];
      const { pointer, stride } = put(scratch, columns);
      const center = columns.map((column) => column[rows - 1] + 0.01);
      const point = scratch.pushNumbers(center);
      const [list, squares] = [scratch.reserveI32(rows), scratch.reserveF64(rows)];
      const [start, radius] = [Math.floor(rows / 3), Math.sqrt(cols / 2)];
      const squareOf = (row) => sum(columns.map((column, c) => (column[row] - center[c]) ** 2));
      const near = range(rows).filter((row) => row >= start && squareOf(row) <= radius ** 2);

      const count = kernels.listNear(
        point,
        pointer,
        stride,
        cols,
        start,
        rows,
        radius,
        2,
        list,
        squares,
      );
      expect([...scratch.i32(list, count)]).toEqual(near);
      expectClose(
        scratch.f64(squares, count),
        near.map((row) => 4 * squareOf(row)),
      );

      const total = sum(near.map((row) => weights[row]));
      const mean = columns.map(
        (column) => sum(near.map((row) => weights[row] * column[row])) / total,
      );
      const weight = kernels.moveToMean(
        point,
        pointer,
        stride,
        cols,
        list,
        count,
        scratch.pushNumbers(weights),
      );
      expectClose([weight, ...scratch.f64(point, cols)], [total, ...mean]);
    }
  });

  kernelTest("the band reductions", (scratch, kernels) => {
    const residuals = draws().map((value, i) => [value, 1, value, Infinity, value, NaN, 0][i % 7]);
    const weights = draws();
    const data = put(scratch, [residuals, weights]);
    const out = scratch.reserveF64(rows + 2);
    const inside = range(rows).filter((i) => residuals[i] <= 1);

    expect(kernels.countInBand(data.pointer, rows, 1)).toBe(inside.length);
    expect([...scratch.i32(out, kernels.listInBand(data.pointer, rows, 1, out))]).toEqual(inside);
    for (const [pointer, weightOf] of [
      [0, () => 1],
      [columnPointer(data, 1), (i) => weights[i]],
    ]) {
      kernels.tallyBand(data.pointer, pointer, rows, 1, out);
      const squares = inside.map((i) => weightOf(i) * residuals[i] ** 2);
      expectClose(scratch.f64(out, 2), [sum(inside.map(weightOf)), sum(squares)]);
    }
    kernels.maskBand(data.pointer, rows, 1, out);
    expect([...scratch.u8(out, rows)]).toEqual(residuals.map((value) => Number(value <= 1)));
    const zeros = scratch.reserveI32(rows);
    const outside = range(rows).filter((i) => !(residuals[i] <= 1));
    expect([...scratch.i32(zeros, kernels.listZeros(out, rows, zeros))]).toEqual(outside);
  });

  kernelTest("huberWeights", (scratch, kernels) => {
    const [residuals, weights] = [draws(), draws()];
    const data = put(scratch, [residuals, weights]);
    const expected = residuals.map((r, i) => Math.min(1, 0.5 / r) * weights[i]);
    const out = put(
      scratch,
      [expected.map((weight, i) => weight * (i === rows - 1 ? 1.5 : 1.1))],
      99,
    ).pointer;
    const change = kernels.huberWeights(data.pointer, columnPointer(data, 1), rows, 0.5, out);
    expectClose([change, ...scratch.f64(out, rows)], [0.5, ...expected]);
  });

  kernelTest("the bisquare's loss and weights", (scratch, kernels) => {
    const [residuals, weights] = [draws().map((r, i) => (i % 7 === 3 ? Infinity : r)), draws()];
    const data = put(scratch, [residuals, weights], -Infinity);
    const out = scratch.reserveF64(rows + 2);
    const u = residuals.map((r) => Math.min(1, r / 1.5));
    for (const pointer of [0, columnPointer(data, 1)]) {
      const weighted = (term) =>
        u.map((value, i) => term(value, 1 - value ** 2) * (pointer ? weights[i] : 1));
      kernels.bisquareLoss(data.pointer, pointer, rows, 1.5, out);
      const sums = [(_, close) => 1 - close ** 3, (value, close) => 6 * (value * close) ** 2];
      expectClose(
        scratch.f64(out, 2),
        sums.map((term) => sum(weighted(term))),
      );
      kernels.bisquareWeights(data.pointer, pointer, rows, 1.5, out);
      expectClose(
        scratch.f64(out, rows),
        weighted((_, close) => close ** 2),
      );
    }
  });

  kernelTest("a band's widths, and what is made of them", (scratch, kernels) => {
    const [predictions, weights] = [draws().map((value) => 3 * value - 1), draws()];
    const data = put(scratch, [predictions, weights]);
    const out = scratch.reserveF64(rows);
    kernels.bandWidths(scratch.push(Float64Array.of(0, 1, 3, 2, 3, 1)), 3, data.pointer, rows, out);
    expectClose(
      scratch.f64(out, rows),
      predictions.map((at) => (at <= 1 ? Math.max(2, 2 + at) : Math.max(1, 4 - at))),
    );
    kernels.bandWidths(scratch.push(Float64Array.of(0, 1, 3, 2, 1, 3)), 3, data.pointer, rows, out);
    const widths = predictions.map((at) => 1 + Math.abs(at - 1));
    expectClose(scratch.f64(out, rows), widths);
    kernels.divideByWidths(data.pointer, out, rows);
    expectClose(
      scratch.f64(data.pointer, rows),
      predictions.map((value, i) => value / widths[i]),
    );
    kernels.invertVariances(out, columnPointer(data, 1), rows, 0.5);
    expectClose(
      scratch.f64(out, rows),
      widths.map((width, i) => weights[i] / (width ** 2 + 0.5)),
    );
  });

  kernelTest("the bisquare's pulls, and the terms of its variance", (scratch, kernels) => {
    const [y, starts, weights] = [draws(), draws(), draws()];
    const fitted = draws().map((value, i) => [value, y[i], value, NaN, value, -Infinity][i % 6]);
    const u = y.map((value, i) => Math.max(-1, Math.min(1, (value - fitted[i]) / 1.5)));
    const close = u.map((value) => 1 - value ** 2 || 0);
    const plainPulls = u.map((value, i) => value * close[i] ** 2 || 0);
    const startClose = starts.map((value) => Math.max(0, 1 - (value / 1.2) ** 2));
    const meanSquare = dot(plainPulls, plainPulls) / close.filter(Boolean).length;
    for (const isWeighted of [false, true]) {
      const data = put(scratch, [y, fitted, starts, weights], NaN);
      const [a, b, c, d] = range(4, (column) => columnPointer(data, column));
      const w = weights.map((weight) => (isWeighted ? weight : 1));
      const each = (term) => range(rows, term);
      const pulls = each((i) => w[i] * plainPulls[i]);
      const slopes = each((i) => w[i] * close[i] * (5 * close[i] - 4));
      const losses = startClose.map((value) => 1 - value ** 3);
      const [terms, out] = [put(scratch, range(4, draws)), scratch.reserveF64(3)];

      kernels.varianceTerms(
        a,
        b,
        c,
        isWeighted ? d : 0,
        rows,
        1.5,
        1.2,
        terms.pointer,
        terms.stride,
        out,
      );
      [
        slopes,
        each((i) => (u[i] === 0 ? w[i] ** 2 * meanSquare : pulls[i] ** 2)),
        each((i) => slopes[i] * u[i] || 0),
        each((i) => pulls[i] * w[i] * losses[i]),
      ].forEach((column, k) => expectClose(scratch.f64(columnPointer(terms, k), rows), column));
      expectClose(scratch.f64(out, 2), [
        sum(each((i) => w[i] ** 2 * (losses[i] ** 2 - 1 / 4))),
        sum(each((i) => 6 * w[i] * (1 - startClose[i]) * startClose[i] ** 2)),
      ]);

      kernels.bisquarePulls(a, b, isWeighted ? d : 0, rows, 1.5, out);
      expectClose(scratch.f64(b, rows), pulls);
      const loss = sum(each((i) => w[i] * (1 - close[i] ** 3)));
      expectClose(scratch.f64(out, 3), [loss, sum(pulls), sum(slopes)]);
    }
  });

  kernelTest("addProducts", (scratch, kernels) => {
    for (const size of [1, 2, 5]) {
      const [columns, terms] = [range(size, draws), range(3, draws)];
      const [values, weights, work] = [columns, terms, terms].map((all) => put(scratch, all, NaN));
      const product = (a, b, weight) => sum(a.map((value, i) => value * b[i] * weight[i]));
      const gram = (weight) =>
        columns.flatMap((a, j) => columns.map((b, k) => (k <= j ? product(a, b, weight) : 0)));
      const expected = [
        ...gram(terms[0]),
        ...gram(terms[1]),
        ...columns.map((a) => dot(a, terms[2])),
      ];
      const sums = scratch.pushNumbers(expected.map(() => 1));
      kernels.addProducts(
        values.pointer,
        size,
        weights.pointer,
        3,
        values.stride,
        rows,
        work.pointer,
        sums,
      );
      expectClose(
        scratch.f64(sums, expected.length),
        expected.map((value) => value + 1),
      );
    }
  });

  kernelTest("centredDot, shiftValues and subtractFrom", (scratch, kernels) => {
    const columns = [draws(), draws()];
    const data = put(scratch, columns, NaN);
    const [a, b] = columns.map((_, column) => columnPointer(data, column));
    const centred = columns[0].map((value) => value - 0.7);
    expect(kernels.centredDot(a, 0.7, b, rows)).toBeCloseTo(dot(centred, columns[1]), 10);
    kernels.shiftValues(a, rows, 0.3, b);
    expect([...scratch.f64(b, rows)]).toEqual(columns[0].map((value) => value - 0.3));
    kernels.subtractFrom(a, b, rows);
    expect([...scratch.f64(b, rows)]).toEqual(columns[0].map((value) => value - (value - 0.3)));
  });

  kernelTest("collectBetween", (scratch, kernels) => {
    const values = draws().map((value, i) => [value, 0.5, value, 1.5, value][i % 5]);
    const { pointer } = put(scratch, [values], 1);
    const [out, tally] = [scratch.reserveF64(rows), scratch.reserveI32(2)];
    for (const [low, high] of [
      [0.5, 1.5],
      [-Infinity, Infinity],
      [3, 4],
    ]) {
      kernels.collectBetween(pointer, rows, low, high, out, tally);
      const [under, kept] = scratch.i32(tally, 2);
      expect(under).toBe(values.filter((value) => value < low).length);
      expect([...scratch.f64(out, kept)]).toEqual(values.filter((x) => x >= low && x <= high));
    }
  });

  kernelTest("logChancesBeyond has the bits of the scalar logarithm", (scratch) => {
    const [{ log }, { logChancesBeyond }] = [MATH, NORMAL].map((module) => scratch.use(module));
    const zs = draws().map(
      (value, i) => [value, -value, 0, 1e6 ** value, NaN, 1e200, value][i % 7],
    );
    const out = scratch.reserveF64(rows);
    logChancesBeyond(put(scratch, [zs]).pointer, rows, out);
    const hazard = (z) => (1 - 1 / Math.PI) * z + Math.sqrt(z * z + 2 * Math.PI) / Math.PI;
    expect([...scratch.f64(out, rows)]).toEqual(
      zs.map(Math.abs).map((z) => -0.5 * z * z - 0.22579135264472744 - log(hazard(z))),
    );
  });

  kernelTest("linearResiduals of one column, where an overflow is infinite", (scratch, kernels) => {
    const [x, y] = [draws(), draws()];
    const { pointer, stride } = put(scratch, [x, y]);
    const out = scratch.reserveF64(rows);
    const residuals = (...model) => {
      kernels.linearResiduals(scratch.pushNumbers(model), pointer, stride, 1, rows, out);
      return [...scratch.f64(out, rows)];
    };
    expect(residuals(0.5, 3, 1)).toEqual(y.map((v, i) => Math.abs(v - ((x[i] - 1) * 3 + 0.5))));
    expect(residuals(-Infinity, 1e300, -1e300)).toEqual(y.map(() => Infinity));
  });

  kernelTest("linearResiduals and linearRounding", (scratch, kernels) => {
    const [a, b, y] = [draws(), draws(), draws()];
    const { pointer, stride } = put(scratch, [a, b, y]);
    const model = scratch.push(Float64Array.of(0.5, 2, -3, 0.25, 1));
    const out = scratch.reserveF64(rows);
    kernels.linearResiduals(model, pointer, stride, 2, rows, out);
    const expected = y.map((value, i) =>
      Math.abs(value - 0.5 - 2 * (a[i] - 0.25) + 3 * (b[i] - 1)),
    );
    expectClose(scratch.f64(out, rows), expected);
    const sizes = y.map((value, i) =>
      expected[i] <= 1 ? value + 2 * a[i] + 3 * b[i] + 256 * Math.abs(value - 0.5) : 0,
    );
    const rounding = kernels.linearRounding(model, pointer, stride, 2, rows, out, 1, 1e-9);
    expect(1e9 * rounding).toBeCloseTo(Math.max(...sizes), 10);
  });

  kernelTest(
    "allFinite finds a bad value anywhere, and none in the padding",
    (scratch, kernels) => {
      const check = (columns) => {
        const { pointer, stride } = put(scratch, columns, NaN);
        return kernels.allFinite(pointer, stride, rows, 2);
      };
      expect(check([draws(), draws()])).toBe(1);
      for (const row of [0, rows >> 1, rows - 1])
        expect(check([draws(), draws().with(row, -Infinity)])).toBe(0);
    },
  );

  kernelTest("selectInPlace, with ties and without", (scratch, kernels) => {
    for (const values of [draws(), draws().map(Math.round), range(rows), range(rows, () => 7)]) {
      for (const rank of [0, rows >> 1, rows - 1]) {
        const found = kernels.selectInPlace(put(scratch, [values]).pointer, rows, rank);
        expect(found).toBe(Float64Array.from(values).sort()[rank]);
      }
    }
  });

  kernelTest("meanOfSide", (scratch, kernels) => {
    const [x, weights] = [draws(), draws()];
    const sides = range(rows, (i) => (i % 3 === 1 ? 0 : 1));
    const { pointer, stride } = put(scratch, [x, weights]);
    const out = scratch.reserveF64(2);
    kernels.meanOfSide(pointer, stride, rows, 2, put(scratch, [sides], 1).pointer, 1, out, 8);
    const chosen = weights.map((weight, i) => weight * sides[i]);
    expectClose(scratch.f64(out, 2), [dot(x, chosen) / sum(chosen), sum(chosen)]);
  });
});

test.each([1, 2, 3, 8, 9])("a minimal sample of %i columns passes over a repeated row", (cols) => {
  withScratch((scratch) => {
    const kernels = scratch.use(LINEAR);
    const rows = seeded(cols).normalRows(cols + 2, cols);
    rows[1] = rows[0];
    const truth = range(cols, (c) => c + 1);
    const columns = [
      ...truth.map((_, c) => rows.map((row) => row[c])),
      rows.map((row) => dot(row, truth) + 9),
    ];
    const { pointer, stride } = put(scratch, columns);
    const workspace = scratch.reserve(kernels.minimalBytes(cols));
    const list = scratch.push(Int32Array.from(range(cols + 2)));
    expect(kernels.minimalBegin(workspace, pointer, stride, cols, true, list, cols + 1)).toBe(
      cols - 1,
    );
    expect([
      ...scratch.i32(list, kernels.minimalExtend(workspace, cols, cols + 2, 0, 1, list)),
    ]).toEqual([cols + 1]);
    const model = scratch.reserveF64(1 + 2 * cols);
    kernels.minimalSolve(workspace, model);
    expectClose(scratch.f64(model, 1 + 2 * cols), [columns[cols][0], ...truth, ...rows[0]]);
  });
});

test("logChoose and unitScale", () => {
  expectClose(
    [logChoose(5, 2), logChoose(52, 5), logChoose(9, 0)],
    [Math.log(10), Math.log(2598960), 0],
    1e-11,
  );
  expect([3, 1, 0.3, 2 ** 1000].map(unitScale)).toEqual([0.5, 1, 4, 2 ** -1000]);
});
