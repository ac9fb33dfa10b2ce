/* Finding where on the grid a body can stand. */
#include "ground/passages.h"

/* How far, in cells, the search for somewhere near an unreachable goal looks. */
#define MAX_GOAL_REACH 64.0F

typedef struct anchor_search {
  const myr_terrain *terrain;
  const myr_clearance *clearance;
  myr_vec3 position;
  myr_reach *reach;   /* that it must be in, or NULL */
  myr_cell seen_from; /* with an x of 0, it need not be in sight */
  myr_vec2 ideal;     /* the column, in fractions, of an anchor whose centre is `position` */
  float best_squared;
  myr_cell best;
} anchor_search;

/* In cells. A floor that slopes away is no further for that, and another floor is. */
static float excess_height(const anchor_search *s, myr_cell anchor) {
  if (!s->terrain->floors)
    return 0;
  return myr_max(fabsf(myr_cell_height(s->terrain, anchor) - s->position.y) -
                     s->terrain->storey / 2,
                 0) *
         s->terrain->cells_per_metre;
}

static bool is_anchor_in_sight(const anchor_search *s, myr_cell anchor) {
  myr_vec3 centre = myr_anchor_centre(s->terrain, s->clearance, anchor);
  myr_cell end =
      myr_walk_line(s->terrain, s->seen_from, myr_flat(s->position), myr_flat(centre), 0);
  return end.x && myr_is_at_height(s->terrain, end, centre.y);
}

/* False if it is too far over the ground alone, as all beyond it are too. */
static bool consider_anchor(anchor_search *s, myr_cell anchor, myr_shift shift) {
  float dx = (float)(anchor.x - shift.x) - s->ideal.x,
        dz = (float)(anchor.z - shift.z) - s->ideal.z;
  if (dx * dx + dz * dz >= s->best_squared)
    return false;
  float dy = excess_height(s, anchor), squared = dx * dx + dz * dz + dy * dy;
  if (squared < s->best_squared &&
      (!s->reach || myr_can_reach(s->reach, myr_region_of(s->clearance, anchor))) &&
      (!s->seen_from.x || is_anchor_in_sight(s, anchor))) {
    s->best_squared = squared;
    s->best = anchor;
  }
  return true;
}

static void search_west(anchor_search *s, myr_cell from, int32_t last, myr_shift shift) {
  const uint64_t *line = myr_bits_line(s->clearance->open[0], from.z);
  for (int32_t word = from.x >> 6; from.x >= last && word >= last >> 6; word--)
    for (uint64_t bits = line[word] & myr_bits_between(word, last, from.x); bits;
         bits ^= 1ULL << myr_highest_bit(bits))
      if (!consider_anchor(s, (myr_cell){word * 64 + (int32_t)myr_highest_bit(bits), from.z},
                           shift))
        return;
}

static void search_east(anchor_search *s, myr_cell from, int32_t last, myr_shift shift) {
  const uint64_t *line = myr_bits_line(s->clearance->open[0], from.z);
  for (int32_t word = from.x >> 6; from.x <= last && word <= last >> 6; word++)
    for (uint64_t bits = line[word] & myr_bits_between(word, from.x, last); bits; bits &= bits - 1)
      if (!consider_anchor(s, (myr_cell){word * 64 + (int32_t)myr_lowest_bit(bits), from.z}, shift))
        return;
}

/* From the middle outwards. */
static void search_line(anchor_search *s, myr_cell_range range, myr_shift shift, int32_t z) {
  int32_t middle = myr_floor(s->ideal.x) + shift.x;
  if (z < range.z0 || z > range.z1)
    return;
  search_west(s, (myr_cell){myr_min_i32(middle, range.x1), z}, range.x0, shift);
  search_east(s, (myr_cell){myr_max_i32(middle + 1, range.x0), z}, range.x1, shift);
}

/* Looks at the lines nearest first. */
static void search_chart(anchor_search *s, myr_cell_range range) {
  myr_shift shift = myr_shift_of(s->terrain, (myr_cell){range.x0, range.z0});
  int32_t middle =
      myr_min_i32(myr_max_i32(myr_floor(s->ideal.z + 0.5F) + shift.z, range.z0), range.z1);
  for (int32_t step = 0; step <= range.z1 - range.z0; step++) {
    if (step && ((float)step - 0.5F) * ((float)step - 0.5F) >= s->best_squared)
      break;
    search_line(s, range, shift, middle + step);
    if (step)
      search_line(s, range, shift, middle - step);
  }
}

