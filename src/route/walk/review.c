/* Noticing that a walker is held up, or that its way has changed, and what it does then. */
#include "base/dither.h"
#include "route/walkers.h"

/* Seconds without progress, after which a walker... */
#define SLOW 0.5F /* looks for the cause, or joins the pack that it is pressing on */
#define CASUAL_PATIENCE 2.0F
#define YIELD_AFTER 2.5F /* may stand back, for twice as long again */
#define PATIENCE 5.0F
#define LONG_WAIT 15.0F
#define QUEUE_PATIENCE 180.0F /* gives up even though others are in its way */
#define ASK_AGAIN 5.0F        /* takes the host to have lost its request */

#define PROGRESS_SECONDS 0.125F /* progress is this much of its walking nearer the waypoint */
#define REPAIRED 3.0F /* cells by which a field's distance must rise, to be taken for a new way */

static float distance_to_waypoint(const myr_walkers *w, uint32_t row) {
  return myr_length(w->way_x[row] - w->x[row], w->way_z[row] - w->z[row]);
}

static bool can_walk_to(const myr_walkers *w, uint32_t row, myr_vec3 to) {
  return myr_ground_can_walk_to(w->foreseen, myr_walker_position(w, row), to, w->radius[row]);
}

/* Skips a corner that others are crowding, or finds another way where this one is shut. */
static void check_way(const myr_walkers *w, uint32_t row) {
  myr_trip *trip = &w->trips[row];
  myr_vec3 next, way = myr_waypoint(w, row);
  bool has_next = myr_walk_next_corner(w, row, &next);
  if (!myr_ground_has_walls(w->ground) && has_next && trip->stalled >= SLOW &&
      distance_to_waypoint(w, row) <= w->near[row])
    myr_walk_pass_corner(w, row); /* with no walls to look at, near enough will have to do */
  if (!myr_ground_has_walls(w->ground) || w->request[row] || (trip->flags & MYR_WALK_FLAG_DIRECT))
    return;
  bool was_edited = trip->checked != myr_walk_version(w);
  trip->checked = myr_walk_version(w);
  /* A destination too near a wall to stand on can only be seen, not walked to. */
  bool is_open = can_walk_to(w, row, way) ||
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

/* If everybody stopped on meeting the pack, a stream would lay it out in a line. */
static void join_pack(const myr_walkers *w, uint32_t row) {
  myr_trip *trip = &w->trips[row];
  myr_vec2 point;
  bool is_far;
  bool has_plan =
      w->request[row] || myr_heads_for_passage(w, row) || (trip->flags & MYR_TRIP_ROUTED);
  if ((trip->flags & MYR_TRIP_DETOURS) && !has_plan && !myr_flow_of(w, row) &&
      !myr_walk_is_on_last_leg(w, row) && can_walk_to(w, row, myr_trip_end(w, row))) {
    trip->stalled = 0; /* its way round is blocked too, so it tries the middle from here */
    myr_walk_head_for(w, row, myr_trip_end(w, row));
    return;
  }
  if ((trip->flags & MYR_TRIP_DETOURS) == MYR_TRIP_DETOURS || has_plan ||
      (w->guide[row] & MYR_GUIDE_TO_MATERIAL) || !myr_way_round_pack(w, row, &point, &is_far)) {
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

/* Two who meet in a gap one body wide would press on each other for ever. So those who face one
 * half of the compass stand back now and then, and the others push them out of it. */
static bool gives_way(const myr_walkers *w, uint32_t row) {
  float beat = w->trips[row].stalled / YIELD_AFTER;
  float along = (w->way_x[row] - w->x[row]) * 0.8F + (w->way_z[row] - w->z[row]) * 0.6F;
  return (w->met[row] & MYR_MET_BODY) && along < 0 && myr_floor(beat) % 3 != 0;
}

/* A horde at a gate must keep pressing, so on a field only a long wait, or a wall to each side, is
 * a reason to stand back. */
static bool is_wedged(const myr_walkers *w, uint32_t row) {
  myr_vec2 at = myr_walker_at(w, row), way = myr_walk_direction(w, row);
  myr_vec2 side = {way.z * w->radius[row] * 2, -way.x * w->radius[row] * 2};
  myr_ground ground = myr_walker_ground(w, row);
  return w->trips[row].stalled >= LONG_WAIT ||
         (!myr_ground_can_walk(ground, at, (myr_vec2){at.x + side.x, at.z + side.z},
                               w->radius[row]) &&
          !myr_ground_can_walk(ground, at, (myr_vec2){at.x - side.x, at.z - side.z},
                               w->radius[row]));
}

static void review_progress(const myr_walkers *w, uint32_t row, float dt) {
  myr_trip *trip = &w->trips[row];
  bool follows_flow = myr_flow_of(w, row) != NULL, may_do_better = false;
  float distance =
      follows_flow ? myr_walk_flow_distance(w, row, &may_do_better) : distance_to_waypoint(w, row);
  if (follows_flow && !myr_flow_of(w, row)) /* it has come to a passage */
    return;
  if (follows_flow && distance > trip->best + myr_ground_grain(w->ground) * REPAIRED)
    trip->best = distance;
  measure_progress(w, row, distance, dt);
  uint8_t met = w->met[row];
  w->met[row] = trip->stalled > 0 ? met : 0;
  if (!follows_flow)
    myr_walk_on(w, row);
  if (!follows_flow && gives_way(w, row))
    w->near[row] = -1;
  float patience = trip->flags & MYR_WALK_FLAG_CASUAL ? CASUAL_PATIENCE
                   : met & MYR_MET_BODY               ? QUEUE_PATIENCE
                                                      : PATIENCE;
  bool was_edited = trip->checked != myr_walk_version(w);
  if (trip->stalled >= SLOW && (met & MYR_MET_PACK))
    join_pack(w, row);
  else if (trip->stalled >= patience)
    myr_walk_end(w, row, MYR_WALK_STUCK);
  else if (follows_flow && (may_do_better || (trip->stalled >= SLOW && was_edited)))
    myr_walk_by_flow(w, row);
  else if (!follows_flow &&
           (trip->stalled >= SLOW || (met && trip->flags & MYR_TRIP_ROUTED) || was_edited))
    check_way(w, row);
  if (myr_flow_of(w, row) && gives_way(w, row) && is_wedged(w, row))
    w->near[row] = -1;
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
