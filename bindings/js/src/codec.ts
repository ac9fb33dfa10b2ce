// Copies values to and from memory, as the generated tables say. What it writes lasts for a scope.
import { checkKeys, MyriadError, mistyped } from "./error.js";
import { enums, structs } from "./generated/tables.js";
import type { PopulationId, Subject, Vec3 } from "./generated/types.js";
import { type Argument, type Heap, LOWEST_POINTER } from "./heap.js";
import { checkScalar, checkWide, scalars, word } from "./scalars.js";
import type { Pointer, Shape, StructShape } from "./shapes.js";

/** The world whose ids are being read or written. */
export interface Home {
  member(id: Subject): unknown;
  population(id: PopulationId): unknown;
}

type Bag = Record<string, unknown>;
/** Arrays that need no checks. */
const exactArrays: Record<string, new () => ArrayBufferView> = {
  float: Float32Array,
  uint32_t: Uint32Array,
  uint8_t: Uint8Array,
};

const enumWords = new Map(
  Object.entries(enums).map(([name, words]) => [
    name,
    new Map(Object.entries(words).map(([text, value]) => [value, text])),
  ]),
);

const isWide = (shape: Shape) => shape === "uint64_t" || shape === "count";
const isId = (shape: Shape) => shape === "myr_subject" || shape === "myr_population_id";
const wordsOf = (name: string) => enums[name] ?? {};
export const structOf = (shape: Shape) => (typeof shape === "string" ? structs[shape] : undefined);

export function sizeOf(shape: Shape): number {
  if (typeof shape !== "string") return 4;
  return isWide(shape) ? 8 : (structs[shape]?.size ?? scalars.get(shape)?.size ?? 4);
}

export function lengthOf(value: unknown, name: string): number {
  const length = typeof value === "object" && (value as ArrayLike<unknown> | null)?.length;
  if (typeof length !== "number" || length >>> 0 !== length)
    throw mistyped(name, "an array", value);
  return length;
}

export function enumValue(type: string, value: unknown, name: string): number {
  const words = wordsOf(type);
  if (typeof value === "string" && Object.hasOwn(words, value)) return words[value] as number;
  throw mistyped(name, `one of ${Object.keys(words).join(", ")}`, value);
}

/** A game's own number is none, as in `spawn(100)` or `setGoal(0, 4)`, and so is refused. */
function isAddress(shape: Exclude<Shape, string>, value: unknown): boolean {
  if (value === 0) return !("to" in shape && shape.to === "myr_vec3");
  return typeof value === "number" && value >= LOWEST_POINTER;
}

/** Keys with no useful default. Left out, they would mean the origin, or nothing at all. */
const required: Record<string, string[]> = {
  myr_area_query: ["centre", "radius"],
  myr_blast: ["centre", "radius", "speed"],
  myr_cost_zone: ["low", "high", "cost"],
  myr_group_order: ["position"],
  myr_noise: ["position"],
  myr_place_def: ["position"],
  myr_placement: ["position"],
};

function expand(shape: string, value: unknown, name: string): unknown {
  const list: unknown[] | undefined = Array.isArray(value) ? value : undefined;
  if (shape === "myr_area" && list) {
    if (list.length !== 4) throw mistyped(name, "[x0, z0, x1, z1]", value);
    return { x0: list[0], z0: list[1], x1: list[2], z1: list[3] };
  }
  if (shape !== "myr_trait") return value;
  if (typeof value === "number") return { low: value, high: value };
  return list?.length === 2 ? { low: list[0], high: list[1] } : value;
}

// Points and subjects come by the thousand, and their layouts are fixed, so they skip the tables.
const readPoint = (view: DataView, at: Pointer): Vec3 => ({
  x: view.getFloat32(at, true),
  y: view.getFloat32(at + 4, true),
  z: view.getFloat32(at + 8, true),
});

const readSubject = (view: DataView, at: Pointer): Subject => ({
  world: view.getUint32(at, true),
  population: view.getUint32(at + 4, true),
  slot: view.getUint32(at + 8, true),
  generation: view.getUint32(at + 12, true),
});

export class Codec {
  readonly #heap: Heap;
  readonly #home: Home | undefined;

  constructor(heap: Heap, home?: Home) {
    this.#heap = heap;
    this.#home = home;
  }

