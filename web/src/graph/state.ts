// What the graph editor shows and has selected, and the one way by which its edits reach the text.

import type { StateCommand } from "@codemirror/state";
import { batch, computed, effect, signal } from "@preact/signals";
import { getJson } from "../api";
import type { Clip, Edited } from "../document/edits";
import { type Item, idOf, itemHolding, type Model, readModel } from "../document/items";
import { EditError, type Path } from "../document/jsonc";
import {
  changeText,
  drafts,
  editedIndex,
  isLocked,
  marksOf,
  submit,
  travel,
} from "../editor/drafts";
import { difference } from "../editor/history";
import type { Mark } from "../editor/problems";
import type { Vocabulary } from "../protocol";
import { documents, focused, world } from "../store";
import { ancestry, buildRows, matchRows, type Row } from "./rows";

const vocabulary = signal<Vocabulary>({ tasks: [], facts: [] });
const speaker = computed(() => focused.value && `${focused.value.index} ${world.value?.title}`);
effect(() => {
  const asked = speaker.value;
  if (asked)
    getJson<Vocabulary>("vocabulary", { population: Number.parseInt(asked, 10) }).then(
      (answer) => {
        if (speaker.value === asked) vocabulary.value = answer;
      },
      () => {}, // the frame loop reports outages
    );
});

const models: (Model | undefined)[] = [];

export function modelOf(index: number): Model | undefined {
  const [text, known] = [drafts.value[index]?.wellFormed, models[index]];
  if (text === undefined) return undefined;
  if (known?.text !== text || known.vocabulary !== vocabulary.value)
    models[index] = readModel(text, vocabulary.value);
  return models[index];
}

export const model = computed(() => modelOf(editedIndex.value));
const draft = computed(() => drafts.value[editedIndex.value]);

/** While the text is not JSON, the graph shows the last that was, and cannot be edited. */
export const isStale = computed(() => draft.value?.text !== draft.value?.wellFormed);
export const isEditable = computed(() => !isLocked.value && !isStale.value);

export const rows = computed(() => {
  const sources = { documents: documents.value, modelOf };
  const { brain, document } = focused.value ?? {};
  const shown = buildRows(sources, editedIndex.value);
  const running = document === editedIndex.value ? shown : buildRows(sources, document ?? -1);
  if (brain) matchRows(brain, running, shown);
  return shown;
});

export const isForeign = (row: Row) => row.document !== editedIndex.value;

export const marks = computed(() => {
  const found = new Map<Item, Mark[]>();
  for (const mark of draft.value && !isStale.value ? marksOf(draft.value) : []) {
    const item = model.value && mark.from !== undefined && itemHolding(model.value, mark.from);
    if (item) found.set(item, [...(found.get(item) ?? []), mark]);
  }
  return found;
});

/** For each document, by its source. */
interface View {
  selected?: string;
  /** The rows that the user has folded or unfolded. */
  folds: Record<string, boolean>;
}

const views = signal<Record<string, View>>({});
export const view = computed((): View => views.value[draft.value?.source ?? ""] ?? { folds: {} });

function changeView(change: Partial<View>): void {
  views.value = { ...views.value, [draft.value?.source ?? ""]: { ...view.value, ...change } };
}

export const setFolds = (folds: View["folds"]) => changeView({ folds });
export const fold = (row: Row, isOpen: boolean) =>
  setFolds({ ...view.value.folds, [row.id]: isOpen });

export const selected = computed(() => rows.value.find(({ id }) => id === view.value.selected));

export const sought = signal("");
export const clipboard = signal<Clip | null>(null);
export const palette = signal<{ purpose: "add" | "wrap" | "change"; words: string } | null>(null);
/** Why the latest edit was not made. */
export const refusal = signal("");
/** The label of a box in the form that is to take the focus, or "*" for the first. */
export const fieldToFocus = signal("");
/** Counts requests to scroll to the selected row. */
export const reveals = signal(0);

/** Changes when another item is selected, but not when the same one is renamed. */
export const formKey = signal(0);

export const focusGraph = () =>
  document.querySelector<HTMLElement>(".graph-editor [role=tree]")?.focus({ preventScroll: true });

/** A row that is pointed at is in view already. Any other is unfolded and scrolled to. */
export function select(row: Row | undefined, isPointedAt = false): void {
  const round = isPointedAt ? [] : ancestry(row?.parent).map(({ id }) => [id, true]);
  batch(() => {
    formKey.value += Number(row?.id !== view.value.selected);
    changeView({ selected: row?.id, folds: { ...view.value.folds, ...Object.fromEntries(round) } });
    refusal.value = "";
    reveals.value += Number(!isPointedAt);
  });
}

function rowAt(path: Path, within: string): Row | undefined {
  const id = idOf(path);
  const all = rows.value.filter((row) => !isForeign(row) && idOf(row.item.path) === id);
  return all.find((row) => row.within === within) ?? all[0];
}

export function selectAt(offset: number): void {
  sought.value = "";
  if (model.value)
    select(rowAt(itemHolding(model.value, offset).path, selected.value?.within ?? ""));
}

interface Manner {
  /** Edits of one gesture are one step of undo. */
  gesture?: string;
  /** The view stays where it is. */
  isQuiet?: boolean;
  /** So does the form, with its focus. */
  isSameItem?: boolean;
}

/** Makes an edit, and runs the brain if it is valid. If not, the text keeps the edit all the same. */
export function edit(
  make: (model: Model) => Edited,
  { gesture, isQuiet, isSameItem }: Manner = {},
): boolean {
  if (!model.value || !isEditable.value) return false;
  try {
    const { text, path } = make(model.value);
    const within = selected.value?.within ?? "";
    if (text === model.value.text) return true;
    batch(() => {
      changeText(editedIndex.value, text, gesture);
      const row = rowAt(path, within);
      if (isSameItem) changeView({ selected: row?.id });
      select(row, isQuiet || isSameItem);
    });
    submit(editedIndex.value, "apply");
    return true;
  } catch (error) {
    if (!(error instanceof EditError)) throw error;
    refusal.value = error.message;
    return false;
  }
}

export function travelInGraph(command: StateCommand): void {
  const before = draft.value?.text ?? "";
  travel(editedIndex.value, command);
  const after = draft.value?.text ?? "";
  if (after === before) return;
  const { from, insert } = difference(before, after);
  const item = selected.value?.item;
  const isTouched = item && item.from <= from + insert.length && item.to >= from;
  if (!isTouched) selectAt(from + Math.max(insert.search(/[^\s,]/), 0));
  submit(editedIndex.value, "apply");
}
