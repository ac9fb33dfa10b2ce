// What is drawn of a gap that is taken by turns, in either view.

import { along, cross, UP } from "../air/vector";
import { whole } from "../format";
import { turnColours } from "../palette";
import type { Point, Turn } from "../protocol";

export interface Mark {
  colour: string;
  lines: Point[][];
  label?: { text: string; at: Point };
}

/** Of an arrow's head, up close. */
const MARK_PIXELS = 14;
/** Pixels a metre, below which the marks shrink and have no labels. */
const AFAR = 3;

/** A bar across a mouth where some must wait, and an arrow into one that is open. `scale` is in pixels a metre. */
export function turnMarks(
  { points, width, entry, is_clearing, mouths }: Turn,
  scale: number,
): Mark[] {
  const size = MARK_PIXELS / (scale < AFAR ? scale * 2 : scale);
  const middle = {
    colour: is_clearing ? turnColours.clearing : turnColours.going,
    lines: [points],
  };
  const ends = mouths.flatMap(({ outward, coming, must_wait }, nth): Mark[] => {
    const mouth = points.at(nth ? -1 : 0);
    if (!mouth || (nth !== entry && !(must_wait && coming))) return [];
    const across = (centre: Point, reach: number) =>
      [-reach, reach].map((by) => along(centre, cross(outward, UP), by));
    const mark = (colour: string, lines: Point[][], text: string): Mark[] => [
      scale < AFAR
        ? { colour, lines }
        : { colour, lines, label: { text, at: along(mouth, outward, size * 4.5) } },
    ];
    const bar = [across(mouth, Math.max(width / 2, size * 0.7))];
    if (nth !== entry) return mark(turnColours.waiting, bar, `${whole(coming)} waiting`);
    if (is_clearing) return mark(turnColours.clearing, bar, `clearing, ${whole(coming)} waiting`);
    const tails = [
      along(mouth, outward, size * 1.6),
      ...across(along(mouth, outward, size * 0.7), size * 0.5),
    ];
    return mark(
      turnColours.going,
      tails.map((tail) => [tail, mouth]),
      `${whole(coming)} going`,
    );
  });
  return [middle, ...ends];
}
