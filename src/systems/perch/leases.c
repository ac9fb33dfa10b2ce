/* Members' leases, from the search to the departure. Everything here runs on one thread, in order
 * of population and row, which is what settles competing claims. */
#include "systems/perch/perch.h"
#include "systems/think/think.h"
#include "systems/walk/walk.h"

#define SEAT_ROOM 0.5F /* metres beyond its exclusion that a walker may be jostled */

enum { PERCHER_RUN = 256 };

enum { PAUSE = MYR_TIME_UNITS_PER_SECOND / 10 }; /* so that a task that keeps failing cannot spin */

static void break_off(const myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  all->own[row].flags &= (uint8_t)~MYR_IS_STILL;
  if (all->flight)
    all->flight->break_off(p, row);
}

void myr_drop_perch(myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  if (all->held[row] != MYR_NONE && myr_has_lease(p, row))
    myr_end_lease(&myr_perches_of(p->world)->leases, all->held[row], false);
  break_off(p, row);
  all->held[row] = MYR_NONE;
  all->phases[row] = MYR_PERCH_ROAMING;
}

void myr_abort_perching(myr_population *p, uint32_t row, myr_perch_failure failure) {
  myr_drop_perch(p, row);
  myr_perchers_of(p)->own[row].failure = (uint8_t)failure;
  p->world->stats.perch_failures[failure]++;
  myr_decide_soon(p, row, 1);
}

void myr_note_blocked(myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  if (all->own[row].flags & MYR_WAS_CLEAR) {
    myr_abort_perching(p, row, MYR_PERCH_BLOCKED);
    return;
  }
  myr_drop_perch(p, row);
  all->own[row].flags |= MYR_WAS_BLOCKED;
  all->phases[row] = MYR_PERCH_SEARCHING;
}

void myr_leave_perch(myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  if (all->phases[row] != MYR_PERCH_RESTING || !myr_has_lease(p, row))
    return;
  myr_perches_advance(myr_perches_of(p->world), all->held[row], p->ids[row], MYR_LEASE_DEPARTING);
  break_off(p, row);
  all->phases[row] = MYR_PERCH_LEAVING;
  if (all->flight)
    all->flight->take_off(p, row);
}

static void begin_perch_search(myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  myr_drop_perch(p, row);
  all->phases[row] = MYR_PERCH_SEARCHING;
  all->searches[row] = (myr_perch_search){0};
  all->own[row] = (myr_percher){.since = p->state.now};
  if (!all->perches)
    myr_abort_perching(p, row, MYR_PERCH_NONE_FREE);
}

/* A flyer seeks no other perch until it is clear of its last. */
static void obey(myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  uint32_t orders = all->own[row].orders;
  all->own[row].orders = 0;
  if (orders & MYR_ORDER_TRY_NEXT && all->phases[row] == MYR_PERCH_HEADING)
    myr_note_blocked(p, row);
  if (orders & (MYR_ORDER_STOP | MYR_ORDER_LEAVE) && myr_is_seeking(all->phases[row]))
    myr_drop_perch(p, row);
  if (orders & MYR_ORDER_LEAVE)
    myr_leave_perch(p, row);
  if (orders & MYR_ORDER_SEEK && all->flight && all->phases[row] == MYR_PERCH_LEAVING)
    all->own[row].orders = MYR_ORDER_SEEK;
  else if (orders & MYR_ORDER_SEEK)
    begin_perch_search(p, row);
  if (orders & MYR_ORDER_DECIDE)
    myr_decide_soon(p, row, PAUSE);
}

static void tend(myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  const uint8_t *phase = &all->phases[row];
  if (*phase >= MYR_PERCH_HEADING && !myr_has_lease(p, row))
    myr_abort_perching(p, row,
                       all->perches->leases.tenancies[all->held[row]].lapsed ? MYR_PERCH_LAPSED
                                                                             : MYR_PERCH_LOST);
  if (all->own[row].orders)
    obey(p, row);
  if (all->flight && myr_is_seeking(*phase))
    all->flight->tend(p, row);
}

static void claim(myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  myr_world *world = p->world;
  bool was_blocked = all->own[row].flags & MYR_WAS_BLOCKED;
  all->held[row] = myr_perches_claim_best(myr_perches_of(world), &all->searches[row], p->ids[row],
                                          world->state.now);
  if (all->held[row] == MYR_NONE) {
    if (myr_search_has_more(&all->searches[row]))
      return;
    myr_abort_perching(p, row, was_blocked ? MYR_PERCH_BLOCKED : MYR_PERCH_NONE_FREE);
    return;
  }
  all->phases[row] = MYR_PERCH_HEADING;
  if (!all->flight) /* its task sets it walking */
    myr_decide_soon(p, row, 1);
  if (was_blocked)
    return;
  float wait = myr_seconds(p->state.now - all->own[row].since);
  world->stats.perch_claims++;
  world->stats.perch_wait_seconds += wait;
  world->stats.worst_perch_wait = myr_max(world->stats.worst_perch_wait, wait);
}

/* The cursor stays on a search that has run out, so that one goes first next time. */
static uint32_t serve_scans(void *context, uint32_t claimant, uint32_t allowance) {
  myr_population *p = ((const myr_world *)context)->populations[claimant];
  myr_perchers *all = myr_perchers_of(p);
  if (!all || p->state.paused)
    return 0;
  uint32_t left = allowance, *cursor = &all->turns.scan_cursor;
  while (myr_next_row_with(all->phases, MYR_PERCH_SEARCHING, myr_live(p), cursor)) {
    uint32_t row = *cursor;
    myr_vec3 velocity = all->flight ? all->velocities[row] : (myr_vec3){0};
    if (!myr_search_on(all->perches, &all->searches[row], &all->wishes[row], myr_position(p, row),
                       velocity, &left))
      break;
    claim(p, row);
    *cursor += all->phases[row] != MYR_PERCH_SEARCHING;
  }
  return allowance - left;
}

