// The graph's edits, as functions from a brain's text to another.

import type { Json } from "../protocol";
import { declaredTasks, type Form, isSlot, type Key } from "./forms";
import {
  childrenIn,
  declarations,
  definitionOf,
  type Item,
  isNode,
  itemAt,
  type Model,
  nameOf,
  ownName,
  readModel,
  slotsOf,
} from "./items";
import * as jsonc from "./jsonc";
import { EditError, type Fragment, isObject, type Path, startsWith } from "./jsonc";
import { IDENTIFIER, meaningOf, mentionsIn, mentionsOf } from "./references";
import { freeName, IDLE, template } from "./templates";

/** The new text, and the item to select in it. */
export interface Edited {
  text: string;
  path: Path;
}

/** A place for an item. One that holds a single node gives that node up. */
export interface Place {
  owner: Item;
  slot: Key;
  index: number;
}

/** An item that is on its way somewhere. */
export interface Clip {
  fragment: Fragment;
  form: Form;
  isNode: boolean;
  /** If it was held by name. */
  name?: string;
  /** Its entry in a list that runs beside its own, such as `weights`. */
  weight?: Json;
}

const VALUE_SECTIONS = ["parameters", "facts", "conditions"];

const reread = (model: Model, text: string) => readModel(text, model.vocabulary) as Model;
const placeAmong = (item: Item) =>
  item.parent && item.slot ? childrenIn(item.parent, item.slot).indexOf(item) : 0;

export const placeOf = (item: Item, offset = 0): Place | undefined =>
  item.parent &&
  item.slot && { owner: item.parent, slot: item.slot, index: placeAmong(item) + offset };

export const accepts = (slot: Key, clip: Pick<Clip, "form" | "isNode">) =>
  clip.isNode ? slot.type === "node" : slot.forms.includes(clip.form);

/** A bare `idle` only keeps a place, and gives way to whatever is put there. */
export const isPlaceholder = ({ keys }: Item) =>
  keys.type === IDLE.type && Object.keys(keys).length === 1;

export function hasRoom(owner: Item, slot: Key): boolean {
  return slot.shape !== "single" || childrenIn(owner, slot).every(isPlaceholder);
}

/** The path of a list of numbers that has one for each child. */
function weightsOf(owner: Item | undefined, slot: Key | undefined): Path | undefined {
  const key = owner?.form.keys.find(({ type, shape }) => type === "number" && shape === "list");
  const isKept = owner && key && slot?.shape === "list" && Array.isArray(owner.keys[key.name]);
  return isKept ? [...owner.path, key.name] : undefined;
}

export function copy(model: Model, item: Item): Clip {
  const weights = weightsOf(item.parent, item.slot);
  return {
    fragment: jsonc.read(model.text, item.path),
    form: item.form,
    isNode: isNode(item),
    name: item.slot?.shape === "named" ? ownName(item) : undefined,
    weight: weights && jsonc.valueAt(model.text, [...weights, placeAmong(item)]),
  };
}

function namesTaken(owner: Item, slot: Key): string[] {
  const isValue = owner === definitionOf(owner) && VALUE_SECTIONS.includes(slot.name);
  const rivals = isValue
    ? VALUE_SECTIONS.flatMap((section) => declarations(owner, section))
    : childrenIn(owner, slot);
  return rivals.map(ownName);
}

/** Where a new key goes: declarations before the root, and plain keys before the children. */
function indexForKey(text: string, owner: Item, key: Key): number {
  const isLast = isSlot(key) && owner !== definitionOf(owner);
  const first = Object.keys(owner.keys).find((name) =>
    owner === definitionOf(owner) ? name === "root" : slotsOf(owner).some((s) => s.name === name),
  );
  const isFirstSlot = slotsOf(owner)[0] === key;
  return first && (!isLast || isFirstSlot) && jsonc.nodeAt(text, [...owner.path, first])
    ? jsonc.indexOf(text, [...owner.path, first])
    : Infinity;
}

