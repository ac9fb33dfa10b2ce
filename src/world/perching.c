/* Members' leases, from the search to the departure. Everything here runs on one thread, in order
 * of population and row, which is what settles competing claims. */
#include "schedule/share.h"
#include "world/flight.h"

#define LINED_UP 0.5F  /* the cosine of the widest angle at which an approach may begin */
#define SEAT_ROOM 0.5F /* metres beyond its exclusion that a walker may be jostled */
#define JUMP 0.5F      /* metres in one tick: a perch that moves further is approached afresh */
#define STRAY 0.25F    /* radii by which a curve may be bent before it is swept again */

enum { PERCHER_RUN = 256 };
enum { PAUSE = MYR_TIME_UNITS_PER_SECOND / 10 }; /* so that a task that keeps failing cannot spin */

void myr_decide_soon(const myr_population *p, uint32_t row, myr_time delay) {
  if (!myr_time_reached(p->state.now + delay, p->due[row]))
    p->due[row] = p->state.now + delay;
}

static bool has_lease(const myr_population *p, uint32_t row) {
  return myr_holds(p->world->perches, p->host.perchers.held[row], p->host.ids[row]);
}

/* An approach or a rest may have ended anywhere, and its old corridor is not to be trusted there.
 */
static void return_to_free_flight(const myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  all->own[row].flags &= (uint8_t)~MYR_IS_STILL;
  if (all->phases[row] == MYR_PERCH_LANDING ||
      (myr_can_fly(all) && all->phases[row] == MYR_PERCH_RESTING))
    myr_void_corridor(p, row, all->phases[row] == MYR_PERCH_RESTING ? MYR_NARROWEST : 0);
}

static void line_up_again(const myr_population *p, uint32_t row) {
  return_to_free_flight(p, row);
  p->host.perchers.phases[row] = MYR_PERCH_HEADING;
  if (has_lease(p, row))
    myr_renew_lease(p->world->perches, p->host.perchers.held[row], MYR_VERY_LARGE,
                    p->world->state.now);
}

void myr_drop_perch(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  if (all->held[row] != MYR_NONE && has_lease(p, row))
    myr_end_lease(p->world->perches, all->held[row], false);
  return_to_free_flight(p, row);
  all->held[row] = MYR_NONE;
  all->phases[row] = MYR_PERCH_ROAMING;
}

void myr_abort_perching(myr_population *p, uint32_t row, myr_perch_failure failure) {
  myr_drop_perch(p, row);
  p->host.perchers.own[row].failure = (uint8_t)failure;
  p->world->stats.perch_failures[failure]++;
  myr_decide_soon(p, row, 1);
}

void myr_note_blocked(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  if (all->own[row].flags & MYR_WAS_CLEAR) {
    myr_abort_perching(p, row, MYR_PERCH_BLOCKED);
    return;
  }
  myr_drop_perch(p, row);
  all->own[row].flags |= MYR_WAS_BLOCKED;
  all->phases[row] = MYR_PERCH_SEARCHING;
}

static void leave_perch(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  if (all->phases[row] != MYR_PERCH_RESTING || !has_lease(p, row))
    return;
  myr_perches_advance(p->world->perches, all->held[row], p->host.ids[row], MYR_LEASE_DEPARTING);
  return_to_free_flight(p, row);
  all->phases[row] = MYR_PERCH_LEAVING;
  if (myr_can_fly(all)) /* it jumps */
    all->velocities[row] = myr_scale3(
        myr_add3(all->poses[row].attitude.forward, all->perches->perches[all->held[row]].normal),
        p->speed[row] / 4);
}

void myr_push_flyer(myr_population *p, uint32_t row, myr_vec3 velocity) {
  const myr_perchers *all = &p->host.perchers;
  leave_perch(p, row);
  if (all->phases[row] == MYR_PERCH_LANDING)
    line_up_again(p, row);
  all->velocities[row] = myr_capped3(myr_add3(all->velocities[row], velocity), MYR_MAX_SPEED);
}

static void begin_perch_search(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  myr_drop_perch(p, row);
  all->phases[row] = MYR_PERCH_SEARCHING;
  all->searches[row] = (myr_perch_search){0};
  all->own[row] = (myr_percher){.since = p->state.now};
  if (!all->perches)
    myr_abort_perching(p, row, MYR_PERCH_NONE_FREE);
}

/* A flyer seeks no other perch until it is clear of its last. */
static void obey(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  uint32_t orders = all->own[row].orders;
  all->own[row].orders = 0;
  if (orders & MYR_ORDER_TRY_NEXT && all->phases[row] == MYR_PERCH_HEADING)
    myr_note_blocked(p, row);
  if (orders & (MYR_ORDER_STOP | MYR_ORDER_LEAVE) && myr_is_seeking(all->phases[row]))
    myr_drop_perch(p, row);
  if (orders & MYR_ORDER_LEAVE)
    leave_perch(p, row);
  if (orders & MYR_ORDER_SEEK && myr_can_fly(all) && all->phases[row] == MYR_PERCH_LEAVING)
    all->own[row].orders = MYR_ORDER_SEEK;
  else if (orders & MYR_ORDER_SEEK)
    begin_perch_search(p, row);
  if (orders & MYR_ORDER_DECIDE)
    myr_decide_soon(p, row, PAUSE);
}

