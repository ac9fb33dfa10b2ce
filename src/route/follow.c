/* Turning each walker's waypoint into the velocity that it wants, on every tick. */
#include "base/jobs.h"
#include "route/walkers.h"

#define PUSH_SECONDS 0.25F /* a push fades with this time constant */

enum { CHUNK = 8192, LOOK_AHEAD_TICKS = 4 };

typedef struct steering {
  const myr_walkers *walkers;
  float dt;
  uint32_t tick;
} steering;

static void attend(const steering *s, uint32_t first, uint32_t lanes, uint32_t end) {
  for (; lanes; lanes &= lanes - 1) {
    uint32_t row = first + myr_lowest_bit(lanes);
    if (row < end)
      myr_walk_near_waypoint(s->walkers, row, (row + s->tick) % LOOK_AHEAD_TICKS == 0);
  }
}

#define SIMD_KERNEL_FILE "route/follow_kernel.h"
#include "base/simd_each.h"

void myr_walkers_steer(const myr_walkers *w, uint32_t count, float dt, uint32_t tick, myr_simd simd,
                       const myr_jobs *jobs) {
  myr_parallel_for(jobs, count, CHUNK, SIMD_CHOOSE(simd, steer_range), &(steering){w, dt, tick});
}
