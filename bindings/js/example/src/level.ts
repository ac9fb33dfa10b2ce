// The level, in metres. The page draws these triangles, and the worker bakes the same ones.
import { BoxGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

const UPPER = 8;

function box(x: number, z: number, width: number, depth: number, top: number, bottom = -1) {
  return new BoxGeometry(width, top - bottom, depth).translate(x, (top + bottom) / 2, z);
}

/** A box whose top slopes from the ground at the z of `foot` to the upper floor at `head`. */
function ramp(x: number, width: number, foot: number, head: number) {
  const geometry = box(x, (foot + head) / 2, width, Math.abs(foot - head), UPPER);
  const corners = geometry.getAttribute("position");
  for (let i = 0; i < corners.count; i++)
    if (corners.getZ(i) === foot && corners.getY(i) === UPPER) corners.setY(i, 0);
  geometry.computeVertexNormals();
  return geometry;
}

const sides = [-1, 1];

export const ground = box(0, 0, 220, 150, 0, -4);

/** A deck on pillars, with a bridge to a terrace on each side, and five ramps. */
export const upperFloor = mergeGeometries([
  box(0, -10, 40, 36, UPPER, UPPER - 1),
  ramp(0, 20, 32, 8),
  ...sides.flatMap((side) => [
    box(side * 66, -10, 32, 36, UPPER),
    box(side * 35, -10, 30, 16, UPPER, UPPER - 1),
    ramp(side * 66, 20, 36, 8),
    ramp(side * 66, 20, -56, -28),
  ]),
]);

export const walls = mergeGeometries(
  sides.flatMap((side) => [
    box(side * 17, 5, 2, 2, UPPER - 1),
    box(side * 17, -25, 2, 2, UPPER - 1),
    box(side * 29, 48, 26, 2, 4),
    box(side * 41, 38, 2, 18, 4),
    box(side * 26, -52, 32, 2, 4),
    box(side * 90, 52, 2, 22, 4),
    box(side * 100, -10, 12, 2, 4),
  ]),
);

const whole = mergeGeometries([ground, upperFloor, walls]);
export const triangles = {
  vertices: whole.getAttribute("position").array,
  indices: whole.getIndex()?.array,
};
