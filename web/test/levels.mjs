// Levels: what the server sends of one, the boxes that it is drawn as, and both views.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { myriad, openPage, play, until } from "./harness.mjs";
import { ABOVE, BELOW, CLIMBER, meshOf, writeFiles, writeLoft } from "./loft.mjs";
import { MARKUP } from "./yard.mjs";

async function importSource(name) {
  const entryPoints = [fileURLToPath(new URL(`../src/${name}.ts`, import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, format: "esm" });
  return import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString("base64")}`
  );
}

const bytesOf = async (game, path) =>
  new Uint8Array(await (await fetch(game.api(path))).arrayBuffer());
const { Level } = await importSource("level/level");

function assertNear(actual, expected, tolerance) {
  const isNear = expected.every((value, nth) => Math.abs(actual[nth] - value) <= tolerance);
  assert.ok(isNear, `${actual} is not ${expected}`);
}

test("the server tells floors apart", async (t) => {
  const game = await play(t, writeLoft(t), "--paused");
  const covers = async (ceiling) => {
    const { members } = await game.view({ ceiling });
    return [BELOW, ABOVE].map((nth) => Math.floor(members[nth * 12 + 10] / 60));
  };
  assert.deepEqual(
    [await covers(4), await covers(3.9)],
    [
      [1, 0],
      [0, 2],
    ],
  );

  await game.act({ do: "fill", material: "wall", areas: [[12, 3, 6, 13, 5, 7]] });
  await game.act({ do: "select", population: CLIMBER, slot: 0 });
  await game.step(30);
  const level = new Level(await bytesOf(game, "level"));
  const cells = await bytesOf(game, "terrain");
  const materialAt = (y) => cells[level.topFloor(level.columnAt(12.5, 6.5), y)];
  assert.deepEqual([cells.length, materialAt(4), materialAt(0)], [level.floorHeights.length, 1, 0]);

  const { arrays } = await game.view();
  const lastCorner = [3, 2, 1].map((back) => arrays.readFloatLE(arrays.length - back * 4));
  assertNear(lastCorner, [18, 4, 8], 1);

  /** The heights of the 3D view's arrows at one spot in the loft's quarter. They are its last table. */
  const arrowHeights = async (ceiling) => {
    const query = { air: 1, x0: 0, z0: 0, x1: 20, z1: 20, field_spacing: 2, ceiling };
    const floats = new Float32Array(Uint8Array.from((await game.view(query)).arrays).buffer);
    const start = [10, 4, 3, 16, 13, 73].reduce((at, width) => at + 1 + floats[at] * width, 0);
    return Array.from({ length: floats[start] }, (_, nth) => floats.subarray(start + 1 + nth * 7))
      .filter(([x, , z]) => Math.hypot(x - 16, z - 4) < 1)
      .map(([, y]) => Math.round(y) + 0);
  };
  assert.deepEqual([await arrowHeights(9), await arrowHeights(2)], [[4, 0], [0]]);
});

test("few boxes cover every solid of a hilly level once, at the height of its floor", async (t) => {
  const hill = (x) => 2 * Math.sin(x / 3);
  const strips = Array.from({ length: 40 }, (_, x) => [x, 0, x + 1, 40, hill(x), hill(x + 1)]);
  const steps = Array.from({ length: 12 }, (_, n) => [5 + n / 2, 8, 5.5 + n / 2, 30, 5 + n / 5]);
  const scene = writeFiles(t, {
    "hills.obj": meshOf([...strips, ...steps, [11, 5, 30, 33, 7.4]]),
    "hills.scene.json": {
      map: { file: "hills.obj" },
      actors: [{ name: "a", position: [2, 1, 2] }],
    },
  });
  const level = new Level(await bytesOf(await play(t, scene, "--paused"), "level"));
  const { BOX_FLOATS, solidBoxes, toleranceOf } = await importSource("level/boxes");
  const boxes = solidBoxes(level);
  const tops = Array.from({ length: level.width * level.depth }, () => []);
  for (let at = 0; at < boxes.length; at += BOX_FLOATS) {
    const [x0, z0, x1, z1, top, alongX, alongZ] = boxes.subarray(at);
    for (let z = z0 + level.cellSize / 2; z < z1; z += level.cellSize)
      for (let x = x0 + level.cellSize / 2; x < x1; x += level.cellSize)
        tops[level.columnAt(x, z)].push(
          top + (x - (x0 + x1) / 2) * alongX + (z - (z0 + z1) / 2) * alongZ,
        );
  }
  tops.forEach((heights, column) => {
    assert.equal(heights.length, level.solids.first[column + 1] - level.solids.first[column]);
    for (const floor of level.floorHeights.subarray(
      level.firstFloor[column],
      level.firstFloor[column + 1],
    ))
      assert.ok(heights.some((top) => Math.abs(top - floor) <= toleranceOf(level) + 1e-4));
  });
  assert.ok(
    boxes.length / BOX_FLOATS < level.solids.low.length / 100,
    `${boxes.length / BOX_FLOATS} boxes`,
  );
});

test("clicks land on the floor that is shown, in 3D and on the map", async (t) => {
  const game = await play(t, writeLoft(t), "--paused");
  const { page, errors } = await openPage(t, game.url, { width: 900, height: 520 });
  page.on("console", (line) => /WebGL:|GL_INVALID/.test(line.text()) && errors.push(line.text()));
  const view = await page.getByLabel("World").boundingBox();
  const middle = [view.x + view.width / 2, view.y + view.height / 2];
  const ceiling = page.getByLabel("Ceiling", { exact: true });
  const cutAt = async (metres) => {
    await page.getByLabel("Hide the floors above").fill(String(metres));
    await ceiling.getByText(metres < 4 ? `${metres}.0 m` : "all").waitFor();
  };
  const clickUntil = async (what, check, [right, down] = [0, 0]) => {
    await page.mouse.click(middle[0] + right, middle[1] + down);
    return until(what, async () => check(await game.frame()));
  };
  const selects = (population) =>
    clickUntil(`${population} is selected`, ({ member }) => member?.population === population);
  const sounds = (y) =>
    clickUntil(
      `a noise is at ${y} m`,
      ({ noises }) => Math.abs(noises.at(-1)?.position[1] - y) < 0.02,
      [12, 12],
    );
  await page.getByLabel("Legend").getByText("cut through").waitFor();
  await ceiling.getByText("all").waitFor();

  // Following the upper actor from straight above leaves both in the middle of either view.
  await game.act({ do: "select", population: ABOVE, slot: 0 });
  await page.keyboard.press("c");
  await page.keyboard.press("b");
  await ceiling.getByText(/^5\.\d m$/).waitFor();
  for (let presses = 0; presses < 5; presses++) await page.keyboard.press("u");
  for (const shown of ["cut through", "no floor"]) {
    await page.getByLabel("Legend").getByText(shown).waitFor();
    await cutAt(2);
    await page.keyboard.press("i");
    await selects(BELOW);
    await page.keyboard.press("n");
    await sounds(0);
    await cutAt(4);
    await sounds(4);
    await page.keyboard.press("i");
    await selects(ABOVE);
    await page.keyboard.press("d");
  }

  await page.getByLabel("Legend").getByText("cut through").waitFor();
  await page.keyboard.press("w");
  const fill = await clickUntil(
    "a fill waits",
    ({ waiting_fills: fills }) => fills.length && fills,
    [-60, 0],
  );
  assert.ok(fill[1] > 2 && fill[1] < 4 && fill[4] > 4, `${fill} is not round the loft`);
  await page.keyboard.press("c");
  await cutAt(2);
  await page.keyboard.press("m");
  const waiting = (await game.frame()).waiting_commands;
  await clickUntil("the move waits", (frame) => frame.waiting_commands > waiting, [-30, 0]);
  assertNear([(await game.step(1)).member.body.position[1]], [0], 0.02);
  await game.act({ do: "select", population: CLIMBER, slot: 0 });
  await page.keyboard.press("g");
  await clickUntil("the goal waits", (frame) => frame.waiting_commands, [-30, 0]);
  assertNear((await game.step(30)).member.body.destination, [14, 0, 5], 1.5);
  assert.deepEqual(errors, []);
});

test("a door is clicked open and shut, and a member is shown on its ladder", async (t) => {
  const scene = writeLoft(t, {
    links: [{ kind: MARKUP, from: [14, 0, 11], to: [14, 4, 9], seconds: 5 }],
    doors: [{ name: "hatch", area: [14, 3, 4, 16, 5, 4.5] }],
  });
  const game = await play(t, scene, "--paused");
  await game.act({ do: "select", population: CLIMBER, slot: 0 });
  await game.act({ do: "fill", material: "wall", areas: [[3, 0, 4, 4]] });
  await until(
    "the climber is on the ladder",
    async () => (await game.step(20)).member.body.link === 0,
  );
  const { page, errors } = await openPage(t, game.url, { width: 900, height: 520 });
  await page.getByText("crossing").waitFor();
  await page.getByRole("tabpanel").getByText(MARKUP).waitFor();
  assert.equal(await page.locator("img").count(), 0);

  // The upper actor stands just in front of the door, so following it brings that to the middle.
  await game.act({ do: "select", population: ABOVE, slot: 0 });
  await page.getByText("crossing").waitFor({ state: "detached" });
  const view = await page.getByLabel("World").boundingBox();
  const key = page.getByLabel("Links and doors");
  await page.keyboard.press("c");
  await page.keyboard.press("q");
  for (const [state, after] of [
    [2, "open doors"],
    [1, "shut doors"],
  ]) {
    await page
      .getByLabel("Legend")
      .getByText(state === 2 ? "cut through" : "no floor")
      .waitFor();
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await page.mouse.click(view.x + view.width / 2, view.y + view.height / 2 - 24);
    await until("the command waits", async () => (await game.frame()).doors[0] === state);
    await game.step(1);
    await key.getByText(after).waitFor();
    await page.keyboard.press("d");
  }
  assert.match((await game.act({ do: "door", door: 1, open: true })).message, /no door 1/);
  assert.deepEqual(errors, []);
});

test("a recording shows its level", async (t) => {
  const scene = writeLoft(t);
  const recording = join(dirname(scene), "loft.rec");
  execFileSync(myriad, ["run", scene, "--ticks", "5", "--record", recording]);
  const [live, played] = [await play(t, scene, "--paused"), await play(t, recording, "--paused")];
  for (const path of ["level", "terrain"])
    assert.deepEqual(await bytesOf(played, path), await bytesOf(live, path));
  assert.equal((await played.view({ air: 1 })).head.has_air, true);
});

test("a long list of fields starts short, and any of them can be shown", async (t) => {
  const actors = Array.from({ length: 12 }, (_, nth) => ({
    name: `a${nth}`,
    brain: "climber.brain.json",
    position: [1 + nth * 1.5, 0, 18],
    goal: [1.5 + (nth % 4) * 5.5, 0, 5 + Math.floor(nth / 4) * 5],
    speed: 0.1,
  }));
  const game = await play(t, writeLoft(t, { actors }), "--paused");
  const { fields } = await game.step(30);
  const { slot } = fields.findLast(({ followers }) => followers === 1);
  const { page, errors } = await openPage(t, game.url, { width: 900, height: 520 });
  await page.getByRole("tab", { name: "Statistics" }).click();
  const rows = page.getByLabel("Fields", { exact: true }).locator("tbody tr");
  await rows.first().waitFor();
  assert.equal(await rows.count(), 8);
  await page.getByRole("button", { name: `Show all ${fields.length}` }).click();
  await page.getByRole("button", { name: `Show field ${slot}` }).click();
  await page.getByLabel("Shown field").getByText(`Field ${slot}`).waitFor();
  assert.deepEqual(errors, []);
});
