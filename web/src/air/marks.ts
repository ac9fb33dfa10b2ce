// Draws what lies over the 3D view: noises, messages, foci, names, and the selected member's ring and way.

import { GROUP_COLOUR, groupLines } from "../crowd/groups";
import { heldPointLines } from "../crowd/points";
import { LEAST_SPOT, spotMark } from "../crowd/spots";
import { turnMarks } from "../crowd/turns";
import { floorColour } from "../level/floor_paint";
import { drape, reachInLevel } from "../level/rays";
import { doorColour, doorLabel, footOf, isOpen, leavesOf, linkLines } from "../links/shapes";
import { BRAINLESS, HELD_POINT, linkColours, SELECTED, tierColours } from "../palette";
import { placeMarks, QUEUE_COLOUR, queueSpots } from "../places/marks";
import type { Point } from "../protocol";
import type { Scene } from "../store";
import { camera } from "../view/camera";
import {
  MESSAGE_COLOUR,
  MOST_NAMES,
  overlayColours,
  shownMessages,
  USUAL_HEARING,
  waitingFills,
} from "../view/overlays";
import { OUTLINE, Painter, TURN } from "../view/painter";
import { selectedRow, spansOf } from "./members";
import { type Lens, project } from "./orbit";
import { type Air, Approach, approachPoints, Focus, Phase, Pose, WALKER_HEIGHT } from "./protocol";
import { along, length, minus, unit } from "./vector";

const RING_POINTS = 48;
/** A bird whose radius is more pixels than this is picked out well enough by its outline. */
const RINGED_PIXELS = 5;

export class MarkPainter extends Painter {
  constructor(
    context: CanvasRenderingContext2D,
    private readonly view: Lens,
  ) {
    super(context, camera.peek());
  }

  /** It is broken where it passes behind the eye. */
  private path(points: Point[]): void {
    let isJoined = false;
    this.context.beginPath();
    for (const point of points) {
      const seen = project(this.view, point);
      if (seen && isJoined) this.context.lineTo(seen.left, seen.top);
      else if (seen) this.context.moveTo(seen.left, seen.top);
      isJoined = seen !== null;
    }
  }

  private spot(point: Point, pixels: number): void {
    const seen = project(this.view, point);
    this.context.beginPath();
    if (seen) this.context.arc(seen.left, seen.top, pixels, 0, TURN);
  }

  private levelRing(centre: Point, metres: number): void {
    this.path(
      Array.from({ length: RING_POINTS + 1 }, (_, nth) => {
        const angle = (nth / RING_POINTS) * TURN;
        return along(centre, [Math.cos(angle), 0, Math.sin(angle)], metres);
      }),
    );
  }

  /** The selected bird's curve shows through obstacles, as its outline does. */
  approach({ approaches }: Air): void {
    const row = approaches.map((row) => approaches.number(row, Approach.isSelected)).indexOf(1);
    if (row < 0) return;
    this.path(approachPoints(approaches, row));
    this.stroke(SELECTED, 0.9, 1.5, [5, 4]);
  }

  /** The selected member's shows through walls. */
  route({ level, overlays, frame }: Scene): void {
    const route = overlays.find(({ kind }) => kind === "selected")?.route;
    const destination = frame.member?.body?.destination;
    if (!level || !route) return;
    this.path(drape(level, route));
    this.stroke(OUTLINE, 0.5, 4);
    this.stroke(SELECTED, 0.9, 1.5);
    if (!destination) return;
    this.spot(destination, 3.5);
    this.fill(SELECTED, 0.9);
  }

  waitingFills(current: Scene): void {
    for (const { area, low, high, material } of waitingFills(current)) {
      const [x0 = 0, z0 = 0, x1 = 0, z1 = 0] = area;
      const middle: Point = [(x0 + x1) / 2, Math.min(high, current.ceiling), (z0 + z1) / 2];
      const y = current.level?.floorBelow(middle)?.[1];
      if (y === undefined || y < low) continue;
      this.path([
        [x0, y, z0],
        [x1, y, z0],
        [x1, y, z1],
        [x0, y, z1],
      ]);
      this.fill(floorColour(current.world.materials, material), 1);
    }
  }

  private canSee({ level, ceiling }: Scene, point: Point): boolean {
    if (!level || point[1] > ceiling + level.rounding) return false;
    const offset = minus(point, this.view.eye);
    const metres = length(offset) - level.bodyHeight;
    return reachInLevel(level, ceiling, this.view.eye, unit(offset), metres) === metres;
  }

  /** Only where the level does not hide the point. */
  private name(current: Scene, text: string, point: Point, colour: string): void {
    const seen = project(this.view, point);
    if (seen && point[1] <= current.ceiling && this.canSee(current, point))
      this.label(text, [seen.left, seen.top - 8], colour);
  }

  points(current: Scene): void {
    for (const held of current.frame.held_points ?? [])
      for (const line of this.canSee(current, held.point) ? heldPointLines(held) : []) {
        this.path(line);
        this.stroke(HELD_POINT, 0.8, 1.25);
      }
  }

  spots(current: Scene): void {
    for (const spot of current.frame.spots) {
      const scale = project(this.view, spot.at)?.scale ?? 0;
      if (spot.radius * scale < LEAST_SPOT || (current.level && !this.canSee(current, spot.at)))
        continue;
      const { colour, metres, alpha, width } = spotMark(spot);
      this.levelRing(spot.at, metres);
      this.stroke(colour, alpha, width);
    }
  }

