import type { ModelState } from "./method.js";

/** The key under which a fitted model keeps what scoring needs, out of its users' reach. */
const STATE = Symbol("inlier.state");

/** JSON would write a typed array as an object keyed by index. */
function withPlainArrays(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  if (Array.isArray(value)) return value.map(withPlainArrays);
  // A custom model's parameters may be of any class, with a JSON form of their own.
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, v]) => [key, withPlainArrays(v)]));
}

function toJSON(this: object): unknown {
  return withPlainArrays(this);
}

/**
 * Freezes `fields` into a result, with the `methods` and `state` of a model. Those are not enumerable,
 * so the result clones, spreads and prints as plain data.
 */
export function makeResult<Fields extends object, Methods extends object = object>(
  fields: Fields,
  methods?: Methods,
  state?: ModelState,
): Readonly<Fields & Methods> {
  for (const key in methods) Object.defineProperty(fields, key, { value: methods[key] });
  if (state) Object.defineProperty(fields, STATE, { value: state });
  Object.defineProperty(fields, "toJSON", { value: toJSON });
  return Object.freeze(fields as Fields & Methods);
}

/** The state of a model. A copy of one, like any other value, has none. */
export function stateOf(value: unknown): ModelState | undefined {
  return (value as { [STATE]?: ModelState } | null | undefined)?.[STATE];
}
