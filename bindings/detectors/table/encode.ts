// Copies rows into Wasm memory: the measures' numbers, then the categories' codes.
import type { Cells, CellTable } from "../../data/cell-table.js";
import { cellError } from "../../data/cells.js";
import { describe, plural } from "../../data/describe.js";
import type { Schema } from "../../data/table.js";
import type { Missing } from "../../data/types.js";
import { InputError } from "../../errors.js";
import { columnPointer, type Columns } from "../../wasm/columns.js";
import type { Scratch } from "../../wasm/scratch.js";
import { A_LABEL, A_NUMBER, badCell, labelIn, numberIn } from "./cells.js";
import type { Category } from "./model.js";

/** The columns that a model reads. */
export interface Features {
  readonly measures: readonly { readonly column: number }[];
  readonly categories: readonly Pick<Category, "column" | "levels">[];
}

export const columnsOf = ({ measures, categories }: Features): number[] =>
  [...measures, ...categories].map(({ column }) => column);

/** The code of a missing cell. That of an unseen level is one less. */
export const gapCode = ({ levels }: Pick<Category, "levels">): number => levels.length + 1;

const codeMaps = new WeakMap<object, Map<unknown, number>>();

function codesOf(levels: readonly unknown[]): Map<unknown, number> {
  let codes = codeMaps.get(levels);
  if (!codes) codeMaps.set(levels, (codes = new Map(levels.map((level, code) => [level, code]))));
  return codes;
}

/** Where each of the model's columns is in a table of new rows: -1 if every record leaves it out. */
export function matchColumns(table: CellTable, model: Features & Schema): number[] {
  const { names, cols, label } = table;
  const known = model.names;
  if (names && known) {
    // A key that the model has never seen may be a misspelling of the one that is left out.
    const mayLeaveOut = table.isRecords && names.every((name) => known.includes(name));
    return columnsOf(model).map((column) => {
      const found = names[column] === known[column] ? column : names.indexOf(known[column]);
      if (found >= 0 || mayLeaveOut) return found;
      const stray = names.find((name) => !known.includes(name));
      const instead = stray === undefined ? "" : `, and has the unknown ${describe(stray)}`;
      throw new InputError(
        `${label} lacks the column ${describe(known[column])}${instead}; expected it, with null for a missing cell.`,
      );
    });
  }
  if (cols === model.cols && !table.isRecords) return columnsOf(model);
  const received = table.isRecords ? "records" : plural(cols, "column");
  throw new InputError(
    `${label} has ${received}; expected ${plural(model.cols, "column")}, as the model was fitted.`,
  );
}

export class Encoder {
  private readonly cells: Cells[];

  /** `columns` says where in the table each of the layout's columns is. */
  constructor(
    private readonly table: CellTable,
    private readonly layout: Features,
    private readonly columns: readonly number[],
    private readonly missing?: Missing,
  ) {
    this.cells = columns.map((column) => (column < 0 ? () => undefined : table.column(column)));
  }

  /** The cells of one row that the model reads, as they are. */
  cellsAt(row: number): unknown[] {
    return this.cells.map((cells) => cells(row));
  }

  /** Encodes the listed rows. Returns 1 for each that has a cell to judge. */
  encode(scratch: Scratch, rows: Int32Array, data: Columns): Uint8Array {
    const { measures, categories } = this.layout;
    const isFilled = new Uint8Array(rows.length);
    this.cells.forEach((cells, feature) => {
      const out = scratch.f64(columnPointer(data, feature), rows.length);
      const category =
        feature < measures.length ? undefined : categories[feature - measures.length];
      const codes = category && codesOf(category.levels);
      const isText = typeof category?.levels[0] === "string";
      for (let i = 0; i < rows.length; i++) {
        const cell = cells(rows[i]);
        // Apart, as a number that might be anything else is boxed.
        if (!codes && Number.isFinite(cell)) {
          out[i] = cell as number;
          isFilled[i] = 1;
          continue;
        }
        const value = isText ? labelIn(cell) : numberIn(cell);
        const isGap = value === null || Number.isNaN(value);
        if (value === undefined || (isGap && this.missing === "throw")) {
          this.refuse(rows[i], feature, isGap, isText);
        }
        if (!isGap) isFilled[i] = 1;
        out[i] = codes ? (codes.get(value) ?? codes.size + Number(isGap)) : (value as number);
      }
    });
    return isFilled;
  }

  private refuse(row: number, feature: number, isGap: boolean, isText: boolean): never {
    const { table } = this;
    const column = this.columns[feature];
    if (column < 0)
      throw new InputError(`${table.label} lacks one of the model's columns.`, { row });
    if (isGap) throw cellError(table, row, column, null);
    badCell(table, row, column, isText ? A_LABEL : A_NUMBER);
  }
}
