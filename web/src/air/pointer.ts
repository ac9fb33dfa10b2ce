// What the pointer does in the 3D view.

import { act } from "../api";
import { chosenControl, isFollowing, loudness, scene, toast, tool } from "../store";
import { CLICK_PIXELS, select, wheelZoom } from "../view/pointer";
import { spansOf } from "./members";
import { lens, panOrbit, turnOrbit, zoomOrbit } from "./orbit";
import { memberAt, surfaceAt } from "./picking";
import { Pose } from "./protocol";

function click(left: number, top: number): void {
  const current = scene.value;
  if (!current?.air) return;
  const { air } = current;
  const row = tool.value === "game" ? undefined : memberAt(air, lens.value, left, top);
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
    row === undefined ? surfaceAt(air, lens.value, left, top) : air.poses.point(row, Pose.position);
  if (!point) toast.value = { text: "there is only sky there" };
  else if (tool.value === "noise") act({ do: "noise", point, loudness: loudness.value });
  else act({ do: "control", index: chosenControl.value, point });
}

let drag: { pans: boolean; travelled: number; left: number; top: number } | null = null;

export const orbitHandlers = {
  onPointerDown(event: PointerEvent) {
    (event.target as Element).setPointerCapture(event.pointerId);
    const pans = event.button !== 0 || event.shiftKey;
    drag = { pans, travelled: 0, left: event.offsetX, top: event.offsetY };
  },

  onPointerMove({ offsetX: left, offsetY: top }: PointerEvent) {
    if (!drag) return;
    const [right, down] = [left - drag.left, top - drag.top];
    drag = { ...drag, left, top, travelled: drag.travelled + Math.hypot(right, down) };
    if (drag.travelled > CLICK_PIXELS) (drag.pans ? panOrbit : turnOrbit)(right, down);
  },

  onPointerUp({ offsetX, offsetY }: PointerEvent) {
    if (drag && !drag.pans && drag.travelled <= CLICK_PIXELS) click(offsetX, offsetY);
    drag = null;
  },

  onPointerCancel() {
    drag = null;
  },

  onDblClick() {
    if (tool.value === "inspect") isFollowing.value = true;
  },

  onWheel(event: WheelEvent) {
    event.preventDefault();
    const air = scene.value?.air;
    const factor = wheelZoom(event);
    // Backing away from a far anchor would drag the target through the ground.
    zoomOrbit(
      factor,
      air && factor > 1 ? surfaceAt(air, lens.value, event.offsetX, event.offsetY) : null,
    );
  },

  onContextMenu(event: MouseEvent) {
    event.preventDefault();
  },
};
