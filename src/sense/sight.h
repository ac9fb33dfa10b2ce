/* The inside of a sight. */
#ifndef MYR_SENSE_SIGHT_H
#define MYR_SENSE_SIGHT_H

#include "base/arena.h"
#include "sense/sense.h"

typedef enum myr_verdict { MYR_RAY_UNANSWERED, MYR_RAY_CLEAR, MYR_RAY_BLOCKED } myr_verdict;

typedef struct myr_queued_ray {
  myr_sighting target;
  uint64_t observer;
  myr_vec3 from;
  uint32_t row;
  myr_time taken;
  uint8_t verdict;
  uint8_t before, after; /* rays of the same look */
  uint8_t unused;
} myr_queued_ray;

typedef struct myr_sight_state {
  uint64_t crowded_looks;
  myr_admission admission;
  uint32_t oldest, untaken, end; /* tickets, counting up for ever */
} myr_sight_state;

struct myr_sight {
  myr_arena arena;
  myr_sight_def def;
  float least_cosine;
  myr_time interval, lifetime, timeout;
  uint32_t ring_mask;
  myr_queued_ray *ring;
  myr_sight_state state;
};

static inline myr_queued_ray *myr_ray_at(const myr_sight *sight, uint32_t ticket) {
  return &sight->ring[ticket & sight->ring_mask];
}

#endif
