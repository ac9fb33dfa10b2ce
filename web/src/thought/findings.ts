// Sorts the steps of a traced decision by the nodes and transitions that they are about.

import { number } from "../format";
import type { Brain, Consideration, Result, Score, Search, Trace, TraceStep } from "../protocol";

export interface Test {
  holds: boolean;
  /** Such as "health = 0.4". */
  reads: string[];
  /** An htn read some of them as its earlier steps would leave them. */
  isPredicted: boolean;
}

export interface Leader extends Score {
  considerations: Consideration[];
}

/** Where a node was tried more than once, this is of the last time. */
export interface Finding {
  result?: Result;
  runs: number;
  test?: Test;
  notes: string[];
  /** Of an option or a goal: its best, among its targets. */
  score?: Score;
  /** Of a utility or a planner: */
  scores: Score[];
  leaders: Leader[];
  searches: Search[];
  plan?: { goal: number | null; steps: number[] };
  /** Of a machine. */
  transitions: (Test & { transition: number })[];
}

export type Findings = Map<number, Finding>;

/** A goal's searches and plans are its planner's. */
export function plannerOf(brain: Brain, node: number): number {
  const { type, parent = null } = brain.nodes[node] ?? {};
  return type === "goal" && parent !== null ? parent : node;
}

function addScore(contest: Finding, own: Finding, score: Score): void {
  if (contest.leaders.length) Object.assign(contest, { scores: [], leaders: [] });
  const isRepeat = contest.scores.at(-1)?.node === score.node;
  if (!isRepeat || score.score > (own.score?.score ?? 0)) own.score = score;
  contest.scores.push(score);
}

type Read = Extract<TraceStep, { kind: "read" }>;

const wordRead = ({ text, value, is_predicted }: Read) =>
  `${text}\u00a0=\u00a0${value === null ? "none" : number(value)}${is_predicted ? " (predicted)" : ""}`;

export function sortTrace(brain: Brain, trace: Trace | undefined): Findings {
  const findings: Findings = new Map();
  const of = (node: number) => {
    const found = findings.get(node);
    if (found) return found;
    const fresh = { runs: 0, notes: [], scores: [], leaders: [], searches: [], transitions: [] };
    findings.set(node, fresh);
    return fresh as Finding;
  };
  const above = (node: number) => of(brain.nodes[node]?.parent ?? 0);
  const add = (step: Exclude<TraceStep, Read>, read: Omit<Test, "holds">) => {
    switch (step.kind) {
      case "passed":
      case "fired": {
        const { transition } = step;
        const machine = brain.states[brain.transitions[transition]?.to ?? -1]?.machine ?? 0;
        return of(machine).transitions.push({ transition, holds: step.kind === "fired", ...read });
      }
      case "tested":
        return Object.assign(of(step.node), { test: { holds: step.holds, ...read } });
      case "ran":
        return Object.assign(of(step.node), { result: step.result, runs: of(step.node).runs + 1 });
      case "note":
        return of(step.node).notes.includes(step.text) || of(step.node).notes.push(step.text);
      case "scored":
        return addScore(above(step.node), of(step.node), step);
      case "leading":
        return above(step.node).leaders.push({ ...step, considerations: [] });
      case "considered":
        return above(step.node).leaders.at(-1)?.considerations.push(step);
      case "searched":
        return of(plannerOf(brain, step.node)).searches.push(step);
      case "plan": {
        const planner = plannerOf(brain, step.node);
        const goal = planner === step.node ? null : step.node;
        return Object.assign(of(planner), { plan: { goal, steps: [] } });
      }
      case "step":
        return above(step.node).plan?.steps.push(step.node);
    }
  };
  let reads: Read[] = [];
  for (const step of trace?.steps ?? []) {
    if (step.kind === "read") {
      reads.push(step);
    } else {
      add(step, { reads: reads.map(wordRead), isPredicted: reads.some((r) => r.is_predicted) });
      reads = [];
    }
  }
  return findings;
}
