/* Boxes round runs of rows, and round blocks of runs, by which an area finds its members. Rows are
 * kept in order of place (systems/sort), so the boxes are small. They are a cache: one that is too
 * large costs time, and changes no result. */
#include "base/simd.h"
#include "members/world.h"

enum { ROWS_A_RUN = 64, RUNS_A_BLOCK = 32, ROWS_A_BLOCK = ROWS_A_RUN * RUNS_A_BLOCK };

void myr_reserve_row_bounds(myr_population *p) {
  p->run_bounds = MYR_TAKE(&p->arena, myr_area, p->def.capacity / ROWS_A_RUN + 1);
  p->block_bounds = MYR_TAKE(&p->arena, myr_area, p->def.capacity / ROWS_A_BLOCK + 1);
}

static myr_area bounds_of_both(myr_area a, myr_area b) {
  return (myr_area){myr_min(a.x0, b.x0), myr_min(a.z0, b.z0), myr_max(a.x1, b.x1),
                    myr_max(a.z1, b.z1)};
}

static myr_area bounds_of_row(const myr_population *p, uint32_t row) {
  return (myr_area){p->x[row], p->z[row], p->x[row], p->z[row]};
}

void myr_widen_row_bounds(myr_population *p, uint32_t row) {
  myr_area *run = &p->run_bounds[row / ROWS_A_RUN], *block = &p->block_bounds[row / ROWS_A_BLOCK];
  *run = bounds_of_both(*run, bounds_of_row(p, row));
  *block = bounds_of_both(*block, *run);
}

static void fit_blocks(void *data, uint32_t begin, uint32_t end) {
  const myr_population *p = data;
  for (uint32_t first = begin; first < end; first += ROWS_A_RUN) {
    uint32_t count = myr_min_u32(end - first, ROWS_A_RUN);
    myr_area *run = &p->run_bounds[first / ROWS_A_RUN],
             *block = &p->block_bounds[first / ROWS_A_BLOCK];
    *run = bounds_of_row(p, first);
    myr_find_bounds(p->world->def.simd, p->x + first, count, &run->x0, &run->x1);
    myr_find_bounds(p->world->def.simd, p->z + first, count, &run->z0, &run->z1);
    *block = first % ROWS_A_BLOCK ? bounds_of_both(*block, *run) : *run;
  }
}

void myr_fit_row_bounds(myr_population *p, const myr_jobs *jobs) {
  myr_parallel_for(jobs ? jobs : &(myr_jobs){0}, myr_live(p), ROWS_A_BLOCK * 16, fit_blocks, p);
}

static bool bounds_meet(myr_area a, myr_area b) {
  return (a.x0 <= b.x1) & (a.x1 >= b.x0) & (a.z0 <= b.z1) & (a.z1 >= b.z0);
}

/* A bit for each of `count` rows that is in the area. The loop is vectorised. */
static uint64_t rows_within(const float *x, const float *z, size_t count, myr_area area) {
  uint8_t is_within[ROWS_A_RUN] = {0};
  for (size_t i = 0; i < count; i++)
    is_within[i] = (x[i] >= area.x0) & (x[i] <= area.x1) & (z[i] >= area.z0) & (z[i] <= area.z1);
  return myr_gather_flags(is_within);
}

/* `own` has each row's category, or is NULL if all are wanted. */
static void visit_rows_in(myr_population *p, myr_area area, const uint32_t *own,
                          uint32_t categories, myr_row_visitor *visit, void *context) {
  uint32_t live = myr_live(p);
  for (uint32_t first = 0; first < live; first += ROWS_A_RUN) {
    if (first % ROWS_A_BLOCK == 0 && !bounds_meet(p->block_bounds[first / ROWS_A_BLOCK], area)) {
      first += ROWS_A_BLOCK - ROWS_A_RUN;
      continue;
    }
    if (!bounds_meet(p->run_bounds[first / ROWS_A_RUN], area))
      continue;
    uint32_t count = myr_min_u32(live - first, ROWS_A_RUN);
    for (uint64_t bits = rows_within(p->x + first, p->z + first, count, area); bits;
         bits &= bits - 1)
      if (!own || own[first + myr_lowest_bit(bits)] & categories)
        visit(context, p, first + myr_lowest_bit(bits));
  }
}

void myr_visit_area(myr_population *p, myr_area area, uint32_t categories, myr_row_visitor *visit,
                    void *context) {
  if (p->own.category || p->def.category & categories)
    visit_rows_in(p, area, p->own.category, categories, visit, context);
}

void myr_visit_all_in_area(myr_population *p, myr_area area, myr_row_visitor *visit,
                           void *context) {
  visit_rows_in(p, area, NULL, 0, visit, context);
}
