// TypeScript's raw layer: tables by which values are copied to and from WebAssembly's memory, the
// types of those values, and the list of functions that the module exports.
import type { Api, Emitter, Enum, Field, Named, Signature, Struct, Type } from "../model.js";
import { banner, camelCase, pascalCase, unprefixed } from "../text.js";

/** A field or a parameter: its `Shape` (see bindings/js/src/shapes.ts), and its type. */
interface Form {
  shape: unknown;
  type: string;
}

/** WebAssembly has no files, threads or sockets. */
const isAbsent = ({ name, header }: Signature) =>
  header === "inspect.h" || /^myr_(replay|pool)_|_file$/.test(name);

// What C's types do not say.
const bitsOf: Record<string, string> = { "myr_population_def.events": "myr_event_type" };
const indexedBy: Record<string, string> = {
  "myr_world_def.budgets": "myr_work",
  "myr_stats.work": "myr_work",
  "myr_stats.peak_work": "myr_work",
  "myr_stats.total_work": "myr_work",
  "myr_stats.stage_seconds": "myr_stage",
  "myr_stats.perch_failures": "myr_perch_failure",
};
/** Lists whose count is not named after them: that field, if any, and the items for each. */
const oddLists: Record<string, [count?: string, per?: number]> = {
  "myr_bake_def.vertices": ["vertex_count", 3],
  "myr_bake_def.indices": ["triangle_count", 3],
  "myr_bake_def.materials": [],
  "myr_terrain_def.cells": [],
};
/** Other 64-bit fields are counts, which a number holds. */
const wideFields = ["seed", "purpose", "id"];
const objects: Record<string, string> = {
  myr_subject: "Member | undefined",
  myr_population_id: "Population | undefined",
};

const pointer: Form = { shape: "pointer", type: "Pointer" };
const isChar = (type: Type) => type.kind === "scalar" && type.name === "char";
const isText = (type: Type) => type.kind === "pointer" && type.isConst && isChar(type.to);
const isSized = (struct?: Struct) => struct?.fields[0]?.name === "size";
/** Names that would hide JavaScript's own. */
const renamed: Record<string, string> = {
  myr_error: "ErrorInfo",
  myr_event: "WorldEvent",
  myr_node: "BuilderNode",
  myr_record: "DecisionRecord",
};
const typeName = (name: string) => renamed[name] ?? pascalCase(name);
const json = JSON.stringify;

function formOf(type: Type): Form {
  switch (type.kind) {
    case "void":
      return { shape: "void", type: "undefined" };
    case "scalar": {
      const other = type.name.endsWith("64_t") ? "bigint" : "number";
      return { shape: type.name, type: type.name === "bool" ? "boolean" : other };
    }
    case "enum":
    case "struct":
      return { shape: type.name, type: objects[type.name] ?? typeName(type.name) };
    case "array": {
      if (isChar(type.of)) return { shape: { letters: type.length }, type: "string" };
      const item = formOf(type.of);
      return { shape: { array: item.shape, length: type.length }, type: `Array<${item.type}>` };
    }
    case "pointer":
      if (isText(type)) return { shape: "text", type: "string | undefined" };
      if (type.to.kind !== "opaque") return pointer;
      return { shape: { handle: type.to.name }, type: `Handle<"${type.to.name}"> | Pointer` };
    default:
      return pointer;
  }
}

function countOf(struct: Struct, { name, type }: Field): [Field | undefined, number] | undefined {
  if (type.kind !== "pointer" || !type.isConst || isText(type)) return undefined;
  const odd = oddLists[`${struct.name}.${name}`];
  const wanted = odd ? odd[0] : `${name.replace(/s$/, "")}_count`;
  const count = struct.fields.find((other) => other.name === wanted);
  return odd || count ? [count, odd?.[1] ?? 1] : undefined;
}

function fieldForm(api: Api, struct: Struct, field: Field): Form {
  const { type } = field;
  const bits = bitsOf[`${struct.name}.${field.name}`];
  if (bits) return { shape: { bits }, type: `Array<${typeName(bits)}>` };
  const by = indexedBy[`${struct.name}.${field.name}`];
  const narrowed = (form: Form) =>
    form.shape === "uint64_t" && !wideFields.includes(field.name)
      ? { shape: "count", type: "number" }
      : form;
  if (by && type.kind === "array") {
    const item = narrowed(formOf(type.of));
    return { shape: { array: item.shape, by }, type: `Record<${typeName(by)}, ${item.type}>` };
  }
  if (type.kind !== "pointer" || !type.isConst) return narrowed(formOf(type));
  const { to } = type;
  const [count, per] = countOf(struct, field) ?? [];
  if (per) {
    const item = formOf(to);
    const shape = { list: item.shape, count: count?.offset.wasm32, per };
    return { shape, type: `Array<${item.type}>` };
  }
  if (isText(to)) return { shape: "texts", type: "Array<string>" };
  const isOne = to.kind === "struct" && isSized(api.structs.find(({ name }) => name === to.name));
  return isOne
    ? { shape: { to: to.name }, type: `${typeName(to.name)} | undefined` }
    : formOf(type);
}

/** The fields that a program sets or reads. Sizes, counts and `has_` flags follow from those. */
function shownFields(api: Api, struct: Struct) {
  const flagOf = ({ name }: Field) => struct.fields.find((other) => other.name === `has_${name}`);
  const hidden = struct.fields.flatMap((field) => [flagOf(field), countOf(struct, field)?.[0]]);
  if (isSized(struct)) hidden.push(struct.fields[0]);
  return struct.fields
    .filter((field) => !hidden.includes(field) && !field.name.startsWith("unused"))
    .map((field) => ({ field, flag: flagOf(field), ...fieldForm(api, struct, field) }));
}

