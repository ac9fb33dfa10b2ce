// A small level: a yard 20 m square, with a loft 4 m up over its north-east quarter, and a ramp to that.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Their indices as populations. The first two stand one above the other. */
export const [BELOW, ABOVE, CLIMBER] = [0, 1, 2];

/** An OBJ file of floors, each with its bounds and its heights at x0 and x1. */
export function meshOf(floors) {
  const lines = floors.flatMap(([x0, z0, x1, z1, west, east = west]) => [
    `v ${x0} ${west} ${z0}\nv ${x0} ${west} ${z1}\nv ${x1} ${east} ${z1}\nv ${x1} ${east} ${z0}`,
    "f -4 -3 -2 -1",
  ]);
  return `${lines.join("\n")}\n`;
}

/** Writes files in a folder that the test removes, and returns the path of the last. */
export function writeFiles(test, files) {
  const folder = mkdtempSync(join(tmpdir(), "myriad-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files))
    writeFileSync(join(folder, name), typeof text === "string" ? text : JSON.stringify(text));
  return join(folder, Object.keys(files).at(-1));
}

export function writeLoft(test, more = {}) {
  return writeFiles(test, {
    "loft.obj": meshOf([
      [0, 0, 20, 20, 0],
      [10, 0, 20, 10, 4],
      [2, 0, 10, 3, 0, 4],
    ]),
    "climber.brain.json": { root: { type: "move_to", point: "goal", route: "field" } },
    "loft.scene.json": {
      map: { file: "loft.obj" },
      actors: [
        { name: "below", position: [15, 0, 5] },
        { name: "above", position: [15, 4, 5] },
        {
          name: "climber",
          brain: "climber.brain.json",
          position: [3, 0, 15],
          goal: [18, 4, 8],
          speed: 4,
          sight: 0,
        },
      ],
      ...more,
    },
  });
}
