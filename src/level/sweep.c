/* Sweeping a sphere past the solids, each of which is a box one column wide. Rows of blocks, blocks
 * and columns are each tried only for the part of the way on which the sphere is over them. */
#include "base/vec3.h"
#include "level/level.h"

enum { MOST_ADVANCES = 32 };
#define SOLID_TOUCHING 0.001F /* metres */

/* Shares of the way. It is empty if from > to. */
typedef struct sweep_part {
  float from, to;
} sweep_part;

/* Positions are from where the sphere starts, which keeps the precision far from the origin. */
typedef struct level_sweeper {
  const myr_level *level;
  myr_vec3 corner, way; /* the level's first corner, and where the sphere ends */
  float radius, reach;  /* the second has room for rounding */
  myr_sweep_hit hit;    /* a solid that it starts in has its depth as a negative fraction */
} level_sweeper;

/* The share of `part` on which the sphere reaches between `low` and `high` along one axis. */
static sweep_part part_between(const level_sweeper *s, sweep_part part, float way, float low,
                               float high) {
  low -= s->reach;
  high += s->reach;
  part.to = myr_min(part.to, myr_max(s->hit.fraction, 0));
  if (way == 0)
    return low <= 0 && high >= 0 ? part : (sweep_part){1, 0};
  return (sweep_part){myr_max(part.from, (way > 0 ? low : high) / way),
                      myr_min(part.to, (way > 0 ? high : low) / way)};
}

/* Negative inside, where the normal is that of the top or the bottom: a side may be buried. */
static float distance_from_box(myr_box box, myr_vec3 point, myr_vec3 *normal) {
  myr_vec3 out = myr_sub3(point, myr_least3(myr_most3(point, box.low), box.high));
  float distance = myr_length3(out), under = box.high.y - point.y, over = point.y - box.low.y;
  if (distance > 1e-9F) {
    *normal = myr_scale3(out, 1 / distance);
    return distance;
  }
  *normal = (myr_vec3){0, under <= over ? 1.0F : -1.0F, 0};
  return -myr_min(under, over);
}

/* By conservative advancement, as in space/sweeps.c. */
static void sweep_past_box(level_sweeper *s, myr_box box) {
  myr_vec3 normal;
  float fraction = 0;
  for (uint32_t step = 0;; step++) {
    float gap = distance_from_box(box, myr_scale3(s->way, fraction), &normal) - s->radius,
          closing = -myr_dot3(normal, s->way);
    if (!step && gap < 0) {
      fraction = gap;
      break;
    }
    if (closing <= 0 || gap >= closing * (1 - fraction))
      return;
    if (gap <= SOLID_TOUCHING || step == MOST_ADVANCES)
      break;
    fraction += (gap - SOLID_TOUCHING / 2) / closing;
  }
  if (fraction < s->hit.fraction)
    s->hit = (myr_sweep_hit){fraction, normal, MYR_NONE};
}

static float sweep_edge(const level_sweeper *s, float corner, int32_t column) {
  return corner + (float)column * s->level->cell_size;
}

static float sweep_height(const level_sweeper *s, uint16_t height) {
  return s->corner.y + (float)height * s->level->height_unit;
}

static bool sweep_reaches_span(const level_sweeper *s, sweep_part part, myr_solid_span span) {
  float a = s->way.y * part.from, b = s->way.y * part.to;
  return part.from <= part.to && sweep_height(s, span.low) <= myr_max(a, b) + s->reach &&
         sweep_height(s, span.high) >= myr_min(a, b) - s->reach;
}

/* Squares along one axis, in the order in which the sphere meets them. */
typedef struct sweep_squares {
  int32_t at, left, step;
} sweep_squares;

/* Those of `side` columns that hold any of the columns from `low` up to `high` that it reaches. */
static sweep_squares squares_reached(const level_sweeper *s, sweep_part part, float way,
                                     float corner, int32_t side, int32_t low, int32_t high) {
  float a = way * part.from - corner, b = way * part.to - corner, size = s->level->cell_size;
  low = myr_max_i32(low, myr_floor((myr_min(a, b) - s->reach) / size));
  high = myr_min_i32(high - 1, myr_floor((myr_max(a, b) + s->reach) / size));
  int32_t count = part.from <= part.to && low <= high ? high / side - low / side + 1 : 0;
  return way < 0 ? (sweep_squares){high / side, count, -1} : (sweep_squares){low / side, count, 1};
}

