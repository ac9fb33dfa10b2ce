// What can be done to the selected row, by a key or a button.

import * as edits from "../document/edits";
import type { Form, Key } from "../document/forms";
import { canBeNamed, type Item, isNode, type Model, ownName, slotsOf } from "../document/items";
import { EditError } from "../document/jsonc";
import { mentionsIn } from "../document/references";
import { BLANK_BRAIN } from "../document/templates";
import { placeToShow } from "../editor/code_view";
import { editedIndex, openDocument } from "../editor/drafts";
import { chosenTab, documents } from "../store";
import { breakPlaces, type Live, toggleBreakpoint } from "./live";
import { buildRows, fileOf, type Row } from "./rows";
import {
  clipboard,
  edit,
  fieldToFocus,
  isEditable,
  isForeign,
  modelOf,
  palette,
  selectAt,
  sought,
} from "./state";

export interface Command {
  /** As KeyboardEvent.key has them, after "Ctrl " and "Alt ". */
  keys: string[];
  shown: string;
  does: string;
  /** On its button, if it has one. */
  label?: string;
  can: (row: Row, live: Live) => boolean;
  run: (row: Row, live: Live) => unknown;
}

const isOwn = (row: Row) => isEditable.value && !isForeign(row);
const isPart = (row: Row) => isOwn(row) && Boolean(row.item.parent);
const isOwnNode = (row: Row) => isOwn(row) && isNode(row.item);

export const openPalette = (purpose: "add" | "wrap" | "change", words = "") => {
  palette.value = { purpose, words };
};

/** Inside the item if it has room, and otherwise after it or after the nearest item round it. */
export function placesNear(item: Item): edits.Place[] {
  const inside = slotsOf(item).map((slot) => ({ owner: item, slot, index: Infinity }));
  const after = edits.placeOf(item, 1);
  const round = item.parent ? placesNear(item.parent) : [];
  return [...inside, ...(after ? [after] : []), ...round].filter(({ owner, slot }) =>
    edits.hasRoom(owner, slot),
  );
}

export function addState(machine: Row): void {
  const slot = slotsOf(machine.item).find(({ shape }) => shape === "named");
  const place = slot && { owner: machine.item, slot, index: Infinity };
  if (place && edit((model) => edits.add(model, place, slot.forms[0] as Form), { isQuiet: true }))
    fieldToFocus.value = "name";
}

export function addTransition(from: Row, to: string): void {
  if (edit((model) => edits.connect(model, from.item, to), { isQuiet: true }))
    fieldToFocus.value = "when";
}

export function startAfresh(): void {
  sought.value = "";
  edit(() => ({ text: BLANK_BRAIN, path: ["root"] }));
}

const mentions = (model: Model | undefined, name: string) =>
  model && mentionsIn(model).some((each) => each.name === name && each.meaning === "shared");

const declares = (model: Model | undefined, name: string) =>
  model?.items.some((item) => item.form.type === "fact" && ownName(item) === name);

/** Another file that would be left with the old name of something that this one declares. */
function fileThatNeeds(item: Item): string | undefined {
  const [all, own, name] = [documents.value, editedIndex.value, ownName(item)];
  const filesOf = (index: number) =>
    buildRows({ documents: all, modelOf }, index).map((row) => row.document);
  const included = new Set(filesOf(own));
  const gives = (index: number) =>
    modelOf(index)?.items.some(
      (each) => fileOf(all, index, each) === own && name in Object(each.keys.parameters),
    );
  return all.find((_, index) => {
    if (index === own || item.form.family !== "declaration" || item.form.type === "subtree")
      return false;
    const isShared =
      included.has(index) || (item.form.type === "fact" && filesOf(index).includes(own));
    return (isShared && mentions(modelOf(index), name)) || (!item.parent?.parent && gives(index));
  })?.name;
}

export function rename(item: Item, name: string): boolean {
  return edit(
    (model) => {
      const file = name !== ownName(item) && fileThatNeeds(item);
      if (file)
        throw new EditError(
          `${file} uses '${ownName(item)}' too, and a rename changes only one file`,
        );
      const isOursAlone = documents.value.every(
        (_, index) => index === editedIndex.value || !declares(modelOf(index), ownName(item)),
      );
      return edits.rename(model, item, name, isOursAlone);
    },
    { isSameItem: true },
  );
}

function pastePlace({ item }: Row): edits.Place | undefined {
  const clip = clipboard.value;
  return clip ? placesNear(item).find(({ slot }) => edits.accepts(slot, clip)) : undefined;
}

function copy({ item, document }: Row): void {
  const model = modelOf(document);
  if (model) clipboard.value = edits.copy(model, item);
}

function moving(
  key: string,
  arrow: string,
  does: string,
  to: (item: Item) => edits.Place | undefined,
): Command {
  return {
    keys: [`Alt ${key}`],
    shown: `Alt ${arrow}`,
    does,
    can(row) {
      const place = to(row.item);
      return (
        isPart(row) && place !== undefined && place.index >= 0 && edits.canMove(row.item, place)
      );
    },
    run: ({ item }) => edit((model) => edits.move(model, item, to(item) as edits.Place)),
  };
}

