// The searchable list of what can be added.

import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Item, isNode, labelOf, type Model } from "../document/items";
import { type Choice, choicesFor, search, sitesNear } from "./choices";
import { edit, fieldToFocus, focusGraph, palette, selected, sought } from "./state";

function close(): void {
  palette.value = null;
  focusGraph();
}

function choose({ make }: Choice): void {
  close();
  sought.value = "";
  const item = edit(make) && selected.value?.item;
  if (!item) return;
  // What cannot be left as it was first written is ready to be typed over.
  const first = ["when", "input"].find((key) => key in item.keys);
  fieldToFocus.value = !isNode(item) && item.slot?.shape === "named" ? "name" : (first ?? "");
}

export function Palette({ model, item }: { model: Model; item: Item }) {
  const { purpose = "add", words: given = "" } = palette.value ?? {};
  const words = useSignal(given);
  const active = useSignal(0);
  const siteIndex = useSignal(0);
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const sites = purpose === "add" ? sitesNear(item) : [];
  const site = sites[siteIndex.value];
  const choices = search(choicesFor(model, item, purpose, site), words.value, site);
  useLayoutEffect(() => input.current?.focus(), []);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [active.value, words.value]);
  const handleKey = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const choice = choices[active.value];
    if (step) active.value = (active.value + step + choices.length) % (choices.length || 1);
    else if (event.key === "Tab") siteIndex.value = (siteIndex.value + 1) % (sites.length || 1);
    else if (event.key === "Escape") close();
    else if (event.key !== "Enter" || event.ctrlKey) return;
    else if (choice) choose(choice);
    event.preventDefault();
  };
  const title = {
    add: "Add",
    wrap: `Wrap ${labelOf(item)} in`,
    change: `Change ${labelOf(item)} to`,
  }[purpose];
  return (
    <div
      class="palette"
      role="dialog"
      aria-label="Palette"
      onMouseDown={(event) => event.target === input.current || event.preventDefault()}
    >
      <input
        ref={input}
        type="text"
        autocomplete="off"
        data-is-typing=""
        role="combobox"
        aria-label="Search the palette"
        aria-expanded="true"
        aria-controls="choices"
        aria-activedescendant={`choice-${active.value}`}
        placeholder={`${title}…`}
        value={words.value}
        onInput={(event) => {
          words.value = event.currentTarget.value;
          active.value = 0;
        }}
        onKeyDown={handleKey}
        onBlur={() => {
          palette.value = null;
        }}
      />
      {sites.length > 0 && (
        <div class="sites">
          {sites.map(({ label }, nth) => (
            <button
              key={label}
              type="button"
              tabIndex={-1}
              aria-pressed={nth === siteIndex.value}
              onClick={() => {
                siteIndex.value = nth;
              }}
            >
              {label}
            </button>
          ))}
          {sites.length > 1 && <kbd>Tab</kbd>}
        </div>
      )}
      <div ref={list} id="choices" role="listbox" aria-label={title}>
        {choices.map((choice, nth) => (
          <Fragment key={`${choice.group} ${choice.label}`}>
            {choice.group !== choices[nth - 1]?.group && <h3>{choice.group}</h3>}
            <button
              id={`choice-${nth}`}
              type="button"
              role="option"
              class="link"
              tabIndex={-1}
              title={choice.help}
              aria-label={choice.label}
              aria-selected={nth === active.value}
              onClick={() => choose(choice)}
            >
              <span class={`family ${choice.colour}`}>{choice.label}</span>
              <small class="clipped">{choice.help}</small>
            </button>
          </Fragment>
        ))}
        {!choices.length && <p class="empty">Nothing of that name can go here.</p>}
      </div>
    </div>
  );
}
