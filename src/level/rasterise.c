/* Turning triangles into solid spans, a band of rows at a time so that the work stays in cache.
 *
 * x and z are in cells and y in height units, all from the world's origin. Each row and column is
 * worked out from the triangle's own corners, so no error builds up and the window cannot matter.
 */
#include "level/bake.h"

#include <string.h>

enum { BAND_ROWS = 16 };
#define SUBCELLS 256.0 /* corners are snapped to so many parts of a cell */
#define ROUNDING 1e-4  /* what is ignored of a cell or a height unit */
#define NAVMESH_SLIVER (1.0 / 128)

/* A face is a height above a material and two slopes, so that the greatest is the highest. */
enum { FACE_HEIGHT_SHIFT = 32, FACE_REACH_SHIFT = 48, FACE_IS_LEVEL = 1 << 24 };

typedef struct raw_span {
  uint64_t level_face;  /* the level one that reaches highest, under that reach; or 0 */
  uint64_t middle_face; /* the highest that faces up at the column's middle; or 0 */
  uint32_t next;        /* the one above, or 0 */
  uint16_t low, high;
  int16_t entered; /* closed surfaces entered less those left, going up the middle */
  uint8_t rooms;   /* rooms entered less those left, modulo 256 */
  bool has_break;  /* it holds a face that may break a slope, such as a wall */
} raw_span;

typedef struct raster_point {
  double x, y, z;
} raster_point;

typedef struct raster_range {
  double low, high;
} raster_range;

typedef struct raster_triangle {
  raster_point corners[3]; /* in order of z */
  double rise_x, rise_z;
  uint32_t face; /* less its height */
  int16_t entered;
  bool has_area, faces_up; /* seen from above */
  bool is_break, is_of_room;
} raster_triangle;

typedef struct rasteriser {
  myr_baker *baker;
  const myr_level *patch;
  double subcells_a_metre, units_a_metre, sliver;
  float least_up; /* the y of a level face's unit normal */
  uint32_t merged_gap;
  myr_buffer pool;      /* of raw_span; the first is not used */
  uint32_t used, spare; /* how many have been, and a list of those given back */
  uint32_t *heads;      /* of each column of the band */
  raster_range *ranges; /* of a triangle's columns in a row, with one more at each end */
} rasteriser;

static double lesser_double(double a, double b) {
  return a < b ? a : b;
}
static double greater_double(double a, double b) {
  return a > b ? a : b;
}

static raster_range widen_range(raster_range range, double value) {
  return (raster_range){lesser_double(range.low, value), greater_double(range.high, value)};
}

static void merge_raw_spans(raw_span *into, const raw_span *other) {
  into->low = other->low < into->low ? other->low : into->low;
  into->high = other->high > into->high ? other->high : into->high;
  into->level_face = other->level_face > into->level_face ? other->level_face : into->level_face;
  into->middle_face =
      other->middle_face > into->middle_face ? other->middle_face : into->middle_face;
  into->entered = (int16_t)(into->entered + other->entered);
  into->rooms += other->rooms;
  into->has_break |= other->has_break;
}

/* The pool has room. */
static void add_raw_span(rasteriser *r, uint32_t *link, raw_span added) {
  raw_span *spans = (raw_span *)(void *)r->pool.bytes;
  while (*link && spans[*link].high + r->merged_gap < added.low)
    link = &spans[*link].next;
  if (!*link || spans[*link].low > added.high + r->merged_gap) {
    uint32_t fresh = r->spare ? r->spare : r->used++;
    r->spare = r->spare ? spans[fresh].next : 0;
    added.next = *link;
    spans[fresh] = added;
    *link = fresh;
    return;
  }
  raw_span *span = &spans[*link];
  merge_raw_spans(span, &added);
  for (uint32_t above; (above = span->next) && spans[above].low <= span->high + r->merged_gap;) {
    merge_raw_spans(span, &spans[above]);
    span->next = spans[above].next;
    spans[above].next = r->spare;
    r->spare = above;
  }
}

static uint32_t slope_byte(float across, float up) {
  return (uint8_t)myr_floor(myr_clamp(-across / up * MYR_SLOPE_UNITS, -127, 127) + 0.5F);
}

