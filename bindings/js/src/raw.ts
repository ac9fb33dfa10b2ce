import { Callbacks } from "./callbacks.js";
import { Codec, type Home, sizeOf, structOf } from "./codec.js";
import { MyriadError } from "./error.js";
import { functions, structs } from "./generated/tables.js";
import type { CallbackName, Calls, Status, Values } from "./generated/types.js";
import type { Argument, Heap } from "./heap.js";
import type { Input, Pointer, Shape } from "./shapes.js";

export interface Readable extends Values {
  float: number;
  double: number;
  uint32_t: number;
  pointer: Pointer;
}

export function offsetOf<Name extends keyof Values>(struct: Name, key: keyof Values[Name]): number {
  return structs[struct]?.fields[key as string]?.[0] as number;
}

const isWorld = (shape: Shape | undefined) =>
  typeof shape === "object" && "handle" in shape && shape.handle === "myr_world";

/** Every function and struct of the C headers, under its name there. Pointers are not checked. */
export class Raw {
  /** @internal */
  readonly heap: Heap;
  /** @internal */
  readonly codec: Codec;
  readonly #callbacks: Callbacks;

  /** @internal */
  constructor(heap: Heap) {
    this.heap = heap;
    this.codec = new Codec(heap);
    this.#callbacks = new Callbacks(heap);
  }

  get memory(): WebAssembly.Memory {
    return this.heap.memory;
  }

  /** Converts the arguments and the result, supplies any `myr_error`, and throws a failure. */
  call<Name extends keyof Calls>(
    name: Name,
    ...values: Parameters<Calls[Name]>
  ): ReturnType<Calls[Name]> {
    return this.callWith(this.codec, name, values) as ReturnType<Calls[Name]>;
  }

  /** @internal */
  callWith(codec: Codec, name: string, values: unknown[]): unknown {
    const { heap } = this;
    if (!Object.hasOwn(functions, name)) throw new TypeError(`there is no function ${name}`);
    const [result, parameters] = functions[name] as (typeof functions)[string];
    return heap.scope(() => {
      // A struct is returned through a first, hidden parameter, unless it is one scalar.
      const struct = structOf(result);
      const out = struct ? heap.reserve(struct.size) : 0;
      const isIndirect = struct !== undefined && struct.size > 4;
      const lowered: Argument[] = isIndirect ? [out] : [];
      let error = 0;
      let world = 0;
      let next = 0;
      for (const key in parameters) {
        const shape = parameters[key] as Shape;
        if (shape === "error") error = heap.reserve(sizeOf("myr_error"));
        const value = shape === "error" ? error : codec.lower(shape, values[next++], key);
        if (isWorld(shape)) world = value as Pointer;
        lowered.push(shape === "myr_node" ? heap.word(value as Pointer) : value);
      }
      const returned = heap.invoke(name, ...lowered);
      if (result === "void") return undefined;
      if (result === "myr_status") return this.check(returned, world, error);
      if (!struct) return codec.lift(result, returned);
      if (!isIndirect) heap.setWord(out, returned);
      return this.codec.read(result, out);
    });
  }

  /**
   * Throws for a failure, whose cause is in `error` or else in the world's own.
   * @internal
   */
  check(code: number, world: Pointer, error: Pointer = 0): Status {
    if (code === 0) return "ok";
    const status = this.codec.lift("myr_status", code) as Status;
    if (code >= 0 && status !== "full" && status !== "gameFailed") return status;
    const at = error || (world && this.heap.invoke("myr_world_error", world));
    const cause = at ? this.read("myr_error", at) : undefined;
    const message =
      cause?.status === status ? cause.message : (this.call("myr_status_name", status) ?? status);
    throw new MyriadError(status, message);
  }

  /** Runs `work`, and then frees all that it took by `reserve` and `put`. */
  scope<T>(work: () => T): T {
    return this.heap.scope(work);
  }

  sizeOf(type: keyof Readable): number {
    return sizeOf(type);
  }

  /** Zeroed room for `count` values, until the scope ends. */
  reserve(type: keyof Readable, count = 1): Pointer {
    return this.heap.reserve(sizeOf(type) * (this.codec.lower("size_t", count, "count") as number));
  }

  /** An array of these values, until the scope ends. */
  put<Type extends keyof Readable>(type: Type, values: ArrayLike<Input<Readable[Type]>>): Pointer {
    return this.codec.putList(type, values, type);
  }

  /** With no `world` to find them in, the members and populations in it are plain ids. */
  read<Type extends keyof Readable>(type: Type, at: Pointer, world?: Home): Readable[Type] {
    return (world ? new Codec(this.heap, world) : this.codec).read(type, at) as Readable[Type];
  }

  /** Reads what `write` puts in room for one `type`. */
  fetch<Type extends keyof Readable>(
    type: Type,
    write: (at: Pointer, size: number) => unknown,
    world?: Home,
  ): Readable[Type] {
    return this.scope(() => {
      const at = this.reserve(type);
      write(at, sizeOf(type));
      return this.read(type, at, world);
    });
  }

  /**
   * A function pointer, until `release`. `run` is given numbers, and a struct comes as its address.
   * If it throws, this instance of Myriad cannot go on.
   */
  callback(type: CallbackName, run: (...values: number[]) => unknown): Pointer {
    return this.#callbacks.add(type, run);
  }

  release(callback: Pointer): void {
    this.#callbacks.remove(callback);
  }
}
