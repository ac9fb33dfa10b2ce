// The 3D view's camera, which circles a point.

import { computed, signal } from "@preact/signals";
import { getPacket } from "../api";
import type { Frame, Point } from "../protocol";
import { isFollowing, isToolDragged, type Scene, scene } from "../store";
import { camera, placeName, worldBounds } from "../view/camera";
import { groundHeight } from "./solids";
import { along, cross, dot, minus, scaled, unit } from "./vector";

interface Orbit {
  target: Point;
  distance: number;
  /** At 0 the eye is towards +z, so that the world lies as on the map. */
  yaw: number;
  /** Of the eye, above the target. */
  pitch: number;
}

/** The three directions are square unit vectors. The sizes are in CSS pixels. */
export interface Lens {
  eye: Point;
  right: Point;
  up: Point;
  forward: Point;
  /** Pixels a metre, at a depth of one metre. */
  focal: number;
  /** Metres. Nothing nearer is drawn. */
  near: number;
  width: number;
  height: number;
}

const FIELD_OF_VIEW = 0.75;
const RADIANS_A_PIXEL = 0.006;
const [LEAST_PITCH, MOST_PITCH] = [-0.6, 1.55];
const [LEAST_DISTANCE, MOST_DISTANCE] = [0.5, 20000];
/** In radii of the member: following it starts from no further than this. */
const FOLLOWING_RADII = 40;
const ARROW_PIXELS = 20;
/** Of the distance: nothing nearer is drawn, so the eye stays this far above the ground. */
const NEAR_SHARE = 1 / 20;

export const orbit = signal<Orbit>({ target: [0, 0, 0], distance: 100, yaw: 0, pitch: 0.6 });

const forwardOf = (yaw: number, pitch: number): Point => [
  -Math.sin(yaw) * Math.cos(pitch),
  -Math.sin(pitch),
  -Math.cos(yaw) * Math.cos(pitch),
];

/** The orbit as it is seen: as asked for, but tilted up as far as keeps the eye out of the ground. */
const clearOrbit = computed((): Orbit => {
  const {
    distance,
    yaw,
    pitch: asked,
    target: [x, y, z],
  } = orbit.value;
  const { air, level, ceiling = 0 } = scene.value ?? {};
  // A ground that is only drawn gives way to a bird that is followed below it.
  const ground = (air && groundHeight(air)) ?? level?.lowestFloor ?? Math.min(y, 0);
  const target: Point = [x, Math.max(y, ground), z];
  const clearance = distance * NEAR_SHARE;
  const least = Math.max(
    asked,
    Math.asin(Math.max((ground + clearance - target[1]) / distance, -1)),
  );
  // A level's ground has hills.
  for (let pitch = least; level && pitch < MOST_PITCH; pitch += RADIANS_A_PIXEL) {
    const eye = along(target, forwardOf(yaw, pitch), -distance);
    const floor = level.bottomFloorAt(eye[0], eye[2]);
    if (floor === undefined || floor > ceiling || floor + clearance <= eye[1])
      return { target, distance, yaw, pitch };
  }
  return { target, distance, yaw, pitch: least };
});

export const lens = computed((): Lens => {
  const { target, distance, yaw, pitch } = clearOrbit.value;
  const { width, height } = camera.value;
  const forward = forwardOf(yaw, pitch);
  const right: Point = [Math.cos(yaw), 0, -Math.sin(yaw)];
  return {
    eye: along(target, forward, -distance),
    right,
    up: cross(right, forward),
    forward,
    focal: Math.min(width, height) / 2 / Math.tan(FIELD_OF_VIEW / 2),
    near: distance * NEAR_SHARE,
    width,
    height,
  };
});

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

function change(changes: Partial<Orbit>): void {
  orbit.value = { ...orbit.peek(), ...changes };
}

/** Null behind the eye. */
export function project(
  { eye, right, up, forward, focal, near, width, height }: Lens,
  point: Point,
) {
  const offset = minus(point, eye);
  const depth = dot(offset, forward);
  if (depth < near) return null;
  const scale = focal / depth;
  return {
    left: width / 2 + dot(offset, right) * scale,
    top: height / 2 - dot(offset, up) * scale,
    scale,
  };
}

