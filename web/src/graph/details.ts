// A node's keys, as a short line.

import type { BrainNode, Json } from "../protocol";

const entriesOf = (value: Json | undefined) =>
  value && typeof value === "object" ? Object.entries(value) : [];

/** A planner's `want`, `needs` or `gives`. */
export const literals = (set: Json) =>
  entriesOf(set)
    .map(([name, isTrue]) => `${isTrue ? "" : "!"}${name}`)
    .join(", ");

const field = (value: Json, key: string) => entriesOf(value).find(([name]) => name === key)?.[1];

function written(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (!value || typeof value !== "object") return String(value);
  return entriesOf(value)
    .map(([name, item]) => `${name} = ${written(item)}`)
    .join(", ");
}

function setting(key: string, value: Json): string {
  const items = Array.isArray(value) ? value : [];
  const each = (name: (item: Json) => Json | undefined) => items.map((item) => written(name(item)));
  switch (key) {
    case "want":
    case "needs":
    case "gives":
      return `${key === "want" ? "wants" : key} ${literals(value)}`;
    case "considerations":
      return items.length
        ? `by ${each((item) => field(item, "name") ?? field(item, "input")).join(", ")}`
        : "";
    case "behaviours":
      return each((item) => field(item, "type")).join(" + ");
    case "steps":
      return items.length ? items.join(" → ") : "no steps";
    case "use":
    case "parameters":
      return written(value);
    case "seconds":
      return typeof value === "number" ? `${value}\u00a0s` : `seconds ${value}`;
    default:
      return value === true ? key.replaceAll("_", " ") : `${key} ${written(value)}`;
  }
}

export function detailsOf(node: BrainNode): string[] {
  const settings = Object.entries(node.written)
    .filter(([key]) => node.type !== "machine" || key !== "start")
    .map(([key, value]) =>
      node.is_task && key !== "seconds" && key !== "behaviours"
        ? `${key} ${written(value)}`
        : setting(key, value),
    );
  if (node.draw_weight !== undefined) settings.push(`weight ${node.draw_weight}`);
  return settings.filter(Boolean);
}
