// A consideration's curve, with handles to drag and the selected member's input marked.

import { useRef } from "preact/hooks";
import { setKey } from "../document/edits";
import type { Key } from "../document/forms";
import { childrenIn, type Item, itemAt, type Model } from "../document/items";
import { endGesture } from "../editor/drafts";
import { number } from "../format";
import type { Live } from "../graph/live";
import type { Row } from "../graph/rows";
import { edit, isEditable, isForeign } from "../graph/state";
import type { Json } from "../protocol";
import { clamp, curves, type Handle, round, type Shape } from "./curves";
import { variantOf } from "./fields";
import { type Scope, typedAs } from "./values";

const WIDTH = 280;
const HEIGHT = 110;
const SAMPLES = 140;

const hasExpression = (value: Json | undefined): boolean =>
  typeof value === "string" || (Array.isArray(value) && value.some(hasExpression));

/** A parameter counts as its default. Any other expression is NaN. */
function numbersOf(model: Model, value: Json | undefined): unknown {
  if (Array.isArray(value)) return value.map((each) => numbersOf(model, each));
  const parameter = typeof value === "string" && itemAt(model, ["parameters", value]);
  return Number(parameter ? parameter.value : value);
}

function inputOf({ mind }: Live, { item, parent }: Row) {
  const nth = item.parent && item.slot ? childrenIn(item.parent, item.slot).indexOf(item) : -1;
  return mind?.inputs.find((input) => parent?.nodes.includes(input.node) && input.nth === nth);
}

interface Props {
  scope: Scope;
  field: Key;
  live: Live;
  row: Row;
}

export function CurveEditor({ scope, field, live, row }: Props) {
  const { item } = row;
  const svg = useRef<SVGSVGElement>(null);
  const { form, keys } = variantOf(field, item.keys[field.name]);
  const curve = curves[form?.type ?? ""];
  if (!form || !curve) return null;
  const given = form.keys.map(({ name, usual }) => [
    name,
    numbersOf(scope.model, keys[name] ?? usual),
  ]);
  const shape: Shape = Object.fromEntries(given);
  const isPairs = Array.isArray(shape.points) && shape.points.every(Array.isArray);
  if (given.flat(3).some(Number.isNaN) || ("points" in shape && !isPairs))
    return <p class="muted">The Member panel draws a curve that depends on expressions.</p>;
  const flip = (y: number) => (keys.invert ? 1 - y : y);
  const yAt = (x: number) => flip(clamp(curve.at(shape, x) || 0));
  const place = (x: number, y: number) => [clamp(x) * WIDTH, (1 - clamp(y)) * HEIGHT] as const;
  const line = Array.from({ length: SAMPLES + 1 }, (_, nth) =>
    place(nth / SAMPLES, yAt(nth / SAMPLES)).join(" "),
  ).join("L");
  const canEdit = isEditable.value && !isForeign(row);
  const isFree = (changes: Record<string, Json>) =>
    canEdit && !Object.keys(changes).some((name) => hasExpression(keys[name]));
  const change = (changes: Record<string, Json>, gesture?: string) => {
    const isNeeded = ([name, value]: [string, Json]) =>
      name in keys || value !== form.keys.find((key) => key.name === name)?.usual;
    const next = { ...keys, ...Object.fromEntries(Object.entries(changes).filter(isNeeded)) };
    if (isFree(changes))
      edit((model) => setKey(model, itemAt(model, item.path) as Item, field, next), {
        gesture,
        isQuiet: true,
      });
  };
  const spotOf = ({ clientX, clientY }: MouseEvent): [number, number] => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      svg.current?.getScreenCTM()?.inverse(),
    );
    return [clamp(x / WIDTH), flip(clamp(1 - y / HEIGHT))];
  };
  const addPoint = (event: MouseEvent) => {
    const [x = 0, y = 0] = spotOf(event).map(round);
    if (isPairs && shape.points.every(([at]) => at !== x))
      change({
        points: [...shape.points, [x, y] as [number, number]].toSorted((a, b) => a[0] - b[0]),
      });
  };
  const handleKey = (event: KeyboardEvent, handle: Handle, nth: number) => {
    const arrows: Record<string, number[]> = {
      ArrowLeft: [-1, 0],
      ArrowRight: [1, 0],
      ArrowUp: [0, 1],
      ArrowDown: [0, -1],
    };
    const [right = 0, up = 0] = (arrows[event.key] ?? []).map(
      (way) => way * (event.shiftKey ? 0.1 : 0.01),
    );
    if (right || up)
      change(handle.moveTo(clamp(handle.x + right), flip(clamp(flip(handle.y) + up))));
    else if (event.key === "Delete" && isPairs && shape.points.length > 1)
      change({ points: shape.points.toSpliced(nth, 1) });
    else return;
    event.preventDefault();
  };
  const input = inputOf(live, row);
  const [markX, markY] = place(input?.position ?? 0, yAt(input?.position ?? 0));
  const [low, high] = Array.isArray(item.keys.range) ? item.keys.range : [0, 1];
  return (
    <figure class="curve-editor utility">
      <svg
        ref={svg}
        viewBox={`-10 -10 ${WIDTH + 20} ${HEIGHT + 20}`}
        aria-label="Response curve"
        onDblClick={addPoint}
      >
        <path
          class="grid"
          d={`M0 0H${WIDTH}V${HEIGHT}H0zM0 ${HEIGHT / 2}H${WIDTH}M${WIDTH / 2} 0V${HEIGHT}`}
        />
        <path class="area" d={`M0 ${HEIGHT}L${line}V${HEIGHT}z`} />
        <path class="line" d={`M${line}`} />
        {input && <path class="guide" d={`M${markX} ${HEIGHT}V${markY}H0`} />}
        {input && <circle class="input" cx={markX} cy={markY} r={3.5} />}
        {curve.handles(shape).map((handle, nth) => {
          const [cx, cy] = place(handle.x, flip(handle.y));
          return (
            isFree(handle.moveTo(handle.x, handle.y)) && (
              <circle
                key={handle.name}
                class="handle"
                role="slider"
                aria-label={`Handle for the ${handle.name}`}
                aria-valuenow={round(handle.x)}
                aria-valuetext={`${round(handle.x)}, ${round(flip(handle.y))}`}
                tabindex={0}
                cx={cx}
                cy={cy}
                r={5.5}
                onKeyDown={(event) => handleKey(event, handle, nth)}
                onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
                onPointerMove={(event) =>
                  event.currentTarget.hasPointerCapture(event.pointerId) &&
                  change(handle.moveTo(...spotOf(event)), "curve")
                }
                onLostPointerCapture={endGesture}
              />
            )
          );
        })}
      </svg>
      <figcaption>
        <small>{typedAs(low)}</small>
        <output aria-label="The selected member's input">
          {input ? (
            <>
              {input.value === null || input.value >= 1e9 ? "none" : number(input.value)}{" "}
              <span class="muted">gives</span> <b>{yAt(input.position ?? 0).toFixed(2)}</b>
            </>
          ) : (
            <small>
              {live.mind ? typedAs(item.keys.input) : "Select a member to mark its input"}
            </small>
          )}
        </output>
        <small>{typedAs(high)}</small>
      </figcaption>
    </figure>
  );
}
