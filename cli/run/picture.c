/* Drawing a world: the map, its members coloured by state, and a legend. */
#include "cli/run/plan.h"
#include "cli/run/run.h"
#include "view/floors.h"
#include "view/ground.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* In pixels. */
enum { MARGIN = 16, MAP_SIDE = 1100, LEGEND_WIDTH = 300, LEAST_HEIGHT = 480, LINE = 26 };
enum { BACKGROUND = 0xffffff, INK = 0x1b1e23, FAINT = 0x6b7280 };
enum { LINK = 0xc2189b, SHUT_LINK = 0x9aa0aa, OPEN_DOOR = 0x7fd49a, SHUT_DOOR = 0xd9660b };
enum { PLACE = 0xb9a6dd };

enum { MOST_LINES = 150 }; /* of the legend, that the picture grows to hold */

static const colour palette[] = {0x2f6fdf, 0xf5a400, 0x9140d0, 0xe02b2b, 0x1fa34a, 0x12b5c4,
                                 0xf06eb4, 0x8a5a2b, 0x9bbb1c, 0x16336e, 0xff6a13, 0x7f8c99};

/* States take these in order, carrying on from one population to the next. After the palette come
 * hues a golden angle apart, dark and pale by turns. */
static colour colour_of(uint32_t index) {
  if (index < COUNT_OF(palette))
    return palette[index];
  float middle = index % 2 ? 185 : 70;
  colour paint = 0;
  for (int channel = 0; channel < 3; channel++)
    paint = paint << 8 |
            (colour)(middle + 68 * cosf((float)index * 2.39996F + (float)channel * 2.0944F));
  return paint;
}

/* Which states of a population are in the legend, and their colours. */
typedef struct key {
  bool skips_empty;
  uint32_t taken; /* colours, by this population and those before it */
  const uint32_t *counts;
  colour paints[MAX_LABELS];
} key;

static bool is_listed(const key *k, uint32_t label) {
  return k->counts[label] || !k->skips_empty;
}

static void take_colours(key *k, const group *g) {
  k->counts = count_labels(g);
  for (uint32_t label = 0; label_name(g, label); label++)
    if (is_listed(k, label))
      k->paints[label] = colour_of(k->taken++);
}

/* Leaves out the states that nobody is in, if the palette is too short for all. Returns the number
 * of lines. */
static uint32_t plan_key(key *k, myr_world *world) {
  uint32_t states = 0, occupied = 0, populations = 0;
  group g;
  for (uint32_t i = 0; get_group(world, i, &g); i++) {
    const uint32_t *counts = count_labels(&g);
    populations += !g.info.is_actor;
    for (uint32_t label = 0; !g.info.is_actor && label_name(&g, label); label++, states++)
      occupied += counts[label] != 0;
  }
  k->skips_empty = states > COUNT_OF(palette);
  k->taken = 0;
  return (k->skips_empty ? occupied : states) + (populations * 3 + 1) / 2;
}

typedef struct view {
  canvas canvas;
  plan plan;
  myr_area bounds;
  float scale;       /* pixels a metre */
  int width, height; /* of the map */
} view;

static void draw_map(view *v, const myr_terrain *terrain) {
  enum { SAMPLES = 3 }; /* each way, so that walls thinner than a pixel still show */
  float cells_a_pixel = 1 / (v->scale * myr_terrain_cell_size(terrain));
  int32_t last_column = -1, last_row = -1;
  colour paint = 0;
  for (int y = 0; y < v->height; y++)
    for (int x = 0; x < v->width; x++)
      for (int down = 0, taken = 0; down < SAMPLES; down++)
        for (int across = 0; across < SAMPLES; across++) {
          int32_t column = (int32_t)(((float)x + ((float)across + 0.5F) / SAMPLES) * cells_a_pixel);
          int32_t row = (int32_t)(((float)y + ((float)down + 0.5F) / SAMPLES) * cells_a_pixel);
          if (column != last_column || row != last_row)
            paint = colour_of_column(&v->plan, last_column = column, last_row = row);
          blend_pixel(&v->canvas, MARGIN + x, MARGIN + y, paint, 1 / (float)++taken);
        }
}

static myr_vec2 pixel_of(const view *v, myr_vec3 point) {
  return (myr_vec2){MARGIN + (point.x - v->bounds.x0) * v->scale,
                    MARGIN + (point.z - v->bounds.z0) * v->scale};
}

static bool is_in_view(const view *v, myr_vec3 point) {
  return myr_view_cover(v->plan.terrain, point, v->plan.ceiling) == MYR_IN_VIEW;
}

