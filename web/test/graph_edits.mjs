// The graph's edits to a brain's text, with no browser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { myriad, play } from "./harness.mjs";
import { sentry } from "./outpost.mjs";

const { outputFiles } = await build({
  stdin: {
    resolveDir: fileURLToPath(new URL("../src", import.meta.url)),
    contents: `
      export * as edits from "./document/edits";
      export * as jsonc from "./document/jsonc";
      export * from "./document/items";
      export * from "./document/references";
      export * from "./editor/history";
      export { history, redo, undo, undoDepth } from "@codemirror/commands";
      export { EditorState } from "@codemirror/state";`,
  },
  bundle: true,
  format: "esm",
  write: false,
});
const page = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString("base64")}`
);
const { edits, jsonc, fieldsOf, isNode, itemAt, ownName, slotsOf } = page;

const vocabulary = { tasks: [], facts: [{ name: "told", is_point: false, takes: "w" }] };
const read = (text) => page.readModel(text, vocabulary);
const plain = (text) => JSON.parse(JSON.stringify(jsonc.valueAt(text, [])));

function seeded(seed) {
  let state = seed * 2654435761;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

/**
 * Writes a brain in a random style. Each item gets a description "dN", and each comment names the
 * item that it was written for, so that the test can tell whose it is by itself.
 */
function scribble(brain, { below, pick }) {
  const [eol, unit, comma] = [pick(["\n", "\r\n"]), pick(["  ", "\t", "    "]), pick(["", ","])];
  const items = read(JSON.stringify(brain)).items.filter(({ value }) => jsonc.isObject(value));
  const tags = new Map(items.map(({ path }, nth) => [JSON.stringify(path), `d${nth}`]));
  let count = 0;
  const write = (value, path, indent, outer, isFlat) => {
    if (!value || typeof value !== "object") return JSON.stringify(value);
    const own = tags.get(JSON.stringify(path));
    const isList = Array.isArray(value);
    const flat = isFlat || (path.length > 1 && !below(4));
    const line = eol + indent + unit;
    const note = (tag, isBlock) => {
      const words = `${tag} c${count++} "a", {b}`;
      return isBlock || !below(3) ? `/* ${words} */` : `// ${words}`;
    };
    const all = Object.entries(own ? { ...value, description: own } : value);
    const entries = all.map(([key, inner], nth) => {
      const at = [...path, isList ? nth : key];
      const tag = tags.get(JSON.stringify(at)) ?? own ?? outer;
      const entry =
        (isList ? "" : `${JSON.stringify(key)}: `) +
        write(inner, at, indent + unit, own ?? outer, flat);
      const end = nth < all.length - 1 ? "," : flat ? "" : comma;
      if (flat)
        return ` ${below(9) ? "" : `${note(tag, true)} `}${entry}${below(9) ? "" : ` ${note(tag, true)}`}${end}`;
      const apart = below(12) ? "" : line + note(own ?? outer) + eol;
      return `${apart}${line}${below(4) ? "" : note(tag) + line}${entry}${end}${below(4) ? "" : ` ${note(tag)}`}`;
    });
    const first = flat || below(6) ? "" : ` ${note(own ?? outer)}`;
    const inside = first + entries.join("") + (flat ? " " : eol + indent);
    return isList ? `[${inside}]` : `{${inside}}`;
  };
  return `// d0 c${count++}${eol}${write(brain, [], "", "d0", false)}${eol}`;
}

/** A random edit, with the items whose comments may go and those whose comments are doubled. */
function randomEdit(model, { below, pick }, step) {
  const item = pick(model.items.slice(1));
  const owner = pick(
    model.items.filter((each) => slotsOf(each).length && jsonc.isObject(each.value)),
  );
  const place = { owner, slot: pick(slotsOf(owner)), index: below(4) };
  const forms = [...model.forms.values()];
  const field = pick(fieldsOf(item).filter(({ name }) => name !== "name"));
  const samples = {
    single: [undefined, 2, "health > 1", [1, 2]],
    list: [undefined, []],
    named: [undefined, { fed: true }],
  };
  const kinds = {
    add: () => edits.add(model, place, pick(place.slot.type === "node" ? forms : place.slot.forms)),
    move: () => edits.move(model, item, place),
    reorder: () => edits.move(model, item, { ...edits.placeOf(item), index: below(4) }),
    wrap: () => edits.wrap(model, item, pick(forms.filter(edits.nodeSlotOf))),
    rename: () => page.canBeNamed(item) && edits.rename(model, item, `name_${step}`),
    set: () => field && edits.setKey(model, item, field, pick(samples[field.shape])),
    connect: () => edits.connect(model, owner, "walk"),
    paste: () => edits.paste(model, place, edits.copy(model, item)),
    remove: () => edits.remove(model, item),
    unwrap: () => edits.unwrap(model, item),
    change: () => isNode(item) && edits.changeType(model, item, pick(forms)),
  };
  const kind = pick(Object.keys(kinds));
  try {
    return { kind, item, ...kinds[kind]() };
  } catch (error) {
    if (error instanceof jsonc.EditError) return { kind };
    throw error;
  }
}

