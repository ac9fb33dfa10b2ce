#include "inspect/timeline.h"

#include "base/error.h"
#include "view/world.h"

#include <string.h>

/* Ticks. Keyframes are spread so that the budget holds a minute's worth, as far as seeking stays
 * quick. */
enum { SHORTEST_INTERVAL = 60, LONGEST_INTERVAL = 300, WANTED_TICKS = 3600 };

static myr_keyframe *newest(myr_timeline *t) {
  return &t->keyframes[t->count - 1];
}

static void discard(myr_timeline *t, uint32_t index) {
  myr_keyframe *k = &t->keyframes[index];
  myr_snapshot_destroy(t->spare);
  t->spare = k->snapshot;
  myr_buffer_free(&k->journal);
  memmove(k, k + 1, (--t->count - index) * sizeof *k);
}

static void stop_writing(myr_timeline *t) {
  if (t->is_writing) {
    newest(t)->journal = t->writer.out;
    t->writer.out = (myr_buffer){0};
  }
  t->is_writing = false;
}

static void forget_from(myr_timeline *t, uint64_t tick) {
  stop_writing(t);
  while (t->count && newest(t)->tick >= tick)
    discard(t, t->count - 1);
  if (t->count && newest(t)->last_tick > tick)
    newest(t)->last_tick = tick;
  t->is_reviewing = false;
}

static void keep_within_budget(myr_timeline *t) {
  uint64_t bytes = t->origin ? myr_view_snapshot_bytes(t->origin) : 0;
  for (uint32_t i = 0; i < t->count; i++)
    bytes += myr_view_snapshot_bytes(t->keyframes[i].snapshot) + t->keyframes[i].journal.capacity;
  uint64_t next = t->count ? myr_view_snapshot_bytes(newest(t)->snapshot) : 0;
  while (t->count == MYR_MAX_KEYFRAMES || (t->count > 1 && bytes + next > t->budget)) {
    bytes -= myr_view_snapshot_bytes(t->keyframes[0].snapshot) + t->keyframes[0].journal.capacity;
    discard(t, 0);
  }
}

/* Short of memory, it leaves a gap and tries again at the next tick. */
static void add_keyframe(myr_timeline *t) {
  uint64_t tick = myr_world_tick_count(t->world);
  forget_from(t, tick);
  keep_within_budget(t);
  if (!t->origin)
    myr_view_frugal_snapshot(t->world, &t->origin);
  if ((t->spare ? myr_snapshot_take(t->spare) : myr_view_frugal_snapshot(t->world, &t->spare)) !=
      MYR_OK)
    return;
  t->keyframes[t->count++] = (myr_keyframe){.snapshot = t->spare, .tick = tick, .last_tick = tick};
  t->spare = NULL;
  myr_journal_writer_restart(&t->writer, t->world);
  t->is_writing = true;
}

static bool is_keyframe_due(myr_timeline *t) {
  if (!t->is_writing)
    return true;
  uint64_t ticks = myr_world_tick_count(t->world) - newest(t)->tick,
           each = myr_view_snapshot_bytes(newest(t)->snapshot);
  return ticks >= LONGEST_INTERVAL || t->writer.out.size > t->budget / 8 ||
         (ticks >= SHORTEST_INTERVAL && ticks * (t->budget / each) >= WANTED_TICKS);
}

void myr_timeline_open(myr_timeline *timeline, myr_world *world, uint64_t budget) {
  timeline->world = budget ? world : NULL;
  timeline->budget = budget;
}

void myr_timeline_close(myr_timeline *timeline) {
  forget_from(timeline, 0);
  myr_snapshot_destroy(timeline->origin);
  myr_snapshot_destroy(timeline->spare);
  myr_journal_writer_free(&timeline->writer);
  myr_player_restart(&timeline->player, NULL);
  timeline->origin = timeline->spare = NULL;
  timeline->world = NULL;
}

static void hear_jump(myr_timeline *t, bool has_new_populations) {
  forget_from(t, has_new_populations ? 0 : myr_world_tick_count(t->world));
  if (!has_new_populations)
    return;
  myr_snapshot_destroy(t->origin);
  t->origin = NULL;
}

