// What the program of each language does, in TypeScript: see bindings/scene/README.md.
import { readFileSync, writeFileSync } from "node:fs";
import { load, type Scene } from "myriad";
import { gatherers } from "./gather.js";

const myriad = await load();
const folder = process.env.MYRIAD_SCENE_FOLDER ?? "bindings/scene";
const open = (name: string) =>
  myriad.scene({ path: `${folder}/${name}`, files: (path) => readFileSync(path), ...gatherers });

function run(scene: Scene, ticks: number): void {
  for (let tick = 0; tick < ticks; tick++) scene.step();
}

function play(save: string, loads: boolean): void {
  using scene = open("crowd.scene.json");
  if (loads) scene.world.load(readFileSync(save));
  else {
    run(scene, 240);
    writeFileSync(save, scene.world.save());
  }
  run(scene, 120);
  console.log(scene.world.hash());
}

function bench(): void {
  using scene = open("bench.scene.json");
  const [crowd] = scene.world.populations();
  const times: number[] = [];
  let sum = 0;
  run(scene, 60);
  while (times.length < 120) {
    const start = performance.now();
    scene.step();
    const [x, z] = [crowd.column("x"), crowd.column("z")];
    for (let row = 0; row < x.length; row++) sum += x.get(row) + z.get(row);
    times.push(performance.now() - start);
  }
  console.log(times.sort((a, b) => a - b)[60].toFixed(3), sum.toFixed(0));
}

const [command, save] = process.argv.slice(2);
if (command === "bench") bench();
else play(save, command === "resume");
