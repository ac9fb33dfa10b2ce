/* Bytes that grow. Running out of memory is remembered, so a writer checks once at its end. */
#ifndef MYR_BASE_BUFFER_H
#define MYR_BASE_BUFFER_H

#include "base/arena.h"

typedef struct myr_buffer {
  myr_allocator allocator;
  char *bytes;
  size_t size, capacity;
  bool failed;
} myr_buffer;

myr_buffer myr_buffer_make(const myr_allocator *allocator);
/* Leaves it empty, and ready for use again. */
void myr_buffer_free(myr_buffer *buffer);

/* Adds `size` bytes that are not yet written, and returns them; or NULL. */
void *myr_buffer_extend(myr_buffer *buffer, size_t size);
void myr_buffer_add(myr_buffer *buffer, const void *bytes, size_t size);
void myr_buffer_add_text(myr_buffer *buffer, const char *text);

#endif
