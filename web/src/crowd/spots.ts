// What is drawn of the spots and rings round a subject, in either view.

import { turnColours } from "../palette";
import type { Spot } from "../protocol";

export const spotColours: Record<Spot["phase"], string> = {
  there: turnColours.going,
  closing: turnColours.clearing,
  waiting: turnColours.waiting,
};

/** Pixels in a body's radius, below which its spot would only hide it. */
export const LEAST_SPOT = 1.5;

/** A ring just outside the body that stands there. A place to wait in is fainter. */
export function spotMark({ phase, radius }: Spot) {
  const waits = phase === "waiting";
  return {
    colour: spotColours[phase],
    metres: radius * 1.2,
    alpha: waits ? 0.6 : 1,
    width: waits ? 1 : 2.5,
  };
}
