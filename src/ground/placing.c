/* Finding room for a body. */
#include "ground/ground.h"

enum { SPAWN_ATTEMPTS = 64, MOST_FLOORS = 64 };

static bool is_in_box(const myr_terrain *terrain, myr_cell cell, myr_box box) {
  return myr_is_between(terrain, cell, box.low.y, box.high.y);
}

/* The first anchor at or after `from`, in reading order and wrapping round. */
static bool next_anchor(const myr_terrain *terrain, const myr_clearance *clearance, myr_box box,
                        myr_cell_range range, myr_cell from, myr_cell *anchor) {
  int32_t lines = range.z1 - range.z0 + 1;
  for (int32_t i = 0; i <= lines; i++) {
    int32_t z = range.z0 + (from.z - range.z0 + i) % lines, x0 = i ? range.x0 : from.x;
    for (int32_t word = x0 >> 6; word <= range.x1 >> 6; word++)
      for (uint64_t bits =
               myr_bits_line(clearance->open[0], z)[word] & myr_bits_between(word, x0, range.x1);
           bits; bits &= bits - 1) {
        *anchor = (myr_cell){word * 64 + (int32_t)myr_lowest_bit(bits), z};
        if (is_in_box(terrain, *anchor, box))
          return true;
      }
  }
  return false;
}

/* The next place that fits, reading on from `from`, for boxes where random points keep missing. */
static bool scan_for_anchor(const myr_terrain *terrain, myr_box box, float radius, myr_vec2 from,
                            myr_vec3 *point) {
  const myr_clearance *clearance = myr_clearance_for(terrain, radius);
  myr_cell column = myr_column_at(terrain, from), anchor;
  for (uint32_t chart = 0; chart < myr_chart_count(terrain); chart++) {
    myr_cell_range r =
        myr_range_in_chart(terrain, chart, myr_columns_under(terrain, myr_box_area(box)));
    if (myr_is_empty_range(r))
      continue;
    myr_cell at = myr_shifted(column, myr_shift_of(terrain, (myr_cell){r.x0, r.z0}));
    at = (myr_cell){myr_min_i32(myr_max_i32(at.x, r.x0), r.x1),
                    myr_min_i32(myr_max_i32(at.z, r.z0), r.z1)};
    if (next_anchor(terrain, clearance, box, r, at, &anchor)) {
      *point = myr_anchor_centre(terrain, clearance, anchor);
      return true;
    }
  }
  return false;
}

/* One of the column's floors that are in the box, or a cell that is wall. */
static myr_cell pick_floor(const myr_terrain *terrain, myr_box box, myr_vec2 at, uint64_t random) {
  myr_cell column = myr_column_at(terrain, at), cells[MOST_FLOORS];
  if (!myr_has_column(terrain, column))
    return (myr_cell){0, 0};
  if (!terrain->floors)
    return column;
  const myr_level *level = terrain->floors->level;
  const uint32_t *first =
      &level->first_surface[(size_t)(column.z - 1) * level->width + (size_t)(column.x - 1)];
  uint32_t count = 0;
  for (uint32_t i = first[0]; i < first[1] && count < MOST_FLOORS; i++) {
    cells[count] =
        myr_floor_in(terrain, column, myr_metres_up(terrain, level->surfaces[i].height), FLT_MAX);
    count += is_in_box(terrain, cells[count], box);
  }
  return count ? cells[myr_pick(myr_mix(random, 0), count)] : (myr_cell){0, 0};
}

bool myr_ground_try_point(myr_ground ground, myr_box box, float radius, uint64_t random,
                          myr_vec3 *point) {
  const myr_terrain *terrain = ground.terrain;
  myr_vec2 at = myr_point_in(myr_box_area(box), random);
  *point = (myr_vec3){at.x, ground.has_host_routes ? myr_clamp(0, box.low.y, box.high.y) : 0, at.z};
  if (!terrain)
    return true;
  myr_cell cell = pick_floor(terrain, box, at, random);
  if (!myr_walk_line(terrain, cell, at, at, radius).x)
    return false;
  point->y = terrain->floors ? myr_height_at(terrain, cell, at) : point->y;
  return true;
}

bool myr_ground_random_point(myr_ground ground, myr_box box, float radius, uint64_t random,
                             myr_vec3 *point) {
  const myr_terrain *terrain = ground.terrain;
  myr_area area = myr_box_area(box);
  if (!terrain)
    return myr_ground_try_point(ground, box, radius, random, point);
  *point = myr_raised(myr_point_in(area, random), 0);
  if (!myr_narrow_to(&area, myr_terrain_bounds(terrain)))
    return false;
  myr_box inside = {{area.x0, box.low.y, area.z0}, {area.x1, box.high.y, area.z1}};
  for (uint32_t attempt = 0; attempt < SPAWN_ATTEMPTS * (terrain->floors ? 8U : 1U); attempt++)
    if (myr_ground_try_point(ground, inside, radius, myr_mix(random, attempt), point))
      return true;
  return scan_for_anchor(terrain, box, radius, myr_flat(*point), point);
}

