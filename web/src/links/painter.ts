// Draws doors and links on the map.

import { linkColours, SELECTED } from "../palette";
import type { Link } from "../protocol";
import type { Scene } from "../store";
import { isInView, MOST_NAMES } from "../view/overlays";
import { OUTLINE, Painter, TURN } from "../view/painter";
import { doorColour, doorLabel, footOf, isOpen, leavesOf } from "./shapes";

const END_PIXELS = 3.5;

export class LinkPainter extends Painter {
  /** One that is under the floor in view is only dotted. */
  doors(current: Scene): void {
    const leaves = leavesOf(current);
    for (const leaf of leaves) {
      const [left, top] = this.place(leaf.low[0], leaf.low[2]);
      const [right, bottom] = this.place(leaf.high[0], leaf.high[2]);
      const colour = doorColour(current, leaf);
      const isSeen = isInView(current, footOf(leaf));
      this.context.beginPath();
      this.context.rect(left, top, right - left, bottom - top);
      if (isSeen) this.fill(colour, isOpen(current, leaf) ? 0.15 : 0.85);
      this.stroke(colour, isSeen ? 1 : 0.6, 1.5, isSeen ? [] : [2, 3]);
      if (isSeen && leaves.length <= MOST_NAMES)
        this.label(doorLabel(current, leaf), [(left + right) / 2, top - 5], colour);
    }
  }

  private link({ from, to, two_way, teleports }: Link, colour: string, alpha: number): void {
    const { context } = this;
    const [start, end] = [this.place(from[0], from[2]), this.place(to[0], to[2])];
    const outlined = (dashes: number[]) => {
      this.stroke(OUTLINE, alpha * 0.7, 4, dashes);
      this.stroke(colour, alpha, 2, dashes);
    };
    this.line([to[0], to[2]], [from[0], from[2]]);
    outlined(teleports ? [4, 6] : []);
    context.beginPath();
    for (const [left, top] of two_way ? [start, end] : [start]) {
      context.moveTo(left + END_PIXELS, top);
      context.arc(left, top, END_PIXELS, 0, TURN);
    }
    // A drop has hardly any length from above, so the arrowhead keeps its own.
    const angle = Math.atan2(end[1] - start[1], end[0] - start[0]);
    const [right, down] = [Math.cos(angle) * 12, Math.sin(angle) * 12];
    const reach = Math.max(1, 14 / (Math.hypot(end[0] - start[0], end[1] - start[1]) || 14));
    const tip = [0, 1].map(
      (axis) => (start[axis] ?? 0) + ((end[axis] ?? 0) - (start[axis] ?? 0)) * reach,
    );
    if (!two_way) this.arrow([(tip[0] ?? 0) - right, (tip[1] ?? 0) - down], [right, down], 8);
    outlined([]);
  }

  /** One with neither end in view is dimmed, or left out if both are above the ceiling. */
  links(current: Scene): void {
    const { world, frame, level, ceiling } = current;
    const shut = new Set(frame.shut_links);
    world.links.forEach((link, nth) => {
      const { from, to } = link;
      if (level && Math.min(from[1], to[1]) > ceiling + level.rounding) return;
      const isSeen = isInView(current, from) || isInView(current, to);
      const own = shut.has(nth) ? linkColours.shutLink : linkColours.link;
      const colour = nth === frame.member?.body?.link ? SELECTED : own;
      const [left, top] = this.place((from[0] + to[0]) / 2, (from[2] + to[2]) / 2);
      this.link(link, colour, isSeen ? 1 : 0.3);
      if (isSeen && world.links.length <= MOST_NAMES)
        this.label(link.kind, [left, top - 12], colour);
    });
  }
}
