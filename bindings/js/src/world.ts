import { type Level, TerrainView, unlessNone } from "./assets.js";
import { enumValue, lengthOf, sizeOf } from "./codec.js";
import { lowerPopulation, type PopulationDefinition } from "./definitions.js";
import { MyriadError, mistyped } from "./error.js";
import { bytesOf } from "./files.js";
import * as constants from "./generated/constants.js";
import type * as C from "./generated/types.js";
import { Group, placeOf } from "./group.js";
import { type Points, WorldLink } from "./link.js";
import type { Member } from "./member.js";
import type { Population } from "./population.js";
import { offsetOf } from "./raw.js";
import { Recorder, type RecorderDefinition, Snapshot } from "./saves.js";
import type { Fields, Input, Point, Pointer } from "./shapes.js";

const { ALL_CATEGORIES } = constants;
const EVENTS_AT_ONCE = 256;

type With<T, Key extends keyof T> = Fields<T> & { [Each in Key]: Input<T[Each]> };

export class World extends WorldLink {
  readonly #groups = new Map<number, Group>();

  /** Runs one tick. If a task threw, the tick still runs to its end, and then that is thrown. */
  step(dt: number): void {
    this.refuseInTask("step its own world");
    this.call("myr_world_step", dt);
  }

  /** The same in every language and on every platform, as 16 hexadecimal digits. */
  hash(): string {
    return this.call("myr_world_hash").toString(16).padStart(16, "0");
  }

  get tickCount(): number {
    return Number(this.ask("myr_world_tick_count"));
  }

  get seconds(): number {
    return this.ask("myr_world_seconds");
  }

  stats(): C.Stats {
    return this.raw.read("myr_stats", this.ask("myr_world_stats"));
  }

  resetStats(): void {
    this.ask("myr_world_reset_stats");
  }

  budget(work: C.Work): number {
    return this.ask("myr_world_budget", work);
  }

  setBudget(work: C.Work, cap: number): void {
    this.ask("myr_world_set_budget", work, cap);
  }

  /** The world's own copy, which follows its edits. */
  get terrain(): TerrainView | undefined {
    const find = () => this.ask("myr_world_terrain");
    return find() ? new TerrainView(this.raw, find) : undefined;
  }

  setLevel(level: Level): void {
    this.call("myr_world_set_level", level);
  }

  // ---- Populations and actors ----

  /** Its members spawn as ticks run. Add the actors that its brain names first. */
  addPopulation(def: PopulationDefinition): Population {
    const add = (out: Pointer) =>
      this.ask("myr_world_add_population", lowerPopulation(this.raw, this.tasks, def), out);
    const id = this.tasks.tentatively(() => this.raw.fetch("myr_population_id", add));
    return this.population(id) as Population;
  }

  /** A population of one, which exists at once and which brains can name. */
  addActor({ position, ...def }: PopulationDefinition & { position: Point }): Member {
    const add = (out: Pointer) => {
      const lowered = lowerPopulation(this.raw, this.tasks, def);
      const at = this.codec.put("myr_population_def", lowered, "def", "myr_actor_def_init");
      this.ask("myr_world_add_actor", at, position, out);
    };
    const id = this.tasks.tentatively(() => this.raw.fetch("myr_subject", add));
    return this.member(id) as Member;
  }

  /** An actor is the one member of the population that has its name. */
  findPopulation(name: string): Population | undefined {
    return this.population(this.ask("myr_world_find_population", name));
  }

  populations(): Population[] {
    const all: Population[] = [];
    for (;;) {
      const next = this.population(this.ask("myr_world_population", all.length));
      if (!next) return all;
      all.push(next);
    }
  }

  /** Those who are in a circle now. */
  findNear(query: With<C.AreaQuery, "centre" | "radius">): Found[] {
    return this.#found((...out) => this.ask("myr_world_find_near", query, ...out));
  }

  findInBox(from: Point, to: Point, categories = ALL_CATEGORIES): Found[] {
    return this.#found((...out) => this.ask("myr_world_find_in_box", from, to, categories, ...out));
  }

