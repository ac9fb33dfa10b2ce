// A planner's goal, its plan, and how its searches ended.

import { childrenOf } from "../brain";
import { number, plural, whole } from "../format";
import { literals } from "../graph/details";
import type { Brain, Plan, Search } from "../protocol";
import { ResultMark } from "./marks";

/** An htn goes by the entry that it starts from. */
function aimOf(brain: Brain, node: number): string {
  const { type, name = "", written } = brain.nodes[node] ?? {};
  if (type !== "htn") return name;
  return String(written?.start ?? brain.nodes[childrenOf(brain, node)[0] ?? -1]?.name);
}

function outcome(brain: Brain, { node, end, nodes, cost }: Search): string {
  const effort = plural(nodes, "node");
  const price = brain.nodes[node]?.type === "goal" ? ` of cost ${number(cost ?? 0)}` : "";
  return {
    found: `found a plan${price}, after ${effort}`,
    impossible: "showed that no plan exists",
    no_better: "found that no better method applies",
    too_long: "found no plan within the limits on steps and depth",
    over_budget: `ran out of its budget of ${effort}, and will be retried`,
    put_off: "goes on at the next decision",
    resting: "failed lately, and will be retried",
  }[end];
}

export function SearchLine({ brain, search }: { brain: Brain; search: Search }) {
  const isWell = search.end === "found" || search.end === "no_better";
  return (
    <p class={`search ${isWell ? "muted" : "warning-text"}`}>
      {search.tick === undefined ? "The" : `At tick ${whole(search.tick)}, the`} search for{" "}
      {aimOf(brain, search.node)} {outcome(brain, search)}.
    </p>
  );
}

export function PlanSteps({ brain, plan }: { brain: Brain; plan: Plan }) {
  const want = brain.nodes[plan.goal ?? -1]?.written.want;
  return (
    <>
      <p>
        <span class="muted">{plan.goal === null ? "Task" : "Goal"}</span>{" "}
        <b>{aimOf(brain, plan.goal ?? plan.planner)}</b>{" "}
        {want !== undefined && (
          <small>
            wants <code>{literals(want)}</code>
          </small>
        )}
      </p>
      <ol class="plan" aria-label="Plan">
        {plan.steps.map((step, nth) => (
          <li
            key={`${nth} ${step}`}
            class={nth < plan.at ? "done" : ""}
            aria-current={nth === plan.at ? "step" : undefined}
          >
            {nth <= plan.at && <ResultMark result={nth < plan.at ? "succeeded" : "running"} />}
            {brain.nodes[step]?.name}
          </li>
        ))}
      </ol>
    </>
  );
}
