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

/** Returns what stops it, and takes the focus away. */
export function keepFocusOnCamera(): () => void {
  let sent: Point | null = null;
  let mayBeUndone = false;
  let lastTick = 0;
  const withdraw = () => {
    if (sent) act({ do: "focus" });
    sent = null;
  };
  const stop = effect(() => {
    const frame = scene.value?.frame;
    if (!isCameraFocus.value) return withdraw();
    if (!frame) return;
    const { target } = orbit.value;
    mayBeUndone ||= frame.tick < lastTick;
    lastTick = frame.tick;
    // The past is shown as it was, and commands given in a pause would pile up.
    if (frame.seeking !== null || frame.tick < frame.last_tick || (sent && frame.is_paused)) return;
    if (sent && !mayBeUndone && length(minus(target, sent)) < LEAST_METRES) return;
    sent = target;
    mayBeUndone = false;
    act({ do: "focus", point: target });
  });
  return () => {
    stop();
    withdraw();
  };
}
