/* The shape of an object, on a map or in a tile, with what its template and its tile add. */
#include "scene/tiled/tiled.h"

#include <math.h>

const myr_json *myr_tiled_inherited(const myr_tiled_lineage *l, const char *key) {
  const myr_json *own = myr_tiled_value(l->own, key);
  return own ? own : myr_tiled_value(l->from_template, key);
}

/* A template's gid counts in the template's own tileset, which `use` then gets. */
static myr_status read_template(myr_tiled_map *map, const myr_json *path, myr_tiled_lineage *l,
                                const myr_tileset_use **use) {
  myr_tiled_file *file;
  MYR_TRY(myr_tiled_open_file(map, path, "template", &file));
  if ((l->failure = file->failure))
    return MYR_OK;
  MYR_TRY(myr_require(&map->in, file->root, "object", &l->from_template));
  const myr_json *tileset = myr_json_get(file->root, "tileset"), *source;
  if (!tileset || myr_json_get(l->own, "gid"))
    return MYR_OK;
  MYR_TRY(myr_require(&map->in, tileset, "source", &source));
  *use = &file->of_template;
  return (*use)->tileset ? MYR_OK : myr_tiled_read_tileset(map, tileset, &file->of_template);
}

myr_status myr_tiled_trace_lineage(myr_tiled_map *map, const myr_json *json, myr_tiled_lineage *l) {
  const myr_json *path = myr_tiled_value(json, "template");
  const myr_tileset_use *use = NULL;
  uint32_t gid = 0;
  *l = (myr_tiled_lineage){.own = json, .class_name = ""};
  MYR_TRY(myr_expect(&map->in, json, MYR_JSON_OBJECT));
  if (path)
    MYR_TRY(read_template(map, path, l, &use));
  MYR_TRY(myr_read_count(&map->in, myr_tiled_inherited(l, "gid"), 0, UINT32_MAX, &gid));
  if (gid)
    MYR_TRY(myr_tiled_find_picture(map, use ? use : map->tilesets, use ? 1 : map->tileset_count,
                                   gid, &l->picture));
  const myr_tiled_tile *tile = l->picture.tile;
  const myr_json *holders[] = {json, l->from_template, tile ? tile->json : NULL};
  uint32_t holder = 0;
  while (!*(l->class_name = myr_tiled_class_of(holders[holder])) && holder < 2)
    holder++;
  l->properties = (myr_tiled_properties){myr_json_get(json, "properties"),
                                         myr_json_get(l->from_template, "properties"),
                                         tile ? tile->properties : NULL, NULL};
  return myr_tiled_class_defaults(map, l->class_name,
                                  holder == 2 ? MYR_TILED_FOR_TILE : MYR_TILED_FOR_OBJECT,
                                  &l->properties.of_class);
}

/* A template's shape gives way to the object's own. */
static myr_tiled_shape_type type_of(const myr_tiled_lineage *l, const myr_json **value) {
  static const char *const keys[] = {
      [MYR_TILED_ELLIPSE] = "ellipse", [MYR_TILED_CAPSULE] = "capsule",
      [MYR_TILED_POLYGON] = "polygon", [MYR_TILED_POLYLINE] = "polyline",
      [MYR_TILED_POINT] = "point",     [MYR_TILED_TEXT] = "text"};
  const myr_json *holders[] = {l->own, l->from_template};
  for (uint32_t i = 0; i < MYR_COUNT_OF(holders); i++)
    for (uint32_t type = MYR_TILED_ELLIPSE; type < MYR_COUNT_OF(keys); type++)
      if ((*value = myr_json_get(holders[i], keys[type])) &&
          ((*value)->type != MYR_JSON_BOOLEAN || (*value)->number != 0))
        return (myr_tiled_shape_type)type;
  return MYR_TILED_RECTANGLE;
}

/* From a tile object's image to the screen, counting from the object's position. */
static myr_tiled_transform hang_picture(const myr_tiled_picture *picture, myr_tiled_point size) {
  myr_tiled_point anchor = picture->tileset->anchor;
  size = size.x == 0 && size.y == 0 ? picture->size : size;
  return myr_tiled_then(myr_tiled_fit(picture, size),
                        myr_tiled_shift(-anchor.x * size.x, -anchor.y * size.y));
}

