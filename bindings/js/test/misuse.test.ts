import assert from "node:assert/strict";
import test from "node:test";
import { setImmediate } from "node:timers/promises";
import { load, MyriadError } from "myriad";
import { myriad, patrolling, refuses, run, working } from "./support.js";

test("the compiler and the package both refuse a wrong definition", () => {
  const { world, crowd } = patrolling();
  const add = world.addPopulation.bind(world);
  const mistakes: [() => unknown, RegExp][] = [
    // @ts-expect-error: a misspelt key
    [() => add({ name: "a", sped: 1 }), /def has no key "sped"/],
    // @ts-expect-error: a misspelt key, further in
    [() => myriad.world({ budgets: { decision: 1 } }), /def.budgets has no key "decision"/],
    // @ts-expect-error: no such value
    [() => add({ name: "a", avoidance: "all" }), /avoidance must be one of none, contact/],
    // @ts-expect-error: text for a number
    [() => add({ name: "a", count: "5" }), /def.count must be a number/],
    // @ts-expect-error: a 2D vector has no z
    [() => crowd.member(0).push({ x: 1, y: 2 }), /velocity must be a point/],
    // @ts-expect-error: a brain for a terrain
    [() => myriad.world({ terrain: myriad.brain({ root: { type: "patrol" } }) }), /a terrain/],
    // @ts-expect-error: a population for a member
    [() => world.retire([crowd]), /must be a member/],
    // @ts-expect-error: a coordinate is no address
    [() => crowd.member(0).setGoal(0, 4), /goal must be a point/],
    // @ts-expect-error: nor is a count
    [() => crowd.spawn(100), /placement must be an object/],
    // @ts-expect-error: nor an index
    [() => crowd.setBrain(1), /must be a brain/],
    // @ts-expect-error: no dt
    [() => world.step(), /dt must be a number/],
    // @ts-expect-error: a misspelt callback
    [() => add({ name: "a", tasks: { dig: { stp() {} } } }), /tasks.dig has no key "stp"/],
    [() => add({ name: "a", count: -1 }), /whole number from 0/],
    [() => add({ name: "a\0b" }), /no NUL/],
    [() => myriad.terrain({ width: 9, depth: 9, cells: [0] }), /cells must have 81/],
    [() => myriad.bake({ vertices: [0, 0], indices: [] }), /multiple of 3/],
    [() => myriad.bake({ indices: [0, 1, 2], materials: [] }), /materials must have 1/],
    [() => world.push(crowd.members(), new Float32Array(3)), /must have 50 points/],
    [() => crowd.member(50), /row 50 is out of range/],
  ];
  for (const [mistake, message] of mistakes) assert.throws(mistake, message);
  run(world, 1);
});

test("the library's refusals come with its own words", () => {
  const { world, crowd } = patrolling();
  refuses("invalid", /bad.json:1:/, () => myriad.brain("{ nope", { name: "bad.json" }));
  refuses("invalid", /nothing/, () => crowd.column("nothing"));
  refuses("invalid", /save/, () => world.load(new Uint8Array(99)));
  refuses("invalid", /dt/, () => world.step(-1));
  refuses("invalid", /name/, () => world.addPopulation({}));
  refuses("full", /crowd/, () => crowd.spawnMany(5000));
});

test("what is gone, closed or another's is refused", async () => {
  const { world, crowd } = patrolling();
  const [member, other] = crowd.members();
  const [terrain, snapshot, recorder] = [world.terrain, world.snapshot(), world.record()];
  member.retire();
  run(world, 1);
  for (const use of [() => member.position, () => member.push([1, 1]), () => member.fact("health")])
    refuses("stale", /./, use);
  crowd.remove();
  for (const use of [() => crowd.count, () => crowd.column("x"), () => crowd.members()])
    refuses("stale", /population/, use);
  world.close();
  world.close();
  const next = patrolling().world;
  const uses = [() => world.step(1), () => world.save(), () => other.row, () => terrain?.width];
  for (const use of [...uses, () => snapshot.restore(), () => crowd.column("x")])
    refuses("stale", /world is closed/, use);
  refuses("stale", /another world/, () => next.retire([other]));
  assert.ok(recorder.finish().length > 0);
  snapshot.close();
  const foreign = (await load()).terrain({ width: 1, depth: 1 });
  refuses("invalid", /another instance/, () => myriad.world({ terrain: foreign }));
});

