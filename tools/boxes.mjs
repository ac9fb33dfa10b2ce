// Writes a sample's level as an OBJ file of closed boxes.
const lines = [];

export function part(name) {
  lines.push(`o ${name}`);
}

// Each argument is a range. Corners are counted back from the last, and faces look outwards.
export function box(xs, ys, zs) {
  for (const z of zs) for (const y of ys) for (const x of xs) lines.push(`v ${x} ${y} ${z}`);
  for (const face of ["0231", "4576", "0154", "2673", "0462", "1375"])
    lines.push(`f ${[...face].map((corner) => corner - 8).join(" ")}`);
}

// What is left of a range once some gaps, in order, are cut from it.
export function without([from, to], gaps = []) {
  const ends = [from, ...gaps.flat(), to];
  return ends.flatMap((end, i) => (i % 2 || end >= ends[i + 1] ? [] : [[end, ends[i + 1]]]));
}

export function print(script) {
  console.log([`# Made by ${script}.`, ...lines].join("\n"));
}
