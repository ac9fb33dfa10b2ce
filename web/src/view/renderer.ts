// Draws the terrain and the members with WebGL2.

import { labelColour, palette } from "../palette";
import { type GroundMap, MEMBER_BYTES } from "../protocol";
import type { Scene } from "../store";
import type { Camera } from "./camera";
import { memberFragment, memberVertex, terrainFragment, terrainVertex } from "./shaders";

class Program {
  private readonly program: WebGLProgram;
  private readonly places = new Map<string, WebGLUniformLocation | null>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    vertex: string,
    fragment: string,
  ) {
    this.program = gl.createProgram();
    for (const [kind, source] of [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ] as const) {
      const shader = gl.createShader(kind);
      if (!shader) continue;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
  }

  /** A list longer than two is of vec3s. */
  use(uniforms: Record<string, number | number[]>): void {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      if (!this.places.has(name)) this.places.set(name, gl.getUniformLocation(this.program, name));
      const place = this.places.get(name) ?? null;
      if (typeof value === "number") gl.uniform1f(place, value);
      else if (value.length === 2) gl.uniform2fv(place, value);
      else gl.uniform3fv(place, value);
    }
  }
}

const channels = (colour: string) =>
  [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);

export class Renderer {
  private readonly terrain: Program;
  private readonly members: Program;
  private readonly memberArrays: WebGLVertexArrayObject;
  private readonly largestTexture: number;
  private uploaded: Partial<Scene> = {};

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.terrain = new Program(gl, terrainVertex, terrainFragment);
    this.members = new Program(gl, memberVertex, memberFragment);
    this.largestTexture = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    this.memberArrays = gl.createVertexArray();
    gl.bindVertexArray(this.memberArrays);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, MEMBER_BYTES, 0);
    gl.vertexAttribPointer(1, 2, gl.BYTE, true, MEMBER_BYTES, 8);
    gl.vertexAttribPointer(2, 2, gl.UNSIGNED_BYTE, false, MEMBER_BYTES, 10);
    for (const attribute of [0, 1, 2]) gl.enableVertexAttribArray(attribute);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** A map wider than any texture keeps every second cell, or every third. */
  private uploadTerrain(map: GroundMap, cells: Uint8Array): void {
    const { gl } = this;
    const stride = Math.ceil(Math.max(map.width, map.depth) / this.largestTexture);
    const width = Math.ceil(map.width / stride);
    const depth = Math.ceil(map.depth / stride);
    const texels = new Uint8Array(width * depth);
    for (let row = 0; row < depth; row++)
      for (let column = 0; column < width; column++)
        texels[row * width + column] = cells[(row * map.width + column) * stride] ? 255 : 0;
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, width, depth, 0, gl.RED, gl.UNSIGNED_BYTE, texels);
  }

  private drawTerrain(map: GroundMap, cells: Uint8Array, camera: Camera): void {
    const { gl } = this;
    const [toX, toZ] = [(camera.scale * 2) / camera.width, (camera.scale * -2) / camera.height];
    if (cells !== this.uploaded.terrain) this.uploadTerrain(map, cells);
    this.terrain.use({
      corner: [(map.x - camera.x) * toX, (map.z - camera.z) * toZ],
      extent: [map.width * map.cell_size * toX, map.depth * map.cell_size * toZ],
      cells: [map.width, map.depth],
      cellPixels: map.cell_size * camera.scale * devicePixelRatio,
    });
    gl.disable(gl.BLEND);
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  private drawMembers({ world, frame, members }: Scene, camera: Camera): void {
    const { gl } = this;
    // From afar a few members must still be seen, and very many must not hide the map.
    const leastPixels = members.length / MEMBER_BYTES > 20000 && camera.scale < 2 ? 0.6 : 1.8;
    gl.enable(gl.BLEND);
    gl.bindVertexArray(this.memberArrays);
    if (members !== this.uploaded.members) gl.bufferData(gl.ARRAY_BUFFER, members, gl.STREAM_DRAW);
    this.members.use({
      centre: [camera.x, camera.z],
      toClip: [(camera.scale * 2) / camera.width, (camera.scale * -2) / camera.height],
    });
    let first = 0;
    world.populations.forEach((population, nth) => {
      const count = frame.populations[nth]?.live ?? 0;
      this.members.use({
        largestPixels: population.largest_radius * camera.scale * devicePixelRatio,
        leastPixels: (population.is_actor ? 4 : leastPixels) * devicePixelRatio,
        palette: palette.flatMap((_, label) => channels(labelColour(world, population, label))),
      });
      gl.drawArrays(gl.POINTS, first, count);
      first += count;
    });
  }

  draw(scene: Scene, camera: Camera): void {
    const { gl } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    if (scene.world.map) gl.clearColor(0.055, 0.063, 0.082, 1);
    else gl.clearColor(0.114, 0.133, 0.169, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    if (scene.world.map) this.drawTerrain(scene.world.map, scene.terrain, camera);
    this.drawMembers(scene, camera);
    this.uploaded = scene;
  }
}