function addKey(text: string, owner: Item, key: Key, fragment: Fragment): string {
  return jsonc.insert(text, owner.path, indexForKey(text, owner, key), fragment, key.name);
}

/** Comments on a placeholder pass to what replaces it. */
function inheriting(model: Model, placeholder: Item, fragment: Fragment): Fragment {
  const old = jsonc.read(model.text, placeholder.path);
  const above = [...old.above, ...jsonc.commentsIn(old.value), ...old.beside];
  return { ...fragment, above: [...above, ...fragment.above] };
}

export function paste(model: Model, { owner, slot, index }: Place, clip: Clip): Edited {
  if (!accepts(slot, clip)) throw new EditError(`a ${clip.form.type} cannot go there`);
  if (!hasRoom(owner, slot)) throw new EditError("there is room for only one node there");
  const [held, siblings] = [[...owner.path, slot.name], childrenIn(owner, slot)];
  const [first] = siblings;
  let { text } = model;
  if (first && siblings.length === 1 && isNode(first) && isPlaceholder(first))
    return {
      text: jsonc.replace(text, first.path, inheriting(model, first, clip.fragment)),
      path: first.path,
    };
  if (slot.shape === "single")
    return { text: addKey(text, owner, slot, clip.fragment), path: held };
  const at = Math.min(index, siblings.length);
  const isNamed = slot.shape === "named";
  const name = isNamed ? freeName(clip.name ?? clip.form.type, namesTaken(owner, slot)) : undefined;
  if (!jsonc.nodeAt(text, held))
    text = addKey(text, owner, slot, jsonc.fragmentOf(text, isNamed ? {} : []));
  text = jsonc.insert(text, held, at, clip.fragment, name);
  const weights = weightsOf(owner, slot);
  if (weights) text = jsonc.insert(text, weights, at, jsonc.fragmentOf(text, clip.weight ?? 1));
  return { text, path: [...held, name ?? at] };
}

/** `myriad check` knows a game's task only by its declaration. */
function declareTask(model: Model, text: string, form: Form): string {
  const { keys, value } = model.top;
  if (form.family !== "game" || declaredTasks(value).some(([name]) => name === form.type))
    return text;
  if (Array.isArray(keys.tasks)) return jsonc.set(text, ["tasks", keys.tasks.length], form.type);
  if (!isObject(keys.tasks)) {
    const at = jsonc.nodeAt(text, ["root"]) ? jsonc.indexOf(text, ["root"]) : 0;
    return jsonc.insert(text, [], at, jsonc.fragmentOf(text, [form.type]), "tasks");
  }
  const unset: Record<string, Json> = { number: 0, point: "self" };
  const defaults = form.keys.map((key) => [
    key.name,
    key.usual ?? unset[key.type] ?? key.choices[0] ?? "",
  ]);
  return jsonc.set(text, ["tasks", form.type], Object.fromEntries(defaults));
}

export function add(model: Model, place: Place, form: Form, given?: Json, name?: string): Edited {
  const { owner, slot } = place;
  const rival = owner.form.alternatives.find((key) => key !== slot.name && key in owner.keys);
  // A transition's `to` becomes the first of its `one_of`.
  if (rival && owner.form.alternatives.includes(slot.name) && !(slot.name in owner.keys)) {
    const first = [{ [rival]: owner.keys[rival] ?? null }];
    const now = reread(model, setKey(model, owner, slot, first).text);
    return add(now, { ...place, owner: itemAt(now, owner.path) as Item }, form, given, name);
  }
  const fragment = jsonc.fragmentOf(model.text, given ?? template(model, place.owner, form));
  const edited = paste(model, place, { fragment, form, name, isNode: place.slot.type === "node" });
  return { ...edited, text: declareTask(model, edited.text, form) };
}

