/* Lines and circles swept along the ground. Each row of cells is tested a word at a time, and only
 * the walls that this finds are measured exactly. All in grid units. */
#include "ground/terrain.h"

#include <stdlib.h>

typedef struct sweep {
  myr_vec2 from, along;
  float radius;
} sweep;

static float squared_to_segment(const sweep *s, float x, float z) {
  float dx = x - s->from.x, dz = z - s->from.z;
  float squared = s->along.x * s->along.x + s->along.z * s->along.z;
  float t = squared > 0 ? myr_clamp((dx * s->along.x + dz * s->along.z) / squared, 0, 1) : 0;
  dx -= s->along.x * t;
  dz -= s->along.z * t;
  return dx * dx + dz * dz;
}

static bool clip(float from, float along, float low, float high, float *enter, float *leave) {
  if (along == 0)
    return from > low && from < high;
  float a = (low - from) / along, b = (high - from) / along;
  *enter = myr_max(*enter, myr_min(a, b));
  *leave = myr_min(*leave, myr_max(a, b));
  return *enter <= *leave;
}

static bool crosses_box(const sweep *s, float x0, float z0, float x1, float z1) {
  float enter = 0, leave = 1;
  return clip(s->from.x, s->along.x, x0, x1, &enter, &leave) &&
         clip(s->from.z, s->along.z, z0, z1, &enter, &leave);
}

/* A cell grown by the radius is two crossed boxes and four discs. */
static bool touches_cell(const sweep *s, float x, float z) {
  float r = s->radius;
  if (crosses_box(s, x - r, z, x + 1 + r, z + 1) || crosses_box(s, x, z - r, x + 1, z + 1 + r))
    return true;
  for (int corner = 0; corner < 4; corner++)
    if (squared_to_segment(s, x + (float)(corner & 1), z + (float)(corner >> 1)) < r * r)
      return true;
  return false;
}

/* Open cells, in which column c is at c + shift. Both may be transposed. */
typedef struct grid {
  myr_bits open;
  int32_t width, depth;
  myr_cell shift;
} grid;

static MYR_FORCE_INLINE bool row_is_clear(const grid *g, const sweep *s, int32_t z, int32_t x0,
                                          int32_t x1) {
  const uint64_t *line = myr_bits_line(g->open, z + g->shift.z);
  for (int32_t word = x0 >> 6; word <= x1 >> 6; word++)
    for (uint64_t walls = ~line[word] & myr_bits_between(word, x0, x1); walls; walls &= walls - 1)
      if (s->radius == 0 ||
          touches_cell(s, (float)(word * 64 + (int32_t)myr_lowest_bit(walls) - g->shift.x),
                       (float)z))
        return false;
  return true;
}

/* A sweep's rows. */
typedef struct rows {
  float z_low, z_high, x_low, x_high, slope;
  bool is_level;
} rows;

static rows rows_of(const sweep *s, myr_vec2 b) {
  myr_vec2 a = s->from;
  bool is_level = fabsf(b.z - a.z) < 1e-4F;
  return (rows){myr_min(a.z, b.z),
                myr_max(a.z, b.z),
                myr_min(a.x, b.x),
                myr_max(a.x, b.x),
                is_level ? 0 : s->along.x / s->along.z,
                is_level};
}

static float x_at(const sweep *s, const rows *r, float z) {
  return myr_clamp(s->from.x + (myr_clamp(z, r->z_low, r->z_high) - s->from.z) * r->slope, r->x_low,
                   r->x_high);
}

/* Where the middle is while the circle can touch row z, from its least x to its greatest. */
static MYR_FORCE_INLINE myr_vec2 span_in_row(const sweep *s, const rows *r, int32_t z) {
  float xa = x_at(s, r, (float)z - s->radius), xb = x_at(s, r, (float)z + 1 + s->radius);
  return r->is_level ? (myr_vec2){r->x_low, r->x_high}
                     : (myr_vec2){myr_min(xa, xb), myr_max(xa, xb)};
}

/* By a word for each row. False also if the range is too wide for that, or off the grid. */
static MYR_FORCE_INLINE bool is_all_open(const grid *g, myr_cell_range columns) {
  enum { WIDEST = 56 };
  int32_t x0 = columns.x0 + g->shift.x, z0 = columns.z0 + g->shift.z, z1 = columns.z1 + g->shift.z;
  if (columns.x1 - columns.x0 >= WIDEST || x0 < 0 || x0 > g->width || z0 < 0 || z1 > g->depth)
    return false;
  uint64_t open = ~0ULL;
  for (int32_t z = z0; z <= z1; z++)
    open &= myr_bits_from(g->open, x0, z);
  return myr_lowest_bit(~open >> (x0 & 7) | 1ULL << WIDEST) > (uint32_t)(columns.x1 - columns.x0);
}

