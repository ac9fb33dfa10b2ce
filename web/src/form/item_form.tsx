// The selected item's keys, and what can be done to it.

import { add, setKey } from "../document/edits";
import { brainForm, type Form, type Key, makeKey } from "../document/forms";
import { canBeNamed, type Item, itemAt, type Model, ownName, slotsOf } from "../document/items";
import { clear, isObject, set } from "../document/jsonc";
import { fieldsOf, mentionsIn } from "../document/references";
import { sentence } from "../format";
import { graphCommands, rename } from "../graph/commands";
import { colourOf } from "../graph/details";
import type { Live } from "../graph/live";
import { Heading } from "../graph/node_row";
import type { Row } from "../graph/rows";
import { edit, isEditable, isForeign, marks, modelOf, refusal, select } from "../graph/state";
import type { Json } from "../protocol";
import { documents } from "../store";
import { CurveEditor } from "./curve_editor";
import { Field, Labelled } from "./fields";
import { TextBox } from "./text_box";
import { completionsFor, type Scope } from "./values";

const description = makeKey("description", "text", { help: "A note for whoever reads the brain." });

/** A box may be left after another edit has been made, so its item is looked up again. */
const editItem = ({ path }: Item, change: (model: Model, item: Item) => string) =>
  edit(
    (model) => {
      const item = itemAt(model, path);
      return { text: item ? change(model, item) : model.text, path };
    },
    { isQuiet: true },
  );

const setValue = (item: Item, value: Json) =>
  editItem(item, ({ text }) => set(text, item.path, value));

const factKinds: Record<string, Json> = {
  number: 0,
  "true or false": false,
  point: [0, 0],
  subject: null,
  "drifting number": { initial: 0, per_second: 0.1, range: [0, 1] },
};

function kindOfFact(value: Json): string {
  if (typeof value === "number") return "number";
  if (typeof value === "boolean") return "true or false";
  return Array.isArray(value) ? "point" : isObject(value) ? "drifting number" : "subject";
}

function Declaration({ scope }: { scope: Scope }) {
  const { item } = scope;
  const isFact = item.form.type === "fact";
  const field = makeKey("value", isFact ? "value" : "number", { isRequired: true });
  return (
    <>
      {isFact && (
        <Labelled field={{ name: "kind", help: "" }}>
          <select
            aria-label="kind"
            value={kindOfFact(item.value)}
            onChange={({ currentTarget }) => setValue(item, factKinds[currentTarget.value] ?? null)}
          >
            {Object.keys(factKinds).map((kind) => (
              <option key={kind}>{kind}</option>
            ))}
          </select>
        </Labelled>
      )}
      {!isObject(item.value) && (
        <Field
          scope={scope}
          field={field}
          value={item.value}
          onChange={(value) => setValue(item, value === undefined ? 0 : value)}
        />
      )}
    </>
  );
}

/** Offers to declare a name that the item's error is about. */
function QuickFixes({ scope }: { scope: Scope }) {
  const { model, item } = scope;
  const error = marks.value.get(item)?.find(({ severity }) => severity === "error");
  const known = error && completionsFor(scope, makeKey("", "value"), "").map(({ name }) => name);
  const name =
    known &&
    mentionsIn(model).find(
      (each) =>
        each.item === item &&
        each.meaning === "shared" &&
        !known.includes(each.name) &&
        error.message.includes(`'${each.name}'`),
    )?.name;
  if (!name) return null;
  const declare = (section: string, value: Json) => {
    const slot = brainForm.keys.find((key) => key.name === section) as Key;
    const place = { owner: model.top, slot, index: Infinity };
    editItem(item, () => add(model, place, slot.forms[0] as Form, value, name).text);
  };
  const isPoint = /point/.test(error.message);
  return (
    <p class="fixes">
      Declare <code>{name}</code> as
      <button type="button" onClick={() => declare("facts", isPoint ? null : 0)}>
        a fact
      </button>
      {isPoint || (
        <button type="button" onClick={() => declare("parameters", 1)}>
          a parameter
        </button>
      )}
    </p>
  );
}

function Fields({ scope, live, row }: { scope: Scope; live: Live; row: Row }) {
  const { item } = scope;
  const keys = fieldsOf(item).filter(({ name }) => name !== "name");
  const tasks = Array.isArray(item.keys.tasks) && item.form.keys === brainForm.keys;
  const curve = keys.find(({ name }) => name === "curve");
  const others = [
    ...(tasks
      ? [makeKey("tasks", "name", { shape: "list", help: "Tasks that the game supplies." })]
      : []),
    ...(isObject(item.value) ? [description] : []),
  ];
  return (
    <>
      {curve && <CurveEditor scope={scope} field={curve} live={live} row={row} />}
      {item.form.family === "declaration" && !slotsOf(item).length && <Declaration scope={scope} />}
      {[...keys, ...others].map((key) => (
        <Field
          key={key.name}
          scope={scope}
          field={key}
          value={item.keys[key.name]}
          onChange={(value) => editItem(item, (model, now) => setKey(model, now, key, value).text)}
          onRemove={(nth) =>
            editItem(item, ({ text }) => clear(text, [...item.path, key.name, nth]))
          }
        />
      ))}
    </>
  );
}

/** A state's box does not show what it holds, and its row may be far below the drawing. */
function Contents({ row }: { row: Row }) {
  return (
    <div class="contents">
      {row.children.map((child) => (
        <button key={child.id} type="button" class="link" onClick={() => select(child, true)}>
          <Heading item={child.item} />
          {child.item.keys.when !== undefined && <code>{String(child.item.keys.when)}</code>}
        </button>
      ))}
    </div>
  );
}

export function ItemForm({ live, row }: { live: Live; row: Row }) {
  const { item } = row;
  const model = modelOf(row.document);
  if (!model) return null;
  const actors = live.scene.world.populations.filter((p) => p.is_actor).map(({ name }) => name);
  const scope = { model, item, actors };
  const isDisabled = !isEditable.value || isForeign(row);
  return (
    <>
      <fieldset class="form-heading" disabled={isDisabled}>
        <span class={`family ${colourOf(item)}`}>{item.form.type}</span>
        {canBeNamed(item) && (
          <TextBox
            label="name"
            value={ownName(item)}
            placeholder="No name"
            onCommit={(name) => rename(item, name.trim())}
          />
        )}
      </fieldset>
      <div class="actions">
        {graphCommands
          .filter(({ label, can }) => label && can(row, live))
          .map(({ label, does, shown, run }) => (
            <button
              key={label}
              type="button"
              title={`${does} (${shown})`}
              onClick={() => run(row, live)}
            >
              {label}
            </button>
          ))}
      </div>
      {refusal.value && (
        <p class="mark error" role="alert">
          {sentence(refusal.value)}
        </p>
      )}
      {marks.value.get(item)?.map(({ severity, message }) => (
        <p key={message} class={`mark ${severity}`}>
          {sentence(message)}
        </p>
      ))}
      <QuickFixes scope={scope} />
      {item.form.type === "state" && <Contents row={row} />}
      {isForeign(row) && (
        <p class="muted">This is written in {documents.value[row.document]?.name}.</p>
      )}
      <fieldset disabled={isDisabled}>
        <Fields scope={scope} live={live} row={row} />
      </fieldset>
      <small class="about">{item.form.help}</small>
    </>
  );
}
