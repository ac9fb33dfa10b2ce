/* What lies a little way ahead of a walker, for getting it past other bodies. */
#include "base/vec2.h"
#include "route/walkers.h"

#define LOOK_RADII 16.0F

/* Where its field leads in some radii, or as far as that can be walked. */
static myr_vec2 follow_ahead(const myr_walkers *w, uint32_t row) {
  const myr_flow *flow = myr_flow_of(w, row);
  myr_vec3 at = myr_walker_position(w, row);
  float step = myr_max(myr_ground_grain(w->ground) / 2, w->radius[row]);
  for (uint32_t left = (uint32_t)(w->radius[row] * LOOK_RADII / step) + 1; left; left--) {
    myr_flow_reading reading = myr_flow_read(flow, at, w->radius[row]);
    if (reading.verdict != MYR_FLOW_ON_THE_WAY)
      break;
    at = myr_ground_end_of_line(w->foreseen, at, myr_along2(myr_flat(at), reading.direction, step));
  }
  return myr_flat(at);
}

myr_vec2 myr_walk_target(const myr_walkers *w, uint32_t row, float *within) {
  myr_vec3 way = myr_waypoint(w, row);
  bool is_last = !myr_flow_of(w, row) && myr_walk_is_on_last_leg(w, row);
  *within = is_last ? w->trips[row].within : 0;
  if (myr_flow_of(w, row))
    return follow_ahead(w, row);
  if (myr_distance_to_waypoint(w, row) < w->radius[row] * 6) /* somebody may be standing on it */
    myr_walk_next_corner(w, row, &way);
  return myr_flat(way);
}

void myr_walk_skirt(const myr_walkers *w, uint32_t row, myr_vec3 corner) {
  w->trips[row].flags &= (uint8_t)~MYR_TRIP_ROUTED;
  myr_plan_crossing(w, row, MYR_NONE);
  w->courses[row].flags |= MYR_COURSE_SKIRTS;
  w->trips[row].stalled = 0;
  myr_walk_head_for(w, row, corner);
}

static myr_vec2 field_way_at(const myr_walkers *w, uint32_t row, myr_vec3 point) {
  return myr_flow_read(myr_flow_of(w, row), point, w->radius[row]).direction;
}

static bool corner_ahead(const myr_walkers *w, uint32_t row, uint32_t nth, myr_vec3 *corner) {
  const myr_trip *trip = &w->trips[row];
  myr_route route =
      trip->flags & MYR_TRIP_ROUTED ? w->pool.routes[trip->route - 1] : (myr_route){0};
  if (route.next + nth > route.count)
    return false;
  *corner = nth ? myr_route_corner(w, row, route.next + nth - 1) : myr_waypoint(w, row);
  return true;
}

myr_vec2 myr_read_way(void *reader, myr_vec3 at) {
  myr_way_reader *r = reader;
  const myr_walkers *w = r->walkers;
  myr_vec3 corner;
  if (myr_flow_of(w, r->row))
    return field_way_at(w, r->row, at);
  while (corner_ahead(w, r->row, r->passed + 1, &corner) &&
         myr_ground_can_walk_to(w->foreseen, at, corner, w->radius[r->row] / 2))
    r->passed++;
  return corner_ahead(w, r->row, r->passed, &corner) &&
                 myr_ground_can_walk_to(w->foreseen, at, corner, 0)
             ? myr_unit2(myr_sub2(myr_flat(corner), myr_flat(at)))
             : (myr_vec2){0, 0};
}

bool myr_walk_leads_along(const myr_walkers *w, uint32_t row, myr_vec2 way) {
  myr_vec3 next;
  return !myr_flow_of(w, row) && myr_distance_to_waypoint(w, row) <= w->near[row] &&
         myr_walk_next_corner(w, row, &next) &&
         myr_dot2(myr_sub2(myr_flat(next), myr_walker_at(w, row)), way) > 0;
}

bool myr_walk_leads_into(const myr_walkers *w, uint32_t row, myr_vec3 mouth, myr_vec2 inward,
                         float width) {
  myr_vec2 at = myr_walker_at(w, row), middle = myr_flat(mouth);
  myr_vec2 inside = myr_along2(middle, inward, width / 4 + w->radius[row]);
  if (myr_flow_of(w, row)) /* in a gap, tolls may turn its field sideways, towards a lane */
    return myr_dot2(myr_walk_direction(w, row), myr_unit2(myr_sub2(inside, at))) > -0.2F &&
           myr_dot2(field_way_at(w, row, myr_raised(inside, mouth.y)), inward) > -0.1F;
  myr_vec3 way = myr_waypoint(w, row);
  float reach = width / 2 + w->radius[row] * 4;
  if (myr_distance(myr_nearest_on_line2(middle, at, myr_flat(way)), middle) > reach)
    return false;
  if (myr_distance(myr_flat(way), middle) <= reach && !myr_walk_next_corner(w, row, &way))
    way = myr_trip_end(w, row);
  return myr_dot2(myr_sub2(myr_flat(way), middle), inward) > 0;
}
