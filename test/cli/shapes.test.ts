import { expect, test } from "vitest";
import { shapes } from "../../bindings/cli/analysis/shapes.js";
import { readSheet } from "../../bindings/cli/csv/read.js";
import { SHAPES as OFFERED } from "../../bindings/internal.js";
import { SHAPES, uniformRows } from "../shapes/support.js";
import { range, seeded } from "../support/generate.js";
import { workspace } from "./support.js";

const cases = SHAPES.flatMap(({ title, model, draw }) => {
  const { length } = draw(seeded(1), 0);
  const axes = OFFERED.find((one) => one.model === model)?.axes.find(
    (set) => set.length === length,
  );
  return axes ? { title, model: model.name, draw, axes } : [];
});

test("every model that the command offers has a case", () => {
  expect(new Set(cases.map(({ model }) => model)).size).toBe(OFFERED.length);
});

test.each(cases)("shapes finds $title with no threshold, and draws it", ({ model, draw, axes }) => {
  const random = seeded(2);
  const rows = range(120, (i) => draw(random, i % 20 ? 0.01 : 30));
  const text = `label,${axes}\n${rows.map((row, i) => `${i % 3},${row}\n`).join("")}`;
  const { verdict, fields, selection, plot } = shapes(readSheet(Buffer.from(text)), { model });
  expect(selection.used.map(({ name }) => name)).toEqual(axes);
  expect(fields.structures).toHaveLength(1);
  expect(verdict.outliers).toEqual(expect.arrayContaining([0, 20, 40, 60, 80, 100]));
  expect(verdict.outliers.length).toBeLessThan(12);
  expect(plot().title.subtitle[0]).toContain("1 structure");
});

test("where nothing stands out, the report calls its cut a guess", () => {
  const input = `x,y\n${uniformRows(seeded(3), 200, 2).join("\n")}`;
  expect(workspace().run("shapes --model line", { input }).stdout).toMatch(
    /Found +0 structures\nCut .* a guess/,
  );
});
