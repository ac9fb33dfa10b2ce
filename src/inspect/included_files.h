/* The files that a brain's subtrees were read from, and whether they have changed since. */
#ifndef MYR_INSPECT_INCLUDED_FILES_H
#define MYR_INSPECT_INCLUDED_FILES_H

#include "base/buffer.h"
#include "myriad/brain.h"

/* Changes when the file does, and is 0 if there is none. */
uint64_t myr_file_stamp(const char *path);

/* Texts that stand in for files. `text_of` gives NULL where the file itself is to be read. */
typedef struct myr_overlay {
  const char *(*text_of)(const void *context, const char *path);
  const void *context;
} myr_overlay;

/* Like myr_brain_load_as_file. Each file that it tries to read is noted in `files`, which may be
 * NULL, so that one that is missing or broken is watched too. */
myr_status myr_load_noting_files(const char *text, const char *path, myr_buffer *files,
                                 myr_overlay overlay, myr_brain **brain, myr_error *error);

/* Gives each path in turn, and then NULL. `at` starts at 0. */
const char *myr_next_included(const myr_buffer *files, size_t *at);

/* Whether any has changed since it was read, or since this was last asked. */
bool myr_included_files_changed(myr_buffer *files);

/* Takes the line and column from an error that is not in the file `path`, since they would point
 * into the wrong text. Its message still has them. */
void myr_unplace_foreign_error(const char *path, myr_error *error);

#endif
