// The strokes that every overlay is made of.

import type { Camera, Spot } from "./camera";

export const TURN = Math.PI * 2;
export const OUTLINE = "#0e1015";

export function startPainting(context: CanvasRenderingContext2D, camera: Camera): void {
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, camera.width, camera.height);
  // Chromium goes on showing the last picture if a frame only clears.
  context.fillStyle = "rgb(0 0 0 / 1%)";
  context.fillRect(0, 0, 1, 1);
  context.lineJoin = "round";
  context.font = "600 11px Inter, system-ui, sans-serif";
  context.textAlign = "center";
}

export class Painter {
  constructor(
    protected readonly context: CanvasRenderingContext2D,
    protected readonly camera: Camera,
  ) {}

  protected place(x: number, z: number): Spot {
    const { camera } = this;
    return [
      (x - camera.x) * camera.scale + camera.width / 2,
      (z - camera.z) * camera.scale + camera.height / 2,
    ];
  }

  protected stroke(colour: string, alpha: number, width = 1, dashes: number[] = []): void {
    Object.assign(this.context, { strokeStyle: colour, globalAlpha: alpha, lineWidth: width });
    this.context.setLineDash(dashes);
    this.context.stroke();
  }

  protected circle(x: number, z: number, pixels: number): void {
    this.context.beginPath();
    this.context.arc(...this.place(x, z), pixels, 0, TURN);
  }

  protected fill(colour: string, alpha: number): void {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha });
    this.context.fill();
  }

  protected line(points: ArrayLike<number>, from: Spot): void {
    this.context.beginPath();
    this.context.moveTo(...this.place(...from));
    for (let at = 0; at < points.length; at += 2)
      this.context.lineTo(...this.place(points[at] ?? 0, points[at + 1] ?? 0));
  }

  /** Adds an arrow to the path. All is in pixels. */
  protected arrow([left, top]: Spot, [right, down]: Spot, head: number): void {
    const { context } = this;
    const share = Math.min(head / Math.hypot(right, down), 0.6);
    const [x, y, backX, backY] = [left + right, top + down, right * share, down * share];
    context.moveTo(left, top);
    context.lineTo(x, y);
    context.moveTo(x - backX - backY * 0.55, y - backY + backX * 0.55);
    context.lineTo(x, y);
    context.lineTo(x - backX + backY * 0.55, y - backY - backX * 0.55);
  }

  /** Outlined, so that it can be read over a crowd. The place is in pixels. */
  protected label(text: string, [left, top]: Spot, colour: string): void {
    const { context } = this;
    Object.assign(context, {
      strokeStyle: OUTLINE,
      fillStyle: colour,
      lineWidth: 3,
      globalAlpha: 1,
    });
    context.setLineDash([]);
    context.strokeText(text, left, top);
    context.fillText(text, left, top);
  }
}
