// Merges the spans of a level's columns into few boxes, each with a plane for its top and bottom.
// It is greedy: a box grows along x and then along z, for as long as some slope fits all its spans.

import type { Level, Spans } from "./level";

/** x0, z0, x1 and z1; the top's height in the middle and its slopes; the bottom's; and the kind. */
export const BOX_FLOATS = 11;

/** Anything steeper is drawn in steps. */
const STEEPEST = 1.3;

/** The slopes, in metres a column, that pass near enough to every height so far. */
class Slopes {
  private least = 0;
  private most = 0;

  open(steepest: number): void {
    this.least = -steepest;
    this.most = steepest;
  }

  admits(rise: number, columns: number, tolerance: number): boolean {
    return rise - tolerance <= this.most * columns && rise + tolerance >= this.least * columns;
  }

  narrow(rise: number, columns: number, tolerance: number): void {
    this.least = Math.max(this.least, (rise - tolerance) / columns);
    this.most = Math.min(this.most, (rise + tolerance) / columns);
  }

  best(): number {
    return this.least <= 0 && this.most >= 0 ? 0 : (this.least + this.most) / 2;
  }
}

class Merger {
  readonly floats: number[] = [];
  private readonly isTaken: Uint8Array;
  private readonly top = new Slopes();
  private readonly bottom = new Slopes();
  /** The spans of the box that is growing, row by row. */
  private readonly members: number[] = [];
  private kind = 0;

  constructor(
    private readonly level: Level,
    private readonly spans: Spans,
    private readonly kinds: Uint8Array | null,
    private readonly tolerance: number,
  ) {
    this.isTaken = new Uint8Array(spans.low.length);
  }

  /** Adds a span that is `away` columns from one with these heights, if the column has one that fits. */
  private takes(column: number, away: number, high: number, low: number, tolerance: number) {
    const { spans, top, bottom } = this;
    for (let span = spans.first[column] ?? 0; span < (spans.first[column + 1] ?? 0); span++) {
      const [rise, lift] = [(spans.high[span] ?? 0) - high, (spans.low[span] ?? 0) - low];
      if (this.isTaken[span] || (this.kinds?.[span] ?? 0) !== this.kind) continue;
      if (!top.admits(rise, away, tolerance) || !bottom.admits(lift, away, tolerance * 2)) continue;
      top.narrow(rise, away, tolerance);
      bottom.narrow(lift, away, tolerance * 2);
      this.members.push(span);
      return true;
    }
    return false;
  }

  /** `addLine` adds the spans that are so far away. Gives the number of lines, and the two slopes. */
  private grow(room: number, addLine: (away: number) => boolean): [number, number, number] {
    const { members, top, bottom } = this;
    const lineLength = members.length;
    top.open(STEEPEST * this.level.cellSize);
    bottom.open(STEEPEST * this.level.cellSize);
    let grown: [number, number, number] = [1, 0, 0];
    for (let away = 1; away < room && addLine(away); away++)
      // Some slope joins any two lines, so that would turn the edge of a step into a ramp.
      if (away > 1 || !top.best()) grown = [away + 1, top.best(), bottom.best()];
    members.length = grown[0] * lineLength;
    return grown;
  }

  private addBox(x: number, z: number, seed: number): void {
    const { level, members, tolerance } = this;
    const corner = z * level.width + x;
    const [high, low] = [this.spans.high[seed] ?? 0, this.spans.low[seed] ?? 0];
    this.kind = this.kinds?.[seed] ?? 0;
    members.length = 0;
    members.push(seed);
    // The first row is held to half of the tolerance, or no other could join it.
    const [across, topX, bottomX] = this.grow(level.width - x, (away) =>
      this.takes(corner + away, away, high, low, tolerance / 2),
    );
    const [down, topZ, bottomZ] = this.grow(level.depth - z, (away) => {
      const start = corner + away * level.width;
      for (let nth = 0; nth < across; nth++)
        if (!this.takes(start + nth, away, high + topX * nth, low + bottomX * nth, tolerance))
          return false;
      return true;
    });
    for (const span of members) this.isTaken[span] = 1;
    const { cellSize } = level;
    const [x0, z0] = [level.low[0] + x * cellSize, level.low[2] + z * cellSize];
    const plane = (height: number, alongX: number, alongZ: number) => [
      height + (alongX * (across - 1) + alongZ * (down - 1)) / 2,
      alongX / cellSize,
      alongZ / cellSize,
    ];
    // Neighbours' planes need not meet, so each box reaches down far enough to close the crack.
    const skirt = topX || topZ ? tolerance * 2 : tolerance;
    this.floats.push(x0, z0, x0 + across * cellSize, z0 + down * cellSize);
    this.floats.push(
      ...plane(high, topX, topZ),
      ...plane(low - skirt, bottomX, bottomZ),
      this.kind,
    );
  }

  mergeAll(): void {
    const { first } = this.spans;
    for (let z = 0, column = 0; z < this.level.depth; z++)
      for (let x = 0; x < this.level.width; x++, column++)
        for (let span = first[column] ?? 0; span < (first[column + 1] ?? 0); span++)
          if (!this.isTaken[span]) this.addBox(x, z, span);
  }
}

/** Metres by which a box's top may miss a span's. A large level is allowed more. */
export const toleranceOf = ({ width, depth, cellSize, rounding }: Level) =>
  Math.max(cellSize * Math.max(0.2, Math.sqrt(width * depth) / 4000), rounding * 2);

/** Only spans of one kind are merged. */
function merge(level: Level, spans: Spans, kinds: Uint8Array | null): Float32Array {
  const merger = new Merger(level, spans, kinds, toleranceOf(level));
  merger.mergeAll();
  return Float32Array.from(merger.floats);
}

/** On a slope a solid ends a little above its floor, where it would hide feet. So it is lowered. */
export function solidBoxes(level: Level): Float32Array {
  const { first, low } = level.solids;
  const high = level.solids.high.slice();
  for (let column = 0; column < first.length - 1; column++)
    for (let span = first[column] ?? 0; span < (first[column + 1] ?? 0); span++) {
      const floor = level.floorHeights[level.topFloor(column, high[span] ?? 0)];
      if (floor !== undefined && floor > (high[span] ?? 0) - level.climb) high[span] = floor;
    }
  return merge(level, { first, low, high }, null);
}

/** A block on each floor whose material is solid. Its kind is that material. */
export function blockBoxes(level: Level, materials: Uint8Array, isSolid: boolean[]): Float32Array {
  const { firstFloor, floorHeights } = level;
  const first = new Uint32Array(firstFloor.length);
  const floors: number[] = [];
  for (let column = 0; column < first.length - 1; column++) {
    for (let floor = firstFloor[column] ?? 0; floor < (firstFloor[column + 1] ?? 0); floor++)
      if (isSolid[materials[floor] ?? 0]) floors.push(floor);
    first[column + 1] = floors.length;
  }
  const low = Float32Array.from(floors, (floor) => floorHeights[floor] ?? 0);
  const high = low.map((height) => height + level.bodyHeight * 0.6);
  const kinds = Uint8Array.from(floors, (floor) => materials[floor] ?? 0);
  return merge(level, { first, low, high }, kinds);
}
