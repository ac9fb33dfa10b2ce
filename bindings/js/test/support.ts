import assert from "node:assert/strict";
import { load, MyriadError, type Status, type Task, type Vec3, type World } from "myriad";

export const myriad = await load();

export const brain = (root: object, rest = {}) => myriad.brain({ ...rest, root });
export const distance = (a: Vec3, x: number, z: number) => Math.hypot(a.x - x, a.z - z);

export function run(world: World, ticks: number): void {
  for (let tick = 0; tick < ticks; tick++) world.step(1 / 60);
}

export function refuses(status: Status, message: RegExp, work: () => unknown): void {
  assert.throws(work, (error) => {
    assert.ok(error instanceof MyriadError, String(error));
    assert.equal(error.status, status, error.message);
    assert.match(error.message, message);
    return true;
  });
}

/** 50 members who have spawned, with a fact of each type. */
export function patrolling(library = myriad) {
  const world = library.world({ terrain: library.terrain({ width: 30, depth: 30 }) });
  const facts = { health: 5, spot: [1, 0, 2], friend: null };
  const mind = library.brain({ facts, root: { type: "patrol" } });
  const crowd = world.addPopulation({ name: "crowd", count: 50, brain: mind });
  run(world, 1);
  return { world, crowd };
}

/** 5 members whose brain is the game's task, and who have yet to spawn. */
export function working(work: Task, node = {}) {
  const world = myriad.world();
  const crew = world.addPopulation({
    name: "crew",
    count: 5,
    thinkInterval: 0,
    columns: ["tally"],
    brain: brain({ type: "work", ...node }, { tasks: ["work"] }),
    tasks: { work },
  });
  return { world, crew };
}
