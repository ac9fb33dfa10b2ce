/* One walker's trip, from its order to its end. */
#include "route/walkers.h"

#define LEAST_WITHIN 0.01F /* metres */
#define CASUAL_DETOUR 3.0F /* times the straight distance */
#define PACK_DRIFT 4.0F    /* radii that a resting member can be jostled and still be there */

enum { WALK_FLAGS = MYR_WALK_FLAG_DIRECT | MYR_WALK_FLAG_PACK | MYR_WALK_FLAG_CASUAL };

static bool is_trip_end(const myr_walkers *w, uint32_t row, myr_vec3 point) {
  myr_vec3 end = myr_trip_end(w, row);
  return point.x == end.x && point.z == end.z &&
         fabsf(point.y - end.y) <= myr_ground_storey(w->ground);
}

static void set_waypoint(const myr_walkers *w, uint32_t row, myr_vec3 point) {
  w->way_x[row] = point.x;
  w->way_z[row] = point.z;
  if (w->way_y)
    w->way_y[row] = point.y;
}

static void set_trip_end(const myr_walkers *w, uint32_t row, myr_vec3 point) {
  w->trips[row].destination = myr_flat(point);
  if (w->destination_y)
    w->destination_y[row] = point.y;
}

/* Near enough counts only along a clear line, unless the point is in a wall or cannot be reached.
 */
bool myr_walk_nothing_parts(const myr_walkers *w, uint32_t row, myr_vec2 point) {
  const myr_trip *trip = &w->trips[row];
  myr_vec3 to = myr_raised(point, myr_trip_end(w, row).y);
  if (!myr_ground_has_walls(w->ground))
    return myr_is_on_floor_of(w, row, to);
  return myr_ground_can_walk_to(w->foreseen, myr_walker_position(w, row), to, 0) ||
         ((w->courses[row].flags & MYR_COURSE_LOOSE ||
           !myr_ground_is_open(myr_ground_at(w->foreseen, to.y), point)) &&
          fabsf(to.y - w->y[row]) <= myr_max(myr_ground_storey(w->ground), trip->within));
}

bool myr_walk_has_arrived(const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  return myr_distance(myr_walker_at(w, row), trip->destination) <= trip->within &&
         !myr_is_crossing(w, row) && myr_walk_nothing_parts(w, row, trip->destination);
}

bool myr_walk_can_skip_to(const myr_walkers *w, uint32_t row, myr_vec3 next) {
  myr_vec3 at = myr_walker_position(w, row), way = myr_waypoint(w, row);
  const myr_terrain *terrain = w->foreseen.terrain;
  return myr_can_walk(terrain, at, next, w->radius[row]) &&
         myr_walk_zone_cost(w, row, at, myr_flat(next)) <=
             myr_walk_zone_cost(w, row, at, myr_flat(way)) +
                 myr_walk_zone_cost(w, row, way, myr_flat(next)) + w->radius[row] &&
         (!terrain->has_costs || myr_line_cost(terrain, at, myr_flat(next)) <=
                                     myr_line_cost(terrain, at, myr_flat(way)) +
                                         myr_line_cost(terrain, way, myr_flat(next)) +
                                         w->radius[row]);
}

bool myr_walk_next_corner(const myr_walkers *w, uint32_t row, myr_vec3 *corner) {
  const myr_trip *trip = &w->trips[row];
  if (!(trip->flags & MYR_TRIP_ROUTED))
    return false;
  *corner = myr_route_corner(w, row, w->pool.routes[trip->route - 1].next);
  return true;
}

bool myr_walk_is_on_last_leg(const myr_walkers *w, uint32_t row) {
  return !(w->trips[row].flags & MYR_TRIP_ROUTED) && is_trip_end(w, row, myr_waypoint(w, row));
}

void myr_walk_on(const myr_walkers *w, uint32_t row) {
  w->near[row] = myr_walk_is_on_last_leg(w, row) ? w->trips[row].within
                 : w->courses[row].flags & MYR_COURSE_SKIRTS
                     ? w->radius[row] / 2
                     : w->radius[row] * 3 + myr_ground_grain(w->ground) * 0.5F;
}

