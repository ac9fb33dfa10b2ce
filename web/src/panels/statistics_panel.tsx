import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { getJson, getPacket } from "../api";
import { fieldGoal, number, plural, whole } from "../format";
import { colourAt, labelColour } from "../palette";
import type { Population, Status, World } from "../protocol";
import { chosenField, overlays, shown, world } from "../store";
import { usePolled } from "../use_polled";
import { MOST_EMPTY_LABELS } from "../view/legend";
import { type Line, Plot } from "./plot";

interface Figures {
  status: Status;
  seconds: number[];
  /** By group, such as "stage" or "states:crowd". */
  lines: Map<string, Line[]>;
}

async function getFigures(): Promise<Figures> {
  const status = await getJson<Status>("status");
  const packet = await getPacket<{ count: number; series: [group: string, name: string][] }>(
    "samples",
  );
  const lines = new Map<string, Line[]>();
  packet?.head.series.forEach(([group, name], nth) => {
    const { count } = packet.head;
    const others = lines.get(group) ?? [];
    const values = Array.from(
      new Float32Array(packet.buffer, packet.offset + nth * count * 4, count),
    );
    lines.set(group, [...others, { name, colour: colourAt(others.length), values }]);
  });
  return { status, lines, seconds: lines.get("time")?.[0]?.values ?? [] };
}

const mebibytes = (bytes: number) => `${number(bytes / 2 ** 20)} MiB`;
const words = (name: string) => name.replaceAll("_", " ");

interface ChartProps {
  title: string;
  note: string;
  seconds: number[];
  lines?: Line[];
  /** The figure beside each line's name; by default its latest. */
  figure?: (line: Line) => number;
  children?: ComponentChildren;
}

function Chart({
  title,
  note,
  seconds,
  lines = [],
  figure = ({ values }) => values.at(-1) ?? 0,
  children,
}: ChartProps) {
  return (
    <section aria-label={title}>
      <h3>
        {title} <small>{note}</small>
      </h3>
      <Plot seconds={seconds} lines={lines} height={112} />
      <ul class="key">
        {lines.map((line) => (
          <li key={line.name}>
            <i class="dot" style={{ color: line.colour }} />
            {line.name} <b>{number(figure(line))}</b>
          </li>
        ))}
      </ul>
      {children}
    </section>
  );
}

function Budget({ line, status, seconds }: { line: Line; status: Status; seconds: number[] }) {
  const cap = status.budgets[line.name];
  const use = line.values.at(-1) ?? 0;
  const lines: Line[] = [{ ...line, colour: colourAt(0) }];
  if (cap !== undefined)
    lines.push({
      name: "budget",
      colour: "#f24b4b",
      values: seconds.map(() => cap),
      isLimit: true,
    });
  return (
    <div>
      <p>
        {words(line.name)}
        <span class={cap !== undefined && use >= cap ? "warning-text" : ""}>
          <b>{whole(use)}</b> {cap === undefined ? "with no cap" : `of ${whole(cap)}`}
        </span>
      </p>
      <Plot seconds={seconds} lines={lines} height={76} />
      <small>
        peak {whole(status.peak[line.name] ?? 0)} · {whole(status.total[line.name] ?? 0)} in all
      </small>
    </div>
  );
}

const FIRST_FIELDS = 8;

function toggleField(slot: number): void {
  chosenField.value = chosenField.value === slot ? null : slot;
  if (chosenField.value !== null) overlays.value = { ...overlays.value, fields: true };
}

