/* Finding the values of a decision and a change that were made before their member was traced. The
 * ticks that made them are run again, and the world is then put back as it was, all in one poll. */
#include "inspect/inspector.h"
#include "replay/recording.h"
#include "view/journal.h"

typedef struct retrace {
  myr_arena arena;
  myr_inspector *inspector;
  myr_player player; /* the timeline's own may be in the middle of a review */
  uint64_t now;
  uint32_t brain_serial;
  /* By myr_question: */
  uint64_t wanted[2];
  myr_trace found[2];
  myr_captions captions;
} retrace;

static uint64_t stamp_of(const myr_inspector *inspector, myr_question question) {
  myr_population_view p;
  uint32_t row;
  const myr_mind *mind = myr_view_member(inspector->world, inspector->selection.subject, &p, &row)
                             ? myr_view_mind(&p, row)
                             : NULL;
  if (!mind)
    return 0;
  if (question == MYR_LATEST_CHANGE)
    return myr_change_stamp(p.program, mind);
  return myr_has_decided(mind) ? p.decided_at[row] + 1ULL : 0;
}

/* The ticks after one keyframe, of a recording or of the timeline. */
typedef struct span {
  uint64_t tick, last_tick;
} span;

static span span_of(const myr_inspector *inspector, uint32_t keyframe) {
  const myr_replay *replay = inspector->def.replay;
  const myr_keyframe *kept = inspector->timeline.keyframes;
  return replay ? (span){replay->recording.segments[keyframe].tick,
                         replay->recording.segments[keyframe].last_tick}
                : (span){kept[keyframe].tick, kept[keyframe].last_tick};
}

static uint32_t count_earlier_keyframes(const myr_inspector *inspector) {
  const myr_replay *replay = inspector->def.replay;
  uint32_t count = !replay                  ? inspector->timeline.count
                   : replay->keyframes_only ? 0
                                            : replay->recording.segment_count;
  while (count && span_of(inspector, count - 1).tick >= myr_world_tick_count(inspector->world))
    count--;
  return count;
}

static bool enter(retrace *r, uint32_t keyframe) {
  myr_inspector *inspector = r->inspector;
  myr_replay *replay = inspector->def.replay;
  myr_status status = replay ? myr_replay_seek(replay, span_of(inspector, keyframe).tick, NULL)
                             : myr_timeline_cue(&inspector->timeline, keyframe, &r->player, NULL);
  myr_follow_replay(inspector);
  return status == MYR_OK;
}

static bool play_tick(retrace *r) {
  myr_replay *replay = r->inspector->def.replay;
  myr_status status = replay ? myr_replay_step(replay, NULL) : myr_player_tick(&r->player, NULL);
  myr_follow_replay(r->inspector);
  return status == MYR_OK;
}

/* The last keyframe from before the answer to the question, or MYR_NONE. That is most often the
 * newest, so it is tried first. */
static uint32_t find_keyframe(retrace *r, myr_question question, uint32_t count) {
  uint32_t low = 0, high = r->wanted[question] ? count : 0;
  for (uint32_t probe = count - 1; low < high; probe = low + (high - low) / 2) {
    if (!enter(r, probe))
      return MYR_NONE;
    if (stamp_of(r->inspector, question) == r->wanted[question])
      high = probe;
    else
      low = probe + 1;
  }
  return low ? low - 1 : MYR_NONE;
}

/* A trace's texts are its program's, and that may be a copy which ends with the replay. One from
 * another brain is of no use, since the page has only the present one's nodes. */
static void keep_trace(retrace *r, myr_question question) {
  myr_selection *s = &r->inspector->selection;
  myr_traces_view traces = myr_view_traces(r->inspector->world);
  myr_trace *kept = &r->found[question];
  if (kept->decisions || s->brain_serial != r->brain_serial ||
      stamp_of(r->inspector, question) != r->wanted[question])
    return;
  const myr_trace *trace = question == MYR_LATEST_CHANGE ? traces.last_change : traces.latest;
  if (!trace->decisions)
    return;
  *kept = *trace;
  for (myr_trace_step *step = kept->steps; step < kept->steps + kept->count; step++)
    step->text = step->text ? myr_arena_string(&s->trace_texts, step->text) : NULL;
  if (s->trace_texts.failed)
    kept->decisions = 0;
}

