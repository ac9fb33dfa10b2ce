/* Turning each walker's waypoint into the velocity that it wants, on every tick. */
#include "base/jobs.h"
#include "base/simd.h"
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

/* For a block of rows: the way to where each is going, in metres. */
typedef struct aims {
  float x[BLOCK], z[BLOCK];
} aims;

/* At a field's goal, one that is going to a point keeps the straight line to it. */
static void follow_flows(const myr_walkers *w, uint32_t begin, uint32_t end, aims *aim) {
  const float longest_step = w->terrain->cell_size; /* any longer could pass a turning */
  for (uint32_t row = begin; row < end; row++) {
    const myr_flow *flow = myr_flow_of(w, row);
    if (!flow || w->near[row] < 0)
      continue;
    myr_flow_reading reading = myr_flow_read(flow, myr_walker_at(w, row), w->radius[row]);
    if (reading.verdict == MYR_FLOW_AT_GOAL && !(w->guide[row] & MYR_GUIDE_TO_MATERIAL))
      continue;
    if (reading.verdict == MYR_FLOW_AT_GOAL)
      myr_walk_end(w, row, MYR_WALK_ARRIVED);
    aim->x[row - begin] = reading.direction.x * longest_step;
    aim->z[row - begin] = reading.direction.z * longest_step;
  }
}

static const float *top_speeds(const myr_walkers *w, uint32_t begin, uint32_t end, float *scratch) {
  if (!w->terrain || !w->terrain->has_speeds)
    return w->speed + begin;
  for (uint32_t row = begin; row < end; row++)
    scratch[row - begin] = myr_top_speed(w, row);
  for (uint32_t i = end - begin; i % MYR_MAX_LANES; i++)
    scratch[i] = 0;
  return scratch;
}

#define SIMD_KERNEL_FILE "route/follow_kernel.h"
#include "base/simd_each.h"

void myr_walkers_steer(const myr_walkers *w, uint32_t count, float dt, uint32_t tick, myr_simd simd,
                       const myr_jobs *jobs) {
  myr_parallel_for(jobs, count, CHUNK, SIMD_CHOOSE(simd, steer_range), &(steering){w, dt, tick});
}
