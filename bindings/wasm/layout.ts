// Wasm memory holds each module's constants, then the cache of resident models, then the stack.

export const PAGE_BYTES = 65_536;
export const MEBIBYTE = 1_048_576;

/** The modules share one memory, so the build gives each a slot of its own for its constants. */
export const SLOT_BYTES = 8192;
export const SLOTS = 64;

export const CACHE_START = SLOTS * SLOT_BYTES;
export const STACK_START = CACHE_START + 8 * MEBIBYTE;
export const FIRST_BYTES = 9 * MEBIBYTE + CACHE_START;

/** Inlined modules are spelt with the characters from "#" to "~". */
export const FIRST_DIGIT = 35;
export const DIGITS = 92;
