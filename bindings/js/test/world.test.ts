import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import test from "node:test";
import { type Member, MyriadError, UNLIMITED, WALL } from "myriad";
import { gatherers } from "./gather.js";
import { brain, distance, myriad, patrolling, refuses, run } from "./support.js";

test("the package has the library's version, and runs its SIMD", () => {
  const { version } = JSON.parse(readFileSync("node_modules/myriad/package.json", "utf8"));
  assert.equal(myriad.version, version);
  assert.equal(myriad.world().stats().simd, "wasm");
});

test("definitions reach the library, and what is left out has its default", () => {
  using world = myriad.world({ seed: 2n ** 63n + 1n, budgets: { decisions: 7 } });
  const crowd = world.addPopulation({
    name: "crówd",
    count: 2,
    radius: { choices: [0.25] },
    speed: [2, 3],
    events: ["retired"],
    placements: [{ position: [1, 2] }, { position: { x: 3, z: 4 }, goal: [5, 0, 6] }],
  });
  run(world, 1);
  assert.deepEqual([world.budget("decisions"), world.budget("rays")], [7, UNLIMITED]);
  assert.equal(world.call("myr_world_seed"), 2n ** 63n + 1n);
  assert.deepEqual([crowd.info().name, world.tickCount, world.events()], ["crówd", 1, []]);
  assert.deepEqual([...crowd.column("z"), ...crowd.column("radius")], [2, 4, 0.25, 0.25]);
  assert.ok(crowd.column("speed").array.every((speed) => speed >= 2 && speed <= 3));
  const goals = crowd.members().map((member) => member.info().goal);
  assert.deepEqual(goals, [undefined, { x: 5, y: 0, z: 6 }]);
  assert.equal(world.stats().totalWork.lifecycle, 2);
});

test("members spawn, walk and retire, and events give the same objects", () => {
  using world = myriad.world();
  const crowd = world.addPopulation({ name: "crowd", speed: 4, brain: brain({ type: "move_to" }) });
  const one = crowd.spawn({ position: [0, 0], goal: [4, 2] });
  refuses("pending", /not spawned/, () => one.position);
  const many = crowd.spawnMany(Float32Array.of(0, 0, 10, 0, 0, 20));
  world.setGoals(many, [[3, 10], undefined]);
  run(world, 1);
  const events = world.events("spawned", "retired");
  assert.deepEqual(
    events.map(({ subject }) => [one, ...many].indexOf(subject as Member)),
    [0, 1, 2],
  );
  run(world, 90);
  assert.ok(distance(one.position, 4, 2) < 0.6 && distance(many[0].position, 3, 10) < 0.6);
  assert.equal(distance(many[1].position, 0, 20), 0);
  world.retire(many);
  run(world, 1);
  one.respawn();
  run(world, 1);
  const [heir] = crowd.members();
  assert.ok(heir !== one && heir.id.slot === one.id.slot && !one.isAlive);
  assert.ok(world.events("retired").some(({ subject }) => subject === one));
  assert.equal(world.member(structuredClone(heir.id)), heir);
});

test("events and queries of any number come whole", () => {
  using world = myriad.world();
  const crowd = world.addPopulation({ name: "crowd", count: 1024, spawn: [0, 0, 40, 40] });
  run(world, 1);
  assert.equal(new Set(world.events("spawned").map(({ subject }) => subject)).size, 1024);
  const all = crowd.members().map((member) => member.position);
  const found = world.findNear({ centre: [20, 20], radius: 15, nearestFirst: true });
  assert.equal(found.length, all.filter((at) => distance(at, 20, 20) <= 15.3).length);
  assert.equal(found[300].subject, crowd.member(found[300].row));
  const boxed = all.filter(({ x, z }) => x <= 30 && z <= 20);
  assert.equal(world.findInBox([-9, -9], [30, 20]).length, boxed.length);
});

test("facts of each type are read and written", () => {
  const { world, crowd } = patrolling();
  const [a, b, c] = crowd.members();
  world.setFacts([a, b], "health", [7, 1]);
  world.setFacts([c], "spot", [[8, 9]]);
  world.setFacts([b, c], "friend", [a, a]);
  a.setFact("friend", b);
  a.setFact("spot", undefined);
  c.setFact("friend", undefined);
  run(world, 1);
  assert.deepEqual([...world.facts([a, b], "health"), c.fact("health")], [7, 1, 5]);
  assert.ok(a.fact("friend", "subject") === b && b.fact("friend", "subject") === a);
  assert.equal(c.fact("friend", "subject") ?? a.fact("spot", "point"), undefined);
  assert.deepEqual(c.fact("spot", "point"), { x: 8, y: 0, z: 9 });
});

