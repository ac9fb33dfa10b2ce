/* Decoding the tiles of a layer or a chunk: numbers, or base64 that may be compressed. No more is
 * ever unpacked than the stated size needs, nor reserved than the data could fill. */
#include "scene/tiled/tiled.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define SPACE " \t\n\r"

enum { GID_SIZE = 4, BEST_ZLIB_RATIO = 1032, BEST_ZSTD_RATIO = 32768 };
enum { PLAIN, ZLIB, GZIP, ZSTD };

typedef struct decoder {
  const myr_reader *in;
  const myr_tiled_chunk *chunk;
  const myr_json *data;
  size_t wanted; /* bytes */
  myr_buffer *gids;
} decoder;

/* Points at the very character, unless escapes or elements stand between it and the start. */
static myr_status reject_character(const decoder *d, const char *at, const char *cause) {
  size_t start = d->data->offset, length = (size_t)(at - d->data->text);
  const char *written = myr_source_holding(d->in->source, &start)->text + start;
  size_t opener = *written == '"' || *written == '[';
  bool is_verbatim = strncmp(written + opener, d->data->text, length) == 0;
  return myr_fail_at(d->in->source, d->data->offset + (is_verbatim ? opener + length : 0),
                     d->in->error, "%s", cause);
}

static myr_status reject_length(const decoder *d, const char *bound, size_t size) {
  const myr_tiled_chunk *chunk = d->chunk;
  return myr_reject(d->in, d->data->parent,
                    "the data of layer '%.200s' has the wrong length: %s%zu tiles%s, where %u by "
                    "%u needs %zu",
                    chunk->layer->name, bound, size / GID_SIZE,
                    size % GID_SIZE ? " and part of one" : "", chunk->width, chunk->height,
                    d->wanted / GID_SIZE);
}

static myr_status read_csv(const decoder *d) {
  for (const char *at = d->data->text; *(at += strspn(at, SPACE));) {
    const char *start = at;
    uint64_t number = 0;
    while (myr_is_digit(*at) && number <= UINT32_MAX)
      number = number * 10 + (uint64_t)(*at++ - '0');
    if (at == start || number > UINT32_MAX)
      return reject_character(d, start, "a tile must be a whole number from 0 to 4294967295");
    myr_buffer_add(d->gids, &(uint32_t){(uint32_t)number}, GID_SIZE);
    at += strspn(at, SPACE);
    if (*at && *at != ',')
      return reject_character(d, at, "expected ',' after a tile");
    at += *at == ',';
  }
  return MYR_OK;
}

static myr_status read_list(const decoder *d) {
  MYR_JSON_EACH(item, d->data) {
    uint32_t gid = 0;
    MYR_TRY(myr_read_count(d->in, item, 0, UINT32_MAX, &gid));
    myr_buffer_add(d->gids, &gid, GID_SIZE);
  }
  return MYR_OK;
}

static int base64_digit(char c) {
  return c >= 'A' && c <= 'Z'   ? c - 'A'
         : c >= 'a' && c <= 'z' ? c - 'a' + 26
         : myr_is_digit(c)      ? c - '0' + 52
         : c == '+'             ? 62
         : c == '/'             ? 63
                                : -1;
}

static myr_status read_base64(const decoder *d, myr_buffer *bytes) {
  const char *at = d->data->text;
  unsigned char *out = myr_buffer_extend(bytes, strlen(at) / 4 * 3 + 2);
  uint32_t bits = 0, bit_count = 0;
  if (!out)
    return myr_fail_memory(d->in->error, "a map");
  for (bytes->size = 0; *at && *at != '='; at++) {
    int digit = base64_digit(*at);
    if (digit < 0 && strchr(SPACE, *at))
      continue;
    if (digit < 0)
      return reject_character(d, at, "this character is not base64");
    bits = bits << 6 | (uint32_t)digit;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      out[bytes->size++] = (unsigned char)(bits >> bit_count);
    }
  }
  if (bit_count == 6)
    return reject_character(d, at, "this base64 ends in the middle of a byte");
  at += strspn(at, "=" SPACE);
  return *at ? reject_character(d, at, "this base64 goes on after its closing '='") : MYR_OK;
}

