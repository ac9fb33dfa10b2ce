/* Reading a found path: its length on the grid, and its corners once it is pulled straight. */
#include "route/pathfinder.h"

#include <stdlib.h>

static bool has_path(const myr_pathfinder *finder) {
  return finder->search.status == MYR_OK || finder->search.status == MYR_PARTIAL;
}

double myr_pathfinder_grid_length(const myr_pathfinder *finder) {
  int32_t straight = 0, diagonal = 0;
  for (const myr_jump_point *at = finder->nodes; has_path(finder) && at->link != MYR_NONE;) {
    const myr_jump_point *next = &finder->nodes[at->link];
    int32_t dx = abs(next->x - at->x), dz = abs(next->z - at->z);
    diagonal += myr_min_i32(dx, dz);
    straight += abs(dx - dz);
    at = next;
  }
  return (straight + diagonal * 1.4142135623730951) * finder->search.cell_size;
}

typedef struct string_puller {
  const myr_terrain *terrain;
  const myr_search *search;
  myr_vec2 corner;   /* the last one written */
  myr_vec2 furthest; /* the last point known to be in a straight line from it */
  float cost;        /* from the corner to there */
  myr_vec3 *points;
  uint32_t capacity, count;
  bool overflowed;
} string_puller;

static void write_corner(string_puller *p) {
  if (p->count && p->corner.x == p->furthest.x && p->corner.z == p->furthest.z)
    return;
  p->overflowed |= p->count == p->capacity;
  if (!p->overflowed)
    p->points[p->count++] = (myr_vec3){p->furthest.x, p->search->height, p->furthest.z};
  p->corner = p->furthest;
}

/* A straight line must not cost more than the way that it replaces. */
static void pull_to(string_puller *p, myr_vec2 point) {
  const myr_terrain *terrain = p->terrain;
  bool has_moved = p->furthest.x != p->corner.x || p->furthest.z != p->corner.z;
  bool is_straight =
      !has_moved || myr_can_walk(terrain, p->corner, point, p->search->journey.radius);
  if (terrain->has_costs) {
    float leg = myr_line_cost(terrain, p->furthest, point),
          whole = is_straight ? myr_line_cost(terrain, p->corner, point) : 0;
    is_straight &= !has_moved || whole <= (p->cost + leg) * 1.0001F;
    p->cost = is_straight ? whole : leg;
  }
  if (!is_straight)
    write_corner(p);
  p->furthest = point;
}

static void pull_to_anchor(string_puller *p, int32_t x, int32_t z) {
  float half = (float)p->search->span * 0.5F;
  pull_to(p, myr_from_grid(p->terrain, (myr_vec2){(float)x + half, (float)z + half}));
}

myr_status myr_pathfinder_points(const myr_pathfinder *finder, const myr_terrain *terrain,
                                 myr_vec3 *points, uint32_t capacity, uint32_t *count) {
  const myr_search *search = &finder->search;
  *count = 0;
  if (!has_path(finder))
    return (myr_status)search->status;
  if (!myr_search_fits(finder, terrain))
    return MYR_INVALID;
  string_puller p = {
      terrain, search, search->journey.from, search->journey.from, 0, points, capacity, 0, false};
  const myr_jump_point *at = finder->nodes;
  pull_to_anchor(&p, at->x, at->z);
  while (at->link != MYR_NONE && !p.overflowed) {
    const myr_jump_point *next = &finder->nodes[at->link];
    int32_t dx = next->x - at->x, dz = next->z - at->z, diagonal = myr_min_i32(abs(dx), abs(dz));
    if (diagonal && abs(dx) != abs(dz))
      pull_to_anchor(&p, at->x + (dx < 0 ? -diagonal : diagonal),
                     at->z + (dz < 0 ? -diagonal : diagonal));
    pull_to_anchor(&p, next->x, next->z);
    at = next;
  }
  if (search->status == MYR_OK)
    pull_to(&p, search->journey.to);
  write_corner(&p);
  *count = p.count;
  return p.overflowed ? MYR_PARTIAL : (myr_status)search->status;
}
