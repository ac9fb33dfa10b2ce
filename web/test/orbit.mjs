// The 3D view, on the birds sample.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, play, until } from "./harness.mjs";

/** Run in the page: whether the strokes over the view have the selection's yellow in its middle. */
function isRingInMiddle() {
  const canvas = document.querySelector("canvas.above");
  const [left, top] = [canvas.width / 2 - 24, canvas.height / 2 - 24];
  const { data } = canvas.getContext("2d").getImageData(left, top, 48, 48);
  return data.some(
    (red, at) => at % 4 === 0 && red > 240 && data[at + 1] > 210 && data[at + 2] < 30,
  );
}

test("a bird is followed, picked and scared in 3D, and the map still shows", async (t) => {
  const { url, step, frame, act } = await play(t, "birds", "--paused");
  await step(30);
  await act({ do: "select", population: 0, slot: 7 });
  const { position } = (await frame()).member.body;
  const { page, errors } = await openPage(t, url, { width: 900, height: 440 });
  page.on(
    "console",
    (message) => /WebGL:|GL_INVALID/.test(message.text()) && errors.push(message.text()),
  );
  const legend = page.getByLabel("Legend");
  await legend.getByLabel("Perches").getByText("free600").waitFor();
  const view = await page.getByLabel("World").boundingBox();
  const middle = [view.x + view.width / 2, view.y + view.height / 2];

  // Following puts the bird in the middle, and from high above no obstacle hides it.
  await page.keyboard.press("c");
  await page.mouse.move(middle[0], middle[1] - 100);
  await page.mouse.down();
  await page.mouse.move(...middle);
  await page.mouse.up();
  await page.keyboard.press("j");
  await page.mouse.wheel(0, 700);
  await until("the bird is ringed", () => page.evaluate(isRingInMiddle));
  await act({ do: "select" });
  await page.getByText("Nobody is selected").waitFor();
  await page.mouse.click(...middle);
  await page.getByText("slot 7,").waitFor();

  await page.getByRole("button", { name: "Scare" }).click();
  await page.mouse.click(...middle);
  const noise = await until("the noise waits", async () => (await frame()).noises[0]);
  assert.deepEqual(noise.position, position);
  await step(5);
  await page.getByLabel("State", { exact: true }).getByText("scatter").waitFor();

  await page.getByRole("button", { name: "camera focus" }).click();
  await page.getByRole("button", { name: "camera focus", pressed: true }).waitFor();
  await page.keyboard.press("t");
  await legend.getByLabel("Tiers").waitFor();

  await page.keyboard.press("d");
  await page.getByRole("button", { name: "Paint terrain" }).waitFor();
  await until("the bird is ringed on the map", () => page.evaluate(isRingInMiddle));
  assert.equal(await legend.getByLabel("Perches").count(), 0);
  assert.deepEqual(errors, []);
});
