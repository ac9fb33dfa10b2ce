// Reading a brain's shape.

import type { Brain, BrainNode } from "./protocol";

export function childrenOf({ nodes }: Brain, node: number): number[] {
  const children = [];
  const end = nodes[node]?.end ?? 0;
  for (let child = node + 1; child < end; child = nodes[child]?.end ?? end) children.push(child);
  return children;
}

/** The node and those round it, the root first. */
export function pathTo({ nodes }: Brain, node: number): number[] {
  const path = [];
  for (let at: number | null = node; at !== null; at = nodes[at]?.parent ?? null) path.unshift(at);
  return path;
}

/** The state whose `do` the node is. */
export function stateDoing(brain: Brain, node: number): Brain["states"][number] | undefined {
  const state = brain.states[brain.nodes[node]?.state ?? -1];
  return state?.child === node ? state : undefined;
}

export type Family = "task" | "machine" | "tree" | "utility" | "planner";

export function familyOf({ is_task, type }: BrainNode): Family {
  if (is_task) return "task";
  if (type === "machine") return "machine";
  if (type === "utility" || type === "option") return "utility";
  const planning = ["plan", "goal", "action", "htn", "compound", "method", "primitive"];
  return planning.includes(type) ? "planner" : "tree";
}

export const hasOnlyMachines = ({ nodes }: Brain) =>
  nodes.every((node) => node.is_task || node.type === "machine");

/** The states and named nodes on the way to a node, as the history names them. */
export function namesAround(brain: Brain, node: number): string[] {
  const names = pathTo(brain, node).flatMap((at) => {
    const { name = "", type } = brain.nodes[at] ?? {};
    const isTold = at > 0 && at !== node && name !== type && type !== "machine";
    return [stateDoing(brain, at)?.name ?? [], isTold ? name : []].flat();
  });
  return names.filter((name, nth) => name !== names[nth - 1]);
}
