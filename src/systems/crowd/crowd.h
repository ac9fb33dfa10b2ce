/* Bodies among each other: anticipating, resolving contacts, and moving as far as walls allow. */
#ifndef MYR_SYSTEMS_CROWD_CROWD_H
#define MYR_SYSTEMS_CROWD_CROWD_H

#include "crowd/crowd.h"
#include "systems/list.h"

typedef struct myr_crowding {
  myr_crowd *crowd;
  myr_bodies *groups;    /* one for each population */
  myr_look_rates *rates; /* likewise */
  uint32_t group_capacity;
  uint32_t body_capacity; /* of the populations that touch */
  bool has_stepped;       /* in this tick */
} myr_crowding;

/* Within a tick: */
typedef struct myr_contacts {
  uint8_t *touches;
  uint32_t *touched_body; /* NULL unless it reports bumps */
} myr_contacts;

static inline myr_crowding *myr_crowding_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_crowd];
}

static inline myr_contacts *myr_contacts_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_crowd];
}

/* Whether this tick's contacts have been found for it. */
static inline bool myr_has_contacts(const myr_population *p) {
  return myr_crowding_of(p->world)->has_stepped && !p->state.paused && !p->def.flies;
}

#endif
