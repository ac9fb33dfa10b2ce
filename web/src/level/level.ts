// A baked level, read from the .level file that the server sends. docs/levels.md has its layout.

import type { Point } from "../protocol";

/** Lists for each column, lowest first. Column n has the items from first[n] up to first[n + 1]. */
export interface Spans {
  first: Uint32Array;
  low: Float32Array;
  high: Float32Array;
}

const HEADER_BYTES = 72;

function firstOfEach(counts: Uint16Array): Uint32Array {
  const first = new Uint32Array(counts.length + 1);
  for (let column = 0; column < counts.length; column++)
    first[column + 1] = (first[column] ?? 0) + (counts[column] ?? 0);
  return first;
}

export class Level {
  readonly width: number;
  readonly depth: number;
  readonly cellSize: number;
  readonly bodyHeight: number;
  /** Floors in neighbouring columns are joined if they differ by less than this. */
  readonly climb: number;
  /** A floor that was modelled at some height may be this much above it. */
  readonly rounding: number;
  /** The corners of the box that holds it. */
  readonly low: Point;
  readonly high: Point;
  readonly firstFloor: Uint32Array;
  readonly floorHeights: Float32Array;
  readonly lowestFloor: number;
  /** As the file has them: the height in 16 bits, and then two signed bytes of slope. */
  readonly floorWords: Uint32Array;
  readonly heightUnit: number;
  readonly solids: Spans;

  constructor({ buffer }: Uint8Array) {
    const [x0 = 0, z0 = 0, x1 = 0, z1 = 0, base = 0, climb = 0, , floors = 0, solids = 0] =
      new Int32Array(buffer, 16, 9);
    const [cellSize = 1, unit = 1, bodyHeight = 1] = new Float32Array(buffer, 52, 3);
    this.width = x1 - x0;
    this.depth = z1 - z0;
    this.cellSize = cellSize;
    this.bodyHeight = bodyHeight;
    this.heightUnit = unit;
    this.climb = (climb + 0.5) * unit;
    this.rounding = unit * 1.5;
    const columns = this.width * this.depth;
    const floorsAt = HEADER_BYTES + columns * 4;
    const metres = (words: Uint32Array, shift: number) => {
      const heights = new Float32Array(words.length);
      for (let at = 0; at < words.length; at++)
        heights[at] = (base + (((words[at] ?? 0) >>> shift) & 0xffff)) * unit;
      return heights;
    };
    const solidWords = new Uint32Array(buffer, floorsAt + floors * 4, solids);
    this.firstFloor = firstOfEach(new Uint16Array(buffer, HEADER_BYTES, columns));
    this.floorWords = new Uint32Array(buffer, floorsAt, floors);
    this.floorHeights = metres(this.floorWords, 0);
    this.solids = {
      first: firstOfEach(new Uint16Array(buffer, HEADER_BYTES + columns * 2, columns)),
      low: metres(solidWords, 0),
      high: metres(solidWords, 16),
    };
    const top = this.solids.high.reduce((most, high) => Math.max(most, high), base * unit);
    this.lowestFloor = this.floorHeights.reduce((least, height) => Math.min(least, height), top);
    this.low = [x0 * cellSize, base * unit, z0 * cellSize];
    this.high = [x1 * cellSize, top, z1 * cellSize];
  }

  /** -1 off the level. */
  columnAt(x: number, z: number): number {
    const across = Math.floor((x - this.low[0]) / this.cellSize);
    const down = Math.floor((z - this.low[2]) / this.cellSize);
    const isInside = across >= 0 && across < this.width && down >= 0 && down < this.depth;
    return isInside ? down * this.width + across : -1;
  }

  /** The number of a column's highest floor that is not above `ceiling`, or -1. */
  topFloor(column: number, ceiling: number): number {
    const first = this.firstFloor[column] ?? Number.POSITIVE_INFINITY;
    for (let floor = (this.firstFloor[column + 1] ?? 0) - 1; floor >= first; floor--)
      if ((this.floorHeights[floor] ?? 0) <= ceiling + this.rounding) return floor;
    return -1;
  }

  /** The height of a column's lowest floor, if it has one. */
  bottomFloorAt(x: number, z: number): number | undefined {
    const column = this.columnAt(x, z);
    const first = this.firstFloor[column] ?? Number.POSITIVE_INFINITY;
    return first < (this.firstFloor[column + 1] ?? 0) ? this.floorHeights[first] : undefined;
  }

  /** The point on the highest floor that is not above this one, or null if there is none. */
  floorBelow([x, y, z]: Point): Point | null {
    const height = this.floorHeights[this.topFloor(this.columnAt(x, z), y)];
    return height === undefined ? null : [x, height, z];
  }

  /** Whether it would be seen from above. It agrees with myr_view_cover. */
  isInView([x, y, z]: Point, ceiling: number): boolean {
    const depth = (this.floorBelow([x, ceiling, z])?.[1] ?? Number.NEGATIVE_INFINITY) - y;
    return Math.abs(depth) <= this.bodyHeight * 0.45 || (depth < 0 && y <= ceiling + this.rounding);
  }

  /** Whether some solid lies over the head of a body that stands there. */
  isIndoors([x, y, z]: Point): boolean {
    const { first, low } = this.solids;
    const column = this.columnAt(x, z);
    const last = (first[column + 1] ?? 0) - 1;
    return last >= (first[column] ?? 0) && (low[last] ?? y) > y + this.bodyHeight / 2;
  }
}
