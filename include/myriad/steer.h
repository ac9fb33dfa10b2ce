/* Steering, on the ground or in the air: behaviours in, and a force for each agent out.
 *
 * A force is an acceleration, in m/s a second. Each behaviour gives one; they are added with their
 * weights, and the sum is capped. With `headings`, the behaviours instead write maps of interest
 * and danger, and the force leads along the best safe heading (Fray, "Context Steering", Game AI
 * Pro 2).
 *
 * In a world, the `steer` task does all this for a brain. */
#ifndef MYRIAD_STEER_H
#define MYRIAD_STEER_H

#include "myriad/terrain.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  MYR_MAX_BEHAVIOURS = 12,
  MYR_MIN_HEADINGS = 8,
  MYR_MAX_HEADINGS = 32,
  MYR_AGENTS_PER_CELL = 128 /* not used: every neighbour counts, at any density */
};

typedef enum myr_behaviour_type {
  /* At top speed to `point` or from it, while it is within `range`; 0 is any distance. */
  MYR_STEER_SEEK,
  MYR_STEER_FLEE,
  /* The same, for where a point that moves at `velocity` will be. */
  MYR_STEER_PURSUE,
  MYR_STEER_EVADE,
  /* To `point`, slowing from `range` away. It sets the speed of approach and not a place to stop,
     so it overshoots if `range` is under a second's travel or the force is capped. */
  MYR_STEER_ARRIVE,
  MYR_STEER_WANDER,
  /* These heed the other agents within `range`, in one pass. Each may be listed once. */
  MYR_STEER_SEPARATE, /* not normalised: each neighbour adds range / distance - distance / range */
  MYR_STEER_ALIGN,    /* to top speed, along the mean velocity of its neighbours and itself */
  MYR_STEER_COHERE,
  MYR_STEER_FOLLOW_PATH,  /* to the place `range` along `path` from the nearest, and arriving at its
                             end */
  MYR_STEER_MATCH,        /* to `velocity`, such as a flow field's direction times the speed */
  MYR_STEER_AVOID,        /* a hazard at `point`, whose radius is `range` */
  MYR_STEER_AVOID_WALLS,  /* the terrain's, and the bounds */
  MYR_STEER_AVOID_HAZARDS /* the terrain's materials that have danger */
} myr_behaviour_type;

typedef struct myr_behaviour {
  uint32_t size;
  myr_behaviour_type type;
  float weight; /* default 1; from 0 to 1,000 */
  float range;
  myr_vec3 point, velocity;
  /* NULL, or in place of those, one for each agent. A value that is not finite turns the behaviour
   * off for its agent. */
  const float *weights;
  const myr_vec3 *points, *velocities;
  const myr_vec3 *path;
  uint32_t path_count;
  bool loops;
} myr_behaviour;

/* With the type's usual range: 1 m to separate, none for the first four, and otherwise 3 m. */
MYR_API void myr_behaviour_init(myr_behaviour *behaviour, size_t size, myr_behaviour_type type);

typedef struct myr_steering {
  uint32_t size;
  const myr_behaviour *behaviours;
  uint32_t behaviour_count;
  float max_force;            /* default 20 */
  float look_ahead;           /* metres at which walls and hazards begin to count; default 3 */
  uint32_t headings;          /* 0, the default, adds forces; otherwise 8 to 32 on the XZ plane */
  float smoothing;            /* seconds over which it turns to its chosen heading; default 0.25 */
  const myr_terrain *terrain; /* may be NULL */
  myr_vec3 low, high;         /* the bounds; by default endless */
  uint64_t seed;              /* for wandering */
  double seconds;             /* likewise: the time now */
} myr_steering;

MYR_API void myr_steering_init(myr_steering *steering, size_t size);

/* What context steering found. Heading i is i / headings of a turn from +x towards +z. */
typedef struct myr_context_map {
  float interest[MYR_MAX_HEADINGS], danger[MYR_MAX_HEADINGS];
  uint32_t masked;      /* a bit for each heading that is more dangerous than the safest */
  uint32_t chosen;      /* the behaviour whose interest won, or MYR_NONE */
  bool collision_ahead; /* the heading of greatest interest is masked */
} myr_context_map;

/* Columns. The three for y are all NULL on the ground. */
typedef struct myr_agents {
  uint32_t size;
  uint32_t count;
  float *x, *y, *z, *vx, *vy, *vz;
  float *force_x, *force_y, *force_z;
  float speed, radius;         /* default 1.4 m/s at most, and 0.3 m */
  const float *speeds, *radii; /* NULL, or in place of those */
  const uint64_t *ids;         /* so that each wanders its own way; NULL uses the rows */
  myr_context_map *contexts;   /* NULL, or written when there are headings */
  /* For myr_agents_move: the number of your tick, which keeps speed and heading right where floats
   * are coarse. See myr_crowd_set_tick. */
  uint64_t tick;
  /* NULL, or for agents with no y, the heights of the floors that they walk on. They then heed only
   * that floor's walls and neighbours. The steerer must be defined with `flies`. */
  const float *heights;
} myr_agents;

MYR_API void myr_agents_init(myr_agents *agents, size_t size);

/* Scratch space. It carries nothing from one call to the next. */
typedef struct myr_steerer myr_steerer;

typedef struct myr_steerer_def {
  uint32_t size;
  myr_allocator allocator;
  uint32_t capacity; /* default 1,024 */
  bool flies;        /* reserves for agents with a y */
  myr_simd simd;
  myr_jobs jobs;
} myr_steerer_def;

MYR_API void myr_steerer_def_init(myr_steerer_def *def, size_t size);
MYR_API myr_status myr_steerer_create(const myr_steerer_def *def, myr_steerer **steerer,
                                      myr_error *error);
MYR_API void myr_steerer_destroy(myr_steerer *steerer);

/* Writes the forces. A position or a velocity that is not finite is an error. */
MYR_API myr_status myr_steerer_run(myr_steerer *steerer, const myr_steering *steering,
                                   const myr_agents *agents, myr_error *error);

/* Always 0, since no agent is left out. */
MYR_API uint32_t myr_steerer_excess(const myr_steerer *steerer);

/* Adds the forces to the velocities, up to each top speed, and those to the positions. Nothing
 * stops an agent; for walls and contacts, use the velocities as a crowd's wishes instead. */
MYR_API myr_status myr_agents_move(const myr_agents *agents, float dt, myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
