import { MyriadError } from "./error.js";

export async function compile(): Promise<WebAssembly.Module> {
  // Bundlers know this form of URL, and ship the file that it names.
  const url = new URL("./myriad.wasm", import.meta.url);
  try {
    return await WebAssembly.compileStreaming(fetch(url));
  } catch (cause) {
    const advice =
      'Before Vite 8, set optimizeDeps: { exclude: ["myriad"] }. Otherwise, give load() the file';
    throw new MyriadError("systemError", `cannot load ${url} (${cause}). ${advice}`, { cause });
  }
}
