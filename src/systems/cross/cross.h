/* Crossing links, and passing shut doors by a key. A walker's way ends at a passage's start; this
 * system lets it on in its turn, carries it over, and has it find its way on from the far end. */
#ifndef MYR_SYSTEMS_CROSS_CROSS_H
#define MYR_SYSTEMS_CROSS_CROSS_H

#include "systems/walk/walk.h"

/* The one who has waited longest to cross a link in one direction. */
typedef struct myr_waiter {
  myr_population *population; /* NULL if there is none */
  uint32_t row;
  float seconds;
} myr_waiter;

/* It is counted afresh in every tick. */
typedef struct myr_link_traffic {
  uint32_t on_it;
  bool runs_back;       /* those who are on it go from its `to` */
  float least_progress; /* of any of them */
  myr_waiter first[2];  /* from its `from`, and from its `to` */
} myr_link_traffic;

typedef struct myr_traffic {
  myr_link_traffic *links;
} myr_traffic;

static inline myr_traffic *myr_traffic_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_cross];
}

/* The walker must head for one. */
static inline const myr_passage *myr_passage_of(const myr_walkers *w, uint32_t row) {
  return &myr_links_of(w->ground.terrain)->passages[w->crossings[row].passage - 1];
}

/* turns.c */
void myr_move_crossers(myr_world *world);
/* From 0 to 1; 0 unless it is under way. */
float myr_crossing_progress(const myr_population *p, uint32_t row);
/* Ends a crossing wherever the member now is. */
void myr_leave_passage(myr_population *p, uint32_t row);

/* patching.c */
void myr_renumber_ways(myr_patch *patch);
void myr_patch_crossers(myr_population *p, const myr_population *next, myr_patch *patch);
void myr_keep_doors_as_they_were(myr_world *world, myr_patch *patch);

/* commands.c */
extern const myr_command_kind myr_cross_commands[];

#endif
