import { InlierError, LimitError } from "../errors.js";
import { CORE, type Kernels } from "./generated/core.js";
import { createMemory, instantiate, type KernelModule } from "./instance.js";
import { CACHE_START, MEBIBYTE, PAGE_BYTES, STACK_START } from "./layout.js";

/** A byte address in Wasm memory. */
export type Pointer = number;

/** Wasm memory cannot shrink, so an idle instance that has grown past this is dropped. */
const IDLE_BYTES = 32 * MEBIBYTE;
/** One page short of the address space, so that the end of a buffer is an address too. */
const MAX_BYTES = 4096 * MEBIBYTE - PAGE_BYTES;
/** Kernels may run up to seven float64 values past the end of a buffer. */
const PADDING_BYTES = 64;

function alignToCacheLine(bytes: number): number {
  return Math.ceil(bytes / 64) * 64;
}

/**
 * The kernels and their memory. What is reserved holds garbage, and lasts until the enclosing
 * `withScratch` ends. Pointers stay valid until then. Views, the three heaps included, do not:
 * any reservation or user callback may grow the memory and detach them.
 */
export class Scratch {
  /** Those of assembly/core. */
  readonly kernels: Kernels;
  heapF64!: Float64Array;
  heapI32!: Int32Array;
  heapU8!: Uint8Array;
  /** The stack pointer. */
  top: Pointer = STACK_START;
  /** How many `withScratch` calls are open. */
  depth = 0;

  readonly #memory = createMemory();
  /** The exports of the modules that have started, by slot. */
  readonly #started: object[] = [];
  #cacheTop: Pointer = CACHE_START;
  #cached = new WeakMap<ArrayBufferView, Pointer>();

  constructor() {
    this.kernels = this.use(CORE);
    this.#makeViews();
  }

  /** A family's kernels, which are compiled and started on first use. */
  use<Family extends object>(module: KernelModule<Family>): Family {
    return (this.#started[module.slot] ??= this.#start(module)) as Family;
  }

  reserve(bytes: number): Pointer {
    const pointer = this.top;
    const end = pointer + alignToCacheLine(bytes) + PADDING_BYTES;
    if (end > this.heapU8.length) this.#grow(end);
    this.top = end;
    return pointer;
  }

  reserveF64(count: number): Pointer {
    return this.reserve(count * 8);
  }

  reserveI32(count: number): Pointer {
    return this.reserve(count * 4);
  }

  f64(pointer: Pointer, count: number): Float64Array {
    return new Float64Array(this.heapU8.buffer, pointer, count);
  }

  i32(pointer: Pointer, count: number): Int32Array {
    return new Int32Array(this.heapU8.buffer, pointer, count);
  }

  u8(pointer: Pointer, count: number): Uint8Array {
    return new Uint8Array(this.heapU8.buffer, pointer, count);
  }

  getF64(pointer: Pointer, index = 0): number {
    return this.heapF64[(pointer >>> 3) + index];
  }

  /** For a few values, where a loop beats making a view. */
  readNumbers(pointer: Pointer, count: number): number[] {
    const heap = this.heapF64;
    const values: number[] = [];
    for (let i = 0, at = pointer >>> 3; i < count; i++) values.push(heap[at + i]);
    return values;
  }

  writeNumbers(pointer: Pointer, values: readonly number[]): void {
    const heap = this.heapF64;
    for (let i = 0, at = pointer >>> 3; i < values.length; i++) heap[at + i] = values[i];
  }

  /** Copies a few numbers onto the stack. */
  pushNumbers(values: readonly number[]): Pointer {
    const pointer = this.reserveF64(values.length);
    this.writeNumbers(pointer, values);
    return pointer;
  }

  /** Copies a typed array onto the stack. */
  push(array: ArrayBufferView): Pointer {
    return this.#copy(array, this.reserve(array.byteLength));
  }

  /**
   * Like `push`, but the copy is kept for later calls while there is room. Neither the array nor
   * its copy may ever change. Call it once for each `withScratch`: a second call may evict the first.
   */
  resident(array: ArrayBufferView): Pointer {
    const cached = this.#cached.get(array);
    if (cached !== undefined) return cached;
    const bytes = alignToCacheLine(array.byteLength) + PADDING_BYTES;
    if (this.#cacheTop + bytes > STACK_START) {
      // An outer call may be using what is cached.
      if (CACHE_START + bytes > STACK_START || this.depth > 1) return this.push(array);
      this.#cached = new WeakMap();
      this.#cacheTop = CACHE_START;
    }
    const pointer = this.#copy(array, this.#cacheTop);
    this.#cacheTop += bytes;
    this.#cached.set(array, pointer);
    return pointer;
  }

  #start(module: KernelModule): object {
    const imports: Record<string, object> = { env: { memory: this.#memory } };
    for (const other of module.needs) imports[other.name] = this.use(other);
    return instantiate(module, imports);
  }

  #copy(array: ArrayBufferView, pointer: Pointer): Pointer {
    this.heapU8.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), pointer);
    return pointer;
  }

  #grow(bytes: number): void {
    const needed = `This call needs at least ${Math.ceil(bytes / MEBIBYTE)} MiB of Wasm memory`;
    if (bytes > MAX_BYTES) throw new LimitError(`${needed}; expected under 4096 MiB.`);
    const pages = Math.ceil(bytes / PAGE_BYTES) - this.#memory.buffer.byteLength / PAGE_BYTES;
    try {
      this.#memory.grow(pages);
    } catch (cause) {
      throw new LimitError(`${needed}, and the runtime refused it. Use fewer rows.`, { cause });
    }
    this.#makeViews();
  }

  #makeViews(): void {
    const { buffer } = this.#memory;
    this.heapF64 = new Float64Array(buffer);
    this.heapI32 = new Int32Array(buffer);
    this.heapU8 = new Uint8Array(buffer);
  }
}

let current: Scratch | undefined;

/** A family's kernels, for calls that touch no memory. */
export function pureKernels<Family extends object>(module: KernelModule<Family>): Family {
  return (current ??= new Scratch()).use(module);
}

/** Runs `work`, then releases all that it reserved. Calls nest. */
export function withScratch<T>(work: (scratch: Scratch) => T): T {
  const scratch = (current ??= new Scratch());
  const mark = scratch.top;
  scratch.depth++;
  try {
    return work(scratch);
  } catch (cause) {
    if (cause instanceof WebAssembly.RuntimeError) {
      throw new InlierError(`A kernel failed (${cause.message}). Please report this.`, { cause });
    }
    // Results live in JavaScript memory, which can run out too.
    if (cause instanceof RangeError && /allocation failed|out of memory/i.test(cause.message)) {
      throw new LimitError(`This call ran out of memory (${cause.message}).`, { cause });
    }
    throw cause;
  } finally {
    scratch.top = mark;
    if (--scratch.depth === 0 && scratch.heapU8.length > IDLE_BYTES) current = undefined;
  }
}

/** The Wasm memory that the library holds now, in this thread. */
export function memoryUsage(): { wasmBytes: number } {
  return { wasmBytes: current?.heapU8.length ?? 0 };
}