  groups(current: Scene): void {
    for (const group of current.frame.groups) {
      if (group.status === "unformed" || !this.canSee(current, group.position)) continue;
      const { ways, crosses } = groupLines(current, group);
      for (const line of [...crosses, ...ways]) {
        this.path(line);
        this.stroke(GROUP_COLOUR, 0.9, ways.includes(line) ? 2 : 1);
      }
    }
  }

  /** A gap lies between walls, so all of it is drawn if any of it can be seen. */
  turns(current: Scene): void {
    for (const turn of current.frame.turns) {
      const point = turn.points.find((point) => this.canSee(current, point));
      const scale = point && project(this.view, point)?.scale;
      for (const { colour, lines, label } of scale ? turnMarks(turn, scale) : []) {
        for (const line of lines) {
          this.path(line);
          this.stroke(OUTLINE, 0.9, 6);
          this.stroke(colour, 1, 3);
        }
        const seen = label && project(this.view, label.at);
        if (seen) this.label(label.text, [seen.left, seen.top + 4], colour);
      }
    }
  }

  /** Their names, and the link that the selected member is on. */
  links(current: Scene): void {
    const { level, world, frame, ceiling } = current;
    const leaves = leavesOf(current);
    const crossed = world.links[frame.member?.body?.link ?? -1];
    if (!level) return;
    for (const leaf of leaves.length <= MOST_NAMES ? leaves : []) {
      const [x, y, z] = footOf(leaf);
      const top = Math.min(isOpen(current, leaf) ? y : leaf.high[1], ceiling);
      this.name(current, doorLabel(current, leaf), [x, top, z], doorColour(current, leaf));
    }
    for (const { kind, from, to } of world.links.length <= MOST_NAMES ? world.links : [])
      this.name(current, kind, to[1] > from[1] && to[1] <= ceiling ? to : from, linkColours.link);
    for (const line of crossed ? linkLines(crossed, level.bodyHeight / 4) : []) {
      this.path(line);
      this.stroke(SELECTED, 1, 3);
    }
  }

  /** On a level they are named, since one capsule looks like another. */
  actors(current: Scene, { poses }: Air): void {
    if (!current.level || current.world.populations.length > MOST_NAMES) return;
    for (const { population, first, end } of spansOf(current)) {
      if (!population.is_actor || first === end) continue;
      const feet = poses.point(first, Pose.position);
      const head = feet[1] + poses.number(first, Pose.radius) * WALKER_HEIGHT;
      const top: Point = [feet[0], Math.max(Math.min(head, current.ceiling), feet[1]), feet[2]];
      this.name(current, population.name, top, BRAINLESS);
    }
  }

  noises({ world, frame, level, ceiling }: Scene): void {
    for (const { position, loudness, age } of frame.noises) {
      if (level && position[1] > ceiling + level.rounding) continue;
      const spent = Math.min(age / (world.noise_lifetime || 1), 1);
      this.levelRing(position, USUAL_HEARING * loudness * Math.min(0.12 + age * 2, 1));
      this.fill(overlayColours.noises, 0.12 * (1 - spent));
      this.stroke(overlayColours.noises, 1 - spent * 0.9, 1.5);
      this.spot(position, 4);
      this.stroke(overlayColours.noises, 1 - spent * 0.6, 2);
    }
  }

  messages(current: Scene): void {
    for (const { name, origin, about, range, strength } of shownMessages(current)) {
      if (range) {
        this.levelRing(origin, range);
        this.stroke(MESSAGE_COLOUR, strength * 0.7, 1, [6, 4]);
      }
      if (about) {
        this.path([origin, about]);
        this.stroke(MESSAGE_COLOUR, strength, 1.5);
        this.spot(about, 3);
        this.fill(MESSAGE_COLOUR, strength);
      }
      const seen = project(this.view, origin);
      if (name && seen) this.label(name, [seen.left, seen.top - 14], MESSAGE_COLOUR);
    }
  }

  places(current: Scene): void {
    for (const spot of queueSpots(current).filter((spot) => this.canSee(current, spot))) {
      this.spot(spot, 2);
      this.fill(QUEUE_COLOUR, 0.6);
    }
    for (const { position, outline, colour, strength, label } of placeMarks(current)) {
      if (!this.canSee(current, position)) continue;
      this.path(outline);
      this.stroke(colour, strength, 2);
      if (label) this.name(current, label, position, colour);
    }
  }

  foci({ foci }: Air): void {
    for (const position of foci.map((row) => foci.point(row, Focus.position))) {
      const seen = project(this.view, position);
      this.spot(position, 5);
      this.stroke(OUTLINE, 1, 4);
      this.stroke(tierColours.near, 1, 2);
      if (seen) this.label("focus", [seen.left, seen.top - 10], tierColours.near);
    }
  }

  selection(current: Scene, air: Air): void {
    const row = selectedRow(current, air);
    if (row === null) return;
    const position = air.poses.point(row, Pose.position);
    const radius = air.poses.number(row, Pose.radius);
    const walks = air.poses.number(row, Pose.phase) === Phase.walks;
    const pixels = radius * (project(this.view, position)?.scale ?? 0);
    if (!walks && pixels > RINGED_PIXELS) return;
    if (walks && pixels > RINGED_PIXELS) this.levelRing(position, radius * 1.5);
    else this.spot(position, 10 + pixels * 2);
    this.stroke(OUTLINE, 0.7, 4);
    this.stroke(SELECTED, 1, 2);
  }
}
