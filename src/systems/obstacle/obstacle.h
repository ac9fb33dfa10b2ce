/* The solids that flyers keep clear of. */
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
  uint32_t new_count;
  myr_box new_bounds[16]; /* round the obstacles set in this round of commands */
} myr_solids;

static inline myr_solids *myr_solids_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_obstacle];
}

static inline myr_obstacles *myr_obstacles_of(const myr_world *world) {
  return myr_solids_of(world)->obstacles;
}

#endif
