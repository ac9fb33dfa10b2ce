// The buffers of what the 3D view has many of. Each is drawn in one call, with the program in use.

import type { Point } from "../protocol";
import { BIRD_VERTEX_FLOATS, birdMesh } from "./bird_mesh";
import { Pose, type Table } from "./protocol";
import { solidMesh } from "./solid_mesh";
import type { Solid } from "./solids";

const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;

export class Batch {
  protected count = 0;
  private attributes = 0;
  protected readonly arrays: WebGLVertexArrayObject;

  constructor(protected readonly gl: WebGL2RenderingContext) {
    this.arrays = gl.createVertexArray();
  }

  /** Adds a buffer that feeds the next attributes, of these sizes. Returns what fills it. */
  protected addBuffer(sizes: number[], each: "vertex" | "instance") {
    const { gl } = this;
    const buffer = gl.createBuffer();
    const stride = sizes.reduce((sum, size) => sum + size) * FLOAT_BYTES;
    let offset = 0;
    gl.bindVertexArray(this.arrays);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (const size of sizes) {
      gl.enableVertexAttribArray(this.attributes);
      gl.vertexAttribPointer(this.attributes, size, gl.FLOAT, false, stride, offset);
      gl.vertexAttribDivisor(this.attributes++, each === "instance" ? 1 : 0);
      offset += size * FLOAT_BYTES;
    }
    return (floats: Float32Array) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, floats, gl.DYNAMIC_DRAW);
    };
  }
}

export class SolidBatch extends Batch {
  private readonly indexCount: number;
  private readonly fill: (floats: Float32Array) => void;

  constructor(gl: WebGL2RenderingContext) {
    super(gl);
    const { vertices, indices } = solidMesh();
    this.addBuffer([3, 3], "vertex")(Float32Array.from(vertices));
    this.fill = this.addBuffer([4, 3, 3, 3, 3, 3], "instance");
    this.indexCount = indices.length;
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint16Array.from(indices), gl.STATIC_DRAW);
  }

  set(solids: Solid[]): void {
    const floatsOf = ({ centre, radius, xAxis, yAxis, extent, colour, topColour }: Solid) =>
      [centre, radius, xAxis, yAxis, extent, colour, topColour].flat();
    this.count = solids.length;
    this.fill(Float32Array.from(solids.flatMap(floatsOf)));
  }

  draw(): void {
    const { gl } = this;
    gl.bindVertexArray(this.arrays);
    gl.enable(gl.CULL_FACE);
    gl.drawElementsInstanced(gl.TRIANGLES, this.indexCount, gl.UNSIGNED_SHORT, 0, this.count);
    gl.disable(gl.CULL_FACE);
  }
}

export class BirdBatch extends Batch {
  private readonly vertexCount: number;
  private readonly fillPoses: (floats: Float32Array) => void;
  private readonly fillColours: (floats: Float32Array) => void;

  constructor(gl: WebGL2RenderingContext) {
    super(gl);
    const mesh = birdMesh();
    this.vertexCount = mesh.length / BIRD_VERTEX_FLOATS;
    this.addBuffer([3, 3, 2], "vertex")(Float32Array.from(mesh));
    this.fillPoses = this.addBuffer([4, 4, 4, 4], "instance");
    this.fillColours = this.addBuffer([3], "instance");
  }

  /** Takes the rows from `first` to just before `end`. */
  set(poses: Table, colours: Float32Array, first: number, end: number): void {
    this.count = end - first;
    this.fillPoses(poses.floats.subarray(first * Pose.floats, end * Pose.floats));
    this.fillColours(colours.subarray(first * 3, end * 3));
  }

  draw(): void {
    this.gl.bindVertexArray(this.arrays);
    if (this.count) this.gl.drawArraysInstanced(this.gl.TRIANGLES, 0, this.vertexCount, this.count);
  }
}

/** It takes every member, and its shader leaves out those who fly. */
export class WalkerBatch extends Batch {
  private readonly fillPoses = this.addBuffer([4, 4, 4, 4], "instance");
  private readonly fillColours = this.addBuffer([3], "instance");

  set(poses: Table, colours: Float32Array): void {
    this.count = poses.count;
    this.fillPoses(poses.floats);
    this.fillColours(colours);
  }

  draw(): void {
    this.gl.bindVertexArray(this.arrays);
    if (this.count) this.gl.drawArraysInstanced(this.gl.TRIANGLE_STRIP, 0, 4, this.count);
  }
}

export class ArrowBatch extends Batch {
  private readonly fill = this.addBuffer([3, 2, 2], "instance");

  draw(arrows: Table): void {
    this.fill(arrows.floats);
    this.gl.bindVertexArray(this.arrays);
    if (arrows.count) this.gl.drawArraysInstanced(this.gl.TRIANGLE_STRIP, 0, 4, arrows.count);
  }
}

export class PerchBatch extends Batch {
  private readonly fill = this.addBuffer([4], "vertex");

  draw(perches: Table): void {
    this.fill(perches.floats);
    this.gl.bindVertexArray(this.arrays);
    if (perches.count) this.gl.drawArrays(this.gl.POINTS, 0, perches.count);
  }
}

export class CurveBatch extends Batch {
  private readonly fill = this.addBuffer([3, 3], "instance");

  draw(curves: Point[][]): void {
    const stretches = curves.flatMap((points) =>
      points.slice(1).map((to, nth) => [points[nth] ?? to, to]),
    );
    this.fill(Float32Array.from(stretches.flat(2)));
    this.gl.bindVertexArray(this.arrays);
    if (stretches.length)
      this.gl.drawArraysInstanced(this.gl.TRIANGLE_STRIP, 0, 4, stretches.length);
  }
}
