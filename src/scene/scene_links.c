/* Reading a scene's links, doors and keys. */
#include "scene/scene.h"
#include "view/ground.h"

#include <string.h>

static myr_status read_flag(const myr_reader *in, const myr_json *value, bool *flag) {
  MYR_TRY(myr_expect(in, value, MYR_JSON_BOOLEAN));
  *flag = value ? value->number != 0 : *flag;
  return MYR_OK;
}

/* Keys get their bits in the order in which the links and then the doors name them. */
static myr_status read_new_key(myr_scene_reader *r, const myr_json *value, uint32_t *keys) {
  const char *name = NULL, **names = r->scene->keys;
  uint32_t bit = 0;
  MYR_TRY(myr_read_name(&r->json, value, &name));
  if (!name)
    return MYR_OK;
  while (names[bit] && strcmp(names[bit], name) != 0)
    bit++;
  if (bit == MYR_MAX_KEYS)
    return myr_reject(&r->json, value, "more keys than the limit of %d", MYR_MAX_KEYS);
  names[bit] = names[bit] ? names[bit] : myr_arena_string(&r->scene->arena, name);
  *keys = 1U << bit;
  return names[bit] ? MYR_OK : myr_fail_memory(r->json.error, "a scene");
}

static myr_status read_link(myr_scene_reader *r, const myr_json *json, myr_link_def *link) {
  static const char *const keys[] = {"from",     "to",  "two_way",   "kind", "seconds",
                                     "capacity", "key", "teleports", NULL};
  const myr_reader *in = &r->json;
  const myr_json *from, *to;
  myr_link_def_init(link, sizeof *link);
  MYR_TRY(myr_expect_keys(in, json, keys));
  MYR_TRY(myr_require(in, json, "from", &from));
  MYR_TRY(myr_require(in, json, "to", &to));
  MYR_TRY(myr_read_point(in, from, &link->from));
  MYR_TRY(myr_read_point(in, to, &link->to));
  MYR_TRY(myr_read_name(in, myr_json_get(json, "kind"), &link->kind));
  link->teleports = strcmp(link->kind, "teleport") == 0;
  MYR_TRY(read_flag(in, myr_json_get(json, "teleports"), &link->teleports));
  MYR_TRY(read_flag(in, myr_json_get(json, "two_way"), &link->two_way));
  MYR_TRY(myr_read_float(in, myr_json_get(json, "seconds"), 0, 3600, &link->seconds));
  MYR_TRY(myr_read_count(in, myr_json_get(json, "capacity"), 1, MYR_MAX_CAPACITY, &link->capacity));
  return read_new_key(r, myr_json_get(json, "key"), &link->keys);
}

static myr_status read_door(myr_scene_reader *r, const myr_json *json, myr_door_def *doors,
                            uint32_t number) {
  static const char *const keys[] = {"name", "area", "open", "key", NULL};
  const myr_reader *in = &r->json;
  const myr_json *name, *area;
  myr_door_def *door = &doors[number];
  myr_box box = myr_box_over((myr_area){0});
  myr_door_def_init(door, sizeof *door);
  MYR_TRY(myr_expect_keys(in, json, keys));
  MYR_TRY(myr_require(in, json, "name", &name));
  MYR_TRY(myr_require(in, json, "area", &area));
  MYR_TRY(myr_read_name(in, name, &door->name));
  for (uint32_t earlier = 0; earlier < number; earlier++)
    if (strcmp(doors[earlier].name, door->name) == 0)
      return myr_reject(in, name, "another door is called '%s' too", door->name);
  MYR_TRY(myr_read_box(in, area, &box));
  door->low = box.low;
  door->high = box.high;
  MYR_TRY(read_flag(in, myr_json_get(json, "open"), &door->open));
  return read_new_key(r, myr_json_get(json, "key"), &door->keys);
}

myr_status myr_read_links(myr_scene_reader *r, myr_terrain_def *def) {
  const myr_json *links = myr_json_get(r->document, "links"),
                 *doors = myr_json_get(r->document, "doors");
  MYR_TRY(myr_expect(&r->json, links, MYR_JSON_ARRAY));
  MYR_TRY(myr_expect(&r->json, doors, MYR_JSON_ARRAY));
  if (links && links->count > MYR_MAX_LINKS)
    return myr_reject(&r->json, links, "more links than the limit of %d", MYR_MAX_LINKS);
  if (doors && doors->count > MYR_MAX_DOORS)
    return myr_reject(&r->json, doors, "more doors than the limit of %d", MYR_MAX_DOORS);
  myr_link_def *link_defs = MYR_TAKE(&r->scratch, myr_link_def, links ? links->count : 0);
  myr_door_def *door_defs = MYR_TAKE(&r->scratch, myr_door_def, doors ? doors->count : 0);
  if (r->scratch.failed)
    return myr_fail_memory(r->json.error, "a scene");
  def->links = link_defs;
  def->doors = door_defs;
  MYR_JSON_EACH(entry, links) {
    MYR_TRY(read_link(r, entry, &link_defs[def->link_count++]));
  }
  MYR_JSON_EACH(entry, doors) {
    MYR_TRY(read_door(r, entry, door_defs, def->door_count++));
  }
  return MYR_OK;
}

