// The texts being edited, each with its undo history. They outlive the panels that show them, and
// follow their files until they are changed.

import { EditorState, type StateCommand } from "@codemirror/state";
import { computed, effect, signal } from "@preact/signals";
import { attempt } from "../api";
import { indented, parse } from "../document/jsonc";
import type { BrainDocument, Problem } from "../protocol";
import { chosenPopulation, documents, focused, thinkers, world } from "../store";
import { extensions } from "./extensions";
import { afterCommand, withText } from "./history";
import { errorMark, type Mark, warningMarks } from "./problems";

const RETRY_MS = 100;

export interface Draft {
  /** Which brain it is of. */
  source: string;
  state: EditorState;
  text: string;
  /** The latest of its texts that was JSON. */
  wellFormed: string;
  /** The file's text, and its revision, that it was begun from or last saved as. */
  stored: string;
  fileRevision: number;
  /** The document as it last came. */
  seen: BrainDocument;
  /** Texts sent to be saved, which are no other editor's when they come back. */
  saving: string[];
  /** Another editor has saved the file while this had edits. */
  isBehind: boolean;
  /** What the latest check found, and in which text. */
  review: { text: string; marks: Mark[] };
  /** Why the latest save was refused. */
  saveProblem: Problem | null;
}

export const drafts = signal<Draft[]>([]);

/** A subtree's file, opened from the brain of a population. */
const openedFile = signal<{ index: number; population: number | undefined } | null>(null);

export const editedIndex = computed(() => {
  const opened = openedFile.value;
  const isOpen = opened && opened.population === focused.value?.index && drafts.value[opened.index];
  return isOpen ? opened.index : (focused.value?.document ?? -1);
});

export const isLocked = computed(() => world.value?.is_recording ?? true);

export function openDocument(index: number): void {
  const users = thinkers.value.filter(({ document }) => document === index);
  if (users[0] && focused.value?.document !== index) chosenPopulation.value = users[0].index;
  openedFile.value = users[0] ? null : { index, population: focused.value?.index };
}

export const runningText = (document: BrainDocument) =>
  document.is_generated ? indented(document.running) : document.running;

function holding(state: EditorState, wellFormed: string) {
  const text = state.doc.toString();
  return { state, text, wellFormed: parse(text) ? text : wellFormed };
}

function begin(document: BrainDocument): Draft {
  const { name, path, stored, file_revision: fileRevision, error } = document;
  const doc = error ? stored : runningText(document);
  const state = EditorState.create({
    doc,
    extensions: [extensions, EditorState.changeFilter.of(() => !isLocked.peek())],
  });
  return {
    ...holding(state, runningText(document)),
    source: path ?? name,
    stored,
    fileRevision,
    seen: document,
    saving: [],
    isBehind: false,
    review: { text: doc, marks: error ? [errorMark(doc, error)] : [] },
    saveProblem: null,
  };
}

/** A draft with edits of its own is kept, and is then behind its file. */
function follow(document: BrainDocument, draft: Draft | undefined): Draft {
  if (draft?.source !== (document.path ?? document.name)) return begin(document);
  const { stored, file_revision: fileRevision } = document;
  const followed = { ...draft, seen: document };
  const isSameRun = fileRevision >= draft.seen.file_revision;
  if (fileRevision === draft.seen.file_revision && stored === draft.seen.stored) return followed;
  if (isSameRun && draft.saving.includes(stored)) {
    const saving = draft.saving.slice(draft.saving.indexOf(stored) + 1);
    return saving.length ? { ...followed, saving } : { ...followed, saving, stored, fileRevision };
  }
  const current = { ...followed, stored, fileRevision, saving: [], isBehind: false };
  if (stored === draft.stored || stored === draft.text) return current;
  if (draft.text !== draft.stored) return { ...followed, isBehind: true };
  return { ...current, ...holding(withText(draft.state, stored), draft.wellFormed) };
}

