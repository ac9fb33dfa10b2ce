// The floats at the end of a frame, which give some members' senses and routes.

import type { Point } from "../protocol";

const HEAD_FLOATS = 10;
const kinds = ["route", "senses", "selected"] as const;

export interface MemberOverlay {
  kind: (typeof kinds)[number];
  position: Point;
  /** Radians, from +x towards +z. */
  facing: number;
  fieldOfView: number;
  sight: number;
  hearing: number;
  /** The position, and then the corners ahead. Empty if there are none. */
  route: Point[];
}

export function readOverlays(floats: Float32Array): MemberOverlay[] {
  const overlays: MemberOverlay[] = [];
  const number = (at: number) => floats[at] ?? 0;
  const point = (at: number): Point => [number(at), number(at + 1), number(at + 2)];
  for (let at = 0; at + HEAD_FLOATS <= floats.length; at += HEAD_FLOATS + number(at + 9) * 3) {
    const length = number(at + 9);
    const corners = Array.from({ length }, (_, nth) => point(at + HEAD_FLOATS + nth * 3));
    overlays.push({
      kind: kinds[number(at)] ?? "route",
      position: point(at + 1),
      facing: Math.atan2(number(at + 5), number(at + 4)),
      fieldOfView: number(at + 6),
      sight: number(at + 7),
      hearing: number(at + 8),
      route: length ? [point(at + 1), ...corners] : [],
    });
  }
  return overlays;
}
