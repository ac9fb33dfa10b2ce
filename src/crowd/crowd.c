/* One step of a crowd: check, sort into cells, resolve contacts, then move against the walls. */
#include "crowd/crowd.h"

#include "base/jobs.h"
#include "base/simd.h"

#include <string.h>

/* Sorted indices travel through the kernel as floats, which are exact up to here. */
enum { MAX_BODIES = (1 << 24) - MYR_MAX_LANES, MAX_RADIUS_RATIO = 32 };

void myr_crowd_def_init(myr_crowd_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_crowd_def){.capacity = 1024}, sizeof *def);
}

void myr_bodies_init(myr_bodies *bodies, size_t size) {
  myr_sized_write(bodies, size, &(myr_bodies){0}, sizeof *bodies);
}

myr_status myr_crowd_create(const myr_crowd_def *def, myr_crowd **crowd, myr_error *error) {
  *crowd = NULL;
  myr_crowd_def full;
  myr_crowd_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_crowd_def", error));
  MYR_TRY(myr_check_range(full.capacity, 0, MAX_BODIES, "the number of bodies in contact", error));
  MYR_TRY(myr_simd_resolve(&full.simd, error));
  myr_crowd *made = MYR_NEW(&full.allocator, myr_crowd);
  if (made) {
    uint32_t padded = full.capacity + MYR_MAX_LANES;
    made->def = full;
    made->start = MYR_TAKE(&made->arena, uint32_t, myr_bucket_count(full.capacity) + 2);
    made->buckets = MYR_TAKE(&made->arena, uint32_t, padded);
    made->ids = MYR_TAKE(&made->arena, uint32_t, padded);
    made->x = myr_arena_take(&made->arena, padded, MYR_CROWD_SCRATCH);
  }
  if (!made || made->arena.failed) {
    myr_crowd_destroy(made);
    return myr_fail_memory(error, "a crowd");
  }
  made->z = made->x + full.capacity + MYR_MAX_LANES;
  made->radius = made->z + full.capacity + MYR_MAX_LANES;
  made->pack = made->radius + full.capacity + MYR_MAX_LANES;
  *crowd = made;
  return MYR_OK;
}

void myr_crowd_destroy(myr_crowd *crowd) {
  if (crowd)
    myr_arena_free(&crowd->arena);
}

uint32_t myr_crowd_excess(const myr_crowd *crowd) {
  return crowd->excess;
}

myr_cell_order myr_crowd_cell_order(myr_crowd *crowd, uint32_t group, uint32_t count) {
  for (uint32_t i = 0, found = 0; found < count; i++) {
    crowd->buckets[found] = myr_row_of_body(crowd->ids[i]);
    found += crowd->ids[i] >> MYR_BODY_ROW_BITS == group;
  }
  return (myr_cell_order){crowd->buckets, crowd->x};
}

#define SIMD_KERNEL_FILE "crowd/bounds_kernel.h"
#include "base/simd_each.h"

typedef struct survey {
  float extent, smallest, largest, fastest;
} survey;

static myr_status survey_group(myr_crowd_pass *pass, const myr_bodies *b, survey *all,
                               myr_error *error) {
  if (b->size != sizeof *b || b->count > MYR_MAX_GROUP_BODIES)
    return myr_fail(error, MYR_INVALID, "a group needs myr_bodies_init, and at most %d bodies",
                    MYR_MAX_GROUP_BODIES);
  if (!b->count)
    return MYR_OK;
  if (!b->x || !b->z || !b->radius || !b->want_x || !b->want_z ||
      (!b->frozen && (!b->vx || !b->vz || !b->touches)))
    return myr_fail(error, MYR_INVALID, "a group of bodies lacks a column");
  float low[5], high[5];
  const float *columns[5] = {b->x, b->z, b->want_x, b->want_z, b->radius};
  for (uint32_t i = 0; i < MYR_COUNT_OF(columns); i++) {
    static const char *const names[] = {"x", "z", "want_x", "want_z", "radius"};
    bool is_radius = i == 4;
    float limit = is_radius ? 1000 : MYR_MAX_COORDINATE; /* metres, or metres a second */
    float least = is_radius ? 0.001F : -limit;
    if (!SIMD_CHOOSE(pass->crowd->def.simd, find_bounds)(columns[i], b->count, &low[i], &high[i]) ||
        low[i] < least || high[i] > limit)
      return myr_fail(error, MYR_INVALID, "every body's %s must be a number from %g to %g",
                      names[i], (double)least, (double)limit);
  }
  if (b->ghosts)
    return MYR_OK;
  pass->count += myr_min_u32(b->count, MAX_BODIES + 1U - pass->count);
  all->extent = myr_max(all->extent, myr_max(myr_max(-low[0], high[0]), myr_max(-low[1], high[1])));
  all->fastest =
      myr_max(all->fastest, myr_max(myr_max(-low[2], high[2]), myr_max(-low[3], high[3])));
  all->smallest = myr_min(all->smallest, low[4]);
  all->largest = myr_max(all->largest, high[4]);
  return MYR_OK;
}

typedef struct group_pass {
  const myr_crowd_pass *pass;
  const myr_bodies *bodies;
  uint32_t *buckets;
} group_pass;

