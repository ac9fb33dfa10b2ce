// Lays a brain out. Each machine is laid out alone, and a nested one is a large box in the one round it.

import { Graph, layout } from "@dagrejs/dagre";
import type { Brain, Transition } from "../protocol";

interface Spot {
  x: number;
  y: number;
}

export interface Box extends Spot {
  width: number;
  height: number;
  /** Null for the box that `any` transitions leave from. */
  state: number | null;
  inner?: Diagram;
}

export interface Arrow {
  points: Spot[];
  label: Spot & { lines: string[]; width: number };
  /** One, or every state's copy of an `any` transition. */
  transitions: number[];
}

export interface Diagram {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

export const HEADER = 46;
export const PADDING = 10;
export const LINE_HEIGHT = 14;
const LABEL_LETTERS = 22;
const LETTER_WIDTH = 6.7;

export function describe({ when, on, is_drawn }: Transition): string {
  const guard = [on, when].filter(Boolean).join(" and ");
  return is_drawn ? `${guard && `${guard}, `}by chance` : guard;
}

export function shorten(text: string, letters: number): string {
  return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
}

function wrap(text: string): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const last = lines.at(-1);
    if (last !== undefined && (last.length + word.length < LABEL_LETTERS || lines.length === 4))
      lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines.map((line) => shorten(line, LABEL_LETTERS + 4));
}

function sizeBox(brain: Brain, state: number): Omit<Box, "x" | "y"> {
  const { name = "", child = 0 } = brain.states[state] ?? {};
  const node = brain.nodes[child];
  const inner = node?.start === null ? undefined : layOut(brain, child);
  const width = Math.max(
    Math.min(name.length, 24) * 7.6 + 62,
    Math.min(node?.name.length ?? 0, 24) * 6.4 + 84,
    124,
  );
  if (!inner) return { state, width, height: HEADER };
  return {
    state,
    inner,
    width: Math.max(width, inner.width + PADDING * 2),
    height: HEADER + inner.height + PADDING,
  };
}

function groupTransitions(brain: Brain, machine: number) {
  const groups = new Map<
    string,
    { from: string; to: string; text: string; transitions: number[] }
  >();
  brain.transitions.forEach((transition, index) => {
    if (transition.from === null || brain.states[transition.to]?.machine !== machine) return;
    const group = {
      from: transition.is_any ? "any" : `s${transition.from}`,
      to: `s${transition.to}`,
      text: describe(transition),
    };
    const key = JSON.stringify(group);
    groups.set(key, { ...group, transitions: [...(groups.get(key)?.transitions ?? []), index] });
  });
  return [...groups.values()];
}

/** dagre keeps room for a state's transition to itself, but its points for one are stray. `box` is by its centre. */
function loopBeside(box: Box, label: Arrow["label"]): Omit<Arrow, "transitions"> {
  const x = box.x + box.width / 2;
  const reach = Math.max(label.x - label.width / 2 - x, 16) + 2;
  const points = [
    [0, -13],
    [reach, -13],
    [reach, 13],
    [0, 13],
  ].map(([right = 0, down = 0]) => ({ x: x + right, y: box.y + down }));
  return { points, label: { ...label, x: x + reach + 2 + label.width / 2, y: box.y } };
}

export function layOut(brain: Brain, machine: number): Diagram {
  const graph = new Graph({ multigraph: true });
  const start = brain.nodes[machine]?.start;
  const groups = groupTransitions(brain, machine);
  const states = brain.states.flatMap((state, index) => (state.machine === machine ? [index] : []));
  graph.setGraph({ rankdir: "TB", nodesep: 22, ranksep: 26, edgesep: 14, marginx: 6, marginy: 6 });
  // The start comes first, since dagre breaks loops from the first node on and so puts it on top.
  for (const state of states.toSorted((a, b) => Number(b === start) - Number(a === start)))
    graph.setNode(`s${state}`, sizeBox(brain, state));
  if (groups.some(({ from }) => from === "any"))
    graph.setNode("any", { state: null, width: 76, height: 24 });
  groups.forEach(({ from, to, text }, nth) => {
    const lines = wrap(text);
    const width = Math.max(...lines.map((line) => line.length)) * LETTER_WIDTH + 8;
    graph.setEdge(
      from,
      to,
      { lines, width, height: lines.length * LINE_HEIGHT + 2, labelpos: "c" },
      String(nth),
    );
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const drawn: Diagram = {
    width,
    height,
    boxes: graph.nodes().map((id): Box => {
      const box = graph.node(id);
      return { ...box, x: box.x - box.width / 2, y: box.y - box.height / 2 };
    }),
    arrows: groups.map(({ from, to, transitions }, nth) => {
      const { points, ...label } = graph.edge(from, to, String(nth));
      if (from === to) return { ...loopBeside(graph.node(from), label), transitions };
      return { points, label, transitions };
    }),
  };
  return {
    ...drawn,
    width: Math.max(width, ...drawn.arrows.map(({ label }) => label.x + label.width / 2 + 6)),
  };
}

/** A smooth line from the first point to the last, drawn towards the others. */
export function curveThrough(points: Spot[]): string {
  return points
    .map(({ x, y }, nth) => {
      const next = points[nth + 1];
      if (!nth || !next) return `${nth ? "L" : "M"}${x} ${y}`;
      return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    })
    .join("");
}
