import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { PopulationPicker } from "../panels/population_picker";
import type { BrainDocument } from "../protocol";
import { documents, focused, shown, world } from "../store";
import { CodeView, causeOf } from "./code_view";
import { changeDraft, type Draft, drafts, revert, runningText, submit } from "./drafts";
import { Sliders } from "./sliders";

const CHECK_AFTER_MS = 300;

interface Props {
  index: number;
  document: BrainDocument;
  draft: Draft;
}

function standing({ document, draft }: Props): string {
  if (world.value?.is_recording) return "This is the brain as it was recorded.";
  if (draft.text !== runningText(document)) return "Not applied yet.";
  const runs = shown.value?.frame.has_waiting_brain ? "Runs from the next tick" : "Running";
  if (!document.path)
    return `${runs}. It was not loaded from a text file, so there is none to save to.`;
  return `${runs}, and ${draft.text === document.stored ? "saved" : "not saved yet"}.`;
}

function Conflict({ index, document }: Props) {
  return (
    <p class="message warning">
      Another editor has changed this file.{" "}
      <button type="button" onClick={() => revert(index)}>
        Take that
      </button>{" "}
      <button
        type="button"
        onClick={() =>
          changeDraft(index, { stored: document.stored, fileRevision: document.file_revision })
        }
      >
        Keep mine
      </button>
    </p>
  );
}

function Editor(props: Props) {
  const { index, document, draft } = props;
  const reveals = useSignal(0);
  const isLocked = world.value?.is_recording ?? true;
  const isBehind = draft.fileRevision !== document.file_revision;
  const canApply = !isLocked && draft.text !== runningText(document);
  const canSave =
    !isLocked && !isBehind && document.path !== null && draft.text !== document.stored;
  useEffect(() => {
    const timer = setTimeout(() => isLocked || submit(index, "check"), CHECK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [draft.text, document.included_revision]);
  useEffect(() => {
    const handleKey = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || (event.key !== "s" && event.key !== "Enter")) return;
      event.preventDefault();
      if (event.key === "s" ? canSave || (isBehind && !isLocked) : canApply)
        submit(index, event.key === "s" ? "save" : "apply");
    };
    addEventListener("keydown", handleKey);
    return () => removeEventListener("keydown", handleKey);
  });
  return (
    <>
      <div class="bar">
        <PopulationPicker />
        <span class="grows muted clipped" title={document.path ?? document.name}>
          {document.name}
        </span>
        <button
          type="button"
          title="Go back to the text in the file, and apply it"
          disabled={document.path ? !canSave : !canApply}
          onClick={() => revert(index)}
        >
          Revert
        </button>
        <button
          type="button"
          title="Write the file, and apply it (Ctrl S)"
          disabled={!canSave}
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
      {isBehind && <Conflict {...props} />}
      <Sliders {...props} />
      <CodeView
        text={draft.text}
        problem={draft.problem}
        isReadOnly={isLocked}
        reveals={reveals.value}
        onChange={(text) => changeDraft(index, { text })}
      />
      <output class="foot" aria-label="Editor status">
        {draft.problem && !draft.problem.line ? (
          <span class="bad-text">{causeOf(draft.problem)}</span>
        ) : draft.problem ? (
          <button
            type="button"
            class="link bad-text"
            title="Show where"
            onClick={() => reveals.value++}
          >
            Line {draft.problem.line}: {causeOf(draft.problem)}
          </button>
        ) : (
          standing(props)
        )}
      </output>
    </>
  );
}

export function EditorPanel() {
  const index = focused.value?.document ?? -1;
  const document = documents.value[index];
  const draft = drafts.value[index];
  if (!document || !draft) return <p class="empty">Nobody here has a brain.</p>;
  return (
    <Editor key={`${index} ${draft.source}`} index={index} document={document} draft={draft} />
  );
}
