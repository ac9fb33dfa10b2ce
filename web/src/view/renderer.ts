// Draws the terrain, a field's shading and the members with WebGL2.

import { materialTexels, paintFloors } from "../level/floor_paint";
import { drawPlan } from "../level/plan";
import { materialColour } from "../materials";
import { channels, labelColour, palette } from "../palette";
import { type GroundMap, MEMBER_BYTES } from "../protocol";
import type { Scene } from "../store";
import { type Camera, contourMetres } from "./camera";
import { Program } from "./program";
import {
  fieldFragment,
  memberFragment,
  memberVertex,
  terrainFragment,
  terrainVertex,
} from "./shaders";

/** Pixels a metre, below which members are specks. */
const AFAR = 2;
/** Texture units. */
const [TERRAIN, FIELD] = [0, 1];

export class Renderer {
  private readonly terrain: Program;
  private readonly field: Program;
  private readonly members: Program;
  private readonly memberArrays: WebGLVertexArrayObject;
  private readonly largestTexture: number;
  private uploaded: Partial<Scene> & { byIsland?: boolean } = {};
  private floorPaint: Uint32Array = new Uint32Array();

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.terrain = new Program(gl, terrainVertex, terrainFragment);
    this.field = new Program(gl, terrainVertex, fieldFragment);
    this.members = new Program(gl, memberVertex, memberFragment);
    this.largestTexture = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    this.memberArrays = gl.createVertexArray();
    gl.bindVertexArray(this.memberArrays);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, MEMBER_BYTES, 0);
    gl.vertexAttribPointer(1, 2, gl.BYTE, true, MEMBER_BYTES, 8);
    gl.vertexAttribPointer(2, 2, gl.UNSIGNED_BYTE, false, MEMBER_BYTES, 10);
    for (const attribute of [0, 1, 2]) gl.enableVertexAttribArray(attribute);
    for (const unit of [TERRAIN, FIELD]) {
      const filter = unit === TERRAIN ? gl.LINEAR : gl.NEAREST;
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    }
    this.field.bindSampler("samples", FIELD);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** A map wider than any texture keeps every second cell, or every third. */
  private uploadTerrain(map: GroundMap, texelAt: (cell: number) => number | undefined): void {
    const { gl } = this;
    const stride = Math.ceil(Math.max(map.width, map.depth) / this.largestTexture);
    const width = Math.ceil(map.width / stride);
    const depth = Math.ceil(map.depth / stride);
    const texels = new Uint32Array(width * depth);
    for (let row = 0; row < depth; row++)
      for (let column = 0; column < width; column++)
        texels[row * width + column] = texelAt((row * map.width + column) * stride) ?? 0;
    const data = new Uint8Array(texels.buffer);
    gl.activeTexture(gl.TEXTURE0 + TERRAIN);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, depth, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
  }

  private drawOverMap(program: Program, map: GroundMap, camera: Camera): void {
    const { gl } = this;
    const [toX, toZ] = [(camera.scale * 2) / camera.width, (camera.scale * -2) / camera.height];
    program.use({
      corner: [(map.x - camera.x) * toX, (map.z - camera.z) * toZ],
      extent: [map.width * map.cell_size * toX, map.depth * map.cell_size * toZ],
      cells: [map.width, map.depth],
      cellPixels: map.cell_size * camera.scale * devicePixelRatio,
    });
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  private updateTerrain(
    map: GroundMap,
    { world, level, terrain, ceiling }: Scene,
    byIsland: boolean,
  ): void {
    const { materials } = world;
    const old = this.uploaded;
    const isRepainted = terrain !== old.terrain || world !== old.world || byIsland !== old.byIsland;
    if (level && isRepainted) this.floorPaint = paintFloors(level, terrain, materials, byIsland);
    if (level && (isRepainted || ceiling !== old.ceiling)) {
      const plan = drawPlan(level, this.floorPaint, ceiling);
      this.uploadTerrain(map, (cell) => plan[cell]);
    } else if (isRepainted) {
      const texels = materialTexels(materials, materialColour);
      this.uploadTerrain(map, (cell) => texels[terrain[cell] ?? 0]);
    }
  }

  private drawTerrain(map: GroundMap, camera: Camera): void {
    this.gl.disable(this.gl.BLEND);
    this.drawOverMap(this.terrain, map, camera);
  }

  private drawField(map: GroundMap, { frame, fieldSamples }: Scene, camera: Camera): void {
    const { gl } = this;
    if (!frame.field_window || !fieldSamples.length) return;
    const { x, z, spacing, columns, rows } = frame.field_window;
    if (fieldSamples !== this.uploaded.fieldSamples) {
      const words = new Uint32Array(
        fieldSamples.buffer,
        fieldSamples.byteOffset,
        fieldSamples.length / 4,
      );
      gl.activeTexture(gl.TEXTURE0 + FIELD);
      gl.texImage2D(
        gl.TEXTURE_2D,
        0,
        gl.RG32UI,
        columns,
        rows,
        0,
        gl.RG_INTEGER,
        gl.UNSIGNED_INT,
        words,
      );
    }
    this.field.use({
      firstSample: [(x - map.x) / map.cell_size, (z - map.z) / map.cell_size],
      sampleCells: spacing / map.cell_size,
      cellMetres: map.cell_size,
      contourMetres: contourMetres(map, camera),
      farMetres: (Math.max(map.width, map.depth) * map.cell_size) / 4,
    });
    gl.enable(gl.BLEND);
    this.drawOverMap(this.field, map, camera);
  }

  private drawMembers({ world, frame, members }: Scene, camera: Camera): void {
    const { gl } = this;
    // From afar a few members must still be seen, and very many must not hide the map.
    const leastPixels = members.length / MEMBER_BYTES > 20000 && camera.scale < AFAR ? 0.6 : 1.8;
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

  draw(scene: Scene, camera: Camera, byIsland: boolean): void {
    const { gl } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    if (scene.world.map) gl.clearColor(0.055, 0.063, 0.082, 1);
    else gl.clearColor(0.114, 0.133, 0.169, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    if (scene.world.map) this.updateTerrain(scene.world.map, scene, byIsland);
    if (scene.world.map) this.drawTerrain(scene.world.map, camera);
    // From afar a crowd would hide the field, so there the field lies over it.
    const isFieldOnTop = camera.scale < AFAR;
    if (isFieldOnTop) this.drawMembers(scene, camera);
    if (scene.world.map) this.drawField(scene.world.map, scene, camera);
    if (!isFieldOnTop) this.drawMembers(scene, camera);
    this.uploaded = { ...scene, byIsland };
  }
}