/* By rank and not by swaps, whose branches no CPU could predict. */
static void sort_corners(const raster_point *p, raster_point *sorted) {
  int first = (p[1].z < p[0].z) + (p[2].z < p[0].z),
      second = (p[0].z <= p[1].z) + (p[2].z < p[1].z);
  sorted[first] = p[0];
  sorted[second] = p[1];
  sorted[3 - first - second] = p[2];
}

static double just_behind(float normal) {
  return ((normal < 0) - (normal > 0)) * (0.5 / SUBCELLS);
}

static raster_triangle set_up_triangle(const rasteriser *r, uint32_t number) {
  const myr_bake_def *def = &r->baker->def;
  raster_triangle t = {0};
  raster_point p[3];
  for (uint32_t k = 0; k < 3; k++) {
    myr_vec3 v = myr_mesh_corner(def, number, k);
    p[k] = (raster_point){(double)(int64_t)(v.x * r->subcells_a_metre + 0x1p40 + 0.5) - 0x1p40,
                          v.y * r->units_a_metre,
                          (double)(int64_t)(v.z * r->subcells_a_metre + 0x1p40 + 0.5) - 0x1p40};
    p[k].x /= SUBCELLS;
    p[k].z /= SUBCELLS;
  }
  raster_point a = {p[1].x - p[0].x, p[1].y - p[0].y, p[1].z - p[0].z},
               b = {p[2].x - p[0].x, p[2].y - p[0].y, p[2].z - p[0].z};
  double up = a.z * b.x - a.x * b.z;
  myr_vec3 normal = myr_mesh_normal(def, number);
  if (r->patch->is_navmesh && normal.y < 0)
    normal = myr_scale3(normal, -1);
  t.has_area = up != 0;
  t.faces_up = normal.y > 0;
  if (t.has_area) {
    t.rise_x = (a.z * b.y - a.y * b.z) / up;
    t.rise_z = (a.y * b.x - a.x * b.y) / up;
    t.entered = (int16_t)(r->baker->shells[number] == MYR_SHELL_OPEN ? 0 : up < 0 ? 1 : -1);
    t.is_of_room = r->baker->shells[number] == MYR_SHELL_ROOM;
  }
  /* A wall on the line between two columns belongs to the one behind it. */
  for (uint32_t k = 0; !t.has_area && k < 3; k++) {
    p[k].x += just_behind(normal.x);
    p[k].z += just_behind(normal.z);
  }
  t.face = def->materials ? (uint32_t)def->materials[number] << 16 : 0;
  bool is_gentle = fabsf(normal.y) >= r->least_up * myr_length3(normal);
  t.is_break = !is_gentle || r->patch->is_navmesh; /* which leaves its walls out */
  if (t.faces_up && is_gentle)
    t.face |= FACE_IS_LEVEL | slope_byte(normal.x, normal.y) << 8 | slope_byte(normal.z, normal.y);
  sort_corners(p, t.corners);
  return t;
}

/* The triangles on both sides of an edge get the same bits, so no middle falls between them. */
static raster_point edge_at_row(raster_point a, raster_point b, double z) {
  return (raster_point){a.x + (z - a.z) * (b.x - a.x) / (b.z - a.z),
                        a.y + (z - a.z) * (b.y - a.y) / (b.z - a.z), z};
}

/* The part of a triangle between two values of z, as up to five corners. */
static uint32_t clip_to_row(const raster_point *p, double z0, double z1, raster_point *out) {
  if (z0 <= p[0].z && p[2].z <= z1) {
    memcpy(out, p, 3 * sizeof *p);
    return 3;
  }
  uint32_t count = 0;
  if (z0 > p[0].z) {
    out[count++] = edge_at_row(p[0], p[2], z0);
    out[count++] = z0 < p[1].z ? edge_at_row(p[0], p[1], z0) : edge_at_row(p[1], p[2], z0);
  } else
    out[count++] = p[0];
  if (z0 <= p[1].z && p[1].z <= z1)
    out[count++] = p[1];
  if (z1 < p[2].z) {
    out[count++] = z1 > p[1].z ? edge_at_row(p[1], p[2], z1) : edge_at_row(p[0], p[1], z1);
    out[count++] = edge_at_row(p[0], p[2], z1);
  } else
    out[count++] = p[2];
  return count;
}

