// The world in three dimensions, for those with flyers.

import { effect } from "@preact/signals";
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
    if (overlays.value.noises) painter.noises(current);
    if (colouring.value === "tier") painter.foci(air);
    painter.selection(current, air);
  };
  const watched = [scene, lens, overlays, colouring, showsPerches, showsApproaches];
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
