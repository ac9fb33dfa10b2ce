// LuaJIT reads C, so its raw layer is the headers without their preprocessor.
import type { Api, Constant, Emitter, Enum, Signature, Struct } from "../model.js";
import { banner, declareInC } from "../text.js";

function signature({ name, result, parameters }: Signature): string {
  const list = parameters.map((parameter) => declareInC(parameter.type, parameter.name));
  return `${declareInC(result, name)}(${list.join(", ") || "void"});`;
}

function enumeration({ name, values }: Enum): string {
  const lines = values.map((each) => `  ${each.name} = ${each.value},\n`);
  return `typedef enum ${name} {\n${lines.join("")}} ${name};`;
}

function struct({ name, fields }: Struct): string {
  const lines = fields.map((field) => `  ${declareInC(field.type, field.name)};\n`);
  return `struct ${name} {\n${lines.join("")}};`;
}

function declarations(api: Api): string[] {
  return [
    ...[...api.opaques, ...api.structs].map(({ name }) => `typedef struct ${name} ${name};`),
    ...api.enums.map(enumeration),
    ...api.callbacks.map((callback) => `typedef ${signature(callback)}`),
    ...api.structs.map(struct),
    ...api.functions.map(signature),
  ];
}

function constant({ name, value }: Pick<Constant, "name" | "value">): string {
  return `    ${name} = ${value},`;
}

export const emit: Emitter = (api) => ({
  "bindings/lua/myriad/declarations.lua": `-- ${banner}
require("ffi").cdef([[
${declarations(api).join("\n")}
]])

return {
  version = "${api.version}",
  constants = {
${[...api.constants, ...api.enums.flatMap(({ values }) => values)].map(constant).join("\n")}
  },
}
`,
});
