// Crowds: their density, costs and turns, and why a member takes the longer way.
import assert from "node:assert/strict";
import { test } from "node:test";
import { countPixels, openPage, play, shows, until } from "./harness.mjs";
import { meshOf, writeFiles, writeLoft } from "./loft.mjs";

const [WIDTH, DEPTH, WALL] = [60, 40, 30];
const whole = { x0: 0, z0: 0, x1: WIDTH, z1: DEPTH };
const going = (route) => ({ root: { type: "move_to", route, within: 3, pack: false } });
const swarm = (name, count, spawn, goal) => ({ name, brain: "go.brain.json", count, spawn, goal });

/** Two rooms. The wall between them is 1 m thick, and open in these rows. */
function playRooms(t, doorRows, populations, route = "field", more = {}) {
  const rows = Array.from(
    { length: DEPTH },
    (_, z) =>
      `${".".repeat(WALL)}${doorRows.includes(z) ? "." : "@"}${".".repeat(WIDTH - WALL - 1)}`,
  );
  const scene = writeFiles(t, {
    "rooms.map": `type octile\nheight ${DEPTH}\nwidth ${WIDTH}\nmap\n${rows.join("\n")}\n`,
    "go.brain.json": going(route),
    "rooms.scene.json": { tick_rate: 30, map: { file: "rooms.map" }, populations, ...more },
  });
  return play(t, scene, "--paused");
}

const GOAL = [55, 20];
const playDoors = (t, route) =>
  playRooms(t, [4, 5, 19, 20], [swarm("crowd", 400, [10, 14, 26, 26], GOAL)], route);

/** Each square is [x, y, z, value]. Only one overlay may be asked for. */
async function squaresOf(game, query) {
  const { head, members, arrays } = await game.view(query);
  const { width, count, field } = head.density ?? head.tolls;
  const floats = (bytes, at, length) =>
    Array.from({ length }, (_, nth) => bytes.readFloatLE(at + nth * 4));
  return {
    width,
    field,
    squares: Array.from({ length: count }, (_, nth) => floats(arrays, nth * 16, 4)),
    places: Array.from({ length: members.length / 12 }, (_, nth) => floats(members, nth * 12, 2)),
  };
}

async function bodyOf(game, population, slot) {
  await game.act({ do: "select", population, slot });
  return (await game.frame()).member.body;
}

async function stepUntil(game, ticks, check) {
  for (let tries = 0; tries < 400; tries++) {
    const found = await check(await game.step(ticks));
    if (found) return found;
  }
  assert.fail(`${check} never held`);
}

test("density is the bodies round each square over the open ground there", async (t) => {
  const game = await playDoors(t, "path");
  await game.act({ do: "speed", speed: 64 });
  await game.step(300);
  const isOpen = (x, z) =>
    x > 0 &&
    x < WIDTH &&
    z > 0 &&
    z < DEPTH &&
    (x !== WALL + 0.5 || [4.5, 5.5, 19.5, 20.5].includes(z));
  const { width, squares, places } = await squaresOf(game, { ...whole, density_spacing: 0.1 });
  const sent = new Map(squares.map(([x, , z, value]) => [`${x} ${z}`, value]));
  assert.equal(width, 1);
  for (let z = 0.5; z < DEPTH; z++)
    for (let x = 0.5; x < WIDTH; x++) {
      const isNear = (a, b) => Math.abs(Math.floor(a) + 0.5 - b) <= 1;
      const bodies = places.filter((at) => isNear(at[0], x) && isNear(at[1], z)).length;
      const area = [-1, 0, 1].flatMap((a) => [-1, 0, 1].filter((b) => isOpen(x + a, z + b))).length;
      const expected = isOpen(x, z) ? bodies / area : 0;
      assert.ok(Math.abs((sent.get(`${x} ${z}`) ?? 0) - expected) < 1e-5, `at ${x}, ${z}`);
    }
  assert.ok(Math.max(...sent.values()) > 2);
});

test("from afar, wider squares hold everybody once", async (t) => {
  const populations = [{ name: "crowd", count: 500, spawn: [-30, -20, 30, 20] }];
  const map = { size: [900, 900], origin: [-451, -447] };
  const game = await play(
    t,
    writeFiles(t, { "plain.scene.json": { map, populations } }),
    "--paused",
  );
  await game.step(10);
  for (const reach of [50, 5000]) {
    const area = { x0: -reach, z0: -reach, x1: reach, z1: reach };
    const { width, squares } = await squaresOf(game, { ...area, density_spacing: 3 });
    assert.equal(Math.round(squares.reduce((sum, square) => sum + square[3], 0) * width ** 2), 500);
  }
});

