/* Where Tiled draws things. */
#include "base/maths.h"
#include "scene/tiled/tiled.h"

#include <math.h>

static myr_tiled_point apply_to_step(const myr_tiled_transform *t, myr_tiled_point step) {
  return (myr_tiled_point){step.x * t->x.x + step.y * t->y.x, step.x * t->x.y + step.y * t->y.y};
}

myr_tiled_point myr_tiled_apply(const myr_tiled_transform *transform, myr_tiled_point point) {
  point = apply_to_step(transform, point);
  return (myr_tiled_point){point.x + transform->origin.x, point.y + transform->origin.y};
}

myr_tiled_transform myr_tiled_then(myr_tiled_transform first, myr_tiled_transform second) {
  return (myr_tiled_transform){apply_to_step(&second, first.x), apply_to_step(&second, first.y),
                               myr_tiled_apply(&second, first.origin)};
}

myr_tiled_transform myr_tiled_shift(double x, double y) {
  return (myr_tiled_transform){{1, 0}, {0, 1}, {x, y}};
}

/* Quarter turns are exact, so that a turned rectangle does not creep into the next cell. */
myr_tiled_transform myr_tiled_turn(double degrees) {
  double quarters = floor(degrees / 90), rest = degrees - quarters * 90;
  myr_vec2 turn = rest == 0 ? (myr_vec2){1, 0} : myr_direction((float)rest * (MYR_PI / 180));
  for (uint32_t i = (uint32_t)(int32_t)quarters % 4; i; i--)
    turn = (myr_vec2){-turn.z, turn.x};
  return (myr_tiled_transform){{turn.x, turn.z}, {-turn.z, turn.x}, {0, 0}};
}

/* On an isometric map, both of an object's coordinates count a tile's height for each tile. */
myr_tiled_transform myr_tiled_projection(myr_tiled_point grid) {
  if (grid.y == 0)
    return myr_tiled_shift(0, 0);
  double across = grid.x / grid.y / 2;
  return (myr_tiled_transform){{across, 0.5}, {-across, 0.5}, {0, 0}};
}

/* The image is flipped about its middle, across the diagonal first. That flip keeps the bottom left
 * corner in its place. The tileset's offset is scaled, and never flipped. */
myr_tiled_transform myr_tiled_fit(const myr_tiled_picture *picture, myr_tiled_point size) {
  const myr_tileset *set = picture->tileset;
  myr_tiled_point scale = {size.x / picture->size.x, size.y / picture->size.y};
  if (set->keeps_aspect)
    scale.x = scale.y = fmin(scale.x, scale.y);
  bool swaps = picture->flips & 1;
  double sign_y = picture->flips & 2 ? -1 : 1, sign_x = picture->flips & 4 ? -1 : 1;
  double slide = swaps ? (size.y - size.x) / 2 : 0;
  myr_tiled_transform flip = {
      {swaps ? 0 : sign_x * scale.x, swaps ? sign_y * scale.x : 0},
      {swaps ? sign_x * scale.y : 0, swaps ? 0 : sign_y * scale.y},
      {size.x / 2 + set->offset.x * scale.x + slide, size.y / 2 + set->offset.y * scale.y + slide}};
  return myr_tiled_then(myr_tiled_shift(-picture->size.x / 2, -picture->size.y / 2), flip);
}

myr_tiled_point myr_tiled_to_tiles(const myr_tiled_map *map, myr_tiled_point on_screen) {
  double x = on_screen.x / map->tile_size.x, y = on_screen.y / map->tile_size.y;
  return map->is_isometric ? (myr_tiled_point){y + x, y - x} : (myr_tiled_point){x, y};
}