/* A long line is mostly far from walls, so its rows are first tried so many at a time. */
enum { STRIP = 8 };

/* Whether there is no wall near the line in the strip of rows that goes `way` from row z. */
static MYR_FORCE_INLINE bool strip_is_open(const grid *g, const sweep *s, const rows *r, int32_t z,
                                           int32_t way, int32_t count) {
  int32_t z0 = way > 0 ? z : z - count + 1;
  float xa = x_at(s, r, (float)z0 - s->radius), xb = x_at(s, r, (float)(z0 + count) + s->radius);
  return !r->is_level &&
         is_all_open(g, (myr_cell_range){(int32_t)(myr_min(xa, xb) - s->radius), z0,
                                         (int32_t)(myr_max(xa, xb) + s->radius), z0 + count - 1});
}

/* In fixed point, a little more than the circle covers of one row after another. */
typedef struct row_bounds {
  int64_t low, high, step;
  int32_t least, most; /* cells */
} row_bounds;

enum { FRACTION_BITS = 24, WIDEST_ROW = 56 };

/* False if a word might not hold a row. */
static bool find_bounds(const grid *g, const sweep *s, const rows *r, int32_t z, int32_t way,
                        row_bounds *b) {
  const float one = 1 << FRACTION_BITS, rounding = 0.02F * (1 + fabsf(r->slope));
  float half = fabsf(r->slope) * (0.5F + s->radius) + s->radius + rounding;
  if (r->is_level || half >= (WIDEST_ROW - 2) / 2.0F)
    return false;
  float middle = s->from.x + ((float)z + 0.5F - s->from.z) * r->slope + (float)g->shift.x;
  *b = (row_bounds){(int64_t)((middle - half) * one), (int64_t)((middle + half) * one),
                    (int64_t)(r->slope * one) * way,
                    myr_max_i32((int32_t)(r->x_low - s->radius) + g->shift.x, 0),
                    myr_min_i32((int32_t)(r->x_high + s->radius) + g->shift.x, g->width + 1)};
  return true;
}

/* How many of `count` rows, going `way` from row z, have no wall within the bounds. */
static MYR_FORCE_INLINE int32_t count_open_rows(const grid *g, row_bounds *b, int32_t z,
                                                int32_t way, int32_t count) {
  int32_t passed = 0;
  for (z += g->shift.z; passed < count; passed++, z += way) {
    int32_t x0 = myr_min_i32(myr_max_i32((int32_t)(b->low >> FRACTION_BITS), b->least), b->most),
            x1 = myr_min_i32((int32_t)(b->high >> FRACTION_BITS), b->most);
    b->low += b->step;
    b->high += b->step;
    if (x0 + (int32_t)myr_lowest_bit(~myr_bits_from(g->open, x0, z) >> (x0 & 7) |
                                     1ULL << WIDEST_ROW) <=
        x1)
      break;
  }
  return passed;
}

/* If it is not, `blocked` gets the cells of the first row that has a wall. Both ends must be on the
 * grid. */
static bool sweep_is_clear(const grid *g, const sweep *s, myr_vec2 b, myr_cell_range *blocked) {
  rows r = rows_of(s, b);
  int32_t first = myr_max_i32((int32_t)(r.z_low - s->radius), -g->shift.z);
  int32_t last = myr_min_i32((int32_t)(r.z_high + s->radius), g->depth + 1 - g->shift.z);
  int32_t way = s->from.z <= b.z ? 1 : -1; /* from the start, where a wall is likeliest */
  int32_t z = way > 0 ? first : last;
  row_bounds bounds = {0};
  bool has_bounds = find_bounds(g, s, &r, z, way, &bounds);
  for (int32_t left = last - first + 1; left > 0; left--, z += way) {
    int32_t passed = has_bounds ? count_open_rows(g, &bounds, z, way, left) : 0;
    if (!(left -= passed))
      break;
    z += passed * way;
    myr_vec2 span = span_in_row(s, &r, z);
    int32_t x0 = myr_max_i32((int32_t)(span.x - s->radius) + g->shift.x, 0),
            x1 = myr_min_i32((int32_t)(span.z + s->radius) + g->shift.x, g->width + 1);
    if (!row_is_clear(g, s, z, x0, x1)) {
      *blocked = (myr_cell_range){x0, z + g->shift.z, x1, z + g->shift.z};
      return false;
    }
  }
  return true;
}

