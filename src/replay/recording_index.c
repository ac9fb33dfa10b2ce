/* Finding a recording's keyframes, and reading its chunks. */
#include "replay/recording.h"

#include "base/hash.h"
#include "base/source.h"

#include <errno.h>
#include <string.h>

#ifdef MYR_LIBC_ONLY
#define CAN_DECOMPRESS false
#define ZSTD_decompress(to, size, from, stored_size) ((void)(to), 0U)
#else
#include <zstd.h>
#define CAN_DECOMPRESS true
#endif

#if defined(_MSC_VER)
#define fseeko _fseeki64
#define ftello _ftelli64
#endif

/* zstd's blocks cannot shrink anything by more than this. */
enum { BEST_RATIO = 32768 };

static bool read_at(FILE *file, uint64_t offset, void *out, size_t size) {
  return fseeko(file, (int64_t)offset, SEEK_SET) == 0 && fread(out, 1, size, file) == size;
}

bool myr_is_recording(const char *path) {
  char start[5];
  FILE *file = fopen(path, "rb");
  bool is = file && read_at(file, 0, start, sizeof start) &&
            memcmp(start, myr_recording_magic, sizeof start) == 0;
  if (file)
    fclose(file);
  return is;
}

static myr_status refuse(const myr_recording *r, const char *cause, myr_error *error) {
  return myr_fail(error, MYR_INVALID, "%s: %s", r->path, cause);
}

static myr_status read_header(myr_recording *r, myr_error *error) {
  myr_recording_header *header = &r->header;
  size_t size = fread(header, 1, sizeof *header, r->file);
  if (ferror(r->file))
    return myr_fail(error, MYR_SYSTEM_ERROR, "%s: cannot read this file: %s", r->path,
                    myr_reason_for(errno).text);
  const char *kind = myr_binary_kind(header->magic, size);
  if (kind && memcmp(header->magic, myr_recording_magic, 5) != 0)
    return myr_fail(error, MYR_INVALID, "%s: this is %s, and a recording is needed here", r->path,
                    kind);
  if (!size || memcmp(header->magic, myr_recording_magic, size < 5 ? size : 5) != 0)
    return refuse(r, "this is not a Myriad recording", error);
  if (size < sizeof *header)
    return refuse(r, "this recording is cut short inside its header", error);
  if (header->version > MYR_RECORDING_VERSION &&
      memcmp(header->magic, myr_recording_magic, sizeof header->magic) == 0)
    return myr_fail(error, MYR_TOO_NEW,
                    "%s: this recording has format %u, and this Myriad reads up to %d", r->path,
                    header->version, MYR_RECORDING_VERSION);
  if (header->checksum != myr_crc32(header, offsetof(myr_recording_header, checksum)))
    return refuse(r, "this recording's header is damaged", error);
  header->release[sizeof header->release - 1] = 0;
  return MYR_OK;
}

/* A keyframe takes the place of whatever was recorded from its tick on. */
static bool add_segment(myr_recording *r, myr_segment segment) {
  while (r->segment_count && r->segments[r->segment_count - 1].tick >= segment.tick)
    r->segment_count--;
  if (r->segment_count && r->segments[r->segment_count - 1].last_tick > segment.tick)
    r->segments[r->segment_count - 1].last_tick = segment.tick;
  r->segments = myr_arena_grow(&r->arena, r->segments, r->segment_count, &r->segment_capacity,
                               sizeof segment);
  if (r->segments)
    r->segments[r->segment_count++] = segment;
  return r->segments != NULL;
}

static bool is_sound(const myr_chunk_header *chunk) {
  return chunk->checksum == myr_crc32(chunk, offsetof(myr_chunk_header, checksum)) &&
         chunk->size / BEST_RATIO <= chunk->stored_size && chunk->size < SIZE_MAX / 4;
}

static bool is_later_part(const myr_chunk_header *chunk) {
  return chunk->type == MYR_CHUNK_PART || chunk->type == MYR_CHUNK_LAST_PART;
}

