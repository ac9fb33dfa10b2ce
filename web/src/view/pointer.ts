// What the pointer does in the view, with each tool.

import { signal } from "@preact/signals";
import { footOf, type Leaf, leavesOf } from "../links/shapes";
import { isDragTool, isToolDragged, type Scene, scene, toast, tool } from "../store";
import { camera, panBy, type Spot, toWorld, zoomBy } from "./camera";
import { isInView } from "./overlays";
import { clickAt, type Place, Stroke, select, selectBox, toggleDoor } from "./tools";

export const CLICK_PIXELS = 4;
export const PICK_PIXELS = 24;

/** Where the pointer is, in the world. */
export const hover = signal<Spot | null>(null);

/** The corners of the box that is being dragged for the game. */
export const box = signal<[Spot, Spot] | null>(null);

export function areaOf([from, to]: [Spot, Spot]): number[] {
  return [Math.min, Math.max].flatMap((pick) => [pick(from[0], to[0]), pick(from[1], to[1])]);
}

/** On a level, it is on the floor that the map shows there. */
export function placeOf([x, z]: Spot): Place {
  const current = scene.peek();
  return current?.level?.floorBelow([x, current.ceiling, z]) ?? [x, z];
}

/** The nearest in view, if it is near enough. */
function doorNear(current: Scene, [x, z]: Spot): Leaf | undefined {
  const pixelsFrom = ({ low, high }: Leaf) =>
    Math.hypot(Math.max(low[0] - x, x - high[0], 0), Math.max(low[2] - z, z - high[2], 0)) *
    camera.value.scale;
  return leavesOf(current)
    .filter((leaf) => pixelsFrom(leaf) <= PICK_PIXELS && isInView(current, footOf(leaf)))
    .sort((a, b) => pixelsFrom(a) - pixelsFrom(b))[0];
}

function click(spot: Spot): void {
  const point = placeOf(spot);
  if (tool.value === "inspect")
    select({ point, reach: PICK_PIXELS / camera.value.scale, ceiling: scene.value?.ceiling });
  else if (tool.value === "door" && scene.value) toggleDoor(doorNear(scene.value, spot));
  else if (scene.value?.level && point.length === 2)
    toast.value = { text: "there is no floor there" };
  else clickAt(point);
}

export function wheelZoom(event: WheelEvent): number {
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1); // a pinch has ctrlKey
  return Math.exp(pixels * -0.002);
}

interface Drag {
  clicks: boolean;
  travelled: number;
  left: number;
  top: number;
  stroke?: Stroke;
  corner?: Spot;
}

let drag: Drag | null = null;

function endDrag(): void {
  drag = box.value = null;
  isToolDragged.value = false;
}

export const pointerHandlers = {
  onPointerDown(event: PointerEvent) {
    const { offsetX: left, offsetY: top } = event;
    const usesTool = event.button === 0 && !event.shiftKey;
    (event.target as Element).setPointerCapture(event.pointerId);
    drag = { clicks: usesTool, travelled: 0, left, top };
    if (usesTool && isDragTool(tool.value))
      drag.stroke = new Stroke((...pixel) => placeOf(toWorld(...pixel)));
    if (usesTool && tool.value === "game" && scene.value?.world.game?.selects)
      drag.corner = toWorld(left, top);
    isToolDragged.value = Boolean(drag.stroke ?? drag.corner);
    drag.stroke?.goTo(left, top);
  },

  onPointerMove({ offsetX: left, offsetY: top }: PointerEvent) {
    hover.value = toWorld(left, top);
    if (!drag) return;
    drag.travelled += Math.hypot(left - drag.left, top - drag.top);
    if (drag.stroke) drag.stroke.goTo(left, top);
    else if (drag.corner && drag.travelled > CLICK_PIXELS) box.value = [drag.corner, hover.value];
    else if (drag.travelled > CLICK_PIXELS) panBy(left - drag.left, top - drag.top);
    Object.assign(drag, { left, top });
  },

  onPointerUp({ offsetX, offsetY }: PointerEvent) {
    if (drag?.clicks && !drag.stroke && drag.travelled <= CLICK_PIXELS)
      click(toWorld(offsetX, offsetY));
    if (box.value) selectBox(areaOf(box.value));
    endDrag();
  },

  onPointerCancel() {
    endDrag();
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