/** The values' names without the words that all of them start with. */
function wordsOf({ values }: Enum): [string, number][] {
  let prefix = values[0]?.name.replace(/[^_]*$/, "") ?? "";
  while (!values.every(({ name }) => name.startsWith(prefix)))
    prefix = prefix.replace(/[^_]*_$/, "");
  return values.map(({ name, value }) => [camelCase(name.slice(prefix.length)), value]);
}

function parameterForm(type: Type): Form {
  if (type.kind !== "pointer" || type.to.kind !== "struct") return formOf(type);
  if (type.to.name === "myr_error") return { shape: "error", type: "" };
  if (!type.isConst) return pointer;
  const { name } = type.to;
  return { shape: { to: name }, type: `${formOf(type.to).type} | Pointer | undefined` };
}

function doc({ comment }: Named, indent = ""): string {
  return comment.length ? `${indent}/** ${comment.join(`\n${indent} * `)} */\n` : "";
}

function structType(api: Api, struct: Struct): string {
  const lines = shownFields(api, struct).map(
    ({ field, flag, type }) =>
      `${doc(field, "  ")}  ${camelCase(field.name)}: ${type}${flag ? " | undefined" : ""};\n`,
  );
  return `${doc(struct)}export interface ${typeName(struct.name)} {\n${lines.join("")}}`;
}

function callType(call: Signature): string {
  const parameters = call.parameters
    .map(({ name, type }) => ({ name, ...parameterForm(type) }))
    .filter(({ shape }) => shape !== "error")
    .map(({ name, type }) => `${camelCase(name)}: Input<${type}>`);
  const result =
    call.result.kind === "struct"
      ? typeName(call.result.name)
      : formOf(call.result).type.replace(/^Handle.*/, "Pointer");
  return `${doc(call, "  ")}  ${call.name}(${parameters.join(", ")}): ${result};`;
}

function types(api: Api): string {
  const union = (each: Enum) => wordsOf(each).map(([word]) => json(word));
  const values = [...api.enums, ...api.structs];
  return `// ${banner}
import type { Member } from "../member.js";
import type { Population } from "../population.js";
import type { Handle, Input, Pointer } from "../shapes.js";

${api.enums.map((each) => `${doc(each)}export type ${typeName(each.name)} = ${union(each).join(" | ")};`).join("\n")}

${api.structs.map((struct) => structType(api, struct)).join("\n")}

/** Each enum and struct, by its name in C. */
export interface Values {
${values.map(({ name }) => `  ${name}: ${typeName(name)};`).join("\n")}
}

export type CallbackName =
${api.callbacks.map(({ name }) => `  | "${name}"`).join("\n")};

export interface Calls {
${api.functions.flatMap((call) => (isAbsent(call) ? [] : callType(call))).join("\n")}
}
`;
}

function structTable(api: Api, struct: Struct): unknown {
  const init = api.functions.find(({ name }) => name === `${struct.name}_init`);
  const fields = shownFields(api, struct).map(({ field, flag, shape }) => [
    camelCase(field.name),
    [field.offset.wasm32, shape, ...(flag ? [flag.offset.wasm32] : [])],
  ]);
  return {
    size: struct.size.wasm32,
    isSized: isSized(struct) || undefined,
    hasInit: init?.parameters.length === 2 || undefined,
    fields: Object.fromEntries(fields),
  };
}

/** The result's WebAssembly type, and then the parameters'. */
function wasmTypes({ result, parameters }: Signature): string[] {
  const named: Record<string, string> = { float: "f32", double: "f64", uint64_t: "i64" };
  return [result, ...parameters.map(({ type }) => type)].map((type) =>
    type.kind === "void" ? "void" : (type.kind === "scalar" && named[type.name]) || "i32",
  );
}

function tables(api: Api): string {
  const table = <T extends Named>(list: T[], row: (each: T) => unknown) =>
    `{\n${list.map((each) => `  ${each.name}: ${json(row(each)).replace(/"(\w+)":/g, "$1:")},\n`).join("")}}`.replace(
      /([{,])(\d\w+):/g,
      '$1"$2":',
    );
  const call = ({ result, parameters }: Signature) => [
    formOf(result).shape,
    Object.fromEntries(
      parameters.map(({ name, type }) => [camelCase(name), parameterForm(type).shape]),
    ),
  ];
  const functions = api.functions.filter((each) => !isAbsent(each));
  return `// ${banner}
import type { Shape, StructShape } from "../shapes.js";

export const enums: Record<string, Record<string, number>> = ${table(api.enums, (each) => Object.fromEntries(wordsOf(each)))};

export const structs: Record<string, StructShape> = ${table(api.structs, (each) => structTable(api, each))};

export const callbacks: Record<string, string[]> = ${table(api.callbacks, wasmTypes)};

export const functions: Record<string, [result: Shape, parameters: Record<string, Shape>]> = ${table(functions, call)};
`;
}

function constants(api: Api): string {
  const lines = api.constants.map(
    (each) => `${doc(each)}export const ${unprefixed(each.name)} = ${each.value};\n`,
  );
  return `// ${banner}\n${lines.join("")}`;
}

export const emit: Emitter = (api) => ({
  "bindings/js/src/generated/constants.ts": constants(api),
  "bindings/js/src/generated/tables.ts": tables(api),
  "bindings/js/src/generated/types.ts": types(api),
  "bindings/js/wasm/exports.mk": `# ${banner}\n${api.functions
    .flatMap((call) => (isAbsent(call) ? [] : `exports += ${call.name}\n`))
    .join("")}`,
});