/* One byte more than is wanted, to tell too much from just enough. */
static void *make_room(const decoder *d, size_t packed_size, size_t best_ratio) {
  return myr_buffer_extend(
      d->gids, (packed_size > d->wanted / best_ratio ? d->wanted : packed_size * best_ratio) + 1);
}

static myr_status unpack_zlib(const decoder *d, const myr_buffer *packed, const char *name) {
  enum { ZLIB_OR_GZIP_HEADER = 32 };
  z_stream stream = {.next_in = (const Bytef *)packed->bytes,
                     .avail_in = (uInt)packed->size,
                     .next_out = make_room(d, packed->size, BEST_ZLIB_RATIO)};
  stream.avail_out = (uInt)d->gids->size;
  if (!stream.next_out || inflateInit2(&stream, MAX_WBITS + ZLIB_OR_GZIP_HEADER) != Z_OK)
    return myr_fail_memory(d->in->error, "a map");
  int result = inflate(&stream, Z_FINISH);
  const char *cause = stream.msg               ? stream.msg
                      : result == Z_STREAM_END ? "there is more after its end"
                                               : "it ends too soon";
  inflateEnd(&stream);
  d->gids->size = stream.total_out;
  if (result == Z_MEM_ERROR)
    return myr_fail_memory(d->in->error, "a map");
  if (d->gids->size > d->wanted)
    return reject_length(d, "more than ", d->wanted);
  if (result != Z_STREAM_END || stream.avail_in)
    return myr_reject(d->in, d->data, "this is not valid %s data: %s", name, cause);
  return MYR_OK;
}

static myr_status unpack_zstd(const decoder *d, const myr_buffer *packed) {
  void *room = make_room(d, packed->size, BEST_ZSTD_RATIO);
  size_t size = room ? ZSTD_decompress(room, d->gids->size, packed->bytes, packed->size) : 0;
  if (!room || ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation)
    return myr_fail_memory(d->in->error, "a map");
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall && d->gids->size > d->wanted)
    return reject_length(d, "more than ", d->wanted);
  if (ZSTD_isError(size))
    return myr_reject(d->in, d->data, "this is not valid zstd data: %s", ZSTD_getErrorName(size));
  d->gids->size = size;
  return MYR_OK;
}

static myr_status read_binary(const decoder *d) {
  static const char *const names[] = {"none", "zlib", "gzip", "zstd", NULL};
  uint32_t compression = PLAIN;
  MYR_TRY(myr_read_choice(d->in, myr_tiled_value(d->chunk->layer->json, "compression"), names,
                          &compression));
  myr_buffer packed = myr_buffer_make(&d->gids->allocator);
  myr_status status = read_base64(d, compression == PLAIN ? d->gids : &packed);
  if (status == MYR_OK && compression != PLAIN)
    status =
        compression == ZSTD ? unpack_zstd(d, &packed) : unpack_zlib(d, &packed, names[compression]);
  myr_buffer_free(&packed);
  for (size_t at = 0; status == MYR_OK && at + GID_SIZE <= d->gids->size; at += GID_SIZE) {
    unsigned char *b = (unsigned char *)d->gids->bytes + at;
    uint32_t gid = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    memcpy(b, &gid, GID_SIZE);
  }
  return status;
}

myr_status myr_tiled_decode(const myr_tiled_map *map, const myr_tiled_chunk *chunk,
                            myr_buffer *gids) {
  static const char *const encodings[] = {"csv", "base64", NULL};
  const myr_json *data = chunk->data;
  decoder d = {&map->in, chunk, data, (size_t)chunk->width * chunk->height * GID_SIZE, gids};
  uint32_t is_base64 = 0;
  gids->size = 0;
  MYR_TRY(myr_read_choice(d.in, myr_tiled_value(chunk->layer->json, "encoding"), encodings,
                          &is_base64));
  if (data->type == MYR_JSON_ARRAY)
    MYR_TRY(data->text ? read_csv(&d) : read_list(&d));
  else if (data->type == MYR_JSON_STRING)
    MYR_TRY(is_base64 ? read_binary(&d) : read_csv(&d));
  else
    return myr_reject_type(d.in, data, "a list of tiles, or base64 text");
  if (gids->failed)
    return myr_tiled_no_memory(map);
  return gids->size == d.wanted ? MYR_OK : reject_length(&d, "", gids->size);
}
