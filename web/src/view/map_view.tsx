// The world from above.

import { effect } from "@preact/signals";
import { CrowdPainter } from "../crowd/painter";
import { Captions } from "../game/captions";
import { GraphicsPainter } from "../game/graphics";
import { showsIslands } from "../level/ceiling";
import { LinkPainter } from "../links/painter";
import { PlacePainter } from "../places/painter";
import { overlays, scene, tool } from "../store";
import { camera, keepCameraOn } from "./camera";
import { Canvases, fitCanvas, redrawOn } from "./canvases";
import { FieldPainter } from "./field_arrows";
import { OverlayPainter } from "./overlays";
import { startPainting } from "./painter";
import { areaOf, box, hover, pointerHandlers } from "./pointer";
import { Renderer } from "./renderer";
import { SteeringPainter } from "./steering";
import { brushArea } from "./tools";

function drawOverlays(context: CanvasRenderingContext2D): void {
  const current = scene.value;
  if (!current) return;
  const painter = new OverlayPainter(context, camera.value);
  const { body, steering, population } = current.frame.member ?? {};
  const brush =
    hover.value && (tool.value === "paint" || tool.value === "erase") && brushArea(hover.value);
  startPainting(context, camera.value);
  const crowd = new CrowdPainter(context, camera.value);
  crowd.squares(current);
  painter.waitingFills(current);
  new FieldPainter(context, camera.value).arrows(current);
  const links = new LinkPainter(context, camera.value);
  links.doors(current);
  links.links(current);
  new PlacePainter(context, camera.value).draw(current);
  new GraphicsPainter(context, camera.value).draw(current.frame.game?.graphics ?? []);
  painter.senses(current, overlays.value);
  crowd.points(current);
  crowd.groups(current);
  if (overlays.value.turns) {
    crowd.turns(current);
    crowd.spots(current);
  }
  if (overlays.value.noises) {
    painter.noises(current);
    painter.messages(current);
  }
  const showsSteering = steering && overlays.value[steering.context ? "context" : "forces"];
  painter.actors(current, showsSteering ? population : undefined);
  if (body && showsSteering) new SteeringPainter(context, camera.value).draw(body, steering);
  if (body) painter.selection(body);
  if (brush) painter.area(brush, "#ffffff", 0.3);
  if (box.value) painter.area(areaOf(box.value), "#ffffff", 0.15);
}

function startDrawing(gl: WebGL2RenderingContext, context: CanvasRenderingContext2D) {
  const renderer = new Renderer(gl);
  return [
    effect(() => {
      if (scene.value) keepCameraOn(scene.value);
    }),
    redrawOn(
      () => [scene.value, camera.value, showsIslands.value],
      () => {
        fitCanvas(gl.canvas);
        if (scene.value) renderer.draw(scene.value, camera.value, showsIslands.value);
      },
    ),
    redrawOn(
      () => [
        scene.value,
        camera.value,
        overlays.value,
        box.value,
        tool.value === "inspect" || hover.value,
      ],
      () => {
        fitCanvas(context.canvas);
        drawOverlays(context);
      },
    ),
  ];
}

export function MapView() {
  return (
    <>
      <Canvases
        options={{ antialias: false, depth: false }}
        start={startDrawing}
        handlers={pointerHandlers}
      />
      <Captions />
    </>
  );
}