  /** The number that C is passed for `value`. A struct goes by its address. */
  lower(shape: Shape, value: unknown, name: string): Argument {
    if (typeof shape === "string") {
      const scalar = scalars.get(shape);
      if (scalar) return checkScalar(scalar, value, name);
      if (shape in structs) return this.put(shape, value, name);
      if (shape in enums) return enumValue(shape, value, name);
      if (isWide(shape)) return checkWide(value, name);
    }
    if (value === undefined) return 0;
    if (shape === "text") return this.#heap.putText(value, name);
    if (typeof shape === "string") {
      lengthOf(value, name);
      return this.putList("text", [...Array.from(value as string[]), undefined], name);
    }
    if ("bits" in shape) {
      lengthOf(value, name);
      const bits = Array.from(value as string[], (each) => enumValue(shape.bits, each, name));
      return bits.reduce((all, bit) => all | bit, 0);
    }
    if (isAddress(shape, value)) return checkScalar(word, value, name);
    if ("to" in shape) return this.put(shape.to, value, name);
    const kind = "handle" in shape ? shape.handle : "";
    const handle = value as { kind: string; pointer: Pointer; raw?: { heap: Heap } } | null;
    if (handle?.kind !== kind) throw mistyped(name, `a ${kind.slice(4)}`, value);
    if (handle.raw?.heap !== this.#heap)
      throw new MyriadError("invalid", `${name} belongs to another instance of Myriad`);
    return handle.pointer;
  }

  /** What a number from C stands for. */
  lift(shape: Shape, value: Argument): unknown {
    if (typeof value === "bigint")
      return shape === "count" ? Number(value) : BigInt.asUintN(64, value);
    if (typeof shape !== "string") {
      if ("to" in shape) return value ? this.read(shape.to, value) : undefined;
      if (!("bits" in shape)) return value;
      const words = Object.entries(wordsOf(shape.bits));
      return words.flatMap(([text, bit]) => (value & bit ? text : []));
    }
    if (shape === "bool") return value !== 0;
    if (shape === "text") return value ? this.#heap.text(value) : undefined;
    if (shape === "texts") {
      const texts = [];
      for (let at = value; at && this.#heap.word(at); at += 4) texts.push(this.read("text", at));
      return texts;
    }
    if (scalars.get(shape) === word) return value >>> 0;
    return enumWords.get(shape)?.get(value) ?? value;
  }

  /** `init` names a function that gives other defaults than the struct's own. */
  put(shape: Shape, value: unknown, name: string, init?: string): Pointer {
    const at = this.#heap.reserve(sizeOf(shape));
    this.write(shape, at, value, name, init);
    return at;
  }

  putList(shape: Shape, values: unknown, name: string): Pointer {
    const length = lengthOf(values, name);
    const exact = typeof shape === "string" && exactArrays[shape];
    if (exact && values instanceof exact) return this.#heap.put(values);
    const size = sizeOf(shape);
    const at = this.#heap.reserve(length * size);
    const item = `an item of ${name}`;
    for (let i = 0; i < length; i++)
      this.write(shape, at + i * size, (values as ArrayLike<unknown>)[i], item);
    return at;
  }

  write(shape: Shape, at: Pointer, value: unknown, name: string, init?: string): void {
    const struct = structOf(shape);
    if (shape === "myr_vec3") this.#writePoint(at, value, name);
    else if (isId(shape)) this.#writeId(shape as string, at, value, name);
    else if (struct) this.#writeStruct(shape as string, struct, at, value, name, init);
    else if (typeof shape !== "string" && "array" in shape)
      this.#writeArray(shape, at, value, name);
    else if (typeof shape !== "string" && "letters" in shape) {
      const text = this.#heap.putText(value, name);
      const { bytes } = this.#heap;
      const length = Math.min(bytes.indexOf(0, text) - text, shape.letters - 1);
      bytes.copyWithin(at, text, text + length)[at + length] = 0;
    } else {
      const lowered = this.lower(shape, value, name);
      const scalar = (typeof shape === "string" && scalars.get(shape)) || word;
      if (typeof lowered === "bigint") this.#heap.view.setBigUint64(at, lowered, true);
      else scalar.set(this.#heap.view, at, lowered);
    }
  }

  #writePoint(at: Pointer, value: unknown, name: string): void {
    let { x, y = 0, z } = (value ?? {}) as Bag;
    if (Array.isArray(value) && value.length === 2) [x, z] = value;
    else if (Array.isArray(value) && value.length === 3) [x, y, z] = value;
    if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number")
      throw mistyped(name, "a point: [x, z], [x, y, z] or {x, y, z}", value);
    const { view } = this.#heap;
    view.setFloat32(at, x, true);
    view.setFloat32(at + 4, y, true);
    view.setFloat32(at + 8, z, true);
  }

  #writeId(shape: string, at: Pointer, value: unknown, name: string): void {
    const given = value as Bag | null | undefined;
    const id = (given?.id ?? given) as Partial<Subject & PopulationId> | null | undefined;
    const isMember = shape === "myr_subject";
    if (id === undefined) {
      this.#heap.bytes.fill(0, at, at + sizeOf(shape));
      return;
    }
    if (typeof (isMember ? id?.slot : id?.index) !== "number")
      throw mistyped(name, isMember ? "a member" : "a population", value);
    // C tells worlds apart by their addresses, which a closed world hands on to the next.
    if (given?.id && this.#home && given.world !== this.#home)
      throw new MyriadError("stale", `${name} belongs to another world`);
    const { view } = this.#heap;
    view.setUint32(at, id?.world ?? 0, true);
    view.setUint32(at + 4, (isMember ? id?.population : id?.index) ?? 0, true);
    if (isMember) view.setUint32(at + 8, id?.slot ?? 0, true);
    view.setUint32(at + (isMember ? 12 : 8), id?.generation ?? 0, true);
  }

  #writeStruct(
    type: string,
    struct: StructShape,
    at: Pointer,
    given: unknown,
    name: string,
    init = struct.hasInit && `${type}_init`,
  ): void {
    const value = expand(type, given, name) as Bag;
    checkKeys(value, struct.fields, name);
    const missing = required[type]?.find((key) => value[key] === undefined);
    if (missing) throw new TypeError(`${name} needs the key "${missing}"`);
    if (init) this.#heap.invoke(init, at, struct.size);
    else if (struct.isSized) this.#heap.setWord(at, struct.size);
    for (const key in struct.fields) {
      const item = value[key];
      if (item === undefined) continue;
      const [offset, shape, flag] = struct.fields[key] as StructShape["fields"][string];
      const path = `${name}.${key}`;
      if (flag !== undefined) this.#heap.bytes[at + flag] = 1;
      if (typeof shape === "string" || !("list" in shape)) {
        this.write(shape, at + offset, item, path);
        continue;
      }
      const length = lengthOf(item, path);
      if (length % shape.per)
        throw new RangeError(`${path} must have a multiple of ${shape.per}, and has ${length}`);
      this.#heap.setWord(at + offset, length ? this.putList(shape.list, item, path) : 0);
      if (shape.count !== undefined) this.#heap.setWord(at + shape.count, length / shape.per);
    }
  }

  #writeArray(shape: Shape & { array: Shape }, at: Pointer, value: unknown, name: string): void {
    const places = placesOf(shape);
    if ("by" in shape) checkKeys(value, wordsOf(shape.by), name);
    else if (lengthOf(value, name) > places.length)
      throw new RangeError(`${name} holds at most ${places.length}`);
    for (const [key, index] of places) {
      const item = (value as Bag)[key];
      if (item !== undefined)
        this.write(shape.array, at + index * sizeOf(shape.array), item, `${name}.${key}`);
    }
  }

