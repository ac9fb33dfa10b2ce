// Draws what lies over the members: senses, routes, noises, names and the selection.

import { BRAINLESS, SELECTED } from "../palette";
import { type Body, MEMBER_BYTES } from "../protocol";
import type { Overlay, Scene } from "../store";
import type { Camera, Spot } from "./camera";

const TURN = Math.PI * 2;
const OVERLAY_FLOATS = 9;
const [ROUTE, SENSES, SELECTION] = [0, 1, 2];
const MOST_NAMES = 60;
/** Metres: a listener's usual range, at which a noise of loudness 1 is drawn. */
const USUAL_HEARING = 10;

export const overlayColours: Record<Overlay, string> = {
  sight: "#7fe0a8",
  hearing: "#6cc6ff",
  routes: "#e9edf3",
  noises: "#ffb84d",
};

export class OverlayPainter {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly camera: Camera,
  ) {
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);
    context.lineJoin = "round";
    context.font = "600 11px Inter, system-ui, sans-serif";
    context.textAlign = "center";
  }

  private place(x: number, z: number): Spot {
    const { camera } = this;
    return [
      (x - camera.x) * camera.scale + camera.width / 2,
      (z - camera.z) * camera.scale + camera.height / 2,
    ];
  }

  private stroke(colour: string, alpha: number, width = 1, dashes: number[] = []): void {
    Object.assign(this.context, { strokeStyle: colour, globalAlpha: alpha, lineWidth: width });
    this.context.setLineDash(dashes);
    this.context.stroke();
  }

  private circle(x: number, z: number, pixels: number): void {
    this.context.beginPath();
    this.context.arc(...this.place(x, z), pixels, 0, TURN);
  }

  private fill(colour: string, alpha: number): void {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha });
    this.context.fill();
  }

  private sight(x: number, z: number, facing: number, angle: number, range: number): void {
    const { context } = this;
    const isCone = angle < TURN - 0.01;
    context.beginPath();
    if (isCone) context.moveTo(...this.place(x, z));
    context.arc(
      ...this.place(x, z),
      range * this.camera.scale,
      facing - angle / 2,
      facing + angle / 2,
    );
    context.closePath();
  }

  private line(points: ArrayLike<number>, from: Spot): void {
    this.context.beginPath();
    this.context.moveTo(...this.place(...from));
    for (let at = 0; at < points.length; at += 2)
      this.context.lineTo(...this.place(points[at] ?? 0, points[at + 1] ?? 0));
  }

  /** The selected member has all of its overlays, whichever are turned on. */
  senses(floats: Float32Array, shown: Record<Overlay, boolean>): void {
    for (let at = 0; at + OVERLAY_FLOATS <= floats.length; ) {
      const [kind, x = 0, z = 0, facingX = 0, facingZ = 0, angle = 0, sight, hearing, corners = 0] =
        floats.subarray(at, at + OVERLAY_FLOATS);
      const route = floats.subarray(at + OVERLAY_FLOATS, at + OVERLAY_FLOATS + corners * 2);
      const isSelected = kind === SELECTION;
      at += OVERLAY_FLOATS + route.length;
      if (sight && (isSelected || (shown.sight && kind === SENSES))) {
        this.sight(x, z, Math.atan2(facingZ, facingX), angle, sight);
        if (isSelected) this.fill(overlayColours.sight, 0.06);
        this.stroke(overlayColours.sight, isSelected ? 0.7 : 0.4);
      }
      if (hearing && (isSelected || (shown.hearing && kind === SENSES))) {
        this.circle(x, z, hearing * this.camera.scale);
        this.stroke(overlayColours.hearing, isSelected ? 0.8 : 0.45, 1, [4, 4]);
      }
      if (kind === SENSES && (sight || hearing)) {
        this.circle(x, z, Math.max(this.camera.scale * 0.3, 2) + 2.5);
        this.stroke(overlayColours[shown.sight ? "sight" : "hearing"], 0.8);
      }
      if (corners && (isSelected || (shown.routes && kind === ROUTE))) {
        this.line(route, [x, z]);
        this.stroke(
          isSelected ? SELECTED : overlayColours.routes,
          isSelected ? 0.85 : 0.28,
          isSelected ? 1.5 : 1,
        );
      }
    }
  }

  noises({ world, frame }: Scene): void {
    for (const {
      position: [x, , z],
      loudness,
      age,
    } of frame.noises) {
      const spent = Math.min(age / (world.noise_lifetime || 1), 1);
      const reach = USUAL_HEARING * loudness * this.camera.scale;
      this.circle(x, z, reach * Math.min(0.12 + age * 2, 1));
      this.fill(overlayColours.noises, 0.12 * (1 - spent));
      this.stroke(overlayColours.noises, 1 - spent * 0.9, 1.5);
      this.circle(x, z, 4);
      this.stroke(overlayColours.noises, 1 - spent * 0.6, 2);
    }
  }

  area([x0 = 0, z0 = 0, x1 = 0, z1 = 0]: number[], colour: string, alpha: number): void {
    this.context.beginPath();
    this.context.rect(
      ...this.place(x0, z0),
      (x1 - x0) * this.camera.scale,
      (z1 - z0) * this.camera.scale,
    );
    this.fill(colour, alpha);
  }

  waitingFills(fills: number[]): void {
    for (let at = 0; at < fills.length; at += 5)
      this.area(fills.slice(at, at + 4), fills[at + 4] ? "#6b7790" : "#151922", 1);
  }

  actors({ world, frame, members }: Scene): void {
    const { context } = this;
    const view = new DataView(members.buffer, members.byteOffset);
    const hasNames = world.populations.length <= MOST_NAMES;
    let first = 0;
    world.populations.forEach(({ is_actor, name, largest_radius }, nth) => {
      const live = frame.populations[nth]?.live ?? 0;
      first += live * MEMBER_BYTES;
      if (!is_actor || !live) return;
      const spot: Spot = [
        view.getFloat32(first - MEMBER_BYTES, true),
        view.getFloat32(first - MEMBER_BYTES + 4, true),
      ];
      const pixels = Math.max(largest_radius * this.camera.scale, 4) + 2;
      const [left, top] = this.place(...spot);
      this.circle(...spot, pixels);
      this.stroke(BRAINLESS, 1, 1.5);
      if (!hasNames) return;
      Object.assign(context, { strokeStyle: "#0e1015", fillStyle: BRAINLESS, lineWidth: 3 });
      context.strokeText(name, left, top - pixels - 5);
      context.fillText(name, left, top - pixels - 5);
    });
  }

  selection({ position: [x, , z], radius, target, destination }: Body): void {
    if (target) {
      this.line([target.position[0], target.position[2]], [x, z]);
      this.stroke("#ff6b6b", target.is_visible ? 0.9 : 0.45, 1.5, [2, 4]);
    }
    if (destination) {
      this.circle(destination[0], destination[2], 3);
      this.fill(SELECTED, 0.85);
    }
    this.circle(x, z, Math.max(radius * this.camera.scale, 3) + 4);
    this.stroke("#0e1015", 1, 5);
    this.stroke(SELECTED, 1, 2.5);
  }
}
