// What the member panel says of why, whenever its member was selected.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { myriad, openPage, play, until } from "./harness.mjs";
import { playOutpost, sentry } from "./outpost.mjs";

async function reads(locator, pattern) {
  let text = "";
  const matches = async () => {
    text = (await locator.allTextContents()).join("|").replaceAll("\u00a0", " ");
    return pattern.test(text);
  };
  await until("it shows", matches).catch(() => assert.match(text, pattern));
}

/** Selects it afresh, so that nothing is known of it. */
async function pick({ act, frame }, slot) {
  await act({ do: "select" });
  await act({ do: "select", population: 0, slot });
  return (await frame()).member;
}

const reasons = ({ history: [{ follows_gap, ...latest }], mind: { decision, trace, change } }) => ({
  latest,
  decision,
  trace,
  change,
});

test("a member selected late has the reasons of one traced all along, and no result changes", async (t) => {
  const game = await playOutpost(t);
  const path = join(game.folder, "outpost.rec");
  const scene = join(game.folder, "outpost.scene.json");
  const { hash } = JSON.parse(
    execFileSync(myriad, ["run", scene, "--json", "--ticks", "700", "--record", path]),
  );
  const traced = new Map();
  for (const tick of [20, 60, 61, 119, 180, 333, 600, 700])
    traced.set(tick, reasons((await game.step(tick - (await game.frame()).tick)).member));
  assert.ok([...traced].some(([tick, { latest }]) => tick - latest.tick > 60));

  for (const late of [game, await play(t, path, "--paused")]) {
    for (const [tick, expected] of [...traced].toReversed()) {
      await late.act({ do: "seek", tick });
      await late.settle(tick);
      const before = (await late.get("status")).hash;
      assert.deepEqual(reasons(await pick(late, 0)), expected, `at tick ${tick}`);
      assert.equal((await late.get("status")).hash, before);
    }
    await late.step(680);
    assert.equal((await late.get("status")).hash, hash);
  }
});

