/* The objects of a Tiled map: their names, roles and bounds, with what templates and tiles add. */
#include "base/maths.h"
#include "base/text.h"
#include "scene/tiled/tiled.h"

#include <math.h>

#define MAX_PIXELS 1e9

/* An object, and what it inherits from. All but the first may be NULL. */
typedef struct lineage {
  const myr_json *own, *from_template;
  const myr_tileset *tileset;
  myr_tiled_tile *tile;
} lineage;

/* In pixels, from the object's own position, and already turned. */
typedef struct outline {
  double cosine, sine;
  double left, top, right, bottom;
} outline;

static const myr_json *inherited(const lineage *l, const char *key) {
  const myr_json *own = myr_tiled_value(l->own, key);
  return own ? own : myr_tiled_value(l->from_template, key);
}

static const myr_json *property(const lineage *l, const char *name) {
  const myr_json *holders[] = {myr_json_get(l->own, "properties"),
                               myr_json_get(l->from_template, "properties"),
                               l->tile ? l->tile->properties : NULL};
  for (uint32_t i = 0; i < MYR_COUNT_OF(holders); i++)
    if (myr_json_get(holders[i], name))
      return myr_tiled_value(holders[i], name);
  return NULL;
}

/* Tiled 1.9 writes `class`, and the versions before and after it `type`. */
static myr_tiled_role role_of(const lineage *l) {
  static const char *const classes[] = {
      [MYR_TILED_ACTOR] = "actor", [MYR_TILED_SPAWN] = "spawn", [MYR_TILED_GOAL] = "goal"};
  const myr_json *holders[] = {l->own, l->from_template, l->tile ? l->tile->json : NULL};
  const myr_json *found = NULL;
  for (uint32_t i = 0; !found && i < 2 * MYR_COUNT_OF(holders); i++)
    found = myr_tiled_value(holders[i / 2], i % 2 ? "type" : "class");
  for (uint32_t i = MYR_TILED_ACTOR; found && found->text && i < MYR_COUNT_OF(classes); i++)
    if (myr_equal_in_any_case(found->text, classes[i]))
      return (myr_tiled_role)i;
  return MYR_TILED_PLACE;
}

/* A template's gid counts in the template's own tileset. */
static myr_status trace_lineage(myr_tiled_map *map, const myr_json *json, lineage *l) {
  const myr_json *path = myr_json_get(json, "template");
  const myr_tileset_use *uses = map->tilesets;
  uint32_t use_count = map->tileset_count, gid = 0;
  *l = (lineage){.own = json};
  MYR_TRY(myr_expect(&map->in, json, MYR_JSON_OBJECT));
  if (path) {
    myr_tiled_file *file;
    MYR_TRY(myr_tiled_open_file(map, path, "template", &file));
    MYR_TRY(myr_require(&map->in, file->root, "object", &l->from_template));
    const myr_json *tileset = myr_json_get(file->root, "tileset"), *source;
    if (tileset && !myr_json_get(json, "gid")) {
      MYR_TRY(myr_require(&map->in, tileset, "source", &source));
      if (!file->of_template.tileset)
        MYR_TRY(myr_tiled_read_tileset(map, tileset, &file->of_template));
      uses = &file->of_template;
      use_count = 1;
    }
  }
  MYR_TRY(myr_read_count(&map->in, inherited(l, "gid"), 0, UINT32_MAX, &gid));
  l->tileset = myr_tiled_find_tile(uses, use_count, gid, &l->tile);
  return MYR_OK;
}

static myr_status read_pixels(const myr_tiled_map *map, const myr_json *value, double *pixels) {
  return myr_read_double(&map->in, value, -MAX_PIXELS, MAX_PIXELS, pixels);
}

/* Quarter turns are exact, so that a turned rectangle does not creep into the next cell. */
static outline empty_outline(double degrees) {
  double quarters = floor(degrees / 90), rest = degrees - quarters * 90;
  myr_vec2 turn = rest == 0 ? (myr_vec2){1, 0} : myr_direction((float)rest * (MYR_PI / 180));
  for (uint32_t i = (uint32_t)(int32_t)quarters % 4; i; i--)
    turn = (myr_vec2){-turn.z, turn.x};
  return (outline){turn.x, turn.z, DBL_MAX, DBL_MAX, -DBL_MAX, -DBL_MAX};
}

static void include_point(outline *o, double x, double y) {
  double turned_x = x * o->cosine - y * o->sine, turned_y = x * o->sine + y * o->cosine;
  o->left = fmin(o->left, turned_x);
  o->right = fmax(o->right, turned_x);
  o->top = fmin(o->top, turned_y);
  o->bottom = fmax(o->bottom, turned_y);
}

static myr_status include_polygon(myr_tiled_map *map, const myr_json *points, outline *o) {
  MYR_TRY(myr_expect(&map->in, points, MYR_JSON_ARRAY));
  map->point_total += points->count;
  if (map->point_total > MYR_TILED_MAX_POINTS)
    return myr_reject(&map->in, points, "the polygons together pass the limit of %d points",
                      MYR_TILED_MAX_POINTS);
  if (!points->count)
    include_point(o, 0, 0);
  MYR_JSON_EACH(point, points) {
    double x = 0, y = 0;
    MYR_TRY(read_pixels(map, myr_json_get(point, "x"), &x));
    MYR_TRY(read_pixels(map, myr_json_get(point, "y"), &y));
    include_point(o, x, y);
  }
  return MYR_OK;
}

