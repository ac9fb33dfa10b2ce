// A brain of any kind as indented rows. A machine among them is drawn, with what its states do below it.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { childrenOf, familyOf, pathTo, soleTask, stateDoing } from "../brain";
import { whole } from "../format";
import type { Brain, BrainNode } from "../protocol";
import { Bar, Condition, Notes, ResultMark } from "../thought/marks";
import { detailsOf } from "./details";
import type { Live } from "./live";
import { MachineDrawing } from "./machine_drawing";

/** A larger brain starts folded, but for the selected member's path. */
const MOST_UNFOLDED_NODES = 60;
const MOST_ROWS = 1000;

export type Unfolding = "usual" | "all" | "path";

interface Row {
  node: number;
  depth: number;
  /** Left out if there is nothing to fold. */
  isOpen?: boolean;
  isDrawing?: boolean;
}

/** What the states of a machine do that its drawing cannot show. */
function beyondDrawing(brain: Brain, machine: number): number[] {
  return childrenOf(brain, machine).flatMap((child) => {
    const node = brain.nodes[child];
    if (!node || node.is_task) return [];
    return node.type === "machine" ? beyondDrawing(brain, child) : [child];
  });
}

/** The nodes that have the words, and those round them. */
function find(brain: Brain, words: string): Set<number> {
  const has = (node: BrainNode, index: number) =>
    [node.name, node.type, node.when, stateDoing(brain, index)?.name, ...detailsOf(node)]
      .join(" ")
      .toLowerCase()
      .includes(words);
  return new Set(brain.nodes.flatMap((node, at) => (has(node, at) ? pathTo(brain, at) : [])));
}

/** `isOpen` gives undefined for a node that is open and cannot be folded. */
function listRows(
  brain: Brain,
  isOpen: (node: number) => boolean | undefined,
  isShown: (node: number) => boolean,
): Row[] {
  const rows: Row[] = [];
  const add = (node: number, depth: number) => {
    if (rows.length > MOST_ROWS || !isShown(node)) return;
    const children = soleTask(brain, node) ? [] : childrenOf(brain, node);
    const row = { node, depth, isOpen: children.length ? isOpen(node) : undefined };
    const isDrawn = row.isOpen && brain.nodes[node]?.type === "machine";
    rows.push(row);
    if (isDrawn) rows.push({ node, depth: depth + 1, isDrawing: true });
    if (row.isOpen === false) return;
    for (const child of isDrawn ? beyondDrawing(brain, node) : children) add(child, depth + 1);
  };
  add(0, 0);
  return rows;
}

function Heading({ brain, index, node }: { brain: Brain; index: number; node: BrainNode }) {
  const state = stateDoing(brain, index);
  const task = soleTask(brain, index);
  const doing =
    task && [task.name === node.name ? task.type : task.name, ...detailsOf(task)].join(" ");
  const details = [...detailsOf(node), ...(doing && doing !== node.name ? [`does ${doing}`] : [])];
  return (
    <>
      {state && <span class="in-state">{state.name}</span>}
      {node.is_task || <span class={`family ${familyOf(node)}`}>{node.type}</span>}
      {(node.is_task || node.name !== node.type) && <b>{node.name} </b>}
      {node.is_task && node.name !== node.type && <small>{node.type} </small>}
      {details.length > 0 && <small>{details.join(" · ")} </small>}
    </>
  );
}

function NodeRow({ live, row, onFold }: { live: Live; row: Row; onFold: () => void }) {
  const { brain, findings } = live;
  const node = brain.nodes[row.node];
  if (!node) return null;
  const finding = findings.get(row.node);
  const score = finding?.score?.score;
  const rivals = findings.get(node.parent ?? -1)?.leaders[0]?.score ?? 1;
  const count = live.counts[row.node] ?? 0;
  const isLit = live.litNodes.has(row.node);
  return (
    <li
      class={`node ${isLit ? "lit" : ""} ${live.mind?.trace && !finding && !isLit ? "untried" : ""}`}
      style={{ "--depth": row.depth }}
      data-node={node.name}
    >
      {row.isOpen === undefined ? (
        <span class="fold" />
      ) : (
        <button
          type="button"
          class="fold link"
          aria-label={`${row.isOpen ? "Fold" : "Unfold"} ${node.name}`}
          aria-expanded={row.isOpen}
          onClick={onFold}
        />
      )}
      <span class="words">
        <Heading brain={brain} index={row.node} node={node} />
        {node.when && familyOf(node) !== "tree" && <small>when </small>}
        {node.when && <Condition when={node.when} test={finding?.test} />}
        <Notes finding={finding} />
        {row.isOpen === false && <small class="folded">+{whole(node.end - row.node - 1)}</small>}
      </span>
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
    </li>
  );
}

interface Props {
  live: Live;
  unfolding: Unfolding;
  sought: string;
}

export function Outline({ live, unfolding, sought }: Props) {
  const { brain } = live;
  const chosen = useSignal(new Map<number, boolean>());
  const isSmall = brain.nodes.length <= MOST_UNFOLDED_NODES;
  const opensAll = unfolding === "usual" ? isSmall : unfolding === "all" || Boolean(live.mind);
  const isOpen = (node: number) =>
    chosen.value.get(node) ?? (opensAll || node === 0 || live.litNodes.has(node));
  const words = sought.trim().toLowerCase();
  const found = useMemo(() => (words ? find(brain, words) : undefined), [brain, words]);
  const isOnPath = (node: number) =>
    unfolding !== "path" ||
    !live.mind ||
    !node ||
    live.litNodes.has(node) ||
    Boolean(live.findings.get(node)?.result);
  const rows = found
    ? listRows(
        brain,
        () => undefined,
        (node) => found.has(node),
      )
    : listRows(brain, isOpen, isOnPath);
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    [...(list.current?.querySelectorAll(".node.lit") ?? [])]
      .at(-1)
      ?.scrollIntoView({ block: "nearest" });
  }, [live.mind && live.scene.frame.member?.slot]);
  if (!rows.length) return <p class="empty">No node has that in its name, type or keys.</p>;
  return (
    <ol ref={list} class="outline" aria-label="Nodes">
      {rows.slice(0, MOST_ROWS).map((row) =>
        row.isDrawing ? (
          <li key={`drawing ${row.node}`} class="drawing" style={{ "--depth": row.depth }}>
            <MachineDrawing live={live} machine={row.node} size="inline" />
          </li>
        ) : (
          <NodeRow
            key={row.node}
            live={live}
            row={row}
            onFold={() => {
              chosen.value = new Map(chosen.value).set(row.node, !row.isOpen);
            }}
          />
        ),
      )}
      {rows.length > MOST_ROWS && (
        <li class="empty">These are the first {whole(MOST_ROWS)} rows. Fold some, or search.</li>
      )}
    </ol>
  );
}
