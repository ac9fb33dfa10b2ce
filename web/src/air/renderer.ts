// Draws the 3D view's ground, obstacles, members, curves and perches with WebGL2.

import { SquareRenderer } from "../crowd/renderer";
import { NO_CEILING, showsIslands } from "../level/ceiling";
import { drape } from "../level/rays";
import { LevelRenderer } from "../level/renderer";
import { arrowFragment, arrowVertex } from "../level/shaders";
import { linkLines } from "../links/shapes";
import { channels, leaseColours, linkColours, SELECTED } from "../palette";
import type { Scene } from "../store";
import { worldBounds } from "../view/camera";
import { overlayColours } from "../view/overlays";
import { TURN } from "../view/painter";
import { Program, type Uniforms } from "../view/program";
import { ArrowBatch, BirdBatch, CurveBatch, PerchBatch, SolidBatch, WalkerBatch } from "./batches";
import { memberColours, selectedRow } from "./members";
import { type Lens, lens, orbit, project } from "./orbit";
import { type Air, Approach, approachPoints, Leg } from "./protocol";
import { colouring, showsApproaches, showsPerches } from "./settings";
import * as shaders from "./shaders";
import { ShadowMap, shadowUniforms } from "./shadow_map";
import { groundHeight, legSolids, obstacleSolids, type Solid } from "./solids";

/** A body whose radius is fewer pixels than this shows no legs. */
const LEG_PIXELS = 4;
const OUTLINE_PIXELS = 2;
const OUTLINE_COPIES = 8;

function nearLegs({ legs }: Air, view: Lens): Solid[] {
  const isNear = (row: number) =>
    (project(view, legs.point(row, Leg.hip))?.scale ?? 0) * legs.number(row, Leg.radius) >=
    LEG_PIXELS;
  return legs.flatMap((row) => (isNear(row) ? legSolids(legs, row) : []));
}

function viewUniforms({ width, height, ...view }: Lens, { level, ceiling }: Scene): Uniforms {
  const { target, distance } = orbit.value;
  return {
    ...view,
    ...shadowUniforms(target, distance),
    ceiling: level ? ceiling + level.rounding : NO_CEILING,
    viewport: [width, height],
    hazeMetres: 160 + distance * (level ? 5 : 2.2),
  };
}

export class AirRenderer {
  private readonly programs;
  private readonly shadows: ShadowMap;
  private readonly obstacles: SolidBatch;
  private readonly level: LevelRenderer;
  private readonly legs: SolidBatch;
  private readonly walkers: WalkerBatch;
  private readonly arrows: ArrowBatch;
  private readonly squares: SquareRenderer;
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
      walker: new Program(gl, shaders.walkerVertex, shaders.walkerFragment),
      walkerShadow: new Program(gl, shaders.walkerVertex, shaders.walkerShadowFragment),
      arrow: new Program(gl, arrowVertex, arrowFragment),
      outline: new Program(gl, shaders.birdVertex, shaders.plainFragment),
      curve: new Program(gl, shaders.curveVertex, shaders.plainFragment),
      perch: new Program(gl, shaders.perchVertex, shaders.perchFragment),
    };
    this.shadows = new ShadowMap(gl);
    this.obstacles = new SolidBatch(gl);
    this.level = new LevelRenderer(gl);
    this.legs = new SolidBatch(gl);
    this.walkers = new WalkerBatch(gl);
    this.arrows = new ArrowBatch(gl);
    this.squares = new SquareRenderer(gl);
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
    this.level.upload(current, showsIslands.value);
    this.legs.set(nearLegs(air, lens.value));
    this.walkers.set(air.poses, colours);
    const birds = current.world.has_flyers ? air.poses.count : 0;
    this.birds.set(air.poses, colours, 0, birds);
    this.selected.set(air.poses, colours, row ?? 0, row === null ? 0 : row + 1);
  }

  private drawBackdrop(current: Scene, air: Air, view: Uniforms): void {
    const { gl } = this;
    const [mapLow, mapHigh] = worldBounds(current);
    const height = groundHeight(air);
    const ground = {
      groundHeight: height ?? current.level?.low[1] ?? 0,
      isGroundSolid: Number(height !== null),
      hasLevel: Number(current.level !== null),
    };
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
    this.programs.curve.use({
      ...view,
      colour: channels(leaseColours.reserved),
      pixels: [0.35, 1.3],
      forwards: 0,
    });
    this.curves.draw(
      approaches.flatMap((row) =>
        approaches.number(row, Approach.isSelected) ? [] : [approachPoints(approaches, row)],
      ),
    );
  }

  private drawWays({ level, frame, overlays }: Scene, air: Air, view: Uniforms): void {
    if (!level) return;
    const farMetres = (Math.max(level.width, level.depth) * level.cellSize) / 2;
    this.programs.arrow.use({ ...view, spacing: frame.field_window?.spacing ?? 0, farMetres });
    this.arrows.draw(air.arrows);
    const colour = channels(overlayColours.routes);
    this.programs.curve.use({ ...view, colour, pixels: [0.7, 1.3], forwards: level.cellSize * 2 });
    this.curves.draw(
      overlays.flatMap(({ kind, route }) => (kind === "route" ? [drape(level, route)] : [])),
    );
  }

  private drawLinks({ level, world, frame }: Scene, view: Uniforms): void {
    if (!level || !world.links.length) return;
    const shut = new Set(frame.shut_links);
    this.programs.curve.use({ ...view, pixels: [2.5, 4], forwards: level.bodyHeight / 2 });
    for (const isShut of [false, true]) {
      const links = world.links.filter((_, nth) => shut.has(nth) === isShut);
      this.programs.curve.use({
        colour: channels(isShut ? linkColours.shutLink : linkColours.link),
      });
      this.curves.draw(links.flatMap((link) => linkLines(link, level.bodyHeight / 4)));
    }
  }

  /** Only the level hides them, since a dense crowd would hide them all. */
  private drawSquares({ layers }: Scene, view: Uniforms): void {
    const { gl } = this;
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.colorMask(false, false, false, false);
    this.level.draw(view);
    gl.colorMask(true, true, true, true);
    this.squares.draw(layers, view);
  }

  draw(current: Scene, air: Air): void {
    const { gl, programs } = this;
    const view = viewUniforms(lens.value, current);
    this.upload(current, air);
    this.shadows.fill(() => {
      programs.solidShadow.use({ ...view, isShadowPass: 1 });
      this.obstacles.draw();
      this.legs.draw();
      this.level.drawShadows({ ...view, isShadowPass: 1 });
      programs.walkerShadow.use({ ...view, isShadowPass: 1 });
      this.walkers.draw();
      programs.birdShadow.use({ ...view, isShadowPass: 1 });
      this.birds.draw();
    });
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.drawBackdrop(current, air, view);
    this.level.draw(view);
    this.drawWays(current, air, view);
    this.drawLinks(current, view);
    programs.solid.use(view);
    this.obstacles.draw();
    this.drawOutline(view);
    programs.solid.use({});
    this.legs.draw();
    programs.walker.use(view);
    this.walkers.draw();
    programs.bird.use(view);
    this.birds.draw();
    if (current.layers.length) this.drawSquares(current, view);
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
