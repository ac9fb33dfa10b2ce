/* Which cells the shapes of a Tiled map block, against plain models. */
#include "tiled_maps.h"

#include "base/maths.h"

#include <math.h>

enum { SIDE = 12, MOST_CORNERS = 360 };

#define HEADER "<map orientation=`%s` width=`12` height=`12` tilewidth=`%d` tileheight=`16`>"
#define WALLS "<objectgroup>" SET("solid", "true")
#define SLACK 0.02 /* of a cell, for arcs and for edges that graze a middle */

typedef struct point {
  double x, y;
} point;

typedef struct outline {
  point corners[MOST_CORNERS]; /* in cells */
  int count;
  bool is_line;
} outline;

static uint64_t seed = 1;
static bool walls[SIDE][SIDE];

static int draw(int low, int high) {
  return low + (int)(next_random(&seed) % (uint32_t)(high - low + 1));
}

static void load(const char *map) {
  myr_terrain *terrain;
  myr_error error;
  write_file("m", map);
  if (myr_terrain_load_file("m", NULL, &terrain, &error) != MYR_OK)
    fail_msg("%s", error.message);
  for (int i = 0; i < SIDE * SIDE; i++)
    walls[i / SIDE][i % SIDE] = myr_terrain_cell(terrain, i % SIDE, i / SIDE) == MYR_WALL;
  myr_terrain_destroy(terrain);
}

static double side_of(point a, point b, point p) {
  return ((b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x)) /
         fmax(hypot(b.x - a.x, b.y - a.y), 1e-9);
}

static point before(const outline *o, int i) {
  return o->corners[(i + o->count - 1) % o->count];
}

static double distance_to(const outline *o, point p) {
  double least = INFINITY;
  for (int i = o->is_line; i < o->count; i++) {
    point a = before(o, i), way = {o->corners[i].x - a.x, o->corners[i].y - a.y};
    double t =
        ((p.x - a.x) * way.x + (p.y - a.y) * way.y) / (way.x * way.x + way.y * way.y + 1e-18);
    t = fmin(fmax(t, 0), 1);
    least = fmin(least, hypot(a.x + t * way.x - p.x, a.y + t * way.y - p.y));
  }
  return least;
}

static int count_crossings(const outline *o, point from, point to) {
  int count = 0;
  for (int i = o->is_line; i < o->count; i++) {
    point a = before(o, i), b = o->corners[i];
    count += (side_of(from, to, a) > 0) != (side_of(from, to, b) > 0) &&
             (side_of(a, b, from) > 0) != (side_of(a, b, to) > 0);
  }
  return count;
}

static bool holds(const outline *o, point p) {
  return !o->is_line && count_crossings(o, p, (point){1000.3, 717.1}) % 2;
}

/* Whether the step is cut, and still is when it is moved a little to either side. */
static bool cuts(const outline *o, point from, point way) {
  bool is_cut = true;
  for (int side = -1; side <= 1; side += 2) {
    point a = {from.x + SLACK * (side * way.y + way.x), from.y + SLACK * (side * way.x + way.y)};
    is_cut &= count_crossings(
                  o, a, (point){a.x + way.x * (1 - 2 * SLACK), a.y + way.y * (1 - 2 * SLACK)}) > 0;
  }
  return is_cut;
}

/* Gives the shape's element, and its corners in its own pixels. */
static const char *draw_shape(int kind, int width, int height, outline *o) {
  *o = (outline){{{0, 0}, {width, 0}, {width, height}, {0, height}}, 4, kind == 3};
  if (kind == 0)
    return "";
  if (kind == 1) {
    for (o->count = 0; o->count < MOST_CORNERS; o->count++)
      o->corners[o->count] = (point){width * (1 + cos(o->count * MYR_PI / 180.0)) / 2,
                                     height * (1 + sin(o->count * MYR_PI / 180.0)) / 2};
    return "<ellipse/>";
  }
  const char *points = "";
  o->count = draw(2, 6);
  for (int i = 0; i < o->count; i++) {
    int step = draw(0, 1) ? 8 : 1; /* so that many lie on cells' borders and middles */
    int x = draw(-80, 80) / step * step, y = draw(-80, 80) / step * step;
    o->corners[i] = (point){x, y};
    points = format("%s %g,%g", points, o->corners[i].x, o->corners[i].y);
  }
  return format("<%s points=`%s`/>", kind == 2 ? "polygon" : "polyline", points);
}

/* Objects turn on the screen, where an isometric cell is twice as wide as it is high. */
static point place(point p, int x, int y, int degrees, bool is_isometric) {
  double c = cos(degrees * MYR_PI / 180.0), s = sin(degrees * MYR_PI / 180.0);
  p = is_isometric ? (point){p.x - p.y, (p.x + p.y) / 2} : p;
  p = (point){p.x * c - p.y * s, p.x * s + p.y * c};
  p = is_isometric ? (point){p.y + p.x / 2, p.y - p.x / 2} : p;
  return (point){(p.x + x) / 16, (p.y + y) / 16};
}