/* The heights of a clipped part in each column from `first` to `last`. They are greatest and least
 * at its corners, or where its sides cross from one column to the next. */
static void trace_part(raster_range *ranges, int64_t first, int64_t last, const raster_point *part,
                       uint32_t count) {
  int64_t columns[5];
  for (int64_t x = first - 1; x <= last + 1; x++)
    ranges[x - first + 1] = (raster_range){INFINITY, -INFINITY};
  for (uint32_t i = 0; i < count; i++) {
    int64_t x = myr_whole_below(part[i].x) - first + 1;
    x = x < 0 ? 0 : x;
    columns[i] = x = x > last - first + 2 ? last - first + 2 : x;
    ranges[x] = widen_range(ranges[x], part[i].y);
  }
  for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
    int64_t from = columns[i] < columns[before] ? columns[i] : columns[before],
            to = columns[i] + columns[before] - from;
    raster_point a = part[before], b = part[i];
    double rise = (b.y - a.y) / (b.x - a.x);
    for (int64_t x = from; x < to; x++) {
      double y = a.y + ((double)(x + first) - a.x) * rise;
      ranges[x] = widen_range(ranges[x], y);
      ranges[x + 1] = widen_range(ranges[x + 1], y);
    }
  }
}

/* The x from which, and up to which, the triangle covers the middle of a row. */
static raster_range middle_of_row(const raster_triangle *t, double z) {
  const raster_point *p = t->corners;
  if (!t->has_area || z < p[0].z || z >= p[2].z)
    return (raster_range){0, 0};
  double a = edge_at_row(p[0], p[2], z).x,
         b = (z < p[1].z ? edge_at_row(p[0], p[1], z) : edge_at_row(p[1], p[2], z)).x;
  return (raster_range){lesser_double(a, b), greater_double(a, b)};
}

static uint64_t patch_height(const rasteriser *r, double y) {
  int64_t height = myr_whole_below(y) - r->patch->base;
  return (uint64_t)(height < 0 ? 0 : height > MYR_HIGHEST ? MYR_HIGHEST : height);
}

static void add_row_spans(rasteriser *r, const raster_triangle *t, int32_t row, int64_t first,
                          int64_t last) {
  const myr_level *patch = r->patch;
  uint32_t *heads = r->heads + (uint32_t)(row - patch->columns.z0) % BAND_ROWS * patch->width;
  raster_range middle = t->faces_up || t->entered ? middle_of_row(t, row + 0.5) : (raster_range){0};
  double at_row = t->corners[0].y + (row + 0.5 - t->corners[0].z) * t->rise_z;
  for (int64_t column = first; column <= last; column++) {
    raster_range y = r->ranges[column - first + 1];
    if (y.low > y.high)
      continue;
    double x = (double)column + 0.5;
    uint64_t high = patch_height(r, y.high + (1 - ROUNDING)),
             low = patch_height(r, y.low + ROUNDING);
    raw_span span = {.low = (uint16_t)(low < high ? low : high - 1),
                     .high = (uint16_t)high,
                     .has_break = t->is_break};
    bool is_at_middle = x >= middle.low && x < middle.high;
    if (is_at_middle) {
      span.entered = t->entered;
      span.rooms = (uint8_t)(t->is_of_room ? -t->entered : 0);
    }
    if (t->faces_up) {
      double height = at_row + (x - t->corners[0].x) * t->rise_x;
      height = lesser_double(greater_double(height, y.low), y.high);
      uint64_t face = patch_height(r, height + 0.5) << FACE_HEIGHT_SHIFT | t->face;
      span.middle_face = is_at_middle ? face : 0;
      span.level_face = t->face & FACE_IS_LEVEL ? high << FACE_REACH_SHIFT | face : 0;
    }
    add_raw_span(r, &heads[column - patch->columns.x0], span);
  }
}

