// How the terrain's materials look, and what sets each apart.

import { number } from "./format";
import type { Material, World } from "./protocol";

const PLAIN = ["#1d222b", "#495263"];

/** Hue in degrees; saturation and lightness from 0 to 1. All are dark enough for members to show. */
interface Family {
  hues: [first: number, last: number];
  saturation: number;
  lightness: number;
}

/** The kinds of `myriad run --picture`. A material is of the first that it fits. */
const families: (Family & { fits: (material: Material) => boolean })[] = [
  { fits: (m) => m.danger > 0, hues: [8, -22], saturation: 0.62, lightness: 0.32 },
  {
    fits: (m) => m.is_solid && m.hit_points > 0,
    hues: [31, 55],
    saturation: 0.42,
    lightness: 0.33,
  },
  { fits: (m) => m.is_solid, hues: [270, 330], saturation: 0.16, lightness: 0.33 },
  { fits: (m) => m.cost > 1 || m.speed < 1, hues: [160, 50], saturation: 0.34, lightness: 0.19 },
  { fits: () => true, hues: [210, 280], saturation: 0.42, lightness: 0.23 },
];

export function hexOf(hue: number, saturation: number, lightness: number): string {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  const parts = [0, 8, 4].map((offset) => {
    const turn = (offset + hue / 30 + 12) % 12;
    const part = lightness - reach * Math.max(-1, Math.min(turn - 3, 9 - turn, 1));
    return Math.round(part * 255)
      .toString(16)
      .padStart(2, "0");
  });
  return `#${parts.join("")}`;
}

/** Irrational steps keep any number of a family's materials apart, and the first few far apart. */
function assignColours(materials: Material[]): string[] {
  const taken = new Map<Family, number>();
  return materials.map((material, index) => {
    const family = families.find(({ fits }) => fits(material));
    if (index < PLAIN.length || !family) return PLAIN[index] ?? "";
    const nth = taken.get(family) ?? 0;
    taken.set(family, nth + 1);
    const [first, last] = family.hues;
    const lighter = (((nth * 0.414 + 0.4) % 1) - 0.4) * 0.14;
    return hexOf(
      first + (last - first) * ((nth * 0.618) % 1),
      family.saturation,
      family.lightness + lighter,
    );
  });
}

const known = new WeakMap<Material[], string[]>();

export function materialColour(materials: Material[], index: number): string {
  if (!known.has(materials)) known.set(materials, assignColours(materials));
  return known.get(materials)?.[index] ?? "transparent";
}

export const hasOwnMaterials = ({ materials }: World) => materials.length > PLAIN.length;

/** How it differs from plain ground, the most telling first. */
export function traitsOf({ is_solid, hit_points, danger, speed, cost }: Material): string[] {
  return [
    danger > 0 && `danger ${number(danger)}`,
    hit_points > 0 && `${number(hit_points)} hit points`,
    is_solid && "solid",
    speed !== 1 && `speed ×${number(speed)}`,
    cost !== 1 && `cost ${number(cost)}`,
  ].filter((trait) => trait !== false);
}
