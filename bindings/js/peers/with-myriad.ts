import { load } from "myriad";
import { AVOIDING_RANGE, type Crowd, RADIUS, type Simulation, SPEED, TICK_RATE } from "./crowd.js";

const myriad = await load();

/** "direct" walks straight, as the peers do here. "path" also plans ways round the crowd. */
export function withMyriad(crowd: Crowd, route: "direct" | "path"): Simulation {
  const { side, starts, goals, avoids } = crowd;
  const brain = myriad.brain({ root: { type: "move_to", route } });
  const corner = -side / 2;
  const terrain = myriad.terrain({ width: side, depth: side, originX: corner, originZ: corner });
  const world = myriad.world({ terrain, lookAhead: AVOIDING_RANGE });
  const population = world.addPopulation({
    name: "crowd",
    brain,
    capacity: starts.length,
    radius: RADIUS,
    speed: SPEED,
    avoidance: avoids ? "anticipate" : "contact",
  });
  terrain.close();
  brain.close();
  const members = population.spawnMany(starts);
  world.setGoals(members, goals);
  return {
    step: () => world.step(1 / TICK_RATE),
    positions: () => members.map((member) => member.position),
    close: () => world.close(),
  };
}
