// What lies under a pixel of the 3D view.

import { reachInLevel, stretchInside } from "../level/rays";
import { type Leaf, leavesOf } from "../links/shapes";
import type { Point } from "../protocol";
import type { Scene } from "../store";
import { PICK_PIXELS } from "../view/pointer";
import { type Lens, project, rayThrough } from "./orbit";
import { type Air, Phase, Pose, WALKER_HEIGHT } from "./protocol";
import { distanceTo, groundHeight, obstacleSolids, type Solid } from "./solids";
import { along, length, minus, UP, unit } from "./vector";

/** Metres. */
const [TOUCHING, HORIZON] = [0.005, 50000];
const MOST_STEPS = 64;

const shownSolids = (air: Air, ceiling: number) =>
  obstacleSolids(air).filter(({ centre }) => centre[1] <= ceiling);

/** How far a ray goes, up to `limit`. Each step is as long as is known to be clear. */
function reach(solids: Solid[], from: Point, way: Point, limit: number): number {
  let nearest = limit;
  for (const solid of solids)
    for (let gone = 0, step = 0; gone < nearest && step < MOST_STEPS; step++) {
      const clear = distanceTo(solid, along(from, way, gone));
      if (clear < TOUCHING && step) nearest = gone;
      if (clear < TOUCHING) break;
      gone += clear;
    }
  return nearest;
}

/** Null for the sky. On a level it is the floor that was hit, or that lies below what was. */
export function surfaceAt(
  { air, level, ceiling }: Scene,
  view: Lens,
  left: number,
  top: number,
): Point | null {
  if (!air) return null;
  const way = rayThrough(view, left, top);
  const ground = groundHeight(air) ?? (level ? Number.NaN : 0);
  const toGround = (ground - view.eye[1]) / way[1];
  const limit = reach(
    shownSolids(air, ceiling),
    view.eye,
    way,
    toGround > 0 ? Math.min(toGround, HORIZON) : HORIZON,
  );
  const metres = level
    ? reachInLevel(level, ceiling + level.rounding, view.eye, way, limit)
    : limit;
  if (!level || metres === limit) return metres < HORIZON ? along(view.eye, way, metres) : null;
  // A step back finds the floor at the foot of a wall.
  const [hit, before] = [0, level.cellSize / 2].map((back) =>
    along(view.eye, way, metres - back),
  ) as [Point, Point];
  const floorUnder = ([x, y, z]: Point) =>
    level.floorBelow([x, Math.min(y + level.climb, ceiling), z]);
  const floor = floorUnder(hit);
  return floor && floor[1] > hit[1] - level.climb ? floor : (floorUnder(before) ?? hit);
}

/** The nearest that the level does not hide. An open door is as tall as a shut one. */
export function doorAt(current: Scene, view: Lens, left: number, top: number): Leaf | undefined {
  const { level, ceiling } = current;
  if (!level) return undefined;
  const way = rayThrough(view, left, top);
  let nearest = reachInLevel(level, ceiling, view.eye, way, HORIZON) + level.cellSize;
  let found: Leaf | undefined;
  for (const leaf of leavesOf(current)) {
    const high: Point = [leaf.high[0], Math.min(leaf.high[1], ceiling), leaf.high[2]];
    const [enters, leaves] = stretchInside({ low: leaf.low, high }, view.eye, way);
    if (enters <= leaves && enters < nearest) [nearest, found] = [enters, leaf];
  }
  return found;
}

/** The row of the member nearest the pixel, of those that nothing hides. */
export function memberAt(
  { air, level, ceiling }: Scene,
  view: Lens,
  left: number,
  top: number,
): number | undefined {
  if (!air) return undefined;
  const { poses } = air;
  const solids = shownSolids(air, ceiling);
  const middleOf = (row: number) => {
    const radii = poses.number(row, Pose.phase) === Phase.walks ? WALKER_HEIGHT / 2 : 0;
    return along(poses.point(row, Pose.position), UP, poses.number(row, Pose.radius) * radii);
  };
  const pixelsFrom = (row: number) => {
    const seen = project(view, middleOf(row));
    if (!seen || (level && poses.point(row, Pose.position)[1] > ceiling + level.rounding))
      return Number.POSITIVE_INFINITY;
    return (
      Math.hypot(seen.left - left, seen.top - top) - poses.number(row, Pose.radius) * seen.scale
    );
  };
  const isInSight = (row: number) => {
    const offset = minus(middleOf(row), view.eye);
    const metres = length(offset) - poses.number(row, Pose.radius);
    const clear = reach(solids, view.eye, unit(offset), metres);
    return (level ? reachInLevel(level, ceiling, view.eye, unit(offset), clear) : clear) === metres;
  };
  return poses
    .map((row) => ({ row, pixels: pixelsFrom(row) }))
    .filter(({ pixels }) => pixels <= PICK_PIXELS)
    .sort((a, b) => a.pixels - b.pixels)
    .find(({ row }) => isInSight(row))?.row;
}
