// Keyboard shortcuts. The help lists this same table.

import { panOrbit, turnOrbit } from "./air/orbit";
import { toggleColouring } from "./air/settings";
import {
  changeSpeed,
  deselect,
  fitView,
  restart,
  retire,
  step,
  switchView,
  togglePlay,
  zoomView,
} from "./commands";
import { followsFloor, moveCeiling, showsIslands } from "./level/ceiling";
import {
  chosenTab,
  hasLevel,
  isFollowing,
  isHelpOpen,
  isOrbiting,
  isToolHidden,
  type Overlay,
  type Tool,
  tabs,
  toggleOverlay,
  tool,
  world,
} from "./store";

interface Shortcut {
  /** As KeyboardEvent.key has them, with "Shift+" for named keys. */
  keys: string[];
  shown: string;
  does: string;
  run: (nth: number, isShifted: boolean) => unknown;
}

interface ToolEntry {
  name: Exclude<Tool, "game">;
  key: string;
  label: string;
  hint: string;
  /** What differs in the 3D view. */
  orbiting?: { hint: string };
  /** What differs there if it is for birds, and not for a level. */
  flying?: { label: string; hint: string };
}

export const tools: ToolEntry[] = [
  {
    name: "inspect",
    key: "I",
    label: "Inspect",
    hint: "Click near a member. Drag to pan, scroll to zoom.",
    orbiting: { hint: "Click a member. Drag to orbit, right drag to pan, scroll to zoom." },
  },
  {
    name: "noise",
    key: "N",
    label: "Make a noise",
    hint: "Click to make a noise.",
    flying: { label: "Scare", hint: "Click a bird or a surface to make a noise there." },
  },
  { name: "goal", key: "G", label: "Set a goal", hint: "Click to set the selected member's goal." },
  {
    name: "door",
    key: "Q",
    label: "Open or shut a door",
    hint: "Click a door to open or shut it.",
  },
  { name: "move", key: "M", label: "Move the player", hint: "Click or drag to move" },
  { name: "paint", key: "W", label: "Paint terrain", hint: "Drag to paint." },
  { name: "erase", key: "E", label: "Erase terrain", hint: "Drag to clear to ground." },
];

/** Those of the view that is shown, in its words. */
export const shownTools = () =>
  tools
    .filter(({ name }) => !isToolHidden(name))
    .map((entry) =>
      isOrbiting.value
        ? { ...entry, ...entry.orbiting, ...(hasLevel.value ? {} : entry.flying) }
        : entry,
    );

export const isToolLocked = (name: Tool) =>
  name !== "inspect" &&
  (world.value?.is_recording || (!world.value?.map && (name === "paint" || name === "erase")));

export const overlayKeys: [name: Overlay, key: string, shows: string][] = [
  ["sight", "S", "sight of those near the pointer"],
  ["hearing", "H", "hearing of those near the pointer"],
  ["routes", "P", "routes, and the slots of groups"],
  ["noises", "O", "noises"],
  ["fields", "V", "the selected member's flow field, or else the first in use"],
  ["forces", "A", "the selected member's steering forces"],
  ["context", "X", "the selected member's interest and danger"],
  ["density", "7", "how many people there are to a square metre"],
  [
    "costs",
    "8",
    "what the crowd and the game's zones add to the costs of the selected member's field",
  ],
  ["influence", "Z", "an influence layer, which the legend chooses"],
  ["points", "0", "the points that are held, and the selected member's candidates"],
  ["turns", "9", "whose turn it is at narrow gaps, and round a surrounded subject"],
];

const one = (key: string, does: string, run: () => unknown): Shortcut => ({
  keys: [key.toLowerCase()],
  shown: key,
  does,
  run,
});

/** What a press is worth, in pixels of a drag. */
const KEY_PIXELS = 30;

function moveOrbit(right: number, down: number, pans: boolean): void {
  if (isOrbiting.value) (pans ? panOrbit : turnOrbit)(right * KEY_PIXELS, down * KEY_PIXELS);
}

