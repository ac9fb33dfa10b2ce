// The one mesh of every solid: a sphere cut into octants, which the shader moves to a box's corners.

const QUARTER = Math.PI / 2;
/** Facets in a quarter turn. */
const STEPS = 4;

/** Each vertex is its corner, from -1 to 1 on each axis, and then its normal. */
export function solidMesh(): { vertices: number[]; indices: number[] } {
  const arc = (quarter: number) =>
    Array.from({ length: STEPS + 1 }, (_, step) => (quarter + step / STEPS) * QUARTER);
  const meridians = [0, 1, 2, 3].flatMap((quarter) =>
    arc(quarter).map((angle) => ({ angle, x: quarter % 3 ? -1 : 1, z: quarter < 2 ? 1 : -1 })),
  );
  // The first and last rings have no width, and close the bottom and top faces.
  const rings = [
    { rise: -QUARTER, y: -1, width: 0 },
    ...arc(-1).map((rise) => ({ rise, y: -1, width: 1 })),
    ...arc(0).map((rise) => ({ rise, y: 1, width: 1 })),
    { rise: QUARTER, y: 1, width: 0 },
  ];
  const vertices = rings.flatMap(({ rise, y, width }) =>
    meridians.flatMap(({ angle, x, z }) => [
      ...[x * width, y, z * width],
      ...[Math.cos(angle) * Math.cos(rise), Math.sin(rise), Math.sin(angle) * Math.cos(rise)],
    ]),
  );
  const around = meridians.length;
  const indices = rings.slice(1).flatMap((_, ring) =>
    meridians.flatMap((_, nth) => {
      const [here, next] = [ring * around + nth, ring * around + ((nth + 1) % around)];
      return [here, here + around, next, next, here + around, next + around];
    }),
  );
  return { vertices, indices };
}
