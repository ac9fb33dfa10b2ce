// A brain of any kind as indented rows, which can be selected and dragged. A machine is also drawn.

import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { canMove, move, type Place, placeOf } from "../document/edits";
import { nameOf, ownName, slotsOf } from "../document/items";
import { whole } from "../format";
import { graphCommands } from "./commands";
import { detailsOf } from "./details";
import { findingOf, isLit, type Live } from "./live";
import { MachineDrawing } from "./machine_drawing";
import { NodeRow } from "./node_row";
import { ancestry, type Row } from "./rows";
import {
  edit,
  fieldToFocus,
  fold,
  isEditable,
  isForeign,
  reveals,
  rows,
  select,
  selected,
  setFolds,
  sought,
  view,
} from "./state";

/** A larger brain starts with its machines drawn and its first levels open. */
const MOST_UNFOLDED_ROWS = 60;
const MOST_ROWS = 1000;
const INDENT = 15;

export type Unfolding = "usual" | "all" | "path";

type Side = "before" | "inside" | "after";

/** The rows that have the words, and those round them. */
function find(words: string): Set<Row> {
  const has = ({ item }: Row) =>
    [nameOf(item), item.form.type, item.keys.when, item.keys.to, ...detailsOf(item)]
      .join(" ")
      .toLowerCase()
      .includes(words);
  return new Set(rows.value.filter(has).flatMap(ancestry));
}

/** The rows to show, and whether each is open. */
function listRows(live: Live, unfolding: Unfolding): Map<Row, boolean> {
  const words = sought.value.trim().toLowerCase();
  const found = words ? find(words) : undefined;
  const isSmall = rows.value.length <= MOST_UNFOLDED_ROWS;
  const isPath = unfolding === "path" && live.mind;
  const isOpenAtFirst = (row: Row) =>
    isSmall ||
    unfolding !== "usual" ||
    !row.parent ||
    (row.depth === 1 && row.item.form.family === "machine") ||
    (!selected.value && isLit(live, row));
  const listed = new Map<Row, boolean>();
  for (const row of rows.value) {
    const isOnPath = !isPath || !row.parent || isLit(live, row) || findingOf(live, row)?.result;
    if (found ? found.has(row) : (!row.parent || listed.get(row.parent)) && isOnPath)
      listed.set(row, Boolean(found) || (view.value.folds[row.id] ?? isOpenAtFirst(row)));
  }
  return listed;
}

/** Where a dragged row would land, given how far down another it is held. */
function dropOn(dragged: Row, { item, document }: Row, share: number): [Side, Place] | undefined {
  const places: Record<Side, (Place | undefined)[]> = {
    before: [placeOf(item)],
    inside: slotsOf(item).map((slot) => ({ owner: item, slot, index: Infinity })),
    after: [placeOf(item, 1)],
  };
  const near = share < 0.5 ? "before" : "after";
  const sides: Side[] = Math.abs(share - 0.5) < 0.25 ? ["inside", near] : [near, "inside"];
  for (const side of document === dragged.document ? sides : []) {
    const place = places[side].find((each) => each && canMove(dragged.item, each));
    if (place) return [side, place];
  }
}

function useDragging() {
  const dragged = useRef<Row | null>(null);
  const over = useSignal<{ id: string; side: Side } | null>(null);
  const landing = (row: Row, { currentTarget, clientY }: DragEvent) => {
    const { top, height } = (currentTarget as Element).getBoundingClientRect();
    const now = rows.value.find(({ id }) => id === dragged.current?.id);
    return now && { item: now.item, drop: dropOn(now, row, (clientY - top) / height) };
  };
  const end = () => {
    dragged.current = over.value = null;
  };
  return (row: Row) => ({
    draggable: isEditable.value && !isForeign(row) && Boolean(row.item.parent),
    "data-drop": over.value?.id === row.id ? over.value.side : undefined,
    onDragStart(event: DragEvent) {
      event.dataTransfer?.setData("text/plain", nameOf(row.item));
      dragged.current = row;
    },
    onDragOver(event: DragEvent) {
      const side = landing(row, event)?.drop?.[0];
      if (side) event.preventDefault();
      if (over.value?.id !== row.id || over.value.side !== side)
        over.value = side ? { id: row.id, side } : null;
    },
    onDrop(event: DragEvent) {
      const { item, drop } = landing(row, event) ?? {};
      event.preventDefault();
      end();
      if (item && drop) edit((model) => move(model, item, drop[1]));
    },
    onDragEnd: end,
  });
}

