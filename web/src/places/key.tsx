// The part of the legend that explains places.

import { whole } from "../format";
import type { Frame } from "../protocol";
import { kindColour } from "./marks";

export function PlaceKey({ frame }: { frame: Frame }) {
  if (!frame.place_kinds.length) return null;
  return (
    <details open aria-label="Places">
      <summary>
        <b>Places</b>
      </summary>
      <ul>
        {frame.place_kinds.map(({ name, count }, kind) => (
          <li key={name}>
            <i class="swatch" style={{ color: kindColour(kind) }} />
            <span>{name}</span>
            {whole(count)}
          </li>
        ))}
      </ul>
    </details>
  );
}
