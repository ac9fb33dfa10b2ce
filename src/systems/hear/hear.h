/* Hearing: the game's noises, and who receives which. */
#ifndef MYR_SYSTEMS_HEAR_HEAR_H
#define MYR_SYSTEMS_HEAR_HEAR_H

#include "systems/list.h"

typedef struct myr_hearing {
  myr_inbox *inbox;
} myr_hearing;

typedef struct myr_hearers {
  myr_vec3 *noise; /* the last that it heard; unset where x is NaN */
  uint32_t *heard_sequence;
} myr_hearers;

static inline myr_inbox *myr_inbox_of(const myr_world *world) {
  return ((const myr_hearing *)world->system_states[MYR_SYSTEM_hear])->inbox;
}

static inline myr_hearers *myr_hearers_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_hear];
}

#endif