static grid grid_of_chart(const myr_terrain *terrain, myr_shift shift) {
  return (grid){terrain->open, terrain->width, terrain->depth, {shift.x, shift.z}};
}

/* Most lines are short and have no wall near, which a word for each row shows. */
static bool has_clear_bounds(const myr_terrain *terrain, myr_shift shift, const sweep *s,
                             myr_vec2 b) {
  enum { MOST_ROWS = 16 };
  grid g = grid_of_chart(terrain, shift);
  myr_cell_range bounds = {myr_floor(myr_min(s->from.x, b.x) - s->radius),
                           myr_floor(myr_min(s->from.z, b.z) - s->radius),
                           myr_floor(myr_max(s->from.x, b.x) + s->radius),
                           myr_floor(myr_max(s->from.z, b.z) + s->radius)};
  return bounds.z1 - bounds.z0 < MOST_ROWS && is_all_open(&g, bounds);
}

static myr_vec2 transposed(myr_vec2 v) {
  return (myr_vec2){v.z, v.x};
}

/* As if seams were walls. It goes by the axis that has the fewer rows. */
static bool is_clear_in_chart(const myr_terrain *terrain, myr_shift shift, const sweep *s,
                              myr_vec2 b, myr_cell_range *blocked) {
  grid g = grid_of_chart(terrain, shift);
  if (fabsf(s->along.z) <= fabsf(s->along.x) || !terrain->open_across.words)
    return sweep_is_clear(&g, s, b, blocked);
  if (sweep_is_clear(
          &(grid){terrain->open_across, terrain->depth, terrain->width, {shift.z, shift.x}},
          &(sweep){transposed(s->from), transposed(s->along), s->radius}, transposed(b), blocked))
    return true;
  *blocked = (myr_cell_range){blocked->z0, blocked->x0, blocked->z1, blocked->x1};
  return false;
}

/* `cell` is open, and is in `column`. What the circle covers of a row is all of a piece, so only
 * the first wall on either side can matter. */
static bool run_is_clear(const myr_terrain *terrain, const sweep *s, const rows *r, myr_cell cell,
                         myr_cell column) {
  myr_vec2 span = span_in_row(s, r, column.z);
  const int32_t needed[] = {column.x - myr_floor(span.x - s->radius),
                            myr_floor(span.z + s->radius) - column.x};
  for (int32_t side = 0; side < 2; side++) {
    myr_cell end = cell;
    int32_t way = side * 2 - 1, run = myr_open_run(terrain, terrain->open, &end, way, needed[side]);
    if (run < needed[side] &&
        (s->radius == 0 || touches_cell(s, (float)(column.x + way * (run + 1)), (float)column.z)))
      return false;
  }
  return true;
}

/* The rows beyond one end of the line. */
static bool cap_is_clear(const myr_terrain *terrain, const sweep *s, const rows *r, myr_cell cell,
                         myr_cell column, int32_t way) {
  int32_t last = myr_floor(way > 0 ? r->z_high + s->radius : r->z_low - s->radius);
  while ((last - column.z) * way > 0) {
    cell = myr_next_cell(terrain, cell, 0, way);
    column.z += way;
    if (!myr_bit(terrain->open, cell.x, cell.z))
      return !touches_cell(s, (float)column.x, (float)column.z);
    if (!run_is_clear(terrain, s, r, cell, column))
      return false;
  }
  return true;
}

/* Takes the middle, which has just entered its row, past the strips in which its own chart is open.
 */
static void pass_open_strips(const myr_terrain *terrain, const sweep *s, const rows *r,
                             int32_t last_row, myr_cell *cell, myr_cell *column) {
  grid g = grid_of_chart(terrain, myr_shift_of(terrain, *cell));
  int32_t way = s->along.z < 0 ? -1 : 1;
  for (int32_t count; (count = myr_min_i32((last_row - column->z) * way, STRIP)) > 0 &&
                      strip_is_open(&g, s, r, column->z, way, count + 1);) {
    column->z += way * count;
    column->x = myr_floor(x_at(s, r, (float)(column->z + (way < 0))));
    *cell = (myr_cell){column->x + g.shift.x, column->z + g.shift.z};
  }
}

