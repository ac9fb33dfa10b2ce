// The panels, the keys and the cameras must neither lose work nor mislead.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { openPage, play, shows, until } from "./harness.mjs";
import { writeFiles, writeLoft } from "./loft.mjs";

const [PLAYER, GUARDS, ARCHERS, RING] = [0, 1, 2, 3];
const RING_STATES = 140;

const idle = { type: "wait", seconds: "pause" };
const machine = (states) => ({ type: "machine", states });
const guard = {
  parameters: { pause: 100 },
  root: machine({
    "on duty": { do: machine({ "look around": { do: idle }, reload: { do: idle } }) },
    asleep: { do: idle },
  }),
};
/** Its members go on to the next state at every decision. */
const ring = {
  root: machine(
    Object.fromEntries(
      Array.from({ length: RING_STATES }, (_, nth) => [
        `s${nth}`,
        {
          do: { type: "wait", seconds: 100 },
          transitions: [{ when: "state_time > 0", to: `s${(nth + 1) % RING_STATES}` }],
        },
      ]),
    ),
  ),
};

const writeCamp = (t) =>
  writeFiles(t, {
    "guard.brain.json": guard,
    "ring.brain.json": ring,
    "camp.scene.json": {
      map: { size: [200, 200] },
      actors: [{ name: "player", position: [100, 100] }],
      populations: [
        { name: "guards", brain: "guard.brain.json", count: 10, capacity: 100 },
        { name: "archers", brain: "guard.brain.json", count: 3, parameters: { pause: 70.3 } },
        { name: "ring", brain: "ring.brain.json", count: 7, think_interval: 0 },
      ],
    },
  });

/** Run in the page: keeps `window.eye` at where the 3D view was last drawn from. */
function watchEye() {
  const { prototype } = WebGL2RenderingContext;
  const { getUniformLocation, uniform3fv } = prototype;
  const names = new Map();
  prototype.getUniformLocation = function (program, name) {
    const place = getUniformLocation.call(this, program, name);
    if (place) names.set(place, name);
    return place;
  };
  prototype.uniform3fv = function (place, value) {
    if (names.get(place) === "eye") window.eye = value;
    uniform3fv.call(this, place, value);
  };
}

