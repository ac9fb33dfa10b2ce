// Parameters that the scene or the game sets for a population. No brain's file can keep those.

import { computed } from "@preact/signals";
import { act } from "../api";
import { shown } from "../store";

/** The server's numbers are floats, so 0.03 comes as 0.0299999993. */
function shortest(float: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(float.toPrecision(digits));
    if (Math.fround(rounded) === Math.fround(float)) return rounded;
  }
  return float;
}

export const overrides = computed(() =>
  (shown.value?.world.populations ?? []).flatMap((population, nth) =>
    (shown.value?.frame.populations[nth]?.overrides ?? []).map(({ name, value, original }) => ({
      population,
      name,
      value: shortest(value),
      original: shortest(original),
    })),
  ),
);

/** Those that a slider has changed. */
export const changedOverrides = computed(() =>
  overrides.value.filter(({ value, original }) => value !== original),
);

export const changedOverridesOf = (document: number) =>
  changedOverrides.value.filter(({ population }) => population.document === document);

export function OverrideNotices({ index }: { index: number }) {
  return (
    <>
      {changedOverridesOf(index).map(({ population, name, value, original }) => (
        <p key={`${population.index} ${name}`} class="message warning override">
          Not saved: the scene or the game sets {name} to {original} for {population.name}. To keep
          yours, put <code>{`${JSON.stringify(name)}: ${value}`}</code> in that population's{" "}
          <code>parameters</code>.{" "}
          <button
            type="button"
            onClick={() =>
              act({ do: "parameter", population: population.index, name, value: original })
            }
          >
            Back to {original}
          </button>
        </p>
      ))}
    </>
  );
}
