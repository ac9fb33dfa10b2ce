#include "route/survey.h"

/* Samples lie on multiples of the stride, so that they hold still while the view pans. They reach
 * past both ends, for the page to blend between. `low` and `high` are in grid units. */
static void cover_axis(float low, float high, int32_t cells, int32_t stride, int32_t *first,
                       int32_t *count) {
  int32_t from = (int32_t)myr_clamp(low - 1, 0, (float)cells - 1) / stride - 1,
          to = (int32_t)myr_clamp(high - 1, 0, (float)cells - 1) / stride + 1;
  from = from < 0 ? 0 : from;
  to -= to * stride >= cells;
  *first = from * stride + 1;
  *count = to - from + 1;
}

myr_field_window myr_flow_window(const myr_flow *flow, myr_area area, float height, float spacing,
                                 int32_t most) {
  const myr_terrain *terrain = flow->terrain;
  myr_vec2 low = myr_to_grid(terrain, (myr_vec2){area.x0, area.z0}),
           high = myr_to_grid(terrain, (myr_vec2){area.x1, area.z1});
  myr_field_window w = {.height = height};
  w.stride = (int32_t)myr_clamp(spacing * terrain->cells_per_metre, 1, MYR_MAX_TERRAIN_SIDE);
  for (;; w.stride++) {
    cover_axis(low.x, high.x, terrain->columns, w.stride, &w.first_column, &w.columns);
    cover_axis(low.z, high.z, terrain->rows, w.stride, &w.first_row, &w.rows);
    if (w.columns * w.rows <= most)
      break;
  }
  float middle = myr_anchor_middle(flow->state.span);
  w.first = myr_from_grid(terrain,
                          (myr_vec2){(float)w.first_column + middle, (float)w.first_row + middle});
  w.spacing = (float)w.stride * terrain->cell_size;
  return w;
}

static myr_field_sample sample_anchor(const myr_flow *flow, myr_cell anchor) {
  const myr_terrain *terrain = flow->terrain;
  if (!myr_bit(flow->clearance->open[0], anchor.x, anchor.z))
    return (myr_field_sample){.mark = MYR_SAMPLE_BLOCKED};
  uint32_t distance = flow->store->distance[myr_flow_cell(flow, anchor)];
  bool is_stale = distance & MYR_FLOW_STALE;
  /* A distance that a finished repair has left stale is of a place that has been cut off. */
  if (distance >= MYR_FLOW_NEVER || (is_stale && myr_flow_is_current(flow)))
    return (myr_field_sample){.mark = MYR_SAMPLE_UNREACHED};
  myr_flow_reading reading =
      myr_flow_read(flow, myr_anchor_centre(terrain, flow->clearance, anchor), 0);
  myr_sample_mark mark = is_stale                              ? MYR_SAMPLE_STALE
                         : reading.verdict == MYR_FLOW_AT_GOAL ? MYR_SAMPLE_GOAL
                         : reading.verdict == MYR_FLOW_DIG     ? MYR_SAMPLE_DIG
                                                               : MYR_SAMPLE_SOUND;
  return (myr_field_sample){
      mark, (float)(distance & ~MYR_FLOW_STALE) / MYR_FLOW_UNIT * terrain->cell_size,
      reading.direction};
}

myr_field_sample myr_flow_sample_in(const myr_flow *flow, const myr_field_window *window,
                                    int32_t column, int32_t row) {
  myr_cell at = {window->first_column + column * window->stride,
                 window->first_row + row * window->stride};
  return sample_anchor(flow, myr_top_floor_in(flow->terrain, at, window->height));
}

#define STEP_CELLS 0.5F
#define CLIMB 0.25F      /* metres up or down that need a corner */
#define SAME_WAY 0.9995F /* the cosine of a turn too slight to need a corner */

/* A field that is being repaired can lead in a circle. */
enum { MOST_STEPS_WITHOUT_GAIN = 12 };

