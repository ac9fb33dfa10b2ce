// LuaJIT reads C, so its raw layer is the headers without their preprocessor. It cannot list a
// struct's fields or a function's parameters, so those are given as tables too.
import type { Api, Emitter, Enum, Signature, Struct, Type } from "../model.js";
import { banner, declareInC } from "../text.js";

function declareFunction({ name, result, parameters }: Signature): string {
  const list = parameters.map((parameter) => declareInC(parameter.type, parameter.name));
  return `${declareInC(result, name)}(${list.join(", ") || "void"});`;
}

function declareEnum({ name, values }: Enum): string {
  const lines = values.map((each) => `  ${each.name} = ${each.value},\n`);
  return `typedef enum ${name} {\n${lines.join("")}} ${name};`;
}

function declareStruct({ name, fields }: Struct): string {
  const lines = fields.map((field) => `  ${declareInC(field.type, field.name)};\n`);
  return `struct ${name} {\n${lines.join("")}};`;
}

function declarations(api: Api): string[] {
  return [
    ...[...api.opaques, ...api.structs].map(({ name }) => `typedef struct ${name} ${name};`),
    ...api.enums.map(declareEnum),
    ...api.callbacks.map((callback) => `typedef ${declareFunction(callback)}`),
    ...api.structs.map(declareStruct),
    ...api.functions.map(declareFunction),
  ];
}

function quoted(type: Type): string {
  return `"${declareInC(type, "").trim()}"`;
}

function pairs(list: { name: string; type: Type }[]): string[] {
  return list.map(({ name, type }) => `{"${name}", ${quoted(type)}}`);
}

/** MYR_AVOID_NONE is "none": its name, less the words that all of the enum's start with. */
function words({ values }: Enum): string[] {
  const names = values.map(({ name }) => name.toLowerCase().split("_"));
  let shared = 0;
  while (names.every((name) => shared < name.length - 1 && name[shared] === names[0]?.[shared]))
    shared++;
  return values.map(({ value }, i) => `["${names[i]?.slice(shared).join("_")}"] = ${value}`);
}

function table<T extends { name: string }>(list: T[], value: (each: T) => string): string {
  return `{\n${list.map((each) => `    ${each.name} = ${value(each)},\n`).join("")}  }`;
}

const braced = (items: string[]) => `{${items.join(", ")}}`;

export const emit: Emitter = (api) => {
  const constants = [...api.constants, ...api.enums.flatMap(({ values }) => values)];
  const signature = ({ result, parameters }: Signature) =>
    braced([`result = ${quoted(result)}`, ...pairs(parameters)]);
  return {
    "bindings/lua/myriad/declarations.lua": `-- ${banner}
require("ffi").cdef([[
${declarations(api).join("\n")}
]])

return {
  version = "${api.version}",
  constants = ${table(constants, ({ value }) => `${value}`)},
  enums = ${table(api.enums, (each) => braced(words(each)))},
  structs = ${table(api.structs, ({ fields }) => braced(pairs(fields)))},
  functions = ${table(api.functions, signature)},
}
`,
  };
};