test("noises and messages arrive, and a member says why", () => {
  using world = myriad.world();
  const states = {
    calm: { transitions: [{ when: "noise_heard", to: "alert" }] },
    alert: { transitions: [{ when: "told(go)", to: "going" }] },
    going: { do: { type: "move_to", point: "about" } },
  };
  const mind = brain({ type: "machine", states });
  const guard = world.addActor({ name: "guard", position: [0, 0], thinkInterval: 0, brain: mind });
  guard.watch();
  run(world, 2);
  assert.notEqual(guard.explainStillness(), "");
  world.postNoise({ position: [1, 1] });
  run(world, 2);
  assert.match(world.explain(), /calm -> alert because noise_heard/);
  guard.tell("go", [9, 3]);
  run(world, 3);
  assert.deepEqual(guard.info().destination, { x: 9, y: 0, z: 3 });
  const [guards] = world.populations();
  assert.equal(guards.labelNames()[guards.labels()[0]], "going");
});

test("bodies are changed and pushed", () => {
  using world = myriad.world();
  const crowd = world.addPopulation({ name: "crowd", changesBodies: true });
  const [a, b] = crowd.spawnMany([
    { x: 1, z: 0 },
    { x: 0, z: 50 },
  ]);
  run(world, 1);
  a.setBody({ priority: -4 });
  world.blast({ centre: [0, 0], radius: 5, speed: 10 });
  world.push([b], [[0, 8]]);
  run(world, 60);
  assert.deepEqual([a.body().priority, a.body().layers], [-4, 1]);
  assert.ok(a.position.x > 2 && b.position.z > 51);
});

test("a group marches", () => {
  using world = myriad.world({ groupCapacity: 2 });
  const mind = brain({ type: "keep_formation" });
  const squad = world.addPopulation({
    name: "a",
    count: 9,
    speed: 4,
    spawn: [0, 0, 5, 5],
    brain: mind,
  });
  run(world, 1);
  const group = world.order(squad.members(), { position: [20, 0], shape: { formation: "wedge" } });
  run(world, 900);
  const info = group.info();
  assert.deepEqual([info?.status, info?.formation], ["standing", "wedge"]);
  assert.ok(info && distance(info.position, 20, 0) < 1);
  assert.equal(group.members().filter((member) => member.group === group).length, 9);
  group.disband();
  run(world, 1);
  assert.equal(group.info() ?? squad.member(0).group, undefined);
});

test("members queue for a place", () => {
  using world = myriad.world({ placeCapacity: 4 });
  world.setPlace(2, { kind: "till", name: "first", position: [5, 5] });
  const mind = brain({ type: "use", place: "till" });
  const shoppers = world.addPopulation({ name: "a", count: 3, spawn: [0, 0, 4, 4], brain: mind });
  run(world, 600);
  assert.deepEqual(world.placeLoad(2), { coming: 0, queued: 2, called: 0, users: 1 });
  assert.deepEqual([world.findPlace("first"), world.place(2)?.kind], [2, "till"]);
  assert.equal(shoppers.member(0).use().place, 2);
  world.removePlaces([2]);
  assert.equal(world.place(2) ?? world.findPlace("first"), undefined);
});

test("a world edits its own copy of the terrain", () => {
  using terrain = myriad.terrain({ width: 3, depth: 2, cells: [0, 0, WALL, 0, 0, 0] });
  using world = myriad.world({ terrain });
  world.fill([0.2, 1.2, 0.8, 1.8], WALL);
  run(world, 1);
  assert.deepEqual([terrain.cell(2, 0), terrain.cell(0, 1), world.terrain?.cell(0, 1)], [1, 0, 1]);
  assert.equal(terrain.isClear([0.5, 0.5], [2.5, 0.5]), false);
  assert.equal(myriad.world().terrain, undefined);
});

