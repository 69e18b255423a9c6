import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { select } from "../../bindings/cli/analysis/select.js";
import { readSheet } from "../../bindings/cli/csv/read.js";
import { cellsOf } from "../../bindings/cli/csv/texts.js";
import { writeRows } from "../../bindings/cli/csv/write.js";
import { InlierError } from "../../bindings/index.js";

const sheetOf = (text, options?) => readSheet(Buffer.from(text), options);
function read(text, options = {}) {
  const { X } = select(sheetOf(text, options), options);
  return Object.fromEntries(X.names.map((name, c) => [name, [...X.columns[c]]]));
}
const column = (cells, options?) =>
  read(`k\tv\n${cells.map((c) => `a\t${c}\n`).join("")}`, options).v;

describe("files as people save them read like the clean one", () => {
  const clean = "name,a,b\nx,1.5,10\ny,-2,2000\nz,3.25,30\n";
  const german = "name;a;b\nx;1,5;10\ny;-2;2.000\nz;3,25;30\n";
  const forms = {
    clean,
    "semicolons, decimal commas and thousands points": german,
    "quoted decimal commas": 'name,a,b\nx,"1,5",10\ny,-2,2000\nz,"3,25",30\n',
    "thousands commas": clean.replace("2000", '"2,000"'),
    tabs: clean.replaceAll(",", "\t"),
    pipes: clean.replaceAll(",", "|"),
    "a BOM before a quote": `\ufeff"name"${clean.slice(4)}`,
    CRLF: clean.replaceAll("\n", "\r\n"),
    CR: clean.replaceAll("\n", "\r"),
    "mixed line endings": clean.replace("\n", "\r\n"),
    "no final newline": clean.trim(),
    "blank rows": `\n${clean.replaceAll("\n", '\n\n  \n,,\n""\n')}`,
    "a title": `Sales, by region\n${clean}`,
    "a padded title": `Sales,,\nRows,3,\n${clean}`,
    "a title as wide as the data, then a gap": `Sales,north,south\n\n${clean}`,
    "a title with commas over semicolons": `Sales, north, 2024\n${german}`,
    "a sep= line": `sep=;\n${german}`,
    "a row of units": clean.replace("\n", "\n,kg,(each)\n"),
    "a total": `${clean}Total,2.75,2040\n`,
    "a stray NUL": clean.replace("x", "x\0"),
    "a footnote": `${clean}Source: Census, 2020\n`,
    "notes under a total": `${clean}Total,2.75,2040\n\nFigures are rounded,,\n* provisional\n`,
    "R's row names, a count and a parcel's number":
      "rownames,Order,PID,a,b\n1,1,526,1.5,10\n2,2,911,-2,2000\n3,3,527,3.25,30\n",
    "codes with leading zeros": "area,a,b\n94107,1.5,10\n02134,-2,2000\n10001,3.25,30\n",
    "names that start with digits":
      "type,doors,day,a,b\n1Fam,2-door,1-Jan,1.5,10\n1Fam,4-door,2-Jan,-2,2000\n2fmCon,4-door,3-Jan,3.25,30\n",
    "codes that start with letters": "sku,a,b\nSKU 12,1.5,10\nSKU 13,-2,2000\nSKU 19,3.25,30\n",
    "spaces and quotes": clean.replaceAll(",", ", ").replace(" a", ' "a"'),
    "spare delimiters": clean.replaceAll("\n", ",\n"),
    "spare delimiters under the header only": clean.replace(/0\n/g, "0,\n"),
    "a row index": ",a,b\n0,1.5,10\n1,-2,2000\n2,3.25,30\n",
    "IDs and serial dates": "user_id,Date,a,b\n7,45000,1.5,10\n9,45001,-2,2000\n4,45002,3.25,30\n",
  };
  test.each(Object.entries(forms))("%s", (_, text) => {
    expect(read(text)).toEqual({ a: [1.5, -2, 3.25], b: [10, 2000, 30] });
  });
});

