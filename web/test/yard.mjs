// A small scene with materials, a field follower, and an actor for each mode of steering.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { play } from "./harness.mjs";

export const MARKUP = "<img src=x onerror=throw(1)>";
/** Their indices as populations. */
export const [WALKER, PUSHED, WARY] = [0, 1, 2];

/** A wall down column 20 has a fence at rows 4 and 5, and a gap from row 26 on. */
function letterAt(column, row) {
  if (column === 20 && row < 26) return row === 4 || row === 5 ? "#" : "@";
  if (column >= 4 && column < 10 && row >= 22 && row < 28) return "!";
  return column >= 30 && column < 36 && row >= 22 && row < 28 ? "~" : ".";
}

const brains = {
  walker: { type: "move_to", point: [35.5, 4.5], route: "field" },
  pushed: {
    type: "steer",
    max_force: 5,
    behaviours: [
      { type: "seek", point: [1000, 14], weight: 2 },
      { type: "flee", from: [8, -1000] },
      { type: "separate" },
    ],
  },
  wary: {
    type: "steer",
    mode: "context",
    headings: 8,
    behaviours: [
      { type: "avoid", point: [28, 14], radius: 0.5 },
      { type: "seek", point: [1026, 114] },
    ],
  },
};

/** Selects an actor, and runs until it steers, since first decisions are spread over some ticks. */
export async function startSteering(game, population) {
  await game.act({ do: "select", population, slot: 0 });
  for (let ticks = 0; ticks < 20; ticks++) {
    const { steering } = (await game.frame()).member ?? {};
    if (steering) return steering;
    await game.step(1);
  }
  throw new Error(`population ${population} does not steer`);
}

/** Paused at tick 0. Fields are built slowly enough to be caught at it. */
export function playYard(test) {
  const folder = mkdtempSync(join(tmpdir(), "myriad-"));
  const write = (name, text) => writeFileSync(join(folder, name), text);
  test.after(() => rmSync(folder, { recursive: true }));
  const rows = Array.from({ length: 30 }, (_, row) =>
    Array.from({ length: 40 }, (_, column) => letterAt(column, row)).join(""),
  );
  write("yard.map", `type octile\nheight 30\nwidth 40\nmap\n${rows.join("\n")}\n`);
  for (const [name, root] of Object.entries(brains))
    write(`${name}.brain.json`, JSON.stringify({ root }));
  const actor = (name, position, more) => ({
    name,
    brain: `${name}.brain.json`,
    position,
    speed: 1,
    sight: 0,
    ...more,
  });
  const scene = {
    map: { file: "yard.map" },
    materials: {
      fence: { letter: "#", solid: true, hit_points: 50, cost: 3 },
      lava: { letter: "!", danger: 1 },
      [MARKUP]: { letter: "~", speed: 0.5 },
    },
    budgets: { field_cells: 100 },
    actors: [
      actor("walker", [5.5, 4.5], { dig_rate: 1 }),
      actor("pushed", [8, 14]),
      actor("wary", [26, 14], { speed: 0.05 }),
    ],
  };
  write("yard.scene.json", JSON.stringify(scene));
  return play(test, join(folder, "yard.scene.json"), "--paused");
}
