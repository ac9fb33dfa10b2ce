/* Who has a spot. A spot is a disc as wide as its holder, and no two overlap, so bodies of any mix
 * of sizes share one quarry and no more have a spot than fit. */
#include "systems/surround/surround.h"

#include "systems/motion/motion.h"
#include "systems/think/think.h"

#define ELBOW_ROOM 1.02F /* times two radii, between two spots */
#define SLACK 0.3F       /* radii beyond its reach, to which it may be jostled and still be there */
#define MOVING 0.2F      /* m/s */

enum { MOST_DIRECTIONS = 128, MOST_REFUSED = 8, KEEP_UP = MYR_TIME_UNITS_PER_SECOND / 20 };

void myr_leave_quarry(const myr_attacker *a) {
  myr_end_lease(a->leases, a->row, false);
  *a->own = (myr_surrounder){0};
}

/* It goes to the back of the queue. Its spot is free once its `do` has stopped. */
static void end_turn(const myr_attacker *a) {
  if (myr_spot_state(a) == MYR_LEASE_OCCUPIED)
    myr_advance_lease(a->leases, a->row, MYR_LEASE_DEPARTING);
  else if (myr_spot_state(a) == MYR_LEASE_RESERVED)
    myr_end_lease(a->leases, a->row, false);
  a->own->stance = MYR_STANCE_COMING;
  myr_decide_soon(a->population, a->row, 0);
}

/* It keeps its place in the queue, and is passed over for a while. */
static void lapse(const myr_attacker *a, const myr_quarry *q) {
  myr_end_lease(a->leases, a->row, true);
  a->own->lapses++;
  a->own->stance = MYR_STANCE_LOOSE;
  a->own->place = (myr_vec2){0, myr_first_ring_of(a, q)};
}

/* That doubles each time, so one who cannot get through keeps a spot empty less and less. */
static bool is_passed_over(const myr_attacker *a) {
  return a->own->lapses && a->population->world->state.now - a->own->leased <
                               a->leases->patience << myr_min_u32(a->own->lapses, 4);
}

void myr_tend_spot(const myr_attacker *a) {
  const myr_world *world = a->population->world;
  myr_lease_state state = myr_spot_state(a);
  myr_quarry q;
  if (state == MYR_LEASE_DEPARTING || !myr_find_quarry(world, a->own->quarry, &q)) {
    end_turn(a);
    return;
  }
  float edge = myr_range_of(a, &q) - a->radius - q.radius, reach = myr_reach_of(a, &q);
  bool was_there = state == MYR_LEASE_OCCUPIED;
  float slack = myr_max(a->radius * SLACK, myr_length2(q.velocity) * myr_seconds(world->dt) * 1.5F);
  bool is_there = edge <= reach + (was_there ? slack : 0) && myr_has_line_to(a, &q);
  a->leases->states[a->row] = is_there ? MYR_LEASE_OCCUPIED : MYR_LEASE_RESERVED;
  if (is_there && !a->own->has_arrived) {
    a->own->has_arrived = true;
    a->own->leased = world->state.now;
  }
  if (was_there)
    myr_renew_lease(a->leases, a->row, edge, world->state.now);
  else
    myr_report_progress(a->leases, a->row, edge, world->state.now);
  if (is_there != was_there)
    myr_decide_soon(a->population, a->row, 0);
  else if (myr_length2(q.velocity) > MOVING)
    myr_decide_soon(a->population, a->row, KEEP_UP);
  if (!is_there && world->state.now - a->leases->tenancies[a->row].progressed > a->leases->patience)
    lapse(a, &q);
}

typedef struct spot_list {
  uint32_t count;
  myr_vec2 offsets[MYR_MAX_SPOTS];
  float radii[MYR_MAX_SPOTS];
} spot_list;

static bool is_clear_of(const spot_list *taken, myr_vec2 offset, float radius) {
  for (uint32_t i = 0; i < taken->count; i++)
    if (myr_distance(offset, taken->offsets[i]) < (radius + taken->radii[i]) * 1.001F)
      return false;
  return true;
}

static void take_spot(spot_list *taken, const myr_attacker *a, const myr_quarry *q, myr_vec2 way) {
  taken->offsets[taken->count] = myr_scale2(way, myr_spot_range(a, q));
  taken->radii[taken->count++] = a->radius;
}

