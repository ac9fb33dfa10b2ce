/* Drawing a world: the map, its members coloured by state, and a legend. */
#include "cli/run/canvas.h"
#include "cli/run/run.h"

#include <inttypes.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* In pixels. */
enum { MARGIN = 16, MAP_SIDE = 1100, LEGEND_WIDTH = 300, LEAST_HEIGHT = 480, LINE = 26 };
enum {
  BACKGROUND = 0xffffff,
  GROUND = 0xf2efe8,
  WALL = 0x3a3f47,
  INK = 0x1b1e23,
  FAINT = 0x6b7280
};

/* States take these in order, carrying on from one population to the next. */
static colour colour_of(uint32_t index) {
  static const colour palette[] = {0x2f6fdf, 0xf5a400, 0x9140d0, 0xe02b2b, 0x1fa34a, 0x12b5c4,
                                   0xf06eb4, 0x8a5a2b, 0x9bbb1c, 0x16336e, 0xff6a13, 0x7f8c99};
  return palette[index % COUNT_OF(palette)];
}

typedef struct view {
  canvas canvas;
  myr_area bounds;
  float scale;       /* pixels a metre */
  int width, height; /* of the map */
} view;

/* Dangerous ground is red and dear ground green, and a wall that can be broken is brown. */
static colour colour_of_material(const myr_material_def *m, myr_material index) {
  if (m->solid)
    return m->hit_points > 0 ? 0xa5713c : WALL;
  return m->danger > 0                 ? 0xf3b3a0
         : m->cost > 1 || m->speed < 1 ? 0xc5d6bd
         : index == MYR_GROUND         ? GROUND
                                       : 0xcfe0f2;
}

static void draw_map(view *v, const myr_terrain *terrain) {
  enum { SAMPLES = 3 }; /* each way, so that walls thinner than a pixel still show */
  float cells_a_pixel = 1 / (v->scale * myr_terrain_cell_size(terrain));
  for (int y = 0; y < v->height; y++)
    for (int x = 0; x < v->width; x++)
      for (int down = 0, taken = 0; down < SAMPLES; down++)
        for (int across = 0; across < SAMPLES; across++) {
          float column = ((float)x + ((float)across + 0.5F) / SAMPLES) * cells_a_pixel;
          float row = ((float)y + ((float)down + 0.5F) / SAMPLES) * cells_a_pixel;
          myr_material material = myr_terrain_cell(terrain, (int32_t)column, (int32_t)row);
          blend_pixel(&v->canvas, MARGIN + x, MARGIN + y,
                      colour_of_material(myr_terrain_material(terrain, material), material),
                      1 / (float)++taken);
        }
}

static void draw_actor(canvas *c, float x, float y, float radius) {
  fill_disc(c, x, y, radius + 2, BACKGROUND);
  fill_disc(c, x, y, radius, INK);
  fill_disc(c, x, y, radius * 0.45F, BACKGROUND);
}

static void draw_group(view *v, const group *g, uint32_t first_colour) {
  const myr_members *m = g->members;
  float least = m->count > 20000 ? 0.55F : m->count > 4000 ? 1.5F : 2.5F; /* pixels, to be seen */
  for (uint32_t row = 0; row < m->count; row++) {
    float x = MARGIN + (m->x[row] - v->bounds.x0) * v->scale, radius = m->radius[row] * v->scale;
    float y = MARGIN + (m->z[row] - v->bounds.z0) * v->scale;
    if (x < MARGIN || y < MARGIN || x > (float)(MARGIN + v->width) ||
        y > (float)(MARGIN + v->height))
      continue;
    if (g->info.is_actor)
      draw_actor(&v->canvas, x, y, fmaxf(radius, 6));
    else
      fill_disc(&v->canvas, x, y, fmaxf(radius, least), colour_of(first_colour + label_of(g, row)));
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

/* Returns the number of colours that it took. */
static uint32_t list_states(legend *l, const group *g, uint32_t first_colour) {
  const uint32_t *counts = count_labels(g);
  uint32_t label = 0;
  add_line(l, g->info.name, false, g->info.live);
  for (; label_name(g, label); label++)
    if (add_line(l, g->info.program ? label_name(g, label) : "no brain", true, counts[label]))
      fill_disc(l->canvas, (float)l->x + 8, (float)(l->y - LINE) + 8, 7,
                colour_of(first_colour + label));
  l->y += LINE / 2;
  return label;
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

static void draw_world(view *v, myr_world *world) {
  legend l = {&v->canvas, MARGIN * 2 + v->width, MARGIN, 0};
  group g;
  uint32_t colours = 0, actors = 0;
  draw_map(v, myr_world_terrain(world));
  for (uint32_t i = 0; get_group(world, i, &g); i++)
    if (!g.info.is_actor) {
      draw_group(v, &g, colours);
      colours += list_states(&l, &g, colours);
    }
  for (uint32_t i = 0; get_group(world, i, &g); i++)
    if (g.info.is_actor) {
      draw_group(v, &g, 0);
      actors += g.info.live;
    }
  if (actors && add_line(&l, "actors", true, actors))
    draw_actor(&v->canvas, (float)l.x + 8, (float)(l.y - LINE) + 8, 7);
  draw_footer(v, &l, world);
}

bool write_picture(FILE *file, myr_world *world) {
  const myr_terrain *terrain = myr_world_terrain(world);
  float columns = (float)myr_terrain_width(terrain), rows = (float)myr_terrain_depth(terrain);
  float cell = MAP_SIDE / fmaxf(columns, rows);
  cell = cell >= 1 ? floorf(cell) : cell; /* whole pixels keep the cells square and sharp */
  view v = {.bounds = myr_terrain_bounds(terrain),
            .scale = cell / myr_terrain_cell_size(terrain),
            .width = (int)ceilf(columns * cell),
            .height = (int)ceilf(rows * cell)};
  v.canvas.width = v.width + MARGIN * 2 + LEGEND_WIDTH;
  v.canvas.height = (v.height > LEAST_HEIGHT ? v.height : LEAST_HEIGHT) + MARGIN * 2;
  v.canvas.pixels = calloc((size_t)v.canvas.width * (size_t)v.canvas.height, 3);
  if (!v.canvas.pixels)
    return !complain("out of memory for the picture");
  fill_rectangle(&v.canvas, 0, 0, v.canvas.width, v.canvas.height, BACKGROUND);
  draw_world(&v, world);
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
