/* Noticing that a walker is held up, or that its way has changed, and what it does then. */
#include "base/dither.h"
#include "route/walkers.h"

/* Seconds without progress, after which a walker... */
#define SLOW 0.5F               /* looks for the cause */
#define PACK_PATIENCE 0.8F      /* joins the pack that it is pressing on */
#define TAIL_PATIENCE 2.5F      /* does so even where it sticks out, having had time to slide in */
#define SHUT_OUT_PATIENCE 12.0F /* or with a wall between, having nudged the pack to no avail */
#define CASUAL_PATIENCE 2.0F

#define PATIENCE 5.0F
#define BLOCKED_PATIENCE 180.0F /* gives up where those in its way are going nowhere themselves */
#define QUEUE_PATIENCE 3600.0F  /* takes a queue to have stopped for good */
#define ASK_AGAIN 5.0F          /* takes the host to have lost its request */

#define PROGRESS_SECONDS 0.125F /* progress is this much of its walking nearer the waypoint */

static bool can_walk_to(const myr_walkers *w, uint32_t row, myr_vec3 to) {
  return myr_ground_can_walk_to(w->foreseen, myr_walker_position(w, row), to, w->radius[row]);
}

/* Skips a corner that others are crowding, or finds another way where this one is shut. */
static void check_way(const myr_walkers *w, uint32_t row) {
  myr_trip *trip = &w->trips[row];
  myr_vec3 next, way = myr_waypoint(w, row);
  bool has_next = myr_walk_next_corner(w, row, &next);
  if (!myr_ground_has_walls(w->ground) && has_next && trip->stalled >= SLOW &&
      myr_distance_to_waypoint(w, row) <= w->near[row])
    myr_walk_pass_corner(w, row); /* with no walls to look at, near enough will have to do */
  if (!myr_ground_has_walls(w->ground) || w->request[row] || (trip->flags & MYR_WALK_FLAG_DIRECT))
    return;
  bool was_edited = trip->checked != myr_walk_version(w);
  trip->checked = myr_walk_version(w);
  /* One that would only scrape a corner keeps its plan for now, or planning again and again would
   * hide that it has stalled. */
  bool scrapes = !was_edited && trip->stalled < SLOW * 2 &&
                 myr_ground_can_walk_to(w->foreseen, myr_walker_position(w, row), way, 0);
  /* A destination too near a wall to stand on can only be seen, not walked to. */
  bool is_open = scrapes || can_walk_to(w, row, way) ||
                 (!has_next && !myr_ground_can_walk_to(w->foreseen, way, way, w->radius[row]) &&
                  trip->stalled < SLOW * 2);
  if (has_next && myr_walk_can_skip_to(w, row, next))
    myr_walk_pass_corner(w, row);
  else if (!is_open ||
           (has_next && was_edited && !myr_ground_can_walk_to(w->foreseen, way, next, 0)))
    myr_walk_find_way(w, row, false);
}

/* The time that counts against a walker. It runs slower for one that may take longer than SLOW to
 * reach the next float, which is the least progress that can be seen. */
static float time_to_show(const myr_walkers *w, uint32_t row, float dt) {
  float needed = myr_float_gap(myr_max(fabsf(w->x[row]), fabsf(w->z[row])), 1) * (4 / SLOW);
  return w->speed[row] < needed ? dt * w->speed[row] / needed : dt;
}

static void measure_progress(const myr_walkers *w, uint32_t row, float distance, float dt) {
  myr_trip *trip = &w->trips[row];
  trip->stalled += time_to_show(w, row, dt);
  float enough = w->speed[row] * PROGRESS_SECONDS;
  if (trip->best - distance >= enough || w->speed[row] == 0 || (trip->flags & MYR_TRIP_ADVANCED)) {
    trip->best = distance;
    trip->stalled = 0;
  } else if (w->met[row] &&
             trip->stalled > PATIENCE) { /* one shoved back starts again from there */
    trip->best = myr_max(trip->best, distance - w->radius[row]);
  }
  trip->flags &= (uint8_t)~MYR_TRIP_ADVANCED;
}

/* Whether it is going round its pack, by a field or a detour, and has a clear line to the middle.
 */
static bool may_try_middle(const myr_walkers *w, uint32_t row) {
  bool is_going_round =
      myr_flow_of(w, row)
          ? !w->request[row] && (w->trips[row].flags & MYR_TRIP_DETOURS) != MYR_TRIP_DETOURS
          : !myr_walk_is_on_last_leg(w, row);
  return is_going_round && !(w->guide[row] & MYR_GUIDE_TO_MATERIAL) &&
         can_walk_to(w, row, myr_trip_end(w, row));
}

