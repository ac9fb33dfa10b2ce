#include "scene/files.h"

#include "base/json.h"
#include "base/text.h"
#include "brain/brain.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static myr_status cannot_read(const char *path, const char *cause, myr_error *error) {
  return myr_restate(
      myr_fail_at(&(myr_source){.name = path}, 0, error, "cannot read this file: %s", cause),
      MYR_SYSTEM_ERROR, error);
}

static myr_status reject_size(const char *path, size_t max_size, myr_error *error) {
  return myr_fail_at((&(myr_source){.name = path, .text = ""}), 0, error,
                     "the file is larger than the limit of %u MiB", (unsigned)(max_size >> 20));
}

/* A pipe has no size, so the buffer doubles as it fills. */
static myr_status read_stream(myr_arena *arena, FILE *file, const char *path, size_t max_size,
                              char **bytes, size_t *size, myr_error *error) {
  long known = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
  rewind(file);
  int first = getc(file); /* which is where a directory fails */
  if (first != EOF)
    ungetc(first, file);
  bool too_large = !ferror(file) && known > 0 && (size_t)known > max_size;
  for (size_t capacity = 0; !too_large && !ferror(file) && *size == capacity;) {
    capacity = capacity ? capacity * 2 : (known > 0 ? (size_t)known : 0) + 4096;
    capacity = capacity > max_size ? max_size + 1 : capacity;
    char *larger = myr_arena_take(arena, capacity, 1);
    if (!larger)
      return myr_fail_memory(error, "room for a file");
    *bytes = *size ? memcpy(larger, *bytes, *size) : larger;
    *size += fread(*bytes + *size, 1, capacity - *size, file);
    too_large = *size > max_size;
  }
  if (too_large)
    return reject_size(path, max_size, error);
  return ferror(file) ? cannot_read(path, myr_reason_for(errno).text, error) : MYR_OK;
}

myr_status myr_read_file(myr_arena *arena, const char *path, size_t max_size, void **bytes,
                         size_t *size, myr_error *error) {
  *size = 0;
  if (!path)
    return myr_fail(error, MYR_INVALID, "the path is NULL");
  FILE *file = fopen(path, "rb");
  if (!file)
    return cannot_read(path, myr_reason_for(errno).text, error);
  char *text = NULL;
  myr_status status = read_stream(arena, file, path, max_size, &text, size, error);
  fclose(file);
  *bytes = text;
  return status;
}

/* The bytes are copied, since the game may reuse its buffer for the next file. */
myr_status myr_fetch_file(const myr_scene_def *scene, myr_arena *arena, const char *path,
                          size_t max_size, const void **bytes, size_t *size, myr_error *error) {
  void *own = NULL;
  if (!scene || !scene->read_file || !path) {
    myr_status status = myr_read_file(arena, path, max_size, &own, size, error);
    *bytes = own;
    return status;
  }
  myr_error cause = {0};
  const void *given = NULL;
  *size = 0;
  myr_status status = scene->read_file(scene->read_context, path, &given, size, &cause);
  cause.message[sizeof cause.message - 1] = 0;
  if (status == MYR_OUT_OF_MEMORY)
    return myr_fail_memory(error, "room for a file");
  if (status != MYR_OK || (*size && !given))
    return cannot_read(path, *cause.message ? cause.message : "the game has no such file", error);
  if (*size > max_size)
    return reject_size(path, max_size, error);
  own = myr_arena_take(arena, *size + 1, 1);
  if (!own)
    return myr_fail_memory(error, "room for a file");
  *bytes = *size ? memcpy(own, given, *size) : own;
  return MYR_OK;
}

myr_status myr_fetch_text_file(const myr_scene_def *scene, myr_arena *arena, const char *path,
                               size_t max_size, myr_source *source, myr_error *error) {
  myr_arena scratch = myr_arena_make(&arena->allocator);
  const void *bytes;
  size_t size;
  myr_status status = myr_fetch_file(scene, &scratch, path, max_size, &bytes, &size, error);
  if (status == MYR_OK)
    status = myr_source_decode(arena, path, bytes, size, max_size, source, error);
  myr_arena_free(&scratch);
  return status;
}

myr_status myr_read_text_file(myr_arena *arena, const char *path, size_t max_size,
                              myr_source *source, myr_error *error) {
  return myr_fetch_text_file(NULL, arena, path, max_size, source, error);
}

typedef struct brain_files {
  const myr_scene_def *scene;
  myr_arena scratch;
} brain_files;

