// The crowd that every library is given, and how the result is judged. Lengths are in metres.
export const RADIUS = 0.3;
export const SPEED = 1.4;
export const TICK_RATE = 30;
/** How far off a member notices others, if it avoids them. It is recast-navigation's default. */
export const AVOIDING_RANGE = 2.5;
/** Otherwise, just enough to find those whom it touches. */
export const CONTACT_RANGE = 2.5 * RADIUS;
export const AREA_EACH = 2;

export interface Spot {
  x: number;
  y: number;
  z: number;
}

export interface Crowd {
  /** Of the square of flat ground, whose middle is the origin. */
  side: number;
  starts: Spot[];
  goals: Spot[];
  /** Members swerve before they touch. Otherwise they only push one another apart. */
  avoids: boolean;
}

export interface Simulation {
  step(): void;
  /** In the order of `starts`. */
  positions(): Spot[];
  close(): void;
}

/** Members start on a jittered grid, and each walks to where another started. */
export function makeCrowd(count: number, avoids: boolean): Crowd {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const across = Math.ceil(Math.sqrt(count));
  const gap = Math.sqrt(AREA_EACH);
  const place = (cell: number) => (cell - across / 2 + 0.25 + random() / 2) * gap;
  const starts = Array.from({ length: count }, (_, i) => ({
    x: place(i % across),
    y: 0,
    z: place(Math.floor(i / across)),
  }));
  const goals = [...starts];
  for (let i = count - 1; i > 0; i--) {
    const other = Math.floor(random() * i);
    [goals[i], goals[other]] = [goals[other], goals[i]];
  }
  return { side: 2 * Math.ceil((across * gap) / 2 + 5), starts, goals, avoids };
}

const distance = (a: Spot, b: Spot) => Math.hypot(a.x - b.x, a.z - b.z);

export const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

/** How much nearer to its goal the average member is than when it started. */
export function progress({ starts, goals }: Crowd, positions: Spot[]): number {
  return mean(goals.map((goal, i) => distance(starts[i], goal) - distance(positions[i], goal)));
}

/** The share of members that are more than a tenth of a radius deep in another. */
export function overlapping(positions: Spot[]): number {
  const limit = 1.9 * RADIUS;
  const sorted = [...positions].sort((a, b) => a.x - b.x);
  const found = new Set<Spot>();
  for (const [i, a] of sorted.entries())
    for (let j = i + 1; j < sorted.length && sorted[j].x - a.x < limit; j++)
      if (distance(a, sorted[j]) < limit) found.add(a).add(sorted[j]);
  return found.size / positions.length;
}
