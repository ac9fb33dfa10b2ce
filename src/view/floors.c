#include "view/floors.h"

#include "route/flow.h"

void myr_view_cells(const myr_terrain *terrain, myr_buffer *out) {
  const myr_level *level = myr_terrain_level(terrain);
  if (!level) {
    myr_buffer_add(out, terrain->shown, myr_cell_count(terrain));
    return;
  }
  const uint32_t *first = level->first_surface;
  uint8_t *materials = myr_buffer_extend(out, first[myr_level_column_count(level)]);
  for (myr_cell column = {1, 1}; materials && column.z <= terrain->rows; column.z++)
    for (column.x = 1; column.x <= terrain->columns; column.x++, first++)
      for (uint32_t i = first[0]; i < first[1]; i++) {
        float height = myr_metres_up(terrain, level->surfaces[i].height);
        myr_cell cell = myr_floor_in(terrain, column, height, FLT_MAX);
        materials[i] = cell.x ? terrain->shown[myr_cell_index(terrain, cell.x, cell.z)] : MYR_WALL;
      }
}

uint32_t myr_view_cell_count(const myr_terrain *terrain) {
  return terrain->floors ? terrain->floors->cell_count : (uint32_t)myr_cell_count(terrain);
}

float myr_lenient_ceiling(const myr_terrain *terrain, float ceiling) {
  return terrain->floors ? ceiling + terrain->floors->level->height_unit * 1.5F : ceiling;
}

static bool has_solid_below(const myr_terrain *terrain, myr_cell column, float ceiling) {
  const myr_level *level = myr_terrain_level(terrain);
  if (!level || !myr_has_column(terrain, column))
    return false;
  const uint32_t *first =
      &level->first_solid[(size_t)(column.z - 1) * level->width + (size_t)(column.x - 1)];
  return first[0] < first[1] && myr_metres_up(terrain, level->solids[first[0]].low) <= ceiling;
}

myr_column_top myr_view_column_top(const myr_terrain *terrain, int32_t column, int32_t row,
                                   float ceiling) {
  myr_cell at = {column + 1, row + 1};
  ceiling = myr_lenient_ceiling(terrain, ceiling);
  myr_cell cell = myr_top_floor_in(terrain, at, ceiling);
  return (myr_column_top){.has_floor = cell.x != 0,
                          .has_solid = has_solid_below(terrain, at, ceiling),
                          .material = myr_material_shown(terrain, cell),
                          .height = cell.x && terrain->floors ? myr_cell_height(terrain, cell) : 0};
}

/* On a slope, a body that stands on the floor in view may itself be just above the ceiling. */
myr_cover myr_view_cover(const myr_terrain *terrain, myr_vec3 position, float ceiling) {
  if (!terrain || !terrain->floors)
    return MYR_IN_VIEW;
  ceiling = myr_lenient_ceiling(terrain, ceiling);
  myr_cell cell = myr_top_floor_in(terrain, myr_column_at(terrain, myr_flat(position)), ceiling);
  float depth = cell.x ? myr_cell_height(terrain, cell) - position.y : -FLT_MAX;
  if (fabsf(depth) <= terrain->storey / 2)
    return MYR_IN_VIEW;
  return position.y > ceiling ? MYR_ABOVE_CEILING : depth > 0 ? MYR_UNDER_A_FLOOR : MYR_IN_VIEW;
}

bool myr_drop_to_floor(const myr_terrain *terrain, float ceiling, myr_vec3 *point) {
  float above = point->y;
  point->y = 0;
  if (!terrain || !terrain->floors)
    return above > 0;
  myr_cell cell = myr_top_floor_in(
      terrain, myr_column_at(terrain, myr_flat(*point)),
      myr_min(myr_lenient_ceiling(terrain, ceiling), above - myr_lenient_ceiling(terrain, 0)));
  point->y = cell.x ? myr_cell_height(terrain, cell) : above;
  return point->y < above;
}

myr_tolls myr_tolls_under(const myr_flow *flow, myr_vec3 position) {
  const myr_flow_store *store = flow->store;
  myr_cell cell = myr_cell_at(flow->terrain, position);
  if (!cell.x)
    return (myr_tolls){0, 0};
  uint32_t own = myr_flow_cell(
      flow, myr_own_anchor(flow->terrain, flow->state.span, cell, myr_flat(position)));
  if (store->kind[own] == MYR_FLOW_BLOCKED)
    return (myr_tolls){0, 0};
  return (myr_tolls){(float)myr_toll_cost(store->toll[own]) / MYR_TOLL_UNIT,
                     store->state.has_zone_tolls ? (float)store->zone_toll[own] / MYR_FLOW_UNIT
                                                 : 0};
}
