// What is drawn of the points that members hold, in either view.

import { along } from "../air/vector";
import type { HeldPoint, Point } from "../protocol";

/** A diamond as wide as the holder, and a line from there to it while it is elsewhere. */
export function heldPointLines({ point, holder, radius }: HeldPoint): Point[][] {
  const corners: Point[] = [
    [1, 0, 0],
    [0, 0, 1],
    [-1, 0, 0],
    [0, 0, -1],
    [1, 0, 0],
  ];
  return [corners.map((corner) => along(point, corner, radius * 1.5)), [point, holder]];
}
