/* Finding the layers of a Tiled map that a scene names in `solid`. */
#include "scene/tiled/tiled.h"

#include <string.h>

enum { LISTED_BYTES = 560 }; /* of names in a message, which has room for little more */

static bool holds_tiles(const myr_tiled_layer *layer) {
  return layer->type == MYR_TILED_TILE_LAYER || layer->type == MYR_TILED_GROUP;
}

/* Matched from the end, since a name may itself have a slash in it. */
static bool is_called(const myr_tiled_layer *layer, const char *path, size_t length) {
  if (!layer || layer->name_length > length)
    return false;
  size_t start = length - layer->name_length;
  return memcmp(path + start, layer->name, layer->name_length) == 0 &&
         (!start || (path[start - 1] == '/' && is_called(layer->group, path, start - 1)));
}

static void add_path(myr_text *text, const myr_tiled_layer *layer) {
  if (layer->group)
    add_path(text, layer->group);
  myr_text_add(text, "%s%.100s", layer->group ? "/" : "", layer->name);
}

static myr_status reject_name(const myr_tiled_map *map, const myr_reader *scene,
                              const myr_json *name, bool has_other_kind) {
  char names[LISTED_BYTES];
  myr_text list = myr_text_make(names, sizeof names);
  myr_suggestion suggestion = myr_suggestion_make(name->text);
  for (const myr_tiled_layer *layer = map->layers; layer; layer = layer->next) {
    if (!holds_tiles(layer))
      continue;
    myr_suggestion_offer(&suggestion, layer->name);
    myr_text_add(&list, "%s'", list.length ? ", " : "");
    add_path(&list, layer);
    myr_text_add(&list, "'");
  }
  return myr_reject(scene, name, "%s '%.100s'%s; its tile layers and groups are: %s%s%s",
                    has_other_kind ? "the map has no tiles in the layer" : "the map has no layer",
                    name->text, has_other_kind ? ", which holds objects or an image" : "",
                    list.length ? names : "none", list.length >= sizeof names ? "..." : "",
                    myr_suggestion_is_close(&suggestion) ? myr_suggestion_hint(&suggestion) : "");
}

static myr_status mark_named(myr_tiled_map *map, const myr_reader *scene, const myr_json *name) {
  bool is_found = false, has_other_kind = false;
  size_t length = strlen(name->text);
  for (myr_tiled_layer *layer = map->layers; layer; layer = layer->next) {
    bool is_named = is_called(layer, name->text, length);
    layer->is_solid |= is_named || (layer->group && layer->group->is_solid);
    *(holds_tiles(layer) ? &is_found : &has_other_kind) |= is_named;
  }
  return is_found ? MYR_OK : reject_name(map, scene, name, has_other_kind);
}

myr_status myr_tiled_mark_solid(myr_tiled_map *map, const myr_reader *scene,
                                const myr_json *names) {
  MYR_TRY(myr_expect(scene, names, MYR_JSON_ARRAY));
  MYR_JSON_EACH(name, names) {
    MYR_TRY(myr_expect(scene, name, MYR_JSON_STRING));
    if (name->index == MYR_TILED_MAX_LAYERS)
      return myr_reject(scene, name, "more layers than the limit of %d", MYR_TILED_MAX_LAYERS);
    MYR_TRY(mark_named(map, scene, name));
  }
  return MYR_OK;
}
