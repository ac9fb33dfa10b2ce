// Trees, utility and planners in the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, play, until } from "./harness.mjs";
import { MARKUP, playOutpost } from "./outpost.mjs";

async function shows(locator, pattern) {
  let text = "";
  const matches = async () => {
    text = (await locator.allTextContents()).join("|").replaceAll("\u00a0", " ");
    return pattern.test(text);
  };
  await until("it shows", matches).catch(() => assert.match(text, pattern));
}

test("the page explains every kind of node, however they nest", async (t) => {
  const { url, step, set } = await playOutpost(t);
  await step(90);
  const { page, errors } = await openPage(t, url, { width: 1700, height: 500 });
  const explanation = page.getByLabel("Explanation");
  const row = (name) => page.locator(`.node[data-node="${name}"]`);

  await shows(explanation.locator(".leader .score"), /^watch0\.69\|recover0\.20$/);
  await shows(
    explanation.getByLabel("Scores"),
    /<i>nap<\/i>0\.10fight0\.00greet0\.00its 'when' is false/,
  );
  const curve = explanation.getByRole("img", { name: "health = 0.8 gives 0.982" });
  const [x, y] = await curve
    .locator("circle")
    .evaluate((mark) => [mark.cx.baseVal.value, mark.cy.baseVal.value]);
  const isOnLine = (line, point) => line.isPointInStroke(new DOMPoint(...point));
  assert.ok(await curve.locator(".line").evaluate(isOnLine, [x, y]));
  assert.equal(Math.round(x), 96);
  await shows(explanation.getByLabel("Branches tried"), /health < 0\.2 is false: health = 0\.8/);
  await shows(page.getByLabel("Tasks"), /breathe.*whistle/);
  await shows(page.getByLabel("History"), /started breathe in watch \/ on duty.*timed out/);

  await row("escape").getByRole("img", { name: "failed" }).waitFor();
  await shows(page.locator(".node.lit b"), /^watch \|on duty \|rounds \|breathe \|whistle $/);
  await shows(page.locator(".state-box.lit .name"), /^walk/);
  await shows(row("on duty").locator(".members"), /^40$/); // each once, though it runs two tasks
  await page.getByRole("button", { name: "Latest change" }).click();
  await shows(explanation.locator(".note"), /timed out/);
  await page.getByRole("button", { name: "Latest decision" }).click();

  await set("threat", 9);
  await step(30);
  await shows(explanation.getByLabel("Planner"), /Goal win.*At tick \d+.*found a plan of cost 4/);
  assert.equal(await explanation.getByLabel("Plan", { exact: true }).locator("li").count(), 3);
  await set("threat", 0);
  await set("health", 0.1);
  await step(30);
  await shows(explanation.getByLabel("Planner"), /Task heal ?hidedrink/);
  await shows(explanation.locator('[aria-current="step"]'), /hide$/);

  await page.getByLabel("Find a node").fill("nap");
  await shows(page.locator(".node b"), new RegExp(`^${MARKUP} $`));
  assert.deepEqual(errors, []);
});

test("a reason too long for the history says that it was cut", async (t) => {
  const children = Array.from({ length: 300 }, (_, nth) => ({
    type: "condition",
    when: `home_distance > ${1000 + nth}`,
  }));
  const root = { type: "selector", children: [...children, { type: "wait", seconds: 0.1 }] };
  const { step } = await playOutpost(t, { root });
  const { history, mind } = (await step(60)).member;
  assert.match(history[0].text, /\(cut short\)$/);
  assert.ok(mind.change.dropped > 0);
});

test("a breakpoint holds in every use of a subtree", async (t) => {
  const use = { type: "subtree", file: "rounds.brain.json" };
  const children = [{ type: "guard", when: false, do: use }, use];
  const { act, frame } = await playOutpost(t, { root: { type: "selector", children } });
  await act({ do: "break", population: 0, state: "look", who: "anybody" });
  await act({ do: "play" });
  assert.match(await until("it pauses", async () => (await frame()).notice), /entered look/);
});

test("a breakpoint holds on any kind of node, and changes no result", async (t) => {
  const hashes = [];
  for (const isBreaking of [true, false]) {
    const { act, get, frame, set, step } = await playOutpost(t);
    const { nodes } = (await get("world")).populations[0].brain;
    const find = (type, name) =>
      nodes.findLast((node) => node.type === type && (!name || node.name === name));
    const breakOn = (node, who) => act({ do: "break", population: 0, node: node.key, who });
    const phases = [
      [{}, [find("wait", "breathe"), find("timeout")]],
      [{ threat: 9 }, [find("goal"), find("action", "approach")]],
      [{ threat: 0, health: 0.1 }, [find("method")]],
      [{ health: 0.8 }, [find("option", "watch")]],
    ];
    if (isBreaking) await breakOn(find("guard", "escape"), "anybody"); // it is tried, and never holds
    for (const [nth, [parameters, sought]] of phases.entries()) {
      for (const [name, value] of Object.entries(parameters)) await set(name, value);
      for (const node of isBreaking ? sought : []) {
        await breakOn(node, "selected");
        await act({ do: "play" });
        const { notice, member } = await until("it pauses", async () => {
          const now = await frame();
          return now.notice && now.seeking === null && now;
        });
        assert.equal(notice, `Breakpoint: sentries:0 entered ${node.name}.`);
        if (!["goal", "method"].includes(node.type))
          assert.ok(member.mind.nodes.includes(nodes.indexOf(node)));
        await breakOn(node, "nobody");
      }
      await step((nth + 1) * 600 - (await frame()).tick);
    }
    hashes.push((await get("status")).hash);
  }
  assert.equal(hashes[0], hashes[1]);
});

test("a breakpoint holds on a node that is over within its decision", async (t) => {
  const late = { type: "condition", name: "late", when: "state_time > 1" };
  const children = [late, { type: "wait", seconds: 0.1 }];
  const root = { type: "machine", states: { only: { do: { type: "selector", children } } } };
  const { act, get, frame } = await playOutpost(t, { root });
  const { key } = (await get("world")).populations[0].brain.nodes.find(
    ({ name }) => name === "late",
  );
  await act({ do: "break", population: 0, node: key, who: "anybody" });
  await act({ do: "play" });
  assert.match(await until("it pauses", async () => (await frame()).notice), /entered late/);
  assert.ok((await frame()).tick > 60);
});

test("tracing every member for a breakpoint changes nothing in the siege", async (t) => {
  const hashes = [];
  for (const who of ["selected", "nobody"]) {
    const { act, get, step } = await play(t, "siege", "--paused");
    for (const { index, brain } of (await get("world")).populations)
      if (brain)
        assert.equal(
          await act({ do: "break", population: index, node: brain.nodes[0].key, who }),
          null,
        );
    await act({ do: "speed", speed: 64 });
    await step(240);
    hashes.push((await get("status")).hash);
  }
  assert.equal(hashes[0], hashes[1]);
});
