import { chosenPopulation, focused, thinkers } from "../store";

/** Chooses whose brain is shown. */
export function PopulationPicker() {
  return (
    <select
      aria-label="Brain of"
      value={focused.value?.index}
      onChange={(event) => {
        chosenPopulation.value = Number(event.currentTarget.value);
      }}
    >
      {thinkers.value.map(({ index, name }) => (
        <option key={index} value={index}>
          {name}
        </option>
      ))}
    </select>
  );
}