static void sweep_past_column(level_sweeper *s, sweep_part part, int32_t x, int32_t z) {
  const myr_level *level = s->level;
  const uint32_t *first = level->first_solid + (uint32_t)z * level->width + (uint32_t)x;
  for (const myr_solid_span *span = level->solids + first[0]; span < level->solids + first[1];
       span++)
    if (sweep_reaches_span(s, part, *span))
      sweep_past_box(s, (myr_box){{sweep_edge(s, s->corner.x, x), sweep_height(s, span->low),
                                   sweep_edge(s, s->corner.z, z)},
                                  {sweep_edge(s, s->corner.x, x + 1), sweep_height(s, span->high),
                                   sweep_edge(s, s->corner.z, z + 1)}});
}

static sweep_part part_over(const level_sweeper *s, sweep_part part, float way, float corner,
                            int32_t square, int32_t side) {
  return part_between(s, part, way, sweep_edge(s, corner, square * side),
                      sweep_edge(s, corner, (square + 1) * side));
}

static void sweep_past_block(level_sweeper *s, sweep_part part, int32_t block_x, int32_t block_z) {
  const myr_level *level = s->level;
  const myr_level_block *block =
      &level->blocks[(uint32_t)block_z * myr_blocks_along(level->width) + (uint32_t)block_x];
  bool is_near = false;
  for (uint32_t i = 0; i < MYR_BLOCK_SPANS && block->spans[i].low != MYR_NO_SURFACE; i++)
    is_near = is_near || sweep_reaches_span(s, part, block->spans[i]);
  if (!is_near)
    return;
  int32_t x0 = block_x * MYR_BLOCK_SIDE, z0 = block_z * MYR_BLOCK_SIDE,
          x1 = myr_min_i32(x0 + MYR_BLOCK_SIDE, (int32_t)level->width),
          z1 = myr_min_i32(z0 + MYR_BLOCK_SIDE, (int32_t)level->depth);
  for (sweep_squares z = squares_reached(s, part, s->way.z, s->corner.z, 1, z0, z1); z.left--;
       z.at += z.step) {
    sweep_part row = part_over(s, part, s->way.z, s->corner.z, z.at, 1);
    for (sweep_squares x = squares_reached(s, row, s->way.x, s->corner.x, 1, x0, x1); x.left--;
         x.at += x.step)
      sweep_past_column(s, part_over(s, row, s->way.x, s->corner.x, x.at, 1), x.at, z.at);
  }
}

myr_sweep_hit myr_level_sweep(const myr_level *level, myr_sweep sweep) {
  myr_vec3 corner = {level->origin.x, level->lowest, level->origin.z};
  level_sweeper s = {.level = level,
                     .corner = myr_sub3(corner, sweep.from),
                     .way = myr_sub3(sweep.to, sweep.from),
                     .radius = sweep.radius,
                     .reach = sweep.radius + 2 * SOLID_TOUCHING,
                     .hit = {.fraction = 1, .obstacle = MYR_NONE}};
  const sweep_part whole = {0, 1};
  const int32_t side = MYR_BLOCK_SIDE, width = (int32_t)level->width, depth = (int32_t)level->depth;
  for (sweep_squares z = squares_reached(&s, whole, s.way.z, s.corner.z, side, 0, depth); z.left--;
       z.at += z.step) {
    sweep_part row = part_over(&s, whole, s.way.z, s.corner.z, z.at, side);
    for (sweep_squares x = squares_reached(&s, row, s.way.x, s.corner.x, side, 0, width); x.left--;
         x.at += x.step)
      sweep_past_block(&s, part_over(&s, row, s.way.x, s.corner.x, x.at, side), x.at, z.at);
  }
  s.hit.fraction = myr_max(s.hit.fraction, 0);
  return s.hit;
}