test.each([
  [
    ["1,234", "0,5"],
    [1.234, 0.5],
  ],
  [
    ["1,234", "0.5"],
    [1234, 0.5],
  ],
  [
    ["1.234", "1.234.567"],
    [1234, 1234567],
  ],
  [
    ["1.001", "2,5"],
    [1001, 2.5],
  ],
  [
    ["1.234", "2.345"],
    [1.234, 2.345],
  ],
  [
    ["1 234,5", "1\u202f000", "12'345"],
    [1234.5, 1000, 12345],
  ],
  [
    ["12,34,567.5", "1e3", "+.5", "5."],
    [1234567.5, 1000, 0.5, 5],
  ],
  [
    ["−3", "(4.5)", "6-", "７"],
    [-3, -4.5, -6, 7],
  ],
  [
    ["$1,200.50", "-$3", "($4)"],
    [1200.5, -3, -4],
  ],
  [
    [" $1,200.00 ", " $(185.00)", " $-   ", "$ -"],
    [1200, -185, 0, 0],
  ],
  [
    ["1.170,00 €", "(5,00) €", "- €", "3,00- €"],
    [1170, -5, 0, -3],
  ],
  [
    ["R$ 1.170,00", "-R$ 2,50"],
    [1170, -2.5],
  ],
  [
    ["CHF 1'170.00", "CHF -2.50"],
    [1170, -2.5],
  ],
  [
    ["1.170,00 kr.", "2,50 kr."],
    [1170, 2.5],
  ],
  [
    ["1", "#DIV/0!", "#VALUE!", "#REF!"],
    [1, NaN, NaN, NaN],
  ],
  [
    ["0.00", "(2.50)", "-"],
    [0, -2.5, NaN],
  ],
  [
    ["12 kg", "3.5kg"],
    [12, 3.5],
  ],
  [
    ["1", "NA", "n/a", "#N/A", "null", "NaN", "-", ""],
    [1, ...Array(7).fill(NaN)],
  ],
])("%j is %j", (cells, values) => expect(column(cells)).toEqual(values));

test("one column needs no delimiter, even with decimal commas, and no header", () => {
  expect(read("v\n1,5\n2,25\n")).toEqual({ v: [1.5, 2.25] });
  expect(read("v\n1\n2,25\nNA\n3\n")).toEqual({ v: [1, 2.25, NaN, 3] });
  expect(read("# From the lab\nv\n1\n2\n")).toEqual({ v: [1, 2] });
  expect(read('v\n1\n""\n\n2\n')).toEqual({ v: [1, NaN, 2] });
  expect(read('v\n""\n1\n2\n')).toEqual({ v: [NaN, 1, 2] });
  expect(read('Title\n""\nv\n1\n2\n')).toEqual({ v: [1, 2] });
  expect(read("4\n5\n")).toEqual({ "column 1": [4, 5] });
  expect(read("x,y\n1,5\n2,25\n")).toEqual({ x: [1, 2], y: [5, 25] });
  expect(read("1.5,2\n3,4\n")).toEqual({ "column 1": [1.5, 3], "column 2": [2, 4] });
});

