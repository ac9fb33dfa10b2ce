import { computed, signal } from "@preact/signals";
import { orbitToSelection } from "../air/orbit";
import { act, getJson } from "../api";
import { plural, value, whole } from "../format";
import { labelColour } from "../palette";
import type { Rows, Value } from "../protocol";
import { isOrbiting, shown, world } from "../store";
import { usePolled } from "../use_polled";
import { lookAt, visibleArea } from "../view/camera";

const ACTORS = -1;

const chosen = signal<number | null>(null);
const filter = signal("");
const order = signal({ sort: "slot", direction: 1 });
const selectedKey = computed(
  () => `${shown.value?.frame.member?.population}:${shown.value?.frame.member?.slot}`,
);

function sortBy(sort: string): void {
  order.value = { sort, direction: order.value.sort === sort ? -order.value.direction : 1 };
}

function Cell({ column, item, index }: { column: string; item: Value; index: number }) {
  const population = world.value?.populations.find((p) => p.index === index);
  const labels = (column === "state" && population?.brain?.labels) || [];
  // A nested state has the colour of its outermost one.
  const label = labels.indexOf(
    labels.includes(String(item)) ? String(item) : (String(item).split("/")[0] ?? ""),
  );
  const decimals = { x: 1, z: 1, speed: 2 }[column];
  return (
    <td class={typeof item === "string" ? "" : "numeric"}>
      {world.value && population && label >= 0 && (
        <i class="dot" style={{ color: labelColour(world.value, population, label) }} />
      )}
      {decimals && typeof item === "number" ? item.toFixed(decimals) : value(item)}
    </td>
  );
}

function Table({
  columns,
  rows,
  hidden,
}: {
  columns: string[];
  rows: Value[][];
  hidden: string[];
}) {
  const visible = columns
    .map((name, nth) => ({ name, place: nth + 1 }))
    .filter(({ name, place }) => !hidden.includes(name) || place > 3);
  const number = (row: Value[], name: string) => Number(row[columns.indexOf(name) + 1]);
  const select = (row: Value[]) => {
    const [x, z] = [number(row, "x"), number(row, "z")];
    const { x0, z0, x1, z1 } = visibleArea();
    const selecting = act({ do: "select", population: row[0], slot: number(row, "slot") });
    if (isOrbiting.value) selecting.then(orbitToSelection);
    else if (x < x0 || x > x1 || z < z0 || z > z1) lookAt([x, z]);
  };
  return (
    <table class="rows">
      <thead>
        <tr>
          {visible.map(({ name, place }) => (
            <th key={place} class={typeof rows[0]?.[place] === "string" ? "" : "numeric"}>
              <button
                type="button"
                class="link"
                title={`Sort by ${name}`}
                onClick={() => sortBy(name)}
              >
                {name === "generation" ? "gen" : name}
                {order.value.sort === name && (order.value.direction > 0 ? " ↑" : " ↓")}
              </button>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => {
          const key = `${row[0]}:${number(row, "slot")}`;
          return (
            <tr
              key={key}
              class={key === selectedKey.value ? "selected" : ""}
              onPointerDown={() => select(row)}
            >
              {visible.map(({ name, place }) => (
                <Cell key={place} column={name} item={row[place] ?? null} index={Number(row[0])} />
              ))}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

export function TablePanel() {
  const swarms = world.value?.populations.filter((p) => !p.is_actor) ?? [];
  const population =
    chosen.value === ACTORS
      ? ACTORS
      : ((swarms.find((p) => p.index === chosen.value) ?? swarms[0])?.index ?? ACTORS);
  const query = { population, filter: filter.value, ...order.value };
  const answer = usePolled(() => getJson<Rows>("rows", query), JSON.stringify(query), 400);
  return (
    <>
      <div class="bar">
        <select
          aria-label="Rows of"
          value={population}
          onChange={(event) => {
            chosen.value = Number(event.currentTarget.value);
          }}
        >
          {swarms.map(({ index, name }) => (
            <option key={index} value={index}>
              {name}
            </option>
          ))}
          <option value={ACTORS}>Actors</option>
        </select>
        <input
          class="grows"
          type="search"
          aria-label="Filter"
          placeholder="Filter, such as: flee speed > 1.5"
          maxLength={300}
          value={filter.value}
          onInput={(event) => {
            filter.value = event.currentTarget.value;
          }}
        />
      </div>
      <div class="scrolls">
        {answer && "rows" in answer && (
          <Table {...answer} hidden={population === ACTORS ? ["slot"] : ["name"]} />
        )}
      </div>
      {answer && (
        <p class="foot">
          {"complaint" in answer ? (
            <span class="bad-text">{answer.complaint}</span>
          ) : (
            `${plural(answer.matched, "row")}${answer.matched > answer.rows.length ? `; the first ${whole(answer.rows.length)} are shown` : ""}. Click one to select it.`
          )}
        </p>
      )}
    </>
  );
}
