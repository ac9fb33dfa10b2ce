// Fills in the description's numbers, and writes the C program that the layout tests ask instead.
import { evaluate, HeaderError, includeLines } from "./clang.js";
import type { Api, Bytes } from "./model.js";

const constantTypes = ["int32_t", "uint32_t", "float", "double"] as const;

const offsetOf = (struct: string, field: string) => `offsetof(${struct}, ${field})`;
const sizeOf = (struct: string, field: string) => `sizeof(((${struct} *)0)->${field})`;

function typeIndexOf(name: string): string {
  return `_Generic(${name}, ${constantTypes.map((type, i) => `${type}: ${i}`).join(", ")}, default: -1)`;
}

export function measure(api: Api, include: string): void {
  const questions: [string, (answer: Bytes) => void][] = [];
  const ask = (expression: string, take: (answer: Bytes) => void) =>
    questions.push([expression, take]);
  for (const each of [...api.constants, ...api.enums.flatMap(({ values }) => values)]) {
    ask(each.name, ({ native, wasm32 }) => {
      if (native !== wasm32 || !Number.isFinite(native))
        throw new HeaderError(`the bindings cannot express ${each.name}, which has no one value`);
      each.value = native;
    });
  }
  for (const each of api.constants) {
    ask(typeIndexOf(each.name), ({ native }) => {
      const type = constantTypes[native];
      if (!type) throw new HeaderError(`the bindings cannot express the type of ${each.name}`);
      each.type = type;
    });
  }
  for (const struct of api.structs) {
    ask(`sizeof(${struct.name})`, (size) => Object.assign(struct, { size }));
    ask(`_Alignof(${struct.name})`, (alignment) => Object.assign(struct, { alignment }));
    for (const field of struct.fields) {
      ask(offsetOf(struct.name, field.name), (offset) => Object.assign(field, { offset }));
      ask(sizeOf(struct.name, field.name), (size) => Object.assign(field, { size }));
    }
  }
  const expressions = questions.map(([expression]) => expression);
  const native = evaluate(include, "native", expressions);
  const wasm32 = evaluate(include, "wasm32", expressions);
  for (const [each, take] of questions) take({ native: native(each), wasm32: wasm32(each) });
}

/**
 * The program prints "STRUCT 0 SIZE" and "STRUCT.FIELD OFFSET SIZE", one to a line. Only the names
 * come from the description: the numbers are those of whichever compiler builds it.
 */
export function layoutProgram(api: Api, include: string): string {
  const rows = api.structs.flatMap(({ name: struct, fields }) => [
    `{"${struct}", 0, sizeof(${struct})}`,
    ...fields.map(
      ({ name }) => `{"${struct}.${name}", ${offsetOf(struct, name)}, ${sizeOf(struct, name)}}`,
    ),
  ]);
  return `${includeLines(include)}
#include <stdio.h>

static const struct {
  const char *name;
  size_t offset, size;
} layout[] = {
    ${rows.join(",\n    ")}};

int main(void) {
  for (size_t i = 0; i < sizeof layout / sizeof *layout; i++)
    printf("%s %zu %zu\\n", layout[i].name, layout[i].offset, layout[i].size);
  return 0;
}
`;
}
