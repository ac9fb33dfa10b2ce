// What the manual links to, names and quotes exists.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { pages, readFolder, root } from "./pages.mjs";

function anchorsOf(page) {
  return [...page.prose.matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link leads to a file and a heading", () => {
  const broken = [];
  for (const page of pages)
    for (const [link, file, anchor] of page.prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const path = file ? join(dirname(page.path), file) : page.path;
      const target = pages.find((each) => each.path === path);
      if (
        !existsSync(join(root, path)) ||
        (anchor && !(target && anchorsOf(target).includes(anchor)))
      )
        broken.push(`${page.path}: ${link}`);
    }
  assert.deepEqual(broken, []);
});

test("the README lists every page", () => {
  const unlisted = pages.slice(1).filter((page) => !pages[0].prose.includes(`(${page.path})`));
  assert.deepEqual(
    unlisted.map((page) => page.path),
    [],
  );
});

test("every name of the API that a user's page gives is in a public header", () => {
  const headers = ["include/myriad", "integrations/flecs/include/myriad"].flatMap((folder) =>
    readFolder(folder, ".h"),
  );
  const declared = headers.flatMap((header) => header.text.match(/\bmyr_\w+/gi) ?? []);
  const isKnown = (name) =>
    declared.some((each) => (name.endsWith("_") ? each.startsWith(name) : each === name));
  const unknown = pages
    .filter((page) => page.path !== "docs/architecture.md")
    .flatMap((page) =>
      (page.prose.match(/\bmyr_\w+/gi) ?? [])
        .filter((name) => !isKnown(name))
        .map((name) => `${page.path}: ${name}`),
    );
  assert.deepEqual(unknown, []);
});

// The README's own example is compiled as it stands. The recipes show files that are not kept.
test("every C snippet is an excerpt of an example that is built and run", () => {
  const words = (text) => text.trim().split(/\s+/).join(" ");
  const examples = ["examples", "integrations/flecs"]
    .flatMap((folder) => readFolder(folder, ".c"))
    .map((example) => words(example.text));
  const snippets = pages
    .slice(1)
    .filter((page) => page.path !== "docs/architecture.md")
    .flatMap((page) => page.blocks.filter((block) => block.language === "c"));
  assert.ok(snippets.length > 0);
  assert.deepEqual(
    snippets.filter(({ code }) => !examples.some((example) => example.includes(words(code)))),
    [],
  );
});

test("the README's example has at most 50 lines, and of Myriad's headers includes only myriad.h", () => {
  const { code } = pages[0].blocks.find((block) => block.language === "c");
  assert.ok(code.trimEnd().split("\n").length <= 50);
  assert.deepEqual(code.match(/#include.*myriad.*/g), ['#include "myriad.h"']);
});
