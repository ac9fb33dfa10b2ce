// Draws the 3D view's ground, obstacles, members, curves and perches with WebGL2.

import { channels, leaseColours, SELECTED } from "../palette";
import type { Scene } from "../store";
import { worldBounds } from "../view/camera";
import { TURN } from "../view/painter";
import { Program } from "../view/program";
import { BirdBatch, CurveBatch, PerchBatch, SolidBatch } from "./batches";
import { memberColours, selectedRow } from "./members";
import { type Lens, lens, orbit, project } from "./orbit";
import { type Air, Approach, approachPoints, Leg, Phase, Pose } from "./protocol";
import { colouring, showsApproaches, showsPerches } from "./settings";
import * as shaders from "./shaders";
import { ShadowMap, shadowUniforms } from "./shadow_map";
import { capsule, groundHeight, legSolids, obstacleSolids, type Solid } from "./solids";
import { along, UP } from "./vector";

type Uniforms = Record<string, number | number[]>;

/** A body whose radius is fewer pixels than this shows no legs. */
const LEG_PIXELS = 4;
const OUTLINE_PIXELS = 2;
const OUTLINE_COPIES = 8;
/** Of a walker's straight part, in its radii. */
const WALKER_HEIGHT = 2;

function nearLegs({ legs }: Air, view: Lens): Solid[] {
  const isNear = (row: number) =>
    (project(view, legs.point(row, Leg.hip))?.scale ?? 0) * legs.number(row, Leg.radius) >=
    LEG_PIXELS;
  return legs.flatMap((row) => (isNear(row) ? legSolids(legs, row) : []));
}

function walkers({ poses }: Air, colours: Float32Array): Solid[] {
  const solids: Solid[] = [];
  for (let row = 0; row < poses.count; row++) {
    if (poses.number(row, Pose.phase) !== Phase.walks) continue;
    const radius = poses.number(row, Pose.radius);
    const low = along(poses.point(row, Pose.position), UP, radius);
    const colour = [...colours.subarray(row * 3, row * 3 + 3)];
    solids.push(capsule(low, along(low, UP, radius * WALKER_HEIGHT), radius, colour));
  }
  return solids;
}

function viewUniforms({ width, height, ...view }: Lens): Uniforms {
  const { target, distance } = orbit.value;
  return {
    ...view,
    ...shadowUniforms(target, distance),
    viewport: [width, height],
    hazeMetres: 160 + distance * 2.2,
  };
}

export class AirRenderer {
  private readonly programs;
  private readonly shadows: ShadowMap;
  private readonly obstacles: SolidBatch;
  /** Birds' legs, and walkers. */
  private readonly bodies: SolidBatch;
  private readonly birds: BirdBatch;
  private readonly selected: BirdBatch;
  private readonly perches: PerchBatch;
  private readonly curves: CurveBatch;
  private uploadedObstacles: Float32Array = new Float32Array();

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.programs = {
      backdrop: new Program(gl, shaders.backdropVertex, shaders.backdropFragment),
      solid: new Program(gl, shaders.solidVertex, shaders.solidFragment),
      solidShadow: new Program(gl, shaders.solidVertex, shaders.depthOnlyFragment),
      bird: new Program(gl, shaders.birdVertex, shaders.birdFragment),
      birdShadow: new Program(gl, shaders.birdVertex, shaders.depthOnlyFragment),
      outline: new Program(gl, shaders.birdVertex, shaders.plainFragment),
      curve: new Program(gl, shaders.curveVertex, shaders.plainFragment),
      perch: new Program(gl, shaders.perchVertex, shaders.perchFragment),
    };
    this.shadows = new ShadowMap(gl);
    this.obstacles = new SolidBatch(gl);
    this.bodies = new SolidBatch(gl);
    this.birds = new BirdBatch(gl);
    this.selected = new BirdBatch(gl);
    this.perches = new PerchBatch(gl);
    this.curves = new CurveBatch(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  private uploadObstacles(air: Air): void {
    const [old, { floats }] = [this.uploadedObstacles, air.obstacles];
    if (floats.length === old.length && floats.every((value, at) => value === old[at])) return;
    this.obstacles.set(obstacleSolids(air));
    this.uploadedObstacles = floats.slice();
  }

  private upload(current: Scene, air: Air): void {
    const colours = memberColours(current, air, colouring.value === "tier");
    const row = selectedRow(current, air);
    this.uploadObstacles(air);
    this.bodies.set([...nearLegs(air, lens.value), ...walkers(air, colours)]);
    this.birds.set(air.poses, colours, 0, air.poses.count);
    this.selected.set(air.poses, colours, row ?? 0, row === null ? 0 : row + 1);
  }

  private drawBackdrop(current: Scene, air: Air, view: Uniforms): void {
    const { gl } = this;
    const [mapLow, mapHigh] = worldBounds(current);
    const height = groundHeight(air);
    const ground = { groundHeight: height ?? 0, isGroundSolid: Number(height !== null) };
    this.programs.backdrop.use({ ...view, ...ground, mapLow, mapHigh });
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  /** Nudged copies of the bird, which show through whatever hides it. The bird is drawn over them. */
  private drawOutline(view: Uniforms): void {
    const { gl } = this;
    this.programs.outline.use({ ...view, colour: channels(SELECTED) });
    gl.disable(gl.DEPTH_TEST);
    for (let copy = 0; copy < OUTLINE_COPIES; copy++) {
      const angle = (copy / OUTLINE_COPIES) * TURN;
      this.programs.outline.use({
        nudge: [Math.cos(angle) * OUTLINE_PIXELS, Math.sin(angle) * OUTLINE_PIXELS],
      });
      this.selected.draw();
    }
    gl.enable(gl.DEPTH_TEST);
  }

  private drawApproaches({ approaches }: Air, view: Uniforms): void {
    this.programs.curve.use({ ...view, colour: channels(leaseColours.reserved) });
    this.curves.draw(
      approaches.flatMap((row) =>
        approaches.number(row, Approach.isSelected) ? [] : [approachPoints(approaches, row)],
      ),
    );
  }

  draw(current: Scene, air: Air): void {
    const { gl, programs } = this;
    const view = viewUniforms(lens.value);
    this.upload(current, air);
    this.shadows.fill(() => {
      programs.solidShadow.use({ ...view, isShadowPass: 1 });
      this.obstacles.draw();
      this.bodies.draw();
      programs.birdShadow.use({ ...view, isShadowPass: 1 });
      this.birds.draw();
    });
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.drawBackdrop(current, air, view);
    programs.solid.use(view);
    this.obstacles.draw();
    this.drawOutline(view);
    programs.solid.use({});
    this.bodies.draw();
    programs.bird.use(view);
    this.birds.draw();
    if (showsApproaches.value) this.drawApproaches(air, view);
    if (!showsPerches.value) return;
    programs.perch.use({
      ...view,
      leaseColours: Object.values(leaseColours).flatMap(channels),
      pixelRatio: devicePixelRatio,
    });
    this.perches.draw(air.perches);
  }
}