/* An end means the nearest floor however far that is, so a ladder whose top had missed its ledge
 * would lead along the ground. */
static myr_status check_link_end(const myr_scene_reader *r, const myr_terrain *terrain,
                                 const myr_json *json, uint32_t end) {
  const myr_json *value = myr_json_get(json, end ? "to" : "from");
  const myr_link_def *link = myr_terrain_link(terrain, json->index);
  const myr_level *level = myr_terrain_level(terrain);
  myr_vec3 point = end ? link->to : link->from;
  if (!myr_view_link_end_has_floor(terrain, json->index, end))
    return myr_reject(&r->json, value,
                      "this end of the link is off the map, or has no floor beside it");
  float floor = myr_view_on_floor(terrain, point).y;
  if (level && value->count == 3 && fabsf(floor - point.y) > myr_view_body_height(level))
    return myr_reject(&r->json, value,
                      "this end of the link is at a height of %g m, and the nearest floor there "
                      "is at %.2f m",
                      point.y, floor);
  return MYR_OK;
}

/* With another map in place of the scene's own, they may well miss it. */
myr_status myr_check_links(const myr_scene_reader *r, const myr_terrain *terrain) {
  const myr_json *links = r->def->map_path ? NULL : myr_json_get(r->document, "links"),
                 *doors = r->def->map_path ? NULL : myr_json_get(r->document, "doors");
  MYR_JSON_EACH(entry, links) {
    MYR_TRY(check_link_end(r, terrain, entry, 0));
    MYR_TRY(check_link_end(r, terrain, entry, 1));
  }
  MYR_JSON_EACH(entry, doors) {
    const myr_door_def *door = myr_terrain_door(terrain, entry->index);
    MYR_TRY(myr_check_box_has_floor(r, terrain, myr_json_get(entry, "area"),
                                    (myr_box){door->low, door->high}, "this door's area"));
  }
  return MYR_OK;
}

myr_status myr_read_keys(const myr_scene_reader *r, const myr_json *list, uint32_t *keys) {
  MYR_TRY(myr_expect(&r->json, list, MYR_JSON_ARRAY));
  MYR_JSON_EACH(entry, list) {
    const char *name = "";
    MYR_TRY(myr_read_name(&r->json, entry, &name));
    myr_suggestion suggestion = myr_suggestion_make(name);
    for (const char *const *key = r->scene->keys; *key; key++)
      myr_suggestion_offer(&suggestion, *key);
    if (!myr_scene_key(r->scene, name))
      return myr_reject(&r->json, entry, "no link or door has the key '%s'%s", name,
                        myr_suggestion_hint(&suggestion));
    *keys |= myr_scene_key(r->scene, name);
  }
  return MYR_OK;
}

uint32_t myr_scene_key(const myr_scene *scene, const char *name) {
  for (uint32_t bit = 0; name && scene->keys[bit]; bit++)
    if (strcmp(scene->keys[bit], name) == 0)
      return 1U << bit;
  return 0;
}

myr_status myr_read_door_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event) {
  const myr_terrain *terrain = myr_world_terrain(r->scene->world);
  const myr_json *door, *open;
  const char *name = "";
  MYR_TRY(myr_require(&r->json, json, "door", &door));
  MYR_TRY(myr_require(&r->json, json, "open", &open));
  MYR_TRY(myr_read_name(&r->json, door, &name));
  event->index = myr_terrain_find_door(terrain, name);
  if (event->index != MYR_NONE)
    return read_flag(&r->json, open, &event->opens);
  myr_suggestion suggestion = myr_suggestion_make(name);
  for (uint32_t i = 0; myr_terrain_door(terrain, i); i++)
    myr_suggestion_offer(&suggestion, myr_terrain_door(terrain, i)->name);
  return myr_reject(&r->json, door, "there is no door '%s'%s", name,
                    myr_suggestion_hint(&suggestion));
}

myr_status myr_read_link_event(const myr_scene_reader *r, const myr_json *json,
                               myr_scene_event *event) {
  const myr_json *link, *open, *links = myr_json_get(r->document, "links");
  MYR_TRY(myr_require(&r->json, json, "link", &link));
  MYR_TRY(myr_require(&r->json, json, "open", &open));
  MYR_TRY(myr_read_count(&r->json, link, 0, MYR_MAX_LINKS - 1, &event->index));
  if (!myr_terrain_link(myr_world_terrain(r->scene->world), event->index))
    return myr_reject(&r->json, link, "there is no link %u: the scene has %u, numbered from 0",
                      event->index, links ? links->count : 0);
  return read_flag(&r->json, open, &event->opens);
}
