// What the pointer does in the 3D view.

import { isDragTool, isFollowing, isToolDragged, scene, toast, tool } from "../store";
import { CLICK_PIXELS, wheelZoom } from "../view/pointer";
import { clickAt, Stroke, select, toggleDoor } from "../view/tools";
import { spansOf } from "./members";
import { lens, panOrbit, turnOrbit, zoomOrbit } from "./orbit";
import { doorAt, memberAt, surfaceAt } from "./picking";
import { Pose } from "./protocol";

function click(left: number, top: number): void {
  const current = scene.value;
  if (!current?.air) return;
  if (tool.value === "door") {
    toggleDoor(doorAt(current, lens.value, left, top));
    return;
  }
  const { air } = current;
  const takesMember = tool.value === "inspect" || (tool.value === "noise" && !current.level);
  const row = takesMember ? memberAt(current, lens.value, left, top) : undefined;
  if (tool.value === "inspect") {
    const span = row === undefined ? undefined : spansOf(current).find(({ end }) => row < end);
    select(
      span
        ? { population: span.population.index, slot: air.poses.number(row ?? 0, Pose.slot) }
        : {},
    );
    return;
  }
  const point =
    row === undefined
      ? surfaceAt(current, lens.value, left, top)
      : air.poses.point(row, Pose.position);
  if (!point) toast.value = { text: "there is only sky there" };
  else clickAt(point);
}

const placeAt = (left: number, top: number) =>
  scene.value && surfaceAt(scene.value, lens.value, left, top);

let stroke: Stroke | null = null;
let drag: { pans: boolean; travelled: number; left: number; top: number } | null = null;

function endDrag(): void {
  drag = stroke = null;
  isToolDragged.value = false;
}

export const orbitHandlers = {
  onPointerDown(event: PointerEvent) {
    (event.target as Element).setPointerCapture(event.pointerId);
    const pans = event.button !== 0 || event.shiftKey;
    if (!pans && isDragTool(tool.value)) stroke = new Stroke(placeAt);
    else drag = { pans, travelled: 0, left: event.offsetX, top: event.offsetY };
    isToolDragged.value = stroke !== null;
    stroke?.goTo(event.offsetX, event.offsetY);
  },

  onPointerMove({ offsetX: left, offsetY: top }: PointerEvent) {
    stroke?.goTo(left, top);
    if (!drag) return;
    const [right, down] = [left - drag.left, top - drag.top];
    drag = { ...drag, left, top, travelled: drag.travelled + Math.hypot(right, down) };
    if (drag.travelled > CLICK_PIXELS) (drag.pans ? panOrbit : turnOrbit)(right, down);
  },

  onPointerUp({ offsetX, offsetY }: PointerEvent) {
    if (drag && !drag.pans && drag.travelled <= CLICK_PIXELS) click(offsetX, offsetY);
    endDrag();
  },

  onPointerCancel() {
    endDrag();
  },

  onDblClick() {
    if (tool.value === "inspect") isFollowing.value = true;
  },

  onWheel(event: WheelEvent) {
    event.preventDefault();
    const factor = wheelZoom(event);
    // Backing away from a far anchor would drag the target through the ground.
    zoomOrbit(factor, factor > 1 ? placeAt(event.offsetX, event.offsetY) : null);
  },

  onContextMenu(event: MouseEvent) {
    event.preventDefault();
  },
};
