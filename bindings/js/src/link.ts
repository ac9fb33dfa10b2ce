// What a world needs in order to call C: its objects by id, its views and its tasks.
import { Codec, lengthOf, sizeOf } from "./codec.js";
import { Views } from "./column.js";
import { MyriadError } from "./error.js";
import type * as C from "./generated/types.js";
import { type Member, Roster } from "./member.js";
import { Owned } from "./owned.js";
import { Population } from "./population.js";
import type { Raw, Readable } from "./raw.js";
import type { Point, Pointer } from "./shapes.js";
import type { Tasks } from "./tasks.js";
import type { World } from "./world.js";

/** A list of points, or x, y and z for each in one array. */
export type Points = readonly (Point | undefined)[] | Float32Array;

type Rest<Name extends keyof C.Calls> =
  Parameters<C.Calls[Name]> extends [unknown, ...infer Others] ? Others : never;

/** The functions whose first parameter is a world. */
type WorldCall = {
  [Name in keyof C.Calls]: Extract<
    Parameters<C.Calls[Name]>[0],
    { kind: "myr_world" }
  > extends never
    ? never
    : Name;
}[keyof C.Calls];

const unset = { x: Number.NaN, z: Number.NaN };

export class WorldLink extends Owned<"myr_world"> {
  /** @internal */
  readonly codec: Codec;
  /** @internal */
  readonly views: Views;
  /** @internal */
  readonly tasks: Tasks;
  readonly #epoch: Pointer;
  readonly #roster = new Roster();
  readonly #populations = new Map<string, Population>();

  /** @internal */
  constructor(raw: Raw, tasks: Tasks, pointer: Pointer, destroy?: () => void) {
    super(raw, "myr_world", pointer, destroy);
    this.codec = new Codec(raw.heap, this);
    this.views = new Views(raw.heap);
    this.tasks = tasks;
    this.#epoch = raw.call("myr_world_epoch", pointer);
    tasks.dispatcher.worlds.set(pointer, new WeakRef(this.#world));
  }

  get #world(): World {
    return this as WorldLink as World;
  }

  /** The object for an id, such as one from the raw layer or from another thread. */
  member(id: C.Subject): Member | undefined {
    return this.#roster.find(this.#world, id);
  }

  population(id: C.PopulationId): Population | undefined {
    if (!id.world && !id.generation) return undefined;
    const key = `${id.world} ${id.index} ${id.generation}`;
    const population = this.#populations.get(key) ?? new Population(this.#world, { ...id }, key);
    this.#populations.set(key, population);
    return population;
  }

  /** Calls any C function that takes a world first, and keeps views and tasks right. */
  call<Name extends WorldCall>(name: Name, ...values: Rest<Name>): ReturnType<C.Calls[Name]> {
    return this.around(() => this.ask(name, ...values));
  }

  /**
   * For calls that touch no column and run no task.
   * @internal
   */
  ask<Name extends WorldCall>(name: Name, ...values: Rest<Name>): ReturnType<C.Calls[Name]> {
    return this.raw.callWith(this.codec, name, [this, ...values]) as ReturnType<C.Calls[Name]>;
  }

  /**
   * Runs something that may use the columns, move their rows or run tasks.
   * @internal
   */
  around<T>(work: () => T): T {
    const { heap } = this.raw;
    const epoch = heap.word(this.#epoch);
    this.views.flush();
    try {
      return work();
    } finally {
      if (this.isClosed || heap.isWrecked || heap.word(this.#epoch) !== epoch) this.views.expire();
      else this.views.reload();
      this.tasks.rethrow();
    }
  }

  /** Cancels the tasks that are running, and frees the world. */
  override close(): void {
    if (this.isClosed) return;
    this.refuseInTask("close its own world");
    const { pointer } = this;
    this.around(() => {
      super.close();
      this.tasks.dispatcher.worlds.delete(pointer);
    });
  }

  /** @internal */
  refuseInTask(what: string): void {
    if (this.tasks.isRunning) throw new MyriadError("busy", `a task cannot ${what}`);
  }

  /**
   * Reads what `write` puts in room for one `type`, if it says that there is one.
   * @internal
   */
  find<Type extends keyof Readable>(
    type: Type,
    write: (at: Pointer, size: number) => boolean,
  ): Readable[Type] | undefined {
    return this.raw.scope(() => {
      const at = this.raw.reserve(type);
      return write(at, sizeOf(type)) ? (this.codec.read(type, at) as Readable[Type]) : undefined;
    });
  }

  /**
   * Reads a list of unknown length. `write` returns how many it wrote, or how many there are.
   * @internal
   */
  list<Type extends keyof Readable>(
    type: Type,
    write: (at: Pointer, room: number) => number,
  ): Readable[Type][] {
    for (let room = 256; ; room *= 8) {
      const items = this.raw.scope(() => {
        const at = this.raw.reserve(type, room);
        const count = write(at, room);
        return count < room && this.codec.readList(type, at, count);
      });
      if (items) return items as Readable[Type][];
    }
  }

  /** @internal */
  withMembers<T>(members: readonly Member[], work: (at: Pointer, count: number) => T): T {
    return this.raw.scope(() =>
      work(this.codec.putList("myr_subject", members, "members"), members.length),
    );
  }

  /**
   * There must be `wanted` of them, if that is given.
   * @internal
   */
  putPoints(points: Points, name: string, wanted?: number): [at: Pointer, count: number] {
    const isFlat = points instanceof Float32Array;
    const count = lengthOf(points, name) / (isFlat ? 3 : 1);
    if (count !== (wanted ?? Math.floor(count)))
      throw new RangeError(`${name} must have ${wanted ?? "whole"} points, and has ${count}`);
    if (isFlat) return [this.raw.heap.put(points), count];
    const filled = Array.from(points, (point) => point ?? unset);
    return [this.codec.putList("myr_vec3", filled, name), count];
  }
}
