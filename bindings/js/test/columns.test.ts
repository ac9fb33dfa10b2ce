import assert from "node:assert/strict";
import test from "node:test";
import { load } from "myriad";
import { myriad, patrolling, refuses, run } from "./support.js";

test("the game's columns have each type", () => {
  using world = myriad.world();
  const crowd = world.addPopulation({
    name: "crowd",
    count: 2,
    columns: [
      { name: "gold", type: "int32", initial: -3 },
      { name: "den", type: "point", initial: [1, 2, 3] },
      { name: "tag", type: "bytes", byteSize: 2, initial: Uint8Array.of(7, 8) },
    ],
  });
  run(world, 1);
  crowd.column("gold", "int32").set(1, 2 ** 31 - 1);
  crowd.column("den", "point").set(1, 9, 2);
  assert.deepEqual(crowd.column("gold", "int32").array, Int32Array.of(-3, 2 ** 31 - 1));
  assert.deepEqual([...crowd.column("den", "point")], [1, 2, 3, 1, 2, 9]);
  assert.deepEqual([...crowd.column("tag", "bytes")], [7, 8, 7, 8]);
  assert.throws(() => crowd.column("gold"), /"gold" is of type "int32"/);
  assert.throws(() => crowd.column("den", "point").get(0, 3), RangeError);
  assert.throws(() => crowd.column("x").set(0, 1), /"x" cannot be written/);
  for (const row of [-1, 2, 0.5, Number.NaN]) {
    assert.throws(() => crowd.column("x").get(row), RangeError);
    assert.throws(() => crowd.column("gold", "int32").set(row, 1), RangeError);
  }
});

test("views and their arrays stay right when the memory grows", async () => {
  const library = await load();
  const { world, crowd } = patrolling(library);
  const [x, z, health] = ["x", "z", "health"].map((name) => crowd.column(name));
  const [xs, healths] = [x.array, health.array];
  const positions = crowd.members().map((member) => member.position);
  const before = library.raw.memory.buffer;
  world.addPopulation({ name: "horde", count: 100_000 });
  assert.equal(before.byteLength, 0);
  assert.deepEqual(
    [...xs],
    positions.map((at) => at.x),
  );
  assert.deepEqual(
    [...z],
    positions.map((at) => at.z),
  );
  healths[1] = 11;
  health.set(2, 12);
  const members = crowd.members().slice(0, 3);
  assert.deepEqual([...world.facts(members, "health"), healths[2]], [5, 11, 12, 12]);
  healths[0] = 10;
  run(world, 1);
  assert.deepEqual([...world.facts(members, "health")], [10, 11, 12]);
});

test("what is written to an array is in a hash, a save and a snapshot", () => {
  const { world, crowd } = patrolling();
  const hash = world.hash();
  crowd.column("health").array.fill(2);
  assert.notEqual(world.hash(), hash);
  crowd.column("health").array.fill(3);
  const save = world.save();
  crowd.column("health").array.fill(4);
  const snapshot = world.snapshot();
  world.load(save);
  assert.equal(crowd.column("health").get(49), 3);
  snapshot.restore();
  assert.equal(crowd.column("health").get(49), 4);
});

test("a view that is kept past a change throws, and its array holds nothing", () => {
  type Setting = ReturnType<typeof patrolling>;
  const changes = [
    ({ world }: Setting) => world.step(0.01),
    ({ world }: Setting) => world.load(world.save()),
    ({ world }: Setting) => world.snapshot().restore(),
    ({ world }: Setting) => world.call("myr_world_run_stage", "commands", 0.01),
    ({ world }: Setting) => world.close(),
    ({ crowd }: Setting) => crowd.remove(),
  ];
  for (const change of changes) {
    const setting = patrolling();
    const view = setting.crowd.column("health");
    const { array } = view;
    const part = array.subarray(1);
    change(setting);
    const uses = [() => view.get(0), () => view.set(0, 1), () => view.length, () => view.array];
    for (const use of [...uses, () => [...view], () => array.length, () => [...array]])
      refuses("stale", /kept past a step/, use);
    assert.deepEqual([array[0], part[0]], [undefined, undefined]);
  }
});

test("a view outlasts another world's step, and the transfer of its array", () => {
  const { world, crowd } = patrolling();
  const health = crowd.column("health");
  const { buffer } = health.array;
  run(patrolling().world, 1);
  assert.equal(health.array[49], 5);
  structuredClone(buffer, { transfer: [buffer as ArrayBuffer] });
  assert.deepEqual([health.get(49), health.array[49]], [5, 5]);
  run(world, 1);
});

test("positions that the game sets show in the views that it holds", () => {
  using world = myriad.world();
  const crowd = world.addPopulation({ name: "crowd", count: 1, hostMoves: true });
  run(world, 1);
  const { array } = crowd.column("z");
  crowd.setPositions([[3, 4]]);
  assert.equal(array[0], 4);
});

test("transforms fill what fits, and leave the gaps alone", () => {
  const { crowd } = patrolling();
  const z = crowd.column("z");
  const matrices = new Float32Array(60 * 16).fill(-7);
  assert.equal(crowd.transforms(matrices), 50);
  assert.deepEqual([...matrices.subarray(49 * 16 + 14, 50 * 16 + 1)], [z.get(49), 1, -7]);
  assert.deepEqual(
    [15, 16, 47].map((size) => crowd.transforms(new Float32Array(size))),
    [0, 1, 2],
  );
  const spaced = new Float32Array(15).fill(-7);
  assert.equal(crowd.transforms(spaced, { layout: "positionQuaternion", stride: 32 }), 2);
  assert.deepEqual([spaced[2], spaced[7], spaced[10]], [z.get(0), -7, z.get(1)]);
  refuses("invalid", /stride/, () => crowd.transforms(matrices, { stride: 8 }));
});
