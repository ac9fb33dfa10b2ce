// Draws what a game's `draw` emits.

import { OUTLINE, Painter } from "../view/painter";
import type { Graphic } from "./protocol";

const [DISC, RING, LINE, RECTANGLE, BAR, LABEL] = [0, 1, 2, 3, 4, 5];
/** Pixels. A label that would be smaller than the first is left out. */
const [LEAST_LABEL, LEAST_LEGIBLE, MOST_LABEL] = [5, 10, 40];

const css = (colour: number) => `#${colour.toString(16).padStart(8, "0")}`;

export class GraphicsPainter extends Painter {
  private rectangle(x0: number, z0: number, x1: number, z1: number): void {
    const { context, camera } = this;
    context.beginPath();
    context.rect(...this.place(x0, z0), (x1 - x0) * camera.scale, (z1 - z0) * camera.scale);
  }

  private bar([, colour, x, z, toX, toZ, share]: Graphic): void {
    const [left, right] = [Math.min(x, toX), Math.max(x, toX)];
    this.rectangle(left, z, right, toZ);
    this.stroke(OUTLINE, 0.8, 2);
    this.fill("#39414f", 1);
    this.rectangle(left, z, left + (right - left) * Math.min(Math.max(share, 0), 1), toZ);
    this.fill(css(colour), 1);
  }

  private text([, colour, x, z, , , height, text = ""]: Graphic): void {
    const { context } = this;
    const pixels = height * this.camera.scale;
    if (pixels < LEAST_LABEL) return;
    const size = Math.min(Math.max(pixels, LEAST_LEGIBLE), MOST_LABEL);
    context.save();
    context.font = `600 ${size}px Inter, system-ui, sans-serif`;
    context.textBaseline = "middle";
    this.label(text, this.place(x, z), css(colour));
    context.restore();
  }

  draw(graphics: Graphic[]): void {
    for (const graphic of graphics) {
      const [type, colour, x, z, toX, toZ, extent] = graphic;
      const pixels = Math.max(extent * this.camera.scale, 0);
      if (type === DISC || type === RING) this.circle(x, z, pixels);
      if (type === LINE) this.line([toX, toZ], [x, z]);
      if (type === RECTANGLE) this.rectangle(x, z, toX, toZ);
      if (type === DISC || type === RECTANGLE) this.fill(css(colour), 1);
      if (type === RING) this.stroke(css(colour), 1, 1.5);
      if (type === LINE) this.stroke(css(colour), 1, Math.max(pixels, 1));
      if (type === BAR) this.bar(graphic);
      if (type === LABEL) this.text(graphic);
    }
  }
}