/* Only where a floor that is drawn lies in its box. */
static void draw_door(view *v, const myr_door_def *door, colour paint) {
  const myr_terrain *terrain = v->plan.terrain;
  const float slack = 0.03F; /* metres, for the rounding of a level's heights */
  float cell = v->scale * myr_terrain_cell_size(terrain); /* pixels */
  myr_vec2 low = pixel_of(v, door->low), high = pixel_of(v, door->high);
  int left = (int)myr_clamp(low.x - MARGIN, 0, (float)v->width),
      top = (int)myr_clamp(low.z - MARGIN, 0, (float)v->height);
  for (int y = top; y < v->height && (y == top || (float)(y + MARGIN) < high.z); y++)
    for (int x = left; x < v->width && (x == left || (float)(x + MARGIN) < high.x); x++) {
      myr_column_top floor =
          myr_view_column_top(terrain, (int32_t)(((float)x + 0.5F) / cell),
                              (int32_t)(((float)y + 0.5F) / cell), v->plan.ceiling);
      if (!myr_terrain_level(terrain) || (floor.has_floor && floor.height >= door->low.y - slack &&
                                          floor.height <= door->high.y + slack))
        blend_pixel(&v->canvas, MARGIN + x, MARGIN + y, paint, 1);
    }
}

/* A dot at each end, or an arrowhead at the far one if it is one-way. */
static void draw_link(canvas *c, myr_vec2 from, myr_vec2 to, bool is_two_way, colour paint) {
  float angle = atan2f(to.z - from.z, to.x - from.x);
  if (!is_two_way && myr_distance(from, to) < 14) /* a drop has hardly any length from above */
    to = (myr_vec2){from.x + cosf(angle) * 14, from.z + sinf(angle) * 14};
  for (int pass = 0; pass < 2; pass++) {
    float halo = pass ? 0 : 2;
    colour own = pass ? paint : BACKGROUND;
    draw_line(c, from.x, from.z, to.x, to.z, 2 + halo, own);
    fill_disc(c, from.x, from.z, 3.5F + halo / 2, own);
    if (is_two_way)
      fill_disc(c, to.x, to.z, 3.5F + halo / 2, own);
    for (int side = -1; !is_two_way && side <= 1; side += 2)
      draw_line(c, to.x, to.z, to.x - cosf(angle + (float)side * 0.55F) * 9,
                to.z - sinf(angle + (float)side * 0.55F) * 9, 2 + halo, own);
  }
}

static void draw_doors(view *v) {
  const myr_terrain *terrain = v->plan.terrain;
  for (uint32_t i = 0; myr_terrain_door(terrain, i); i++)
    draw_door(v, myr_terrain_door(terrain, i),
              myr_terrain_is_door_open(terrain, i) ? OPEN_DOOR : SHUT_DOOR);
}

static void draw_links(view *v) {
  const myr_terrain *terrain = v->plan.terrain;
  const myr_link_def *link;
  for (uint32_t i = 0; (link = myr_terrain_link(terrain, i)); i++) {
    myr_vec3 from = myr_view_on_floor(terrain, link->from),
             to = myr_view_on_floor(terrain, link->to);
    if (is_in_view(v, from) || is_in_view(v, to))
      draw_link(&v->canvas, pixel_of(v, from), pixel_of(v, to), link->two_way,
                myr_terrain_is_link_open(terrain, i) ? LINK : SHUT_LINK);
  }
}

/* A square, which shows round whoever stands on it. */
static void draw_place(canvas *c, myr_vec2 at, float half) {
  int side = (int)(half * 2), x = (int)(at.x - half), y = (int)(at.z - half);
  fill_rectangle(c, x, y, side, side, PLACE);
}

static uint32_t draw_places(view *v, const myr_world *world) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < myr_world_place_count(world); i++) {
    myr_place_def place;
    if (!myr_world_place(world, i, &place, sizeof place))
      continue;
    myr_vec2 at = pixel_of(v, place.position);
    count++;
    if (at.x >= MARGIN && at.z >= MARGIN && at.x <= (float)(MARGIN + v->width) &&
        at.z <= (float)(MARGIN + v->height) &&
        is_in_view(v, myr_view_on_floor(v->plan.terrain, place.position)))
      draw_place(&v->canvas, at, fmaxf(v->scale * 0.45F, 1.5F));
  }
  return count;
}

static void draw_actor(canvas *c, float x, float y, float radius) {
  fill_disc(c, x, y, radius + 2, BACKGROUND);
  fill_disc(c, x, y, radius, INK);
  fill_disc(c, x, y, radius * 0.45F, BACKGROUND);
}

