import { expect } from "vitest";

/** Each value is within `tolerance` of its expected one, relative to that where it exceeds 1. */
export function expectClose(actual, expected, tolerance = 1e-10) {
  expect(actual.length).toBe(expected.length);
  const far = [...expected].findIndex(
    (value, i) => !(Math.abs(actual[i] - value) <= tolerance * Math.max(1, Math.abs(value))),
  );
  expect(far, `index ${far}: ${actual[far]} is not near ${expected[far]}`).toBe(-1);
}

/** The error that `call` throws. */
export function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  return expect.unreachable("The call did not throw");
}
