/* Flow fields: the cheapest way to some goals from every cell of a terrain, for any number of
 * bodies to follow. Directions are at any angle.
 *
 * A field is built, and repaired after edits, in slices. It can be followed all the while: a cell
 * keeps its old direction until it has a new one. */
#ifndef MYRIAD_FLOW_H
#define MYRIAD_FLOW_H

#include "myriad/terrain.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_flow myr_flow;

typedef struct myr_flow_def {
  uint32_t size;
  myr_allocator allocator;
  const myr_terrain *terrain; /* not copied: it must outlive the field */
  float radius;               /* of the bodies; see myr_terrain_add_body */
  bool digs;                  /* solids that can be broken are passed, at their cost */
  uint32_t goal_capacity;     /* default 16 */
  uint32_t unused;            /* padding, which a program need not set */
  uint32_t keys;              /* that the bodies hold, for links and doors */
} myr_flow_def;

MYR_API void myr_flow_def_init(myr_flow_def *def, size_t size);
/* It takes 9 bytes a cell, and starts with no goals. */
MYR_API myr_status myr_flow_create(const myr_flow_def *def, myr_flow **flow, myr_error *error);
MYR_API void myr_flow_destroy(myr_flow *flow);

/* Wherever a body fits in `area`, or within `within` of it along a clear line. Only where the area
 * is in a wall does that reach through walls. For a point, x0 = x1 and z0 = z1. */
typedef struct myr_flow_goal {
  myr_area area;
  float within;
} myr_flow_goal;

/* Replaces the goals. Every cell of `material` is one too, even a solid one, unless that is
 * MYR_NONE. A build under way is finished first, so a goal may move on every tick. */
MYR_API myr_status myr_flow_set_goals(myr_flow *flow, const myr_flow_goal *goals, uint32_t count,
                                      myr_material material, myr_error *error);

/* On a level, keeps the goals' areas to the floor at that height. NULL, as at first, is every
 * floor. */
MYR_API myr_status myr_flow_set_goal_height(myr_flow *flow, const float *height, myr_error *error);

/* Works on at most about `*budget` cells, and subtracts those that it did. Gives MYR_OK once the
 * field is true to its goals and its terrain, and until then MYR_PENDING. It is then the same, bit
 * for bit, however it was sliced and whatever edits led there. */
MYR_API myr_status myr_flow_advance(myr_flow *flow, uint32_t *budget);

typedef struct myr_flow_sample {
  myr_vec3 direction; /* a unit vector, or zero at a goal */
  float distance;     /* metres times cost, from the middle of the cell; 0 at a goal */
  bool must_dig;      /* the next cell that way is solid */
} myr_flow_sample;

/* Gives MYR_PENDING where the field has not come yet, and MYR_UNREACHABLE where it never will. Any
 * number of threads may sample at once. */
MYR_API myr_status myr_flow_at(const myr_flow *flow, myr_vec3 position, myr_flow_sample *sample);

/* Whether the way from there leads at once over a link, or through a door by its key. If so, `link`
 * gets the link, or MYR_NONE for a door, and `end` gets where the body comes out. */
MYR_API bool myr_flow_crossing_at(const myr_flow *flow, myr_vec3 position, uint32_t *link,
                                  myr_vec3 *end);

/* The directions alone, for `count` bodies; zero where there is none. */
MYR_API void myr_flow_directions(const myr_flow *flow, const float *x, const float *z,
                                 uint32_t count, float *direction_x, float *direction_z);
/* The same on a level, where each body stands on the floor at `y`. */
MYR_API void myr_flow_directions_at(const myr_flow *flow, const float *x, const float *y,
                                    const float *z, uint32_t count, float *direction_x,
                                    float *direction_z);

#ifdef __cplusplus
}
#endif
#endif
