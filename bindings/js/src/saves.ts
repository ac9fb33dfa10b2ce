// Snapshots and recordings. Either may be closed before or after its world.
import type * as C from "./generated/types.js";
import { destroyer, Owned } from "./owned.js";
import type { Raw } from "./raw.js";
import type { Fields, Pointer } from "./shapes.js";
import type { World } from "./world.js";

/** A world's state in memory, for rollback. */
export class Snapshot extends Owned<"myr_snapshot"> {
  readonly world: World;

  /** @internal */
  constructor(world: World) {
    const pointer = world.raw.fetch("pointer", (out) => world.call("myr_snapshot_create", out));
    super(world.raw, "myr_snapshot", pointer);
    this.world = world;
  }

  /** Replaces it with the world as it is now. */
  take(): void {
    this.#run("myr_snapshot_take");
  }

  restore(): void {
    this.#run("myr_snapshot_restore");
  }

  #run(name: string): void {
    const { raw, world } = this;
    world.around(() => raw.check(raw.heap.invoke(name, this.pointer), world.pointer));
  }
}

export type RecorderDefinition = Fields<Omit<C.RecorderDef, "path" | "write" | "context">>;

function collectInto(raw: Raw, chunks: Uint8Array[]): Pointer {
  return raw.callback("myr_recorder_def_write_fn", (_, bytes, size) => {
    try {
      chunks.push(raw.heap.bytes.slice(bytes, bytes + size));
      return true;
    } catch {
      return false; // There is no memory for it, and the recorder's status will say that it stopped.
    }
  });
}

/** Keeps a run, for `myriad play` to open. */
export class Recorder extends Owned<"myr_recorder"> {
  readonly #world: World;
  readonly #chunks: Uint8Array[];

  /** @internal */
  constructor(world: World, def: RecorderDefinition) {
    const { raw } = world;
    const chunks: Uint8Array[] = [];
    const write = collectInto(raw, chunks);
    let pointer: Pointer;
    try {
      pointer = raw.fetch("pointer", (out) =>
        world.call("myr_recorder_open", { ...def, write }, out),
      );
    } catch (error) {
      raw.release(write);
      throw error;
    }
    super(raw, "myr_recorder", pointer, destroyer(raw, "myr_recorder_close", pointer, write));
    this.#world = world;
    this.#chunks = chunks;
  }

  /** Throws if recording has stopped, as for want of memory. It is good up to there. */
  check(): void {
    this.raw.call("myr_recorder_status", this);
  }

  override close(): void {
    this.#world.refuseInTask("close a recorder");
    super.close();
  }

  /** Ends the recording, and gives the bytes of its file. */
  finish(): Uint8Array<ArrayBuffer> {
    this.close();
    const bytes = new Uint8Array(this.#chunks.reduce((size, chunk) => size + chunk.length, 0));
    let at = 0;
    for (const chunk of this.#chunks) {
      bytes.set(chunk, at);
      at += chunk.length;
    }
    return bytes;
  }
}
