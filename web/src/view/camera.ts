// Where the view looks: x runs right, and z down.

import { signal } from "@preact/signals";
import { hasOwnMaterials } from "../materials";
import { type GroundMap, MEMBER_BYTES, type World } from "../protocol";
import { isFollowing, isToolDragged, type Scene, scene } from "../store";

export interface Camera {
  x: number;
  z: number;
  /** CSS pixels a metre. */
  scale: number;
  width: number;
  height: number;
}

export type Spot = [x: number, z: number];

const MOST_SCALE = 160;
const MARGIN = 56;
const CONTOUR_PIXELS = 48;
/** What the legend needs on the right, beyond the margin. */
const LEGEND = 164;
/** What a game's bar needs at the top, likewise. */
const GAME_BAR = 40;
export const CAPTION_HEIGHT = 230;

export const camera = signal<Camera>({ x: 0, z: 0, scale: 8, width: 0, height: 0 });

/** Until the user moves it, the camera keeps the whole map in view. */
let isFitting = true;
let fittedTo = "";

export const hasLegend = (world: World) =>
  hasOwnMaterials(world) ||
  world.links.length + world.doors.length > 0 ||
  world.map?.level_revision !== undefined ||
  world.populations.some((p) => !p.is_actor);

function membersBounds({ members }: Scene): [Spot, Spot] {
  const floats = new Float32Array(members.buffer, members.byteOffset, members.length / 4);
  const low: Spot = [-50, -50];
  const high: Spot = [50, 50];
  for (let at = 0; at < floats.length; at += MEMBER_BYTES / 4)
    for (const axis of [0, 1] as const) {
      low[axis] = Math.min(low[axis], floats[at + axis] ?? 0);
      high[axis] = Math.max(high[axis], floats[at + axis] ?? 0);
    }
  return [low, high];
}

/** The corners of the map, or else of the ground that the members are on. */
export function worldBounds(current: Scene): [Spot, Spot] {
  const { map } = current.world;
  if (!map) return membersBounds(current);
  return [
    [map.x, map.z],
    [map.x + map.width * map.cell_size, map.z + map.depth * map.cell_size],
  ];
}

function fit(): void {
  const current = scene.peek();
  if (!current) return;
  const [[x0, z0], [x1, z1]] = worldBounds(current);
  const { width, height } = camera.peek();
  const { game } = current.world;
  const legend = width > 600 && hasLegend(current.world) && !game?.has_captions ? LEGEND : 0;
  const captionTops = current.frame.game?.captions.map(({ at }) => at[2]) ?? [];
  const bottom = Math.max(z1, ...captionTops);
  const above = game ? GAME_BAR : 0;
  const below = captionTops.some((top) => top >= z1) ? CAPTION_HEIGHT : 0;
  const scale = Math.min(
    Math.max(width - legend - MARGIN * 2, 50) / (x1 - x0),
    Math.max(height - above - below - MARGIN * 2, 50) / (bottom - z0),
    MOST_SCALE,
  );
  camera.value = {
    x: (x0 + x1 + legend / scale) / 2,
    z: (z0 + bottom + (below - above) / scale) / 2,
    scale,
    width,
    height,
  };
  isFitting = true;
}

export function fitCamera(): void {
  fit();
  isFollowing.value = false;
}

export function forgetFit(): void {
  fittedTo = "";
  isFollowing.value = false;
}

/** The cameras start over when this changes. Baking part of a level again does not change it. */
export const placeName = ({ title, map }: World) =>
  JSON.stringify([title, map?.x, map?.z, map?.width, map?.depth, map?.cell_size]);

/** Called for each frame. */
export function keepCameraOn({ world, frame }: Scene): void {
  const map = placeName(world);
  if (map !== fittedTo) fit();
  fittedTo = map;
  const position = frame.member?.body?.position;
  if (isFollowing.value && !isToolDragged.value && position) lookAt([position[0], position[2]]);
}

export function lookAt([x, z]: Spot): void {
  camera.value = { ...camera.peek(), x, z };
  isFitting = false;
}

export function resizeCamera(width: number, height: number): void {
  camera.value = { ...camera.peek(), width, height };
  if (isFitting) fit();
}

export function toWorld(left: number, top: number): Spot {
  const { x, z, scale, width, height } = camera.peek();
  return [x + (left - width / 2) / scale, z + (top - height / 2) / scale];
}

/** The longest of 1, 2 or 5 times a power of ten metres that fits in `pixels`. */
export function roundMetres(pixels: number, scale: number): number {
  const decade = 10 ** Math.floor(Math.log10(pixels / scale));
  return [5, 2].map((times) => times * decade).find((length) => length * scale <= pixels) ?? decade;
}

/** The distance from one of a field's contours to the next. */
export const contourMetres = (map: GroundMap, { scale }: Camera) =>
  roundMetres(Math.max(CONTOUR_PIXELS, map.cell_size * scale * 5), scale);

export function visibleArea() {
  const [x0, z0] = toWorld(0, 0);
  const [x1, z1] = toWorld(camera.peek().width, camera.peek().height);
  return { x0, z0, x1, z1 };
}

export function panBy(right: number, down: number): void {
  const { x, z, scale } = camera.value;
  isFollowing.value = false;
  lookAt([x - right / scale, z - down / scale]);
}

/** `anchor` stays where it is on the screen. */
export function zoomBy(factor: number, anchor?: Spot): void {
  const old = camera.value;
  const [x, z] = anchor && !isFollowing.value ? anchor : [old.x, old.z];
  const scale = Math.min(Math.max(old.scale * factor, 1e-4), MOST_SCALE);
  const kept = old.scale / scale;
  camera.value = { ...old, scale, x: x + (old.x - x) * kept, z: z + (old.z - z) * kept };
  isFitting = false;
}