effect(() => {
  drafts.value = documents.value.map((document, index) => follow(document, drafts.peek()[index]));
});

function changeDraft(index: number, change: Partial<Draft>): void {
  drafts.value = drafts.value.map((draft, nth) =>
    nth === index ? { ...draft, ...change } : draft,
  );
}

/** A drag, whose changes are one step of undo. */
let gesture: { name: string; base: EditorState; text: string } | null = null;

export function endGesture(): void {
  gesture = null;
}

export function changeState(index: number, state: EditorState): void {
  const draft = drafts.value[index];
  if (!draft) return;
  if (state.doc === draft.state.doc) changeDraft(index, { state });
  // An error in the old text says nothing of the new, but a file that cannot be written stays so.
  else
    changeDraft(index, {
      ...holding(state, draft.wellFormed),
      saveProblem: draft.saveProblem?.line ? null : draft.saveProblem,
    });
}

export function changeText(index: number, text: string, gestureName?: string): void {
  const draft = drafts.value[index];
  if (!draft || isLocked.value) return;
  const base =
    gesture?.name === gestureName && gesture?.text === draft.text ? gesture.base : draft.state;
  gesture = gestureName ? { name: gestureName, base, text } : null;
  changeState(index, withText(base, text));
}

export function travel(index: number, command: StateCommand): void {
  const draft = drafts.value[index];
  if (draft) changeState(index, afterCommand(draft.state, command));
}

export function keepMine(index: number): void {
  const { stored, file_revision: fileRevision } = documents.value[index] ?? {};
  changeDraft(index, { stored, fileRevision, isBehind: false, saveProblem: null });
}

export function revert(index: number): void {
  const document = documents.value[index];
  if (!document) return;
  changeText(index, document.path ? document.stored : runningText(document));
  keepMine(index);
  submit(index, "apply");
}

export function hasUnsavedEdits(): boolean {
  return drafts.value.some((draft, index) => {
    const document = documents.value[index];
    return document && draft.text !== (document.path ? document.stored : runningText(document));
  });
}

type Request = "check" | "apply" | "save";

const isProblem = (answer: object | null): answer is Problem =>
  Boolean(answer && "message" in answer);

async function send(index: number, request: Request, { text, fileRevision }: Draft) {
  for (;;) {
    const action = { do: request, document: index, text, file_revision: fileRevision };
    const answer = await attempt<{ warnings: string[] } | null>(action);
    if (!isProblem(answer) || !answer.is_busy) return answer;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function carryOut(index: number, request: Request, source: string): Promise<void> {
  const current = () => (drafts.value[index]?.source === source ? drafts.value[index] : undefined);
  const draft = current();
  if (!draft) return;
  const { text } = draft;
  if (request === "save") changeDraft(index, { saving: [...draft.saving, text] });
  const answer = await send(index, request, draft);
  const after = current();
  if (!after) return;
  if (request === "save") {
    const saved = { stored: text, fileRevision: draft.fileRevision + 1, saveProblem: null };
    changeDraft(
      index,
      isProblem(answer) ? { saveProblem: answer, saving: after.saving.slice(0, -1) } : saved,
    );
  } else if (answer) {
    const marks = isProblem(answer)
      ? [errorMark(text, answer)]
      : warningMarks(text, draft.seen.source, answer.warnings);
    changeDraft(index, { review: { text, marks } });
  }
}

const waiting = new Set<string>();
let queue = Promise.resolve();

/** Each request takes the text as it is when its turn comes, so a second of a kind need not wait. */
export function submit(index: number, request: Request): Promise<void> {
  const [key, source] = [`${request} ${index}`, drafts.value[index]?.source];
  if (waiting.has(key) || source === undefined || isLocked.value) return queue;
  waiting.add(key);
  queue = queue.then(() => {
    waiting.delete(key);
    return carryOut(index, request, source);
  });
  return queue;
}

export const marksOf = ({ review, text }: Draft) => (review.text === text ? review.marks : []);
