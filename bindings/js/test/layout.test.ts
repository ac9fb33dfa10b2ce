// The generated tables against what the C compiler says, and the module against its tables.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import test from "node:test";
import { sizeOf } from "../node_modules/myriad/dist/codec.js";
import { enums, functions, structs } from "../node_modules/myriad/dist/generated/tables.js";
import type { Shape } from "../node_modules/myriad/dist/shapes.js";

const runInWasi = `
  const wasi = new (require("node:wasi").WASI)({ version: "preview1" });
  const module = new WebAssembly.Module(require("node:fs").readFileSync("layout.wasm"));
  wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;

const camelCase = (name: string) => name.replace(/_(.)/g, (_, first) => first.toUpperCase());

function fits(shape: Shape, size: number): boolean {
  if (typeof shape === "string") return sizeOf(shape) === size;
  if ("letters" in shape) return shape.letters === size;
  if ("length" in shape) return shape.length * sizeOf(shape.array) === size;
  if (!("by" in shape)) return size === 4;
  return Math.max(...Object.values(enums[shape.by])) * sizeOf(shape.array) < size;
}

test("every struct has the size and the offsets that clang gives it", () => {
  const output = execFileSync(process.execPath, ["--no-warnings", "-e", runInWasi]);
  const seen = new Set<string>();
  for (const line of String(output).trim().split("\n")) {
    const [path, ...numbers] = line.split(" ");
    const [offset, size] = numbers.map(Number);
    const [name, field] = path.split(".");
    const { fields, isSized } = structs[name];
    const shown = field && fields[camelCase(field)];
    seen.add(field ? `${name}.${camelCase(field)}` : name);
    if (!field) assert.equal(structs[name].size, size, line);
    else if (shown) assert.ok(shown[0] === offset && fits(shown[1], size), line);
    else if (field === "size") assert.ok(isSized && offset === 0 && size === 4, line);
    else if (field.startsWith("has_"))
      assert.deepEqual([fields[camelCase(field.slice(4))][2], 1], [offset, size], line);
    else if (!field.startsWith("unused")) {
      const isCounted = (shape: Shape) =>
        typeof shape === "object" && "count" in shape && shape.count === offset;
      assert.ok(size === 4 && Object.values(fields).some(([, shape]) => isCounted(shape)), line);
    }
  }
  for (const [name, { fields }] of Object.entries(structs)) {
    for (const path of [name, ...Object.keys(fields).map((key) => `${name}.${key}`)])
      assert.ok(seen.has(path), `clang did not measure ${path}`);
  }
});

test("the module imports only its memory, and has each function with its parameters", () => {
  const module = new WebAssembly.Module(readFileSync("node_modules/myriad/dist/myriad.wasm"));
  assert.deepEqual(WebAssembly.Module.imports(module), [
    { module: "env", name: "memory", kind: "memory" },
  ]);
  const memory = new WebAssembly.Memory({ initial: 32 });
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  for (const [name, [result, parameters]] of Object.entries(functions)) {
    const hidden = typeof result === "string" && structs[result]?.size > 4 ? 1 : 0;
    const { length } = exports[name] as () => void;
    assert.equal(length, Object.keys(parameters).length + hidden, name);
  }
});
