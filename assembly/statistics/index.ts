export { collectBetween, selectInPlace } from "./select";
export * from "./sums";
export * from "./fences";
export * from "./window-medians";
export * from "./window-matches";
