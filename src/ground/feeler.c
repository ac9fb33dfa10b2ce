/* Feeling a short way ahead, along the ground. */
#include "ground/ground.h"

/* Visits each cell that the line enters (Amanatides and Woo, 1987), in grid units. */
static void feel_line(const myr_terrain *terrain, myr_vec2 from, myr_vec2 way, float reach,
                      myr_feeling *feeling) {
  myr_cell cell = {myr_floor(from.x), myr_floor(from.z)};
  myr_vec2 each = {1 / myr_max(fabsf(way.x), 1e-9F), 1 / myr_max(fabsf(way.z), 1e-9F)};
  myr_vec2 next = {fabsf((float)(cell.x + (way.x >= 0)) - from.x) * each.x,
                   fabsf((float)(cell.z + (way.z >= 0)) - from.z) * each.z};
  for (float along = 0; along < reach;) {
    const myr_material_def *material = myr_is_inside(terrain, cell.x, cell.z)
                                           ? myr_material_of(terrain, cell.x, cell.z)
                                           : &terrain->materials[MYR_WALL];
    if (material->solid) {
      feeling->wall = material;
      feeling->middle =
          myr_from_grid(terrain, (myr_vec2){(float)cell.x + 0.5F, (float)cell.z + 0.5F});
      return;
    }
    feeling->danger = myr_max(feeling->danger, material->danger);
    along = myr_min(next.x, next.z);
    if (next.x < next.z) {
      cell.x += way.x >= 0 ? 1 : -1;
      next.x += each.x;
    } else {
      cell.z += way.z >= 0 ? 1 : -1;
      next.z += each.z;
    }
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
  for (uint32_t i = 0; i < MYR_COUNT_OF(sides) && !feeling.wall; i++) {
    myr_vec2 from = {at.x - facing.z * radius * sides[i], at.z + facing.x * radius * sides[i]};
    feel_line(terrain, myr_to_grid(terrain, from), facing, reach, &feeling);
  }
  return feeling;
}
