/* Writing a recording as the world runs. A keyframe is copied out in one tick, and is then
 * compressed and written over many. */
#include "base/hash.h"
#include "replay/frames.h"
#include "replay/recording.h"
#include "scene/output.h"
#include "view/world.h"

#include <string.h>

enum { TICKS_A_CHUNK = 30, TICKS_A_KEYFRAME = 256 };
enum { LARGEST_JOURNAL = 32 << 10, SMALLEST_PART = 32 << 10 }; /* bytes */

const unsigned char myr_recording_magic[8] = {0x89, 'M', 'Y', 'R', 'R', '\r', '\n', 0x1a};

struct myr_recorder {
  myr_arena arena;
  myr_listener listener;
  myr_world *world; /* NULL once the file is closed */
  uint32_t keyframe_interval;
  myr_output output; /* all zeros if the game takes the bytes */
  bool (*write)(void *context, const void *bytes, size_t size);
  void *context;
  myr_frame_writer frames;
  myr_journal_writer writer;
  myr_buffer save, packed;
  size_t save_written, part_size; /* bytes */
  size_t touched_room;            /* of `save` */
  bool holds_ticks_back;   /* those to come cannot be played without the keyframe under way */
  size_t whole_ticks_size; /* of the journal, up to the end of its last tick */
  uint64_t tick, chunk_tick, keyframe_hash, keyframe_tick;
  uint64_t level_digest; /* of the latest that was written */
  bool has_jumped;       /* so nothing is worth writing until the next keyframe */
  myr_error error;       /* its status is MYR_OK until recording fails */
};

void myr_recorder_def_init(myr_recorder_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_recorder_def){.keyframe_interval = 600}, sizeof *def);
}

/* A file's errors show when it is published. */
static myr_status put_bytes(myr_recorder *r, const void *bytes, size_t size) {
  if (!r->write)
    fwrite(bytes, 1, size, r->output.file);
  else if (!r->write(r->context, bytes, size))
    return myr_fail(&r->error, MYR_SYSTEM_ERROR, "the game has refused the recording's bytes");
  return MYR_OK;
}

static myr_status write_chunk(myr_recorder *r, myr_chunk_type type, const void *bytes,
                              size_t size) {
  if (!myr_write_frame(&r->frames, bytes, size, &r->packed))
    return myr_fail_memory(&r->error, "a recording");
  myr_chunk_header header = {type == MYR_CHUNK_TICKS || type == MYR_CHUNK_END ? r->tick
                                                                              : r->keyframe_tick,
                             size, r->packed.size, type, 0};
  header.checksum = myr_crc32(&header, offsetof(myr_chunk_header, checksum));
  MYR_TRY(put_bytes(r, &header, sizeof header));
  MYR_TRY(put_bytes(r, r->packed.bytes, r->packed.size));
  return r->write ? MYR_OK : myr_output_publish(&r->output, &r->error);
}

/* Writes up to `most` bytes of the keyframe under way. */
static myr_status write_part(myr_recorder *r, size_t most) {
  size_t first = r->save_written, left = r->save.size - first, size = left < most ? left : most;
  if (!left)
    return MYR_OK;
  myr_chunk_type type = size < left ? (first ? MYR_CHUNK_PART : MYR_CHUNK_FIRST_PART)
                                    : (first ? MYR_CHUNK_LAST_PART : MYR_CHUNK_KEYFRAME);
  if (type == MYR_CHUNK_KEYFRAME)
    myr_view_seal_keyframe(r->save.bytes, size);
  r->save_written += size;
  r->holds_ticks_back &= size < left;
  return write_chunk(r, type, r->save.bytes + first, size);
}