test.each([
  ["a;b\n1;1,234\n2;5,678\n", /Line 2: "1,234" in "b" is ambiguous.*--decimal/],
  ["a;b\n1;987\n2;1.234\n", /Line 3: "1.234" in "b" is ambiguous/],
  ["v\n1,234\n987\n", /Line 2: "1,234" in "v" is ambiguous/],
  ["a;b\n1;1.5\n2;2,5\n", /Line 3: "2,5" .* another decimal mark than "1.5" on line 2/],
  ["a,b\n1,2\n3,oops\n5,6\n", /Line 3: "oops" in "b" is not a finite number.*--na "oops"/],
  [",b\n0,oops\n1,4\n2,6\n", /Line 2: "oops" in "b"/],
  ["a,b\n1,2\n3,4\n5,oops\n", /Line 4: "oops"/],
  ["a,b\nfailed,failed\n3,4\n5,6\n", /Line 2: "failed"/],
  ["a,b\n1,2\n3,1e999\n5,6\n", /Line 3: "1e999"/],
  ["a,b\n1,2\n3,0x10\n5,6\n", /Line 3: "0x10"/],
  ["a,b\n1,2 kg\n3,4 lb\n5,6 kg\n", /Line 3: "4 lb" in "b" is not a number in kg/],
  ['n,b\n"two\nlines",2\n\nx,oops\ny,6\n', /Line 5: "oops"/],
  ["a,b\n1,2\n3\n5,6\n", /Line 3 has 1 cell; expected 2/],
  ["a,b\n1,2\n3,4,5\n5,6\n", /Line 3 has 3 cells; expected 2/],
  ["a,b\n1,2\n1,234,\n5,6\n", /Line 3 has 3 cells; expected 2/],
  ["a,b\n1,2,3\n4,5,6\n", /Line 2 has 3 cells; expected 2/],
  ['a,b\n1,2\n3,"4\n5,6\n', /Line 3: a quoted cell is never closed/],
  ["2019,2020\n5,6\n7,8\n", /Line 1 holds numbers.*--header-line 1/],
  ["land,2019,2020\nx,5,6\ny,7,8\n", /Line 1 holds numbers/],
  ["Title\nv\n1\n2\n", /Line 2: "v".*--header-line 2/],
  ["a b\n1 2\n3 4\n", /may be 2 columns or one.*--delimiter/],
  ["a,b\n1,\n,2\n", /Every row lacks a value/],
  ["a,b\nx,(2.50)\ny,-\nz,4.00\n", /Line 3: "-" in "b" is ambiguous.*--dash zero/],
  ["a,b\nx, 250 \ny, -   \nz, 4 \n", /Line 3: "-" in "b" is ambiguous/],
  ['a,b\n1.5,"1,200"\n2,-\n3,40\n', /Line 3: "-" in "b" is ambiguous/],
  ["a,b\n1,2\nSource: a survey\n5,6\n7,8\n", /Line 3 has 1 cell/],
  ["a,b\nx,2\ny,3\nz\n", /Line 4 has 1 cell/],
  ['[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', /not a table.*JSON/],
  ['\ufeff{\n  "a": [1, 2]\n}', /not a table.*JSON/],
  ["<!DOCTYPE html>\n<p>1,2</p>", /not a table.*HTML/],
  [Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), /not a table.*picture/],
  [
    'Dear all,\nthe figures are late, as ever, and I am sorry.\n"Soon" is what they say.\n',
    /not a table.*prose/,
  ],
  ["It was late, and the shop was shut.\nWe went home, where it was warm.\n", /not a table.*prose/],
  ["a,b\n", /header but no rows/],
  [" \n", /is empty/],
  ["\ufeff", /is empty/],
  [Buffer.from("größe\n1\n", "latin1"), /not UTF-8.*--encoding/],
  [Buffer.from("\ufeffa,b\n1,2\n", "utf16le"), /not UTF-8/],
  [Buffer.from("a,b\n1,2\n", "utf16le"), /not UTF-8/],
])("%j is refused with its cause", (text, message) => expect(() => read(text)).toThrow(message));

test("options settle what the file leaves open", () => {
  expect(column(["1,234"], { decimal: "," })).toEqual([1.234]);
  expect(column(["1,234"], { decimal: "." })).toEqual([1234]);
  expect(() => column(["1,5"], { decimal: "." })).toThrow(/Line 2: "1,5"/);
  expect(column(["1", "Oops", "-999.0"], { na: ["oops", "-999"] })).toEqual([1, NaN, NaN]);
  expect(read("2019,2020\n5,6\n", { headerLine: 1 })).toEqual({ 2019: [5], 2020: [6] });
  expect(column(["(2.50)", "-"], { dash: "zero" })).toEqual([-2.5, 0]);
  expect(column(["(2.50)", "-"], { dash: "missing" })).toEqual([-2.5, NaN]);
  expect(read(Buffer.from("\ufeffé\n1\n", "utf16le"), { encoding: "utf-16le" })).toEqual({
    é: [1],
  });
  expect(read("1,2\n", { headerLine: 0 })).toEqual({ "column 1": [1], "column 2": [2] });
  expect(read("a b\n1 2\n", { delimiter: " " })).toEqual({ a: [1], b: [2] });
});

test("columns are found by loose name or position, and never guessed among equals", () => {
  const text = ' Floor Area ,x,x,"a,b",bad\n1,2,3,4,5\n1,2,3,4,?!\n';
  const names = (...columns) => Object.keys(read(text, { columns }));
  expect(names("floor_area,3", "a,b")).toEqual(["Floor Area", "x (column 3)", "a,b"]);
  expect(() => names("x")).toThrow(/Several columns match "x"/);
  expect(() => names("y")).toThrow(/no column "y"; expected one of "Floor Area"/);
  expect(() => names("1,1")).toThrow(/named twice/);
});

test("a long run of rows that look like notes is data", () => {
  expect(read(`k,v\n${"Note: seen,1\n".repeat(100)}`).v).toHaveLength(100);
});

