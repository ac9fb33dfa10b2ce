/* Holding ground: members that stand, and give way to nobody. */
#ifndef MYR_SYSTEMS_HOLD_HOLD_H
#define MYR_SYSTEMS_HOLD_HOLD_H

#include "systems/list.h"

/* Bits of a member's `held`. */
enum {
  MYR_HELD_BY_TASK = 1, /* until its next decision, when the task must set it again */
  MYR_HELD_BY_BODY = 2  /* until the game or `set_body` says otherwise */
};

typedef struct myr_holders {
  uint8_t *held; /* NULL unless its bodies change */
  bool has_any;  /* in this tick, from the steer stage on */
} myr_holders;

static inline myr_holders *myr_holders_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_hold];
}

/* By row. NULL if neither the game nor its brain can make anybody hold. */
static inline uint8_t *myr_held_column(const myr_population *p) {
  if (myr_holders_of(p)->held)
    return myr_holders_of(p)->held;
  return p->binding ? p->binding->system_states[MYR_SYSTEM_hold] : NULL;
}

static inline bool myr_holds_ground(const myr_population *p, uint32_t row) {
  const uint8_t *held = myr_held_column(p);
  return held && held[row];
}

/* The `bind` of any task that sets MYR_HELD_BY_TASK. */
myr_status myr_bind_for_holding(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                myr_error *error);

#endif
