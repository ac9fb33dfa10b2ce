/* Moving through a recording. */
#include "base/error.h"
#include "replay/recording.h"
#include "view/traces.h"
#include "view/world.h"

static const myr_segment *current(const myr_replay *replay) {
  return &replay->recording.segments[replay->segment];
}

uint32_t myr_segment_at(const myr_replay *replay, uint64_t tick) {
  uint32_t low = 0, high = replay->recording.segment_count;
  while (high - low > 1) {
    uint32_t middle = (low + high) / 2;
    *(replay->recording.segments[middle].tick <= tick ? &low : &high) = middle;
  }
  return low;
}

static myr_status refuse_keyframe(const myr_replay *replay, const myr_segment *segment,
                                  const myr_error *cause, myr_error *error) {
  return myr_fail(error, cause->status ? cause->status : MYR_INVALID,
                  "%s: the keyframe at tick %llu cannot be used: %s", replay->recording.path,
                  (unsigned long long)segment->tick, cause->message);
}

/* Leaves `*level` NULL if the segment has none, or has that of the world at hand. */
static myr_status read_new_level(const myr_replay *replay, const myr_segment *segment,
                                 myr_buffer *room, myr_level **level, myr_error *error) {
  uint64_t offset = segment->level_offset;
  myr_error cause;
  if (!offset || (replay->world && offset == current(replay)->level_offset &&
                  myr_view_level_digest(replay->world)))
    return MYR_OK;
  MYR_TRY(myr_recording_read(&replay->recording, &offset, room, error));
  return myr_level_load(room->bytes, room->size, &replay->def.allocator, level, &cause) == MYR_OK
             ? MYR_OK
             : refuse_keyframe(replay, segment, &cause, error);
}

/* Moves `*offset` past it. */
static myr_status open_keyframe(const myr_replay *replay, const myr_segment *segment,
                                uint64_t *offset, myr_world **world, myr_error *error) {
  const myr_terrain *terrain = replay->world ? myr_world_terrain(replay->world) : NULL;
  myr_buffer save = myr_buffer_make(&replay->def.allocator);
  myr_level *level = NULL;
  myr_error cause = {.message = "it is not of the tick that it claims"};
  myr_status status = read_new_level(replay, segment, &save, &level, error);
  if (status == MYR_OK)
    status = myr_recording_read_keyframe(&replay->recording, offset, &save, error);
  if (status == MYR_OK &&
      (myr_view_open_headless(&replay->def, save.bytes, save.size,
                              level || !terrain ? level : myr_terrain_level(terrain), world,
                              &cause) != MYR_OK ||
       myr_world_tick_count(*world) != segment->tick)) {
    myr_world_destroy(*world);
    status = refuse_keyframe(replay, segment, &cause, error);
  }
  myr_level_destroy(level);
  myr_buffer_free(&save);
  return status;
}

myr_status myr_replay_enter(myr_replay *replay, uint32_t segment, myr_error *error) {
  const myr_segment *next = &replay->recording.segments[segment];
  uint64_t offset = next->offset;
  myr_world *world = NULL;
  MYR_TRY(open_keyframe(replay, next, &offset, &world, error));
  myr_player player = {0};
  myr_player_restart(&player, world);
  if (player.images.arena.failed) {
    myr_player_restart(&player, NULL);
    myr_world_destroy(world);
    return myr_fail_memory(error, "a replay");
  }
  if (world && replay->world) {
    myr_view_watch(world, myr_view_traces(replay->world).watched);
    myr_view_set_stats(world, myr_world_stats(replay->world));
  }
  myr_player_restart(&replay->player, NULL);
  myr_world_destroy(replay->world);
  replay->player = player;
  replay->world = world;
  replay->segment = segment;
  replay->is_lost = false;
  replay->next_chunk = offset;
  return MYR_OK;
}

myr_status myr_replay_note_loss(myr_replay *replay, myr_status status, uint64_t tick) {
  if (status == MYR_OUT_OF_MEMORY) {
    replay->is_lost = true;
    replay->lost_tick = tick;
  }
  return status;
}

myr_status myr_replay_recover(myr_replay *replay, myr_error *error) {
  uint64_t tick = replay->lost_tick;
  return replay->is_lost ? myr_replay_note_loss(replay, myr_replay_seek(replay, tick, error), tick)
                         : MYR_OK;
}

