// A bird, in radii of its body: x is to its right, y up and z forward.

import type { Point } from "../protocol";

export const Part = { body: 0, beak: 1, eye: 2, tail: 3, wing: 4 };

interface Vertex {
  flying: Point;
  /** Where it is once the wings are folded, before the bird sits up. */
  resting: Point;
  part: number;
  /** Multiplies the bird's colour. */
  shade: number;
}

type Ring = [z: number, y: number, radius: number];

/** From the root of the tail to the face. */
const BODY: Ring[] = [
  [-1.25, 0, 0.02],
  [-1.05, -0.02, 0.2],
  [-0.5, -0.08, 0.45],
  [0.1, -0.08, 0.56],
  [0.55, 0.04, 0.46],
  [0.8, 0.24, 0.33],
  [1.02, 0.34, 0.32],
  [1.24, 0.33, 0.22],
  [1.33, 0.3, 0.08],
];
const BEAK: Ring[] = [
  [1.3, 0.3, 0.1],
  [1.66, 0.25, 0],
];
const EYE: Ring[] = [
  [1.07, 0.43, 0],
  [1.13, 0.43, 0.06],
  [1.19, 0.43, 0],
];

/** Leading and trailing edges of the right wing, from shoulder to tip: spread, and then folded. */
const WING: [Point, Point, Point, Point][] = [
  [
    [0.3, 0.25, 0.55],
    [0.3, 0.25, -0.55],
    [0.3, 0.42, 0.5],
    [0.08, 0.42, -0.45],
  ],
  [
    [1.3, 0.25, 0.75],
    [1.3, 0.25, -0.5],
    [0.6, 0.05, 0.45],
    [0.36, 0.3, -0.6],
  ],
  [
    [2.2, 0.25, 0.45],
    [2.05, 0.25, -0.5],
    [0.56, -0.15, -0.25],
    [0.27, 0.2, -1],
  ],
  [
    [3, 0.25, -0.35],
    [2.6, 0.25, -0.52],
    [0.2, 0.05, -1.5],
    [0.14, 0.14, -1.45],
  ],
];
/** Likewise the right half of the tail: its middle and its edge, from root to end. */
const TAIL: [Point, Point, Point, Point][] = [
  [
    [0, 0.12, -0.9],
    [0.2, 0.02, -0.9],
    [0, 0.12, -0.9],
    [0.2, 0.02, -0.9],
  ],
  [
    [0, 0.04, -2.05],
    [0.42, 0, -1.95],
    [0, 0.04, -2.05],
    [0.17, -0.03, -2],
  ],
];

/** Triangles between each row of vertices and the next. */
function skin(rows: Vertex[][]): Vertex[] {
  return rows.flatMap((row, nth) =>
    row.flatMap((a, at) => {
      const [b, c, d] = [row[at + 1], rows[nth + 1]?.[at], rows[nth + 1]?.[at + 1]];
      return b && c && d ? [a, b, c, b, d, c] : [];
    }),
  );
}

function tube(rings: Ring[], sides: number, part: number, x = 0): Vertex[] {
  return skin(
    rings.map(([z, y, radius]) =>
      Array.from({ length: sides + 1 }, (_, side) => {
        const angle = (side / sides) * Math.PI * 2;
        const flying: Point = [x + Math.sin(angle) * radius, y + Math.cos(angle) * radius, z];
        return { flying, resting: flying, part, shade: 1.1 - Math.cos(angle) * 0.15 };
      }),
    ),
  );
}

function vane(edges: typeof WING, side: number, part: number): Vertex[] {
  const sided = ([x, y, z]: Point): Point => [x * side, y, z];
  return skin(
    edges.map(([front, back, foldedFront, foldedBack], nth) => [
      { flying: sided(front), resting: sided(foldedFront), part, shade: 0.92 - nth * 0.1 },
      { flying: sided(back), resting: sided(foldedBack), part, shade: 0.72 - nth * 0.1 },
    ]),
  );
}

/** Radians. A resting bird sits up about its hips, which stay where the legs expect them. */
const SITTING_UP = 0.4;
const HIP_HEIGHT = -0.5;

function satUp([x, y, z]: Point): Point {
  const [cos, sin] = [Math.cos(SITTING_UP), Math.sin(SITTING_UP)];
  return [x, HIP_HEIGHT + (y - HIP_HEIGHT) * cos + z * sin, z * cos - (y - HIP_HEIGHT) * sin];
}

export const BIRD_VERTEX_FLOATS = 8;

/** Triangles, whose vertices have the members of Vertex in order. */
export function birdMesh(): number[] {
  return [
    ...tube(BODY, 8, Part.body),
    ...tube(BEAK, 4, Part.beak),
    ...[-1, 1].flatMap((side) => [
      ...tube(EYE, 4, Part.eye, side * 0.23),
      ...vane(WING, side, Part.wing),
      ...vane(TAIL, side, Part.tail),
    ]),
  ].flatMap(({ flying, resting, part, shade }) => [...flying, ...satUp(resting), part, shade]);
}
