// The 3D view's shaders. Those of solids and birds serve for the sun's shadow map too.

import { Part } from "./bird_mesh";
import { Phase, WALKER_HEIGHT } from "./protocol";

export const common = `#version 300 es
precision highp float;
uniform vec3 eye, right, up, forward;
uniform vec2 viewport; // CSS pixels
uniform float focal, near;
uniform vec3 sunRight, sunUp, toSun, shadowCentre;
uniform float shadowReach, shadowTexel; // metres
uniform float isShadowPass, hazeMetres;
uniform float ceiling; // what is above it is hidden

const vec3 HAZE = vec3(0.36, 0.43, 0.53);

vec3 inSunlight(vec3 point) {
  vec3 offset = point - shadowCentre;
  return vec3(dot(offset, sunRight), dot(offset, sunUp), dot(offset, -toSun) / 4.0) / shadowReach;
}

// The far plane is at infinity.
vec4 toClip(vec3 point) {
  if (isShadowPass > 0.0) return vec4(inSunlight(point), 1);
  vec3 offset = point - eye;
  float depth = dot(offset, forward);
  return vec4(vec2(dot(offset, right), dot(offset, up)) * 2.0 * focal / viewport, depth - 2.0 * near, depth);
}

// Zero for the sun, so that what is drawn larger than life casts its true shadow.
float metresAPixel(vec3 point) {
  return isShadowPass > 0.0 ? 0.0 : max(dot(point - eye, forward), near) / focal;
}
`;

export const lighting = `${common}
uniform highp sampler2DShadow shadows;
out vec4 pixel;

float sunshine(vec3 point, vec3 normal) {
  vec3 place = inSunlight(point + (normal * 2.0 + toSun) * shadowTexel);
  float edge = smoothstep(0.85, 1.0, max(max(abs(place.x), abs(place.y)), abs(place.z)));
  place = place * 0.5 + 0.5;
  vec2 aside = vec2(0.25, -0.25) * shadowTexel / shadowReach;
  float light = texture(shadows, place + vec3(aside.xx, 0)) + texture(shadows, place + vec3(aside.xy, 0)) +
                texture(shadows, place + vec3(aside.yx, 0)) + texture(shadows, place + vec3(aside.yy, 0));
  return mix(light / 4.0, 1.0, edge) * max(dot(normal, toSun), 0.0);
}

vec3 lit(vec3 colour, vec3 point, vec3 normal) {
  vec3 sky = mix(vec3(0.46, 0.44, 0.44), vec3(0.56, 0.62, 0.72), normal.y * 0.5 + 0.5);
  sky += 0.07 * normal.x + 0.04 * normal.z; // so that walls in the shade differ
  return colour * (sky + vec3(0.68, 0.58, 0.42) * sunshine(point, normal));
}

vec3 hazed(vec3 colour, vec3 point) {
  float far = distance(point, eye) / hazeMetres;
  return mix(HAZE, colour, exp(-far * far));
}
`;

export const depthOnlyFragment = `#version 300 es
void main() {}`;

/** One triangle over the whole view. */
export const backdropVertex = `${common}
out vec3 ray;
void main() {
  vec2 clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  vec2 pixels = clip * viewport / 2.0;
  ray = forward + (right * pixels.x + up * pixels.y) / focal;
  gl_Position = vec4(clip, 0, 1);
}`;

/** The sky and the ground. A ground that is not an obstacle hides nothing. */
export const backdropFragment = `${lighting}
uniform float groundHeight, isGroundSolid, hasLevel;
uniform vec2 mapLow, mapHigh;
in vec3 ray;

float gridLine(vec2 place, float spacing) {
  vec2 blur = fwidth(place) / spacing;
  vec2 pixels = abs(fract(place / spacing - 0.5) - 0.5) / blur;
  return (1.0 - min(min(pixels.x, pixels.y), 1.0)) * (1.0 - smoothstep(0.02, 0.15, max(blur.x, blur.y)));
}

void main() {
  float depth = (groundHeight - eye.y) / ray.y;
  vec3 point = eye + ray * depth;
  float grid = max(gridLine(point.xz, 10.0), gridLine(point.xz, 1.0) * 0.5);
  gl_FragDepth = 1.0;
  if (ray.y >= 0.0 || depth <= 0.0) {
    pixel = vec4(mix(HAZE, vec3(0.11, 0.17, 0.3), smoothstep(0.0, 0.5, normalize(ray).y)), 1);
    return;
  }
  bool isOnMap = all(greaterThan(point.xz, mapLow)) && all(lessThan(point.xz, mapHigh));
  vec3 colour = isOnMap ? vec3(0.26, 0.32, 0.27) + grid * 0.04 : vec3(0.2, 0.25, 0.23);
  if (hasLevel > 0.0) colour = vec3(0.12, 0.135, 0.17);
  pixel = vec4(hazed(lit(colour, point, vec3(0, 1, 0)), point), 1);
  if (isGroundSolid > 0.0) gl_FragDepth = 1.0 - near / depth;
}`;

