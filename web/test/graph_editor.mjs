// The graph editor in Chromium, as a designer meets it.
import assert from "node:assert/strict";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { openPage, play, shows, until } from "./harness.mjs";
import { playOutpost } from "./outpost.mjs";

const PATROL = '{ "root": { "type": "patrol" } }\n';

/** A scene with a population for each of the brains, which are texts by name. */
function writeScene(t, brains) {
  const folder = mkdtempSync(join(tmpdir(), "myriad-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = (name) => join(folder, `${name}.brain.json`);
  const populations = Object.entries(brains).map(([name, text]) => {
    writeFileSync(file(name), text);
    return { name, brain: `${name}.brain.json`, count: 20 };
  });
  const scene = join(folder, "a.scene.json");
  writeFileSync(scene, JSON.stringify({ map: { size: [40, 30] }, populations }));
  return { scene, file, stored: (name) => readFileSync(file(name), "utf8") };
}

async function openGraph(t, game) {
  const { page, errors } = await openPage(t, game.url);
  const tab = (name) => page.getByRole("tab", { name }).click();
  await tab("Graph");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  /** Into whichever box has the focus. */
  const enter = async (text) => {
    await page.locator("input:focus").waitFor();
    await page.keyboard.type(text);
    await press("Enter");
  };
  return {
    page,
    errors,
    tab,
    press,
    enter,
    button: (name) => page.getByRole("button", { name, exact: true }),
    box: (name) => page.getByLabel(name, { exact: true }),
    row: (name) => page.locator(`.node[data-node="${name}"]`),
    state: (name) => page.locator(`[data-state="${name}"]`),
    status: page.getByLabel("Editor status"),
    async add(words, key = "a") {
      await press(key);
      await enter(words);
    },
    async drag(from, to, offset = { x: 0, y: 0 }) {
      await from.hover();
      await page.mouse.down();
      const { x, y, width, height } = await to.boundingBox();
      await page.mouse.move(x + width / 2 + offset.x, y + height / 2 + offset.y, { steps: 4 });
      await page.mouse.up();
    },
  };
}

const runs = (game, document, has) =>
  until(`it runs ${has}`, async () => has.test((await game.get("brains"))[document].running));

test("a new brain is made with no JSON, runs, is saved, and is the same after a restart", async (t) => {
  const { scene, stored } = writeScene(t, { sheep: PATROL });
  const game = await play(t, scene, "--paused");
  await game.act({ do: "speed", speed: 64 });
  const { page, errors, button, box, row, state, status, add, enter, press, drag } =
    await openGraph(t, game);
  await button("Widen the graph").click();
  await button("New brain").click();
  await add("machine");
  await state("state").dblclick();
  await enter("graze");
  await add("sequence");
  await add("wait");
  await box("seconds").fill("0.2");
  await press("Enter");
  await add("patrol");
  await add("state");
  await enter("choose");
  await shows(row("choose"), /unreachable/);

  await drag(state("graze"), state("choose"));
  await page.locator("[aria-label=when]:focus").waitFor();
  await page.keyboard.type("state_t");
  await press("Tab");
  await enter(" > patience");
  await shows(row("transition"), /state_time > patience.*'patience'/);
  await button("a parameter").click();
  await shows(status, /not saved yet\.\s*$/);

  await state("choose").click();
  await add("utility");
  await row("option").click();
  await add("flee");
  await add("consideration");
  await enter("home_distance");
  await box("curve").selectOption("logistic");
  await drag(box("Handle for the midpoint"), box("Handle for the midpoint"), { x: -56, y: 0 });
  await runs(game, 0, /"midpoint": 0\.(29|3|31)\b/);
  await press("Control+z");
  await runs(game, 0, /"curve": "logistic"/);
  await press("Control+y");
  await runs(game, 0, /midpoint/);

  await game.step(1);
  await game.act({ do: "select", population: 0, slot: 0 });
  await game.step(100);
  await shows(state("choose").locator(".count"), /^20$/);
  await shows(box("The selected member's input"), /^\d[\d.]* gives 0\.\d\d$/);
  await button("Save").click();
  await shows(status, /Running, and saved/);
  const saved = JSON.parse(stored("sheep"));
  const curve = {
    type: "logistic",
    midpoint: saved.root.states.choose.do.options[0].considerations[0].curve.midpoint,
  };
  assert.deepEqual(saved, {
    version: 1,
    parameters: { patience: 1 },
    root: {
      type: "machine",
      states: {
        graze: {
          do: { type: "sequence", children: [{ type: "wait", seconds: 0.2 }, { type: "patrol" }] },
          transitions: [{ when: "state_time > patience", to: "choose" }],
        },
        choose: {
          do: {
            type: "utility",
            options: [
              {
                do: { type: "flee" },
                considerations: [{ input: "home_distance", range: [0, 10], curve }],
              },
            ],
          },
        },
      },
    },
  });

  const again = await play(t, scene, "--paused");
  await game.act({ do: "restart" });
  const brainOf = async ({ get, step }) => {
    await step(1);
    return (await get("world")).populations[0].brain;
  };
  assert.deepEqual(await brainOf(again), await brainOf(game));
  const rowsOf = async () =>
    (await page.locator(".node").evaluateAll((all) => all.map((each) => each.dataset.node))).join();
  const rows = await rowsOf();
  await page.goto(String(again.url));
  await page.getByRole("tab", { name: "Graph" }).click();
  await state("choose").waitFor();
  assert.equal(await rowsOf(), rows);
  assert.deepEqual(errors, []);
});

const TREE = `{\r
\t"facts": { "fear": 0 },\r
\t"root": {\r
\t\t"type": "selector",\r
\t\t"children": [\r
\t\t\t// Run first.\r
\t\t\t{ "type": "guard", "when": "fear > 1", "do": { "type": "flee" } },\r
\t\t\t{ "type": "patrol" }, // Or stroll.\r
\t\t],\r
\t},\r
}\r
`;

test("nodes are dragged, wrapped, pasted and renamed, and one history undoes it all", async (t) => {
  const { scene, stored } = writeScene(t, { sheep: TREE, wolves: PATROL });
  const game = await play(t, scene, "--paused");
  const { page, errors, tab, button, box, row, status, add, enter, press, drag } = await openGraph(
    t,
    game,
  );
  await drag(row("patrol"), row("guard"), { x: 0, y: -9 });
  await runs(game, 0, /Or stroll\.\n\t\t\t\/\/ Run first/);
  await press("Alt+ArrowDown");
  await runs(game, 0, /"flee" } },\n\t\t\t{ "type": "patrol" }, \/\/ Or stroll/);
  await add("timeout", "w");
  await press("ArrowUp", "ArrowLeft", "Control+c", "Control+v", "End", "F2");
  await enter("fright");
  await runs(game, 0, /Run first[\s\S]*fright > 1[\s\S]*Run first[\s\S]*fright > 1[\s\S]*timeout/);

  // With its fact gone the brain is invalid, and the graph still works.
  await press("Delete");
  await shows(row("guard").first(), /'fright'/);
  await shows(status, /The last good brain runs on/);
  await row("flee").first().click();
  await box("distance").fill("7");
  await press("Enter");
  await shows(row("flee").first(), /distance 7/);
  await row("guard").first().click();
  await button("a fact").click();
  await runs(game, 0, /"distance": 7/);

  await tab("Editor");
  await page.locator(".cm-content").click();
  await press("Control+Home", "x");
  await tab("Graph");
  await page.getByText("The text is not JSON at present").waitFor();
  await shows(row("timeout"), /1\ss/);
  await box("Brain of").selectOption("1");
  assert.ok(await button("Undo").isDisabled());
  await box("Brain of").selectOption("0");
  await button("Undo").click();
  await button("Save").click();
  await shows(status, /and saved/);
  assert.match(stored("sheep"), /\t\/\/ Run first\.\r\n/);
  while (await button("Undo").isEnabled()) await button("Undo").click();
  await press("Control+s");
  await until("the file is as it was", () => stored("sheep") === TREE);
  assert.equal((await game.frame()).populations[0].requested, 20);
  assert.deepEqual(errors, []);
});