/* It must be heading for the perch, and slowly enough to stop there. */
static void begin_approach_if_lined_up(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  uint32_t number = all->held[row];
  const myr_perch *perch = &all->perches->perches[number];
  myr_vec3 position = myr_position(p, row), velocity = all->velocities[row];
  myr_vec3 offset = myr_sub3(myr_stance_on(perch, p->radius[row]), position);
  float speed = myr_length3(velocity), distance = myr_length3(offset);
  if (speed > 1 && (myr_dot3(velocity, offset) < LINED_UP * speed * distance ||
                    speed * speed > 2 * MYR_BRAKING * distance))
    return;
  all->approaches[row] = myr_plan_approach(position, velocity, p->radius[row], perch,
                                           myr_facing_of(all->perches, number));
  bool is_open = myr_has_open_sky(p->world);
  all->phases[row] = MYR_PERCH_LANDING;
  all->own[row].cleared = is_open ? MYR_APPROACH_STRETCHES : 0;
  all->own[row].flags &= (uint8_t)~MYR_WAS_CLEAR;
  all->sweep_needs[row] = is_open ? MYR_NO_SWEEP : MYR_SWEEP_WANTED;
  myr_renew_lease(p->world->perches, number, myr_metres_left(&all->approaches[row]),
                  p->world->state.now);
}

static void follow_moving_perch(const myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  myr_approach *approach = &all->approaches[row];
  myr_vec3 drift =
      myr_sub3(myr_stance_on(&all->perches->perches[all->held[row]], p->radius[row]), approach->to);
  float moved = myr_distance3(drift, approach->drift);
  if (moved > JUMP) {
    line_up_again(p, row);
    return;
  }
  myr_percher *own = &all->own[row];
  approach->drift = drift;
  own->strayed += moved;
  if (own->strayed <= STRAY * p->radius[row])
    return;
  own->strayed = 0;
  if (!myr_has_open_sky(p->world)) {
    own->cleared = 0;
    all->sweep_needs[row] = MYR_SWEEP_WANTED;
  }
}

static void tend(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  const uint8_t *phase = &all->phases[row];
  if (*phase >= MYR_PERCH_HEADING && !has_lease(p, row))
    myr_abort_perching(
        p, row, all->perches->tenancies[all->held[row]].lapsed ? MYR_PERCH_LAPSED : MYR_PERCH_LOST);
  if (all->own[row].orders)
    obey(p, row);
  if (!myr_can_fly(all) || !myr_is_seeking(*phase))
    return;
  if (*phase == MYR_PERCH_LANDING)
    follow_moving_perch(p, row);
  else if (p->tiers[row] == MYR_TIER_FAR)
    myr_abort_perching(p, row, MYR_PERCH_TOO_FAR);
  else if (*phase == MYR_PERCH_HEADING)
    begin_approach_if_lined_up(p, row);
}

static void claim(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  myr_world *world = p->world;
  bool was_blocked = all->own[row].flags & MYR_WAS_BLOCKED;
  all->held[row] = myr_perches_claim_best(world->perches, &all->searches[row], p->host.ids[row],
                                          world->state.now);
  if (all->held[row] == MYR_NONE) {
    if (myr_search_has_more(&all->searches[row]))
      return;
    myr_abort_perching(p, row, was_blocked ? MYR_PERCH_BLOCKED : MYR_PERCH_NONE_FREE);
    return;
  }
  all->phases[row] = MYR_PERCH_HEADING;
  if (!myr_can_fly(all)) /* its task sets it walking */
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
  const myr_perchers *all = &p->host.perchers;
  uint32_t left = allowance, *cursor = &p->turns.scan_cursor;
  while (all->phases && !p->state.paused &&
         myr_next_row_with(all->phases, MYR_PERCH_SEARCHING, myr_live(p), cursor)) {
    uint32_t row = *cursor;
    myr_vec3 velocity = myr_can_fly(all) ? all->velocities[row] : (myr_vec3){0};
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
  const myr_percher *own = p->host.perchers.own;
  const uint8_t *phases = p->host.perchers.phases;
  uint32_t count = 0;
  for (uint32_t row = first, end = myr_min_u32(first + PERCHER_RUN, myr_live(p)); row < end;
       row++) {
    rows[count] = row;
    count += (own[row].orders != 0) |
             ((phases[row] != MYR_PERCH_ROAMING) & !(own[row].flags & MYR_IS_STILL));
  }
  for (uint32_t k = 0; k < count; k++) { /* their perches lie far apart */
    uint32_t number = p->host.perchers.held[rows[k]];
    if (number == MYR_NONE)
      continue;
    MYR_HINT(&p->world->perches->tenancies[number]);
    MYR_HINT(&p->world->perches->perches[number]);
    if (phases[rows[k]] == MYR_PERCH_LANDING) {
      MYR_HINT(&p->host.perchers.approaches[rows[k]].to);
      MYR_HINT(&p->host.perchers.approaches[rows[k]].drift);
    }
  }
  return count;
}

/* Leases run by the world's clock, which a population's pause does not stop. */
static void keep_reservations(const myr_population *p) {
  const myr_perchers *all = &p->host.perchers;
  for (uint32_t row = 0; row < myr_live(p); row++)
    if (myr_is_seeking(all->phases[row]) && all->held[row] != MYR_NONE && has_lease(p, row))
      myr_renew_lease(p->world->perches, all->held[row], MYR_VERY_LARGE, p->world->state.now);
}

void myr_serve_perchers(myr_world *world) {
  bool has_any = false;
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    const myr_perchers *all = &p->host.perchers;
    has_any |= all->phases != NULL;
    if (all->phases && p->state.paused)
      keep_reservations(p);
    for (uint32_t first = 0; all->phases && !p->state.paused && first < myr_live(p);
         first += PERCHER_RUN) {
      uint32_t rows[PERCHER_RUN];
      for (uint32_t k = 0, count = list_busy(p, first, rows); k < count; k++)
        tend(p, rows[k]);
    }
  }
  if (!has_any)
    return;
  world->stats.work[MYR_WORK_SLOT_SCANS] =
      myr_share(world->def.budgets[MYR_WORK_SLOT_SCANS], world->population_count,
                &world->state.turns[MYR_WORK_SLOT_SCANS], serve_scans, world);
  myr_serve_sweeps(world);
}

