// Starts a module that is inlined as text: a character for each of the commonest bytes, and the same
// after "!" or a space for the others. That gzips as the bytes do, and a fifth smaller than base64.
// The edge builds use start-imported.ts in its place.
import { instantiateSync } from "@assemblyscript/loader";
import { BYTE_OF } from "./generated/alphabet.js";
import { DIGITS, FIRST_DIGIT } from "./layout.js";

const compiled = new Map<unknown, WebAssembly.Module>();

function compile(text: string): WebAssembly.Module {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length;) {
    const digit = text.charCodeAt(i++) - FIRST_DIGIT;
    bytes[length++] =
      BYTE_OF[digit >= 0 ? digit : text.charCodeAt(i++) - FIRST_DIGIT - DIGITS * (digit + 1)];
  }
  return new WebAssembly.Module(bytes.subarray(0, length));
}

export function start(code: unknown, imports: WebAssembly.Imports): WebAssembly.Instance {
  const module = compiled.get(code) ?? compile(code as string);
  compiled.set(code, module);
  return instantiateSync(module, imports).instance;
}
