// Gathers one column's cells, then says what they are. A fault is kept, not thrown, since it
// matters only if the column is used.
import { describe } from "../../internal.js";
import { DASHES, isKnownUnit, readNumber, unwrap, type Mark } from "./cell.js";
import { splitDate } from "./date.js";
import { Levels } from "./levels.js";

export interface Column {
  readonly name: string;
  /** As the header has it, which may be empty or shared with another column. */
  readonly heading: string;
  /** A column is of numbers if at least half of its filled cells are. */
  readonly holds: "numbers" | "dates" | "text" | "nothing";
  /** NaN for a missing value. Empty unless the column holds numbers. */
  readonly values: Float64Array;
  readonly missingRows: number[];
  /** Its distinct texts, or the first of them. Only if those are all does it have `codes`. */
  readonly levels: string[];
  /** For each row, 1 + the index of its level, or 0 if it has none. */
  readonly codes?: Uint16Array;
  /** Whether it has digits of one width, some with a leading zero, such as 02134. */
  readonly isPadded: boolean;
  /** Whether dashes were taken for missing values, though nobody said that they are. */
  readonly hasDashes: boolean;
  readonly unit: string;
  readonly mark?: Mark;
  /** One of its cells that is not a number. */
  readonly word?: string;
  /** Why it cannot be used. */
  readonly fault?: string;
}

interface Sighting {
  readonly line: number;
  readonly text: string;
}

/** What the rest of the file says about the decimal mark. */
export interface Convention {
  readonly delimiter: string;
  readonly decimal?: Mark;
  readonly marksInFile: ReadonlySet<Mark>;
}

/** How the file writes that a cell has no value. Words are in lower case. */
export interface Gaps {
  readonly words: ReadonlySet<string>;
  /** Those of the words that are levels, in a column of text. */
  readonly levels: readonly string[];
  /** Numbers that the user says stand for a missing value, such as -999. */
  readonly sentinels: readonly number[];
  readonly dash?: "zero" | "missing";
}

