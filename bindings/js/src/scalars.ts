// C's numbers: how each lies in memory, and which of JavaScript's it can hold.
import { mistyped } from "./error.js";
import type { Pointer } from "./shapes.js";

interface Scalar {
  size: number;
  /** Of a whole number. */
  range?: [low: number, high: number];
  get(view: DataView, at: Pointer): number;
  set(view: DataView, at: Pointer, value: number): void;
}

function scalar(cell: `${"Int" | "Uint"}${8 | 16 | 32}` | `Float${32 | 64}`): Scalar {
  const bits = Number(cell.replace(/\D+/, ""));
  const low = cell.startsWith("Int") ? -(2 ** (bits - 1)) : 0;
  const get: (at: Pointer, isLittle: true) => number = DataView.prototype[`get${cell}`];
  const set: (at: Pointer, value: number, isLittle: true) => void =
    DataView.prototype[`set${cell}`];
  return {
    size: bits / 8,
    range: cell.startsWith("Float") ? undefined : [low, low + 2 ** bits - 1],
    get: (view, at) => get.call(view, at, true),
    set: (view, at, value) => set.call(view, at, value, true),
  };
}

const bool = scalar("Uint8");
export const word = scalar("Uint32");
export const scalars = new Map(
  Object.entries({
    bool,
    char: scalar("Uint8"),
    int8_t: scalar("Int8"),
    uint8_t: scalar("Uint8"),
    int16_t: scalar("Int16"),
    uint16_t: scalar("Uint16"),
    int32_t: scalar("Int32"),
    uint32_t: word,
    size_t: word,
    pointer: word,
    float: scalar("Float32"),
    double: scalar("Float64"),
  }),
);

export function checkScalar(type: Scalar, value: unknown, name: string): number {
  if (type === bool) {
    if (typeof value !== "boolean") throw mistyped(name, "true or false", value);
    return Number(value);
  }
  if (typeof value !== "number") throw mistyped(name, "a number", value);
  const { range } = type;
  if (range && !(Number.isInteger(value) && value >= range[0] && value <= range[1]))
    throw new RangeError(
      `${name} must be a whole number from ${range.join(" to ")}, and is ${value}`,
    );
  return value;
}

export function checkWide(value: unknown, name: string): bigint {
  const wide = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  if (typeof wide === "bigint" && wide === BigInt.asUintN(64, wide)) return wide;
  throw mistyped(name, "a whole number from 0 to 2n ** 64n - 1n", value);
}
