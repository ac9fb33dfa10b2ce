/* Putting rows back in cell order, now and then. */
#ifndef MYR_SYSTEMS_SORT_SORT_H
#define MYR_SYSTEMS_SORT_SORT_H

#include "systems/list.h"

/* Since the rows were last put in order. Plain data, with no padding. */
typedef struct myr_disorder {
  uint32_t ticks_unsorted, spawns_unsorted;
  uint32_t think_scanned, look_scanned, route_scanned; /* rows that each cursor has passed */
} myr_disorder;

static inline myr_disorder *myr_disorder_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_sort];
}

/* Adds to one of those counts of rows, which stops at one lap. */
static inline void myr_count_scanned(const myr_population *p, uint32_t *total, uint32_t scanned) {
  *total = myr_min_u32(*total + myr_min_u32(scanned, myr_live(p)), p->def.capacity);
}

#endif
