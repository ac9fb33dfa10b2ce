// The parts of the legend that explain the 3D view.

import { whole } from "../format";
import { leaseColours, tierColours } from "../palette";
import { type Air, Perch, Pose, type Table } from "./protocol";
import { colouring } from "./settings";

interface Props {
  title: string;
  /** In the order of the column's values. */
  colours: Record<string, string>;
  table: Table;
  column: number;
}

function Tally({ title, colours, table, column }: Props) {
  const counts: number[] = [];
  for (const kind of table.map((row) => table.number(row, column)))
    counts[kind] = (counts[kind] ?? 0) + 1;
  return (
    <details open aria-label={title}>
      <summary>
        <b>{title}</b>
        <output>{whole(table.count)}</output>
      </summary>
      <ul>
        {Object.entries(colours).map(([name, color], nth) => (
          <li key={name} class={counts[nth] ? "" : "muted"}>
            <i class="dot" style={{ color }} />
            <span>{name}</span>
            {whole(counts[nth] ?? 0)}
          </li>
        ))}
      </ul>
    </details>
  );
}

export function AirKeys({ air: { poses, perches } }: { air: Air }) {
  return (
    <>
      {colouring.value === "tier" && (
        <Tally title="Tiers" colours={tierColours} table={poses} column={Pose.tier} />
      )}
      {perches.count > 0 && (
        <Tally title="Perches" colours={leaseColours} table={perches} column={Perch.lease} />
      )}
    </>
  );
}
