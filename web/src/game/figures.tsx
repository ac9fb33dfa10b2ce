import { number, whole } from "../format";
import type { Figure } from "./protocol";

const amount = (value: number | null) =>
  value === null ? "none" : Number.isInteger(value) ? whole(value) : number(value);

export function Figures({ figures }: { figures: Figure[] }) {
  return (
    <dl class="game-figures">
      {figures.map(({ name, value }) => (
        <div key={name}>
          <dt>{name.replaceAll("_", " ")}</dt>
          <dd>{amount(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