void myr_walk_head_for(const myr_walkers *w, uint32_t row, myr_vec3 point) {
  myr_trip *trip = &w->trips[row];
  if (!(w->courses[row].flags & MYR_COURSE_BY_PATH))
    w->courses[row].field = 0;
  set_waypoint(w, row, point);
  myr_walk_on(w, row);
  w->queues[row] = (trip->flags & MYR_TRIP_ROUTED) != 0;
  w->status[row] = MYR_WALK_MOVING;
  trip->best = myr_distance(myr_walker_at(w, row), myr_flat(point));
}

static void take_next_corner(const myr_walkers *w, uint32_t row) {
  myr_trip *trip = &w->trips[row];
  myr_vec3 corner = {0};
  myr_walk_next_corner(w, row, &corner);
  myr_route *route = &w->pool.routes[trip->route - 1];
  if (++route->next == route->count)
    trip->flags &= (uint8_t)~MYR_TRIP_ROUTED;
  myr_walk_head_for(w, row, corner);
}

void myr_walk_pass_corner(const myr_walkers *w, uint32_t row) {
  w->trips[row].flags |= MYR_TRIP_ADVANCED;
  if (myr_ground_version(w->foreseen)) /* the legs ahead have not been looked at since */
    w->trips[row].checked = (uint8_t)(myr_walk_version(w) - 1);
  take_next_corner(w, row);
}

void myr_walk_stand(const myr_walkers *w, uint32_t row, myr_walk_status status) {
  w->trips[row].flags &= (uint8_t)~MYR_TRIP_ROUTED;
  if (!myr_is_crossing(w, row))
    set_waypoint(w, row, myr_walker_position(w, row));
  myr_plan_crossing(w, row, MYR_NONE);
  w->near[row] = -1;
  w->queues[row] = false;
  w->status[row] = (uint8_t)status;
}

void myr_walk_end(const myr_walkers *w, uint32_t row, myr_walk_status status) {
  myr_walk_stand(w, row, status);
  w->request[row] = MYR_NO_REQUEST;
  w->courses[row] = (myr_course){0};
  w->pack[row] = status == MYR_WALK_ARRIVED ? -myr_pack_tag(w, myr_trip_end(w, row)) : 0;
}

myr_journey myr_walk_journey(const myr_walkers *w, uint32_t row) {
  return (myr_journey){myr_walker_position(w, row), myr_trip_end(w, row), w->radius[row],
                       w->trips[row].within, myr_keys_of(w, row)};
}

bool myr_walk_heed_way(const myr_walkers *w, uint32_t row, myr_way way) {
  uint8_t *flags = &w->courses[row].flags;
  *flags = (uint8_t)((*flags & ~MYR_COURSE_LOOSE) | (way == MYR_WAY_NEAR ? MYR_COURSE_LOOSE : 0));
  if (way != MYR_WAY_NONE && !(way == MYR_WAY_NEAR && myr_walk_has_arrived(w, row)))
    return true;
  myr_walk_end(w, row, way == MYR_WAY_NONE ? MYR_WALK_UNREACHABLE : MYR_WALK_ARRIVED);
  return false;
}

void myr_walk_find_way(const myr_walkers *w, uint32_t row, bool keeps_going) {
  myr_trip *trip = &w->trips[row];
  trip->order++;
  w->courses[row].flags &= (uint8_t) ~(w->guide[row] ? MYR_COURSE_ZONES_SEEN : MYR_COURSE_ZONES);
  if (w->courses[row].flags & MYR_COURSE_SKIRTS)
    w->courses[row].flags =
        (uint8_t)((w->courses[row].flags & ~MYR_COURSE_SKIRTS) | MYR_COURSE_HAS_SKIRTED);
  if (myr_is_crossing(w, row)) { /* it finds its way from the far end */
    w->status[row] = MYR_WALK_MOVING;
    return;
  }
  myr_plan_crossing(w, row, MYR_NONE);
  if (w->guide[row] & MYR_GUIDE_BY_FLOW) {
    myr_walk_by_flow(w, row);
    return;
  }
  trip->checked = myr_walk_version(w);
  myr_journey journey = myr_walk_journey(w, row);
  myr_way way =
      trip->flags & MYR_WALK_FLAG_DIRECT ? MYR_WAY_STRAIGHT : myr_ground_way(w->foreseen, &journey);
  if (!myr_walk_heed_way(w, row, way))
    return;
  if (way == MYR_WAY_STRAIGHT) {
    trip->flags &= (uint8_t)~MYR_TRIP_ROUTED;
    w->request[row] = MYR_NO_REQUEST;
    myr_walk_head_for(w, row, journey.to);
  } else {
    w->request[row] = MYR_ROUTE_WANTED;
    if (!keeps_going || w->status[row] != MYR_WALK_MOVING)
      myr_walk_stand(w, row, MYR_WALK_WAITING);
  }
}

