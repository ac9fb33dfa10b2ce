/* The game's cost zones, as a world keeps them. Walking is what heeds them. */
#ifndef MYR_SYSTEMS_ZONE_ZONE_H
#define MYR_SYSTEMS_ZONE_ZONE_H

#include "myriad/commands.h"
#include "route/zones.h"
#include "systems/list.h"

static inline myr_zones *myr_zones_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_zone];
}

/* Sets one at once, as part of the scene. `layer` is an influence layer, or MYR_NONE. */
myr_status myr_place_zone(myr_world *world, uint32_t number, uint32_t layer,
                          const myr_cost_zone *zone, myr_error *error);
/* After any of a layer's values has changed. */
void myr_note_new_influence(myr_world *world, uint32_t layer);

#endif
