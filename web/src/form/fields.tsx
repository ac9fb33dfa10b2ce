// A control for each type of key.

import type { ComponentChildren } from "preact";
import { formOf, type Key } from "../document/forms";
import { EditError, isObject, renameKey } from "../document/jsonc";
import { firstValue } from "../document/templates";
import { edit } from "../graph/state";
import type { Json } from "../protocol";
import { TextBox } from "./text_box";
import { completionsFor, entryNames, type Scope, typedAs, valueOfTyped } from "./values";

export interface FieldProps {
  scope: Scope;
  field: Key;
  value: Json | undefined;
  label?: string;
  /** Undefined takes the key away. */
  onChange: (value: Json | undefined) => boolean;
  /** Takes one entry out of a list, so that the others keep their comments. */
  onRemove?: (index: number) => void;
}

const isNameKey = ({ type }: Key) => type === "name" || type === "text";

function Single({ scope, field, value, label = field.name, onChange }: FieldProps) {
  if (field.type === "flag")
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={Boolean(value ?? field.usual)}
        onInput={({ currentTarget: { checked } }) =>
          onChange(checked === field.usual ? undefined : checked)
        }
      />
    );
  if (field.type === "choice")
    return (
      <select
        aria-label={label}
        value={typedAs(value)}
        onChange={({ currentTarget }) => onChange(currentTarget.value || undefined)}
      >
        <option value="">{field.usual === undefined ? "–" : `${field.usual} (default)`}</option>
        {[...new Set([...field.choices, typedAs(value)])].filter(Boolean).map((choice) => (
          <option key={choice} value={choice}>
            {choice}
          </option>
        ))}
      </select>
    );
  const usual = typedAs(field.usual) || field.help.match(/Default (.*?)\.$/)?.[1];
  return (
    <TextBox
      label={label}
      value={typedAs(value)}
      placeholder={usual ?? (field.isRequired ? "required" : "")}
      isName={isNameKey(field)}
      complete={(before) => completionsFor(scope, field, before)}
      onCommit={(text) => onChange(valueOfTyped(field, text))}
    />
  );
}

function Entry({
  name,
  onRemove,
  children,
}: {
  name: string;
  onRemove: () => void;
  children: ComponentChildren;
}) {
  return (
    <div class="entry">
      {children}
      <button type="button" class="link" aria-label={`Remove ${name}`} onClick={onRemove}>
        ×
      </button>
    </div>
  );
}

function List({ scope, field, value, onChange, onRemove }: FieldProps) {
  const all = Array.isArray(value) ? value : [];
  const one: Key = { ...field, shape: "single", isRequired: false, help: "" };
  const change = (nth: number, next: Json | undefined) => {
    const rest = all.toSpliced(nth, 1, ...(next === undefined ? [] : [next]));
    if (next !== undefined || !onRemove || !rest.length)
      return onChange(rest.length || field.isRequired ? rest : undefined);
    onRemove(nth);
    return true;
  };
  return (
    <div class="entries">
      {all.map((each, nth) => (
        <Entry key={nth} name={`${field.name} ${nth + 1}`} onRemove={() => change(nth, undefined)}>
          <Single
            scope={scope}
            field={one}
            label={`${field.name} ${nth + 1}`}
            value={each}
            onChange={(next) => change(nth, next)}
          />
        </Entry>
      ))}
      <Single
        scope={scope}
        field={{ ...one, usual: "Add…" }}
        label={`Add to ${field.name}`}
        value={undefined}
        onChange={(next) => next === undefined || change(all.length, next)}
      />
    </div>
  );
}

function Named({ scope, field, value, onChange }: FieldProps) {
  const all = isObject(value) ? value : {};
  const one: Key = { ...field, shape: "single", names: undefined, help: "" };
  const change = (name: string, next: Json | undefined) => {
    const entries = Object.entries({ ...all, [name]: next }).filter(
      ([, each]) => each !== undefined,
    );
    return onChange(
      entries.length || field.isRequired ? (Object.fromEntries(entries) as Json) : undefined,
    );
  };
  const rename = (name: string, next: string) =>
    edit(
      ({ text }) => {
        if (Object.hasOwn(all, next)) throw new EditError(`'${next}' is there already`);
        return {
          text: renameKey(text, [...scope.item.path, field.name, name], next),
          path: scope.item.path,
        };
      },
      { isQuiet: true },
    );
  const complete = () => entryNames(scope);
  return (
    <div class="entries">
      {Object.entries(all).map(([name, each], nth) => (
        <Entry key={nth} name={name} onRemove={() => change(name, undefined)}>
          <TextBox
            label={`${field.name} ${nth + 1}`}
            value={name}
            isName
            complete={complete}
            onCommit={(next) => (next ? rename(name, next) : change(name, undefined))}
          />
          <Single
            scope={scope}
            field={one}
            label={`${field.name} ${name}`}
            value={each}
            onChange={(next) => change(name, next)}
          />
        </Entry>
      ))}
      <TextBox
        label={`Add to ${field.name}`}
        placeholder="Add…"
        value=""
        isName
        complete={complete}
        onCommit={(name) =>
          Object.hasOwn(all, name) || change(name, firstValue(scope.model, scope.item, one))
        }
      />
    </div>
  );
}

/** A variant may be written as just its type. With none, it is the first. */
export function variantOf(field: Key, value: Json | undefined) {
  const form = formOf(field, value) ?? field.forms[0];
  return { form, keys: isObject(value) ? value : { type: form?.type ?? "" } };
}

function Variant({ scope, field, value, onChange }: FieldProps) {
  const { form, keys } = variantOf(field, value);
  const changeType = (type: string) => {
    const kept = (formOf(field, type)?.keys ?? []).flatMap((key): [string, Json][] => {
      const first =
        key.type === "pair" && key.shape === "list"
          ? [
              [0, 0],
              [1, 1],
            ]
          : firstValue(scope.model, scope.item, key);
      const next = keys[key.name] ?? (key.isRequired ? first : undefined);
      return next === undefined ? [] : [[key.name, next]];
    });
    onChange(kept.length ? { type, ...Object.fromEntries(kept) } : type);
  };
  return (
    <>
      <Labelled field={field}>
        <select
          aria-label={field.name}
          value={form?.type}
          onChange={({ currentTarget }) => changeType(currentTarget.value)}
        >
          {field.forms.map(({ type }) => (
            <option key={type}>{type}</option>
          ))}
        </select>
      </Labelled>
      {form?.keys.map((key) => (
        <Field
          key={key.name}
          scope={scope}
          field={key}
          value={keys[key.name]}
          onChange={(next) => onChange(JSON.parse(JSON.stringify({ ...keys, [key.name]: next })))}
        />
      ))}
    </>
  );
}

export function Labelled({
  field,
  children,
}: {
  field: Pick<Key, "name" | "help">;
  children: ComponentChildren;
}) {
  return (
    <div class="field" title={field.help}>
      <span>{field.name.replaceAll("_", " ")}</span>
      {children}
      {field.help && <small>{field.help}</small>}
    </div>
  );
}

export function Field(props: FieldProps) {
  const { field } = props;
  if (field.type === "variant") return <Variant {...props} />;
  const Control = { single: Single, list: List, named: Named }[field.shape];
  return (
    <Labelled field={field}>
      <Control {...props} />
    </Labelled>
  );
}