static void prepare_range(void *data, uint32_t begin, uint32_t end) {
  const group_pass *g = data;
  const myr_bodies *b = g->bodies;
  if (b->touches)
    memset(b->touches + begin, 0, end - begin);
  if (b->ghosts)
    return;
  myr_cell_grid grid = g->pass->grid;
  const float *restrict x = b->x, *restrict z = b->z;
  uint32_t *restrict buckets = g->buckets;
  for (size_t i = begin; i < end; i++)
    buckets[i] = myr_bucket_of(grid, x[i], z[i]);
}

static void gather_range(void *data, uint32_t begin, uint32_t end) {
  const myr_crowd_pass *pass = data;
  myr_crowd *crowd = pass->crowd;
  for (uint32_t i = begin; i < end; i++) {
    const myr_bodies *b = myr_group_of(pass, crowd->ids[i]);
    uint32_t row = myr_row_of_body(crowd->ids[i]);
    crowd->x[i] = b->x[row];
    crowd->z[i] = b->z[row];
    crowd->radius[i] = b->radius[row];
    crowd->pack[i] = b->pack ? b->pack[row] : 0;
  }
}

static void sort_into_cells(myr_crowd_pass *pass, uint32_t group_count, uint32_t cap) {
  myr_crowd *crowd = pass->crowd;
  myr_cell_sort_clear(pass->grid, crowd->start);
  uint32_t most = myr_cell_sort_count(pass->grid, crowd->buckets, pass->count, crowd->start);
  for (uint32_t i = 0, done = 0; i < group_count; i++) {
    const myr_bodies *b = myr_group_of(pass, i << MYR_BODY_ROW_BITS);
    uint32_t count = b->ghosts ? 0 : b->count;
    myr_cell_sort_place(crowd->buckets + done, count, i << MYR_BODY_ROW_BITS, crowd->start,
                        crowd->ids);
    done += count;
  }
  pass->cap = most > cap ? cap : MYR_UNLIMITED;
  for (uint32_t bucket = 0; most > cap && bucket <= pass->grid.mask; bucket++)
    crowd->excess += myr_max_u32(crowd->start[bucket + 1] - crowd->start[bucket], cap) - cap;
  myr_parallel_for(&crowd->def.jobs, pass->count, MYR_CROWD_CHUNK * 4, gather_range, pass);
}

static void move_range(void *data, uint32_t begin, uint32_t end) {
  const group_pass *g = data;
  myr_move_bodies(g->pass, g->bodies, begin, end);
}

static myr_status step(myr_crowd_pass *pass, uint32_t group_count, myr_error *error) {
  myr_crowd *crowd = pass->crowd;
  survey all = {0, FLT_MAX, 0.001F, 0};
  for (uint32_t i = 0; i < group_count; i++)
    MYR_TRY(survey_group(pass, myr_group_of(pass, i << MYR_BODY_ROW_BITS), &all, error));
  if (pass->count > crowd->def.capacity)
    return myr_fail(error, MYR_FULL, "%u bodies are more than the capacity of %u", pass->count,
                    crowd->def.capacity);
  pass->closing =
      myr_min(all.fastest * pass->dt * 2, all.largest); /* capped, to keep cells small */
  float reach = myr_max(all.largest * 2 * MYR_CONTACT_REACH,
                        all.largest * 2 * MYR_CLOSEST_APPROACH + pass->closing);
  pass->grid = myr_cell_grid_make(pass->count, reach, all.extent);
  pass->largest_radius = all.largest;
  crowd->excess = 0;

  group_pass g = {pass, NULL, crowd->buckets};
  for (uint32_t i = 0; i < group_count; i++) {
    g.bodies = myr_group_of(pass, i << MYR_BODY_ROW_BITS);
    myr_parallel_for(&crowd->def.jobs, g.bodies->count, MYR_CROWD_CHUNK * 16, prepare_range, &g);
    g.buckets += g.bodies->ghosts ? 0 : g.bodies->count;
  }
  if (pass->count > 1) {
    float ratio = myr_clamp(all.largest / all.smallest, 1, MAX_RADIUS_RATIO);
    sort_into_cells(pass, group_count, (uint32_t)(MYR_BODIES_PER_CELL * ratio));
    myr_resolve_contacts(pass);
  }
  for (uint32_t i = 0; i < group_count; i++) {
    g.bodies = myr_group_of(pass, i << MYR_BODY_ROW_BITS);
    if (!g.bodies->frozen)
      myr_parallel_for(&crowd->def.jobs, g.bodies->count, MYR_CROWD_CHUNK * 2, move_range, &g);
  }
  return MYR_OK;
}

myr_status myr_crowd_step(myr_crowd *crowd, const myr_bodies *groups, uint32_t group_count,
                          const myr_terrain *terrain, float dt, myr_error *error) {
  if (dt == 0)
    return MYR_OK;
  MYR_TRY(myr_check_range(dt, 1e-6, 10, "dt", error));
  if (!groups)
    return group_count ? myr_fail(error, MYR_INVALID, "the groups are NULL") : MYR_OK;
  MYR_TRY(myr_check_range(group_count, 0, MYR_MAX_BODY_GROUPS, "group_count", error));
  myr_crowd_pass pass = {.crowd = crowd, .groups = groups, .terrain = terrain, .dt = dt};
  uint64_t mode = myr_float_mode_enter();
  myr_status status = step(&pass, group_count, error);
  myr_float_mode_leave(mode);
  return status;
}
