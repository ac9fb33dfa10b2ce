// What the user has chosen for the 3D view.

import { signal } from "@preact/signals";

export const colouring = signal<"state" | "tier">("state");
export const showsPerches = signal(true);
export const showsApproaches = signal(true);
/** Whether the point that the camera circles is one of the world's foci. */
export const isCameraFocus = signal(false);

export function toggleColouring(): void {
  colouring.value = colouring.value === "state" ? "tier" : "state";
}
