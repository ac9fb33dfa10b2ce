/* Sorting the bodies of a step into cells. */
#include "crowd/crowd.h"

enum {
  MAX_RADIUS_RATIO = 32,
  MOST_FLOORS_IN_A_CELL = 32,
  WORTH_THREADS = 16384 /* bodies */
};

#define SIMD_KERNEL_FILE "crowd/sorting_kernel.h"
#include "base/simd_each.h"

typedef struct body_sorting {
  const myr_crowd_pass *pass;
  uint32_t first_id;
  uint32_t *buckets, *ids; /* the second may be NULL */
} body_sorting;

static void find_body_buckets(void *data, uint32_t begin, uint32_t end) {
  const body_sorting s = *(const body_sorting *)data;
  const myr_bodies *b = myr_group_of(s.pass, s.first_id);
  SIMD_CHOOSE(s.pass->crowd->def.simd, find_buckets_of_bodies)
  (s.pass->index.grid, b->x + begin, b->z + begin, end - begin, s.buckets + begin);
  for (size_t row = begin; s.ids && row < end; row++)
    s.ids[row] = s.first_id + (uint32_t)row;
}

/* Nearly always each is of the same group as the last, whose columns are then at hand. */
static void gather_bodies(void *data, uint32_t begin, uint32_t end) {
  const myr_crowd_pass *pass = data;
  const uint32_t *ids = pass->crowd->ids;
  float *restrict x = pass->crowd->x, *restrict z = pass->crowd->z,
                  *restrict radius = pass->crowd->radius;
  float *restrict y = pass->storey > 0 ? pass->crowd->y : NULL;
  for (size_t i = begin; i < end;) {
    const myr_bodies *b = myr_group_of(pass, ids[i]);
    const float *xs = b->x, *zs = b->z, *radii = b->radius, *pack = b->pack ? b->pack : radii,
                *ys = myr_heights_of(b);
    for (uint32_t first = myr_first_of_group(ids[i]), row;
         i < end && (row = ids[i] - first) < MYR_MAX_GROUP_BODIES; i++) {
      x[i] = xs[row];
      z[i] = zs[row];
      radius[i] = pack[row] < 0 ? -radii[row] : radii[row];
      if (y)
        y[i] = ys ? ys[row] : 0;
    }
  }
}

static void gather_by_id(float *restrict sorted, const float *column, const uint32_t *ids,
                         myr_span span) {
  for (size_t i = span.first; i < span.end; i++)
    sorted[i] = column ? column[myr_row_of_body(ids[i])] : 0;
}

static void gather_with_velocities(void *data, uint32_t begin, uint32_t end) {
  const myr_crowd_pass *pass = data;
  const myr_crowd *crowd = pass->crowd;
  const uint32_t *ids = crowd->ids;
  gather_bodies(data, begin, end);
  for (myr_span span = {begin, begin}; span.first < end; span.first = span.end) {
    const myr_bodies *b = myr_group_of(pass, ids[span.first]);
    while (span.end < end && !((ids[span.end] ^ ids[span.first]) >> MYR_BODY_ROW_BITS))
      span.end++;
    gather_by_id(crowd->vx, b->vx, ids, span);
    gather_by_id(crowd->vz, b->vz, ids, span);
    gather_by_id(crowd->want_x, b->want_x, ids, span);
    gather_by_id(crowd->want_z, b->want_z, ids, span);
    gather_by_id(crowd->pack, b->pack, ids, span);
  }
  float *restrict vx = crowd->vx, *restrict vz = crowd->vz; /* which nothing has checked */
  for (size_t i = begin; i < end; i++) {
    vx[i] = fabsf(vx[i]) <= MYR_MAX_COORDINATE ? vx[i] : 0;
    vz[i] = fabsf(vz[i]) <= MYR_MAX_COORDINATE ? vz[i] : 0;
  }
}

static uint32_t count_in_cells(const myr_crowd_pass *pass, uint32_t group) {
  float largest = pass->crowd->largest[group];
  return largest > 0 && largest <= pass->cell_radius ? myr_group_at(pass, group)->count : 0;
}

/* Returns the most in one bucket. It borrows the sorted columns, which are filled afterwards. */
static uint32_t order_bodies(const myr_crowd_pass *pass) {
  myr_crowd *crowd = pass->crowd;
  const myr_sorted_points *index = &pass->index;
  uint32_t *buckets = (uint32_t *)(void *)crowd->x, *ids = (uint32_t *)(void *)crowd->z;
  bool uses_threads = crowd->def.jobs.run && index->in_cells >= WORTH_THREADS;
  for (uint32_t i = 0, done = 0; i < pass->group_count; done += count_in_cells(pass, i++))
    myr_parallel_for(&crowd->def.jobs, count_in_cells(pass, i), MYR_CROWD_CHUNK * 4,
                     find_body_buckets,
                     &(body_sorting){pass, i << MYR_BODY_ROW_BITS, buckets + done,
                                     uses_threads ? ids + done : NULL});
  if (uses_threads)
    return myr_cell_sort_together(&crowd->def.jobs,
                                  (myr_cell_sorting){index->grid, index->in_cells, buckets, ids,
                                                     (uint32_t *)(void *)crowd->radius,
                                                     crowd->start, crowd->ids});
  myr_cell_sort_clear(index->grid, crowd->start);
  uint32_t most = myr_cell_sort_count(index->grid, buckets, index->in_cells, crowd->start);
  for (uint32_t i = 0, done = 0; i < pass->group_count; done += count_in_cells(pass, i++))
    myr_cell_sort_place(buckets + done, count_in_cells(pass, i), i << MYR_BODY_ROW_BITS,
                        crowd->start, crowd->ids);
  return most;
}

uint32_t myr_sort_bodies(myr_crowd_pass *pass, float reach, float growth, uint32_t cap,
                         bool with_velocities) {
  myr_crowd *crowd = pass->crowd;
  myr_sorted_points *index = &pass->index;
  index->grid = myr_cell_grid_make(index->in_cells, reach, pass->extent);
  float beyond = (pass->largest_radius - pass->cell_radius) * growth * 1.03F;
  index->giant_cells = (uint32_t)myr_ceil(myr_min(beyond * index->grid.cells_per_metre, 1e6F)) + 1;
  index->start = crowd->start;
  index->x = crowd->x;
  index->z = crowd->z;
  uint32_t most = order_bodies(pass);
  for (uint32_t i = 0, giants = index->in_cells; giants < index->count; i++)
    for (uint32_t row = 0;
         crowd->largest[i] > pass->cell_radius && row < myr_group_at(pass, i)->count; row++)
      crowd->ids[giants++] = i << MYR_BODY_ROW_BITS | row;
  myr_parallel_for(&crowd->def.jobs, index->count, MYR_CROWD_CHUNK * 4,
                   with_velocities ? gather_with_velocities : gather_bodies, pass);
  cap = (uint32_t)((float)cap *
                   myr_clamp(pass->cell_radius / pass->smallest_radius, 1, MAX_RADIUS_RATIO));
  if (pass->storey > 0) /* each floor may be as full as flat ground */
    cap *= (uint32_t)myr_ceil(
        myr_min((pass->highest - pass->lowest) / pass->storey, MOST_FLOORS_IN_A_CELL));
  index->cap = most > cap ? cap : MYR_UNLIMITED;
  return most > cap ? myr_cell_sort_excess(index->grid, crowd->start, cap) : 0;
}
