import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { placeToShow } from "../editor/code_view";
import { drafts, editedIndex } from "../editor/drafts";
import { Frame } from "../editor/frame";
import { ItemForm } from "../form/item_form";
import { IconButton } from "../icons";
import { chosenTab, documents, focused, isPanelWide, isWide, shown } from "../store";
import { sortTrace } from "../thought/findings";
import { ResultMark } from "../thought/marks";
import { Reason } from "../thought/reason";
import { openPalette, startAfresh } from "./commands";
import { breaksFor, type Live } from "./live";
import { ArrowHeads } from "./machine_drawing";
import { Outline, type Unfolding } from "./outline";
import { Palette } from "./palette";
import {
  fieldToFocus,
  focusGraph,
  formKey,
  isEditable,
  isForeign,
  isStale,
  model,
  palette,
  rows,
  selectAt,
  selected,
  setFolds,
  sought,
  travelInGraph,
} from "./state";

const unfolding = signal<Unfolding>("usual");

function Toolbar() {
  const choice = (label: string, title: string, value: Unfolding) => (
    <button
      type="button"
      title={title}
      aria-pressed={unfolding.value === value}
      onClick={() => {
        unfolding.value = unfolding.value === value ? "usual" : value;
        setFolds({});
      }}
    >
      {label}
    </button>
  );
  return (
    <div class="bar wraps">
      <button
        type="button"
        title="Add at the selected node (A)"
        disabled={!isEditable.value || (selected.value && isForeign(selected.value))}
        onClick={() => openPalette("add")}
      >
        + Add
      </button>
      <input
        type="search"
        class="grows find"
        aria-label="Find a node"
        placeholder="Find a node"
        value={sought.value}
        onInput={(event) => {
          sought.value = event.currentTarget.value;
        }}
        onKeyDown={({ key }) => (key === "Enter" || key === "ArrowDown") && focusGraph()}
      />
      {choice("All", "Unfold every node", "all")}
      {choice(
        "Path",
        "Show only the nodes that the selected member is in, or has just tried",
        "path",
      )}
      <button
        type="button"
        aria-label="New brain"
        title="Start this brain again from nothing. The file is kept until you save, and Undo brings it back."
        disabled={!isEditable.value}
        onClick={startAfresh}
      >
        New
      </button>
      <IconButton
        name="widen"
        label="Widen the graph"
        isPressed={isPanelWide.value}
        onClick={() => {
          isPanelWide.value = !isPanelWide.value;
        }}
      />
    </div>
  );
}

/** What stands in for the form while nothing is selected. */
function Hints({ live }: { live: Live }) {
  const latest = live.mind && !isWide.value ? live.scene.frame.member?.history[0] : undefined;
  return (
    <div class="hints">
      {latest ? (
        <Reason {...latest} />
      ) : live.mind ? (
        <span class="result-key">
          In its latest decision:
          {(["running", "succeeded", "failed"] as const).map((result) => (
            <span key={result}>
              <ResultMark result={result} /> {result}
            </span>
          ))}
        </span>
      ) : (
        <p>
          Click a node to edit it, and drag it to move it. Drag from state to state for a
          transition.
        </p>
      )}
    </div>
  );
}

function BreakChoice() {
  return (
    <label class="break-choice">
      Break for
      <select
        value={breaksFor.value}
        onChange={(event) => {
          breaksFor.value = event.currentTarget.value;
        }}
      >
        <option value="anybody">any member</option>
        <option value="selected">the selected one</option>
      </select>
    </label>
  );
}

function showInText(offset: number): void {
  placeToShow.value = offset;
  chosenTab.value = "Editor";
}

function Graph({ live }: { live: Live }) {
  const row = selected.value;
  const target = (row ?? rows.value[0])?.item;
  // A request that no box has taken must not be taken by a later form.
  useEffect(() => {
    fieldToFocus.value = "";
  }, [fieldToFocus.value]);
  return (
    <div class="graph-editor" tabIndex={-1}>
      <Toolbar />
      {isStale.value && (
        <p class="message warning">
          The text is not JSON at present, so this is the graph of the last that was. Mend the text,
          or undo.
        </p>
      )}
      <ArrowHeads />
      <div class="graph-body">
        <Outline live={live} unfolding={unfolding.value} />
        <section class={`item-form ${row ? "" : "unused"}`} aria-label="Selected node">
          {row ? <ItemForm key={formKey.value} live={live} row={row} /> : <Hints live={live} />}
          {!row && <BreakChoice />}
        </section>
        {palette.value && model.value && target && <Palette model={model.value} item={target} />}
      </div>
    </div>
  );
}

export function GraphPanel() {
  const [scene, population, index] = [shown.value, focused.value, editedIndex.value];
  const [document, draft] = [documents.value[index], drafts.value[index]];
  const census =
    population && scene?.frame.populations[scene.world.populations.indexOf(population)];
  if (!scene || !population?.brain || !census || !document || !draft)
    return <p class="empty">Nobody here has a brain.</p>;
  const { brain } = population;
  const { member } = scene.frame;
  const mind = member?.population === population.index ? member.mind : undefined;
  const live: Live = {
    scene,
    population,
    brain,
    counts: census.node_counts ?? [],
    mind,
    litNodes: new Set(mind?.nodes),
    findings: sortTrace(brain, mind?.trace),
  };
  return (
    <Frame
      index={index}
      document={document}
      draft={draft}
      travel={travelInGraph}
      show={isStale.value ? showInText : selectAt}
    >
      <Graph live={live} />
    </Frame>
  );
}
