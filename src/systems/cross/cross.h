/* Crossing links, and passing shut doors by a key. A walker's way ends at a passage's start; this
 * system lets it on in its turn, carries it over, and has it find its way on from the far end. */
#ifndef MYR_SYSTEMS_CROSS_CROSS_H
#define MYR_SYSTEMS_CROSS_CROSS_H

#include "systems/walk/walk.h"

/* A member's place in the queue for a link that has a capacity. Plain data, with no padding. */
typedef struct myr_ticket {
  uint16_t passage;      /* plus one; or 0 */
  uint16_t is_suspended; /* it is still near, but has no straight way there just now */
  float seconds;         /* that it has waited */
} myr_ticket;

typedef struct myr_crossers {
  myr_ticket *tickets; /* NULL if no link has a capacity */
} myr_crossers;

/* The one who has waited longest to cross a link in one direction. */
typedef struct myr_passage_waiter {
  myr_population *population; /* NULL if there is none */
  uint32_t row;
  float seconds;
} myr_passage_waiter;

/* It is counted afresh in every tick. */
typedef struct myr_link_traffic {
  uint32_t on_it;
  bool runs_back;       /* those who are on it go from its `to` */
  float least_progress; /* of any of them */
  /* From its `from`, and from its `to`: of those who stand at the start, and of the others. */
  myr_passage_waiter first[2], held_back[2];
} myr_link_traffic;

/* A way that has opened. Both ends are the same, unless it is a link. */
typedef struct myr_opening {
  myr_box ends[2];
} myr_opening;

typedef struct myr_link_use {
  myr_link_traffic *links;
  uint32_t opening_count; /* in this round of commands */
  myr_opening openings[8];
} myr_link_use;

static inline myr_link_use *myr_link_use_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_cross];
}

static inline myr_crossers *myr_crossers_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_cross];
}

static inline void myr_drop_ticket(const myr_population *p, uint32_t row) {
  if (myr_crossers_of(p)->tickets)
    myr_crossers_of(p)->tickets[row] = (myr_ticket){0};
}

/* The walker must head for one. */
static inline const myr_passage *myr_passage_of(const myr_walkers *w, uint32_t row) {
  return &myr_links_of(w->ground.terrain)->passages[w->crossings[row].passage - 1];
}

/* turns.c */
/* Where a walker that heads for a passage, or is on it, will come off it. */
myr_vec3 myr_far_end_of(const myr_walkers *w, uint32_t row);
void myr_move_crossers(myr_world *world);
/* From 0 to 1; 0 unless it is under way. */
float myr_crossing_progress(const myr_population *p, uint32_t row);
/* Ends a crossing wherever the member now is. */
void myr_leave_passage(myr_population *p, uint32_t row);

/* queues.c */
/* For the passage with that number. NULL for a door, or a link that takes any number. */
myr_link_traffic *myr_traffic_on(const myr_world *world, uint32_t number, bool *runs_back);
/* Of the passage that it heads for, if any. */
bool myr_is_at_start(const myr_walkers *w, uint32_t row);
/* Enters its members as each link's `first` and `held_back`. It must have tickets. */
void myr_tend_queues(myr_population *p, float dt);
/* Takes one who holds a ticket a step towards the start, whoever is in its way. */
void myr_push_through(myr_population *p, uint32_t row, float dt);

/* shortcuts.c */
/* For a command. Those whom it may help plan again in the next stage, when the ground is whole. */
void myr_note_opening(myr_world *world, myr_box one_end, myr_box other_end);
void myr_take_shortcuts(myr_world *world);

/* patching.c */
void myr_renumber_ways(myr_patch *patch);
void myr_patch_crossers(myr_population *p, const myr_population *next, myr_patch *patch);
void myr_keep_doors_as_they_were(myr_world *world, myr_patch *patch);

/* commands.c */
extern const myr_command_kind myr_cross_commands[];

#endif
