// The texts being edited. They outlive the editor's tab, and follow their files until they are changed.

import { effect, signal } from "@preact/signals";
import { attempt } from "../api";
import type { BrainDocument, Problem } from "../protocol";
import { documents, world } from "../store";
import { indent } from "./brain_text";

export interface Draft {
  /** Which brain it is of. */
  source: string;
  text: string;
  /** The file that it was begun from. */
  stored: string;
  fileRevision: number;
  /** Why the latest check, apply or save was refused. */
  problem: Problem | null;
}

export const drafts = signal<Draft[]>([]);

export const runningText = (document: BrainDocument) =>
  document.is_generated ? indent(document.running) : document.running;

function begin(document: BrainDocument): Draft {
  const { name, path, stored, file_revision: fileRevision, error } = document;
  return {
    source: path ?? name,
    text: error ? stored : runningText(document),
    stored,
    fileRevision,
    problem: error,
  };
}

/** A draft with edits of its own is kept, and is then behind its file. */
function follow(document: BrainDocument, draft: Draft | undefined): Draft {
  const fresh = begin(document);
  if (draft?.source !== fresh.source || document.file_revision < draft.fileRevision) return fresh;
  const isUnedited = draft.text === draft.stored || draft.text === document.stored;
  return draft.fileRevision !== fresh.fileRevision && isUnedited ? fresh : draft;
}

effect(() => {
  drafts.value = documents.value.map((document, index) => follow(document, drafts.peek()[index]));
});

export function changeDraft(index: number, change: Partial<Draft>): void {
  drafts.value = drafts.value.map((draft, nth) =>
    nth === index ? { ...draft, ...change } : draft,
  );
}

export function revert(index: number): void {
  const document = documents.value[index];
  if (!document) return;
  const fresh = begin(document);
  changeDraft(index, document.path ? { ...fresh, text: document.stored } : fresh);
  if (!world.value?.is_recording) submit(index, "apply");
}

export function hasUnsavedEdits(): boolean {
  return drafts.value.some((draft, index) => {
    const document = documents.value[index];
    return document && draft.text !== (document.path ? document.stored : runningText(document));
  });
}

export async function submit(index: number, action: "check" | "apply" | "save"): Promise<void> {
  const draft = drafts.value[index];
  if (!draft) return;
  const problem = await attempt({
    do: action,
    document: index,
    text: draft.text,
    file_revision: draft.fileRevision,
  });
  if (action === "save" && !problem) changeDraft(index, { stored: draft.text, problem });
  else if (drafts.value[index]?.text === draft.text) changeDraft(index, { problem });
}
