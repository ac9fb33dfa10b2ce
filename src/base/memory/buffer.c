#include "base/buffer.h"

#include <string.h>

myr_buffer myr_buffer_make(const myr_allocator *allocator) {
  return (myr_buffer){.allocator = myr_allocator_or_default(allocator)};
}

void myr_buffer_free(myr_buffer *buffer) {
  if (buffer->bytes && buffer->allocator.release)
    buffer->allocator.release(buffer->allocator.context, buffer->bytes, buffer->capacity);
  *buffer = myr_buffer_make(&buffer->allocator);
}

static bool grow(myr_buffer *buffer, size_t needed) {
  size_t capacity = needed + buffer->capacity / 2 + 256, size = buffer->size;
  char *larger = buffer->allocator.allocate(buffer->allocator.context, capacity, 16);
  if (!larger)
    return false;
  if (buffer->bytes)
    memcpy(larger, buffer->bytes, size);
  myr_buffer_free(buffer);
  *buffer = (myr_buffer){buffer->allocator, larger, size, capacity, false};
  return true;
}

void *myr_buffer_extend(myr_buffer *buffer, size_t size) {
  buffer->failed = buffer->failed || size > SIZE_MAX / 4 - buffer->size ||
                   ((!buffer->bytes || buffer->size + size > buffer->capacity) &&
                    !grow(buffer, buffer->size + size));
  if (buffer->failed)
    return NULL;
  buffer->size += size;
  return buffer->bytes + buffer->size - size;
}

void myr_buffer_add(myr_buffer *buffer, const void *bytes, size_t size) {
  void *room = myr_buffer_extend(buffer, size);
  if (room && size)
    memcpy(room, bytes, size);
}

void myr_buffer_add_text(myr_buffer *buffer, const char *text) {
  myr_buffer_add(buffer, text, strlen(text));
}
