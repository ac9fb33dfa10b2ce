// The selected member's forces, or its context maps. Both keep their size at any zoom.

import { colourAt, contextColours, SELECTED, SUM } from "../palette";
import type { Body, ContextMaps, Point, Steering } from "../protocol";
import type { Spot } from "./camera";
import { OUTLINE, Painter, TURN } from "./painter";

/** In pixels. */
const LONGEST_FORCE = 110;
const LONGEST_BAR = 56;
const LEAST_RING = 26;
const LINE = 13;
/** m/s²: forces are drawn to the scale of the largest, or of this, so that slight ones look it. */
const LEAST_FULL_FORCE = 2;

const along = ([left, top]: Spot, angle: number, pixels: number): Spot => [
  left + Math.cos(angle) * pixels,
  top + Math.sin(angle) * pixels,
];
const sizeOf = ([x, , z]: Point) => Math.hypot(x, z);
const angleOf = ([x, , z]: Point) => Math.atan2(z, x);

export class SteeringPainter extends Painter {
  private readonly labels: { middle: Spot; width: number }[] = [];

  draw(body: Body, steering: Steering): void {
    if (steering.context) this.maps(body, steering.context);
    else this.forces(body, steering);
  }

  /** Pixels from its middle to just outside the selection's ring. */
  private rim({ radius }: Body): number {
    return Math.max(radius * this.camera.scale, 3) + 6;
  }

  private boldArrow(
    from: Spot,
    angle: number,
    pixels: number,
    colour: string,
    width: number,
  ): void {
    this.context.beginPath();
    this.arrow(from, along([0, 0], angle, pixels), 8);
    this.stroke(OUTLINE, 0.8, width + 2.5);
    this.stroke(colour, 1, width);
  }

  /** Just beyond an arrow's tip, and moved up or down until it is clear of earlier ones. */
  private name(text: string, tip: Spot, angle: number, colour: string): void {
    const { width } = this.context.measureText(text);
    const left = tip[0] + Math.cos(angle) * (width / 2 + 6);
    let top = tip[1] + Math.sin(angle) * 11;
    const overlaps = ({ middle: [x, y], width: other }: (typeof this.labels)[number]) =>
      Math.abs(x - left) < (width + other) / 2 + 4 && Math.abs(y - top) < LINE;
    while (this.labels.some(overlaps)) top += Math.sin(angle) < 0 ? -2 : 2;
    this.labels.push({ middle: [left, top], width });
    this.label(text, [left, top + 4], colour);
  }

  private forces(body: Body, steering: Steering): void {
    const middle = this.place(body.position[0], body.position[2]);
    const rim = this.rim(body);
    // The sum is broad and lies underneath, since it often coincides with one behaviour.
    const all = [
      { name: "sum", force: steering.force, colour: SUM, width: 4.5 },
      ...steering.behaviours.flatMap(({ name, force }, nth) =>
        force ? [{ name, force, colour: colourAt(nth), width: 2 }] : [],
      ),
    ].filter(({ force }) => sizeOf(force) >= 0.005);
    const full = Math.max(LEAST_FULL_FORCE, ...all.map(({ force }) => sizeOf(force)));
    const pixelsOf = (force: Point) => (sizeOf(force) / full) * LONGEST_FORCE;
    for (const { force, colour, width } of all)
      this.boldArrow(
        along(middle, angleOf(force), rim),
        angleOf(force),
        pixelsOf(force),
        colour,
        width,
      );
    for (const { name, force, colour } of all) {
      const tip = along(middle, angleOf(force), rim + pixelsOf(force));
      this.name(`${name} ${sizeOf(force).toFixed(2)}`, tip, angleOf(force), colour);
    }
  }

  private wedge(middle: Spot, from: number, to: number, inner: number, outer: number): void {
    this.context.beginPath();
    this.context.arc(...middle, outer, from, to);
    this.context.arc(...middle, inner, to, from, true);
    this.context.closePath();
  }

  /** Each heading has two bars on a ring: interest, and clockwise of that, danger. */
  private maps(body: Body, { interest, danger, masked, choice }: ContextMaps): void {
    const middle = this.place(body.position[0], body.position[2]);
    const ring = Math.max(this.rim(body) + 8, LEAST_RING);
    const step = TURN / interest.length;
    const half = step * 0.36;
    this.wedge(middle, 0, TURN, ring - 6, ring + LONGEST_BAR + 4);
    this.fill(OUTLINE, 0.62);
    const bar = (from: number, values: number[], heading: number, colour: string) => {
      const share = (values[heading] ?? 0) / Math.max(1, ...values);
      this.wedge(middle, from, from + half, ring, ring + share * LONGEST_BAR);
      this.fill(colour, 0.9);
    };
    masked.forEach((isMasked, heading) => {
      const angle = heading * step;
      bar(angle - half, interest, heading, contextColours[isMasked ? "masked" : "interest"]);
      bar(angle, danger, heading, contextColours.danger);
      this.wedge(middle, angle - half, angle + half, ring - 5, ring - 2);
      this.fill(contextColours[isMasked ? "danger" : "interest"], 1);
    });
    if (!choice) return;
    const angle = angleOf(choice.velocity);
    this.boldArrow(along(middle, angle, ring), angle, LONGEST_BAR + 20, SELECTED, 2.5);
  }
}