static void rasterise_row(rasteriser *r, const raster_triangle *t, int32_t row) {
  raster_point part[5];
  uint32_t count = clip_to_row(t->corners, row + r->sliver, row + 1 - r->sliver, part);
  raster_range across = {part[0].x, part[0].x}, up = {part[0].y, part[0].y};
  for (uint32_t i = 1; i < count; i++) {
    across = widen_range(across, part[i].x);
    up = widen_range(up, part[i].y);
  }
  int64_t first = myr_whole_below(across.low + r->sliver + ROUNDING),
          last = myr_whole_below(across.high - r->sliver - ROUNDING);
  bool is_even = first == last || up.low == up.high; /* each column has all of its heights */
  first = first > r->patch->columns.x0 ? first : r->patch->columns.x0;
  last = last < r->patch->columns.x1 ? last : r->patch->columns.x1 - 1;
  if (first > last)
    return;
  size_t needed = (r->used + (size_t)(last - first) + 1) * sizeof(raw_span);
  if (needed > r->pool.size && !myr_buffer_extend(&r->pool, needed))
    return;
  if (is_even)
    for (int64_t x = first; x <= last; x++)
      r->ranges[x - first + 1] = up;
  else
    trace_part(r->ranges, first, last, part, count);
  add_row_spans(r, t, row, first, last);
}

/* Gives whether the triangle goes on past row `end`. */
static bool rasterise_rows(rasteriser *r, uint32_t number, int32_t start, int32_t end) {
  raster_triangle t = set_up_triangle(r, number);
  if (r->patch->is_navmesh && !t.faces_up)
    return false;
  int32_t first = (int32_t)myr_whole_below(t.corners[0].z + r->sliver + ROUNDING),
          last = (int32_t)myr_whole_below(t.corners[2].z - r->sliver - ROUNDING);
  for (int32_t row = myr_max_i32(first, start); row <= last && row < end; row++)
    rasterise_row(r, &t, row);
  return last >= end;
}

static myr_top top_from_face(uint64_t face) {
  return (myr_top){.surface = {(uint16_t)(face >> FACE_HEIGHT_SHIFT), (int8_t)(face >> 8 & 0xff),
                               (int8_t)(face & 0xff)},
                   .material = (uint8_t)(face >> 16)};
}

/* A span's faces include those of the spans below it, so what lies just over a floor is a step. */
static myr_top top_of_span(const rasteriser *r, const raw_span *span) {
  const myr_baker *b = r->baker;
  bool is_level =
      span->level_face && (span->level_face >> FACE_REACH_SHIFT) + b->step >= span->high;
  myr_top top = top_from_face(span->middle_face);
  uint32_t below = (uint32_t)(span->high - top.surface.height);
  bool is_at_middle = span->middle_face && (below <= b->step || !span->has_break);
  if (span->middle_face && !is_at_middle) { /* the column's corner may be higher by the slope */
    float slope = fabsf((float)top.surface.slope_x) + fabsf((float)top.surface.slope_z);
    is_at_middle = (float)(below - b->step) * r->patch->height_unit <=
                   slope * r->patch->cell_size / (2 * MYR_SLOPE_UNITS);
  }
  if (!is_at_middle)
    top = top_from_face(is_level ? span->level_face : (uint64_t)span->high << FACE_HEIGHT_SHIFT);
  top.kind = is_level ? MYR_TOP_FLOOR : MYR_TOP_STEEP;
  top.has_break = span->has_break;
  return top;
}

/* Whether the gap between the spans `so_far` and the one `above` is inside a solid. A room cancels
 * a solid that it is cut out of, but not one that stands in it, whose top comes before its ceiling.
 */
static bool is_inside_solid(const raw_span *spans, const raw_span *so_far, uint32_t above) {
  if (!above || so_far->entered > 0 || !so_far->rooms || so_far->entered + so_far->rooms <= 0)
    return above && so_far->entered > 0;
  while (above && !spans[above].entered && !spans[above].rooms)
    above = spans[above].next;
  return above && spans[above].entered < 0 && !spans[above].rooms;
}

/* Gives how many solids the column has. The inside of a closed surface is filled. */
static uint32_t finish_column(const rasteriser *r, uint32_t head, myr_solid_span *solids,
                              myr_top *tops) {
  const raw_span *spans = (const raw_span *)(const void *)r->pool.bytes;
  raw_span so_far = {0};
  uint32_t count = 0;
  bool is_inside = false;
  for (uint32_t i = head; i; i = spans[i].next) {
    if (!is_inside)
      so_far.low = spans[i].low;
    merge_raw_spans(&so_far, &spans[i]);
    so_far.has_break = spans[i].has_break || so_far.middle_face != spans[i].middle_face;
    uint32_t above = spans[i].next;
    is_inside = is_inside_solid(spans, &so_far, above);
    if (is_inside)
      continue;
    myr_top top = top_of_span(r, &so_far);
    if (above && !r->patch->is_navmesh &&
        spans[above].low < top.surface.height + r->baker->headroom)
      top.kind = MYR_TOP_NONE;
    solids[count] = (myr_solid_span){so_far.low, so_far.high};
    tops[count++] = top;
  }
  return count;
}

