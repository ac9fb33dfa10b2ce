/* Finding open ground to put a member on. */
#include "world/flight.h"

enum { SPAWN_ATTEMPTS = 64 };

static myr_vec2 point_in(myr_area area, uint64_t random) {
  return (myr_vec2){area.x0 + (area.x1 - area.x0) * myr_unit(random),
                    area.z0 + (area.z1 - area.z0) * myr_second_unit(random)};
}

/* The next place that fits, reading on from `from`, for areas where random points keep missing. */
static bool scan_for_anchor(const myr_terrain *terrain, myr_area area, float radius, myr_vec2 from,
                            myr_vec2 *point) {
  const myr_clearance *clearance = myr_clearance_for(terrain, radius);
  myr_cell_range range = myr_cells_under(terrain, area);
  int32_t back = (int32_t)clearance->span / 2;
  range = (myr_cell_range){myr_max_i32(range.x0 - back, 1), myr_max_i32(range.z0 - back, 1),
                           range.x1 - back, range.z1 - back};
  if (range.x0 > range.x1 || range.z0 > range.z1)
    return false;
  myr_vec2 at = myr_to_grid(terrain, from);
  myr_cell anchor = {myr_min_i32(myr_max_i32(myr_floor(at.x), range.x0), range.x1),
                     myr_min_i32(myr_max_i32(myr_floor(at.z), range.z0), range.z1)};
  if (!myr_next_anchor(clearance, range, anchor, &anchor))
    return false;
  *point = myr_anchor_centre(terrain, clearance, anchor);
  return true;
}

/* False, and the area is left as it was, if the two do not meet. */
static bool narrow_to(myr_area *area, myr_area bounds) {
  myr_area both = {myr_max(area->x0, bounds.x0), myr_max(area->z0, bounds.z0),
                   myr_min(area->x1, bounds.x1), myr_min(area->z1, bounds.z1)};
  if (both.x0 > both.x1 || both.z0 > both.z1)
    return false;
  *area = both;
  return true;
}

bool myr_find_spawn_point(const myr_terrain *terrain, myr_area area, float radius, uint64_t random,
                          myr_vec2 *point) {
  if (!terrain) {
    *point = point_in(area, random);
    return true;
  }
  if (!narrow_to(&area, myr_terrain_bounds(terrain)))
    return false;
  for (uint32_t attempt = 0; attempt < SPAWN_ATTEMPTS; attempt++) {
    *point = point_in(area, myr_mix(random, attempt));
    if (myr_line_is_clear(terrain, *point, *point, radius))
      return true;
  }
  return scan_for_anchor(terrain, area, radius, *point, point);
}

bool myr_dig_out(const myr_terrain *terrain, float radius, myr_vec3 *position) {
  return !terrain || myr_is_open(terrain, myr_flat(*position)) ||
         myr_terrain_nearest_open(terrain, *position, radius,
                                  terrain->cell_size * MYR_DIG_OUT_CELLS, position, NULL) == MYR_OK;
}

/* A spawn area that lies wholly outside the bounds is kept, and they fly in from there. */
bool myr_find_place_in_the_air(const myr_population *p, float radius, uint64_t random,
                               myr_vec3 *position) {
  myr_obstacles *obstacles = p->world->def.request_sweeps ? NULL : p->world->obstacles;
  myr_vec3 low = p->def.flight_low, high = p->def.flight_high;
  myr_area area = p->def.spawn;
  narrow_to(&area, (myr_area){low.x, low.z, high.x, high.z});
  if (obstacles)
    myr_index_obstacles(obstacles);
  for (uint32_t attempt = 0; attempt < SPAWN_ATTEMPTS; attempt++) {
    uint64_t draw = myr_mix(random, attempt);
    myr_vec2 point = point_in(area, draw);
    *position =
        (myr_vec3){point.x, high.y - (high.y - low.y) / 3 * myr_unit(myr_mix(draw, 0)), point.z};
    if (!obstacles ||
        myr_sweep_obstacles(obstacles, (myr_sweep){*position, *position, radius}).fraction > 0)
      return true;
  }
  return false;
}