/* Whether it came to the present. */
static bool trace_span(retrace *r, uint32_t keyframe, bool is_last, uint64_t enough) {
  myr_inspector *inspector = r->inspector;
  myr_selection *s = &inspector->selection;
  uint64_t end = span_of(inspector, keyframe).last_tick;
  if (!enter(r, keyframe))
    return false;
  myr_view_forget_traces(inspector->world);
  s->decisions = 0; /* so that the searches of an earlier span are kept */
  s->decided_at = myr_world_trace(inspector->world)->time;
  myr_note_selected(s, inspector->world);
  while (myr_world_tick_count(inspector->world) < (end < r->now ? end : r->now) &&
         (is_last || s->seen_stamp != enough)) {
    if (!play_tick(r))
      return false;
    myr_note_selected(s, inspector->world);
    keep_trace(r, MYR_LATEST_CHANGE);
    keep_trace(r, MYR_LATEST_DECISION);
  }
  return myr_world_tick_count(inspector->world) == r->now;
}

/* The newest span is always run, which brings back the last tick's events. */
static bool trace_past(retrace *r, uint32_t count) {
  uint32_t change = find_keyframe(r, MYR_LATEST_CHANGE, count),
           decision = find_keyframe(r, MYR_LATEST_DECISION, count), last = count - 1;
  r->inspector->selection.search_count = 0;
  if (change < last && change != decision)
    trace_span(r, change, false, r->wanted[MYR_LATEST_CHANGE]);
  if (decision < last)
    trace_span(r, decision, false, UINT64_MAX);
  return trace_span(r, last, true, UINT64_MAX);
}

static myr_status visit_timeline(retrace *r, uint32_t count, myr_error *error) {
  myr_world *world = r->inspector->world;
  myr_present *present = myr_view_leave_present(world);
  if (!present)
    return myr_fail_memory(error, "replaying the selected member's decisions");
  bool has_caught_up = trace_past(r, count);
  myr_player_restart(&r->player, NULL);
  myr_status status = myr_view_return_to_present(present, has_caught_up);
  return status == MYR_OK ? MYR_OK : myr_fail(error, status, "%s", myr_world_error(world)->message);
}

/* The inspector hears a recording's ticks, and must take them for those of a seek. */
static myr_status visit_recording(retrace *r, uint32_t count, myr_error *error) {
  myr_inspector *inspector = r->inspector;
  myr_stats stats = *myr_world_stats(inspector->world);
  r->captions = inspector->captions;
  inspector->is_seeking = true;
  trace_past(r, count);
  myr_status status = myr_replay_seek(inspector->def.replay, r->now, error);
  myr_follow_replay(inspector);
  inspector->is_seeking = false;
  inspector->captions = r->captions;
  myr_view_set_stats(inspector->world, &stats);
  return status;
}

static bool lacks_traces(const myr_inspector *inspector, myr_population_view *p) {
  uint32_t row;
  const myr_world *world = inspector->world;
  const myr_mind *mind =
      myr_view_member(world, inspector->selection.subject, p, &row) ? myr_view_mind(p, row) : NULL;
  return mind && ((myr_has_decided(mind) && !myr_world_trace(world)->decisions) ||
                  (mind->record && !myr_change_was_traced(world, mind)));
}

void myr_retrace(myr_inspector *inspector) {
  myr_selection *s = &inspector->selection;
  myr_population_view p;
  myr_error error;
  if (!inspector->must_retrace || inspector->is_seeking)
    return;
  inspector->must_retrace = false;
  uint32_t count = count_earlier_keyframes(inspector);
  retrace *r = count && lacks_traces(inspector, &p) ? MYR_NEW(NULL, retrace) : NULL;
  if (!r)
    return;
  r->inspector = inspector;
  r->now = myr_world_tick_count(inspector->world);
  r->brain_serial = p.brain_serial;
  r->wanted[MYR_LATEST_CHANGE] = stamp_of(inspector, MYR_LATEST_CHANGE);
  r->wanted[MYR_LATEST_DECISION] = stamp_of(inspector, MYR_LATEST_DECISION);
  myr_view_forget_traces(inspector->world);
  myr_arena_free(&s->trace_texts);
  s->trace_texts = myr_arena_make(NULL);
  inspector->is_retracing = true;
  myr_status status =
      inspector->def.replay ? visit_recording(r, count, &error) : visit_timeline(r, count, &error);
  inspector->is_retracing = false;
  if (status == MYR_OK)
    myr_view_set_traces(inspector->world, &r->found[MYR_LATEST_DECISION],
                        &r->found[MYR_LATEST_CHANGE]);
  else
    myr_playback_stop(inspector, error.message);
  inspector->must_retrace = false; /* which stopping has set */
  s->decisions = myr_world_trace(inspector->world)->decisions;
  s->decided_at = myr_world_trace(inspector->world)->time;
  myr_note_selected(s, inspector->world);
  myr_arena_free(&r->arena);
}
