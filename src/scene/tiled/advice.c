/* What `myriad check` has to say about a Tiled map that loads. */
#include "scene/tiled/tiled.h"

#include <string.h>

enum { LISTED_BYTES = 400, MOST_SPELLINGS_CHECKED = 4096 };

void myr_tiled_warn(myr_tiled_map *map, const char *subject, const myr_json *where,
                    const char *format, ...) {
  if (map->warning_count >= MYR_TILED_MAX_WARNINGS + (subject ? 0U : 1U) ||
      (subject && myr_json_get(&map->warned, subject)))
    return;
  myr_error warning;
  va_list arguments;
  va_start(arguments, format);
  myr_word_warning(&(myr_reader){map->in.source, &warning}, where, where->offset, format,
                   arguments);
  va_end(arguments);
  const char *kept = myr_arena_string(map->arena, warning.message);
  if (kept && (!subject || myr_tiled_add_once(map, &map->warned, (myr_json){.key = subject})))
    map->warnings[map->warning_count++] = kept;
}

/* Only at the start of a word, so that "Swallow" is no wall. */
static bool has_any(const char *name, const char *const *stems) {
  for (size_t at = 0; name[at] && at < MYR_MAX_NAME; at++) {
    bool is_capital = myr_fold_case(name[at]) != name[at];
    bool follows_letter = at && name[at - 1] != '_' && myr_is_name_start(name[at - 1]);
    for (size_t i = 0; (is_capital || !follows_letter) && stems[i]; i++)
      if (myr_starts_in_any_case(name + at, stems[i]))
        return true;
  }
  return false;
}

bool myr_tiled_sounds_like_wall(const char *name) {
  static const char *const stems[] = {"colli",  "colis",   "wall",   "solid",      "block",
                                      "obstac", "barrier", "impass", "unwalkable", NULL};
  return has_any(name, stems);
}

bool myr_tiled_sounds_like_trigger(const char *name) {
  static const char *const stems[] = {"trigger", "sensor", "event", NULL};
  return has_any(name, stems);
}

static bool looks_like_walls(const myr_tiled_layer *layer) {
  const myr_json *objects = myr_json_get(layer->json, "objects");
  uint32_t walls = 0;
  MYR_JSON_EACH(object, objects) {
    walls += myr_tiled_sounds_like_wall(myr_tiled_class_of(object));
  }
  if (layer->type == MYR_TILED_OBJECT_LAYER && !(objects && objects->count))
    return false;
  return layer->type != MYR_TILED_IMAGE_LAYER && !layer->is_solid &&
         (myr_tiled_sounds_like_wall(layer->name) || (objects && walls > objects->count / 2));
}

bool myr_tiled_is_unused_wall_layer(const myr_tiled_layer *layer) {
  return layer->type == MYR_TILED_OBJECT_LAYER && layer->surface.material == MYR_NONE &&
         !layer->surface.is_not_solid && !layer->has_walls && looks_like_walls(layer);
}

/* As JSON, for pasting into a scene. */
static void add_quoted(myr_text *text, const char *name) {
  myr_text_add(text, "\"");
  for (size_t run; *name; name += run) {
    bool is_escaped = *name == '"' || *name == '\\';
    run = 1 + strcspn(name + 1, "\"\\");
    myr_text_add(text, "%s%.*s", is_escaped ? "\\" : "", (int)run, name);
  }
  myr_text_add(text, "\"");
}

static void list_layers(const myr_tiled_map *map, bool has_walls, myr_text *list) {
  for (const myr_tiled_layer *layer = map->layers; layer; layer = layer->next) {
    if (has_walls ? !myr_tiled_is_unused_wall_layer(layer) : !looks_like_walls(layer))
      continue;
    char path[LISTED_BYTES];
    myr_text text = myr_text_make(path, sizeof path);
    myr_tiled_add_layer_path(&text, layer);
    myr_text_add(list, "%s", list->length ? ", " : "");
    add_quoted(list, path);
  }
}

static void list_properties(const myr_tiled_map *map, myr_text *list) {
  MYR_JSON_EACH(name, &map->property_names) {
    if (name->number == 0 || !myr_tiled_sounds_like_wall(name->key) ||
        strcmp(name->key, map->solid_property) == 0 || list->length >= LISTED_BYTES)
      continue;
    myr_text_add(list, "%s", list->length ? " or " : "");
    add_quoted(list, name->key);
  }
}

static void warn_of_spellings(myr_tiled_map *map) {
  const char *const known[] = {map->solid_property, "material"};
  MYR_JSON_EACH(name, &map->property_names) {
    myr_suggestion suggestion = myr_suggestion_make(name->key);
    for (uint32_t i = 0; name->index < MOST_SPELLINGS_CHECKED && i < MYR_COUNT_OF(known); i++)
      myr_suggestion_offer(&suggestion, known[i]);
    if (suggestion.distance == 1 && myr_suggestion_is_close(&suggestion))
      myr_tiled_warn(map, name->key, name, "the property '%.200s' does nothing%s", name->key,
                     myr_suggestion_hint(&suggestion));
  }
}

void myr_tiled_advise(myr_tiled_map *map, bool has_walls) {
  const myr_json *root = map->files->root;
  char layers[LISTED_BYTES] = "", properties[LISTED_BYTES] = "";
  myr_text layer_list = myr_text_make(layers, sizeof layers);
  myr_text property_list = myr_text_make(properties, sizeof properties);
  warn_of_spellings(map);
  if (strcmp(map->solid_property, "solid") != 0 &&
      !myr_json_get(&map->property_names, map->solid_property))
    myr_tiled_warn(map, map->solid_property, root,
                   "nothing in this map has the scene's 'solid_property', '%.200s'",
                   map->solid_property);
  if (has_walls && map->names_solid_layers)
    return;
  list_layers(map, has_walls, &layer_list);
  if (!has_walls)
    list_properties(map, &property_list);
  const char *lack =
      has_walls ? "some objects look like walls, and are not" : "this map has no walls";
  if (*layers || *properties)
    myr_tiled_warn(map, NULL, root, "%s. In a scene's \"map\", try %s%s%s%s%s%s", lack,
                   *layers ? "\"solid\": [" : "", layers, *layers ? "]" : "",
                   *layers && *properties ? ", or " : "", *properties ? "\"solid_property\": " : "",
                   properties);
  else if (!has_walls && !map->names_solid_layers)
    myr_tiled_warn(map, NULL, root,
                   "%s. In a scene's \"map\", \"solid\" lists the layers that block, and "
                   "\"solid_property\" names a property that does",
                   lack);
}
