/* The files of a Tiled map: itself, its tilesets, its templates and its project. */
#include "scene/files.h"
#include "base/text.h"
#include "scene/tiled/tiled.h"

#include <string.h>

#define MAX_PIXELS 1e9

const myr_json *myr_tiled_value(const myr_json *object, const char *key) {
  const myr_json *value = myr_json_get(object, key);
  return value && value->type == MYR_JSON_STRING && !*value->text ? NULL : value;
}

const char *myr_tiled_word(const myr_json *value) {
  bool is_text = value && value->type == MYR_JSON_STRING;
  for (size_t i = 0; is_text && i <= MYR_MAX_NAME; i++)
    if (!value->text[i])
      return value->text;
  return NULL;
}

myr_status myr_tiled_read_pixels(const myr_tiled_map *map, const myr_json *value, double *pixels) {
  return myr_read_double(&map->in, value, -MAX_PIXELS, MAX_PIXELS, pixels);
}

myr_json *myr_tiled_add_once(myr_tiled_map *map, myr_json *object, myr_json entry) {
  object->type = MYR_JSON_OBJECT;
  myr_json *child = myr_json_get(object, entry.key);
  if (child || !(child = myr_json_new(map->arena, entry.type)))
    return child;
  *child = entry;
  return myr_json_append(map->arena, object, child) ? child : NULL;
}

static bool holds_properties(const myr_json *value) {
  const char *outer = value->parent && value->parent->key ? value->parent->key : "";
  return value->key && value->first &&
         (strcmp(value->key, "properties") == 0 || strcmp(value->key, "members") == 0 ||
          strcmp(outer, "tileproperties") == 0);
}

/* Moves offsets on by `start`, to where the file lies in the chain of sources. */
static bool adopt(myr_tiled_map *map, myr_json *value, uint32_t start) {
  value->offset += start;
  value->key_offset += start;
  for (myr_json *child = value->first; child; child = child->next)
    if (!adopt(map, child, start))
      return false;
  return !holds_properties(value) || myr_tiled_key_properties(map, value);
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
  uint32_t start = map->offset_count;
  if (!file)
    return myr_tiled_no_memory(map);
  *file = (myr_tiled_file){.source = *source};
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
  MYR_TRY(myr_looks_like_xml(source->text)
              ? myr_tiled_parse_xml(map->arena, source, &root, map->in.error)
              : myr_json_parse_packed(map->arena, source, "data", &root, map->in.error));
  if (!adopt(map, root, start))
    return myr_tiled_no_memory(map);
  file->root = root;
  return expect_type(map, root, type);
}

myr_status myr_tiled_note_failure(myr_tiled_map *map, myr_status status, const myr_error *cause,
                                  const char **failure) {
  if (status == MYR_OK)
    return MYR_OK;
  if (status != MYR_OUT_OF_MEMORY)
    *failure = myr_arena_text(map->arena, cause->message, strcspn(cause->message, "\n"));
  return status != MYR_OUT_OF_MEMORY && *failure ? MYR_OK : myr_tiled_no_memory(map);
}

myr_status myr_tiled_open_path(myr_tiled_map *map, const char *path, const myr_json *blamed,
                               const char *type, myr_tiled_file **file) {
  for (*file = map->files; *file; *file = (*file)->next)
    if (strcmp((*file)->source.name, path) == 0)
      return (*file)->failure ? MYR_OK : expect_type(map, (*file)->root, type);
  if (map->file_count == MYR_TILED_MAX_FILES)
    return myr_reject(&map->in, blamed, "the map has more files than the limit of %d",
                      MYR_TILED_MAX_FILES);
  myr_source source;
  myr_error cause, *error = map->in.error;
  const char *failure = NULL;
  myr_status status =
      myr_fetch_text_file(map->scene, map->arena, path, MYR_JSON_MAX_SIZE, &source, &cause);
  MYR_TRY(myr_tiled_note_failure(map, status, &cause, &failure));
  if (failure) /* it is listed all the same, so that it is sought only once */
    source = (myr_source){.name = path, .text = "{}", .length = 2};
  if (map->offset_count + source.length > MYR_TILED_MAX_SIZE)
    return myr_reject(&map->in, blamed, "the map's files together pass the limit of %d MiB",
                      MYR_TILED_MAX_SIZE >> 20);
  map->in.error = &cause;
  status = myr_tiled_add_file(map, &source, type);
  map->in.error = error;
  MYR_TRY(myr_tiled_note_failure(map, status, &cause, &failure));
  *file = map->last_file;
  (*file)->failure = failure;
  return MYR_OK;
}

myr_status myr_tiled_open_file(myr_tiled_map *map, const myr_json *path, const char *type,
                               myr_tiled_file **file) {
  MYR_TRY(myr_expect(&map->in, path, MYR_JSON_STRING));
  const myr_source *holder = myr_source_holding(map->in.source, &(size_t){path->offset});
  const char *full = myr_path_beside(map->arena, holder->name, path->text);
  return full ? myr_tiled_open_path(map, full, path, type, file) : myr_tiled_no_memory(map);
}
