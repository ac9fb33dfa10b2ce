import * as yuka from "yuka";
import {
  AVOIDING_RANGE,
  CONTACT_RANGE,
  type Crowd,
  RADIUS,
  type Simulation,
  SPEED,
  TICK_RATE,
} from "./crowd.js";

export function withYuka({ side, starts, goals, avoids }: Crowd): Simulation {
  const manager = new yuka.EntityManager();
  // A query tests every cell, and then all who are in those that it meets. This many is fastest.
  const cells = Math.round(1.5 * starts.length ** 0.25);
  manager.spatialIndex = new yuka.CellSpacePartitioning(side, 2, side, cells, 1, cells);
  const vehicles = starts.map(({ x, z }, i) => {
    const vehicle = new yuka.Vehicle();
    vehicle.position.set(x, 0, z);
    vehicle.boundingRadius = RADIUS;
    vehicle.maxSpeed = SPEED;
    vehicle.updateNeighborhood = true;
    vehicle.neighborhoodRadius = avoids ? AVOIDING_RANGE : CONTACT_RANGE;
    if (avoids) vehicle.steering.add(new yuka.ObstacleAvoidanceBehavior(vehicle.neighbors));
    const separation = new yuka.SeparationBehavior();
    // Heavier weights keep bodies further apart, but stall them at the longer range.
    separation.weight = avoids ? 1 : 4;
    vehicle.steering.add(separation);
    vehicle.steering.add(new yuka.ArriveBehavior(new yuka.Vector3(goals[i].x, 0, goals[i].z), 1));
    manager.add(vehicle);
    return vehicle;
  });
  return {
    step: () => manager.update(1 / TICK_RATE),
    positions: () => vehicles.map(({ position }) => position),
    close: () => manager.clear(),
  };
}
