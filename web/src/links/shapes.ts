// Where doors and links lie, for drawing and for clicks.

import { along, cross, length, minus, UP, unit } from "../air/vector";
import type { Level } from "../level/level";
import { linkColours } from "../palette";
import { type Door, DoorState, type Link, type Point } from "../protocol";
import type { Scene } from "../store";

/** A door on one floor. One whose box takes in several floors has a leaf on each. */
export interface Leaf {
  door: number;
  name: string;
  low: Point;
  high: Point;
}

/** In bodies' heights. */
const LEAF_HEIGHT = 1.3;

/** The lowest and highest floor of each storey in the door's box. */
function storeysOf(level: Level, { low, high }: Door): [number, number][] {
  const { cellSize, firstFloor } = level;
  const heights = new Set<number>();
  const middles = (axis: 0 | 2) => {
    const first = Math.floor(Math.max(low[axis], level.low[axis]) / cellSize);
    const end = Math.max(Math.ceil(Math.min(high[axis], level.high[axis]) / cellSize), first + 1);
    return Array.from({ length: end - first }, (_, nth) => (first + nth + 0.5) * cellSize);
  };
  const across = middles(0);
  for (const z of middles(2))
    for (const column of across.map((x) => level.columnAt(x, z)))
      for (const height of level.floorHeights.subarray(
        firstFloor[column] ?? 0,
        firstFloor[column + 1] ?? 0,
      ))
        if (height >= low[1] - level.rounding * 2 && height <= high[1] + level.rounding * 2)
          heights.add(height);
  const storeys: [number, number][] = [];
  for (const height of [...heights].sort((a, b) => a - b)) {
    const last = storeys.at(-1);
    if (last && height - last[1] < level.bodyHeight / 2) last[1] = height;
    else storeys.push([height, height]);
  }
  return storeys;
}

const known = new WeakMap<Door[], Leaf[]>();

/** Those that are not above the ceiling. */
export function leavesOf({ world: { doors }, level, ceiling }: Scene): Leaf[] {
  const leaves =
    known.get(doors) ??
    doors.flatMap(({ name, low, high }, door) =>
      (level ? storeysOf(level, { name, low, high }) : [[0, 0] as const]).map(
        ([bottom, top]): Leaf => ({
          door,
          name,
          low: [low[0], bottom, low[2]],
          high: [high[0], top + (level?.bodyHeight ?? 0) * LEAF_HEIGHT, high[2]],
        }),
      ),
    );
  known.set(doors, leaves);
  return leaves.filter(({ low }) => !level || low[1] <= ceiling + level.rounding);
}

/** The middle of its threshold. */
export const footOf = ({ low, high }: Leaf): Point => [
  (low[0] + high[0]) / 2,
  low[1],
  (low[2] + high[2]) / 2,
];

export const isOpen = ({ frame }: Scene, { door }: Leaf) =>
  Boolean((frame.doors[door] ?? 0) & DoorState.isOpen);

export const doorColour = (current: Scene, leaf: Leaf) =>
  isOpen(current, leaf) ? linkColours.openDoor : linkColours.shutDoor;

/** It tells of a command that is waiting for the next tick. */
export function doorLabel({ frame }: Scene, { door, name }: Leaf): string {
  if (frame.doors[door] === DoorState.willBeOpen) return `${name} (opening)`;
  return frame.doors[door] === DoorState.isOpen ? `${name} (shutting)` : name;
}

const PIECES = 15;
const RING_POINTS = 10;

/** Lines in space: the link itself, dashed for a teleporter; a ring at each end; and arrowheads if it is one-way. */
export function linkLines({ from, to, two_way, teleports }: Link, size: number): Point[][] {
  const span = minus(to, from);
  const way = unit(span);
  const points = Array.from({ length: PIECES + 1 }, (_, nth) => along(from, span, nth / PIECES));
  const dashes = points.flatMap((_, nth) => (nth % 2 ? [] : [points.slice(nth, nth + 2)]));
  const ring = (centre: Point) =>
    Array.from({ length: RING_POINTS + 1 }, (_, nth) => {
      const angle = (nth / RING_POINTS) * Math.PI * 2;
      return along(centre, [Math.cos(angle), 0, Math.sin(angle)], size);
    });
  const aside = unit(cross(way, Math.abs(way[1]) < 0.9 ? UP : [1, 0, 0]));
  const head = Math.min(size * 2.5, length(span) / 3);
  // Part of a link often lies inside a wall, so there is one near each end.
  const barbs = [0.35, 0.9].flatMap((share) => {
    const tip = along(from, span, share);
    const base = along(tip, way, -head);
    return [aside, cross(way, aside)].map((side) => [
      along(base, side, head / 2),
      tip,
      along(base, side, -head / 2),
    ]);
  });
  return [...(teleports ? dashes : [points]), ring(from), ring(to), ...(two_way ? [] : barbs)];
}
