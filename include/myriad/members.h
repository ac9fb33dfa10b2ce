/* A population's columns, and what a game's task can do with the members that it is given. */
#ifndef MYRIAD_MEMBERS_H
#define MYRIAD_MEMBERS_H

#include "myriad/perch.h"
#include "myriad/task.h"
#include "myriad/terrain.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_world myr_world;

/* All zeros means none. */
typedef struct myr_population_id {
  uint32_t world, index, generation;
} myr_population_id;

typedef enum myr_perch_phase {
  MYR_PERCH_ROAMING,
  MYR_PERCH_SEARCHING,
  MYR_PERCH_HEADING, /* from here on it holds a perch; it is lining up, or walking there */
  MYR_PERCH_LANDING,
  MYR_PERCH_RESTING,
  MYR_PERCH_LEAVING
} myr_perch_phase;

/* Why a member's latest `perch` task failed, or it lost its perch. */
typedef enum myr_perch_failure {
  MYR_PERCH_NO_FAILURE,
  MYR_PERCH_NONE_FREE,
  MYR_PERCH_BLOCKED,
  MYR_PERCH_LOST, /* it was removed, or moved too near another that is held */
  MYR_PERCH_LAPSED,
  MYR_PERCH_TOO_FAR /* from every focus */
} myr_perch_failure;

/* "blocked", "lost" and so on; NULL past the last. */
MYR_API const char *myr_perch_failure_name(myr_perch_failure failure);

typedef struct myr_pose {
  myr_attitude attitude;
  float wing_beat;   /* the phase, from 0 to 1 */
  float effort;      /* from 0, for gliding or folded wings, to 1 */
  uint32_t has_legs; /* whether its `legs` hold: in the near tier, and by its perch */
} myr_pose;

/* The live members are rows 0 to count - 1. The pointers last as long as the population, but any
 * tick may move members between rows: keep a myr_subject, and ask myr_member_row. */
typedef struct myr_members {
  myr_world *world;
  myr_population_id population;
  uint32_t count;
  const float *x, *y, *z;
  const float *vx, *vz;             /* how it moved in the last tick */
  const float *want_x, *want_z;     /* the velocity that it asked for */
  const float *facing_x, *facing_z; /* a unit vector */
  const float *radius, *speed, *sight, *hearing;
  void *const *columns; /* the game's, in the order declared; the game may write these */
  const uint8_t *tiers; /* myr_tier */

  /* NULL unless it takes perches or flies: */
  const uint8_t *perch_phases; /* myr_perch_phase */
  const uint32_t *perches;     /* the number of the one held, or MYR_NONE */

  /* NULL unless it flies: */
  const float *vy;
  const myr_pose *poses;
  const myr_leg *legs;            /* two a row, the left first */
  const myr_approach *approaches; /* for those who are landing */

  /* For drawing it: */
  const float *heading; /* radians from +x towards +z, from -pi to pi; steady even in a crush */
  const float *gait;    /* the phase of its walk, from 0 to 1, which goes round once in 5 radii */
} myr_members;

/* Who is in a row. */
MYR_API myr_subject myr_members_subject(const myr_members *members, uint32_t row);

/* ---- For the callbacks of tasks that run in a world. `index` counts along the batch. ---- */

MYR_API const myr_members *myr_task_members(const myr_task_batch *batch);

/* A value in [0, 1), fixed by the seed, the member, the tick, the node and `draw`. */
MYR_API float myr_task_random(const myr_task_batch *batch, uint32_t index, uint32_t draw);

/* Calls myr_world_fail, and gives the whole batch the result MYR_FAILED. */
MYR_API void myr_task_fail(const myr_task_batch *batch, const char *message);

/* Bits of myr_walk.flags. */
enum {
  MYR_WALK_FLAG_DIRECT = 1, /* straight at it, with no route */
  MYR_WALK_FLAG_PACK = 2,   /* also arrive on meeting those who rest there */
  MYR_WALK_FLAG_CASUAL = 4, /* give up on a long detour, or after two seconds without progress */
  /* Unless some task of the population needs MYR_CAPABILITY_FIELDS, the first of these takes a
     path, and the second fails: */
  MYR_WALK_FLAG_FIELD = 8, /* by a flow field, shared by all who go there */
  MYR_WALK_FLAG_TO_MATERIAL =
      16,                       /* by a field to the nearest cell of `material`, in place of `to` */
  MYR_WALK_FLAG_NO_DIGGING = 32 /* on a field, even if the population has a dig_rate */
};

typedef struct myr_walk {
  myr_vec3 to;
  float within;
  uint32_t flags;
  myr_material material;
} myr_walk;

/* Walks a member somewhere. Call it at every step of the task: `walk->to` may move, and a NULL
 * `walk` carries on as before (or fails, if no walk is under way). An unknown flag fails too. The
 * member stops by itself when the task ends. */
MYR_API myr_result myr_task_walk(const myr_task_batch *batch, uint32_t index, const myr_walk *walk);

/* How a member's latest walk is going, or how it ended. */
typedef enum myr_walk_status {
  MYR_WALK_NONE, /* it was told to stop, or never to go */
  MYR_WALK_MOVING,
  MYR_WALK_WAITING, /* for a route or a field */
  MYR_WALK_ARRIVED,
  MYR_WALK_UNREACHABLE,
  MYR_WALK_STUCK,
  MYR_WALK_NO_DESTINATION, /* the point was unset, or not finite */
  MYR_WALK_HELD_UP         /* it is under way, and has got no further for a second, as in a queue */
} myr_walk_status;

/* "moving", "stuck" and so on; NULL past the last. */
MYR_API const char *myr_walk_status_name(myr_walk_status status);

#ifdef __cplusplus
}
#endif
#endif