test("planners and steering are built from the palette and their forms", async (t) => {
  const { scene, stored } = writeScene(t, { sheep: '{ "root": { "type": "idle" } }' });
  const { errors, button, box, row, status, add, enter, press } = await openGraph(
    t,
    await play(t, scene, "--paused"),
  );
  await button("+ Add").click();
  await enter("fact");
  await enter("fed");
  await press("Home");
  await add("plan");
  await row("action").click();
  await box("Add to gives").click();
  await press("ArrowDown", "Enter");
  await shows(row("action"), /gives fed/);
  await row("action").click();
  await add("htn");
  await add("compound");
  await enter("dine");
  await press("s");
  await row("method").click();
  await box("Add to steps").fill("primitive");
  await press("Enter");
  await row("primitive").click();
  await press("F2");
  await enter("walk");
  await add("steer");
  await add("wander");
  await press("Control+s");
  await shows(status, /and saved\.\s*$/);
  const { goals, actions } = JSON.parse(stored("sheep")).root;
  const { start, network } = actions[0].do;
  assert.deepEqual([goals, actions[0].gives], [[{ want: { fed: true } }], { fed: true }]);
  assert.deepEqual([start, network.dine], ["dine", { methods: [{ steps: ["walk"] }] }]);
  assert.equal(network.walk.do.behaviours.at(-1).type, "wander");
  assert.deepEqual(errors, []);
});

