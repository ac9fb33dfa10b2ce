/* Moving a circle over the terrain, sliding along the walls that it meets. */
#ifndef MYR_TERRAIN_SLIDE_H
#define MYR_TERRAIN_SLIDE_H

#include "terrain/terrain.h"

/* A quick test that is true only if no wall is within `reach` of `at` along both axes. */
static inline bool myr_is_in_the_open(const myr_terrain *terrain, myr_vec2 at, float reach) {
  myr_vec2 p = myr_to_grid(terrain, at);
  float r = reach * terrain->cells_per_metre;
  if (!(p.x > r && p.z > r && p.x + r < (float)(terrain->width + 2) &&
        p.z + r < (float)(terrain->depth + 2) && r < 31))
    return false;
  int32_t x0 = (int32_t)(p.x - r), z0 = (int32_t)(p.z - r), z1 = (int32_t)(p.z + r);
  uint64_t wanted = (2ULL << ((int32_t)(p.x + r) - x0)) - 1;
  const uint64_t *first = myr_bits_line(terrain->open, z0) + (x0 >> 6);
  const uint64_t *last = myr_bits_line(terrain->open, z1) + (x0 >> 6);
  uint64_t low = first[0] & last[0], high = first[1] & last[1];
  for (int32_t z = z0 + 1; z < z1; z++) {
    first += terrain->open.stride;
    low &= first[0];
    high &= first[1];
  }
  return (~(low >> (x0 & 63) | high << 1 << (63 - (x0 & 63))) & wanted) == 0;
}

/* Moves `*at` by up to `move`, and returns whether a wall was in the way. The centre never enters
 * or crosses a wall, and one that starts in a wall stays where it is. */
bool myr_slide(const myr_terrain *terrain, myr_vec2 *at, myr_vec2 move, float radius);

#endif
