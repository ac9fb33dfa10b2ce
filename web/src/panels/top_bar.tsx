import { useSignal } from "@preact/signals";
import { act, latestOnly } from "../api";
import { openScene, restart, speeds, step, togglePlay } from "../commands";
import { clock, whole } from "../format";
import { IconButton } from "../icons";
import type { Frame, World } from "../protocol";
import { isHelpOpen, shown, world } from "../store";

const seeks = latestOnly();

function ScenePicker({ title, scenes }: World) {
  const names = scenes.includes(title) ? scenes : [title, ...scenes];
  if (!scenes.length) return <span class="title">{title}</span>;
  const pick = (select: HTMLSelectElement) => {
    openScene(select.value);
    select.value = title;
  };
  return (
    <select
      class="title"
      aria-label="Scene"
      value={title}
      onChange={(event) => pick(event.currentTarget)}
    >
      {names.map((name) => (
        <option key={name} value={name} disabled={!scenes.includes(name)}>
          {name.split(/[/\\]/).at(-1)}
        </option>
      ))}
    </select>
  );
}

function Timeline({ frame }: { frame: Frame }) {
  const dragged = useSignal<number | null>(null);
  const at = dragged.value ?? frame.seeking ?? frame.tick;
  const share =
    frame.last_tick > frame.first_tick
      ? (at - frame.first_tick) / (frame.last_tick - frame.first_tick)
      : 1;
  const scrub = (tick: number) => {
    dragged.value = tick;
    seeks(async () => {
      await act({ do: "seek", tick });
      setTimeout(() => {
        if (dragged.value === tick) dragged.value = null;
      }, 300); // until a frame that knows of the seek has come
    });
  };
  return (
    <input
      class="timeline"
      type="range"
      aria-label="Timeline"
      title={`Ticks ${whole(frame.first_tick)} to ${whole(frame.last_tick)}: drag to go back`}
      style={{ "--share": `${Math.min(share, 1) * 100}%` }}
      disabled={!world.value?.has_timeline}
      min={frame.first_tick}
      max={frame.last_tick}
      value={at}
      onInput={(event) => scrub(event.currentTarget.valueAsNumber)}
    />
  );
}

function SpeedPicker({ speed }: { speed: number }) {
  const pick = (select: HTMLSelectElement) => act({ do: "speed", speed: Number(select.value) });
  return (
    <select
      aria-label="Speed"
      title="Speed ([ and ])"
      value={speed}
      onChange={(event) => pick(event.currentTarget)}
    >
      {speeds.map((choice) => (
        <option key={choice} value={choice}>
          {choice < 1 ? `1/${1 / choice}` : choice}×
        </option>
      ))}
    </select>
  );
}

function Playback() {
  if (!shown.value) return null;
  const { frame, world } = shown.value;
  return (
    <>
      <div class="transport">
        <IconButton
          name="restart"
          label="Restart"
          shortcut="R"
          isDisabled={!world.has_timeline}
          onClick={restart}
        />
        <IconButton
          name="back"
          label="Step back"
          shortcut="←"
          isDisabled={frame.tick <= frame.first_tick}
          onClick={() => step(-1)}
        />
        <IconButton
          name={frame.is_paused ? "play" : "pause"}
          label={frame.is_paused ? "Play" : "Pause"}
          shortcut="Space"
          onClick={togglePlay}
        />
        <IconButton name="step" label="Step" shortcut="→" onClick={() => step(1)} />
      </div>
      <SpeedPicker speed={frame.speed} />
      <Timeline frame={frame} />
      <span class="time">
        <b>{clock(frame.seconds)}</b>
        <span class="muted">
          tick <output aria-label="Tick">{whole(frame.tick)}</output>
        </span>
      </span>
    </>
  );
}

export function TopBar() {
  const openHelp = () => {
    isHelpOpen.value = true;
  };
  return (
    <header>
      <h1>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="4.5" cy="5" r="3" fill="#4c8dff" />
          <circle cx="12" cy="6" r="2.5" fill="#f5a400" />
          <circle cx="7.5" cy="12" r="2.8" fill="#b070f0" />
        </svg>
        Myriad
      </h1>
      {world.value && <ScenePicker {...world.value} />}
      {world.value?.is_recording && <span class="badge">replay</span>}
      <Playback />
      <IconButton name="help" label="Keys" shortcut="?" onClick={openHelp} />
    </header>
  );
}
