// The simulation. It keeps its own time, so a slow tick never holds up the page.
import { load } from "myriad";
import type { Frame, Start } from "./messages.js";

const TICK_MILLISECONDS = 1000 / 30;
const chase = { root: { type: "move_to", point: "pointer", route: "field", within: 3 } };

async function start({ mesh, count, pointer }: Start): Promise<void> {
  const myriad = await load();
  const level = myriad.bake({ ...mesh, cellSize: 1 });
  const terrain = myriad.terrain({ level });
  const world = myriad.world({ terrain });
  const quarry = world.addActor({ name: "pointer", position: pointer });
  const crowd = world.addPopulation({
    name: "crowd",
    brain: myriad.brain(chase),
    count,
    radius: 0.25,
    speed: [4, 5.3],
    sees: 0, // They always know where the pointer is, so they need not look.
    spawnHigh: 1, // This keeps them off the tops of the walls.
  });

  let lastTick = 0;
  let tickMilliseconds = 0;
  function tick(): void {
    lastTick = performance.now();
    world.step(TICK_MILLISECONDS / 1000);
    tickMilliseconds += (performance.now() - lastTick - tickMilliseconds) / 10;
  }
  tick();
  // An interval drops the ticks that it has missed, so a slow machine just plays more slowly.
  setInterval(tick, TICK_MILLISECONDS);

  self.onmessage = ({ data: frame }: MessageEvent<Frame>) => {
    const place = terrain.nearestOpen(frame.pointer, 0.5, 4);
    if (place) quarry.teleport(place);
    // Frames come more often than ticks, and the lag spreads each tick's motion over them.
    const lag = Math.max(0, 1 - (performance.now() - lastTick) / TICK_MILLISECONDS);
    frame.count = crowd.transforms(frame.matrices, { lag });
    frame.tickMilliseconds = tickMilliseconds;
    postMessage(frame, { transfer: [frame.matrices.buffer] });
  };
  const matrices = new Float32Array(16 * count);
  const first: Frame = { pointer, matrices, count: crowd.transforms(matrices), tickMilliseconds };
  postMessage(first, { transfer: [matrices.buffer] });
}

self.onmessage = ({ data }: MessageEvent<Start>) => start(data).catch(reportError);
