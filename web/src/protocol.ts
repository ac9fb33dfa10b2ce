// What the server in src/inspect sends. Metres, seconds and radians throughout.

import type { Game, GameFrame } from "./game/protocol";

export type Point = [x: number, y: number, z: number];
export type Value = number | string | Point | null;
export type Entry = [name: string, value: Value, note?: string];

export interface Problem {
  message: string;
  /** From 1; 0 where it has no place in a text. */
  line: number;
  column: number;
  /** It is worth asking again. */
  is_busy?: true;
}

export interface GameTask {
  name: string;
  arguments: {
    name: string;
    type: "number" | "point" | "text";
    is_required: boolean;
    usual: number | string | null;
    choices: string[];
  }[];
}

/** What a brain may name without declaring it. */
export interface Vocabulary {
  tasks: GameTask[];
  /** `takes` has a letter for each argument of a function: a point, a word or a number. */
  facts: { name: string; is_point: boolean; takes: string }[];
}

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface BrainNode {
  name: string;
  type: string;
  /** Stands for its path, so it is the same after a reload. */
  key: string;
  when: string | null;
  is_task: boolean;
  parent: number | null;
  /** Its descendants are the nodes after it and before this one. */
  end: number;
  /** The innermost that it is in. */
  state: number | null;
  /** A machine's first state. */
  start: number | null;
  /** Its other keys, but for those that hold nodes. */
  written: Record<string, Json>;
  /** For a child of `random`. */
  draw_weight?: Json;
}

export interface Brain {
  labels: string[];
  parameters: { name: string; value: number }[];
  /** In preorder, so the root is first. */
  nodes: BrainNode[];
  states: { name: string; path: string; parent: number | null; machine: number; child: number }[];
  transitions: Transition[];
}

export interface Transition {
  /** Null where the game forces the state. */
  from: number | null;
  to: number;
  when: string | null;
  on: string | null;
  is_any: boolean;
  /** One of the targets of a `one_of`. */
  is_drawn: boolean;
}

export interface Population {
  index: number;
  name: string;
  is_actor: boolean;
  capacity: number;
  largest_radius: number;
  document: number | null;
  brain?: Brain;
}

export interface GroundMap {
  width: number;
  depth: number;
  cell_size: number;
  x: number;
  z: number;
  /** Only for a level. */
  level_revision?: number;
}

export interface Material {
  name: string;
  is_solid: boolean;
  cost: number;
  speed: number;
  danger: number;
  /** 0 if it cannot be broken. */
  hit_points: number;
}

/** In place of a cell's material, where a shut door or an obstacle covers it. */
export const COVERED = 255;

export interface Link {
  kind: string;
  from: Point;
  to: Point;
  two_way: boolean;
  teleports: boolean;
}

export interface Door {
  name: string;
  low: Point;
  high: Point;
}

/** Bits. The second is of the time when the waiting commands have had their turn. */
export const DoorState = { isOpen: 1, willBeOpen: 2 } as const;

export interface World {
  revision: number;
  brains_revision: number;
  title: string;
  is_recording: boolean;
  has_timeline: boolean;
  has_flyers: boolean;
  noise_lifetime: number;
  scenes: string[];
  map?: GroundMap;
  /** Ground and wall come first. Empty where there is no map. */
  materials: Material[];
  links: Link[];
  doors: Door[];
  populations: Population[];
  game?: Game;
}

export interface Body {
  position: Point;
  radius: number;
  speed: number;
  top_speed: number;
  sight: number;
  hearing: number;
  walk: string;
  /** The slot of the field that it follows. */
  field: number | null;
  destination: Point | null;
  /** That it is crossing, or passing by its key; and how far it has come, from 0 to 1. */
  link: number | null;
  door: number | null;
  link_progress: number;
  stillness: string;
  /** Why it is not going by the shortest way, or "". */
  way: string;
  target?: { name: string; position: Point; age: number; is_visible: boolean };
  columns: Entry[];
}

export type Result = "running" | "succeeded" | "failed";

export interface Score {
  node: number;
  /** A place in the member's list of targets. */
  target: number | null;
  score: number;
  /** What ruled it out. */
  text?: string;
}

export interface Consideration {
  node: number;
  text: string;
  value: number | null;
  /** Of the value in its range, from 0 to 1. */
  position: number | null;
  score: number;
  /** Even samples over the range, in thousandths. */
  curve: number[];
}

