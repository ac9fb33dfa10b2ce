// What is drawn and said of a group, in either view.

import { along, cross, UP } from "../air/vector";
import { plural, whole } from "../format";
import { drape } from "../level/rays";
import type { Group, Point } from "../protocol";
import type { Scene } from "../store";

export const GROUP_COLOUR = "#c9a7ff";
/** Metres. */
const ARROW = 2;
const SLOT = 0.18;

export function describeGroup({ status, count, slot_count, narrowed_to }: Group): string {
  const files = narrowed_to ? ` in ${plural(narrowed_to, "file")}` : "";
  const away = count > slot_count ? `, ${whole(count - slot_count)} of ${whole(count)} away` : "";
  return `${status}${files}${away}`;
}

/** Its route, an arrow for its heading, and a cross on each slot. */
export function groupLines({ level }: Scene, { position, forward, route, slots }: Group) {
  const right = cross(forward, UP);
  const tip = along(position, forward, ARROW);
  const barb = (side: number) => along(along(tip, forward, -ARROW / 3), right, (side * ARROW) / 4);
  const ways: Point[][] = [
    drape(level, [position, ...route]),
    [position, tip],
    [barb(-1), tip, barb(1)],
  ];
  const crosses = slots.flatMap((slot) =>
    [forward, right].map((way) => [along(slot, way, -SLOT), along(slot, way, SLOT)]),
  );
  return { ways, crosses };
}
