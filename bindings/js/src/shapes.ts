// The terms in which the generated tables and types are written.
import type { Area, PopulationId, Subject, Trait, Vec3 } from "./generated/types.js";
import type { Member } from "./member.js";
import type { Population } from "./population.js";

/** An address in WebAssembly's memory. 0 is NULL. */
export type Pointer = number;

/** An object that stands for one of C's opaque types. */
export interface Handle<Kind extends string = string> {
  readonly kind: Kind;
  readonly pointer: Pointer;
}

/** Y is up, so a pair is x and z. Any object with these keys will do, such as a three.js vector. */
export type Point =
  | readonly [x: number, z: number]
  | readonly [x: number, y: number, z: number]
  | { readonly x: number; readonly y?: number; readonly z: number };

/** What may be given for a `T`. Keys that are left out have their defaults. */
export type Input<T> = T extends bigint
  ? bigint | number
  : T extends string | number | boolean | undefined | Handle
    ? T
    : T extends Member
      ? Member | Subject
      : T extends Population
        ? Population | PopulationId
        : T extends (infer Item)[]
          ? ArrayLike<Input<Item>>
          : Shorthand<T>;

type Shorthand<T> = Vec3 extends T
  ? Point
  : Area extends T
    ? Area | readonly [x0: number, z0: number, x1: number, z1: number]
    : Trait extends T
      ? number | readonly [low: number, high: number] | Fields<T>
      : Fields<T>;

export type Fields<T> = { [Key in keyof T]?: Input<T[Key]> | undefined };

/** How a value lies in memory. A string names a scalar, an enum or a struct. */
export type Shape =
  | string
  | { handle: string }
  | { to: string }
  | { bits: string }
  | { letters: number }
  | { array: Shape; length: number }
  /** An array that an enum's values index. */
  | { array: Shape; by: string }
  /** A pointer to items. The field at the offset `count` holds how many runs of `per` there are. */
  | { list: Shape; count?: number; per: number };

export interface StructShape {
  size: number;
  /** It starts with its own size. */
  isSized?: true;
  hasInit?: true;
  /** `flag` is the offset of the bool that says whether the field is given. */
  fields: Record<string, [offset: number, shape: Shape, flag?: number]>;
}
