/* The ground in a picture: materials, and on a level the floors in view, shaded by height. */
#include "cli/run/plan.h"

#include "base/maths.h"
#include "view/floors.h"

enum { GROUND = 0xf2efe8, WALL = 0x3a3f47, DEEP = 0x5d7290, NOTHING = 0xffffff };

/* Dangerous ground is red and dear ground green, and a wall that can be broken is brown. */
static colour colour_of_material(const myr_material_def *m, myr_material index) {
  if (m->solid)
    return m->hit_points > 0 ? 0xa5713c : WALL;
  return m->danger > 0                 ? 0xf3b3a0
         : m->cost > 1 || m->speed < 1 ? 0xc5d6bd
         : index == MYR_GROUND         ? GROUND
                                       : 0xcfe0f2;
}

static colour mix_colours(colour a, colour b, float share) {
  colour mixed = 0;
  for (int shift = 0; shift < 24; shift += 8)
    mixed |= (colour)lroundf((float)(a >> shift & 0xff) * (1 - share) +
                             (float)(b >> shift & 0xff) * share)
             << shift;
  return mixed;
}

/* The shades span at least this many metres, so that a kerb does not look like a storey. */
#define LEAST_SPAN 4.0F

static colour shade(const plan *p, colour paint, float height) {
  return mix_colours(paint, DEEP, 0.5F * (p->high - height) / fmaxf(p->high - p->low, LEAST_SPAN));
}

colour colour_of_height(const plan *p, float height) {
  return shade(p, GROUND, height);
}

plan make_plan(const myr_terrain *terrain, float ceiling) {
  plan p = {terrain, ceiling, FLT_MAX, -FLT_MAX};
  int32_t rows = myr_terrain_level(terrain) ? (int32_t)myr_terrain_depth(terrain) : 0;
  for (int32_t row = 0; row < rows; row++)
    for (int32_t column = 0; column < (int32_t)myr_terrain_width(terrain); column++) {
      myr_column_top top = myr_view_column_top(terrain, column, row, ceiling);
      p.low = top.has_floor ? fminf(p.low, top.height) : p.low;
      p.high = top.has_floor ? fmaxf(p.high, top.height) : p.high;
    }
  return p.low <= p.high ? p : (plan){terrain, ceiling, 0, 0};
}

/* A floor is darkened at the foot of a higher one, which outlines bridges and storeys. */
static bool is_at_foot(const plan *p, int32_t column, int32_t row, float height) {
  float rise = myr_terrain_cell_size(p->terrain) * 2 + 0.5F;
  for (int32_t side = 0; myr_terrain_level(p->terrain) && side < 4; side++) {
    int32_t way = side & 1 ? 1 : -1;
    myr_column_top beside = myr_view_column_top(p->terrain, column + (side < 2 ? way : 0),
                                                row + (side < 2 ? 0 : way), p->ceiling);
    if (beside.has_floor && beside.height > height + rise)
      return true;
  }
  return false;
}

colour colour_of_column(const plan *p, int32_t column, int32_t row) {
  myr_column_top top = myr_view_column_top(p->terrain, column, row, p->ceiling);
  if (!top.has_floor)
    return top.has_solid || !myr_terrain_level(p->terrain) ? WALL : NOTHING;
  const myr_material_def *material = myr_terrain_material(p->terrain, top.material);
  colour paint = colour_of_material(material, top.material);
  if (material->solid)
    return paint;
  return is_at_foot(p, column, row, top.height) ? mix_colours(paint, WALL, 0.8F)
                                                : shade(p, paint, top.height);
}
