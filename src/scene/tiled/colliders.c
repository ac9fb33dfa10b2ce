/* The collision shapes of tiles. */
#include "scene/tiled/painter.h"

#include <string.h>

/* Games draw more than walls in the collision editor, and tell them apart by class. */
static bool is_wall_shape(myr_tiled_painter *p, const myr_tiled_lineage *l) {
  myr_tiled_surface surface = myr_tiled_read_surface(p, &l->properties);
  if (surface.is_not_solid || myr_tiled_sounds_like_trigger(l->class_name))
    return myr_tiled_blocks(p, surface.material);
  if (myr_tiled_blocks(p, surface.material) || !*l->class_name ||
      myr_tiled_sounds_like_wall(l->class_name))
    return true;
  myr_tiled_warn(p->map, l->class_name, l->own,
                 "collision shapes of the class '%.200s' make no walls; give them '%.200s', as "
                 "true or as false",
                 l->class_name, p->map->solid_property);
  return false;
}

static myr_status add_outline(myr_tiled_painter *p, const myr_tiled_picture *picture,
                              const myr_json *json, myr_tiled_collider *collider) {
  myr_tiled_map *map = p->map;
  myr_tiled_point grid = picture->tileset->grid; /* it lies at the image's bottom left */
  myr_tiled_point offset = {grid.x / 2, grid.y != 0 ? picture->size.y - grid.y : 0};
  myr_tiled_lineage l;
  myr_tiled_shape shape;
  MYR_TRY(myr_tiled_trace_lineage(map, json, &l));
  if (l.failure)
    return myr_reject(&map->in, json, "cannot load the template of this collision shape: %s",
                      l.failure);
  MYR_TRY(myr_tiled_read_shape(map, &l, grid, offset, &shape));
  if (shape.type > MYR_TILED_POLYLINE || !is_wall_shape(p, &l))
    return MYR_OK;
  MYR_TRY(myr_tiled_outline(map, &shape, &p->points));
  myr_tiled_outline_list *outline = MYR_TAKE(map->arena, myr_tiled_outline_list, 1);
  void *points = myr_arena_take(map->arena, p->points.size, 1);
  if (!outline || !points)
    return myr_tiled_no_memory(map);
  *outline = (myr_tiled_outline_list){memcpy(points, p->points.bytes, p->points.size),
                                      p->points.size / sizeof(myr_tiled_point),
                                      shape.type == MYR_TILED_POLYLINE, collider->outlines};
  collider->outlines = outline;
  return MYR_OK;
}

myr_status myr_tiled_find_collider(myr_tiled_painter *p, const myr_tiled_picture *picture,
                                   myr_tiled_collider **collider) {
  myr_tiled_tile *tile = picture->tile;
  const myr_json *shapes = myr_json_get(tile ? tile->json : NULL, "objectgroup");
  *collider = NULL;
  if (!tile || !shapes)
    return MYR_OK;
  if (!tile->collider) {
    if (!(tile->collider = MYR_TAKE(p->map->arena, myr_tiled_collider, 1)))
      return myr_tiled_no_memory(p->map);
    MYR_JSON_EACH(json, myr_json_get(shapes, "objects")) {
      MYR_TRY(add_outline(p, picture, json, tile->collider));
    }
  }
  *collider = tile->collider->outlines ? tile->collider : NULL;
  return MYR_OK;
}

myr_status myr_tiled_mark_collider(myr_tiled_painter *p, const myr_tiled_collider *collider,
                                   myr_tiled_transform to_screen, bool is_stamp) {
  for (const myr_tiled_outline_list *o = collider->outlines; o; o = o->next) {
    p->points.size = 0;
    myr_tiled_point *points = myr_buffer_extend(&p->points, o->count * sizeof *points);
    if (!points)
      return myr_tiled_no_memory(p->map);
    for (size_t i = 0; i < o->count; i++)
      points[i] = myr_tiled_apply(&to_screen, o->points[i]);
    MYR_TRY(myr_tiled_rasterise(p, o->is_line, is_stamp));
  }
  return MYR_OK;
}