static myr_status read_brain_file(void *context, const char *path, const void **bytes, size_t *size,
                                  myr_error *error) {
  brain_files *files = context;
  return myr_fetch_file(files->scene, &files->scratch, path, MYR_JSON_MAX_SIZE, bytes, size, error);
}

/* The inspector saves edits to a brain that `is_file`, so one from memory must not pass for that.
 */
static myr_status load_brain(brain_files *files, const void *bytes, size_t size, const char *path,
                             myr_brain **brain, myr_error *error) {
  myr_brain_def def = {sizeof def, files->scratch.allocator, read_brain_file, files};
  MYR_TRY(myr_brain_load(bytes, size, path, &def, brain, error));
  (*brain)->is_file = !files->scene || !files->scene->read_file;
  return MYR_OK;
}

myr_status myr_brain_load_as_file(const void *bytes, size_t size, const char *path,
                                  const myr_allocator *allocator, myr_brain **brain,
                                  myr_error *error) {
  brain_files files = {NULL, myr_arena_make(allocator)};
  myr_status status = load_brain(&files, bytes, size, path, brain, error);
  myr_arena_free(&files.scratch);
  return status;
}

myr_status myr_fetch_brain(const myr_scene_def *scene, const char *path,
                           const myr_allocator *allocator, myr_brain **brain, myr_error *error) {
  *brain = NULL;
  brain_files files = {scene, myr_arena_make(allocator)};
  const void *bytes;
  size_t size;
  myr_status status = read_brain_file(&files, path, &bytes, &size, error);
  if (status == MYR_OK)
    status = load_brain(&files, bytes, size, path, brain, error);
  myr_arena_free(&files.scratch);
  return status;
}

myr_status myr_brain_load_file(const char *path, const myr_allocator *allocator, myr_brain **brain,
                               myr_error *error) {
  return myr_fetch_brain(NULL, path, allocator, brain, error);
}

static bool ends_with(const char *path, const char *ending) {
  size_t length = strlen(path), wanted = strlen(ending);
  return length >= wanted && myr_equal_in_any_case(path + length - wanted, ending);
}

bool myr_looks_like_xml(const char *text) {
  return text[strspn(text, " \t\n")] == '<';
}

bool myr_has_tiled_ending(const char *path) {
  return ends_with(path, ".tmx") || ends_with(path, ".tmj");
}

bool myr_has_mesh_ending(const char *path) {
  return ends_with(path, ".obj") || ends_with(path, ".gltf") || ends_with(path, ".glb") ||
         ends_with(path, ".fbx");
}

bool myr_has_level_ending(const char *path) {
  return ends_with(path, ".level");
}

static myr_status kind_by_content(myr_arena *arena, const char *path, myr_file_kind *kind,
                                  myr_error *error) {
  void *bytes;
  size_t size;
  myr_source source;
  myr_json *document;
  MYR_TRY(myr_read_file(arena, path, MYR_JSON_MAX_SIZE, &bytes, &size, error));
  *kind = MYR_FILE_BRAIN;
  if (myr_is_cooked(bytes, size))
    return MYR_OK;
  MYR_TRY(myr_source_decode(arena, path, bytes, size, MYR_JSON_MAX_SIZE, &source, error));
  *kind = MYR_FILE_MAP;
  if (myr_looks_like_movingai(source.text) || myr_looks_like_xml(source.text))
    return MYR_OK;
  MYR_TRY(myr_json_parse_packed(arena, &source, "data", &document, error));
  if (myr_json_get(document, "tilewidth") || myr_json_get(document, "tilesets"))
    return MYR_OK;
  bool is_scene = !myr_json_get(document, "root") &&
                  (myr_json_get(document, "map") || myr_json_get(document, "populations"));
  *kind = is_scene ? MYR_FILE_SCENE : MYR_FILE_BRAIN;
  return MYR_OK;
}

myr_status myr_file_kind_of(const char *path, myr_file_kind *kind, myr_error *error) {
  static const char *const endings[] = {".brain.json", ".scene.json", ".map"};
  for (uint32_t i = 0; path && i < MYR_COUNT_OF(endings); i++)
    if (ends_with(path, endings[i])) {
      *kind = (myr_file_kind)i;
      return MYR_OK;
    }
  *kind = MYR_FILE_MAP;
  if (path &&
      (myr_has_tiled_ending(path) || myr_has_mesh_ending(path) || myr_has_level_ending(path)))
    return MYR_OK;
  myr_arena scratch = myr_arena_make(NULL);
  myr_status status = kind_by_content(&scratch, path, kind, error);
  myr_arena_free(&scratch);
  return status;
}
