// Asks clang what the headers declare, and what expressions over them come to.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

/** Something in the headers that the description cannot express, or that clang refuses. */
export class HeaderError extends Error {}

export interface Place {
  file: string;
  line: number;
}

interface Location extends Place {
  expansionLoc?: Place;
}

/** The parts that are used of a node of clang's syntax tree. */
export interface Node {
  kind: string;
  name?: string;
  loc: Location;
  range: { begin: Location; end: Location };
  type?: { qualType: string };
  inner?: Node[];
  tagUsed?: string;
  storageClass?: string;
  completeDefinition?: boolean;
  isBitfield?: boolean;
}

// The targets are fixed, and need no C library, so that every machine makes the same description.
const triples = { native: "x86_64-linux-gnu", wasm32: "wasm32" };
export type Target = keyof typeof triples;

/** Takes the folder that holds myriad/. */
export function includeLines(include: string): string {
  return readdirSync(join(include, "myriad"))
    .filter((name) => name.endsWith(".h"))
    .sort()
    .map((name) => `#include "myriad/${name}"\n`)
    .join("");
}

function clang(include: string, target: Target, options: string[], source = ""): string {
  const common = ["-std=c11", "-ffreestanding", "-nostdlibinc", "-Werror", "-Wstrict-prototypes"];
  const { error, status, stdout, stderr } = spawnSync(
    "clang",
    [`--target=${triples[target]}`, ...common, `-I${include}`, ...options, "-xc", "-"],
    { input: includeLines(include) + source, encoding: "utf8", maxBuffer: 1 << 28 },
  );
  if (error) throw error;
  if (status !== 0) throw new HeaderError(stderr);
  return stdout;
}

/** Clang leaves out a file or a line that is the same as the last that it printed. */
function completeLocations(value: unknown, last: Place): void {
  if (typeof value !== "object" || value === null) return;
  if ("offset" in value && "col" in value) {
    const { file = last.file, line = last.line } = value as Partial<Place>;
    Object.assign(value, Object.assign(last, { file, line }));
  } else {
    for (const each of Object.values(value)) completeLocations(each, last);
  }
}

export function placeOf(location: Location): Place {
  return location.expansionLoc ?? location;
}

function isPublic(include: string, file: string | undefined): boolean {
  return file?.startsWith(join(include, "myriad/")) ?? false;
}

export function declarations(include: string): Node[] {
  const unit = JSON.parse(clang(include, "native", ["-fsyntax-only", "-Xclang", "-ast-dump=json"]));
  completeLocations(unit, { file: "", line: 0 });
  return (unit.inner as Node[]).filter((node) => isPublic(include, placeOf(node.loc).file));
}

export interface Macro extends Place {
  name: string;
  /** All that follows the name, which starts with "(" if it takes arguments. */
  rest: string;
}

export function macros(include: string): Macro[] {
  const found: Macro[] = [];
  let place = { file: "", line: 0 };
  for (const text of clang(include, "native", ["-E", "-dD"]).split("\n")) {
    const [, line, file] = /^# (\d+) "(.*)"/.exec(text) ?? [];
    const [, name, rest = ""] = /^#define (\w+)(.*)/.exec(text) ?? [];
    if (name && isPublic(include, place.file)) found.push({ ...place, name, rest });
    place = file ? { file, line: Number(line) } : { ...place, line: place.line + 1 };
  }
  return found;
}

/** Gives a function that knows the value on `target` of each of these constant expressions. */
export function evaluate(include: string, target: Target, expressions: string[]) {
  const source = expressions
    .map((each, i) => `const double value_${i} = (double)(${each});\n`)
    .join("");
  const code = clang(include, target, ["-S", "-emit-llvm", "-o-"], source);
  const values = new Map<string | undefined, number>();
  for (const [, i, text = ""] of code.matchAll(/^@value_(\d+) = .* double ([^,]+),/gm)) {
    // LLVM writes a double's bits wherever a short decimal would not be exact.
    const bits = text.startsWith("0x") && Buffer.from(text.slice(2).padStart(16, "0"), "hex");
    values.set(expressions[Number(i)], bits ? bits.readDoubleBE() : Number(text));
  }
  return (expression: string): number => {
    const value = values.get(expression);
    if (value === undefined) throw new HeaderError(`clang gave no value for ${expression}`);
    return value;
  };
}