/* Inside a wall that is to be dug through, the field has distances and gives no direction. */
static myr_flow_reading read_through_walls(const myr_flow *flow, myr_vec3 at, float radius) {
  const myr_terrain *terrain = flow->terrain;
  myr_cell anchor =
      myr_own_anchor(terrain, flow->state.span, myr_cell_at(terrain, at), myr_flat(at));
  const uint32_t *distances = flow->store->distance, own = myr_flow_cell(flow, anchor);
  if (!flow->state.digs || myr_bit(flow->clearance->open[0], anchor.x, anchor.z) ||
      distances[own] >= MYR_FLOW_NEVER)
    return myr_flow_read(flow, at, radius);
  myr_flow_reading reading = {
      MYR_FLOW_UNREACHED, {0, 0}, distances[own] & ~MYR_FLOW_STALE, anchor, 0};
  for (uint32_t side = 0; side < 4; side++) {
    uint32_t distance = distances[myr_flow_beside(flow, own, side)] & ~MYR_FLOW_STALE;
    if (distance < reading.distance)
      reading = (myr_flow_reading){MYR_FLOW_DIG,
                                   {(float)myr_step_to(side).x, (float)myr_step_to(side).z},
                                   distance,
                                   anchor,
                                   0};
  }
  return reading;
}

/* A follower holds no route, so the field is walked for it. */
static uint32_t add_way_by_field(myr_buffer *out, const myr_walkers *w, uint32_t row,
                                 uint32_t cells) {
  const myr_flow *flow = myr_flow_of(w, row);
  const myr_trip *trip = &w->trips[row];
  float step = flow->terrain->cell_size * STEP_CELLS, corner_height = w->y[row];
  myr_vec3 at = myr_walker_position(w, row), end = myr_trip_end(w, row);
  myr_vec2 leg = {0, 0};
  myr_flow_reading reading = {0};
  uint32_t corners = 0, least = UINT32_MAX, steps = (uint32_t)((float)cells / STEP_CELLS);
  for (uint32_t without_gain = 0; steps && without_gain < MOST_STEPS_WITHOUT_GAIN; steps--) {
    reading = read_through_walls(flow, at, w->radius[row]);
    if (reading.verdict == MYR_FLOW_UNREACHED || reading.verdict == MYR_FLOW_AT_GOAL)
      break;
    if (reading.verdict == MYR_FLOW_CROSS) {
      const myr_gangway *way = &flow->clearance->gangways.of[reading.passage];
      at = myr_anchor_centre(flow->terrain, flow->clearance, way->from);
      myr_buffer_add(out, &at, sizeof at);
      corners++;
      at = myr_anchor_centre(flow->terrain, flow->clearance, way->to);
      leg = (myr_vec2){0, 0};
      continue;
    }
    without_gain = reading.distance < least ? 0 : without_gain + 1;
    least = myr_min_u32(least, reading.distance);
    if (leg.x * reading.direction.x + leg.z * reading.direction.z < SAME_WAY ||
        fabsf(at.y - corner_height) > CLIMB) {
      corner_height = at.y;
      myr_buffer_add(out, &at, sizeof at);
      corners++;
      leg = reading.direction;
    }
    at = (myr_vec3){at.x + reading.direction.x * step,
                    flow->terrain->floors ? myr_cell_height(flow->terrain, reading.anchor) : at.y,
                    at.z + reading.direction.z * step};
  }
  myr_buffer_add(out, &at, sizeof at);
  bool goes_on_straight = reading.verdict == MYR_FLOW_AT_GOAL &&
                          !(w->guide[row] & MYR_GUIDE_TO_MATERIAL) &&
                          myr_distance(myr_flat(at), trip->destination) > trip->within + step * 2;
  if (goes_on_straight)
    myr_buffer_add(out, &end, sizeof end);
  return corners + 1 + goes_on_straight;
}

static uint32_t add_way_by_route(myr_buffer *out, const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  myr_vec3 corner = myr_waypoint(w, row);
  myr_buffer_add(out, &corner, sizeof corner);
  if (!(trip->flags & MYR_TRIP_ROUTED))
    return 1;
  const myr_route *route = &w->pool.routes[trip->route - 1];
  for (uint32_t i = route->next; i < route->count; i++) {
    corner = myr_route_corner(w, row, i);
    myr_buffer_add(out, &corner, sizeof corner);
  }
  return (uint32_t)(route->count - route->next) + 1;
}

uint32_t myr_add_way_ahead(myr_buffer *out, const myr_walkers *w, uint32_t row, uint32_t cells) {
  if (w->status[row] != MYR_WALK_MOVING)
    return 0;
  return myr_flow_of(w, row) ? add_way_by_field(out, w, row, cells) : add_way_by_route(out, w, row);
}
