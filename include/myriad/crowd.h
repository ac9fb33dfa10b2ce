/* Moving many round bodies on the ground so that they neither stack nor enter walls.
 *
 * Bodies are sorted into cells as wide as all but a few giants, and each is pushed out of those it
 * overlaps. One that presses on another slides round it, and stops pressing, so pressure cannot
 * build up. Bodies that anticipate also turn and slow for those whom they would hit. */
#ifndef MYRIAD_CROWD_H
#define MYRIAD_CROWD_H

#include "myriad/terrain.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Scratch space. It carries nothing from one step to the next. */
typedef struct myr_crowd myr_crowd;

enum {
  MYR_MAX_BODY_GROUPS = 1024,
  MYR_MAX_GROUP_BODIES = 1 << 22,
  /* Contacts are exact while no cell holds more bodies than this, times the ratio of the largest
   * radius to the smallest, up to 32. Further bodies in a cell are pushed, but push nobody. */
  MYR_BODIES_PER_CELL = 24
};

typedef struct myr_crowd_def {
  uint32_t size;
  myr_allocator allocator;
  uint32_t capacity; /* bodies in all groups; default 1,024 */
  myr_simd simd;
  myr_jobs jobs;
  bool anticipates; /* reserves for myr_crowd_anticipate */
  float look_ahead; /* the widest gap across which a body heeds another, or three times both radii
                       if that is more; default 2.4 m */
  float horizon;    /* a collision further off than this is ignored; default 2 s */
} myr_crowd_def;

MYR_API void myr_crowd_def_init(myr_crowd_def *def, size_t size);
MYR_API myr_status myr_crowd_create(const myr_crowd_def *def, myr_crowd **crowd, myr_error *error);
MYR_API void myr_crowd_destroy(myr_crowd *crowd);

/* Bits of myr_bodies.touches. */
enum { MYR_TOUCHES_WALL = 1, MYR_TOUCHES_BODY = 2, MYR_TOUCHES_PACK = 4, MYR_HEEDS_BODY = 8 };

/* Columns of one group of bodies. None may overlap another. */
typedef struct myr_bodies {
  uint32_t size;
  uint32_t count;
  float *x, *z;
  const float *radius;    /* from 0.001 to 1,000 m */
  float *want_x, *want_z; /* the velocity that each would like */
  /* NULL, or tags: t for a body heading to a shared destination, and -t for one at rest there. The
   * first kind gets MYR_TOUCHES_PACK when it touches the second. 0 is neither. */
  const float *pack;
  float *vx, *vz;   /* the velocity that each had; keep it from step to step, starting at zero */
  uint8_t *touches; /* written */
  /* NULL, or written for those that touch a body: its group times MYR_MAX_GROUP_BODIES, plus its
   * row. */
  uint32_t *other;
  /* NULL, or not zero for those whose way is narrowed by walls. They queue behind others who go the
   * same way, where in the open they would pass them on the right. */
  const uint8_t *queues;
  bool ghosts; /* they meet walls but no bodies */
  bool frozen; /* they are in others' way and do not move; only `touches` is written, if given */
  bool anticipates; /* myr_crowd_anticipate changes their wishes, and they never press deep into
                       another */
  /* Who gives way: one that is neither frozen nor held, or else the lower priority, or else the
   * lighter. */
  int32_t priority;
  float mass;      /* kg; 0, the default, is 70 kg for each 0.3 m of radius */
  uint32_t layers; /* two bodies meet if they have a bit in common; default 1 */
  /* NULL, or heights, which a level needs. There they must start on a floor, and follow it. Bodies
   * that are more than 1.62 m apart in height, or 0.9 of a level's body_height, are on different
   * floors and do not meet. */
  float *y;
  /* NULL, or not zero for those who hold their ground. They do not move, whatever they wish, and
   * nobody gets between two of them whose gap is under nine tenths of its width. */
  const uint8_t *held;
  /* Each is NULL, or has a value for each body in place of the group's. */
  const int32_t *own_priority;
  const float *own_mass;
  const uint32_t *own_layers;
} myr_bodies;

MYR_API void myr_bodies_init(myr_bodies *bodies, size_t size);

/* Changes the wishes of the groups that anticipate, so as to miss the bodies that they would hit
 * and not swerve into a wall. It moves nothing: follow it with myr_crowd_step, or move them
 * yourself and set their velocities. Set the wishes afresh before each call. A frozen group's
 * velocities are heeded, if it has them. `touches` is MYR_HEEDS_BODY for those who gave way. */
MYR_API myr_status myr_crowd_anticipate(myr_crowd *crowd, const myr_bodies *groups,
                                        uint32_t group_count, const myr_terrain *terrain, float dt,
                                        myr_error *error);

/* Moves every group by `dt` seconds; a dt of 0 does nothing. `terrain` may be NULL. A body whose
 * centre is in a wall stays where it is. Any value that is not finite is an error. */
MYR_API myr_status myr_crowd_step(myr_crowd *crowd, const myr_bodies *groups, uint32_t group_count,
                                  const myr_terrain *terrain, float dt, myr_error *error);

/* Give the number of your tick before each step. It varies how positions are rounded, so that speed
 * and heading stay right where a step is as small as the gap between two floats: kilometres from
 * the origin, or with a tiny dt. Tick 0, the default, rounds to the nearest. */
MYR_API void myr_crowd_set_tick(myr_crowd *crowd, uint64_t tick);

/* How many bodies of the last call were beyond their cell's cap. */
MYR_API uint32_t myr_crowd_excess(const myr_crowd *crowd);

#ifdef __cplusplus
}
#endif
#endif
