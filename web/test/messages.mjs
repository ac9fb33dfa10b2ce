// Messages, and what members read of one another.
import assert from "node:assert/strict";
import { test } from "node:test";
import { countPixels, openPage, play, shows, until } from "./harness.mjs";
import { writeFiles } from "./loft.mjs";

const COLOUR = [0x5e, 0xf2, 0xe0];
const state = (when, to) => ({ transitions: [{ when, to }] });
const shout = { type: "tell", message: "help", about: [20, 5], range: 8 };

function playCall(t) {
  const scene = writeFiles(t, {
    "hurt.brain.json": {
      facts: { health: 0.25 },
      root: {
        type: "sequence",
        children: [
          { type: "wait", seconds: 0.5 },
          shout,
          { type: "tell", message: "ouch" },
          { type: "idle" },
        ],
      },
    },
    "medic.brain.json": {
      root: {
        type: "machine",
        states: { rest: state("told(ouch) && about.health < 0.5", "heal"), heal: {} },
      },
    },
    "call.scene.json": {
      map: { size: [30, 20] },
      populations: [
        { name: "hurt", brain: "hurt.brain.json", members: [{ position: [10, 10] }] },
        { name: "medic", brain: "medic.brain.json", members: [{ position: [14, 12] }] },
      ],
    },
  });
  return play(t, scene, "--paused");
}

test("messages are drawn until they fade, and reasons show what was read of others", async (t) => {
  const game = await playCall(t);
  await game.step(1);
  await game.act({ do: "select", population: 1, slot: 0 });
  const { messages, member } = await game.step(100);
  assert.deepEqual(
    messages.map(({ age, ...rest }) => rest),
    [
      { name: "ouch", origin: [10, 0, 10], about: [10, 0, 10], range: null },
      { name: "help", origin: [10, 0, 10], about: [20, 0, 5], range: 8 },
    ],
  );
  assert.deepEqual(
    member.mind.change.steps
      .filter(({ kind }) => kind === "read")
      .map(({ text, value }) => [text, value]),
    [
      ["told(ouch)", 1],
      ["about.health", 0.25],
    ],
  );
  const { page, errors } = await openPage(t, game.url);
  await shows(page.locator("body"), /about\.health/);
  await until("a message is drawn", async () => (await countPixels(page, COLOUR)) > 20);
  assert.deepEqual((await game.step(200)).messages, []);
  await until("the messages fade", async () => (await countPixels(page, COLOUR)) === 0);
  assert.deepEqual(errors, []);
});