/** A transition from a state, or from any state if `from` is the machine. */
export function connect(model: Model, from: Item, to: string): Edited {
  const slot = slotsOf(from).find(({ forms }) => forms[0]?.type === "transition");
  const form = slot?.forms[0];
  if (!slot || !form) throw new EditError(`a ${from.form.type} has no transitions`);
  const value = { ...(template(model, from, form) as Record<string, Json>), to };
  return add(model, { owner: from, slot, index: Infinity }, form, value);
}

/** Takes an item out, and leaves `idle` where a node is required. */
function lift(model: Model, item: Item): string {
  const { text } = model;
  if (!item.parent || !item.slot) throw new EditError("the brain itself cannot be taken out");
  const isLast = childrenIn(item.parent, item.slot).length === 1;
  if (isNode(item) && item.slot.isRequired && isLast)
    return jsonc.replace(text, item.path, jsonc.fragmentOf(text, IDLE));
  const weights = weightsOf(item.parent, item.slot);
  return jsonc.remove(
    weights ? jsonc.clear(text, [...weights, placeAmong(item)]) : text,
    item.path,
  );
}

function dropIfEmpty(text: string, { parent, slot }: Item): string {
  const held = parent && slot && !slot.isRequired ? [...parent.path, slot.name] : undefined;
  const isEmpty = held && slot?.shape !== "single" && !jsonc.nodeAt(text, held)?.children?.length;
  return held && isEmpty ? jsonc.clear(text, held) : text;
}

/** A state goes with the transitions to it, and an entry of a network with the steps that name it. */
export function remove(model: Model, item: Item): Edited {
  let now = model;
  for (
    let own = itemAt(now, item.path);
    own?.form.family === "part";
    own = itemAt(now, item.path)
  ) {
    const mention = mentionsOf(now, own).find(
      ({ path }) =>
        own.slot?.shape === "named" && !startsWith(path, item.path) && isBare(now, path),
    );
    if (!mention) break;
    const isWhole = !isNode(mention.item) && typeof mention.path.at(-1) === "string";
    const isOnlyTarget =
      mention.item.parent?.children.length === 1 && mention.item.form.type === "target";
    const whole = (isOnlyTarget && mention.item.parent) || mention.item;
    now = reread(
      now,
      isWhole ? dropIfEmpty(lift(now, whole), whole) : jsonc.clear(now.text, mention.path),
    );
  }
  const own = itemAt(now, item.path) as Item;
  const text = dropIfEmpty(lift(now, own), own);
  const before = own.parent && own.slot && childrenIn(own.parent, own.slot)[placeAmong(own) - 1];
  const isFilled = jsonc.nodeAt(text, own.path);
  return { text, path: isFilled ? own.path : ((before || own.parent)?.path ?? []) };
}

