/* A world's influence layers, which are fed by its members and by the game. */
#ifndef MYR_SYSTEMS_INFLUENCE_INFLUENCE_H
#define MYR_SYSTEMS_INFLUENCE_INFLUENCE_H

#include "myriad/influence.h"
#include "space/influence.h"
#include "systems/list.h"

/* Each array has the definition's `influence_count` entries. */
typedef struct myr_influences {
  myr_arena arena;
  myr_influence_def *defs; /* the world's own copy */
  myr_influence *layers;
  myr_influence_names *names;
  uint32_t *allowances; /* what each may still do in this tick */
} myr_influences;

static inline myr_influences *myr_influences_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_influence];
}

/* layers.c */
/* Checks one of a list against those before it. */
myr_status myr_check_influence_def(const myr_influence_def *all, uint32_t number, myr_error *error);
myr_status myr_create_influences(myr_world *world, myr_error *error);
myr_status myr_check_influence_layer(const myr_world *world, uint32_t layer, myr_error *error);
/* The number in the patched game of a saved one's layer, or MYR_NONE. */
uint32_t myr_patched_influence(const myr_patch *patch, uint32_t layer);

/* passes.c */
void myr_advance_influences(myr_world *world);

#endif
