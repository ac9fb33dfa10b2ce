// What clang's tree does not hold, read from the headers' own text.
import { readFileSync } from "node:fs";
import type { Place } from "./clang.js";

const files = new Map<string, string[]>();

function linesOf(file: string): string[] {
  const lines = files.get(file) ?? readFileSync(file, "utf8").split("\n");
  files.set(file, lines);
  return lines;
}

/** The comment on the lines just above `first`, and the one that starts on the line `last`. */
export function commentAt(first: Place, last: Place): string[] {
  const lines = linesOf(first.file);
  const before = lines.slice(0, first.line - 1).join("\n");
  const opening = before.lastIndexOf("/*");
  const standsAlone = before.slice(before.lastIndexOf("\n", opening) + 1, opening).trim() === "";
  const above = standsAlone ? /^\/\*((?:(?!\*\/).)*)\*\/$/s.exec(before.slice(opening)) : null;
  const beside = /^[^\n]*?\/\*(.*?)\*\//s.exec(lines.slice(last.line - 1).join("\n"));
  return [above, beside]
    .flatMap((match) => match?.[1]?.trim().split("\n") ?? [])
    .map((line) => line.replace(/^\s*(\*( |$))?/, "").trimEnd());
}

/** The last word of each parameter of the function type that is declared on these lines. */
export function parameterNames(first: Place, last: Place): string[] {
  const lines = linesOf(first.file).slice(first.line - 1, last.line);
  const code = lines.join("\n").replace(/\/\*.*?(\*\/|$)/gs, "");
  const list = /\(([^()]*)\)\s*;/.exec(code)?.[1] ?? "";
  return list.split(",").map((parameter) => /[\s*](\w+)$/.exec(parameter.trim())?.[1] ?? "");
}
