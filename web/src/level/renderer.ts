// Draws a level in the 3D view: its solids, its floors' colours, its doors, and what edits have built on it.

import { Batch } from "../air/batches";
import { doorColour, isOpen, leavesOf } from "../links/shapes";
import { channels, levelColours } from "../palette";
import type { Scene } from "../store";
import { Program, type Uniforms } from "../view/program";
import { BOX_FLOATS, blockBoxes, solidBoxes, toleranceOf } from "./boxes";
import { floorColour, paintFloors } from "./floor_paint";
import type { Level } from "./level";
import { boxFragment, boxShadowFragment, boxVertex, CAP } from "./shaders";

/** In the order of their texture units, which come after the shadow map's. */
const LISTS = ["firstFloors", "floorWords", "floorPaint"] as const;

/** For each corner of each face: its place, the face's number, and its normal. */
function boxMesh(): number[] {
  return [0, 1, 2, 3, 4, 5, CAP].flatMap((face) => {
    const [axis, way] = face === CAP ? [1, 1] : [face >> 1, face % 2 ? 1 : -1];
    return [0, 1, 2, 3].flatMap((corner) => {
      const [place, normal] = [
        [0, 0, 0],
        [0, 0, 0],
      ] as [number[], number[]];
      place[axis] = normal[axis] = way;
      place[(axis + 1) % 3] = (corner % 2 ? 1 : -1) * way;
      place[(axis + 2) % 3] = corner < 2 ? -1 : 1;
      return [place[0] ?? 0, ((place[1] ?? 0) + 1) / 2, place[2] ?? 0, face, ...normal];
    });
  });
}

class BoxBatch extends Batch {
  private readonly fillShapes: (floats: Float32Array) => void;
  private readonly indices = [0, 1, 2, 3, 4, 5, CAP].flatMap((face) =>
    [0, 1, 2, 2, 1, 3].map((corner) => face * 4 + corner),
  );

  constructor(gl: WebGL2RenderingContext) {
    super(gl);
    this.addBuffer([4, 3], "vertex")(Float32Array.from(boxMesh()));
    this.fillShapes = this.addBuffer([4, 3, 3, 3], "instance");
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint16Array.from(this.indices), gl.STATIC_DRAW);
  }

  /** `colours` is by the boxes' kinds. */
  set(boxes: Float32Array, colours: string[]): void {
    const tints = colours.map(channels);
    const shape = BOX_FLOATS - 1;
    this.count = boxes.length / BOX_FLOATS;
    const floats = new Float32Array(this.count * (shape + 3));
    for (let box = 0, from = 0; box < this.count; box++, from += BOX_FLOATS) {
      floats.set(boxes.subarray(from, from + shape), box * (shape + 3));
      floats.set(tints[boxes[from + shape] ?? 0] ?? [], box * (shape + 3) + shape);
    }
    this.fillShapes(floats);
  }

  draw(): void {
    const { gl, count, indices } = this;
    gl.bindVertexArray(this.arrays);
    gl.enable(gl.CULL_FACE);
    if (count) gl.drawElementsInstanced(gl.TRIANGLES, indices.length, gl.UNSIGNED_SHORT, 0, count);
    gl.disable(gl.CULL_FACE);
  }
}

/** They outlast a visit to the map, since a large level takes a while to merge. */
const merged = new WeakMap<Level, Float32Array>();

export class LevelRenderer {
  private readonly lit: Program;
  private readonly shadow: Program;
  private readonly solids: BoxBatch;
  private readonly blocks: BoxBatch;
  private readonly doors: BoxBatch;
  private uploaded: Partial<Scene> & { byIsland?: boolean } = {};

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.lit = new Program(gl, boxVertex, boxFragment);
    this.shadow = new Program(gl, boxVertex, boxShadowFragment);
    this.solids = new BoxBatch(gl);
    this.blocks = new BoxBatch(gl);
    this.doors = new BoxBatch(gl);
    LISTS.forEach((name, nth) => {
      this.lit.bindSampler(name, nth + 1);
      gl.activeTexture(gl.TEXTURE1 + nth);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    });
  }

  private uploadList(name: (typeof LISTS)[number], words: Uint32Array): void {
    const { gl } = this;
    const side = Math.ceil(Math.sqrt(words.length + 1));
    const square = new Uint32Array(side * side);
    square.set(words);
    gl.activeTexture(gl.TEXTURE1 + LISTS.indexOf(name));
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.R32UI,
      side,
      side,
      0,
      gl.RED_INTEGER,
      gl.UNSIGNED_INT,
      square,
    );
  }

  /** An open one is only its threshold. */
  private uploadDoors(current: Scene, { bodyHeight }: Level): void {
    const leaves = leavesOf(current);
    const boxes = leaves.flatMap((leaf, nth) => {
      const { low, high } = leaf;
      const top = isOpen(current, leaf) ? low[1] + bodyHeight / 25 : high[1];
      return [low[0], low[2], high[0], high[2], top, 0, 0, low[1], 0, 0, nth];
    });
    this.doors.set(
      Float32Array.from(boxes),
      leaves.map((leaf) => doorColour(current, leaf)),
    );
  }

  upload(current: Scene, byIsland: boolean): void {
    const { level, terrain, world } = current;
    const old = this.uploaded;
    this.uploaded = { level, terrain, world, byIsland };
    if (!level) return;
    this.uploadDoors(current, level);
    if (level !== old.level) {
      const boxes = merged.get(level) ?? solidBoxes(level);
      merged.set(level, boxes);
      this.solids.set(boxes, [levelColours.solid]);
      this.uploadList("firstFloors", level.firstFloor);
      this.uploadList("floorWords", level.floorWords);
    }
    if (terrain === old.terrain && world === old.world && byIsland === old.byIsland) return;
    const { materials } = world;
    const isSolid = materials.map(({ is_solid }) => is_solid);
    const colours = materials.map((_, nth) => floorColour(materials, nth));
    this.uploadList("floorPaint", paintFloors(level, terrain, materials, byIsland));
    this.blocks.set(blockBoxes(level, terrain, isSolid), colours);
  }

  drawShadows(view: Uniforms): void {
    if (!this.uploaded.level) return;
    this.shadow.use(view);
    this.solids.draw();
    this.blocks.draw();
    this.doors.draw();
  }

  draw(view: Uniforms): void {
    const { level } = this.uploaded;
    if (!level) return;
    this.lit.use({
      ...view,
      levelCorner: level.low,
      columns: [level.width, level.depth],
      cellSize: level.cellSize,
      heightUnit: level.heightUnit,
      tolerance: toleranceOf(level),
      floorReach: Math.min(toleranceOf(level) * 2 + level.cellSize, level.bodyHeight / 2),
      levelHeight: Math.max(level.high[1] - level.low[1], 4),
      hasFloors: 1,
    });
    this.solids.draw();
    this.lit.use({ hasFloors: 0 });
    this.blocks.draw();
    this.doors.draw();
  }
}