export const shortcuts: Record<string, Shortcut[]> = {
  Time: [
    { keys: [" "], shown: "Space", does: "Play or pause", run: togglePlay },
    {
      keys: ["ArrowLeft", "ArrowRight"],
      shown: "← →",
      does: "A tick back or on",
      run: (nth) => step(nth ? 1 : -1),
    },
    {
      keys: ["Shift+ArrowLeft", "Shift+ArrowRight"],
      shown: "Shift ← →",
      does: "60 ticks back or on",
      run: (nth) => step(nth ? 60 : -60),
    },
    {
      keys: ["[", "]"],
      shown: "[ ]",
      does: "Slower or faster",
      run: (nth) => changeSpeed(nth ? 1 : -1),
    },
    one("R", "Restart", restart),
  ],
  Tools: tools.map(({ name, key, label }) =>
    one(key, label, () => {
      if (!isToolLocked(name)) tool.value = name;
    }),
  ),
  View: [
    one("F", "Fit the map", fitView),
    {
      keys: ["-", "+", "="],
      shown: "- +",
      does: "Zoom out or in",
      run: (nth) => zoomView(nth ? 1.4 : 1 / 1.4),
    },
    ...overlayKeys.map(([name, key]) => one(key, `Show ${name}`, () => toggleOverlay(name))),
  ],
  "In 3D, where Shift pans": [
    one("D", "3D view or map", switchView),
    {
      keys: ["j", "l"],
      shown: "J L",
      does: "Orbit left or right",
      run: (nth, isShifted) => moveOrbit(nth ? -1 : 1, 0, isShifted),
    },
    {
      keys: ["u", "k"],
      shown: "U K",
      does: "Orbit up or down",
      run: (nth, isShifted) => moveOrbit(0, nth ? -1 : 1, isShifted),
    },
    one("T", "Colour by state or by tier", toggleColouring),
  ],
  "On a level": [
    {
      keys: [",", "."],
      shown: ", .",
      does: "Lower or raise the ceiling",
      run: (nth) => moveCeiling(nth ? 1 : -1),
    },
    one("B", "Follow the member's floor", () => {
      followsFloor.value = !followsFloor.value;
    }),
    one("Y", "Colour floors by island", () => {
      showsIslands.value = !showsIslands.value;
    }),
  ],
  "Selection and panels": [
    one("C", "Follow the member", () => {
      isFollowing.value = !isFollowing.value;
    }),
    { keys: ["Delete"], shown: "Delete", does: "Retire the member", run: retire },
    { keys: ["Escape"], shown: "Esc", does: "Select nobody", run: deselect },
    {
      keys: tabs.map((_, nth) => String(nth + 1)),
      shown: `1 to ${tabs.length}`,
      does: "Choose a panel",
      run: (nth) => {
        chosenTab.value = tabs[nth] ?? "Member";
      },
    },
    one("?", "Show these keys", () => {
      isHelpOpen.value = true;
    }),
  ],
};

/** A list keeps the focus after a choice, but only one that was reached by Tab still needs the keys. */
let isTabbing = false;
addEventListener("pointerdown", () => {
  isTabbing = false;
});

/** Whether the focused element has its own use for the key. */
function isClaimed({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest(".graph-editor")) return key !== " " || !target.matches("[role=tree]");
  if (target.matches("input.timeline")) return false;
  if (target.matches("input[type=range], [role=separator]")) return key.startsWith("Arrow");
  if (target.matches("select")) return isTabbing;
  if (target.closest("input, [contenteditable]")) return true;
  return key === " " && target.matches("button:focus-visible");
}

export function handleKey(event: KeyboardEvent): void {
  const { target } = event;
  isTabbing ||= event.key === "Tab";
  const isInBox =
    target instanceof HTMLElement &&
    target.matches("input, select") &&
    !target.closest(".graph-editor, .cm-editor");
  if (isInBox && event.key === "Escape" && isClaimed(event)) {
    event.preventDefault(); // which would empty a search box
    target.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || isHelpOpen.value || isClaimed(event))
    return;
  const key =
    event.key.length === 1
      ? event.key.toLowerCase()
      : `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const shortcut = Object.values(shortcuts)
    .flat()
    .find(({ keys }) => keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run(shortcut.keys.indexOf(key), event.shiftKey);
}
