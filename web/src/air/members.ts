// Whose each row of the poses is, and its colour.

import { channels, labelColour, palette, tierColours } from "../palette";
import type { Population } from "../protocol";
import type { Scene } from "../store";
import { type Air, Pose } from "./protocol";

interface Span {
  population: Population;
  first: number;
  end: number;
}

export function spansOf({ world, frame }: Scene): Span[] {
  let end = 0;
  return world.populations.map((population, nth) => {
    const first = end;
    end += frame.populations[nth]?.live ?? 0;
    return { population, first, end };
  });
}

export function selectedRow(current: Scene, { poses }: Air): number | null {
  const { member } = current.frame;
  const span = spansOf(current).find(({ population }) => population.index === member?.population);
  if (!member?.body || !span) return null;
  for (let row = span.first; row < span.end; row++)
    if (poses.number(row, Pose.slot) === member.slot) return row;
  return null;
}

/** Red, green and blue for each row. */
export function memberColours(current: Scene, { poses }: Air, isByTier: boolean): Float32Array {
  const colours = new Float32Array(poses.count * 3);
  for (const { population, first, end } of spansOf(current)) {
    const choices = (
      isByTier
        ? Object.values(tierColours)
        : palette.map((_, label) => labelColour(current.world, population, label))
    ).map(channels);
    for (let row = first; row < end; row++) {
      const choice = poses.number(row, isByTier ? Pose.tier : Pose.label) % choices.length;
      colours.set(choices[choice] ?? [], row * 3);
    }
  }
  return colours;
}