/* If everybody stopped on meeting the pack, a stream would lay it out in a line. */
static void join_pack(const myr_walkers *w, uint32_t row) {
  myr_trip *trip = &w->trips[row];
  myr_vec2 point;
  bool is_far;
  bool has_plan =
      w->request[row] || myr_heads_for_passage(w, row) || (trip->flags & MYR_TRIP_ROUTED);
  if (!has_plan && may_try_middle(w, row)) {
    if (myr_flow_of(w, row))
      trip->flags += MYR_TRIP_DETOUR;
    trip->stalled = 0; /* its way round is blocked, so it tries the middle from here */
    myr_walk_head_for(w, row, myr_trip_end(w, row));
    return;
  }
  bool has_way_round =
      !(w->guide[row] & MYR_GUIDE_TO_MATERIAL) && myr_way_round_pack(w, row, &point, &is_far);
  if (!has_way_round || has_plan || (trip->flags & MYR_TRIP_DETOURS) == MYR_TRIP_DETOURS) {
    if (trip->stalled >= (myr_is_shut_out(w, row) ? SHUT_OUT_PATIENCE
                          : has_way_round         ? TAIL_PATIENCE
                                                  : 0))
      myr_walk_end(w, row, MYR_WALK_ARRIVED);
    return;
  }
  /* One that is far out along a tail gets four tries for each that counts. */
  if (!is_far || ++trip->order % 4 == 0 || !(trip->flags & MYR_TRIP_DETOURS))
    trip->flags += MYR_TRIP_DETOUR;
  trip->stalled = 0;
  myr_walk_head_for(w, row,
                    myr_ground_end_of_line(w->foreseen, myr_walker_position(w, row), point));
}

static float patience_of(const myr_trip *trip, uint8_t met) {
  if (trip->flags & MYR_WALK_FLAG_CASUAL)
    return CASUAL_PATIENCE;
  return met & MYR_MET_STANDING ? BLOCKED_PATIENCE : met & MYR_MET_BODY ? QUEUE_PATIENCE : PATIENCE;
}

static void review_progress(const myr_walkers *w, uint32_t row, float dt) {
  myr_trip *trip = &w->trips[row];
  bool follows_flow = myr_flow_of(w, row) != NULL,
       may_do_better = follows_flow && myr_walk_review_flow(w, row);
  if (follows_flow && !myr_flow_of(w, row)) /* it has come to a passage */
    return;
  measure_progress(w, row, myr_distance_to_waypoint(w, row), dt);
  uint8_t met = w->met[row];
  if (met & MYR_MET_BODY && myr_ground_has_walls(w->ground) && !w->ground.has_host_routes &&
      !(trip->flags & (MYR_WALK_FLAG_CASUAL | MYR_WALK_FLAG_DIRECT)))
    w->courses[row].flags |= MYR_COURSE_CROWDED;
  if (met & MYR_MET_STANDING && w->guide[row] & MYR_GUIDE_BY_FLOW && !w->courses[row].field &&
      !w->request[row] && trip->stalled < BLOCKED_PATIENCE) {
    myr_walk_by_flow(w, row); /* its short cut is shut */
    w->met[row] = MYR_MET_BODY;
    return;
  }
  w->met[row] = trip->stalled > 0 ? met & (MYR_MET_BODY | MYR_MET_PACK) : 0;
  if (met & MYR_MET_TURN) { /* the wait does not count against it */
    trip->best = myr_distance_to_waypoint(w, row);
    trip->stalled = myr_min(trip->stalled, MYR_STALL_SECONDS);
  }
  if (!follows_flow)
    myr_walk_on(w, row);

  bool was_edited = trip->checked != myr_walk_version(w);
  if (met & MYR_MET_PACK &&
      (trip->stalled >= PACK_PATIENCE || (follows_flow && may_try_middle(w, row))))
    join_pack(w, row);
  else if (trip->stalled >= patience_of(trip, met))
    myr_walk_end(w, row, MYR_WALK_STUCK);
  else if (w->courses[row].flags & MYR_COURSE_SKIRTS && myr_walk_has_arrived(w, row))
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
  else if (w->courses[row].flags & MYR_COURSE_SKIRTS && trip->stalled >= MYR_STALL_SECONDS)
    myr_walk_find_way(w, row, true); /* somebody has come to stand in its way round */
  else if (follows_flow && (may_do_better || (trip->stalled >= SLOW && was_edited)))
    myr_walk_by_flow(w, row);
  else if (!follows_flow &&
           (trip->stalled >= SLOW || (met && trip->flags & MYR_TRIP_ROUTED) || was_edited))
    check_way(w, row);
}

static void review_wait(const myr_walkers *w, uint32_t row, float dt) {
  myr_trip *trip = &w->trips[row];
  if (w->guide[row] & MYR_GUIDE_BY_FLOW && !(w->courses[row].flags & MYR_COURSE_BY_PATH))
    myr_walk_by_flow(w, row);
  if (!w->ground.has_host_routes || w->request[row] != MYR_ROUTE_ASKED)
    return;
  trip->best += dt; /* which has no other use until a route comes */
  if (trip->best >= ASK_AGAIN)
    w->request[row] = MYR_ROUTE_WANTED;
}

void myr_walk_review(const myr_walkers *w, uint32_t row, float dt) {
  if (w->courses[row].flags & MYR_COURSE_BY_PATH)
    myr_walk_leave_path(w, row);
  if (w->status[row] == MYR_WALK_MOVING)
    review_progress(w, row, dt);
  else
    review_wait(w, row, dt);
}

void myr_walk_come_free(const myr_walkers *w, uint32_t row) {
  w->met[row] &= (uint8_t)~MYR_MET_BODY;
  w->trips[row].stalled = myr_min(w->trips[row].stalled, MYR_STALL_SECONDS);
  w->trips[row].best = myr_max(w->trips[row].best, myr_distance_to_waypoint(w, row));
}
