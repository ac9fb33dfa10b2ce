// A brain's text as a tree of items: its nodes, their parts, and its declarations.

import { getNodeValue, type Node } from "jsonc-parser";
import type { Json, Vocabulary } from "../protocol";
import { brainForm, type Form, formOf, isSlot, type Key, nodeForms, unknownForm } from "./forms";
import { isObject, type Path, parse } from "./jsonc";

export interface Item {
  path: Path;
  form: Form;
  value: Json;
  /** Its value's keys; none for a bare value. */
  keys: Record<string, Json>;
  parent?: Item;
  /** The parent's key that holds it. */
  slot?: Key;
  children: Item[];
  /** Where it is in the text, with its key. */
  from: number;
  to: number;
}

export interface Model {
  text: string;
  vocabulary: Vocabulary;
  forms: Map<string, Form>;
  top: Item;
  /** All of them, each before its children. */
  items: Item[];
}

export const idOf = (path: Path) => JSON.stringify(path);
export const isNode = (item: Item) => item.slot?.type === "node";
export const slotsOf = (item: Item) => item.form.keys.filter(isSlot);
export const childrenIn = (item: Item, slot: Key) => item.children.filter((c) => c.slot === slot);

/** The name that its author gave it, or "". */
export function ownName({ slot, path, keys }: Item): string {
  if (slot?.shape === "named") return String(path.at(-1));
  return typeof keys.name === "string" ? keys.name : "";
}

export const canBeNamed = (item: Item) =>
  item.slot?.shape === "named" || isNode(item) || item.form.keys.some((k) => k.name === "name");

/** What the library calls it. A part with no name goes by what it does. */
export function nameOf(item: Item): string {
  const action = !isNode(item) && item.children.find(isNode);
  return ownName(item) || (action ? nameOf(action) : item.form.type);
}

export const labelOf = (item: Item) => ownName(item) || item.form.type;

/** The values that a key holds, each with its path from the key. */
function entriesIn(node: Node | undefined, { shape }: Key): [Path, Node][] {
  if (!node) return [];
  if (shape === "single") return [[[], node]];
  if (node.type !== (shape === "list" ? "array" : "object")) return [];
  return (node.children ?? []).map((entry, nth) =>
    shape === "list" ? [[nth], entry] : [[entry.children?.[0]?.value], entry.children?.[1] as Node],
  );
}

/** Undefined if the text is not well formed. It need not be a valid brain. */
export function readModel(text: string, vocabulary: Vocabulary): Model | undefined {
  const root = parse(text);
  if (!root) return undefined;
  const whole: Json = getNodeValue(root);
  const forms = nodeForms(whole, vocabulary.tasks);
  const items: Item[] = [];
  const formIn = (slot: Key, value: Json) => {
    const type = isObject(value) && typeof value.type === "string" ? value.type : "?";
    return (slot.type === "node" ? forms.get(type) : formOf(slot, value)) ?? unknownForm(type);
  };
  const add = (node: Node, value: Json, path: Path, parent?: Item, slot?: Key): Item => {
    const item: Item = {
      path,
      value,
      parent,
      slot,
      form: slot ? formIn(slot, value) : brainForm,
      keys: isObject(value) ? value : {},
      children: [],
      from: (node.parent?.type === "property" ? node.parent : node).offset,
      to: node.offset + node.length,
    };
    items.push(item);
    for (const key of node.type === "object" ? slotsOf(item) : []) {
      const held = node.children?.find((entry) => entry.children?.[0]?.value === key.name);
      for (const [steps, child] of entriesIn(held?.children?.[1], key)) {
        const inner = [key.name, ...steps].reduce<Json>(
          (at, step) => (at as Record<string, Json> | null)?.[step] ?? null,
          value,
        );
        item.children.push(add(child, inner, [...path, key.name, ...steps], item, key));
      }
    }
    return item;
  };
  return { text, vocabulary, forms, top: add(root, whole, []), items };
}

export const itemAt = ({ items }: Model, path: Path) =>
  items.find((item) => idOf(item.path) === idOf(path));

/** The innermost item that holds a place in the text. */
export const itemHolding = (model: Model, offset: number) =>
  model.items.findLast(({ from, to }) => from <= offset && offset < to) ?? model.top;

/** The brain, or the subtree, that an item is written in. */
export function definitionOf(item: Item): Item {
  const isDefinition = item.form.keys === brainForm.keys;
  return isDefinition || !item.parent ? item : definitionOf(item.parent);
}

export const declarations = (definition: Item, section: string) =>
  definition.children.filter(({ slot }) => slot?.name === section);

/** The subtree that a name stands for, where `item` is. */
export function findSubtree(item: Item | undefined, name: Json | undefined): Item | undefined {
  if (!item) return undefined;
  const definition = definitionOf(item);
  const found = declarations(definition, "subtrees").find((each) => ownName(each) === name);
  return found ?? findSubtree(definition.parent, name);
}

/** The states or the network that the names in an item refer to, as their owner and its key. */
export function namedSlotAround(item: Item): [Item, Key] | undefined {
  let owner: Item | undefined = item;
  while (owner && !isNode(owner)) owner = owner.parent;
  const slot = owner && slotsOf(owner).find(({ shape }) => shape === "named");
  return owner && slot && [owner, slot];
}
