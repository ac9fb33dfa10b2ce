#include "lease/leases.h"

#include <string.h>

#define PROGRESS 0.05F /* metres */

void myr_reserve_leases(myr_leases *leases, myr_arena *arena, uint32_t capacity,
                        myr_time patience) {
  *leases = (myr_leases){.capacity = capacity, .patience = patience};
  leases->states = MYR_TAKE(arena, uint8_t, capacity);
  leases->tenancies = MYR_TAKE(arena, myr_tenancy, capacity);
  if (leases->states)
    memset(leases->states, MYR_SLOT_CLOSED, capacity);
}

void myr_open_slot(myr_leases *leases, uint32_t slot) {
  if (leases->states[slot] == MYR_SLOT_CLOSED)
    leases->states[slot] = MYR_LEASE_FREE;
}

void myr_close_slot(myr_leases *leases, uint32_t slot) {
  myr_end_lease(leases, slot, false);
  leases->states[slot] = MYR_SLOT_CLOSED;
}

void myr_grant_lease(myr_leases *leases, uint32_t slot, uint64_t holder, myr_time now) {
  leases->states[slot] = MYR_LEASE_RESERVED;
  leases->tenancies[slot] =
      (myr_tenancy){.holder = holder, .nearest = MYR_VERY_LARGE, .progressed = now};
}

bool myr_advance_lease(myr_leases *leases, uint32_t slot, myr_lease_state state) {
  bool is_next = (uint32_t)state == leases->states[slot] + 1U && state <= MYR_LEASE_DEPARTING;
  if (is_next)
    leases->states[slot] = (uint8_t)state;
  return is_next;
}

void myr_end_lease(myr_leases *leases, uint32_t slot, bool lapsed) {
  leases->states[slot] = MYR_LEASE_FREE;
  leases->tenancies[slot] = (myr_tenancy){.lapsed = lapsed};
}

void myr_renew_lease(myr_leases *leases, uint32_t slot, float metres_left, myr_time now) {
  leases->tenancies[slot].nearest = metres_left;
  leases->tenancies[slot].progressed = now;
}

void myr_report_progress(myr_leases *leases, uint32_t slot, float metres_left, myr_time now) {
  /* In double the difference of two floats this close is exact, in any rounding mode. */
  if ((double)leases->tenancies[slot].nearest - metres_left >= PROGRESS)
    myr_renew_lease(leases, slot, metres_left, now);
}

void myr_lapse_leases(myr_leases *leases, myr_time now) {
  const uint8_t *first = leases->states, *end = first + leases->capacity;
  for (const uint8_t *at = first; (at = memchr(at, MYR_LEASE_RESERVED, (size_t)(end - at))); at++)
    if (now - leases->tenancies[at - first].progressed > leases->patience)
      myr_end_lease(leases, (uint32_t)(at - first), true);
}

const myr_field myr_tenancy_fields[] = {
    MYR_ID(myr_tenancy, holder),          MYR_FINITE(myr_tenancy, nearest),
    MYR_BYTES(myr_tenancy, progressed),   MYR_WHOLE(myr_tenancy, lapsed, 1),
    MYR_WHOLE(myr_tenancy, has_moved, 0), {0}};

void myr_visit_leases(const myr_leases *leases, const char *states, const char *tenancies,
                      myr_visitor *visitor) {
  static const myr_field state_fields[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_SLOT_CLOSED}, {0}};
  const myr_part part = MYR_PART_TERRAIN;
  uint32_t count = leases->capacity;
  MYR_VISIT_ARRAY(visitor, states, part, state_fields, leases->states, count, count);
  MYR_VISIT_ARRAY(visitor, tenancies, part, myr_tenancy_fields, leases->tenancies, count, count);
}

bool myr_leases_are_sound(const myr_leases *leases) {
  for (uint32_t slot = 0; slot < leases->capacity; slot++)
    if (myr_is_held(leases, slot) != (leases->tenancies[slot].holder != 0))
      return false;
  return true;
}

static bool is_served_before(const myr_waiter *a, const myr_waiter *b) {
  if (a->queue != b->queue)
    return a->queue < b->queue;
  return a->waited != b->waited ? a->waited > b->waited : a->holder < b->holder;
}

/* Shell's sort, with gaps that shrink by 2.25 (Tokuda, 1992). It needs no memory, and is quick on
 * the short lists that are usual. */
void myr_sort_waiters(myr_waiter *waiters, uint32_t count) {
  for (uint32_t gap = count; gap > 1;) {
    gap = gap < 9 ? 1 : gap / 9 * 4 | 1;
    for (uint32_t i = gap; i < count; i++) {
      myr_waiter moved = waiters[i];
      uint32_t to = i;
      for (; to >= gap && is_served_before(&moved, &waiters[to - gap]); to -= gap)
        waiters[to] = waiters[to - gap];
      waiters[to] = moved;
    }
  }
}

uint32_t myr_queue_length(const myr_waiter *waiters, uint32_t count) {
  uint32_t length = 0;
  while (length < count && waiters[length].queue == waiters->queue)
    length++;
  return length;
}

uint32_t myr_serve_queue(myr_leases *leases, uint32_t first_slot, uint32_t slot_count,
                         myr_waiter *queue, uint32_t length, myr_time now) {
  uint32_t served = 0;
  for (uint32_t slot = first_slot; slot < first_slot + slot_count && served < length; slot++)
    if (leases->states[slot] == MYR_LEASE_FREE) {
      myr_grant_lease(leases, slot, queue[served].holder, now);
      queue[served++].slot = slot;
    }
  for (uint32_t i = served; i < length; i++)
    queue[i].slot = MYR_NONE;
  return served;
}
