// Draws shaded squares, held points, groups and turns on the map.

import { HELD_POINT } from "../palette";
import type { Point } from "../protocol";
import type { Scene } from "../store";
import { isInView } from "../view/overlays";
import { OUTLINE, Painter } from "../view/painter";
import { GROUP_COLOUR, groupLines } from "./groups";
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

  private path(lines: Point[][]): void {
    this.context.beginPath();
    for (const line of lines)
      for (const [nth, [x, , z]] of line.entries())
        this.context[nth ? "lineTo" : "moveTo"](...this.place(x, z));
  }

  groups(current: Scene): void {
    for (const group of current.frame.groups) {
      if (group.status === "unformed" || !isInView(current, group.position)) continue;
      const { ways, crosses } = groupLines(current, group);
      this.path(crosses);
      this.stroke(GROUP_COLOUR, 0.9);
      this.path(ways);
      this.stroke(OUTLINE, 0.6, 4);
      this.stroke(GROUP_COLOUR, 1, group.is_selected ? 2.5 : 1.5);
    }
  }

  points(current: Scene): void {
    const shown = (current.frame.held_points ?? []).filter(({ point }) => isInView(current, point));
    this.path(shown.flatMap(heldPointLines));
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
      this.path(lines);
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
