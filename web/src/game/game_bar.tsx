// A game's controls, and those of its figures that no caption shows.

import { act } from "../api";
import { plural } from "../format";
import { chosenControl, shown, tool } from "../store";
import { Figures } from "./figures";
import type { Control } from "./protocol";

function ControlButton({ control, index }: { control: Control; index: number }) {
  const isHeld = tool.value === "game" && chosenControl.value === index;
  const use = () => {
    if (!control.takes_point) return act({ do: "control", index });
    chosenControl.value = index;
    tool.value = isHeld ? "inspect" : "game";
    return undefined;
  };
  return (
    <button
      type="button"
      title={control.help}
      aria-pressed={control.takes_point ? isHeld : undefined}
      onClick={use}
    >
      {control.name}
    </button>
  );
}

export function GameBar() {
  const { world, frame } = shown.value ?? {};
  if (!world?.game || !frame?.game) return null;
  const { figures, captions, graphics_left_out: leftOut } = frame.game;
  const controls = world.is_recording ? [] : world.game.controls;
  const groups = [...new Set(figures.map(({ group }) => group))].filter(
    (group) => !group || !captions.some(({ title }) => title === group),
  );
  if (!groups.length && !controls.length && !leftOut) return null;
  return (
    <section class="game-bar card" aria-label="Game">
      {groups.map((group) => (
        <div key={group} class="group">
          {group && <b>{group}</b>}
          <Figures figures={figures.filter((figure) => figure.group === group)} />
        </div>
      ))}
      {controls.length > 0 && (
        <div role="toolbar" aria-label="Game controls">
          {controls.map((control, index) => (
            <ControlButton key={control.name} control={control} index={index} />
          ))}
        </div>
      )}
      {leftOut > 0 && <small>{plural(leftOut, "more graphic")} not drawn</small>}
    </section>
  );
}
