// Edits to JSON with comments that change only what they must. jsonc-parser finds the places. Its
// own `modify` is not used, since that reformats the lines round an edit and drops their comments.
//
// A comment belongs to an entry if it follows that on its line, or stands just above it with no
// blank line between. Any other belongs to the list or object.

import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
} from "jsonc-parser";
import type { Json } from "../protocol";

export type Path = (string | number)[];

/** A value with its comments, as if it stood at no indentation, with "\n" for line ends. */
export interface Fragment {
  above: string[];
  value: string;
  beside: string[];
}

/** An edit that cannot be made. Its message is for the user. */
export class EditError extends Error {}

interface Span {
  from: number;
  to: number;
}

/** Its span takes in its comments. */
interface Entry extends Span {
  node: Node;
  above: Span[];
  beside: Span[];
  comma?: number;
}

type Splice = [from: number, to: number, insert: string];

const LONGEST_LINE = 120;

let latest: { text: string; root: Node | undefined } | undefined;

/** Undefined unless the text is a well-formed object. */
export function parse(text: string): Node | undefined {
  if (latest?.text === text) return latest.root;
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  latest = { text, root: errors.length || root?.type !== "object" ? undefined : root };
  return latest.root;
}

export function nodeAt(text: string, path: Path): Node | undefined {
  const root = parse(text);
  return root && findNodeAtLocation(root, path);
}

