/* Sight lines. On a level they run from eye to eye, through the air. */
#include "ground/ground.h"

#define EYE_HEIGHT 0.85F /* of a body's */

/* What the game has built on a floor, or a shut door, stands as high as a body. */
static bool has_wall_at(const myr_terrain *terrain, myr_cell column, float height) {
  float half = terrain->floors->level->body_height / 2;
  myr_cell cell = myr_floor_in(terrain, column, height - half, half);
  return cell.x && !myr_bit(terrain->open, cell.x, cell.z);
}

/* The columns are met in order, after Amanatides and Woo (1987). */
static bool meets_built_wall(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to) {
  myr_vec2 a = myr_to_grid(terrain, myr_flat(from)), b = myr_to_grid(terrain, myr_flat(to));
  myr_cell at = myr_column_at(terrain, myr_flat(from)), end = myr_column_at(terrain, myr_flat(to));
  float across = 1 / myr_max(fabsf(b.x - a.x), 1e-9F), down = 1 / myr_max(fabsf(b.z - a.z), 1e-9F);
  if (!myr_has_column(terrain, at) && !myr_has_column(terrain, end))
    return false;
  for (float done = 0; !has_wall_at(terrain, at, from.y + (to.y - from.y) * done);) {
    if (at.x == end.x && at.z == end.z)
      return false;
    float next_x = at.x == end.x ? FLT_MAX : fabsf((float)(at.x + (end.x > at.x)) - a.x) * across;
    float next_z = at.z == end.z ? FLT_MAX : fabsf((float)(at.z + (end.z > at.z)) - a.z) * down;
    done = myr_clamp(myr_min(next_x, next_z), done, 1);
    at.x += next_x < next_z ? (end.x > at.x ? 1 : -1) : 0;
    at.z += next_x < next_z ? 0 : (end.z > at.z ? 1 : -1);
  }
  return true;
}

/* A navmesh says nothing of what is beside its floors, so on one floor its edges count as walls. */
bool myr_can_see(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to) {
  if (!terrain->floors)
    return myr_line_is_clear(terrain, from, to, 0);
  const myr_level *level = terrain->floors->level;
  if (level->is_navmesh && fabsf(from.y - to.y) <= terrain->storey &&
      !myr_line_is_clear(terrain, from, to, 0))
    return false;
  from.y += level->body_height * EYE_HEIGHT;
  to.y += level->body_height * EYE_HEIGHT;
  return myr_level_line_is_clear(level, from, to) &&
         !(terrain->solid_floors && meets_built_wall(terrain, from, to));
}

myr_vec3 myr_ground_viewpoint(myr_ground ground, myr_vec3 point) {
  const myr_terrain *terrain = ground.terrain;
  if (!myr_ground_has_floors(ground))
    return point;
  myr_cell cell = myr_cell_at(terrain, point);
  point.y = cell.x ? myr_height_at(terrain, cell, myr_flat(point))
                   : point.y - terrain->floors->level->body_height * EYE_HEIGHT;
  return point;
}
