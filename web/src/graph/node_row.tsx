// One row of the outline.

import { type Item, isNode, labelOf, nameOf, ownName } from "../document/items";
import { sentence, whole } from "../format";
import { Bar, Condition, Notes, ResultMark } from "../thought/marks";
import { openPalette } from "./commands";
import { colourOf, destinationOf, detailsOf } from "./details";
import {
  breakPlaces,
  breakpointOn,
  countIn,
  findingOf,
  isLit,
  type Live,
  toggleBreakpoint,
} from "./live";
import type { Row } from "./rows";
import { fieldToFocus, fold, isEditable, isForeign, marks, selected } from "./state";

export function Heading({ item }: { item: Item }) {
  const { type, family } = item.form;
  const [name, to, details] = [ownName(item), destinationOf(item), detailsOf(item)];
  const isTask = family === "task" || family === "game";
  if (!item.parent) return <span class="section">Declarations</span>;
  if (type === "state" && !isNode(item)) return <span class="in-state">{name}</span>;
  return (
    <>
      {item.slot?.name === "any" && <small>any state </small>}
      {to !== undefined && <span class="leads-to">→ {to} </span>}
      {to === undefined && !isTask && <span class={`family ${colourOf(item)}`}>{type}</span>}
      {(isTask || name) && <b>{name || type} </b>}
      {isTask && name && <small>{type} </small>}
      {details.length > 0 && <small>{details.join(" · ")} </small>}
    </>
  );
}

function Breakpoint({ live, row }: { live: Live; row: Row }) {
  if (!breakPlaces(live, row).length) return <span class="breakpoint" />;
  const set = breakpointOn(live, row);
  const label = `${set ? "Stop breaking" : "Break"} on ${nameOf(row.item)}`;
  return (
    <button
      type="button"
      tabIndex={-1}
      class={`breakpoint ${set?.only_selected ? "only-selected" : ""}`}
      aria-label={label}
      title={`${label} (B)`}
      aria-pressed={Boolean(set)}
      onClick={(event) => {
        event.stopPropagation();
        toggleBreakpoint(live, row);
      }}
    />
  );
}

const inside = (row: Row): Row[] => row.children.flatMap((child) => [child, ...inside(child)]);

interface Props {
  id: string;
  live: Live;
  row: Row;
  isOpen: boolean;
  onPick: () => void;
  dragging: object;
}

export function NodeRow({ id, live, row, isOpen, onPick, dragging }: Props) {
  const { item } = row;
  const finding = findingOf(live, row);
  const score = finding?.score?.score;
  const rivals = (row.parent && findingOf(live, row.parent)?.leaders[0]?.score) ?? 1;
  const count = countIn(live, row);
  const hidden = isOpen ? [] : inside(row);
  const own = [row, ...hidden].flatMap((each) => marks.value.get(each.item) ?? []);
  const classes = [
    isLit(live, row) ? "lit" : live.mind?.trace && row.nodes.length > 0 && !finding && "untried",
    isForeign(row) && "foreign",
    !item.parent && "declarations",
    own[0]?.severity,
  ];
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree has the keys
    <div
      id={id}
      role="treeitem"
      tabIndex={undefined}
      class={`node ${classes.filter(Boolean).join(" ")}`}
      style={{ "--depth": row.depth }}
      data-node={labelOf(item)}
      aria-level={row.depth + 1}
      aria-selected={selected.value === row}
      aria-expanded={row.children.length ? isOpen : undefined}
      onClick={onPick}
      onDblClick={() => {
        fieldToFocus.value = "*";
      }}
      {...dragging}
    >
      {row.children.length ? (
        <button
          type="button"
          class="fold link"
          tabIndex={-1}
          aria-label={`${isOpen ? "Fold" : "Unfold"} ${labelOf(item)}`}
          onClick={(event) => {
            event.stopPropagation();
            fold(row, !isOpen);
          }}
        />
      ) : (
        <span class="fold" />
      )}
      <span class="words">
        <Heading item={item} />
        {item.keys.when !== undefined && (
          <>
            {isNode(item) || <small>when </small>}
            <Condition when={String(item.keys.when)} test={finding?.test} />
          </>
        )}
        <Notes finding={finding} />
        {hidden.length > 0 && <small class="folded">+{whole(hidden.length)}</small>}
        {own.map(({ severity, message }) => (
          <span key={message} class={`mark ${severity}`}>
            {sentence(message)}
          </span>
        ))}
      </span>
      {isEditable.value && !isForeign(row) && (
        <button
          type="button"
          class="plus link"
          tabIndex={-1}
          aria-label={`Add at ${labelOf(item)}`}
          title="Add here (A)"
          onClick={() => openPalette("add")}
        >
          +
        </button>
      )}
      {score !== undefined && (
        <span class="row-score">
          <Bar share={score / Math.max(rivals, 1)} />
          {score.toFixed(2)}
        </span>
      )}
      <ResultMark result={finding?.result} />
      <span class="members" title="Members in this node">
        {count > 0 && whole(count)}
      </span>
      <Breakpoint live={live} row={row} />
    </div>
  );
}
