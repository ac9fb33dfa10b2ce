// How a brain's text is shown and typed. Its undo history is the graph's too.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import {
  Decoration,
  drawSelection,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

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

export const extensions = [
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
    history({ minDepth: 1000 }),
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
