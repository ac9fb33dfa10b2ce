import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { changeState, type Draft, drafts, marksOf } from "./drafts";

/** A place in the text for the view to go to, once there is one. */
export const placeToShow = signal<number | null>(null);

function diagnose(draft: Draft): Diagnostic[] {
  return marksOf(draft).flatMap(({ from, severity, message }) => {
    if (from === undefined) return [];
    const word = draft.text.slice(from).match(/^("[^"\n]*"?|[^\s",\]}]+|.)/)?.[0] ?? "";
    return { from, to: from + word.length, severity, message };
  });
}

export function CodeView({ index, draft }: { index: number; draft: Draft }) {
  const holder = useRef<HTMLDivElement>(null);
  const made = useRef<EditorView | null>(null);
  useLayoutEffect(() => {
    made.current = new EditorView({
      parent: holder.current ?? undefined,
      state: draft.state,
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        changeState(index, view.state);
      },
    });
    return () => made.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    const [view, latest] = [made.current, drafts.peek()[index]];
    if (!view || !latest || view.state === latest.state) return;
    const scrolled = view.scrollSnapshot();
    view.setState(latest.state);
    view.dispatch({ effects: scrolled });
  }, [draft.state]);
  useLayoutEffect(() => {
    const view = made.current;
    if (view?.state.doc.length === draft.text.length && draft.review.text === draft.text)
      view.dispatch(setDiagnostics(view.state, diagnose(draft)));
  }, [draft.review]);
  useLayoutEffect(() => {
    if (placeToShow.value === null) return;
    const anchor = Math.min(placeToShow.value, draft.text.length);
    placeToShow.value = null;
    made.current?.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    made.current?.focus();
  }, [placeToShow.value]);
  return <div ref={holder} class="code" />;
}
