#include "view/routes.h"

#include "systems/walk/walk.h"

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

uint32_t myr_view_way_ahead(const myr_population_view *p, uint32_t row, uint32_t cells,
                            myr_buffer *out) {
  const myr_walkers *w = myr_walkers_of(myr_population_at(p->world, p->id.index));
  if (w->status[row] != MYR_WALK_MOVING)
    return 0;
  return myr_flow_of(w, row) ? add_way_by_field(out, w, row, cells) : add_way_by_route(out, w, row);
}

myr_walk_view myr_view_walk(const myr_population_view *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(myr_population_at(p->world, p->id.index));
  myr_vec2 to = myr_walker_destination(w, row);
  bool has_none = w->status[row] == MYR_WALK_NONE || w->status[row] == MYR_WALK_NO_DESTINATION ||
                  w->guide[row] & MYR_GUIDE_TO_MATERIAL;
  return (myr_walk_view){has_none ? myr_unset_point() : (myr_vec3){to.x, p->members->y[row], to.z},
                         myr_flow_of(w, row) ? (w->guide[row] & MYR_GUIDE_SLOT) - 1U : MYR_NONE};
}
