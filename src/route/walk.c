/* One walker's trip, from its order to its end. */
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
#define LEAST_WITHIN 0.01F      /* metres */
#define CASUAL_DETOUR 3.0F      /* times the straight distance */
#define REPAIRED 3.0F   /* cells by which a field's distance must rise, to be taken for a new way */
#define PACK_DRIFT 4.0F /* radii that a resting member can be jostled and still be there */

enum { WALK_FLAGS = MYR_WALK_FLAG_DIRECT | MYR_WALK_FLAG_PACK | MYR_WALK_FLAG_CASUAL };

static myr_vec2 waypoint(const myr_walkers *w, uint32_t row) {
  return (myr_vec2){w->way_x[row], w->way_z[row]};
}

static uint8_t version_of(const myr_walkers *w) {
  return (uint8_t)myr_ground_version(w->foreseen);
}

static bool same_point(myr_vec2 a, myr_vec2 b) {
  return a.x == b.x && a.z == b.z;
}

static bool can_walk_to(const myr_walkers *w, uint32_t row, myr_vec2 to) {
  return myr_ground_can_walk(w->foreseen, myr_walker_at(w, row), to, w->radius[row]);
}

static bool can_skip_to(const myr_walkers *w, uint32_t row, myr_vec2 next) {
  myr_vec2 at = myr_walker_at(w, row), way = waypoint(w, row);
  const myr_terrain *terrain = w->foreseen.terrain;
  return can_walk_to(w, row, next) &&
         (!terrain->has_costs ||
          myr_line_cost(terrain, at, next) <=
              myr_line_cost(terrain, at, way) + myr_line_cost(terrain, way, next) + w->radius[row]);
}

static const myr_vec2 *next_corner(const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  if (!(trip->flags & MYR_TRIP_ROUTED))
    return NULL;
  const myr_route *route = &w->pool.routes[trip->route - 1];
  return &w->pool.points[(size_t)(trip->route - 1) * w->pool.points_each + route->next];
}

static bool is_on_last_leg(const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  return !(trip->flags & MYR_TRIP_ROUTED) && same_point(waypoint(w, row), trip->destination);
}

static void walk_on(const myr_walkers *w, uint32_t row) {
  w->near[row] = is_on_last_leg(w, row) ? w->trips[row].within
                                        : w->radius[row] * 3 + myr_ground_grain(w->ground) * 0.5F;
}

void myr_walk_head_for(const myr_walkers *w, uint32_t row, myr_vec2 point) {
  myr_trip *trip = &w->trips[row];
  w->guide[row] &= (uint8_t)~MYR_GUIDE_SLOT;
  w->way_x[row] = point.x;
  w->way_z[row] = point.z;
  walk_on(w, row);
  w->queues[row] = (trip->flags & MYR_TRIP_ROUTED) != 0;
  w->status[row] = MYR_WALK_MOVING;
  trip->best = myr_distance(myr_walker_at(w, row), point);
}

static void take_next_corner(const myr_walkers *w, uint32_t row) {
  myr_trip *trip = &w->trips[row];
  myr_vec2 corner = *next_corner(w, row);
  myr_route *route = &w->pool.routes[trip->route - 1];
  if (++route->next == route->count)
    trip->flags &= (uint8_t)~MYR_TRIP_ROUTED;
  myr_walk_head_for(w, row, corner);
}

static void pass_corner(const myr_walkers *w, uint32_t row) {
  w->trips[row].flags |= MYR_TRIP_ADVANCED;
  if (myr_ground_version(w->foreseen)) /* the legs ahead have not been looked at since */
    w->trips[row].checked = (uint8_t)(version_of(w) - 1);
  take_next_corner(w, row);
}

void myr_walk_stand(const myr_walkers *w, uint32_t row, myr_walk_status status) {
  w->trips[row].flags &= (uint8_t)~MYR_TRIP_ROUTED;
  w->way_x[row] = w->x[row];
  w->way_z[row] = w->z[row];
  w->near[row] = -1;
  w->queues[row] = false;
  w->status[row] = (uint8_t)status;
}

void myr_walk_end(const myr_walkers *w, uint32_t row, myr_walk_status status) {
  myr_walk_stand(w, row, status);
  w->request[row] = MYR_NO_REQUEST;
  w->guide[row] &= (uint8_t)~MYR_GUIDE_SLOT;
  w->pack[row] = status == MYR_WALK_ARRIVED ? -myr_pack_tag(w->trips[row].destination) : 0;
}

myr_journey myr_walk_journey(const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  return (myr_journey){myr_walker_at(w, row), trip->destination, w->radius[row], trip->within};
}

/* Goes straight where it can, which costs no search. While a route is wanted, a walker that
 * `keeps_going` follows its old one. */
