// Draws what lies over the members: senses, routes, noises, messages, names and the selection.

import { drape } from "../level/rays";
import { materialColour } from "../materials";
import {
  BRAINLESS,
  contextColours,
  fieldColours,
  HELD_POINT,
  SELECTED,
  SUM,
  turnColours,
} from "../palette";
import { type Body, Cover, LABELS, MEMBER_BYTES, type Point } from "../protocol";
import type { Overlay, Scene } from "../store";
import type { Spot } from "./camera";
import { OUTLINE, Painter, TURN } from "./painter";

export const MOST_NAMES = 60;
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
  density: "#ff8f24",
  costs: "#d84fe0",
  influence: "#e8603c",
  points: HELD_POINT,
  turns: turnColours.going,
};

export const isInView = ({ level, ceiling }: Scene, point: Point) =>
  level?.isInView(point, ceiling) ?? true;

export const MESSAGE_COLOUR = "#5ef2e0";
const MOST_MESSAGE_NAMES = 8;

/** Those that were sent from the floors in view, the oldest and faintest first. */
export function shownMessages({ world, frame, level, ceiling }: Scene) {
  return frame.messages
    .flatMap(({ origin, ...rest }) =>
      origin && !(level && origin[1] > ceiling + level.rounding) ? [{ origin, ...rest }] : [],
    )
    .map((message, nth) => ({
      ...message,
      name: nth < MOST_MESSAGE_NAMES ? message.name : null,
      strength: 1 - 0.9 * Math.min(message.age / (world.noise_lifetime || 1), 1),
    }))
    .toReversed();
}

export function waitingFills({ frame: { waiting_fills: fills } }: Scene) {
  return Array.from({ length: fills.length / 7 }, (_, nth) => {
    const [x0 = 0, y0 = 0, z0 = 0, x1 = 0, y1 = 0, z1 = 0, material = 0] = fills.slice(
      nth * 7,
      nth * 7 + 7,
    );
    return { area: [x0, z0, x1, z1], low: y0, high: y1, material };
  });
}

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

  /** Starts a path of the legs that are on the floors in view, or else of the rest. */
  private legs(current: Scene, points: Point[], inView: boolean): void {
    let isJoined = false;
    this.context.beginPath();
    points.forEach((to, nth) => {
      const from = points[nth - 1];
      const isWanted = from !== undefined && isInView(current, to) === inView;
      if (isWanted && !isJoined) this.context.moveTo(...this.place(from[0], from[2]));
      if (isWanted) this.context.lineTo(...this.place(to[0], to[2]));
      isJoined = isWanted;
    });
  }

  private route(current: Scene, corners: Point[], isSelected: boolean): void {
    const points = drape(current.level, corners);
    this.legs(current, points, true);
    if (!isSelected) {
      this.stroke(overlayColours.routes, 0.28);
      return;
    }
    this.stroke(OUTLINE, 0.6, 4);
    this.stroke(SELECTED, 0.85, 1.5);
    this.legs(current, points, false);
    this.stroke(SELECTED, 0.5, 1.5, [3, 5]);
  }

  /** The selected member has all of its overlays, whichever are turned on. */
  senses(current: Scene, shown: Record<Overlay, boolean>): void {
    for (const { kind, position, facing, fieldOfView, sight, hearing, route } of current.overlays) {
      const [x, , z] = position;
      const isSelected = kind === "selected";
      if (sight && (isSelected || (shown.sight && kind === "senses"))) {
        this.sight(x, z, facing, fieldOfView, sight);
        if (isSelected) this.fill(overlayColours.sight, 0.06);
        this.stroke(overlayColours.sight, isSelected ? 0.7 : 0.4);
      }
      if (hearing && (isSelected || (shown.hearing && kind === "senses"))) {
        this.circle(x, z, hearing * this.camera.scale);
        this.stroke(overlayColours.hearing, isSelected ? 0.8 : 0.45, 1, [4, 4]);
      }
      if (kind === "senses" && (sight || hearing)) {
        this.circle(x, z, Math.max(this.camera.scale * 0.3, 2) + 2.5);
        this.stroke(overlayColours[shown.sight ? "sight" : "hearing"], 0.8);
      }
      if (route.length && (isSelected || shown.routes)) this.route(current, route, isSelected);
    }
  }

  noises({ world, frame, level, ceiling }: Scene): void {
    for (const {
      position: [x, y, z],
      loudness,
      age,
    } of frame.noises) {
      if (level && y > ceiling + level.rounding) continue;
      const spent = Math.min(age / (world.noise_lifetime || 1), 1);
      const reach = USUAL_HEARING * loudness * this.camera.scale;
      this.circle(x, z, reach * Math.min(0.12 + age * 2, 1));
      this.fill(overlayColours.noises, 0.12 * (1 - spent));
      this.stroke(overlayColours.noises, 1 - spent * 0.9, 1.5);
      this.circle(x, z, 4);
      this.stroke(overlayColours.noises, 1 - spent * 0.6, 2);
    }
  }

  messages(current: Scene): void {
    for (const { name, origin, about, range, strength } of shownMessages(current)) {
      const [x, , z] = origin;
      if (range) {
        this.circle(x, z, range * this.camera.scale);
        this.stroke(MESSAGE_COLOUR, strength * 0.7, 1, [6, 4]);
      }
      if (about) {
        this.line([about[0], about[2]], [x, z]);
        this.stroke(MESSAGE_COLOUR, strength, 1.5);
        this.circle(about[0], about[2], 3);
        this.fill(MESSAGE_COLOUR, strength);
      }
      const [left, top] = this.place(x, z);
      if (name) this.label(name, [left, top - 10], MESSAGE_COLOUR);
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

  waitingFills(current: Scene): void {
    for (const { area, low, material } of waitingFills(current))
      if (low <= current.ceiling)
        this.area(area, materialColour(current.world.materials, material), 1);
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
      const cover = Math.floor(view.getUint8(first - 2) / LABELS);
      if (cover === Cover.aboveCeiling) return;
      const spot: Spot = [
        view.getFloat32(first - MEMBER_BYTES, true),
        view.getFloat32(first - MEMBER_BYTES + 4, true),
      ];
      const pixels = Math.max(largest_radius * this.camera.scale, 4) + 2;
      const [left, top] = this.place(...spot);
      this.circle(...spot, pixels);
      this.stroke(BRAINLESS, 1, 1.5, cover === Cover.inView ? [] : [2, 3]);
      if (hasNames && index !== unnamed && cover === Cover.inView)
        this.label(name, [left, top - pixels - 5], BRAINLESS);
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
