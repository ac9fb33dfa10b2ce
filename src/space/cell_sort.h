/* Sorting points on the ground into cells, so that a point's neighbours lie in three runs.
 *
 * Cell (x, z) goes to bucket (z * pitch + x) modulo the number of buckets, which is about the
 * number of points. So the cost never depends on the size of the map, and the cells round bucket b
 * are always b - 1 to b + 1, and the same one pitch either way. Cells that share a bucket are at
 * least a pitch apart, and fail any distance test. */
#ifndef MYR_SPACE_CELL_SORT_H
#define MYR_SPACE_CELL_SORT_H

#include "base/jobs.h"
#include "base/maths.h"

typedef struct myr_cell_grid {
  float cells_per_metre, slices_per_metre; /* along z, and along x */
  uint32_t slices;                         /* buckets to a cell */
  uint32_t pitch, mask;
} myr_cell_grid;

uint32_t myr_bucket_count(uint32_t points);

/* Points within `reach` of each other, and within `extent` of zero, land in adjacent cells. */
myr_cell_grid myr_cell_grid_make(uint32_t points, float reach, float extent);

/* Where the points lie so densely within `bounds` that there are buckets to spare, cuts each cell
 * into slices along x, which brings fewer candidates. */
myr_cell_grid myr_cell_grid_sliced(myr_cell_grid grid, myr_area bounds);

/* Cells are numbered from this far below zero, so that truncating rounds down. */
#define MYR_CELL_BIAS 1073741824.0

/* In doubles, since a float could not tell one small cell from the next at 1,000 km. */
static inline uint32_t myr_cell_number(float coordinate, float cells_per_metre) {
  double cell = (double)coordinate * (double)cells_per_metre + MYR_CELL_BIAS;
#ifdef __wasm_simd128__ /* Clang converts doubles one by one. This sum's low bits are the integer. \
                         */
  union {
    double value;
    uint64_t bits;
  } sum = {__builtin_trunc(cell) + 0x1.8p52};
  return (uint32_t)sum.bits;
#else
  return (uint32_t)(int32_t)cell;
#endif
}

static inline uint32_t myr_bucket_of(myr_cell_grid grid, float x, float z) {
  return (myr_cell_number(z, grid.cells_per_metre) * grid.pitch +
          myr_cell_number(x, grid.slices_per_metre)) &
         grid.mask;
}

/* Stable counting sort, in three parts so that several arrays can be sorted as one. `start` has
 * mask + 3 entries. Afterwards bucket b is from start[b] up to start[b + 1]. */
void myr_cell_sort_clear(myr_cell_grid grid, uint32_t *start);
/* Counts all the points, and returns the most in one bucket. */
uint32_t myr_cell_sort_count(myr_cell_grid grid, const uint32_t *buckets, uint32_t count,
                             uint32_t *start);
/* How many of the sorted points are beyond their bucket's first `cap`. */
uint32_t myr_cell_sort_excess(myr_cell_grid grid, const uint32_t *start, uint32_t cap);
/* Writes first_id, first_id + 1, ... into `order`. Call it for each array, in turn. */
void myr_cell_sort_place(const uint32_t *buckets, uint32_t count, uint32_t first_id,
                         uint32_t *start, uint32_t *order);

/* All three parts at once, on several threads, with the same result. */
typedef struct myr_cell_sorting {
  myr_cell_grid grid;
  uint32_t count;
  const uint32_t *buckets, *ids; /* of each point; with no ids, its index stands in */
  uint32_t *spare;               /* room for `count` */
  uint32_t *start, *order;
} myr_cell_sorting;

/* Returns the most in one bucket. */
uint32_t myr_cell_sort_together(const myr_jobs *jobs, myr_cell_sorting sorting);

#endif