export function valueAt(text: string, path: Path): Json | undefined {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

function need(text: string, path: Path): Node {
  const node = nodeAt(text, path);
  if (!node) throw new EditError("that part of the brain is no longer there");
  return node;
}

export const isObject = (value: Json | undefined): value is Record<string, Json> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const startsWith = (path: Path, start: Path) =>
  start.every((step, nth) => path[nth] === step);

const endOf = (node: Node) => node.offset + node.length;
const lineStart = (text: string, at: number) => text.lastIndexOf("\n", at - 1) + 1;
const indentAt = (text: string, at: number) =>
  text.slice(lineStart(text, at), at).match(/^[ \t]*/)?.[0] ?? "";
const startsLine = (text: string, at: number) => !text.slice(lineStart(text, at), at).trim();
const lineEndOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");
const unitOf = (text: string) => text.match(/\n([ \t]+)"/)?.[1] ?? "  ";
const hasBreak = (text: string, from: number, to: number) => text.slice(from, to).includes("\n");

function splice(text: string, splices: Splice[]): string {
  return splices
    .toReversed()
    .toSorted((a, b) => b[0] - a[0])
    .reduce((now, [from, to, insert]) => now.slice(0, from) + insert + now.slice(to), text);
}

/** The comments in a span, its last comma, and its first line break that is outside a comment. */
function scan(text: string, { from, to }: Span) {
  const scanner = createScanner(text);
  const found: { comments: Span[]; comma?: number; firstBreak?: number } = { comments: [] };
  for (scanner.setPosition(from); scanner.getPosition() < to; ) {
    const at = scanner.getPosition();
    scanner.scan();
    if (text[at] === "/") found.comments.push({ from: at, to: scanner.getPosition() });
    else if (text[at] === ",") found.comma = at;
    else if (text[at] === "\n" || text[at] === "\r") found.firstBreak ??= at;
  }
  return found;
}

export const commentsIn = (text: string, span: Span = { from: 0, to: text.length }) =>
  scan(text, span).comments.map(({ from, to }) => text.slice(from, to));

function entriesOf(text: string, container: Node): Entry[] {
  const entries: Entry[] = (container.children ?? []).map((node) => ({
    node,
    from: node.offset,
    to: endOf(node),
    above: [],
    beside: [],
  }));
  for (let nth = 0; nth <= entries.length; nth++) {
    const [before, after] = [entries[nth - 1], entries[nth]];
    const gap = {
      from: before?.to ?? container.offset + 1,
      to: after?.from ?? endOf(container) - 1,
    };
    const { comments, comma, firstBreak } = scan(text, gap);
    const divide = firstBreak ?? (after ? (comma ?? gap.from) : gap.to);
    if (before) {
      before.comma = comma;
      before.beside = comments.filter(({ from }) => from < divide);
      before.to = before.beside.at(-1)?.to ?? before.to;
    }
    for (const comment of comments.filter(({ from }) => from >= divide).toReversed()) {
      if (!after || !/^[ \t]*(\r?\n)?[ \t]*$/.test(text.slice(comment.to, after.from))) break;
      after.above.unshift(comment);
      after.from = comment.from;
    }
  }
  return entries;
}

/** With its comma, if that comes next. */
const endWithComma = (text: string, { to, comma }: Entry) =>
  comma !== undefined && comma >= to && !hasBreak(text, to, comma) ? comma + 1 : to;

/** The place of an entry among those of its list or object. */
export function indexOf(text: string, path: Path): number {
  const node = need(text, path);
  const entry = node.parent?.type === "property" ? node.parent : node;
  return entry.parent?.children?.indexOf(entry) ?? 0;
}

function oneLine(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([k, item]) => `${JSON.stringify(k)}: ${oneLine(item)}`);
  return pairs.length ? `{ ${pairs.join(", ")} }` : "{}";
}

const depthOf = (value: Json): number =>
  value && typeof value === "object" ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

function laidOut(value: Json, unit: string): string {
  const short = oneLine(value);
  if (!value || typeof value !== "object" || (depthOf(value) <= 2 && short.length <= 80))
    return short;
  const isList = Array.isArray(value);
  const lines = Object.entries(value).map(
    ([key, item]) => `${isList ? "" : `${JSON.stringify(key)}: `}${laidOut(item, unit)}`,
  );
  const inside = `\n${lines.join(",\n")}`.replaceAll("\n", `\n${unit}`);
  return isList ? `[${inside}\n]` : `{${inside}\n}`;
}

/** A new value, indented as the text is. */
export const fragmentOf = (text: string, value: Json): Fragment => ({
  above: [],
  value: laidOut(value, unitOf(text)),
  beside: [],
});

export function read(text: string, path: Path): Fragment {
  const value = need(text, path);
  const entry = entriesOf(text, need(text, path.slice(0, -1)))[indexOf(text, path)] as Entry;
  const indent = indentAt(text, value.offset);
  const plain = ({ from, to }: Span) =>
    text.slice(from, to).replaceAll("\r\n", "\n").replaceAll(`\n${indent}`, "\n");
  const afterKey = scan(text, { from: entry.node.offset, to: value.offset }).comments;
  return {
    above: [...entry.above, ...afterKey].map(plain),
    value: plain({ from: value.offset, to: endOf(value) }),
    beside: entry.beside.map(plain),
  };
}

/** Gives each entry a line of its own, in every one-line list or object on the way to `path`. */
function spread(text: string, path: Path): string {
  let now = text;
  for (let depth = 0; depth <= path.length; depth++) {
    const container = need(now, path.slice(0, depth));
    const entries = entriesOf(now, container);
    if (!entries.length || hasBreak(now, container.offset, endOf(container))) continue;
    const line = lineEndOf(now) + indentAt(now, container.offset);
    const breakAt = (at: number, insert: string): Splice => [
      now.slice(0, at).trimEnd().length,
      at,
      insert,
    ];
    now = splice(now, [
      ...entries.map(({ from }) => breakAt(from, line + unitOf(text))),
      breakAt(endOf(container) - 1, line),
    ]);
  }
  return now;
}

const needsLines = ({ above, value, beside }: Fragment) =>
  value.includes("\n") || above.length + beside.length > 0;

function written(fragment: Fragment, key: string | undefined, comma: boolean, line: string) {
  const entry = `${key === undefined ? "" : `${JSON.stringify(key)}: `}${fragment.value}`;
  const last = [entry + (comma ? "," : ""), ...fragment.beside].join(" ");
  return [...fragment.above, last]
    .join("\n")
    .replace(/\n(?=(\n)?)/g, (_, isBlank) => (isBlank ? line.replace(/[ \t]+$/, "") : line));
}

function insertFirst(text: string, container: Node, fragment: Fragment, key?: string): string {
  const inside = { from: container.offset + 1, to: endOf(container) - 1 };
  const { comments, firstBreak } = scan(text, inside);
  const outer = lineEndOf(text) + indentAt(text, container.offset);
  const line = outer + unitOf(text);
  const entry = written(fragment, key, false, line);
  if (firstBreak !== undefined) return splice(text, [[firstBreak, firstBreak, line + entry]]);
  const isInline = !needsLines(fragment) && !comments.length;
  const padding = key === undefined ? "" : " ";
  const insert = isInline ? padding + entry + padding : line + entry + outer;
  return splice(text, [[comments.at(-1)?.to ?? inside.from, inside.to, insert]]);
}

function insertBefore(text: string, next: Entry, fragment: Fragment, key?: string): string {
  const isOwnLine = startsLine(text, next.from);
  const line = lineEndOf(text) + indentAt(text, next.from) + (isOwnLine ? "" : unitOf(text));
  const entry = written(fragment, key, true, line);
  if (isOwnLine) return splice(text, [[next.from, next.from, entry + line]]);
  if (!needsLines(fragment)) return splice(text, [[next.from, next.from, `${entry} `]]);
  return splice(text, [
    [text.slice(0, next.from).trimEnd().length, next.from, line + entry + line],
  ]);
}

function insertAfter(text: string, last: Entry, fragment: Fragment, key?: string): string {
  const isOwnLine = startsLine(text, last.from);
  const at = Math.max(last.to, (last.comma ?? 0) + 1);
  const line = lineEndOf(text) + indentAt(text, last.from) + (isOwnLine ? "" : unitOf(text));
  const isInline = !isOwnLine && !needsLines(fragment) && !last.beside.length;
  const entry = written(fragment, key, last.comma !== undefined, line);
  const mustClose = fragment.beside.length > 0 && !/^[ \t]*\r?\n/.test(text.slice(at));
  const comma: Splice[] =
    last.comma === undefined ? [[endOf(last.node), endOf(last.node), ","]] : [];
  return splice(text, [
    ...comma,
    [at, at, (isInline ? " " : line) + entry + (mustClose ? line : "")],
  ]);
}

/** Adds an entry to the list or object at `path`. An object's needs a `key`. */
export function insert(
  text: string,
  path: Path,
  index: number,
  fragment: Fragment,
  key?: string,
): string {
  const start = lineStart(text, need(text, path).offset);
  const width = `${text}\n`.indexOf("\n", start) - start + fragment.value.length;
  const isLong = /^[{[]/.test(fragment.value) && width + (key?.length ?? 0) > LONGEST_LINE;
  const now = needsLines(fragment) || isLong ? spread(text, path) : text;
  const container = need(now, path);
  if (container.type !== (key === undefined ? "array" : "object"))
    throw new EditError(`"${path.at(-1)}" must be ${key === undefined ? "a list" : "an object"}`);
  const entries = entriesOf(now, container);
  const [next, last] = [entries[index], entries.at(-1)];
  if (next) return insertBefore(now, next, fragment, key);
  return last ? insertAfter(now, last, fragment, key) : insertFirst(now, container, fragment, key);
}

/** An entry's span with its lines, or with the spaces on one side. */
function withSpace(text: string, from: number, to: number, isLast: boolean): Splice {
  const [after = "", lineEnd] = text.slice(to).match(/^[ \t]*(\r?\n)?/) ?? [];
  if (startsLine(text, from))
    return [lineEnd ? lineStart(text, from) : from, to + after.length, ""];
  if (isLast || lineEnd) return [text.slice(0, from).trimEnd().length, to, ""];
  return [from, to + after.length, ""];
}

function removeEntry(text: string, path: Path, index: number): string {
  const container = need(text, path);
  const entries = entriesOf(text, container);
  const entry = entries[index] as Entry;
  const to = endWithComma(text, entry);
  const comma = entry.comma ?? entries[index - 1]?.comma;
  const splices = [withSpace(text, entry.from, to, entry === entries.at(-1))];
  if (comma !== undefined && (comma < entry.from || comma >= to))
    splices.push([comma, comma + 1, ""]);
  const now = splice(text, splices);
  const inside = {
    from: container.offset + 1,
    to: endOf(container) - 1 + now.length - text.length,
  };
  return now.slice(inside.from, inside.to).trim()
    ? now
    : splice(now, [[inside.from, inside.to, ""]]);
}

/** Takes an entry away, with its comments. */
export const remove = (text: string, path: Path) =>
  removeEntry(text, path.slice(0, -1), indexOf(text, path));

/** Puts comments that have lost their entry at the end of a list or an object. */
function keepComments(text: string, path: Path, comments: string[]): string {
  if (!comments.length) return text;
  const now = spread(text, path);
  const container = need(now, path);
  const outer = lineEndOf(now) + indentAt(now, container.offset);
  const closer = endOf(container) - 1;
  const lines = comments.map((comment) => outer + unitOf(now) + comment).join("");
  return splice(now, [[now.slice(0, closer).trimEnd().length, closer, lines + outer]]);
}

/** Takes an entry away, if it is there, and keeps its comments. */
export function clear(text: string, path: Path): string {
  if (!nodeAt(text, path)) return text;
  const parent = path.slice(0, -1);
  const entry = entriesOf(text, need(text, parent))[indexOf(text, path)];
  return keepComments(remove(text, path), parent, commentsIn(text, entry));
}

/** Replaces an entry's value and its comments. */
export function replace(text: string, path: Path, fragment: Fragment): string {
  const [parent, key, index] = [path.slice(0, -1), path.at(-1), indexOf(text, path)];
  const added = insert(text, parent, index, fragment, typeof key === "string" ? key : undefined);
  return removeEntry(added, parent, index + 1);
}

/** Writes only what differs, and keeps every comment. Missing objects on the way are made. */
export function set(text: string, path: Path, value: Json): string {
  const [parent, key, node] = [path.slice(0, -1), path.at(-1) ?? 0, nodeAt(text, path)];
  if (!node && !nodeAt(text, parent))
    return set(text, parent, typeof key === "string" ? { [key]: value } : [value]);
  if (!node) {
    const name = typeof key === "string" ? key : undefined;
    return insert(text, parent, Infinity, fragmentOf(text, value), name);
  }
  const old: Json = getNodeValue(node);
  if (Array.isArray(old) && Array.isArray(value)) {
    const cut = old.reduceRight<string>(
      (now, _, nth) => (nth < value.length ? now : clear(now, [...path, nth])),
      text,
    );
    return value.reduce<string>((now, item, nth) => set(now, [...path, nth], item), cut);
  }
  if (isObject(old) && isObject(value))
    return Object.keys({ ...old, ...value }).reduce(
      (now, name) =>
        Object.hasOwn(value, name)
          ? set(now, [...path, name], value[name] ?? null)
          : clear(now, [...path, name]),
      text,
    );
  if (old === value) return text;
  const span = { from: node.offset, to: endOf(node) };
  const now = splice(text, [[span.from, span.to, oneLine(value)]]);
  return keepComments(now, parent, commentsIn(text, span));
}

export function renameKey(text: string, path: Path, name: string): string {
  const key = need(text, path).parent?.children?.[0] as Node;
  return splice(text, [[key.offset, endOf(key), JSON.stringify(name)]]);
}

/** For a brain that was cooked or built in C, and so never had a layout. */
export const indented = (text: string) => `${laidOut(valueAt(text, []) ?? {}, "  ")}\n`;
