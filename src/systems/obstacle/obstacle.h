/* The solids that flyers keep clear of, and that may block walkers too. */
#ifndef MYR_SYSTEMS_OBSTACLE_OBSTACLE_H
#define MYR_SYSTEMS_OBSTACLE_OBSTACLE_H

#include "myriad/flight.h"
#include "space/obstacles.h"
#include "systems/list.h"
#include "systems/obstacle/origins.h"

#include <string.h>

typedef struct myr_solids {
  myr_obstacles *obstacles; /* NULL where the capacity is 0 */
  myr_origins origins;
  myr_solid *blocking; /* each as it covers the ground; NULL if they do not */
  uint32_t new_count;
  myr_box new_bounds[16]; /* round the obstacles set in this round of commands */
} myr_solids;

static inline myr_solids *myr_solids_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_obstacle];
}

static inline myr_obstacles *myr_obstacles_of(const myr_world *world) {
  return myr_solids_of(world)->obstacles;
}

/* blocking.c */
myr_status myr_reserve_blocking(myr_world *world, myr_error *error);
/* Makes the ground agree with one obstacle. An edit also moves out those whom that buries. */
void myr_block_walkers(myr_world *world, uint32_t number, bool is_edit);
/* Likewise with all, after a load or a rollback. */
void myr_settle_blocking(myr_world *world);

#endif
