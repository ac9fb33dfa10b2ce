// A machine as boxes and arrows, with any machines that its states run inside them.

import { signal } from "@preact/signals";
import { act } from "../api";
import { statesAround } from "../brain";
import { whole } from "../format";
import { labelColour } from "../palette";
import type { Brain } from "../protocol";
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
import type { Live } from "./live";

/** Beyond this, laying out would hold the page up, so the states are only listed. */
const MOST_TRANSITIONS = 600;

export const breaksFor = signal("anybody");

const diagrams = new WeakMap<Brain, Map<number, Diagram>>();

function diagramOf(brain: Brain, machine: number): Diagram {
  const known = diagrams.get(brain) ?? new Map<number, Diagram>();
  const layOutAfresh = () => {
    const end = brain.nodes[machine]?.end ?? 0;
    const inside = brain.transitions.filter(({ to }) => {
      const owner = brain.states[to]?.machine ?? -1;
      return owner >= machine && owner < end;
    });
    return layOut(
      inside.length > MOST_TRANSITIONS ? { ...brain, transitions: [] } : brain,
      machine,
    );
  };
  const diagram = known.get(machine) ?? layOutAfresh();
  diagrams.set(brain, known.set(machine, diagram));
  return diagram;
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
  const label = brain.labels.indexOf(brain.states[outermost]?.name ?? "");
  const isStart = brain.nodes[state.machine]?.start === box.state;
  return (
    <g
      class={`state-box ${live.mind?.states.includes(box.state) ? "lit" : ""}`}
      transform={`translate(${box.x} ${box.y})`}
      data-state={state.path}
    >
      <rect width={box.width} height={box.height} rx={7} />
      {isStart && <path class="start" d="M-9 18l7 5-7 5z" />}
      <circle
        cx={15}
        cy={15}
        r={4.5}
        fill={labelColour(live.scene.world, live.population, label)}
      />
      <text class="name" x={26} y={19.5}>
        {shorten(state.name, 24)}
        <title>{isStart ? `${state.path} (the start)` : state.path}</title>
      </text>
      <text class="task" x={11} y={37}>
        {shorten(brain.nodes[state.child]?.name ?? "", 24)}
      </text>
      <text class="count" x={box.width - 10} y={37}>
        {whole(live.counts[state.child] ?? 0)}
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
  const isLit = transitions.includes(live.mind?.transition ?? -1);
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

/** Every drawing in the page points at these. */
export function ArrowHeads() {
  return (
    <svg class="graph arrow-heads" aria-hidden="true">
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
    </svg>
  );
}

interface Props {
  live: Live;
  machine: number;
  size: "inline" | "alone" | "fitted";
}

export function MachineDrawing({ live, machine, size }: Props) {
  const drawn = diagramOf(live.brain, machine);
  const width = drawn.width + 16;
  return (
    <svg
      class="graph"
      viewBox={`-10 0 ${width} ${drawn.height}`}
      style={{
        maxWidth: `${width * (size === "inline" ? 1 : 1.25)}px`,
        ...(size === "fitted" ? { maxHeight: "100%" } : { minWidth: `${width * 0.8}px` }),
      }}
    >
      <title>A machine of {live.population.name}</title>
      <Machine live={live} drawn={drawn} />
    </svg>
  );
}
