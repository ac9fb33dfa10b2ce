// What src/inspect/answers/game.c sends. See include/myriad/game.h.

import type { Point } from "../protocol";

export interface Control {
  name: string;
  help: string;
  takes_point: boolean;
}

export interface Game {
  name: string;
  has_captions: boolean;
  /** A drag with one of its tools selects a box. */
  selects: boolean;
  controls: Control[];
}

export type Graphic = [
  type: number,
  colour: number,
  x: number,
  z: number,
  toX: number,
  toZ: number,
  extent: number,
  text?: string,
];

export interface Figure {
  /** "" for one that stands alone. */
  group: string;
  name: string;
  value: number | null;
}

export interface Caption {
  title: string;
  at: Point;
  width: number;
  /** These two are there while its subject is alive. */
  population?: number;
  slot?: number;
  /** And these, once it has chosen something. */
  reason?: string;
  within?: string;
}

export interface GameFrame {
  graphics: Graphic[];
  graphics_left_out: number;
  figures: Figure[];
  captions: Caption[];
}
