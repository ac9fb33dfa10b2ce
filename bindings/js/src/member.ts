import { unlessNone } from "./assets.js";
import { sizeOf } from "./codec.js";
import { MyriadError } from "./error.js";
import type * as C from "./generated/types.js";
import type { Group } from "./group.js";
import type { Population } from "./population.js";
import { offsetOf } from "./raw.js";
import type { Fields, Point } from "./shapes.js";
import type { World } from "./world.js";

/** What each type of fact holds. */
export interface FactValues {
  number: number;
  point: C.Vec3 | undefined;
  subject: Member | undefined;
}

/** One lifetime of a member or an actor. It is always the same object, so it can be a Map's key. */
export class Member {
  readonly world: World;
  readonly id: Readonly<C.Subject>;

  /** @internal */
  constructor(world: World, id: C.Subject) {
    this.world = world;
    this.id = id;
  }

  /** Its row in the columns until the next step, if it has spawned and has not retired. */
  get row(): number | undefined {
    return unlessNone(this.world.ask("myr_member_row", this));
  }

  get isAlive(): boolean {
    return this.row !== undefined;
  }

  get population(): Population | undefined {
    return this.world.population(this.world.ask("myr_member_population", this));
  }

  get position(): C.Vec3 {
    const offset = offsetOf("myr_member_info", "position");
    return this.#inspect("myr_member_inspect", "myr_member_info", "myr_vec3", offset);
  }

  get group(): Group | undefined {
    const number = unlessNone(this.world.ask("myr_member_group", this));
    return number === undefined ? undefined : this.world.group(number);
  }

  /** Where it should stand in its group. */
  get slot(): C.Vec3 | undefined {
    return this.world.find("myr_vec3", (at) => this.world.ask("myr_member_slot", this, at));
  }

  info(): C.MemberInfo {
    return this.#inspect("myr_member_inspect", "myr_member_info", "myr_member_info");
  }

  body(): C.MemberBody {
    return this.#inspect("myr_member_get_body", "myr_member_body", "myr_member_body");
  }

  /** How its use of a place is going. */
  use(): C.UseInfo {
    return this.#inspect("myr_member_use", "myr_use_info", "myr_use_info");
  }

