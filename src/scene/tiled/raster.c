/* Turning outlines into cells. A shape blocks each cell whose middle it covers. Where it passes
 * between the middles of two neighbours and covers neither, it leaves a seam, and one of the two
 * must end up as a wall. So no step from a cell to the next crosses a shape, however thin. */
#include "base/maths.h"
#include "scene/tiled/painter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A cell's middle is taken a hair right of and above the true one. An edge on a half tile then has
 * it clearly to one side, and a tile that overhangs by half a cell does not take that cell. */
#define MIDDLE_X (0.5 + 1.0 / 4096)
#define MIDDLE_Y (0.5 - 1.0 / 5793)
#define TOUCHING 0.001 /* of a cell */

enum { WORK_OF_CROSSING = 128, WORK_OF_POINT = 16, WORK_OF_MARK = 8 };

/* Of an edge and a line through the middles of a row or a column. Middles are whole numbers. */
typedef struct crossing {
  double along;
  int32_t line;
} crossing;

/* The cells that can matter, with both ends included. */
typedef struct window {
  double low[2], high[2];
} window;

myr_status myr_tiled_charge(myr_tiled_painter *p, uint64_t work) {
  p->work += work;
  if (p->work <= p->work_limit)
    return MYR_OK;
  return myr_reject(&p->map->in, p->current,
                    "the map's shapes and oversized tiles are too many or too large: they pass the "
                    "limit of %llu steps of work",
                    (unsigned long long)p->work_limit);
}

static window window_for(const myr_tiled_map *map, bool is_stamp) {
  double right = map->width - 1.0, bottom = map->height - 1.0;
  return (window){{is_stamp ? -right : 0, is_stamp ? -bottom : 0}, {right, bottom}};
}

static double coordinate(myr_tiled_point point, uint32_t axis) {
  return axis ? point.y : point.x;
}

static int compare_crossings(const void *left, const void *right) {
  const crossing *a = left, *b = right;
  if (a->line != b->line)
    return a->line < b->line ? -1 : 1;
  return a->along < b->along ? -1 : a->along > b->along;
}

/* With the lines that run along `axis`. */
static myr_status add_crossings(myr_tiled_painter *p, const window *w, uint32_t axis,
                                myr_tiled_point a, myr_tiled_point b) {
  double from = coordinate(a, !axis), to = coordinate(b, !axis);
  double first = fmax(ceil(fmin(from, to)), w->low[!axis]);
  double last = fmin(ceil(fmax(from, to)) - 1, w->high[!axis]);
  if (first > last)
    return MYR_OK;
  size_t count = (size_t)(last - first) + 1;
  MYR_TRY(myr_tiled_charge(p, count * WORK_OF_CROSSING));
  crossing *out = myr_buffer_extend(&p->crossings, count * sizeof *out);
  if (!out)
    return myr_tiled_no_memory(p->map);
  double start = coordinate(a, axis), span = coordinate(b, axis) - start;
  for (int32_t line = (int32_t)first; line <= (int32_t)last; line++)
    *out++ = (crossing){start + span * ((line - from) / (to - from)), line};
  return MYR_OK;
}

static void add_mark(myr_tiled_painter *p, uint32_t axis, double along, int32_t line, double length,
                     uint32_t seams) {
  myr_tiled_mark mark = {axis ? line : (int32_t)along, axis ? (int32_t)along : line,
                         (uint16_t)length, (uint8_t)seams};
  myr_buffer_add(&p->marks, &mark, sizeof mark);
}

/* The shape holds the line from `start` to `end`. Rows find the covered cells, so columns need look
 * only for seams. */
static void add_span(myr_tiled_painter *p, const window *w, uint32_t axis, int32_t line,
                     double start, double end) {
  double first = ceil(start), last = floor(end);
  if (first <= last) {
    first = fmax(first, w->low[axis]);
    last = fmin(last, w->high[axis]);
    if (first <= last && (!axis || start == end))
      add_mark(p, axis, first, line, last - first + 1, 0);
  } else if (last >= w->low[axis] && first <= w->high[axis]) {
    double border = last + 0.5;
    bool is_before = (start + end) / 2 < border - TOUCHING;
    bool is_firm = end < border - TOUCHING || start > border + TOUCHING;
    uint32_t side = (uint32_t)(is_before ? MYR_SEAM_RIGHT : MYR_SEAM_LEFT) << 2 * axis;
    add_mark(p, axis, is_before ? last : first, line, 1,
             side | (is_firm ? side << MYR_SEAM_FIRM_SHIFT : 0));
  }
}

static myr_status scan(myr_tiled_painter *p, const window *w, uint32_t axis, bool is_line) {
  const myr_tiled_point *points = (void *)p->points.bytes;
  size_t count = p->points.size / sizeof *points;
  p->crossings.size = 0;
  for (size_t i = is_line; i < count; i++)
    MYR_TRY(add_crossings(p, w, axis, points[i ? i - 1 : count - 1], points[i]));
  crossing *all = (void *)p->crossings.bytes;
  count = p->crossings.size / sizeof *all;
  if (count && !is_line)
    qsort(all, count, sizeof *all, compare_crossings);
  for (size_t i = 0, width = !is_line; i + width < count; i += width + 1)
    add_span(p, w, axis, all[i].line, all[i].along, all[i + width].along);
  return p->marks.failed ? myr_tiled_no_memory(p->map) : MYR_OK;
}

