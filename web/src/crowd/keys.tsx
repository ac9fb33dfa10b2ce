// The parts of the legend that explain shaded squares and turns.

import type { ComponentChildren } from "preact";
import { whole } from "../format";
import { turnColours } from "../palette";
import type { Frame, Spot, Turn } from "../protocol";
import { chosenLayer, overlays } from "../store";
import { spotColours } from "./spots";
import { type Shading, shadings } from "./squares";

function Steps({
  title,
  unit,
  shading,
}: {
  title: string;
  unit: ComponentChildren;
  shading: Shading;
}) {
  return (
    <details open aria-label={title}>
      <summary>
        <b>{title}</b>
      </summary>
      <p class="goal">{unit}</p>
      <ol class="steps">
        {shading.steps.map((step, nth) => (
          <li key={step} style={{ borderColor: shading.colours[nth] }}>
            {step}
          </li>
        ))}
      </ol>
    </details>
  );
}

function TurnKey({ turns }: { turns: Turn[] }) {
  const mouths = turns.flatMap((turn) => turn.mouths);
  const coming = (waits: boolean) =>
    mouths.reduce((sum, mouth) => sum + (mouth.must_wait === waits ? mouth.coming : 0), 0);
  const counts = [
    ["going", turnColours.going, coming(false)],
    ["waiting", turnColours.waiting, coming(true)],
    ["gaps clearing", turnColours.clearing, turns.filter((turn) => turn.is_clearing).length],
  ] as const;
  return (
    <details open aria-label="Turns at gaps">
      <summary>
        <b>Turns at gaps</b>
        <output>{whole(turns.length)}</output>
      </summary>
      <ul>
        {counts.map(([name, color, count]) => (
          <li key={name} class={count ? "" : "muted"}>
            <i class="swatch" style={{ color }} />
            <span>{name}</span>
            {whole(count)}
          </li>
        ))}
      </ul>
    </details>
  );
}

function LayerPicker({ names, layer }: { names: string[]; layer: number }) {
  return (
    <select
      aria-label="Influence layer"
      value={layer}
      onChange={({ currentTarget }) => {
        chosenLayer.value = currentTarget.selectedIndex;
      }}
    >
      {names.map((name, nth) => (
        <option key={name} value={nth}>
          {name}
        </option>
      ))}
    </select>
  );
}

function SpotKey({ spots }: { spots: Spot[] }) {
  const names = [
    ["there", "within reach"],
    ["closing", "closing in"],
    ["waiting", "in the rings"],
  ] as const;
  return (
    <details open aria-label="Surrounding">
      <summary>
        <b>Surrounding</b>
      </summary>
      <ul>
        {names.map(([phase, name]) => (
          <li key={phase}>
            <i class="swatch" style={{ color: spotColours[phase] }} />
            <span>{name}</span>
            {whole(spots.filter((spot) => spot.phase === phase).length)}
          </li>
        ))}
      </ul>
    </details>
  );
}

export function CrowdKeys({ frame }: { frame: Frame }) {
  const { density, tolls, influence, candidates, turns, spots, fields } = frame;
  return (
    <>
      {density && <Steps title="Density" unit="people a square metre" shading={shadings.density} />}
      {tolls && (
        <Steps
          title={`Costs in field ${tolls.field}`}
          unit="metres added to each metre"
          shading={shadings.tolls}
        />
      )}
      {overlays.value.costs && !fields.length && <p class="muted">No field has costs to show.</p>}
      {influence && (
        <Steps
          title="Influence"
          unit={<LayerPicker names={frame.influence_layers} layer={influence.layer} />}
          shading={shadings.influence}
        />
      )}
      {candidates && (
        <Steps title="Candidates" unit="share of the best score" shading={shadings.candidates} />
      )}
      {overlays.value.turns && turns.length > 0 && <TurnKey turns={turns} />}
      {overlays.value.turns && spots.length > 0 && <SpotKey spots={spots} />}
    </>
  );
}
