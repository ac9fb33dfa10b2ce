import { effect, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Captions } from "../game/captions";
import { GameBar } from "../game/game_bar";
import { GraphicsPainter } from "../game/graphics";
import { overlays, scene, tool } from "../store";
import { camera, keepCameraOn, resizeCamera } from "./camera";
import { FieldPainter } from "./field_arrows";
import { Legend } from "./legend";
import { Messages } from "./messages";
import { OverlayPainter } from "./overlays";
import { startPainting } from "./painter";
import { brushArea, hover, pointerHandlers } from "./pointer";
import { Renderer } from "./renderer";
import { SteeringPainter } from "./steering";
import { OverlayBar, Toolbox } from "./toolbox";

function fitCanvas(canvas: HTMLCanvasElement): void {
  const width = Math.round(camera.peek().width * devicePixelRatio);
  const height = Math.round(camera.peek().height * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** Draws at most once a screen refresh, after any signal that `watch` reads has changed. */
function redrawOn(watch: () => unknown, draw: () => void): () => void {
  let isAsked = false;
  return effect(() => {
    watch();
    if (isAsked) return;
    isAsked = true;
    requestAnimationFrame(() => {
      isAsked = false;
      draw();
    });
  });
}

function drawOverlays(context: CanvasRenderingContext2D): void {
  const current = scene.value;
  if (!current) return;
  const painter = new OverlayPainter(context, camera.value);
  const { body, steering, population } = current.frame.member ?? {};
  const brush =
    hover.value && (tool.value === "paint" || tool.value === "erase") && brushArea(hover.value);
  startPainting(context, camera.value);
  painter.waitingFills(current);
  new FieldPainter(context, camera.value).arrows(current);
  new GraphicsPainter(context, camera.value).draw(current.frame.game?.graphics ?? []);
  painter.senses(current.overlays, overlays.value);
  if (overlays.value.noises) painter.noises(current);
  const showsSteering = steering && overlays.value[steering.context ? "context" : "forces"];
  painter.actors(current, showsSteering ? population : undefined);
  if (body && showsSteering) new SteeringPainter(context, camera.value).draw(body, steering);
  if (body) painter.selection(body);
  if (brush) painter.area(brush, "#ffffff", 0.3);
}

/** Returns what stops it again. */
function startDrawing(
  ground: HTMLCanvasElement,
  gl: WebGL2RenderingContext,
  context: CanvasRenderingContext2D,
): () => void {
  let renderer = new Renderer(gl);
  const observer = new ResizeObserver(() => resizeCamera(ground.clientWidth, ground.clientHeight));
  observer.observe(ground);
  ground.addEventListener("webglcontextlost", (event) => event.preventDefault());
  ground.addEventListener("webglcontextrestored", () => {
    renderer = new Renderer(gl);
    camera.value = { ...camera.value };
  });
  const stops = [
    () => observer.disconnect(),
    effect(() => {
      if (scene.value) keepCameraOn(scene.value);
    }),
    redrawOn(
      () => [scene.value, camera.value],
      () => {
        fitCanvas(ground);
        if (scene.value) renderer.draw(scene.value, camera.value);
      },
    ),
    redrawOn(
      () => [scene.value, camera.value, overlays.value, tool.value === "inspect" || hover.value],
      () => {
        fitCanvas(context.canvas);
        drawOverlays(context);
      },
    ),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}

export function WorldView() {
  const ground = useRef<HTMLCanvasElement>(null);
  const above = useRef<HTMLCanvasElement>(null);
  const lacksWebGl = useSignal(false);
  useEffect(() => {
    const gl = ground.current?.getContext("webgl2", {
      alpha: false,
      antialias: false,
      depth: false,
    });
    const context = above.current?.getContext("2d");
    lacksWebGl.value = !gl;
    return ground.current && gl && context ? startDrawing(ground.current, gl, context) : undefined;
  }, []);
  return (
    <section class="view" aria-label="World">
      <canvas ref={ground} />
      <canvas ref={above} class={`above ${tool.value}`} {...pointerHandlers} />
      {lacksWebGl.value && (
        <p class="empty">
          The world view needs WebGL2, which this browser has turned off. The panels still work.
        </p>
      )}
      <Captions />
      <Toolbox />
      <GameBar />
      <Legend />
      <OverlayBar />
      <Messages />
    </section>
  );
}
