// Supplies the files that a brain or a scene names.
import { MyriadError, mistyped } from "./error.js";
import type { Raw } from "./raw.js";
import type { Pointer } from "./shapes.js";

/** Text, bytes, or an object to be written as JSON. */
export type Contents = string | ArrayBufferView | ArrayBuffer | object;

/** Contents by path, or a function that gives them at once. */
export type Files = Record<string, Contents> | ((path: string) => Contents | undefined);

export function bytesOf(contents: unknown, name: string): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  if (ArrayBuffer.isView(contents))
    return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  if (contents instanceof Promise) throw new TypeError(`${name} is a promise: await it first`);
  if (typeof contents !== "object" || !contents)
    throw mistyped(name, "text, bytes or an object", contents);
  return new TextEncoder().encode(JSON.stringify(contents, null, 2));
}

function find(files: Files, path: string): Contents | undefined {
  if (typeof files === "function") return files(path);
  return Object.hasOwn(files, path) ? files[path] : undefined;
}

/** Runs `open` with a `myr_read_file_fn`. What `files` throws is the `cause` of its failure. */
export function withFiles<T>(raw: Raw, files: Files, open: (readFile: Pointer) => T): T {
  const { heap, codec } = raw;
  let held = 0;
  let cause: unknown;
  const readFile = raw.callback("myr_read_file_fn", (_, path, bytes, size, error) => {
    let failure = { status: "invalid", message: "it is not among the files" };
    try {
      const name = heap.text(path);
      const contents = find(files, name);
      if (contents !== undefined) {
        const data = bytesOf(contents, name);
        const copy = heap.allocate(data.length);
        heap.free(held);
        held = copy;
        heap.bytes.set(data, held);
        heap.setWord(bytes, held);
        heap.setWord(size, data.length);
        return 0;
      }
    } catch (thrown) {
      cause = thrown;
      const isFull = thrown instanceof MyriadError && thrown.status === "outOfMemory";
      const message = thrown instanceof Error ? thrown.message : "reading it threw";
      failure = {
        status: isFull ? "outOfMemory" : "invalid",
        message: message.replaceAll("\0", "").slice(0, 500),
      };
    }
    if (error) heap.scope(() => codec.write("myr_error", error, failure, "error"));
    return codec.lower("myr_status", failure.status, "status");
  });
  try {
    return open(readFile);
  } catch (error) {
    if (cause === undefined || !(error instanceof MyriadError)) throw error;
    throw new MyriadError(error.status, error.message, { cause });
  } finally {
    raw.release(readFile);
    heap.free(held);
  }
}
