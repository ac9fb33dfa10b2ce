// A field's directions, up close. Its shading is the renderer's.

import { fieldColours } from "../palette";
import { FIELD_SAMPLE_BYTES, FieldMark } from "../protocol";
import type { Scene } from "../store";
import { Painter } from "./painter";

/** In pixels. With smaller cells, an arrow would stand for too many of them. */
const LEAST_CELL = 5;
const LEAST_GAP = 20;
const LONGEST = 26;

const arrowColours = [
  [FieldMark.sound, fieldColours.arrow],
  [FieldMark.stale, fieldColours.stale],
  [FieldMark.dig, fieldColours.dig],
] as const;

export class FieldPainter extends Painter {
  arrows({ world: { map }, frame, fieldSamples }: Scene): void {
    const { scale } = this.camera;
    if (!map || !frame.field_window || map.cell_size * scale < LEAST_CELL) return;
    const { x, z, spacing, columns, rows } = frame.field_window;
    const bytes = new Int8Array(fieldSamples.buffer, fieldSamples.byteOffset, fieldSamples.length);
    const every = Math.ceil(LEAST_GAP / (spacing * scale));
    const length = Math.min(every * spacing * scale * 0.6, LONGEST);
    // Counted from the map's corner, so that the same samples keep their arrows in a pan.
    const firstOf = (metres: number) =>
      (every - (Math.floor(metres / spacing + 0.01) % every)) % every;
    for (const [mark, colour] of arrowColours) {
      this.context.beginPath();
      for (let row = firstOf(z - map.z); row < rows; row += every)
        for (let column = firstOf(x - map.x); column < columns; column += every) {
          const at = (row * columns + column) * FIELD_SAMPLE_BYTES;
          const right = ((bytes[at + 4] ?? 0) / 127) * length;
          const down = ((bytes[at + 5] ?? 0) / 127) * length;
          if (bytes[at + 6] !== mark || !(right || down)) continue;
          const [left, top] = this.place(x + column * spacing, z + row * spacing);
          this.arrow([left - right / 2, top - down / 2], [right, down], length * 0.33);
        }
      this.stroke(colour, mark === FieldMark.sound ? 0.6 : 0.95);
    }
  }
}
