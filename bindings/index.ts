export { InlierError, InputError, LimitError, NoConsensusError } from "./errors.js";
export { memoryUsage } from "./wasm/scratch.js";
export * from "./data/index.js";
export * from "./regression/index.js";
export * from "./consensus/index.js";
export * from "./detectors/index.js";
export * from "./evaluation/index.js";
export * from "./persistence/index.js";
export { _poolInternals } from "./persistence/threads.js";
