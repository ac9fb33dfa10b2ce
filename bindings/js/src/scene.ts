import { type GameParts, lowerParts, type WorldDefinition } from "./definitions.js";
import { type Files, withFiles } from "./files.js";
import type * as C from "./generated/types.js";
import { destroyer } from "./owned.js";
import type { Raw } from "./raw.js";
import type { Fields, Pointer } from "./shapes.js";
import type { Tasks } from "./tasks.js";
import { World } from "./world.js";

type Supplied = "readFile" | "readContext" | "bakeFile" | "bakeContext" | "games";

export interface SceneDefinition
  extends Fields<Omit<C.SceneDef, Supplied | keyof GameParts>>,
    GameParts {
  path: string;
  /** The scene and all that it names. Their paths are joined to the scene's folder. */
  files: Files;
  /** What the scene does not set. */
  world?: WorldDefinition;
}

/** A world that was made from a scene file, with that file's timed events. */
export class Scene implements Disposable {
  readonly world: World;
  /** Ticks a second. */
  readonly tickRate: number;
  readonly #pointer: Pointer;

  /** @internal */
  constructor(raw: Raw, tasks: Tasks, { files, ...def }: SceneDefinition) {
    const scene = withFiles(raw, files, (readFile) =>
      raw.fetch("pointer", (out) =>
        raw.call("myr_scene_open", { ...def, ...lowerParts(raw, tasks, def), readFile }, out),
      ),
    );
    // The world owns the scene, so that either may be kept or closed without the other.
    const destroy = destroyer(raw, "myr_scene_destroy", scene);
    this.world = new World(raw, tasks, raw.call("myr_scene_world", scene), destroy);
    this.tickRate = raw.call("myr_scene_tick_rate", scene);
    this.#pointer = scene;
  }

  /** Its address, for the raw layer. */
  get pointer(): Pointer {
    return this.world.pointer && this.#pointer;
  }

  /** Issues the events that are due, and steps the world by one tick. */
  step(): void {
    const { world } = this;
    world.refuseInTask("step its own world");
    world.around(() => world.raw.call("myr_scene_step", this.pointer));
  }

  /** The bit of a key that its links or doors name, or 0. */
  key(name: string): number {
    return this.world.raw.call("myr_scene_key", this.pointer, name);
  }

  close(): void {
    this.world.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
