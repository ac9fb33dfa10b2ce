/* Solid shapes in the air, and sweeping spheres past them. */
#ifndef MYRIAD_OBSTACLES_H
#define MYRIAD_OBSTACLES_H

#include "myriad/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum myr_obstacle_type {
  MYR_OBSTACLE_SPHERE,  /* within `radius` of `position` */
  MYR_OBSTACLE_CAPSULE, /* within `radius` of the line from position - extent to position + extent
                         */
  MYR_OBSTACLE_BOX,     /* `extent` each way from `position`, and grown by `radius` */
  MYR_OBSTACLE_GROUND   /* everything below position.y */
} myr_obstacle_type;

typedef struct myr_obstacle {
  myr_obstacle_type type;
  myr_vec3 position, extent;
  float radius;
  /* Radians, for a box. It is tilted about its own x axis, from +y towards +z, and then turned
   * about the vertical, from +x towards +z. */
  float tilt, turn;
} myr_obstacle;

typedef struct myr_sweep {
  myr_vec3 from, to;
  float radius;
} myr_sweep;

typedef struct myr_sweep_hit {
  float fraction;    /* of the way that is clear: 1 for all, and 0 if it starts in something */
  myr_vec3 normal;   /* a unit vector out of what it met; otherwise zero */
  uint32_t obstacle; /* the number of what it met, or MYR_NONE */
} myr_sweep_hit;

/* The caller numbers the obstacles, from 0 to the capacity. */
typedef struct myr_obstacles myr_obstacles;

typedef struct myr_obstacles_def {
  uint32_t size;
  myr_allocator allocator;
  uint32_t capacity; /* default 1,024 */
  float cell_size;   /* default 12 m; best about twice the usual sweep's length */
} myr_obstacles_def;

MYR_API void myr_obstacles_def_init(myr_obstacles_def *def, size_t size);
MYR_API myr_status myr_obstacles_create(const myr_obstacles_def *def, myr_obstacles **obstacles,
                                        myr_error *error);
MYR_API void myr_obstacles_destroy(myr_obstacles *obstacles);

/* Adds or moves one, or with NULL removes it. */
MYR_API myr_status myr_obstacles_set(myr_obstacles *obstacles, uint32_t number,
                                     const myr_obstacle *obstacle, myr_error *error);

/* NULL where there is none. Both accept NULL for a set with no room. */
MYR_API const myr_obstacle *myr_obstacles_get(const myr_obstacles *obstacles, uint32_t number);
MYR_API uint32_t myr_obstacles_capacity(const myr_obstacles *obstacles);

/* Writes a hit for each sweep. A hit is never late, and the sphere is then within 1 mm of what it
 * met. The first call after obstacles have been added or moved brings their index up to date. */
MYR_API myr_status myr_obstacles_sweep(myr_obstacles *obstacles, const myr_sweep *sweeps,
                                       uint32_t count, myr_sweep_hit *hits, myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
