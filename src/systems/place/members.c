/* One member's way from choosing a place to leaving it. All of it runs on one thread. */
#include "systems/place/place.h"
#include "systems/think/think.h"
#include "systems/walk/walk.h"

#include <string.h>

#define AT_HAND 4.0F      /* pitches beyond the users */
#define STALLED_NEAR 4.0F /* radii from its spot, at which one who can get no nearer is there */

enum { TICKS_BETWEEN_LOOKS = 4, MOST_SETBACKS = 3 };
enum { FAILURE_PAUSE = MYR_TIME_UNITS_PER_SECOND / 10 }; /* so that a failing task cannot spin */

static void end_use(myr_population *p, uint32_t row, uint32_t number) {
  myr_world *world = p->world;
  float *mean = &myr_places_of(world)->states[number].turn_seconds;
  float seconds = myr_seconds(world->state.now - myr_users_of(p)->own[row].since) + 1;
  *mean = *mean > 0 ? *mean + (seconds - *mean) / 4 : seconds;
  if (myr_is_mid_tick(world))
    myr_add_event(p, MYR_EVENT_USE_ENDED, row, number, MYR_RUNNING);
  myr_decide_soon(p, row, 1);
}

void myr_set_use(myr_population *p, uint32_t row, myr_use_phase phase, uint32_t number) {
  myr_places *places = myr_places_of(p->world);
  const myr_users *all = myr_users_of(p);
  uint32_t was = all->phases[row], old = all->places[row] - 1;
  if (was == MYR_USE_USING)
    end_use(p, row, old);
  if (phase < MYR_USE_CALLED && myr_has_slot(p, row))
    myr_end_lease(&places->leases, myr_slot_of_user(p, row), false);
  if (was >= MYR_USE_QUEUED && phase < MYR_USE_CALLED)
    myr_stir_place(p->world, old);
  if (was >= MYR_USE_COMING)
    --*myr_load_in(&places->summaries[old].load, was);
  if (phase >= MYR_USE_COMING)
    ++*myr_load_in(&places->summaries[number].load, phase);
  all->phases[row] = (uint8_t)phase;
  all->places[row] = number + 1;
  all->own[row].flags &= MYR_USER_HAS_POINT | MYR_USER_WILL_OWN;
}

void myr_send_to_spot(const myr_population *p, uint32_t row, myr_vec3 spot, bool at_once) {
  myr_user *own = &myr_users_of(p)->own[row];
  own->spot = spot;
  own->flags |= MYR_USER_WALKS;
  if (at_once)
    myr_decide_soon(p, row, 1);
}

void myr_choose_again(myr_population *p, uint32_t row) {
  myr_set_use(p, row, MYR_USE_CHOOSING, MYR_NONE);
  myr_users_of(p)->orders[row] |= MYR_USE_CHOOSE;
}

void myr_fail_use(myr_population *p, uint32_t row, myr_use_failure failure) {
  myr_set_use(p, row, MYR_USE_NONE, MYR_NONE);
  myr_users_of(p)->own[row].failure = (uint8_t)failure;
  myr_users_of(p)->own[row].since = p->world->state.now;
  myr_decide_soon(p, row, FAILURE_PAUSE);
}

myr_stand myr_stand_of(const myr_world *world, uint32_t number, float radius) {
  const myr_place_record *record = &myr_places_of(world)->records[number];
  myr_stand stand = {.ground = myr_ground_foreseen(world->ground),
                     .centre = record->position,
                     .facing = record->has_facing ? myr_direction(record->facing) : (myr_vec2){0},
                     .radius = radius,
                     .capacity = record->capacity};
  stand.centre.y = myr_ground_nearest_height(stand.ground, stand.centre);
  if (!myr_ground_find_open(stand.ground, radius, &stand.centre))
    stand.centre = record->position;
  return stand;
}

bool myr_is_at_hand(const myr_stand *stand, myr_vec3 position) {
  float reach = myr_users_extent(stand->radius, stand->capacity) +
                myr_standing_pitch(stand->radius) * AT_HAND;
  return myr_ground_distance(stand->ground, position, stand->centre) <= reach &&
         myr_ground_can_walk_to(stand->ground, position, stand->centre, 0);
}