static void draw_group(view *v, const group *g, const key *k) {
  const myr_members *m = g->members;
  float least = m->count > 20000 ? 0.55F : m->count > 4000 ? 1.5F : 2.5F; /* pixels, to be seen */
  for (uint32_t row = 0; row < m->count; row++) {
    float x = MARGIN + (m->x[row] - v->bounds.x0) * v->scale, radius = m->radius[row] * v->scale;
    float y = MARGIN + (m->z[row] - v->bounds.z0) * v->scale;
    myr_vec3 position = {m->x[row], m->y[row], m->z[row]};
    if (x < MARGIN || y < MARGIN || x > (float)(MARGIN + v->width) ||
        y > (float)(MARGIN + v->height) || !is_in_view(v, position))
      continue;
    if (g->info.is_actor)
      draw_actor(&v->canvas, x, y, fmaxf(radius, 6));
    else
      fill_disc(&v->canvas, x, y, fmaxf(radius, least), k->paints[label_of(g, row)]);
  }
}

typedef struct legend {
  canvas *canvas;
  int x, y;
  uint32_t left_out; /* lines that did not fit */
} legend;

/* False if there is no room. Otherwise the line's marker, if `indented`, goes at (x, y - LINE). */
static bool add_line(legend *l, const char *name, bool indented, uint32_t count) {
  if (l->y + LINE * 4 > l->canvas->height) {
    l->left_out++;
    return false;
  }
  char number[16];
  int digits = snprintf(number, sizeof number, "%u", count), indent = indented ? 2 : 0;
  int letters = LEGEND_WIDTH / LETTER_STEP - 1;
  draw_text(l->canvas, l->x + indent * LETTER_STEP, l->y, name, letters - digits - indent - 1, INK);
  draw_text(l->canvas, l->x + (letters - digits) * LETTER_STEP, l->y, number, digits, FAINT);
  l->y += LINE;
  return true;
}

static void list_states(legend *l, const group *g, const key *k) {
  add_line(l, g->info.name, false, g->info.live);
  for (uint32_t label = 0; label_name(g, label); label++)
    if (is_listed(k, label) &&
        add_line(l, g->info.program ? label_name(g, label) : "no brain", true, k->counts[label]))
      fill_disc(l->canvas, (float)l->x + 8, (float)(l->y - LINE) + 8, 7, k->paints[label]);
  l->y += LINE / 2;
}

/* Three lines: which floors are drawn, and the shades of their heights. */
static void list_heights(legend *l, const plan *p) {
  enum { WIDTH = LEGEND_WIDTH - LETTER_STEP };
  char text[64] = "floors from above";
  if (p->ceiling < FLT_MAX)
    snprintf(text, sizeof text, "floors up to %g m", p->ceiling);
  draw_text(l->canvas, l->x, l->y, text, 24, INK);
  for (int x = 0; x < WIDTH; x++)
    fill_rectangle(l->canvas, l->x + x, l->y + LINE, 1, TEXT_HEIGHT,
                   colour_of_height(p, p->low + (p->high - p->low) * (float)x / WIDTH));
  snprintf(text, sizeof text, "%.1f m", p->low);
  draw_text(l->canvas, l->x, l->y + LINE * 2, text, 12, FAINT);
  int letters = snprintf(text, sizeof text, "%.1f m", p->high);
  draw_text(l->canvas, l->x + WIDTH - letters * LETTER_STEP, l->y + LINE * 2, text, 12, FAINT);
  l->y += LINE * 7 / 2;
}

static void list_links(legend *l, const myr_terrain *terrain) {
  static const char *const names[] = {"shut links", "links", "shut doors", "open doors"};
  static const colour paints[] = {SHUT_LINK, LINK, SHUT_DOOR, OPEN_DOOR};
  uint32_t counts[COUNT_OF(names)] = {0};
  for (uint32_t i = 0; myr_terrain_link(terrain, i); i++)
    counts[myr_terrain_is_link_open(terrain, i)]++;
  for (uint32_t i = 0; myr_terrain_door(terrain, i); i++)
    counts[2 + myr_terrain_is_door_open(terrain, i)]++;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (counts[i] && add_line(l, names[i], true, counts[i]))
      fill_rectangle(l->canvas, l->x + 1, l->y - LINE + (i < 2 ? 6 : 1), 14, i < 2 ? 3 : 14,
                     paints[i]);
}

