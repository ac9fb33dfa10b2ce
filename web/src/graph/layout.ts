// Lays a machine's own states out as boxes and arrows.

import { Graph, layout } from "@dagrejs/dagre";

export interface Spot {
  x: number;
  y: number;
}

/** A state, by its place among the machine's; or ANY. */
export interface Box extends Spot {
  width: number;
  height: number;
  state: number;
}

/** All the transitions from one box to another. */
export interface Link {
  from: number;
  to: number;
  text: string;
}

export interface Arrow extends Link {
  points: Spot[];
  label: Spot & { lines: string[]; width: number };
}

export interface Diagram {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

/** All that a layout depends on. */
export interface Sketch {
  /** The letters in each state's name. */
  letters: number[];
  start: number;
  links: Link[];
}

/** The box that `any` transitions leave from. */
export const ANY = -1;
export const LINE_HEIGHT = 14;
export const NAME_LETTERS = 20;
const LABEL_LETTERS = 20;
const LABEL_LINES = 2;
const LETTER_WIDTH = 6.7;
/** Beyond this, laying out would hold the page up, so the arrows are left out. */
const MOST_LINKS = 300;

export function shorten(text: string, letters: number): string {
  return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
}

function wrap(text: string): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const last = lines.at(-1);
    const fits = last !== undefined && last.length + word.length < LABEL_LETTERS;
    lines.push(fits || lines.length === LABEL_LINES ? `${lines.pop()} ${word}` : word);
  }
  return lines.map((line) => shorten(line, LABEL_LETTERS));
}

/** dagre keeps room for a state's transition to itself, but its points for one are stray. `box` is by its centre. */
function loopBeside(box: Box, label: Arrow["label"]): Pick<Arrow, "points" | "label"> {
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

export function layOut({ letters, start, links: all }: Sketch, hasLabels: boolean): Diagram {
  const graph = new Graph();
  const links = all.length > MOST_LINKS ? [] : all;
  const nodesep = hasLabels ? 22 : 10;
  graph.setGraph({ nodesep, ranksep: hasLabels ? 26 : 36, edgesep: 12, marginx: 10, marginy: 6 });
  // The start comes first, since dagre breaks loops from the first node on and so puts it on top.
  for (const state of [...letters.keys()].toSorted(
    (a, b) => Number(b === start) - Number(a === start),
  )) {
    const width = Math.max(Math.min(letters[state] ?? 0, NAME_LETTERS) * 8 + 34, 106);
    graph.setNode(`s${state}`, { state, width, height: 42 });
  }
  graph.setNode(`s${ANY}`, { state: ANY, width: 68, height: 24 });
  for (const { from, to, text } of links) {
    const lines = hasLabels && text ? wrap(text) : [];
    const width = Math.max(0, ...lines.map((line) => line.length * LETTER_WIDTH + 8));
    graph.setEdge(`s${from}`, `s${to}`, {
      lines,
      width,
      height: lines.length * LINE_HEIGHT,
      labelpos: "c",
    });
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const arrows = links.map((link): Arrow => {
    const { points, ...placed } = graph.edge(`s${link.from}`, `s${link.to}`);
    const label = { x: 0, y: 0, ...placed };
    const isLoop = link.from === link.to;
    return {
      ...link,
      ...(isLoop ? loopBeside(graph.node(`s${link.from}`), label) : { points, label }),
    };
  });
  return {
    width: Math.max(width, ...arrows.map(({ label }) => label.x + label.width / 2 + 6)),
    height,
    arrows,
    boxes: graph.nodes().map((id): Box => {
      const box = graph.node(id);
      return { ...box, x: box.x - box.width / 2, y: box.y - box.height / 2 };
    }),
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
