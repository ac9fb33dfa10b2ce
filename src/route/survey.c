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

myr_field_window myr_flow_window(const myr_flow *flow, myr_area area, float spacing, int32_t most) {
  const myr_terrain *terrain = flow->terrain;
  myr_vec2 low = myr_to_grid(terrain, (myr_vec2){area.x0, area.z0}),
           high = myr_to_grid(terrain, (myr_vec2){area.x1, area.z1});
  myr_field_window w = {0};
  w.stride = (int32_t)myr_clamp(spacing * terrain->cells_per_metre, 1, MYR_MAX_TERRAIN_SIDE);
  for (;; w.stride++) {
    cover_axis(low.x, high.x, terrain->width, w.stride, &w.first_column, &w.columns);
    cover_axis(low.z, high.z, terrain->depth, w.stride, &w.first_row, &w.rows);
    if (w.columns * w.rows <= most)
      break;
  }
  w.first = myr_anchor_centre(terrain, flow->clearance, (myr_cell){w.first_column, w.first_row});
  w.spacing = (float)w.stride * terrain->cell_size;
  return w;
}

static myr_field_sample sample_anchor(const myr_flow *flow, myr_cell anchor) {
  const myr_terrain *terrain = flow->terrain;
  if (!myr_bit(flow->clearance->open[0], anchor.x, anchor.z))
    return (myr_field_sample){.mark = MYR_SAMPLE_BLOCKED};
  uint32_t distance = flow->distance[(uint32_t)anchor.z * flow->pitch + (uint32_t)anchor.x];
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
  return sample_anchor(flow, (myr_cell){window->first_column + column * window->stride,
                                        window->first_row + row * window->stride});
}

#define STEP_CELLS 0.5F
#define SAME_WAY 0.9995F /* the cosine of a turn too slight to need a corner */

/* A field that is being repaired can lead in a circle. */
enum { MOST_STEPS_WITHOUT_GAIN = 12 };

/* Inside a wall that is to be dug through, the field has distances and gives no direction. */
static myr_flow_reading read_through_walls(const myr_flow *flow, myr_vec2 at, float radius) {
  static const myr_cell sides[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  const myr_terrain *terrain = flow->terrain;
  float back = (float)(flow->state.span - 1) * terrain->cell_size / 2;
  myr_cell anchor = myr_cell_at(terrain, (myr_vec2){at.x - back, at.z - back});
  if (!flow->state.digs || !myr_is_inside(terrain, anchor.x, anchor.z) ||
      myr_bit(flow->clearance->open[0], anchor.x, anchor.z))
    return myr_flow_read(flow, at, radius);
  const ptrdiff_t pitch = flow->pitch;
  const uint32_t *own = flow->distance + anchor.z * pitch + anchor.x;
  if (*own >= MYR_FLOW_NEVER)
    return myr_flow_read(flow, at, radius);
  myr_flow_reading reading = {MYR_FLOW_UNREACHED, {0, 0}, *own & ~MYR_FLOW_STALE, anchor};
  for (const myr_cell *side = sides; side < sides + MYR_COUNT_OF(sides); side++) {
    uint32_t distance = own[side->z * pitch + side->x] & ~MYR_FLOW_STALE;
    if (distance < reading.distance)
      reading =
          (myr_flow_reading){MYR_FLOW_DIG, {(float)side->x, (float)side->z}, distance, anchor};
  }
  return reading;
}

/* A follower holds no route, so the field is walked for it. */
static uint32_t add_way_by_field(myr_buffer *out, const myr_walkers *w, uint32_t row,
                                 uint32_t cells) {
  const myr_flow *flow = myr_flow_of(w, row);
  const myr_trip *trip = &w->trips[row];
  float step = flow->terrain->cell_size * STEP_CELLS;
  myr_vec2 at = myr_walker_at(w, row), leg = {0, 0};
  myr_flow_reading reading = {0};
  uint32_t corners = 0, least = UINT32_MAX, steps = (uint32_t)((float)cells / STEP_CELLS);
  for (uint32_t without_gain = 0; steps && without_gain < MOST_STEPS_WITHOUT_GAIN; steps--) {
    reading = read_through_walls(flow, at, w->radius[row]);
    if (reading.verdict == MYR_FLOW_UNREACHED || reading.verdict == MYR_FLOW_AT_GOAL)
      break;
    without_gain = reading.distance < least ? 0 : without_gain + 1;
    least = myr_min_u32(least, reading.distance);
    if (leg.x * reading.direction.x + leg.z * reading.direction.z < SAME_WAY) {
      myr_buffer_add(out, &at, sizeof at);
      corners++;
      leg = reading.direction;
    }
    at = (myr_vec2){at.x + reading.direction.x * step, at.z + reading.direction.z * step};
  }
  myr_buffer_add(out, &at, sizeof at);
  bool goes_on_straight = reading.verdict == MYR_FLOW_AT_GOAL &&
                          !(w->guide[row] & MYR_GUIDE_TO_MATERIAL) &&
                          myr_distance(at, trip->destination) > trip->within + step * 2;
  if (goes_on_straight)
    myr_buffer_add(out, &trip->destination, sizeof trip->destination);
  return corners + 1 + goes_on_straight;
}

static uint32_t add_way_by_route(myr_buffer *out, const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  myr_buffer_add(out, &(myr_vec2){w->way_x[row], w->way_z[row]}, sizeof(myr_vec2));
  if (!(trip->flags & MYR_TRIP_ROUTED))
    return 1;
  const myr_route *route = &w->pool.routes[trip->route - 1];
  uint32_t corners = (uint32_t)(route->count - route->next);
  myr_buffer_add(out,
                 &w->pool.points[(size_t)(trip->route - 1) * w->pool.points_each + route->next],
                 corners * sizeof(myr_vec2));
  return corners + 1;
}

uint32_t myr_add_way_ahead(myr_buffer *out, const myr_walkers *w, uint32_t row, uint32_t cells) {
  if (w->status[row] != MYR_WALK_MOVING)
    return 0;
  return myr_flow_of(w, row) ? add_way_by_field(out, w, row, cells) : add_way_by_route(out, w, row);
}
