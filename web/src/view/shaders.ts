import { palette } from "../palette";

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

export const terrainFragment = `${head}
uniform sampler2D walls;
uniform vec2 cells;
uniform float cellPixels;
in vec2 cell;
out vec4 colour;
void main() {
  // Blended over one pixel at each edge: crisp up close, and with no flicker from afar.
  vec2 edge = floor(cell + 0.5);
  vec2 at = edge + clamp((cell - edge) * max(cellPixels, 1.0), -0.5, 0.5);
  float wall = texture(walls, at / cells).r;
  vec2 pixels = abs(cell - edge) * cellPixels;
  float line = step(min(pixels.x, pixels.y), 0.5) * smoothstep(14.0, 40.0, cellPixels);
  colour = vec4(mix(vec3(0.114, 0.133, 0.169) + line * 0.03, vec3(0.286, 0.322, 0.388), wall), 1);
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
flat out float radius;
void main() {
  tint = palette[int(labelAndRadius.x) % ${palette.length}];
  heading = facing;
  radius = max(labelAndRadius.y / 255.0 * largestPixels, leastPixels);
  gl_PointSize = radius * 2.0 + 1.0;
  gl_Position = vec4((position - centre) * toClip, 0, 1);
}`;

export const memberFragment = `${head}
flat in vec3 tint;
flat in vec2 heading;
flat in float radius;
out vec4 colour;
void main() {
  vec2 at = (gl_PointCoord - 0.5) * (radius * 2.0 + 1.0);
  float cover = clamp(radius + 0.5 - length(at), 0.0, 1.0);
  // Up close, a dark arrowhead shows which way it faces.
  float ahead = dot(at, heading), aside = abs(at.x * heading.y - at.y * heading.x);
  float inside = min((radius * 0.95 - ahead) * 0.3 - aside * 0.95, ahead + radius * 0.25 + aside * 0.7);
  float arrow = clamp(inside + 0.5, 0.0, 1.0) * smoothstep(3.5, 5.0, radius);
  colour = vec4(tint * (1.0 - arrow * 0.78), 1) * cover;
}`;
