// Starts a module that is inlined in hexadecimal, which gzips an eighth smaller than base64 does.
// The edge builds use start-imported.ts in its place.
import { instantiateSync } from "@assemblyscript/loader";

const compiled = new Map<unknown, WebAssembly.Module>();

function compile(hex: string): WebAssembly.Module {
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = parseInt(hex.slice(2 * i, 2 * i + 2), 16);
  return new WebAssembly.Module(bytes);
}

export function start(code: unknown, imports: WebAssembly.Imports): WebAssembly.Instance {
  const module = compiled.get(code) ?? compile(code as string);
  compiled.set(code, module);
  return instantiateSync(module, imports).instance;
}