function handleKey(event: KeyboardEvent, live: Live, listed: Map<Row, boolean>): void {
  const all = [...listed.keys()];
  const row = selected.value ?? rows.value[0];
  if (!row) return;
  const at = selected.value
    ? all.indexOf(ancestry(row).find((each) => listed.has(each)) ?? row)
    : -1;
  const isOpen = listed.get(row) && row.children.length > 0;
  const moves: Record<string, () => unknown> = {
    ArrowDown: () => select(all[at + 1] ?? row),
    ArrowUp: () => select(all[at - 1] ?? row),
    Home: () => select(all[0]),
    End: () => select(all.at(-1)),
    ArrowLeft: () => (isOpen ? fold(row, false) : select(row.parent ?? row)),
    ArrowRight: () => (isOpen ? select(all[at + 1] ?? row) : fold(row, true)),
    Escape: () => select(undefined, true),
    Enter: () => {
      select(row);
      fieldToFocus.value = "*";
    },
    "Ctrl f": () => document.querySelector<HTMLElement>(".graph-editor .find")?.focus(),
  };
  const held = (event.ctrlKey || event.metaKey ? "Ctrl " : "") + (event.altKey ? "Alt " : "");
  const key = held + (event.key.length === 1 ? event.key.toLowerCase() : event.key);
  const command = graphCommands.find(({ keys }) => keys.includes(key));
  if (!command && !moves[key]) return;
  event.preventDefault();
  moves[key]?.();
  if (command && (selected.value || key === "a") && command.can(row, live)) command.run(row, live);
}

function useWidth(element: { current: Element | null }): number {
  const width = useSignal(400);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      requestAnimationFrame(() => {
        width.value = element.current?.clientWidth ?? 0;
      });
    });
    width.value = element.current?.clientWidth ?? 0;
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return width.value;
}

export function Outline({ live, unfolding }: { live: Live; unfolding: Unfolding }) {
  const tree = useRef<HTMLDivElement>(null);
  const width = useWidth(tree);
  const dragging = useDragging();
  const listed = listRows(live, unfolding);
  const shown = [...listed].slice(0, MOST_ROWS);
  const scrollTo = (selector: string) =>
    [...(tree.current?.querySelectorAll(selector) ?? [])]
      .at(-1)
      ?.scrollIntoView({ block: "nearest" });
  useLayoutEffect(() => scrollTo("[aria-selected=true]"), [reveals.value]);
  useEffect(() => {
    if (!selected.value && !tree.current?.querySelector(".state-box.lit")) scrollTo(".node.lit");
  }, [live.mind && live.scene.frame.member?.slot]);
  /** Rows that are open because the member is in them must not fold under the pointer. */
  const pick = (row: Row) => {
    const lit = shown
      .filter(([each, isOpen]) => isOpen && isLit(live, each))
      .map(([{ id }]) => [id, true]);
    setFolds({ ...view.value.folds, ...Object.fromEntries(lit) });
    select(row, !sought.value);
  };
  return (
    <div
      ref={tree}
      class="outline scrolls"
      role="tree"
      aria-label="Nodes"
      aria-activedescendant={`row-${shown.findIndex(([row]) => row === selected.value)}`}
      tabIndex={0}
      onKeyDown={(event) => handleKey(event, live, listed)}
    >
      {shown.map(([row, isOpen], nth) => (
        <Fragment key={row.id}>
          <NodeRow
            id={`row-${nth}`}
            live={live}
            row={row}
            isOpen={isOpen}
            onPick={() => pick(row)}
            dragging={dragging(row)}
          />
          {isOpen && row.item.form.family === "machine" && !sought.value && (
            <div
              class="drawing"
              data-machine={ownName(row.item)}
              style={{ "--depth": row.depth + 1 }}
            >
              <MachineDrawing
                live={live}
                machine={row}
                onPick={pick}
                room={width - Math.min((row.depth + 1) * INDENT, width * 0.45) - 20}
              />
            </div>
          )}
        </Fragment>
      ))}
      {!shown.length && <p class="empty">No node has that in its name, type or keys.</p>}
      {listed.size > MOST_ROWS && (
        <p class="empty">These are the first {whole(MOST_ROWS)} rows. Fold some, or search.</p>
      )}
    </div>
  );
}
