// The page in Chromium, as a user meets it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { copySample, countPixels, openPage, play, shows, until } from "./harness.mjs";
import { MARKUP, PUSHED, playYard, startSteering, WARY } from "./yard.mjs";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const tickOf = async (page) =>
  Number((await page.getByLabel("Tick", { exact: true }).textContent()).replace(",", ""));

async function runSeconds(page, seconds) {
  const tick = (await tickOf(page)) + seconds * 60;
  for (let done = 0; done < seconds; done++) await page.keyboard.press("Shift+ArrowRight");
  await until(`tick ${tick}`, async () => (await tickOf(page)) === tick);
}

test("grow, make a noise, ask why, edit the brain and go back", async (t) => {
  const sample = copySample(t);
  const scene = JSON.parse(readFileSync(sample.scene, "utf8"));
  writeFileSync(
    sample.scene,
    JSON.stringify({ ...scene, events: [], actors: scene.actors.slice(0, 1) }),
  );
  const game = await play(t, sample.scene, "--paused");
  const { page, errors } = await openPage(t, game.url);
  const members = page.getByLabel("Members of crowd");
  await page.getByLabel("Speed").selectOption("4");
  await runSeconds(page, 1);
  await shows(members, /^100$/);
  await button(page, "1,000").click();
  await runSeconds(page, 1);
  await shows(members, /^1,000$/);
  await until(
    "patrols are drawn in blue",
    async () => (await countPixels(page, [76, 141, 255])) > 1500,
  );

  const square = { x: 403, y: 345 };
  await page.mouse.click(square.x, square.y);
  await shows(page.getByLabel("State", { exact: true }), /patrol/);
  await until("it has a yellow outline", async () => (await countPixels(page, [255, 230, 0])) > 30);
  await page.keyboard.press("n");
  await page.mouse.click(square.x, square.y);
  await runSeconds(page, 1);
  await shows(
    page.getByLabel("History"),
    /patrol → investigate because noise_heard \(noise_heard\s=\s1\)/,
  );
  await shows(page.getByLabel("Reason"), /→ (investigate|search) because/);

  await page.getByRole("tab", { name: "Graph" }).click();
  await page.locator(".state-box.lit").waitFor();
  await page.getByRole("tab", { name: "Editor" }).click();
  const status = page.getByLabel("Editor status");
  await page
    .locator(".cm-line", { hasText: '"parameters"' })
    .getByText("4", { exact: true })
    .dblclick();
  await page.keyboard.type("x");
  await shows(status, /^Line 4: /);
  await page.locator(".cm-lintRange-error").waitFor();
  await page.keyboard.press("Backspace");
  await page.keyboard.type("9");
  await button(page, "Apply").click();
  await shows(status, /Runs from the next tick, and not saved yet/);
  await page.getByLabel("search_seconds slider").fill("6");
  await button(page, "Save").click();
  await shows(status, /, and saved/);
  assert.match(readFileSync(sample.brain, "utf8"), /"search_seconds": 6 /);
  await page.getByRole("tab", { name: "Member" }).click();
  await runSeconds(page, 1);
  await shows(page.getByLabel("Parameters"), /search_seconds\s*default\s*6/);

  await page.getByLabel("Timeline").fill("30");
  await until("it is back", async () => (await tickOf(page)) === 30);
  await shows(members, /^100$/);
  await button(page, "Play").click();
  await until("it has run on", async () => (await tickOf(page)) > 250);
  await shows(members, /^100$/);
  await page.getByRole("tab", { name: "Statistics" }).click();
  await shows(page.getByLabel("Budgets"), /decisions\d+ of 128/);
  await page.getByRole("tab", { name: "Table" }).click();
  await page.getByLabel("Filter").fill("slot < 7");
  await shows(page.locator(".foot"), /^7 rows/);
  assert.deepEqual(errors, []);
});

