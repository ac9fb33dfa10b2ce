/* Writing a recording as the world runs. */
#include "base/hash.h"
#include "replay/recording.h"
#include "scene/output.h"
#include "view/world.h"

#include <string.h>
#include <zstd.h>

enum { TICKS_A_CHUNK = 30, LARGEST_JOURNAL = 16 << 20, FASTEST_LEVEL = 1 };

const unsigned char myr_recording_magic[8] = {0x89, 'M', 'Y', 'R', 'R', '\r', '\n', 0x1a};

struct myr_recorder {
  myr_arena arena;
  myr_listener listener;
  myr_world *world; /* NULL once the file is closed */
  uint32_t keyframe_interval;
  myr_output output;
  ZSTD_CCtx *compressor;
  myr_journal_writer writer;
  myr_buffer save, packed;
  size_t whole_ticks_size; /* of the journal, up to the end of its last tick */
  uint64_t tick, chunk_tick, keyframe_hash, keyframe_tick;
  uint64_t level_digest; /* of the latest that was written */
  bool has_jumped;       /* so nothing is worth writing until the next keyframe */
  myr_error error;       /* its status is MYR_OK until recording fails */
};

void myr_recorder_def_init(myr_recorder_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_recorder_def){.keyframe_interval = 600}, sizeof *def);
}

static myr_status write_chunk(myr_recorder *r, myr_chunk_type type, const void *bytes,
                              size_t size) {
  r->packed.size = 0;
  char *room = myr_buffer_extend(&r->packed, ZSTD_compressBound(size));
  size_t stored = room ? ZSTD_compress2(r->compressor, room, r->packed.size, bytes, size) : 0;
  if (!room || ZSTD_isError(stored))
    return myr_fail_memory(&r->error, "a recording");
  myr_chunk_header header = {r->tick, size, stored, type, 0};
  header.checksum = myr_crc32(&header, offsetof(myr_chunk_header, checksum));
  fwrite(&header, sizeof header, 1, r->output.file);
  fwrite(room, 1, stored, r->output.file);
  r->chunk_tick = r->tick;
  return myr_output_publish(&r->output, &r->error);
}

/* Inputs that no tick has followed are dropped: the next keyframe has what came of them. */
static myr_status write_ticks(myr_recorder *r) {
  size_t size = r->whole_ticks_size;
  r->writer.out.size = r->whole_ticks_size = 0;
  return size ? write_chunk(r, MYR_CHUNK_TICKS, r->writer.out.bytes, size) : MYR_OK;
}

static myr_status write_level(myr_recorder *r) {
  if (myr_view_level_digest(r->world) == r->level_digest)
    return MYR_OK;
  r->level_digest = myr_view_level_digest(r->world);
  const myr_level *level = myr_terrain_level(myr_world_terrain(r->world));
  r->save.size = 0;
  if (!myr_buffer_extend(&r->save, myr_level_save(level, NULL, 0)))
    return myr_fail_memory(&r->error, "a recording");
  myr_level_save(level, r->save.bytes, r->save.size);
  return write_chunk(r, MYR_CHUNK_LEVEL, r->save.bytes, r->save.size);
}

static myr_status write_keyframe(myr_recorder *r) {
  MYR_TRY(write_ticks(r));
  myr_journal_writer_restart(&r->writer, &r->arena.allocator);
  r->tick = r->keyframe_tick = myr_world_tick_count(r->world);
  MYR_TRY(write_level(r));
  r->save.size = 0;
  MYR_TRY(myr_view_save_without_level(r->world, &r->save, &r->error));
  MYR_TRY(write_chunk(r, MYR_CHUNK_KEYFRAME, r->save.bytes, r->save.size));
  r->keyframe_hash = myr_world_hash(r->world);
  r->has_jumped = false;
  return MYR_OK;
}

static myr_status end_tick(myr_recorder *r) {
  if (myr_journal_writer_failed(&r->writer))
    return myr_fail_memory(&r->error, "a recording");
  r->tick = myr_world_tick_count(r->world);
  r->whole_ticks_size = r->writer.out.size;
  if (r->tick - r->keyframe_tick >= r->keyframe_interval)
    return write_keyframe(r);
  return r->tick - r->chunk_tick >= TICKS_A_CHUNK || r->whole_ticks_size > LARGEST_JOURNAL
             ? write_ticks(r)
             : MYR_OK;
}

