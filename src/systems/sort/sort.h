/* Keeping rows in order of place, a few on each tick. */
#ifndef MYR_SYSTEMS_SORT_SORT_H
#define MYR_SYSTEMS_SORT_SORT_H

#include "systems/list.h"

/* Plain data, with no padding. */
typedef struct myr_sort_pass {
  uint32_t sorted_rows;     /* those that this pass has filled */
  uint32_t spawns_unsorted; /* since it began */
  uint32_t is_hurried;      /* many had spawned before it began */
} myr_sort_pass;

typedef struct myr_sorting {
  myr_sort_pass pass;
  uint32_t fence; /* in this tick, no row from here on may be moved; or 0 */
} myr_sorting;

static inline myr_sorting *myr_sorting_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_sort];
}

/* For whoever serves rows in turn, once it has looked at `scanned` of them in this tick. If it has
 * not got round, no member is moved across its cursor, so each still has one turn in every lap. */
static inline void myr_fence_cursor(const myr_population *p, uint32_t cursor, uint32_t scanned) {
  myr_sorting *s = myr_sorting_of(p);
  if (scanned < myr_live(p) && cursor > s->pass.sorted_rows && (!s->fence || cursor < s->fence))
    s->fence = cursor;
}

#endif