static void settle(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  myr_perches_advance(p->world->perches, all->held[row], p->host.ids[row], MYR_LEASE_OCCUPIED);
  all->phases[row] = MYR_PERCH_RESTING;
  p->world->stats.landings++;
  myr_decide_soon(p, row, 1);
}

static void review_flyer(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  myr_world *world = p->world;
  uint32_t number = all->held[row], phase = all->phases[row];
  const myr_perch *perch = &all->perches->perches[number];
  float distance = phase == MYR_PERCH_LANDING
                       ? myr_metres_left(&all->approaches[row])
                       : myr_distance3(myr_position(p, row), myr_stance_on(perch, p->radius[row]));
  if (phase == MYR_PERCH_LANDING && all->own[row].flags & MYR_TOUCHED_DOWN) {
    settle(p, row);
    all->velocities[row] = (myr_vec3){0};
    all->sweep_needs[row] = MYR_NO_SWEEP;
  } else if (phase != MYR_PERCH_LEAVING) {
    myr_perches_report(world->perches, number, p->host.ids[row], distance, world->state.now);
  } else if (distance > perch->exclusion + p->radius[row]) {
    myr_drop_perch(p, row);
    myr_decide_soon(p, row, 1);
  }
}

/* A route may lead away from the seat for a while, and the walker knows when it is stuck. */
static void review_walker(myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  const myr_walkers *w = &p->host.walkers;
  const myr_perch *seat = &all->perches->perches[all->held[row]];
  float distance = myr_distance(myr_walker_at(w, row), myr_flat(seat->position));
  if (all->phases[row] != MYR_PERCH_HEADING) {
    if (distance > seat->exclusion + p->radius[row] + SEAT_ROOM)
      myr_drop_perch(p, row);
  } else if (distance <= p->radius[row]) {
    myr_vec3 facing = myr_facing_of(all->perches, all->held[row]);
    settle(p, row);
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
    w->facing_x[row] = facing.x;
    w->facing_z[row] = facing.z;
  } else if (w->status[row] == MYR_WALK_MOVING && myr_length(p->vx[row], p->vz[row]) > 0.05F) {
    myr_renew_lease(p->world->perches, all->held[row], distance, p->world->state.now);
  }
}

static void review(myr_population *p) {
  const myr_perchers *all = &p->host.perchers;
  for (uint32_t first = 0; first < myr_live(p); first += PERCHER_RUN) {
    uint32_t rows[PERCHER_RUN];
    for (uint32_t k = 0, count = list_busy(p, first, rows); k < count; k++) {
      uint32_t phase = all->phases[rows[k]];
      if (phase >= MYR_PERCH_HEADING && !myr_can_fly(all))
        review_walker(p, rows[k]);
      else if (phase >= MYR_PERCH_HEADING && phase != MYR_PERCH_RESTING)
        review_flyer(p, rows[k]);
    }
  }
}

void myr_move_perchers(myr_world *world) {
  uint32_t resting = 0, held = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    const uint8_t *phases = p->host.perchers.phases;
    myr_percher *own = p->host.perchers.own;
    if (p->def.flies)
      myr_fly(p);
    if (phases && !p->state.paused)
      review(p);
    for (uint32_t row = 0, live = phases ? myr_live(p) : 0; row < live; row++) {
      resting += phases[row] == MYR_PERCH_RESTING;
      held += (own[row].flags & MYR_WAS_HELD) != 0;
      own[row].flags &= MYR_WAS_BLOCKED | MYR_WAS_CLEAR | MYR_IS_STILL | MYR_STILL_AND_NEAR;
    }
  }
  world->stats.held_flyers += held;
  world->stats.perched = resting;
  world->stats.peak_perched = myr_max_u32(world->stats.peak_perched, resting);
}
