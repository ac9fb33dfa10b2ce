import { type Signal, signal } from "@preact/signals";
import { hasOnlyMachines } from "../brain";
import { plural } from "../format";
import { PopulationPicker } from "../panels/population_picker";
import { focused, isWide, shown } from "../store";
import { sortTrace } from "../thought/findings";
import { ResultMark } from "../thought/marks";
import { Reason } from "../thought/reason";
import type { Live } from "./live";
import { ArrowHeads, breaksFor, MachineDrawing } from "./machine_drawing";
import { Outline, type Unfolding } from "./outline";

const isFitted = signal(false);
const unfolding = signal<Unfolding>("usual");
const sought = signal("");

const follow = (chosen: Signal<string>) => (event: { currentTarget: { value: string } }) => {
  chosen.value = event.currentTarget.value;
};

function FitButton() {
  return (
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
  );
}

function OutlineControls() {
  const choice = (label: string, title: string, value: Unfolding) => (
    <button
      type="button"
      title={title}
      aria-pressed={unfolding.value === value}
      onClick={() => {
        unfolding.value = unfolding.value === value ? "usual" : value;
      }}
    >
      {label}
    </button>
  );
  return (
    <>
      <input
        type="search"
        class="grows find"
        aria-label="Find a node"
        placeholder="Find a node"
        value={sought.value}
        onInput={follow(sought)}
      />
      {choice("All", "Unfold every node", "all")}
      {choice(
        "Path",
        "Show only the nodes that the selected member is in, or has just tried",
        "path",
      )}
    </>
  );
}

function Drawing({ live }: { live: Live }) {
  const { brain, population } = live;
  if (!hasOnlyMachines(brain))
    return (
      <div class="scrolls">
        <Outline
          key={`${population.index} ${brain.nodes.length} ${unfolding.value}`}
          live={live}
          unfolding={unfolding.value}
          sought={sought.value}
        />
      </div>
    );
  return (
    <div class="scrolls centres">
      {brain.states.length ? (
        <MachineDrawing live={live} machine={0} size={isFitted.value ? "fitted" : "alone"} />
      ) : (
        <p class="empty">
          This brain is the one task <code>{brain.nodes[0]?.name}</code>, run by{" "}
          {plural(live.counts[0] ?? 0, "member")}.
        </p>
      )}
    </div>
  );
}

function Hint({ live }: { live: Live }) {
  if (hasOnlyMachines(live.brain))
    return <>Click a state's ring to pause when a member enters it.</>;
  if (!live.mind) return <>Numbers count members. Select one to see what it tried.</>;
  return (
    <span class="result-key">
      In its latest decision:
      {(["running", "succeeded", "failed"] as const).map((result) => (
        <span key={result}>
          <ResultMark result={result} /> {result}
        </span>
      ))}
    </span>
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
  const isMachine = hasOnlyMachines(brain);
  const live: Live = {
    scene,
    population,
    brain,
    counts: census.node_counts ?? [],
    mind: member?.mind,
    litNodes: new Set(member?.mind?.nodes),
    findings: sortTrace(brain, member?.mind?.trace),
  };
  return (
    <>
      <div class="bar wraps">
        <PopulationPicker />
        {isMachine ? <FitButton /> : <OutlineControls />}
        {brain.states.length > 0 && (
          <label class={`right ${isMachine ? "grows" : ""}`}>
            Break for
            <select value={breaksFor.value} onChange={follow(breaksFor)}>
              <option value="anybody">any member</option>
              <option value="selected">the selected one</option>
            </select>
          </label>
        )}
      </div>
      <ArrowHeads />
      <Drawing live={live} />
      <div class="foot">
        {latest && isMachine && !isWide.value ? <Reason {...latest} /> : <Hint live={live} />}
      </div>
    </>
  );
}