test("names from files stay text, and walls can be painted", async (t) => {
  const sample = copySample(t);
  const name = '<img src=x onerror="throw 1">';
  const inner = { type: "machine", states: { [name]: { do: { type: "patrol", name } } } };
  writeFileSync(
    sample.brain,
    JSON.stringify({
      parameters: {},
      root: { type: "machine", states: { [name]: { do: inner } } },
    }),
  );
  writeFileSync(
    sample.scene,
    JSON.stringify({
      map: { size: [40, 30] },
      populations: [{ name, count: 5, brain: "crowd.brain.json" }],
    }),
  );
  const game = await play(t, sample.scene);
  const { page, errors } = await openPage(t, game.url);
  await page.getByRole("tab", { name: "Table" }).click();
  await page.locator("tbody tr").first().click();
  for (const tab of ["Member", "Graph", "Editor", "Table", "Statistics"]) {
    await page.getByRole("tab", { name: tab }).click();
    await shows(page.getByRole("tabpanel"), /<img src=x/);
    assert.equal(await page.locator("img").count(), 0);
  }
  const wall = [73, 82, 99];
  assert.ok((await countPixels(page, wall)) < 500);
  await button(page, "Paint terrain").click();
  await page.mouse.move(200, 400);
  await page.mouse.down();
  await page.mouse.move(500, 400);
  await page.mouse.up();
  await until("the wall is drawn", async () => (await countPixels(page, wall)) > 5000);
  assert.deepEqual(errors, []);
});

test("materials are drawn and painted, and fields and steering are shown", async (t) => {
  const game = await playYard(t);
  await game.step(1);
  const { page, errors } = await openPage(t, game.url);
  const drawn = (what, colour, least) =>
    until(`${what} is drawn`, async () => (await countPixels(page, colour)) > least);

  await startSteering(game, PUSHED);
  await shows(page.getByLabel("Forces"), /seek2\.007\.4\d.*flee1\.00.*sum, capped4\.472\.2\d5\.00/);
  const seek = [76, 141, 255];
  await drawn("the force of seek", seek, 150);
  await page.keyboard.press("a");
  await until("it is hidden", async () => (await countPixels(page, seek)) < 100);
  await startSteering(game, WARY);
  await shows(page.getByLabel("Headings"), /0° masked0\.900\.6\d45° chosen/);
  await drawn("danger", [231, 85, 86], 300);

  await page.keyboard.press("v");
  await shows(page.getByLabel("Shown field"), /Field 0.*to 35\.5, 4\.5/);
  await game.step(60);
  await shows(page.getByLabel("Shown field"), /Field 0ready/);
  await page.getByRole("tab", { name: "Statistics" }).click();
  await shows(page.getByLabel("Fields", { exact: true }), /1 of 255 in use.*1 m, diggingready1/);
  await game.act({ do: "fill", material: "wall", areas: [[20, 4, 21, 6]] });
  await game.step(6);
  await drawn("the part that awaits repair", [110, 62, 93], 5000);
  await page.keyboard.press("v");

  await page.keyboard.press("w");
  await shows(page.getByLabel("Materials"), /lavadanger 1<img src=x/);
  await page.getByLabel("Material", { exact: true }).selectOption(MARKUP);
  assert.equal(await page.locator("img").count(), 0);
  await page.getByLabel("Material", { exact: true }).selectOption("lava");
  const lava = [132, 44, 31];
  await drawn("lava", lava, 3000);
  const before = await countPixels(page, lava);
  await page.mouse.move(100, 290);
  await page.mouse.down();
  await page.mouse.move(300, 290);
  await page.mouse.up();
  await drawn("the waiting fill", lava, before + 3000);
  const lavaCells = async () =>
    new Uint8Array(await (await fetch(game.api("terrain"))).arrayBuffer()).filter(
      (cell) => cell === 3,
    ).length;
  assert.equal(await lavaCells(), 36);
  await game.step(1);
  assert.ok((await lavaCells()) > 50);
  assert.deepEqual(errors, []);
});
