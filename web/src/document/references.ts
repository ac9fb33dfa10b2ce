// Where a brain mentions its states, facts, parameters, conditions, subtrees and cooldowns.

import type { Json } from "../protocol";
import { driftKeys, formOf, isSlot, type Key, makeKey } from "./forms";
import {
  childrenIn,
  declarations,
  definitionOf,
  findSubtree,
  type Item,
  isNode,
  type Model,
  namedSlotAround,
  nameOf,
  ownName,
} from "./items";
import { isObject, type Path } from "./jsonc";

export interface Mention {
  /** The item that it is in. */
  item: Item;
  /** Of the string, or of the entry whose key it is. */
  path: Path;
  isKey: boolean;
  /** Its place in the string. */
  at: number;
  name: string;
  /** As `meaningOf` gives it. */
  meaning: Meaning;
}

/**
 * An item, or else a name that is shared by all the brain's files: a fact, or one that is built in.
 * "other" is the fact of another member, who may have another brain.
 */
export type Meaning = Item | "shared" | "other";

export const IDENTIFIER = /^[A-Za-z_\u00a1-\uffff][\w\u00a1-\uffff]*$/;
const TOKEN = /\d+\.?\d*(?:[eE][+-]?\d+)?|[A-Za-z_\u00a1-\uffff][\w\u00a1-\uffff]*|\S/g;

const declaredIn = (definition: Item, sections: string[], name: string) =>
  sections.flatMap((each) => declarations(definition, each)).find((d) => ownName(d) === name);

/** A subtree's parameters and conditions hide the brain's. Facts are everybody's. */
function resolve(model: Model, definition: Item, name: string): Meaning {
  const own = ["parameters", "conditions"];
  return declaredIn(definition, own, name) ?? declaredIn(model.top, own, name) ?? "shared";
}

export const meaningOf = (model: Model, item: Item): Meaning =>
  item.form.type === "fact" ? resolve(model, definitionOf(item), ownName(item)) : item;

const hasTimer = ({ form, keys }: Item) =>
  form.type === "cooldown" ||
  "cooldown" in keys ||
  (form.family === "part" && "retry_after" in keys);

export const cooldownsAround = (model: Model, item: Item) =>
  model.items.filter((each) => hasTimer(each) && definitionOf(each) === definitionOf(item));

type Note = (name: string, meaning: Meaning | undefined, at?: number) => void;

function readExpression(model: Model, item: Item, text: string, note: Note): void {
  const tokens = [...text.matchAll(TOKEN)];
  const calls: { name: string; argument: number }[] = [];
  tokens.forEach(({ 0: token, index }, nth) => {
    const [previous, call] = [tokens[nth - 1]?.[0] ?? "", calls.at(-1)];
    if (token === "(") calls.push({ name: previous, argument: 0 });
    if (token === ")") calls.pop();
    if (token === "," && call) call.argument++;
    if (!IDENTIFIER.test(token) || tokens[nth + 1]?.[0] === "(") return;
    const takes = model.vocabulary.facts.find(({ name }) => name === call?.name)?.takes;
    if (call?.name === "ready") {
      const cooldown = cooldownsAround(model, item).find((each) => nameOf(each) === token);
      note(token, cooldown, index);
    } else if (previous === ".") {
      note(token, tokens[nth - 2]?.[0] === "self" ? "shared" : "other", index);
    } else if (takes?.[call?.argument ?? 0] !== "w") {
      note(token, resolve(model, definitionOf(item), token), index);
    }
  });
}

/** What the name of an entry stands for, in a key such as `needs` or a subtree's `parameters`. */
function meaningOfEntry(model: Model, item: Item, key: Key, name: string): Meaning | undefined {
  if (key.names === "fact of another") return item.keys.subject === "self" ? "shared" : "other";
  if (item.form.family !== "subtree") return resolve(model, definitionOf(item), name);
  const subtree = findSubtree(item, item.keys.use);
  return subtree && resolve(model, subtree, name);
}

function meaningOfName(model: Model, item: Item, key: Key, name: string): Meaning | undefined {
  if (key.type === "point" || key.names === "fact") return resolve(model, definitionOf(item), name);
  if (item.form.family === "subtree" && key.name === "use") return findSubtree(item, name);
  const around = key.type === "name" && key.name !== "name" && namedSlotAround(item);
  return around ? childrenIn(...around).find((entry) => ownName(entry) === name) : undefined;
}

/** The keys of an item that are not other items, with those of a task that nobody has described. */
export function fieldsOf(item: Item): Key[] {
  const known = item.form.keys;
  if (item.form.type === "fact") return isObject(item.value) ? driftKeys : [];
  const others = Object.keys(item.keys).filter(
    (name) =>
      item.form.family !== "declaration" &&
      !["type", "name", "description", "$schema"].includes(name) &&
      !known.some((key) => key.name === name),
  );
  return [...known.filter((key) => !isSlot(key)), ...others.map((name) => makeKey(name, "value"))];
}

export function mentionsIn(model: Model): Mention[] {
  const mentions: Mention[] = [];
  const noting =
    (item: Item, path: Path, isKey = false): Note =>
    (name, meaning, at = 0) =>
      meaning && mentions.push({ item, path, isKey, at, name, meaning });
  const visit = (item: Item, key: Key, value: Json | undefined, path: Path): void => {
    if (key.shape === "named" && isObject(value)) {
      for (const [name, inner] of Object.entries(value)) {
        visit(item, { ...key, shape: "single" }, inner, [...path, name]);
        noting(item, [...path, name], true)(name, meaningOfEntry(model, item, key, name));
      }
    } else if (Array.isArray(value)) {
      const inner: Key = key.shape === "list" ? { ...key, shape: "single" } : makeKey("", "number");
      for (const [nth, each] of value.entries()) visit(item, inner, each, [...path, nth]);
    } else if (isObject(value)) {
      for (const inner of formOf(key, value)?.keys ?? [])
        visit(item, inner, value[inner.name], [...path, inner.name]);
    } else if (typeof value === "string" && ["number", "value"].includes(key.type)) {
      readExpression(model, item, value, noting(item, path));
    } else if (typeof value === "string") {
      noting(item, path)(value, meaningOfName(model, item, key, value));
    }
  };
  for (const item of model.items) {
    for (const key of fieldsOf(item))
      visit(item, key, item.keys[key.name], [...item.path, key.name]);
    if (!isNode(item) && !isObject(item.value))
      visit(item, makeKey("", "value"), item.value, item.path);
    const tasks = definitionOf(item) === item && isObject(item.keys.tasks) ? item.keys.tasks : {};
    for (const [task, defaults] of Object.entries(tasks))
      for (const key of isObject(defaults) ? (model.forms.get(task)?.keys ?? []) : [])
        visit(item, key, (defaults as Record<string, Json>)[key.name], [
          ...item.path,
          "tasks",
          task,
          key.name,
        ]);
  }
  return mentions;
}

/** Those that mean this item. */
export function mentionsOf(model: Model, item: Item, withOthers = false): Mention[] {
  const [meaning, name] = [meaningOf(model, item), nameOf(item)];
  return mentionsIn(model).filter(
    (mention) =>
      mention.name === name &&
      (mention.meaning === meaning ||
        (withOthers && meaning === "shared" && mention.meaning === "other")),
  );
}
