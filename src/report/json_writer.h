/* Writing JSON. Commas are put in as needed, and numbers are the same in every locale. */
#ifndef MYR_REPORT_JSON_WRITER_H
#define MYR_REPORT_JSON_WRITER_H

#include "base/buffer.h"
#include "base/compiler.h"

/* Which values start a line. Each level is indented by two spaces. */
typedef enum myr_json_layout {
  MYR_JSON_OUTER_LINES, /* those of the outermost list or object */
  MYR_JSON_ONE_LINE,    /* none */
  MYR_JSON_INDENTED     /* all */
} myr_json_layout;

/* A line feed follows the outermost list or object. */
typedef struct myr_json_writer {
  myr_buffer *out;
  myr_json_layout layout;
  uint32_t depth;
  bool has_value; /* in the innermost list or object */
} myr_json_writer;

/* `key` is NULL in a list, and at the top. */
MYR_PRIVATE_API void myr_put_object(myr_json_writer *json, const char *key);
MYR_PRIVATE_API void myr_end_object(myr_json_writer *json);
MYR_PRIVATE_API void myr_put_list(myr_json_writer *json, const char *key);
MYR_PRIVATE_API void myr_end_list(myr_json_writer *json);

/* NULL, and numbers that are not finite, are written as null. */
MYR_PRIVATE_API void myr_put_text(myr_json_writer *json, const char *key, const char *text);
MYR_PRIVATE_API void myr_put_number(myr_json_writer *json, const char *key, double number);
/* With up to 17 significant digits, where myr_put_number gives the 9 that a float needs. */
MYR_PRIVATE_API void myr_put_digits(myr_json_writer *json, const char *key, double number,
                                    int digits);
MYR_PRIVATE_API void myr_put_whole(myr_json_writer *json, const char *key, uint64_t number);
MYR_PRIVATE_API void myr_put_flag(myr_json_writer *json, const char *key, bool flag);
MYR_PRIVATE_API void myr_put_point(myr_json_writer *json, const char *key, myr_vec3 point);

#endif
