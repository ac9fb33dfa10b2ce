// Bundlers know this form of URL, and ship the file that it names.
export function compile(): Promise<WebAssembly.Module> {
  return WebAssembly.compileStreaming(fetch(new URL("./myriad.wasm", import.meta.url)));
}
