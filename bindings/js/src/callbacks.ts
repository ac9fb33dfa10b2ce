// C calls only what is in its table, and a table takes only WebAssembly's own functions. So each
// JavaScript function is passed through a module that does nothing but import and export it.
import { callbacks } from "./generated/tables.js";
import type { Heap } from "./heap.js";
import type { Pointer } from "./shapes.js";

const codes: Record<string, number> = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c };
const adapters = new Map<string, WebAssembly.Module>();

function adapterFor(type: string): WebAssembly.Module {
  const [result = "", ...parameters] = callbacks[type] ?? [];
  if (!result) throw new TypeError(`there is no callback type ${type}`);
  const counted = (bytes: number[]) => [bytes.length, ...bytes];
  const types = (names: string[]) => counted(names.flatMap((name) => codes[name] ?? []));
  const f = counted(["f".charCodeAt(0)]);
  const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const typeSection = [1, ...counted([1, 0x60, ...types(parameters), ...types([result])])];
  const importSection = [2, ...counted([1, ...f, ...f, 0, 0])];
  const exportSection = [7, ...counted([1, ...f, 0, 0])];
  return new WebAssembly.Module(
    new Uint8Array([...header, ...typeSection, ...importSection, ...exportSection]),
  );
}

export class Callbacks {
  readonly #table: WebAssembly.Table;
  readonly #free: Pointer[] = [];
  readonly #used = new Set<Pointer>();

  constructor(heap: Heap) {
    this.#table = heap.exports.__indirect_function_table as WebAssembly.Table;
  }

  add(type: string, run: (...values: number[]) => unknown): Pointer {
    const adapter = adapters.get(type) ?? adapterFor(type);
    adapters.set(type, adapter);
    const { exports } = new WebAssembly.Instance(adapter, { f: { f: run } });
    const slot = this.#free.pop() ?? this.#table.grow(1);
    this.#table.set(slot, exports.f);
    this.#used.add(slot);
    return slot;
  }

  remove(slot: Pointer): void {
    if (!this.#used.delete(slot)) return;
    this.#table.set(slot, null);
    this.#free.push(slot);
  }
}