/* Within `reach` cells. */
static bool find_nearest(anchor_search s, float reach, myr_cell *anchor) {
  float middle = myr_anchor_middle(s.clearance->span);
  myr_vec2 at = myr_to_grid(s.terrain, myr_flat(s.position));
  s.ideal = (myr_vec2){at.x - middle, at.z - middle};
  s.best_squared = reach * reach;
  myr_cell_range columns = {myr_ceil(s.ideal.x - reach), myr_ceil(s.ideal.z - reach),
                            myr_floor(s.ideal.x + reach), myr_floor(s.ideal.z + reach)};
  for (uint32_t chart = 0; chart < myr_chart_count(s.terrain); chart++) {
    myr_cell_range range = myr_range_in_chart(s.terrain, chart, columns);
    if (!myr_is_empty_range(range))
      search_chart(&s, range);
  }
  *anchor = s.best;
  return s.best.x != 0;
}

bool myr_anchor_under(const myr_terrain *terrain, const myr_clearance *clearance, myr_vec3 position,
                      myr_cell *anchor) {
  myr_cell cell = myr_cell_at(terrain, position);
  if (!myr_bit(terrain->open, cell.x, cell.z))
    return false;
  *anchor = myr_own_anchor(terrain, clearance->span, cell, myr_flat(position));
  return myr_bit(clearance->open[0], anchor->x, anchor->z) ||
         find_nearest((anchor_search){terrain, clearance, position, .seen_from = cell},
                      (float)clearance->span, anchor);
}

myr_ends myr_find_ends(const myr_terrain *terrain, const myr_clearance *clearance,
                       const myr_journey *journey, myr_cell *start, myr_cell *goal) {
  if (!myr_anchor_under(terrain, clearance, journey->from, start))
    return MYR_ENDS_APART;
  myr_reach regions; /* large, so only its head is set */
  regions.clearance = clearance;
  regions.region = myr_region_of(clearance, *start);
  regions.keys = journey->keys;
  regions.is_worked_out = false;
  if (myr_anchor_under(terrain, clearance, journey->to, goal) &&
      myr_can_reach(&regions, myr_region_of(clearance, *goal)))
    return MYR_ENDS_JOINED;
  float reach = myr_min(journey->within * terrain->cells_per_metre +
                            myr_leeway(terrain, clearance->span, journey->radius),
                        MAX_GOAL_REACH);
  return journey->within > 0 &&
                 find_nearest((anchor_search){terrain, clearance, journey->to, .reach = &regions},
                              reach, goal)
             ? MYR_ENDS_NEAR
             : MYR_ENDS_APART;
}

bool myr_nearest_in_sight(const myr_terrain *terrain, const myr_clearance *clearance,
                          myr_vec3 position, float reach, myr_cell *anchor) {
  myr_cell cell = myr_cell_at(terrain, position);
  anchor_search s = {terrain, clearance, position, .reach = NULL};
  if (!myr_bit(terrain->open, cell.x, cell.z) || !find_nearest(s, reach, anchor))
    return false;
  s.seen_from = cell; /* the nearest of all is usually in sight, which saves a line to each other */
  return is_anchor_in_sight(&s, *anchor) || find_nearest(s, reach, anchor);
}

bool myr_nearest_anchor(const myr_terrain *terrain, const myr_clearance *clearance,
                        myr_vec3 position, float reach, myr_cell *anchor) {
  return find_nearest((anchor_search){terrain, clearance, position, .reach = NULL}, reach, anchor);
}

myr_status myr_terrain_nearest_open(const myr_terrain *terrain, myr_vec3 position, float radius,
                                    float reach, myr_vec3 *found, myr_error *error) {
  anchor_search s = {.terrain = terrain, .position = position};
  if (!myr_is_position(position) || !(reach >= 0))
    return myr_fail(error, MYR_INVALID, "the position must be finite, and the reach not negative");
  MYR_TRY(myr_require_clearance(terrain, radius, &s.clearance, error));
  myr_cell anchor;
  if (!find_nearest(s, myr_min(reach * terrain->cells_per_metre, 1e8F), &anchor))
    return MYR_UNREACHABLE;
  *found = myr_anchor_centre(terrain, s.clearance, anchor);
  found->y = terrain->floors ? found->y : position.y;
  return MYR_OK;
}