export interface Search {
  /** A goal, or an htn. */
  node: number;
  end: "found" | "impossible" | "no_better" | "too_long" | "over_budget" | "put_off" | "resting";
  nodes: number;
  cost: number | null;
  /** Only for one that is remembered from an earlier decision. */
  tick?: number;
}

/** As in include/myriad/trace.h. */
export type TraceStep =
  | { kind: "read"; text: string; value: number | null; is_predicted: boolean }
  | { kind: "passed" | "fired"; transition: number }
  | { kind: "tested"; node: number; holds: boolean }
  | { kind: "ran"; node: number; result: Result }
  | { kind: "note"; node: number; text: string }
  | ({ kind: "scored" | "leading" } & Score)
  | ({ kind: "considered" } & Consideration)
  | ({ kind: "searched" } & Search)
  | { kind: "plan" | "step"; node: number };

export interface Trace {
  /** The oldest steps, where there were too many. */
  dropped: number;
  steps: TraceStep[];
}

export interface Plan {
  planner: number;
  /** Null for an htn. */
  goal: number | null;
  steps: number[];
  /** The place of the running step. */
  at: number;
}

export interface Mind {
  label: number;
  has_decided: boolean;
  /** All that it runs in parallel. */
  tasks: { node: number; result: Result }[];
  /** Those that it is in. */
  nodes: number[];
  states: number[];
  plans: Plan[];
  /** What each consideration reads now, and where that lies in its range. */
  inputs: { node: number; nth: number; value: number | null; position: number | null }[];
  /** The latest that was traced for each goal and htn. */
  searches: Search[];
  /** Its latest decision, and the latest that changed something, if they were traced. */
  trace?: Trace;
  change?: Trace;
  transition: number | null;
  state_time: number;
  decision: string | null;
  decision_age: number;
  facts: Entry[];
  parameters: Entry[];
}

/** Heading i is i / headings of a turn from +x towards +z. */
export interface ContextMaps {
  interest: number[];
  danger: number[];
  masked: boolean[];
  has_collision_ahead: boolean;
  /** Left out if nothing safe is of interest. `heading` is the nearest to the wanted `velocity`. */
  choice?: { behaviour: number; heading: number; velocity: Point };
}

/** Forces are in m/s². */
export interface Steering {
  /** A force is weighted. In context mode there is none. */
  behaviours: { name: string; weight: number; force?: Point }[];
  /** After the cap. */
  force: Point;
  max_force: number;
  context?: ContextMaps;
}

export interface Change {
  tick: number;
  text: string;
  /** The named nodes round a task that it started. */
  within?: string;
  has_values: boolean;
  /** How the clauses of `text` that decided it begin, the outermost choice first. */
  causes?: string[];
  /** The change before it is not in the history. */
  follows_gap?: boolean;
}

export interface Member {
  population: number;
  slot: number;
  generation: number;
  /** The newest first. */
  history: Change[];
  /** Left out while its slot is empty. */
  body?: Body;
  mind?: Mind;
  steering?: Steering;
}

export interface Census {
  live: number;
  requested: number;
  /** Members that have not decided yet count where they will start. */
  node_counts?: number[];
  label_counts?: number[];
  parameters?: number[];
  overrides: Override[];
}

/** A parameter for which the scene or the game has put a value in place of the brain's default. */
export interface Override {
  name: string;
  original: number;
  /** The same, unless a slider has changed it. */
  value: number;
}

export interface Field {
  slot: number;
  /** A point, or a material's name. */
  goal: Point | string;
  within: number;
  body_width: number;
  digs: boolean;
  state: "building" | "repairing" | "ready" | "idle";
  followers: number;
}

/** A grid of samples of one field, row by row. The first is at x, z. */
export interface FieldWindow {
  slot: number;
  x: number;
  z: number;
  spacing: number;
  columns: number;
  rows: number;
}

/** The distance as a float, the direction as two signed bytes, a FieldMark, and a spare byte. */
export const FIELD_SAMPLE_BYTES = 8;
export const FieldMark = { blocked: 0, unreached: 1, sound: 2, stale: 3, dig: 4, goal: 5 } as const;

/** Squares of ground with a value, which follow the members: see crowd/squares.ts. */
export interface Squares {
  width: number;
  count: number;
}

