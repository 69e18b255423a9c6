import { instantiateSync } from "@assemblyscript/loader";
import { InlierError, LimitError } from "../errors.js";
import type { Kernels } from "./generated/kernels.js";
import { kernelModule } from "./module.js";

/** The part of `WebAssembly.Memory` in use, so that published types need no DOM library. */
export interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

/** A new instance of the kernels, with a memory of its own. */
export function instantiate(): Kernels & { memory: Memory } {
  try {
    // The raw exports: the loader's copy of them wraps every call.
    const { exports } = instantiateSync(kernelModule(), {}).instance;
    return exports as unknown as Kernels & { memory: Memory };
  } catch (cause) {
    if (cause instanceof RangeError) {
      throw new LimitError(`The runtime refused memory for the kernels (${cause.message}).`, {
        cause,
      });
    }
    throw new InlierError(
      `Could not start the WebAssembly kernels (${String(cause)}). They need Wasm SIMD, and ` +
        "'wasm-unsafe-eval' under a Content-Security-Policy.",
      { cause },
    );
  }
}
