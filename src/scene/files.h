/* Reading whole files, and the map formats. */
#ifndef MYR_SCENE_FILES_H
#define MYR_SCENE_FILES_H

#include "base/source.h"
#include "myriad/scene.h"

/* Reads at most `max_size` bytes. A failure to read has a message with no line. */
myr_status myr_read_file(myr_arena *arena, const char *path, size_t max_size, void **bytes,
                         size_t *size, myr_error *error);
myr_status myr_read_text_file(myr_arena *arena, const char *path, size_t max_size,
                              myr_source *source, myr_error *error);

/* Loads `bytes` as if they were the file at `path`, so its subtrees are read from beside that. */
myr_status myr_brain_load_as_file(const void *bytes, size_t size, const char *path,
                                  const myr_allocator *allocator, myr_brain **brain,
                                  myr_error *error);

bool myr_looks_like_movingai(const char *text);

#endif
