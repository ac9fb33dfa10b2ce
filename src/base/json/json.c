#include "base/json.h"

#include "base/hash.h"

#include <string.h>

enum { SCANNED_KEYS = 16 }; /* smaller objects have no table */

myr_json *myr_json_new(myr_arena *arena, myr_json_type type) {
  myr_json *value = MYR_TAKE(arena, myr_json, 1);
  if (value)
    value->type = type;
  return value;
}

static myr_json **find_in_table(const myr_json *object, const char *key) {
  uint32_t mask = object->table_size - 1, at = (uint32_t)myr_hash_string(0, key) & mask;
  while (object->table[at] && strcmp(object->table[at]->key, key) != 0)
    at = (at + 1) & mask;
  return &object->table[at];
}

bool myr_json_append(myr_arena *arena, myr_json *container, myr_json *child) {
  child->parent = container;
  child->index = container->count++;
  *(container->last ? &container->last->next : &container->first) = child;
  container->last = child;
  if (container->type != MYR_JSON_OBJECT || container->count <= SCANNED_KEYS)
    return true;
  if (container->count * 2 > container->table_size) {
    container->table_size = myr_power_of_two(container->count * 4);
    container->table = MYR_TAKE(arena, myr_json *, container->table_size);
    child = container->first;
  }
  for (; container->table && child; child = child->next)
    *find_in_table(container, child->key) = child;
  return container->table != NULL;
}

myr_json *myr_json_get(const myr_json *object, const char *key) {
  if (!object || object->type != MYR_JSON_OBJECT)
    return NULL;
  if (object->table)
    return *find_in_table(object, key);
  myr_json *child = object->first;
  while (child && strcmp(child->key, key) != 0)
    child = child->next;
  return child;
}
