// The tables that src/inspect/answers/air.c sends: rows of floats, and where each value starts in a row.

import type { Point } from "../protocol";

export const Obstacle = {
  type: 0,
  position: 1,
  extent: 4,
  radius: 7,
  tilt: 8,
  turn: 9,
  floats: 10,
};
export const Perch = { position: 0, lease: 3, floats: 4 };
export const Focus = { position: 0, floats: 3 };
/** A row for every member, population after population. */
export const Pose = {
  position: 0,
  radius: 3,
  forward: 4,
  wingBeat: 7,
  up: 8,
  effort: 11,
  label: 12,
  tier: 13,
  phase: 14,
  slot: 15,
  floats: 16,
};
/** `forward` and `radius` are its owner's. */
export const Leg = { hip: 0, knee: 3, foot: 6, forward: 9, radius: 12, floats: 13 };
/** The points are of what is left to fly. */
const APPROACH_POINTS = 24;
export const Approach = { isSelected: 0, points: 1, floats: 1 + APPROACH_POINTS * 3 };

/** A sample of a field on one floor. Its direction is along x and z, and its mark a FieldMark. */
export const Arrow = { position: 0, direction: 3, distance: 5, mark: 6, floats: 7 };

export const Shape = { sphere: 0, capsule: 1, box: 2, ground: 3 };
/** Those of myr_perch_phase that are drawn differently, and a mark for members that do not fly. */
export const Phase = { walks: -1, landing: 3, resting: 4 };

/** In its radii. */
export const WALKER_HEIGHT = 4;

export class Table {
  readonly count: number;

  constructor(
    readonly floats: Float32Array,
    private readonly width: number,
  ) {
    this.count = floats.length / width;
  }

  number(row: number, column: number): number {
    return this.floats[row * this.width + column] ?? 0;
  }

  point(row: number, column: number): Point {
    return [this.number(row, column), this.number(row, column + 1), this.number(row, column + 2)];
  }

  map<T>(each: (row: number) => T): T[] {
    return Array.from({ length: this.count }, (_, row) => each(row));
  }

  flatMap<T>(each: (row: number) => T[]): T[] {
    return Array.from({ length: this.count }).flatMap((_, row) => each(row));
  }
}

export const approachPoints = (approaches: Table, row: number) =>
  Array.from({ length: APPROACH_POINTS }, (_, nth) =>
    approaches.point(row, Approach.points + nth * 3),
  );

export interface Air {
  obstacles: Table;
  perches: Table;
  foci: Table;
  poses: Table;
  legs: Table;
  approaches: Table;
  arrows: Table;
  byteLength: number;
}

export function readAir(buffer: ArrayBuffer, offset: number): Air {
  const all = new Float32Array(buffer, offset);
  let at = 0;
  const next = ({ floats }: { floats: number }) => {
    const start = at + 1;
    at = start + (all[at] ?? 0) * floats;
    return new Table(all.subarray(start, at), floats);
  };
  return {
    obstacles: next(Obstacle),
    perches: next(Perch),
    foci: next(Focus),
    poses: next(Pose),
    legs: next(Leg),
    approaches: next(Approach),
    arrows: next(Arrow),
    byteLength: at * Float32Array.BYTES_PER_ELEMENT,
  };
}
