// Draws what lies over the members: senses, routes, noises, names and the selection.

import { materialColour } from "../materials";
import { BRAINLESS, contextColours, fieldColours, SELECTED, SUM } from "../palette";
import { type Body, MEMBER_BYTES } from "../protocol";
import type { Overlay, Scene } from "../store";
import type { Spot } from "./camera";
import { OUTLINE, Painter, TURN } from "./painter";

const OVERLAY_FLOATS = 9;
const [ROUTE, SENSES, SELECTION] = [0, 1, 2];
const MOST_NAMES = 60;
/** Metres: a listener's usual range, at which a noise of loudness 1 is drawn. */
export const USUAL_HEARING = 10;

export const overlayColours: Record<Overlay, string> = {
  sight: "#7fe0a8",
  hearing: "#6cc6ff",
  routes: "#e9edf3",
  noises: "#ffb84d",
  fields: fieldColours.near,
  forces: SUM,
  context: contextColours.interest,
};

export class OverlayPainter extends Painter {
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
        if (isSelected) this.stroke(OUTLINE, 0.6, 4);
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

  waitingFills({ world, frame: { waiting_fills: fills } }: Scene): void {
    for (let at = 0; at < fills.length; at += 5)
      this.area(fills.slice(at, at + 4), materialColour(world.materials, fills[at + 4] ?? 0), 1);
  }

  /** `unnamed` is the index of one whose name would be in the way. */
  actors({ world, frame, members }: Scene, unnamed?: number): void {
    const view = new DataView(members.buffer, members.byteOffset);
    const hasNames = world.populations.length <= MOST_NAMES;
    let first = 0;
    world.populations.forEach(({ index, is_actor, name, largest_radius }, nth) => {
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
      if (hasNames && index !== unnamed) this.label(name, [left, top - pixels - 5], BRAINLESS);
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
    this.stroke(OUTLINE, 1, 5);
    this.stroke(SELECTED, 1, 2.5);
  }
}
