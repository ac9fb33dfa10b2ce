import type { Brain } from "./assets.js";
import { sizeOf } from "./codec.js";
import type { Column, Source } from "./column.js";
import { checkIndex, MyriadError, mistyped } from "./error.js";
import { AUTOMATIC } from "./generated/constants.js";
import type * as C from "./generated/types.js";
import type { Points } from "./link.js";
import type { Member } from "./member.js";
import { offsetOf } from "./raw.js";
import type { Fields, Pointer } from "./shapes.js";
import type { World } from "./world.js";

export interface ColumnArrays {
  float: Float32Array;
  int32: Int32Array;
  point: Float32Array;
  subject: Uint32Array;
  bytes: Uint8Array;
}

const arrayTypes = {
  float: Float32Array,
  int32: Int32Array,
  point: Float32Array,
  subject: Uint32Array,
  bytes: Uint8Array,
};
const transformFloats = { "4x4": 16, "3x4": 12, positionQuaternion: 7 };

export class Population {
  readonly world: World;
  readonly id: Readonly<C.PopulationId>;
  readonly #key: string;

  /** @internal */
  constructor(world: World, id: C.PopulationId, key: string) {
    this.world = world;
    this.id = id;
    this.#key = key;
  }

  /** Its live members, which are the rows of its columns. */
  get count(): number {
    return this.world.raw.heap.word(this.#members() + offsetOf("myr_members", "count"));
  }

  #members(): Pointer {
    const members = this.world.ask("myr_population_members", this);
    if (!members) throw new MyriadError("stale", "this population has been removed");
    return members;
  }

  info(): C.PopulationInfo {
    const { world } = this;
    return world.raw.fetch("myr_population_info", (at, size) =>
      world.ask("myr_population_inspect", this, at, size),
    );
  }

  /**
   * A view of a built-in column such as "x" or "heading", of a fact, or of a column of the game's.
   * Only the last two kinds can be written.
   */
  column<Type extends C.ColumnType = "float">(
    name: string,
    type?: Type,
  ): Column<ColumnArrays[Type]> {
    const wanted = type ?? "float";
    return this.world.views.lend(`${this.#key} ${wanted} ${name}`, () => this.#find(name, wanted));
  }

  #find(name: string, wanted: C.ColumnType): Source {
    const { world } = this;
    const { type, data, count, stride, isWritable } = world.raw.fetch(
      "myr_column_info",
      (at, size) => world.ask("myr_population_find_column", this, name, at, size),
    );
    if (type !== wanted) throw new TypeError(`"${name}" is of type "${type}", and not "${wanted}"`);
    const array = arrayTypes[type];
    return { name, type: array, data, count, width: stride / array.BYTES_PER_ELEMENT, isWritable };
  }

  /** What each row is doing, as an index into `labelNames`. It is a copy. */
  labels(): Uint32Array {
    const { world, count } = this;
    const { heap } = world.raw;
    return heap.scope(() => {
      const at = heap.reserve(4 * count);
      world.ask("myr_population_labels", this, at, count);
      return new Uint32Array(heap.bytes.buffer, at, count).slice();
    });
  }

  /** The outermost machine's states, or else the tasks' names. */
  labelNames(): string[] {
    const program = this.info().program as Pointer;
    const names: string[] = [];
    while (program) {
      const name = this.world.raw.call("myr_program_label", program, names.length);
      if (name === undefined) break;
      names.push(name);
    }
    return names;
  }

