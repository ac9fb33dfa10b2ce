import { Crowd as DetourCrowd, init } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";
import {
  AVOIDING_RANGE,
  CONTACT_RANGE,
  type Crowd,
  RADIUS,
  type Simulation,
  SPEED,
  TICK_RATE,
} from "./crowd.js";

await init();

export function withRecast({ side, starts, goals, avoids }: Crowd): Simulation {
  const half = side / 2;
  const corners = [-half, 0, -half, -half, 0, half, half, 0, half, half, 0, -half];
  // With no limit on an edge's length the ground is one polygon, and so no path needs a search.
  const baked = generateSoloNavMesh(corners, [0, 1, 2, 0, 2, 3], { cs: 0.5, maxEdgeLen: 0 });
  if (!baked.success) throw new Error(baked.error);
  const { navMesh } = baked;
  const crowd = new DetourCrowd(navMesh, { maxAgents: starts.length, maxAgentRadius: RADIUS });
  // Its default flags avoid others. With none, bodies that touch are still pushed apart.
  const manner = avoids
    ? { collisionQueryRange: AVOIDING_RANGE }
    : { collisionQueryRange: CONTACT_RANGE, updateFlags: 0 };
  const agents = starts.map((start, i) => {
    const agent = crowd.addAgent(start, { radius: RADIUS, maxSpeed: SPEED, ...manner });
    if (!agent.requestMoveTarget(goals[i])) throw new Error(`recast-navigation refused goal ${i}`);
    return agent;
  });
  return {
    step: () => crowd.update(1 / TICK_RATE),
    positions: () => agents.map((agent) => agent.position()),
    close() {
      crowd.destroy();
      navMesh.destroy();
    },
  };
}
