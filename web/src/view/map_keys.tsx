// The parts of the legend that explain the ground.

import { fieldGoal, number } from "../format";
import { floorColour } from "../level/floor_paint";
import { materialColour, traitsOf } from "../materials";
import { fieldColours } from "../palette";
import type { Frame, GroundMap, Material } from "../protocol";
import { hasLevel, isOrbiting } from "../store";
import { camera, contourMetres } from "./camera";

export function MaterialKey({ materials }: { materials: Material[] }) {
  const colourOf = hasLevel.value ? floorColour : materialColour;
  return (
    <details open aria-label="Materials">
      <summary>
        <b>Terrain</b>
      </summary>
      <ul>
        {materials.map((material, nth) => (
          <li key={material.name} title={[material.name, ...traitsOf(material)].join(", ")}>
            <i class="swatch" style={{ color: colourOf(materials, nth) }} />
            <span>{material.name}</span>
            <small>{traitsOf(material)[0]}</small>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function FieldKey({ map, frame }: { map?: GroundMap; frame: Frame }) {
  const field = frame.fields.find(({ slot }) => slot === frame.field_window?.slot);
  if (!field || !map) return frame.fields.length ? null : <p class="muted">No field is in use.</p>;
  const { goal, near, far, stale, unreached, dig } = fieldColours;
  const marks = [
    ["goal", goal],
    [
      isOrbiting.value
        ? "near to far"
        : `contours every ${number(contourMetres(map, camera.value))} m`,
      `linear-gradient(90deg, ${near}, ${far})`,
    ],
    ["awaiting repair", stale],
    [
      field.state === "ready" ? "no way to the goal" : "not reached",
      `repeating-linear-gradient(45deg, ${unreached} 0 1px, transparent 1px 4px)`,
    ],
    ...(field.digs ? [["digs here", dig]] : []),
  ];
  return (
    <details open aria-label="Shown field">
      <summary>
        <b>Field {field.slot}</b>
        <output>{field.state}</output>
      </summary>
      <p class="goal">{fieldGoal(field)}</p>
      <ul>
        {marks.map(([name, background]) => (
          <li key={name}>
            <i class="swatch" style={{ background }} />
            <span>{name}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}