test("a subtree's file is opened, edited and saved, and a row sets a breakpoint", async (t) => {
  const game = await playOutpost(t);
  const { errors, page, button, box, row, status, press } = await openGraph(t, game);
  await box("Find a node").fill("patrol");
  await row("patrol").click();
  assert.ok(await box("radius").isDisabled());
  await button("Open file").click();
  await box("radius").fill("9");
  await press("Enter");
  await runs(game, 1, /"radius": 9/);
  await game.step(1);
  const { nodes } = (await game.get("world")).populations[0].brain;
  assert.equal(nodes.find(({ type }) => type === "patrol").written.radius, 9);
  await box("radius").fill("wide");
  await press("Enter");
  await shows(row("patrol"), /'wide'/);
  await box("radius").fill("8");
  await press("Control+s");
  await shows(status, /and saved/);
  assert.match(readFileSync((await game.get("brains"))[1].path, "utf8"), /"radius": 8/);
  await box("Find a node").fill("");
  await row("limit").click();
  await box("name").fill("longest");
  await press("Enter");
  await shows(page.getByRole("alert"), /sentry\.brain\.json uses 'limit' too/i);
  await press("Escape");

  await button("← Back").click();
  await box("Find a node").fill("breathe");
  await button("Break on breathe").click();
  await button("Stop breaking on breathe").waitFor();
  await game.act({ do: "play" });
  await page.getByText(/Breakpoint: sentries:\d+ entered breathe/).waitFor();
  assert.deepEqual(errors, []);
});

test("the siege's monster opens on screen, and the game's tasks have forms", async (t) => {
  const game = await play(t, "siege", "--paused");
  const { page, errors, box, row, add } = await openGraph(t, game);
  const { populations } = await game.get("world");
  await box("Brain of").selectOption(
    String(populations.find(({ name }) => /monster/.test(name)).index),
  );
  await page.locator('[data-state="punch"]').waitFor();
  const outline = await box("Nodes").boundingBox();
  const states = await page.locator(".state-box").all();
  assert.equal(states.length, 7);
  for (const state of states) {
    const { x, y, width, height } = await state.boundingBox();
    assert.ok(x >= outline.x && x + width <= outline.x + outline.width && height > 30);
    assert.ok(y >= outline.y && y + height <= outline.y + outline.height);
  }
  assert.ok((await box("Find a node").boundingBox()).width >= 100);
  await row("monster").click();
  await add("strike");
  assert.equal(await box("at").getAttribute("placeholder"), "quarry");
  assert.deepEqual(errors, []);
});

