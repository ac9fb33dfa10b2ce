// Follows each page as a reader would, in an empty folder: saves its files, checks its JSON and runs its commands.
// MYRIAD is the command, and MYRIAD_TUTORIAL the program built from the tutorial's C.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import test from "node:test";
import { pages } from "./pages.mjs";

const idle = { type: "idle" };

// What the snippets that are only part of a brain take for granted.
const surroundings = {
  tasks: ["go_to_spring", "drink", "approach", "zap", "hide", "go_to_shrine", "recharge"],
  facts: {
    health: 1,
    enemy_aiming: false,
    charges: 0,
    shrine_distance: 0,
    enemy_alive: true,
    healthy: true,
    quarry: null,
    armed: false,
    hidden: false,
  },
};

// The files that snippets name and do not show.
const props = {
  "guard.brain.json": { root: idle },
  "customer.brain.json": { root: idle },
  "bird.brain.json": { root: idle },
  "wolf.brain.json": { root: idle },
  "sheep.brain.json": { facts: { health: 100 }, root: idle },
  "parts/fetch.brain.json": { parameters: { haste: 0 }, facts: { depot: [0, 0] }, root: idle },
  "castle.obj": "v 0 0 0\nv 0 0 40\nv 40 0 40\nv 40 0 0\nf 1 2 3 4\n",
  "keep.tmx": `<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
    <layer name="Walls" width="2" height="2"><data encoding="csv">0,0,0,0</data></layer><objectgroup>
    <object name="nest" x="0" y="0" width="16" height="16"/><object name="gate" x="12" y="4"/></objectgroup></map>`,
};

function aroundTransition(transition) {
  const states = { start: { transitions: [transition] } };
  for (const { to } of transition.one_of)
    states[to] = { do: { type: "cooldown", name: to, seconds: 1, do: idle } };
  return { type: "machine", states };
}

// Gives whole files, as [name, text], for a block of one file, one key of a scene, or a node a line.
function wholeFiles(code) {
  if (code.startsWith('"')) return [["x.scene.json", `{"map": {"size": [9, 9]}, ${code}}`]];
  return code.split(/^(?={)/m).map((text) => {
    const value = JSON.parse(text);
    if (value.map || value.root) return [value.map ? "x.scene.json" : "x.brain.json", text];
    return [
      "x.brain.json",
      JSON.stringify({ ...surroundings, root: value.type ? value : aroundTransition(value) }),
    ];
  });
}

function inEmptyFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "myriad-docs-"));
  try {
    work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function follow(page, folder) {
  const save = (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === "string" ? content : JSON.stringify(content),
    );
  };
  const run = (line) => {
    const env = { ...process.env, PATH: `${dirname(process.env.MYRIAD)}:${process.env.PATH}` };
    const result = spawnSync("sh", ["-c", line], { cwd: folder, env, encoding: "utf8" });
    assert.equal(result.status, 0, `${line}\n${result.stdout}${result.stderr}`);
  };
  for (const [name, content] of Object.entries(props)) save(name, content);
  symlinkSync(process.env.MYRIAD_TUTORIAL, join(folder, "game"));
  for (const { language, code, file } of page.blocks) {
    if (file) save(file, code);
    else if (language === "json")
      for (const [name, text] of wholeFiles(code)) {
        save(name, text);
        run(`myriad check ${name}`);
      }
    // `play` waits for a browser, and the others are benchmarks. Building has tests of its own.
    else if (language === "sh")
      for (const line of code.split("\n"))
        if (/^(myriad (?!play|bench|arena)|\.\/game)/.test(line)) run(line);
  }
}

test("`myriad think` prints what docs/command.md shows", () => {
  const blocksOf = (path) => pages.find((page) => page.path === path).blocks;
  const brain = blocksOf("docs/brains.md")[0];
  const blocks = blocksOf("docs/command.md");
  const table = blocks.findIndex(({ code }) => code.startsWith("time,"));
  inEmptyFolder((folder) => {
    writeFileSync(join(folder, "guard.brain.json"), brain.code);
    writeFileSync(join(folder, "facts.csv"), blocks[table].code);
    const { stdout, stderr } = spawnSync(
      process.env.MYRIAD,
      ["think", "guard.brain.json", "facts.csv"],
      { cwd: folder, encoding: "utf8" },
    );
    assert.equal(stdout + stderr, blocks[table + 1].code);
  });
});

// `./dev packaging` follows the page on installing.
for (const page of pages.filter((each) => each.path !== "docs/installing.md"))
  test(page.path, () => inEmptyFolder((folder) => follow(page, folder)));
