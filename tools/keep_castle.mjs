// Writes the castle of samples/keep: node tools/keep_castle.mjs > samples/keep/castle.obj
// It is all closed boxes, in metres. x runs east and z south, and the gate faces south.
import { box, part, print, without } from "./boxes.mjs";

const storey = 6;
const slab = 0.5;
const rise = 0.25; // of a stair, whose tread is one cell of the scene
const tread = 0.5;

// Calls `build(place, range, side)` for each side of a rectangle. `place(range, ys)` makes a box there.
function eachSide([x0, x1], [z0, z1], thickness, build) {
  const alongX = (zs) => (range, ys) => box(range, ys, zs);
  const alongZ = (xs) => (range, ys) => box(xs, ys, range);
  build(alongX([z0, z0 + thickness]), [x0, x1], "north");
  build(alongX([z1 - thickness, z1]), [x0, x1], "south");
  build(alongZ([x0, x0 + thickness]), [z0 + thickness, z1 - thickness], "west");
  build(alongZ([x1 - thickness, x1]), [z0 + thickness, z1 - thickness], "east");
}

// One storey of them. `doorways` has the ranges on each side.
function walls(xs, zs, floor, thickness, doorways = {}) {
  eachSide(xs, zs, thickness, (place, range, side) => {
    for (const wall of without(range, doorways[side])) place(wall, [floor, floor + storey]);
    for (const lintel of doorways[side] ?? []) place(lintel, [floor + 4.5, floor + storey]);
  });
}

function battlements(xs, zs, floor, gaps = {}) {
  eachSide(xs, zs, 0.5, (place, range, side) => {
    for (const [from, to] of without(range, gaps[side])) {
      place([from, to], [floor, floor + 1]);
      for (let at = from + 1; at + 3 <= to; at += 6) place([at, at + 3], [floor + 1, floor + 2]);
    }
  });
}

// A flight that climbs one storey northwards, from a z of `foot`.
function stairs(xs, floor, foot) {
  const steps = storey / rise;
  for (let i = 0; i < steps; i++)
    box(xs, [floor + i * rise, floor + (i + 1) * rise], [foot - steps * tread, foot - i * tread]);
}

function floorWithStairwell(xs, zs, height, wellXs, wellZs) {
  const ys = [height - slab, height];
  for (const beside of without(xs, [wellXs])) box(beside, ys, zs);
  for (const beyond of without(zs, [wellZs])) box(wellXs, ys, beyond);
}

// It runs along x, or else along z.
function bridge(xs, zs, isAlongX) {
  box(xs, [storey - slab, storey], zs);
  const [from, to] = isAlongX ? zs : xs;
  for (const edge of without([from, to], [[from + 0.5, to - 0.5]]))
    box(isAlongX ? xs : edge, [storey, storey + 1], isAlongX ? edge : zs);
}

const street = [92, 108];

part("field");
box([0, 200], [-1, 0], [0, 200]);

// Its top is a walk all the way round. A ladder can stand at each gap in the battlements.
part("curtain_wall");
const ladderGap = (middle) => [middle - 2, middle + 2];
walls([50, 150], [20, 120], 0, 6, { south: [street] });
battlements([50, 150], [20, 120], storey, {
  south: [68, 80, 120, 132].map(ladderGap),
  west: [70, 90].map(ladderGap),
  east: [70, 90].map(ladderGap),
});

part("towers");
for (const x of [44, 150]) for (const z of [14, 120]) box([x, x + 6], [0, 11], [z, z + 6]);
for (const x of [86, 108]) box([x, x + 6], [0, 10], [120, 124]);

// The way over the roofs: up the barracks' stairs or along the west wall, across the street, and
// from the hall into the keep's middle floor.
part("barracks");
box([66, 92], [0, storey], [76, 96]);
stairs([70, 82], 0, 108);
bridge([56, 66], [80, 90], true);
battlements([66, 92], [76, 96], storey, { south: [[70, 82]], west: [[80, 90]], east: [[80, 92]] });

part("bridge");
bridge(street, [80, 92], true);

part("hall");
box([108, 134], [0, storey], [76, 96]);
battlements([108, 134], [76, 96], storey, { west: [[80, 92]], north: [[112, 124]] });
bridge([112, 124], [70, 76], false);

// Both flights are as wide as the street and in line with it, since a horde thins to a few files
// at every hairpin.
part("keep");
const keep = { xs: [70, 130], zs: [28, 70] };
const inside = { xs: [72, 128], zs: [30, 68] };
walls(keep.xs, keep.zs, 0, 2, { south: [street] });
stairs(street, 0, 66);
floorWithStairwell(inside.xs, inside.zs, storey, street, [54, 66]);
const postern = [78, 82];
bridge(postern, [26, 28], false);
walls(keep.xs, keep.zs, storey, 2, { north: [postern], south: [[112, 124]] });
stairs(street, storey, 48);
floorWithStairwell(inside.xs, inside.zs, 2 * storey, street, [36, 48]);
battlements(keep.xs, keep.zs, 2 * storey);

print("tools/keep_castle.mjs");
