/* Moving many round bodies on the ground so that they neither stack nor enter walls.
 *
 * Bodies are sorted into cells as wide as the largest, and each is pushed out of those it overlaps.
 * One that presses on another slides round it, and stops pressing, so pressure cannot build up. */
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
} myr_crowd_def;

MYR_API void myr_crowd_def_init(myr_crowd_def *def, size_t size);
MYR_API myr_status myr_crowd_create(const myr_crowd_def *def, myr_crowd **crowd, myr_error *error);
MYR_API void myr_crowd_destroy(myr_crowd *crowd);

/* Bits of myr_bodies.touches. */
enum { MYR_TOUCHES_WALL = 1, MYR_TOUCHES_BODY = 2, MYR_TOUCHES_PACK = 4 };

/* Columns of one group of bodies. None may overlap another. */
typedef struct myr_bodies {
  uint32_t size;
  uint32_t count;
  float *x, *z;
  const float *radius;          /* from 0.001 to 1,000 m */
  const float *want_x, *want_z; /* the velocity that each would like */
  /* NULL, or tags: t for a body heading to a shared destination, and -t for one at rest there. The
   * first kind gets MYR_TOUCHES_PACK when it touches the second. 0 is neither. */
  const float *pack;
  float *vx, *vz;   /* the velocity that each had; keep it from step to step, starting at zero */
  uint8_t *touches; /* written */
  /* NULL, or written for those that touch a body: its group times MYR_MAX_GROUP_BODIES, plus its
   * row. */
  uint32_t *other;
  bool ghosts; /* they meet walls but no bodies */
  bool frozen; /* they are in others' way and do not move; only `touches` is written, if given */
} myr_bodies;

MYR_API void myr_bodies_init(myr_bodies *bodies, size_t size);

/* Moves every group by `dt` seconds; a dt of 0 does nothing. `terrain` may be NULL. A body whose
 * centre is in a wall stays where it is. Any value that is not finite is an error. */
MYR_API myr_status myr_crowd_step(myr_crowd *crowd, const myr_bodies *groups, uint32_t group_count,
                                  const myr_terrain *terrain, float dt, myr_error *error);

/* How many bodies of the last step were beyond their cell's cap. */
MYR_API uint32_t myr_crowd_excess(const myr_crowd *crowd);

#ifdef __cplusplus
}
#endif
#endif
