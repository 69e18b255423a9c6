// Starts a module that is inlined in hexadecimal, which gzips an eighth smaller than base64 does.
// The edge builds use start-imported.ts in its place.
import { instantiateSync } from "@assemblyscript/loader";

const compiled = new Map<unknown, WebAssembly.Module>();

function compile(hex: string): WebAssembly.Module {
  // This runs once, in the interpreter, so it takes four bytes a turn.
  const length = hex.length / 2;
  const words = new DataView(new ArrayBuffer(length + 4));
  const digits = hex + "000000";
  for (let i = 0; i < length; i += 4) words.setUint32(i, +("0x" + digits.slice(2 * i, 2 * i + 8)));
  return new WebAssembly.Module(new Uint8Array(words.buffer, 0, length));
}

export function start(code: unknown, imports: WebAssembly.Imports): WebAssembly.Instance {
  const module = compiled.get(code) ?? compile(code as string);
  compiled.set(code, module);
  return instantiateSync(module, imports).instance;
}
