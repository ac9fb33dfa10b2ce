import { UNLIMITED } from "./generated/constants.js";
import type * as C from "./generated/types.js";
import { Member } from "./member.js";
import type { Population } from "./population.js";
import type { Fields, Point } from "./shapes.js";
import type { World } from "./world.js";

/**
 * What a message is about.
 * @internal
 */
export function placeOf(about: Point | Member | undefined): Fields<C.Place> | undefined {
  if (about === undefined) return undefined;
  return about instanceof Member ? { subject: about } : { position: about, known: true };
}

/** Members who keep a formation. All but `info` and `members` are commands. */
export class Group {
  readonly world: World;
  readonly number: number;

  /** @internal */
  constructor(world: World, number: number) {
    this.world = world;
    this.number = number;
  }

  /** `undefined` while its number is not in use. */
  info(): C.GroupInfo | undefined {
    const { world, number } = this;
    return world.find("myr_group_info", (at, size) => world.ask("myr_group_get", number, at, size));
  }

  members(): Member[] {
    const { world, number } = this;
    const write = (at: number, room: number) => world.ask("myr_group_members", number, at, room);
    return world.list("myr_subject", write) as unknown as Member[];
  }

  join(members: readonly Member[]): void {
    const { world, number } = this;
    world.withMembers(members, (at, count) => world.ask("myr_group_join", number, at, count));
  }

  /** Fills it up to `count` from those in no group, now and as they spawn. */
  recruit(population: Population, count = UNLIMITED): void {
    this.world.ask("myr_group_recruit", this.number, population, count);
  }

  setShape(shape: Fields<C.GroupShape>): void {
    this.world.ask("myr_group_set_shape", this.number, shape);
  }

  /** The name by which a brain's `tell` can address it. */
  setName(name: string): void {
    this.world.ask("myr_group_set_name", this.number, name);
  }

  move(order: Fields<C.GroupOrder>): void {
    this.world.ask("myr_group_move", this.number, order);
  }

  halt(): void {
    this.world.ask("myr_group_halt", this.number);
  }

  tell(message: string, about?: Point | Member): void {
    this.world.ask("myr_group_tell", this.number, message, placeOf(about));
  }

  disband(): void {
    this.world.ask("myr_group_disband", this.number);
  }
}