/* Most are roaming or still, and a branch on that cannot be foreseen. */
static uint32_t list_busy(const myr_population *p, uint32_t first, uint32_t rows[PERCHER_RUN]) {
  const myr_percher *own = myr_perchers_of(p)->own;
  const uint8_t *phases = myr_perchers_of(p)->phases;
  uint32_t count = 0;
  for (uint32_t row = first, end = myr_min_u32(first + PERCHER_RUN, myr_live(p)); row < end;
       row++) {
    rows[count] = row;
    count += (own[row].orders != 0) |
             ((phases[row] != MYR_PERCH_ROAMING) & !(own[row].flags & MYR_IS_STILL));
  }
  for (uint32_t k = 0; k < count; k++) { /* their perches lie far apart */
    uint32_t number = myr_perchers_of(p)->held[rows[k]];
    if (number == MYR_NONE)
      continue;
    MYR_HINT(&myr_perches_of(p->world)->leases.tenancies[number]);
    MYR_HINT(&myr_perches_of(p->world)->perches[number]);
    if (phases[rows[k]] == MYR_PERCH_LANDING) {
      MYR_HINT(&p->members.approaches[rows[k]].to);
      MYR_HINT(&p->members.approaches[rows[k]].drift);
    }
  }
  return count;
}

/* Leases run by the world's clock, which a population's pause does not stop. */
static void keep_reservations(const myr_population *p) {
  const myr_perchers *all = myr_perchers_of(p);
  for (uint32_t row = 0; row < myr_live(p); row++)
    if (myr_is_seeking(all->phases[row]) && all->held[row] != MYR_NONE && myr_has_lease(p, row))
      myr_renew_lease(&myr_perches_of(p->world)->leases, all->held[row], MYR_VERY_LARGE,
                      p->world->state.now);
}

void myr_tend_perchers(myr_population *p) {
  if (p->state.paused)
    keep_reservations(p);
  for (uint32_t first = 0; !p->state.paused && first < myr_live(p); first += PERCHER_RUN) {
    uint32_t rows[PERCHER_RUN];
    for (uint32_t k = 0, count = list_busy(p, first, rows); k < count; k++)
      tend(p, rows[k]);
  }
}

void myr_serve_scans(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    if (myr_perchers_of(world->populations[i])) {
      myr_share_budget(world, MYR_WORK_SLOT_SCANS, serve_scans);
      return;
    }
}

void myr_settle_on_perch(myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  myr_perches_advance(myr_perches_of(p->world), all->held[row], p->ids[row], MYR_LEASE_OCCUPIED);
  all->phases[row] = MYR_PERCH_RESTING;
  p->world->stats.landings++;
  myr_decide_soon(p, row, 1);
}

/* A route may lead away from the seat for a while, and the walker knows when it is stuck. */
static void review_walker(myr_population *p, uint32_t row) {
  const myr_perchers *all = myr_perchers_of(p);
  const myr_walkers *w = myr_walkers_of(p);
  const myr_perch *seat = &all->perches->perches[all->held[row]];
  float distance = myr_is_on_floor_of(w, row, seat->position)
                       ? myr_distance(myr_walker_at(w, row), myr_flat(seat->position))
                       : myr_distance3(myr_position(p, row), seat->position);
  if (all->phases[row] != MYR_PERCH_HEADING) {
    if (distance > seat->exclusion + p->radius[row] + SEAT_ROOM)
      myr_drop_perch(p, row);
  } else if (distance <= p->radius[row]) {
    myr_vec3 facing = myr_facing_of(all->perches, all->held[row]);
    myr_settle_on_perch(p, row);
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
    w->facing_x[row] = facing.x;
    w->facing_z[row] = facing.z;
  } else if (w->status[row] == MYR_WALK_MOVING && myr_length(p->vx[row], p->vz[row]) > 0.05F) {
    myr_renew_lease(&myr_perches_of(p->world)->leases, all->held[row], distance,
                    p->world->state.now);
  }
}

static void review(myr_population *p) {
  const myr_perchers *all = myr_perchers_of(p);
  for (uint32_t first = 0; first < myr_live(p); first += PERCHER_RUN) {
    uint32_t rows[PERCHER_RUN];
    for (uint32_t k = 0, count = list_busy(p, first, rows); k < count; k++) {
      uint32_t phase = all->phases[rows[k]];
      if (phase >= MYR_PERCH_HEADING && !all->flight)
        review_walker(p, rows[k]);
      else if (phase >= MYR_PERCH_HEADING && phase != MYR_PERCH_RESTING)
        all->flight->review(p, rows[k]);
    }
  }
}

void myr_review_perchers(myr_world *world) {
  uint32_t resting = 0, held = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (!myr_perchers_of(p))
      continue;
    const uint8_t *phases = myr_perchers_of(p)->phases;
    myr_percher *own = myr_perchers_of(p)->own;
    if (!p->state.paused)
      review(p);
    for (uint32_t row = 0, live = myr_live(p); row < live; row++) {
      resting += phases[row] == MYR_PERCH_RESTING;
      held += (own[row].flags & MYR_WAS_HELD) != 0;
      own[row].flags &= MYR_WAS_BLOCKED | MYR_WAS_CLEAR | MYR_IS_STILL | MYR_STILL_AND_NEAR;
    }
  }
  world->stats.held_flyers += held;
  world->stats.perched = resting;
  world->stats.peak_perched = myr_max_u32(world->stats.peak_perched, resting);
}
