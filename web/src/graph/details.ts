// An item's keys, as a short line.

import type { Item } from "../document/items";
import { fieldsOf } from "../document/references";
import type { Json } from "../protocol";

const entriesOf = (value: Json | undefined) =>
  value && typeof value === "object" ? Object.entries(value) : [];

/** A planner's `want`, `needs` or `gives`. */
export const literals = (set: Json) =>
  entriesOf(set)
    .map(([name, isTrue]) => `${isTrue ? "" : "!"}${name}`)
    .join(", ");

function written(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (!value || typeof value !== "object") return String(value);
  return entriesOf(value)
    .map(([name, item]) => (name === "type" ? item : `${name} = ${written(item)}`))
    .join(", ");
}

function setting(key: string, value: Json): string {
  switch (key) {
    case "want":
    case "needs":
    case "gives":
      return `${key === "want" ? "wants" : key} ${literals(value)}`;
    case "steps":
      return Array.isArray(value) && value.length ? value.join(" → ") : "no steps";
    case "use":
    case "file":
    case "input":
    case "curve":
    case "parameters":
      return written(value);
    case "seconds":
      return typeof value === "number" ? `${value}\u00a0s` : `seconds ${value}`;
    default:
      return value === true ? key.replaceAll("_", " ") : `${key} ${written(value)}`;
  }
}

/** The state that a transition, or one of its targets, leads to. */
export const destinationOf = ({ form, keys }: Item) =>
  form.family === "part" && typeof keys.to === "string" ? keys.to : undefined;

/** All but its test and its destination, which are shown apart. */
export function detailsOf(item: Item): string[] {
  if (item.form.family === "declaration")
    return item.form.keys.length ? [] : [`= ${written(item.value)}`];
  return fieldsOf(item).flatMap(({ name }) => {
    const value = item.keys[name];
    const isApart = name === "when" || name === "name" || (name === "to" && destinationOf(item));
    return value === undefined || isApart ? [] : setting(name, value);
  });
}

const colours: Record<string, string> = {
  machine: "machine",
  utility: "utility",
  planner: "planner",
  task: "action",
  game: "action",
  declaration: "declared",
};

/** The class that colours a family of nodes. */
export const colourOfFamily = (family: string) => colours[family] ?? "tree";

/** A part has its node's colour. */
export const colourOf = ({ form, parent }: Item): string =>
  form.family === "part" && parent ? colourOf(parent) : colourOfFamily(form.family);
