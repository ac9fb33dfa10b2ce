// Whom the server answers, what it puts up with, and what it tells of fields and steering.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { myriad, play, until } from "./harness.mjs";
import { MARKUP, PUSHED, playYard, startSteering, WALKER, WARY } from "./yard.mjs";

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

/** Requests whose bodies come at ten bytes a second. Each notes the status of its answer. */
function trickle(t, url, count, target, opening = "") {
  return Array.from({ length: count }, () => {
    const socket = connect(url.port, url.hostname).on("error", () => {});
    const client = { status: null, socket };
    const timer = setInterval(() => socket.write(" "), 100);
    socket.once("data", (bytes) => {
      client.status = Number(String(bytes).split(" ")[1]);
    });
    socket.on("close", () => clearInterval(timer));
    socket.write(
      `${target} HTTP/1.1\r\nHost: ${url.host}\r\nContent-Length: 9000000\r\n\r\n${opening}`,
    );
    t.after(() => socket.destroy());
    return client;
  });
}

test("slow bodies shut nobody out, and are given up on", async (t) => {
  const { url, act, get } = await play(t, "crowd", "--paused");
  const all = (clients, status) => clients.every((client) => client.status === status);
  const action = `POST /api/action${url.search}`;
  const slow = trickle(t, url, 40, action);
  const strangers = trickle(t, url, 80, "POST /api/action");
  const gets = trickle(t, url, 80, `GET /api/status${url.search}`);
  await until("those are refused", () => all(strangers, 403) && all(gets, 400));
  assert.equal(await act({ do: "step", ticks: 1 }), null);
  await until("the slow ones are dropped", () => all(slow, 408));

  // These start fast, so they last for minutes.
  const stalled = trickle(t, url, 100, action, " ".repeat(200000));
  await until(
    "some are turned away",
    () => stalled.filter(({ socket }) => socket.destroyed).length >= 100 - 48,
  );
  assert.equal((await get("status")).ticks, 1);
});

test("any action with any values is answered", async (t) => {
  const { act, api, get } = await play(t, "crowd");
  const names =
    "play pause step speed seek restart open select break resize noise move fill retire respawn parameter check apply".split(
      " ",
    );
  const keys =
    "ticks speed tick scene count point reach slot population state node who loudness areas material name value document text".split(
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
      x0: pick(values),
      z0: pick(values),
      routes: 1,
      field_spacing: pick(values),
      density_spacing: pick(values),
      toll_spacing: pick(values),
    });
    assert.equal(
      await statusOf(api(`${pick(["rows", "frame", "samples", "world"])}?${query}`)),
      200,
    );
  }
  assert.ok(accepted > 100);
  assert.equal((await get("status")).allocations_while_stepping, 0);
});

const [BLOCKED, UNREACHED, SOUND, STALE, DIG, GOAL] = [0, 1, 2, 3, 4, 5];
const wholeYard = { x0: 0, z0: 0, x1: 40, z1: 30, field_spacing: 1 };

function assertNear(actual, expected, tolerance) {
  assert.equal(actual.length, expected.length);
  assert.ok(
    actual.every((value, nth) => Math.abs(value - expected[nth]) <= tolerance),
    `${actual} is not within ${tolerance} of ${expected}`,
  );
}

async function yardField(game) {
  const { head, arrays } = await game.view(wholeYard);
  const sampleAt = (column, row) => {
    const at = (row * 40 + column) * 8;
    const direction = [arrays.readInt8(at + 4), arrays.readInt8(at + 5)];
    return { distance: arrays.readFloatLE(at), direction, mark: arrays[at + 6] };
  };
  return { ...head.fields[0], sampleAt };
}