  /**
   * Writes a transform for each row that `target` has room for, and returns how many. The default
   * layout is that of `instanceMatrix.array` in a three.js InstancedMesh.
   */
  transforms(target: Float32Array, def: Fields<C.TransformDef> = {}): number {
    if (!(target instanceof Float32Array)) throw mistyped("target", "a Float32Array", target);
    const { world } = this;
    const { heap } = world.raw;
    return heap.scope(() => {
      const given = world.codec.put("myr_transform_def", def, "def");
      const floats = transformFloats[def.layout ?? "4x4"];
      const stride =
        (def.stride ?? AUTOMATIC) === AUTOMATIC ? floats : (def.stride as number) >>> 2;
      const fitting = Math.floor((target.length - floats) / Math.max(stride, floats)) + 1;
      const room = Math.min(fitting, this.count);
      const length = room && (room - 1) * Math.max(stride, floats) + floats;
      // What lies between the instances must come back as it was.
      const at = stride > floats ? heap.put(target.subarray(0, length)) : heap.reserve(4 * length);
      const count = world.raw.fetch("uint32_t", (out) =>
        world.ask("myr_population_transforms", this, given, at, room, out),
      );
      target.set(new Float32Array(heap.bytes.buffer, at, length));
      return count;
    });
  }

  /** Who is in a row. */
  member(row: number): Member {
    checkIndex(row, this.count, "row");
    const id = this.world.raw.call("myr_members_subject", this.#members(), row);
    return this.world.member(id) as Member;
  }

  /** Who is in each row. */
  members(): Member[] {
    const { world, count } = this;
    return world.raw.scope(() => {
      const at = world.raw.reserve("myr_subject", count);
      world.ask("myr_population_subjects", this, at, count);
      return world.codec.readList("myr_subject", at, count) as Member[];
    });
  }

  /** Sets every row's position at once, in a population with `hostMoves`. */
  setPositions(positions: Points): void {
    this.world.raw.scope(() => {
      const [at, count] = this.world.putPoints(positions, "positions");
      this.world.call("myr_population_set_positions", this, at, count);
    });
  }

  /** Cancels its members' tasks and frees it at once. */
  remove(): void {
    const { world } = this;
    const name = this.info().name as string;
    world.around(() => {
      world.ask("myr_world_remove_population", this);
      world.tasks.release(name);
    });
  }

  // The rest are commands, which apply at the start of the next tick.

  /** The member can be given commands at once, and appears when the lifecycle budget allows. */
  spawn(placement?: Fields<C.Placement>): Member {
    const { world } = this;
    const spawn = (out: Pointer) => world.ask("myr_population_spawn", this, placement, out);
    return world.member(world.raw.fetch("myr_subject", spawn)) as Member;
  }

  /** One at each position, or a number of them where the definition says. */
  spawnMany(positions: Points | number): Member[] {
    const { world } = this;
    return world.raw.scope(() => {
      const [at, count] =
        typeof positions === "number"
          ? [undefined, positions]
          : world.putPoints(positions, "positions");
      world.codec.lower("uint32_t", count, "count");
      const out = world.raw.heap.reserve(count * sizeOf("myr_subject"));
      world.ask("myr_population_spawn_many", this, at, count, out);
      return world.codec.readList("myr_subject", out, count) as Member[];
    });
  }

  spawnWave(wave: Fields<C.Wave>): void {
    if (!wave?.shape && (wave?.from || wave?.to || wave?.radius))
      throw new TypeError('a wave with from, to or radius needs a shape: "box", "line" or "ring"');
    this.world.ask("myr_population_spawn_wave", this, wave);
  }

  resize(count: number): void {
    this.world.ask("myr_population_resize", this, count);
  }

  pause(isPaused = true): void {
    this.world.ask("myr_population_pause", this, isPaused);
  }

  /** Disabling retires every member, and enabling grows it back. */
  enable(isEnabled = true): void {
    this.world.ask("myr_population_enable", this, isEnabled);
  }

  /** `undefined` goes back to the brain's default. */
  setParameter(name: string, value: number | undefined): void {
    this.world.ask("myr_population_set_parameter", this, name, value ?? Number.NaN);
  }

  /** Reloads or replaces the brain. Members stay in the nodes that both have. */
  setBrain(brain: Brain): void {
    this.world.call("myr_population_set_brain", this, brain);
  }
}
