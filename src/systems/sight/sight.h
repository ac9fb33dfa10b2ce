/* Sight: who can be seen, members' looks, and what they remember. */
#ifndef MYR_SYSTEMS_SIGHT_SIGHT_H
#define MYR_SYSTEMS_SIGHT_SIGHT_H

#include "sense/sense.h"
#include "systems/list.h"

/* A snapshot of everybody who can be seen. */
typedef struct myr_targets {
  myr_point_tree *index;
  uint32_t categories; /* that any member could see */
  bool sides_change;   /* some member's category may have changed */
  uint32_t free_rays;  /* cast in this tick under no cap; they use up nobody else's budget */
  uint32_t sharers;    /* the populations that look on the world's budgets in this tick */
} myr_targets;

typedef struct myr_seers {
  myr_sight *sight;
  myr_observers observers;
} myr_seers;

static inline myr_targets *myr_targets_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_sight];
}

/* NULL if it is blind. */
static inline myr_seers *myr_seers_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_sight];
}

/* The first of a member's `memory_capacity` sightings. */
static inline const myr_sighting *myr_memory_of(const myr_population *p, uint32_t row) {
  return &myr_seers_of(p)->observers.memory[(size_t)row * p->def.memory_capacity];
}

/* By row, the target that a `for_each_target` option runs for. NULL if the brain has none. */
static inline myr_sighting *myr_held_targets(const myr_population *p) {
  return p->binding ? p->binding->system_states[MYR_SYSTEM_sight] : NULL;
}

/* looks.c */
/* `jobs` may be NULL. */
void myr_forget_departed(myr_world *world, const myr_jobs *jobs);
void myr_index_targets(myr_world *world);
void myr_perceive(myr_world *world);
void myr_repeat_rays(const myr_population *p);

/* facts.c */
extern const myr_builtin_fact myr_sight_facts[];
/* For myr_minds.list_targets: all that the member remembers seeing, and the one that it holds. */
uint32_t myr_list_targets(void *host, uint32_t row, uint64_t *targets);

#endif