export const solidVertex = `${common}
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 outward;
layout(location = 2) in vec4 centreAndRadius;
layout(location = 3) in vec3 xAxis;
layout(location = 4) in vec3 yAxis;
layout(location = 5) in vec3 extent;
layout(location = 6) in vec3 sideColour;
layout(location = 7) in vec3 topColour;
out vec3 point, normal, colour;
void main() {
  mat3 axes = mat3(xAxis, yAxis, cross(xAxis, yAxis));
  normal = axes * outward;
  point = centreAndRadius.xyz + axes * (corner * extent);
  // A wire stays a pixel wide, however far it is.
  float least = centreAndRadius.w > 0.0 ? 0.5 * metresAPixel(point) : 0.0;
  point += normal * max(centreAndRadius.w, least);
  colour = normal.y > 0.3 ? topColour : sideColour;
  gl_Position = centreAndRadius.y > ceiling ? vec4(2, 2, 2, 1) : toClip(point);
}`;

export const solidFragment = `${lighting}
in vec3 point, normal, colour;
void main() {
  pixel = vec4(hazed(lit(colour, point, normalize(normal)), point), 1);
}`;

export const birdVertex = `${common}
layout(location = 0) in vec3 flying;
layout(location = 1) in vec3 resting;
layout(location = 2) in vec2 partAndShade;
layout(location = 3) in vec4 positionAndRadius;
layout(location = 4) in vec4 headingAndBeat;
layout(location = 5) in vec4 backAndEffort;
layout(location = 6) in vec4 labelTierPhaseSlot;
layout(location = 7) in vec3 plumage;
uniform vec2 nudge; // pixels, for the outline
out vec3 point, colour;

const float SHOULDER = 0.3, WRIST = 1.3, LEAST_PIXELS = 2.0;

// The hand lags behind the arm, which makes the stroke a wave. With no effort the wings glide.
vec3 beaten(vec3 vertex, float beat, float effort) {
  float turn = beat * 6.2832, swing = 0.95 * sqrt(effort);
  float arm = 0.18 + swing * cos(turn), hand = arm - 0.2 + swing * 0.6 * sin(turn);
  float span = abs(vertex.x);
  vec2 bent = vec2(cos(arm), sin(arm)) * (min(span, WRIST) - SHOULDER) +
              vec2(cos(hand), sin(hand)) * max(span - WRIST, 0.0);
  return vec3(sign(vertex.x) * (SHOULDER + bent.x), vertex.y + bent.y, vertex.z);
}

void main() {
  int part = int(partAndShade.x), phase = int(labelTierPhaseSlot.z);
  float effort = backAndEffort.w;
  vec3 vertex = part == ${Part.wing} ? beaten(flying, headingAndBeat.w, effort) : flying;
  if (part == ${Part.tail} && phase == ${Phase.landing} && vertex.z < -1.5) vertex.x *= 1.0 + effort;
  // Effort dies away after touchdown and builds at take-off, so it times the folding too.
  if (phase >= ${Phase.resting}) vertex = mix(resting, vertex, smoothstep(0.02, 0.5, effort));
  vec3 centre = positionAndRadius.xyz, heading = headingAndBeat.xyz, back = backAndEffort.xyz;
  float size = max(positionAndRadius.w, LEAST_PIXELS * metresAPixel(centre));
  if (phase == ${Phase.walks} || centre.y > ceiling) size = 0.0;
  point = centre + mat3(cross(heading, back), back, heading) * vertex * size;
  colour = part == ${Part.beak} ? vec3(1, 0.8, 0.45) : part == ${Part.eye} ? vec3(0.03) : plumage * partAndShade.y;
  gl_Position = toClip(point);
  gl_Position.xy += nudge * 2.0 / viewport * gl_Position.w;
}`;

/** Its colour is information, so some of it shows even in shadow. */
export const birdFragment = `${lighting}
in vec3 point, colour;
void main() {
  vec3 normal = normalize(cross(dFdx(point - eye), dFdy(point - eye)));
  pixel = vec4(mix(lit(colour, point, normal), colour * 1.15, 0.4), 1);
}`;

