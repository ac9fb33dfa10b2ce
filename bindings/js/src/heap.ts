// One instance of the module: its memory, room for a call's arguments, and the way in.
import { MyriadError, mistyped } from "./error.js";
import type { Pointer } from "./shapes.js";

const PAGE = 65536;
/** The stack and the static data: see wasm/Makefile. */
export const LEAST_MEMORY = 2 ** 21;
/** Up to here, a pointer is never a negative number. */
export const MOST_MEMORY = 2 ** 31;
const SCRATCH = 65536;
/** A call that runs a callback holds under 32 KiB of the stack's 1 MiB meanwhile. */
const MOST_NESTED_CALLS = 16;
/** So nothing that JavaScript is shown lies in the stack's lower half, which starts the memory. */
export const LOWEST_POINTER = 2 ** 19;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export type Argument = number | bigint;

export class Heap {
  readonly memory: WebAssembly.Memory;
  readonly exports: WebAssembly.Exports;
  #bytes: Uint8Array<ArrayBuffer>;
  #view: DataView;
  #top: Pointer;
  readonly #end: Pointer;
  readonly #large: Pointer[] = [];
  #depth = 0;
  #wreck: MyriadError | undefined;

  static async create(module: WebAssembly.Module, maxMemory: number): Promise<Heap> {
    const maximum = Math.floor(maxMemory / PAGE);
    const memory = new WebAssembly.Memory({ initial: LEAST_MEMORY / PAGE, maximum });
    const { exports } = await WebAssembly.instantiate(module, { env: { memory } });
    return new Heap(memory, exports);
  }

  private constructor(memory: WebAssembly.Memory, exports: WebAssembly.Exports) {
    this.memory = memory;
    this.exports = exports;
    this.#bytes = new Uint8Array(memory.buffer);
    this.#view = new DataView(memory.buffer);
    this.invoke("__wasm_call_ctors");
    this.#top = this.allocate(SCRATCH);
    this.#end = this.#top + SCRATCH;
  }

  /** Growing the memory empties every array over it, so ask again after any call. */
  get bytes(): Uint8Array<ArrayBuffer> {
    if (this.#bytes.length === 0) this.#renew();
    return this.#bytes;
  }

  get view(): DataView {
    if (this.#bytes.length === 0) this.#renew();
    return this.#view;
  }

  #renew(): void {
    this.#bytes = new Uint8Array(this.memory.buffer);
    this.#view = new DataView(this.memory.buffer);
  }

  get isWrecked(): boolean {
    return this.#wreck !== undefined;
  }

  /**
   * Calls an export with numbers. Whatever unwinds through C, be it a trap or JavaScript's stack
   * running out, leaves its work half done, so nothing may be called after that.
   */
  invoke(name: string, ...values: Argument[]): number {
    if (this.#wreck) throw this.#wreck;
    if (this.#depth >= MOST_NESTED_CALLS)
      throw new MyriadError("busy", `callbacks are nested ${MOST_NESTED_CALLS} deep`);
    const run = this.exports[name] as (...values: Argument[]) => number;
    let result = 0;
    this.#depth++;
    try {
      result = run(...values);
    } catch (cause) {
      this.#wreck ??= new MyriadError(
        "systemError",
        `${name} was cut short, so this instance of Myriad cannot go on. Load another`,
        { cause },
      );
    } finally {
      this.#depth--;
    }
    if (this.#wreck) throw this.#wreck;
    return result;
  }

  word(at: Pointer): number {
    return this.view.getUint32(at, true);
  }

  setWord(at: Pointer, value: number): void {
    this.view.setUint32(at, value, true);
  }

  /** Zeroed bytes that last until `free`. */
  allocate(size: number): Pointer {
    const at = size < MOST_MEMORY ? this.invoke("malloc", size || 1) : 0;
    if (!at) throw new MyriadError("outOfMemory", `out of memory for ${size} bytes`);
    this.bytes.fill(0, at, at + size);
    return at;
  }

  free(at: Pointer): void {
    if (!this.#wreck) this.invoke("free", at);
  }

  /** Frees what `work` reserves, once that ends. */
  scope<T>(work: () => T): T {
    const top = this.#top;
    const large = this.#large.length;
    try {
      return work();
    } finally {
      this.#top = top;
      while (this.#large.length > large) this.free(this.#large.pop() ?? 0);
    }
  }

  /** Zeroed bytes that last until the scope ends. */
  reserve(size: number): Pointer {
    const at = this.#top;
    const room = Math.ceil(size / 16) * 16;
    if (room > this.#end - at) {
      const large = this.allocate(size);
      this.#large.push(large);
      return large;
    }
    this.#top += room;
    this.bytes.fill(0, at, at + size);
    return at;
  }

  /** A copy that lasts until the scope ends, with a zero after it. */
  put(data: ArrayBufferView): Pointer {
    const at = this.reserve(data.byteLength + 1);
    this.bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), at);
    return at;
  }

  putText(text: unknown, name: string): Pointer {
    if (typeof text !== "string" || text.includes("\0"))
      throw mistyped(name, "a string with no NUL", text);
    return this.put(encoder.encode(text));
  }

  text(at: Pointer): string {
    const { bytes } = this;
    return bytes[at] ? decoder.decode(bytes.subarray(at, bytes.indexOf(0, at))) : "";
  }

  /** For calls that return the size that they need, and write only if they have that room. */
  collect(write: (at: Pointer, capacity: number) => number): Uint8Array<ArrayBuffer> {
    return this.scope(() => {
      const size = write(0, 0);
      const at = this.reserve(size + 1);
      write(at, size + 1);
      return this.bytes.slice(at, at + size);
    });
  }

  collectText(write: (at: Pointer, capacity: number) => number): string {
    return decoder.decode(this.collect(write));
  }
}
