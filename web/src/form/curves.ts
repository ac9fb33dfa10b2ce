// The response curves of docs/utility.md, and the handles by which each is shaped.

import type { Json } from "../protocol";

type Pair = [x: number, y: number];

/** A curve's keys, as numbers. */
export interface Shape {
  slope: number;
  x_shift: number;
  y_shift: number;
  exponent: number;
  steepness: number;
  midpoint: number;
  threshold: number;
  points: Pair[];
}

export interface Handle {
  name: string;
  x: number;
  y: number;
  /** The keys that bring it to a point. */
  moveTo: (x: number, y: number) => Record<string, Json>;
}

interface Curve {
  at: (shape: Shape, x: number) => number;
  handles: (shape: Shape) => Handle[];
}

export const clamp = (value: number, low = 0, high = 1) => Math.min(Math.max(value, low), high);
export const round = (value: number) => Math.round(value * 100) / 100 + 0;

const power = (base: number, exponent: number) =>
  (Number.isInteger(exponent) && exponent >= 0 && exponent <= 16 ? base : Math.abs(base)) **
  exponent;

/** For slope × bend(x) + y_shift: each end moves while the other stays. */
function ends({ slope, y_shift }: Shape, bend: (x: number) => number): Handle[] {
  const yAt = (x: number) => slope * bend(x) + y_shift;
  return [0, 1].map((x) => ({
    name: x ? "right end" : "left end",
    x,
    y: yAt(x),
    moveTo(_, y) {
      const span = bend(x) - bend(1 - x);
      const next = span ? round((y - yAt(1 - x)) / span) : slope;
      return { slope: next, y_shift: round(y - next * bend(x)) };
    },
  }));
}

/** A logistic curve is at SHOULDER where steepness × (x - midpoint) is 2. */
const SHOULDER = 1 / (1 + Math.exp(-2));
const steepnessFor = (reach: number) => round(2 / (Math.abs(reach) < 0.02 ? 0.02 : reach));

export const curves: Record<string, Curve> = {
  linear: {
    at: (s, x) => s.slope * (x - s.x_shift) + s.y_shift,
    handles: (s) => ends(s, (x) => x - s.x_shift),
  },
  polynomial: {
    at: (s, x) => s.slope * power(x - s.x_shift, s.exponent) + s.y_shift,
    handles(s) {
      const x = s.x_shift < 0.5 ? (s.x_shift + 1) / 2 : s.x_shift / 2;
      const bend: Handle = {
        name: "bend",
        x,
        y: s.slope * power(x - s.x_shift, s.exponent) + s.y_shift,
        moveTo(_, y) {
          const share = clamp(Math.abs((y - s.y_shift) / (s.slope || 1)), 0.001, 0.95);
          return {
            exponent: round(Math.log(share) / Math.log(clamp(Math.abs(x - s.x_shift), 0.05, 0.95))),
          };
        },
      };
      return [...ends(s, (at) => power(at - s.x_shift, s.exponent)), bend];
    },
  },
  logistic: {
    at: (s, x) => 1 / (1 + Math.exp(s.steepness * (s.midpoint - x))),
    handles: (s) => [
      { name: "midpoint", x: s.midpoint, y: 0.5, moveTo: (x) => ({ midpoint: round(x) }) },
      {
        name: "steepness",
        x: s.midpoint + 2 / s.steepness,
        y: SHOULDER,
        moveTo: (x) => ({ steepness: steepnessFor(x - s.midpoint) }),
      },
    ],
  },
  logit: {
    at: (s, x) => s.midpoint + (s.steepness ? Math.log(x / (1 - x)) / s.steepness : 0),
    handles: (s) => [
      { name: "midpoint", x: 0.5, y: s.midpoint, moveTo: (_, y) => ({ midpoint: round(y) }) },
      {
        name: "steepness",
        x: SHOULDER,
        y: s.midpoint + 2 / s.steepness,
        moveTo: (_, y) => ({ steepness: steepnessFor(y - s.midpoint) }),
      },
    ],
  },
  step: {
    at: (s, x) => Number(x >= s.threshold),
    handles: (s) => [
      { name: "threshold", x: s.threshold, y: 0.5, moveTo: (x) => ({ threshold: round(x) }) },
    ],
  },
  piecewise: {
    at({ points }, x) {
      const next = points.findIndex(([at]) => x < at);
      const [from, to] = [points[next - 1], points[next]];
      if (!from || !to) return (to ?? points.at(-1))?.[1] ?? 0;
      return from[1] + ((to[1] - from[1]) * (x - from[0])) / (to[0] - from[0]);
    },
    handles: ({ points }) =>
      points.map(([x, y], nth) => ({
        name: `point ${nth + 1}`,
        x,
        y,
        moveTo(toX, toY) {
          const [low, high] = [
            (points[nth - 1]?.[0] ?? -1) + 0.01,
            (points[nth + 1]?.[0] ?? 2) - 0.01,
          ];
          return { points: points.with(nth, [round(clamp(toX, low, high)), round(toY)]) };
        },
      })),
  },
};
