#include "space/cell_sort.h"

#include <string.h>

#define FURTHEST_CELL 1e9F /* from zero, so that its number fits an int32_t */

uint32_t myr_bucket_count(uint32_t points) {
  return myr_power_of_two(myr_max_u32(points + points / 4, 1024));
}

myr_cell_grid myr_cell_grid_make(uint32_t points, float reach, float extent) {
  uint32_t buckets = myr_bucket_count(points);
  float size = myr_max(reach * 1.03F, extent / FURTHEST_CELL); /* 3% for rounded distances */
  return (myr_cell_grid){1 / size, 1 / size, 1, (uint32_t)sqrtf((float)buckets) | 1, buckets - 1};
}

myr_cell_grid myr_cell_grid_sliced(myr_cell_grid grid, myr_area bounds) {
  enum { MOST_SLICES = 4, MARGIN = 4 /* cells */ };
  float across = (bounds.x1 - bounds.x0) * grid.cells_per_metre + MARGIN,
        down = (bounds.z1 - bounds.z0) * grid.cells_per_metre + MARGIN;
  float slices = myr_min((float)grid.mask / (across * down), MOST_SLICES);
  if (slices < 2 || myr_max(-bounds.x0, bounds.x1) * grid.cells_per_metre * slices > FURTHEST_CELL)
    return grid;
  grid.slices = (uint32_t)slices;
  grid.slices_per_metre = grid.cells_per_metre * (float)grid.slices;
  grid.pitch = (uint32_t)(across * (float)grid.slices);
  return grid;
}

void myr_cell_sort_clear(myr_cell_grid grid, uint32_t *start) {
  memset(start, 0, ((size_t)grid.mask + 3) * sizeof *start);
}

uint32_t myr_cell_sort_count(myr_cell_grid grid, const uint32_t *buckets, uint32_t count,
                             uint32_t *start) {
  for (uint32_t i = 0; i < count; i++)
    start[buckets[i] + 2]++;
  uint32_t total = 0, most = 0;
  for (uint32_t *at = start + 2; at <= start + 2 + grid.mask; at++) {
    most = myr_max_u32(most, *at);
    *at = total += *at;
  }
  return most;
}

void myr_cell_sort_place(const uint32_t *buckets, uint32_t count, uint32_t first_id,
                         uint32_t *start, uint32_t *order) {
  for (uint32_t i = 0; i < count; i++)
    order[start[buckets[i] + 1]++] = first_id + i;
}

uint32_t myr_cell_sort_excess(myr_cell_grid grid, const uint32_t *start, uint32_t cap) {
  uint32_t excess = 0;
  for (uint32_t bucket = 0; bucket <= grid.mask; bucket++)
    excess += myr_max_u32(start[bucket + 1] - start[bucket], cap) - cap;
  return excess;
}