static void find_way(const myr_walkers *w, uint32_t row, bool keeps_going) {
  myr_trip *trip = &w->trips[row];
  trip->order++;
  if (w->guide[row] & MYR_GUIDE_BY_FLOW) {
    myr_walk_by_flow(w, row);
    return;
  }
  trip->checked = version_of(w);
  myr_journey journey = myr_walk_journey(w, row);
  myr_way way =
      trip->flags & MYR_WALK_FLAG_DIRECT ? MYR_WAY_STRAIGHT : myr_ground_way(w->foreseen, &journey);
  if (way == MYR_WAY_STRAIGHT) {
    trip->flags &= (uint8_t)~MYR_TRIP_ROUTED;
    w->request[row] = MYR_NO_REQUEST;
    myr_walk_head_for(w, row, trip->destination);
  } else if (way == MYR_WAY_NONE) {
    myr_walk_end(w, row, MYR_WALK_UNREACHABLE);
  } else {
    w->request[row] = MYR_ROUTE_WANTED;
    if (!keeps_going || w->status[row] != MYR_WALK_MOVING)
      myr_walk_stand(w, row, MYR_WALK_WAITING);
  }
}

static bool already_rests_there(const myr_walkers *w, uint32_t row, myr_vec2 to, float within) {
  return w->pack[row] == -myr_pack_tag(to) && w->trips[row].within <= within &&
         myr_distance(myr_walker_at(w, row), waypoint(w, row)) <= w->radius[row] * PACK_DRIFT;
}

/* It has reached where a slower target was at its last step, which is as near as steps can get. */
static bool has_caught_up(const myr_walkers *w, uint32_t row, float distance, float dt) {
  return w->status[row] == MYR_WALK_ARRIVED && distance <= w->speed[row] * dt &&
         myr_distance(myr_walker_at(w, row), w->trips[row].destination) <= LEAST_WITHIN;
}

static uint8_t guide_for(const myr_walkers *w, const myr_walk *walk) {
  bool to_material = walk->flags & MYR_WALK_FLAG_TO_MATERIAL;
  if (!myr_ground_has_walls(w->ground) ||
      !(to_material ||
        (walk->flags & (MYR_WALK_FLAG_FIELD | MYR_WALK_FLAG_DIRECT)) == MYR_WALK_FLAG_FIELD))
    return 0;
  return (uint8_t)(MYR_GUIDE_BY_FLOW | (to_material ? MYR_GUIDE_TO_MATERIAL : 0) |
                   (w->digs && !(walk->flags & MYR_WALK_FLAG_NO_DIGGING) ? MYR_GUIDE_DIGS : 0));
}

static bool has_destination(const myr_walkers *w, const myr_walk *walk) {
  return walk->flags & MYR_WALK_FLAG_TO_MATERIAL
             ? walk->material < myr_ground_material_count(w->ground)
             : myr_is_position(walk->to);
}

static void take_order(const myr_walkers *w, uint32_t row, const myr_walk *walk, float dt) {
  myr_trip *trip = &w->trips[row];
  uint8_t guide = guide_for(w, walk);
  bool is_same_kind = (w->guide[row] & ~MYR_GUIDE_SLOT) == guide;
  myr_vec2 to = guide & MYR_GUIDE_TO_MATERIAL ? (myr_vec2){(float)walk->material, MYR_NOWHERE}
                                              : myr_flat(walk->to);
  float within = myr_clamp(walk->within, LEAST_WITHIN, MYR_MAX_COORDINATE);
  float distance = myr_distance(myr_walker_at(w, row), to);
  bool was_active = trip->flags & MYR_TRIP_ACTIVE, packs = walk->flags & MYR_WALK_FLAG_PACK;
  if (was_active && is_same_kind && distance > within && within == trip->within &&
      (trip->flags & WALK_FLAGS) == (walk->flags & WALK_FLAGS)) {
    /* A route is worth keeping until its end has drifted by a fair share of the way. */
    bool has_plan = !guide && (w->request[row] || (trip->flags & MYR_TRIP_ROUTED));
    float drift =
        has_plan ? myr_max(w->radius[row] + myr_ground_grain(w->ground), distance * 0.2F) : 0;
    /* A search under way is left to finish, or a quick target could outrun every answer. */
    if (myr_distance(to, trip->destination) <= drift || w->request[row] == MYR_ROUTE_ASKED ||
        has_caught_up(w, row, distance, dt))
      return;
  }
  bool stays = !was_active && packs && already_rests_there(w, row, to, within);
  w->guide[row] = is_same_kind && was_active ? w->guide[row] : guide;
  trip->destination = to;
  trip->within = within;
  trip->stalled = 0;
  trip->flags =
      (uint8_t)((trip->flags & MYR_TRIP_ROUTED) | (walk->flags & WALK_FLAGS) | MYR_TRIP_ACTIVE);
  w->met[row] = 0;
  if (stays)
    return;
  w->pack[row] = packs ? myr_pack_tag(to) : 0;
  if (distance <= within)
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
  else
    find_way(w, row, was_active);
  /* A point that moves will be further on by the next step, so stopping short would never do. */
  if (was_active && w->status[row] == MYR_WALK_MOVING && is_on_last_leg(w, row))
    w->near[row] = LEAST_WITHIN;
}

