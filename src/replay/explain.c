/* Explaining a recorded member. Keyframes are searched backwards for the last one before the
 * decision in question, and only the ticks after that are run again. */
#include "base/text.h"
#include "replay/recording.h"
#include "view/member.h"
#include "view/traces.h"

/* A value that changes whenever the answer does. 0 if the member has no answer. */
static uint64_t stamp_of(const myr_world *world, myr_subject subject, myr_question q) {
  myr_population_view p;
  uint32_t row;
  const myr_mind *mind = myr_view_member(world, subject, &p, &row) ? myr_view_mind(&p, row) : NULL;
  if (!mind || (q == MYR_LATEST_CHANGE && !mind->record))
    return 0;
  return (q == MYR_LATEST_CHANGE ? myr_time_of(&mind->record_time) : p.decided_at[row]) + 1ULL;
}

typedef struct answer {
  uint64_t tick;
  myr_text text;
} answer;

static myr_status trace_segment(myr_replay *replay, myr_subject subject, myr_question q,
                                uint64_t until, answer *out, myr_error *error) {
  const myr_segment *segment = &replay->recording.segments[replay->segment];
  myr_world *world = replay->world;
  myr_traces_view traces = myr_view_traces(world);
  myr_view_watch(world, subject); /* who may not have spawned yet */
  while (myr_world_tick_count(world) < until && myr_world_tick_count(world) < segment->last_tick) {
    myr_view_forget_traces(world);
    MYR_TRY(myr_replay_step(replay, error));
    if (q == MYR_LATEST_CHANGE ? !traces.last_change->decisions : !traces.latest->decisions)
      continue;
    out->tick = myr_world_tick_count(world);
    if (q == MYR_LATEST_DECISION && !myr_trace_has_change(traces.latest))
      myr_view_forget_change(world);
    out->text.length = myr_world_explain(world, out->text.buffer, out->text.capacity);
  }
  return MYR_OK;
}

static myr_status find_answer(myr_replay *replay, myr_subject subject, myr_question q,
                              uint64_t stamp, uint64_t tick, answer *out, myr_error *error) {
  for (uint32_t segment = myr_segment_at(replay, tick) + 1; stamp && segment--;) {
    MYR_TRY(myr_replay_enter(replay, segment, error));
    if (stamp_of(replay->world, subject, q) != stamp)
      return trace_segment(replay, subject, q, tick, out, error);
  }
  return MYR_OK;
}

myr_status myr_replay_explain(myr_replay *replay, myr_subject subject, myr_question q,
                              uint64_t *tick, char *text, size_t capacity, myr_error *error) {
  MYR_TRY(myr_replay_recover(replay, error));
  myr_subject watched = myr_view_traces(replay->world).watched;
  uint64_t now = myr_world_tick_count(replay->world);
  answer found = {.text = myr_text_make(text, capacity)};
  if (myr_member_row(replay->world, subject) == MYR_NONE)
    return myr_fail(error, MYR_STALE, "that member is not alive at tick %llu",
                    (unsigned long long)now);
  if (replay->keyframes_only)
    return myr_fail(error, MYR_INVALID,
                    "%s: this was recorded by Myriad %s, so %s can show its keyframes but not "
                    "repeat its decisions",
                    replay->recording.path, replay->recording.header.release, myr_version());
  myr_status status =
      find_answer(replay, subject, q, stamp_of(replay->world, subject, q), now, &found, error);
  if (status == MYR_OK)
    status = myr_replay_seek(replay, now, error);
  myr_view_watch(replay->world, watched);
  MYR_TRY(myr_replay_note_loss(replay, status, now));
  myr_view_forget_traces(replay->world);
  *tick = found.tick;
  return found.text.length && found.text.length >= capacity ? MYR_PARTIAL : MYR_OK;
}