static bool already_rests_there(const myr_walkers *w, uint32_t row, myr_vec3 to, float within) {
  return w->pack[row] == -myr_pack_tag(w, to) && w->trips[row].within <= within &&
         is_trip_end(w, row, to) &&
         myr_distance(myr_walker_at(w, row), myr_flat(myr_waypoint(w, row))) <=
             w->radius[row] * PACK_DRIFT;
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

static myr_vec3 destination_of(const myr_walkers *w, uint32_t row, const myr_walk *walk) {
  if (walk->flags & MYR_WALK_FLAG_TO_MATERIAL)
    return (myr_vec3){(float)walk->material, 0, MYR_NOWHERE};
  if (w->trips[row].flags & MYR_TRIP_ACTIVE &&
      myr_distance3_squared(walk->to, myr_trip_end(w, row)) == 0)
    return walk->to; /* as usual */
  return myr_raised(myr_flat(walk->to), myr_ground_nearest_height(w->ground, walk->to));
}

/* A route is worth keeping until its end has drifted by a fair share of the way. A search under way
 * is left to finish, or a quick target could outrun every answer. */
static bool keeps_its_way(const myr_walkers *w, uint32_t row, myr_vec3 to, float dt) {
  const myr_trip *trip = &w->trips[row];
  float distance = myr_ground_distance(w->ground, myr_walker_position(w, row), to);
  float drifted = myr_ground_distance(w->ground, to, myr_trip_end(w, row));
  if (distance <= trip->within) /* a wall may be between, and then there is nothing new to find */
    return drifted == 0 && w->status[row] != MYR_WALK_ARRIVED && !myr_walk_has_arrived(w, row);
  bool has_plan =
      w->courses[row].flags & MYR_COURSE_SKIRTS ||
      ((w->request[row] || (trip->flags & MYR_TRIP_ROUTED) || myr_heads_for_passage(w, row)) &&
       (!(w->guide[row] & MYR_GUIDE_BY_FLOW) || w->courses[row].flags & MYR_COURSE_BY_PATH));
  return drifted <= (has_plan
                         ? myr_max(w->radius[row] + myr_ground_grain(w->ground), distance * 0.2F)
                         : 0) ||
         w->request[row] == MYR_ROUTE_ASKED || has_caught_up(w, row, distance, dt);
}

static void take_order(const myr_walkers *w, uint32_t row, const myr_walk *walk, float dt) {
  myr_trip *trip = &w->trips[row];
  uint8_t guide = guide_for(w, walk);
  myr_vec3 to = destination_of(w, row, walk);
  float within = myr_clamp(walk->within, LEAST_WITHIN, MYR_MAX_COORDINATE);
  bool was_active = trip->flags & MYR_TRIP_ACTIVE, packs = walk->flags & MYR_WALK_FLAG_PACK;
  if (was_active && w->guide[row] & MYR_GUIDE_JOINED && !guide &&
      !(walk->flags & (MYR_WALK_FLAG_DIRECT | MYR_WALK_FLAG_CASUAL)))
    guide = w->guide[row];
  bool goes_on = was_active && (w->guide[row] & MYR_GUIDE_BITS) == guide;
  if (goes_on && within == trip->within &&
      (trip->flags & WALK_FLAGS) == (walk->flags & WALK_FLAGS) && keeps_its_way(w, row, to, dt))
    return;
  bool stays = !was_active && packs && already_rests_there(w, row, to, within);
  if (trip->flags & MYR_TRIP_ROUTED && w->pool.rises) /* it may keep to its old route for a while */
    for (size_t i = 0, first = (size_t)(trip->route - 1) * w->pool.points_each;
         i < w->pool.points_each; i++)
      w->pool.rises[first + i] =
          myr_clamp(w->pool.rises[first + i] + (myr_trip_end(w, row).y - to.y), -MYR_MAX_PLACE,
                    MYR_MAX_PLACE);
  /* One whose point has only drifted is still held up by whatever held it up before. */
  bool carries_on = goes_on && w->status[row] == MYR_WALK_MOVING &&
                    !(walk->flags & MYR_WALK_FLAG_DIRECT) &&
                    myr_distance(myr_flat(to), trip->destination) <=
                        myr_distance(myr_flat(to), myr_walker_at(w, row)) * 0.2F;
  float progress = trip->best - myr_distance_to_waypoint(w, row);
  uint8_t kept =
      carries_on ? w->courses[row].flags & (MYR_COURSE_CROWDED | MYR_COURSE_HAS_SKIRTED) : 0;
  w->guide[row] = guide;
  w->courses[row] = (myr_course){goes_on && myr_flow_of(w, row) ? w->courses[row].field : 0, kept};
  set_trip_end(w, row, to);
  trip->within = within;
  trip->stalled = carries_on ? trip->stalled : 0;
  trip->flags =
      (uint8_t)((trip->flags & MYR_TRIP_ROUTED) | (walk->flags & WALK_FLAGS) | MYR_TRIP_ACTIVE);
  w->met[row] = carries_on ? w->met[row] : 0;
  if (stays)
    return;
  w->pack[row] = packs ? myr_pack_tag(w, to) : 0;
  if (myr_walk_has_arrived(w, row))
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
  else
    myr_walk_find_way(w, row, was_active);
  if (carries_on)
    trip->best = myr_distance_to_waypoint(w, row) + progress;
  /* A point that moves will be further on by the next step, so stopping short would never do. */
  if (was_active && w->status[row] == MYR_WALK_MOVING && !myr_heads_for_passage(w, row) &&
      myr_walk_is_on_last_leg(w, row))
    w->near[row] = LEAST_WITHIN;
}

static bool is_under_way(const myr_walkers *w, uint32_t row) {
  return w->status[row] == MYR_WALK_MOVING || w->status[row] == MYR_WALK_WAITING;
}

myr_result myr_walk_step(const myr_walkers *w, uint32_t row, const myr_walk *walk, float dt) {
  myr_trip *trip = &w->trips[row];
  if (walk && !has_destination(w, walk))
    myr_walk_end(w, row, MYR_WALK_NO_DESTINATION);
  else if (!walk && !(trip->flags & MYR_TRIP_ACTIVE))
    return MYR_FAILED;
  else if (is_under_way(w, row) && !myr_is_crossing(w, row))
    myr_walk_review(w, row, dt);
  if (walk && has_destination(w, walk))
    take_order(w, row, walk, dt);
  if (is_under_way(w, row))
    return MYR_RUNNING;
  trip->flags &= (uint8_t)~MYR_TRIP_ACTIVE;
  return w->status[row] == MYR_WALK_ARRIVED ? MYR_SUCCEEDED : MYR_FAILED;
}

void myr_walk_stop(const myr_walkers *w, uint32_t row) {
  if (is_under_way(w, row))
    myr_walk_end(w, row, MYR_WALK_NONE);
  w->trips[row].flags &= (uint8_t)~MYR_TRIP_ACTIVE;
}

void myr_walk_displace(const myr_walkers *w, uint32_t row, bool replan) {
  w->pack[row] = myr_max(w->pack[row], 0);
  if (!replan || !is_under_way(w, row))
    return;
  w->trips[row].stalled = 0;
  w->courses[row] = (myr_course){0};
  myr_walk_stand(w, row, MYR_WALK_WAITING);
  myr_walk_find_way(w, row, false);
}

/* Before it reached its corner, a search would only give it the same again. */
static bool goes_corner_by_corner(const myr_walkers *w, uint32_t row) {
  return (w->courses[row].flags & (MYR_COURSE_BY_PATH | MYR_COURSE_SKIRTS)) == MYR_COURSE_BY_PATH &&
         !w->trips[row].route;
}

void myr_walk_near_waypoint(const myr_walkers *w, uint32_t row, bool may_look_ahead) {
  myr_vec3 next, way = myr_waypoint(w, row);
  bool has_next = myr_walk_next_corner(w, row, &next), has_walls = myr_ground_has_walls(w->ground);
  float tolerance = w->radius[row] * (has_walls ? 0.25F : 1) + LEAST_WITHIN;
  bool is_there = myr_distance(myr_walker_at(w, row), myr_flat(way)) <= tolerance;
  if (myr_walk_has_arrived(w, row)) {
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
  } else if (has_next &&
             (is_there || (has_walls && may_look_ahead && myr_walk_can_skip_to(w, row, next)))) {
    myr_walk_pass_corner(w, row);
  } else if (!has_next && is_there && w->request[row]) {
    myr_walk_stand(w, row, MYR_WALK_WAITING);
  } else if (!has_next && !w->request[row] && !myr_heads_for_passage(w, row) &&
             !is_trip_end(w, row, way) && (is_there || !goes_corner_by_corner(w, row))) {
    w->trips[row].flags |=
        MYR_TRIP_ADVANCED; /* a partial route or a detour is ending, so it plans on */
    myr_walk_find_way(w, row, true);
  }
}

float myr_walk_longest_route(const myr_walkers *w, uint32_t row) {
  if (!(w->trips[row].flags & MYR_WALK_FLAG_CASUAL))
    return FLT_MAX;
  float straight =
      myr_ground_distance(w->ground, myr_walker_position(w, row), myr_trip_end(w, row)) +
      myr_ground_grain(w->ground) * 2;
  /* One that stands in a marsh has no cheap way at all. */
  return straight * myr_ground_material(myr_walker_ground(w, row), myr_walker_at(w, row))->cost *
         CASUAL_DETOUR;
}

static void keep_route(const myr_walkers *w, uint32_t row, const myr_vec3 *points, uint32_t count) {
  myr_trip *trip = &w->trips[row];
  size_t first = (size_t)(trip->route - 1) * w->pool.points_each;
  for (uint32_t i = 0; i < count; i++) {
    w->pool.points[first + i] = myr_flat(points[i]);
    if (w->pool.rises)
      w->pool.rises[first + i] = points[i].y - myr_trip_end(w, row).y;
  }
  w->pool.routes[trip->route - 1] = (myr_route){(uint16_t)count, 0};
  trip->flags |= MYR_TRIP_ROUTED;
  take_next_corner(w, row);
}

void myr_walk_deliver(const myr_walkers *w, uint32_t row, const myr_vec3 *points, uint32_t count,
                      uint32_t passage) {
  myr_trip *trip = &w->trips[row];
  uint32_t first = 0;
  w->request[row] = MYR_NO_REQUEST;
  w->courses[row].flags &= (uint8_t)~MYR_COURSE_ZONES_SEEN;
  /* Any height will do for a casual walk, and only the host knows that of its navmesh there. */
  if (count && w->ground.has_host_routes && trip->flags & MYR_WALK_FLAG_CASUAL &&
      myr_distance(myr_flat(points[count - 1]), trip->destination) <=
          myr_max(trip->within, w->radius[row]))
    set_trip_end(w, row, myr_raised(trip->destination, points[count - 1].y));
  /* A route that leads nowhere would only be asked for again and again. */
  bool goes_on =
      passage != MYR_NONE || (count == w->pool.points_each && !w->ground.has_host_routes);
  while (first + goes_on < count && !is_trip_end(w, row, points[first]) &&
         myr_ground_distance(w->ground, points[first], myr_walker_position(w, row)) <=
             w->radius[row] + LEAST_WITHIN)
    first++;
  if (first == count) {
    myr_walk_end(w, row, MYR_WALK_UNREACHABLE);
    return;
  }
  trip->flags |= trip->stalled == 0 ? MYR_TRIP_ADVANCED : 0;
  w->courses[row].flags |= w->guide[row] & MYR_GUIDE_BY_FLOW ? MYR_COURSE_BY_PATH : 0;
  myr_plan_crossing(w, row, trip->route || first + 1 == count ? passage : MYR_NONE);
  if (trip->route)
    keep_route(w, row, points, myr_min_u32(count, w->pool.points_each));
  else
    myr_walk_head_for(w, row, points[first]);
}
