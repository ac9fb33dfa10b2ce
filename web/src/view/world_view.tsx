import { AirBar } from "../air/air_bar";
import { OrbitView } from "../air/orbit_view";
import { GameBar } from "../game/game_bar";
import { isOrbiting } from "../store";
import { Legend } from "./legend";
import { MapView } from "./map_view";
import { Messages } from "./messages";
import { OverlayBar, Toolbox } from "./toolbox";

export function WorldView() {
  return (
    <section class="view" aria-label="World">
      {isOrbiting.value ? <OrbitView /> : <MapView />}
      <Toolbox />
      <GameBar />
      <Legend />
      {isOrbiting.value ? <AirBar /> : <OverlayBar />}
      <Messages />
    </section>
  );
}