TEST(shapes_block_what_they_cover_and_never_leak) {
  uint32_t covered = 0, thin = 0;
  for (int round = 0; round < 600; round++) {
    bool is_isometric = round % 3 == 0;
    int x = draw(-2, 24) * 8 + draw(0, 1) * draw(0, 7), y = draw(-2, 24) * 8;
    int width = draw(1, 100), height = draw(1, round % 5 ? 100 : 3);
    int degrees = draw(0, 1) ? draw(-360, 360) : 90 * draw(0, 3);
    outline o;
    const char *inside = draw_shape(round % 4, width, height, &o);
    const char *map = format(HEADER WALLS "<object x=`%d` y=`%d` width=`%d` height=`%d` "
                                          "rotation=`%d`>%s</object></objectgroup></map>",
                             is_isometric ? "isometric" : "orthogonal", is_isometric ? 32 : 16, x,
                             y, width, height, degrees, inside);
    load(map);
    for (int i = 0; i < o.count; i++)
      o.corners[i] = place(o.corners[i], x, y, degrees, is_isometric);
    for (int i = 0; i < SIDE * SIDE; i++) {
      int row = i / SIDE, column = i % SIDE;
      point middle = {column + 0.5, row + 0.5};
      double distance = distance_to(&o, middle);
      bool is_wall = walls[row][column], is_inside = holds(&o, middle);
      bool leaks =
          !is_wall && distance < 1 &&
          ((column + 1 < SIDE && !walls[row][column + 1] && cuts(&o, middle, (point){1, 0})) ||
           (row + 1 < SIDE && !walls[row + 1][column] && cuts(&o, middle, (point){0, 1})));
      if (leaks || (is_wall ? !is_inside && distance > sqrt(0.5) : is_inside && distance > SLACK))
        fail_msg("column %d, row %d of %s", column, row, map);
      covered += is_inside;
      thin += is_wall && !is_inside;
    }
  }
  assert_true(covered > 1000 && thin > 1000);
}

TEST(a_rectangle_drawn_roughly_takes_only_its_own_cells) {
  for (int round = 0; round < 200; round++) {
    int left = draw(0, 7), top = draw(0, 7), right = left + draw(1, 4), bottom = top + draw(1, 4);
    int x = left * 16 + draw(-7, 7), y = top * 16 + draw(-7, 7);
    int width = right * 16 + draw(-7, 7) - x, height = bottom * 16 + draw(-7, 7) - y;
    load(format(HEADER WALLS "<object x=`%d` y=`%d` width=`%d` height=`%d`/></objectgroup></map>",
                "orthogonal", 16, x, y, width, height));
    for (int i = 0; i < SIDE * SIDE; i++)
      assert_int_equal(walls[i / SIDE][i % SIDE], i % SIDE >= left && i % SIDE < right &&
                                                      i / SIDE >= top && i / SIDE < bottom);
  }
}

/* A tile of 3 by 2 cells, with a shape on each cell whose bit is set. */
static const char *tileset_of(int bits, int offset_x, int offset_y) {
  const char *shapes = "";
  for (int i = 0; i < 6; i++)
    if (bits >> i & 1)
      shapes = format("%s<object x=`%d` y=`%d` width=`16` height=`16`/>", shapes, i % 3 * 16,
                      i / 3 * 16);
  return format("<tileset firstgid=`1` tilewidth=`48` tileheight=`32`><tileoffset x=`%d` "
                "y=`%d`/><tile id=`0`><objectgroup>%s</objectgroup></tile></tileset>",
                offset_x * 16, offset_y * 16, shapes);
}

/* The picture's bottom left corner is at (6, 6), and an object may be turned about that. */
TEST(a_tiles_shapes_follow_its_flips_turns_and_offset) {
  for (int round = 0; round < 320; round++) {
    bool is_object = round % 2, wanted[SIDE][SIDE] = {0};
    uint32_t flips = (uint32_t)round / 2 % 8 & (is_object ? 6 : 7);
    int bits = draw(1, 63), dx = draw(-1, 1), dy = draw(-1, 1), turns = is_object ? draw(0, 3) : 0;
    int width = flips & 1 ? 2 : 3, height = 5 - width;
    const char *tileset = tileset_of(bits, dx, dy);
    const char *layer =
        is_object ? format(OBJECTS("<object gid=`%u` x=`96` y=`96` rotation=`%d`/>"),
                           flips << 29 | 1, turns * 90)
                  : format("<layer x=`6` y=`5` width=`1` height=`1`><data>%u</data></layer>",
                           flips << 29 | 1);
    load(format(HEADER "%s%s</map>", "orthogonal", 16, tileset, layer));
    for (int i = 0; i < 6; i++) {
      int x = flips & 1 ? i / 3 : i % 3, y = flips & 1 ? i % 3 : i / 3;
      point at = {(flips & 4 ? width - 1 - x : x) + dx + 0.5,
                  (flips & 2 ? height - 1 - y : y) + dy + 0.5 - height};
      for (int turn = 0; turn < turns; turn++)
        at = (point){-at.y, at.x};
      wanted[(int)(at.y + 6)][(int)(at.x + 6)] = bits >> i & 1;
    }
    assert_memory_equal(walls, wanted, sizeof walls);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {T(shapes_block_what_they_cover_and_never_leak),
                                     T(a_rectangle_drawn_roughly_takes_only_its_own_cells),
                                     T(a_tiles_shapes_follow_its_flips_turns_and_offset)};
  return cmocka_run_group_tests(tests, enter_folder, remove_folder) != 0;
}
