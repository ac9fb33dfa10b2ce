// The state that the parts of the page share.

import { computed, effect, signal } from "@preact/signals";
import type { Air } from "./air/protocol";
import type { Layer } from "./crowd/squares";
import type { Level } from "./level/level";
import type { BrainDocument, Frame, World } from "./protocol";
import type { MemberOverlay } from "./view/member_overlays";

export type Tool = "inspect" | "noise" | "goal" | "door" | "move" | "paint" | "erase" | "game";
export type Overlay =
  | "sight"
  | "hearing"
  | "routes"
  | "noises"
  | "fields"
  | "forces"
  | "context"
  | "density"
  | "costs"
  | "influence"
  | "points"
  | "turns";
export const tabs = ["Member", "Graph", "Editor", "Table", "Statistics"] as const;
export type Tab = (typeof tabs)[number];

/** A frame with its arrays, and the world that it is of. */
export interface Scene {
  world: World;
  frame: Frame;
  level: Level | null;
  /** The floors above this height are hidden. */
  ceiling: number;
  /** A material for each cell, or for each floor of a level. */
  terrain: Uint8Array;
  members: Uint8Array;
  /** Of density, tolls, influence and candidates, where they are shown. */
  layers: Layer[];
  /** Only while the 3D view is shown. */
  air: Air | null;
  fieldSamples: Uint8Array;
  overlays: MemberOverlay[];
}

/** Every frame, for the view. */
export const scene = signal<Scene | null>(null);
/** A few a second, for what is read. */
export const shown = signal<Scene | null>(null);
export const world = computed(() => shown.value?.world ?? null);
export const documents = signal<BrainDocument[]>([]);
/** Why the game is not answering, or "". */
export const outage = signal("");
export const toast = signal<{ text: string } | null>(null);

export const tool = signal<Tool>("inspect");
/** Which of the game's controls the tool "game" uses. */
export const chosenControl = signal(0);
export const heldControl = computed(() =>
  tool.value === "game" ? world.value?.game?.controls[chosenControl.value] : undefined,
);
effect(() => {
  if (tool.value === "game" && !heldControl.value?.takes_point) tool.value = "inspect";
});
export const brushCells = signal(2);
/** By name, so that it outlives a change of scene. */
export const chosenMaterial = signal("wall");
/** What a stroke lays down: ground to erase, and wall if this world lacks the chosen material. */
export const brushMaterial = computed(() => {
  if (tool.value === "erase") return "ground";
  const isKnown = world.value?.materials.some(({ name }) => name === chosenMaterial.value);
  return isKnown ? chosenMaterial.value : "wall";
});
export const loudness = signal(1);
export const overlays = signal<Record<Overlay, boolean>>({
  sight: false,
  hearing: false,
  routes: false,
  noises: true,
  fields: false,
  forces: true,
  context: true,
  density: false,
  costs: false,
  influence: false,
  points: true,
  turns: true,
});
/** The slot of the field that the user has asked to see. */
export const chosenField = signal<number | null>(null);
/** The influence layer that the user has asked to see. */
export const chosenLayer = signal(0);
export const hasPoints = computed(() => Boolean(shown.value?.frame.held_points));
export const hasSpots = computed(() => Boolean(shown.value?.frame.has_spots));
const hasInfluence = computed(() => Boolean(shown.value?.frame.influence_layers.length));
export const isOverlayHidden = (name: Overlay) =>
  (name === "points" && !hasPoints.value) || (name === "influence" && !hasInfluence.value);
export const hasLevel = computed(() => Boolean(shown.value?.level));
/** Such a world is shown in 3D, unless the user has asked for the map. */
export const hasHeights = computed(() => Boolean(world.value?.has_flyers) || hasLevel.value);
export const prefersMap = signal(false);
export const isOrbiting = computed(() => hasHeights.value && !prefersMap.value);
export const isDragTool = (name: Tool) => name === "move" || name === "paint" || name === "erase";
export function isToolHidden(name: Tool): boolean {
  if (name === "door" && !world.value?.doors.length) return true;
  // The 3D view shows no flat map, so there is then no ground for these to work on.
  return isOrbiting.value && !hasLevel.value && (isDragTool(name) || name === "door");
}
effect(() => {
  if (isToolHidden(tool.value)) tool.value = "inspect";
});
export const isFollowing = signal(false);
/** While a tool is dragged the camera holds still, or following would move the ground under the pointer. */
export const isToolDragged = signal(false);
export const isHelpOpen = signal(false);

/** With room to spare, the member has a column of its own instead of a tab. */
const wideScreen = matchMedia("(min-width: 1700px)");
export const isWide = signal(wideScreen.matches);
wideScreen.addEventListener("change", () => {
  isWide.value = wideScreen.matches;
});
/** The graph editor can take most of the window. */
export const isPanelWide = signal(false);
export const chosenTab = signal<Tab>("Member");
export const tab = computed(() =>
  isWide.value && chosenTab.value === "Member" ? "Graph" : chosenTab.value,
);

/** The population whose brain the graph and the editor show. It follows the selection. */
export const chosenPopulation = signal<number | null>(null);
export const thinkers = computed(() => world.value?.populations.filter((p) => p.brain) ?? []);
export const focused = computed(
  () =>
    thinkers.value.find((p) => p.index === chosenPopulation.value) ??
    thinkers.value.find((p) => !p.is_actor) ??
    thinkers.value[0],
);
const selectedPopulation = computed(() => shown.value?.frame.member?.population);
effect(() => {
  // A breakpoint selects a member unasked, which must not take the brain from under the user's hands.
  const isInterruption =
    shown.peek()?.frame.notice.startsWith("Breakpoint") &&
    document.activeElement?.closest(".brain-editor");
  if (selectedPopulation.value !== undefined && !isInterruption)
    chosenPopulation.value = selectedPopulation.value;
});

export function toggleOverlay(name: Overlay): void {
  overlays.value = { ...overlays.value, [name]: !overlays.value[name] };
}
