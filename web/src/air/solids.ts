// Obstacles and legs as one kind of shape: a box, perhaps flat or empty, grown by a radius.

import { channels } from "../palette";
import type { Point } from "../protocol";
import { type Air, Leg, Obstacle, Shape, type Table } from "./protocol";
import { along, cross, dot, length, minus, scaled, UP, unit } from "./vector";

export interface Solid {
  centre: Point;
  radius: number;
  /** Square unit vectors. */
  xAxis: Point;
  yAxis: Point;
  extent: Point;
  colour: number[];
  /** Of the faces that look up. */
  topColour: number[];
}

/** The world knows only shapes, so each is coloured as what it most often stands for. */
const paint = {
  wall: channels("#b9b2a4"),
  flatRoof: channels("#7c8089"),
  pitchedRoof: channels("#8f5a4c"),
  foliage: channels("#4c7556"),
  wood: channels("#6b5848"),
  leg: channels("#f0b48a"),
};

function capsule(from: Point, to: Point, radius: number, colour: number[]): Solid {
  const half = scaled(minus(to, from), 0.5);
  const yAxis = unit(half);
  const xAxis = unit(cross(yAxis, Math.abs(yAxis[1]) < 0.9 ? UP : [1, 0, 0]));
  const extent: Point = [0, length(half), 0];
  return { centre: along(from, half, 1), radius, xAxis, yAxis, extent, colour, topColour: colour };
}

function obstacleSolid(obstacles: Table, row: number): Solid[] {
  const centre = obstacles.point(row, Obstacle.position);
  const extent = obstacles.point(row, Obstacle.extent);
  const radius = obstacles.number(row, Obstacle.radius);
  const tilt = obstacles.number(row, Obstacle.tilt);
  const turn = obstacles.number(row, Obstacle.turn);
  switch (obstacles.number(row, Obstacle.type)) {
    case Shape.sphere:
      return [capsule(centre, centre, radius, paint.foliage)];
    case Shape.capsule:
      return [capsule(minus(centre, extent), along(centre, extent, 1), radius, paint.wood)];
    case Shape.box: {
      const xAxis: Point = [Math.cos(turn), 0, Math.sin(turn)];
      const yAxis: Point = [-xAxis[2] * Math.sin(tilt), Math.cos(tilt), xAxis[0] * Math.sin(tilt)];
      const topColour = tilt ? paint.pitchedRoof : paint.flatRoof;
      return [{ centre, radius, xAxis, yAxis, extent, colour: paint.wall, topColour }];
    }
    default:
      return [];
  }
}

export const obstacleSolids = ({ obstacles }: Air) =>
  obstacles.flatMap((row) => obstacleSolid(obstacles, row));

/** Of the highest ground, or null if there is none. */
export function groundHeight({ obstacles }: Air): number | null {
  const heights = obstacles.flatMap((row) =>
    obstacles.number(row, Obstacle.type) === Shape.ground
      ? [obstacles.point(row, Obstacle.position)[1]]
      : [],
  );
  return heights.length ? Math.max(...heights) : null;
}

/** The two bones are the world's. The toes are only for show. */
export function legSolids(legs: Table, row: number): Solid[] {
  const knee = legs.point(row, Leg.knee);
  const foot = legs.point(row, Leg.foot);
  const radius = legs.number(row, Leg.radius);
  const right = unit(cross(legs.point(row, Leg.forward), UP));
  const ahead = cross(UP, right);
  const toe = (forwards: number, aside: number) => {
    const tip = along(along(foot, ahead, forwards * radius), right, aside * radius);
    return capsule(foot, tip, radius * 0.03, paint.leg);
  };
  return [
    capsule(legs.point(row, Leg.hip), knee, radius * 0.07, paint.leg),
    capsule(knee, foot, radius * 0.045, paint.leg),
    toe(0.28, 0.12),
    toe(0.28, -0.12),
    toe(-0.18, 0),
  ];
}

/** Zero or less inside it. */
export function distanceTo({ centre, radius, xAxis, yAxis, extent }: Solid, point: Point): number {
  const offset = minus(point, centre);
  const beyond = (axis: Point, half: number) => Math.max(Math.abs(dot(offset, axis)) - half, 0);
  const zAxis = cross(xAxis, yAxis);
  return (
    length([beyond(xAxis, extent[0]), beyond(yAxis, extent[1]), beyond(zAxis, extent[2])]) - radius
  );
}
