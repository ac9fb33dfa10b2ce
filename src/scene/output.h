/* Writing a file so that it replaces an older one only when it is complete. */
#ifndef MYR_SCENE_OUTPUT_H
#define MYR_SCENE_OUTPUT_H

#include "base/buffer.h"
#include "base/error.h"
#include "myriad/world.h"

#include <stdio.h>

typedef struct myr_output {
  myr_arena arena;
  FILE *file;
  const char *path;
  const char *target, *temporary; /* NULL for a device or a pipe, and once it has its name */
} myr_output;

myr_status myr_output_open(myr_output *out, const char *path, const myr_allocator *allocator,
                           myr_error *error);
/* Gives the file its name now, for one that is of use before it is complete. */
myr_status myr_output_publish(myr_output *out, myr_error *error);
/* With `keep` false, a file that has not been published is thrown away. Takes zeros too. */
myr_status myr_output_close(myr_output *out, bool keep, myr_error *error);
myr_status myr_cannot_write(const char *path, myr_error *error);

MYR_PRIVATE_API myr_status myr_write_file(const char *path, const void *bytes, size_t size,
                                          const myr_allocator *allocator, myr_error *error);

#endif
