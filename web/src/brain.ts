// Reading a brain's shape.

import type { Brain, Census } from "./protocol";

/** The states round a node, the outermost first. */
export function statesAround(brain: Brain, node: number | null): number[] {
  const path = [];
  let state: number | null = brain.states.findIndex((s) => s.child === node);
  for (; state !== null && state >= 0; state = brain.states[state]?.parent ?? null)
    path.unshift(state);
  return path;
}

/** Members in each state. Those that have not decided yet count where they will start. */
export function countStates(brain: Brain, census: Census): number[] {
  const counts = brain.states.map((state) => census.task_counts?.[state.child + 1] ?? 0);
  for (let index = counts.length - 1; index >= 0; index--) {
    const parent = brain.states[index]?.parent ?? null;
    if (parent !== null) counts[parent] = (counts[parent] ?? 0) + (counts[index] ?? 0);
  }
  let start = brain.nodes[0]?.start ?? null;
  for (; start !== null; start = brain.nodes[brain.states[start]?.child ?? -1]?.start ?? null)
    counts[start] = (counts[start] ?? 0) + (census.task_counts?.[0] ?? 0);
  return counts;
}

export function countLabels(brain: Brain, census: Census): number[] {
  return brain.states.length
    ? countStates(brain, census).slice(0, brain.labels.length)
    : [census.live];
}
