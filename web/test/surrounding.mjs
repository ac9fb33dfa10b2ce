// The spots and rings round a surrounded subject.
import assert from "node:assert/strict";
import { test } from "node:test";
import { countPixels, openPage, play, shows, until } from "./harness.mjs";
import { writeFiles } from "./loft.mjs";

const GOING = [0x5c, 0xf2, 0x9a];

test("spots and rings are drawn and counted until their overlay is turned off", async (t) => {
  const scene = writeFiles(t, {
    "zombie.brain.json": { root: { type: "surround", subject: "player", slots: 3, turn: 99 } },
    "pack.scene.json": {
      map: { size: [16, 12] },
      actors: [{ name: "player", position: [8, 6], radius: 0.5, avoidance: "contact" }],
      populations: [{ name: "zombies", brain: "zombie.brain.json", count: 30, speed: 2.5 }],
    },
  });
  const game = await play(t, scene, "--paused");
  await game.step(600);
  const { page, errors } = await openPage(t, game.url);
  await shows(page.getByLabel("Surrounding"), /within reach3closing in0in the rings27/);
  await until("the spots are drawn", async () => (await countPixels(page, GOING)) > 200);
  await page.keyboard.press("9");
  await until("they are hidden", async () => (await countPixels(page, GOING)) === 0);
  assert.deepEqual(errors, []);
});
