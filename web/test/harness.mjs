// Starts programs that serve the inspector, and opens their page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const myriad = process.env.MYRIAD;

/** A copy of the crowd sample, which the test may write to. */
export function copySample(test) {
  const folder = mkdtempSync(join(tmpdir(), "myriad-"));
  cpSync(new URL("../../samples/crowd", import.meta.url), folder, { recursive: true });
  test.after(() => rmSync(folder, { recursive: true }));
  return {
    folder,
    scene: join(folder, "crowd.scene.json"),
    brain: join(folder, "crowd.brain.json"),
  };
}

export async function until(what, check) {
  for (const deadline = Date.now() + 60000; Date.now() < deadline; await sleep(25)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${what}`);
}

/** The program must print its address first, and exit with 0 when interrupted. */
export async function serve(test, program, ...options) {
  const child = spawn(program, options, { stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  test.after(async () => {
    child.kill("SIGINT");
    const [status] = await exited;
    if (status !== 0) throw new Error(`${program} ended with ${status}: ${errors}`);
  });
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const url = new URL(line);
  const api = (path) =>
    `${url.origin}/api/${path}${path.includes("?") ? "&" : "?"}${url.searchParams}`;
  const get = async (path) => (await fetch(api(path))).json();
  const act = async (action) =>
    (await fetch(api("action"), { method: "POST", body: JSON.stringify(action) })).json();
  /** A frame, its members, and the arrays that follow them. */
  const view = async (query = {}) => {
    const response = await fetch(api(`frame?${new URLSearchParams(query)}`));
    const bytes = Buffer.from(await response.arrayBuffer());
    const end = 4 + bytes.readUInt32LE();
    const head = JSON.parse(bytes.subarray(4, end));
    const members = head.populations.reduce((sum, { live }) => sum + live, 0);
    return {
      head,
      members: bytes.subarray(end, end + members * 12),
      arrays: bytes.subarray(end + members * 12),
    };
  };
  const frame = async () => (await view()).head;
  const settle = (tick) =>
    until(`tick ${tick}`, async () => {
      const now = await frame();
      return now.tick === tick && now.seeking === null && now;
    });
  const step = async (ticks) => {
    const { tick } = await frame();
    await act({ do: "step", ticks });
    return settle(tick + ticks);
  };
  return { url, api, get, act, view, frame, settle, step };
}

export const play = (test, ...options) => serve(test, myriad, "play", "--no-open", ...options);

/** `errors` gathers the console's errors, and uncaught ones. */
export async function openPage(test, url, viewport = { width: 1280, height: 720 }) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  test.after(() => browser.close());
  const page = await browser.newPage({ viewport });
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  await page.goto(String(url));
  await page.getByLabel("Timeline").waitFor();
  return { page, errors };
}

export const shows = (locator, pattern) =>
  until(`${locator} shows ${pattern}`, async () => pattern.test(await locator.textContent()));

/** How many pixels of a screenshot of the world view are near a colour. */
export async function countPixels(page, colour) {
  const png = await page.screenshot({ clip: { x: 60, y: 240, width: 700, height: 400 } });
  return page.evaluate(
    async ([bytes, wanted]) => {
      const image = await createImageBitmap(
        new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))]),
      );
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4)
        count += wanted.every((channel, nth) => Math.abs(data[at + nth] - channel) < 12);
      return count;
    },
    [png.toString("base64"), colour],
  );
}
