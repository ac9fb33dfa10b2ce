/* Finding room for a body. */
#include "ground/ground.h"

enum { SPAWN_ATTEMPTS = 64, WIDTHS_EACH = 4 };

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

bool myr_ground_random_point(myr_ground ground, myr_area area, float radius, uint64_t random,
                             myr_vec2 *point) {
  const myr_terrain *terrain = ground.terrain;
  if (!terrain) {
    *point = myr_point_in(area, random);
    return true;
  }
  if (!myr_narrow_to(&area, myr_terrain_bounds(terrain)))
    return false;
  for (uint32_t attempt = 0; attempt < SPAWN_ATTEMPTS; attempt++) {
    *point = myr_point_in(area, myr_mix(random, attempt));
    if (myr_line_is_clear(terrain, *point, *point, radius))
      return true;
  }
  return scan_for_anchor(terrain, area, radius, *point, point);
}

bool myr_ground_find_open(myr_ground ground, float radius, myr_vec3 *position) {
  const myr_terrain *terrain = ground.terrain;
  return !terrain || myr_is_open(terrain, myr_flat(*position)) ||
         myr_terrain_nearest_open(terrain, *position, radius,
                                  terrain->cell_size * MYR_DIG_OUT_CELLS, position, NULL) == MYR_OK;
}

/* Bodies between two of these widths are routed as the wider. */
static myr_status add_widths(myr_terrain *terrain, float least, float most, myr_error *error) {
  for (uint32_t i = 0; i < WIDTHS_EACH; i++) {
    float share = (float)i / (WIDTHS_EACH - 1);
    MYR_TRY(myr_terrain_add_body(terrain, most - (most - least) * share, error));
  }
  return MYR_OK;
}

myr_status myr_ground_admit(myr_terrain *terrain, float least, float most, const myr_area *area,
                            myr_error *error) {
  if (!terrain)
    return MYR_OK;
  uint64_t spans = terrain->spans;
  myr_vec2 point;
  myr_status status = add_widths(terrain, least, most, error);
  if (status == MYR_OK && area &&
      !myr_ground_random_point(myr_ground_of(terrain), *area, most, 0, &point))
    status = myr_fail(error, MYR_INVALID,
                      "the spawn area has no open ground for a body of radius %g m", (double)most);
  if (status != MYR_OK)
    myr_terrain_use_spans(terrain, spans);
  return status;
}

bool myr_ground_admits(myr_ground ground, float radius) {
  return !ground.terrain || myr_clearance_for(ground.terrain, radius);
}
