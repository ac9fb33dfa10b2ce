// Lines through a level: what a ray meets, and how a route lies on the floors.

import { along, minus } from "../air/vector";
import type { Point } from "../protocol";
import type { Level } from "./level";

/** The metres along a ray at which it enters and leaves a box. It misses if it would leave first. */
export function stretchInside(
  { low, high }: { low: Point; high: Point },
  from: Point,
  way: Point,
): [number, number] {
  let [enters, leaves] = [0, Number.POSITIVE_INFINITY];
  for (const axis of [0, 1, 2] as const) {
    const ends = [low, high].map((corner) => (corner[axis] - from[axis]) / (way[axis] || 1e-12));
    enters = Math.max(enters, Math.min(...ends));
    leaves = Math.min(leaves, Math.max(...ends));
  }
  return [enters, leaves];
}

/** How far a ray goes before it meets a solid that is not above `ceiling`, up to `limit`. */
export function reachInLevel(
  level: Level,
  ceiling: number,
  from: Point,
  way: Point,
  limit: number,
): number {
  const { cellSize, solids } = level;
  const [enters, leaves] = stretchInside(level, from, way);
  const toNextColumn = (point: Point, axis: 0 | 2) => {
    const across = ((point[axis] - level.low[axis]) / cellSize) % 1;
    return ((way[axis] > 0 ? 1 - across : across) * cellSize) / Math.abs(way[axis] || 1e-12);
  };
  const nudge = cellSize / 1000;
  for (let gone = enters + nudge; gone < Math.min(leaves, limit); ) {
    const point = along(from, way, gone);
    const column = level.columnAt(point[0], point[2]);
    const length = Math.min(toNextColumn(point, 0), toNextColumn(point, 2));
    let nearest = Number.POSITIVE_INFINITY;
    for (let span = solids.first[column] ?? 0; span < (solids.first[column + 1] ?? 0); span++) {
      const [low, high] = [solids.low[span] ?? 0, Math.min(solids.high[span] ?? 0, ceiling)];
      const gap = Math.min(Math.max(point[1], low), high) - point[1];
      const metres = gap && gap / way[1];
      if (low <= high && metres >= 0 && metres <= length) nearest = Math.min(nearest, metres);
    }
    if (nearest <= length) return Math.min(gone + nearest, limit);
    gone += Math.max(length, 0) + nudge;
  }
  return limit;
}

const MOST_STEPS = 64;

/** The points after `from`, along the floor. A leg that no floor carries, such as a jump, is straight. */
function drapeLeg(level: Level, from: Point, to: Point): Point[] {
  const way = minus(to, from);
  const metres = Math.hypot(way[0], way[2]);
  const steps = Math.min(Math.ceil(metres / (level.cellSize * 2)), MOST_STEPS);
  const rise = Math.min(level.climb + metres / steps, level.bodyHeight * 0.9);
  const points: Point[] = [];
  let height = from[1];
  for (let step = 1; step < steps; step++) {
    const [x, , z] = along(from, way, step / steps);
    const floor = level.floorBelow([x, height + rise, z]);
    if (floor && floor[1] > height - level.bodyHeight) height = floor[1];
    points.push([x, height, z]);
  }
  return Math.abs(height - to[1]) <= rise ? [...points, to] : [to];
}

/** A route has corners only where it turns, so between them it may go over a hill or a stair. */
export function drape(level: Level | null, corners: Point[]): Point[] {
  if (!level) return corners;
  return corners.flatMap((to, nth) => {
    const from = corners[nth - 1];
    return from ? drapeLeg(level, from, to) : [to];
  });
}
