// The world in three dimensions, for those with flyers or a level.

import { effect } from "@preact/signals";
import { showsIslands } from "../level/ceiling";
import { overlays, scene } from "../store";
import { camera } from "../view/camera";
import { Canvases, fitCanvas, redrawOn } from "../view/canvases";
import { startPainting } from "../view/painter";
import { keepFocusOnCamera } from "./camera_focus";
import { MarkPainter } from "./marks";
import { keepOrbitOn, lens } from "./orbit";
import { orbitHandlers } from "./pointer";
import { AirRenderer } from "./renderer";
import { colouring, showsApproaches, showsPerches } from "./settings";

function startDrawing(gl: WebGL2RenderingContext, context: CanvasRenderingContext2D) {
  const renderer = new AirRenderer(gl);
  const draw = () => {
    const current = scene.value;
    if (!current?.air || !camera.value.width) return;
    const { air } = current;
    const painter = new MarkPainter(context, lens.value);
    fitCanvas(gl.canvas);
    fitCanvas(context.canvas);
    renderer.draw(current, air);
    startPainting(context, camera.value);
    painter.approach(air);
    painter.waitingFills(current);
    painter.links(current);
    painter.places(current);
    painter.route(current);
    painter.points(current);
    painter.groups(current);
    if (overlays.value.turns) {
      painter.turns(current);
      painter.spots(current);
    }
    if (overlays.value.noises) {
      painter.noises(current);
      painter.messages(current);
    }
    if (colouring.value === "tier") painter.foci(air);
    painter.actors(current, air);
    painter.selection(current, air);
  };
  const watched = [scene, lens, overlays, colouring, showsPerches, showsApproaches, showsIslands];
  return [
    effect(() => {
      if (scene.value) keepOrbitOn(scene.value);
    }),
    keepFocusOnCamera(),
    redrawOn(() => watched.map(({ value }) => value), draw),
  ];
}

export function OrbitView() {
  return <Canvases options={{ antialias: true }} start={startDrawing} handlers={orbitHandlers} />;
}