/** A capsule, painted on a rectangle that faces the eye, since a crowd of meshes would be too slow. */
export const walkerVertex = `${common}
layout(location = 0) in vec4 positionAndRadius;
layout(location = 1) in vec4 headingAndBeat;
layout(location = 3) in vec4 labelTierPhaseSlot;
layout(location = 4) in vec3 tint;
out vec3 place; // in radii across and along it, and the length of its straight part
flat out vec3 across, along, towards, heading, colour, middle;
void main() {
  vec3 feet = positionAndRadius.xyz;
  float radius = max(positionAndRadius.w, 1.2 * metresAPixel(feet));
  if (int(labelTierPhaseSlot.z) != ${Phase.walks} || feet.y > ceiling + 0.1) radius = 0.0;
  float straight = positionAndRadius.w * ${WALKER_HEIGHT - 2}.0, isTop = float(gl_VertexID >> 1);
  middle = feet + vec3(0, radius + straight / 2.0, 0);
  towards = isShadowPass > 0.0 ? toSun : normalize(eye - middle);
  across = normalize(cross(vec3(0, 1, 0), towards) + right * 1e-4);
  along = cross(towards, across);
  place.z = straight * along.y / max(radius, 1e-9);
  place.xy = vec2(float(gl_VertexID & 1) * 2.0 - 1.0, mix(-1.0, place.z + 1.0, isTop));
  heading = headingAndBeat.xyz;
  colour = tint;
  vec3 corner = across * place.x + along * (isTop * 2.0 - 1.0) + towards * (isShadowPass > 0.0 ? -1.0 : 0.8);
  gl_Position = toClip(feet + vec3(0, radius + straight * isTop, 0) + corner * radius);
}`;

const walkerOutline = `
in vec3 place;
vec2 fromAxis() {
  vec2 offset = vec2(place.x, place.y - clamp(place.y, 0.0, place.z));
  if (dot(offset, offset) > 1.0) discard;
  return offset;
}`;

export const walkerShadowFragment = `#version 300 es
precision highp float;${walkerOutline}
void main() {
  fromAxis();
}`;

/** A dark visor shows which way it faces. */
export const walkerFragment = `${lighting}${walkerOutline}
flat in vec3 across, along, towards, heading, colour, middle;
void main() {
  vec2 offset = fromAxis();
  vec3 normal = across * offset.x + along * offset.y + towards * sqrt(1.0 - dot(offset, offset));
  vec2 head = vec2(place.x, place.y - place.z);
  vec3 face = across * head.x + along * head.y + towards * sqrt(max(1.0 - dot(head, head), 0.0));
  bool isVisor = dot(head, head) < 1.0 && dot(face, heading) > 0.6 && abs(face.y - 0.35) < 0.18;
  vec3 own = isVisor ? colour * 0.3 : colour;
  pixel = vec4(mix(lit(own, middle, normal), own, 0.3), 1);
}`;

/** A ribbon that faces the eye, since WebGL's own lines are too thin on a dense screen. */
export const curveVertex = `${common}
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
uniform vec2 pixels; // the least and the most that it is wide
uniform float forwards; // metres, so that the surface that it lies on does not hide it
void main() {
  vec3 point = gl_VertexID < 2 ? from : to;
  point += normalize(eye - point) * forwards;
  vec3 aside = cross(to - from, point - eye);
  // It thins with distance, or a flock's curves would hide the flock.
  float width = clamp(0.03, pixels.x * metresAPixel(point), pixels.y * metresAPixel(point));
  aside *= (float(gl_VertexID & 1) - 0.5) * width / max(length(aside), 1e-9);
  gl_Position = max(from.y, to.y) > ceiling ? vec4(2, 2, 2, 1) : toClip(point + aside);
}`;

export const plainFragment = `#version 300 es
precision highp float;
uniform vec3 colour;
out vec4 pixel;
void main() {
  pixel = vec4(colour, 1);
}`;

export const perchVertex = `${common}
layout(location = 0) in vec4 positionAndLease;
uniform vec3 leaseColours[4];
uniform float pixelRatio;
out vec3 colour;
void main() {
  vec3 position = positionAndLease.xyz;
  float metres = metresAPixel(position);
  // Reserved and departing are brief, and are drawn larger to catch the eye.
  float pixels = clamp(0.14 / metres, 2.2, 8.0) * (int(positionAndLease.w) % 2 == 1 ? 1.5 : 1.0);
  colour = leaseColours[int(positionAndLease.w)];
  gl_PointSize = pixels * pixelRatio;
  // Brought forward, or its own surface would hide half of it.
  gl_Position = toClip(position + normalize(eye - position) * (pixels * metres + 0.02));
}`;

export const perchFragment = `#version 300 es
precision highp float;
in vec3 colour;
out vec4 pixel;
void main() {
  float outwards = length(gl_PointCoord - 0.5) * 2.0;
  if (outwards > 1.0) discard;
  pixel = vec4(colour * (1.0 - 0.6 * smoothstep(0.65, 0.95, outwards)), 1);
}`;
