import type { Point } from "../protocol";

export const UP: Point = [0, 1, 0];

export const scaled = (a: Point, by: number): Point => [a[0] * by, a[1] * by, a[2] * by];
export const along = (from: Point, way: Point, by: number): Point => [
  from[0] + way[0] * by,
  from[1] + way[1] * by,
  from[2] + way[2] * by,
];
export const minus = (a: Point, b: Point) => along(a, b, -1);
export const dot = (a: Point, b: Point) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Point) => Math.sqrt(dot(a, a));
export const cross = (a: Point, b: Point): Point => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
/** Up, for a vector of no length. */
export const unit = (a: Point) => (length(a) > 1e-9 ? scaled(a, 1 / length(a)) : UP);
