// Picked points, their candidates, and influence layers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { countPixels, openPage, play, shows, until } from "./harness.mjs";
import { writeFiles } from "./loft.mjs";

const whole = { x0: 0, z0: 0, x1: 30, z1: 20 };

/** Five hide behind a wall at x = 14, from a player to the west of it. */
async function playYard(t) {
  const row = (z) => `${".".repeat(14)}${z >= 7 && z < 13 ? "@" : "."}${".".repeat(15)}`;
  const pick = {
    type: "pick_point",
    as: "cover",
    when: "hidden(candidate, player)",
    considerations: [{ input: "distance(candidate)", range: [11, 0] }],
  };
  const scene = writeFiles(t, {
    "yard.map": `type octile\nheight 20\nwidth 30\nmap\n${Array.from({ length: 20 }, (_, z) => row(z)).join("\n")}\n`,
    "hide.brain.json": {
      facts: { cover: [0, 0] },
      root: {
        type: "sequence",
        children: [pick, { type: "move_to", point: "cover" }, { type: "hold" }],
      },
    },
    "yard.scene.json": {
      map: { file: "yard.map" },
      influence: { hiders: { from: ["hiders"] }, threat: { from: ["player"], radius: 4 } },
      actors: [{ name: "player", position: [5, 10] }],
      populations: [{ name: "hiders", brain: "hide.brain.json", count: 5, spawn: [11, 4, 13, 16] }],
    },
  });
  const game = await play(t, scene, "--paused");
  await game.step(60);
  await game.act({ do: "select", population: 1, slot: 0 });
  return game;
}

const squaresIn = (arrays, count) =>
  Array.from({ length: count }, (_, nth) =>
    [0, 1, 2, 3].map((part) => arrays.readFloatLE(nth * 16 + part * 4)),
  );

test("a frame has the held points, the candidates and the chosen layer", async (t) => {
  const game = await playYard(t);
  const { hash } = await game.get("status");
  const { head, arrays } = await game.view({ ...whole, points: 1 });
  const candidates = squaresIn(arrays, head.candidates.count);
  assert.equal(head.held_points.length, 5);
  assert.ok(candidates.length > 20 && candidates.every(([x]) => x > 15));
  assert.equal(Math.max(...candidates.map(([, , , share]) => share)), 1);

  const threat = await game.view({ ...whole, influence_spacing: 0.1, layer: 1 });
  const squares = squaresIn(threat.arrays, threat.head.influence.count);
  assert.deepEqual(threat.head.influence_layers, ["hiders", "threat"]);
  assert.ok(squares.every(([x, , z]) => Math.hypot(x - 5, z - 10) < 5.5));
  assert.ok(squares.some(([, , , value]) => value > 0.9));
  assert.ok(hash && (await game.get("status")).hash === hash);
});

test("the page draws candidates, and switches between layers", async (t) => {
  const game = await playYard(t);
  const { page, errors } = await openPage(t, game.url);
  const legend = page.getByLabel("Legend");
  await shows(legend, /Candidates/);
  await until("candidates are drawn", async () => (await countPixels(page, [49, 161, 190])) > 100);
  await page.keyboard.press("z");
  const asked = page.waitForRequest(/layer=1/);
  await page.getByLabel("Influence layer", { exact: true }).selectOption("threat");
  await asked;
  await shows(legend, /Influence/);
  assert.deepEqual(errors, []);
});
