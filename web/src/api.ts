// Requests to the server.

import type { Problem } from "./protocol";
import { toast } from "./store";

export type Query = Record<string, string | number>;

const token = new URLSearchParams(location.search).get("token") ?? "";

export class RefusedError extends Error {}

async function request(path: string, query: Query, init?: RequestInit): Promise<Response> {
  const search = new URLSearchParams({ token });
  for (const [key, value] of Object.entries(query)) search.set(key, String(value));
  const response = await fetch(`/api/${path}?${search}`, init);
  if (response.ok) return response;
  const text = await response.text();
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new RefusedError(isJson ? (JSON.parse(text) as Problem).message : text);
}

export async function getJson<T>(path: string, query: Query = {}): Promise<T> {
  return (await request(path, query)).json();
}

export async function getBytes(path: string): Promise<Uint8Array> {
  return new Uint8Array(await (await request(path, {})).arrayBuffer());
}

export interface Packet<T> {
  head: T;
  buffer: ArrayBuffer;
  /** Where the arrays start. */
  offset: number;
}

/** Null if nothing has changed. */
export async function getPacket<T>(path: string, query: Query = {}): Promise<Packet<T> | null> {
  const response = await request(path, query);
  const buffer = await response.arrayBuffer();
  if (response.status === 204) return null;
  const size = new DataView(buffer).getUint32(0, true);
  const head = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, size)));
  return { head, buffer, offset: 4 + size };
}

export type Action = { do: string } & Record<string, unknown>;

let lastAction: Promise<unknown> = Promise.resolve();

/** Sends actions one at a time, so that they arrive in order, and gives the reason if one is refused. */
export function attempt<Answer = null>(action: Action): Promise<Problem | Answer> {
  const send = async () =>
    (await request("action", {}, { method: "POST", body: JSON.stringify(action) })).json();
  const outcome = lastAction.then(send).catch((error: Error) => ({
    message: error instanceof RefusedError ? error.message : "the game cannot be reached",
    line: 0,
    column: 0,
  }));
  lastAction = outcome;
  return outcome;
}

/** The same, and shows the reason. */
export async function act(action: Action): Promise<boolean> {
  const problem = await attempt(action);
  if (problem) toast.value = { text: problem.message };
  return !problem;
}

/** For drags: while one run is under way, only the latest that was asked for waits. */
export function latestOnly(): (run: () => Promise<unknown>) => void {
  let waiting: (() => Promise<unknown>) | null = null;
  let isBusy = false;
  return async (run) => {
    waiting = run;
    if (isBusy) return;
    isBusy = true;
    while (waiting) {
      const next = waiting;
      waiting = null;
      await next();
    }
    isBusy = false;
  };
}
