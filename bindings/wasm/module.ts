// The builds for edge runtimes replace this file with an import of kernels.wasm.
import { base64 } from "./generated/base64.js";

let compiled: WebAssembly.Module | undefined;

/** Compiles the kernels on first use. */
export function kernelModule(): WebAssembly.Module {
  if (compiled) return compiled;
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return (compiled = new WebAssembly.Module(bytes));
}
