// A slider changes the running value at once, and the default in the text, so that saving keeps it.
// Where the chosen population does not use the default, it changes that population's value alone.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { act, latestOnly } from "../api";
import { isObject, nodeAt, set as setValue, valueAt } from "../document/jsonc";
import { number } from "../format";
import type { BrainDocument } from "../protocol";
import { focused, shown, world } from "../store";
import { changeText, type Draft, endGesture, runningText, submit } from "./drafts";
import { overrides } from "./overrides";

const drags = latestOnly();

interface Written {
  /** True is 1, and false 0. */
  value: number;
  isFlag: boolean;
}

function findParameters(text: string): [string, Written][] {
  const all = valueAt(text, ["parameters"]);
  return Object.entries(isObject(all) ? all : {})
    .filter(([, value]) => typeof value === "number" || typeof value === "boolean")
    .map(([name, value]) => [name, { value: Number(value), isFlag: typeof value === "boolean" }]);
}

function withParameter(text: string, name: string, value: number): string {
  const old = nodeAt(text, ["parameters", name]);
  return old
    ? setValue(text, ["parameters", name], old.type === "boolean" ? value !== 0 : value)
    : text;
}

/** The round number at or above `size`. */
function roundUp(size: number): number {
  const decade = 10 ** Math.floor(Math.log10(size));
  return [1, 2, 5].map((times) => times * decade).find((round) => round >= size) ?? decade * 10;
}

function RunningValue({ name, written }: { name: string; written: number }) {
  const population = focused.value;
  const census =
    population && shown.value?.frame.populations[shown.value.world.populations.indexOf(population)];
  const nth = population?.brain?.parameters.findIndex((parameter) => parameter.name === name) ?? -1;
  const running = census?.parameters?.[nth];
  if (running === undefined || Math.fround(running) === Math.fround(written)) return null;
  return <small title="What the population is using now">now {number(running)}</small>;
}

interface SliderProps {
  name: string;
  written: Written;
  /** Whose value it is, if it is not the default. */
  owner?: string;
  set: (value: number, isFinal: boolean) => void;
}

function Slider({ name, written: { value, isFlag }, owner, set }: SliderProps) {
  const reach = useRef(0);
  const fitting = roundUp(Math.abs(value) * 2.5 || 1);
  // A drag goes in hundredths, so only a typed value can be small enough to narrow the range.
  if (
    !reach.current ||
    Math.abs(value) > reach.current ||
    (value && Math.abs(value) < reach.current / 200)
  )
    reach.current = fitting;
  const isSigned = useRef(false);
  isSigned.current ||= value < 0;
  const take = (input: HTMLInputElement, isFinal: boolean) => {
    if (Number.isFinite(input.valueAsNumber)) set(input.valueAsNumber, isFinal);
    else input.value = String(value);
  };
  // Not `value`, which would wipe what is being typed whenever a frame is drawn.
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (box.current) box.current.value = String(value);
  }, [value]);
  const disabled = world.value?.is_recording;
  return (
    <div class="slider">
      <span title={name}>
        {name}{" "}
        {owner && (
          <small title={`The scene or the game sets this for ${owner}, in place of the default`}>
            overridden{" "}
          </small>
        )}
        <RunningValue name={name} written={value} />
      </span>
      <input
        type="range"
        aria-label={`${name} slider`}
        disabled={disabled}
        min={isSigned.current ? -reach.current : 0}
        max={isFlag ? 1 : reach.current}
        step={isFlag ? 1 : reach.current / 100}
        value={value}
        onInput={(event) => take(event.currentTarget, false)}
        onChange={(event) => take(event.currentTarget, true)}
      />
      <input
        type="number"
        step="any"
        aria-label={name}
        disabled={disabled}
        ref={box}
        onChange={(event) => take(event.currentTarget, true)}
      />
    </div>
  );
}

const overrideOf = (population: number | undefined, name: string) =>
  overrides.value.find((each) => each.population.index === population && each.name === name);

function OverrideSlider({
  override,
  isFlag,
}: {
  override: (typeof overrides.value)[number];
  isFlag: boolean;
}) {
  const { population, name } = override;
  // The frames lag behind a drag.
  const dragged = useSignal<number | null>(null);
  const set = (value: number, isFinal: boolean) => {
    dragged.value = isFinal ? null : value;
    drags(() => act({ do: "parameter", population: population.index, name, value }));
  };
  const written = { value: dragged.value ?? override.value, isFlag };
  return <Slider name={name} written={written} owner={population.name} set={set} />;
}

export function Sliders({
  index,
  document,
  draft,
}: {
  index: number;
  document: BrainDocument;
  draft: Draft;
}) {
  // They stay, and so does the text below them, while a half-typed text cannot be read.
  const parameters = findParameters(draft.wellFormed);
  const set = (name: string, value: number, isFinal: boolean) => {
    const text = withParameter(draft.text, name, value);
    const users =
      world.value?.populations.filter(
        (p) =>
          p.document === index &&
          !overrideOf(p.index, name) &&
          p.brain?.parameters.some((known) => known.name === name),
      ) ?? [];
    // Other edits that are waiting are not applied behind the user's back.
    const isOnlyChange = text === withParameter(runningText(document), name, value);
    changeText(index, text, `slider ${name}`);
    if (isFinal) endGesture();
    drags(async () => {
      for (const { index: population } of users)
        await act({ do: "parameter", population, name, value });
      if (isFinal && isOnlyChange) await submit(index, "apply");
    });
  };
  if (!parameters.length) return null;
  return (
    <section class="sliders" aria-label="Parameter sliders">
      {parameters.map(([name, written]) => {
        const override = overrideOf(focused.value?.index, name);
        return override ? (
          <OverrideSlider
            key={`${override.population.index} ${name}`}
            override={override}
            isFlag={written.isFlag}
          />
        ) : (
          <Slider
            key={name}
            name={name}
            written={written}
            set={(value, isFinal) => set(name, value, isFinal)}
          />
        );
      })}
    </section>
  );
}