const TIMED = `{
  "parameters": { "rest": 1, "pace": 2 },
  "root": { "type": "machine", "states": {
    "a": { "transitions": [{ "when": "state_time > rest", "to": "b" }] },
    "b": { "transitions": [{ "when": "state_time > pace", "to": "a" }] }
  } }
}`;

test("the editor loses no work", async (t) => {
  const { scene, file, stored } = writeScene(t, { sheep: TIMED, wolves: TIMED });
  const game = await play(t, scene, "--paused");
  const { page, errors, tab, button, box, status, press } = await openGraph(t, game);
  const text = page.locator(".cm-content");
  const type = async (words) => {
    await text.click();
    await press("Control+End");
    await page.keyboard.type(words);
  };
  await tab("Editor");

  await t.test("a breakpoint in another brain leaves the typing alone", async () => {
    await game.act({ do: "break", population: 1, state: "b", who: "anybody" });
    await type(" // typed ");
    await game.act({ do: "play" });
    await page.getByText(/Breakpoint: wolves/).waitFor();
    await page.keyboard.type("further");
    await shows(text, /typed further/);
    assert.equal(await box("Brain of").inputValue(), "0");
  });

  await t.test("Revert can be undone after changing tab", async () => {
    await button("Revert").click();
    await tab("Table");
    await tab("Editor");
    assert.doesNotMatch(await text.textContent(), /typed/);
    await text.click();
    await press("Control+z");
    await shows(text, /typed further/);
  });

  await t.test("typing just after saving is no conflict", async () => {
    await press("Control+End", "Control+s", "1", "Control+s", "2", "Control+s", "3");
    await until("it is saved", () => /further12/.test(stored("sheep")));
    await press("4", "Control+s");
    await shows(status, /and saved/);
    assert.match(stored("sheep"), /further1234$/);
    assert.equal(await page.getByText("Another editor").count(), 0);
  });

  await t.test("a parameter's box keeps the focus, and Ctrl S saves what is in it", async () => {
    await box("rest").fill("5");
    await press("Enter");
    await shows(text, /"rest": 5/);
    await press("Control+a", "7", "Control+s");
    await until("it is saved", () => /"rest": 7/.test(stored("sheep")));
  });

  await t.test("a failed save's error stays", async () => {
    chmodSync(file("sheep"), 0o444);
    await type("5");
    await press("Control+s");
    await shows(page.getByRole("alert"), /read-only/);
    const checked = page.waitForResponse((answer) =>
      /"check".*further123456/.test(answer.request().postData()),
    );
    await type("6");
    await checked;
    await shows(page.getByRole("alert"), /read-only/);
    chmodSync(file("sheep"), 0o644);
  });

  await t.test("an outside save over applied edits is told in any tab", async () => {
    await button("Apply").click();
    await runs(game, 0, /further123456/);
    await tab("Table");
    writeFileSync(file("sheep"), TIMED);
    await page.getByText("sheep.brain.json was saved by another editor").waitFor();
    await button("Show").click();
    await button("Keep mine").click();
    await button("Save").click();
    await until("it is saved", () => /further123456/.test(stored("sheep")));
  });

  await t.test(
    "a broken file's banner shows that file, and goes when a fix is applied",
    async () => {
      writeFileSync(file("wolves"), `${TIMED}!`);
      const banner = page.getByText("wolves.brain.json has an error");
      await banner.waitFor();
      await button("Show").click();
      await shows(text, /}!$/);
      await type("");
      await press("Backspace", "Space", "Control+Enter");
      await shows(status, /not saved yet/);
      await tab("Table");
      await box("Filter").waitFor();
      assert.equal(await banner.count(), 0);
    },
  );
  assert.deepEqual(errors, []);
});
