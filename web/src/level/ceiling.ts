// The height above which a level is hidden.

import { signal } from "@preact/signals";
import { Pose } from "../air/protocol";
import { type Scene, scene } from "../store";
import { placeName } from "../view/camera";
import type { Level } from "./level";

/** Metres. It is above any level, and a shader can still work with it. */
export const NO_CEILING = 1e7;
const MOST_ASKED = 200;

export const ceiling = signal(NO_CEILING);
/** Whether it stays just above the selected member. */
export const followsFloor = signal(false);
export const showsIslands = signal(false);

const rounded = (metres: number) => Number(metres.toFixed(2));

export function setCeiling(metres: number): void {
  const level = scene.peek()?.level;
  if (!level) return;
  followsFloor.value = false;
  ceiling.value = metres >= level.high[1] ? NO_CEILING : rounded(Math.max(metres, level.low[1]));
}

export function moveCeiling(metres: number): void {
  setCeiling(Math.min(ceiling.peek(), scene.peek()?.level?.high[1] ?? 0) + metres);
}

/** Below any floor overhead. It moves in steps, since each move draws the map anew. */
function ceilingOver({ bodyHeight }: Level, height: number): number {
  const step = bodyHeight / 6;
  return rounded((Math.floor(height / step) + 5) * step);
}

/** A scene opens uncut, unless most of its members are indoors. */
function firstCeiling(level: Level, { air }: Scene): number {
  if (!air) return NO_CEILING;
  const every = Math.ceil(air.poses.count / MOST_ASKED);
  const asked = air.poses.flatMap((row) =>
    row % every ? [] : [air.poses.point(row, Pose.position)],
  );
  const heights = asked.filter((point) => level.isIndoors(point)).map(([, y]) => y);
  const median = heights.sort((a, b) => a - b)[heights.length >> 1] ?? 0;
  return heights.length * 2 > asked.length ? ceilingOver(level, median) : NO_CEILING;
}

let openedOn = "";

/** Called for each frame. */
export function keepCeilingOn(current: Scene): void {
  const { level, world, frame, members } = current;
  if (!level) {
    ceiling.value = NO_CEILING;
    openedOn = "";
    return;
  }
  const place = placeName(world);
  if (place !== openedOn && (openedOn || members.length)) {
    ceiling.value = firstCeiling(level, current);
    openedOn = members.length ? place : "";
  }
  const height = frame.member?.body?.position[1];
  if (followsFloor.peek() && height !== undefined) ceiling.value = ceilingOver(level, height);
}