  #found(write: (at: Pointer, room: number, count: Pointer) => void): Found[] {
    const counted = (at: Pointer, room: number) =>
      this.raw.fetch("uint32_t", (count) => write(at, room, count));
    return this.list("myr_found", counted) as Found[];
  }

  /** The last tick's events of these types, or with none given, all of them. */
  events(...types: C.EventType[]): C.WorldEvent[] {
    const bits = types.reduce((all, type) => all | enumValue("myr_event_type", type, "type"), 0);
    const size = sizeOf("myr_event");
    const typeAt = offsetOf("myr_event", "type");
    const events: C.WorldEvent[] = [];
    this.raw.scope(() => {
      const page = this.raw.reserve("myr_event", EVENTS_AT_ONCE);
      for (let first = 0, count = EVENTS_AT_ONCE; count === EVENTS_AT_ONCE; first += count) {
        count = this.ask("myr_world_events", first, page, EVENTS_AT_ONCE, size);
        for (let at = page; at < page + count * size; at += size) {
          if (!bits || this.raw.heap.word(at + typeAt) & bits)
            events.push(this.codec.read("myr_event", at) as C.WorldEvent);
        }
      }
    });
    return events;
  }

  // ---- Commands, which apply at the start of the next tick ----

  /** By default its loudness is 1, and it is of every category. */
  postNoise({
    loudness = 1,
    categories = ALL_CATEGORIES,
    ...rest
  }: With<C.Noise, "position">): void {
    this.ask("myr_world_post_noise", { ...rest, loudness, categories });
  }

  blast({
    categories = ALL_CATEGORIES,
    ...rest
  }: With<C.Blast, "centre" | "radius" | "speed">): void {
    this.ask("myr_world_blast", { ...rest, categories });
  }

  /** Tells those who are within `range` of `centre`. */
  tell(
    message: string,
    to: { centre: Point; range: number; categories?: number },
    about?: Point | Member,
  ): void {
    const { centre, range, categories = ALL_CATEGORIES } = to;
    this.ask("myr_world_tell", message, placeOf(about), centre, range, categories);
  }

  /** Members far from every focus think less often. */
  setFocus(focus: number, position: Point | undefined): void {
    this.ask("myr_world_set_focus", focus, position);
  }

  fill(area: Input<C.Area>, material: number): void {
    this.ask("myr_world_fill", area, material);
  }

  fillBox(low: Point, high: Point, material: number): void {
    this.ask("myr_world_fill_box", low, high, material);
  }

  damage(area: Input<C.Area>, amount: number): void {
    this.ask("myr_world_damage", area, amount);
  }

  damageBox(low: Point, high: Point, amount: number): void {
    this.ask("myr_world_damage_box", low, high, amount);
  }

  /** By default every category heeds it. `undefined` removes it. */
  setCostZone(number: number, zone: With<C.CostZone, "low" | "high" | "cost"> | undefined): void {
    const given = zone && { ...zone, categories: zone.categories ?? ALL_CATEGORIES };
    this.ask("myr_world_set_cost_zone", number, given);
  }

  openDoor(door: number, isOpen = true): void {
    this.ask("myr_world_open_door", door, isOpen);
  }

  openLink(link: number, isOpen = true): void {
    this.ask("myr_world_open_link", link, isOpen);
  }

  // ---- Many members at once. If one is refused, all are. ----

  retire(members: readonly Member[]): void {
    this.withMembers(members, (at, count) => this.ask("myr_members_retire", at, count));
  }

  /** One for each. `undefined` takes that goal away, or in place of the list, all of them. */
  setGoals(members: readonly Member[], goals: Points | undefined): void {
    this.withMembers(members, (at, count) => {
      const [points] = goals ? this.putPoints(goals, "goals", count) : [];
      this.ask("myr_members_set_goals", at, count, points);
    });
  }

  push(members: readonly Member[], velocities: Points): void {
    this.withMembers(members, (at, count) => {
      this.ask("myr_members_push", at, count, this.putPoints(velocities, "velocities", count)[0]);
    });
  }

  /** Each one's value of a fact that is a number. */
  facts(members: readonly Member[], name: string): Float32Array {
    return this.withMembers(members, (at, count) => {
      const out = this.raw.reserve("float", count);
      this.call("myr_world_read_facts", at, count, name, out);
      return new Float32Array(this.raw.heap.bytes.buffer, out, count).slice();
    });
  }

  /** A command, with one number, point or member for each, as the fact's type is. */
  setFacts(
    members: readonly Member[],
    name: string,
    values: ArrayLike<number> | Points | readonly (Member | undefined)[],
  ): void {
    this.withMembers(members, (at, count) => {
      if (!members[0]) return;
      const { id, type } = this.findFact(members[0], name);
      if (type !== "point" && lengthOf(values, "values") !== count)
        throw new RangeError(`values must have ${count} items, and has ${values.length}`);
      const list =
        type === "point"
          ? this.putPoints(values as Points, "values", count)[0]
          : this.codec.putList(type === "number" ? "float" : "myr_subject", values, "values");
      this.ask("myr_members_set_facts", at, count, id, type, list);
    });
  }

  /** @internal */
  findFact({ population }: Member, name: string): { id: C.FactId; type: C.FactType } {
    if (!population) throw new MyriadError("stale", "this member is gone");
    return this.raw.scope(() => {
      const [id, type] = [this.raw.reserve("myr_fact_id"), this.raw.reserve("myr_fact_type")];
      this.ask("myr_population_find_fact", population, name, id, type);
      return { id: this.raw.read("myr_fact_id", id), type: this.raw.read("myr_fact_type", type) };
    });
  }

  /** Changes the keys that are given. Their populations need `changesBodies`. */
  setBodies(members: readonly Member[], body: Fields<C.MemberBody>): void {
    const bits: Record<string, number> = { ...constants };
    let fields = 0;
    for (const [key, value] of Object.entries(body))
      if (value !== undefined) fields |= bits[`BODY_${key.toUpperCase()}`] ?? 0;
    this.withMembers(members, (at, count) =>
      this.ask("myr_members_set_body", at, count, fields, body),
    );
  }

  tellMembers(members: readonly Member[], message: string, about?: Point | Member): void {
    this.withMembers(members, (at, count) =>
      this.ask("myr_members_tell", at, count, message, placeOf(about)),
    );
  }

  // ---- Groups and places ----

  /** Makes a selection into a group, and gives that the order. */
  order(members: readonly Member[], order: With<C.GroupOrder, "position">): Group {
    const number = this.withMembers(members, (at, count) =>
      this.raw.fetch("uint32_t", (out) => this.ask("myr_world_order", at, count, order, out)),
    );
    return this.group(number);
  }

  /** The group with a number below the world's `groupCapacity`. */
  group(number: number): Group {
    const group = this.#groups.get(number) ?? new Group(this, number);
    this.#groups.set(number, group);
    return group;
  }

  leaveGroups(members: readonly Member[]): void {
    this.withMembers(members, (at, count) => this.ask("myr_group_leave", at, count));
  }

  /** Adds or changes a place at once. Its number is below the world's `placeCapacity`. */
  setPlace(number: number, place: With<C.PlaceDef, "kind" | "position">): void {
    this.raw.scope(() => {
      this.ask("myr_world_set_places", this.raw.put("uint32_t", [number]), place, 1);
    });
  }

  removePlaces(numbers: readonly number[]): void {
    this.raw.scope(() => {
      this.ask("myr_world_remove_places", this.raw.put("uint32_t", numbers), numbers.length);
    });
  }

  place(number: number): C.PlaceDef | undefined {
    return this.find("myr_place_def", (at, size) => this.ask("myr_world_place", number, at, size));
  }

  findPlace(name: string): number | undefined {
    return unlessNone(this.ask("myr_world_find_place", name));
  }

  /** One more than the highest number that has a place. */
  get placeCount(): number {
    return this.ask("myr_world_place_count");
  }

  placeLoad(number: number): C.PlaceLoad {
    return this.raw.fetch("myr_place_load", (at) =>
      this.ask("myr_world_place_loads", number, 1, at),
    );
  }

  // ---- Saves, and asking why ----

  /** Bytes that load on every platform and in every language. */
  save(): Uint8Array<ArrayBuffer> {
    const { raw, pointer } = this;
    const full = enumValue("myr_status", "full", "status");
    const write = (at: Pointer, room: number) =>
      raw.fetch("uint32_t", (size) => {
        const status = raw.heap.invoke("myr_world_save", pointer, at, room, size);
        if (at || status !== full) raw.check(status, pointer);
      });
    return this.around(() => raw.heap.collect(write));
  }

  /** Returns what was left out, which only the mode "updated" does. A refusal changes nothing. */
  load(save: Uint8Array | ArrayBuffer, mode: C.LoadMode = "exact"): C.Omission[] {
    if (!ArrayBuffer.isView(save) && !(save instanceof ArrayBuffer))
      throw mistyped("save", "bytes", save);
    const bytes = bytesOf(save, "save");
    this.raw.scope(() => this.call("myr_world_load", this.raw.heap.put(bytes), bytes.length, mode));
    const omissions: C.Omission[] = [];
    for (;;) {
      const next = this.find("myr_omission", (at, size) =>
        this.ask("myr_world_omission", omissions.length, at, size),
      );
      if (!next) return omissions;
      omissions.push(next);
    }
  }

  snapshot(): Snapshot {
    return new Snapshot(this);
  }

  /** Records the world from now on. */
  record(def: RecorderDefinition = {}): Recorder {
    return new Recorder(this, def);
  }

  /** Why the member that is watched last changed state, or else why it has not. */
  explain(): string {
    return this.raw.heap.collectText((at, room) => this.ask("myr_world_explain", at, room));
  }

  unwatch(): void {
    this.ask("myr_world_watch", undefined);
  }
}

export interface Found extends C.Found {
  subject: Member;
}
