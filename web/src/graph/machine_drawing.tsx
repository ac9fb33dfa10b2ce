// A machine as boxes and arrows. A drag from one box to another adds a transition.

import { useSignal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import { isNode, nameOf, ownName } from "../document/items";
import { whole } from "../format";
import { labelColour } from "../palette";
import { addState, addTransition } from "./commands";
import { destinationOf } from "./details";
import {
  ANY,
  type Arrow,
  type Box,
  curveThrough,
  LINE_HEIGHT,
  layOut,
  NAME_LETTERS,
  type Sketch,
  type Spot,
  shorten,
} from "./layout";
import { breakpointOn, countIn, isLit, type Live } from "./live";
import { ancestry, type Row } from "./rows";
import { fieldToFocus, isEditable, isForeign, marks, selected } from "./state";

/** A drawing that would have to be smaller than this to fit leaves its labels out, and then scrolls. */
const LEAST_SCALE = 0.75;
const DRAG_PIXELS = 8;

interface Transition {
  row: Row;
  from: number;
  to: number;
  text: string;
}

const statesOf = (machine: Row) =>
  machine.children.filter(({ item }) => item.form.type === "state");

function testOf({ item }: Row): string {
  return [item.keys.on, item.keys.when].filter((part) => part !== undefined).join(" and ");
}

function transitionsOf(machine: Row): Transition[] {
  const states = statesOf(machine);
  const places = new Map(states.map((state, nth) => [ownName(state.item), nth]));
  return [machine, ...states].flatMap((owner, nth) =>
    owner.children
      .filter(({ item }) => item.form.type === "transition")
      .flatMap((transition) => [transition, ...transition.children])
      .flatMap((row) => {
        const to = places.get(destinationOf(row.item) ?? "");
        const text = row.item.form.type === "transition" ? testOf(row) : "by chance";
        return to === undefined ? [] : { row, from: nth ? nth - 1 : ANY, to, text };
      }),
  );
}

function sketchOf(machine: Row, transitions: Transition[]): Sketch {
  const names = statesOf(machine).map(({ item }) => ownName(item));
  const links = new Map<string, Sketch["links"][number]>();
  for (const { from, to, text } of transitions) {
    const earlier = links.get(`${from} ${to}`)?.text;
    links.set(`${from} ${to}`, { from, to, text: earlier ? `${earlier} or ${text}` : text });
  }
  return {
    letters: names.map(({ length }) => length),
    start: Math.max(names.indexOf(String(machine.item.keys.start)), 0),
    links: [...links.values()],
  };
}

interface BoxProps {
  live: Live;
  box: Box;
  /** The machine's, for the box of any state. */
  row: Row;
  isStart: boolean;
  isTarget: boolean;
}

function StateBox({ live, box, row, isStart, isTarget }: BoxProps) {
  const place = `translate(${box.x} ${box.y})`;
  const port = isEditable.value && !isForeign(row) && (
    <circle class="port" cx={box.width / 2} cy={box.height} r={4} />
  );
  if (box.state === ANY)
    return (
      <g class="any" transform={place}>
        <rect width={box.width} height={box.height} rx={12} />
        <text x={box.width / 2} y={16}>
          any state
        </text>
        {port}
      </g>
    );
  const name = ownName(row.item);
  const outermost = ancestry(row).findLast(({ states }) => states.length);
  const label = live.brain.labels.indexOf(outermost ? ownName(outermost.item) : "");
  const count = row.states.length ? whole(countIn(live, row)) : "";
  const action = row.item.children.find(isNode);
  const classes = [
    isLit(live, row) && "lit",
    (isTarget || selected.value?.id === row.id) && "chosen",
    marks.value.get(row.item)?.[0]?.severity,
  ];
  return (
    <g class={`state-box ${classes.filter(Boolean).join(" ")}`} transform={place} data-state={name}>
      <rect width={box.width} height={box.height} rx={7} />
      {isStart && <path class="start" d="M-9 16l7 5-7 5z" />}
      <circle cx={13} cy={14} r={4} fill={labelColour(live.scene.world, live.population, label)} />
      <text class="name" x={22} y={18.5}>
        {shorten(name, NAME_LETTERS)}
        <title>{isStart ? `${name} (the start)` : name}</title>
      </text>
      <text class="task" x={9} y={34}>
        {shorten(
          action ? nameOf(action) : "idle",
          Math.floor((box.width - 22 - count.length * 7.5) / 6),
        )}
      </text>
      <text class="count" x={box.width - 8} y={34}>
        {count}
      </text>
      {breakpointOn(live, row) && <circle class="break" cx={box.width - 2} cy={2} r={5} />}
      {port}
    </g>
  );
}

function TransitionArrow({
  arrow,
  look,
  onPick,
}: {
  arrow: Arrow;
  look: string;
  onPick: () => void;
}) {
  const { points, label, text } = arrow;
  const top = label.y - (label.lines.length * LINE_HEIGHT) / 2;
  return (
    <g class={`arrow ${look}`} onPointerDown={onPick}>
      <title>{text}</title>
      <path class="reach" d={curveThrough(points)} />
      <path d={curveThrough(points)} marker-end={`url(#${look && `${look}-`}head)`} />
      <rect
        x={label.x - label.width / 2}
        y={top}
        width={label.width}
        height={label.lines.length * LINE_HEIGHT}
        rx={3}
      />
      {label.lines.map((line, nth) => (
        <text key={line} x={label.x} y={top + nth * LINE_HEIGHT + 11}>
          {line}
        </text>
      ))}
    </g>
  );
}

/** Every drawing in the page points at these. */
export function ArrowHeads() {
  return (
    <svg class="graph arrow-heads" aria-hidden="true">
      {["head", "lit-head", "chosen-head"].map((id) => (
        <marker
          key={id}
          id={id}
          viewBox="0 0 8 8"
          refX={7}
          refY={4}
          markerWidth={8}
          markerHeight={8}
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0l8 4-8 4z" />
        </marker>
      ))}
    </svg>
  );
}

interface Props {
  live: Live;
  machine: Row;
  /** In pixels. */
  room: number;
  onPick: (row: Row) => void;
}

/** A drag that has left its box may come back to it, for a state's transition to itself. */
function useConnecting({ machine, onPick }: Props, boxes: Box[]) {
  const svg = useRef<SVGSVGElement>(null);
  const drag = useSignal<{ from: Box; start: Spot; at: Spot; hasLeft: boolean } | null>(null);
  const rowOf = (box: Box) => statesOf(machine)[box.state] ?? machine;
  const spotOf = ({ clientX, clientY }: MouseEvent): Spot =>
    new DOMPoint(clientX, clientY).matrixTransform(svg.current?.getScreenCTM()?.inverse());
  const boxAt = ({ x, y }: Spot) =>
    boxes.find((b) => x >= b.x && x <= b.x + b.width && y >= b.y && y <= b.y + b.height + 5);
  const canEdit = isEditable.value && !isForeign(machine);
  const handlers = {
    onPointerDown(event: PointerEvent) {
      const at = spotOf(event);
      const from = boxAt(at);
      if (!from || event.button) return;
      svg.current?.setPointerCapture(event.pointerId);
      drag.value = { from, start: at, at, hasLeft: false };
    },
    onPointerMove(event: PointerEvent) {
      if (!drag.value || !canEdit) return;
      const [{ from, start, hasLeft }, at] = [drag.value, spotOf(event)];
      const isAway = boxAt(at) !== from && Math.hypot(at.x - start.x, at.y - start.y) > DRAG_PIXELS;
      drag.value = { from, start, at, hasLeft: hasLeft || isAway };
    },
    onPointerUp(event: PointerEvent) {
      const [made, to] = [drag.value, boxAt(spotOf(event))];
      drag.value = null;
      if (made && !made.hasLeft) onPick(rowOf(made.from));
      else if (made && to && to.state !== ANY)
        addTransition(rowOf(made.from), ownName(rowOf(to).item));
    },
    onPointerCancel() {
      drag.value = null;
    },
    onDblClick(event: MouseEvent) {
      if (boxAt(spotOf(event))) fieldToFocus.value = "name";
      else if (canEdit && event.target === svg.current) addState(machine);
    },
  };
  const line = drag.value?.hasLeft ? drag.value : null;
  return { svg, handlers, rowOf, line, target: line && boxAt(line.at) };
}

export function MachineDrawing(props: Props) {
  const { live, machine, room, onPick } = props;
  const transitions = transitionsOf(machine);
  const sketch = sketchOf(machine, transitions);
  const shape = JSON.stringify(sketch);
  const labelled = useMemo(() => layOut(sketch, true), [shape]);
  const fits = labelled.width * LEAST_SCALE <= room;
  const drawn = useMemo(() => (fits ? labelled : layOut(sketch, false)), [labelled, fits]);
  const scale = Math.max(Math.min(room / drawn.width, 1), LEAST_SCALE);
  const { svg, handlers, rowOf, line, target } = useConnecting(props, drawn.boxes);
  const states = statesOf(machine);
  const fired = live.brain.transitions[live.mind?.transition ?? -1];
  const along = ({ from, to }: Arrow) => transitions.filter((t) => t.from === from && t.to === to);
  const chosen = ancestry(selected.value).map(({ id }) => id);
  const lookOf = (arrow: Arrow) => {
    if (along(arrow).some(({ row }) => chosen.includes(row.id))) return "chosen";
    if (chosen[0] && chosen[0] === states[arrow.from]?.id) return "chosen";
    const leaves = fired?.is_any
      ? arrow.from === ANY
      : states[arrow.from]?.states.includes(fired?.from ?? -1);
    return fired && leaves && states[arrow.to]?.states.includes(fired.to) ? "lit" : "";
  };
  /** Each click takes the next of the transitions that an arrow stands for. */
  const pick = (arrow: Arrow) => {
    const all = along(arrow);
    const next = all[(all.findIndex(({ row }) => row.id === chosen[0]) + 1) % all.length];
    if (next) onPick(next.row);
  };
  const width = Math.max(drawn.width, room / scale);
  return (
    <svg
      ref={svg}
      class="graph"
      viewBox={`${(drawn.width - width) / 2} 0 ${width} ${drawn.height}`}
      width={width * scale}
      height={drawn.height * scale}
      aria-label={`The states of ${nameOf(machine.item)}`}
      {...handlers}
    >
      {drawn.arrows.map((arrow) => (
        <TransitionArrow
          key={`${arrow.from} ${arrow.to}`}
          arrow={arrow}
          look={lookOf(arrow)}
          onPick={() => pick(arrow)}
        />
      ))}
      {drawn.boxes.map((box) => (
        <StateBox
          key={box.state}
          live={live}
          box={box}
          row={rowOf(box)}
          isStart={box.state === sketch.start}
          isTarget={box === target}
        />
      ))}
      {line && (
        <path
          class="connecting"
          d={`M${line.from.x + line.from.width / 2} ${line.from.y + line.from.height}L${line.at.x} ${line.at.y}`}
          marker-end="url(#chosen-head)"
        />
      )}
    </svg>
  );
}
