// Places and their queues, as marks that both views draw.

import type { Point } from "../protocol";
import type { Scene } from "../store";
import { isInView } from "../view/overlays";

const COLOURS = ["#c9a8ff", "#ffd76a", "#7fd8ff", "#ff9f80", "#b6e86b", "#ff9ecb"] as const;
export const QUEUE_COLOUR = "#d8dee9";
/** Places are named only while so few are in view. */
const MOST_NAMED = 40;
/** Metres from the middle of a place's square to its side. */
const HALF_SIDE = 0.42;

export const kindColour = (kind: number) => COLOURS[kind % COLOURS.length] ?? COLOURS[0];

function rowsOf(values: number[], width: number): number[][] {
  return Array.from({ length: values.length / width }, (_, nth) =>
    values.slice(nth * width, (nth + 1) * width),
  );
}

export function placeMarks(current: Scene) {
  const { places, place_kinds: kinds } = current.frame;
  const rows = rowsOf(places, 7).filter(([x = 0, y = 0, z = 0]) => isInView(current, [x, y, z]));
  return rows.map(([x = 0, y = 0, z = 0, kind = 0, capacity = 1, users = 0, queued = 0]) => {
    const corner = (right: number, down: number): Point => [
      x + right * HALF_SIDE,
      y,
      z + down * HALF_SIDE,
    ];
    const waiting = queued ? `, ${queued} waiting` : "";
    return {
      position: [x, y, z] as Point,
      outline: [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1), corner(-1, -1)],
      colour: kindColour(kind),
      strength: users ? 1 : 0.45,
      label:
        rows.length > MOST_NAMED ? null : `${kinds[kind]?.name} ${users}/${capacity}${waiting}`,
    };
  });
}

export const queueSpots = (current: Scene) =>
  rowsOf(current.frame.queue_spots, 3)
    .map(([x = 0, y = 0, z = 0]): Point => [x, y, z])
    .filter((spot) => isInView(current, spot));
