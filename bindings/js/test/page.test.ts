// docs/typescript.md, whose snippets are one program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import test from "node:test";

const page = readFileSync(`${process.env.MYRIAD_ROOT}/docs/typescript.md`, "utf8");
const snippets = [...page.matchAll(/```ts\n(.*?)```/gs)].map((match) => match[1]);
const execute = (program: string, ...words: string[]) =>
  execFileSync(program, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

test("the first program is short, and gathers its crowd", () => {
  assert.ok(snippets[0].split("\n").length < 30);
  writeFileSync("crowd.mjs", snippets[0]);
  const [, near] = /^(\d+) of 1000 are near/.exec(execute(process.execPath, "crowd.mjs")) ?? [];
  assert.ok(Number(near) > 900, near);
});

test("the whole page compiles as strict TypeScript, and runs", () => {
  writeFileSync(
    "page.ts",
    `${snippets.join("")}console.log("gold", miners.member(0).fact("gold"));`,
  );
  const options = ["--strict", "--target", "es2022", "--module", "nodenext"];
  execute("test/node_modules/.bin/tsc", ...options, "page.ts");
  assert.match(execute(process.execPath, "page.js"), /\n1n\ngold \d+\n$/);
});
