// Node's `fetch` reads no files. package.json chooses between this and compile-web.ts.
import { readFile } from "node:fs/promises";

export async function compile(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readFile(new URL("./myriad.wasm", import.meta.url)));
}
