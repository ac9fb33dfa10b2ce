// The colour of each floor of a level: by its material, or by its island.

import { hexOf, materialColour } from "../materials";
import { channels, levelColours } from "../palette";
import { COVERED, type Material } from "../protocol";
import type { Level } from "./level";

/** The map's colours are lightened, so that there is room to shade them. */
export function floorColour(materials: Material[], index: number): string {
  if (!index) return levelColours.walkable;
  const parts = channels(materialColour(materials, index)).map((part) => part * 1.5 * 255);
  return `#${[...Uint8ClampedArray.from(parts)].map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

/** Red is its lowest byte, and its alpha is 255 for a solid. */
export function texelOf(colour: string, isSolid: boolean): number {
  const bytes = Uint8ClampedArray.from(
    [...channels(colour), Number(isSolid)],
    (part) => part * 255,
  );
  return new Uint32Array(bytes.buffer)[0] ?? 0;
}

/** For each value that a cell can have. */
export function materialTexels(
  materials: Material[],
  colourOf: typeof materialColour,
): Uint32Array {
  const texels = new Uint32Array(COVERED + 1).fill(texelOf(colourOf(materials, 1), true));
  texels.set(materials.map(({ is_solid }, nth) => texelOf(colourOf(materials, nth), is_solid)));
  return texels;
}

/** For each open floor, the first floor that can be walked to from it. */
function findIslands(level: Level, isOpen: (floor: number) => boolean): Uint32Array {
  const { firstFloor, floorHeights, width } = level;
  const parents = new Uint32Array(floorHeights.length).map((_, floor) => floor);
  const rootOf = (floor: number) => {
    let root = floor;
    while (parents[root] !== root) root = parents[root] = parents[parents[root] ?? 0] ?? 0;
    return root;
  };
  const join = (floor: number, column: number) => {
    const height = floorHeights[floor] ?? 0;
    for (let other = firstFloor[column] ?? 0; other < (firstFloor[column + 1] ?? 0); other++) {
      if (Math.abs((floorHeights[other] ?? 0) - height) > level.climb || !isOpen(other)) continue;
      const [own, theirs] = [rootOf(floor), rootOf(other)];
      parents[Math.max(own, theirs)] = Math.min(own, theirs);
    }
  };
  for (let column = 0; column < firstFloor.length - 1; column++)
    for (let floor = firstFloor[column] ?? 0; floor < (firstFloor[column + 1] ?? 0); floor++) {
      if (isOpen(floor) && column % width) join(floor, column - 1);
      if (isOpen(floor) && column >= width) join(floor, column - width);
    }
  return parents.map((_, floor) => rootOf(floor));
}

/** A texel for each floor. `cells` has their materials. */
export function paintFloors(
  level: Level,
  cells: Uint8Array,
  materials: Material[],
  byIsland: boolean,
): Uint32Array {
  const texels = materialTexels(materials, floorColour);
  const paint = new Uint32Array(cells.length);
  for (let floor = 0; floor < cells.length; floor++) paint[floor] = texels[cells[floor] ?? 0] ?? 0;
  if (!byIsland) return paint;
  const isOpen = (floor: number) => materials[cells[floor] ?? 0]?.is_solid === false;
  let count = 0;
  findIslands(level, isOpen).forEach((root, floor) => {
    if (!isOpen(floor)) return;
    // The golden angle keeps any number of hues apart.
    if (root === floor)
      paint[floor] = texelOf(hexOf((150 + count++ * 137.5) % 360, 0.45, 0.4), false);
    else paint[floor] = paint[root] ?? 0;
  });
  return paint;
}
