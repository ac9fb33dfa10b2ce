// What each sort of object in a brain may hold. It is read from the schema, which is generated from
// the library's descriptors, so a new kind of node or task needs no code here.

import generated from "../../../schema/brain.schema.json";
import type { GameTask, Json } from "../protocol";
import { isObject } from "./jsonc";

interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  default?: Json;
  const?: string;
  enum?: Json[];
  required?: string[];
  minItems?: number;
  minProperties?: number;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  if?: Schema;
  then?: Schema;
  else?: Schema;
  "x-names"?: string;
  "x-families"?: Record<string, string>;
}

/** A "number" may be an expression, and a "value" is either that or a point. */
export type KeyType =
  | ("name" | "text" | "flag" | "choice" | "number" | "pair" | "point" | "value")
  | ("node" | "part" | "variant");

export interface Key {
  name: string;
  help: string;
  type: KeyType;
  shape: "single" | "list" | "named";
  isRequired: boolean;
  usual?: Json;
  choices: string[];
  /** Of a part or a variant. */
  forms: Form[];
  /** What a name, or the names of its entries, stand for. */
  names?: string;
}

export interface Form {
  type: string;
  help: string;
  family: string;
  /** Whether it is written with a "type". */
  isTyped: boolean;
  keys: Key[];
  /** Exactly one of these keys must be there. */
  alternatives: string[];
}

const schema = generated as unknown as Schema & { definitions: Record<string, Schema> };

const plainTypes: Record<string, KeyType> = {
  name: "name",
  number: "number",
  amount: "number",
  flag: "flag",
  point: "point",
  pair: "pair",
  range: "pair",
  fact_value: "value",
  number_or_point: "value",
  node: "node",
};

export const makeKey = (name: string, type: KeyType, rest: Partial<Key> = {}): Key => ({
  name,
  type,
  help: "",
  shape: "single",
  isRequired: false,
  choices: [],
  forms: [],
  ...rest,
});

const makeForm = (type: string, family: string, keys: Key[], help = ""): Form => ({
  type,
  help,
  family,
  isTyped: false,
  keys,
  alternatives: [],
});

const nameIn = (reference?: Schema) => reference?.$ref?.split("/").at(-1) ?? "";

const parts = new Map<string, Form>();

function partNamed(type: string): Form {
  const form = parts.get(type) ?? readForm(type, "part", schema.definitions[type] ?? {});
  parts.set(type, form);
  return form;
}

function readTyped(cases: Schema[] | undefined, familyOf: (type: string) => string): Form[] {
  return (cases ?? []).map((each) => {
    const type = each.if?.properties?.type?.const ?? "";
    return { ...readForm(type, familyOf(type), each.then ?? {}), isTyped: true };
  });
}

function readValue(value: Schema): Pick<Key, "type"> & Partial<Key> {
  if (value.$ref) {
    const type = plainTypes[nameIn(value)];
    return type ? { type } : { type: "part", forms: [partNamed(nameIn(value))] };
  }
  if (value.enum) return { type: "choice", choices: value.enum.map(String) };
  if (value.if) return { type: "part", forms: [value.then, value.else].map(nameIn).map(partNamed) };
  if (value.anyOf)
    return { type: "variant", forms: readTyped(value.anyOf.at(-1)?.allOf, () => "part") };
  return { type: value.type === "string" ? "text" : "number" };
}

function readForm(type: string, family: string, object: Schema): Form {
  const keys = Object.entries(object.properties ?? {}).flatMap(([name, property]) => {
    const value = property.allOf?.[0] ?? property.items ?? property.additionalProperties;
    if (typeof value !== "object") return [];
    const read = readValue(value);
    return makeKey(name, read.type, {
      ...read,
      help: property.description ?? "",
      shape: property.allOf ? "single" : property.items ? "list" : "named",
      isRequired: object.required?.includes(name) ?? false,
      usual: property.default,
      names: property["x-names"],
    });
  });
  const alternatives = object.oneOf?.flatMap(({ required }) => required ?? []) ?? [];
  return { ...makeForm(type, family, keys, object.description), alternatives };
}

const builtIn = readTyped(
  schema.definitions.node?.allOf,
  (type) => schema.definitions.node?.["x-families"]?.[type] ?? "task",
);

/** A declaration is a bare value, so its form has no keys. */
function section(name: string, type: string, keys: Key[] = []): Key {
  const help = schema.properties?.[name]?.description ?? "";
  const forms = [makeForm(type, "declaration", keys, help)];
  return makeKey(name, "part", { shape: "named", help, forms });
}

const brainKeys = [
  makeKey("root", "node", { isRequired: true }),
  section("parameters", "parameter"),
  section("facts", "fact"),
  section("conditions", "condition"),
];
brainKeys.push(section("subtrees", "subtree", brainKeys));

export const brainForm = makeForm("brain", "declaration", brainKeys, "The whole file.");

/** The keys of a fact that drifts. */
export const driftKeys = [
  makeKey("initial", "number", { usual: 0 }),
  makeKey("per_second", "number", { usual: 0 }),
  makeKey("range", "pair"),
];

/** Whether the key holds what the graph shows as items, and not as a field of a form. */
export const isSlot = ({ type, shape }: Key) =>
  type === "node" || type === "part" || (type === "variant" && shape !== "single");

const gameForm = (type: string, keys: Key[]): Form => ({
  ...makeForm(type, "game", keys, "A task that the game supplies."),
  isTyped: true,
});

/** The tasks that a brain or its subtrees declare, each with its arguments' defaults. */
export function declaredTasks(brain: Json | undefined): [string, Json][] {
  if (!isObject(brain)) return [];
  const own: [string, Json][] = Array.isArray(brain.tasks)
    ? brain.tasks.map((name) => [String(name), {}])
    : Object.entries(isObject(brain.tasks) ? brain.tasks : {});
  const subtrees = Object.values(isObject(brain.subtrees) ? brain.subtrees : {});
  return [...own, ...subtrees.flatMap(declaredTasks)];
}

/** Every type of node that a brain can have. The game's tasks hide those that are built in. */
export function nodeForms(brain: Json | undefined, tasks: GameTask[]): Map<string, Form> {
  const forms = new Map(builtIn.map((form) => [form.type, form]));
  const declared = new Map(declaredTasks(brain).toReversed());
  for (const [type, defaults] of declared) {
    const keys = Object.entries(isObject(defaults) ? defaults : {}).map(([name, usual]) =>
      makeKey(name, typeof usual === "number" ? "number" : "value", { usual }),
    );
    forms.set(type, gameForm(type, keys));
  }
  for (const task of tasks) {
    const defaults = declared.get(task.name);
    const keys = task.arguments.map(({ name, type, choices, is_required, usual }) => {
      const own = isObject(defaults) ? defaults[name] : undefined;
      return makeKey(name, choices.length ? "choice" : type, {
        choices,
        isRequired: is_required && own === undefined,
        usual: own ?? (is_required ? undefined : (usual ?? undefined)),
      });
    });
    forms.set(task.name, gameForm(task.name, keys));
  }
  return forms;
}

export const unknownForm = (type: string): Form => ({ ...gameForm(type, []), help: "" });

/** Which of a key's forms a value has. */
export function formOf(key: Key, value: Json | undefined): Form | undefined {
  const object = isObject(value) ? value : {};
  if (key.type === "variant")
    return key.forms.find(({ type }) => type === (isObject(value) ? value.type : value));
  return key.forms.find(({ keys }) => (keys[0]?.name ?? "") in object) ?? key.forms.at(-1);
}
