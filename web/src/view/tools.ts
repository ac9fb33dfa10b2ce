// What the tools do at a point, in either view.

import { act, latestOnly } from "../api";
import type { Leaf } from "../links/shapes";
import { DoorState, type Point, type Population } from "../protocol";
import {
  brushCells,
  brushMaterial,
  chosenControl,
  chosenTab,
  isWide,
  loudness,
  type Scene,
  scene,
  tab,
  toast,
  tool,
} from "../store";
import type { Spot } from "./camera";

/** A point on a level's floor. A spot has no height: it is on a flat map, or where there is no floor. */
export type Place = Point | Spot;

/** Metres: the furthest that a position may be. */
const ALL_HEIGHTS = 1e6;

const spotOf = (place: Place): Spot => [place[0], place[2] ?? place[1]];

/** Takes a point and a reach, or a population and a slot, or nothing for nobody. */
export async function select(whom: object): Promise<void> {
  await act({ do: "select", ...whom });
  if (!isWide.value && tab.value === "Statistics") chosenTab.value = "Member";
}

/** For the tools that take one point. */
export function clickAt(point: Place): void {
  if (tool.value === "noise") act({ do: "noise", point, loudness: loudness.value });
  if (tool.value === "goal") act({ do: "goal", point });
  if (tool.value === "game") act({ do: "control", index: chosenControl.value, point });
}

/** On a level it takes in the floors up to the ceiling. */
export function selectBox([x0, z0, x1, z1]: number[]): void {
  const top = Math.min(scene.value?.level ? scene.value.ceiling : ALL_HEIGHTS, ALL_HEIGHTS);
  act({ do: "box", area: [x0, -ALL_HEIGHTS, z0, x1, top, z1] });
}

export function toggleDoor(leaf: Leaf | undefined): void {
  const state = leaf && scene.value?.frame.doors[leaf.door];
  if (leaf) act({ do: "door", door: leaf.door, open: !((state ?? 0) & DoorState.willBeOpen) });
  else toast.value = { text: "there is no door there" };
}

/** The selected actor, or else the one called "player", or else the first with no brain. */
export function movedActor({ world, frame }: Scene): Population | undefined {
  const actors = world.populations.filter((p) => p.is_actor);
  return (
    actors.find((p) => p.index === frame.member?.population) ??
    actors.find((p) => p.name === "player") ??
    actors.find((p) => !p.brain) ??
    actors[0]
  );
}

/** The whole cells under the brush. */
export function brushArea([x, z]: Spot): number[] | null {
  const map = scene.peek()?.world.map;
  if (!map) return null;
  const size = brushCells.value;
  const snap = (at: number, origin: number) =>
    origin + Math.round((at - origin) / map.cell_size - size / 2) * map.cell_size;
  const [x0, z0] = [snap(x, map.x), snap(z, map.z)];
  return [x0, z0, x0 + size * map.cell_size, z0 + size * map.cell_size];
}

/** On a level it is a box, which is too low to take in a second floor. */
function dab(place: Place): number[] | null {
  const level = scene.peek()?.level;
  const area = brushArea(spotOf(place));
  if (!level || !area) return area;
  if (place.length === 2) return null;
  const [x0 = 0, z0 = 0, x1 = 0, z1 = 0] = area;
  const reach = level.bodyHeight * 0.45;
  return [x0, place[1] - reach, z0, x1, place[1] + reach, z1];
}

const drags = latestOnly();

/** A drag with a tool that moves, paints or erases. */
export class Stroke {
  private readonly painted = new Set<string>();
  private readonly material = brushMaterial.value;
  private last: Spot | null = null;

  /** `placeAt` gives what lies under a pixel, or null for the sky. */
  constructor(private readonly placeAt: (left: number, top: number) => Place | null) {}

  goTo(left: number, top: number): void {
    const point = this.placeAt(left, top);
    const actor = scene.value && movedActor(scene.value);
    if (tool.value !== "move") this.paint(this.last ?? [left, top], [left, top]);
    else if (actor && point)
      drags(() => act({ do: "move", population: actor.index, slot: 0, point }));
    this.last = [left, top];
  }

  /** In steps of under a cell, so that a quick drag leaves no gap. */
  private paint(from: Spot, to: Spot): void {
    const cell = scene.value?.world.map?.cell_size ?? 1;
    const [start, end] = [from, to]
      .map((pixel) => this.placeAt(...pixel))
      .map((at) => at && spotOf(at));
    const metres = start && end ? Math.hypot(end[0] - start[0], end[1] - start[1]) : 0;
    const steps = Math.ceil((metres / cell) * (2 / brushCells.value)) || 1;
    const areas: number[][] = [];
    for (let done = 0; done <= steps; done++) {
      const share = done / steps;
      const place = this.placeAt(
        from[0] + (to[0] - from[0]) * share,
        from[1] + (to[1] - from[1]) * share,
      );
      const area = place && dab(place);
      if (area && !this.painted.has(area.join())) areas.push(area);
      if (area) this.painted.add(area.join());
    }
    if (areas.length) act({ do: "fill", material: this.material, areas });
  }
}
