import { compile } from "#compile";
import { type BakeDefinition, Brain, Level, Terrain, type TerrainDefinition } from "./assets.js";
import type { WorldDefinition } from "./definitions.js";
import { bytesOf, type Contents, type Files, withFiles } from "./files.js";
import { Heap, LEAST_MEMORY, MOST_MEMORY } from "./heap.js";
import { Raw } from "./raw.js";
import { Scene, type SceneDefinition } from "./scene.js";
import type { Pointer } from "./shapes.js";
import { Dispatcher, Tasks } from "./tasks.js";
import { World } from "./world.js";

export interface LoadOptions {
  /** The package's myriad.wasm, if you fetch or compile it yourself. */
  wasm?: WebAssembly.Module | ArrayBuffer | Uint8Array<ArrayBuffer>;
  /** Bytes to which its memory may grow, from 2 MiB to the default, 2 GiB. */
  maxMemory?: number;
}

/** An instance of the library, with its own memory. Objects cannot pass between instances. */
export class Myriad {
  readonly raw: Raw;
  readonly #dispatcher: Dispatcher;
  readonly #clock: Pointer;

  /** @internal */
  constructor(heap: Heap) {
    this.raw = new Raw(heap);
    this.#dispatcher = new Dispatcher(this.raw);
    this.#clock = this.raw.callback("myr_world_def_clock_fn", () => performance.now() / 1000);
  }

  get version(): string {
    return this.raw.call("myr_version") as string;
  }

  /** From JSON or a cooked brain. `name` labels errors, and `files` supplies its subtrees. */
  brain(source: Contents, { name = "brain", files = {} as Files } = {}): Brain {
    const { raw } = this;
    const bytes = bytesOf(source, "source");
    const brain = withFiles(raw, files, (readFile) =>
      raw.fetch("pointer", (out) =>
        raw.call("myr_brain_load", raw.heap.put(bytes), bytes.length, name, { readFile }, out),
      ),
    );
    return new Brain(raw, "myr_brain", brain);
  }

  /** Makes a level from a mesh's vertices and indices. */
  bake(mesh: BakeDefinition): Level {
    return Level.bake(this.raw, mesh);
  }

  /** From the bytes of a .level file. */
  level(file: Uint8Array | ArrayBuffer): Level {
    const { raw } = this;
    const bytes = bytesOf(file, "file");
    const level = raw.fetch("pointer", (out) =>
      raw.call("myr_level_load", raw.heap.put(bytes), bytes.length, undefined, out),
    );
    return new Level(raw, "myr_level", level);
  }

  terrain(def: TerrainDefinition): Terrain {
    return new Terrain(this.raw, def);
  }

  /** With no terrain, its ground is an endless plane. */
  world(def: WorldDefinition = {}): World {
    const { raw } = this;
    const timed = this.#timed(def);
    const world = raw.fetch("pointer", (out) => raw.call("myr_world_create", timed, out));
    return new World(raw, new Tasks(this.#dispatcher), world);
  }

  scene(def: SceneDefinition): Scene {
    const world = this.#timed(def.world ?? {});
    return new Scene(this.raw, new Tasks(this.#dispatcher), { ...def, world });
  }

  /** With the clock that fills `stageSeconds`. What is no object is left for the codec to refuse. */
  #timed(def: WorldDefinition): WorldDefinition {
    return typeof def === "object" ? { clock: this.#clock, ...def } : def;
  }
}

let compiled: WebAssembly.Module | undefined;

/** Makes an instance of the library. */
export async function load({ wasm, maxMemory = MOST_MEMORY }: LoadOptions = {}): Promise<Myriad> {
  if (!(maxMemory >= LEAST_MEMORY && maxMemory <= MOST_MEMORY))
    throw new RangeError(`maxMemory must be from 2 MiB to 2 GiB in bytes, and is ${maxMemory}`);
  if (wasm === undefined) compiled ??= await compile();
  const given = wasm ?? (compiled as WebAssembly.Module);
  const module = given instanceof WebAssembly.Module ? given : await WebAssembly.compile(given);
  return new Myriad(await Heap.create(module, maxMemory));
}
