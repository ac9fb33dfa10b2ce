/* Going through the candidates round a group of points that are next to each other in cell order.
 * Those near any one point come in the same order, however the points are grouped. */
#ifndef MYR_SPACE_CELL_SCAN_H
#define MYR_SPACE_CELL_SCAN_H

#include "space/cell_sort.h"

enum { MYR_LONGEST_RUN = 256 };

/* Sorted points. A few "giants", which reach further than a cell, may come after the others and be
 * in no cell: they are candidates for everybody. The cells must then not be sliced. */
typedef struct myr_sorted_points {
  myr_cell_grid grid;
  const uint32_t *start;
  const float *x, *z;
  uint32_t in_cells, count;
  uint32_t cap;         /* candidates a cell; MYR_UNLIMITED where no cell is that full */
  uint32_t giant_cells; /* how far a giant reaches */
} myr_sorted_points;

typedef struct myr_span {
  uint32_t first, end;
} myr_span;

/* Lines of buckets, each of which may wrap round the table, and then one last span. */
typedef struct myr_candidates {
  uint32_t line_start, width; /* buckets */
  uint32_t lines_left, done;
  myr_span pending, last;
} myr_candidates;

static MYR_FORCE_INLINE uint32_t myr_bucket_at(const myr_sorted_points *index, uint32_t sorted) {
  return myr_bucket_of(index->grid, index->x[sorted], index->z[sorted]);
}

static inline myr_candidates myr_candidates_of_giant(const myr_sorted_points *index,
                                                     uint32_t giant) {
  uint32_t reach = index->giant_cells, side = reach * 2 + 1, pitch = index->grid.pitch;
  if (side + 1 >= pitch) /* its lines would overlap */
    return (myr_candidates){.last = {0, index->count}};
  return (myr_candidates){myr_bucket_at(index, giant) - reach * (pitch + 1), side, side,
                          .last = {index->in_cells, index->count}};
}

/* For the points from `first` to `last`, which are in cells. False if they lie so far apart that
 * their three lines would overlap, and a candidate be met twice. */
static MYR_FORCE_INLINE bool myr_find_candidates(const myr_sorted_points *index, uint32_t first,
                                                 uint32_t last, myr_candidates *window) {
  uint32_t bucket = myr_bucket_at(index, first),
           width = myr_bucket_at(index, last) - bucket + index->grid.slices * 2 + 1;
  *window = (myr_candidates){bucket - index->grid.slices - index->grid.pitch,
                             width,
                             3,
                             0,
                             {0, 0},
                             {index->in_cells, index->count}};
  return width <= index->grid.pitch;
}

/* Returns as much of the start of `group` as can share its candidates. */
static MYR_FORCE_INLINE myr_span myr_next_group(const myr_sorted_points *index, myr_span group,
                                                myr_candidates *window) {
  if (group.first >= index->in_cells) {
    *window = myr_candidates_of_giant(index, group.first);
    return (myr_span){group.first, group.first + 1};
  }
  group.end = myr_min_u32(group.end, index->in_cells);
  while (!myr_find_candidates(index, group.first, group.end - 1, window))
    group.end--;
  return group;
}

static MYR_FORCE_INLINE void myr_take_buckets(const myr_sorted_points *index,
                                              myr_candidates *window) {
  const uint32_t *start = index->start;
  uint32_t bucket = (window->line_start + window->done) & index->grid.mask;
  uint32_t buckets = myr_min_u32(window->width - window->done, index->grid.mask + 1 - bucket);
  window->pending = (myr_span){start[bucket], start[bucket + buckets]};
  if (window->pending.end - window->pending.first > index->cap) { /* a cell may be over the cap */
    buckets = 1;
    window->pending.end = myr_min_u32(start[bucket + 1], start[bucket] + index->cap);
  }
  window->done += buckets;
  if (window->done == window->width) {
    window->line_start += index->grid.pitch;
    window->lines_left--;
    window->done = 0;
  }
}

/* A run may be empty, and has at most MYR_LONGEST_RUN. */
static MYR_FORCE_INLINE bool myr_next_run(const myr_sorted_points *index, myr_candidates *window,
                                          myr_span *run) {
  if (window->pending.first == window->pending.end) {
    if (window->lines_left) {
      myr_take_buckets(index, window);
    } else if (window->last.first != window->last.end) {
      window->pending = window->last;
      window->last.first = window->last.end;
    } else {
      return false;
    }
  }
  *run = (myr_span){window->pending.first,
                    myr_min_u32(window->pending.end, window->pending.first + MYR_LONGEST_RUN)};
  window->pending.first = run->end;
  return true;
}

#endif