  /** Reads the struct that the function `name` writes, or only the field at `offset` in it. */
  #inspect<Type extends keyof C.Values>(
    name: "myr_member_inspect" | "myr_member_get_body" | "myr_member_use",
    struct: keyof C.Values,
    type: Type,
    offset = 0,
  ): C.Values[Type] {
    const { world } = this;
    return world.raw.scope(() => {
      const at = world.raw.reserve(struct);
      if (world.ask(name, this, at, sizeOf(struct)) !== "ok")
        throw new MyriadError("pending", "this member has not spawned yet");
      return world.codec.read(type, at + offset) as C.Values[Type];
    });
  }

  /** What it remembers having seen, its target first. */
  memory(): C.Memory[] {
    const { world } = this;
    return world.list("myr_memory", (at, room) => world.ask("myr_member_memory", this, at, room));
  }

  fact<Type extends C.FactType = "number">(name: string, type?: Type): FactValues[Type] {
    const row = this.row ?? this.info().row; // which throws, and says why it has none
    const population = this.population as Population;
    if (type === undefined || type === "number")
      return population.column(name).get(row) as FactValues[Type];
    const column = population.column(name, type as "point" | "subject");
    const [x, y, z] = [column.get(row, 0), column.get(row, 1), column.get(row, 2)];
    if (type === "point") return (Number.isNaN(x) ? undefined : { x, y, z }) as FactValues[Type];
    const id = { world: x, population: y, slot: z, generation: column.get(row, 3) };
    return this.world.member(id) as FactValues[Type];
  }

  /** Traces its decisions from now on, for `world.explain`. */
  watch(): void {
    this.world.ask("myr_world_watch", this);
  }

  /** Why it is standing still, or "" if it is moving or gone. */
  explainStillness(): string {
    const { world } = this;
    return world.raw.heap.collectText((at, room) =>
      world.ask("myr_member_explain_stillness", this, at, room),
    );
  }

  // The rest are commands, which apply at the start of the next tick.

  retire(): void {
    this.world.ask("myr_member_retire", this);
  }

  /** Retires it, and a fresh member takes its slot. */
  respawn(): void {
    this.world.ask("myr_member_respawn", this);
  }

  teleport(position: Point): void {
    this.world.ask("myr_member_teleport", this, position);
  }

  /** Adds a velocity that fades away. */
  push(velocity: Point): void {
    this.world.ask("myr_member_push", this, velocity);
  }

  /** Radians, from +x towards +z. */
  face(angle: number): void {
    this.world.ask("myr_member_face", this, angle);
  }

  tell(message: string, about?: Point | Member): void {
    this.world.tellMembers([this], message, about);
  }

  /** `path` is "state" or "outer/inner". */
  forceState(path: string): void {
    this.world.ask("myr_member_force_state", this, path);
  }

  setGoal(goal: Point | undefined): void {
    this.world.ask("myr_member_set_goal", this, goal);
  }

  /** `undefined` unsets a point or a subject. */
  setFact(name: string, value: number | boolean | Point | Member | undefined): void {
    const { world } = this;
    if (typeof value === "number" || typeof value === "boolean")
      world.ask("myr_member_set_fact", this, name, Number(value));
    else if (value instanceof Member) world.ask("myr_member_set_subject_fact", this, name, value);
    else if (value === undefined && world.findFact(this, name).type === "subject")
      world.ask("myr_member_set_subject_fact", this, name, undefined);
    else world.ask("myr_member_set_point_fact", this, name, value);
  }

  setSpeed(speed: number): void {
    this.world.ask("myr_member_set_speed", this, speed);
  }

  setSenses(sight: number, hearing: number): void {
    this.world.ask("myr_member_set_senses", this, sight, hearing);
  }

  /** `undefined` goes back to the population's value. */
  setParameter(name: string, value: number | undefined): void {
    this.world.ask("myr_member_set_parameter", this, name, value ?? Number.NaN);
  }

  /** Changes the keys that are given. Its population needs `changesBodies`. */
  setBody(body: Fields<C.MemberBody>): void {
    this.world.setBodies([this], body);
  }

  /** Bits, for links and doors. */
  setKeys(keys: number): void {
    this.world.ask("myr_member_set_keys", this, keys);
  }
}

const keyOf = ({ world, population, slot, generation }: C.Subject) =>
  `${world} ${population} ${slot} ${generation}`;

/**
 * Gives one object for each id.
 * @internal
 */
export class Roster {
  /** The latest that was asked for, by population and slot. */
  readonly #latest: Map<number, Member>[] = [];
  /** Others that the game still holds, which an event or a restore may bring up again. */
  readonly #former = new Map<string, WeakRef<Member>>();
  readonly #collector = new FinalizationRegistry<string>((key) => {
    if (!this.#former.get(key)?.deref()) this.#former.delete(key);
  });

  find(world: World, id: C.Subject): Member | undefined {
    if (!id.world && !id.generation) return undefined;
    this.#latest[id.population] ??= new Map();
    const slots = this.#latest[id.population] as Map<number, Member>;
    const latest = slots.get(id.slot);
    if (latest?.id.generation === id.generation && latest.id.world === id.world) return latest;
    if (latest && !this.#former.get(keyOf(latest.id))?.deref()) {
      this.#former.set(keyOf(latest.id), new WeakRef(latest));
      this.#collector.register(latest, keyOf(latest.id));
    }
    const known = latest && this.#former.get(keyOf(id))?.deref();
    const member = known ?? new Member(world, { ...id });
    slots.set(id.slot, member);
    return member;
  }
}
