// The part of the legend that explains links and doors.

import { whole } from "../format";
import { linkColours } from "../palette";
import { DoorState, type Frame, type World } from "../protocol";

export function LinkKey({ world, frame }: { world: World; frame: Frame }) {
  const open = frame.doors.filter((state) => state & DoorState.isOpen).length;
  const counts = [
    ["links", linkColours.link, world.links.length - frame.shut_links.length],
    ["shut links", linkColours.shutLink, frame.shut_links.length],
    ["open doors", linkColours.openDoor, open],
    ["shut doors", linkColours.shutDoor, frame.doors.length - open],
  ] as const;
  if (!world.links.length && !world.doors.length) return null;
  return (
    <details open aria-label="Links and doors">
      <summary>
        <b>Links and doors</b>
      </summary>
      <ul>
        {counts
          .filter(([, , count]) => count)
          .map(([name, color, count]) => (
            <li key={name}>
              <i class="swatch" style={{ color }} />
              <span>{name}</span>
              {whole(count)}
            </li>
          ))}
      </ul>
    </details>
  );
}
