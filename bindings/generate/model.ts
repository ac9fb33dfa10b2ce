// The description of the public headers, from which every raw layer is made. Names are those of C.
// Each list is in the order of declaration, so a struct comes after those that it holds by value.

export const scalars = [
  "bool",
  "char",
  "int8_t",
  "uint8_t",
  "int16_t",
  "uint16_t",
  "int32_t",
  "uint32_t",
  "int64_t",
  "uint64_t",
  "size_t",
  "float",
  "double",
] as const;
export type Scalar = (typeof scalars)[number];

/** A typedef of a scalar, such as `myr_time`, is that scalar. An enum is a 32-bit `int`. */
export type Type =
  | { kind: "void" }
  | { kind: "scalar"; name: Scalar }
  | { kind: "enum" | "struct"; name: string }
  /** Found only behind a pointer. */
  | { kind: "opaque"; name: string }
  /** A pointer to a function, which is one of `Api.callbacks`. */
  | { kind: "callback"; name: string }
  /** `isConst` says that what it points to may not be written. */
  | { kind: "pointer"; to: Type; isConst: boolean }
  /** Found only as a field. */
  | { kind: "array"; of: Type; length: number };

/** Bytes, on 64-bit systems and in WebAssembly. */
export interface Bytes {
  native: number;
  wasm32: number;
}

export interface Named {
  name: string;
  /** The lines of the comment above it and of the one beside it. There may be none. */
  comment: string[];
}

export interface Declared extends Named {
  /** Such as "world.h". */
  header: string;
}

export interface Field extends Named {
  type: Type;
  offset: Bytes;
  size: Bytes;
}

export interface Struct extends Declared {
  fields: Field[];
  size: Bytes;
  alignment: Bytes;
}

export interface Enum extends Declared {
  values: (Named & { value: number })[];
}

/** A macro, or a value of an enum that has no name. */
export interface Constant extends Declared {
  type: "int32_t" | "uint32_t" | "float" | "double";
  value: number;
}

export interface Signature extends Declared {
  result: Type;
  parameters: { name: string; type: Type }[];
}

export interface Api {
  /** "MAJOR.MINOR.PATCH" */
  version: string;
  constants: Constant[];
  enums: Enum[];
  opaques: Declared[];
  structs: Struct[];
  /** One that is written out in a field is named after it, as in `myr_jobs_run_fn`. */
  callbacks: Signature[];
  functions: Signature[];
}

/**
 * What each file in emitters/ exports as `emit`. It gives the text of each file that it makes, by
 * its path from the root of the checkout. Each has `banner` in a comment at its top.
 */
export type Emitter = (api: Api) => Record<string, string>;
