/* Explaining a recorded member. Keyframes are searched backwards for the last one before the
 * decision in question, and only the ticks after that are run again. */
#include "base/text.h"
#include "replay/recording.h"

/* A value that changes whenever the answer does. 0 if the member has no answer. */
static uint64_t stamp_of(const myr_world *world, myr_subject subject, myr_question q) {
  uint32_t row = myr_row_of_subject(world, subject);
  const myr_population *p =
      row < MYR_SLOT_PENDING ? world->slots[subject.population].population : NULL;
  const myr_mind *mind =
      p && p->binding ? myr_mind_at(p->binding->program, &p->binding->minds, row) : NULL;
  if (!mind || (q == MYR_LATEST_CHANGE && !mind->record))
    return 0;
  return (q == MYR_LATEST_CHANGE ? mind->record_time : p->served[row]) + 1ULL;
}

typedef struct answer {
  uint64_t tick;
  myr_text text;
} answer;

static myr_status trace_segment(myr_replay *replay, myr_subject subject, myr_question q,
                                uint64_t until, answer *out, myr_error *error) {
  const myr_segment *segment = &replay->recording.segments[replay->segment];
  myr_world *world = replay->world;
  world->watched = subject; /* who may not have spawned yet */
  while (world->state.tick < until && world->state.tick < segment->last_tick) {
    world->trace.decisions = world->last_change.decisions = 0;
    MYR_TRY(myr_replay_step(replay, error));
    if (q == MYR_LATEST_CHANGE ? !world->last_change.decisions : !world->trace.decisions)
      continue;
    out->tick = world->state.tick;
    if (q == MYR_LATEST_DECISION && !myr_trace_has_change(&world->trace))
      world->last_change.decisions = 0;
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
  myr_subject watched = replay->world->watched;
  uint64_t now = replay->world->state.tick;
  answer found = {.text = myr_text_make(text, capacity)};
  if (myr_row_of_subject(replay->world, subject) >= MYR_SLOT_PENDING)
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
  replay->world->watched = watched;
  MYR_TRY(myr_replay_note_loss(replay, status, now));
  replay->world->trace.decisions = replay->world->last_change.decisions = 0;
  *tick = found.tick;
  return found.text.length && found.text.length >= capacity ? MYR_PARTIAL : MYR_OK;
}