test("past a limit, the cause is named before the rest is read", () => {
  const rows = "1,2\n".repeat(5_000_000);
  expect(() => read(`a,b\n1,2\n3,"4\n${rows}\xff`)).toThrow(
    /Line 3: a quoted cell is never closed/,
  );
  expect(() => read(`a,b\n1,2\n${",".repeat(9_000_000)}\n`)).toThrow(/Line 3 is longer than/);
  const tall = Buffer.alloc(100_100_000, "\n").fill("1\n", 0, 1000);
  expect(() => readSheet(tall)).toThrow(/the limit is 100,000,000 rows/);
});

test("a level is one level, however its accents are encoded", () => {
  expect(sheetOf("k,v\nS\u00fcd,1\nSu\u0308d,2\n").columns[0].levels).toEqual(["Süd"]);
});

test("a last row called Total is data unless it adds up", () => {
  expect(read("firm,v\nShell,1\nBP,2\nTotal,9\n").v).toEqual([1, 2, 9]);
});

test("complete rows need a value in every column that has any", () => {
  const sheet = sheetOf("v,note,spare\n1,a,\n2,,\n,c,\n4,d,\n");
  expect(select(sheet, {}).dropped).toEqual([2]);
  expect(select(sheet, { completeRows: true }).dropped).toEqual([1, 2]);
});

test("rows keep their text and lines across blocks, even inside a long quoted cell", () => {
  const notes = Array.from({ length: 30_000 }, (_, i) => (i % 3 ? `é${i}` : `a\n"€",\n${i}`));
  notes[9000] = "long\n".repeat(150_000).trim();
  const rows = notes.map((note, i) => `"${note.replaceAll('"', '""')}",${i}\r\n`);
  const text = `\ufeffnote,v\r\n${rows.join("")}`;
  const sheet = sheetOf(text);
  let line = 2;
  const lines = notes.map((note) => (line += note.split("\n").length) - note.split("\n").length);
  expect([...sheet.lines.subarray(0, sheet.rows)]).toEqual(lines);
  expect([...sheet.columns[1].values]).toEqual([...notes.keys()]);
  expect(cellsOf(sheet, 29_997)).toEqual([notes[29_997], "29997"]);
  expect([...writeRows(sheet, () => true)].join("") === text).toBe(true);
});

test("added cells line up, in the file's dialect, under names that are not taken", () => {
  const write = (text) => [...writeRows(sheetOf(text), () => true, { score: () => 0.5 })].join("");
  expect(write('T\r\nScore;b\r\n"1,50";2;\r\n3;4;')).toBe(
    'T\r\nScore;b;;score_2\r\n"1,50";2;;0,5\r\n3;4;;0,5',
  );
  expect(write('a,b\n"1,5",2\n')).toBe('a,b,score\n"1,5",2,"0,5"\n');
});

test("any doubles come back exactly, in each dialect", () => {
  const row = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), {
    minLength: 2,
    maxLength: 2,
  });
  const dialect = fc.constantFrom([",", "."], [";", ","], ["\t", "."], ["\t", ","]);
  const property = fc.property(fc.array(row), dialect, (more, [delimiter, mark]) => {
    const rows = [[0.5, 0.5], ...more.map((values) => values.map((value) => value + 0))];
    const lines = [["a", "b"], ...rows].map((cells) => cells.join(delimiter).replaceAll(".", mark));
    expect(read(lines.join("\n"))).toEqual({ a: rows.map(([a]) => a), b: rows.map(([, b]) => b) });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("any text is read, or refused with the library's own error", () => {
  const piece = fc.constantFrom(
    ...',,;\t\n\n\n\r" .-(\ufeff',
    "1",
    "234",
    "a",
    "NA",
    "Total",
    "sep=",
  );
  const property = fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
    try {
      const sheet = sheetOf(pieces.join(""));
      Array.from(writeRows(sheet, () => true, { score: () => 1 }));
      select(sheet, {});
    } catch (error) {
      expect(error).toBeInstanceOf(InlierError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test("columns that spaces may separate are not read as thousands", () => {
  const text = "time value\n1 200\n2 300\n3 250\n";
  expect(() => read(text)).toThrow(/Line 2: "1 200" may be 2 columns or one/);
  expect(read(text, { delimiter: " " }).value).toEqual([200, 300, 250]);
  expect(read(text, { delimiter: ";" })["time value"]).toEqual([1200, 2300, 3250]);
});

test("a total is recognised over cells with thousands separators", () => {
  const text = 'n,x\na,987\nb,"1,234"\nc,"1,100"\nd,950.5\nTotal,"4,271.5"\n';
  expect(read(text).x).toEqual([987, 1234, 1100, 950.5]);
});
