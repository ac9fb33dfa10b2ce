// What the palette offers for a row.

import * as edits from "../document/edits";
import { type Form, unknownForm } from "../document/forms";
import {
  childrenIn,
  type Item,
  isNode,
  itemAt,
  labelOf,
  type Model,
  namedSlotAround,
  ownName,
  readModel,
} from "../document/items";
import { IDENTIFIER } from "../document/references";
import { placesNear } from "./commands";
import { colourOf, colourOfFamily } from "./details";

export interface Choice {
  label: string;
  group: string;
  colour: string;
  help: string;
  make: (model: Model) => edits.Edited;
}

/** Somewhere that a new node could go. */
export interface Site {
  label: string;
  add: (model: Model, form: Form) => edits.Edited;
}

const groups: Record<string, string> = {
  machine: "State machines",
  composite: "Behaviour trees",
  condition: "Behaviour trees",
  decorator: "Decorators",
  subtree: "Behaviour trees",
  utility: "Utility and planners",
  planner: "Utility and planners",
  game: "The game's tasks",
  task: "Tasks",
};

function nodeChoices(forms: Form[], make: Site["add"]): Choice[] {
  const order = Object.values(groups);
  return forms
    .map((form) => ({
      label: form.type,
      group: groups[form.family] ?? form.family,
      colour: colourOfFamily(form.family),
      help: form.help,
      make: (model: Model) => make(model, form),
    }))
    .toSorted((a, b) => order.indexOf(a.group) - order.indexOf(b.group));
}

const at = (label: string, place: edits.Place): Site => ({
  label,
  add: (model, form) => edits.add(model, place, form),
});

/** The likeliest first. */
export function sitesNear(item: Item): Site[] {
  const name = labelOf(item);
  const own = edits.placeOf(item, 1);
  const inside = placesNear(item).find(({ owner, slot }) => owner === item && slot.type === "node");
  const sites = inside ? [at(`Inside ${name}`, inside)] : [];
  if (!isNode(item)) {
    const next =
      item.children.find(isNode) ?? (item.form.family === "part" ? item.parent : undefined);
    return inside || !next || !item.parent ? sites : sitesNear(next);
  }
  if (own && edits.isPlaceholder(item) && childrenIn(own.owner, own.slot).length === 1)
    return [at("In place of idle", own)];
  if (own?.slot.shape === "list")
    return [
      ...sites,
      at(`After ${name}`, own),
      at(`Before ${name}`, { ...own, index: own.index - 1 }),
    ];
  const afterInSequence: Site["add"] = (model, form) => {
    const { text, path } = edits.wrap(model, item, model.forms.get("sequence") as Form);
    const wrapped = readModel(text, model.vocabulary) as Model;
    return edits.add(wrapped, placesNear(itemAt(wrapped, path) as Item)[0] as edits.Place, form);
  };
  return [...sites, { label: `After ${name}, in a sequence`, add: afterInSequence }];
}

/** The states, options and so on that the item or those round it can take, and declarations. */
function partChoices(item: Item): Choice[] {
  const seen = new Set<Form>();
  return placesNear(item).flatMap((place) =>
    place.slot.forms.flatMap((form): Choice[] => {
      if (seen.has(form)) return [];
      seen.add(form);
      const { owner } = place;
      const group = form.family === "declaration" ? "Declare" : `For ${labelOf(owner)}`;
      const choice = { group, colour: colourOf(owner), help: form.help, label: form.type };
      const states = form.type === "transition" && namedSlotAround(owner);
      if (!states) return [{ ...choice, make: (model) => edits.add(model, place, form) }];
      return childrenIn(...states).map((state) => ({
        ...choice,
        label: `transition to ${ownName(state)}`,
        help: isNode(owner) ? "From any state." : `From ${labelOf(owner)}.`,
        make: (model) => edits.connect(model, owner, ownName(state)),
      }));
    }),
  );
}

export function choicesFor(
  model: Model,
  item: Item,
  purpose: string,
  site: Site | undefined,
): Choice[] {
  const forms = [...model.forms.values()];
  if (purpose === "wrap")
    return nodeChoices(forms.filter(edits.nodeSlotOf), (now, form) =>
      edits.wrap(now, item, form),
    ).toSorted(
      (a, b) => Number(b.group === groups.decorator) - Number(a.group === groups.decorator),
    );
  if (purpose === "change")
    return nodeChoices(isNode(item) ? forms : (item.slot?.forms ?? []), (now, form) =>
      edits.changeType(now, item, form),
    );
  const parts = partChoices(item);
  const near = isNode(item) || item.form.family === "part" ? [`For ${labelOf(item)}`] : ["Declare"];
  if (item.parent && !isNode(item)) near.push(`For ${labelOf(item.parent)}`);
  const isNear = ({ group }: Choice) => near.includes(group);
  const nodes = site ? nodeChoices(forms, site.add) : [];
  return [...parts.filter(isNear), ...nodes, ...parts.filter((choice) => !isNear(choice))];
}

/** Those that have every word, the best matches first. A name that none has may be a new task. */
export function search(choices: Choice[], typed: string, site: Site | undefined): Choice[] {
  const phrase = typed.trim().toLowerCase();
  const rank = ({ label, group, help }: Choice) => {
    const name = label.toLowerCase();
    const hasAll = (text: string) => phrase.split(/\s+/).every((word) => text.includes(word));
    const tests = [
      name === phrase,
      name.startsWith(phrase),
      hasAll(name),
      hasAll(`${name} ${group} ${help}`.toLowerCase()),
    ];
    return tests.indexOf(true);
  };
  if (!phrase) return choices;
  const found = choices.filter((each) => rank(each) >= 0).toSorted((a, b) => rank(a) - rank(b));
  if (!site || !IDENTIFIER.test(typed.trim()) || found.some((each) => rank(each) < 2)) return found;
  const help = "Declares a task of this name, for the game to supply.";
  return [...found, ...nodeChoices([{ ...unknownForm(typed.trim()), help }], site.add)];
}
