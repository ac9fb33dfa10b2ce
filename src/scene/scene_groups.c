/* Reading a scene's groups, and the events that give them orders. */
#include "scene/scene.h"
#include "view/groups.h"

#include <string.h>

/* With a game or an inspector, orders may be given to any selection. */
enum { SPARE_GROUPS = 64 };

static myr_status read_offsets(const myr_scene_reader *r, const myr_json *list,
                               myr_group_shape *shape) {
  if (!list->count || list->count > MYR_MAX_OFFSETS)
    return myr_reject(&r->json, list, "a formation must have from 1 to %d offsets",
                      MYR_MAX_OFFSETS);
  myr_offset *offsets = MYR_TAKE(&r->scene->arena, myr_offset, list->count);
  if (!offsets)
    return myr_fail_memory(r->json.error, "a scene");
  MYR_JSON_EACH(pair, list) {
    if (pair->type != MYR_JSON_ARRAY || pair->count != 2)
      return myr_reject(&r->json, pair, "an offset is [right, ahead], in metres");
    MYR_JSON_EACH(value, pair)
    MYR_TRY(
        myr_read_float(&r->json, value, -1000, 1000,
                       value->index ? &offsets[pair->index].ahead : &offsets[pair->index].right));
  }
  shape->formation = MYR_FORMATION_OFFSETS;
  shape->offsets = offsets;
  shape->offset_count = list->count;
  return MYR_OK;
}

/* It leaves what `json` does not give. */
static myr_status read_formation(const myr_scene_reader *r, const myr_json *json,
                                 myr_group_shape *shape) {
  static const char *const names[] = {"block", "line", "column", "wedge", "ring", NULL};
  const myr_json *formation = myr_json_get(json, "formation");
  MYR_TRY(
      myr_read_count(&r->json, myr_json_get(json, "width"), 1, MYR_MAX_CAPACITY, &shape->width));
  MYR_TRY(myr_read_float(&r->json, myr_json_get(json, "spacing"), 0.01F, 1000, &shape->spacing));
  if (formation && formation->type == MYR_JSON_ARRAY)
    return read_offsets(r, formation, shape);
  uint32_t choice = shape->formation;
  MYR_TRY(myr_read_choice(&r->json, formation, names, &choice));
  shape->formation = (myr_formation)choice;
  return MYR_OK;
}

/* NULL if there is none. */
static const myr_json *group_named(const myr_scene_reader *r, const char *name) {
  MYR_JSON_EACH(entry, myr_json_get(r->document, "groups")) {
    const myr_json *own = myr_json_get(entry, "name");
    if (own && own->type == MYR_JSON_STRING && strcmp(own->text, name) == 0)
      return entry;
  }
  return NULL;
}

myr_status myr_count_groups(const myr_scene_reader *r, myr_world_def *def) {
  const myr_json *groups = myr_json_get(r->document, "groups");
  MYR_TRY(myr_expect(&r->json, groups, MYR_JSON_ARRAY));
  if (groups && groups->count > MYR_MAX_GROUPS)
    return myr_reject(&r->json, groups, "a scene can have at most %d groups", MYR_MAX_GROUPS);
  if (groups)
    def->group_capacity =
        myr_max_u32(def->group_capacity, myr_min_u32(groups->count + SPARE_GROUPS, MYR_MAX_GROUPS));
  return myr_read_count(&r->json, myr_json_get(r->document, "group_capacity"),
                        groups ? groups->count : 0, MYR_MAX_GROUPS, &def->group_capacity);
}

static myr_status read_recruits(const myr_scene_reader *r, const myr_json *value, uint32_t group,
                                uint32_t count) {
  myr_world *world = r->scene->world;
  const char *name = "";
  MYR_TRY(myr_read_name(&r->json, value, &name));
  myr_population_id id = myr_world_find_population(world, name);
  if (id.generation) {
    myr_status status = myr_group_recruit(world, group, id, count);
    return myr_scene_blame(r, value, status, myr_world_error(world));
  }
  myr_suggestion suggestion = myr_suggestion_make(name);
  myr_population_view p;
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++)
    myr_suggestion_offer(&suggestion, p.def->name);
  return myr_reject(&r->json, value, "there is no actor or population '%s'%s", name,
                    myr_suggestion_hint(&suggestion));
}

