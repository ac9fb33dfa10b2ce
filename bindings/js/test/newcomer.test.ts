import assert from "node:assert/strict";
import test from "node:test";
import { patrolling, run, working } from "./support.js";

test("a key that has no default cannot be left out", () => {
  const { world, crowd } = patrolling();
  const mistakes: [() => unknown, RegExp][] = [
    // @ts-expect-error: no position
    [() => world.postNoise({ loudness: 3 }), /needs the key "position"/],
    // @ts-expect-error: no position
    [() => world.order(crowd.members(), { facing: 1 }), /needs the key "position"/],
    // @ts-expect-error: no position
    [() => world.setPlace(0, { kind: "till" }), /needs the key "position"/],
    // @ts-expect-error: no centre
    [() => world.findNear({ radius: 5 }), /needs the key "centre"/],
    // @ts-expect-error: no speed
    [() => world.blast({ centre: [1, 1], radius: 5 }), /needs the key "speed"/],
    // @ts-expect-error: no cost
    [() => world.setCostZone(0, { low: [0, 0], high: [1, 1] }), /needs the key "cost"/],
    // @ts-expect-error: a point for a placement
    [() => crowd.spawn([3, 4]), /an object with keys from position, goal/],
    [() => crowd.spawn({ goal: [1, 1] }), /needs the key "position"/],
    [() => crowd.spawnWave({ count: 5, from: [1, 1], to: [3, 3] }), /needs a shape/],
  ];
  for (const [mistake, message] of mistakes) assert.throws(mistake, message);
  crowd.spawnWave({ count: 5 });
  run(world, 1);
  assert.equal(crowd.count, 55);
});

test("a view cannot be taken for an array", () => {
  const health = patrolling().crowd.column("health");
  assert.throws(() => Reflect.get(health, 3), /use its get and set/);
  assert.throws(() => Reflect.set(health, 3, 1), /use its get and set/);
  assert.equal(String(health), "[object Object]");
});

test("a task cannot return its result", () => {
  const { world } = working({ step: () => "succeeded" });
  assert.throws(() => run(world, 2), /"work" returned "succeeded": use batch.finish/);
});

test("the statistics time each stage", () => {
  const { world } = working({
    step() {
      for (const began = performance.now(); performance.now() === began; );
    },
  });
  run(world, 2);
  assert.ok(world.stats().stageSeconds.act > 0);
});
