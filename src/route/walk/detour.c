/* Whether a walker's way crosses a cost zone, and keeping a field's way round one as a route. */
#include "base/vec2.h"
#include "route/walkers.h"

enum { MOST_CORNERS = 32, MOST_STRIDES = 640 };

#define TRACE_STRIDE 0.4F /* cells */

bool myr_walk_meets_zone(const myr_walkers *w, uint32_t row, float reach) {
  const myr_trip *trip = &w->trips[row];
  myr_route route =
      trip->flags & MYR_TRIP_ROUTED ? w->pool.routes[trip->route - 1] : (myr_route){0};
  myr_vec3 from = myr_walker_position(w, row), to = myr_waypoint(w, row);
  for (;; from = to, to = myr_route_corner(w, row, route.next++)) {
    myr_vec2 start = myr_flat(from), end = myr_flat(to);
    float length = myr_distance(start, end);
    end = length > reach ? myr_along2(start, myr_sub2(end, start), reach / length) : end;
    if (myr_walk_zone_cost(w, row, from, end) > 0)
      return true;
    reach -= length;
    if (reach <= 0 || route.next >= route.count)
      return false;
  }
}

/* Beyond that of as much plain ground. */
static float surcharge(const myr_walkers *w, uint32_t row, myr_vec3 from, myr_vec3 to) {
  const myr_terrain *terrain = w->foreseen.terrain;
  float length = myr_distance(myr_flat(from), myr_flat(to));
  return myr_walk_zone_cost(w, row, from, myr_flat(to)) +
         (terrain->has_costs ? myr_line_cost(terrain, from, myr_flat(to)) - length : 0);
}

/* A field's way, pulled straight wherever that costs no more. */
typedef struct tracing {
  myr_vec3 corners[MOST_CORNERS];
  uint32_t count, room;
  myr_vec3 leg_start, latest;
  float paid; /* the surcharge of the field's own way between those two */
} tracing;

/* False if there is no room to go on to the point. */
static bool trace_to(const myr_walkers *w, uint32_t row, tracing *t, myr_vec3 point) {
  float step = surcharge(w, row, t->latest, point), slack = w->foreseen.terrain->cell_size / 4;
  bool has_leg = myr_distance3_squared(t->leg_start, t->latest) > 0;
  if (has_leg && (!myr_ground_can_walk_to(w->foreseen, t->leg_start, point, w->radius[row]) ||
                  surcharge(w, row, t->leg_start, point) > t->paid + step + slack)) {
    if (t->count + 1 == t->room)
      return false;
    t->corners[t->count++] = t->leg_start = t->latest;
    t->paid = 0;
  }
  t->paid += step;
  t->latest = point;
  return true;
}

/* Returns the passage at which it has ended, or MYR_NONE. */
static uint32_t trace_field(const myr_walkers *w, uint32_t row, const myr_flow *flow, tracing *t) {
  const myr_terrain *terrain = flow->terrain;
  myr_vec3 at = myr_walker_position(w, row);
  for (uint32_t i = 0; i < MOST_STRIDES; i++) {
    myr_flow_reading reading = myr_flow_read(flow, at, w->radius[row]);
    if (reading.verdict == MYR_FLOW_UNREACHED)
      break;
    myr_vec3 centre = myr_anchor_centre(terrain, flow->clearance, reading.anchor);
    if (myr_distance3_squared(centre, t->latest) > 0 && !trace_to(w, row, t, centre))
      break;
    if (reading.verdict == MYR_FLOW_CROSS) {
      myr_cell start = flow->clearance->gangways.of[reading.passage].from;
      return trace_to(w, row, t, myr_anchor_centre(terrain, flow->clearance, start))
                 ? reading.passage
                 : MYR_NONE;
    }
    if (reading.verdict == MYR_FLOW_AT_GOAL && !(w->courses[row].flags & MYR_COURSE_LOOSE))
      trace_to(w, row, t, myr_trip_end(w, row));
    if (reading.verdict != MYR_FLOW_ON_THE_WAY)
      break;
    at = myr_ground_end_of_line(
        w->foreseen, at,
        myr_along2(myr_flat(at), reading.direction, terrain->cell_size * TRACE_STRIDE));
  }
  return MYR_NONE;
}

bool myr_walk_keep_detour(const myr_walkers *w, uint32_t row) {
  myr_vec3 at = myr_walker_position(w, row);
  tracing t = {
      .room = myr_min_u32(w->pool.points_each, MOST_CORNERS), .leg_start = at, .latest = at};
  uint32_t passage = trace_field(w, row, myr_flow_of(w, row), &t);
  if (myr_distance(myr_flat(at), myr_flat(t.latest)) <=
      w->radius[row] * 3 + myr_ground_grain(w->ground))
    return false; /* it would be at the route's end already */
  t.corners[t.count++] = t.latest;
  w->guide[row] = 0;
  w->courses[row] = (myr_course){0, w->courses[row].flags & MYR_COURSE_LOOSE};
  myr_walk_deliver(w, row, t.corners, t.count, passage);
  w->courses[row].flags |= MYR_COURSE_ZONES;
  return true;
}
