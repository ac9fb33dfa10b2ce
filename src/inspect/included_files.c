#include "inspect/included_files.h"

#include "base/hash.h"
#include "base/text.h"
#include "brain/brain.h"
#include "scene/files.h"

#include <string.h>
#include <sys/stat.h>

#if defined(_WIN32)
#define nanoseconds_of(status) 0
#elif defined(__APPLE__)
#define nanoseconds_of(status) (status).st_mtimensec
#else
#define nanoseconds_of(status) (status).st_mtim.tv_nsec
#endif

uint64_t myr_file_stamp(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || (status.st_mode & S_IFMT) != S_IFREG)
    return 0;
  return myr_mix(myr_mix(myr_mix((uint64_t)status.st_mtime, (uint64_t)nanoseconds_of(status)),
                         (uint64_t)status.st_size),
                 status.st_ino) |
         1;
}

/* An entry of the list is a stamp, unaligned, and then a path with its NUL. */
static const char *path_at(const myr_buffer *files, size_t at) {
  return files->bytes + at + sizeof(uint64_t);
}

static size_t after(const myr_buffer *files, size_t at) {
  return at + sizeof(uint64_t) + strlen(path_at(files, at)) + 1;
}

const char *myr_next_included(const myr_buffer *files, size_t *at) {
  if (*at == files->size)
    return NULL;
  const char *path = path_at(files, *at);
  *at = after(files, *at);
  return path;
}

static void note_file(myr_buffer *files, const char *path) {
  uint64_t stamp = myr_file_stamp(path);
  size_t at = 0, size = strlen(path) + 1;
  while (at < files->size && strcmp(path_at(files, at), path) != 0)
    at = after(files, at);
  if (at == files->size && !myr_buffer_extend(files, sizeof stamp + size))
    return;
  memcpy(files->bytes + at, &stamp, sizeof stamp);
  memcpy(files->bytes + at + sizeof stamp, path, size);
}

typedef struct reading {
  myr_arena scratch;
  myr_buffer *files;
  myr_overlay overlay;
} reading;

/* The stamp is taken first, so that a write during the read counts as a change. */
static myr_status read_and_note(void *context, const char *path, const void **bytes, size_t *size,
                                myr_error *error) {
  reading *r = context;
  void *read = NULL;
  if (r->files)
    note_file(r->files, path);
  const char *text = r->overlay.text_of(r->overlay.context, path);
  if (text) {
    *bytes = text;
    *size = strlen(text);
    return MYR_OK;
  }
  myr_status status = myr_read_file(&r->scratch, path, MYR_JSON_MAX_SIZE, &read, size, error);
  *bytes = read;
  return status;
}

myr_status myr_load_noting_files(const char *text, const char *path, myr_buffer *files,
                                 myr_overlay overlay, myr_brain **brain, myr_error *error) {
  reading r = {myr_arena_make(NULL), files, overlay};
  myr_brain_def def = {sizeof def, .read_file = read_and_note, .context = &r};
  myr_status status = myr_brain_load(text, strlen(text), path, &def, brain, error);
  if (*brain)
    (*brain)->is_file = true;
  myr_arena_free(&r.scratch);
  return status;
}

/* A file that is missing may be in the middle of being replaced, so that is no change. */
bool myr_included_files_changed(myr_buffer *files) {
  bool has_changed = false;
  for (size_t at = 0; at < files->size; at = after(files, at)) {
    uint64_t stamp = myr_file_stamp(path_at(files, at));
    has_changed |= stamp && memcmp(files->bytes + at, &stamp, sizeof stamp) != 0;
    memcpy(files->bytes + at, &stamp, sizeof stamp);
  }
  return has_changed;
}

void myr_unplace_foreign_error(const char *path, myr_error *error) {
  myr_error own; /* "NAME: ", with the name shortened as in any message */
  myr_source_error(&(myr_source){.name = path}, 0, &own, "%s", "");
  if (!error || !error->line || strncmp(error->message, own.message, strlen(own.message) - 1) == 0)
    return;
  error->line = error->column = 0;
  size_t folder = (size_t)(myr_without_folders(path) - path);
  if (strncmp(error->message, path, folder) == 0)
    memmove(error->message, error->message + folder, strlen(error->message + folder) + 1);
}
