/* Turning each walker's waypoint into the velocity that it wants, on every tick. */
#include "base/jobs.h"
#include "base/simd.h"
#include "route/walkers.h"

enum {
  FOLLOW_CHUNK = 4096,
  FOLLOW_BLOCK = MYR_GROUND_BATCH * 2,
  LOOK_AHEAD_TICKS = 4,
  REFRESH_TICKS = 64
};

/* They are listed first, so that their trips and routes are all fetched at once. The list is
 * overwritten. */
static void attend(const myr_following *s, uint32_t *rows, uint32_t count) {
  const myr_walkers *w = s->walkers;
  uint32_t on_fields = 0;
  for (uint32_t i = 0; i < count; i++)
    if (!myr_flow_of(w, rows[i]))
      myr_route_prefetch(w, rows[i]);
  for (uint32_t i = 0; i < count; i++)
    if (myr_flow_of(w, rows[i]))
      rows[on_fields++] = rows[i];
    else
      myr_walk_near_waypoint(w, rows[i], (rows[i] + s->tick) % LOOK_AHEAD_TICKS == 0);
  myr_walk_along_flows(w, rows, on_fields);
}

/* One that is held up or pushed aside never nears its waypoint, and its next decision may be far
 * off. They take turns in runs of rows, which share what is fetched for them. */
static void refresh_some_flows(const myr_following *s, uint32_t begin, uint32_t end) {
  enum { RUN = FOLLOW_BLOCK / REFRESH_TICKS };
  const myr_walkers *w = s->walkers;
  uint32_t rows[RUN], count = 0, first = begin + s->tick % REFRESH_TICKS * RUN;
  for (uint32_t row = first; row < myr_min_u32(first + RUN, end); row++)
    if (myr_flow_of(w, row) && w->near[row] >= 0)
      rows[count++] = row;
  myr_walk_along_flows(w, rows, count);
}

static const float *top_speeds(const myr_walkers *w, uint32_t begin, uint32_t end,
                               float *restrict scratch) {
  myr_ground_batch bodies = {end - begin, w->x + begin, w->z + begin, w->radius + begin,
                             w->y + begin};
  return myr_ground_speeds(w->ground, bodies, w->speed + begin, scratch);
}

#define SIMD_KERNEL_FILE "route/walk/follow_kernel.h"
#include "base/simd_each.h"

void myr_walkers_steer(myr_following how, uint32_t count, myr_simd simd, const myr_jobs *jobs) {
  myr_parallel_for(jobs, count, FOLLOW_CHUNK, SIMD_CHOOSE(simd, steer_range), &how);
}

myr_vec2 myr_walk_direction(const myr_walkers *w, uint32_t row) {
  myr_vec2 at = myr_walker_at(w, row), way = {w->way_x[row] - at.x, w->way_z[row] - at.z};
  if (w->near[row] < 0)
    return (myr_vec2){0, 0};
  float length = myr_max(myr_length(way.x, way.z), 1e-9F);
  return (myr_vec2){way.x / length, way.z / length};
}

void myr_walkers_climb(const myr_walkers *w, uint32_t count, float *y, const float *vx,
                       const float *vz, float dt) {
  for (uint32_t row = 0; row < count; row++) {
    if (w->near[row] < 0 || w->trips[row].flags & MYR_WALK_FLAG_DIRECT)
      continue;
    myr_vec3 way = myr_waypoint(w, row);
    float left = myr_distance(myr_walker_at(w, row), myr_flat(way));
    float was_left =
        myr_distance((myr_vec2){w->x[row] - vx[row] * dt, w->z[row] - vz[row] * dt}, myr_flat(way));
    y[row] = left <= was_left ? way.y + (y[row] - way.y) * left / myr_max(was_left, 1e-9F) : y[row];
  }
}
