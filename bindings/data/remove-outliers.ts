import { InputError } from "../errors.js";
import { plural } from "./describe.js";
import { reject } from "./options.js";
import { isVector } from "./table.js";
import type { Verdict } from "./types.js";

type Mask = Pick<Verdict, "inlierMask">;

/** The items whose mask is 1, in a new array of the same kind. Dropped rows go too. */
export function removeOutliers<Item>(items: readonly Item[], verdict: Mask): Item[];
export function removeOutliers<Items extends ArrayBufferView>(items: Items, verdict: Mask): Items;
export function removeOutliers(
  items: readonly unknown[] | ArrayBufferView,
  verdict: Mask,
): unknown {
  if (!isVector(items) || !("filter" in items)) reject("items", items, "an array or a typed array");
  const mask = verdict?.inlierMask;
  if (!isVector(mask)) reject("verdict", verdict, "a result that has an inlierMask");
  if (items.length !== mask.length) {
    throw new InputError(
      `items has ${plural(items.length, "row")}; expected ${mask.length}, like the verdict.`,
    );
  }
  return (items as readonly unknown[]).filter((_, row) => mask[row] === 1);
}
