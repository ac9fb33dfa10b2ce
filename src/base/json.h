/* A tree of JSON values that remember where they were written. */
#ifndef MYR_BASE_JSON_H
#define MYR_BASE_JSON_H

#include "base/source.h"

enum { MYR_JSON_MAX_SIZE = 64 << 20, MYR_JSON_MAX_DEPTH = 256, MYR_JSON_MAX_VALUES = 2000000 };

/* Cooked brains store these numbers. */
typedef enum myr_json_type {
  MYR_JSON_NULL,
  MYR_JSON_BOOLEAN,
  MYR_JSON_NUMBER,
  MYR_JSON_STRING,
  MYR_JSON_ARRAY,
  MYR_JSON_OBJECT
} myr_json_type;

typedef struct myr_json {
  myr_json_type type;
  uint32_t offset, key_offset; /* bytes into the source */
  uint32_t count;              /* children */
  uint32_t index;              /* place among its siblings */
  uint32_t table_size;
  double number; /* 0 or 1 for a boolean */
  const char *text, *key;
  struct myr_json *parent, *first, *last, *next;
  struct myr_json **table; /* a large object's children by key, so that no lookup is quadratic */
} myr_json;

#define MYR_JSON_EACH(child, container)                                                            \
  for (const myr_json *(child) = (container) ? (container)->first : NULL; (child);                 \
       (child) = (child)->next)

myr_json *myr_json_new(myr_arena *arena, myr_json_type type);

/* Adds `child` at the end. In an object, its key must be set and not yet present. */
bool myr_json_append(myr_arena *arena, myr_json *container, myr_json *child);

/* NULL if `object` is NULL, is no object, or lacks the key. */
myr_json *myr_json_get(const myr_json *object, const char *key);

/* Accepts comments and trailing commas. A repeated key is an error. */
myr_status myr_json_parse(myr_arena *arena, const myr_source *source, myr_json **root,
                          myr_error *error);

/* Likewise, but a list under `packed_key` that has only digits, commas and spaces gets no children.
 * Its `text` is what stands between the brackets, so it may be of any length. */
myr_status myr_json_parse_packed(myr_arena *arena, const myr_source *source, const char *packed_key,
                                 myr_json **root, myr_error *error);

#endif
