// The page. It draws one buffer of matrices while the worker fills another, and then they swap.
import { Raycaster, Vector2 } from "three";
import { triangles } from "./level.js";
import type { Frame, Start } from "./messages.js";
import { beacon, COUNT, camera, crowd, floors, renderer, scene } from "./stage.js";

const status = document.querySelector("output") as HTMLOutputElement;
const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
worker.postMessage({ mesh: triangles, count: COUNT, pointer: beacon.position } satisfies Start);

let arrived: Frame | undefined;
worker.onmessage = ({ data }: MessageEvent<Frame>) => {
  arrived = data;
};
worker.onerror = ({ message }) => {
  status.value = message ?? "The worker did not load";
};

function swap(frame: Frame): void {
  const { instanceMatrix } = crowd;
  const spare = instanceMatrix.array as Frame["matrices"];
  instanceMatrix.array = frame.matrices;
  instanceMatrix.needsUpdate = true;
  crowd.count = frame.count;
  status.value = `${frame.count} members, ${frame.tickMilliseconds.toFixed(0)} ms a tick`;
  frame.matrices = spare;
  frame.pointer = beacon.position;
  worker.postMessage(frame, [spare.buffer]);
}

renderer.setAnimationLoop(() => {
  if (arrived) swap(arrived);
  arrived = undefined;
  renderer.render(scene, camera);
});

const raycaster = new Raycaster();
function point({ clientX, clientY }: PointerEvent): void {
  const at = new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
  raycaster.setFromCamera(at, camera);
  const [hit] = raycaster.intersectObjects(floors);
  if (hit?.face && hit.face.normal.y > 0.5) beacon.position.copy(hit.point);
}
addEventListener("pointermove", point);
addEventListener("pointerdown", point);
