// The graph's rows: a brain's items, with each subtree written out where it is used, and matched to
// the nodes that are running. The text may be ahead of those, so a row need not have a match.

import { childrenOf } from "../brain";
import {
  findSubtree,
  type Item,
  idOf,
  isNode,
  type Model,
  nameOf,
  ownName,
} from "../document/items";
import type { Brain, BrainDocument } from "../protocol";

const MOST_ROWS = 20000;

export interface Row {
  id: string;
  /** The id of the subtree node that it is shown in, or "". */
  within: string;
  item: Item;
  /** The index of the document that it is written in. */
  document: number;
  parent?: Row;
  children: Row[];
  depth: number;
  /** The running nodes that it stands for: one for each use of its subtree. */
  nodes: number[];
  /** The same, for a state. */
  states: number[];
}

export interface Sources {
  documents: BrainDocument[];
  modelOf: (document: number) => Model | undefined;
}

function tidy(path: string): string {
  const steps: string[] = [];
  for (const step of path.split(/[\\/]/))
    if (step === ".." && steps.length && steps.at(-1) !== "..") steps.pop();
    else if (step !== ".") steps.push(step);
  return steps.join("/");
}

/** The document of a subtree node's `file`, or -1. */
export function fileOf(documents: BrainDocument[], from: number, { form, keys }: Item): number {
  const { file } = keys;
  if (form.family !== "subtree" || typeof file !== "string") return -1;
  const places = ({ source = "", path }: Partial<BrainDocument> = {}) => [source, path ?? source];
  const wanted = places(documents[from]).map((path) =>
    tidy(/^([\\/]|\w:)/.test(file) ? file : `${path}/../${file}`),
  );
  return documents.findIndex((each) => places(each).some((path) => wanted.includes(tidy(path))));
}

/** Every row, each before its children. The root comes first, and the declarations after it. */
export function buildRows(sources: Sources, document: number): Row[] {
  const rows: Row[] = [];
  const add = (item: Item, at: number, within: string, parent?: Row): void => {
    const depth = parent ? parent.depth + 1 : 0;
    const id = within + idOf(item.path);
    const row: Row = {
      id,
      within,
      item,
      document: at,
      parent,
      depth,
      children: [],
      nodes: [],
      states: [],
    };
    rows.push(row);
    parent?.children.push(row);
    for (const child of item.children)
      if (item.parent || !isNode(child)) add(child, at, within, row);
    const file = fileOf(sources.documents, at, item);
    const used = item.form.family === "subtree" ? findSubtree(item, item.keys.use) : undefined;
    const root = (used ?? sources.modelOf(file)?.top)?.children.find(isNode);
    const isLoop = ancestry(row).some((each) => each.item === root);
    if (root && !isLoop && rows.length < MOST_ROWS) add(root, used ? at : file, id, row);
  };
  const top = sources.modelOf(document)?.top;
  for (const item of top ? [...top.children.filter(isNode), top] : []) add(item, document, "");
  return rows;
}

/** The row, and then those round it. */
export const ancestry = (row: Row | undefined): Row[] =>
  row ? [row, ...ancestry(row.parent)] : [];

/** By name and type, as a reload matches them. */
function match(brain: Brain, rows: Row[], candidates: number[], machine = -1): void {
  const free = new Set(candidates);
  for (const row of rows) {
    const { item } = row;
    const state =
      item.form.type === "state"
        ? brain.states.findIndex((each) => each.machine === machine && each.name === ownName(item))
        : -1;
    const child = brain.states[state]?.child;
    if (child !== undefined) {
      row.states = [state];
      match(brain, row.children, [child]);
      continue;
    }
    const node = [...free].find(
      (at) => brain.nodes[at]?.type === item.form.type && brain.nodes[at]?.name === nameOf(item),
    );
    if (node === undefined) continue;
    free.delete(node);
    row.nodes = [node];
    match(brain, row.children, childrenOf(brain, node), node);
  }
}

/** `running` are the rows of the population's own brain, which may be `rows` themselves. */
export function matchRows(brain: Brain, running: Row[], rows: Row[]): void {
  match(brain, running.slice(0, 1), [0]);
  const uses = new Map<Item, Row[]>();
  for (const row of running)
    if (row.nodes.length + row.states.length)
      uses.set(row.item, [...(uses.get(row.item) ?? []), row]);
  const matched = new Set([...uses.values()].flat());
  for (const row of rows.filter((each) => !matched.has(each))) {
    row.nodes = uses.get(row.item)?.flatMap(({ nodes }) => nodes) ?? [];
    row.states = uses.get(row.item)?.flatMap(({ states }) => states) ?? [];
  }
}
