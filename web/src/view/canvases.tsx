// A view's two canvases: WebGL below, and strokes and text above.

import { effect, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { tool } from "../store";
import { camera, resizeCamera } from "./camera";

export function fitCanvas(canvas: HTMLCanvasElement | OffscreenCanvas): void {
  const width = Math.round(camera.peek().width * devicePixelRatio);
  const height = Math.round(camera.peek().height * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** Draws at most once a screen refresh, after any signal that `watch` reads has changed. */
export function redrawOn(watch: () => unknown, draw: () => void): () => void {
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

interface Props {
  options: WebGLContextAttributes;
  /** Returns the functions that stop it again. It is called anew after a lost context. */
  start: (gl: WebGL2RenderingContext, context: CanvasRenderingContext2D) => (() => void)[];
  handlers: object;
}

export function Canvases({ options, start, handlers }: Props) {
  const below = useRef<HTMLCanvasElement>(null);
  const above = useRef<HTMLCanvasElement>(null);
  const lacksWebGl = useSignal(false);
  useEffect(() => {
    const canvas = below.current;
    const gl = canvas?.getContext("webgl2", { alpha: false, ...options });
    const context = above.current?.getContext("2d");
    lacksWebGl.value = !gl;
    if (!canvas || !gl || !context) return;
    const observer = new ResizeObserver(() =>
      resizeCamera(canvas.clientWidth, canvas.clientHeight),
    );
    observer.observe(canvas);
    let stops = start(gl, context);
    const stopDrawing = () => {
      for (const stop of stops) stop();
    };
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      stopDrawing();
      stops = start(gl, context);
    });
    return () => {
      observer.disconnect();
      stopDrawing();
    };
  }, []);
  return (
    <>
      <canvas ref={below} />
      <canvas ref={above} class={`above ${tool.value}`} {...handlers} />
      {lacksWebGl.value && (
        <p class="empty">
          The world view needs WebGL2, which this browser has turned off. The panels still work.
        </p>
      )}
    </>
  );
}
