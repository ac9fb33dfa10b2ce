// Values as they are typed in a box, and the names that can complete them.

import type { Key } from "../document/forms";
import {
  childrenIn,
  declarations,
  definitionOf,
  findSubtree,
  type Item,
  type Model,
  namedSlotAround,
  nameOf,
  ownName,
} from "../document/items";
import { cooldownsAround, IDENTIFIER } from "../document/references";
import type { Json } from "../protocol";

export interface Completion {
  name: string;
  note: string;
}

export function typedAs(value: Json | undefined): string {
  if (value === undefined) return "";
  if (Array.isArray(value)) return value.map(typedAs).join(", ");
  return value && typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** At the commas that are in no brackets. */
function split(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const letter of text) {
    depth += Number(letter === "(") - Number(letter === ")");
    if (letter === "," && !depth) parts.push("");
    else parts[parts.length - 1] += letter;
  }
  return parts.map((part) => part.trim());
}

function scalar(text: string): Json {
  if (text === "true" || text === "false") return text === "true";
  const isNumber =
    /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
  return isNumber ? Number(text) : text;
}

/** Undefined for an empty box. */
export function valueOfTyped({ type }: Key, typed: string): Json | undefined {
  const text = type === "text" ? typed : typed.trim();
  if (!text) return undefined;
  if (type === "name" || type === "text" || type === "choice") return text;
  const parts = split(text.replace(/^\[(.*)\]$/, "$1"));
  if (parts.length > 1 && type !== "number") return parts.map(scalar);
  if (type === "point") return text;
  return type === "value" && text === "null" ? null : scalar(text);
}

const isPointFact = ({ value }: Item) =>
  value === null || Array.isArray(value) || (typeof value === "string" && IDENTIFIER.test(value));

const offer = (items: Item[]) =>
  items.map((item) => ({ name: nameOf(item), note: item.form.type }));

/** What the library's own expressions have, in any world. */
const language = [
  { name: "state_time", note: "built in" },
  ...["min", "max", "abs", "clamp", "ready"].map((name) => ({
    name: `${name}(`,
    note: "function",
  })),
];

export interface Scope {
  model: Model;
  item: Item;
  actors: string[];
}

function namesIn({ model, item, actors }: Scope) {
  const facts = model.items.filter(({ form }) => form.type === "fact");
  const own = [...new Set([definitionOf(item), model.top])].flatMap((definition) =>
    ["parameters", "conditions"].flatMap((section) => declarations(definition, section)),
  );
  const builtIn = (isPoint: boolean) =>
    model.vocabulary.facts
      .filter(({ name, is_point }) => is_point === isPoint && IDENTIFIER.test(name))
      .map(({ name, takes }) =>
        takes ? { name: `${name}(`, note: "function" } : { name, note: "built in" },
      );
  return {
    facts: offer(facts),
    numbers: [
      ...offer([...facts.filter((each) => !isPointFact(each)), ...own]),
      ...language,
      ...builtIn(false),
    ],
    points: [
      ...offer(facts.filter(isPointFact)),
      ...actors.map((name) => ({ name, note: "actor" })),
      ...builtIn(true),
    ],
  };
}

/** For the names of a key's entries, as in `needs`. */
export function entryNames(scope: Scope): Completion[] {
  const { item } = scope;
  const subtree = findSubtree(item, item.keys.use);
  if (item.form.family === "subtree")
    return offer(
      ["parameters", "facts"].flatMap((each) => (subtree ? declarations(subtree, each) : [])),
    );
  const conditions = scope.model.items.filter(
    ({ form }) => form.family === "declaration" && form.type === "condition",
  );
  return [...namesIn(scope).facts, ...offer(conditions)];
}

/** `before` is what has been typed before the word that is being completed. */
export function completionsFor(scope: Scope, key: Key, before: string): Completion[] {
  const { model, item } = scope;
  const { facts, numbers, points } = namesIn(scope);
  if (key.names === "fact" || (key.type !== "text" && before.endsWith("."))) return facts;
  if (key.type === "point") return points;
  if (key.name === "use")
    return model.items
      .filter((each) => findSubtree(item, ownName(each)) === each)
      .map((each) => ({ name: ownName(each), note: "subtree" }));
  if (key.type === "name" || key.type === "text") {
    const around = key.type === "name" && namedSlotAround(item);
    return around ? offer(childrenIn(...around)) : [];
  }
  const [, called, given = ""] = before.match(/(\w+)\s*\(([^()]*)$/) ?? [];
  if (called === "ready") return offer(cooldownsAround(model, item));
  const takes = model.vocabulary.facts.findLast(({ name }) => name === called)?.takes;
  const letter = takes?.[given.split(",").length - 1];
  if (letter === "p" || letter === "w") return letter === "p" ? points : [];
  return [...numbers, ...points];
}