static void draw_footer(const view *v, const legend *l, const myr_world *world) {
  char text[64];
  int y = v->canvas.height - MARGIN - TEXT_HEIGHT;
  snprintf(text, sizeof text, "tick %" PRIu64 ", %.1f s", myr_world_tick_count(world),
           myr_world_seconds(world));
  draw_text(l->canvas, l->x, y - LINE, text, 24, FAINT);
  snprintf(text, sizeof text, "and %u more lines", l->left_out);
  if (l->left_out)
    draw_text(l->canvas, l->x, y - LINE * 2, text, 24, FAINT);
  float metres = powf(10, floorf(log10f(160 / v->scale))); /* a scale bar of a round length */
  metres *= metres * 5 * v->scale <= 160 ? 5.0F : metres * 2 * v->scale <= 160 ? 2.0F : 1.0F;
  int length = (int)lroundf(metres * v->scale);
  fill_rectangle(l->canvas, l->x, y + 6, length, 4, FAINT);
  snprintf(text, sizeof text, "%g m", metres);
  draw_text(l->canvas, l->x + length + LETTER_STEP, y, text, 12, FAINT);
}

static void draw_world(view *v, myr_world *world, key *k) {
  legend l = {&v->canvas, MARGIN * 2 + v->width, MARGIN, 0};
  group g;
  uint32_t actors = 0;
  draw_map(v, v->plan.terrain);
  draw_doors(v);
  uint32_t places = draw_places(v, world);
  if (myr_terrain_level(v->plan.terrain))
    list_heights(&l, &v->plan);
  for (uint32_t i = 0; get_group(world, i, &g); i++)
    if (!g.info.is_actor) {
      take_colours(k, &g);
      draw_group(v, &g, k);
      list_states(&l, &g, k);
    }
  for (uint32_t i = 0; get_group(world, i, &g); i++)
    if (g.info.is_actor) {
      draw_group(v, &g, k);
      actors += g.info.live;
    }
  if (actors && add_line(&l, "actors", true, actors))
    draw_actor(&v->canvas, (float)l.x + 8, (float)(l.y - LINE) + 8, 7);
  if (places && add_line(&l, "places", true, places))
    draw_place(&v->canvas, (myr_vec2){(float)l.x + 8, (float)(l.y - LINE) + 8}, 7);
  draw_links(v);
  list_links(&l, v->plan.terrain);
  draw_footer(v, &l, world);
}

/* At most: for actors, places and the footer, then heights, links and doors. */
static uint32_t count_other_lines(const myr_terrain *terrain) {
  return 6U + (myr_terrain_level(terrain) ? 4U : 0) + (myr_terrain_link(terrain, 0) ? 2U : 0) +
         (myr_terrain_door(terrain, 0) ? 2U : 0);
}

bool write_picture(FILE *file, myr_world *world, float ceiling) {
  const myr_terrain *terrain = myr_world_terrain(world);
  float columns = (float)myr_terrain_width(terrain), rows = (float)myr_terrain_depth(terrain);
  float cell = MAP_SIDE / fmaxf(columns, rows);
  cell = cell >= 1 ? floorf(cell) : cell; /* whole pixels keep the cells square and sharp */
  view v = {.plan = make_plan(terrain, ceiling),
            .bounds = myr_terrain_bounds(terrain),
            .scale = cell / myr_terrain_cell_size(terrain),
            .width = (int)ceilf(columns * cell),
            .height = (int)ceilf(rows * cell)};
  v.canvas.width = v.width + MARGIN * 2 + LEGEND_WIDTH;
  static key k; /* too large for the stack */
  uint32_t lines = plan_key(&k, world) + count_other_lines(terrain);
  int height = LINE * (int)(lines < MOST_LINES ? lines : MOST_LINES);
  height = height > LEAST_HEIGHT ? height : LEAST_HEIGHT;
  v.canvas.height = (v.height > height ? v.height : height) + MARGIN * 2;
  v.canvas.pixels = calloc((size_t)v.canvas.width * (size_t)v.canvas.height, 3);
  if (!v.canvas.pixels)
    return !complain("out of memory for the picture");
  fill_rectangle(&v.canvas, 0, 0, v.canvas.width, v.canvas.height, BACKGROUND);
  draw_world(&v, world, &k);
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)v.canvas.width,
                     .height = (png_uint_32)v.canvas.height,
                     .format = PNG_FORMAT_RGB};
  bool written = png_image_write_to_stdio(&image, file, 0, v.canvas.pixels, 0, NULL);
  if (!written)
    complain("cannot write the picture: %s", image.message);
  free(v.canvas.pixels);
  return written;
}
