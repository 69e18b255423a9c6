/** Where in the input a problem lies. Both count from 0. */
export interface ErrorPlace {
  row?: number;
  column?: number;
}

/** The base of every error that the library throws. */
export class InlierError extends Error {
  override name = "InlierError";
  declare readonly row?: number;
  declare readonly column?: number;

  constructor(message: string, details: ErrorPlace & { cause?: unknown } = {}) {
    const { row, column, cause } = details;
    super(message, cause === undefined ? undefined : { cause });
    if (row !== undefined) this.row = row;
    if (column !== undefined) this.column = column;
  }
}

/** The data or the options are not what the function takes. */
export class InputError extends InlierError {
  override name = "InputError";
}

/** No model is supported by more rows than chance would give it. */
export class NoConsensusError extends InlierError {
  override name = "NoConsensusError";
}

/** The call is past a documented limit, or cannot get its memory. */
export class LimitError extends InlierError {
  override name = "LimitError";
}
