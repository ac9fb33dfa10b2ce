import assert from "node:assert/strict";
import test from "node:test";
import type { Batch, Column, World } from "myriad";
import { distance, myriad, refuses, run, working } from "./support.js";

test("a task gets its arguments and its memory, and each start has one end", () => {
  const counts = { started: 0, finished: 0, cancelled: 0 };
  const { world, crew } = working(
    {
      arguments: { by: 2, mood: { type: "text", choices: ["calm", "wild"] } },
      memory: ["other", "steps"],
      start(batch) {
        counts.started += batch.count;
        assert.equal(batch.text("mood"), "wild");
        assert.equal(batch.member(0).row, batch.rows.get(0));
      },
      step(batch) {
        const [steps, tally] = [batch.memory("steps"), batch.column("tally").array];
        for (let i = 0; i < batch.count; i++) {
          steps.set(i, steps.get(i) + 1);
          if (steps.get(i) < 3) continue;
          tally[batch.rows.get(i)] += batch.numbers("by").get(i) + batch.memory("other").get(i);
          batch.finish(i);
          counts.finished++;
        }
      },
      cancel(batch) {
        counts.cancelled += batch.count;
      },
    },
    { mood: "wild" },
  );
  run(world, 10);
  assert.equal(
    [...crew.column("tally")].reduce((a, b) => a + b),
    2 * counts.finished,
  );
  world.close();
  assert.ok(counts.finished >= 10 && counts.cancelled === 5);
  assert.equal(counts.started, counts.finished + counts.cancelled);
});

test("a task walks its members to a point", () => {
  const draws = new Set<number>();
  const step = (batch: Batch) => {
    for (let i = 0; i < batch.count; i++) {
      batch.finish(i, batch.walk(i, { to: batch.place("to", i).position, within: 2 }));
      draws.add(Math.floor(4 * batch.random(i, 1)));
    }
  };
  const { world, crew } = working({ arguments: { to: { type: "point" } }, step }, { to: [3, 4] });
  run(world, 4000);
  assert.ok(crew.members().every((member) => distance(member.position, 3, 4) < 3));
  assert.deepEqual([...draws].sort(), [0, 1, 2, 3]);
});

test("a walk ends as near as move_to's, and a cancel cannot walk", () => {
  let arrivals = 0;
  const { world, crew } = working({
    step(batch) {
      if (batch.walk(0, { to: [3, 4] }) === "succeeded") arrivals++;
    },
    cancel(batch) {
      refuses("invalid", /cannot finish/, () => batch.finish(0));
      batch.walk(0);
    },
  });
  run(world, 1);
  crew.member(0).teleport([3.4, 4]);
  crew.member(0).setSpeed(0);
  run(world, 5);
  assert.ok(arrivals > 0);
  refuses("invalid", /cannot walk/, () => crew.remove());
});

test("an exception is rethrown from step, and the world is as if the batch had failed", () => {
  let isDue = false;
  const twins = [true, false].map((throws) =>
    working({
      step(batch) {
        if (!isDue) return;
        if (throws) throw null;
        for (let i = 0; i < batch.count; i++) batch.finish(i, "failed");
      },
    }),
  );
  const [thrower, failer] = twins.map(({ world }) => world);
  for (const world of [thrower, failer]) run(world, 2);
  isDue = true;
  run(failer, 1);
  assert.throws(
    () => run(thrower, 1),
    (error) => error === null,
  );
  isDue = false;
  for (const world of [thrower, failer]) run(world, 5);
  assert.equal(thrower.hash(), failer.hash());
});

test("an exception in cancel comes from the call that caused it, and from no other", () => {
  const cancel = () => assert.fail("no rest");
  const { world, crew } = working({ cancel });
  run(world, 2);
  assert.throws(() => crew.remove(), /no rest/);
  run(world, 1);
  const other = working({ cancel }).world;
  run(other, 2);
  assert.throws(() => other.close(), /no rest/);
  assert.ok(other.isClosed);
});

test("a task may not step, save, restore or close its own world", () => {
  const deeds: ((world: World, batch: Batch) => unknown)[] = [
    (world) => world.step(0.01),
    (world) => world.close(),
    (world) => world.save(),
    (world) => world.snapshot(),
    (world) => world.record(),
    (world) => world.addPopulation({ name: "more" }),
    (_, batch) => batch.population.remove(),
  ];
  for (const deed of deeds) {
    const { world } = working({ start: (batch) => deed(batch.world, batch) });
    refuses("busy", /task|tick|callback/, () => run(world, 2));
    assert.equal(world.populations().length, 1);
    world.close();
  }
});

test("a batch and its views end with the call", () => {
  let kept: { batch: Batch; views: Column<Float32Array | Uint32Array>[] } | undefined;
  const { world } = working({
    memory: ["a"],
    step(batch) {
      const memory = batch.memory("a");
      for (const use of [() => batch.finish(5), () => batch.random(-1), () => memory.get(5)])
        assert.throws(use, RangeError);
      assert.throws(() => batch.numbers("none"), /no argument "none"/);
      kept = { batch, views: [batch.rows, batch.dt, batch.column("tally")] };
    },
  });
  run(world, 2);
  assert.ok(kept);
  const { batch, views } = kept;
  for (const use of [() => batch.finish(0), () => batch.rows, () => batch.walk(0)])
    refuses("stale", /past the end of its task/, use);
  for (const view of views) refuses("stale", /kept past/, () => view.get(0));
});

test("a task's views stay right when it grows the memory", () => {
  const { world, crew } = working({
    start(batch) {
      const [rows, tally] = [batch.rows, batch.column("tally")];
      myriad.raw.memory.grow(1);
      for (const row of rows) tally.set(row, row + 1);
    },
  });
  run(world, 2);
  assert.deepEqual([...crew.column("tally")], [1, 2, 3, 4, 5]);
});

test("an async task is refused", () => {
  assert.throws(() => run(working({ async step() {} }).world, 2), /is async/);
});

test("endless recursion, in a task or through worlds, leaves the library whole", () => {
  const dive = (): number => dive() + 1;
  const { world } = working({ start: dive });
  assert.throws(() => run(world, 2), RangeError);
  const nest = () => {
    using inner = working({ start: nest }).world;
    run(inner, 2);
  };
  refuses("busy", /nested/, nest);
  assert.equal(world.populations()[0].count, 5);
});