/** The direction from the eye through a pixel. */
export function rayThrough(view: Lens, left: number, top: number): Point {
  const across = along(scaled(view.forward, view.focal), view.right, left - view.width / 2);
  return unit(along(across, view.up, view.height / 2 - top));
}

function fitTo(current: Scene): void {
  const [[x0, z0], [x1, z1]] = worldBounds(current);
  const [low, high] = [current.level?.low[1] ?? 0, current.level?.high[1] ?? 0];
  const metres = Math.hypot(x1 - x0, high - low, z1 - z0) * (current.level ? 1.4 : 1.1);
  orbit.value = {
    target: [(x0 + x1) / 2, (low + high) / 2, (z0 + z1) / 2],
    distance: clamp(metres, LEAST_DISTANCE, MOST_DISTANCE),
    yaw: 0.45,
    // A wide level is best seen from above, and a tall one from the side.
    pitch: current.level && high - low < Math.max(x1 - x0, z1 - z0) ? 0.85 : 0.6,
  };
}

/** The ground round the target, of which routes and fields are shown. */
export function orbitArea() {
  const {
    target: [x, , z],
    distance,
  } = orbit.value;
  const reach = distance * 0.75;
  return { x0: x - reach, z0: z - reach, x1: x + reach, z1: z + reach };
}

/** Metres between a field's arrows. */
export const orbitFieldSpacing = () =>
  (ARROW_PIXELS * orbit.value.distance) / (lens.value.focal || 1);

export function fitOrbit(): void {
  const current = scene.peek();
  isFollowing.value = false;
  if (current) fitTo(current);
}

let fittedTo = "";
let wasFollowing = false;

/** Called for each frame. */
export function keepOrbitOn(current: Scene): void {
  const map = placeName(current.world);
  if (map !== fittedTo) fitTo(current);
  fittedTo = map;
  const body = isFollowing.value ? current.frame.member?.body : undefined;
  if (body && !wasFollowing)
    change({
      distance: clamp(body.radius * FOLLOWING_RADII, LEAST_DISTANCE, orbit.peek().distance),
    });
  if (body && !isToolDragged.value) change({ target: body.position });
  wasFollowing = Boolean(body);
}

/** Turns to a member that has just been selected, unless it is in view already. */
export async function orbitToSelection(): Promise<void> {
  const packet = await getPacket<Frame>("frame").catch(() => null); // the session reports outages
  const point = packet?.head.member?.body?.position;
  if (!point) return;
  const view = lens.peek();
  const { left = -1, top = -1 } = project(view, point) ?? {};
  if (left < 0 || left > view.width || top < 0 || top > view.height) change({ target: point });
}

/** This and `panOrbit` take the pixels of a drag. */
export function turnOrbit(right: number, down: number): void {
  const { yaw, pitch } = down > 0 ? clearOrbit.peek() : orbit.peek();
  change({
    yaw: yaw - right * RADIANS_A_PIXEL,
    pitch: clamp(pitch + down * RADIANS_A_PIXEL, LEAST_PITCH, MOST_PITCH),
  });
}

/** The target keeps its height, so that a pan never takes it under the ground. */
export function panOrbit(right: number, down: number): void {
  const { target, distance, yaw, pitch } = orbit.peek();
  const view = lens.peek();
  const metres = distance / view.focal;
  const away: Point = [-Math.sin(yaw), 0, -Math.cos(yaw)];
  const foreshortening = Math.max(Math.sin(pitch), 0.4);
  isFollowing.value = false;
  change({
    target: along(
      along(target, view.right, -right * metres),
      away,
      (down * metres) / foreshortening,
    ),
  });
}

/** `anchor` stays where it is on the screen. */
export function zoomOrbit(factor: number, anchor?: Point | null): void {
  const old = orbit.peek();
  const distance = clamp(old.distance / factor, LEAST_DISTANCE, MOST_DISTANCE);
  const still = anchor && !isFollowing.peek() ? anchor : old.target;
  change({ distance, target: along(still, minus(old.target, still), distance / old.distance) });
}
