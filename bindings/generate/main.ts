// Usage, in the root of the checkout: node main.js check|update FOLDER [LANGUAGE]
// Checks or rewrites the raw layers, and writes api.json and layout.c into FOLDER.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { HeaderError } from "./clang.js";
import { describe } from "./describe.js";
import { layoutProgram } from "./measure.js";
import type { Emitter } from "./model.js";

const [mode, folder = ".", only] = process.argv.slice(2);

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function generate(): Promise<void> {
  const api = describe("include");
  write(join(folder, "api.json"), JSON.stringify(api, null, 2));
  write(join(folder, "layout.c"), layoutProgram(api, "include"));
  for (const file of readdirSync("bindings/generate/emitters")) {
    const language = basename(file, ".ts");
    if (only && only !== language) continue;
    const { emit }: { emit: Emitter } = await import(`./emitters/${language}.js`);
    for (const [path, text] of Object.entries(emit(api))) {
      if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
      if (mode === "update") {
        write(path, text);
        console.error(`Wrote ${path}`);
      } else {
        console.error(`${path} does not match the headers. Run ./dev bindings update`);
        process.exitCode = 1;
      }
    }
  }
}

try {
  await generate();
} catch (error) {
  if (!(error instanceof HeaderError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
