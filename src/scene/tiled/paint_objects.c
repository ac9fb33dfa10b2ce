/* Painting the walls of an object layer. Objects only ever block: none opens what is under it. */
#include "scene/tiled/painter.h"

#include <math.h>

/* Whether its layer makes it a wall. A door is not one. Nor is any other place that the scene uses,
 * if it merely lies in a solid group. */
static bool is_blocked_by_layer(const myr_tiled_painter *p, const myr_tiled_layer *layer,
                                const myr_json *place) {
  bool is_by_group =
      !layer->is_named && layer->group &&
      (layer->group->is_solid || myr_tiled_blocks(p, layer->group->surface.material));
  return (layer->is_solid || myr_tiled_blocks(p, layer->surface.material)) &&
         !(place && (place->number != 0 || is_by_group));
}

/* An object that is too small to meet any line between cells' middles takes the cell that it is in.
 */
static myr_status mark_outline(myr_tiled_painter *p, const myr_tiled_shape *shape) {
  myr_tiled_map *map = p->map;
  myr_tiled_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
  MYR_TRY(myr_tiled_outline(map, shape, &p->points));
  const myr_tiled_point *points = (void *)p->points.bytes;
  for (size_t i = 0; i < p->points.size / sizeof *points; i++) {
    myr_tiled_point at = myr_tiled_to_tiles(map, points[i]);
    low = (myr_tiled_point){fmin(low.x, at.x - map->left), fmin(low.y, at.y - map->top)};
    high = (myr_tiled_point){fmax(high.x, at.x - map->left), fmax(high.y, at.y - map->top)};
  }
  MYR_TRY(myr_tiled_rasterise(p, shape->type == MYR_TILED_POLYLINE, false));
  double extent = fmax(high.x - low.x, high.y - low.y);
  return !p->marks.size && extent > 0 && extent < 1 ? myr_tiled_mark_box(p, low, high) : MYR_OK;
}

static myr_status paint_shape(myr_tiled_painter *p, myr_tiled_layer *layer,
                              const myr_tiled_lineage *l, const myr_tiled_collider *collider,
                              myr_material material) {
  myr_tiled_shape shape;
  MYR_TRY(myr_tiled_read_shape(p->map, l, myr_tiled_grid(p->map), layer->offset, &shape));
  if (shape.type == MYR_TILED_POINT || shape.type == MYR_TILED_TEXT)
    return MYR_OK;
  p->marks.size = 0;
  MYR_TRY(collider ? myr_tiled_mark_collider(p, collider, shape.to_screen, false)
                   : mark_outline(p, &shape));
  layer->has_walls = true;
  p->has_own_walls |= !l->picture.tileset;
  return myr_tiled_paint_marks(p, (void *)p->marks.bytes, p->marks.size / sizeof(myr_tiled_mark), 0,
                               0, material);
}

static myr_status paint_object(myr_tiled_painter *p, myr_tiled_layer *layer, const myr_json *json) {
  myr_tiled_map *map = p->map;
  myr_tiled_lineage l;
  myr_tiled_collider *collider = NULL;
  p->current = json;
  MYR_TRY(myr_tiled_trace_lineage(map, json, &l));
  if (l.picture.tileset && !l.picture.is_known)
    myr_tiled_note_unknown(p, &l.picture);
  const myr_json *name = myr_tiled_inherited(&l, "name");
  const myr_json *place = myr_tiled_word(name) ? myr_json_get(&map->places, name->text) : NULL;
  myr_tiled_surface own = myr_tiled_read_surface(p, &l.properties);
  bool is_marker = myr_tiled_role_of(&l) != MYR_TILED_PLACE;
  bool is_exempt = is_marker || own.is_not_solid || myr_tiled_sounds_like_trigger(l.class_name);
  bool is_own = !is_marker && !(place && place->number != 0) && myr_tiled_blocks(p, own.material);
  bool blocks = is_own || (!is_exempt && is_blocked_by_layer(p, layer, place));
  if (l.failure && blocks)
    return myr_reject(&map->in, json, "cannot load the template of this wall: %s", l.failure);
  if (l.failure)
    myr_tiled_warn(map, l.failure, json, "whatever this object's template gives is left out: %s",
                   l.failure);
  if (blocks || !(is_exempt || place || layer->surface.is_not_solid))
    MYR_TRY(myr_tiled_find_collider(p, &l.picture, &collider));
  myr_material material = is_own ? own.material : layer->surface.material;
  return blocks || collider ? paint_shape(p, layer, &l, collider,
                                          myr_tiled_blocks(p, material) ? material : MYR_WALL)
                            : MYR_OK;
}

myr_status myr_tiled_paint_objects(myr_tiled_painter *p, myr_tiled_layer *layer) {
  MYR_JSON_EACH(json, myr_json_get(layer->json, "objects")) {
    MYR_TRY(paint_object(p, layer, json));
  }
  return MYR_OK;
}
