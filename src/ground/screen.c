#include "ground/screen.h"

enum { LONGEST_WING = 64 /* cells either side of the one that is hit */ };

/* Where a line enters a wall. One part of `step` is 0. */
typedef struct wall_entry {
  myr_cell cell, step;
} wall_entry;

/* Walks the cells from `a` to `b`, which are in grid units. */
static bool find_first_wall(const myr_terrain *terrain, myr_vec2 a, myr_vec2 b, wall_entry *hit) {
  myr_cell cell = {myr_floor(a.x), myr_floor(a.z)}, end = {myr_floor(b.x), myr_floor(b.z)};
  myr_cell way = {b.x > a.x ? 1 : -1, b.z > a.z ? 1 : -1};
  float across = 1 / myr_max(fabsf(b.x - a.x), 1e-9F), down = 1 / myr_max(fabsf(b.z - a.z), 1e-9F);
  float next_x = fabsf((float)(cell.x + (way.x > 0)) - a.x) * across; /* shares of the line */
  float next_z = fabsf((float)(cell.z + (way.z > 0)) - a.z) * down;
  while (cell.x != end.x || cell.z != end.z) {
    bool along_x = cell.z == end.z || (cell.x != end.x && next_x < next_z);
    myr_cell step = {along_x ? way.x : 0, along_x ? 0 : way.z};
    cell = (myr_cell){cell.x + step.x, cell.z + step.z};
    next_x += along_x ? across : 0;
    next_z += along_x ? 0 : down;
    if (!myr_is_open_cell(terrain, cell.x, cell.z)) {
      *hit = (wall_entry){cell, step};
      return true;
    }
  }
  return false;
}

/* `side` is 1 or -1. The end is `inset` cells inside the wall's face, and inside its last cell. */
static myr_vec2 end_of_wall(const myr_terrain *terrain, wall_entry hit, int32_t side, float inset) {
  myr_cell cell = hit.cell, along = {hit.step.z * side, hit.step.x * side};
  for (int i = 0;
       i < LONGEST_WING && !myr_is_open_cell(terrain, cell.x + along.x, cell.z + along.z); i++)
    cell = (myr_cell){cell.x + along.x, cell.z + along.z};
  return myr_from_grid(
      terrain, (myr_vec2){(float)cell.x + 0.5F + (float)(along.x - hit.step.x) * (0.5F - inset),
                          (float)cell.z + 0.5F + (float)(along.z - hit.step.z) * (0.5F - inset)});
}

bool myr_ground_find_screen(myr_ground ground, myr_vec2 from, myr_vec2 to, myr_vec2 ends[2]) {
  const myr_terrain *terrain = ground.terrain;
  wall_entry hit;
  /* On a level, a wall may be seen over. */
  if (!terrain || terrain->floors || !myr_is_open(terrain, myr_raised(from, 0)) ||
      !find_first_wall(terrain, myr_to_grid(terrain, from), myr_to_grid(terrain, to), &hit))
    return false;
  /* Several times what rounding can do, in metres and in cells, anywhere on this map. */
  float extent = (fabsf(terrain->origin.x) + fabsf(terrain->origin.z)) * terrain->cells_per_metre +
                 (float)(terrain->width + terrain->depth);
  float inset = 0.01F + extent * 1e-6F;
  if (inset > 0.4F)
    return false;
  ends[0] = end_of_wall(terrain, hit, -1, inset);
  ends[1] = end_of_wall(terrain, hit, 1, inset);
  return true;
}