test("selecting keeps the tools' waiting changes, and works after a reload", async (t) => {
  const hashes = [];
  for (const isPicking of [true, false]) {
    const game = await playOutpost(t);
    await game.step(69);
    const text = JSON.stringify({ ...sentry, parameters: { health: 0.7, threat: 0 } });
    assert.equal(await game.act({ do: "apply", document: 0, text }), null);
    await game.set("threat", 9);
    await game.step(30);
    await game.set("threat", 0);
    await game.act({ do: "resize", population: 0, count: 30 });
    if (isPicking) {
      const { history, mind } = await pick(game, 7);
      assert.match(history[0].text, /fight scores 0\.9 \(threat = 9/);
      assert.ok(mind.change.steps.some(({ text }) => text === "threat"));
    }
    assert.equal((await game.step(100)).populations[0].live, 30);
    hashes.push((await game.get("status")).hash);
    await game.act({ do: "seek", tick: 150 });
    assert.equal((await game.settle(150)).notice, "");
  }
  assert.equal(hashes[0], hashes[1]);
});

test("a change on a snapshot's tick has its values, and one before the timeline has none", async (t) => {
  const state = (to) => ({
    do: { type: "wait", seconds: 0.01 },
    transitions: [{ on: "succeeded", when: "home_distance < 99", to }],
  });
  const root = { type: "machine", states: { tick: state("tock"), tock: state("tick") } };
  const game = await playOutpost(t, { root });
  const ticks = new Set();
  for (const tick of [180, 60]) {
    await game.act(tick === 180 ? { do: "step", ticks: 179 } : { do: "seek", tick });
    await game.settle(tick);
    for (let slot = 0; slot < 40 && !ticks.has(tick); slot++) {
      const [latest] = (await pick(game, slot)).history;
      assert.match(latest.text, /because the task succeeded and .* \(home_distance = /);
      ticks.add(latest.tick);
    }
    assert.ok(ticks.has(tick), `none changed at ${tick}, but at ${[...ticks]}`);
  }

  const save = join(game.folder, "outpost.save");
  const scene = join(game.folder, "outpost.scene.json");
  execFileSync(myriad, ["run", scene, "--ticks", "60", "--save", save]);
  const [untraced] = (await pick(await play(t, scene, "--load", save, "--paused"), 0)).history;
  assert.match(untraced.text, /because the task succeeded and home_distance < 99$/);
  assert.equal(untraced.has_values, false);
});

const wait = (name, seconds = 60) => ({ type: "wait", name, seconds });
const score = (input) => [{ input }];

const errands = {
  parameters: { hunger: 0.5, fear: 0, ammo: 1, alarm: 0 },
  facts: { loaded: false },
  root: {
    type: "utility",
    margin: 0.2,
    options: [
      {
        name: "eat",
        considerations: score("hunger"),
        do: {
          type: "machine",
          states: {
            calm: {
              do: {
                type: "repeat",
                do: { type: "sequence", children: [wait("bite", 0.5), wait("chew", 0.5)] },
              },
              transitions: [{ when: "alarm > 0", to: "wary" }],
            },
            wary: { do: wait("listen") },
          },
        },
      },
      {
        name: "fight",
        considerations: score("fear"),
        do: {
          type: "htn",
          network: {
            engage: { methods: [{ when: "fear > 0", steps: ["attack"] }] },
            attack: {
              methods: [
                { name: "melee", when: "ammo < 1", steps: ["club"] },
                { name: "ranged", steps: ["load", "shoot"] },
              ],
            },
            load: { sets: { loaded: true }, do: wait("load") },
            shoot: { when: "loaded", do: wait("shoot") },
            club: { do: wait("club") },
          },
        },
      },
    ],
  },
};

test("the page gives the cause first, marks predictions and gaps, and names states rightly", async (t) => {
  const game = await playOutpost(t, errands);
  const { act, set, step } = game;
  await step(299);
  await pick(game, 3);
  const { page, errors } = await openPage(t, game.url, { width: 1700, height: 900 });
  const shown = page.getByLabel("Reason").locator(".reason > .clause");
  const card = (name) => page.getByRole("article", { name });
  const history = page.getByLabel("History");
  await reads(card("Utility"), /eat0\.50/);
  await reads(history.locator("li").last(), /Earlier changes are not listed/);

  await act({ do: "seek", tick: 50 });
  await game.settle(50);
  await act({ do: "seek", tick: 300 });
  await reads(history.locator(".gap"), /^⋯Changes in between are not listed\.$/);
  for (let left = 5; left && (await history.locator(".gap").count()); left--) {
    const before = (await game.frame()).member.history.length;
    await history.locator(".gap button").click();
    await until("it is back", async () => (await game.frame()).tick < 300);
    await act({ do: "seek", tick: 300 });
    const { member } = await game.settle(300);
    assert.ok(member.history.length > before);
    await until(
      "it shows",
      async () => (await history.locator(".reason").count()) === member.history.length,
    );
  }
  assert.equal(await history.locator(".gap").count(), 0);

  await set("fear", 0.6);
  await step(60);
  await reads(shown, /^eat is kept by the margin/);

  await set("alarm", 1);
  const alarmed = await step(30);
  await page.getByRole("button", { name: "Latest change" }).click();
  await reads(card("Machine"), /Left calmto wary alarm > 0 is true: alarm = 1Entered wary$/);
  await page.getByRole("button", { name: "Latest decision" }).click();
  await act({ do: "seek", tick: alarmed.member.history[0].tick });
  await reads(card("Machine"), /Left calm.*Entered wary$/);
  await act({ do: "seek", tick: alarmed.tick });
  await game.settle(alarmed.tick);
  await step(1);

  await set("fear", 0.9);
  await step(30);
  await reads(shown, /^fight scores 0\.9 \(fear = 0\.9 gives 0\.9\)\|.*ammo < 1 is false/);
  await page.getByRole("button", { name: "Latest change" }).click();
  await reads(card("Planner"), /fear > 0 is true: fear = 0\.9(?! \(predicted)/);
  await reads(card("Planner"), /loaded would be true: loaded = 1 \(predicted\)/);

  await set("ammo", 0);
  await step(30);
  await reads(shown, /^for melee, ammo < 1 is true \(ammo = 0\)/);
  assert.deepEqual(errors, []);
});
