/* Sight lines through the solids, by the grid walk of Amanatides and Woo (1987): over blocks, and
 * over the columns of only those blocks that have something at the line's height. */
#include "level/level.h"

/* x and z are in cells and y in height units, from the level's first corner. A share is a part of
 * the way, from 0 to 1. */
typedef struct line_axis {
  double start, way, inverse;
  int32_t step;
} line_axis;

typedef struct level_line {
  const myr_level *level;
  line_axis x, z;
  double y, rise;
} level_line;

/* Where a walk is along one axis, in squares that are `side` columns wide. */
typedef struct line_cursor {
  int32_t at, low, high;
  double leaves; /* the share */
} line_cursor;

static line_axis make_line_axis(float from, float to, float origin, double per_metre) {
  double way = ((double)to - from) * per_metre;
  return (line_axis){((double)from - origin) * per_metre, way, way != 0 ? 1 / way : 0,
                     (way > 0) - (way < 0)};
}

/* Narrows the shares to those inside the grid. False if there are none. */
static bool clip_line_axis(const line_axis *a, uint32_t columns, double *enters, double *leaves) {
  if (!a->step)
    return a->start >= 0 && a->start < columns;
  double near = ((a->step > 0 ? 0 : columns) - a->start) * a->inverse,
         far = ((a->step > 0 ? columns : 0) - a->start) * a->inverse;
  *enters = near > *enters ? near : *enters;
  *leaves = far < *leaves ? far : *leaves;
  return *enters < *leaves;
}

static inline double share_on_leaving(const line_axis *a, int32_t at, int32_t side) {
  return a->step ? ((at + (a->step > 0)) * side - a->start) * a->inverse : INFINITY;
}

static inline line_cursor start_line_cursor(const line_axis *a, double share, int32_t side,
                                            int32_t low, int32_t high) {
  int32_t at = (int32_t)((a->start + a->way * share) / side);
  at = myr_min_i32(myr_max_i32(at, low), high);
  return (line_cursor){at, low, high, share_on_leaving(a, at, side)};
}

static inline bool advance_line_cursor(line_cursor *c, const line_axis *a, int32_t side) {
  c->at += a->step;
  c->leaves = share_on_leaving(a, c->at, side);
  return c->at >= c->low && c->at <= c->high;
}

static inline bool line_meets_spans(const level_line *line, const myr_solid_span *span,
                                    const myr_solid_span *end, double from, double to) {
  double a = line->y + line->rise * from, b = line->y + line->rise * to;
  double low = a < b ? a : b, high = a > b ? a : b;
  for (; span < end && span->low < high; span++)
    if (span->high > low)
      return from < to;
  return false;
}

/* A solid is as high as its column's highest corner, which on a slope in large cells is over the
 * heads of those who stand there. So the top of such a solid is taken to slope as its floor does.
 */
static bool passes_over_slope(const level_line *line, const myr_solid_span *span, int32_t x,
                              int32_t z, const double shares[2]) {
  const myr_level *level = line->level;
  const uint32_t *first = level->first_surface + (uint32_t)z * level->width + (uint32_t)x;
  const myr_surface *floor = level->surfaces + first[0], *end = level->surfaces + first[1];
  while (floor < end && floor->height < span->low)
    floor++;
  if (floor == end || floor->height > span->high)
    return false;
  double scale = (double)level->cell_size / level->height_unit / MYR_SLOPE_UNITS,
         rise_x = floor->slope_x * scale, rise_z = floor->slope_z * scale,
         corner = (fabs(rise_x) + fabs(rise_z)) / 2,
         middle = span->high - corner > floor->height ? span->high - corner : floor->height;
  if (corner * level->height_unit < level->body_height / 4)
    return false;
  for (uint32_t i = 0; i < 2; i++)
    if (line->y + line->rise * shares[i] <
        middle + (line->x.start + line->x.way * shares[i] - x - 0.5) * rise_x +
            (line->z.start + line->z.way * shares[i] - z - 0.5) * rise_z)
      return false;
  return true;
}

static bool line_meets_column(const level_line *line, int32_t x, int32_t z, double from,
                              double to) {
  const myr_level *level = line->level;
  const uint32_t *first = level->first_solid + (uint32_t)z * level->width + (uint32_t)x;
  for (const myr_solid_span *span = level->solids + first[0]; span < level->solids + first[1];
       span++)
    if (line_meets_spans(line, span, span + 1, from, to) &&
        !passes_over_slope(line, span, x, z, (double[]){from, to}))
      return true;
  return false;
}

static inline double sooner_share(const line_cursor *x, const line_cursor *z, double end) {
  double share = x->leaves < z->leaves ? x->leaves : z->leaves;
  return share < end ? share : end;
}

static inline bool advance_line(const level_line *line, line_cursor *x, line_cursor *z,
                                int32_t side) {
  return x->leaves < z->leaves ? advance_line_cursor(x, &line->x, side)
                               : advance_line_cursor(z, &line->z, side);
}

static line_cursor enter_block(const line_axis *a, double share, int32_t block, uint32_t columns) {
  int32_t low = block * MYR_BLOCK_SIDE;
  return start_line_cursor(a, share, 1, low,
                           myr_min_i32(low + MYR_BLOCK_SIDE, (int32_t)columns) - 1);
}

static bool line_meets_columns(const level_line *line, int32_t block_x, int32_t block_z,
                               double from, double end) {
  const myr_level *level = line->level;
  line_cursor x = enter_block(&line->x, from, block_x, level->width),
              z = enter_block(&line->z, from, block_z, level->depth);
  do {
    double to = sooner_share(&x, &z, end);
    const uint32_t *first = level->first_solid + (uint32_t)z.at * level->width + (uint32_t)x.at;
    if (line_meets_spans(line, level->solids + first[0], level->solids + first[1], from, to) &&
        line_meets_column(line, x.at, z.at, from, to))
      return true;
    from = to;
  } while (from < end && advance_line(line, &x, &z, 1));
  return false;
}

bool myr_level_line_is_clear(const myr_level *level, myr_vec3 from, myr_vec3 to) {
  if (!myr_is_position(from) || !myr_is_position(to))
    return false;
  double per_metre = 1.0 / level->cell_size, per_height = 1.0 / level->height_unit;
  level_line line = {level, make_line_axis(from.x, to.x, level->origin.x, per_metre),
                     make_line_axis(from.z, to.z, level->origin.z, per_metre),
                     ((double)from.y - level->lowest) * per_height,
                     ((double)to.y - from.y) * per_height};
  double share = 0, end = 1;
  if (!clip_line_axis(&line.x, level->width, &share, &end) ||
      !clip_line_axis(&line.z, level->depth, &share, &end))
    return true;
  int32_t across = (int32_t)myr_blocks_along(level->width),
          down = (int32_t)myr_blocks_along(level->depth);
  line_cursor x = start_line_cursor(&line.x, share, MYR_BLOCK_SIDE, 0, across - 1),
              z = start_line_cursor(&line.z, share, MYR_BLOCK_SIDE, 0, down - 1);
  do {
    double next = sooner_share(&x, &z, end);
    const myr_solid_span *spans = level->blocks[z.at * across + x.at].spans;
    if (line_meets_spans(&line, spans, spans + MYR_BLOCK_SPANS, share, next) &&
        line_meets_columns(&line, x.at, z.at, share, next))
      return false;
    share = next;
  } while (share < end && advance_line(&line, &x, &z, MYR_BLOCK_SIDE));
  return true;
}
