/* The figures of a level. */
#include "level/bake.h"

static void join_beside(const myr_level *level, uint32_t *parents, uint32_t floor,
                        uint32_t column) {
  uint32_t other = myr_level_joined(level, column, level->surfaces[floor].height);
  if (other != MYR_NONE)
    myr_join_sets(parents, floor, other);
}

/* Gives the most floors that an island has. */
static uint32_t count_islands(const myr_level *level, uint32_t *parents, uint32_t *sizes,
                              myr_level_info *info) {
  uint32_t floor = 0, largest = 0;
  for (uint32_t z = 0, column = 0; z < level->depth; z++)
    for (uint32_t x = 0; x < level->width; x++, column++) {
      info->most_floors = myr_max_u32(info->most_floors, level->first_surface[column + 1] - floor);
      for (; floor < level->first_surface[column + 1]; floor++) {
        parents[floor] = floor;
        if (x)
          join_beside(level, parents, floor, column - 1);
        if (z)
          join_beside(level, parents, floor, column - level->width);
      }
    }
  for (uint32_t i = 0; i < floor; i++) {
    info->islands += parents[i] == i;
    info->materials = myr_max_u32(info->materials, level->materials[i] + 1U);
    largest = myr_max_u32(largest, ++sizes[myr_set_of(parents, i)]);
  }
  return largest;
}

static myr_vec3 highest_corner(const myr_level *level) {
  uint32_t high = 0;
  for (uint32_t i = 0; i < level->first_solid[myr_level_column_count(level)]; i++)
    high = myr_max_u32(high, level->solids[i].high);
  return (myr_vec3){(float)level->columns.x1 * level->cell_size,
                    level->lowest + (float)high * level->height_unit,
                    (float)level->columns.z1 * level->cell_size};
}

myr_status myr_level_inspect(const myr_level *level, myr_level_info *info, size_t size,
                             myr_error *error) {
  uint32_t floors = level->first_surface[myr_level_column_count(level)];
  float cell_area = level->cell_size * level->cell_size;
  myr_level_info full = {.width = level->width,
                         .depth = level->depth,
                         .low = {level->origin.x, level->lowest, level->origin.z},
                         .high = highest_corner(level),
                         .cell_size = level->cell_size,
                         .body_height = level->body_height,
                         .step_height = level->step_height,
                         .max_slope = level->max_slope,
                         .walkable_area = (float)floors * cell_area,
                         .is_navmesh = level->is_navmesh};
  myr_arena arena = myr_arena_make(&level->arena.allocator);
  uint32_t *parents = MYR_TAKE(&arena, uint32_t, (size_t)floors * 2);
  if (!parents)
    return myr_fail_memory(error, "a level's figures");
  full.largest_island = (float)count_islands(level, parents, parents + floors, &full) * cell_area;
  myr_arena_free(&arena);
  myr_sized_write(info, size, &full, sizeof full);
  return MYR_OK;
}
