/* Turning each walker's waypoint into the velocity that it wants, on every tick. */
#include "base/jobs.h"
#include "route/walkers.h"

#define PUSH_SECONDS 0.25F /* a push fades with this time constant */

enum { CHUNK = 8192, BLOCK = 512, LOOK_AHEAD_TICKS = 4 };

typedef struct steering {
  const myr_walkers *walkers;
  float dt;
  uint32_t tick;
} steering;

/* They are listed first, so that their trips and routes are all fetched at once. */
static void attend(const steering *s, const uint32_t *rows, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    myr_route_prefetch(s->walkers, rows[i]);
  for (uint32_t i = 0; i < count; i++)
    myr_walk_near_waypoint(s->walkers, rows[i], (rows[i] + s->tick) % LOOK_AHEAD_TICKS == 0);
}

#define SIMD_KERNEL_FILE "route/follow_kernel.h"
#include "base/simd_each.h"

void myr_walkers_steer(const myr_walkers *w, uint32_t count, float dt, uint32_t tick, myr_simd simd,
                       const myr_jobs *jobs) {
  myr_parallel_for(jobs, count, CHUNK, SIMD_CHOOSE(simd, steer_range), &(steering){w, dt, tick});
}
