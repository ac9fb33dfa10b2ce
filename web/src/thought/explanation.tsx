// One traced decision, as a card for each machine, tree, utility and planner that took part.

import { signal, useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { childrenOf, type Family, familyOf, namesAround, stateDoing } from "../brain";
import { plural, whole } from "../format";
import type { Brain, Member, Mind, Trace, Transition } from "../protocol";
import { type Finding, type Findings, plannerOf, sortTrace, type Test } from "./findings";
import { Condition, Notes, ResultMark } from "./marks";
import { PlanSteps, SearchLine } from "./plan";
import { Scores } from "./scores";

const UNFOLDED_BRANCHES = 5;
const DEEPEST_INDENT = 10;

const showsChange = signal(false);

interface Context {
  brain: Brain;
  findings: Findings;
  /** Only for the latest decision, after which the mind has not changed. */
  mind?: Mind;
}

type Props = Context & { node: number; finding: Finding };

const familyAt = ({ nodes }: Brain, node: number | null): Family | undefined => {
  const found = nodes[node ?? -1];
  return found && familyOf(found);
};

function Line({ brain, findings, node, depth }: Context & { node: number; depth: number }) {
  const { name, type, when } = brain.nodes[node] ?? {};
  const finding = findings.get(node);
  const isBareTest = type === "condition" && name === type;
  return (
    <li style={{ "--depth": Math.min(depth, DEEPEST_INDENT) }}>
      <ResultMark result={finding?.result} />
      <span>
        {!isBareTest && <span class={name === type ? "" : "named"}>{name} </span>}
        {when && <Condition when={when} test={finding?.test} />}
        <Notes finding={finding} />
      </span>
    </li>
  );
}

/** Of a long list of children, only the last few tried show at first. The last is the one that settled it. */
function Branch(props: Context & { node: number; depth: number }) {
  const { brain, findings, node, depth } = props;
  const showsAll = useSignal(false);
  const children = familyAt(brain, node) === "tree" ? childrenOf(brain, node) : [];
  const tried = children.filter((child) => findings.has(child));
  const isLong =
    tried.length > UNFOLDED_BRANCHES + 1 &&
    ["sequence", "selector"].includes(brain.nodes[node]?.type ?? "");
  const folded = isLong ? tried.length - UNFOLDED_BRANCHES : 0;
  return (
    <>
      <Line {...props} />
      {isLong && (
        <li style={{ "--depth": Math.min(depth + 1, DEEPEST_INDENT) }}>
          <button
            type="button"
            class="link"
            aria-expanded={showsAll.value}
            onClick={() => {
              showsAll.value = !showsAll.value;
            }}
          >
            {showsAll.value ? "Hide" : "Show"} the {whole(folded)} tried before
          </button>
        </li>
      )}
      {tried.slice(showsAll.value ? 0 : folded).map((child) => (
        <Branch key={child} {...props} node={child} depth={depth + 1} />
      ))}
    </>
  );
}

const Branches = (props: Props) => (
  <ol class="branches" aria-label="Branches tried">
    <Branch {...props} depth={0} />
  </ol>
);

/** A `when` that waits for a result is not tested until there is one, and so has read nothing. */
function Guard({
  transition: { on, when, is_drawn },
  test,
}: {
  transition: Transition;
  test: Test;
}) {
  return (
    <>
      {is_drawn && <small>by chance </small>}
      {on && (
        <small>
          if its task {on}
          {when && " and "}
        </small>
      )}
      {when && <Condition when={when} test={on && !test.reads.length ? undefined : test} />}
    </>
  );
}

function Tried({ brain, tests }: { brain: Brain; tests: Finding["transitions"] }) {
  return (
    <ol class="branches" aria-label="Transitions tried">
      {tests.map((test, nth) => {
        const transition = brain.transitions[test.transition];
        return (
          <li key={`${nth} ${test.transition}`}>
            <ResultMark
              result={test.holds ? "succeeded" : "failed"}
              label={test.holds ? "holds" : "does not hold"}
            />
            <span>
              <span class="named">to {brain.states[transition?.to ?? -1]?.name} </span>
              {transition && <Guard transition={transition} test={test} />}
            </span>
          </li>
        );
      })}
    </ol>
  );
}

/** Transitions are listed under the state that they lead from, and the state entered comes last. */
function Transitions({ brain, finding, mind, node }: Props) {
  const stays: { from: number | null; tests: Finding["transitions"] }[] = [];
  for (const test of finding.transitions) {
    const from = brain.transitions[test.transition]?.from ?? null;
    const stay = stays.at(-1);
    if (stay?.from === from && !stay.tests.at(-1)?.holds) stay.tests.push(test);
    else stays.push({ from, tests: [test] });
  }
  const line = (label: string, state: number | null | undefined) => (
    <p>
      <span class="muted">{label}</span> <b>{brain.states[state ?? -1]?.name}</b>
    </p>
  );
  const last = finding.transitions.at(-1);
  const present = mind?.states.find((at) => brain.states[at]?.machine === node);
  return (
    <>
      {stays.map(({ from, tests }, nth) => (
        <Fragment key={`${nth} ${from}`}>
          {line(tests.at(-1)?.holds ? "Left" : "State", from)}
          <Tried brain={brain} tests={tests} />
        </Fragment>
      ))}
      {last?.holds && line("Entered", brain.transitions[last.transition]?.to)}
      {!last && present !== undefined && line("State", present)}
    </>
  );
}

/** A planner's goals, actions, primitives, compounds and methods. */
function isEntryOf(brain: Brain, planner: number, node: number): boolean {
  const { type, parent = null } = brain.nodes[node] ?? {};
  const owner = type === "method" ? brain.nodes[parent ?? -1]?.parent : parent;
  return plannerOf(brain, owner ?? -1) === planner;
}

function Planner(props: Props) {
  const { brain, findings, finding, mind, node } = props;
  const plan =
    mind?.plans.find(({ planner }) => planner === node) ??
    (finding.plan && { ...finding.plan, planner: node, at: 0 });
  const isFresh = (aim: number) =>
    finding.searches.some(
      ({ node, end }) => node === aim && end !== "no_better" && end !== "resting",
    );
  const earlier = (mind?.searches ?? []).filter(
    (search) =>
      plannerOf(brain, search.node) === node &&
      !isFresh(search.node) &&
      (search.node === (plan?.goal ?? node) ||
        finding.searches.some((s) => s.node === search.node)),
  );
  const isPredicting = [...findings].some(
    ([at, { test }]) => test?.isPredicted && isEntryOf(brain, node, at),
  );
  const told = [...findings]
    .filter(([at, { test, notes, result, score }]) => {
      const isTold = test || (notes.length && !score) || (result && result !== "running");
      return isTold && isEntryOf(brain, node, at);
    })
    .map(([at]) => <Line key={at} {...props} node={at} depth={0} />);
  return (
    <>
      {plan ? <PlanSteps brain={brain} plan={plan} /> : <p class="muted">It has no plan.</p>}
      {[...earlier, ...finding.searches].map((search, nth) => (
        <SearchLine key={`${nth} ${search.node}`} brain={brain} search={search} />
      ))}
      {finding.scores.length > 0 && <Scores {...props} contest={finding} />}
      {told.length > 0 && <ol class="branches">{told}</ol>}
      {isPredicting && (
        <p class="search muted">A predicted value is what the plan's earlier steps would leave.</p>
      )}
    </>
  );
}

const Utility = (props: Props) => <Scores {...props} contest={props.finding} />;

const kinds = {
  machine: { title: "Machine", Body: Transitions },
  tree: { title: "Tree", Body: Branches },
  utility: { title: "Utility", Body: Utility },
  planner: { title: "Planner", Body: Planner },
};

/** A tree's card has all of its nodes, down to any of another kind. */
function kindOfCard(brain: Brain, node: number): keyof typeof kinds | undefined {
  const { type = "", parent = null } = brain.nodes[node] ?? {};
  const family = familyAt(brain, node);
  if (family === "tree") return familyAt(brain, parent) === "tree" ? undefined : family;
  if (family === "task") return undefined;
  return ["machine", "utility", "plan", "htn"].includes(type) ? family : undefined;
}

function Card(props: Props) {
  const { brain, node, finding } = props;
  const kind = kindOfCard(brain, node);
  const { name = "", type } = brain.nodes[node] ?? {};
  if (!kind) return null;
  const { title, Body } = kinds[kind];
  const isNamed = name !== type && kind !== "tree" && name !== stateDoing(brain, node)?.name;
  return (
    <article class={`decider ${kind}`} aria-label={title}>
      <h4>
        <span class="family">{title}</span>
        <span>{[...namesAround(brain, node), ...(isNamed ? [name] : [])].join(" / ")}</span>
        {kind !== "tree" && <Notes finding={finding} />}
        <ResultMark result={finding.result} />
      </h4>
      <Body {...props} />
    </article>
  );
}

function Cards({ brain, trace, mind }: Omit<Context, "findings"> & { trace: Trace }) {
  const findings = sortTrace(brain, trace);
  const context = { brain, findings, mind };
  return (
    <>
      {trace.dropped > 0 && (
        <p class="message warning">
          This decision was too long to keep whole, so its first {plural(trace.dropped, "step")} are
          left out.
        </p>
      )}
      {[...findings]
        .toSorted(([a], [b]) => a - b)
        .map(([node, finding]) => (
          <Card key={node} {...context} node={node} finding={finding} />
        ))}
    </>
  );
}

export function Explanation({ brain, member, mind }: { brain: Brain; member: Member; mind: Mind }) {
  const isChange = showsChange.value;
  const trace = isChange ? mind.change : mind.trace;
  const [latest] = member.history;
  const choice = (label: string, value: boolean) => (
    <button
      type="button"
      aria-pressed={isChange === value}
      onClick={() => {
        showsChange.value = value;
      }}
    >
      {label}
    </button>
  );
  const missing = `Its next ${isChange ? "change" : "decision"} will show here.`;
  return (
    <section class="explanation" aria-label="Explanation">
      <div class="switch">
        {choice("Latest decision", false)}
        {choice("Latest change", true)}
        <small>
          {isChange
            ? latest && `tick ${whole(latest.tick)}`
            : `${mind.decision_age.toFixed(2)} s ago`}
        </small>
      </div>
      {trace ? (
        <Cards brain={brain} trace={trace} mind={isChange ? undefined : mind} />
      ) : (
        <p class="muted">{missing}</p>
      )}
    </section>
  );
}
