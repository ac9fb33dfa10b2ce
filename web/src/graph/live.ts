// What a brain's members are doing, by the graph's rows.

import { signal } from "@preact/signals";
import { act } from "../api";
import type { Brain, Mind, Population } from "../protocol";
import type { Scene } from "../store";
import type { Findings } from "../thought/findings";
import type { Row } from "./rows";

export interface Live {
  scene: Scene;
  population: Population;
  brain: Brain;
  /** Members in each node. */
  counts: number[];
  /** The rest is of the selected member, if it has this brain. */
  mind: Mind | undefined;
  litNodes: Set<number>;
  findings: Findings;
}

export const breaksFor = signal("anybody");

export const isLit = ({ litNodes, mind }: Live, { nodes, states }: Row) =>
  nodes.some((node) => litNodes.has(node)) || states.some((state) => mind?.states.includes(state));

export const countIn = ({ brain, counts }: Live, { nodes, states }: Row) =>
  [...nodes, ...states.map((state) => brain.states[state]?.child ?? -1)].reduce(
    (sum, node) => sum + (counts[node] ?? 0),
    0,
  );

export const findingOf = ({ findings }: Live, { nodes }: Row) =>
  nodes.map((node) => findings.get(node)).find(Boolean);

/** What the server knows a row's breakpoints by. There are none until the row is running. */
export const breakPlaces = ({ brain }: Live, { nodes, states }: Row) => [
  ...nodes.map((node) => ({ node: brain.nodes[node]?.key, state: "" })),
  ...states.map((state) => ({ node: undefined, state: brain.states[state]?.path })),
];

export function breakpointOn(live: Live, row: Row) {
  const all = live.scene.frame.breakpoints.filter((b) => b.population === live.population.index);
  const places = all.length ? breakPlaces(live, row) : [];
  return all.find((b) =>
    places.some(({ node, state }) => (b.node ?? undefined) === node && b.state === state),
  );
}

export function toggleBreakpoint(live: Live, row: Row): void {
  const who = breakpointOn(live, row) ? "nobody" : breaksFor.value;
  for (const place of breakPlaces(live, row))
    act({ do: "break", population: live.population.index, ...place, who });
}