test("`using` closes", () => {
  const { world } = patrolling();
  {
    using _ = world;
  }
  assert.ok(world.isClosed);
});

test("running out of memory throws, and changes nothing", async () => {
  const small = await load({ maxMemory: 32 * 2 ** 20 });
  const { world } = patrolling(small);
  const twin = patrolling().world;
  const greeds = [
    () => world.addPopulation({ name: "horde", count: 1_000_000 }),
    () => small.terrain({ width: 8000, depth: 8000 }),
    () => world.load(new Uint8Array(2 ** 25)),
    () => small.scene({ path: "a", files: { a: new Uint8Array(2 ** 25) } }),
  ];
  for (const greed of greeds) refuses("outOfMemory", /memory/, greed);
  // Its size in bytes is more than 32 bits hold.
  const columns = [{ name: "a", type: "bytes", byteSize: 4096 } as const];
  refuses("outOfMemory", /memory/, () =>
    myriad.world().addPopulation({ name: "a", count: 2 ** 20, columns }),
  );
  for (const each of [world, twin]) run(each, 30);
  assert.equal(world.hash(), twin.hash());
});

test("the collector frees worlds, even those that their tasks refer to", async () => {
  const small = await load({ maxMemory: 64 * 2 ** 20 });
  const mind = small.brain({ tasks: ["work"], root: { type: "work" } });
  let cancels = 0;
  const abandon = () => {
    const world = small.world();
    const work = { cancel: () => (cancels += world.tickCount) };
    world.addPopulation({ name: "a", count: 5, capacity: 20_000, brain: mind, tasks: { work } });
    run(world, 2);
    world.snapshot();
    return world.stats().reservedBytes;
  };
  for (let total = 0; total < 256 * 2 ** 20; total += abandon()) {
    await setImmediate();
    (gc as () => void)();
    await setImmediate();
  }
  assert.equal(cancels, 0);
});

test("a world lets go of the tasks of a population that is removed or refused", async () => {
  let steps = 0;
  const { world } = working({ step: () => void steps++ });
  const add = (name: string) => {
    const work = { step() {} };
    const weak = new WeakRef(work);
    const make = () => world.addPopulation({ name, tasks: { work } });
    if (name === "crew") assert.throws(make, /crew/);
    else make().remove();
    return weak;
  };
  const tasks = [add("wave"), add("crew")];
  await setImmediate();
  (gc as () => void)();
  assert.ok(tasks.every((task) => !task.deref()));
  run(world, 2);
  assert.ok(steps > 0);
});

test("the deepest brain loads and runs, from inside nested tasks", () => {
  let root: object = {
    type: "guard",
    when: `${"(".repeat(60)}1${")".repeat(60)}`,
    do: { type: "patrol" },
  };
  for (let depth = 0; depth < 250; depth++) root = { type: "succeed", do: root };
  let state = "";
  const nest = (depth: number): void => {
    using world = depth ? working({ start: () => nest(depth - 1) }).world : myriad.world();
    const brain = myriad.brain({ root });
    const actor = world.addActor({ name: "deep", position: [0, 0], thinkInterval: 0, brain });
    run(world, 2);
    if (!depth) state = actor.info().state ?? "";
  };
  nest(14);
  assert.equal(state, "patrol");
});

test("once something has unwound through C, the instance refuses every call", async () => {
  const library = await load();
  const clock = library.raw.callback("myr_world_def_clock_fn", () => assert.fail("stopped"));
  const world = library.world({ clock });
  assert.throws(
    () => world.step(0.01),
    (error) => error instanceof MyriadError && /stopped/.test(String(error.cause)),
  );
  refuses("systemError", /cannot go on/, () => library.world());
  world.close();
});
