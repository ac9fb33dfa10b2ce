// A Vite project with no configuration, whose page and worker must agree with Node.
import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync } from "node:fs";
import test from "node:test";
import { Worker } from "node:worker_threads";
import { chromium } from "playwright-core";
import { build, createServer, preview } from "vite";
import { simulate } from "./site/simulate.js";

cpSync("test/site", "site", { recursive: true });
const project = { root: "site", logLevel: "error" } as const;
const loopback = { host: "127.0.0.1", port: 0 };
const expected = await simulate();

async function visit(url = ""): Promise<void> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  });
  try {
    const page = await browser.newPage();
    const failure = new Promise((_, reject) => page.on("pageerror", reject));
    await page.goto(url);
    for (const id of ["page", "worker"]) {
      const text = page.textContent(`#${id}:not(:empty)`, { timeout: 120_000 });
      assert.equal(await Promise.race([text, failure]), expected);
    }
  } finally {
    await browser.close();
  }
}

test("it runs from Vite's dev server", async (t) => {
  const server = await createServer({ ...project, server: loopback });
  t.after(() => server.close());
  await server.listen();
  await visit(server.resolvedUrls?.local[0]);
});

test("it runs from Vite's build", async (t) => {
  await build(project);
  const server = await preview({ ...project, preview: loopback });
  t.after(() => server.close());
  await visit(server.resolvedUrls?.local[0]);
});

test("it runs in a worker of Node's", async () => {
  const code = `import(${JSON.stringify(new URL("./site/simulate.js", import.meta.url))})
    .then(async ({ simulate }) => require("node:worker_threads").parentPort.postMessage(await simulate()))`;
  assert.deepEqual(await once(new Worker(code, { eval: true }), "message"), [expected]);
});
