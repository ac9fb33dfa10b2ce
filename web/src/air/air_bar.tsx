// The switches along the bottom of the 3D view.

import type { Signal } from "@preact/signals";
import { leaseColours, tierColours } from "../palette";
import { hasLevel, world } from "../store";
import { Chip } from "../view/chip";
import { OverlayChips } from "../view/toolbox";
import {
  colouring,
  isCameraFocus,
  showsApproaches,
  showsPerches,
  toggleColouring,
} from "./settings";

const switching = (setting: Signal<boolean>) => ({
  isPressed: setting.value,
  onClick: () => {
    setting.value = !setting.value;
  },
});

export function AirBar() {
  return (
    <div class="overlay-bar">
      <div class="card" role="toolbar" aria-label="Overlays">
        {world.value?.has_flyers && (
          <>
            <Chip
              name="perches"
              title="Show perches, by their leases"
              colour={leaseColours.occupied}
              {...switching(showsPerches)}
            />
            <Chip
              name="approaches"
              title="Show the curves of those who are landing"
              colour={leaseColours.reserved}
              {...switching(showsApproaches)}
            />
          </>
        )}
        <OverlayChips
          only={
            hasLevel.value
              ? ["routes", "noises", "fields", "density", "costs", "influence", "points", "turns"]
              : ["noises"]
          }
        />
        <Chip
          name="tier colours"
          title="Colour members by tier instead of state (T)"
          colour={tierColours.mid}
          isPressed={colouring.value === "tier"}
          onClick={toggleColouring}
        />
        {!world.value?.is_recording && (
          <Chip
            name="camera focus"
            title="Keep a focus where the camera looks, for full detail there. This changes the run."
            colour={tierColours.near}
            {...switching(isCameraFocus)}
          />
        )}
      </div>
    </div>
  );
}
