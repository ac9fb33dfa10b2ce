// The overlays that shade squares of ground: what the server sends of them, and their colours.

import { Table } from "../air/protocol";
import { crowdColours } from "../palette";
import type { Frame } from "../protocol";

export const Square = { middle: 0, value: 3, floats: 4 };

export interface Shading {
  /** The least value of each colour. Anything below the first is not drawn. */
  steps: number[];
  colours: string[];
  /** Of a square's width. Tolls are drawn smaller, so that density shows round them. */
  share: number;
  opacity: number;
}

export const shadings = {
  density: { steps: [0.05, 0.5, 1, 2, 3], colours: crowdColours.density, share: 1, opacity: 0.55 },
  tolls: { steps: [0.1, 0.5, 1, 2, 4], colours: crowdColours.tolls, share: 0.6, opacity: 0.85 },
  influence: {
    steps: [0.02, 0.25, 0.5, 1, 4],
    colours: crowdColours.influence,
    share: 1,
    opacity: 0.5,
  },
  candidates: {
    steps: [0, 0.25, 0.5, 0.75, 0.95],
    colours: crowdColours.candidates,
    share: 0.5,
    opacity: 0.85,
  },
} satisfies Record<string, Shading>;

export interface Layer extends Shading {
  /** Metres, as they are drawn. */
  width: number;
  squares: Table;
}

export function readLayers(frame: Frame, buffer: ArrayBuffer, offset: number): Layer[] {
  let at = offset;
  return (["density", "tolls", "influence", "candidates"] as const).flatMap((name) => {
    const sent = frame[name];
    if (!sent) return [];
    const floats = new Float32Array(buffer, at, sent.count * Square.floats);
    at += floats.byteLength;
    const width = sent.width * shadings[name].share;
    return [{ ...shadings[name], width, squares: new Table(floats, Square.floats) }];
  });
}

/** The rows that have each colour. */
export function rowsByColour({ squares, steps, colours }: Layer) {
  const bands = colours.map((colour) => ({ colour, rows: [] as number[] }));
  for (let row = 0; row < squares.count; row++) {
    const value = squares.number(row, Square.value);
    bands[steps.findLastIndex((step) => value >= step)]?.rows.push(row);
  }
  return bands;
}
