export { InlierError, InputError, LimitError, NoConsensusError } from "./errors.js";
export { memoryUsage } from "./wasm/scratch.js";

export * from "./data/index.js";

export * from "./regression/index.js";

export * from "./evaluation/index.js";
