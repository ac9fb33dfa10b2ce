import { computed, signal } from "@preact/signals";
import { act } from "../api";
import { countStates, statesAround } from "../brain";
import { plural, whole } from "../format";
import { labelColour } from "../palette";
import { Reason } from "../panels/member_panel";
import { PopulationPicker } from "../panels/population_picker";
import type { Brain, Population } from "../protocol";
import { focused, isWide, type Scene, shown } from "../store";
import {
  type Arrow,
  type Box,
  curveThrough,
  type Diagram,
  describe,
  HEADER,
  LINE_HEIGHT,
  layOut,
  shorten,
} from "./layout";

/** Beyond this, laying out would hold the page up, so the states are only listed. */
const MOST_TRANSITIONS = 600;

const isFitted = signal(false);
const breaksFor = signal("anybody");
const diagram = computed(() => {
  const brain = focused.value?.brain;
  if (!brain?.states.length) return null;
  return layOut(
    brain.transitions.length > MOST_TRANSITIONS ? { ...brain, transitions: [] } : brain,
    0,
  );
});

interface Live {
  scene: Scene;
  population: Population;
  brain: Brain;
  counts: number[];
  /** Of the selected member. */
  litStates: number[];
  litTransition: number | null;
}

function BreakpointDot({ live, path, x }: { live: Live; path: string; x: number }) {
  const population = live.population.index;
  const set = live.scene.frame.breakpoints.find(
    (b) => b.population === population && b.state === path,
  );
  const label = set ? `Stop breaking on ${path}` : `Break on ${path}`;
  return (
    <foreignObject x={x} y={3} width={22} height={22}>
      <button
        type="button"
        class={`breakpoint ${set?.only_selected ? "only-selected" : ""}`}
        aria-label={label}
        title={label}
        aria-pressed={Boolean(set)}
        onClick={() =>
          act({ do: "break", population, state: path, who: set ? "nobody" : breaksFor.value })
        }
      />
    </foreignObject>
  );
}

function StateBox({ live, box }: { live: Live; box: Box }) {
  const { brain } = live;
  const state = brain.states[box.state ?? -1];
  if (box.state === null || !state)
    return (
      <g class="any" transform={`translate(${box.x} ${box.y})`}>
        <rect width={box.width} height={box.height} rx={12} />
        <text x={box.width / 2} y={16}>
          any state
        </text>
      </g>
    );
  const [outermost = 0] = statesAround(brain, state.child);
  const isStart = brain.nodes[state.machine]?.start === box.state;
  return (
    <g
      class={`state-box ${live.litStates.includes(box.state) ? "lit" : ""}`}
      transform={`translate(${box.x} ${box.y})`}
      data-state={state.path}
    >
      <rect width={box.width} height={box.height} rx={7} />
      {isStart && <path class="start" d="M-9 18l7 5-7 5z" />}
      <circle
        cx={15}
        cy={15}
        r={4.5}
        fill={labelColour(live.scene.world, live.population, outermost)}
      />
      <text class="name" x={26} y={19.5}>
        {shorten(state.name, 24)}
        <title>{isStart ? `${state.path} (the start)` : state.path}</title>
      </text>
      <text class="task" x={11} y={37}>
        {shorten(brain.nodes[state.child]?.name ?? "", 24)}
      </text>
      <text class="count" x={box.width - 10} y={37}>
        {whole(live.counts[box.state] ?? 0)}
      </text>
      <BreakpointDot live={live} path={state.path} x={box.width - 26} />
      {box.inner && (
        <g transform={`translate(${(box.width - box.inner.width) / 2} ${HEADER})`}>
          <Machine live={live} drawn={box.inner} />
        </g>
      )}
    </g>
  );
}

function TransitionArrow({
  live,
  arrow: { points, label, transitions },
}: {
  live: Live;
  arrow: Arrow;
}) {
  const isLit = transitions.includes(live.litTransition ?? -1);
  const transition = live.brain.transitions[transitions[0] ?? -1];
  const top = label.y - (label.lines.length * LINE_HEIGHT) / 2;
  return (
    <g class={`arrow ${isLit ? "lit" : ""}`}>
      <title>{transition && describe(transition)}</title>
      <path d={curveThrough(points)} marker-end={`url(#${isLit ? "lit-" : ""}head)`} />
      <rect
        x={label.x - label.width / 2}
        y={top - 1}
        width={label.width}
        height={label.lines.length * LINE_HEIGHT + 2}
        rx={3}
      />
      {label.lines.map((line, nth) => (
        <text key={line} x={label.x} y={top + nth * LINE_HEIGHT + 11}>
          {line}
        </text>
      ))}
    </g>
  );
}

function Machine({ live, drawn }: { live: Live; drawn: Diagram }) {
  return (
    <>
      {drawn.arrows.map((arrow) => (
        <TransitionArrow key={arrow.transitions[0]} live={live} arrow={arrow} />
      ))}
      {drawn.boxes.map((box) => (
        <StateBox key={box.state ?? "any"} live={live} box={box} />
      ))}
    </>
  );
}

function Drawing({ live, drawn }: { live: Live; drawn: Diagram }) {
  const width = drawn.width + 16;
  return (
    <svg
      class="graph"
      viewBox={`-10 0 ${width} ${drawn.height}`}
      style={{
        maxWidth: `${width * 1.25}px`,
        ...(isFitted.value ? { maxHeight: "100%" } : { minWidth: `${width * 0.8}px` }),
      }}
    >
      <title>The brain of {live.population.name}</title>
      {["head", "lit-head"].map((id) => (
        <marker
          key={id}
          id={id}
          viewBox="0 0 8 8"
          refX={7}
          refY={4}
          markerWidth={8}
          markerHeight={8}
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0l8 4-8 4z" />
        </marker>
      ))}
      <Machine live={live} drawn={drawn} />
    </svg>
  );
}

export function GraphPanel() {
  const scene = shown.value;
  const population = focused.value;
  const census =
    population && scene?.frame.populations[scene.world.populations.indexOf(population)];
  if (!scene || !population?.brain || !census) return <p class="empty">Nobody here has a brain.</p>;
  const { brain } = population;
  const member =
    scene.frame.member?.population === population.index ? scene.frame.member : undefined;
  const latest = member?.history[0];
  const live: Live = {
    scene,
    population,
    brain,
    counts: countStates(brain, census),
    litStates: statesAround(brain, member?.mind?.task ?? null),
    litTransition: member?.mind?.transition ?? null,
  };
  return (
    <>
      <div class="bar">
        <PopulationPicker />
        <button
          type="button"
          title="Shrink the graph to fit the panel"
          aria-pressed={isFitted.value}
          onClick={() => {
            isFitted.value = !isFitted.value;
          }}
        >
          Fit
        </button>
        <label class="grows right">
          Break for
          <select
            value={breaksFor.value}
            onChange={(event) => {
              breaksFor.value = event.currentTarget.value;
            }}
          >
            <option value="anybody">any member</option>
            <option value="selected">the selected one</option>
          </select>
        </label>
      </div>
      <div class="scrolls centres">
        {diagram.value ? (
          <Drawing live={live} drawn={diagram.value} />
        ) : (
          <p class="empty">
            This brain is the one task <code>{brain.nodes[0]?.name}</code>, run by{" "}
            {plural(census.live, "member")}.
          </p>
        )}
      </div>
      <p class="foot">
        {latest && !isWide.value ? (
          <Reason text={latest.text} />
        ) : (
          "Click a state's ring to pause when a member enters it."
        )}
      </p>
    </>
  );
}
