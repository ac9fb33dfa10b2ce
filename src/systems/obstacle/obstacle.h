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

/* An obstacle's or a perch's command has room for one number, and two more go in `other`. Its `id`
 * is 0 for a removal, and otherwise the type or the tags, plus one. */
static inline uint64_t myr_pack_floats(float first, float second) {
  uint32_t bits[2];
  memcpy(&bits[0], &first, sizeof first);
  memcpy(&bits[1], &second, sizeof second);
  return (uint64_t)bits[1] << 32 | bits[0];
}

static inline float myr_unpack_float(uint64_t both, uint32_t which) {
  uint32_t bits = (uint32_t)(both >> 32 * which);
  float number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

#endif