export interface HeldPoint {
  point: Point;
  holder: Point;
  radius: number;
}

/** An attacker's spot round a subject, or while it waits, its place in a ring. */
export interface Spot {
  phase: "waiting" | "closing" | "there";
  at: Point;
  member: Point;
  radius: number;
}

export interface Group {
  number: number;
  is_selected: boolean;
  status: "unformed" | "standing" | "planning" | "marching" | "blocked";
  count: number;
  slot_count: number;
  /** Files, or 0 while it has its own shape. */
  narrowed_to: number;
  position: Point;
  forward: Point;
  route: Point[];
  slots: Point[];
}

/** A gap that is being taken by turns. */
export interface Turn {
  /** Along its middle, from the first mouth to the second. */
  points: Point[];
  width: number;
  /** The mouth whose turn it is, or has just been. */
  entry: number;
  is_clearing: boolean;
  mouths: { outward: Point; coming: number; must_wait: boolean }[];
}

export interface Frame {
  revision: number;
  world_revision: number;
  terrain_revision: number;
  /** Whether the tables of the 3D view follow the members and squares, in place of a field's samples. */
  has_air: boolean;
  tick: number;
  seconds: number;
  first_tick: number;
  last_tick: number;
  is_paused: boolean;
  has_waiting_brain: boolean;
  /** At a tick that has later ones, which a step would then discard. */
  has_changed_past: boolean;
  seeking: number | null;
  speed: number;
  notice: string;
  breakpoints: { population: number; state: string; node: string | null; only_selected: boolean }[];
  waiting_commands: number;
  noises: { position: Point; loudness: number; age: number }[];
  /** The newest first. A range of null has no limit. */
  messages: {
    name: string | null;
    origin: Point | null;
    about: Point | null;
    range: number | null;
    age: number;
  }[];
  /** Sevens of a position, an index into `place_kinds`, a capacity, users and those queued. */
  places: number[];
  place_kinds: { name: string; count: number }[];
  /** Threes of coordinates. */
  queue_spots: number[];
  /** Sevens of a box's low corner, its high corner, and the material. */
  waiting_fills: number[];
  /** A DoorState for each. */
  doors: number[];
  shut_links: number[];
  /** In the order of the world's. */
  populations: Census[];
  field_capacity: number;
  fields: Field[];
  /** Only if it was asked for, and a field is in use. */
  field_window?: FieldWindow;
  /** These four only if they were asked for. */
  density?: Squares;
  tolls?: Squares & { field: number };
  influence?: Squares & { layer: number };
  /** The points that the selected member could pick. */
  candidates?: Squares;
  influence_layers: string[];
  /** Only where some can hold one, and empty unless they were asked for. */
  held_points?: HeldPoint[];
  turns: Turn[];
  /** Whether any brain surrounds. Only the spots in the area that was asked for are listed. */
  has_spots: boolean;
  spots: Spot[];
  /** The selected member's, and those in view while routes are shown. */
  groups: Group[];
  member?: Member;
  game?: GameFrame;
}

/** x and z as floats, the facing as two signed bytes, the label plus LABELS times its Cover, and the radius. */
export const MEMBER_BYTES = 12;
export const LABELS = 60;
export const Cover = { inView: 0, underFloor: 1, aboveCeiling: 2 } as const;

export interface BrainDocument {
  name: string;
  /** The path as it was given, from which its subtrees' files are found. */
  source: string;
  path: string | null;
  running: string;
  stored: string;
  is_generated: boolean;
  file_revision: number;
  error: Problem | null;
  /** Counts changes to the files that its subtrees are in. */
  included_revision: number;
  included_error: Problem | null;
}

export type Rows = { complaint: string } | { matched: number; columns: string[]; rows: Value[][] };

export interface Status {
  hash: string;
  simd: string;
  threads: number;
  ticks_run: number;
  tick_ms: Record<"mean" | "p95" | "p99" | "max", number>;
  stage_cpu_ms: Record<string, number>;
  budgets: Record<string, number>;
  peak: Record<string, number>;
  total: Record<string, number>;
  allocations_while_stepping: number;
  populations: {
    name: string;
    live: number;
    capacity: number;
    walks: Record<string, number>;
    brain_bytes_per_member: number;
    reserved_bytes: number;
  }[];
}
