/* What tasks leave to be done once all have acted. Tasks run on any thread, so each writes only its
 * own member's errand. They are kept by slot, so the order of rows changes nothing, and none
 * outlasts its tick, so none is saved. */
#ifndef MYR_MEMBERS_ERRANDS_H
#define MYR_MEMBERS_ERRANDS_H

#include "members/population.h"

/* Those of one track. It starts as zeros. */
typedef struct myr_errands {
  uint8_t *is_due;
  char *bytes;
  size_t stride;
} myr_errands;

/* Makes room for errands of at least `size` bytes. A failure is left in the binding's arena. */
static inline void myr_reserve_errands(const myr_population *p, myr_binding *b,
                                       myr_errands *errands, size_t size) {
  size = (size + 7) / 8 * 8;
  if (!errands->is_due)
    errands->is_due = MYR_TAKE(&b->arena, uint8_t, p->def.capacity);
  if (size <= errands->stride)
    return;
  errands->bytes = myr_arena_take(&b->arena, p->def.capacity, size);
  errands->stride = size;
}

/* Gives the room for the task to fill. */
static inline void *myr_leave_errand(const myr_population *p, const myr_errands *errands,
                                     uint32_t row) {
  uint32_t slot = myr_slot_of(p->ids[row]);
  errands->is_due[slot] = true;
  return errands->bytes + slot * errands->stride;
}

/* The first that is due from `slot` on, which becomes its slot. NULL if there is none. */
static inline const void *myr_next_errand(const myr_population *p, const myr_errands *errands,
                                          uint32_t *slot) {
  const uint8_t *found = errands->is_due && *slot < p->state.slot_top
                             ? memchr(errands->is_due + *slot, true, p->state.slot_top - *slot)
                             : NULL;
  if (!found)
    return NULL;
  *slot = (uint32_t)(found - errands->is_due);
  return errands->bytes + *slot * errands->stride;
}

#endif