test("each floor has its own density, and a hidden one has none", async (t) => {
  const game = await play(t, writeLoft(t), "--paused");
  await game.step(1);
  const seen = async (query) =>
    (await squaresOf(game, { ...whole, density_spacing: 1, ...query })).squares
      .filter(([x, , z]) => Math.abs(x - 15.1) <= 0.5 && Math.abs(z - 5.1) <= 0.5)
      .map(([, y, , value]) => `${Math.round(value * 9)} at ${Math.round(y) + 0}`);
  assert.deepEqual(await seen({ air: 1 }), ["1 at 4", "1 at 0"]);
  assert.deepEqual(await seen({ air: 1, ceiling: 2 }), ["1 at 0"]);
  assert.deepEqual(await seen({}), ["1 at 4"]);
  assert.deepEqual(await seen({ ceiling: 2 }), ["1 at 0"]);
});

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** Of the shortest line to the goal through the door that starts at this row. */
const lengthBy = (row, from) =>
  Math.min(
    ...[0.3, 0.65, 1, 1.35, 1.7].map(
      (by) => distance(from, [WALL + 0.5, row + by]) + distance([WALL + 0.5, row + by], GOAL),
    ),
  );

/** The corners of the selected member's way, as they are drawn. */
async function drawnWay(game) {
  const floats = new Float32Array(Uint8Array.from((await game.view()).arrays).buffer);
  return Array.from({ length: floats[9] }, (_, nth) => [
    floats[10 + nth * 3],
    floats[12 + nth * 3],
  ]);
}

test("a detour is told with its true length, and asking changes nothing", async (t) => {
  const [game, unwatched] = [await playDoors(t), await playDoors(t)];
  for (const each of [game, unwatched]) await each.act({ do: "speed", speed: 64 });
  const told = { detours: 0, straight: 0 };
  for (let round = 0; round < 4; round++) {
    await game.step(97);
    for (let slot = 0; slot < 400; slot += 8) {
      const { position, way } = await bodyOf(game, 0, slot);
      const from = [position[0], position[2]];
      const points = [from, ...(await drawnWay(game))];
      if (from[0] > WALL - 1 || distance(points.at(-1), GOAL) > 4) continue;
      const own = [...points, GOAL].reduce(
        (sum, at, nth) => sum + distance(at, points[nth - 1] ?? at),
        0,
      );
      const further = own - Math.min(lengthBy(4, from), lengthBy(19, from));
      const said = way.match(/going (\d+) m further than the shortest way/)?.[1];
      assert.ok(said ? Math.abs(said - further) < 1.5 : further < 5, `${further} m: "${way}"`);
      told.detours += /where the crowd would cost about \d+ m more\.$/.test(way);
      told.straight += further < 1;
      if (further < 1) assert.equal(said, undefined);
    }
  }
  assert.ok(told.detours > 10 && told.straight > 10, JSON.stringify(told));

  const { squares, field } = await squaresOf(game, { ...whole, toll_spacing: 1 });
  const [x, , z, toll] = squares.reduce((a, b) => (b[3] > a[3] ? b : a));
  assert.equal(field, 0);
  assert.ok(toll > 1 && Math.abs(x - WALL) < 6, `the dearest is ${toll}, at ${x}, ${z}`);
  await unwatched.step(97 * 4);
  assert.equal((await game.get("status")).hash, (await unwatched.get("status")).hash);
});

