// Draws density and tolls on a level's floors, in the 3D view.

import { Batch } from "../air/batches";
import { common } from "../air/shaders";
import { channels } from "../palette";
import { Program, type Uniforms } from "../view/program";
import { type Layer, rowsByColour, Square } from "./squares";

const vertex = `${common}
layout(location = 0) in vec3 middle;
uniform float width;
void main() {
  vec3 point = middle + vec3(float(gl_VertexID & 1) - 0.5, 0, float(gl_VertexID >> 1) - 0.5) * width;
  // Brought forward, or a slope would hide half of it.
  gl_Position = toClip(point + normalize(eye - point) * (min(width * 0.5, 1.0) + 0.15));
}`;

const fragment = `#version 300 es
precision highp float;
uniform vec3 colour;
uniform float opacity;
out vec4 pixel;
void main() {
  pixel = vec4(colour, 1) * opacity;
}`;

export class SquareRenderer extends Batch {
  private readonly program = new Program(this.gl, vertex, fragment);
  private readonly fill = this.addBuffer([3], "instance");

  draw(layers: Layer[], view: Uniforms): void {
    const { gl } = this;
    gl.bindVertexArray(this.arrays);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    for (const layer of layers)
      for (const { colour, rows } of rowsByColour(layer)) {
        const { width, opacity, squares } = layer;
        this.program.use({ ...view, width, opacity, colour: channels(colour) });
        this.fill(Float32Array.from(rows.flatMap((row) => squares.point(row, Square.middle))));
        gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, rows.length);
      }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }
}
