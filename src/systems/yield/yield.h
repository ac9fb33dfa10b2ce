/* What walkers do when contacts alone cannot get them by: they go round those who give no way, take
 * turns at a narrow gap, and pass on a shove. */
#ifndef MYR_SYSTEMS_YIELD_YIELD_H
#define MYR_SYSTEMS_YIELD_YIELD_H

#include "crowd/gaps.h"
#include "crowd/nearby.h"
#include "systems/crowd/crowd.h"
#include "systems/walk/walk.h"

enum { MYR_MAX_TURNS = 64 };

/* A gap that is taken by turns, for as long as anybody has to wait. Plain data, with no padding. */
typedef struct myr_turn {
  myr_gap gap;
  uint32_t layers;      /* of the bodies that take turns */
  uint32_t entry;       /* the mouth whose turn it is to go in */
  uint32_t is_clearing; /* nobody goes in until those inside have come out */
  uint32_t jams;        /* times running that they have not */
  uint32_t is_trial;    /* it has just begun, and ends at once if lanes would do */
  float seconds;        /* since the turn or the clearing began */
  float thin;           /* seconds for which a trickle has kept more waiting */
  float idle;           /* seconds since anybody had to wait */
  uint32_t coming[2];   /* to each mouth, in the last tick */
  uint32_t inside;      /* likewise, and going the way whose turn it is */
} myr_turn;

typedef struct myr_yielding {
  uint32_t turn_count;
  myr_turn turns[MYR_MAX_TURNS];
} myr_yielding;

static inline myr_yielding *myr_yielding_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_yield];
}

/* Whether Myriad moves its members over the ground, among other bodies. */
static inline bool myr_can_yield(const myr_population *p) {
  return !p->def.flies && !p->state.paused && p->def.avoidance != MYR_AVOID_NONE;
}

/* It wants to go nowhere, though it may have been shoved. */
static inline bool myr_is_idle(const myr_walkers *w, uint32_t row) {
  return myr_length(w->want_x[row] - w->shove_x[row], w->want_z[row] - w->shove_z[row]) < 0.05F ||
         (w->want_x[row] == 0 && w->want_z[row] == 0);
}

/* turns.c */
/* For a walker that others have stalled. If that is at a narrow gap, it has the first turn there.
 * `oncoming` is a walker that it has met, or zeros. Returns the places that it measured. */
uint32_t myr_begin_turns(myr_population *p, uint32_t row, float other_radius,
                         myr_way_reader oncoming);
/* Changes the wishes of those who must wait or make way. */
void myr_take_turns(myr_world *world);

/* hold_ups.c */
void myr_clear_hold_ups(myr_world *world);

/* shoves.c */
void myr_pass_on_shoves(myr_world *world);

#endif
