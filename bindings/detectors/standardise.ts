import { ANY_FINITE, POSITIVE, type ByteReader } from "../data/bytes.js";
import { columnPointer, type Columns } from "../wasm/columns.js";
import { COVARIANCE } from "../wasm/generated/covariance.js";
import type { Scratch } from "../wasm/scratch.js";

/** Each column becomes (x - origin) · factor. */
export interface Units {
  readonly origins: Float64Array;
  readonly factors: Float64Array;
}

/** Standardised values are held within this, so that their products add up. */
export const BOUND = 1e100;

/** `out` may be `data`, if its columns are padded. */
export function standardiseRows(
  scratch: Scratch,
  { origins, factors }: Units,
  data: Columns,
  out: Columns,
): void {
  const { standardise } = scratch.use(COVARIANCE);
  for (let c = 0; c < data.cols; c++) {
    const [from, to] = [columnPointer(data, c), columnPointer(out, c)];
    standardise(from, data.rows, origins[c], factors[c], BOUND, to);
  }
}

export function readUnits(reader: ByteReader, cols: number): Units {
  return {
    origins: reader.numbers("origin", cols, ANY_FINITE),
    factors: reader.numbers("factor", cols, POSITIVE),
  };
}