/* It follows the cell under the middle from row to row, whichever chart that takes it to. */
static myr_cell sweep_over_floors(const myr_terrain *terrain, const sweep *s, myr_cell cell,
                                  myr_vec2 b) {
  const myr_cell none = {0, 0}, end = {myr_floor(b.x), myr_floor(b.z)};
  rows r = rows_of(s, b);
  myr_cell column = myr_column_of(terrain, cell);
  int32_t way = s->along.z < 0 ? -1 : 1;
  if (!cap_is_clear(terrain, s, &r, cell, column, -way))
    return none;
  for (int32_t row = 0;; row++, column.z += way) {
    if (row % 4 == 1)
      pass_open_strips(terrain, s, &r, end.z, &cell, &column);
    bool is_last = (end.z - column.z) * way <= 0;
    int32_t x = is_last ? end.x : myr_floor(x_at(s, &r, (float)(column.z + (way > 0))));
    int32_t length = abs(x - column.x);
    if (!run_is_clear(terrain, s, &r, cell, column) ||
        myr_open_run(terrain, terrain->open, &cell, x < column.x ? -1 : 1, length) < length)
      return none;
    column.x = x;
    if (is_last)
      return cap_is_clear(terrain, s, &r, cell, column, way) ? cell : none;
    cell = myr_next_cell(terrain, cell, 0, way);
    if (!myr_bit(terrain->open, cell.x, cell.z))
      return none;
  }
}

myr_cell myr_walk_line(const myr_terrain *terrain, myr_cell start, myr_vec2 from, myr_vec2 to,
                       float radius) {
  myr_cell end = myr_column_at(terrain, to);
  if (!myr_bit(terrain->open, start.x, start.z) || !myr_has_column(terrain, end))
    return (myr_cell){0, 0};
  myr_vec2 a = myr_to_grid(terrain, from), b = myr_to_grid(terrain, to);
  sweep s = {a,
             {b.x - a.x, b.z - a.z},
             myr_min(myr_felt_radius(terrain, radius) * terrain->cells_per_metre, 1e6F)};
  myr_shift shift = myr_shift_of(terrain, start);
  myr_cell_range blocked;
  end = myr_shifted(end, shift);
  if (!myr_is_open_cell(terrain, end.x, end.z))
    return terrain->floors ? sweep_over_floors(terrain, &s, start, b) : (myr_cell){0, 0};
  if (has_clear_bounds(terrain, shift, &s, b) || is_clear_in_chart(terrain, shift, &s, b, &blocked))
    return end;
  /* The first row of a sweep may lie a whole radius beyond the seam. */
  return myr_has_seam_in(terrain, myr_grown_range(blocked, myr_ceil(s.radius) + 1))
             ? sweep_over_floors(terrain, &s, start, b)
             : (myr_cell){0, 0};
}

bool myr_terrain_is_clear(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to, float radius) {
  if (radius == 0)
    return myr_can_see(terrain, from, to);
  return radius > 0 && myr_line_is_clear(terrain, from, to, radius);
}

/* The cells are met in order, after Amanatides and Woo, "A Fast Voxel Traversal Algorithm" (1987).
 */
float myr_line_cost(const myr_terrain *terrain, myr_vec3 from, myr_vec2 to) {
  myr_vec2 a = myr_to_grid(terrain, myr_flat(from)), b = myr_to_grid(terrain, to);
  myr_cell cell = myr_cell_at(terrain, from), at = myr_column_at(terrain, myr_flat(from)),
           end = myr_column_at(terrain, to);
  float across = 1 / myr_max(fabsf(b.x - a.x), 1e-9F), down = 1 / myr_max(fabsf(b.z - a.z), 1e-9F);
  float done = 0, total = 0; /* shares of the line */
  if (!myr_bit(terrain->open, cell.x, cell.z))
    return FLT_MAX;
  while (myr_is_floor(terrain, cell) && (at.x != end.x || at.z != end.z)) {
    float next_x = at.x == end.x ? FLT_MAX : fabsf((float)(at.x + (end.x > at.x)) - a.x) * across;
    float next_z = at.z == end.z ? FLT_MAX : fabsf((float)(at.z + (end.z > at.z)) - a.z) * down;
    float next = myr_clamp(myr_min(next_x, next_z), done, 1);
    myr_cell step = next_x < next_z ? (myr_cell){end.x > at.x ? 1 : -1, 0}
                                    : (myr_cell){0, end.z > at.z ? 1 : -1};
    total += (next - done) * myr_material_of(terrain, cell.x, cell.z)->cost;
    done = next;
    at = (myr_cell){at.x + step.x, at.z + step.z};
    cell = myr_next_cell(terrain, cell, step.x, step.z);
  }
  if (!myr_bit(terrain->open, cell.x, cell.z))
    return FLT_MAX;
  return (total + (1 - done) * myr_material_of(terrain, cell.x, cell.z)->cost) *
         myr_distance(myr_flat(from), to);
}
