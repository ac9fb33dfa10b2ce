// Places and their queues.
import assert from "node:assert/strict";
import { test } from "node:test";
import { countPixels, openPage, play, shows, until } from "./harness.mjs";
import { writeFiles } from "./loft.mjs";

const FIRST_KIND = [0xc9, 0xa8, 0xff];

test("places are drawn and listed, and a queue is explained", async (t) => {
  const scene = writeFiles(t, {
    "buyer.brain.json": { root: { type: "use", place: "<b>till" } },
    "shop.scene.json": {
      map: { size: [20, 14] },
      places: [{ kind: "<b>till", position: [15, 7], facing_degrees: 0 }],
      populations: [
        {
          name: "buyers",
          brain: "buyer.brain.json",
          members: [13, 10, 7].map((x) => ({ position: [x, 7] })),
        },
      ],
    },
  });
  const game = await play(t, scene, "--paused");
  await game.step(1);
  await game.act({ do: "select", population: 0, slot: 2 });
  const frame = await game.step(600);
  assert.deepEqual(frame.places, [15, 0, 7, 0, 1, 1, 2]);
  assert.deepEqual(frame.place_kinds, [{ name: "<b>till", count: 1 }]);
  assert.equal(frame.queue_spots.length, 6);
  const { page, errors } = await openPage(t, game.url);
  await shows(page.getByLabel("Places"), /<b>till\s*1/);
  await shows(page.locator("body"), /in the queue for the <b>till at \(15, 7\), with 1 ahead/);
  await until("the place is drawn", async () => (await countPixels(page, FIRST_KIND)) > 50);
  assert.deepEqual(errors, []);
});
