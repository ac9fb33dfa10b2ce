/* Sorting agents into cells, and the three behaviours of Reynolds's flocks (1987), in one pass. */
#include "base/hash.h"
#include "base/jobs.h"
#include "steer/steer.h"

/* Forces at weight 1, in top speeds a second: */
#define SEPARATION 2.0F /* for each unit of range / distance - distance / range */
#define COHESION 2.0F   /* where the middle of its neighbours is a whole range away */
#define ALIGNMENT 2.0F  /* for a difference of one top speed */

#define NEAREST 1e-4F /* of the range, squared: nearer than this pushes no harder */

enum { NEIGHBOUR_CHUNK = 16384, WIDEST_GROUP = 48 /* sorted places that the lanes may span */ };
enum { SEPARATE, ALIGN, COHERE, RULES };

typedef struct sorting {
  myr_steerer *steerer;
  const myr_agents *agents;
} sorting;

static void find_buckets(void *data, uint32_t begin, uint32_t end) {
  const sorting *s = data;
  const myr_cell_grid grid = s->steerer->sorted.grid;
  const float *restrict x = s->agents->x, *restrict z = s->agents->z;
  uint32_t *restrict buckets = (uint32_t *)(void *)s->steerer->position[MYR_X];
  for (size_t i = begin; i < end; i++)
    buckets[i] = myr_bucket_of(grid, x[i], z[i]);
}

static void gather_column(float *restrict to, const float *restrict from,
                          const uint32_t *restrict rows, size_t begin, size_t end) {
  for (size_t i = begin; from && i < end; i++)
    to[i] = from[rows[i]];
}

/* A column at a time, so that each stays in cache while it is read at random. */
static void gather_agents(void *data, uint32_t begin, uint32_t end) {
  const sorting *s = data;
  const myr_agents *a = s->agents;
  const float *const from[] = {a->x, a->y ? a->y : a->heights, a->z, a->vx, a->vy, a->vz};
  for (uint32_t column = begin; column < end; column++)
    gather_column(column < MYR_AXES ? s->steerer->position[column]
                                    : s->steerer->velocity[column - MYR_AXES],
                  from[column], s->steerer->rows, 0, a->count);
}

void myr_sort_agents(myr_steerer *steerer, const myr_agents *agents, float reach, myr_area bounds) {
  float extent = myr_max(myr_max(-bounds.x0, bounds.x1), myr_max(-bounds.z0, bounds.z1));
  myr_cell_grid grid = myr_cell_grid_sliced(
      myr_cell_grid_make(agents->count, myr_max(reach, 0.001F), extent), bounds);
  const uint32_t *buckets =
      (const uint32_t *)(void *)steerer->position[MYR_X]; /* until that is gathered */
  sorting s = {steerer, agents};
  steerer->sorted = (myr_sorted_points){grid,
                                        steerer->start,
                                        steerer->position[MYR_X],
                                        steerer->position[MYR_Z],
                                        agents->count,
                                        agents->count,
                                        MYR_UNLIMITED,
                                        0};
  myr_parallel_for(&steerer->def.jobs, agents->count, NEIGHBOUR_CHUNK, find_buckets, &s);
  myr_cell_sort_clear(grid, steerer->start);
  myr_cell_sort_count(grid, buckets, agents->count, steerer->start);
  myr_cell_sort_place(buckets, agents->count, 0, steerer->start, steerer->rows);
  myr_parallel_for(agents->count > NEIGHBOUR_CHUNK ? &steerer->def.jobs : NULL, MYR_AXES * 2, 1,
                   gather_agents, &s);
}

/* By rule. One that is not listed has zeros. */
typedef struct rules {
  const float *weight[RULES], *range[RULES];
} rules;

static MYR_FORCE_INLINE uint32_t next_group(const myr_steer_block *block, uint32_t first,
                                            uint32_t lanes, myr_candidates *window) {
  uint32_t last = myr_min_u32(first + lanes, block->count) - 1;
  while (block->sorted[last] - block->sorted[first] > WIDEST_GROUP ||
         !myr_find_candidates(&block->neighbours->sorted, block->sorted[first], block->sorted[last],
                              window))
    last--;
  return last + 1;
}

#define SIMD_KERNEL_FILE "steer/neighbours_kernel.h"
#include "base/simd_each.h"

/* Agents on one spot have no direction to separate in, so each is given its own. */
static void scatter_stacked(myr_steer_block *block, const float *weight) {
  const myr_steerer *all = block->neighbours;
  const float *x = all->position[MYR_X], *y = all->position[MYR_Y], *z = all->position[MYR_Z];
  for (uint32_t i = 0; i < block->count; i++) {
    uint32_t own = block->sorted[i], before = own - 1;
    if (!own || x[own] != x[before] || z[own] != z[before] ||
        ((block->flies || block->storey > 0) && y[own] != y[before]))
      continue;
    myr_vec2 way = myr_in_disc(myr_mix(block->steering.seed, block->rows[i]));
    block->force[MYR_X][i] += way.x * weight[i] * block->speed[i];
    block->force[MYR_Z][i] += way.z * weight[i] * block->speed[i];
  }
}

void myr_add_flocking(myr_steer_block *block, const myr_block_behaviour *only) {
  static const myr_block_floats zeros;
  rules r = {{zeros, zeros, zeros}, {zeros, zeros, zeros}};
  bool has_any = false;
  for (const myr_block_behaviour *b = block->behaviours;
       b < block->behaviours + block->behaviour_count; b++)
    if (myr_heeds_neighbours(b->type) && (!only || b == only)) {
      r.weight[b->type - MYR_STEER_SEPARATE] = b->weight;
      r.range[b->type - MYR_STEER_SEPARATE] = b->range;
      has_any = true;
    }
  if (has_any)
    SIMD_CHOOSE(block->neighbours->def.simd, flock)(block, &r);
  if (r.weight[SEPARATE] != zeros)
    scatter_stacked(block, r.weight[SEPARATE]);
}
