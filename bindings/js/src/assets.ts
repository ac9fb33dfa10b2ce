// Brains, levels and terrains. A world copies each that it is given.
import { lengthOf } from "./codec.js";
import { NONE } from "./generated/constants.js";
import type * as C from "./generated/types.js";
import { Owned } from "./owned.js";
import type { Raw } from "./raw.js";
import type { Fields, Handle, Input, Point, Pointer } from "./shapes.js";

export type BakeDefinition = Fields<Omit<C.BakeDef, "allocator">>;
export type TerrainDefinition = Fields<Omit<C.TerrainDef, "allocator">>;

/** @internal */
export const unlessNone = (index: number) => (index === NONE ? undefined : index);

export class Brain extends Owned<"myr_brain"> {
  /** The binary form, which loads faster than JSON. */
  cook(): Uint8Array<ArrayBuffer> {
    return this.raw.heap.collect((at, room) => this.raw.call("myr_brain_cook", this, at, room));
  }
}

/** C is not told the length of these arrays, and would read past the end of a short one. */
function checkLength(values: unknown, wanted: number, name: string, each: string): void {
  if (values !== undefined && lengthOf(values, name) !== wanted)
    throw new RangeError(`${name} must have ${wanted} items, one for each ${each}`);
}

function checkMesh({ materials, indices = [] }: BakeDefinition): void {
  checkLength(materials, Math.floor(lengthOf(indices, "indices") / 3), "materials", "triangle");
}

export class Level extends Owned<"myr_level"> {
  /** @internal */
  static bake(raw: Raw, mesh: BakeDefinition): Level {
    checkMesh(mesh);
    const level = raw.fetch("pointer", (out) => raw.call("myr_level_bake", mesh, out));
    return new Level(raw, "myr_level", level);
  }

  /** A new level, for a mesh that has changed only in `area`. */
  rebake(area: Input<C.Area>, mesh: BakeDefinition): Level {
    checkMesh(mesh);
    const { raw } = this;
    const level = raw.fetch("pointer", (out) =>
      raw.call("myr_level_rebake", this, area, mesh, out),
    );
    return new Level(raw, "myr_level", level);
  }

  info(): C.LevelInfo {
    const { raw } = this;
    return raw.fetch("myr_level_info", (at, size) => raw.call("myr_level_inspect", this, at, size));
  }

  /** The bytes of a .level file. */
  save(): Uint8Array<ArrayBuffer> {
    return this.raw.heap.collect((at, room) => this.raw.call("myr_level_save", this, at, room));
  }
}

/** A terrain to ask about: a world's own, or one that was made to be given to a world. */
export class TerrainView implements Handle<"myr_terrain"> {
  readonly kind = "myr_terrain";
  /** @internal */
  readonly raw: Raw;
  readonly #find: () => Pointer;

  /** @internal */
  constructor(raw: Raw, find: () => Pointer) {
    this.raw = raw;
    this.#find = find;
  }

  get pointer(): Pointer {
    return this.#find();
  }

  /** In cells. */
  get width(): number {
    return this.raw.call("myr_terrain_width", this);
  }

  get depth(): number {
    return this.raw.call("myr_terrain_depth", this);
  }

  get cellSize(): number {
    return this.raw.call("myr_terrain_cell_size", this);
  }

  get bounds(): C.Area {
    return this.raw.call("myr_terrain_bounds", this);
  }

  /** The material of a cell. */
  cell(column: number, row: number): number {
    return this.raw.call("myr_terrain_cell", this, column, row);
  }

  /** The material at a position. */
  at(position: Point): number {
    return this.raw.call("myr_terrain_at", this, position);
  }

  /** Of the floor that is nearest, above or below. */
  height(position: Point): number | undefined {
    let isFound = false;
    const height = this.raw.fetch("float", (at) => {
      isFound = this.raw.call("myr_terrain_height", this, position, at);
    });
    return isFound ? height : undefined;
  }

  hitPoints(column: number, row: number): number {
    return this.raw.call("myr_terrain_hit_points", this, column, row);
  }

  /** Whether a body can slide straight there. A radius of 0 is a sight line. */
  isClear(from: Point, to: Point, radius = 0): boolean {
    return this.raw.call("myr_terrain_is_clear", this, from, to, radius);
  }

  nearestOpen(position: Point, radius: number, reach: number): C.Vec3 | undefined {
    let status: C.Status | undefined;
    const found = this.raw.fetch("myr_vec3", (at) => {
      status = this.raw.call("myr_terrain_nearest_open", this, position, radius, reach, at);
    });
    return status === "ok" ? found : undefined;
  }

  findMaterial(name: string): number | undefined {
    return unlessNone(this.raw.call("myr_terrain_find_material", this, name));
  }

  findDoor(name: string): number | undefined {
    return unlessNone(this.raw.call("myr_terrain_find_door", this, name));
  }

  isDoorOpen(door: number): boolean {
    return this.raw.call("myr_terrain_is_door_open", this, door);
  }

  isLinkOpen(link: number): boolean {
    return this.raw.call("myr_terrain_is_link_open", this, link);
  }
}

export class Terrain extends TerrainView implements Disposable {
  readonly #owned: Owned<"myr_terrain">;

  /** @internal */
  constructor(raw: Raw, def: TerrainDefinition) {
    if (!def.level) checkLength(def.cells, (def.width ?? 0) * (def.depth ?? 0), "cells", "cell");
    const pointer = raw.fetch("pointer", (out) => raw.call("myr_terrain_create", def, out));
    const owned = new Owned(raw, "myr_terrain", pointer);
    super(raw, () => owned.pointer);
    this.#owned = owned;
  }

  /** Sets every cell that the area overlaps. */
  fill(area: Input<C.Area>, material: number): void {
    this.raw.call("myr_terrain_fill", this, area, material);
  }

  close(): void {
    this.#owned.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