/* One who is put inside a block stands on top of it, and not beside it. */
static float height_to_stand_at(myr_ground ground, myr_vec3 position) {
  return myr_ground_has_floors(ground)
             ? myr_height_within(ground.terrain, position, ground.terrain->cell_size)
             : position.y;
}

bool myr_ground_has_place_at(myr_ground ground, myr_vec3 position) {
  position.y = height_to_stand_at(ground, position);
  return !ground.terrain || myr_is_open(ground.terrain, position) ||
         (ground.terrain->floors &&
          myr_terrain_nearest_open(ground.terrain, position, 0, MYR_SNAP_REACH, &position, NULL) ==
              MYR_OK);
}

bool myr_ground_find_open(myr_ground ground, float radius, myr_vec3 *position) {
  const myr_terrain *terrain = ground.terrain;
  position->y = height_to_stand_at(ground, *position);
  if (!terrain || myr_is_open(terrain, *position)) {
    if (myr_ground_has_floors(ground))
      position->y = myr_height_at(terrain, myr_cell_at(terrain, *position), myr_flat(*position));
    return true;
  }
  return myr_terrain_nearest_open(terrain, *position, radius,
                                  terrain->cell_size * MYR_DIG_OUT_CELLS, position, NULL) == MYR_OK;
}

myr_lattice myr_ground_lattice(myr_ground ground, float radius) {
  const myr_terrain *terrain = ground.terrain;
  const float far = MYR_MAX_COORDINATE;
  float widest = myr_max(radius * 1.75F, 0.25F), spacing = terrain ? terrain->cell_size : 1;
  while (spacing > widest)
    spacing /= 2;
  while (spacing * 2 <= widest)
    spacing *= 2;
  if (!terrain)
    return (myr_lattice){{0, 0}, spacing, {-far, -far, far, far}};
  float middle = 1 + myr_anchor_middle(myr_body_span(terrain, radius));
  return (myr_lattice){myr_from_grid(terrain, (myr_vec2){middle, middle}), spacing,
                       myr_terrain_bounds(terrain)};
}

uint32_t myr_ground_floors_at(myr_ground ground, myr_vec2 at, float *heights, uint32_t capacity) {
  const myr_terrain *terrain = ground.terrain;
  *heights = ground.height;
  if (!myr_ground_has_floors(ground))
    return 1;
  myr_cell column = myr_column_at(terrain, at);
  myr_layer_list layers =
      myr_has_column(terrain, column) ? myr_layers_over(terrain, column) : (myr_layer_list){0};
  uint32_t count = 0;
  for (const myr_layer *layer = layers.first; layer != layers.end && count < capacity; layer++) {
    myr_cell cell = myr_shifted(column, layer->shift);
    if (myr_is_floor(terrain, cell))
      heights[count++] = myr_height_over(terrain, cell, column, at);
  }
  return count;
}

static myr_status add_widths(myr_terrain *terrain, myr_radii radii, myr_error *error) {
  MYR_TRY(myr_terrain_add_body(terrain, radii.most, error));
  for (uint32_t i = 0; i < radii.choice_count; i++)
    MYR_TRY(myr_terrain_add_body(terrain, radii.choices[i], error));
  for (uint32_t span = myr_body_span(terrain, radii.least);
       !radii.choice_count && span < myr_body_span(terrain, radii.most); span++)
    MYR_TRY(myr_terrain_add_span(terrain, span, error));
  return MYR_OK;
}

myr_status myr_ground_admit(myr_terrain *terrain, myr_radii radii, float spawn_radius,
                            const myr_box *spawn, myr_error *error) {
  if (!terrain)
    return MYR_OK;
  uint64_t spans = terrain->spans;
  myr_vec3 point;
  myr_status status = add_widths(terrain, radii, error);
  if (status == MYR_OK && spawn &&
      !myr_ground_random_point(myr_ground_of(terrain), *spawn, spawn_radius, 0, &point))
    status =
        myr_fail(error, MYR_INVALID, "the spawn area has no open ground for a body of radius %g m",
                 (double)spawn_radius);
  if (status != MYR_OK)
    myr_terrain_use_spans(terrain, spans);
  return status;
}

bool myr_ground_admits(myr_ground ground, float radius) {
  return !ground.terrain || myr_clearance_for(ground.terrain, radius);
}