/* `open` is the segment whose keyframe is still coming, in parts. If none is, its offset is 0. */
static bool is_in_order(const myr_recording *r, const myr_segment *open,
                        const myr_chunk_header *chunk) {
  if (chunk->type == MYR_CHUNK_TICKS)
    return r->segment_count && chunk->tick > r->segments[r->segment_count - 1].last_tick &&
           (!open->offset || chunk->tick > open->last_tick);
  return !is_later_part(chunk) || (open->offset && chunk->tick == open->tick);
}

/* Until a keyframe's last part, the ticks that come between count for the segment before it too.
 * False when out of memory. */
static bool index_chunk(myr_recording *r, myr_segment *open, const myr_chunk_header *chunk,
                        uint64_t at) {
  bool is_complete = chunk->type == MYR_CHUNK_KEYFRAME || chunk->type == MYR_CHUNK_LAST_PART;
  if (chunk->type == MYR_CHUNK_END)
    r->end = MYR_RECORDING_COMPLETE;
  if (chunk->type == MYR_CHUNK_LEVEL)
    *open = (myr_segment){.level_offset = at};
  if (chunk->type == MYR_CHUNK_TICKS)
    open->last_tick = r->segments[r->segment_count - 1].last_tick = chunk->tick;
  if (chunk->type == MYR_CHUNK_KEYFRAME || chunk->type == MYR_CHUNK_FIRST_PART)
    *open = (myr_segment){chunk->tick, chunk->tick, at, open->level_offset};
  if (is_complete || chunk->type == MYR_CHUNK_TICKS)
    r->indexed_size = at + sizeof *chunk + chunk->stored_size;
  if (is_complete && !add_segment(r, *open))
    return false;
  open->offset = is_complete ? 0 : open->offset;
  return true;
}

static bool ends_within(uint64_t size, uint64_t offset, const myr_chunk_header *chunk) {
  return offset + sizeof *chunk <= size && chunk->stored_size <= size - offset - sizeof *chunk;
}

/* A crash of the whole machine can leave a file's end filled with zeros. */
static bool is_blank(const myr_chunk_header *chunk) {
  return !chunk->stored_size && !chunk->checksum;
}

static myr_status index_chunks(myr_recording *r, myr_error *error) {
  int64_t size = fseeko(r->file, 0, SEEK_END) == 0 ? ftello(r->file) : -1;
  if (size < 0)
    return refuse(r, "a recording must be an ordinary file", error);
  myr_chunk_header chunk;
  myr_segment open = {0};
  r->end = MYR_RECORDING_CUT_SHORT;
  for (uint64_t at = sizeof r->header;
       r->end == MYR_RECORDING_CUT_SHORT && read_at(r->file, at, &chunk, sizeof chunk) &&
       !is_blank(&chunk);
       at += sizeof chunk + chunk.stored_size) {
    if (!is_sound(&chunk) || !is_in_order(r, &open, &chunk))
      r->end = MYR_RECORDING_DAMAGED;
    else if (!ends_within((uint64_t)size, at, &chunk))
      break;
    else if (!index_chunk(r, &open, &chunk, at))
      return myr_fail_memory(error, "a replay");
  }
  if (r->segment_count)
    return MYR_OK;
  return refuse(r,
                r->end == MYR_RECORDING_CUT_SHORT
                    ? "this recording is cut short before the end of its first keyframe"
                    : "this recording is damaged before its first keyframe",
                error);
}

myr_status myr_recording_open(myr_recording *recording, const char *path,
                              const myr_allocator *allocator, myr_error *error) {
  *recording = (myr_recording){.arena = myr_arena_make(allocator)};
  if (!path)
    return myr_fail(error, MYR_INVALID, "the path is NULL");
  if (!CAN_DECOMPRESS)
    return myr_fail(error, MYR_INVALID,
                    "%s: this build of Myriad makes recordings, and cannot play them: open it with "
                    "'myriad play'",
                    path);
  recording->path = myr_arena_string(&recording->arena, path);
  if (!recording->path)
    return myr_fail_memory(error, "a replay");
  recording->file = fopen(path, "rb");
  if (!recording->file)
    return myr_fail(error, MYR_SYSTEM_ERROR, "%s: cannot read this file: %s", path,
                    myr_reason_for(errno).text);
  MYR_TRY(read_header(recording, error));
  return index_chunks(recording, error);
}

void myr_recording_close(myr_recording *recording) {
  if (recording->file)
    fclose(recording->file);
  myr_arena_free(&recording->arena);
}