static void join_queue(myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  uint32_t number = all->places[row] - 1;
  myr_set_use(p, row, MYR_USE_QUEUED, number);
  all->own[row].since = p->world->state.now;
  myr_stir_place(p->world, number);
}

static void come_again(myr_population *p, uint32_t row) {
  uint32_t number = myr_users_of(p)->places[row] - 1;
  myr_set_use(p, row, MYR_USE_COMING, number);
  myr_send_to_spot(p, row, myr_stand_of(p->world, number, p->radius[row]).centre, true);
}

static void shun(myr_population *p, uint32_t row) {
  myr_user *own = &myr_users_of(p)->own[row];
  if (myr_walkers_of(p)->status[row] != MYR_WALK_STUCK)
    own->shunned = myr_users_of(p)->places[row];
  if (own->setbacks >= MOST_SETBACKS) {
    myr_fail_use(p, row, MYR_USE_NO_WAY);
    return;
  }
  own->setbacks++;
  myr_choose_again(p, row);
}

myr_journey myr_journey_to_place(const myr_population *p, uint32_t row, uint32_t number) {
  float radius = p->radius[row];
  return (myr_journey){myr_position(p, row), myr_stand_of(p->world, number, radius).centre, radius,
                       radius * 2, myr_keys_of(myr_walkers_of(p), row)};
}

bool myr_can_reach_place(const myr_population *p, uint32_t row, uint32_t number) {
  myr_journey journey = myr_journey_to_place(p, row, number);
  return myr_ground_connection(myr_walkers_of(p)->foreseen, &journey) != MYR_WAY_NONE;
}

/* One who has been cut off from its place would be passed over for ever. */
static void review_use(myr_population *p, uint32_t row) {
  enum { MOST_SWITCHES = 3 }; /* after which it stays, and so is sure to be served */
  const myr_users *all = myr_users_of(p);
  const myr_user *own = &all->own[row];
  uint32_t number = all->places[row] - 1;
  const myr_place_summary *place = &myr_places_of(p->world)->summaries[number];
  if (all->phases[row] == MYR_USE_QUEUED && !myr_is_crossing(myr_walkers_of(p), row) &&
      !myr_can_reach_place(p, row, number)) {
    shun(p, row);
    return;
  }
  if (all->phases[row] == MYR_USE_QUEUED &&
      (place->load.called + place->load.users < place->capacity ||
       myr_places_of(p->world)->states[number].ground_version !=
           myr_ground_version(p->world->ground)))
    myr_stir_place(p->world, number);
  if (own->switches < MOST_SWITCHES && !(own->flags & MYR_USER_HAS_POINT))
    all->orders[row] |= MYR_USE_CHOOSE;
}

static void obey_use_orders(myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  const uint8_t *phase = &all->phases[row];
  uint32_t orders = all->orders[row];
  all->orders[row] &= orders & MYR_USE_LEAVE ? 0 : MYR_USE_CHOOSE;
  if (orders & MYR_USE_LEAVE)
    myr_set_use(p, row, MYR_USE_NONE, MYR_NONE);
  if (orders & MYR_USE_BEGIN)
    myr_choose_again(p, row);
  if (*phase < MYR_USE_COMING)
    return;
  /* What the other orders were about may be gone. Its queue will see to that. */
  if (!myr_places_of(p->world)->records[all->places[row] - 1].capacity)
    return;
  if (orders & MYR_USE_SHUN)
    shun(p, row);
  else if (orders & MYR_USE_STEP_OUT)
    come_again(p, row);
  else if (orders & MYR_USE_ARRIVE && *phase == MYR_USE_COMING)
    join_queue(p, row);
  else if (orders & MYR_USE_ARRIVE)
    myr_stir_place(p->world, all->places[row] - 1);
  else if (orders & MYR_USE_REVIEW && *phase <= MYR_USE_QUEUED)
    review_use(p, row);
}

static void begin_use(myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  myr_places *places = myr_places_of(p->world);
  uint32_t number = all->places[row] - 1;
  myr_advance_lease(&places->leases, myr_slot_of_user(p, row), MYR_LEASE_OCCUPIED);
  myr_set_use(p, row, MYR_USE_USING, number);
  all->own[row].since = p->world->state.now;
  myr_add_event(p, MYR_EVENT_USE_BEGAN, row, number, MYR_RUNNING);
}