static bool is_open_spot(myr_quarry_round *r, const spot_list *taken, const myr_attacker *a,
                         myr_vec2 way) {
  myr_vec2 offset = myr_scale2(way, myr_spot_range(a, &r->quarry));
  if (!is_clear_of(taken, offset, a->radius))
    return false;
  r->work++;
  return myr_has_room_beside(&r->quarry, offset, a->radius);
}

/* A quarry that fills a corridor cannot be passed. */
static bool can_get_round(myr_quarry_round *r, const myr_attacker *a, myr_vec2 way) {
  myr_vec2 bearing = myr_bearing_of(a, &r->quarry), right = myr_right_of(bearing);
  float range = myr_spot_range(a, &r->quarry);
  if (myr_dot2(bearing, way) >= 0)
    return true;
  r->work++;
  return myr_has_room_beside(
      &r->quarry, myr_scale2(right, myr_dot2(right, way) < 0 ? -range : range), a->radius);
}

/* Tries those of `count` directions that are within `swing` radians of its own, nearest first. */
static bool find_among(myr_quarry_round *r, const spot_list *taken, const myr_attacker *a,
                       uint32_t count, float swing, myr_vec2 *way) {
  uint32_t nearest = myr_nearest_direction(myr_bearing_of(a, &r->quarry), count);
  uint32_t tries =
      myr_min_u32((uint32_t)(swing / (2 * MYR_PI) * (float)count + 0.5F) * 2 + 1, count);
  for (uint32_t i = 0; i < tries; i++) {
    *way = myr_nth_direction((nearest + (i % 2 ? i / 2 + 1 : count - i / 2)) % count, count);
    if (is_open_spot(r, taken, a, *way) && can_get_round(r, a, *way))
      return true;
  }
  return false;
}

/* With room to spare it goes straight in. Otherwise evenly spaced spots come first, since any
 * others would leave gaps too narrow to use. The rest are for corridors and corners, which those
 * may miss. */
static bool find_spot(myr_quarry_round *r, const spot_list *taken, const myr_attacker *a,
                      bool may_go_round, myr_vec2 *way) {
  float sine = a->radius * ELBOW_ROOM / myr_spot_range(a, &r->quarry);
  float half_angle = myr_angle_of((myr_vec2){sqrtf(myr_max(1 - sine * sine, 0)), sine});
  float swing = may_go_round ? MYR_PI : half_angle * 0.9F;
  uint32_t fit = (uint32_t)myr_clamp(MYR_PI / half_angle, 1, MOST_DIRECTIONS);
  *way = myr_bearing_of(a, &r->quarry);
  return (a->own->slots * 2U <= fit && is_open_spot(r, taken, a, *way)) ||
         find_among(r, taken, a, fit, swing, way) || find_among(r, taken, a, fit * 4, swing, way);
}

/* Only one who could step in at once is given a spot, so none stands empty for a far member. */
static bool is_at_hand(const myr_quarry_round *r, const myr_attacker *a, float slack) {
  return myr_range_of(a, &r->quarry) <= myr_first_ring_of(a, &r->quarry) + a->radius * slack +
                                            myr_length2(r->quarry.velocity) * 0.5F;
}

/* One who has come within reach elsewhere stays there, so its spot moves to it if it can. */
static void move_spot_to_holder(myr_quarry_round *r, spot_list *taken, uint32_t nth,
                                const myr_attacker *a) {
  myr_vec2 way = myr_bearing_of(a, &r->quarry);
  float range = myr_spot_range(a, &r->quarry);
  if (myr_spot_state(a) != MYR_LEASE_OCCUPIED ||
      myr_distance(way, a->own->place) * range < a->radius * 0.5F)
    return;
  taken->radii[nth] = -a->radius;
  if (is_open_spot(r, taken, a, way))
    a->own->place = way;
  taken->offsets[nth] = myr_scale2(a->own->place, range);
  taken->radii[nth] = a->radius;
}

/* Walls and radii change, and the quarry moves, so a holder may need another spot. Those who do
 * choose after the rest have kept theirs. Returns how many still have a lease. */