/* Inputs that no tick has followed are dropped: the next keyframe has what came of them. */
static myr_status write_ticks(myr_recorder *r) {
  size_t size = r->whole_ticks_size;
  r->writer.out.size = r->whole_ticks_size = 0;
  r->chunk_tick = r->tick;
  if (r->holds_ticks_back)
    MYR_TRY(write_part(r, SIZE_MAX));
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

/* Copies the world out, to be written within so many ticks, or at once if that is 0. It gives up
 * any keyframe under way that the ticks can do without. */
static myr_status begin_keyframe(myr_recorder *r, uint32_t ticks) {
  MYR_TRY(write_ticks(r));
  if (r->has_jumped)
    myr_journal_writer_restart(&r->writer, r->world);
  r->tick = r->chunk_tick = r->keyframe_tick = myr_world_tick_count(r->world);
  MYR_TRY(write_level(r));
  r->save.size = r->save_written = 0;
  if (myr_journal_writer_failed(&r->writer) ||
      !myr_buffer_extend(&r->save, myr_view_write_keyframe(r->world, NULL)))
    return myr_fail_memory(&r->error, "a recording");
  myr_view_write_keyframe(r->world, r->save.bytes);
  r->part_size = ticks ? r->save.size / ticks + SMALLEST_PART : SIZE_MAX;
  r->holds_ticks_back = r->has_jumped;
  r->has_jumped = false;
  return r->part_size < r->save.size ? MYR_OK : write_part(r, SIZE_MAX);
}

/* The first write to a page of memory is slow. So room for the next keyframe is made beforehand,
 * and touched a little on each tick until then. */
static myr_status prepare_keyframe(myr_recorder *r) {
  size_t size = r->tick % TICKS_A_CHUNK ? 0 : myr_view_write_keyframe(r->world, NULL);
  r->save.size = r->save_written = 0;
  if (size + size / 8 > r->save.capacity) {
    myr_buffer_free(&r->save);
    if (!myr_buffer_extend(&r->save, size + size / 2))
      return myr_fail_memory(&r->error, "a recording");
    r->save.size = r->touched_room = 0;
  }
  uint64_t ticks_left = r->keyframe_tick + r->keyframe_interval - r->tick;
  size_t share = (size_t)((r->save.capacity - r->touched_room) / ticks_left);
  memset(r->save.bytes + r->touched_room, 0, share);
  r->touched_room += share;
  return MYR_OK;
}

static myr_status end_tick(myr_recorder *r) {
  if (myr_journal_writer_failed(&r->writer))
    return myr_fail_memory(&r->error, "a recording");
  r->tick = myr_world_tick_count(r->world);
  r->whole_ticks_size = r->writer.out.size;
  if (r->tick - r->keyframe_tick >= r->keyframe_interval) {
    r->keyframe_hash = r->writer.latest_hash;
    /* Its parts go in the ticks between this one and the next keyframe's. */
    return begin_keyframe(r, myr_min_u32(r->keyframe_interval - 1, TICKS_A_KEYFRAME));
  }
  MYR_TRY(r->save_written < r->save.size ? write_part(r, r->part_size) : prepare_keyframe(r));
  return r->tick - r->chunk_tick >= TICKS_A_CHUNK ||
                 (r->whole_ticks_size > LARGEST_JOURNAL && !r->holds_ticks_back)
             ? write_ticks(r)
             : MYR_OK;
}

/* It ends on a keyframe, so that a later release can still show how the run ended. One that was
 * only looked back at would cut off the rest. */
static void close_file(myr_recorder *r) {
  bool needs_keyframe = !myr_view_world(r->world).is_mid_tick &&
                        (r->has_jumped ? myr_world_tick_count(r->world) >= r->tick
                                       : myr_world_hash(r->world) != r->keyframe_hash);
  if (r->error.status == MYR_OK && write_part(r, SIZE_MAX) == MYR_OK &&
      (needs_keyframe ? begin_keyframe(r, 0) : write_ticks(r)) == MYR_OK)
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
  r->keyframe_hash = r->has_jumped ? 0 : r->keyframe_hash;
  if (r->has_jumped &&
      (input->type != MYR_INPUT_RUN || is_replaying || begin_keyframe(r, TICKS_A_CHUNK) != MYR_OK))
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
  if (!r->write)
    MYR_TRY(myr_output_open(&r->output, path, &r->arena.allocator, &r->error));
  MYR_TRY(put_bytes(r, &header, sizeof header));
  r->has_jumped = true;
  r->keyframe_hash = myr_world_hash(r->world);
  return begin_keyframe(r, 0);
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
  r->write = full.write;
  r->context = full.context;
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
  myr_frame_writer_free(&recorder->frames);
  myr_journal_writer_free(&recorder->writer);
  myr_buffer_free(&recorder->save);
  myr_buffer_free(&recorder->packed);
  myr_arena_free(&recorder->arena);
  return status;
}
