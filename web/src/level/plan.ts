// A level as the map shows it: the top floor of each column that is not above the ceiling.

import { levelColours } from "../palette";
import { texelOf } from "./floor_paint";
import type { Level } from "./level";

/** The shades span at least this many metres, so that a kerb does not look like a storey. */
const LEAST_SPAN = 4;
const [DARKEST, LIGHTEST] = [0.42, 1];

function dimmed(texel: number, share: number): number {
  const part = (shift: number) => Math.min(((texel >>> shift) & 255) * share, 255) << shift;
  return (texel & 0xff000000) | part(16) | part(8) | part(0);
}

/** A texel for each column, from `paint`'s for each floor. Lower floors are darker. */
export function drawPlan(level: Level, paint: Uint32Array, ceiling: number): Uint32Array {
  const { width, solids } = level;
  const texels = new Uint32Array(width * level.depth);
  const heights = new Float32Array(texels.length).fill(Number.NaN);
  const [solid, nothing] = [texelOf(levelColours.wall, true), texelOf(levelColours.nothing, true)];
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let column = 0; column < texels.length; column++) {
    const floor = level.topFloor(column, ceiling);
    if (floor < 0) {
      const span = solids.first[column] ?? 0;
      const hasSolid = span < (solids.first[column + 1] ?? 0) && (solids.low[span] ?? 0) <= ceiling;
      texels[column] = hasSolid ? solid : nothing;
      continue;
    }
    const height = level.floorHeights[floor] ?? 0;
    texels[column] = paint[floor] ?? 0;
    heights[column] = height;
    low = Math.min(low, height);
    high = Math.max(high, height);
  }
  const fade = (LIGHTEST - DARKEST) / Math.max(high - low, LEAST_SPAN);
  for (let column = 0; column < texels.length; column++) {
    const height = heights[column] ?? 0;
    if (Number.isNaN(height) || (texels[column] ?? 0) >>> 24) continue;
    const isBelow = (other: number) => (heights[other] ?? height) > height + level.climb;
    // A floor is darkened at the foot of a higher one, which outlines bridges and storeys.
    const isAtFoot =
      isBelow(column - width) ||
      isBelow(column + width) ||
      (column % width > 0 && isBelow(column - 1)) ||
      ((column + 1) % width > 0 && isBelow(column + 1));
    texels[column] = dimmed(
      texels[column] ?? 0,
      isAtFoot ? 0.2 : LIGHTEST - (high - height) * fade,
    );
  }
  return texels;
}
