// Time, selection and tools, through the page's own requests.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { copySample, myriad, play, serve, until } from "./harness.mjs";

const CROWD = 3;
const run = (...options) =>
  JSON.parse(execFileSync(myriad, ["run", "crowd", "--json", ...options]));

async function pausedCrowd(t, ticks) {
  const game = await play(t, "crowd", "--paused");
  await game.act({ do: "speed", speed: 64 });
  await game.step(ticks);
  return game;
}

test("looking, and going back and on again, change no hash", async (t) => {
  const { act, get, step, settle } = await pausedCrowd(t, 100);
  await act({ do: "select", population: CROWD, slot: 5 });
  await get("rows?population=3&sort=speed");
  await step(200);
  const [status, report] = [await get("status"), run("--ticks", "300")];
  assert.deepEqual(Object.keys(status), Object.keys(report));
  for (const key of ["hash", "ticks", "peak", "total", "populations", "actors"])
    assert.deepEqual(status[key], report[key]);
  await act({ do: "seek", tick: 77 });
  await settle(77);
  assert.equal((await get("status")).hash, run("--ticks", "77").hash);
  await act({ do: "restart" });
  await settle(0);
  await step(300);
  assert.equal((await get("status")).hash, report.hash);
});

test("the timeline keeps the tools' edits, until play goes on from before them", async (t) => {
  const { act, get, step, settle, frame } = await pausedCrowd(t, 130);
  assert.equal(await act({ do: "fill", material: "wall", areas: [[50, 30, 70, 36]] }), null);
  assert.equal(await act({ do: "move", population: 0, slot: 0, point: [60, 45] }), null);
  assert.equal(await act({ do: "resize", population: CROWD, count: 40 }), null);
  assert.match(
    (await act({ do: "resize", population: CROWD, count: 1001 })).message,
    /capacity of 1000/,
  );
  await step(100);
  const edited = await get("status");
  assert.equal(edited.populations[0].live, 40);
  await act({ do: "seek", tick: 125 });
  assert.equal((await settle(125)).last_tick, 230);
  await step(105);
  assert.equal((await get("status")).hash, edited.hash);
  await act({ do: "seek", tick: 125 });
  await settle(125);
  await act({ do: "play" });
  await until("it has run on", async () => (await frame()).tick > 240);
  await act({ do: "seek", tick: 230 });
  await settle(230);
  assert.equal((await get("status")).hash, run("--ticks", "230").hash);
});

test("a member's history and decision are there wherever the timeline is put", async (t) => {
  const { act, step, settle, frame } = await pausedCrowd(t, 1);
  await act({ do: "select", population: CROWD, slot: 5 });
  const [x, , z] = (await frame()).member.body.position;
  await act({ do: "noise", point: [x + 1, z], loudness: 5 });
  await step(699);
  const { history } = (await frame()).member;
  assert.ok(history.length > 1);
  for (const tick of [history.at(-1).tick, 700]) {
    await act({ do: "seek", tick });
    assert.deepEqual(
      (await settle(tick)).member.history,
      history.filter((entry) => entry.tick <= tick),
    );
  }
  await act({ do: "seek", tick: 333 });
  await settle(333);
  await act({ do: "select", population: CROWD, slot: 9 });
  await until("its decision shows", async () => (await settle(333)).member.mind.decision);
});

test("a breakpoint stops on the very tick, and its member comes with the values", async (t) => {
  const { act, frame } = await pausedCrowd(t, 1);
  await act({ do: "break", population: CROWD, state: "investigate", who: "anybody" });
  await act({ do: "play" });
  const { tick, notice, member } = await until("it breaks", async () => {
    const now = await frame();
    return now.is_paused && now.member?.history[0]?.has_values && now;
  });
  assert.match(notice, new RegExp(`crowd:${member.slot} entered investigate`));
  assert.deepEqual(member.history, [
    { tick, text: "patrol -> investigate because noise_heard (noise_heard = 1)", has_values: true },
  ]);
  assert.equal(run("--ticks", String(tick - 1)).populations[0].states.investigate, undefined);
});

test("history starts from the latest change, and clears for another generation", async (t) => {
  const { act, get, step, frame } = await pausedCrowd(t, 200);
  const { rows, matched } = await get(
    `rows?${new URLSearchParams({ population: CROWD, filter: "investigate slot >= 10 speed>0.5", sort: "slot", direction: -1 })}`,
  );
  assert.ok(
    matched > 1 &&
      rows.every(
        ([, , slot, , state]) => slot >= 10 && slot <= rows[0][2] && state === "investigate",
      ),
  );
  assert.match((await get("rows?population=3&filter=sped>1")).complaint, /did you mean 'speed'/);
  const filtered = (filter) => get(`rows?${new URLSearchParams({ population: CROWD, filter })}`);
  const count = async (filter) => (await filtered(filter)).matched;
  assert.equal(await count("INVEST && slot >= 10 and speed>0.5 gen > 0"), matched);
  assert.equal(
    await count("slot >= 0 !investigate"),
    (await count("")) - (await count("investigate")),
  );
  assert.equal(await count("17"), 1);
  assert.match((await filtered("walk = movng")).complaint, /did you mean 'moving'/);
  const slot = rows[0][2];
  await act({ do: "select", population: CROWD, slot });
  assert.deepEqual(
    (await frame()).member.history.map(({ text }) => text),
    ["patrol -> investigate because noise_heard (noise_heard = 1)"],
  );
  await act({ do: "retire" });
  assert.equal((await step(2)).member.body, undefined);
  await act({ do: "respawn" });
  const { member } = await step(2);
  assert.deepEqual([member.slot, member.generation, member.history.length], [slot, 2, 0]);
});

test("a recording plays, seeks and refuses edits", async (t) => {
  const path = join(copySample(t).folder, "crowd.rec");
  const { hash } = run("--ticks", "700", "--record", path);
  const { act, get, settle, frame } = await play(t, path, "--paused");
  assert.match((await act({ do: "noise", point: [1, 1] })).message, /cannot be changed/);
  await act({ do: "seek", tick: 650 });
  await settle(650);
  await act({ do: "select", population: CROWD, slot: 1 });
  await act({ do: "play" });
  await until("it ends", async () => /ends here/.test((await frame()).notice));
  assert.equal((await get("status")).hash, hash);
  await act({ do: "seek", tick: 10 });
  assert.equal((await settle(10)).member.slot, 1);
  assert.equal((await get("brains"))[0].path, null);
  assert.equal(await act({ do: "open", scene: "crowd", count: 1500 }), null);
  assert.equal((await get("world")).populations[CROWD].capacity, 1500);
  assert.match((await act({ do: "open", scene: path })).message, /no scene/);
});

test("a game with its own task, column and state goes back and comes to the same place", async (t) => {
  const { act, get, step, settle } = await serve(t, process.env.MYRIAD_EXAMPLE);
  await act({ do: "pause" });
  await act({ do: "speed", speed: 64 });
  await act({ do: "restart" });
  await step(1500);
  const { hash } = await get("status");
  assert.ok((await get("rows?population=0&filter=ore>1")).matched > 0);
  await act({ do: "seek", tick: 1111 });
  await settle(1111);
  await act({ do: "play" }); // with the game's own code again
  await until("it has run on", async () => (await get("status")).ticks >= 1500);
  await act({ do: "seek", tick: 1500 });
  await settle(1500);
  assert.equal((await get("status")).hash, hash);
  assert.match(
    (await act({ do: "save", document: 0, text: "{}", file_revision: 0 })).message,
    /not loaded from a text file/,
  );
});
