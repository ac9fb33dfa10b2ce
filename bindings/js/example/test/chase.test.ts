// Opens the example in Chromium. Run `npm run build` first.
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "playwright-core";
import type { Camera, InstancedMesh, Scene } from "three";
import { createServer, preview } from "vite";

type Place = [x: number, y: number, z: number];

declare const seen: { draw(): void; camera?: Camera; crowd?: InstancedMesh };

const viewport = { width: 480, height: 270 };
const address = { host: "127.0.0.1", port: 0 };

/**
 * Runs in the page, ahead of its own code. A frame of 50,000 takes many seconds in software, so
 * frames come only on request, and the crowd is hidden until the test wants a picture.
 */
function watch(): void {
  const waiting: FrameRequestCallback[] = [];
  const draw = () => {
    for (const callback of waiting.splice(0)) callback(performance.now());
  };
  // three.js announces each scene to its developer tools.
  const tools = new EventTarget();
  tools.addEventListener("observe", (event) => {
    const scene: Scene = (event as CustomEvent).detail;
    if (!scene.isScene) return;
    scene.onBeforeRender = (_renderer, _scene, camera) => {
      seen.camera = camera;
      if (seen.crowd) return;
      seen.crowd = scene.getObjectByProperty("isInstancedMesh", true) as InstancedMesh;
      seen.crowd.visible = false;
    };
  });
  Object.assign(window, {
    seen: { draw },
    __THREE_DEVTOOLS__: tools,
    requestAnimationFrame: (callback: FrameRequestCallback) => waiting.push(callback),
  });
}

async function open(t: TestContext, url: string | undefined) {
  assert.ok(url);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport });
  const errors: string[] = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  await page.addInitScript(watch);
  await page.goto(url);

  async function until(what: string, check: () => Promise<boolean>): Promise<void> {
    for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(500)) {
      await page.evaluate(() => seen.draw());
      assert.deepEqual(errors, []);
      if (await check()) return;
    }
    assert.fail(`gave up waiting until ${what}`);
  }
  await until("there are 50,000", () => page.evaluate(() => seen.crowd?.count === 50_000));
  return { page, errors, until };
}

async function pointAt(page: Page, place: Place): Promise<void> {
  const { x, y } = await page.evaluate((at) => {
    const camera = seen.camera as Camera;
    return camera.position
      .clone()
      .set(...at)
      .project(camera);
  }, place);
  await page.mouse.move(((1 + x) / 2) * viewport.width, ((1 - y) / 2) * viewport.height);
}

/** From the instances' matrices: their mean distance, and how many are near on that floor. */
function survey(page: Page, place: Place) {
  return page.evaluate(([x, y, z]) => {
    const { count, instanceMatrix } = seen.crowd as InstancedMesh;
    const { array } = instanceMatrix;
    const found = { distance: 0, near: 0 };
    for (let at = 12; at < 16 * count; at += 16) {
      const distance = Math.hypot(array[at] - x, array[at + 2] - z);
      found.distance += distance / count;
      if (distance < 10 && Math.abs(array[at + 1] - y) < 0.1) found.near++;
    }
    return found;
  }, place);
}

async function chase({ page, until }: Awaited<ReturnType<typeof open>>, place: Place) {
  const before = await survey(page, place);
  await pointAt(page, place);
  await until(`the crowd gathers at ${place}`, async () => {
    const { distance, near } = await survey(page, place);
    return distance < before.distance - 2 && near > before.near + 200;
  });
}

/** Draws that many members, and counts the orange pixels. */
function drawMembers(members: number): number {
  const crowd = seen.crowd as InstancedMesh;
  crowd.visible = true;
  crowd.onBeforeRender = () => {
    crowd.count = members;
  };
  seen.draw();
  const canvas = document.querySelector("canvas") as HTMLCanvasElement;
  const { width, height } = canvas;
  const copy = new OffscreenCanvas(width, height).getContext("2d");
  copy?.drawImage(canvas, 0, 0);
  const pixels = copy?.getImageData(0, 0, width, height).data ?? [];
  let count = 0;
  for (let at = 0; at < pixels.length; at += 4) if (pixels[at] > pixels[at + 2] + 40) count++;
  return count;
}

test("in the bundle, the crowd climbs to a pointer on the deck, and is drawn", async (t) => {
  const server = await preview({ preview: address });
  t.after(() => server.close());
  const opened = await open(t, server.resolvedUrls?.local[0]);
  await chase(opened, [0, 8, -5]);
  assert.equal(await opened.page.evaluate(drawMembers, 0), 0);
  const pixels = await opened.page.evaluate(drawMembers, 3000);
  assert.ok(pixels > 200, `members cover ${pixels} pixels`);
  assert.deepEqual(opened.errors, []);
});

test("from the dev server, the crowd gathers at a pointer on the ground", async (t) => {
  const server = await createServer({ server: address, logLevel: "warn" });
  t.after(() => server.close());
  await server.listen();
  const opened = await open(t, server.resolvedUrls?.local[0]);
  await chase(opened, [-65, 0, 55]);
  assert.deepEqual(opened.errors, []);
});
