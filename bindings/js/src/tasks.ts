// The game's own tasks: their definitions, the batch that they are given, and the way from C.
import { enumValue, sizeOf } from "./codec.js";
import type { Column, Numbers, Source } from "./column.js";
import { checkIndex, checkKeys, MyriadError, mistyped } from "./error.js";
import type * as C from "./generated/types.js";
import type { Member } from "./member.js";
import type { ColumnArrays, Population } from "./population.js";
import { offsetOf, type Raw } from "./raw.js";
import type { Fields, Pointer } from "./shapes.js";
import type { World } from "./world.js";

export interface Task {
  /** By name. A number stands for a number with that default. */
  arguments?: Record<string, number | Fields<Omit<C.ArgumentSpec, "name">>>;
  /** The names of floats that each member keeps while the task runs. They start as 0. */
  memory?: readonly string[];
  /** Capability bits. */
  needs?: number;
  start?(batch: Batch): void;
  step?(batch: Batch): void;
  cancel?(batch: Batch): void;
}

/** One float of each member's task memory, by its index in the batch. */
export interface TaskMemory {
  get(index: number): number;
  set(index: number, value: number): void;
}

interface Entry {
  name: string;
  /** The name of the one that it serves. A scene's tasks serve all, and have none. */
  population: string | undefined;
  task: Task;
  argumentNames: string[];
  argumentTypes: C.ArgumentType[];
  memory: string[];
}

/** Metres, as for `move_to`. */
const WITHIN = 0.5;
const phases = ["start", "step", "cancel"] as const;
type Phase = (typeof phases)[number];
const taskKeys = { arguments: 0, memory: 0, needs: 0, start: 0, step: 0, cancel: 0 };

/** Members that run the same node. It and its views last until the task's function returns. */
export class Batch {
  readonly world: World;
  readonly population: Population;
  readonly count: number;
  #at: Pointer;
  readonly #members: Pointer;
  readonly #results: Pointer;
  readonly #entry: Entry;
  readonly #phase: Phase;

  /** @internal */
  constructor(world: World, entry: Entry, phase: Phase, at: Pointer, members: Pointer) {
    this.world = world;
    this.#entry = entry;
    this.#phase = phase;
    this.#at = at;
    this.#members = members;
    this.#results = this.#field("results");
    this.count = this.#field("count");
    const id = members + offsetOf("myr_members", "population");
    this.population = world.population(world.raw.read("myr_population_id", id)) as Population;
  }

  /** Where each member is in the columns. */
  get rows(): Column<Uint32Array> {
    return this.#lend("rows", Uint32Array, this.#field("rows"));
  }

  /** Seconds since each was last stepped, or 0 when it has just started. */
  get dt(): Column {
    return this.#lend("dt", Float32Array, this.#field("dt"));
  }

  /** A column of the whole population, so `rows` gives the indices into it. */
  column<Type extends C.ColumnType = "float">(
    name: string,
    type?: Type,
  ): Column<ColumnArrays[Type]> {
    this.#live();
    return this.population.column(name, type);
  }

  /** Each member's value of an argument that is a number or an amount. */
  numbers(name: string): Column {
    return this.#lend(`argument ${name}`, Float32Array, this.#argument(name, "numbers"));
  }

  /** One member's value of an argument that is a point. */
  place(name: string, index: number): C.Place {
    const at = this.#argument(name, "places") + this.#checked(index) * sizeOf("myr_place");
    return this.world.raw.read("myr_place", at, this.world);
  }

