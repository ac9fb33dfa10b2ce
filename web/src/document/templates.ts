// What a new item is first written as. Where it can be, it is valid as it stands.

import type { Json } from "../protocol";
import { type Form, isSlot, type Key } from "./forms";
import { childrenIn, declarations, type Item, type Model, namedSlotAround, ownName } from "./items";

export const IDLE = { type: "idle" };
export const BLANK_BRAIN = `{\n  "version": 1,\n  "root": { "type": "idle" }\n}\n`;

export function freeName(wanted: string, taken: string[]): string {
  const stem = wanted.replace(/_\d+$/, "");
  let name = wanted;
  for (let nth = 2; taken.includes(name); nth++) name = `${stem}_${nth}`;
  return name;
}

/** A first value for a key of an item that will be written inside `owner`. */
export function firstValue(model: Model, owner: Item, key: Key): Json {
  const [form] = key.forms;
  const one = (): Json => {
    const facts = declarations(model.top, "facts");
    const around = namedSlotAround(owner);
    if (key.type === "node") return IDLE;
    if (form)
      return template(model, owner, key.shape === "named" ? (key.forms.at(-1) ?? form) : form);
    if (key.type === "choice") return key.choices[0] ?? "";
    if (key.type === "point") return "home";
    if (key.type === "pair") return [0, 1];
    if (key.type === "flag" || key.name === "when") return true;
    if (key.type !== "name" && key.type !== "text") return 1;
    const point = facts.find(({ value }) => value === null || Array.isArray(value));
    const sibling = key.names === "fact" ? point : around && childrenIn(...around)[0];
    return sibling ? ownName(sibling) : key.name;
  };
  if (key.shape === "single") return one();
  if (key.shape === "list") return isSlot(key) || key.type === "pair" ? [one()] : [];
  const fact = declarations(model.top, "facts").find(({ value }) => typeof value !== "object");
  const name = form ? (key.forms.at(-1) ?? form).type : fact ? ownName(fact) : "target_seen";
  return { [name]: one() };
}

const firstDeclarations: Record<string, Json> = { parameter: 1, fact: 0, condition: "target_seen" };

export function template(model: Model, owner: Item, form: Form): Json {
  if (form.family === "declaration") return firstDeclarations[form.type] ?? { root: IDLE };
  const value: Record<string, Json> = form.isTyped ? { type: form.type } : {};
  const isWanted = (key: Key) => key.isRequired || key.name === form.alternatives[0];
  // Plain keys come first, so that they are not lost below the children.
  for (const key of form.keys.toSorted((a, b) => Number(isSlot(a)) - Number(isSlot(b))))
    if (isWanted(key)) value[key.name] = firstValue(model, owner, key);
  if (form.type === "transition") return { when: "state_time > 1", ...value };
  if (form.type === "consideration") return { input: "home_distance", range: [0, 10] };
  const [subtree] = declarations(model.top, "subtrees");
  if (form.family === "subtree" && subtree) return { type: form.type, use: ownName(subtree) };
  return value;
}