/* It ends on a keyframe, so that a later release can still show how the run ended. One that was
 * only looked back at would cut off the rest. */
static void close_file(myr_recorder *r) {
  bool needs_keyframe = !myr_view_world(r->world).is_mid_tick &&
                        (r->has_jumped ? myr_world_tick_count(r->world) >= r->tick
                                       : myr_world_hash(r->world) != r->keyframe_hash);
  if (r->error.status == MYR_OK && (needs_keyframe ? write_keyframe(r) : write_ticks(r)) == MYR_OK)
    write_chunk(r, MYR_CHUNK_END, "", 0);
  myr_output_close(&r->output, r->error.status == MYR_OK,
                   r->error.status == MYR_OK ? &r->error : NULL);
  myr_view_remove_listener(r->world, &r->listener);
  r->world = NULL;
}

static void hear(myr_listener *listener, const myr_input *input) {
  myr_recorder *r = (myr_recorder *)(void *)((char *)listener - offsetof(myr_recorder, listener));
  if (input->type == MYR_INPUT_DESTROYED)
    close_file(r);
  if (!r->world || r->error.status != MYR_OK)
    return;
  bool is_replaying = myr_view_world(r->world).is_replaying; /* which only shows the past */
  r->has_jumped |= input->type == MYR_INPUT_JUMPED || is_replaying;
  if (r->has_jumped &&
      (input->type != MYR_INPUT_RUN || is_replaying || write_keyframe(r) != MYR_OK))
    return;
  myr_journal_write(&r->writer, r->world, input);
  if (input->type == MYR_INPUT_TICKED)
    end_tick(r);
}

static myr_status begin_file(myr_recorder *r, const char *path) {
  myr_recording_header header = {.version = MYR_RECORDING_VERSION, .simulation = MYR_SIMULATION};
  memcpy(header.magic, myr_recording_magic, sizeof header.magic);
  snprintf(header.release, sizeof header.release, "%s", myr_version());
  header.checksum = myr_crc32(&header, offsetof(myr_recording_header, checksum));
  r->compressor = ZSTD_createCCtx();
  if (!r->compressor)
    return myr_fail_memory(&r->error, "a recording");
  ZSTD_CCtx_setParameter(r->compressor, ZSTD_c_compressionLevel, FASTEST_LEVEL);
  ZSTD_CCtx_setParameter(r->compressor, ZSTD_c_checksumFlag, 1);
  MYR_TRY(myr_output_open(&r->output, path, &r->arena.allocator, &r->error));
  fwrite(&header, sizeof header, 1, r->output.file);
  r->has_jumped = true;
  return write_keyframe(r);
}

myr_status myr_recorder_open(myr_world *world, const myr_recorder_def *def, myr_recorder **recorder,
                             myr_error *error) {
  *recorder = NULL;
  myr_recorder_def full;
  myr_recorder_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_recorder_def", error));
  MYR_TRY(myr_check_range(full.keyframe_interval, 1, UINT32_MAX, "keyframe_interval", error));
  if (myr_view_world(world).is_mid_tick)
    return myr_fail(error, MYR_BUSY, "a recording cannot start mid-tick");
  myr_recorder *r = MYR_NEW(myr_view_world(world).allocator, myr_recorder);
  if (!r)
    return myr_fail_memory(error, "a recording");
  r->world = world;
  r->keyframe_interval = full.keyframe_interval;
  r->listener.hear = hear;
  r->writer.writes_hashes = true;
  r->save = r->packed = myr_buffer_make(myr_view_world(world).allocator);
  if (begin_file(r, full.path) != MYR_OK)
    return myr_recorder_close(r, error);
  myr_view_add_listener(world, &r->listener);
  *recorder = r;
  return MYR_OK;
}

myr_status myr_recorder_status(const myr_recorder *recorder, myr_error *error) {
  if (error && recorder->error.status != MYR_OK)
    *error = recorder->error;
  return recorder->error.status;
}

myr_status myr_recorder_close(myr_recorder *recorder, myr_error *error) {
  if (!recorder)
    return MYR_OK;
  if (recorder->world)
    close_file(recorder);
  myr_status status = myr_recorder_status(recorder, error);
  ZSTD_freeCCtx(recorder->compressor);
  myr_journal_writer_free(&recorder->writer);
  myr_buffer_free(&recorder->save);
  myr_buffer_free(&recorder->packed);
  myr_arena_free(&recorder->arena);
  return status;
}
