// Draws shaded squares, held points and turns on the map.

import { HELD_POINT } from "../palette";
import type { Scene } from "../store";
import { isInView } from "../view/overlays";
import { OUTLINE, Painter } from "../view/painter";
import { heldPointLines } from "./points";
import { LEAST_SPOT, spotMark } from "./spots";
import { rowsByColour, Square } from "./squares";
import { turnMarks } from "./turns";

export class CrowdPainter extends Painter {
  /** They lie over the members, since a dense crowd hides the ground. */
  squares({ layers }: Scene): void {
    for (const layer of layers) {
      const half = layer.width / 2;
      // Edges are on whole pixels, or neighbours would have seams.
      const corner = (x: number, z: number) => this.place(x, z).map(Math.round);
      for (const { colour, rows } of rowsByColour(layer)) {
        Object.assign(this.context, { fillStyle: colour, globalAlpha: layer.opacity });
        for (const row of rows) {
          const [x, , z] = layer.squares.point(row, Square.middle);
          const [left = 0, top = 0] = corner(x - half, z - half);
          const [right = 0, bottom = 0] = corner(x + half, z + half);
          this.context.fillRect(left, top, right - left, bottom - top);
        }
      }
    }
  }

  points(current: Scene): void {
    this.context.beginPath();
    for (const held of current.frame.held_points ?? [])
      for (const line of isInView(current, held.point) ? heldPointLines(held) : [])
        for (const [nth, [x, , z]] of line.entries())
          this.context[nth ? "lineTo" : "moveTo"](...this.place(x, z));
    this.stroke(HELD_POINT, 0.8, 1.25);
  }

  spots(current: Scene): void {
    for (const spot of current.frame.spots) {
      if (spot.radius * this.camera.scale < LEAST_SPOT || !isInView(current, spot.at)) continue;
      const { colour, metres, alpha, width } = spotMark(spot);
      const [x, , z] = spot.at;
      this.circle(x, z, metres * this.camera.scale);
      this.stroke(colour, alpha, width);
      if (spot.phase !== "closing") continue;
      this.line([spot.member[0], spot.member[2]], [x, z]);
      this.stroke(colour, 1, 1.5);
    }
  }

  turns(current: Scene): void {
    const marks = current.frame.turns
      .filter(({ points }) => points.some((point) => isInView(current, point)))
      .flatMap((turn) => turnMarks(turn, this.camera.scale));
    for (const { colour, lines } of marks) {
      this.context.beginPath();
      for (const line of lines)
        for (const [nth, [x, , z]] of line.entries())
          this.context[nth ? "lineTo" : "moveTo"](...this.place(x, z));
      this.stroke(OUTLINE, 0.9, 6);
      this.stroke(colour, 1, 3);
    }
    for (const { colour, label } of marks)
      if (label)
        this.label(
          label.text,
          this.place(label.at[0], label.at[2] + 4 / this.camera.scale),
          colour,
        );
  }
}