test("a level is baked from a mesh's arrays, and climbed by a ladder", () => {
  const floor = [0, 0, 0, 0, 0, 20, 20, 0, 20, 20, 0, 0];
  const vertices = Float32Array.of(...floor, 10, 3, 10, 10, 3, 20, 20, 3, 20, 20, 3, 10);
  using baked = myriad.bake({
    vertices,
    indices: Uint16Array.of(0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7),
  });
  using level = myriad.level(baked.save());
  assert.equal(level.info().mostFloors, 2);
  const terrain = myriad.terrain({ level, links: [{ from: [9, 0, 15], to: [11, 3, 15] }] });
  using world = myriad.world({ terrain });
  const mind = brain({ type: "move_to", point: [15, 3, 15] });
  const climber = world.addActor({ name: "climber", position: [5, 15], speed: 4, brain: mind });
  run(world, 400);
  assert.ok(Math.abs(climber.position.y - 3) < 0.1);
  world.setLevel(level.rebake([10, 10, 20, 20], { vertices, indices: [0, 1, 2, 0, 2, 3] }));
  assert.ok(Math.abs(world.terrain?.height([15, 3, 15]) ?? 9) < 0.1);
});

test("scenes and subtrees come from memory", () => {
  const files = {
    "maps/a.json": {
      map: { size: [9, 9] },
      populations: [{ name: "p", count: 4, brain: "b.json" }],
    },
    "maps/b.json": '{"root": {"type": "patrol"}}',
  };
  const scene = myriad.scene({ path: "maps/a.json", files, count: 6 });
  scene.step();
  assert.deepEqual([scene.tickRate, scene.world.findPopulation("p")?.count], [60, 6]);
  scene.close();
  refuses("stale", /world is closed/, () => scene.step());
  const outer = { root: { type: "subtree", file: "b.json" } };
  myriad.brain(myriad.brain(outer, { name: "maps/outer.json", files }).cook());
  refuses("invalid", /not among the files/, () => myriad.brain(outer));
  const torn = new Error("torn");
  const tear = () => {
    throw torn;
  };
  assert.throws(
    () => myriad.scene({ path: "a.json", files: tear }),
    (error) =>
      error instanceof MyriadError && error.cause === torn && /a.json.*torn/.test(error.message),
  );
});

test("a snapshot or a save repeats the same ticks", () => {
  const { world, crowd } = patrolling();
  const [member, snapshot, save] = [crowd.member(3), world.snapshot(), world.save()];
  run(world, 30);
  const expected = [world.hash(), member.position];
  snapshot.restore();
  run(world, 30);
  assert.deepEqual([world.hash(), member.position], expected);
  const other = patrolling().world;
  run(other, 5);
  assert.deepEqual(other.load(save), []);
  run(other, 30);
  assert.equal(other.hash(), expected[0]);
  const [omission] = myriad.world({ terrain: world.terrain }).load(save.buffer, "updated");
  assert.deepEqual([omission.type, omission.count], ["population", 50]);
});

test("the native library loads a save, and replays a recording of a task", () => {
  const native = (...words: string[]) =>
    String(execFileSync(`${process.env.MYRIAD_TREE}/myriad_reference`, words)).trim();
  const path = `${process.env.MYRIAD_SCENE_FOLDER}/crowd.scene.json`;
  using scene = myriad.scene({ path, files: readFileSync, ...gatherers });
  const recorder = scene.world.record({ keyframeInterval: 50 });
  writeFileSync("start.save", scene.world.save());
  for (let tick = 0; tick < 120; tick++) scene.step();
  recorder.check();
  writeFileSync("run.rec", recorder.finish());
  assert.equal(native("resume", "start.save"), scene.world.hash());
  assert.equal(native("verify", "run.rec"), "120");
});

test("the raw layer passes arrays, structs by value and callbacks", () => {
  const { raw } = myriad;
  const builder = raw.call("myr_builder_create", undefined);
  raw.call("myr_builder_node", builder, "patrol");
  const root = raw.call("myr_builder_node", builder, "move_to");
  raw.call("myr_builder_set_point", builder, root, "point", [5, 0]);
  const built = raw.fetch("pointer", (out) => raw.call("myr_builder_finish", builder, root, out));
  const requestRoutes = raw.callback("myr_world_def_request_routes_fn", (_, at, request) => {
    const { to } = raw.read("myr_route_request", request);
    raw.scope(() =>
      raw.call("myr_world_answer_route", at, request, raw.put("myr_vec3", [[0, 3], to]), 2),
    );
  });
  const world = myriad.world({ requestRoutes });
  const walker = world.addActor({ name: "walker", position: [0, 0], brain: built });
  run(world, 60);
  assert.ok(walker.position.z > 0.5 && Math.abs(walker.position.x) < 0.1);
  world.close();
  raw.release(requestRoutes);
  raw.call("myr_brain_destroy", built);
  raw.call("myr_builder_destroy", builder);
});