/** A long list starts with just the most followed. Its rows stay in order of slot, to hold still. */
function Fields() {
  const showsAll = useSignal(false);
  const { fields = [], field_capacity: capacity = 0 } = shown.value?.frame ?? {};
  if (!capacity) return null;
  const busiest = fields.toSorted((a, b) => b.followers - a.followers).slice(0, FIRST_FIELDS);
  const listed = fields.filter(
    (field) => showsAll.value || busiest.includes(field) || field.slot === chosenField.value,
  );
  return (
    <section aria-label="Fields">
      <h3>
        Fields{" "}
        <small>
          {fields.length} of {capacity} in use
        </small>
      </h3>
      {fields.length > 0 && (
        <table class="figures">
          <thead>
            <tr>
              <th>field</th>
              <th>bodies</th>
              <th>state</th>
              <th>followers</th>
            </tr>
          </thead>
          <tbody>
            {listed.map((field) => (
              <tr key={field.slot} class={field.slot === chosenField.value ? "chosen" : ""}>
                <td>
                  <button
                    type="button"
                    class="slot"
                    title="Show this field"
                    aria-label={`Show field ${field.slot}`}
                    aria-pressed={field.slot === chosenField.value}
                    onClick={() => toggleField(field.slot)}
                  >
                    {field.slot}
                  </button>{" "}
                  {fieldGoal(field)}
                </td>
                <td>
                  {number(field.body_width)} m{field.digs && ", digging"}
                </td>
                <td>{field.state}</td>
                <td>{whole(field.followers)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {fields.length > FIRST_FIELDS && (
        <button
          type="button"
          onClick={() => {
            showsAll.value = !showsAll.value;
          }}
        >
          {showsAll.value ? "Show only the most followed" : `Show all ${fields.length}`}
        </button>
      )}
    </section>
  );
}

function Swarm({
  figures,
  within,
  population,
}: {
  figures: Figures;
  within: World;
  population: Population;
}) {
  const report = figures.status.populations.find(({ name }) => name === population.name);
  // The figures are the legend's own. The plots come less often.
  const census = shown.value?.frame.populations[within.populations.indexOf(population)];
  const countOf = ({ name }: Line) =>
    census?.label_counts?.[population.brain?.labels.indexOf(name) ?? -1] ?? 0;
  const lines = figures.lines
    .get(`states:${population.name}`)
    ?.map((line, nth) => ({ ...line, colour: labelColour(within, population, nth) }))
    .filter(
      (line, _, all) =>
        all.length <= MOST_EMPTY_LABELS || countOf(line) || line.values.some(Boolean),
    );
  const walks = Object.entries(report?.walks ?? {}).filter(([, count]) => count);
  if (!report) return null;
  return (
    <Chart
      title={`States of ${population.name}`}
      note={`${whole(census?.live ?? 0)} of ${whole(report.capacity)} members`}
      seconds={figures.seconds}
      lines={lines}
      figure={countOf}
    >
      <small>
        Walks: {walks.map(([name, count]) => `${whole(count)} ${words(name)}`).join(", ") || "none"}
        . {report.brain_bytes_per_member} bytes of brain each, {mebibytes(report.reserved_bytes)}{" "}
        reserved.
      </small>
    </Chart>
  );
}

export function StatisticsPanel() {
  const figures = usePolled(getFigures, "", 500);
  const within = world.value;
  if (!figures || !within) return null;
  const { status, seconds, lines } = figures;
  return (
    <div class="statistics scrolls">
      <div class="tiles">
        {Object.entries(status.tick_ms).map(([name, ms]) => (
          <p key={name}>
            <small>{name} tick</small>
            <b>{number(ms)}</b> ms
          </p>
        ))}
      </div>
      <small>
        {plural(status.ticks_run, "tick")} with {status.simd} on {plural(status.threads, "thread")},
        and {plural(status.allocations_while_stepping, "allocation")} while stepping. Hash{" "}
        <code>{status.hash}</code>
      </small>
      <Chart
        title="Tick time"
        note="ms; the figures are the latest"
        seconds={seconds}
        lines={lines.get("tick")}
      />
      <section aria-label="Budgets">
        <h3>
          Budgets <small>work a tick</small>
        </h3>
        <div class="budgets">
          {lines.get("work")?.map((line) => (
            <Budget key={line.name} line={line} status={status} seconds={seconds} />
          ))}
        </div>
      </section>
      <Fields />
      {within.populations.map((population) => (
        <Swarm key={population.index} figures={figures} within={within} population={population} />
      ))}
      <Chart
        title="CPU time by stage"
        note="ms a tick; the figures are means"
        seconds={seconds}
        lines={lines.get("stage")}
        figure={({ name }) => status.stage_cpu_ms[name] ?? 0}
      />
      <Chart title="Worst delays" note="seconds" seconds={seconds} lines={lines.get("worst")} />
      <Chart title="Counts" note="in all" seconds={seconds} lines={lines.get("count")} />
      <Chart title="Memory" note="MiB" seconds={seconds} lines={lines.get("memory")} />
    </div>
  );
}
