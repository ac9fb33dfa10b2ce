/* Finding where on the grid a body can stand. */
#include "ground/terrain.h"

/* How far, in cells, the search for somewhere near an unreachable goal looks. */
#define MAX_GOAL_REACH 64.0F

typedef struct anchor_search {
  const myr_terrain *terrain;
  const myr_clearance *clearance;
  myr_vec2 position;
  uint32_t region; /* or MYR_NONE for any */
  bool in_sight;
  myr_vec2 ideal; /* the anchor, in fractions, whose centre is `position` */
  float best_squared;
  myr_cell best;
} anchor_search;

static void consider_anchor(anchor_search *s, myr_cell anchor) {
  float dx = (float)anchor.x - s->ideal.x, dz = (float)anchor.z - s->ideal.z;
  if (dx * dx + dz * dz >= s->best_squared ||
      (s->region != MYR_NONE && myr_region_of(s->clearance, anchor) != s->region) ||
      (s->in_sight && !myr_line_is_clear(s->terrain, s->position,
                                         myr_anchor_centre(s->terrain, s->clearance, anchor), 0)))
    return;
  s->best_squared = dx * dx + dz * dz;
  s->best = anchor;
}

static void search_line(anchor_search *s, int32_t z) {
  float reach = sqrtf(s->best_squared);
  int32_t x0 = myr_max_i32(myr_ceil(s->ideal.x - reach), 1);
  int32_t x1 = myr_min_i32(myr_floor(s->ideal.x + reach), s->terrain->width);
  if (z < 1 || z > s->terrain->depth || x0 > x1)
    return;
  const uint64_t *line = myr_bits_line(s->clearance->open[0], z);
  for (int32_t word = x0 >> 6; word <= x1 >> 6; word++)
    for (uint64_t bits = line[word] & myr_bits_between(word, x0, x1); bits; bits &= bits - 1)
      consider_anchor(s, (myr_cell){word * 64 + (int32_t)myr_lowest_bit(bits), z});
}

/* Looks at the lines nearest first, within `reach` cells. */
static bool find_nearest(anchor_search s, float reach, myr_cell *anchor) {
  float half = (float)s.clearance->span * 0.5F;
  myr_vec2 at = myr_to_grid(s.terrain, s.position);
  s.ideal = (myr_vec2){at.x - half, at.z - half};
  s.best_squared = reach * reach;
  int32_t middle = myr_min_i32(myr_max_i32(myr_floor(s.ideal.z + 0.5F), 1), s.terrain->depth);
  for (int32_t step = 0; step < s.terrain->depth; step++) {
    if (step && ((float)step - 0.5F) * ((float)step - 0.5F) >= s.best_squared)
      break;
    search_line(&s, middle + step);
    if (step)
      search_line(&s, middle - step);
  }
  *anchor = s.best;
  return s.best.x != 0;
}

/* The anchor that a body at `position` can step straight to. */
static bool anchor_under(anchor_search s, myr_cell *anchor) {
  myr_vec2 at = myr_to_grid(s.terrain, s.position);
  int32_t back = (int32_t)s.clearance->span / 2;
  *anchor = (myr_cell){myr_floor(at.x), myr_floor(at.z)};
  if (!myr_is_open_cell(s.terrain, anchor->x, anchor->z))
    return false;
  s.in_sight = true;
  return !back || find_nearest(s, (float)s.clearance->span, anchor);
}

bool myr_find_ends(const myr_terrain *terrain, const myr_clearance *clearance,
                   const myr_journey *journey, myr_cell *start, myr_cell *goal) {
  anchor_search s = {
      .terrain = terrain, .clearance = clearance, .position = journey->from, .region = MYR_NONE};
  if (!anchor_under(s, start))
    return false;
  s.position = journey->to;
  bool has_goal = anchor_under(s, goal);
  s.region = myr_region_of(clearance, *start);
  if (has_goal && myr_region_of(clearance, *goal) == s.region)
    return true;
  /* A body can go past its anchor's centre until it meets the wall. */
  float leeway =
      myr_max((float)clearance->span * 0.5F - journey->radius * terrain->cells_per_metre, 0);
  float reach = myr_min(journey->within * terrain->cells_per_metre + leeway, MAX_GOAL_REACH);
  return journey->within > 0 && find_nearest(s, reach, goal);
}

bool myr_nearest_in_sight(const myr_terrain *terrain, myr_vec2 position, float radius, float reach,
                          myr_vec2 *found) {
  anchor_search s = {.terrain = terrain,
                     .clearance = myr_clearance_for(terrain, radius),
                     .position = position,
                     .region = MYR_NONE,
                     .in_sight = true};
  myr_cell anchor;
  bool exists = find_nearest(s, reach, &anchor);
  *found = myr_anchor_centre(terrain, s.clearance, anchor);
  return exists;
}

bool myr_next_anchor(const myr_clearance *clearance, myr_cell_range range, myr_cell from,
                     myr_cell *anchor) {
  int32_t lines = range.z1 - range.z0 + 1;
  for (int32_t i = 0; i <= lines; i++) {
    int32_t z = range.z0 + (from.z - range.z0 + i) % lines, x0 = i ? range.x0 : from.x;
    for (int32_t word = x0 >> 6; word <= range.x1 >> 6; word++) {
      uint64_t bits =
          myr_bits_line(clearance->open[0], z)[word] & myr_bits_between(word, x0, range.x1);
      if (bits) {
        *anchor = (myr_cell){word * 64 + (int32_t)myr_lowest_bit(bits), z};
        return true;
      }
    }
  }
  return false;
}

myr_status myr_terrain_nearest_open(const myr_terrain *terrain, myr_vec3 position, float radius,
                                    float reach, myr_vec3 *found, myr_error *error) {
  anchor_search s = {.terrain = terrain, .position = myr_flat(position), .region = MYR_NONE};
  if (!myr_is_position(position) || !(reach >= 0))
    return myr_fail(error, MYR_INVALID, "the position must be finite, and the reach not negative");
  MYR_TRY(myr_require_clearance(terrain, radius, &s.clearance, error));
  myr_cell anchor;
  if (!find_nearest(s, myr_min(reach * terrain->cells_per_metre, 1e9F), &anchor))
    return MYR_UNREACHABLE;
  myr_vec2 centre = myr_anchor_centre(terrain, s.clearance, anchor);
  *found = (myr_vec3){centre.x, position.y, centre.z};
  return MYR_OK;
}
