#include "base/reader.h"

#include "base/maths.h"

#include <string.h>

static void add_path(myr_text *path, const myr_json *value) {
  if (!value->parent)
    return;
  add_path(path, value->parent);
  if (value->key)
    myr_text_add(path, "%s%s", value->parent->parent ? "." : "", value->key);
  else
    myr_text_add(path, "[%u]", value->index);
}

void myr_reader_error(const myr_reader *reader, const myr_json *value, size_t offset,
                      const char *format, ...) {
  char cause[1024];
  myr_text text = myr_text_make(cause, sizeof cause);
  va_list arguments;
  va_start(arguments, format);
  myr_text_add_list(&text, format, arguments);
  va_end(arguments);
  if (!myr_source_holding(reader->source, &(size_t){offset})->text && value->parent) {
    myr_text_add(&text, " (at ");
    add_path(&text, value);
    myr_text_add(&text, ")");
  }
  myr_source_error(reader->source, offset, reader->error, "%s", cause);
}

void myr_word_warning(const myr_reader *reader, const myr_json *value, size_t offset,
                      const char *format, va_list arguments) {
  char cause[1024];
  myr_text text = myr_text_make(cause, sizeof cause);
  myr_text_add_list(&text, format, arguments);
  myr_reader_error(reader, value, offset, "warning: %s", cause);
}

static const char *type_name(myr_json_type type) {
  static const char *const names[] = {"null", "true or false", "a number",
                                      "text", "a list",        "an object"};
  return names[type];
}

/* What a message calls a value. */
typedef struct label {
  char text[96];
} label;

static label label_of(const myr_json *value) {
  label result;
  myr_text text = myr_text_make(result.text, sizeof result.text);
  if (value->key)
    myr_text_add(&text, "'%.64s'", value->key);
  else if (value->parent && value->parent->key)
    myr_text_add(&text, "each entry of '%.64s'", value->parent->key);
  else
    myr_text_add(&text, "%s", value->parent ? "this entry" : "the document");
  return result;
}

myr_status myr_reject_type(const myr_reader *reader, const myr_json *value, const char *expected) {
  return myr_reject(reader, value, "%s must be %s, not %s", label_of(value).text, expected,
                    type_name(value->type));
}

myr_status myr_expect(const myr_reader *reader, const myr_json *value, myr_json_type type) {
  return !value || value->type == type ? MYR_OK : myr_reject_type(reader, value, type_name(type));
}

static uint32_t index_among(const char *name, const char *const *names) {
  for (uint32_t i = 0; names[i]; i++)
    if (strcmp(names[i], name) == 0)
      return i;
  return MYR_NONE;
}

static myr_suggestion suggest_among(const char *wrong, const char *const *names) {
  myr_suggestion suggestion = myr_suggestion_make(wrong);
  for (; *names; names++)
    myr_suggestion_offer(&suggestion, *names);
  return suggestion;
}

bool myr_is_ignored_key(const char *key) {
  return strcmp(key, "description") == 0 || strcmp(key, "$schema") == 0;
}

myr_status myr_expect_keys(const myr_reader *reader, const myr_json *object,
                           const char *const *keys) {
  MYR_TRY(myr_expect(reader, object, MYR_JSON_OBJECT));
  MYR_JSON_EACH(child, object) {
    if (index_among(child->key, keys) != MYR_NONE || myr_is_ignored_key(child->key))
      continue;
    myr_suggestion suggestion = suggest_among(child->key, keys);
    if (!myr_suggestion_is_close(&suggestion))
      myr_suggestion_offer(&suggestion, "description");
    return myr_reject_key(reader, child, "unknown key '%.200s'%s", child->key,
                          myr_suggestion_hint(&suggestion));
  }
  return MYR_OK;
}

myr_status myr_expect_version(const myr_reader *reader, const myr_json *document, uint32_t newest) {
  const myr_json *value = myr_json_get(document, "version");
  uint32_t version = 1;
  MYR_TRY(myr_read_count(reader, value, 1, UINT32_MAX, &version));
  if (value && version > newest)
    return myr_restate(myr_reject(reader, value,
                                  "version %u needs a newer Myriad; this one reads up to %u",
                                  version, newest),
                       MYR_TOO_NEW, reader->error);
  return MYR_OK;
}

myr_status myr_expect_name(const myr_reader *reader, const myr_json *value, const char *name) {
  if (*name && strlen(name) <= MYR_MAX_NAME)
    return MYR_OK;
  myr_reader_error(reader, value, name == value->key ? value->key_offset : value->offset,
                   "a name must be from 1 to %d bytes long", MYR_MAX_NAME);
  return MYR_INVALID;
}