static bool finish_band(rasteriser *r, uint32_t first_column, uint32_t columns) {
  myr_baker *b = r->baker;
  uint32_t *first = b->patch.first_solid + first_column;
  myr_solid_span *solids = myr_buffer_extend(&b->solids, r->used * sizeof *solids);
  myr_top *tops = myr_buffer_extend(&b->tops, r->used * sizeof *tops);
  if (r->pool.failed || !solids || !tops || r->used > INT32_MAX - first[0])
    return false;
  uint32_t count = 0;
  for (uint32_t i = 0; i < columns; i++) {
    if (r->heads[i])
      count += finish_column(r, r->heads[i], solids + count, tops + count);
    first[i + 1] = first[0] + count;
  }
  b->solids.size = first[columns] * sizeof *solids;
  b->tops.size = first[columns] * sizeof *tops;
  memset(r->heads, 0, columns * sizeof *r->heads);
  r->used = 1;
  r->spare = 0;
  return true;
}

/* `waiting` lists the triangles of each band through `next`, both counting from 1. */
static bool rasterise_bands(rasteriser *r, uint32_t *waiting, uint32_t *next) {
  const myr_level *patch = r->patch;
  for (uint32_t i = r->baker->def.triangle_count; i--;) {
    myr_columns reach = myr_columns_shared(
        myr_columns_round(myr_mesh_box(&r->baker->def, i), patch->cell_size), patch->columns);
    if (myr_columns_are_empty(reach))
      continue;
    uint32_t *head = &waiting[(uint32_t)(reach.z0 - patch->columns.z0) / BAND_ROWS];
    next[i] = *head;
    *head = i + 1;
  }
  for (uint32_t z = 0; z < patch->depth; z += BAND_ROWS, waiting++) {
    uint32_t rows = myr_min_u32(BAND_ROWS, patch->depth - z);
    int32_t start = patch->columns.z0 + (int32_t)z;
    while (waiting[0]) {
      uint32_t i = waiting[0] - 1;
      waiting[0] = next[i];
      if (!rasterise_rows(r, i, start, start + (int32_t)rows))
        continue;
      next[i] = waiting[1];
      waiting[1] = i + 1;
    }
    if (!finish_band(r, z * patch->width, rows * patch->width))
      return false;
  }
  return true;
}

bool myr_rasterise(myr_baker *baker) {
  myr_level *patch = &baker->patch;
  rasteriser r = {.baker = baker,
                  .patch = patch,
                  .subcells_a_metre = SUBCELLS / patch->cell_size,
                  .units_a_metre = 1.0 / patch->height_unit,
                  .sliver = patch->is_navmesh ? NAVMESH_SLIVER : 0,
                  .least_up = patch->is_navmesh ? 0 : myr_direction(patch->max_slope).x - 1e-4F,
                  .merged_gap = patch->is_navmesh ? patch->climb : 0,
                  .pool = myr_buffer_make(&baker->def.allocator),
                  .used = 1};
  r.heads = MYR_TAKE(&baker->arena, uint32_t, patch->width * BAND_ROWS);
  r.ranges = MYR_TAKE(&baker->arena, raster_range, patch->width + 2);
  uint32_t *waiting = MYR_TAKE(&baker->arena, uint32_t, patch->depth / BAND_ROWS + 2);
  uint32_t *next = MYR_TAKE(&baker->arena, uint32_t, baker->def.triangle_count);
  patch->first_solid = MYR_TAKE(&baker->arena, uint32_t, myr_level_column_count(patch) + 1);
  bool is_done = !baker->arena.failed && rasterise_bands(&r, waiting, next);
  patch->solids = (myr_solid_span *)(void *)baker->solids.bytes;
  myr_buffer_free(&r.pool);
  return is_done;
}
