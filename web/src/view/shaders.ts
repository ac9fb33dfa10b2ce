import { channels, fieldColours, palette } from "../palette";
import { Cover, FieldMark, LABELS } from "../protocol";

const head = "#version 300 es\nprecision highp float;\n";

/** The map as one rectangle. */
export const terrainVertex = `${head}
uniform vec2 corner, extent, cells;
out vec2 cell;
void main() {
  vec2 unit = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  cell = unit * cells;
  gl_Position = vec4(corner + unit * extent, 0, 1);
}`;

/** A texel is its cell's colour, with an alpha of 1 if that is solid. */
const terrainLookup = `
uniform sampler2D terrain;
uniform vec2 cells;
uniform float cellPixels;
in vec2 cell;
out vec4 colour;
// Blended over one pixel at each edge: crisp up close, and with no flicker from afar.
vec4 material() {
  vec2 edge = floor(cell + 0.5);
  return texture(terrain, (edge + clamp((cell - edge) * max(cellPixels, 1.0), -0.5, 0.5)) / cells);
}`;

export const terrainFragment = `${head}${terrainLookup}
void main() {
  vec4 own = material();
  vec2 pixels = abs(cell - floor(cell + 0.5)) * cellPixels;
  float line = step(min(pixels.x, pixels.y), 0.5) * smoothstep(14.0, 40.0, cellPixels);
  colour = vec4(own.rgb + line * 0.03 * (1.0 - own.a), 1);
}`;

const tint = (name: keyof typeof fieldColours) => `vec3(${channels(fieldColours[name])})`;

/** Lies over the open ground. A texel is a sample as the server sends it, in two words. */
export const fieldFragment = `${head}${terrainLookup}
uniform highp usampler2D samples;
uniform vec2 firstSample; // in cells
uniform float sampleCells, cellMetres, contourMetres, farMetres;
void main() {
  vec2 at = (cell - firstSample) / sampleCells;
  ivec2 last = textureSize(samples, 0) - 1;
  // Only samples that have a distance are blended, so that shading runs right up to a wall.
  float reached = 0.0, unreached = 0.0, stale = 0.0, goal = 0.0, metres = 0.0;
  for (int corner = 0; corner < 4; corner++) {
    ivec2 side = ivec2(corner & 1, corner >> 1);
    uvec2 words = texelFetch(samples, clamp(ivec2(floor(at)) + side, ivec2(0), last), 0).xy;
    vec2 shares = mix(1.0 - fract(at), fract(at), vec2(side));
    float share = shares.x * shares.y + 1e-5;
    int mark = int(words.y >> 16 & 255u);
    reached += share * float(mark >= ${FieldMark.sound});
    unreached += share * float(mark == ${FieldMark.unreached});
    stale += share * float(mark == ${FieldMark.stale});
    goal += share * float(mark == ${FieldMark.goal});
    metres += share * uintBitsToFloat(words.x);
  }
  metres /= max(reached, 1e-9);
  float rise = max(length(vec2(dFdx(metres), dFdy(metres))), 1e-9); // a pixel
  float pixelsOff = abs(fract(metres / contourMetres + 0.5) - 0.5) * contourMetres / rise;
  // Lines fade where they would crowd, as across a thin wall, and where the blend is one-sided.
  float contour = clamp(1.1 - pixelsOff, 0.0, 1.0) * smoothstep(2.5, 6.0, contourMetres / rise) *
                  step(contourMetres * 0.5, metres) * step(0.3 * cellMetres / cellPixels, rise);
  if (stale > 0.0 && stale < reached) contour = 0.0; // old distances and new do not join up
  vec3 shade = mix(${tint("far")}, ${tint("near")}, exp2(-metres / farMetres));
  vec4 own = vec4(shade, 1) * 0.26;
  if (stale * 2.0 > reached) own = vec4(${tint("stale")}, 1) * 0.36;
  if (goal * 2.0 > reached) own = vec4(${tint("goal")}, 1) * 0.45;
  own = mix(own, vec4(mix(shade, vec3(1), 0.45), 1), contour * 0.55);
  float hatch = step(mod(gl_FragCoord.x + gl_FragCoord.y, 9.0), 1.5);
  if (unreached > reached) own = vec4(${tint("unreached")}, 1) * hatch * 0.3;
  bool isSampled = all(greaterThan(at, vec2(-1))) && all(lessThan(at, vec2(last + 1)));
  colour = isSampled && reached + unreached > 0.0 ? own * (1.0 - material().a) : vec4(0);
}`;

/** Members are points at every size, since software WebGL draws those far faster than triangles. */
export const memberVertex = `${head}
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 facing;
layout(location = 2) in vec2 labelAndRadius;
uniform vec2 centre, toClip;
uniform float largestPixels, leastPixels;
uniform vec3 palette[${palette.length}];
flat out vec3 tint;
flat out vec2 heading;
flat out float radius, opacity;
void main() {
  tint = palette[int(labelAndRadius.x) % ${palette.length}];
  int cover = int(labelAndRadius.x) / ${LABELS};
  opacity = cover == ${Cover.inView} ? 1.0 : 0.2;
  heading = facing;
  radius = max(labelAndRadius.y / 255.0 * largestPixels, leastPixels);
  gl_PointSize = radius * 2.0 + 1.0;
  gl_Position = cover == ${Cover.aboveCeiling} ? vec4(2, 2, 2, 1) : vec4((position - centre) * toClip, 0, 1);
}`;

export const memberFragment = `${head}
flat in vec3 tint;
flat in vec2 heading;
flat in float radius, opacity;
out vec4 colour;
void main() {
  vec2 at = (gl_PointCoord - 0.5) * (radius * 2.0 + 1.0);
  float cover = clamp(radius + 0.5 - length(at), 0.0, 1.0);
  // Up close, a dark arrowhead shows which way it faces.
  float ahead = dot(at, heading), aside = abs(at.x * heading.y - at.y * heading.x);
  float inside = min((radius * 0.95 - ahead) * 0.3 - aside * 0.95, ahead + radius * 0.25 + aside * 0.7);
  float arrow = clamp(inside + 0.5, 0.0, 1.0) * smoothstep(3.5, 5.0, radius);
  colour = vec4(tint * (1.0 - arrow * 0.78), 1) * cover * opacity;
}`;