static uint32_t review_holders(myr_quarry_round *r, spot_list *taken, uint32_t holders) {
  uint32_t leased = 0;
  uint64_t kept = 0;
  for (uint32_t i = 0; i < myr_min_u32(holders, MYR_MAX_SPOTS); i++) {
    myr_attacker a = myr_attacker_of(r->world, &r->queue[i]);
    if (is_at_hand(r, &a, 8) && is_open_spot(r, taken, &a, a.own->place)) {
      take_spot(taken, &a, &r->quarry, a.own->place);
      kept |= 1ULL << i;
    }
  }
  for (uint32_t i = 0, nth = 0; i < holders; i++) {
    myr_attacker a = myr_attacker_of(r->world, &r->queue[i]);
    myr_vec2 way;
    bool has_kept = i < MYR_MAX_SPOTS && kept >> i & 1;
    if (has_kept) {
      move_spot_to_holder(r, taken, nth++, &a);
    } else if (i < MYR_MAX_SPOTS && is_at_hand(r, &a, 8) && find_spot(r, taken, &a, true, &way)) {
      a.own->place = way;
      take_spot(taken, &a, &r->quarry, a.own->place);
    } else if (myr_spot_state(&a) == MYR_LEASE_RESERVED) {
      lapse(&a, &r->quarry);
    } else {
      end_turn(&a);
    }
    leased += myr_spot_state(&a) != MYR_LEASE_FREE;
  }
  return leased;
}

/* One at a time, so that the others carry on meanwhile. */
static void end_longest_turn(const myr_quarry_round *r, uint32_t holders) {
  uint32_t longest = MYR_NONE;
  myr_time most = 0;
  for (uint32_t i = 0; i < holders; i++) {
    myr_attacker a = myr_attacker_of(r->world, &r->queue[i]);
    myr_time held = r->world->state.now - a.own->leased;
    if (myr_spot_state(&a) == MYR_LEASE_DEPARTING || myr_spot_state(&a) == MYR_LEASE_FREE)
      return;
    if (a.own->has_arrived && held > most && myr_seconds(held) >= a.own->turn) {
      longest = i;
      most = held;
    }
  }
  if (longest == MYR_NONE)
    return;
  myr_attacker a = myr_attacker_of(r->world, &r->queue[longest]);
  end_turn(&a);
}

bool myr_is_single_file(myr_quarry_round *r, const myr_attacker *a) {
  myr_vec2 way = myr_bearing_of(a, &r->quarry);
  if (!myr_ground_has_walls(r->quarry.ground))
    return false;
  myr_vec3 spot = myr_point_beside(&r->quarry, myr_scale2(way, myr_spot_range(a, &r->quarry)));
  myr_ground ground = myr_ground_at(r->quarry.ground, spot.y);
  myr_vec2 across = myr_scale2(myr_right_of(way), a->radius * 3.8F);
  for (uint32_t quarters = 1; quarters <= 3; quarters++) {
    myr_vec2 side = myr_along2(myr_flat(spot), across, (float)quarters / 4);
    r->work++;
    if (myr_ground_is_clear(ground, myr_flat(spot), side, 0) &&
        myr_ground_is_clear(ground, myr_flat(spot), myr_sub2(side, across), 0))
      return false;
  }
  return true;
}

/* Where two cannot pass, the one in front has the spot, whoever has waited longest. */
static bool is_behind_another(myr_quarry_round *r, const myr_attacker *a) {
  myr_vec2 way = myr_bearing_of(a, &r->quarry);
  if (!myr_is_single_file(r, a))
    return false;
  for (uint32_t i = 0; i < r->length; i++) {
    myr_attacker other = myr_attacker_of(r->world, &r->queue[i]);
    if (myr_range_of(&other, &r->quarry) < myr_range_of(a, &r->quarry) - a->radius &&
        myr_dot2(myr_bearing_of(&other, &r->quarry), way) > 0.8F &&
        myr_has_line_to(&other, &r->quarry))
      return true;
  }
  return false;
}

static void lease_spot(myr_quarry_round *r, const myr_attacker *a, myr_vec2 way) {
  myr_grant_lease(a->leases, a->row, a->population->ids[a->row], r->world->state.now);
  a->own->place = way;
  a->own->leased = r->world->state.now;
  a->own->has_arrived = false;
  if (a->own->stance == MYR_STANCE_COMING)
    a->own->since = r->world->state.now;
  a->own->stance = MYR_STANCE_COMING;
  r->has_changed = true;
  myr_decide_soon(a->population, a->row, 0);
  myr_tend_spot(a);
}

static bool may_step_in(myr_quarry_round *r, const myr_attacker *a) {
  return is_at_hand(r, a, 2) && !is_passed_over(a) && myr_has_line_to(a, &r->quarry) &&
         !is_behind_another(r, a);
}

/* Walking in takes as long as a quick attack, so the next does it while the holders still have
 * their spots. */
