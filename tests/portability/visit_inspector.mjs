// Runs the command line that starts check_tools, visits its inspector, and prints its hash.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const [command, ...words] = process.argv.slice(2);
const child = spawn(command, words, { stdio: ["ignore", "pipe", "inherit"] });
const exited = once(child, "exit");
const lines = createInterface(child.stdout)[Symbol.asyncIterator]();

async function ask(address, path, options) {
  const url = new URL(address);
  url.pathname = path;
  const response = await fetch(url, options);
  assert.equal(response.status, 200, path);
  return response;
}

try {
  const address = (await lines.next()).value;
  assert.ok(address, "the program printed no address");
  assert.match(await (await ask(address, "/")).text(), /<!doctype html>/i);
  assert.equal((await (await ask(address, "/api/status")).json()).ticks, 0);
  assert.ok((await (await ask(address, "/api/world")).json()).populations.length > 0);
  assert.ok((await (await ask(address, "/api/brains")).json()).length > 0);
  await ask(address, "/api/action", { method: "POST", body: JSON.stringify({ do: "play" }) });
  const hash = (await lines.next()).value;
  assert.deepEqual(await exited, [0, null]);
  console.log(hash);
} finally {
  child.kill();
}
