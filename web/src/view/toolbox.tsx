import type { Signal } from "@preact/signals";
import { number } from "../format";
import { IconButton } from "../icons";
import { isToolLocked, overlayKeys, tools } from "../keys";
import { brushCells, loudness, overlays, shown, toggleOverlay, tool } from "../store";
import { camera, fitCamera } from "./camera";
import { overlayColours } from "./overlays";
import { hover, movedActor } from "./pointer";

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

function Hint() {
  const hint = tools.find(({ name }) => name === tool.value)?.hint;
  const actor = tool.value === "move" && shown.value ? movedActor(shown.value) : undefined;
  return (
    <div class="hint card">
      {tool.value !== "move"
        ? hint
        : actor
          ? `${hint} ${actor.name}. Select another actor to move that.`
          : "This world has no actor to move."}
      {tool.value === "noise" && <Setting label="Loudness" value={loudness} most={10} />}
      {(tool.value === "wall" || tool.value === "erase") && (
        <Setting label="Cells" value={brushCells} most={16} />
      )}
    </div>
  );
}

export function Toolbox() {
  return (
    <>
      <div class="toolbox card" role="toolbar" aria-label="Tools">
        {tools.map(({ name, key, label }) => (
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
        <IconButton name="fit" label="Fit the map" shortcut="F" onClick={fitCamera} />
      </div>
      <Hint />
    </>
  );
}

function Scale() {
  const { scale } = camera.value;
  const decade = 10 ** Math.floor(Math.log10(90 / scale));
  const metres =
    [5, 2, 1].map((times) => times * decade).find((length) => length * scale <= 90) ?? decade;
  return (
    <span class="scale">
      {hover.value && (
        <span class="muted">{hover.value.map((at) => at.toFixed(1)).join(", ")}</span>
      )}
      <i style={{ width: `${metres * scale}px` }} />
      {number(metres)} m
    </span>
  );
}

export function OverlayBar() {
  return (
    <div class="overlay-bar">
      <div class="card" role="toolbar" aria-label="Overlays">
        {overlayKeys.map(([name, key]) => (
          <button
            key={name}
            type="button"
            class="chip"
            title={`Show ${name}${name === "sight" || name === "hearing" ? " of those near the pointer" : ""} (${key})`}
            aria-pressed={overlays.value[name]}
            onClick={() => toggleOverlay(name)}
          >
            <i class="ring" style={{ color: overlayColours[name] }} />
            {name}
          </button>
        ))}
      </div>
      <Scale />
    </div>
  );
}
