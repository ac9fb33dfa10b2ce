/* A baked level: for each column of a grid, the floors that a body can stand on and the spans that
 * are solid. It never changes. A terrain lays the floors out for walking on. */
#ifndef MYR_LEVEL_LEVEL_H
#define MYR_LEVEL_LEVEL_H

#include "base/arena.h"
#include "base/maths.h"
#include "myriad/level.h"
#include "myriad/obstacles.h"

enum {
  MYR_NO_SURFACE = UINT16_MAX, /* as a height; no floor or span has it */
  MYR_SLOPE_UNITS = 32         /* in a slope of one metre a metre */
};

/* One floor of one column. */
typedef struct myr_surface {
  uint16_t height; /* at the column's middle */
  int8_t slope_x, slope_z;
} myr_surface;

typedef struct myr_solid_span {
  uint16_t low, high;
} myr_solid_span;

enum { MYR_BLOCK_SHIFT = 3, MYR_BLOCK_SIDE = 1 << MYR_BLOCK_SHIFT, MYR_BLOCK_SPANS = 4 };

/* Spans that hold all the solids of a square of columns, so that rays can skip the rest. They are
 * lowest first, and those not in use are at MYR_NO_SURFACE. */
typedef struct myr_level_block {
  myr_solid_span spans[MYR_BLOCK_SPANS];
} myr_level_block;

/* Columns from (x0, z0) up to (x1, z1), counted from the world's origin. */
typedef struct myr_columns {
  int32_t x0, z0, x1, z1;
} myr_columns;

/* Column (x, z) is number z * width + x. Its floors are those from first_surface[column] up to
 * first_surface[column + 1], lowest first and more than `climb` apart; its solids likewise.
 *
 * Floors in two columns that share an edge are joined exactly if their heights differ by at most
 * `climb`. No floor is joined to two in one column.
 *
 * A column's solids are at least one unit thick, and do not touch. Each holds the highest point of
 * its triangles in the column, so on a slope or a stair its top is a little above its floor. */
struct myr_level {
  myr_arena arena;
  uint32_t width, depth;
  float cell_size;
  myr_vec2 origin;
  float lowest, height_unit; /* a height h is lowest + h * height_unit metres */
  float body_height;
  uint32_t climb;  /* in height units */
  bool is_navmesh; /* a centre may stand anywhere on a floor, whatever the body's radius */
  uint64_t digest; /* of all of this */
  uint32_t *first_surface, *first_solid;
  myr_surface *surfaces;
  uint8_t *materials; /* of each surface */
  myr_solid_span *solids;
  float step_height, max_slope; /* as it was baked */
  myr_columns columns;          /* `origin` is their first corner times cell_size */
  int32_t base;                 /* `lowest` in height units */
  myr_level_block *blocks;      /* row by row */
  uint32_t sharers;             /* holders beyond the first */
};

static inline uint32_t myr_level_column_count(const myr_level *level) {
  return level->width * level->depth;
}
static inline uint32_t myr_blocks_along(uint32_t columns) {
  return (columns + MYR_BLOCK_SIDE - 1) >> MYR_BLOCK_SHIFT;
}

/* The floor of `column` that is joined to one at `height` beside it, or MYR_NONE. */
static inline uint32_t myr_level_joined(const myr_level *level, uint32_t column, uint32_t height) {
  for (uint32_t i = level->first_surface[column]; i < level->first_surface[column + 1]; i++)
    if (level->surfaces[i].height + level->climb - height <= 2 * level->climb)
      return i;
  return MYR_NONE;
}

myr_status myr_level_copy(const myr_level *level, const myr_allocator *allocator, myr_level **copy,
                          myr_error *error);

/* It lasts until myr_level_destroy has been called once more. Only for a world's own copy, which
 * one thread has. */
static inline myr_level *myr_level_hold(myr_level *level) {
  level->sharers++;
  return level;
}

/* Whether no solid lies between two points. A line may touch a solid's top or bottom. Where a floor
 * rises by over half of `body_height` within its column, its solid's top slopes with it. */
bool myr_level_line_is_clear(const myr_level *level, myr_vec3 from, myr_vec3 to);

/* As myr_sweep_obstacles, against the solids. The sweep must be finite. A hit's `obstacle` is
 * always MYR_NONE, so it met something if its fraction is below 1. */
myr_sweep_hit myr_level_sweep(const myr_level *level, myr_sweep sweep);

#endif
