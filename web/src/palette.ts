import type { Population, World } from "./protocol";

/** The hues of `myriad run --picture`, lightened for a dark ground. */
export const palette = [
  "#4c8dff",
  "#f5a400",
  "#b070f0",
  "#f24b4b",
  "#35c46a",
  "#22c7d6",
  "#f585c1",
  "#b98552",
  "#b2d433",
  "#8fb0f5",
  "#ff7f35",
  "#9aa6b4",
];

export const SELECTED = "#ffe600";
export const BRAINLESS = "#e9edf3";

/** The force that a member is left with, beside its behaviours' own in the palette. */
export const SUM = "#ffffff";
export const contextColours = { interest: "#4fdc8b", danger: "#ff5d5d", masked: "#8a93a5" };
export const fieldColours = {
  goal: "#b9f6e4",
  near: "#2fd3c0",
  far: "#4b3fb0",
  stale: "#ff6fb5",
  unreached: "#8a93a5",
  dig: "#ffb84d",
  arrow: "#d5f3ef",
};

/** From least to most. */
export const crowdColours = {
  density: ["#2b6a78", "#3fb56b", "#f0dc3c", "#ff8f24", "#ff2f2f"],
  tolls: ["#4d3585", "#8a45cf", "#d84fe0", "#ff9be6", "#ffffff"],
  influence: ["#5c2430", "#a8323e", "#e8603c", "#ffa94d", "#fff0b3"],
  candidates: ["#1f4a63", "#2a7fa8", "#35b8d9", "#8af0e6", "#ffffff"],
};
export const HELD_POINT = "#8af0e6";
export const turnColours = { going: "#5cf29a", waiting: "#ff6b6b", clearing: "#ffc247" };

export const levelColours = {
  walkable: "#527380",
  solid: "#aaa394",
  cut: "#4a4038",
  /** These two on the map. */
  wall: "#77736a",
  nothing: "#0e1015",
};

export const linkColours = {
  link: "#ff7ad9",
  shutLink: "#8a93a5",
  openDoor: "#6fdc96",
  shutDoor: "#e08a3c",
};

/** In the order of myr_lease_state, and of myr_tier. */
export const leaseColours = {
  free: "#dfe6f0",
  reserved: "#ffb02e",
  occupied: "#3fe08a",
  departing: "#ff5fa8",
};
export const tierColours = { near: "#ff7f35", mid: "#22c7d6", far: "#9b8cff" };

/** Red, green and blue, from 0 to 1. */
export const channels = (colour: string) =>
  [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);

export function colourAt(index: number): string {
  return palette[index % palette.length] ?? BRAINLESS;
}

/** By brain and state. A state keeps its colour while a scene is open, whatever is edited round it. */
let given = { title: "", colours: new Map<string, string>() };
const known = new WeakMap<World, Map<number, string[]>>();

/** Swarms take colours one after another. Actors go on from there, and share them if they share a brain. */
function assignColours(world: World): Map<number, string[]> {
  if (given.title !== world.title) given = { title: world.title, colours: new Map() };
  const { colours } = given;
  const colourOf = (p: Population, label: string) => {
    const key = JSON.stringify([p.is_actor ? p.document : p.name, label]);
    if (!colours.has(key)) colours.set(key, colourAt(colours.size));
    return colours.get(key) ?? BRAINLESS;
  };
  return new Map(
    world.populations
      .toSorted((a, b) => Number(a.is_actor) - Number(b.is_actor))
      .map((p) => [p.index, p.brain?.labels.map((label) => colourOf(p, label)) ?? []]),
  );
}

export function labelColour(world: World, population: Population, label: number): string {
  if (!known.has(world)) known.set(world, assignColours(world));
  return known.get(world)?.get(population.index)?.[label % palette.length] ?? BRAINLESS;
}
