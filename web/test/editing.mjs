// Brains and their files.
import assert from "node:assert/strict";
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { test } from "node:test";
import { copySample, play, until } from "./harness.mjs";
import { playOutpost, rounds, sentry } from "./outpost.mjs";

const CROWD = 3;

async function open(t, prepare = () => {}) {
  const sample = copySample(t);
  const text = readFileSync(sample.brain, "utf8");
  prepare(sample, text);
  const game = await play(t, sample.scene, "--paused");
  await game.act({ do: "speed", speed: 64 });
  await game.step(100);
  const { document } = (await game.get("world")).populations[CROWD];
  const withSeconds = (seconds) =>
    text.replace('"search_seconds": 4', `"search_seconds": ${seconds}`);
  const brain = async () => (await game.get("brains"))[document];
  const seconds = async () => (await game.step(1)).populations[CROWD].parameters[0];
  return { ...game, sample, text, document, withSeconds, brain, seconds };
}

test("applying leaves the file alone, and holds after going back in time", async (t) => {
  const { act, sample, text, document, withSeconds, seconds, settle, frame } = await open(t);
  assert.equal(await act({ do: "apply", document, text: withSeconds(7) }), null);
  assert.equal(await seconds(), 7);
  assert.equal(readFileSync(sample.brain, "utf8"), text);
  await act({ do: "seek", tick: 50 });
  assert.equal((await settle(50)).populations[CROWD].parameters[0], 4);
  await act({ do: "play" });
  await until("it has run on", async () => (await frame()).tick > 50);
  assert.equal((await frame()).populations[CROWD].parameters[0], 7);
});

test("a broken edit gives its place, and the old brain runs on", async (t) => {
  const { act, document, withSeconds, seconds } = await open(t);
  const problem = await act({
    do: "apply",
    document,
    text: withSeconds(7).replace('"point": "noise"', '"point": "nose"'),
  });
  assert.deepEqual([problem.line, problem.column], [15, 45]);
  assert.match(problem.message, /did you mean 'noise'/);
  assert.equal(await seconds(), 4);
});

test("another editor's saves are picked up, and never overwritten unseen", async (t) => {
  const { act, sample, document, withSeconds, brain, seconds } = await open(t);
  const { file_revision } = await brain();
  writeFileSync(sample.brain, withSeconds("oops"));
  await until("the error shows", async () => (await brain()).error?.line === 4);
  assert.equal(await seconds(), 4);
  writeFileSync(sample.brain, `\ufeff${withSeconds(8)}`, "utf16le");
  await until("the error goes", async () => (await brain()).error === null);
  assert.equal(await seconds(), 8);
  assert.match(
    (await act({ do: "save", document, text: withSeconds(9), file_revision })).message,
    /another editor/,
  );
  assert.match(readFileSync(sample.brain, "utf16le"), /"search_seconds": 8/);
});

test("saving does not lose the bytes of a comment that is not UTF-8", async (t) => {
  const { act, sample, document, withSeconds, brain } = await open(t, ({ brain }, text) =>
    writeFileSync(brain, `// caf\xe9\n${text}`, "latin1"),
  );
  const { file_revision } = await brain();
  const problem = await act({ do: "save", document, text: withSeconds(9), file_revision });
  assert.match(problem.message, /save it as UTF-8/);
  assert.match(readFileSync(sample.brain, "latin1"), /^\/\/ caf\xe9\n/);
});

test("saving keeps a link, the permissions and the line ends, and writes nothing else", async (t) => {
  const { act, sample, document, withSeconds, brain, seconds } = await open(
    t,
    ({ brain }, text) => {
      writeFileSync(brain, text.replaceAll("\n", "\r\n"));
      chmodSync(brain, 0o640);
      renameSync(brain, `${brain}.real`);
      symlinkSync(`${brain}.real`, brain);
    },
  );
  const files = readdirSync(sample.folder);
  const { file_revision } = await brain();
  assert.equal(
    await act({
      do: "save",
      document,
      text: withSeconds(9),
      file_revision,
      path: `${sample.folder}/other`,
    }),
    null,
  );
  assert.equal(readFileSync(sample.brain, "utf8"), withSeconds(9).replaceAll("\n", "\r\n"));
  assert.ok(lstatSync(sample.brain).isSymbolicLink());
  assert.equal(statSync(sample.brain).mode & 0o777, 0o640);
  assert.equal(await seconds(), 9);
  assert.ok(await act({ do: "save", document: 2, text: "{}", file_revision }));
  assert.deepEqual(readdirSync(sample.folder), files);
});

test("sliders leave the text in charge", async (t) => {
  const { act, document, withSeconds, seconds } = await open(t);
  for (const value of [5, 7]) {
    await act({ do: "parameter", population: CROWD, name: "search_seconds", value });
    await act({ do: "apply", document, text: withSeconds(value) });
  }
  assert.equal(await seconds(), 7);
  await act({ do: "apply", document, text: withSeconds(9) });
  assert.equal(await seconds(), 9);
});

test("a broken text is not saved over a good file", async (t) => {
  const { act, document, sample, brain } = await open(t);
  const good = readFileSync(sample.brain, "utf8");
  const { file_revision } = await brain();
  const text = good.replace('"to": "flee"', '"to": "fle"');
  assert.match((await act({ do: "save", document, text, file_revision })).message, /fle/);
  assert.equal(readFileSync(sample.brain, "utf8"), good);
});

test("a read-only file is kept, and the error says how to get a copy", async (t) => {
  const { act, document, sample, brain } = await open(t);
  const good = readFileSync(sample.brain, "utf8");
  const { file_revision } = await brain();
  chmodSync(sample.brain, 0o444);
  const { message } = await act({ do: "save", document, text: `${good}\n`, file_revision });
  assert.match(message, /crowd.brain.json is read-only.*myriad new/);
  assert.equal(readFileSync(sample.brain, "utf8"), good);
});

test("a change to a subtree's file reloads the brain, and its errors keep their own place", async (t) => {
  const { act, get, step, write } = await playOutpost(t);
  const document = async () => (await get("brains"))[0];
  const radius = async () => {
    await step(1);
    const { nodes } = (await get("world")).populations[0].brain;
    return nodes.find(({ type }) => type === "patrol").written.radius;
  };
  const unsaved = JSON.stringify({ ...sentry, parameters: { health: 0.9, threat: 0 } });
  assert.equal(await radius(), 6);
  write("rounds.brain.json", rounds(7));
  await until("it has reloaded", async () => (await radius()) === 7);
  assert.equal(await act({ do: "apply", document: 0, text: unsaved }), null);

  write("rounds.brain.json", rounds("wide"));
  const problem = await until("the error shows", async () => {
    const { included_error } = await document();
    return included_error?.message.includes("wide") && included_error;
  });
  assert.match(problem.message, /^rounds\.brain\.json:\d+:\d+: /);
  assert.equal(problem.line, 0);
  assert.deepEqual(await act({ do: "check", document: 0, text: unsaved }), problem);
  assert.equal((await act({ do: "check", document: 0, text: "{\n!" })).line, 2);
  assert.equal(await radius(), 7);

  write("rounds.brain.json", rounds(8));
  await until("it has reloaded again", async () => (await radius()) === 8);
  const { running, included_error } = await document();
  assert.deepEqual([running, included_error], [unsaved, null]);
});
