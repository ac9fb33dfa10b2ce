// The siege, played from the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, play, until } from "./harness.mjs";

const MONSTERS = 4;

test("the controls build and call waves, and a monster shows its context map", async (t) => {
  const { url, step, frame, get, act } = await play(t, "siege", "--paused");
  await step(2);
  const { page, errors } = await openPage(t, url);
  const view = await page.getByLabel("World").boundingBox();
  const rings = async () => (await frame()).game.graphics.length;
  const before = await rings();
  await page.getByRole("button", { name: "Turret" }).click();
  await page.mouse.click(view.x + view.width * 0.3, view.y + view.height * 0.7);
  await until("the turret is drawn", async () => (await rings()) === before + 1);

  await page.getByRole("button", { name: "Call a wave" }).click();
  await until("a wave is called", async () => (await get("status")).game.waves === 1);
  assert.equal((await step(30)).populations[MONSTERS].live, 4);
  await act({ do: "select", population: MONSTERS, slot: 0 });
  const { member } = await step(30);
  assert.equal(member.steering.context.interest.length, 16);
  await page.getByText("targeting / core").waitFor();
  assert.deepEqual(errors, []);
});