myr_status myr_tiled_read_shape(myr_tiled_map *map, const myr_tiled_lineage *l,
                                myr_tiled_point grid, myr_tiled_point offset,
                                myr_tiled_shape *shape) {
  myr_tiled_transform projection = myr_tiled_projection(grid), own = projection;
  myr_tiled_point at = {0, 0};
  double degrees = 0;
  *shape = (myr_tiled_shape){.type = MYR_TILED_PICTURE};
  MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(l->own, "x"), &at.x));
  MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(l->own, "y"), &at.y));
  MYR_TRY(myr_read_double(&map->in, myr_tiled_inherited(l, "rotation"), -1e6, 1e6, &degrees));
  if (!l->picture.tileset)
    shape->type = type_of(l, &shape->points);
  if (shape->type != MYR_TILED_POINT) {
    MYR_TRY(myr_tiled_read_pixels(map, myr_tiled_inherited(l, "width"), &shape->size.x));
    MYR_TRY(myr_tiled_read_pixels(map, myr_tiled_inherited(l, "height"), &shape->size.y));
  }
  if (l->picture.tileset) {
    own = hang_picture(&l->picture, shape->size);
    shape->size = l->picture.size;
  }
  at = myr_tiled_apply(&projection, at);
  shape->to_screen = myr_tiled_then(myr_tiled_then(own, myr_tiled_turn(degrees)),
                                    myr_tiled_shift(at.x + offset.x, at.y + offset.y));
  return MYR_OK;
}

static void add_corner(const myr_tiled_shape *shape, double x, double y, myr_buffer *points) {
  myr_tiled_point point = myr_tiled_apply(&shape->to_screen, (myr_tiled_point){x, y});
  myr_buffer_add(points, &point, sizeof point);
}

static myr_status add_polygon(const myr_tiled_map *map, const myr_tiled_shape *shape,
                              myr_buffer *points) {
  MYR_TRY(myr_expect(&map->in, shape->points, MYR_JSON_ARRAY));
  if (!shape->points->count)
    add_corner(shape, 0, 0, points);
  MYR_JSON_EACH(point, shape->points) {
    double x = 0, y = 0;
    MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(point, "x"), &x));
    MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(point, "y"), &y));
    add_corner(shape, x, y, points);
  }
  return MYR_OK;
}

/* A rectangle with rounded corners. An arc's chords stay within a hundredth of a tile of it, up to
 * a radius of some thousands of tiles. */
static void add_rounded(const myr_tiled_map *map, const myr_tiled_shape *shape,
                        myr_tiled_point radii, myr_buffer *points) {
  double tiles = fmax(fabs(radii.x), fabs(radii.y)) / fmin(map->tile_size.x, map->tile_size.y);
  uint32_t chords = (uint32_t)fmin(8 + 8 * sqrt(tiles), 512);
  for (uint32_t quarter = 0; quarter < 4; quarter++)
    for (uint32_t i = 0; i <= chords; i++) {
      myr_tiled_point way = myr_tiled_turn(90.0 * quarter + 90.0 * i / chords).x;
      double x = quarter == 1 || quarter == 2 ? radii.x : shape->size.x - radii.x;
      double y = quarter >= 2 ? radii.y : shape->size.y - radii.y;
      add_corner(shape, x + way.x * radii.x, y + way.y * radii.y, points);
    }
}

/* On an isometric map a picture stands upright. It takes a diamond of ground at its foot. */
static void add_footprint(const myr_tiled_map *map, const myr_tiled_shape *shape,
                          myr_buffer *points) {
  const myr_tiled_transform *t = &shape->to_screen;
  myr_tiled_point size = shape->size;
  myr_tiled_point middle = myr_tiled_apply(t, (myr_tiled_point){size.x / 2, size.y / 2});
  double across = (fabs(t->x.x * size.x) + fabs(t->y.x * size.y)) / 2;
  double foot = middle.y + (fabs(t->x.y * size.x) + fabs(t->y.y * size.y)) / 2;
  double up = across * map->tile_size.y / map->tile_size.x;
  const myr_tiled_point corners[] = {{middle.x, foot},
                                     {middle.x - across, foot - up},
                                     {middle.x, foot - 2 * up},
                                     {middle.x + across, foot - up}};
  myr_buffer_add(points, corners, sizeof corners);
}

myr_status myr_tiled_outline(myr_tiled_map *map, const myr_tiled_shape *shape, myr_buffer *points) {
  myr_tiled_point size = shape->size;
  double radius = fmin(size.x, size.y) / 2;
  points->size = 0;
  if (shape->type == MYR_TILED_POLYGON || shape->type == MYR_TILED_POLYLINE)
    MYR_TRY(add_polygon(map, shape, points));
  else if (shape->type == MYR_TILED_ELLIPSE)
    add_rounded(map, shape, (myr_tiled_point){size.x / 2, size.y / 2}, points);
  else if (shape->type == MYR_TILED_CAPSULE)
    add_rounded(map, shape, (myr_tiled_point){radius, radius}, points);
  else if (shape->type == MYR_TILED_PICTURE && map->is_isometric)
    add_footprint(map, shape, points);
  else
    for (uint32_t i = 0; i < 4; i++)
      add_corner(shape, i == 1 || i == 2 ? size.x : 0, i >= 2 ? size.y : 0, points);
  if (points->failed)
    return myr_tiled_no_memory(map);
  map->point_total += points->size / sizeof(myr_tiled_point);
  if (map->point_total > MYR_TILED_MAX_POINTS)
    return myr_reject(&map->in, shape->points ? shape->points : map->files->root,
                      "the shapes together pass the limit of %d points", MYR_TILED_MAX_POINTS);
  return MYR_OK;
}
