// A scene whose brain nests every kind of node, with a subtree in a file of its own.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { play } from "./harness.mjs";

export const MARKUP = "<i>nap</i>";

export const rounds = (radius) => ({
  parameters: { limit: 1 },
  root: {
    type: "machine",
    name: "rounds",
    states: {
      walk: {
        do: {
          type: "selector",
          children: [
            { type: "timeout", seconds: "limit", do: { type: "patrol", radius } },
            { type: "wait", name: "breathe", seconds: 2 },
          ],
        },
        transitions: [{ on: "succeeded", one_of: [{ to: "walk" }, { to: "look", weight: 2 }] }],
      },
      look: { do: { type: "wait", seconds: 1 }, transitions: [{ on: "succeeded", to: "walk" }] },
    },
  },
});

const watch = {
  type: "selector",
  reactive: true,
  children: [
    { type: "guard", name: "escape", when: "health < 0.2", do: { type: "flee" } },
    {
      type: "parallel",
      name: "on duty",
      children: [
        { type: "subtree", file: "rounds.brain.json", parameters: { limit: 1 } },
        { type: "repeat", do: { type: "wait", name: "whistle", seconds: 30 } },
      ],
    },
  ],
};

const step = (name, seconds) => ({ type: "wait", name, seconds });

const fight = {
  type: "plan",
  goals: [{ name: "win", want: { enemy_alive: false } }],
  actions: [
    { name: "arm", gives: { armed: true }, cost: 2, do: step("arm", 1) },
    { name: "approach", gives: { near: true }, needs: { fed: true }, do: step("approach", 30) },
    { name: "zap", needs: { armed: true, near: true }, gives: { enemy_alive: false } },
  ],
};

const recover = {
  type: "htn",
  network: {
    heal: { methods: [{ when: "hidden", steps: ["drink"] }, { steps: ["hide", "drink"] }] },
    hide: { sets: { hidden: true }, do: step("hide", 30) },
    drink: { when: "hidden", do: step("drink", 1) },
  },
};

export const sentry = {
  parameters: { health: 0.8, threat: 0 },
  facts: { armed: false, near: false, fed: true, enemy_alive: true, hidden: false },
  root: {
    type: "utility",
    margin: 0.05,
    options: [
      {
        name: "watch",
        weight: 0.7,
        considerations: [
          { input: "health", curve: { type: "logistic", midpoint: 0.4 } },
          { name: "calm", input: "threat", range: [10, 0], curve: "polynomial" },
        ],
        do: watch,
      },
      { name: "fight", considerations: [{ input: "threat", range: [0, 10] }], do: fight },
      {
        name: "recover",
        considerations: [{ input: "health", curve: { type: "linear", invert: true } }],
        do: recover,
      },
      { name: MARKUP, weight: 0.1 },
      { name: "greet", when: "target_seen" },
    ],
  },
};

/** It starts paused, with the first sentry selected. */
export async function playOutpost(test, brain = sentry) {
  const folder = mkdtempSync(join(tmpdir(), "myriad-"));
  test.after(() => rmSync(folder, { recursive: true }));
  const write = (name, value) =>
    writeFileSync(join(folder, name), JSON.stringify(value, undefined, 2));
  write("sentry.brain.json", brain);
  write("rounds.brain.json", rounds(6));
  write("outpost.scene.json", {
    map: { size: [40, 30] },
    populations: [{ name: "sentries", brain: "sentry.brain.json", count: 40 }],
  });
  const game = await play(test, join(folder, "outpost.scene.json"), "--paused");
  await game.act({ do: "speed", speed: 64 });
  await game.step(1);
  await game.act({ do: "select", population: 0, slot: 0 });
  const set = (name, value) => game.act({ do: "parameter", population: 0, name, value });
  return { ...game, folder, write, set };
}
