import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { describe } from "./describe.js";
import type { Api } from "./model.js";
import { declareInC } from "./text.js";

const preamble = `#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define MYR_API __attribute__((visibility("default")))
`;

function describeText(text: string): Api {
  const include = mkdtempSync(join(tmpdir(), "myriad-"));
  try {
    mkdirSync(join(include, "myriad"));
    writeFileSync(join(include, "myriad/sample.h"), `${preamble}${text}\n`);
    return describe(include);
  } finally {
    rmSync(include, { recursive: true });
  }
}

test("structs have their types, comments and both layouts", () => {
  const { structs, callbacks } = describeText(`
typedef uint32_t myr_time;
/* First line,
 * and x <= y. */
typedef struct myr_a {
  bool flag; /* beside
                and on */
  const char *const *names;
  /* Above. */
  myr_time times[3];
  double (*clock)(void *context, struct myr_a *a);
} myr_a;`);
  const [a] = structs;
  assert.deepEqual(a?.comment, ["First line,", "and x <= y."]);
  assert.deepEqual(a.size, { native: 40, wasm32: 24 });
  assert.deepEqual(
    a.fields.map((f) => [declareInC(f.type, f.name), f.offset.native, f.offset.wasm32, f.comment]),
    [
      ["bool flag", 0, 0, ["beside", "and on"]],
      ["const char *const *names", 8, 4, []],
      ["uint32_t times[3]", 16, 8, ["Above."]],
      ["myr_a_clock_fn *clock", 32, 20, []],
    ],
  );
  assert.deepEqual(
    callbacks[0]?.parameters.map(({ type, name }) => declareInC(type, name)),
    ["void *context", "myr_a *a"],
  );
});

test("constants have the types and values that C gives them", () => {
  const { constants, enums } = describeText(`
#define MYR_ALL 0xffffffffu
#define MYR_MOST (MYR_ALL - 1)
#define MYR_TENTH (-0.1F)
enum { MYR_BIT = 1 << 22, MYR_NEXT };
typedef enum myr_e { MYR_LOW = -2, MYR_HIGH } myr_e;`);
  assert.deepEqual(
    constants.map(({ type, value }) => [type, value]),
    [
      ["uint32_t", 2 ** 32 - 1],
      ["uint32_t", 2 ** 32 - 2],
      ["float", Math.fround(-0.1)],
      ["int32_t", 2 ** 22],
      ["int32_t", 2 ** 22 + 1],
    ],
  );
  assert.deepEqual(
    enums[0]?.values.map(({ value }) => value),
    [-2, -1],
  );
});

const refusals: [string, RegExp][] = [
  ["union myr_u { float f; };", /sample\.h:5: .* a union/],
  ["struct myr_s { union { float f; } u; };", /a union that is defined inside/],
  ["struct myr_s { uint32_t bit : 1; };", /a bit-field/],
  ["struct myr_s { float f; float rest[]; };", /"float\[\]"/],
  ["struct myr_s { float grid[2][2]; };", /"float\[2\]\[2\]"/],
  ["struct myr_s { long wide; };", /"long"/],
  ["struct myr_s { _Alignas(16) float f; };", /AlignedAttr/],
  ["struct __attribute__((packed)) myr_s { float f; };", /PackedAttr/],
  ["#pragma pack(1)\nstruct myr_s { float f; };\n#pragma pack()", /MaxFieldAlignmentAttr/],
  ["struct myr_s { void (*call)(float); };", /a parameter with no name/],
  ["typedef struct { float f; } myr_s;", /with no name/],
  ["typedef enum { MYR_A } myr_e;", /no tag/],
  ["typedef float myr_matrix[16];", /another name/],
  ["enum { MYR_WIDE = 0x100000000 };", /no int/],
  ["MYR_API void myr_f(const char *format, ...);", /"\.\.\."/],
  ["MYR_API void myr_f(void (*call)(void *context));", /the type/],
  ["MYR_API void myr_f(float);", /a parameter with no name/],
  ["void myr_f(void);", /not marked MYR_API/],
  ["static inline void myr_f(void) {}", /CompoundStmt/],
  ["extern float myr_global;", /a VarDecl/],
  ["#define MYR_TWICE(x) (2 * (x))", /MYR_TWICE, which is no number/],
  ['#define MYR_TEXT "text"', /MYR_TEXT, which is no number/],
  ["#define MYR_HUGE 0xffffffffffffffffull", /the type of MYR_HUGE/],
  ["enum { MYR_WORD = sizeof(void *) };", /MYR_WORD, which has no one value/],
];
for (const [text, message] of refusals) {
  test(`refuses ${text}`, () => assert.throws(() => describeText(text), message));
}
