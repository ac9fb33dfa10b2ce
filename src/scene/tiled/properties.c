/* The custom properties and classes of things in a Tiled map. */
#include "scene/tiled/tiled.h"

#include <string.h>

const char *myr_tiled_lower_case(myr_arena *arena, const char *text) {
  char *copy = myr_arena_take(arena, strlen(text) + 1, 1);
  for (size_t i = 0; copy && text[i]; i++)
    copy[i] = myr_fold_case(text[i]);
  return copy;
}

/* `number` tells whether it is ever true. */
static bool list_name(myr_tiled_map *map, const myr_json *value) {
  bool truth;
  myr_json *name = myr_tiled_add_once(map, &map->property_names,
                                      (myr_json){.key = value->key, .offset = value->offset});
  if (name && myr_tiled_read_truth(value, &truth) && truth)
    name->number = 1;
  return name != NULL;
}

/* Before Tiled 1.2 they were an object already. */
bool myr_tiled_key_properties(myr_tiled_map *map, myr_json *list) {
  myr_json *next = list->first;
  list->type = MYR_JSON_OBJECT;
  list->first = list->last = NULL;
  list->table = NULL;
  list->count = list->table_size = 0;
  for (myr_json *entry; (entry = next);) {
    const myr_json *name = myr_json_get(entry, "name");
    const char *key = entry->key ? entry->key : name ? name->text : NULL;
    myr_json *value = entry->key ? entry : myr_json_get(entry, "value");
    next = entry->next;
    if (!key || !value)
      continue;
    if (!(value->key = myr_tiled_lower_case(map->arena, key)))
      return false;
    value->next = NULL;
    if (!myr_json_get(list, value->key) &&
        !(myr_json_append(map->arena, list, value) && list_name(map, value)))
      return false;
  }
  return true;
}

const myr_json *myr_tiled_property(const myr_tiled_properties *properties, const char *name) {
  const myr_json *holders[] = {properties->own, properties->of_template, properties->of_tile,
                               properties->of_class};
  for (uint32_t i = 0; i < MYR_COUNT_OF(holders); i++)
    if (myr_json_get(holders[i], name))
      return myr_tiled_value(holders[i], name);
  return NULL;
}

/* In XML every property is text. */
bool myr_tiled_read_truth(const myr_json *value, bool *truth) {
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "none", "solid"};
  double number = value->number;
  *truth = number != 0;
  if (!myr_tiled_word(value))
    return value->type == MYR_JSON_BOOLEAN || value->type == MYR_JSON_NUMBER;
  for (uint32_t i = 0; i < MYR_COUNT_OF(words); i++)
    if (myr_equal_in_any_case(value->text, words[i])) {
      *truth = i % 2;
      return true;
    }
  const char *digits = value->text + (*value->text == '-');
  size_t length = myr_parse_number(digits, &number);
  *truth = length && !digits[length] && number != 0;
  return length && !digits[length];
}

/* Tiled 1.9 writes `class`, and the versions before and after it `type`. */
const char *myr_tiled_class_of(const myr_json *json) {
  const myr_json *name = myr_tiled_value(json, "class");
  name = name ? name : myr_tiled_value(json, "type");
  return myr_tiled_word(name) ? name->text : "";
}
