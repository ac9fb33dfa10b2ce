// Keeps one of the world's foci on the point that the camera circles, while the user wants that.

import { effect } from "@preact/signals";
import { act } from "../api";
import type { Point } from "../protocol";
import { scene } from "../store";
import { orbit } from "./orbit";
import { isCameraFocus } from "./settings";
import { length, minus } from "./vector";

/** Each move is a recorded command, so shorter ones than this are not sent. */
const LEAST_METRES = 2;

/** Returns what stops it, and takes the focus away. The server holds each wish until a new tick runs. */
export function keepFocusOnCamera(): () => void {
  let sent: { point: Point; revision: number } | null = null;
  const withdraw = () => {
    if (sent) act({ do: "focus" });
    sent = null;
  };
  const stop = effect(() => {
    const revision = scene.value?.world.revision;
    if (!isCameraFocus.value || revision === undefined) return withdraw();
    const point = orbit.value.target;
    // Another revision may be another scene, which starts with no focus.
    if (sent?.revision === revision && length(minus(point, sent.point)) < LEAST_METRES) return;
    sent = { point, revision };
    act({ do: "focus", point });
  });
  return () => {
    stop();
    withdraw();
  };
}
