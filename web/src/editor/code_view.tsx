import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import {
  Decoration,
  drawSelection,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../protocol";

/** JSON with comments, which CodeMirror's own JSON language would mark as errors. */
function readToken(stream: StringStream, state: { isInComment: boolean }): string | null {
  if (state.isInComment || stream.match("/*")) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"(?:[^"\\]|\\.)*"?/))
    return stream.match(/^\s*:/, false) ? "propertyName" : "string";
  if (stream.match(/^(-?\d[\d.eE+-]*|true|false|null)/)) return "number";
  stream.next();
  return null;
}

/** A line that wraps goes on under its own indentation. */
const hangingIndents = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, nth) => doc.line(nth + 1));
  return Decoration.set(
    lines.map(({ from, text }) => {
      const hang = Math.min(text.search(/[^ ]|$/), 24) + 4;
      return Decoration.line({
        attributes: { style: `padding-left: calc(${hang}ch + 4px); text-indent: -${hang}ch` },
      }).range(from);
    }),
  );
});

const extensions = [
  StreamLanguage.define({
    startState: () => ({ isInComment: false }),
    token: readToken,
    languageData: { commentTokens: { line: "//" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "#9fc2ff" },
      { tag: tags.string, color: "#a5dcae" },
      { tag: tags.number, color: "#ffc46b" },
      { tag: tags.comment, color: "#8b95a7", fontStyle: "italic" },
    ]),
  ),
  EditorView.theme({}, { dark: true }),
  EditorView.contentAttributes.of({ "aria-label": "The brain's text" }),
  EditorView.lineWrapping,
  hangingIndents,
  [
    lintGutter(),
    lineNumbers(),
    history(),
    drawSelection(),
    highlightActiveLine(),
    bracketMatching(),
    closeBrackets(),
  ],
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...historyKeymap,
    ...searchKeymap,
    indentWithTab,
  ]),
];

/** The message without the file's name and the copy of its line, which the editor shows anyway. */
export function causeOf({ message, line, column }: Problem): string {
  const place = `:${line}:${column}: `;
  return (
    (line ? message.slice(message.indexOf(place) + place.length) : message).split("\n")[0] ?? ""
  );
}

function diagnose(doc: Text, problem: Problem | null): Diagnostic[] {
  if (!problem?.line || problem.line > doc.lines) return [];
  const line = doc.line(problem.line);
  const before = [...line.text].slice(0, problem.column - 1).join("").length;
  const length = line.text.slice(before).match(/^("[^"]*"?|[^\s",\]}]+|.)/)?.[0].length ?? 0;
  return [
    {
      from: line.from + before,
      to: line.from + before + length,
      severity: "error",
      message: causeOf(problem),
    },
  ];
}

/** Changes only the part that differs, so that the cursor and the scroll position stay. */
function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  let kept = 0;
  while (from < shorter && old[from] === text[from]) from++;
  while (kept < shorter - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  if (old !== text)
    view.dispatch({
      changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) },
    });
}

interface Props {
  text: string;
  problem: Problem | null;
  isReadOnly: boolean;
  /** Changing it scrolls to the problem. */
  reveals: number;
  onChange: (text: string) => void;
}

export function CodeView({ text, problem, isReadOnly, reveals, onChange }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(
      (update) => update.docChanged && onChange(update.state.doc.toString()),
    );
    view.current = new EditorView({
      parent: holder.current ?? undefined,
      doc: text,
      extensions: [extensions, listener, EditorState.readOnly.of(isReadOnly)],
    });
    return () => view.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    if (view.current) replaceText(view.current, text);
  }, [text]);
  useLayoutEffect(
    () =>
      view.current?.dispatch(
        setDiagnostics(view.current.state, diagnose(view.current.state.doc, problem)),
      ),
    [problem],
  );
  useLayoutEffect(() => {
    const [place] = view.current && reveals ? diagnose(view.current.state.doc, problem) : [];
    if (!place) return;
    view.current?.dispatch({ selection: { anchor: place.from }, scrollIntoView: true });
    view.current?.focus();
  }, [reveals]);
  return <div ref={holder} class="code" />;
}
