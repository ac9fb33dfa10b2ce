// What lies under a pixel of the 3D view.

import type { Point } from "../protocol";
import { PICK_PIXELS } from "../view/pointer";
import { type Lens, project, rayThrough } from "./orbit";
import { type Air, Pose } from "./protocol";
import { distanceTo, groundHeight, obstacleSolids, type Solid } from "./solids";
import { along, length, minus, unit } from "./vector";

/** Metres. */
const [TOUCHING, HORIZON] = [0.005, 50000];
const MOST_STEPS = 64;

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

/** Null for the sky. */
export function surfaceAt(air: Air, view: Lens, left: number, top: number): Point | null {
  const way = rayThrough(view, left, top);
  const toGround = ((groundHeight(air) ?? 0) - view.eye[1]) / way[1];
  const limit = toGround > 0 ? Math.min(toGround, HORIZON) : HORIZON;
  const metres = reach(obstacleSolids(air), view.eye, way, limit);
  return metres < HORIZON ? along(view.eye, way, metres) : null;
}

/** The row of the member nearest the pixel, of those that no obstacle hides. */
export function memberAt(air: Air, view: Lens, left: number, top: number): number | undefined {
  const { poses } = air;
  const solids = obstacleSolids(air);
  const pixelsFrom = (row: number) => {
    const seen = project(view, poses.point(row, Pose.position));
    if (!seen) return Number.POSITIVE_INFINITY;
    return (
      Math.hypot(seen.left - left, seen.top - top) - poses.number(row, Pose.radius) * seen.scale
    );
  };
  const isInSight = (row: number) => {
    const offset = minus(poses.point(row, Pose.position), view.eye);
    const metres = length(offset) - poses.number(row, Pose.radius);
    return reach(solids, view.eye, unit(offset), metres) === metres;
  };
  return poses
    .map((row) => ({ row, pixels: pixelsFrom(row) }))
    .filter(({ pixels }) => pixels <= PICK_PIXELS)
    .sort((a, b) => a.pixels - b.pixels)
    .find(({ row }) => isInSight(row))?.row;
}
