/* Reading typed values out of a JSON tree, with errors that point at the value. The `read`
 * functions leave `out` alone when the value is NULL, so it keeps its default. */
#ifndef MYR_BASE_READER_H
#define MYR_BASE_READER_H

#include "base/json.h"
#include "base/text.h"
#include "base/vec3.h"

#include <stdarg.h>

enum { MYR_MAX_NAME = 255 }; /* bytes */

typedef struct myr_reader {
  const myr_source *source;
  myr_error *error;
} myr_reader;

/* Without source text, the message gives the value's path instead of a line. */
void myr_reader_error(const myr_reader *reader, const myr_json *value, size_t offset,
                      const char *format, ...) MYR_PRINTF(4, 5);
#define myr_reject(reader, value, ...)                                                             \
  (myr_reader_error(reader, value, (value)->offset, __VA_ARGS__), MYR_INVALID)
#define myr_reject_key(reader, value, ...)                                                         \
  (myr_reader_error(reader, value, (value)->key_offset, __VA_ARGS__), MYR_INVALID)

/* Words a warning as an error would be, with "warning: " before its cause. */
void myr_word_warning(const myr_reader *reader, const myr_json *value, size_t offset,
                      const char *format, va_list arguments) MYR_PRINTF(4, 0);

/* Rejects `value` for not being `expected`, such as "a list". */
myr_status myr_reject_type(const myr_reader *reader, const myr_json *value, const char *expected);

/* Passes a NULL value. */
myr_status myr_expect(const myr_reader *reader, const myr_json *value, myr_json_type type);

/* Checks that `object` is one, and has only `keys` (ended by NULL), "description" and "$schema". */
myr_status myr_expect_keys(const myr_reader *reader, const myr_json *object,
                           const char *const *keys);
bool myr_is_ignored_key(const char *key);

/* Checks that "version", if present, is one that this release reads. */
myr_status myr_expect_version(const myr_reader *reader, const myr_json *document, uint32_t newest);

/* Checks that `name`, which is the key or the text of `value`, is not empty or too long. */
myr_status myr_expect_name(const myr_reader *reader, const myr_json *value, const char *name);

myr_status myr_require(const myr_reader *reader, const myr_json *object, const char *key,
                       const myr_json **value);

myr_status myr_read_double(const myr_reader *reader, const myr_json *value, double low, double high,
                           double *out);
myr_status myr_read_float(const myr_reader *reader, const myr_json *value, float low, float high,
                          float *out);
myr_status myr_read_count(const myr_reader *reader, const myr_json *value, uint32_t low,
                          uint32_t high, uint32_t *out);
myr_status myr_read_name(const myr_reader *reader, const myr_json *value, const char **out);
/* The index of the text among `choices`, which end with NULL. */
myr_status myr_read_choice(const myr_reader *reader, const myr_json *value,
                           const char *const *choices, uint32_t *out);
myr_status myr_read_point(const myr_reader *reader, const myr_json *value, myr_vec3 *out);
/* An area leaves the heights of `out` as they were. */
myr_status myr_read_box(const myr_reader *reader, const myr_json *value, myr_box *out);

#endif
