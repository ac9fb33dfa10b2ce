import { checkIndex, MyriadError } from "./error.js";
import type { Heap } from "./heap.js";
import type { Pointer } from "./shapes.js";

export type Numbers = Float32Array | Int32Array | Uint32Array | Uint8Array;

/** @internal */
export interface Source {
  name: string;
  type: {
    new (buffer: ArrayBuffer, at: number, length: number): Numbers;
    new (length: number): Numbers;
  };
  data: Pointer;
  count: number;
  width: number;
  isWritable: boolean;
}

const nothing = new Float32Array(0);

function refuseExpired(): never {
  throw new MyriadError(
    "stale",
    "this view was kept past a step or a task, and its rows may have moved. Ask for it again",
  );
}

/** What an expired array inherits from, so that its length and its methods throw. */
const expired = new Proxy({}, { get: refuseExpired });

/** A view of one value for each row. It lasts until rows may move, which is at the next step. */
export class Column<Values extends Numbers = Float32Array> implements Iterable<number> {
  /** The numbers in each row: 3 for a point, and 1 for most. */
  readonly width: number;
  readonly #heap: Heap;
  #source: Source | undefined;
  readonly #isWritable: boolean;
  // This is empty once the memory has grown or the view has expired. So the bounds check that
  // every index has is also the only check that those need.
  #data: Numbers;
  #lent: Numbers | undefined;

  /** @internal */
  constructor(heap: Heap, source: Source) {
    this.width = source.width;
    this.#heap = heap;
    this.#source = source;
    this.#isWritable = source.isWritable;
    this.#data = this.#window();
  }

  /** The number of rows. */
  get length(): number {
    return (this.#source ?? refuseExpired()).count;
  }

  get(row: number, part = 0): number {
    const value = this.#data[row * this.width + part];
    if (value !== undefined && part >>> 0 < this.width) return value;
    return this.#recover(row, part)[row * this.width + part] as number;
  }

  set(row: number, value: number, part = 0): void {
    const index = row * this.width + part;
    const isThere = this.#data[index] !== undefined && part >>> 0 < this.width;
    const data = isThere ? this.#data : this.#recover(row, part);
    if (!this.#isWritable) throw new TypeError(`"${this.#source?.name}" cannot be written`);
    data[index] = value;
  }

  /**
   * All of it as a typed array, which stays right when the memory grows. What you write there
   * reaches the world if the column can be written. It is emptied when the view expires.
   */
  get array(): Values {
    // An array over WebAssembly's memory would be emptied by any growth, so this is a copy.
    if (!this.#lent?.length) this.#lent = this.#window().slice();
    if (this.#isWritable) this.#data = this.#lent;
    return this.#lent as Values;
  }

  *[Symbol.iterator](): Iterator<number> {
    for (let row = 0; row < this.length; row++)
      for (let part = 0; part < this.width; part++) yield this.get(row, part);
  }

  #window(): Numbers {
    const { type, data, count, width } = this.#source ?? refuseExpired();
    return new type(this.#heap.bytes.buffer, data, count * width);
  }

  #recover(row: number, part: number): Numbers {
    checkIndex(row, this.length, "row");
    checkIndex(part, this.width, "part");
    this.#data = this.#window();
    return this.#data;
  }

  /**
   * Gives the world what was written to `array`. One that was sent to a worker has no length.
   * @internal
   */
  flush(): void {
    if (this.#isWritable && this.#lent?.length) this.#window().set(this.#lent);
  }

  /** @internal */
  reload(): void {
    if (this.#lent?.length) this.#lent.set(this.#window());
  }

  /** @internal */
  expire(): void {
    const lent = this.#lent;
    this.#source = this.#lent = undefined;
    this.#data = nothing;
    if (!lent) return;
    const buffer = lent.buffer as ArrayBuffer;
    if (buffer.byteLength) structuredClone(buffer, { transfer: [buffer] });
    Object.setPrototypeOf(lent, expired);
  }
}

function refuseIndex(key: string | symbol): void {
  if (typeof key === "string" && /^\d+$/.test(key))
    throw new TypeError("a view has no [index]: use its get and set, or its array");
}

// Without this, view[row] would read as undefined, and a write there would be lost. Only what a
// view lacks is looked up this far along the chain, so its own methods pay nothing.
Object.setPrototypeOf(
  Column.prototype,
  new Proxy(
    {},
    {
      get(target, key, view) {
        refuseIndex(key);
        return Reflect.get(target, key, view);
      },
      set(target, key, value, view) {
        refuseIndex(key);
        return Reflect.set(target, key, value, view);
      },
    },
  ),
);

/**
 * The views that a world has lent since rows last moved.
 * @internal
 */
export class Views {
  readonly #heap: Heap;
  readonly #columns = new Map<string, Column<Numbers>>();

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  lend<Values extends Numbers>(key: string, find: () => Source): Column<Values> {
    const column = this.#columns.get(key) ?? new Column(this.#heap, find());
    this.#columns.set(key, column);
    return column as Column<Values>;
  }

  flush(): void {
    for (const column of this.#columns.values()) column.flush();
  }

  reload(): void {
    for (const column of this.#columns.values()) column.reload();
  }

  expire(): void {
    for (const column of this.#columns.values()) column.expire();
    this.#columns.clear();
  }
}
