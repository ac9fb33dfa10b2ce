/* Gaps: doors and corridors that are too narrow for two streams to pass each other. */
#ifndef MYR_CROWD_GAPS_H
#define MYR_CROWD_GAPS_H

#include "base/vec2.h"
#include "ground/ground.h"

/* Anything wider has room for lanes, and enough cells for a field to lay them out. */
static inline float myr_widest_gap(myr_ground ground, float radius) {
  return myr_max(radius * 16, myr_ground_grain(ground) * 2.5F);
}

enum { MYR_GAP_POINTS = 48 };

/* Plain data, with no padding. */
typedef struct myr_mouth {
  myr_vec2 outward;
  float room[2]; /* metres that a body can go to the left and right of `outward`, just outside */
} myr_mouth;

/* Plain data, with no padding. */
typedef struct myr_gap {
  myr_vec3 points[MYR_GAP_POINTS]; /* along its middle, from mouth 0 to mouth 1 */
  myr_vec3 waist;
  uint32_t last;       /* of those */
  float width, length; /* in metres; the width is at its narrowest */
  float radius;        /* of the body that it was measured for */
  myr_mouth mouths[2];
} myr_gap;

static inline myr_vec3 myr_mouth_point(const myr_gap *gap, uint32_t mouth) {
  return gap->points[mouth ? gap->last : 0];
}

/* The narrowest place on a short stretch of a body's way, before or behind it. */
typedef struct myr_waist {
  myr_vec3 middle;
  myr_vec2 along;
  float width; /* FLT_MAX where it is not narrow at all */
} myr_waist;

myr_waist myr_find_waist(myr_ground ground, myr_vec3 at, myr_vec2 way, float radius);

/* Whether one side of it is only a pillar. */
bool myr_has_way_round(myr_ground ground, myr_waist waist, float radius);

/* The way that somebody means to go from a place, or zero if that is not known. It is asked about
 * one place after another along that way. */
typedef struct myr_gap_guide {
  myr_vec2 (*way_from)(void *context, myr_vec3 at); /* may be NULL */
  void *context;
} myr_gap_guide;

/* Follows the walls both ways from a waist, until they open out. Mouth 0 is behind it. At a
 * junction it follows the guide that is going to that mouth. Returns the number of places that it
 * measured. */
uint32_t myr_trace_gap(myr_ground ground, myr_waist waist, float radius,
                       const myr_gap_guide guides[2], myr_gap *gap);

/* Whether the walls have been changed so that it is no longer narrow. */
bool myr_has_widened(myr_ground ground, const myr_gap *gap);

typedef struct myr_gap_place {

  myr_vec2 ways_out[2]; /* the way to walk from there, to each mouth */
} myr_gap_place;

/* Whether a point is between its mouths. */
bool myr_is_in_gap(const myr_gap *gap, myr_vec3 at, float storey, myr_gap_place *place);

#endif