test("the panels, keys and cameras", async (t) => {
  const scene = writeCamp(t);
  let game = await play(t, scene, "--paused");
  await game.act({ do: "speed", speed: 16 });
  const { page, errors } = await openPage(t, game.url, { width: 1000, height: 560 });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const openTab = (name) => page.getByRole("tab", { name }).click();
  const drawn = () =>
    page.evaluate(async () => {
      for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
    });
  const seek = async (tick) => {
    await game.act({ do: "seek", tick });
    await game.settle(tick);
    await shows(page.getByLabel("Tick", { exact: true }), new RegExp(`^${tick}$`));
  };
  const middle = async () => {
    const { x, y, width, height } = await page.getByLabel("World").boundingBox();
    return [x + width / 2, y + height / 2];
  };

  await t.test(
    "a slider saves the default, and never claims to save the scene's value",
    async () => {
      const stored = () => JSON.parse(readFileSync(join(dirname(scene), "guard.brain.json")));
      const running = async () => {
        const { populations } = await game.step(1);
        return [GUARDS, ARCHERS].map((index) =>
          Number(populations[index].parameters[0].toFixed(3)),
        );
      };
      const [box, status] = [
        page.getByLabel("pause", { exact: true }),
        page.getByLabel("Editor status"),
      ];
      await openTab("Editor");
      // The scene's value is still a waiting command here.
      await box.fill("90");
      await box.press("Control+s");
      await shows(status, /, and saved/);
      assert.deepEqual(await running(), [90, 70.3]);

      await page.getByLabel("Brain of").selectOption("archers");
      await until("it shows the scene's value", async () => (await box.inputValue()) === "70.3");
      await box.fill("60.1");
      await box.press("Control+s");
      await shows(status, /cannot keep/);
      await shows(
        page.locator(".override"),
        /^Not saved: .* to 70\.3 for archers.*"pause": 60\.1 in/,
      );
      assert.deepEqual(await running(), [90, 60.1]);
      assert.equal(stored().parameters.pause, 90);
      await game.act({ do: "restart" });
      assert.deepEqual(await running(), [90, 60.1]);
      await button("Back to 70.3").click();
      await shows(status, /, and saved/);
      assert.deepEqual(await running(), [90, 70.3]);
    },
  );

  await t.test("statistics are of the tick in view, for every state", async () => {
    const listed = async (list) =>
      (await list.locator("li").allTextContents())
        .map((text) => text.replace(" ", ""))
        .filter((text) => text.endsWith("7"));
    const agree = async ({ tick, seconds, populations }) => {
      const label = populations[RING].label_counts.indexOf(7);
      const { head, last } = await lastSamples();
      assert.equal(last("time", "seconds"), Math.fround(seconds));
      assert.equal(last("states:ring", `s${label}`), 7);
      assert.equal(head.series.filter(([group]) => group === "states:ring").length, RING_STATES);
      await until(`the figures are of tick ${tick}`, async () => {
        const figures = await listed(page.getByLabel("States of ring"));
        return figures.join() === `s${label}7`;
      });
      assert.ok((await listed(page.getByLabel("Legend"))).includes(`s${label}7`));
      return label;
    };
    const lastSamples = async () => {
      const bytes = Buffer.from(await (await fetch(game.api("samples"))).arrayBuffer());
      const end = 4 + bytes.readUInt32LE();
      const head = JSON.parse(bytes.subarray(4, end));
      const last = (...name) => {
        const nth = head.series.findIndex((each) => each.join() === name.join());
        return bytes.readFloatLE(end + ((nth + 1) * head.count - 1) * 4);
      };
      return { head, last };
    };
    await openTab("Statistics");
    assert.ok((await agree(await game.step(133))) > 128);
    await seek(40);
    await agree(await game.frame());
  });

  await t.test("a step after an edit in the past asks before it discards", async () => {
    const { last_tick } = await game.frame();
    const editAndStep = async () => {
      await game.act({ do: "noise", point: [5, 5] });
      await button("Step").click();
      await page.getByText("A step would discard").waitFor();
      const now = await game.frame();
      assert.equal(now.last_tick, last_tick);
      return now.tick;
    };
    assert.equal(await editAndStep(), 40);
    await button("Keep them").click();
    await button("Keep them").waitFor({ state: "hidden" });
    await button("Step").click();
    await game.settle(41);
    assert.equal(await editAndStep(), 41);
    await button("Discard and step").click();
    assert.equal((await game.settle(42)).last_tick, 42);
  });

  await t.test("filters name any state, and refuse what they cannot mean", async () => {
    const answer = async (filter, population = GUARDS) => {
      const { matched, complaint } = await game.get(
        `rows?${new URLSearchParams({ population, filter })}`,
      );
      return complaint ?? matched;
    };
    for (const [filter, count] of [
      ["look", 10],
      ['"look around"', 10],
      ["!'look around'", 0],
      ["state = look around slot<3", 3],
      ["state=on duty", 10],
      ['state == "on duty/look around"', 10],
      ["state = on duty/reload", 0],
      ["state != reload !4", 9],
      ["reload", 0],
      ["slot <= 4 && slot != 2", 4],
    ])
      assert.equal(await answer(filter), count, filter);
    for (const [filter, cause] of [
      ["speed => 1.5", /'=>' is not a comparison/],
      ["speed =< 1.5", /'=<' is not/],
      ["speed <> 1", /'<>' is not/],
      ["speed >> 1", /'>>' is not/],
      ["speed >", /needs a number/],
      ["speed > 1 < 2", /needs a column/],
      ["state > asleep", /takes = or !=/],
      ["state = look", /no state is called 'look'/],
      ["state =", /name is missing/],
      ["!", /name is missing/],
      ['"look', /no closing quote/],
      ["asleep or reload", /no 'or'/],
    ])
      assert.match(String(await answer(filter)), cause, filter);
    assert.match(await answer("playr", -1), /did you mean 'player'/);
    assert.equal(await answer("name = player", -1), 1);

    await openTab("Table");
    await page.getByLabel("Filter").fill("speed => 1.5");
    await shows(page.locator(".foot"), /not a comparison/);
    await page.getByLabel("Filter").fill("state = look around");
    await shows(page.locator(".foot"), /^10 rows/);
    await shows(page.locator("tbody tr").first(), /on duty\/look around/);
  });

  await t.test("the keys work again after a box or a list", async () => {
    const stepsByKey = async () => {
      const { tick } = await game.frame();
      await page.keyboard.press("ArrowRight");
      await game.settle(tick + 1);
    };
    await page.keyboard.press("Escape");
    await stepsByKey();
    assert.equal(await page.getByLabel("Filter").inputValue(), "state = look around");
    const size = page.getByLabel("Size of guards").getByLabel("Any size");
    await size.fill("12");
    await size.press("Enter");
    await stepsByKey();
    await page.keyboard.press("w");
    const list = page.getByLabel("Material", { exact: true });
    await list.dispatchEvent("pointerdown");
    await list.focus();
    await list.selectOption("ground");
    await stepsByKey();
    await page.keyboard.press("Tab");
    await list.focus();
    await page.keyboard.press("ArrowDown");
    assert.equal(await list.inputValue(), "wall");
    await page.keyboard.press("Escape");
    await page.keyboard.press("i");
    await list.waitFor({ state: "hidden" });
  });

  await t.test("respawning says which slot it fills", async () => {
    await openTab("Member");
    await game.act({ do: "select", population: GUARDS, slot: 11 });
    await button("Respawn").click();
    await until("it waits", async () => (await game.frame()).waiting_commands);
    await game.step(2);
    await page.getByText("slot 11, generation 2").waitFor();
    await game.act({ do: "resize", population: GUARDS, count: 5 });
    await game.step(2);
    await button("Spawn another").click();
    await page.getByText("slot 5,").waitFor();
    assert.ok((await game.step(1)).member.body);
  });

  /** Holds the Move tool off the middle, while the followed actor is moved there again and again. */
  async function staysUnderPointer(population) {
    await game.act({ do: "select", population, slot: 0 });
    await openTab("Member");
    await button("Follow").click();
    await button("Move the player").click();
    const [left, top] = await middle();
    const place = async (right) => {
      await page.mouse.move(left + right, top);
      await until("the move waits", async () => (await game.frame()).waiting_commands);
      const { tick, member } = await game.step(1);
      await shows(page.getByLabel("Tick", { exact: true }), new RegExp(`^${tick}$`));
      await drawn();
      return member.body.position;
    };
    await page.mouse.move(left + 40, top);
    await page.mouse.down();
    await place(40);
    const first = await place(41);
    assert.notDeepEqual(await place(30), first);
    assert.deepEqual(await place(41), first);
    await page.mouse.up();
    await button("Inspect").click();
  }

  await t.test("a followed actor stays under the pointer on the map", () =>
    staysUnderPointer(PLAYER),
  );

  game = await play(t, writeLoft(t), "--paused");
  await game.act({ do: "speed", speed: 16 });
  await game.step(20);
  await page.setViewportSize({ width: 900, height: 440 });
  await page.addInitScript(watchEye);
  await page.goto(String(game.url));

  await t.test("the 3D camera stays above the ground", async () => {
    const height = async () => {
      await drawn();
      return page.evaluate(() => window.eye?.[1]);
    };
    const high = await until("it is drawn", height);
    for (let presses = 0; presses < 10; presses++) await page.keyboard.press("k");
    const low = await height();
    assert.ok(low > 0 && low < high / 4, `the eye went from ${high} to ${low}`);
    await page.keyboard.press("u");
    assert.ok((await height()) > low + 1);
    await page.keyboard.press("f");
  });

  await t.test("the camera's focus follows new ticks, and leaves the past alone", async () => {
    const sent = () =>
      page.waitForResponse((response) => /"focus"/.test(response.request().postData()));
    const airBytes = async () => (await game.view({ air: 1 })).arrays.length;
    const without = await airBytes();
    await Promise.all([sent(), button("camera focus").click()]);
    await game.step(10);
    assert.equal(await airBytes(), without + 12);
    await seek(25);
    await Promise.all([sent(), page.keyboard.press("d")]);
    await button("Step").click();
    assert.equal((await game.settle(26)).last_tick, 30);
    assert.equal(await airBytes(), without + 12);
    await game.step(4);
    await game.step(1);
    assert.equal(await airBytes(), without);
    await page.keyboard.press("d");
    await button("camera focus").click();
  });

  await t.test("a followed actor stays under the pointer in 3D", () => staysUnderPointer(0));
  assert.deepEqual(errors, []);
});
