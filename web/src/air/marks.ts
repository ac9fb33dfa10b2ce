// Draws what lies over the 3D view: noises, foci, and the selected member's ring and curve.

import { SELECTED, tierColours } from "../palette";
import type { Point } from "../protocol";
import type { Scene } from "../store";
import { camera } from "../view/camera";
import { overlayColours, USUAL_HEARING } from "../view/overlays";
import { OUTLINE, Painter, TURN } from "../view/painter";
import { selectedRow } from "./members";
import { type Lens, project } from "./orbit";
import { type Air, Approach, approachPoints, Focus, Phase, Pose } from "./protocol";
import { along } from "./vector";

const RING_POINTS = 48;
/** A bird whose radius is more pixels than this is picked out well enough by its outline. */
const RINGED_PIXELS = 5;

export class MarkPainter extends Painter {
  constructor(
    context: CanvasRenderingContext2D,
    private readonly view: Lens,
  ) {
    super(context, camera.peek());
  }

  /** It is broken where it passes behind the eye. */
  private path(points: Point[]): void {
    let isJoined = false;
    this.context.beginPath();
    for (const point of points) {
      const seen = project(this.view, point);
      if (seen && isJoined) this.context.lineTo(seen.left, seen.top);
      else if (seen) this.context.moveTo(seen.left, seen.top);
      isJoined = seen !== null;
    }
  }

  private spot(point: Point, pixels: number): void {
    const seen = project(this.view, point);
    this.context.beginPath();
    if (seen) this.context.arc(seen.left, seen.top, pixels, 0, TURN);
  }

  private levelRing(centre: Point, metres: number): void {
    this.path(
      Array.from({ length: RING_POINTS + 1 }, (_, nth) => {
        const angle = (nth / RING_POINTS) * TURN;
        return along(centre, [Math.cos(angle), 0, Math.sin(angle)], metres);
      }),
    );
  }

  /** The selected bird's curve shows through obstacles, as its outline does. */
  approach({ approaches }: Air): void {
    const row = approaches.map((row) => approaches.number(row, Approach.isSelected)).indexOf(1);
    if (row < 0) return;
    this.path(approachPoints(approaches, row));
    this.stroke(SELECTED, 0.9, 1.5, [5, 4]);
  }

  noises({ world, frame }: Scene): void {
    for (const { position, loudness, age } of frame.noises) {
      const spent = Math.min(age / (world.noise_lifetime || 1), 1);
      this.levelRing(position, USUAL_HEARING * loudness * Math.min(0.12 + age * 2, 1));
      this.fill(overlayColours.noises, 0.12 * (1 - spent));
      this.stroke(overlayColours.noises, 1 - spent * 0.9, 1.5);
      this.spot(position, 4);
      this.stroke(overlayColours.noises, 1 - spent * 0.6, 2);
    }
  }

  foci({ foci }: Air): void {
    for (const position of foci.map((row) => foci.point(row, Focus.position))) {
      const seen = project(this.view, position);
      this.spot(position, 5);
      this.stroke(OUTLINE, 1, 4);
      this.stroke(tierColours.near, 1, 2);
      if (seen) this.label("focus", [seen.left, seen.top - 10], tierColours.near);
    }
  }

  selection(current: Scene, air: Air): void {
    const row = selectedRow(current, air);
    if (row === null) return;
    const position = air.poses.point(row, Pose.position);
    const radius = air.poses.number(row, Pose.radius);
    const walks = air.poses.number(row, Pose.phase) === Phase.walks;
    const pixels = radius * (project(this.view, position)?.scale ?? 0);
    if (!walks && pixels > RINGED_PIXELS) return;
    if (walks && pixels > RINGED_PIXELS) this.levelRing(position, radius * 1.5);
    else this.spot(position, 10 + pixels * 2);
    this.stroke(OUTLINE, 0.7, 4);
    this.stroke(SELECTED, 1, 2);
  }
}
