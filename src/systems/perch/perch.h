/* Perches and seats. Their leases are shared, so tasks only leave orders, which the route stage
 * carries out in order of row. */
#ifndef MYR_SYSTEMS_PERCH_PERCH_H
#define MYR_SYSTEMS_PERCH_PERCH_H

#include "lease/perches.h"
#include "myriad/flight.h"
#include "systems/list.h"
#include "systems/obstacle/origins.h"

#include <string.h>

/* Bits of myr_percher.orders, as they are carried out. */
enum {
  MYR_ORDER_TRY_NEXT = 1,
  MYR_ORDER_STOP = 2,
  MYR_ORDER_LEAVE = 4,
  MYR_ORDER_SEEK = 8,
  MYR_ORDER_DECIDE = 16
};

/* Bits of myr_percher.flags. */
enum {
  MYR_WAS_STEERED = 1,    /* in this tick */
  MYR_WAS_BLOCKED = 2,    /* on the way to an earlier candidate */
  MYR_WAS_CLEAR = 4,      /* all along its approach */
  MYR_TOUCHED_DOWN = 8,   /* in this tick */
  MYR_WAS_HELD = 16,      /* likewise, for want of a sweep */
  MYR_IS_STILL = 32,      /* at rest, on a perch that has not been changed since */
  MYR_STILL_AND_NEAR = 64 /* and was in the near tier then */
};

typedef struct myr_percher {
  myr_time since; /* it began to search */
  float strayed;  /* metres that its curve has been bent since it was last swept afresh */
  uint8_t orders, flags;
  uint8_t failure; /* myr_perch_failure */
  uint8_t cleared; /* stretches of its approach */
} myr_percher;

/* Plain data, with no padding. */
typedef struct myr_percher_turns {
  uint32_t scan_cursor, sweep_cursor;
  myr_time since_wave; /* of alarm */
} myr_percher_turns;

/* What differs for a body that flies to its perch. */
typedef struct myr_perch_flight {
  /* Called before its phase changes, other than by its going on with the landing. */
  void (*break_off)(const myr_population *p, uint32_t row);
  void (*take_off)(const myr_population *p, uint32_t row);
  void (*tend)(myr_population *p, uint32_t row);   /* one that is seeking, before it moves */
  void (*review)(myr_population *p, uint32_t row); /* one that holds a perch, after it has moved */
} myr_perch_flight;

typedef struct myr_perchers {
  const myr_perches *perches; /* may be NULL */
  uint8_t *phases;
  uint32_t *held;
  myr_percher *own;
  myr_perch_wish *wishes;
  myr_perch_search *searches;
  myr_percher_turns turns;
  /* NULL unless it flies: */
  const myr_perch_flight *flight;
  const myr_vec3 *velocities;
} myr_perchers;

typedef struct myr_perching {
  myr_perches *perches; /* NULL where the capacity is 0 */
  myr_origins origins;
} myr_perching;

static inline myr_origins *myr_perch_origins_of(const myr_world *world) {
  return &((myr_perching *)world->system_states[MYR_SYSTEM_perch])->origins;
}

static inline myr_perches *myr_perches_of(const myr_world *world) {
  return ((const myr_perching *)world->system_states[MYR_SYSTEM_perch])->perches;
}

/* NULL unless it takes perches. */
static inline myr_perchers *myr_perchers_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_perch];
}

static inline bool myr_is_seeking(uint32_t phase) {
  return phase >= MYR_PERCH_SEARCHING && phase <= MYR_PERCH_LANDING;
}

static inline bool myr_has_lease(const myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  return myr_holds(&all->perches->leases, all->held[row], p->ids[row]);
}

/* leases.c */
void myr_tend_perchers(myr_population *p);
void myr_serve_scans(myr_world *world);
/* Brings the leases up to date, once everybody has moved. */
void myr_review_perchers(myr_world *world);
/* Frees whatever it holds, and leaves it roaming. */
void myr_drop_perch(myr_population *p, uint32_t row);
/* The same, and its task fails. */
void myr_abort_perching(myr_population *p, uint32_t row, myr_perch_failure failure);
/* Gives up a perch whose approach is blocked. */
void myr_note_blocked(myr_population *p, uint32_t row);
void myr_leave_perch(myr_population *p, uint32_t row);
void myr_settle_on_perch(myr_population *p, uint32_t row);

/* tasks.c */
extern const myr_builtin_task myr_perch_task, myr_leave_perch_task;

#endif