  /** An id is read as a `Member` or a `Population` where there is a world to find it in. */
  read(shape: Shape, at: Pointer): unknown {
    const { view } = this.#heap;
    const scalar = typeof shape === "string" && scalars.get(shape);
    if (scalar) return shape === "bool" ? scalar.get(view, at) !== 0 : scalar.get(view, at);
    if (shape === "myr_vec3") return readPoint(view, at);
    if (shape === "myr_subject") {
      const id = readSubject(view, at);
      return this.#home ? this.#home.member(id) : id;
    }
    const struct = structOf(shape);
    if (struct) {
      const value = this.#readStruct(struct, at);
      if (!this.#home || shape !== "myr_population_id") return value;
      return this.#home.population(value as unknown as PopulationId);
    }
    if (typeof shape !== "string") {
      if ("letters" in shape) return this.#heap.text(at);
      if (!("array" in shape)) return this.lift(shape, view.getUint32(at, true));
      const item = (index: number) => this.read(shape.array, at + index * sizeOf(shape.array));
      const places = placesOf(shape);
      if ("by" in shape) return Object.fromEntries(places.map(([key, i]) => [key, item(i)]));
      return places.map(([, index]) => item(index));
    }
    if (isWide(shape)) return this.lift(shape, view.getBigUint64(at, true));
    return this.lift(shape, view.getInt32(at, true));
  }

  readList(shape: Shape, at: Pointer, count: number): unknown[] {
    const size = sizeOf(shape);
    return Array.from({ length: count }, (_, i) => this.read(shape, at + i * size));
  }

  #readStruct({ fields }: StructShape, at: Pointer): Bag {
    const value: Bag = {};
    for (const key in fields) {
      const [offset, shape, flag] = fields[key] as StructShape["fields"][string];
      if (flag !== undefined && !this.#heap.bytes[at + flag]) value[key] = undefined;
      else if (typeof shape !== "string" && "list" in shape) {
        const count = shape.count === undefined ? 0 : this.#heap.word(at + shape.count);
        value[key] = this.readList(shape.list, this.#heap.word(at + offset), count * shape.per);
      } else value[key] = this.read(shape, at + offset);
    }
    return value;
  }
}

/** Each key of an array's value, with its index in memory. */
function placesOf(shape: Shape & { array: Shape }): [string, number][] {
  if ("by" in shape) return Object.entries(wordsOf(shape.by));
  return Array.from({ length: "length" in shape ? shape.length : 0 }, (_, i) => [`${i}`, i]);
}