static void include_ellipse(outline *o, double half_width, double half_height) {
  double a = half_width * half_width, b = half_height * half_height;
  double reach_x = sqrt(a * o->cosine * o->cosine + b * o->sine * o->sine);
  double reach_y = sqrt(a * o->sine * o->sine + b * o->cosine * o->cosine);
  include_point(o, half_width, half_height);
  o->left -= reach_x;
  o->right += reach_x;
  o->top -= reach_y;
  o->bottom += reach_y;
}

/* The point of a tile object that its position gives, in halves of its size from the top left. */
static myr_status read_anchor(const myr_tiled_map *map, const myr_tileset *tileset,
                              uint32_t *across, uint32_t *down) {
  enum { BOTTOM_LEFT = 6, UNSPECIFIED = 9 };
  static const char *const anchors[] = {"topleft",     "top",         "topright",   "left",
                                        "center",      "right",       "bottomleft", "bottom",
                                        "bottomright", "unspecified", NULL};
  uint32_t anchor = UNSPECIFIED;
  MYR_TRY(
      myr_read_choice(&map->in, myr_json_get(tileset->json, "objectalignment"), anchors, &anchor));
  anchor = anchor == UNSPECIFIED ? BOTTOM_LEFT : anchor;
  *across = anchor % 3;
  *down = anchor / 3;
  return MYR_OK;
}

static bool has_flag(const lineage *l, const char *shape) {
  return inherited(l, shape) && inherited(l, shape)->number != 0;
}

static myr_status include_shape(myr_tiled_map *map, const lineage *l, outline *o) {
  const myr_json *gid = inherited(l, "gid"), *points = inherited(l, "polygon");
  double width = 0, height = 0;
  uint32_t across = 0, down = 0;
  points = points ? points : inherited(l, "polyline");
  if (points)
    return include_polygon(map, points, o);
  if (!has_flag(l, "point")) {
    MYR_TRY(read_pixels(map, inherited(l, "width"), &width));
    MYR_TRY(read_pixels(map, inherited(l, "height"), &height));
  }
  if (gid && gid->number != 0 && !l->tileset)
    return myr_reject(&map->in, gid, "this object's tile is in none of the tilesets");
  if (l->tileset)
    MYR_TRY(read_anchor(map, l->tileset, &across, &down));
  if (l->tileset && width == 0 && height == 0) {
    MYR_TRY(read_pixels(map, myr_json_get(l->tileset->json, "tilewidth"), &width));
    MYR_TRY(read_pixels(map, myr_json_get(l->tileset->json, "tileheight"), &height));
  }
  if (has_flag(l, "ellipse"))
    include_ellipse(o, width / 2, height / 2);
  else
    for (uint32_t corner = 0; corner < 4; corner++)
      include_point(o, width * ((corner & 1 ? 1 : 0) - across / 2.0),
                    height * ((corner & 2 ? 1 : 0) - down / 2.0));
  return MYR_OK;
}

static myr_status read_bounds(myr_tiled_map *map, const myr_tiled_layer *layer, const lineage *l,
                              myr_tiled_object *object) {
  double x = 0, y = 0, degrees = 0;
  MYR_TRY(read_pixels(map, myr_json_get(l->own, "x"), &x));
  MYR_TRY(read_pixels(map, myr_json_get(l->own, "y"), &y));
  MYR_TRY(myr_read_double(&map->in, inherited(l, "rotation"), -1e6, 1e6, &degrees));
  outline o = empty_outline(degrees);
  MYR_TRY(include_shape(map, l, &o));
  object->left = (layer->offset_x + x + o.left) / map->tile_width;
  object->right = (layer->offset_x + x + o.right) / map->tile_width;
  object->top = (layer->offset_y + y + o.top) / map->tile_height;
  object->bottom = (layer->offset_y + y + o.bottom) / map->tile_height;
  return MYR_OK;
}

static myr_status read_object(myr_tiled_map *map, const myr_tiled_layer *layer,
                              const myr_json *json) {
  lineage l;
  MYR_TRY(trace_lineage(map, json, &l));
  const myr_json *name = inherited(&l, "name");
  myr_tiled_object object = {.json = json,
                             .name = "",
                             .role = role_of(&l),
                             .brain = property(&l, "brain"),
                             .population = property(&l, "population")};
  MYR_TRY(myr_read_name(&map->in, name, &object.name));
  if (!name && object.role == MYR_TILED_PLACE)
    return MYR_OK;
  if (map->object_count == MYR_TILED_MAX_OBJECTS)
    return myr_reject(&map->in, json, "more named objects than the limit of %d",
                      MYR_TILED_MAX_OBJECTS);
  MYR_TRY(read_bounds(map, layer, &l, &object));
  map->objects = myr_arena_grow(map->arena, map->objects, map->object_count, &map->object_capacity,
                                sizeof object);
  if (!map->objects)
    return myr_tiled_no_memory(map);
  map->objects[map->object_count++] = object;
  return MYR_OK;
}

myr_status myr_tiled_read_objects(myr_tiled_map *map, const myr_tiled_layer *layer) {
  const myr_json *list = myr_json_get(layer->json, "objects");
  MYR_TRY(myr_expect(&map->in, list, MYR_JSON_ARRAY));
  MYR_JSON_EACH(json, list) {
    MYR_TRY(read_object(map, layer, json));
  }
  return MYR_OK;
}
