// Times one crowd in Myriad, yuka and recast-navigation. Usage: node main.js [MEMBERS]
import { cpus } from "node:os";
import {
  AREA_EACH,
  type Crowd,
  makeCrowd,
  mean,
  overlapping,
  progress,
  RADIUS,
  SPEED,
  TICK_RATE,
} from "./crowd.js";
import { withMyriad } from "./with-myriad.js";
import { withRecast } from "./with-recast.js";
import { withYuka } from "./with-yuka.js";

const SECONDS = 10;
const libraries = {
  myriad: (crowd: Crowd) => withMyriad(crowd, "direct"),
  yuka: withYuka,
  "recast-navigation": withRecast,
  "myriad, with routes": (crowd: Crowd) => withMyriad(crowd, "path"),
};

/** They take turns of one simulated second, so that a busy spell of the machine falls on all. */
function race(crowd: Crowd) {
  const runs = Object.entries(libraries).map(([name, make]) => ({
    name,
    simulation: make(crowd),
    milliseconds: 0,
    overlaps: [] as number[],
  }));
  for (let second = 0; second < SECONDS; second++) {
    for (const run of runs) {
      const start = performance.now();
      for (let tick = 0; tick < TICK_RATE; tick++) run.simulation.step();
      run.milliseconds += performance.now() - start;
      run.overlaps.push(overlapping(run.simulation.positions()));
    }
  }
  return runs.map(({ name, simulation, milliseconds, overlaps }) => {
    const metres = progress(crowd, simulation.positions());
    simulation.close();
    const nanoseconds = (1e6 * milliseconds) / (SECONDS * TICK_RATE * crowd.starts.length);
    return { name, nanoseconds, metres, overlap: mean(overlaps) };
  });
}

function printRow(name: string, ...cells: string[]): void {
  console.log(name.padEnd(20) + cells.map((cell) => cell.padStart(16)).join(""));
}

const count = Number(process.argv[2] ?? 2000);
if (!Number.isInteger(count) || count < 100)
  throw new RangeError(`MEMBERS must be a whole number from 100, and is ${process.argv[2]}`);
console.log(
  `${count} members of radius ${RADIUS} m, one to ${AREA_EACH} square metres of flat ground, each ` +
    `walk to a goal of their own\nat ${SPEED} m/s, for ${SECONDS} s at ${TICK_RATE} ticks a second. ` +
    `Node ${process.versions.node}, one thread, ${cpus()[0]?.model}.`,
);
for (const avoids of [true, false]) {
  const crowd = makeCrowd(count, avoids);
  race(crowd); // This lets the compilers warm up.
  const results = race(crowd);
  console.log();
  const title = avoids ? "Avoiding" : "Only pushing apart";
  printRow(title, "ns a member", "times Myriad's", "progress", "overlapping");
  for (const { name, nanoseconds, metres, overlap } of results) {
    const ratio = nanoseconds / results[0].nanoseconds;
    const share = `${(100 * overlap).toFixed(1)}%`;
    printRow(name, nanoseconds.toFixed(0), ratio.toFixed(1), `${metres.toFixed(1)} m`, share);
    // The time of a crowd that was set up wrongly, and stands still, would mean nothing.
    if (!(metres > SPEED)) throw new Error(`the crowd of ${name} did not get on`);
  }
}
