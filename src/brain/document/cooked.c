/* The cooked form: the document as tagged values under a checksum. It holds no bound indices, so
 * a later release can always read it. The layout is in docs/brains.md. */
#include "base/hash.h"
#include "base/reader.h"
#include "brain/brain.h"

#include <string.h>

enum { COOKED_VERSION = 1, MAGIC_SIZE = 8, HEADER_SIZE = 20 };
static const unsigned char magic[MAGIC_SIZE] = {0x89, 'M', 'Y', 'R', 'B', '\r', '\n', 0x1a};

bool myr_is_cooked(const void *bytes, size_t size) {
  return size >= 4 && memcmp(bytes, magic, size > 4 && myr_binary_kind(bytes, size) ? 5 : 4) == 0;
}

uint32_t myr_cooked_checksum(const void *cooked) {
  uint32_t checksum;
  memcpy(&checksum, (const char *)cooked + HEADER_SIZE - sizeof checksum, sizeof checksum);
  return checksum;
}

typedef struct cooker {
  unsigned char *bytes;
  size_t capacity, size;
} cooker;

static void put_cooked(cooker *out, const void *bytes, size_t size) {
  if (out->bytes && out->size + size <= out->capacity)
    memcpy(out->bytes + out->size, bytes, size);
  out->size += size;
}

static void put_count(cooker *out, size_t count) {
  uint32_t word = (uint32_t)count;
  put_cooked(out, &word, sizeof word);
}

static void put_text(cooker *out, const char *text) {
  put_count(out, strlen(text));
  put_cooked(out, text, strlen(text));
}

/* Only the top level's notes are dropped: deeper down, "description" may be a name. */
static bool is_dropped(const myr_json *value) {
  return value->key && !value->parent->parent && myr_is_ignored_key(value->key);
}

static void put_value(cooker *out, const myr_json *value) {
  uint8_t type = (uint8_t)value->type;
  put_cooked(out, &type, 1);
  if (type == MYR_JSON_BOOLEAN || type == MYR_JSON_NUMBER)
    put_cooked(out, &value->number, sizeof value->number);
  if (type == MYR_JSON_STRING)
    put_text(out, value->text);
  if (type != MYR_JSON_ARRAY && type != MYR_JSON_OBJECT)
    return;
  size_t kept = 0;
  MYR_JSON_EACH(child, value) {
    kept += !is_dropped(child);
  }
  put_count(out, kept);
  MYR_JSON_EACH(child, value) {
    if (is_dropped(child))
      continue;
    if (child->key)
      put_text(out, child->key);
    put_value(out, child);
  }
}

size_t myr_cook(const myr_json *document, void *bytes, size_t capacity) {
  cooker body = {bytes, capacity, HEADER_SIZE}, header = {bytes, capacity, 0};
  put_value(&body, document);
  if (bytes && body.size <= capacity) {
    put_cooked(&header, magic, MAGIC_SIZE);
    put_count(&header, COOKED_VERSION);
    put_count(&header, body.size - HEADER_SIZE);
    put_count(&header, myr_crc32(body.bytes + HEADER_SIZE, body.size - HEADER_SIZE));
  }
  return body.size;
}

typedef struct unpacker {
  myr_arena *arena;
  const unsigned char *at;
  size_t left;
  uint32_t values;
} unpacker;

static bool take_bytes(unpacker *in, void *out, size_t size) {
  if (size > in->left)
    return false;
  memcpy(out, in->at, size);
  in->at += size;
  in->left -= size;
  return true;
}

static bool take_text(unpacker *in, const char **text) {
  uint32_t length;
  if (!take_bytes(in, &length, sizeof length) || length > in->left || memchr(in->at, 0, length) ||
      !myr_utf8_is_valid(in->at, length))
    return false;
  char *copy = myr_arena_take(in->arena, (size_t)length + 1, 1);
  *text = copy;
  return copy && take_bytes(in, copy, length);
}

static bool take_value(unpacker *in, uint32_t depth, myr_json *value) {
  uint8_t type;
  if (!take_bytes(in, &type, 1) || type > MYR_JSON_OBJECT || in->values++ > MYR_JSON_MAX_VALUES)
    return false;
  value->type = (myr_json_type)type;
  if (type == MYR_JSON_BOOLEAN || type == MYR_JSON_NUMBER)
    return take_bytes(in, &value->number, sizeof value->number) && fabs(value->number) <= FLT_MAX;
  if (type == MYR_JSON_STRING)
    return take_text(in, &value->text);
  uint32_t count = 0;
  if (type != MYR_JSON_NULL &&
      (depth >= MYR_JSON_MAX_DEPTH || !take_bytes(in, &count, sizeof count)))
    return false;
  for (; count; count--) {
    myr_json *child = myr_json_new(in->arena, MYR_JSON_NULL);
    if (!child)
      return false;
    if (type == MYR_JSON_OBJECT && (!take_text(in, &child->key) || myr_json_get(value, child->key)))
      return false;
    if (!myr_json_append(in->arena, value, child) || !take_value(in, depth + 1, child))
      return false;
  }
  return true;
}

myr_status myr_uncook(myr_arena *arena, const myr_source *source, const void *bytes, size_t size,
                      myr_json **document, myr_error *error) {
  unpacker in = {arena, bytes, size, 0};
  unsigned char start[MAGIC_SIZE];
  uint32_t header[3]; /* version, size, checksum */
  if (!take_bytes(&in, start, sizeof start) || !take_bytes(&in, header, sizeof header))
    return myr_fail_at(source, 0, error, "this cooked brain is cut short inside its header");
  if (memcmp(start, magic, MAGIC_SIZE) != 0)
    return myr_fail_at(source, 0, error, "this cooked brain is damaged: was it copied as text?");
  if (header[0] != COOKED_VERSION)
    return myr_restate(myr_fail_at(source, 0, error,
                                   "this cooked brain has format %u; this Myriad reads %d",
                                   header[0], COOKED_VERSION),
                       header[0] ? MYR_TOO_NEW : MYR_INVALID, error);
  if (header[1] != in.left || in.left > MYR_JSON_MAX_SIZE)
    return myr_fail_at(source, 0, error, "this cooked brain is %s: it has %zu bytes, not %zu",
                       in.left < header[1] ? "cut short" : "too long", size,
                       (size_t)header[1] + HEADER_SIZE);
  if (header[2] != myr_crc32(in.at, in.left))
    return myr_fail_at(source, 0, error, "this cooked brain is damaged: its checksum is wrong");
  *document = myr_json_new(arena, MYR_JSON_NULL);
  if (*document && take_value(&in, 0, *document) && !in.left)
    return MYR_OK;
  if (arena->failed)
    return myr_fail_memory(error, "a brain");
  return myr_fail_at(source, 0, error, "this cooked brain is malformed or over a limit at byte %zu",
                     size - in.left);
}