/* The last tick that the chunks before this one reach. */
static uint64_t tick_before(const myr_recording *r, uint64_t offset) {
  myr_chunk_header chunk;
  uint64_t tick = r->segments[0].tick;
  for (uint64_t at = sizeof r->header; at < offset && read_at(r->file, at, &chunk, sizeof chunk);
       at += sizeof chunk + chunk.stored_size)
    tick = chunk.type < MYR_CHUNK_END ? chunk.tick : tick;
  return tick;
}

/* Checked afresh, as the file may have changed since it was indexed. */
static bool read_chunk_header(const myr_recording *r, uint64_t offset, myr_chunk_header *chunk) {
  return read_at(r->file, offset, chunk, sizeof *chunk) && is_sound(chunk) &&
         ends_within(r->indexed_size, offset, chunk);
}

/* Adds the chunk at `*offset` to `out`, and moves that on to the next. */
static myr_status append_chunk(const myr_recording *r, uint64_t *offset, myr_buffer *out,
                               myr_error *error) {
  myr_chunk_header chunk;
  myr_buffer stored = myr_buffer_make(&out->allocator);
  size_t start = out->size;
  bool is_read = read_chunk_header(r, *offset, &chunk) &&
                 myr_buffer_extend(&stored, (size_t)chunk.stored_size) &&
                 myr_buffer_extend(out, (size_t)chunk.size) &&
                 read_at(r->file, *offset + sizeof chunk, stored.bytes, stored.size) &&
                 ZSTD_decompress(out->bytes + start, (size_t)chunk.size, stored.bytes,
                                 stored.size) == chunk.size;
  bool has_room = !stored.failed && !out->failed;
  myr_buffer_free(&stored);
  if (!has_room)
    return myr_fail_memory(error, "a replay");
  if (!is_read)
    return myr_fail(error, MYR_INVALID, "%s: this recording is damaged after tick %llu", r->path,
                    (unsigned long long)tick_before(r, *offset));
  *offset += sizeof chunk + chunk.stored_size;
  return MYR_OK;
}

myr_status myr_recording_read(const myr_recording *recording, uint64_t *offset, myr_buffer *out,
                              myr_error *error) {
  myr_chunk_header chunk;
  out->size = out->failed = 0;
  while (read_chunk_header(recording, *offset, &chunk) && chunk.type > MYR_CHUNK_LEVEL)
    *offset +=
        sizeof chunk + chunk.stored_size; /* a part, or a kind that a later release has added */
  return append_chunk(recording, offset, out, error);
}

myr_status myr_recording_read_keyframe(const myr_recording *recording, uint64_t *offset,
                                       myr_buffer *out, myr_error *error) {
  myr_chunk_header chunk;
  if (!read_chunk_header(recording, *offset, &chunk) || chunk.type != MYR_CHUNK_FIRST_PART)
    return myr_recording_read(recording, offset, out, error);
  out->size = out->failed = 0;
  MYR_TRY(append_chunk(recording, offset, out, error));
  for (uint64_t at = *offset; chunk.type != MYR_CHUNK_LAST_PART;) {
    while (read_chunk_header(recording, at, &chunk) && !is_later_part(&chunk))
      at += sizeof chunk + chunk.stored_size;
    MYR_TRY(append_chunk(recording, &at, out, error));
  }
  myr_view_seal_keyframe(out->bytes, out->size);
  return MYR_OK;
}

myr_status myr_recording_check(const myr_recording *recording, myr_error *error) {
  myr_buffer bytes = myr_buffer_make(&recording->arena.allocator);
  myr_chunk_header chunk;
  myr_status status = MYR_OK;
  for (uint64_t at = sizeof recording->header; status == MYR_OK && at < recording->indexed_size;) {
    bytes.size = 0;
    if (!read_at(recording->file, at, &chunk, sizeof chunk))
      status = refuse(recording, "this recording has been cut short since it was opened", error);
    else if (chunk.type > MYR_CHUNK_LAST_PART && read_chunk_header(recording, at, &chunk))
      at += sizeof chunk + chunk.stored_size;
    else
      status = append_chunk(recording, &at, &bytes, error);
  }
  myr_buffer_free(&bytes);
  return status;
}
