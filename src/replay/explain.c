/* Explaining a recorded member. Keyframes are searched backwards for the last one before the
 * decision in question, and only the ticks after that are run again. */
#include "replay/recording.h"

typedef enum question { LATEST_DECISION, LATEST_CHANGE } question;

/* A value that changes whenever the answer does. 0 if the member has no answer. */
static uint64_t stamp_of(const myr_world *world, myr_subject subject, question q) {
  uint32_t row = myr_row_of_subject(world, subject);
  const myr_population *p =
      row < MYR_SLOT_PENDING ? world->slots[subject.population].population : NULL;
  const myr_mind *mind =
      p && p->binding ? myr_mind_at(p->binding->program, &p->binding->minds, row) : NULL;
  if (!mind || (q == LATEST_CHANGE && !mind->record))
    return 0;
  return (q == LATEST_CHANGE ? mind->record_time : p->served[row]) + 1ULL;
}

typedef struct answer {
  uint64_t *tick;
  char *text;
  size_t capacity;
} answer;

static myr_status trace_segment(myr_replay *replay, myr_subject subject, question q, uint64_t until,
                                const answer *out, myr_error *error) {
  const myr_segment *segment = &replay->recording.segments[replay->segment];
  myr_world *world = replay->world;
  world->watched = subject; /* who may not have spawned yet */
  while (world->state.tick < until && world->state.tick < segment->last_tick) {
    world->trace.decisions = world->last_change.decisions = 0;
    MYR_TRY(myr_replay_step(replay, error));
    if (q == LATEST_CHANGE ? !world->last_change.decisions : !world->trace.decisions)
      continue;
    *out->tick = world->state.tick;
    if (q == LATEST_DECISION && world->trace.fired == MYR_NONE)
      world->last_change.decisions = 0;
    myr_world_explain(world, out->text, out->capacity);
  }
  return MYR_OK;
}

static myr_status find_answer(myr_replay *replay, myr_subject subject, question q, uint64_t stamp,
                              uint64_t tick, const answer *out, myr_error *error) {
  for (uint32_t segment = myr_segment_at(replay, tick) + 1; stamp && segment--;) {
    MYR_TRY(myr_replay_enter(replay, segment, error));
    if (stamp_of(replay->world, subject, q) != stamp)
      return trace_segment(replay, subject, q, tick, out, error);
  }
  return MYR_OK;
}

myr_status myr_replay_explain(myr_replay *replay, myr_subject subject, myr_explanation *explanation,
                              size_t size, myr_error *error) {
  myr_explanation full = {0};
  myr_subject watched = replay->world->watched;
  uint64_t tick = replay->world->state.tick;
  uint64_t decision = stamp_of(replay->world, subject, LATEST_DECISION),
           change = stamp_of(replay->world, subject, LATEST_CHANGE);
  if (myr_row_of_subject(replay->world, subject) >= MYR_SLOT_PENDING)
    return myr_fail(error, MYR_STALE, "that member is not alive at tick %llu",
                    (unsigned long long)tick);
  if (replay->keyframes_only)
    return myr_fail(error, MYR_INVALID,
                    "%s: this was recorded by Myriad %s, so %s can show its keyframes but not "
                    "repeat its decisions",
                    replay->recording.path, replay->recording.header.release, myr_version());
  MYR_TRY(find_answer(replay, subject, LATEST_CHANGE, change, tick,
                      &(answer){&full.change_tick, full.change, sizeof full.change}, error));
  MYR_TRY(find_answer(replay, subject, LATEST_DECISION, decision, tick,
                      &(answer){&full.decision_tick, full.decision, sizeof full.decision}, error));
  MYR_TRY(myr_replay_seek(replay, tick, error));
  replay->world->watched = watched;
  replay->world->trace.decisions = replay->world->last_change.decisions = 0;
  myr_sized_write(explanation, size, &full, sizeof full);
  return MYR_OK;
}
