/* The inside of an inbox. */
#ifndef MYR_SENSE_INBOX_H
#define MYR_SENSE_INBOX_H

#include "base/arena.h"
#include "sense/sense.h"

typedef struct myr_inbox_state {
  uint64_t overwrites;
  uint32_t sequence; /* of the next noise */
  uint32_t count;    /* of unexpired noises, which are the newest */
} myr_inbox_state;

/* The box round some noises. */
typedef struct myr_noise_bounds {
  myr_vec3 low, high;
} myr_noise_bounds;

/* A noise is listed in its own cell and in the eight round it. */
enum { MYR_CELLS_A_NOISE = 9 };

struct myr_inbox {
  myr_arena arena;
  uint32_t capacity, ring_mask;
  myr_time lifetime;
  myr_heard *ring;
  myr_inbox_state state;
  /* Scratch for a delivery. A noise is named by its age, where the newest has 0. */
  uint16_t *ranked, *listed;
  uint32_t *starts;
  myr_noise_bounds *bounds;
};

static inline myr_heard *myr_noise_aged(const myr_inbox *inbox, uint32_t age) {
  return &inbox->ring[(inbox->state.sequence - 1 - age) & inbox->ring_mask];
}

static inline bool myr_noise_reaches(const myr_noise *noise, myr_vec3 position, float range) {
  float reach = range * noise->loudness;
  return reach > 0 && myr_distance3_squared(position, noise->position) <= reach * reach;
}

/* The side of the square of buckets that so many noises are sorted into; a power of two. */
static inline uint32_t myr_noise_grid_side(uint32_t noises) {
  return noises <= 16 ? 16 : noises <= 256 ? 32 : 64;
}

#endif
