// A box whose text counts when it is left or Enter is pressed, with a list of completions.

import { useSignal } from "@preact/signals";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { fieldToFocus, focusGraph } from "../graph/state";
import type { Completion } from "./values";

const MOST_COMPLETIONS = 60;

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  /** False keeps what was typed, to be put right. */
  onCommit: (text: string) => boolean;
  complete?: (before: string) => Completion[];
  /** The whole text is one name, and no expression. */
  isName?: boolean;
}

function matches({ complete, isName }: Props, text: string, caret: number, isTyped: boolean) {
  const from = isName ? 0 : text.slice(0, caret).search(/[\w\u00a1-\uffff]*$/);
  const word = isTyped ? text.slice(from, caret).toLowerCase() : "";
  const place = ({ name }: Completion) => name.toLowerCase().indexOf(word);
  const all = /^\d/.test(word) && !isName ? [] : (complete?.(text.slice(0, from)) ?? []);
  const found = all
    .filter(
      (each, nth) => place(each) >= 0 && all.findIndex(({ name }) => name === each.name) === nth,
    )
    .toSorted((a, b) => Math.sign(place(a)) - Math.sign(place(b)));
  return { from, word, found: found.slice(0, MOST_COMPLETIONS) };
}

export function TextBox(props: Props) {
  const { label, value, placeholder, onCommit, isName } = props;
  const input = useRef<HTMLInputElement>(null);
  const id = useId();
  const typed = useSignal<string | null>(null);
  /** With no active one, Enter takes the text as it is. */
  const list = useSignal<(ReturnType<typeof matches> & { active: number }) | null>(null);
  const isWanted = [label, "*"].includes(fieldToFocus.value);
  useLayoutEffect(() => {
    if (!isWanted || !fieldToFocus.peek()) return;
    fieldToFocus.value = "";
    input.current?.focus();
    input.current?.select();
  });
  useLayoutEffect(() => {
    input.current?.parentElement
      ?.querySelector("[aria-selected=true], [role=listbox]:not(:has([aria-selected=true]))")
      ?.scrollIntoView({ block: "nearest" });
  }, [list.value]);
  const commit = () => {
    const text = typed.value;
    list.value = typed.value = null;
    if (text === null || text === value || onCommit(text)) return true;
    typed.value = text;
    return false;
  };
  const suggest = (box: HTMLInputElement, isTyped: boolean) => {
    const found = matches(props, box.value, box.selectionStart ?? 0, isTyped);
    const isUseful =
      !isTyped || found.word || isName || /[(.]$/.test(box.value.slice(0, found.from));
    list.value = isUseful && found.found.length ? { ...found, active: -1 } : null;
  };
  const accept = ({ name }: Completion) => {
    const box = input.current as HTMLInputElement;
    box.setRangeText(
      name,
      list.value?.from ?? 0,
      isName ? box.value.length : (box.selectionEnd ?? 0),
      "end",
    );
    typed.value = box.value;
    list.value = null;
    if (isName) commit();
    else if (name.endsWith("(")) suggest(box, true);
  };
  const handleKey = (event: KeyboardEvent) => {
    const open = list.value;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isPartial = open?.word && !open.found.some(({ name }) => name === open.word);
    const choice =
      open?.found[event.key === "Tab" && isPartial ? Math.max(open.active, 0) : open.active];
    if (event.ctrlKey || event.metaKey || event.isComposing) return;
    if (step && open)
      list.value = {
        ...open,
        active: Math.max(Math.min(open.active + step, open.found.length - 1), 0),
      };
    else if (step) suggest(event.currentTarget as HTMLInputElement, false);
    else if (choice && (event.key === "Enter" || event.key === "Tab")) accept(choice);
    else if (event.key === "Enter") commit() && focusGraph();
    else if (event.key !== "Escape") return;
    else if (open) list.value = null;
    else {
      typed.value = null;
      focusGraph();
    }
    event.preventDefault();
  };
  return (
    <span class="text-box">
      <input
        ref={input}
        type="text"
        role="combobox"
        spellcheck={false}
        autocomplete="off"
        aria-label={label}
        aria-expanded={Boolean(list.value)}
        aria-controls={id}
        aria-activedescendant={list.value ? `${id}-${list.value.active}` : undefined}
        data-is-typing={typed.value === null ? undefined : ""}
        placeholder={placeholder}
        value={typed.value ?? value}
        onInput={({ currentTarget }) => {
          typed.value = currentTarget.value;
          suggest(currentTarget, true);
        }}
        onClick={({ currentTarget }) =>
          (isName || !currentTarget.value) && suggest(currentTarget, false)
        }
        onKeyDown={handleKey}
        onChange={commit}
        onBlur={commit}
      />
      {list.value && (
        <div
          id={id}
          class="completions"
          role="listbox"
          aria-label="Completions"
          onMouseDown={(event) => event.preventDefault()}
        >
          {list.value.found.map((each, nth) => (
            <button
              key={each.name}
              id={`${id}-${nth}`}
              type="button"
              role="option"
              class="link"
              tabIndex={-1}
              aria-selected={nth === list.value?.active}
              onClick={() => accept(each)}
            >
              <code>{each.name}</code>
              <small>{each.note}</small>
            </button>
          ))}
        </div>
      )}
    </span>
  );
}