test("a cost zone is drawn, and is named as the cause of a detour", async (t) => {
  const from = [10, 20];
  const walker = {
    name: "walker",
    brain: "go.brain.json",
    members: [{ position: from, goal: GOAL }],
  };
  const costs = [{ area: [28, 16, 33, 24], cost: 6 }];
  for (const route of ["field", "path"]) {
    const game = await playRooms(t, [4, 5, 19, 20], [walker], route, { costs });
    await game.step(20);
    const { way, position } = await bodyOf(game, 0, 0);
    const [, further, saved] =
      way.match(/going (\d+) m .*, where the game's cost zones .* (\d+) m/) ?? [];
    const at = [position[0], position[2]];
    assert.ok(Math.abs(further - lengthBy(4, at) + lengthBy(19, at)) < 1.5, way);
    assert.ok(Math.abs(saved - 5 * 6) <= 2, way);
    assert.equal(way.startsWith("Its own path crossed a cost zone"), route === "path");
    const { squares } = await squaresOf(game, { ...whole, toll_spacing: 1 });
    assert.deepEqual(
      squares.map((square) => square[3]),
      Array(4 * 8 + 2).fill(6),
    );
  }
});

test("one that goes round a line of bodies says so", async (t) => {
  const members = Array.from({ length: 12 }, (_, nth) => ({ position: [12, 16.5 + nth * 0.625] }));
  const game = await playRooms(
    t,
    [],
    [
      { name: "walker", brain: "go.brain.json", members: [{ position: [8, 20], goal: [24, 20] }] },
      { name: "line", priority: 5, members },
    ],
    "path",
  );
  await game.step(10);
  assert.equal((await bodyOf(game, 0, 0)).way, "");
  await stepUntil(game, 5, ({ member }) => /^It is going round bodies/.test(member.body.way));
});

const [GOING, WAITING, CLEARING] = [
  [92, 242, 154],
  [255, 107, 107],
  [255, 194, 71],
];

/** The legend has the colours that are looked for, so it is made clear. */
async function openBare(t, game) {
  const opened = await openPage(t, game.url);
  await opened.page.getByLabel("Legend").evaluate(({ style }) => style.setProperty("opacity", "0"));
  return opened;
}

const bothSidesCome = ({ turns: [turn] }) =>
  turn && !turn.is_clearing && turn.mouths.every(({ coming }) => coming > 8) && turn;

test("the page shows density, costs, whose turn it is and who waits", async (t) => {
  const game = await playRooms(
    t,
    [20],
    [swarm("east", 60, [18, 14, 27, 26], GOAL), swarm("west", 60, [34, 14, 43, 26], [5, 20])],
  );
  await game.act({ do: "speed", speed: 64 });
  await game.step(240);
  const turn = await stepUntil(game, 15, bothSidesCome);
  const [open, shut] = [turn.mouths[turn.entry], turn.mouths[1 - turn.entry]];
  assert.deepEqual([open.must_wait, shut.must_wait], [false, true]);
  assert.ok(turn.points.every(([x, , z]) => distance([x, z], [WALL + 0.5, 20.5]) < 2));

  // Those who go east come to the mouth that faces west.
  const waiters = shut.outward[0] < 0 ? 0 : 1;
  const waiting = [[], []];
  for (const population of [0, 1])
    for (let slot = 0; slot < 60; slot++)
      if (/waiting its turn/.test((await bodyOf(game, population, slot)).way))
        waiting[population].push(slot);
  assert.deepEqual(waiting[1 - waiters], []);
  assert.ok(Math.abs(waiting[waiters].length - shut.coming) <= 5, `${waiting} of ${shut.coming}`);

  await game.act({ do: "select", population: waiters, slot: waiting[waiters][0] });
  const { page, errors } = await openBare(t, game);
  const pixels = (colour) => countPixels(page, colour);
  await shows(page.getByLabel("Why this way"), /waiting its turn.*while the other side comes/);
  await shows(page.getByLabel("Turns at gaps"), RegExp(`going${open.coming}waiting${shut.coming}`));
  await page.keyboard.press("Escape");
  await until(
    "the turn is drawn",
    async () => (await pixels(GOING)) > 60 && (await pixels(WAITING)) > 30,
  );
  await page.keyboard.press("9");
  await until("it is hidden", async () => (await pixels(GOING)) === 0);

  for (const [key, title, colour] of [
    ["7", "Density", [145, 136, 52]],
    ["8", /Costs in field/, [188, 72, 197]],
  ]) {
    const before = await pixels(colour);
    await page.keyboard.press(key);
    await page.getByLabel(title).waitFor();
    await until(`${title} is drawn`, async () => (await pixels(colour)) > before + 100);
    await page.keyboard.press(key);
  }
  await page.keyboard.press("9");
  await stepUntil(game, 5, ({ turns }) => turns[0].is_clearing);
  await shows(page.getByLabel("Turns at gaps"), /going0waiting\d+gaps clearing1/);
  await until("it is drawn as clearing", async () => (await pixels(CLEARING)) > 30);
  assert.deepEqual(errors, []);
});

test("on a level, both views leave out what is above the ceiling", async (t) => {
  const scene = writeFiles(t, {
    "bridge.obj": meshOf([
      [0, 0, 30, 16, 0],
      [0, 0, 14, 16, 4],
      [14, 7.3, 16, 8.7, 4],
      [16, 0, 30, 16, 4],
    ]),
    "go.brain.json": going("field"),
    "bridge.scene.json": {
      tick_rate: 30,
      map: { file: "bridge.obj" },
      populations: [
        swarm("east", 40, [5, 3, 4, 12, 5, 12], [27, 4, 8]),
        swarm("west", 40, [18, 3, 4, 25, 5, 12], [3, 4, 8]),
      ],
    },
  });
  const game = await play(t, scene, "--paused");
  await game.act({ do: "speed", speed: 64 });
  await stepUntil(game, 15, bothSidesCome);
  const tolls = async (ceiling) =>
    (await squaresOf(game, { ...whole, toll_spacing: 1, air: 1, ceiling })).squares;
  assert.deepEqual([...new Set((await tolls(9)).map(([, y]) => Math.round(y)))], [4]);
  assert.deepEqual(await tolls(2), []);

  const { page, errors } = await openBare(t, game);
  const isDrawn = async () => (await countPixels(page, GOING)) > 30;
  await until("the turn is drawn in 3D", isDrawn);
  const COSTLY = [196, 84, 210];
  const before = await countPixels(page, COSTLY);
  await page.keyboard.press("8");
  await until("costs are drawn in 3D", async () => (await countPixels(page, COSTLY)) > before + 50);
  for (const view of ["the 3D view", "the map"]) {
    for (const key of ",,,,") await page.keyboard.press(key);
    await until(`${view} hides the turn`, async () => !(await isDrawn()));
    for (const key of ".....") await page.keyboard.press(key);
    await until(`${view} shows it again`, isDrawn);
    await page.keyboard.press("d");
    await until("the other view shows it", isDrawn);
  }
  assert.deepEqual(errors, []);
});