void myr_timeline_hear(myr_timeline *t, const myr_input *input) {
  if (!t->world || t->is_playing)
    return;
  if (input->type == MYR_INPUT_JUMPED) {
    hear_jump(t, input->index);
    return;
  }
  t->is_touched = true;
  /* A game that does not poll before every tick still gets its keyframes. */
  if (input->type == MYR_INPUT_RUN && input->index == MYR_STAGE_COMMANDS &&
      (!t->is_writing || (t->is_unmarked && is_keyframe_due(t))))
    add_keyframe(t);
  if (!t->is_writing)
    return;
  myr_journal_write(&t->writer, t->world, input);
  if (myr_journal_writer_failed(&t->writer)) {
    stop_writing(t);
  } else if (input->type == MYR_INPUT_TICKED) {
    newest(t)->last_tick = myr_world_tick_count(t->world);
    t->is_unmarked = true;
  }
}

void myr_timeline_mark(myr_timeline *t) {
  if (!t->world || t->is_reviewing)
    return;
  if (t->is_writing && t->is_unmarked)
    myr_journal_mark(&t->writer, t->world);
  if (!t->is_writing || (t->is_unmarked && is_keyframe_due(t)))
    add_keyframe(t);
  t->is_unmarked = false;
}

static myr_status restore(myr_timeline *t, myr_snapshot *snapshot, myr_error *error) {
  t->is_playing = true;
  myr_status status = myr_snapshot_restore(snapshot);
  t->is_playing = false;
  return status == MYR_OK ? MYR_OK
                          : myr_fail(error, status, "%s", myr_world_error(t->world)->message);
}

myr_status myr_timeline_cue(myr_timeline *t, uint32_t keyframe, myr_player *player,
                            myr_error *error) {
  const myr_keyframe *k = &t->keyframes[keyframe];
  const myr_buffer *journal = t->is_writing && k == newest(t) ? &t->writer.out : &k->journal;
  MYR_TRY(restore(t, k->snapshot, error));
  myr_player_restart(player, t->world);
  player->at = journal->bytes;
  player->end = journal->bytes ? journal->bytes + journal->size : NULL;
  return MYR_OK;
}

static myr_status enter(myr_timeline *t, uint32_t index, myr_error *error) {
  stop_writing(t);
  MYR_TRY(myr_timeline_cue(t, index, &t->player, error));
  t->played = index;
  t->is_reviewing = true;
  t->is_touched = false;
  return MYR_OK;
}

/* Ticks that are run again add nothing to the statistics. */
static myr_status play_next(myr_timeline *t, myr_error *error) {
  myr_stats stats = *myr_world_stats(t->world);
  t->is_playing = true;
  myr_status status = myr_player_tick(&t->player, error);
  t->is_playing = false;
  myr_view_set_stats(t->world, &stats);
  t->is_touched |= status != MYR_OK;
  return status == MYR_ENDED ? myr_fail(error, MYR_INVALID, "the timeline has a gap here") : status;
}

myr_status myr_timeline_approach(myr_timeline *t, uint64_t tick, myr_error *error) {
  if (!t->world || !t->count)
    return myr_fail(error, MYR_INVALID, "this game keeps no timeline");
  uint32_t index = t->count - 1;
  while (index && t->keyframes[index].tick > tick)
    index--;
  const myr_keyframe *k = &t->keyframes[index];
  tick = tick < k->tick ? k->tick : tick < k->last_tick ? tick : k->last_tick;
  if (!t->is_reviewing && myr_world_tick_count(t->world) == tick)
    return MYR_OK;
  if (!t->is_reviewing || t->is_touched || t->played != index ||
      myr_world_tick_count(t->world) > tick)
    MYR_TRY(enter(t, index, error));
  else if (myr_world_tick_count(t->world) < tick)
    MYR_TRY(play_next(t, error));
  return myr_world_tick_count(t->world) < tick ? MYR_PENDING : MYR_OK;
}

void myr_timeline_go_on(myr_timeline *timeline) {
  if (timeline->is_reviewing)
    add_keyframe(timeline);
}

myr_status myr_timeline_restart(myr_timeline *t, myr_error *error) {
  if (!t->world || !t->origin)
    return myr_fail(error, MYR_INVALID, "this game keeps no timeline");
  MYR_TRY(restore(t, t->origin, error));
  forget_from(t, 0);
  add_keyframe(t);
  return MYR_OK;
}