/* Time spent waiting for a decision or a route is no fault of its own. */
static void watch_called(myr_population *p, uint32_t row) {
  const myr_user *own = &myr_users_of(p)->own[row];
  const myr_walkers *w = myr_walkers_of(p);
  myr_leases *leases = &myr_places_of(p->world)->leases;
  myr_time now = p->world->state.now;
  uint32_t slot = myr_slot_of_user(p, row);
  float left = myr_ground_distance(w->ground, myr_position(p, row), own->spot);
  bool is_stalled = now - leases->tenancies[slot].progressed > MYR_TIME_UNITS_PER_SECOND;
  bool has_set_off = myr_distance(w->trips[row].destination, myr_flat(own->spot)) == 0;
  bool has_stopped = has_set_off && w->status[row] == MYR_WALK_ARRIVED;
  if (left <= p->radius[row] * (is_stalled ? STALLED_NEAR : has_stopped ? 2 : 1)) {
    begin_use(p, row);
    /* Its task takes it the last step, and turns it. */
    myr_send_to_spot(p, row, is_stalled ? myr_position(p, row) : own->spot, true);
  } else if (w->status[row] == MYR_WALK_WAITING ||
             (!has_set_off && myr_time_reached(p->state.now, myr_thinkers_of(p)->due[row]))) {
    myr_renew_lease(leases, slot, left, now);
  } else {
    myr_report_progress(leases, slot, left, now);
  }
}

/* A queue is joined from further off than the place itself, so that nobody walks through it. */
static void watch_coming(myr_population *p, uint32_t row) {
  const myr_places *places = myr_places_of(p->world);
  const myr_user *own = &myr_users_of(p)->own[row];
  uint32_t number = myr_users_of(p)->places[row] - 1;
  myr_vec3 position = myr_position(p, row);
  float left = myr_ground_distance(p->world->ground, position, own->spot);
  float users = myr_users_extent(p->radius[row], places->summaries[number].capacity);
  bool meets_queue = places->summaries[number].load.queued &&
                     left <= places->states[number].reach &&
                     myr_is_on_floor_of(myr_walkers_of(p), row, own->spot);
  if (meets_queue || (left <= users + myr_standing_pitch(p->radius[row]) * (AT_HAND - 1) &&
                      myr_ground_can_walk_to(myr_walkers_of(p)->foreseen, position, own->spot, 0)))
    join_queue(p, row);
}

static bool is_edited(const myr_population *p, uint32_t row) {
  return myr_places_of(p->world)->states[myr_users_of(p)->places[row] - 1].changes &
         MYR_PLACE_EDITED;
}

static void watch_users(myr_population *p) {
  const myr_users *all = myr_users_of(p);
  const uint8_t *first = all->phases, *end = first + myr_live(p);
  for (const uint8_t *at = first; (at = memchr(at, MYR_USE_CALLED, (size_t)(end - at))); at++) {
    uint32_t row = (uint32_t)(at - first);
    if (is_edited(p, row))
      continue;
    if (!myr_has_slot(p, row)) /* it lapsed, and goes to the back */
      come_again(p, row);
    else if (!p->state.paused)
      watch_called(p, row);
  }
  if (p->state.paused || p->world->state.tick % TICKS_BETWEEN_LOOKS)
    return;
  for (uint32_t row = 0; row < myr_live(p); row++)
    if (first[row] == MYR_USE_COMING && !is_edited(p, row))
      watch_coming(p, row);
}

void myr_tend_users(myr_population *p) {
  enum { BLOCK = sizeof(uint64_t) };
  const myr_users *all = myr_users_of(p);
  if (!all->phases)
    return;
  for (uint32_t first = 0, live = myr_live(p); first < live; first += BLOCK) {
    uint64_t any = 1;
    if (first + BLOCK <= live)
      memcpy(&any, all->orders + first, BLOCK);
    for (uint32_t row = first; any && row < myr_min_u32(first + BLOCK, live); row++)
      if (all->orders[row] & ~MYR_USE_CHOOSE)
        obey_use_orders(p, row);
  }
  watch_users(p);
}
