/* Hearing: the game's noises, and who receives which.
 *
 * A noise is delivered in the tick in which it sounds. Each member keeps the loudest that has
 * reached it until it next decides, so no noise has to last that long. */
#ifndef MYR_SYSTEMS_HEAR_HEAR_H
#define MYR_SYSTEMS_HEAR_HEAR_H

#include "sense/sense.h"
#include "systems/list.h"

typedef struct myr_hearing {
  myr_inbox *inbox; /* the noises still to be delivered, and some recent ones for tools to show */
  uint32_t capacity;
  uint32_t delivered; /* the inbox's sequence at the last delivery */
  uint32_t held;      /* noises of this tick that wait in the queue, because the inbox was full */
} myr_hearing;

typedef struct myr_ears {
  /* The loudest since its last decision, or else the last that it received; unset where x is NaN.
   */
  myr_vec3 *noise;
  /* Of that noise until a decision receives it, and then 0. A member that came after n of the
   * noises that are still to be delivered has -n. */
  float *loudness;
  uint16_t *noise_stamp;   /* when it sounded, for the statistics */
  bool may_have_newcomers; /* with a loudness below 0; this is a cache */
  uint32_t *cursors;       /* scratch for a delivery, where there is a `react` */
  /* Another system's, for members that react before they decide; or NULL. Its context is the
   * population. */
  myr_heard_fn *react;
} myr_ears;

/* A stamp counts steps of 0.6 ms, and wraps round in 36 s. */
enum { MYR_TIME_A_STAMP = 32 };

static inline uint16_t myr_noise_stamp(myr_time time) {
  return (uint16_t)(time / MYR_TIME_A_STAMP);
}

static inline myr_hearing *myr_hearing_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_hear];
}

static inline myr_inbox *myr_inbox_of(const myr_world *world) {
  return myr_hearing_of(world)->inbox;
}

static inline myr_ears *myr_ears_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_hear];
}

#endif