static void call_up(myr_quarry_round *r, const myr_attacker *a, myr_vec2 way) {
  if (a->own->stance == MYR_STANCE_COMING)
    a->own->since = r->world->state.now;
  if (a->own->stance != MYR_STANCE_NEXT)
    myr_decide_soon(a->population, a->row, 0);
  a->own->stance = MYR_STANCE_NEXT;
  a->own->place = myr_scale2(way, myr_spot_range(a, &r->quarry) + a->radius * 0.5F);
}

typedef struct sharing {
  spot_list taken;
  uint32_t leased, called;
  uint32_t refused, refusals[MOST_REFUSED]; /* places in the queue */
  uint32_t wanting;                         /* who could step in if a holder left */
} sharing;

/* One who must wait for room has its spot set aside, or small bodies would starve a large one.
 * Returns whether it is now a holder, or next. */
static bool offer_spot(myr_quarry_round *r, sharing *s, const myr_attacker *a, uint32_t nth) {
  static const spot_list none = {0};
  bool is_full = s->leased >= a->own->slots || s->called;
  if (s->refused >= MOST_REFUSED || s->called * 2 > a->own->slots ||
      s->taken.count == MYR_MAX_SPOTS || !may_step_in(r, a))
    return false;
  myr_vec2 way = myr_unit2(a->own->place);
  bool has_room = (a->own->stance == MYR_STANCE_NEXT && is_open_spot(r, &s->taken, a, way)) ||
                  find_spot(r, &s->taken, a, false, &way);
  if (!has_room && !find_spot(r, &none, a, true, &way))
    return false;
  if (!has_room)
    s->refusals[s->refused++] = nth;
  take_spot(&s->taken, a, &r->quarry, way);
  s->wanting += is_full || !has_room;
  s->called += has_room && is_full;
  s->leased += has_room && !is_full;
  if (has_room && is_full)
    call_up(r, a, way);
  else if (has_room)
    lease_spot(r, a, way);
  return has_room;
}

/* Going round through the others is slow, so it is only for spots that nobody nearer can take. */
static void send_round(myr_quarry_round *r, sharing *s) {
  for (uint32_t i = 0; i < s->refused && s->taken.count < MYR_MAX_SPOTS; i++) {
    myr_attacker a = myr_attacker_of(r->world, &r->queue[s->refusals[i]]);
    myr_vec2 way;
    if (s->leased >= a.own->slots || !find_spot(r, &s->taken, &a, true, &way))
      continue;
    take_spot(&s->taken, &a, &r->quarry, way);
    lease_spot(r, &a, way);
    s->leased++;
    s->wanting--;
  }
}

/* One who stands ready behind its spot goes before one who has waited longer but is still walking
 * up. That one stays next, and is first as soon as it is ready. Behind a quarry that moves, it
 * might never be. */
static void lease_to_those_ready(myr_quarry_round *r, sharing *s, uint32_t holders) {
  for (uint32_t i = holders; i < r->length && s->taken.count < MYR_MAX_SPOTS; i++) {
    myr_attacker a = myr_attacker_of(r->world, &r->queue[i]);
    if (a.own->stance != MYR_STANCE_NEXT || s->leased >= a.own->slots)
      continue;
    myr_vec2 way = myr_unit2(a.own->place), at = myr_sub2(myr_flat(a.at), myr_flat(r->quarry.at));
    if (myr_distance(at, a.own->place) > a.radius || !may_step_in(r, &a) ||
        !is_open_spot(r, &s->taken, &a, way))
      continue;
    take_spot(&s->taken, &a, &r->quarry, way);
    lease_spot(r, &a, way);
    s->leased++;
  }
}

void myr_share_spots(myr_quarry_round *r) {
  sharing s = {0};
  uint32_t holders = 0;
  while (holders < r->length && r->queue[holders].waited == UINT32_MAX)
    holders++;
  s.leased = review_holders(r, &s.taken, holders);
  if (myr_length2(r->quarry.velocity) <= MOVING)
    lease_to_those_ready(r, &s, holders);
  for (uint32_t i = holders; i < r->length; i++) {
    myr_attacker a = myr_attacker_of(r->world, &r->queue[i]);
    if (myr_spot_state(&a) == MYR_LEASE_FREE && !offer_spot(r, &s, &a, i) &&
        a.own->stance == MYR_STANCE_NEXT)
      a.own->stance = MYR_STANCE_IN_RING;
  }
  send_round(r, &s);
  if (s.wanting || s.taken.count == MYR_MAX_SPOTS)
    end_longest_turn(r, holders);
}