static myr_status play_tick(myr_replay *replay, myr_error *error) {
  myr_player *player = &replay->player;
  if (player->at == player->end) {
    MYR_TRY(myr_recording_read(&replay->recording, &replay->next_chunk, &replay->chunk, error));
    player->at = replay->chunk.bytes;
    player->end = player->at + replay->chunk.size;
  }
  uint64_t tick = myr_world_tick_count(replay->world);
  myr_status status = myr_replay_note_loss(replay, myr_player_tick(player, error), tick);
  if (status == MYR_ENDED)
    return myr_fail(error, MYR_INVALID, "%s: this recording is damaged after tick %llu",
                    replay->recording.path,
                    (unsigned long long)myr_world_tick_count(replay->world));
  return status;
}

myr_status myr_replay_step(myr_replay *replay, myr_error *error) {
  MYR_TRY(myr_replay_recover(replay, error));
  uint64_t tick = myr_world_tick_count(replay->world);
  while (replay->keyframes_only || tick >= current(replay)->last_tick) {
    if (replay->segment + 1 == replay->recording.segment_count)
      return MYR_ENDED;
    MYR_TRY(
        myr_replay_enter(replay, replay->segment + 1, error)); /* which tests that keyframe too */
    if (current(replay)->tick != tick)
      return MYR_OK;
  }
  return play_tick(replay, error);
}

myr_status myr_replay_approach(myr_replay *replay, uint64_t tick, myr_error *error) {
  uint32_t segment = myr_segment_at(replay, tick);
  const myr_segment *wanted = &replay->recording.segments[segment];
  tick = tick < wanted->tick || replay->keyframes_only ? wanted->tick
         : tick < wanted->last_tick                    ? tick
                                                       : wanted->last_tick;
  if (replay->is_lost || segment != replay->segment || myr_world_tick_count(replay->world) > tick)
    MYR_TRY(myr_replay_enter(replay, segment, error));
  else if (myr_world_tick_count(replay->world) < tick)
    MYR_TRY(play_tick(replay, error));
  return myr_world_tick_count(replay->world) < tick ? MYR_PENDING : MYR_OK;
}

myr_status myr_replay_seek(myr_replay *replay, uint64_t tick, myr_error *error) {
  myr_status status = MYR_PENDING;
  while (status == MYR_PENDING)
    status = myr_replay_approach(replay, tick, error);
  return status;
}

myr_status myr_replay_open(const char *path, const myr_world_def *def, myr_replay **replay,
                           myr_error *error) {
  *replay = NULL;
  myr_world_def full;
  myr_world_def_init(&full, sizeof full);
  if (def)
    MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_world_def", error));
  myr_replay *made = MYR_NEW(&full.allocator, myr_replay);
  if (!made)
    return myr_fail_memory(error, "a replay");
  made->def = full;
  made->chunk = myr_buffer_make(&full.allocator);
  myr_status status = myr_recording_open(&made->recording, path, &full.allocator, error);
  made->keyframes_only = made->recording.header.simulation != MYR_SIMULATION;
  if (status == MYR_OK)
    status = myr_replay_enter(made, 0, error);
  if (status == MYR_OK)
    *replay = made;
  else
    myr_replay_destroy(made);
  return status;
}

void myr_replay_destroy(myr_replay *replay) {
  if (!replay)
    return;
  myr_player_restart(&replay->player, NULL);
  myr_world_destroy(replay->world);
  myr_buffer_free(&replay->chunk);
  myr_recording_close(&replay->recording);
  myr_arena_free(&replay->arena);
}

void myr_replay_inspect(const myr_replay *replay, myr_replay_info *info, size_t size) {
  const myr_recording *r = &replay->recording;
  const myr_segment *last = &r->segments[r->segment_count - 1];
  myr_replay_info full = {0,
                          r->segments[0].tick,
                          replay->keyframes_only ? last->tick : last->last_tick,
                          r->segment_count,
                          r->end,
                          r->header.release,
                          replay->keyframes_only};
  myr_sized_write(info, size, &full, sizeof full);
}

myr_world *myr_replay_world(myr_replay *replay) {
  return replay->world;
}