static myr_status read_all_recruits(const myr_scene_reader *r, const myr_json *json) {
  const myr_json *value;
  uint32_t count = MYR_UNLIMITED;
  MYR_TRY(myr_require(&r->json, json, "population", &value));
  MYR_TRY(myr_read_count(&r->json, myr_json_get(json, "count"), 1, MYR_MAX_CAPACITY, &count));
  if (value->type != MYR_JSON_ARRAY)
    return read_recruits(r, value, json->index, count);
  if (!value->count)
    return myr_reject(&r->json, value, "a group needs at least one actor or population");
  MYR_JSON_EACH(item, value)
  MYR_TRY(read_recruits(r, item, json->index, count));
  return MYR_OK;
}

static myr_status read_group(const myr_scene_reader *r, const myr_json *json) {
  static const char *const keys[] = {"name",  "population", "count", "formation",
                                     "width", "spacing",    NULL};
  myr_world *world = r->scene->world;
  const myr_json *value;
  const char *name = "";
  myr_group_shape shape;
  myr_group_shape_init(&shape, sizeof shape);
  MYR_TRY(myr_expect_keys(&r->json, json, keys));
  MYR_TRY(myr_require(&r->json, json, "name", &value));
  MYR_TRY(myr_read_name(&r->json, value, &name));
  if (group_named(r, name) != json)
    return myr_reject(&r->json, value, "there is already a group called '%s'", name);
  MYR_TRY(read_formation(r, json, &shape));
  myr_status status = myr_group_set_shape(world, json->index, &shape);
  if (status == MYR_OK)
    status = myr_group_set_name(world, json->index, name);
  MYR_TRY(myr_scene_blame(r, json, status, myr_world_error(world)));
  return read_all_recruits(r, json);
}

myr_status myr_read_groups(const myr_scene_reader *r) {
  MYR_JSON_EACH(entry, myr_json_get(r->document, "groups")) {
    MYR_TRY(read_group(r, entry));
    myr_view_place_groups(r->scene->world);
  }
  return MYR_OK;
}

static myr_status read_group_name(const myr_scene_reader *r, const myr_json *json,
                                  const myr_json **group) {
  const myr_json *value;
  const char *name = "";
  MYR_TRY(myr_require(&r->json, json, "group", &value));
  MYR_TRY(myr_read_name(&r->json, value, &name));
  if ((*group = group_named(r, name)))
    return MYR_OK;
  myr_suggestion suggestion = myr_suggestion_make(name);
  MYR_JSON_EACH(entry, myr_json_get(r->document, "groups"))
  myr_suggestion_offer(&suggestion, myr_json_get(entry, "name")->text);
  return myr_reject(&r->json, value, "there is no group '%s'%s", name,
                    myr_suggestion_hint(&suggestion));
}

myr_status myr_read_halt_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event) {
  const myr_json *group;
  MYR_TRY(read_group_name(r, json, &group));
  event->index = group->index;
  return MYR_OK;
}

/* The group's `width` belongs to its own formation, and its `spacing` to any. */
static myr_status read_ordered_shape(const myr_scene_reader *r, const myr_json *json,
                                     const myr_json *group, myr_group_shape *shape) {
  myr_group_shape_init(shape, sizeof *shape);
  MYR_TRY(read_formation(r, group, shape));
  myr_formation own = shape->formation;
  MYR_TRY(read_formation(r, json, shape));
  shape->width =
      shape->formation == own || myr_json_get(json, "width") ? shape->width : MYR_AUTOMATIC;
  return MYR_OK;
}

myr_status myr_read_order_event(const myr_scene_reader *r, const myr_json *json,
                                myr_scene_event *event) {
  const myr_json *group, *facing = myr_json_get(json, "facing_degrees");
  myr_group_order *order = MYR_TAKE(&r->scene->arena, myr_group_order, 1);
  myr_group_shape *shape = MYR_TAKE(&r->scene->arena, myr_group_shape, 1);
  if (!order || !shape)
    return myr_fail_memory(r->json.error, "a scene");
  myr_group_order_init(order, sizeof *order);
  MYR_TRY(read_group_name(r, json, &group));
  MYR_TRY(myr_read_float(&r->json, facing, -360, 360, &order->facing));
  order->facing *= MYR_PI / 180;
  order->has_facing = facing != NULL;
  event->index = group->index;
  event->group_order = order;
  if (!myr_json_get(json, "formation") && !myr_json_get(json, "width") &&
      !myr_json_get(json, "spacing"))
    return MYR_OK;
  order->shape = shape;
  return read_ordered_shape(r, json, group, shape);
}