/** Whether the string there is just a name, and no expression round one. */
const isBare = (model: Model, path: Path) =>
  !/ready\s*\(/.test(String(jsonc.valueAt(model.text, path)));

export const canMove = (item: Item, { owner, slot }: Place) =>
  Boolean(item.parent) &&
  !startsWith(owner.path, item.path) &&
  accepts(slot, { form: item.form, isNode: isNode(item) }) &&
  hasRoom(owner, slot);

export function move(model: Model, item: Item, place: Place): Edited {
  if (!canMove(item, place)) throw new EditError(`a ${item.form.type} cannot go there`);
  const isSameSlot = place.owner === item.parent && place.slot === item.slot;
  const from = placeAmong(item);
  const last = childrenIn(place.owner, place.slot).length;
  const index = Math.min(place.index, last) - Number(isSameSlot && place.index > from);
  if (isSameSlot && index === from) return { text: model.text, path: item.path };
  const lifted = lift(model, item);
  const now = reread(model, isSameSlot ? lifted : dropIfEmpty(lifted, item));
  // Those after it in its list have moved up.
  const depth = item.path.length - 1;
  const path = place.owner.path.map((step, nth) =>
    nth === depth &&
    typeof step === "number" &&
    step > from &&
    startsWith(place.owner.path, item.path.slice(0, -1))
      ? step - 1
      : step,
  );
  const owner = itemAt(now, path) as Item;
  const slot = owner.form.keys.find(({ name }) => name === place.slot.name) as Key;
  const clip = copy(model, item);
  // Its own list may be left with just an `idle`, which is then no placeholder.
  if (isSameSlot && slot.shape === "list" && last === 2) {
    const weights = weightsOf(owner, slot);
    const text = jsonc.insert(now.text, [...path, slot.name], index, clip.fragment);
    return {
      text: weights
        ? jsonc.insert(text, weights, index, jsonc.fragmentOf(text, clip.weight ?? 1))
        : text,
      path: [...path, slot.name, index],
    };
  }
  return keepingStart(model, place, paste(now, { owner, slot, index }, clip));
}

/** With no `start`, the first entry is the start, and a change of order must not change that. */
function keepingStart(model: Model, { owner, slot }: Place, edited: Edited): Edited {
  const [first] = childrenIn(owner, slot);
  const start = owner.form.keys.find(({ name }) => name === "start");
  const path = edited.path.slice(0, -2);
  if (!start || !first || slot.shape !== "named" || "start" in owner.keys) return edited;
  if (!jsonc.indexOf(edited.text, [...path, slot.name, ownName(first)])) return edited;
  const now = reread(model, edited.text);
  return { ...edited, text: setKey(now, itemAt(now, path) as Item, start, ownName(first)).text };
}

/** The key through which a form holds other nodes, if it does. */
export const nodeSlotOf = (form: Form) => form.keys.find(({ type }) => type === "node");

export function wrap(model: Model, item: Item, form: Form): Edited {
  const slot = nodeSlotOf(form);
  if (!slot || !isNode(item)) throw new EditError(`a ${form.type} cannot hold that`);
  const value = { ...(template(model, item, form) as Record<string, Json>) };
  value[slot.name] = slot.shape === "list" ? [IDLE] : IDLE;
  const text = jsonc.replace(model.text, item.path, jsonc.fragmentOf(model.text, value));
  const inner = [...item.path, slot.name, ...(slot.shape === "list" ? [0] : [])];
  return { text: jsonc.replace(text, inner, jsonc.read(model.text, item.path)), path: item.path };
}

/** Deletes a node, and puts its only child in its place. */
export function unwrap(model: Model, item: Item): Edited {
  const [child, ...others] = item.children;
  if (!child || others.length || !isNode(child) || !isNode(item))
    throw new EditError("only a node with one child can be unwrapped");
  return {
    text: jsonc.replace(model.text, item.path, jsonc.read(model.text, child.path)),
    path: item.path,
  };
}

/** Keeps the keys that both types have, and as many of its nodes as the new type can hold. */
export function changeType(model: Model, item: Item, form: Form): Edited {
  const { path } = item;
  if (form === item.form) return { text: model.text, path };
  const isKept = (name: string) => {
    const [old, next] = [item.form, form].map(({ keys }) => keys.find((key) => key.name === name));
    if (!old) return next || ["type", "name", "description"].includes(name);
    return old.type === next?.type && old.shape === next.shape && name !== "start";
  };
  const dropped = item.children.filter(({ slot }) => !isKept(slot?.name ?? ""));
  let text = dropped.reduceRight((now, child) => jsonc.remove(now, child.path), model.text);
  for (const name of Object.keys(item.keys))
    if (!isKept(name)) text = jsonc.clear(text, [...path, name]);
  for (const [name, value] of Object.entries(template(model, item, form) as Record<string, Json>))
    if (name === "type" || !jsonc.nodeAt(text, [...path, name]))
      text = jsonc.set(text, [...path, name], value);
  const slot = nodeSlotOf(form);
  for (const child of dropped.filter(isNode)) {
    const now = reread(model, text);
    const owner = itemAt(now, path) as Item;
    if (slot && hasRoom(owner, slot))
      text = paste(now, { owner, slot, index: Infinity }, copy(model, child)).text;
  }
  return { text: declareTask(model, text, form), path };
}

/** An undefined value takes the key away. */
export function setKey(model: Model, item: Item, key: Key, value: Json | undefined): Edited {
  const path = [...item.path, key.name];
  if (value === undefined) return { text: jsonc.clear(model.text, path), path: item.path };
  let text =
    key.name in item.keys
      ? jsonc.set(model.text, path, value)
      : addKey(model.text, item, key, jsonc.fragmentOf(model.text, value));
  const { alternatives } = item.form;
  for (const rival of alternatives.includes(key.name) ? alternatives : [])
    if (rival !== key.name && !slotsOf(item).some(({ name }) => name === rival))
      text = jsonc.clear(text, [...item.path, rival]);
  return { text, path: item.path };
}

function checkName(model: Model, item: Item, name: string, isInExpressions: boolean): void {
  const isValue =
    item.form.family === "declaration" && VALUE_SECTIONS.includes(item.slot?.name ?? "");
  if ((isValue || isInExpressions) && (!IDENTIFIER.test(name) || ["true", "false"].includes(name)))
    throw new EditError(
      "a name in expressions has letters, digits and _, and starts with no digit",
    );
  if (item.slot?.shape !== "named" || !item.parent) return;
  if (!name) throw new EditError(`a ${item.form.type} needs a name`);
  const isUsed = () =>
    model.items.some(
      (each) =>
        each.form.family === "declaration" &&
        each.form.type !== "subtree" &&
        ownName(each) === name,
    ) ||
    (mentionsOf(model, item).length > 0 &&
      mentionsIn(model).some((m) => m.name === name && m.meaning === "shared"));
  if (namesTaken(item.parent, item.slot).includes(name) || (isValue && isUsed()))
    throw new EditError(`the name '${name}' is already in use`);
}

/** `withOthers` takes `target.NAME` and the like to mean this brain's fact. */
export function rename(model: Model, item: Item, name: string, withOthers = false): Edited {
  if (name === ownName(item)) return { text: model.text, path: item.path };
  // A part with no name of its own is known to `ready` by its child's.
  const heir = isNode(item) && item.parent && !isNode(item.parent) && !ownName(item.parent);
  const mentions = [item, ...(heir && item.parent ? [item.parent] : [])].flatMap((each) =>
    mentionsOf(model, each, withOthers),
  );
  checkName(
    model,
    item,
    name,
    mentions.some(({ path, isKey }) => !isKey && !isBare(model, path)),
  );
  let { text } = model;
  for (const { path, at, name: old } of mentions
    .filter(({ isKey }) => !isKey)
    .toSorted((a, b) => b.at - a.at)) {
    const value = String(jsonc.valueAt(text, path));
    text = jsonc.set(text, path, value.slice(0, at) + name + value.slice(at + old.length));
  }
  for (const { path } of mentions.filter(({ isKey }) => isKey))
    text = jsonc.renameKey(text, path, name);
  if (item.slot?.shape !== "named") {
    const path = [...item.path, "name"];
    if (!name) return { text: jsonc.clear(text, path), path: item.path };
    if ("name" in item.keys) return { text: jsonc.set(text, path, name), path: item.path };
    const fragment = jsonc.fragmentOf(text, name);
    return {
      text: jsonc.insert(text, item.path, Number(isNode(item)), fragment, "name"),
      path: item.path,
    };
  }
  const isTwin = (each: Item) =>
    each.form.type === "fact" &&
    nameOf(each) === nameOf(item) &&
    meaningOf(model, each) === meaningOf(model, item);
  for (const each of model.items.filter(
    (each) => each === item || (item.form.family === "declaration" && isTwin(each)),
  ))
    text = jsonc.renameKey(text, each.path, name);
  return { text, path: [...item.path.slice(0, -1), name] };
}