const fitting = (item: Item, places: edits.Place[]) =>
  places.find((place) => edits.canMove(item, place));

function intoPrevious(item: Item): edits.Place | undefined {
  const owner = item.parent?.children[item.parent.children.indexOf(item) - 1];
  return (
    owner &&
    fitting(
      item,
      slotsOf(owner).map((slot) => ({ owner, slot, index: Infinity })),
    )
  );
}

const outOfParent = (item: Item) =>
  item.parent &&
  fitting(
    item,
    placesNear(item.parent).filter(({ owner }) => owner !== item.parent),
  );

const startKeyFor = ({ parent, slot }: Item) =>
  slot?.shape === "named" ? parent?.form.keys.find(({ name }) => name === "start") : undefined;

const fileToOpen = (row: Row) =>
  isForeign(row) ? row.document : fileOf(documents.value, row.document, row.item);

export const graphCommands: Command[] = [
  {
    keys: ["a", "Insert"],
    shown: "A",
    does: "Add from the palette",
    can: isOwn,
    run: () => openPalette("add"),
  },
  {
    keys: ["t"],
    shown: "T",
    does: "Add a transition",
    label: "Transition",
    can: (row) =>
      isOwn(row) && row.item.form.keys.some(({ forms }) => forms[0]?.type === "transition"),
    run: () => openPalette("add", "transition to "),
  },
  {
    keys: ["s"],
    shown: "S",
    does: "Make it the start",
    label: "Start here",
    can: (row) => isOwn(row) && Boolean(startKeyFor(row.item)),
    run: ({ item }) =>
      edit(
        (model) => ({
          ...edits.setKey(model, item.parent as Item, startKeyFor(item) as Key, ownName(item)),
          path: item.path,
        }),
        { isQuiet: true },
      ),
  },
  {
    keys: ["o"],
    shown: "O",
    does: "Open a subtree's file",
    label: "Open file",
    can: (row) => fileToOpen(row) >= 0,
    run(row) {
      openDocument(fileToOpen(row));
      if (row.document === editedIndex.value) selectAt(row.item.from);
    },
  },
  {
    keys: ["w"],
    shown: "W",
    does: "Wrap in another node",
    label: "Wrap",
    can: isOwnNode,
    run: () => openPalette("wrap"),
  },
  {
    keys: ["u"],
    shown: "U",
    does: "Replace by its only child",
    label: "Unwrap",
    can: (row) =>
      isOwnNode(row) && row.item.children.length === 1 && row.item.children.every(isNode),
    run: ({ item }) => edit((model) => edits.unwrap(model, item)),
  },
  {
    keys: ["c"],
    shown: "C",
    does: "Change its type",
    label: "Change",
    can: (row) => isOwn(row) && row.item.form.isTyped,
    run: () => openPalette("change"),
  },
  {
    keys: ["F2"],
    shown: "F2",
    does: "Rename",
    can: (row) => isOwn(row) && canBeNamed(row.item),
    run() {
      fieldToFocus.value = "name";
    },
  },
  {
    keys: ["Ctrl c"],
    shown: "Ctrl C",
    does: "Copy",
    label: "Copy",
    can: (row) => Boolean(row.item.parent),
    run: copy,
  },
  {
    keys: ["Ctrl x"],
    shown: "Ctrl X",
    does: "Cut",
    can: isPart,
    run(row) {
      copy(row);
      edit((model) => edits.remove(model, row.item));
    },
  },
  {
    keys: ["Ctrl v"],
    shown: "Ctrl V",
    does: "Paste",
    label: "Paste",
    can: (row) => isOwn(row) && Boolean(pastePlace(row)),
    run: (row) =>
      edit((model) =>
        edits.paste(model, pastePlace(row) as edits.Place, clipboard.value as edits.Clip),
      ),
  },
  {
    keys: ["Delete", "Backspace"],
    shown: "Delete",
    does: "Delete",
    label: "Delete",
    can: isPart,
    run: ({ item }) => edit((model) => edits.remove(model, item)),
  },
  moving("ArrowUp", "↑", "Move up", (item) => edits.placeOf(item, -1)),
  moving("ArrowDown", "↓", "Move down", (item) => edits.placeOf(item, 2)),
  moving("ArrowLeft", "←", "Move out of its parent", outOfParent),
  moving("ArrowRight", "→", "Move into the one above", intoPrevious),
  {
    keys: ["b", "F9"],
    shown: "B",
    does: "Set or clear a breakpoint",
    label: "Break",
    can: (row, live) => breakPlaces(live, row).length > 0,
    run: (row, live) => toggleBreakpoint(live, row),
  },
  {
    keys: ["e"],
    shown: "E",
    does: "Show it in the text",
    label: "Text",
    can: () => true,
    run(row) {
      openDocument(row.document);
      placeToShow.value = row.item.from;
      chosenTab.value = "Editor";
    },
  },
];
