import type { Signal } from "@preact/signals";
import { fitView, switchView } from "../commands";
import { number } from "../format";
import { IconButton } from "../icons";
import { isToolLocked, overlayKeys, shownTools } from "../keys";
import { showsIslands } from "../level/ceiling";
import { FloorBar } from "../level/floor_bar";
import { materialColour } from "../materials";
import {
  brushCells,
  brushMaterial,
  chosenMaterial,
  hasHeights,
  hasLevel,
  heldControl,
  isOrbiting,
  isOverlayHidden,
  loudness,
  type Overlay,
  overlays,
  shown,
  toggleOverlay,
  tool,
  world,
} from "../store";
import { camera, roundMetres } from "./camera";
import { Chip } from "./chip";
import { overlayColours } from "./overlays";
import { hover, placeOf } from "./pointer";
import { movedActor } from "./tools";

function Setting({ label, value, most }: { label: string; value: Signal<number>; most: number }) {
  return (
    <label>
      {label}
      <input
        type="range"
        min={1}
        max={most}
        value={value.value}
        onInput={(event) => {
          value.value = event.currentTarget.valueAsNumber;
        }}
      />
      <output>{value.value}</output>
    </label>
  );
}

function MaterialPicker() {
  const materials = world.value?.materials ?? [];
  const chosen = materials.findIndex(({ name }) => name === brushMaterial.value);
  return (
    <label>
      <i class="swatch" style={{ color: materialColour(materials, chosen) }} />
      <select
        aria-label="Material"
        value={brushMaterial.value}
        onChange={(event) => {
          chosenMaterial.value = event.currentTarget.value;
        }}
      >
        {materials.map(({ name }) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

function Hint() {
  const hint =
    shownTools().find(({ name }) => name === tool.value)?.hint ??
    (heldControl.value?.help || "Click in the world.");
  const actor = tool.value === "move" && shown.value ? movedActor(shown.value) : undefined;
  return (
    <div class="hint card">
      {tool.value !== "move"
        ? hint
        : actor
          ? `${hint} ${actor.name}. Select another actor to move that.`
          : "This world has no actor to move."}
      {tool.value === "noise" && <Setting label="Loudness" value={loudness} most={10} />}
      {tool.value === "paint" && <MaterialPicker />}
      {(tool.value === "paint" || tool.value === "erase") && (
        <Setting label="Cells" value={brushCells} most={16} />
      )}
    </div>
  );
}

export function Toolbox() {
  return (
    <>
      <div class="toolbox card" role="toolbar" aria-label="Tools">
        {shownTools().map(({ name, key, label }) => (
          <IconButton
            key={name}
            name={name}
            label={label}
            shortcut={key}
            isPressed={tool.value === name}
            isDisabled={isToolLocked(name)}
            onClick={() => {
              tool.value = name;
            }}
          />
        ))}
        <hr />
        <IconButton name="fit" label="Fit the map" shortcut="F" onClick={fitView} />
        {hasHeights.value && (
          <IconButton
            name="cube"
            label="3D view"
            shortcut="D"
            isPressed={isOrbiting.value}
            onClick={switchView}
          />
        )}
        <FloorBar />
      </div>
      <Hint />
    </>
  );
}

function Scale() {
  const { scale } = camera.value;
  const metres = roundMetres(90, scale);
  return (
    <span class="scale">
      {hover.value && (
        <span class="muted">
          {placeOf(hover.value)
            .map((at) => at.toFixed(1))
            .join(", ")}
        </span>
      )}
      <i style={{ width: `${metres * scale}px` }} />
      {number(metres)} m
    </span>
  );
}

export function OverlayChips({ only }: { only?: Overlay[] }) {
  return (
    <>
      {overlayKeys
        .filter(([name]) => (only?.includes(name) ?? true) && !isOverlayHidden(name))
        .map(([name, key, shows]) => (
          <Chip
            key={name}
            name={name}
            title={`Show ${shows} (${key})`}
            colour={overlayColours[name]}
            isPressed={overlays.value[name]}
            onClick={() => toggleOverlay(name)}
          />
        ))}
      {hasLevel.value && (
        <Chip
          name="islands"
          title="Give one colour to all floors that are joined on foot (Y)"
          colour="#4fb07f"
          isPressed={showsIslands.value}
          onClick={() => {
            showsIslands.value = !showsIslands.value;
          }}
        />
      )}
    </>
  );
}

export function OverlayBar() {
  return (
    <div class="overlay-bar">
      <div class="card" role="toolbar" aria-label="Overlays">
        <OverlayChips />
      </div>
      <Scale />
    </div>
  );
}