/* Skips a corner that others are crowding, or finds another way where this one is shut. */
static void check_way(const myr_walkers *w, uint32_t row) {
  myr_trip *trip = &w->trips[row];
  if (!myr_ground_has_walls(w->ground) && next_corner(w, row) && trip->stalled >= SLOW &&
      myr_distance(myr_walker_at(w, row), waypoint(w, row)) <= w->near[row])
    pass_corner(w, row); /* with no walls to look at, near enough will have to do */
  if (!myr_ground_has_walls(w->ground) || w->request[row] || (trip->flags & MYR_WALK_FLAG_DIRECT))
    return;
  bool was_edited = trip->checked != version_of(w);
  trip->checked = version_of(w);
  const myr_vec2 *next = next_corner(w, row);
  myr_vec2 way = waypoint(w, row);
  /* A destination too near a wall to stand on can only be seen, not walked to. */
  bool is_open = can_walk_to(w, row, way) ||
                 (!next && !myr_ground_can_walk(w->foreseen, way, way, w->radius[row]) &&
                  trip->stalled < SLOW * 2);
  if (next && can_skip_to(w, row, *next))
    pass_corner(w, row);
  else if (!is_open || (next && was_edited && !myr_ground_is_clear(w->foreseen, way, *next, 0)))
    find_way(w, row, false);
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
  bool has_plan = w->request[row] || (trip->flags & MYR_TRIP_ROUTED);
  if ((trip->flags & MYR_TRIP_DETOURS) && !has_plan && !myr_flow_of(w, row) &&
      !is_on_last_leg(w, row) && can_walk_to(w, row, trip->destination)) {
    trip->stalled = 0; /* its way round is blocked too, so it tries the middle from here */
    myr_walk_head_for(w, row, trip->destination);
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
  myr_walk_head_for(w, row, point);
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
  return w->trips[row].stalled >= LONG_WAIT ||
         (!can_walk_to(w, row, (myr_vec2){at.x + side.x, at.z + side.z}) &&
          !can_walk_to(w, row, (myr_vec2){at.x - side.x, at.z - side.z}));
}

static void review_progress(const myr_walkers *w, uint32_t row, float dt) {
  myr_trip *trip = &w->trips[row];
  bool follows_flow = myr_flow_of(w, row) != NULL, may_do_better = false;
  float distance = follows_flow ? myr_walk_flow_distance(w, row, &may_do_better)
                                : myr_distance(myr_walker_at(w, row), waypoint(w, row));
  if (follows_flow && distance > trip->best + myr_ground_grain(w->ground) * REPAIRED)
    trip->best = distance;
  measure_progress(w, row, distance, dt);
  uint8_t met = w->met[row];
  w->met[row] = trip->stalled > 0 ? met : 0;
  if (!follows_flow)
    walk_on(w, row);
  if (!follows_flow && gives_way(w, row))
    w->near[row] = -1;
  float patience = trip->flags & MYR_WALK_FLAG_CASUAL ? CASUAL_PATIENCE
                   : met & MYR_MET_BODY               ? QUEUE_PATIENCE
                                                      : PATIENCE;
  if (trip->stalled >= SLOW && (met & MYR_MET_PACK))
    join_pack(w, row);
  else if (trip->stalled >= patience)
    myr_walk_end(w, row, MYR_WALK_STUCK);
  else if (follows_flow &&
           (may_do_better || (trip->stalled >= SLOW && trip->checked != version_of(w))))
    myr_walk_by_flow(w, row);
  else if (!follows_flow && (trip->stalled >= SLOW || (met && next_corner(w, row)) ||
                             trip->checked != version_of(w)))
    check_way(w, row);
  if (myr_flow_of(w, row) && gives_way(w, row) && is_wedged(w, row))
    w->near[row] = -1;
}

static void review_wait(const myr_walkers *w, uint32_t row, float dt) {
  myr_trip *trip = &w->trips[row];
  if (w->guide[row] & MYR_GUIDE_BY_FLOW)
    myr_walk_by_flow(w, row);
  if (!w->ground.has_host_routes || w->request[row] != MYR_ROUTE_ASKED)
    return;
  trip->best += dt; /* which has no other use until a route comes */
  if (trip->best >= ASK_AGAIN)
    w->request[row] = MYR_ROUTE_WANTED;
}

myr_result myr_walk_step(const myr_walkers *w, uint32_t row, const myr_walk *walk, float dt) {
  myr_trip *trip = &w->trips[row];
  if (walk && !has_destination(w, walk))
    myr_walk_end(w, row, MYR_WALK_NO_DESTINATION);
  else if (!walk && !(trip->flags & MYR_TRIP_ACTIVE))
    return MYR_FAILED;
  else if (w->status[row] == MYR_WALK_MOVING)
    review_progress(w, row, dt);
  else if (w->status[row] == MYR_WALK_WAITING)
    review_wait(w, row, dt);
  if (walk && has_destination(w, walk))
    take_order(w, row, walk, dt);
  if (w->status[row] == MYR_WALK_MOVING || w->status[row] == MYR_WALK_WAITING)
    return MYR_RUNNING;
  trip->flags &= (uint8_t)~MYR_TRIP_ACTIVE;
  return w->status[row] == MYR_WALK_ARRIVED ? MYR_SUCCEEDED : MYR_FAILED;
}

void myr_walk_stop(const myr_walkers *w, uint32_t row) {
  if (w->status[row] == MYR_WALK_MOVING || w->status[row] == MYR_WALK_WAITING)
    myr_walk_end(w, row, MYR_WALK_NONE);
  w->trips[row].flags &= (uint8_t)~MYR_TRIP_ACTIVE;
}

void myr_walk_displace(const myr_walkers *w, uint32_t row, bool replan) {
  w->pack[row] = myr_max(w->pack[row], 0);
  if (!replan || (w->status[row] != MYR_WALK_MOVING && w->status[row] != MYR_WALK_WAITING))
    return;
  w->trips[row].stalled = 0;
  w->guide[row] &= (uint8_t)~MYR_GUIDE_SLOT;
  myr_walk_stand(w, row, MYR_WALK_WAITING);
  find_way(w, row, false);
}

void myr_walk_near_waypoint(const myr_walkers *w, uint32_t row, bool may_look_ahead) {
  myr_trip *trip = &w->trips[row];
  myr_vec2 at = myr_walker_at(w, row);
  const myr_vec2 *next = next_corner(w, row);
  float tolerance = w->radius[row] * (myr_ground_has_walls(w->ground) ? 0.25F : 1) + LEAST_WITHIN;
  bool is_there = myr_distance(at, waypoint(w, row)) <= tolerance;
  if (myr_distance(at, trip->destination) <= trip->within) {
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
  } else if (next && (is_there || (myr_ground_has_walls(w->ground) && may_look_ahead &&
                                   can_skip_to(w, row, *next)))) {
    pass_corner(w, row);
  } else if (!next && is_there && w->request[row]) {
    myr_walk_stand(w, row, MYR_WALK_WAITING);
  } else if (!next && !w->request[row] && !same_point(waypoint(w, row), trip->destination)) {
    trip->flags |= MYR_TRIP_ADVANCED; /* a partial route or a detour is ending, so it plans on */
    find_way(w, row, true);
  }
}

float myr_walk_longest_route(const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  float straight =
      myr_distance(myr_walker_at(w, row), trip->destination) + myr_ground_grain(w->ground) * 2;
  const myr_terrain *terrain = w->foreseen.terrain;
  if (terrain && terrain->has_costs) /* one that stands in a marsh has no cheap way at all */
    straight *= myr_material_under(terrain, myr_walker_at(w, row))->cost;
  return trip->flags & MYR_WALK_FLAG_CASUAL ? straight * CASUAL_DETOUR : FLT_MAX;
}

void myr_walk_deliver(const myr_walkers *w, uint32_t row, const myr_vec3 *points, uint32_t count) {
  myr_trip *trip = &w->trips[row];
  w->request[row] = MYR_NO_REQUEST;
  /* A route that leads nowhere would only be asked for again and again. */
  if (!count ||
      (count == 1 && !same_point(myr_flat(points[0]), trip->destination) &&
       myr_distance(myr_flat(points[0]), myr_walker_at(w, row)) <= w->radius[row] + LEAST_WITHIN)) {
    myr_walk_end(w, row, MYR_WALK_UNREACHABLE);
    return;
  }
  count = myr_min_u32(count, w->pool.points_each);
  for (uint32_t i = 0; i < count; i++)
    w->pool.points[(size_t)(trip->route - 1) * w->pool.points_each + i] = myr_flat(points[i]);
  w->pool.routes[trip->route - 1] = (myr_route){(uint16_t)count, 0};
  trip->flags |= MYR_TRIP_ROUTED | (trip->stalled == 0 ? MYR_TRIP_ADVANCED : 0);
  take_next_corner(w, row);
}
