/// <reference lib="esnext.disposable" preserve="true" />
import { MyriadError } from "./error.js";
import type { Raw } from "./raw.js";
import type { Handle, Pointer } from "./shapes.js";

const collector = new FinalizationRegistry<() => void>((destroy) => destroy());

/** Made apart from its owner, since a closure that held that would keep it from the collector. */
export function destroyer(raw: Raw, name: string, pointer: Pointer, callback = 0): () => void {
  return () => {
    if (!raw.heap.isWrecked) raw.heap.invoke(name, pointer, 0);
    raw.release(callback);
  };
}

/** Something in the library's memory. `close`, `using` or at last the collector frees it. */
export class Owned<Kind extends string> implements Handle<Kind>, Disposable {
  readonly kind: Kind;
  /** @internal */
  readonly raw: Raw;
  #pointer: Pointer;
  readonly #destroy: () => void;

  /** @internal */
  constructor(
    raw: Raw,
    kind: Kind,
    pointer: Pointer,
    destroy = destroyer(raw, `${kind}_destroy`, pointer),
  ) {
    this.raw = raw;
    this.kind = kind;
    this.#pointer = pointer;
    this.#destroy = destroy;
    collector.register(this, destroy, this);
  }

  /** Its address, for the raw layer. */
  get pointer(): Pointer {
    if (this.isClosed) throw new MyriadError("stale", `this ${this.kind.slice(4)} is closed`);
    return this.#pointer;
  }

  get isClosed(): boolean {
    return this.#pointer === 0;
  }

  /** Closing it again does nothing. */
  close(): void {
    if (this.isClosed) return;
    try {
      this.#destroy();
    } finally {
      this.#pointer = 0;
      collector.unregister(this);
    }
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
