/* Finding open ground to put a member on. */
#include "world/flight.h"

enum { AIR_ATTEMPTS = 64 };

/* A spawn area that lies wholly outside the bounds is kept, and they fly in from there. */
bool myr_find_place_in_the_air(const myr_population *p, float radius, uint64_t random,
                               myr_vec3 *position) {
  myr_obstacles *obstacles = p->world->def.request_sweeps ? NULL : p->world->obstacles;
  myr_vec3 low = p->def.flight_low, high = p->def.flight_high;
  myr_area area = p->def.spawn;
  myr_narrow_to(&area, (myr_area){low.x, low.z, high.x, high.z});
  if (obstacles)
    myr_index_obstacles(obstacles);
  for (uint32_t attempt = 0; attempt < AIR_ATTEMPTS; attempt++) {
    uint64_t draw = myr_mix(random, attempt);
    myr_vec2 point = myr_point_in(area, draw);
    *position =
        (myr_vec3){point.x, high.y - (high.y - low.y) / 3 * myr_unit(myr_mix(draw, 0)), point.z};
    if (!obstacles ||
        myr_sweep_obstacles(obstacles, (myr_sweep){*position, *position, radius}).fraction > 0)
      return true;
  }
  return false;
}
