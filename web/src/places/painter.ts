// Draws places and their queues on the map.

import type { Scene } from "../store";
import { Painter } from "../view/painter";
import { placeMarks, QUEUE_COLOUR, queueSpots } from "./marks";

/** Pixels a metre, below which the spots of a queue would only blur its members. */
const LEAST_SCALE = 10;

export class PlacePainter extends Painter {
  draw(current: Scene): void {
    const { scale } = this.camera;
    for (const [x, , z] of scale < LEAST_SCALE ? [] : queueSpots(current)) {
      this.circle(x, z, scale * 0.38);
      this.stroke(QUEUE_COLOUR, 0.5);
    }
    for (const { position, outline, colour, strength, label } of placeMarks(current)) {
      const [left, top] = this.place(position[0], position[2]);
      this.context.beginPath();
      for (const [x, , z] of outline) this.context.lineTo(...this.place(x, z));
      this.stroke(colour, strength, scale < LEAST_SCALE ? 1 : 2);
      if (label) this.label(label, [left, top - scale * 0.5 - 5], colour);
    }
  }
}
