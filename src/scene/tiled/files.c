/* The files of a Tiled map: itself, its tilesets and its templates, each as XML or JSON. */
#include "scene/files.h"
#include "base/text.h"
#include "scene/tiled/tiled.h"

#include <string.h>

const myr_json *myr_tiled_value(const myr_json *object, const char *key) {
  const myr_json *value = myr_json_get(object, key);
  return value && value->type == MYR_JSON_STRING && !*value->text ? NULL : value;
}

myr_tiled_surface myr_tiled_surface_of(const myr_json *properties) {
  return (myr_tiled_surface){myr_tiled_value(properties, "material"),
                             myr_tiled_value(properties, "solid")};
}

/* NULL for a property that means nothing here. */
static const char *property_key(const myr_json *name) {
  static const char *const keys[] = {"material", "solid", "brain", "population"};
  for (uint32_t i = 0; name && name->text && i < MYR_COUNT_OF(keys); i++)
    if (myr_equal_in_any_case(name->text, keys[i]))
      return keys[i];
  return NULL;
}

/* Makes a list of names and values into an object, which is how Tiled wrote them before 1.2. */
static bool key_properties(myr_arena *arena, myr_json *list) {
  myr_json *entry = list->first;
  list->type = MYR_JSON_OBJECT;
  list->first = list->last = NULL;
  for (list->count = 0; entry; entry = entry->next) {
    const char *key = property_key(myr_json_get(entry, "name"));
    myr_json *value = myr_json_get(entry, "value");
    if (!key || !value || myr_json_get(list, key))
      continue;
    value->key = key;
    value->next = NULL;
    if (!myr_json_append(arena, list, value))
      return false;
  }
  return true;
}

/* Moves offsets on by `start`, to where the file lies in the chain of sources. */
static bool adopt(myr_arena *arena, myr_json *value, uint32_t start) {
  value->offset += start;
  value->key_offset += start;
  for (myr_json *child = value->first; child; child = child->next)
    if (!adopt(arena, child, start))
      return false;
  bool is_properties =
      value->type == MYR_JSON_ARRAY && value->key && strcmp(value->key, "properties") == 0;
  return !is_properties || key_properties(arena, value);
}

static myr_status expect_type(const myr_tiled_map *map, const myr_json *root, const char *type) {
  const myr_json *found = myr_json_get(root, "type");
  MYR_TRY(myr_expect(&map->in, root, MYR_JSON_OBJECT));
  MYR_TRY(myr_expect(&map->in, found, MYR_JSON_STRING));
  if (found && strcmp(found->text, type) != 0)
    return myr_reject(&map->in, found, "this is a %.200s, and a %s is needed here", found->text,
                      type);
  return MYR_OK;
}

myr_status myr_tiled_add_file(myr_tiled_map *map, const myr_source *source, const char *type) {
  myr_tiled_file *file = MYR_TAKE(map->arena, myr_tiled_file, 1);
  myr_json *root;
  if (!file)
    return myr_tiled_no_memory(map);
  MYR_TRY(myr_looks_like_xml(source->text)
              ? myr_tiled_parse_xml(map->arena, source, &root, map->in.error)
              : myr_json_parse_packed(map->arena, source, "data", &root, map->in.error));
  if (!adopt(map->arena, root, map->offset_count))
    return myr_tiled_no_memory(map);
  *file = (myr_tiled_file){.source = *source, .root = root};
  if (map->last_file) {
    map->last_file->next = file;
    map->last_file->source.next = &file->source;
  } else {
    map->files = file;
    map->in.source = &file->source;
  }
  map->last_file = file;
  map->file_count++;
  map->offset_count += (uint32_t)source->length + 1;
  return expect_type(map, root, type);
}

myr_status myr_tiled_open_file(myr_tiled_map *map, const myr_json *path, const char *type,
                               myr_tiled_file **file) {
  MYR_TRY(myr_expect(&map->in, path, MYR_JSON_STRING));
  const myr_source *holder = myr_source_holding(map->in.source, &(size_t){path->offset});
  const char *full = myr_path_beside(map->arena, holder->name, path->text);
  if (!full)
    return myr_tiled_no_memory(map);
  for (*file = map->files; *file; *file = (*file)->next)
    if (strcmp((*file)->source.name, full) == 0)
      return expect_type(map, (*file)->root, type);
  if (map->file_count == MYR_TILED_MAX_FILES)
    return myr_reject(&map->in, path, "the map has more files than the limit of %d",
                      MYR_TILED_MAX_FILES);
  myr_source source;
  myr_error cause;
  myr_status status =
      myr_fetch_text_file(map->scene, map->arena, full, MYR_JSON_MAX_SIZE, &source, &cause);
  if (status == MYR_OUT_OF_MEMORY)
    return myr_tiled_no_memory(map);
  if (status != MYR_OK)
    return myr_reject(&map->in, path, "cannot load the %s: %.*s", type,
                      (int)strcspn(cause.message, "\n"), cause.message);
  if (map->offset_count + source.length > MYR_TILED_MAX_SIZE)
    return myr_reject(&map->in, path, "the map's files together pass the limit of %d MiB",
                      MYR_TILED_MAX_SIZE >> 20);
  status = myr_tiled_add_file(map, &source, type);
  *file = map->last_file;
  return status;
}
