// What both the buttons and the keys do.

import { fitOrbit, zoomOrbit } from "./air/orbit";
import { act, latestOnly } from "./api";
import { drafts, hasUnsavedEdits } from "./editor/drafts";
import { changedOverrides } from "./editor/overrides";
import { hasHeights, isOrbiting, isToolDragged, prefersMap, scene } from "./store";
import { fitCamera, forgetFit, zoomBy } from "./view/camera";

export const speeds = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16];

const speedChanges = latestOnly();

export const togglePlay = () => act({ do: scene.value?.frame.is_paused ? "play" : "pause" });
export const step = (ticks: number) => act({ do: "step", ticks });
export const restart = () => act({ do: "restart" });
export const retire = () => act({ do: "retire" });
export const deselect = () => act({ do: "select" });

export const fitView = () => (isOrbiting.value ? fitOrbit() : fitCamera());
export const zoomView = (factor: number) => (isOrbiting.value ? zoomOrbit(factor) : zoomBy(factor));

export function switchView(): void {
  // The view that has a drag must be there to see it end.
  if (hasHeights.value && !isToolDragged.value) prefersMap.value = !prefersMap.value;
}

/** A second press can come before any frame shows the first. */
let askedSpeed = { speed: 1, at: Number.NEGATIVE_INFINITY };

export function changeSpeed(notches: number): void {
  const current =
    performance.now() - askedSpeed.at < 500 ? askedSpeed.speed : (scene.value?.frame.speed ?? 1);
  const speed = speeds[speeds.indexOf(current) + notches];
  if (!speed) return;
  askedSpeed = { speed, at: performance.now() };
  speedChanges(async () => {
    await act({ do: "speed", speed });
  });
}

export async function openScene(name: string, count?: number): Promise<void> {
  const hasEdits = hasUnsavedEdits() || changedOverrides.value.length > 0;
  if (hasEdits && !confirm("A brain has edits that are not saved. Leave them?")) return;
  const kept = drafts.value;
  drafts.value = []; // first, since the new scene's brains may come before the answer does
  if (await act({ do: "open", scene: name, count })) forgetFit();
  else drafts.value = kept;
}
