/* The objects of a Tiled map that a scene can use: their names, roles and bounds. */
#include "scene/tiled/tiled.h"

#include <float.h>
#include <math.h>

myr_tiled_role myr_tiled_role_of(const myr_tiled_lineage *lineage) {
  static const char *const classes[] = {
      [MYR_TILED_ACTOR] = "actor", [MYR_TILED_SPAWN] = "spawn", [MYR_TILED_GOAL] = "goal"};
  for (uint32_t i = MYR_TILED_ACTOR; i < MYR_COUNT_OF(classes); i++)
    if (myr_equal_in_any_case(lineage->class_name, classes[i]))
      return (myr_tiled_role)i;
  return MYR_TILED_PLACE;
}

static void include(myr_tiled_object *o, double x, double y) {
  o->left = fmin(o->left, x);
  o->right = fmax(o->right, x);
  o->top = fmin(o->top, y);
  o->bottom = fmax(o->bottom, y);
}

/* Its outline's chords would fall a little short. */
static void include_ellipse(const myr_tiled_map *map, const myr_tiled_shape *shape,
                            myr_tiled_object *o) {
  myr_tiled_point half = {shape->size.x / 2, shape->size.y / 2};
  myr_tiled_point middle = myr_tiled_to_tiles(map, myr_tiled_apply(&shape->to_screen, half));
  myr_tiled_point a = myr_tiled_to_tiles(map, shape->to_screen.x);
  myr_tiled_point b = myr_tiled_to_tiles(map, shape->to_screen.y);
  double wide = half.x * half.x, high = half.y * half.y;
  double reach_x = sqrt(wide * a.x * a.x + high * b.x * b.x);
  double reach_y = sqrt(wide * a.y * a.y + high * b.y * b.y);
  include(o, middle.x - reach_x, middle.y - reach_y);
  include(o, middle.x + reach_x, middle.y + reach_y);
}

static myr_status read_bounds(myr_tiled_map *map, const myr_tiled_layer *layer,
                              const myr_tiled_lineage *l, myr_buffer *points, myr_tiled_object *o) {
  myr_tiled_shape shape;
  MYR_TRY(myr_tiled_read_shape(map, l, myr_tiled_grid(map), layer->offset, &shape));
  o->left = o->top = DBL_MAX;
  o->right = o->bottom = -DBL_MAX;
  if (shape.type == MYR_TILED_ELLIPSE) {
    include_ellipse(map, &shape, o);
    return MYR_OK;
  }
  MYR_TRY(myr_tiled_outline(map, &shape, points));
  const myr_tiled_point *corners = (void *)points->bytes;
  for (size_t i = 0; i < points->size / sizeof *corners; i++) {
    myr_tiled_point corner = myr_tiled_to_tiles(map, corners[i]);
    include(o, corner.x, corner.y);
  }
  return MYR_OK;
}

static myr_status read_object(myr_tiled_map *map, const myr_tiled_layer *layer,
                              const myr_json *json, myr_buffer *points) {
  myr_tiled_lineage l;
  MYR_TRY(myr_tiled_trace_lineage(map, json, &l));
  const myr_json *name = myr_tiled_inherited(&l, "name");
  const myr_json *brain = myr_tiled_property(&l.properties, "brain");
  const myr_json *population = myr_tiled_property(&l.properties, "population");
  myr_tiled_object object = {.json = json,
                             .name = myr_tiled_word(name) ? name->text : "",
                             .role = myr_tiled_role_of(&l),
                             .brain = brain && brain->type == MYR_JSON_STRING ? brain : NULL,
                             .population = myr_tiled_word(population) ? population : NULL};
  if (!*object.name && object.role == MYR_TILED_PLACE)
    return MYR_OK;
  if (map->object_count == MYR_TILED_MAX_OBJECTS)
    return myr_reject(&map->in, json, "more named objects than the limit of %d",
                      MYR_TILED_MAX_OBJECTS);
  MYR_TRY(read_bounds(map, layer, &l, points, &object));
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
  myr_buffer points = myr_buffer_make(&map->arena->allocator);
  myr_status status = MYR_OK;
  for (const myr_json *json = list ? list->first : NULL; json && status == MYR_OK;
       json = json->next)
    status = read_object(map, layer, json, &points);
  myr_buffer_free(&points);
  return status;
}