const MARKS: Mark[] = [".", ","];
/** A column with more kinds of suffix than this is text. */
const MAX_UNITS = 16;
/** So is one with no more levels than this, if they end in unlike words: 1Story, 2Story, SFoyer. */
const FEW_LEVELS = 32;
/** The levels that tell whether a column holds dates. */
const DATE_PROBES = 50;
const PADDED = /^0\d\d+$/;
/** Brackets, a currency or grouped thousands: the formats in which a dash is zero. */
const ACCOUNTING = /[(\p{Sc}]|\d[.,' ]\d{3}[.,]\d/u;

const otherMark = (mark?: Mark): Mark => (mark === "," ? "." : ",");
const at = ({ line, text }: Sighting, name: string): string =>
  `Line ${line}: ${describe(text)} in ${describe(name)}`;

export class ColumnReader {
  private values?: Float64Array;
  private readonly missingRows: number[] = [];
  private readonly units = new Map<string, Sighting & { count: number }>();
  /** The first cell that proves each decimal mark, and the first that leaves it open. */
  private readonly proof: Partial<Record<Mark, Sighting>> = {};
  private readonly doubt: Partial<Record<Mark, Sighting>> = {};
  /** For each row, 1 + the index of its ambiguous mark. */
  private doubtful?: Uint8Array;
  private hasUnmarked = false;
  private word?: Sighting;
  private readonly levels: Levels;
  private readonly dashRows: number[] = [];
  private dash?: Sighting & { isPadded: boolean };
  private hasLeadingZero = false;
  private hasZero = false;
  private rows = 0;

  constructor(
    private readonly capacity: number,
    private readonly gaps: Gaps,
  ) {
    this.levels = new Levels(capacity);
  }

  private addGap(row: number, cell: string, line: number): void {
    const text = unwrap(cell);
    this.missingRows.push(row);
    if (this.gaps.levels.includes(text.toLowerCase())) this.levels.add(row, text, true);
    if (!DASHES.includes(text)) return;
    this.dashRows.push(row);
    this.dash ??= { line, text, isPadded: /^\s.*\s$/.test(cell.replace("\r", "")) };
  }

  add(cell: string, line: number): void {
    const row = this.rows++;
    const text = unwrap(cell);
    const reading = readNumber(text);
    const { sentinels, words } = this.gaps;
    if (reading?.unit === "" ? sentinels.includes(reading.value) : words.has(text.toLowerCase())) {
      return this.addGap(row, cell, line);
    }
    // An accent may be written as one character or as two, and is one level either way.
    this.levels.add(row, reading ? text : text.normalize(), !reading || !!this.word);
    this.hasLeadingZero ||= text[0] === "0" && PADDED.test(text);
    if (!reading) {
      this.word ??= { line, text };
      return;
    }
    const { value, mark, isAmbiguous, unit } = reading;
    (this.values ??= new Float64Array(this.capacity))[row] = value;
    this.hasZero ||= value === 0 && /\d/.test(text);
    const seen = this.units.get(unit);
    if (seen) seen.count++;
    else if (this.units.size < MAX_UNITS || !unit) this.units.set(unit, { line, text, count: 1 });

    if (!mark) this.hasUnmarked = true;
    else (isAmbiguous ? this.doubt : this.proof)[mark] ??= { line, text };
    if (mark && isAmbiguous) {
      (this.doubtful ??= new Uint8Array(this.capacity))[row] = 1 + MARKS.indexOf(mark);
    }
  }

  /** The commonest unit. A number with any other counts as a word. */
  private get unit(): string {
    return [...this.units].sort(([, a], [, b]) => b.count - a.count)[0]?.[0] ?? "";
  }

  private get holds(): Column["holds"] {
    const filled = this.rows - this.missingRows.length;
    if (filled === 0) return "nothing";
    const { unit, stray } = this;
    const { texts } = this.levels;
    const probes = texts.slice(0, DATE_PROBES);
    if (2 * probes.filter(splitDate).length > probes.length) return "dates";
    if (unit && stray && !isKnownUnit(unit) && texts.length <= FEW_LEVELS) return "text";
    return 2 * (this.units.get(unit)?.count ?? 0) >= filled ? "numbers" : "text";
  }

  get provenMarks(): Mark[] {
    return this.holds === "numbers" ? MARKS.filter((mark) => this.proof[mark]) : [];
  }

  /** The values so far, with every ambiguous mark taken as decimal. */
  private get provisional(): Float64Array {
    return this.values?.subarray(0, this.rows) ?? new Float64Array();
  }

  /** The sum so far, for each mark that may be the decimal one. */
  get sums(): number[] {
    const { provisional, doubtful } = this;
    return MARKS.map((_, thousands) =>
      provisional.reduce(
        (sum, value, row) => sum + (doubtful?.[row] === 1 + thousands ? 1000 : 1) * value,
        0,
      ),
    );
  }

  private chooseMark({ delimiter, decimal, marksInFile }: Convention): Mark | undefined {
    const own = decimal ?? this.provenMarks[0];
    if (own) return own;
    if (marksInFile.size > 1) return undefined;
    // Among commas, a quoted "1,5" may be a list, which says nothing of the other columns.
    if (marksInFile.has(",")) return delimiter === "," && this.doubt["."] ? undefined : ",";
    if (marksInFile.has(".")) return ".";
    // Semicolons go with decimal commas, and 987 beside 1.234 looks like thousands.
    const mayBeThousands = delimiter === ";" || (delimiter !== "," && this.hasUnmarked);
    return this.doubt[","] || mayBeThousands ? undefined : ".";
  }

  private markFault(name: string, mark: Mark | undefined): string | undefined {
    if (!mark) {
      const doubt = this.doubt[","] ?? this.doubt["."];
      const advice =
        'Pass --decimal "." if a point is the decimal mark, or else pass --decimal ",".';
      return doubt && `${at(doubt, name)} is ambiguous: a decimal, or thousands. ${advice}`;
    }
    const [other, same] = [this.proof[otherMark(mark)], this.proof[mark]];
    if (!other) return undefined;
    if (!same) return `${at(other, name)} is not a number whose decimal mark is "${mark}".`;
    return `${at(other, name)} has another decimal mark than ${describe(same.text)} on line ${same.line}.`;
  }

  /** The first cell that is not a number in the column's unit. */
  private get stray(): Sighting | undefined {
    const { unit } = this;
    const others = [...this.units].flatMap(([other, seen]) => (other === unit ? [] : seen));
    return [this.word ?? [], others].flat().sort((a, b) => a.line - b.line)[0];
  }

  private strayFault(name: string, stray: Sighting): string {
    const { unit, holds } = this;
    if (holds !== "numbers")
      return `${at(stray, name)} is not a number. The column is mostly ${holds}.`;
    const isAboveData = stray.line < (this.units.get(unit)?.line ?? 0);
    return (
      `${at(stray, name)} is not ${unit ? `a number in ${unit}` : "a finite number"}. ` +
      `Correct it, or pass --na ${describe(stray.text)} if it means a missing value.` +
      (isAboveData ? ` If that line names the columns, pass --header-line ${stray.line}.` : "")
    );
  }

  /** Accountants write zero as a dash. Others mean a gap by it, and write their zeros out. */
  private dashFault(name: string, mark?: Mark): string | undefined {
    const { dash, gaps, levels } = this;
    if (!dash || gaps.dash) return undefined;
    const { texts } = levels;
    const isAccounting =
      dash.isPadded || this.doubt[otherMark(mark)] || texts.some((text) => ACCOUNTING.test(text));
    if (this.hasZero || !isAccounting) return undefined;
    return `${at(dash, name)} is ambiguous: is it zero, or missing? Pass --dash zero, or pass --dash missing.`;
  }

  finish(name: string, heading: string, convention: Convention): Column {
    const { holds, unit, stray, doubtful, dashRows, gaps } = this;
    const { texts: levels, codes } = this.levels;
    const column = {
      ...{ name, heading, holds, levels, codes: codes?.subarray(0, this.rows), word: stray?.text },
      ...{ missingRows: this.missingRows, unit: "", isPadded: false, hasDashes: false },
    };
    const strayFault = stray && this.strayFault(name, stray);
    if (holds !== "numbers") {
      const fault = strayFault ?? `${describe(name)} has no numbers.`;
      return { ...column, values: new Float64Array(), fault };
    }

    const mark = this.chooseMark(convention);
    const values = this.provisional;
    const thousands = 1 + MARKS.indexOf(otherMark(mark));
    for (let row = 0; doubtful && row < values.length; row++) {
      if (doubtful[row] === thousands) values[row] = Math.round(1000 * values[row]);
    }
    for (const row of this.missingRows) values[row] = NaN;
    if (gaps.dash === "zero") for (const row of dashRows) values[row] = 0;
    const isDigits = (text: string): boolean =>
      text.length === levels[0].length && /^\d+$/.test(text);
    return {
      ...column,
      values,
      unit,
      missingRows: this.missingRows.filter((row) => Number.isNaN(values[row])),
      isPadded: this.hasLeadingZero && levels.every(isDigits),
      hasDashes: dashRows.length > 0 && !gaps.dash,
      mark: doubtful || this.provenMarks.length > 0 ? mark : undefined,
      fault: strayFault ?? this.markFault(name, mark) ?? this.dashFault(name, mark),
    };
  }
}
