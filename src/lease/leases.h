/* Leases on numbered slots, and first-come queues for them. What a slot stands for is its user's
 * business: a perch, standing room at a place, a spot round a target. All calls are for one thread.
 *
 * To build on it:
 * - Reserve the slots with myr_reserve_leases, and open those that exist. Something with a capacity
 *   is a run of slots, so it cannot have more holders than that.
 * - A holder is a member's id. Keep the slot's number in the member's row, and check it with
 *   myr_holds, since a lease also ends when it lapses or its slot is closed. End it from the task's
 *   `cancel` and the system's `released`.
 * - A lease starts as reserved, and lapses unless its holder keeps coming nearer. Once it is
 *   occupied, it lasts until it is ended.
 * - A queue has no storage, so it cannot leak or disagree with the members. Each waiter keeps, in
 *   its own row, what it waits for and since when. To serve queues, list their waiters, sort the
 *   list, and give each queue's run of it to myr_serve_queue. A waiter's index in that run is its
 *   place in the queue.
 * - Call myr_visit_leases from `visit_world`, and myr_leases_are_sound from `find_world_flaw`. */
#ifndef MYR_LEASE_LEASES_H
#define MYR_LEASE_LEASES_H

#include "base/arena.h"
#include "base/state_array.h"
#include "myriad/perch.h"

/* Beside those of myr_lease_state. */
enum { MYR_SLOT_CLOSED = MYR_LEASE_DEPARTING + 1 };

/* Plain data, with no padding. */
typedef struct myr_tenancy {
  uint64_t holder;
  float nearest;       /* metres that the holder had left, at its best */
  myr_time progressed; /* when that was */
  uint32_t lapsed;     /* how the last one ended */
  uint32_t has_moved;  /* while held, and until its user has dealt with that in the same tick */
} myr_tenancy;

typedef struct myr_leases {
  uint32_t capacity;
  myr_time patience; /* without progress, after which a reservation lapses */
  uint8_t *states;
  myr_tenancy *tenancies;
} myr_leases;

static inline bool myr_is_held(const myr_leases *leases, uint32_t slot) {
  return leases->states[slot] != MYR_LEASE_FREE && leases->states[slot] != MYR_SLOT_CLOSED;
}

/* `slot` may be any number. */
static inline bool myr_holds(const myr_leases *leases, uint32_t slot, uint64_t holder) {
  return slot < leases->capacity && holder && leases->tenancies[slot].holder == holder;
}

/* Every slot starts closed. Running out of memory is left in the arena. */
void myr_reserve_leases(myr_leases *leases, myr_arena *arena, uint32_t capacity, myr_time patience);
/* One that is open already keeps its lease. */
void myr_open_slot(myr_leases *leases, uint32_t slot);
/* Ends its lease too. */
void myr_close_slot(myr_leases *leases, uint32_t slot);

/* Reserves a slot that is free. */
void myr_grant_lease(myr_leases *leases, uint32_t slot, uint64_t holder, myr_time now);
/* Takes a held one on to its next state. False if that is not `state`. */
bool myr_advance_lease(myr_leases *leases, uint32_t slot, myr_lease_state state);
void myr_end_lease(myr_leases *leases, uint32_t slot, bool lapsed);
/* It counts as progress if the holder is 5 cm nearer than ever before. */
void myr_report_progress(myr_leases *leases, uint32_t slot, float metres_left, myr_time now);
/* Counts as progress, and measures it afresh from there. */
void myr_renew_lease(myr_leases *leases, uint32_t slot, float metres_left, myr_time now);
/* Ends the reservations that have run out of patience. */
void myr_lapse_leases(myr_leases *leases, myr_time now);

/* For a user that keeps its tenancies in a column. */
extern const myr_field myr_tenancy_fields[];
/* Saves find the two arrays by these names. */
void myr_visit_leases(const myr_leases *leases, const char *states, const char *tenancies,
                      myr_visitor *visitor);
/* Whether the held slots, and no others, have holders. */
bool myr_leases_are_sound(const myr_leases *leases);

/* ---- Queues ---- */

typedef struct myr_waiter {
  uint64_t queue;  /* what it waits for, such as a place's number or a target's id */
  uint64_t holder; /* its id */
  myr_time waited; /* since it joined */
  uint32_t slot;   /* that myr_serve_queue gave it, or else MYR_NONE */
} myr_waiter;

/* By queue, then with the longest wait first, and then by id. */
void myr_sort_waiters(myr_waiter *waiters, uint32_t count);
/* How many at the start of a sorted list are in the same queue. */
uint32_t myr_queue_length(const myr_waiter *waiters, uint32_t count);
/* Grants the free ones among `slot_count` slots to the head of one queue, and sets the `slot` of
 * all `length`. Returns how many were served. */
uint32_t myr_serve_queue(myr_leases *leases, uint32_t first_slot, uint32_t slot_count,
                         myr_waiter *queue, uint32_t length, myr_time now);

#endif