myr_status myr_tiled_rasterise(myr_tiled_painter *p, bool is_line, bool is_stamp) {
  const myr_tiled_map *map = p->map;
  myr_tiled_point *points = (void *)p->points.bytes;
  size_t count = p->points.size / sizeof *points;
  MYR_TRY(myr_tiled_charge(p, count * WORK_OF_POINT));
  for (size_t i = 0; i < count; i++) {
    myr_tiled_point at = myr_tiled_to_tiles(map, points[i]);
    points[i] = (myr_tiled_point){at.x - (is_stamp ? 0 : map->left) - MIDDLE_X,
                                  at.y - (is_stamp ? 0 : map->top) - MIDDLE_Y};
  }
  window w = window_for(map, is_stamp);
  MYR_TRY(scan(p, &w, 0, is_line));
  return scan(p, &w, 1, is_line);
}

myr_status myr_tiled_mark_box(myr_tiled_painter *p, myr_tiled_point a, myr_tiled_point b) {
  window w = window_for(p->map, true);
  for (uint32_t axis = 0; axis < 2; axis++) {
    double low = fmin(coordinate(a, axis), coordinate(b, axis));
    double high = fmax(coordinate(a, axis), coordinate(b, axis));
    double middle = axis ? MIDDLE_Y : MIDDLE_X;
    double first = ceil(low - middle), last = floor(high - middle);
    if (first > last)
      first = last = floor((low + high) / 2);
    w.low[axis] = fmax(w.low[axis], first);
    w.high[axis] = fmin(w.high[axis], last);
    if (w.low[axis] > w.high[axis])
      return MYR_OK;
  }
  MYR_TRY(myr_tiled_charge(p, (uint64_t)(w.high[1] - w.low[1] + 1) * WORK_OF_MARK));
  for (int32_t y = (int32_t)w.low[1]; y <= (int32_t)w.high[1]; y++)
    add_mark(p, 0, w.low[0], y, w.high[0] - w.low[0] + 1, 0);
  return p->marks.failed ? myr_tiled_no_memory(p->map) : MYR_OK;
}

myr_status myr_tiled_paint_marks(myr_tiled_painter *p, const myr_tiled_mark *marks, size_t count,
                                 int32_t x, int32_t y, myr_material material) {
  myr_tiled_map *map = p->map;
  MYR_TRY(myr_tiled_charge(p, count * WORK_OF_MARK));
  for (size_t i = 0; i < count; i++) {
    const myr_tiled_mark *mark = &marks[i];
    int32_t row = mark->y + y, first = myr_max_i32(mark->x + x, 0);
    int32_t end = myr_min_i32(mark->x + x + mark->length, (int32_t)map->width);
    if (row < 0 || row >= (int32_t)map->height || first >= end)
      continue;
    size_t at = (size_t)row * map->width + (size_t)first, length = (size_t)(end - first);
    if (mark->seams) {
      if (!p->seams &&
          !(p->seams = MYR_TAKE(map->arena, myr_tiled_seams, (size_t)map->width * map->height)))
        return myr_tiled_no_memory(map);
      p->seams[at] = (myr_tiled_seams){p->seams[at].sides | mark->seams, (uint8_t)material};
      continue;
    }
    MYR_TRY(myr_tiled_charge(p, length));
    memset(p->cells + at, (int)material, length);
    memset(map->cell_flags + at, MYR_TILED_DRAWN | MYR_TILED_IMPLIED, length);
    if (p->seams)
      memset(p->seams + at, 0, length * sizeof *p->seams);
  }
  return MYR_OK;
}

/* A side's number is the place of its bit, so `side ^ 1` is the opposite one. */
static bool find_open_neighbour(const myr_tiled_painter *p, size_t cell, uint32_t side,
                                size_t *neighbour) {
  size_t width = p->map->width, step = side < 2 ? 1 : width;
  size_t place = side < 2 ? cell % width : cell / width;
  *neighbour = side & 1 ? cell + step : cell - step;
  return place != (side & 1 ? (side < 2 ? width : p->map->height) - 1 : 0) &&
         !p->is_solid[p->cells[*neighbour]];
}

static bool is_shut_on(const myr_tiled_painter *p, size_t cell, uint32_t side) {
  size_t next;
  return !find_open_neighbour(p, cell, side, &next) || p->seams[cell].sides >> side & 1 ||
         p->seams[next].sides >> (side ^ 1) & 1;
}

/* A shape on the border of two cells may take either. It spares a passage that is one cell wide. */
bool myr_tiled_close_seams(myr_tiled_painter *p) {
  bool has_made_walls = false;
  for (size_t cell = 0, other; p->seams && cell < (size_t)p->map->width * p->map->height; cell++) {
    myr_tiled_seams seams = p->seams[cell];
    for (uint32_t side = 0; seams.sides && side < 4; side++) {
      if (!(seams.sides >> side & 1) || p->is_solid[p->cells[cell]] ||
          !find_open_neighbour(p, cell, side, &other))
        continue;
      bool moves = !(seams.sides >> MYR_SEAM_FIRM_SHIFT) && is_shut_on(p, cell, side ^ 1) &&
                   !is_shut_on(p, other, side);
      p->cells[moves ? other : cell] = seams.material;
      p->map->cell_flags[moves ? other : cell] |= MYR_TILED_IMPLIED;
      has_made_walls = true;
    }
  }
  return has_made_walls;
}
