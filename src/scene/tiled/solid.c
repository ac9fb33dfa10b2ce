/* What a scene says about the walls of a Tiled map: its `solid` layers, and the like. */
#include "scene/tiled/tiled.h"

#include <string.h>

enum { LISTED_BYTES = 560 }; /* of names in a message, which has room for little more */

static bool can_block(const myr_tiled_layer *layer) {
  return layer->type != MYR_TILED_IMAGE_LAYER;
}

/* Matched from the end, since a name may itself have a slash in it. */
static bool is_called(const myr_tiled_layer *layer, const char *path, size_t length) {
  if (!layer || layer->name_length > length)
    return false;
  size_t start = length - layer->name_length;
  return memcmp(path + start, layer->name, layer->name_length) == 0 &&
         (!start || (path[start - 1] == '/' && is_called(layer->group, path, start - 1)));
}

void myr_tiled_add_layer_path(myr_text *text, const myr_tiled_layer *layer) {
  if (layer->group)
    myr_tiled_add_layer_path(text, layer->group);
  myr_text_add(text, "%s%.100s", layer->group ? "/" : "", layer->name);
}

static myr_status reject_name(const myr_tiled_map *map, const myr_reader *scene,
                              const myr_json *name, bool has_other_kind) {
  char names[LISTED_BYTES];
  myr_text list = myr_text_make(names, sizeof names);
  myr_suggestion suggestion = myr_suggestion_make(name->text);
  for (const myr_tiled_layer *layer = map->layers; layer; layer = layer->next) {
    if (!can_block(layer))
      continue;
    myr_suggestion_offer(&suggestion, layer->name);
    myr_text_add(&list, "%s'", list.length ? ", " : "");
    myr_tiled_add_layer_path(&list, layer);
    myr_text_add(&list, "'");
  }
  return myr_reject(scene, name, "%s '%.100s'%s; its layers and groups are: %s%s%s",
                    has_other_kind ? "nothing can block in the layer" : "the map has no layer",
                    name->text, has_other_kind ? ", which is an image" : "",
                    list.length ? names : "none", list.length >= sizeof names ? "..." : "",
                    myr_suggestion_is_close(&suggestion) ? myr_suggestion_hint(&suggestion) : "");
}

static myr_status mark_named(myr_tiled_map *map, const myr_reader *scene, const myr_json *name) {
  bool is_found = false, has_other_kind = false;
  size_t length = strlen(name->text);
  for (myr_tiled_layer *layer = map->layers; layer; layer = layer->next) {
    bool is_named = is_called(layer, name->text, length);
    layer->is_named |= is_named;
    layer->is_solid |= is_named || (layer->group && layer->group->is_solid);
    *(can_block(layer) ? &is_found : &has_other_kind) |= is_named;
  }
  return is_found ? MYR_OK : reject_name(map, scene, name, has_other_kind);
}

static myr_status mark_solid(myr_tiled_map *map, const myr_reader *scene, const myr_json *names) {
  map->names_solid_layers = names != NULL;
  MYR_TRY(myr_expect(scene, names, MYR_JSON_ARRAY));
  MYR_JSON_EACH(name, names) {
    MYR_TRY(myr_expect(scene, name, MYR_JSON_STRING));
    if (name->index == MYR_TILED_MAX_LAYERS)
      return myr_reject(scene, name, "more layers than the limit of %d", MYR_TILED_MAX_LAYERS);
    MYR_TRY(mark_named(map, scene, name));
  }
  return MYR_OK;
}

static bool is_place_key(const char *key) {
  static const char *const keys[] = {"position", "goal", "spawn", "area"};
  for (uint32_t i = 0; key && i < MYR_COUNT_OF(keys); i++)
    if (strcmp(key, keys[i]) == 0)
      return true;
  return false;
}

static bool list_places(myr_tiled_map *map, const myr_json *json, bool is_door) {
  MYR_JSON_EACH(value, json) {
    if (value->type == MYR_JSON_STRING && is_place_key(value->key ? value->key : json->key) &&
        !myr_tiled_add_once(map, &map->places, (myr_json){.key = value->text, .number = is_door}))
      return false;
    if (!list_places(map, value, is_door))
      return false;
  }
  return true;
}

static myr_status read_undrawn(myr_tiled_map *map, const myr_reader *scene, const myr_json *value,
                               const myr_json *materials) {
  const char *names[MYR_MAX_MATERIALS + 3] = {"ground", "wall"};
  uint32_t count = 2, chosen = 0;
  MYR_JSON_EACH(entry, materials) {
    if (count < MYR_COUNT_OF(names) - 1 && !myr_is_ignored_key(entry->key))
      names[count++] = entry->key;
  }
  MYR_TRY(myr_read_choice(scene, value, names, &chosen));
  map->undrawn = value ? names[chosen] : NULL;
  return MYR_OK;
}

myr_status myr_tiled_read_settings(myr_tiled_map *map, const myr_reader *scene,
                                   const myr_json *document) {
  const myr_json *keys = myr_json_get(document, "map");
  MYR_TRY(mark_solid(map, scene, myr_json_get(keys, "solid")));
  MYR_TRY(myr_read_name(scene, myr_json_get(keys, "solid_property"), &map->solid_property));
  MYR_TRY(
      read_undrawn(map, scene, myr_json_get(keys, "undrawn"), myr_json_get(document, "materials")));
  map->solid_property = myr_tiled_lower_case(map->arena, map->solid_property);
  if (!map->solid_property || !list_places(map, myr_json_get(document, "doors"), true) ||
      !list_places(map, document, false))
    return myr_fail_memory(scene->error, "a map");
  return MYR_OK;
}
