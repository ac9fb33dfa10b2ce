/* Pausing, stepping and seeking, in a live world's timeline or in a recording. */
#include "inspect/inspector.h"
#include "myriad/commands.h"
#include "replay/recording.h"

#include <stdio.h>

#define WORKING_TIME 0.008 /* seconds of a poll, beyond the tick that passes it */

void myr_playback_range(const myr_inspector *inspector, uint64_t *first, uint64_t *last) {
  const myr_timeline *timeline = &inspector->timeline;
  *first = *last = myr_world_tick_count(inspector->world);
  if (inspector->def.replay) {
    myr_replay_info info;
    myr_replay_inspect(inspector->def.replay, &info, sizeof info);
    *first = info.first_tick;
    *last = info.last_tick;
  } else if (timeline->count) {
    *first = timeline->keyframes[0].tick;
    *last = timeline->keyframes[timeline->count - 1].last_tick;
  }
}

void myr_playback_stop(myr_inspector *inspector, const char *notice) {
  inspector->is_paused = true;
  inspector->stop_at = UINT64_MAX;
  inspector->must_retrace = true; /* a keyframe or a rollback may have emptied the traces */
  inspector->revision++;
  snprintf(inspector->notice, sizeof inspector->notice, "%s", notice);
}

void myr_playback_seek(myr_inspector *inspector, uint64_t tick) {
  bool drops = inspector->has_waiting_edits &&
               (tick != myr_world_tick_count(inspector->world) || inspector->timeline.is_reviewing);
  myr_playback_stop(
      inspector,
      drops ? "The tools' changes that were waiting for the next tick have been dropped." : "");
  inspector->has_waiting_edits &= !drops;
  inspector->is_seeking = true;
  inspector->seek_to = tick;
}

bool myr_playback_has_changed_past(const myr_inspector *inspector) {
  uint64_t first, last;
  myr_playback_range(inspector, &first, &last);
  return inspector->timeline.is_reviewing && inspector->timeline.is_touched &&
         !inspector->is_seeking && myr_world_tick_count(inspector->world) < last;
}

/* Under review it steps through what was kept, unless something has been changed. */
void myr_playback_step(myr_inspector *inspector, uint32_t ticks) {
  uint64_t first, last,
      from = inspector->is_seeking ? inspector->seek_to : myr_world_tick_count(inspector->world);
  myr_playback_range(inspector, &first, &last);
  if (!inspector->def.replay && from < last && !myr_playback_has_changed_past(inspector) &&
      (inspector->timeline.is_reviewing || inspector->is_seeking)) {
    myr_playback_seek(inspector, from + ticks);
    return;
  }
  bool is_stepping = !inspector->is_paused && inspector->stop_at != UINT64_MAX;
  inspector->stop_at = (is_stepping ? inspector->stop_at : from) + ticks;
  inspector->is_paused = false;
  *inspector->notice = 0;
}

void myr_follow_replay(myr_inspector *inspector) {
  if (inspector->def.replay && !inspector->world)
    myr_inspector_attach(inspector, myr_replay_world(inspector->def.replay));
  myr_follow_selection(inspector);
}

static void seek(myr_inspector *inspector, double until) {
  myr_replay *replay = inspector->def.replay;
  myr_error error;
  myr_status status;
  do {
    status = replay ? myr_replay_approach(replay, inspector->seek_to, &error)
                    : myr_timeline_approach(&inspector->timeline, inspector->seek_to, &error);
    myr_follow_replay(inspector);
  } while (status == MYR_PENDING && myr_wall_seconds() < until);
  inspector->is_seeking = status == MYR_PENDING;
  inspector->revision++;
  if (status != MYR_OK && status != MYR_PENDING)
    myr_playback_stop(inspector, error.message);
}

static bool is_running(myr_inspector *inspector) {
  if (!inspector->is_seeking && myr_world_tick_count(inspector->world) >= inspector->stop_at)
    myr_playback_stop(inspector, "");
  return !inspector->is_paused && !inspector->is_seeking;
}

static void play_replay(myr_inspector *inspector, double now) {
  double elapsed = now - inspector->replay_clock;
  inspector->replay_clock = now;
  inspector->replay_lag =
      is_running(inspector)
          ? fmin(inspector->replay_lag + fmin(elapsed, 0.1) * inspector->speed, 0.25)
          : 0;
  while (is_running(inspector) && (inspector->replay_lag > 0 || inspector->stop_at != UINT64_MAX) &&
         myr_wall_seconds() < now + WORKING_TIME) {
    myr_error error;
    double before = myr_world_seconds(inspector->world);
    myr_status status = myr_replay_step(inspector->def.replay, &error);
    myr_follow_replay(inspector);
    inspector->replay_lag -= fmin(fabs(myr_world_seconds(inspector->world) - before), 1);
    if (status != MYR_OK)
      myr_playback_stop(inspector,
                        status == MYR_ENDED ? "The recording ends here." : error.message);
  }
}

/* It takes the last focus, which a game is least likely to use. */
static void give_focus(myr_camera_focus *focus, myr_world *world) {
  if (focus->is_due)
    focus->is_due =
        myr_world_set_focus(world, MYR_MAX_FOCI - 1, focus->is_on ? &focus->point : NULL) != MYR_OK;
}

bool myr_playback_advance(myr_inspector *inspector) {
  /* A game that gives inputs between polls makes a seek start again, so then it is done in one go.
   */
  if (inspector->is_seeking)
    seek(inspector, inspector->timeline.is_reviewing && inspector->timeline.is_touched
                        ? (double)INFINITY
                        : myr_wall_seconds() + WORKING_TIME);
  if (inspector->def.replay) {
    play_replay(inspector, myr_wall_seconds());
    return false;
  }
  if (!is_running(inspector))
    return false;
  if (inspector->timeline.is_reviewing) {
    myr_timeline_go_on(&inspector->timeline);
    inspector->selection.history_count =
        myr_history_until(&inspector->selection, myr_world_tick_count(inspector->world));
    myr_documents_reapply(&inspector->documents, inspector->world);
    inspector->focus.is_due = inspector->focus.was_used;
  }
  give_focus(&inspector->focus, inspector->world);
  return true;
}
