// Writes the bank of samples/heist: node tools/heist_bank.mjs > samples/heist/bank.obj
// It is all closed boxes, in metres. x runs east and z south, and the front door faces south.
import { box, part, print, without } from "./boxes.mjs";

const storey = 3.5;
const xs = [4, 44];
const flights = [[4.5, 7], [41, 43.5]];
const stairwell = [20, 27];

// One storey of a wall, which runs along x if it is given a `z`, and otherwise along z.
function wall(floor, { x, z }, range, doorways = []) {
  const place = (along, ys) =>
    z === undefined ? box([x, x + 0.5], ys, along) : box(along, ys, [z, z + 0.5]);
  for (const solid of without(range, doorways)) place(solid, [floor, floor + storey]);
  for (const lintel of doorways) place(lintel, [floor + 2.5, floor + storey]);
}

// A hall in the south, and three rooms in the north. `doorways` are by wall.
function storeyAt(floor, doorways) {
  wall(floor, { z: 4 }, xs, doorways.north);
  wall(floor, { z: 29.5 }, xs, doorways.south);
  for (const x of [4, 43.5]) wall(floor, { x }, [4.5, 29.5]);
  wall(floor, { z: 16.5 }, [4.5, 43.5], [[9, 11], [23, 25], [37, 39]]);
  for (const x of [17, 30.5]) wall(floor, { x }, [4.5, 16.5], doorways.between);
  for (const x of [13, 19, 28, 34])
    for (const z of [20, 25]) box([x, x + 1.25], [floor, floor + storey - 0.25], [z, z + 1.25]);
  for (const [x, z] of [[7, 8], [12, 12], [21, 11], [26, 8], [34, 12], [39, 8]])
    box([x, x + 2.5], [floor, floor + 2], [z, z + 1]);
}

part("street");
box([0, 48], [-0.5, 0], [0, 40]);
for (const x of [12, 32]) box([x, x + 4], [0, 2], [33, 35]);

part("ground_floor");
storeyAt(0, { north: [[23, 25]], south: [[22, 26]], between: [[6, 8]] });

part("stairs");
for (const flight of flights)
  for (let i = 0; i < 14; i++)
    box(flight, [i * 0.25, (i + 1) * 0.25], [stairwell[0], stairwell[1] - i * 0.5]);

part("upper_floor");
const slab = [storey - 0.25, storey];
for (const beside of without([4.5, 43.5], flights)) box(beside, slab, [4.5, 29.5]);
for (const flight of flights)
  for (const beyond of without([4.5, 29.5], [stairwell])) box(flight, slab, beyond);
storeyAt(storey, {});
for (const x of [7, 40.75]) box([x, x + 0.25], [storey, storey + 1], stairwell);

print("tools/heist_bank.mjs");
