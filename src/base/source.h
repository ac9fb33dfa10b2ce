/* A text file as UTF-8 with plain line feeds, and errors that point into it. */
#ifndef MYR_BASE_SOURCE_H
#define MYR_BASE_SOURCE_H

#include "base/arena.h"
#include "base/error.h"

#include <stdarg.h>

typedef struct myr_source {
  const char *name;
  const char *text; /* ends with its only NUL; NULL for input that was never text */
  size_t length;
  /* Another file of the same document. Offsets run on into it, from one past `length`. */
  const struct myr_source *next;
  bool has_masked_bytes; /* a comment had bytes that are not UTF-8, for which `text` has '?' */
} myr_source;

/* Finds the file that holds `*offset`, and makes that count from the file's start. */
const myr_source *myr_source_holding(const myr_source *source, size_t *offset);

/* Accepts UTF-8, or UTF-16 by its BOM, with any line ends. A bad byte is an error unless it is in a
 * comment of JSON or XML. Input over `max_size` bytes is refused. */
myr_status myr_source_decode(myr_arena *arena, const char *name, const void *bytes, size_t size,
                             size_t max_size, myr_source *source, myr_error *error);

/* Writes "NAME:LINE:COLUMN: message", the line, and a caret under byte `offset`. */
void myr_source_error(const myr_source *source, size_t offset, myr_error *error, const char *format,
                      ...) MYR_PRINTF(4, 5);
#define myr_fail_at(source, offset, error, ...)                                                    \
  (myr_source_error(source, offset, error, __VA_ARGS__), MYR_INVALID)

/* `path` as written in the file `from`, with either kind of slash. NULL when out of memory. */
char *myr_path_beside(myr_arena *arena, const char *from, const char *path);

/* Writes a code point as UTF-8 and returns the bytes written, at most 4. */
size_t myr_utf8_write(char *out, uint32_t code);
bool myr_utf8_is_valid(const unsigned char *bytes, size_t size);

/* "a saved game" and so on, for the bytes of one of Myriad's binary files; otherwise NULL. */
const char *myr_binary_kind(const void *bytes, size_t size);

#endif
