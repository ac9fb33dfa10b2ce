// What the graph and the text have in common: the bar that saves and undoes, and the status line.

import { redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import type { StateCommand } from "@codemirror/state";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { plural } from "../format";
import { IconButton } from "../icons";
import { PopulationPicker } from "../panels/population_picker";
import type { BrainDocument } from "../protocol";
import { documents, focused, shown } from "../store";
import {
  type Draft,
  drafts,
  isLocked,
  keepMine,
  marksOf,
  openDocument,
  revert,
  runningText,
  submit,
} from "./drafts";
import { changedOverridesOf, OverrideNotices } from "./overrides";
import { causeOf } from "./problems";

const CHECK_AFTER_MS = 200;

export interface Editing {
  index: number;
  document: BrainDocument;
  draft: Draft;
}

interface Props extends Editing {
  travel: (command: StateCommand) => void;
  /** Goes to a place in the text. */
  show: (offset: number) => void;
  children: ComponentChildren;
}

function standing({ index, document, draft }: Editing): string {
  if (isLocked.value) return "This is the brain as it was recorded.";
  if (draft.text !== runningText(document)) return "Not applied yet.";
  const runs = shown.value?.frame.has_waiting_brain ? "Runs from the next tick" : "Running";
  if (!document.path)
    return `${runs}. It was not loaded from a text file, so there is none to save to.`;
  if (draft.text === document.stored && changedOverridesOf(index).length)
    return `${runs}, with values that this file cannot keep.`;
  return `${runs}, and ${draft.text === document.stored ? "saved" : "not saved yet"}.`;
}

function Status(props: Props) {
  const { draft, show } = props;
  const marks = marksOf(draft);
  const [first] = marks;
  const line = draft.text.slice(0, first?.from).split("\n").length;
  const link = (kind: string, words: string) => (
    <button
      type="button"
      class={`link ${kind}`}
      title="Show where"
      onClick={() => show(first?.from ?? 0)}
    >
      {words}
    </button>
  );
  return (
    <output class="foot" aria-label="Editor status">
      {first?.severity !== "error" ? (
        <>
          {standing(props)} {first && link("warning-text", plural(marks.length, "warning"))}
        </>
      ) : first.from === undefined ? (
        <span class="bad-text">{first.message}</span>
      ) : (
        link("bad-text", `Line ${line}: ${first.message}`)
      )}
      {first?.severity === "error" && first.from !== undefined && (
        <small> · The last good brain runs on.</small>
      )}
    </output>
  );
}

function Notices({ index, draft }: Editing) {
  if (draft.isBehind)
    return (
      <p class="message warning">
        Another editor has changed this file.{" "}
        <button type="button" onClick={() => revert(index)}>
          Take that
        </button>{" "}
        <button type="button" onClick={() => keepMine(index)}>
          Keep mine
        </button>
      </p>
    );
  return (
    draft.saveProblem && (
      <p class="message bad" role="alert">
        Not saved: {causeOf(draft.saveProblem)}
      </p>
    )
  );
}

function handleKey(event: KeyboardEvent, { index, travel }: Props): void {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented) return;
  const key = event.key.toLowerCase();
  const target = event.target as Element;
  if (key === "s" || key === "enter") {
    event.preventDefault();
    // What is being typed in a box counts.
    if (target.matches("input")) target.dispatchEvent(new Event("change"));
    const draft = drafts.value[index];
    const isSaved = draft?.text === draft?.stored && !draft?.isBehind;
    submit(index, key === "s" && !isSaved ? "save" : "apply");
  } else if (
    (key === "z" || key === "y") &&
    !target.matches("[data-is-typing], [type=search], [type=number]")
  ) {
    event.preventDefault();
    travel(key === "y" || event.shiftKey ? redo : undo);
  }
}

function Bar({ index, document, draft, travel }: Props) {
  const canApply = !isLocked.value && draft.text !== runningText(document);
  const isChanged = !isLocked.value && document.path !== null && draft.text !== document.stored;
  const home = focused.value?.document ?? index;
  return (
    <div class="bar">
      {home === index ? (
        <PopulationPicker />
      ) : (
        <button
          type="button"
          title={`Back to ${documents.value[home]?.name}`}
          onClick={() => openDocument(home)}
        >
          ← Back
        </button>
      )}
      <span class="grows muted clipped" title={document.path ?? document.name}>
        {document.name}
      </span>
      <span class="joined">
        <IconButton
          name="undo"
          label="Undo"
          shortcut="Ctrl Z"
          isDisabled={!undoDepth(draft.state)}
          onClick={() => travel(undo)}
        />
        <IconButton
          name="redo"
          label="Redo"
          shortcut="Ctrl Y"
          isDisabled={!redoDepth(draft.state)}
          onClick={() => travel(redo)}
        />
      </span>
      <button
        type="button"
        title="Go back to the text in the file, and apply it"
        disabled={document.path ? !isChanged : !canApply}
        onClick={() => revert(index)}
      >
        Revert
      </button>
      <button
        type="button"
        title="Write the file, and apply it (Ctrl S)"
        disabled={!isChanged || draft.isBehind}
        onClick={() => submit(index, "save")}
      >
        Save
      </button>
      <button
        type="button"
        class="primary"
        title="Reload it in the running world (Ctrl Enter)"
        disabled={!canApply}
        onClick={() => submit(index, "apply")}
      >
        Apply
      </button>
    </div>
  );
}

export function Frame(props: Props) {
  const { index, draft } = props;
  // A change to any file may mend or break this one.
  useEffect(() => {
    const timer = setTimeout(() => submit(index, "check"), CHECK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [index, draft.text, documents.value]);
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => handleKey(event, props);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
  return (
    <div class="brain-editor">
      <Bar {...props} />
      <Notices {...props} />
      {props.children}
      <OverrideNotices index={index} />
      <Status {...props} />
    </div>
  );
}
