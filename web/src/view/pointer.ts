// What the pointer does in the view, with each tool.

import { signal } from "@preact/signals";
import { act, latestOnly } from "../api";
import type { Population } from "../protocol";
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
  tool,
} from "../store";
import { camera, panBy, type Spot, toWorld, zoomBy } from "./camera";

export const CLICK_PIXELS = 4;
export const PICK_PIXELS = 24;

/** Where the pointer is, in the world. */
export const hover = signal<Spot | null>(null);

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

const drags = latestOnly();

class Stroke {
  private readonly painted = new Set<string>();
  private waiting: number[][] = [];
  private readonly material = brushMaterial.value;

  /** In steps of under a cell, so that a quick drag leaves no gap. */
  paint(from: Spot, to: Spot): void {
    const cell = scene.value?.world.map?.cell_size ?? 1;
    const steps =
      Math.ceil((Math.hypot(to[0] - from[0], to[1] - from[1]) / cell) * (2 / brushCells.value)) ||
      1;
    for (let done = 0; done <= steps; done++) {
      const area = brushArea([
        from[0] + ((to[0] - from[0]) * done) / steps,
        from[1] + ((to[1] - from[1]) * done) / steps,
      ]);
      if (area && !this.painted.has(area.join())) this.waiting.push(area);
      if (area) this.painted.add(area.join());
    }
    if (this.waiting.length) act({ do: "fill", material: this.material, areas: this.waiting });
    this.waiting = [];
  }
}

/** Takes a point and a reach, or a population and a slot, or nothing for nobody. */
export async function select(whom: object): Promise<void> {
  await act({ do: "select", ...whom });
  if (!isWide.value && tab.value === "Statistics") chosenTab.value = "Member";
}

function moveActor(point: Spot): void {
  const actor = scene.value && movedActor(scene.value);
  if (actor) drags(() => act({ do: "move", population: actor.index, slot: 0, point }));
}

export function wheelZoom(event: WheelEvent): number {
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1); // a pinch has ctrlKey
  return Math.exp(pixels * -0.002);
}

interface Drag {
  pans: boolean;
  clicks: boolean;
  travelled: number;
  left: number;
  top: number;
  stroke?: Stroke;
}

let drag: Drag | null = null;

export const pointerHandlers = {
  onPointerDown(event: PointerEvent) {
    const { offsetX: left, offsetY: top } = event;
    const usesTool = event.button === 0 && !event.shiftKey;
    const spot = toWorld(left, top);
    (event.target as Element).setPointerCapture(event.pointerId);
    drag = {
      pans: !usesTool || ["inspect", "noise", "game"].includes(tool.value),
      clicks: usesTool,
      travelled: 0,
      left,
      top,
    };
    if (drag.pans) return;
    if (tool.value === "move") moveActor(spot);
    else drag.stroke = new Stroke();
    drag.stroke?.paint(spot, spot);
  },

  onPointerMove({ offsetX: left, offsetY: top }: PointerEvent) {
    hover.value = toWorld(left, top);
    if (!drag) return;
    drag.travelled += Math.hypot(left - drag.left, top - drag.top);
    if (drag.stroke) drag.stroke.paint(toWorld(drag.left, drag.top), hover.value);
    else if (!drag.pans) moveActor(hover.value);
    else if (drag.travelled > CLICK_PIXELS) panBy(left - drag.left, top - drag.top);
    Object.assign(drag, { left, top });
  },

  onPointerUp({ offsetX, offsetY }: PointerEvent) {
    const point = toWorld(offsetX, offsetY);
    const isClick = drag?.clicks && drag.travelled <= CLICK_PIXELS;
    drag = null;
    if (isClick && tool.value === "inspect")
      select({ point, reach: PICK_PIXELS / camera.value.scale });
    if (isClick && tool.value === "noise") act({ do: "noise", point, loudness: loudness.value });
    if (isClick && tool.value === "game") act({ do: "control", index: chosenControl.value, point });
  },

  onPointerCancel() {
    drag = null;
  },

  onPointerLeave() {
    hover.value = null;
  },

  onWheel(event: WheelEvent) {
    event.preventDefault();
    zoomBy(wheelZoom(event), toWorld(event.offsetX, event.offsetY));
  },

  onContextMenu(event: MouseEvent) {
    event.preventDefault();
  },
};
