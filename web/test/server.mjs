// Whom the server answers, and what it puts up with.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { myriad, play, until } from "./harness.mjs";

async function statusOf(url, options = {}) {
  const [response] = await once(
    request(url, { agent: false, ...options }).end(options.body),
    "response",
  );
  response.resume();
  return response.statusCode;
}

test("only its own page is answered", async (t) => {
  const { url, api, frame } = await play(t, "crowd");
  assert.match(String(url), /^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{32}$/);
  assert.notEqual((await play(t, "crowd")).url.search, url.search);
  const nearMiss = String(url).slice(0, -1);
  for (const address of [
    url.origin,
    `${url.origin}/api/status`,
    nearMiss,
    `${nearMiss}x`,
    `${url}0`,
  ])
    assert.equal(await statusOf(address), 403, address);
  const pause = { method: "POST", body: '{"do": "pause"}' };
  for (const headers of [
    { Host: "example.com" },
    { Host: `example.com:${url.port}` },
    { Origin: "http://example.com" },
    { Origin: "null" },
    { Origin: "http://127.0.0.1:1" },
    { Origin: `${url.origin}.example.com` },
  ]) {
    assert.equal(await statusOf(url, { headers }), 403);
    assert.equal(await statusOf(api("action"), { ...pause, headers }), 403);
  }
  assert.equal((await frame()).is_paused, false);
  assert.equal(
    await statusOf(url, {
      headers: { Host: `localhost:${url.port}`, Origin: `http://localhost:${url.port}` },
    }),
    200,
  );
  assert.equal(await statusOf(api("action")), 405);
  assert.equal(await statusOf(url, { method: "PUT" }), 405);
  assert.equal(await statusOf(`${url.origin}/CMakeLists.txt${url.search}`), 404);
});

test("it listens on loopback alone", { skip: process.platform !== "linux" }, async (t) => {
  const { url } = await play(t, "crowd");
  const port = Number(url.port).toString(16).toUpperCase().padStart(4, "0");
  assert.match(
    readFileSync("/proc/net/tcp", "utf8"),
    new RegExp(`0100007F:${port} 00000000:0000 0A`),
  );
});

test("a port in use gives a clear message", async (t) => {
  const { url } = await play(t, "crowd");
  const { status, stderr } = spawnSync(myriad, ["play", "crowd", "--no-open", "--port", url.port], {
    encoding: "utf8",
  });
  assert.equal(status, 2);
  assert.match(stderr, new RegExp(`port ${url.port} is in use`));
});

test("slow, dead and malformed clients leave the game running", async (t) => {
  const { url, api, get } = await play(t, "crowd");
  const head = (method, path) =>
    `${method} /api/${path}${url.search} HTTP/1.1\r\nHost: ${url.host}\r\n`;
  const texts = [
    "",
    "\0\xff\r\n\r\n",
    "GET /",
    `GET /${"x".repeat(70000)}`,
    head("GET", "frame"),
    `${head("GET", "frame")}\r\n`.repeat(200),
    `${head("POST", "action")}Content-Length: 900\r\n\r\n{`,
    `${head("POST", "action")}Content-Length: -5\r\n\r\n`,
    `${head("POST", "action")}Content-Length: 99999999999\r\n\r\n`,
    `${head("POST", "action")}Transfer-Encoding: chunked\r\n\r\nzz\r\n`,
  ];
  const sockets = [...texts, ...texts].map((text, nth) => {
    const socket = connect(url.port, url.hostname).on("error", () => {});
    socket.write(text, () => nth < texts.length && socket.destroy());
    return socket;
  });
  const { ticks } = await get("status");
  await until("it has run on", async () => (await get("status")).ticks > ticks + 30);
  for (const socket of sockets) socket.destroy();
  for (const body of ["", "{", "[]", '{"do": 1}', '{"do": "nothing"}', "[".repeat(9999)])
    assert.equal(await statusOf(api("action"), { method: "POST", body }), 400);
});

test("any action with any values is answered", async (t) => {
  const { act, api, get } = await play(t, "crowd");
  const names =
    "play pause step speed seek restart open select break resize noise move fill retire respawn parameter check apply".split(
      " ",
    );
  const keys =
    "ticks speed tick scene count point reach slot population state who loudness areas material name value document text".split(
      " ",
    );
  const values = [
    0,
    1,
    3,
    3,
    -1,
    0.5,
    40,
    1e30,
    null,
    true,
    "",
    "flee",
    "anybody",
    "wall",
    "search_seconds",
    [],
    [60, 40],
    [1e9, 0],
    [[1, 1, 9, 9]],
    [[9, 9, 1, 1]],
    {},
  ];
  let seed = 7;
  const pick = (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
  let accepted = 0;
  for (let round = 0; round < 600; round++) {
    const problem = await act({
      ...Object.fromEntries(keys.map((key) => [key, pick(values)])),
      do: pick(names),
    });
    assert.ok(problem === null || problem.message.length > 0);
    accepted += problem === null;
    const query = new URLSearchParams({
      population: pick(values),
      filter: `${pick(keys)}${pick(["<", " = ", "!", " "])}${pick(values)}`,
      sort: pick(keys),
      x1: pick(values),
      z1: 99,
    });
    assert.equal(
      await statusOf(api(`${pick(["rows", "frame", "samples", "world"])}?${query}`)),
      200,
    );
  }
  assert.ok(accepted > 100);
  assert.equal((await get("status")).allocations_while_stepping, 0);
});