  text(name: string): string | undefined {
    return this.world.codec.lift("text", this.#argument(name, "text")) as string | undefined;
  }

  memory(name: string): TaskMemory {
    const nth = this.#entry.memory.indexOf(name);
    if (nth < 0) throw new TypeError(`the task "${this.#entry.name}" has no memory "${name}"`);
    const { heap } = this.world.raw;
    const list = this.#field("memory");
    const find = (index: number) => heap.word(list + 4 * this.#checked(index)) + 4 * nth;
    return {
      get: (index) => heap.view.getFloat32(find(index), true),
      set: (index, value) => heap.view.setFloat32(find(index), value, true),
    };
  }

  member(index: number): Member {
    const id = this.world.raw.call("myr_members_subject", this.#members, this.rows.get(index));
    return this.world.member(id) as Member;
  }

  /** From 0 up to 1, and fixed by the seed, the member, the tick, the node and `draw`. */
  random(index: number, draw = 0): number {
    return this.world.raw.heap.invoke("myr_task_random", this.#at, this.#checked(index), draw);
  }

  /** Call it at every step, and hand its result to `finish`. With no `walk`, it carries on. */
  walk(index: number, walk?: Fields<C.Walk>): C.Result {
    this.#refuseInCancel("walk");
    const given = walk && { ...walk, within: walk.within ?? WITHIN };
    return this.world.raw.call("myr_task_walk", this.#at, this.#checked(index), given);
  }

  /** Ends a member's task, unless the result is "running". */
  finish(index: number, result: C.Result = "succeeded"): void {
    const at = this.#results + 4 * this.#checked(index);
    this.#refuseInCancel("finish");
    this.world.raw.heap.setWord(at, enumValue("myr_result", result, "result"));
  }

  /** @internal */
  expire(): void {
    this.#at = 0;
  }

  #live(): Pointer {
    if (!this.#at) throw new MyriadError("stale", "this batch was kept past the end of its task");
    return this.#at;
  }

  #refuseInCancel(what: string): void {
    if (this.#phase === "cancel")
      throw new MyriadError("invalid", `a task that is cancelled cannot ${what}`);
  }

  #checked(index: number): number {
    this.#live();
    checkIndex(index, this.count, "index");
    return index;
  }

  #field(key: keyof C.TaskBatch): number {
    return this.world.raw.heap.word(this.#live() + offsetOf("myr_task_batch", key));
  }

  #lend<Values extends Numbers>(name: string, type: Source["type"], data: Pointer): Column<Values> {
    const source = () => ({ name, type, data, count: this.count, width: 1, isWritable: false });
    return this.world.views.lend(name, source);
  }

  #argument(name: string, part: "numbers" | "places" | "text"): Pointer {
    const nth = this.#entry.argumentNames.indexOf(name);
    const parts = { number: "numbers", amount: "numbers", point: "places", text: "text" };
    const type = this.#entry.argumentTypes[nth];
    if (!type) throw new TypeError(`the task "${this.#entry.name}" has no argument "${name}"`);
    if (parts[type] !== part) throw new TypeError(`the argument "${name}" is of type ${type}`);
    const list = this.#field("arguments");
    if (!list) throw new MyriadError("invalid", "a task that is cancelled has no arguments");
    const at = list + nth * sizeOf("myr_argument") + offsetOf("myr_argument", part);
    return this.world.raw.heap.word(at);
  }
}

/**
 * The three function pointers that all of an instance's tasks share. It holds worlds weakly, so one
 * whose tasks refer to it can still be collected.
 * @internal
 */
export class Dispatcher {
  readonly pointers: Record<Phase, Pointer>;
  readonly worlds = new Map<Pointer, WeakRef<World>>();

  constructor(raw: Raw) {
    const pointerFor = (phase: Phase) =>
      raw.callback("myr_task_fn", (batch) => {
        const members = (raw.heap.exports.myr_task_members as (at: Pointer) => Pointer)(batch);
        const address = raw.heap.word(members + offsetOf("myr_members", "world"));
        const world = this.worlds.get(address)?.deref();
        world?.tasks.run(world, phase, batch, members);
      });
    const [start = 0, step = 0, cancel = 0] = phases.map(pointerFor);
    this.pointers = { start, step, cancel };
  }
}

/**
 * One world's tasks. C knows each by a number.
 * @internal
 */
export class Tasks {
  readonly dispatcher: Dispatcher;
  isRunning = false;
  readonly #entries = new Map<number, Entry>();
  #next = 0;
  #failure: { error: unknown } | undefined;

  constructor(dispatcher: Dispatcher) {
    this.dispatcher = dispatcher;
  }

  add(name: string, task: Task, population?: string): Fields<C.TaskDef> {
    checkKeys(task, taskKeys, `tasks.${name}`);
    const specs = Object.entries(task.arguments ?? {}).map(([key, spec]) => ({
      ...(typeof spec === "number" ? { number: spec } : spec),
      name: key,
    })) as (Fields<C.ArgumentSpec> & { name: string })[];
    const memory = [...(task.memory ?? [])];
    const def: Fields<C.TaskDef> = {
      name,
      context: this.#next,
      arguments: specs,
      memorySize: 4 * memory.length,
      needs: task.needs,
    };
    for (const phase of phases) {
      if (task[phase] === undefined) continue;
      if (typeof task[phase] !== "function")
        throw mistyped(`tasks.${name}.${phase}`, "a function", task[phase]);
      def[phase] = this.dispatcher.pointers[phase];
    }
    const argumentNames = specs.map((spec) => spec.name);
    const argumentTypes = specs.map((spec) => spec.type ?? "number");
    const entry = { name, population, task, argumentNames, argumentTypes, memory };
    this.#entries.set(this.#next++, entry);
    return def;
  }

  /** If `work` throws, the tasks that it added are let go. */
  tentatively<T>(work: () => T): T {
    const first = this.#next;
    try {
      return work();
    } catch (error) {
      while (this.#next > first) this.#entries.delete(--this.#next);
      throw error;
    }
  }

  release(population: string): void {
    for (const [number, entry] of this.#entries)
      if (entry.population === population) this.#entries.delete(number);
  }

  /** Nothing may be thrown through C, so an exception fails the batch and waits for `rethrow`. */
  run(world: World, phase: Phase, at: Pointer, members: Pointer): void {
    const context = world.raw.heap.word(at + offsetOf("myr_task_batch", "context"));
    const entry = this.#entries.get(context) as Entry;
    const batch = new Batch(world, entry, phase, at, members);
    world.views.expire();
    this.isRunning = true;
    try {
      const result: unknown = entry.task[phase]?.(batch);
      if (result instanceof Promise) {
        result.catch(() => {}); // It can only fail from here on, and the error below says why.
        throw new TypeError(`the task "${entry.name}" is async, but a tick cannot wait`);
      }
      if (result === "succeeded" || result === "failed")
        throw new TypeError(`the task "${entry.name}" returned "${result}": use batch.finish`);
    } catch (error) {
      this.#failure ??= { error };
      for (let i = 0; phase !== "cancel" && i < batch.count; i++) batch.finish(i, "failed");
    } finally {
      this.isRunning = false;
      batch.expire();
      world.views.flush();
      world.views.expire();
    }
  }

  rethrow(): void {
    const failure = this.#failure;
    if (!failure || this.isRunning) return;
    this.#failure = undefined;
    throw failure.error;
  }
}
