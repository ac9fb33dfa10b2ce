// The few parts of definitions that are written otherwise than in C. All else is generated.
import { mistyped } from "./error.js";
import type * as C from "./generated/types.js";
import type { Raw } from "./raw.js";
import type { Fields, Input, Point, Pointer } from "./shapes.js";
import type { Task, Tasks } from "./tasks.js";

/** A column of the game's. A name alone stands for floats. */
export type ColumnDefinition =
  | string
  | { name: string; type?: "float" | "int32"; initial?: number }
  | { name: string; type: "point"; initial?: Point }
  | { name: string; type: "subject" }
  | { name: string; type: "bytes"; byteSize: number; initial?: Uint8Array };

export interface GameParts {
  /** The game's own data for each member. */
  columns?: readonly ColumnDefinition[];
  /** The game's own tasks, by the names that brains give them. */
  tasks?: Record<string, Task>;
}

export type WorldDefinition = Fields<Omit<C.WorldDef, "allocator" | "jobs">>;

export interface PopulationDefinition
  extends Fields<Omit<C.PopulationDef, "columns" | "tasks" | "facts">>,
    GameParts {
  /** What members start with in the numbers that their brain declares. */
  facts?: Record<string, Input<C.Trait>>;
}

const initialShapes: Record<string, string> = {
  float: "float",
  int32: "int32_t",
  point: "myr_vec3",
  subject: "myr_subject",
};

function putInitial(raw: Raw, spec: Fields<C.ColumnSpec>, initial: unknown): Pointer {
  const name = `the initial value of "${spec.name}"`;
  const shape = initialShapes[spec.type ?? "float"];
  if (shape) return raw.codec.put(shape, initial, name);
  if (!(initial instanceof Uint8Array) || initial.length !== spec.byteSize)
    throw mistyped(name, `a Uint8Array of ${spec.byteSize}`, initial);
  return raw.heap.put(initial);
}

function lowerColumn(raw: Raw, column: ColumnDefinition): Fields<C.ColumnSpec> {
  if (typeof column === "string") return { name: column };
  const { initial, ...spec } = column as Omit<Fields<C.ColumnSpec>, "initial"> & {
    initial?: unknown;
  };
  return initial === undefined ? spec : { ...spec, initial: putInitial(raw, spec, initial) };
}

/**
 * The result points into the current scope.
 * @internal
 */
export function lowerParts(
  raw: Raw,
  registry: Tasks,
  { columns = [], tasks = {} }: GameParts,
  population?: string,
) {
  if (!Array.isArray(columns)) throw mistyped("columns", "an array", columns);
  return {
    columns: columns.map((column) => lowerColumn(raw, column)),
    tasks: Object.entries(tasks).map(([name, task]) => registry.add(name, task, population)),
  };
}

/** @internal */
export function lowerPopulation(
  raw: Raw,
  registry: Tasks,
  def: PopulationDefinition,
): Fields<C.PopulationDef> {
  const facts = Object.entries(def.facts ?? {}).map(([name, value]) => ({ name, value }));
  return { ...def, ...lowerParts(raw, registry, def, def.name), facts };
}
