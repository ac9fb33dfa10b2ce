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

/* The points are cut into chunks, and the buckets into bands. Each chunk deals its points out to
 * the bands, and each band then sorts its own. */
enum { SORT_CHUNKS = 32, SORT_BANDS = 32 };

typedef struct dealing {
  myr_cell_sorting s;
  uint32_t chunk_size, band_bits;
  uint32_t places[SORT_CHUNKS][SORT_BANDS]; /* counts, and then where in `spare` they go */
  uint32_t most[SORT_BANDS];
} dealing;

static void count_chunk(void *data, uint32_t begin, uint32_t end) {
  enum { TALLIES = 4 }; /* neighbours share a band, and would wait on one counter */
  dealing *d = data;
  uint32_t counts[TALLIES][SORT_BANDS] = {{0}}, bits = d->band_bits;
  for (size_t i = begin; i < end; i++)
    counts[i % TALLIES][d->s.buckets[i] >> bits]++;
  for (size_t band = 0; band < SORT_BANDS; band++)
    d->places[begin / d->chunk_size][band] =
        counts[0][band] + counts[1][band] + counts[2][band] + counts[3][band];
}

static void deal_chunk(void *data, uint32_t begin, uint32_t end) {
  const dealing *d = data;
  uint32_t places[SORT_BANDS], bits = d->band_bits, *restrict spare = d->s.spare;
  memcpy(places, d->places[begin / d->chunk_size], sizeof places);
  for (uint32_t i = begin; i < end; i++)
    spare[places[d->s.buckets[i] >> bits]++] = i;
}

static void sort_band(void *data, uint32_t band, uint32_t next) {
  dealing *d = data;
  const uint32_t *buckets = d->s.buckets, *ids = d->s.ids, *spare = d->s.spare;
  uint32_t first = d->places[0][band], end = next < SORT_BANDS ? d->places[0][next] : d->s.count;
  uint32_t *restrict start = d->s.start, *restrict order = d->s.order, total = first, most = 0;
  size_t low = (size_t)band << d->band_bits, high = (size_t)next << d->band_bits;
  memset(start + low, 0, (high - low) * sizeof *start);
  for (size_t i = first; i < end; i++)
    start[buckets[spare[i]]]++;
  for (size_t bucket = low; bucket < high; bucket++) {
    most = myr_max_u32(most, start[bucket]);
    start[bucket] = total += start[bucket];
  }
  for (size_t i = end; i > first; i--)
    order[--start[buckets[spare[i - 1]]]] = ids ? ids[spare[i - 1]] : spare[i - 1];
  d->most[band] = most;
}

uint32_t myr_cell_sort_together(const myr_jobs *jobs, myr_cell_sorting sorting) {
  dealing d = {sorting,
               sorting.count / SORT_CHUNKS + 1,
               myr_lowest_bit((sorting.grid.mask + 1) / SORT_BANDS),
               {{0}},
               {0}};
  myr_parallel_for(jobs, sorting.count, d.chunk_size, count_chunk, &d);
  for (uint32_t band = 0, total = 0; band < SORT_BANDS; band++)
    for (uint32_t chunk = 0; chunk < SORT_CHUNKS; chunk++) {
      uint32_t count = d.places[chunk][band];
      d.places[chunk][band] = total;
      total += count;
    }
  myr_parallel_for(jobs, sorting.count, d.chunk_size, deal_chunk, &d);
  myr_parallel_for(jobs, SORT_BANDS, 1, sort_band, &d);
  sorting.start[sorting.grid.mask + 1] = sorting.count;
  uint32_t most = 0;
  for (uint32_t band = 0; band < SORT_BANDS; band++)
    most = myr_max_u32(most, d.most[band]);
  return most;
}
