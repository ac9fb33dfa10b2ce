// A text with its undo history, which needs no view.

import { isolateHistory } from "@codemirror/commands";
import type { EditorState, StateCommand } from "@codemirror/state";

/** The one stretch of `old` that differs, and what `text` has there. */
export function difference(old: string, text: string) {
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  let kept = 0;
  while (from < shorter && old[from] === text[from]) from++;
  while (kept < shorter - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

/** One step of undo. */
export function withText(state: EditorState, text: string): EditorState {
  const old = state.doc.toString();
  if (old === text) return state;
  return state.update({ changes: difference(old, text), annotations: isolateHistory.of("full") })
    .state;
}

/** For `undo` and `redo`. */
export function afterCommand(state: EditorState, command: StateCommand): EditorState {
  let next = state;
  command({
    state,
    dispatch: (transaction) => {
      next = transaction.state;
    },
  });
  return next;
}
