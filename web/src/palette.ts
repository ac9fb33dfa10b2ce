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

export function colourAt(index: number): string {
  return palette[index % palette.length] ?? BRAINLESS;
}

const firstColours = new WeakMap<World, Map<number, number>>();

/** Swarms take colours one after another. Actors go on from there, and share them if they share a brain. */
function assignColours(world: World): Map<number, number> {
  const assigned = new Map<number, number>();
  const byDocument = new Map<number | null, number>();
  let next = 0;
  for (const p of world.populations.toSorted((a, b) => Number(a.is_actor) - Number(b.is_actor))) {
    const shared = p.is_actor ? byDocument.get(p.document) : undefined;
    assigned.set(p.index, shared ?? next);
    if (p.is_actor) byDocument.set(p.document, shared ?? next);
    if (shared === undefined) next += p.brain?.labels.length ?? 0;
  }
  return assigned;
}

export function firstColour(world: World, population: Population): number {
  if (!firstColours.has(world)) firstColours.set(world, assignColours(world));
  return firstColours.get(world)?.get(population.index) ?? 0;
}

export function labelColour(world: World, population: Population, label: number): string {
  return population.brain ? colourAt(firstColour(world, population) + label) : BRAINLESS;
}
