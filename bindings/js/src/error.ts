import type { Status } from "./generated/types.js";

/** What the library refused, in its own words. */
export class MyriadError extends Error {
  override readonly name = "MyriadError";
  readonly status: Status;

  constructor(status: Status, message: string, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }
}

function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value ? "an object" : String(value);
}

export function mistyped(name: string, wanted: string, value: unknown): TypeError {
  return new TypeError(`${name} must be ${wanted}, and is ${show(value)}`);
}

export function checkIndex(index: number, count: number, what: string): void {
  if (index >>> 0 !== index || index >= count)
    throw new RangeError(`${what} ${show(index)} is out of range: there are ${count}`);
}

export function checkKeys(value: unknown, known: object, name: string): void {
  if (typeof value !== "object" || !value || Array.isArray(value))
    throw mistyped(name, `an object with keys from ${Object.keys(known).join(", ")}`, value);
  for (const key of Object.keys(value)) {
    if (!Object.hasOwn(known, key))
      throw new TypeError(`${name} has no key "${key}". It has ${Object.keys(known).join(", ")}`);
  }
}
