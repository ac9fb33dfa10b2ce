// The slider that hides a level's upper floors, and the part of the legend that explains a level.

import { IconButton } from "../icons";
import { levelColours } from "../palette";
import { shown } from "../store";
import { ceiling, followsFloor, NO_CEILING, setCeiling } from "./ceiling";

export function FloorBar() {
  const { level, ceiling: drawn = NO_CEILING } = shown.value ?? {};
  if (!level) return null;
  const [least, most] = [Math.ceil(level.low[1] * 10) / 10, Math.ceil(level.high[1] * 10) / 10];
  return (
    <div class="floor-bar card">
      <output aria-label="Ceiling">{drawn === NO_CEILING ? "all" : `${drawn.toFixed(1)} m`}</output>
      <input
        type="range"
        aria-label="Hide the floors above"
        title="Hide the floors above this height (, and .)"
        min={least}
        max={most}
        step={0.1}
        value={Math.min(ceiling.value, most)}
        onInput={(event) => setCeiling(event.currentTarget.valueAsNumber)}
      />
      <IconButton
        name="floors"
        label="Follow the member's floor"
        shortcut="B"
        isPressed={followsFloor.value}
        onClick={() => {
          followsFloor.value = !followsFloor.value;
        }}
      />
    </div>
  );
}

export function LevelKey() {
  const { walkable, solid, cut, wall } = levelColours;
  const marks = shown.value?.air
    ? [
        ["walkable", walkable],
        ["solid", solid],
        ["cut through", cut],
      ]
    : [
        ["floor, low to high", `linear-gradient(90deg, #222f35, ${walkable})`],
        ["no floor", wall],
      ];
  return (
    <details open aria-label="Level">
      <summary>
        <b>Level</b>
      </summary>
      <ul>
        {marks.map(([name, background]) => (
          <li key={name}>
            <i class="swatch" style={{ background }} />
            <span>{name}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}
