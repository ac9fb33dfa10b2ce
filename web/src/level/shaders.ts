// The shaders of a level's boxes, and of a field's arrows on its floors.

import { common, lighting } from "../air/shaders";
import { channels, fieldColours, levelColours } from "../palette";
import { FieldMark } from "../protocol";

const tint = (colour: string) => `vec3(${channels(colour)})`;

/** A box has a seventh face, which closes it where the ceiling cuts it. */
export const CAP = 6;

export const boxVertex = `${common}
layout(location = 0) in vec4 cornerAndFace; // x and z from -1 to 1, and y from 0 to 1
layout(location = 1) in vec3 outward;
layout(location = 2) in vec4 area;
layout(location = 3) in vec3 top;
layout(location = 4) in vec3 bottom;
layout(location = 5) in vec3 tint;
centroid out vec3 point; // or a face that is seen edge on would look up a floor far away
out vec2 margins; // a pixel is drawn where neither is negative
flat out vec3 normal, colour;
flat out float isCap;
void main() {
  vec2 reach = (area.zw - area.xy) / 2.0, offset = cornerAndFace.xz * reach;
  float high = top.x + dot(top.yz, offset), low = min(bottom.x + dot(bottom.yz, offset), high);
  isCap = float(int(cornerAndFace.w) == ${CAP});
  point.xz = mix(area.xy, area.zw, cornerAndFace.xz * 0.5 + 0.5);
  point.y = isCap > 0.0 ? ceiling : mix(low, high, cornerAndFace.y);
  margins = isCap > 0.0 ? vec2(high - ceiling, ceiling - low) : vec2(ceiling - point.y, 1);
  normal = outward.y > 0.0 && isCap == 0.0 ? normalize(vec3(-top.y, 1, -top.z)) : outward;
  colour = tint;
  bool isGone = bottom.x - dot(abs(bottom.yz), reach) > ceiling ||
                (isCap > 0.0 && top.x + dot(abs(top.yz), reach) <= ceiling);
  gl_Position = isGone ? vec4(2, 2, 2, 1) : toClip(point);
}`;

export const boxShadowFragment = `#version 300 es
precision highp float;
in vec2 margins;
void main() {
  if (min(margins.x, margins.y) < 0.0) discard;
}`;

/** Floors are painted by looking them up, so an edit or an overlay needs no new boxes. */
export const boxFragment = `${lighting}
uniform highp usampler2D firstFloors, floorWords, floorPaint; // lists, wrapped into rows
uniform vec3 levelCorner;
uniform vec2 columns;
uniform float cellSize, heightUnit, floorReach, tolerance, levelHeight, hasFloors;
centroid in vec3 point;
in vec2 margins;
flat in vec3 normal, colour;
flat in float isCap;

uint item(highp usampler2D list, uint nth) {
  uint width = uint(textureSize(list, 0).x);
  return texelFetch(list, ivec2(nth % width, nth / width), 0).x;
}

void main() {
  if (min(margins.x, margins.y) < 0.0) discard;
  vec3 own = colour, facing = normal, sunlit = point, inside = point - levelCorner;
  if (isCap > 0.0) own = hasFloors > 0.0 ? ${tint(levelColours.cut)} : colour;
  else if (hasFloors > 0.0) {
    // The riser of a stair goes with the floor above it, so that a slope has no stripes.
    vec2 place = inside.xz / cellSize - normal.xz * (normal.y > 0.0 ? 0.0 : 0.5);
    uvec2 cell = uvec2(clamp(place, vec2(0), columns - 1.0));
    uint column = cell.y * uint(columns.x) + cell.x, end = item(firstFloors, column + 1u);
    for (uint nth = item(firstFloors, column); nth < end && normal.y >= 0.0; nth++) {
      uint word = item(floorWords, nth);
      float gap = abs(float(word & 0xffffu) * heightUnit - inside.y);
      if (gap > floorReach) continue;
      uint paint = item(floorPaint, nth);
      vec2 slope = vec2(int(word << 8) >> 24, int(word) >> 24) / 32.0;
      own = vec3(paint & 255u, paint >> 8 & 255u, paint >> 16 & 255u) / 255.0;
      own *= 0.78 + 0.55 * inside.y / levelHeight;
      if (normal.y == 0.0 && gap > tolerance * 2.0) continue;
      // Lit as the floor itself is, and not by the slight steps from one box to the next.
      facing = normalize(vec3(-slope.x, 1, -slope.y));
      sunlit.y += tolerance * 2.0;
    }
  }
  pixel = vec4(hazed(lit(own, sunlit, facing), point), 1);
}`;

/** An arrowhead that lies on the floor, or a diamond where the field gives no direction. */
export const arrowVertex = `${common}
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 direction;
layout(location = 2) in vec2 metresAndMark;
uniform float spacing, farMetres;
out vec3 colour;
void main() {
  const vec2 head[4] = vec2[](vec2(-0.3, 0.26), vec2(-0.12, 0), vec2(0.4, 0), vec2(-0.3, -0.26));
  const vec2 diamond[4] = vec2[](vec2(0, 1), vec2(-1, 0), vec2(1, 0), vec2(0, -1));
  int mark = int(metresAndMark.y);
  bool leads = mark != ${FieldMark.goal} && dot(direction, direction) > 0.0;
  vec2 offset = leads ? mat2(direction, -direction.y, direction.x) * head[gl_VertexID]
                      : diamond[gl_VertexID] * (mark == ${FieldMark.goal} ? 0.35 : 0.12);
  vec3 point = position + vec3(offset.x, 0, offset.y) * spacing * 0.7;
  colour = mix(${tint(fieldColours.far)} * 0.7 + 0.32, ${tint(fieldColours.near)} , exp2(-metresAndMark.x / farMetres));
  if (mark == ${FieldMark.goal}) colour = ${tint(fieldColours.goal)};
  if (mark == ${FieldMark.stale}) colour = ${tint(fieldColours.stale)};
  if (mark == ${FieldMark.dig}) colour = ${tint(fieldColours.dig)};
  if (mark == ${FieldMark.unreached}) colour = ${tint(fieldColours.unreached)};
  // Brought forward, or a slope would hide half of it.
  gl_Position = toClip(point + normalize(eye - point) * (min(spacing * 0.5, 1.0) + 0.15));
}`;

export const arrowFragment = `#version 300 es
precision highp float;
in vec3 colour;
out vec4 pixel;
void main() {
  pixel = vec4(colour, 1);
}`;