test("a field is shown being built, dug through, repaired and cut off", async (t) => {
  const game = await playYard(t);
  const { materials } = await game.get("world");
  assert.deepEqual(
    materials.map(({ name }) => name),
    ["ground", "wall", "fence", "lava", MARKUP],
  );
  assert.deepEqual(materials[2], {
    name: "fence",
    is_solid: true,
    cost: 3,
    speed: 1,
    danger: 0,
    hit_points: 50,
  });
  assert.equal((await game.view(wholeYard)).head.field_window, undefined);

  await game.step(8);
  let field = await yardField(game);
  assert.equal(field.state, "building");
  assert.equal(field.sampleAt(5, 4).mark, UNREACHED);
  await game.step(40);
  field = await yardField(game);
  assert.deepEqual([field.state, field.goal, field.followers], ["ready", [35.5, 0, 4.5], 1]);
  assert.deepEqual(field.sampleAt(25, 4), { distance: 10, direction: [127, 0], mark: SOUND });
  assert.deepEqual(field.sampleAt(19, 4), { distance: 18, direction: [127, 0], mark: DIG });
  assert.deepEqual([field.sampleAt(35, 4).mark, field.sampleAt(20, 9).mark], [GOAL, BLOCKED]);

  // The way ahead goes through the fence, and then round by the gap once that is walled up.
  await game.act({ do: "select", population: WALKER, slot: 0 });
  const wayAhead = async () => {
    const { arrays } = await game.view();
    const floatAt = (nth) => arrays.readFloatLE(nth * 4);
    return Array.from({ length: floatAt(9) }, (_, nth) => [
      floatAt(10 + nth * 3),
      floatAt(12 + nth * 3),
    ]);
  };
  const { member } = await game.frame();
  assert.deepEqual([member.body.field, member.steering], [0, undefined]);
  assertNear((await wayAhead()).at(-1), [35.5, 4.5], 0.6);
  assert.ok((await wayAhead()).every(([, z]) => z < 6));
  await game.act({ do: "fill", material: "wall", areas: [[20, 4, 21, 6]] });
  await game.step(5);
  field = await yardField(game);
  assert.deepEqual([field.state, field.sampleAt(18, 4).mark], ["repairing", STALE]);
  await game.step(60);
  assertNear((await wayAhead()).at(-1), [35.5, 4.5], 0.8);
  assert.ok((await wayAhead()).some(([, z]) => z > 26));

  await game.act({
    do: "fill",
    material: "wall",
    areas: [
      [0, 20, 3, 21],
      [2, 20, 3, 30],
    ],
  });
  await game.step(30);
  assert.equal((await yardField(game)).sampleAt(0, 25).mark, UNREACHED);
});

test("only the part of a field that is in view is sent", async (t) => {
  const game = await play(t, "horde", "--paused", "--count", "50");
  await game.step(30);
  const close = await game.view({ x0: 100, z0: 200, x1: 120, z1: 210, field_spacing: 0.1 });
  assert.deepEqual(close.head.field_window, {
    slot: 0,
    x: 99.5,
    z: 199.5,
    spacing: 1,
    columns: 23,
    rows: 13,
  });
  assert.equal(close.arrays.length, 23 * 13 * 8);
  const far = await game.view({ x0: -1e9, z0: -1e9, x1: 1e9, z1: 1e9, field_spacing: 0.1 });
  assert.deepEqual([far.head.field_window.spacing, far.arrays.length], [4, 180 * 180 * 8]);
  assert.equal((await game.view()).arrays.length, 0);
});

test("steering gives each force and their capped sum, or its maps", async (t) => {
  const game = await playYard(t);
  await game.step(1);
  // One tick of the capped force has given it this velocity. A force is 4 times the weighted lack.
  const [vx, vz] = [8, 4].map((part) => ((part / Math.hypot(8, 4)) * 5) / 60);
  const { behaviours, force } = await startSteering(game, PUSHED);
  assert.deepEqual(
    behaviours.map(({ name, weight }) => [name, weight]),
    [
      ["seek", 2],
      ["flee", 1],
      ["separate", 1],
    ],
  );
  assertNear(behaviours[0].force, [8 * (1 - vx), 0, -8 * vz], 0.02);
  assertNear(behaviours[1].force, [-4 * vx, 0, 4 * (1 - vz)], 0.02);
  assertNear(behaviours[2].force, [0, 0, 0], 0);
  assertNear(force, [Math.sqrt(20), 0, Math.sqrt(5)], 0.02);

  // The hazard's edge is 1.2 m along heading 0, of a look-ahead of 3 m; its wedge brings it nearer.
  const { context } = await startSteering(game, WARY);
  assert.deepEqual(context.masked, [true, false, false, false, false, false, false, false]);
  assertNear(context.danger, [0.68, 0, 0, 0, 0, 0, 0, 0], 0.02);
  assertNear([context.interest[0], context.interest[4]], [0.9, 0], 0.01);
  assert.deepEqual(
    [context.choice.behaviour, context.choice.heading, context.has_collision_ahead],
    [1, 1, true],
  );
});

test("looking at fields and steering changes no hash", async (t) => {
  const [watched, left] = [await playYard(t), await playYard(t)];
  const hashOf = async (game) => (await game.get("status")).hash;
  for (let round = 0; round < 9; round++) {
    await Promise.all([watched.step(7), left.step(7)]);
    await watched.act({ do: "select", population: round % 3, slot: 0 });
    await watched.view({ ...wholeYard, routes: 1, x: 8, z: 14 });
    assert.equal(await hashOf(watched), await hashOf(left));
  }
});
