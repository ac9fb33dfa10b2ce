// Keeps the store up to date. A frame is asked for only when the last has been dealt with, so a slow page gets fewer.

import { orbitArea, orbitFieldSpacing } from "./air/orbit";
import { readAir } from "./air/protocol";
import { getBytes, getJson, getPacket, type Packet, type Query, RefusedError } from "./api";
import { readLayers } from "./crowd/squares";
import { ceiling, keepCeilingOn } from "./level/ceiling";
import { Level } from "./level/level";
import {
  type BrainDocument,
  FIELD_SAMPLE_BYTES,
  type Frame,
  MEMBER_BYTES,
  type World,
} from "./protocol";
import {
  chosenField,
  chosenLayer,
  documents,
  hasLevel,
  hasPoints,
  hasSpots,
  isOrbiting,
  outage,
  overlays,
  prefersMap,
  type Scene,
  scene,
  shown,
} from "./store";
import { camera, visibleArea } from "./view/camera";
import { readOverlays } from "./view/member_overlays";
import { hover } from "./view/pointer";

const BETWEEN_SHOWINGS_MS = 100;
const IDLE_MS = 40;
const RETRY_MS = 1000;
const FIELD_SAMPLE_PIXELS = 6;
/** The least width of a shaded square, as a share of the spacing of a field's samples. */
const SQUARE_SHARE = 0.5;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function overlayQuery(): Query {
  if (isOrbiting.value && !hasLevel.value) return {};
  const { sight, hearing, routes, fields, density, costs, influence } = overlays.value;
  const points = overlays.value.points && hasPoints.value;
  const spots = overlays.value.turns && hasSpots.value;
  const [x, z] = hover.value ?? [camera.value.x, camera.value.z];
  const spacing = isOrbiting.value ? orbitFieldSpacing() : FIELD_SAMPLE_PIXELS / camera.value.scale;
  const square = Math.max(spacing * SQUARE_SHARE, 0.01);
  const asked = {
    ...(routes || fields || density || costs || influence || points || spots
      ? isOrbiting.value
        ? orbitArea()
        : visibleArea()
      : {}),
    ...(routes ? { routes: 1 } : {}),
    ...(fields ? { field_spacing: spacing } : {}),
    ...(density ? { density_spacing: square } : {}),
    ...(costs ? { toll_spacing: square } : {}),
    ...(influence ? { influence_spacing: square, layer: chosenLayer.value } : {}),
    ...(points ? { points: 1 } : {}),
    ...(fields || costs ? { field: chosenField.value ?? -1 } : {}),
    ...((sight || hearing) && !isOrbiting.value ? { x, z } : {}),
  };
  return Object.fromEntries(
    Object.entries<number>(asked).map(([key, value]) => [key, value.toFixed(2)]),
  );
}

async function levelOf({ map }: World, last: Scene | null): Promise<Level | null> {
  if (map?.level_revision === undefined) return null;
  if (map.level_revision === last?.world.map?.level_revision) return last.level;
  const bytes = await getBytes("level");
  return bytes.length ? new Level(bytes) : null;
}

/** Null if the world changed again between the requests. */
async function assemble(
  { head: frame, buffer, offset }: Packet<Frame>,
  ceiling: number,
  last: Scene | null,
): Promise<Scene | null> {
  const world =
    last?.world.revision === frame.world_revision ? last.world : await getJson<World>("world");
  if (world.revision !== frame.world_revision) return null;
  if (world.brains_revision !== last?.world.brains_revision)
    documents.value = await getJson<BrainDocument[]>("brains");
  const level = await levelOf(world, last);
  const cells = level?.floorHeights.length ?? (world.map ? world.map.width * world.map.depth : 0);
  const isSameTerrain =
    last?.frame.terrain_revision === frame.terrain_revision &&
    last.terrain.length === cells &&
    last.level === level;
  const terrain = isSameTerrain ? last.terrain : await getBytes("terrain");
  const size = frame.populations.reduce((sum, p) => sum + p.live, 0) * MEMBER_BYTES;
  const members = new Uint8Array(buffer, offset, size);
  const { columns = 0, rows = 0 } = (!frame.has_air && frame.field_window) || {};
  const layers = readLayers(frame, buffer, offset + size);
  const airAt = layers.reduce((at, { squares }) => at + squares.floats.byteLength, offset + size);
  const air = frame.has_air ? readAir(buffer, airAt) : null;
  const samplesAt = airAt + (air?.byteLength ?? 0);
  const fieldSamples = new Uint8Array(buffer, samplesAt, columns * rows * FIELD_SAMPLE_BYTES);
  const floats = new Float32Array(buffer, samplesAt + fieldSamples.length);
  return terrain.length === cells
    ? {
        world,
        frame,
        level,
        ceiling,
        terrain,
        members,
        layers,
        air,
        fieldSamples,
        overlays: readOverlays(floats),
      }
    : null;
}

export async function keepUpToDate(): Promise<never> {
  let lastQuery = "";
  let shownAt = 0;
  for (;;) {
    try {
      const query = { ...overlayQuery(), air: Number(!prefersMap.value), ceiling: ceiling.value };
      const last = scene.value;
      const after = last && JSON.stringify(query) === lastQuery ? last.frame.revision : -1;
      const packet = await getPacket<Frame>("frame", { ...query, after });
      lastQuery = JSON.stringify(query);
      scene.value = (packet && (await assemble(packet, query.ceiling, last))) ?? last;
      if (scene.value) keepCeilingOn(scene.value);
      outage.value = "";
      if (
        !packet ||
        scene.value?.frame.is_paused ||
        performance.now() - shownAt > BETWEEN_SHOWINGS_MS
      ) {
        shown.value = scene.value;
        shownAt = performance.now();
      }
      await (packet || !last?.frame.is_paused
        ? new Promise(requestAnimationFrame)
        : sleep(IDLE_MS));
    } catch (error) {
      outage.value =
        error instanceof RefusedError
          ? error.message
          : "The game has stopped, or cannot be reached.";
      await sleep(RETRY_MS);
    }
  }
}
