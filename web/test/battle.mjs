// The battle, played from the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { countPixels, openPage, play, shows, until } from "./harness.mjs";

const GROUP_COLOUR = [0xc9, 0xa7, 0xff];

test("a dragged box selects, a click orders, and a member's group is drawn", async (t) => {
  const { url, step, get, act, view: look } = await play(t, "battle", "--paused");
  await step(30);
  const { page, errors } = await openPage(t, url);
  const view = await page.getByLabel("World").boundingBox();
  const at = (right, down) => [view.x + view.width * right, view.y + view.height * down];
  await page.getByRole("button", { name: "March" }).click();
  await page.mouse.move(...at(0.25, 0.3));
  await page.mouse.down();
  await page.mouse.move(...at(0.75, 0.4), { steps: 3 });
  await page.mouse.up();
  await until("some are selected", async () => (await get("status")).game.selected > 100);
  const { selected } = (await get("status")).game;
  assert.ok(selected < 600);

  await page.mouse.click(...at(0.3, 0.7));
  const ordered = async () => {
    await step(10);
    const { groups } = (await look({ routes: 1, x0: 0, z0: 0, x1: 200, z1: 240 })).head;
    return groups.find(({ count }) => count === selected);
  };
  await until("the selection is a group", async () => (await ordered())?.status === "marching");
  const group = await ordered();
  assert.equal(group.slots.length, selected);
  assert.ok(group.route.at(-1)[2] > group.position[2] + 40);

  await act({ do: "select", point: group.position, reach: 20 });
  await shows(page.locator("body"), RegExp(`group ${group.number}marching`));
  await until("its group is drawn", async () => (await countPixels(page, GROUP_COLOUR)) > 50);
  assert.deepEqual(errors, []);
});
