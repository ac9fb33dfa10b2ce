/* Feeling a short way ahead, along the ground. */
#include "ground/ground.h"

/* Visits each cell that the line enters (Amanatides and Woo, 1987), in grid units. */
static void feel_line(const myr_terrain *terrain, myr_vec3 start, myr_vec2 way, float reach,
                      myr_feeling *feeling) {
  myr_vec2 from = myr_to_grid(terrain, myr_flat(start));
  myr_cell column = myr_column_at(terrain, myr_flat(start)), cell = myr_cell_at(terrain, start);
  myr_vec2 each = {1 / myr_max(fabsf(way.x), 1e-9F), 1 / myr_max(fabsf(way.z), 1e-9F)};
  myr_vec2 next = {fabsf((float)(column.x + (way.x >= 0)) - from.x) * each.x,
                   fabsf((float)(column.z + (way.z >= 0)) - from.z) * each.z};
  for (float along = 0; along < reach;) {
    bool is_floor = myr_is_floor(terrain, cell);
    const myr_material_def *material =
        is_floor ? myr_material_of(terrain, cell.x, cell.z) : &terrain->materials[MYR_WALL];
    start.y = is_floor && terrain->floors ? myr_cell_height(terrain, cell) : start.y;
    if (material->solid) {
      feeling->wall = material;
      feeling->middle = myr_raised(
          myr_from_grid(terrain, (myr_vec2){(float)column.x + 0.5F, (float)column.z + 0.5F}),
          start.y);
      return;
    }
    feeling->danger = myr_max(feeling->danger, material->danger);
    along = myr_min(next.x, next.z);
    myr_cell step =
        next.x < next.z ? (myr_cell){way.x >= 0 ? 1 : -1, 0} : (myr_cell){0, way.z >= 0 ? 1 : -1};
    next = step.x ? (myr_vec2){next.x + each.x, next.z} : (myr_vec2){next.x, next.z + each.z};
    column = (myr_cell){column.x + step.x, column.z + step.z};
    cell = myr_next_cell(terrain, cell, step.x, step.z);
  }
}

myr_feeling myr_ground_feel(myr_ground ground, myr_vec2 at, myr_vec2 facing, float radius,
                            float length) {
  static const float sides[] = {0, 0.9F, -0.9F}; /* short of the edge, which may brush a wall */
  const myr_terrain *terrain = ground.terrain;
  myr_feeling feeling = {0};
  if (!terrain)
    return feeling;
  float reach = (radius + length) * terrain->cells_per_metre;
  radius = myr_felt_radius(terrain, radius);
  for (uint32_t i = 0; i < MYR_COUNT_OF(sides) && !feeling.wall; i++) {
    myr_vec2 from = {at.x - facing.z * radius * sides[i], at.z + facing.x * radius * sides[i]};
    feel_line(terrain, myr_raised(from, ground.height), facing, reach, &feeling);
  }
  return feeling;
}