myr_status myr_require(const myr_reader *reader, const myr_json *object, const char *key,
                       const myr_json **value) {
  *value = myr_json_get(object, key);
  return *value ? MYR_OK
                : myr_reject(reader, object, "%s needs the key '%s'", label_of(object).text, key);
}

static myr_status reject_range(const myr_reader *reader, const myr_json *value, const char *kind,
                               double low, double high) {
  return myr_reject(reader, value, "%s must be %sfrom %.6g to %.16g, not %.16g",
                    label_of(value).text, kind, low, high, value->number);
}

myr_status myr_read_double(const myr_reader *reader, const myr_json *value, double low, double high,
                           double *out) {
  if (!value)
    return MYR_OK;
  MYR_TRY(myr_expect(reader, value, MYR_JSON_NUMBER));
  if (value->number < low || value->number > high)
    return reject_range(reader, value, "", low, high);
  *out = value->number;
  return MYR_OK;
}

myr_status myr_read_float(const myr_reader *reader, const myr_json *value, float low, float high,
                          float *out) {
  if (!value)
    return MYR_OK;
  MYR_TRY(myr_expect(reader, value, MYR_JSON_NUMBER));
  /* Compared as a float, so that a limit such as 0.01 can itself be written. */
  if ((float)value->number < low || (float)value->number > high)
    return reject_range(reader, value, "", low, high);
  *out = (float)value->number;
  return MYR_OK;
}

myr_status myr_read_count(const myr_reader *reader, const myr_json *value, uint32_t low,
                          uint32_t high, uint32_t *out) {
  if (!value)
    return MYR_OK;
  MYR_TRY(myr_expect(reader, value, MYR_JSON_NUMBER));
  if (value->number < low || value->number > high || value->number != (uint32_t)value->number)
    return reject_range(reader, value, "a whole number ", low, high);
  *out = (uint32_t)value->number;
  return MYR_OK;
}

myr_status myr_read_name(const myr_reader *reader, const myr_json *value, const char **out) {
  if (!value)
    return MYR_OK;
  MYR_TRY(myr_expect(reader, value, MYR_JSON_STRING));
  MYR_TRY(myr_expect_name(reader, value, value->text));
  *out = value->text;
  return MYR_OK;
}

myr_status myr_read_choice(const myr_reader *reader, const myr_json *value,
                           const char *const *choices, uint32_t *out) {
  if (!value)
    return MYR_OK;
  MYR_TRY(myr_expect(reader, value, MYR_JSON_STRING));
  uint32_t index = index_among(value->text, choices);
  if (index == MYR_NONE) {
    myr_suggestion suggestion = suggest_among(value->text, choices);
    return myr_reject(reader, value, "%s cannot be '%.200s'%s", label_of(value).text, value->text,
                      myr_suggestion_hint(&suggestion));
  }
  *out = index;
  return MYR_OK;
}

static myr_status read_coordinates(const myr_reader *reader, const myr_json *list, float *out) {
  MYR_JSON_EACH(item, list) {
    MYR_TRY(myr_read_float(reader, item, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE, out++));
  }
  return MYR_OK;
}

myr_status myr_read_point(const myr_reader *reader, const myr_json *value, myr_vec3 *out) {
  if (!value)
    return MYR_OK;
  if (value->type != MYR_JSON_ARRAY || value->count < 2 || value->count > 3)
    return myr_reject(reader, value, "%s must be a point: [x, z] or [x, y, z]",
                      label_of(value).text);
  float n[3] = {0};
  MYR_TRY(read_coordinates(reader, value, n));
  *out = value->count == 2 ? (myr_vec3){n[0], 0, n[1]} : (myr_vec3){n[0], n[1], n[2]};
  return MYR_OK;
}

myr_status myr_read_box(const myr_reader *reader, const myr_json *value, myr_box *out) {
  if (!value)
    return MYR_OK;
  if (value->type != MYR_JSON_ARRAY || (value->count != 4 && value->count != 6))
    return myr_reject(reader, value,
                      "%s must be an area: [x0, z0, x1, z1], or a box: [x0, y0, z0, x1, y1, z1]",
                      label_of(value).text);
  float n[6] = {0};
  MYR_TRY(read_coordinates(reader, value, n));
  bool is_area = value->count == 4;
  myr_box box = is_area ? (myr_box){{n[0], out->low.y, n[1]}, {n[2], out->high.y, n[3]}}
                        : (myr_box){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
  if (box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z)
    return myr_reject(reader, value, "%s",
                      is_area ? "an area is [x0, z0, x1, z1], with x0 <= x1 and z0 <= z1"
                              : "a box is [x0, y0, z0, x1, y1, z1], with the low corner first");
  *out = box;
  return MYR_OK;
}
