// A game in the page: the arena's graphics, figures, controls and captions.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { myriad, openPage, play, until } from "./harness.mjs";

const BRAINS = ["utility", "tree", "goap", "htn", "hybrid"];
const [DISC, BAR] = [0, 4];
const [HEALTH, ENEMY] = [0x5fd68aff, 0xff6b5eff];

const run = (...options) =>
  JSON.parse(execFileSync(myriad, ["run", "arena", "--json", ...options]));
const graphics = (frame, type, colour) =>
  frame.game.graphics.filter((graphic) => graphic[0] === type && graphic[1] === colour);
const healths = (frame) => graphics(frame, BAR, HEALTH).map((bar) => bar[6]);

test("captions, going back and recordings all show the game as it ran", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "myriad-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const recording = join(folder, "arena.rec");
  const straight = run("--ticks", "900", "--record", recording);
  const live = await play(t, "arena", "--paused");
  await live.act({ do: "speed", speed: 16 });
  await live.step(5);
  await live.act({ do: "select", population: 2, slot: 0 });
  const then = await live.step(165);
  await live.act({ do: "select" });
  await live.step(730);
  const status = await live.get("status");
  assert.equal(status.hash, straight.hash);
  assert.deepEqual(status.game, straight.game);
  assert.equal(status.game.fights, 1);

  const [utility, tree, goap, htn] = then.game.captions.map(({ reason }) => reason);
  assert.match(utility, / scores /);
  assert.match(tree, /thirsty is \w+ \(water = /);
  assert.match(goap, /the plan for \w+ is /);
  assert.match(htn, /the plan for duel is /);

  const replay = await play(t, recording, "--paused");
  for (const { act, settle } of [live, replay]) {
    await act({ do: "seek", tick: 170 });
    assert.deepEqual((await settle(170)).game, then.game);
  }
  assert.match((await replay.act({ do: "control", index: 0 })).message, /cannot be changed/);
  assert.match((await live.act({ do: "control", index: 4 })).message, /index/);
});

test("the page shows five rings with their reasons, and its controls work", async (t) => {
  const { url, step, frame } = await play(t, "arena", "--paused");
  await step(20);
  const { page, errors } = await openPage(t, url);
  const view = await page.getByLabel("World").boundingBox();
  const boxes = [];
  for (const brain of BRAINS) {
    const caption = page.getByLabel(`Caption: ${brain}`);
    await caption.getByText("approach", { exact: true }).waitFor();
    assert.match(await caption.textContent(), /wins0losses0draws0started approach/);
    const box = await caption.boundingBox();
    const left = boxes.length ? boxes.at(-1).x + boxes.at(-1).width : view.x;
    assert.ok(box.x >= left && box.y + box.height <= view.y + view.height, brain);
    boxes.push(box);
  }
  const countHealthPixels = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff8ad65f).length;
  };
  const healthPixels = () => page.locator("canvas.above").evaluate(countHealthPixels);
  const whole = await until("the bars are drawn", healthPixels);

  await page.getByRole("button", { name: "Wound" }).click();
  await until("the bars shrink", async () => (await healthPixels()) < whole - 50);
  assert.deepEqual(healths(await frame()), [0.5, 0.5, 0.5, 0.5, 0.5]);

  await page.getByRole("button", { name: "Place enemy" }).click();
  const waiting = (await frame()).waiting_commands;
  await page.mouse.click(boxes[1].x + boxes[1].width / 4, boxes[1].y - 30);
  await until("five moves wait", async () => (await frame()).waiting_commands === waiting + 5);
  const enemies = graphics(await step(1), DISC, ENEMY);
  assert.equal(enemies.filter(([, , x, z]) => z > 18 && x % 13 < 6).length, 5);

  await page.getByRole("button", { name: "htn", exact: true }).click();
  await until("it is selected", async () => (await frame()).member?.population === 3);
  assert.deepEqual(errors, []);
});