const tally = (list) =>
  list.reduce((all, each) => all.set(each, (all.get(each) ?? 0) + 1), new Map());
const commentsOf = (text) => tally(text.match(/d\d+ c\d+/g) ?? []);
const tagsOf = (text) => tally(text.match(/(?<=")d\d+(?=")/g) ?? []);

const siege = new URL("../../samples/siege/monster.brain.json", import.meta.url);

test("random edits keep every comment, and undoing them all restores the bytes", () => {
  const made = [];
  for (let seed = 1; seed <= 60; seed++) {
    const random = seeded(seed);
    const original = scribble(seed % 2 ? sentry : plain(readFileSync(siege, "utf8")), random);
    const { EditorState, history, redo, undo, undoDepth, withText, afterCommand } = page;
    let state = EditorState.create({
      doc: original,
      extensions: [history(), EditorState.lineSeparator.of("\n")],
    });
    let before = original;
    for (let step = 0; step < 40; step++) {
      const { kind, item, text, path } = randomEdit(read(before), random, step);
      if (text === undefined) continue;
      const where = `seed ${seed}, step ${step}, ${kind}`;
      assert.ok(read(text), `${where}: it is no longer JSON`);
      assert.ok(itemAt(read(text), path), `${where}: nothing to select`);
      assert.doesNotMatch(text, original.includes("\r") ? /[^\r]\n/ : /\r/, `${where}: line ends`);
      assert.doesNotMatch(text, original.includes("\t") ? /\n\t* +"/ : /\t/, `${where}: indents`);
      const [tags, oldTags, comments] = [tagsOf(text), tagsOf(before), commentsOf(text)];
      const deletes = ["remove", "unwrap", "change"].includes(kind);
      for (const [comment, had] of commentsOf(before)) {
        const [tag] = comment.split(" ");
        const [has, change] = [
          comments.get(comment) ?? 0,
          (tags.get(tag) ?? 0) - (oldTags.get(tag) ?? 0),
        ];
        // One written for a declaration's bare value has the tag of the brain round it.
        const isLoose =
          !change && ["remove", "paste"].includes(kind) && !jsonc.isObject(item.value);
        if (!isLoose) assert.equal(has, had + change, `${where}: ${comment}`);
        assert.ok(deletes || has >= had, `${where}: ${comment} is lost`);
      }
      made.push(kind);
      state = withText(state, text);
      before = text;
    }
    while (undoDepth(state)) state = afterCommand(state, undo);
    assert.equal(state.doc.toString(), original);
    for (let step = 0; step < 40; step++) state = afterCommand(state, redo);
    assert.equal(state.doc.toString(), before);
  }
  assert.equal(tally(made).size, 11);
  for (const [kind, count] of tally(made)) assert.ok(count >= 10, `${count} of ${kind}`);
});

const TREE = `{
  "root": {
    "type": "random",
    "children": [
      // First.
      { "type": "wait", "seconds": 1 }, // One second.
      { "type": "patrol" }
    ],
    "weights": [3, 4]
  }
}
`;

test("an edit's diff is just the change", () => {
  const model = read(TREE);
  const [wait, patrol] = model.top.children[0].children;
  const [WAIT, PATROL] = [
    '      // First.\n      { "type": "wait", "seconds": 1 }, // One second.\n',
    '      { "type": "patrol" }\n',
  ];
  assert.equal(edits.remove(model, wait).text, TREE.replace(WAIT, "").replace("3, ", ""));
  assert.equal(
    edits.move(model, wait, edits.placeOf(patrol, 1)).text,
    TREE.replace(WAIT + PATROL, PATROL.replace("}", "},") + WAIT.replace("},", "}")).replace(
      "3, 4",
      "4, 3",
    ),
  );
  assert.equal(
    edits.setKey(model, patrol, patrol.form.keys[0], 5).text,
    TREE.replace('"patrol"', '"patrol", "radius": 5'),
  );
  assert.equal(
    edits.rename(model, wait, "rest").text,
    TREE.replace('"wait"', '"wait", "name": "rest"'),
  );
  assert.equal(
    edits.wrap(model, patrol, model.forms.get("invert")).text,
    TREE.replace('{ "type": "patrol" }', '{ "type": "invert", "do": { "type": "patrol" } }'),
  );
});

/** Every @ is a mention of the fact, every # of the state, and each "hp" and "a" is something else. */
const NAMES = `{
  "facts": { "@": 1, "hp2": { "initial": 0, "per_second": "-@" } },
  "conditions": { "hurt": "@<1e3&&min(@,hp2)>self.@ || told(hp) || target.hp" },
  "tasks": { "stab": { "damage": "@ * 2" } },
  "subtrees": {
    "own": { "parameters": { "hp": 2 }, "root": { "type": "wait", "seconds": "hp" } },
    "shared": { "facts": { "@": 0 }, "root": { "type": "set", "facts": { "@": "@ + 1" } } }
  },
  "root": { "type": "machine", "start": "#", "any": [{ "when": "hurt", "to": "#" }], "states": {
    "#": { "do": { "type": "subtree", "use": "own", "parameters": { "hp": "@" } } },
    "b": { "do": { "type": "subtree", "use": "shared", "parameters": { "@": 3 } },
           "transitions": [{ "one_of": [{ "to": "#", "weight": "@" }] }] },
    "c": { "do": { "type": "tell", "message": "hp", "to": "a" } },
    "d": { "do": { "type": "machine", "states": { "a": { "transitions": [{ "when": "@", "to": "a" }] } } } },
    "e": { "do": { "type": "plan", "goals": [{ "want": { "@": true } }], "actions": [{ "gives": { "@": true } }] } }
  } }
}`;

test("a rename changes every mention, and nothing else of that name", () => {
  const named = (fact, state) => NAMES.replaceAll("@", fact).replaceAll("#", state);
  const model = read(named("hp", "a"));
  const [fact, state] = [
    ["facts", "hp"],
    ["root", "states", "a"],
  ].map((path) => itemAt(model, path));
  assert.equal(edits.rename(model, fact, "health").text, named("health", "a"));
  assert.equal(
    edits.rename(model, fact, "health", true).text,
    named("health", "a").replace("target.hp", "target.health"),
  );
  assert.equal(edits.rename(model, state, "at home").text, named("hp", "at home"));
  assert.throws(() => edits.rename(model, fact, "hurt"), /already in use/);
  assert.throws(() => edits.rename(model, fact, "target"), /already in use/);
  assert.throws(() => edits.rename(model, fact, "my hp"), /letters, digits/);
  const { root } = plain(edits.remove(model, state).text);
  assert.deepEqual(
    [root.start, root.any, root.states.b.transitions],
    [undefined, undefined, undefined],
  );
  assert.equal(root.states.d.do.states.a.transitions.length, 1);
});

test("a second target makes a transition a draw, and a change of type keeps the children", () => {
  const machine = read(
    '{ "root": { "type": "machine", "any": [{ "when": 1, "to": "b" }], "states": { "a": {}, "b": {} } } }',
  );
  const owner = itemAt(machine, ["root", "any", 0]);
  const [slot] = slotsOf(owner);
  const { text } = edits.add(machine, { owner, slot, index: Infinity }, slot.forms[0]);
  assert.deepEqual(plain(text).root.any, [{ when: 1, one_of: [{ to: "b" }, { to: "a" }] }]);
  const tree = read(TREE);
  const changed = (type) =>
    plain(edits.changeType(tree, tree.top.children[0], tree.forms.get(type)).text).root;
  const { children } = plain(TREE).root;
  assert.deepEqual(changed("selector"), { type: "selector", children });
  assert.deepEqual(changed("invert"), { type: "invert", do: children[0] });
});

test("every sample's brain still checks with all that it names renamed", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "myriad-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const samples = fileURLToPath(new URL("../../samples", import.meta.url));
  const files = readdirSync(samples, { recursive: true }).filter((name) =>
    name.endsWith(".brain.json"),
  );
  assert.ok(files.length > 10);
  const check = (text) => {
    writeFileSync(join(folder, "a.brain.json"), text);
    const { status, stderr } = spawnSync(myriad, ["check", join(folder, "a.brain.json")], {
      encoding: "utf8",
    });
    return { status, stderr, warnings: stderr.split("warning:").length };
  };
  for (const file of files) {
    const original = readFileSync(join(samples, file), "utf8");
    let model = read(original);
    for (let nth = 0; nth < model.items.length; nth++)
      if (ownName(model.items[nth]))
        model = read(edits.rename(model, model.items[nth], `n${nth}`).text);
    const [before, after] = [original, model.text].map(check);
    assert.deepEqual(
      [after.status, after.warnings],
      [before.status, before.warnings],
      `${file}: ${after.stderr}`,
    );
  }
});

test("a kind is valid as the palette first writes it, unless it needs more", async (t) => {
  const game = await play(t, "crowd", "--paused");
  const { document, index } = (await game.get("world")).populations.find(
    ({ name }) => name === "crowd",
  );
  const text =
    '{ "facts": { "fed": false, "spot": [0, 0] }, "subtrees": { "s": { "root": { "type": "idle" } } }, "root": { "type": "idle" } }';
  const model = page.readModel(text, await game.get(`vocabulary?population=${index}`));
  const refused = [];
  for (const form of model.forms.values()) {
    const added = edits.add(model, edits.placeOf(itemAt(model, ["root"])), form);
    const { message } = await game.act({ do: "check", document, text: added.text });
    if (message) refused.push(form.type);
  }
  assert.ok(model.forms.size > 35);
  const needsAChoice = ["set_body", "use"];
  const needsWingsOrGroups = ["keep_formation", "perch", "leave_perch", "raise_alarm"];
  assert.deepEqual(refused.toSorted(), [...needsAChoice, ...needsWingsOrGroups].toSorted());
});
