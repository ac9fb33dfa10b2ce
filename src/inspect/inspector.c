/* Making an inspector, listening to its world, and the poll. */
#include "inspect/inspector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Seconds. */
#define ANSWERING_TIME 0.002 /* after which the other requests wait for the next poll */
#define BETWEEN_FILE_CHECKS 0.25

void myr_inspector_def_init(myr_inspector_def *def, size_t size) {
  myr_inspector_def full = {.title = "Myriad", .threads = 1, .history_bytes = 256 << 20};
  myr_sized_write(def, size, &full, sizeof full);
}

static void detach(myr_inspector *inspector) {
  if (!inspector->world)
    return;
  myr_timeline_close(&inspector->timeline);
  myr_view_remove_listener(inspector->world, &inspector->listener);
  if (inspector->has_lent_clock)
    myr_view_set_clock(inspector->world, NULL);
  myr_view_lend_traces(inspector->world, NULL, 0);
  myr_view_lend_observer(inspector->world, NULL);
  myr_view_forget_traces(inspector->world); /* whose texts may be the selection's */
  inspector->world = NULL;
}

static void hear_tick(myr_inspector *inspector) {
  double seconds = myr_wall_seconds() - inspector->tick_started;
  inspector->has_waiting_edits = false;
  myr_view_lend_observer(inspector->world, NULL);
  myr_keep_captions(&inspector->captions, inspector->world);
  myr_follow_selection(inspector);
  if (inspector->is_seeking)
    return;
  myr_add_timing(&inspector->timings, seconds);
  myr_sample_tick(&inspector->samples, inspector->world, seconds);
  myr_check_breakpoints(inspector);
}

static void hear(myr_listener *listener, const myr_input *input) {
  myr_inspector *inspector =
      (myr_inspector *)(void *)((char *)listener - offsetof(myr_inspector, listener));
  inspector->revision++;
  if (input->type == MYR_INPUT_DESTROYED) {
    detach(inspector);
    return;
  }
  myr_timeline_hear(&inspector->timeline, input);
  if (input->type == MYR_INPUT_RUN && input->index == MYR_STAGE_COMMANDS) {
    myr_trace_captions(&inspector->captions, inspector->world);
    myr_watch_entries(inspector);
    inspector->tick_started = myr_wall_seconds();
  }
  if (input->type == MYR_INPUT_TICKED)
    hear_tick(inspector);
}

void myr_inspector_attach(myr_inspector *inspector, myr_world *world) {
  detach(inspector);
  inspector->world = world;
  inspector->revision++;
  inspector->has_lent_clock = !myr_view_world(world).def->clock;
  if (inspector->has_lent_clock)
    myr_view_set_clock(world, myr_cpu_seconds);
  if (inspector->def.replay)
    myr_recognise_game(world, inspector->def.games);
  myr_view_add_listener(world, &inspector->listener);
  myr_timeline_open(&inspector->timeline, world,
                    inspector->def.replay ? 0 : inspector->def.history_bytes);
}

void myr_inspector_start_over(myr_inspector *inspector) {
  inspector->timings = (myr_timings){0};
  inspector->samples.count = inspector->samples.tick_count = 0;
  inspector->selection.history_count = 0;
  memset(inspector->captions.reasons, 0, sizeof inspector->captions.reasons);
  inspector->is_seeking = inspector->has_waiting_edits = false;
  inspector->stop_at = UINT64_MAX;
  inspector->focus.is_due = inspector->focus.was_used;
  *inspector->notice = 0;
  inspector->openings++;
}

myr_status myr_inspector_set_world(myr_inspector *inspector, myr_world *world, const char *title,
                                   myr_error *error) {
  if (!world)
    return myr_fail(error, MYR_INVALID, "the world is NULL");
  if (myr_view_world(world).is_mid_tick ||
      (inspector->world && myr_view_world(inspector->world).is_mid_tick))
    return myr_fail(error, MYR_BUSY, "an inspector cannot change worlds mid-tick");
  if (title)
    snprintf(inspector->title, sizeof inspector->title, "%s", title);
  inspector->def.replay = NULL;
  inspector->selection.subject = (myr_subject){0};
  inspector->breakpoint_count = 0;
  inspector->focus = (myr_camera_focus){0};
  myr_documents_free(&inspector->documents);
  myr_inspector_start_over(inspector);
  myr_inspector_attach(inspector, world);
  myr_documents_follow(&inspector->documents, world);
  myr_timeline_mark(&inspector->timeline);
  return MYR_OK;
}

static myr_status check_def(const myr_inspector_def *def, myr_error *error) {
  if (!def->world == !def->replay)
    return myr_fail(error, MYR_INVALID, "an inspector needs either a world or a replay");
  if (def->world && myr_view_world(def->world).is_mid_tick)
    return myr_fail(error, MYR_BUSY, "an inspector cannot be made mid-tick");
  if (!def->scenes != !def->open_scene)
    return myr_fail(error, MYR_INVALID, "a picker needs both scenes and open_scene");
  return myr_check_range(def->port, 0, 65535, "the port", error);
}

myr_status myr_inspector_create(const myr_inspector_def *def, myr_inspector **inspector,
                                myr_error *error) {
  *inspector = NULL;
  myr_inspector_def full;
  myr_inspector_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_inspector_def", error));
  MYR_TRY(check_def(&full, error));
  myr_inspector *made = MYR_NEW(NULL, myr_inspector);
  if (!made)
    return myr_fail_memory(error, "the inspector");
  myr_pathfinder_def search;
  myr_pathfinder_def_init(&search, sizeof search);
  myr_status status = myr_pathfinder_create(&search, &made->finder, error);
  if (status == MYR_OK)
    status = myr_server_start(full.port, &made->server, error);
  if (status != MYR_OK) {
    myr_inspector_destroy(made);
    return status;
  }
  made->def = full;
  made->listener.hear = hear;
  made->selection.seen_mind = myr_buffer_make(NULL);
  made->is_paused = full.paused;
  made->speed = 1;
  snprintf(made->title, sizeof made->title, "%s", full.title ? full.title : "");
  myr_inspector_start_over(made);
  myr_inspector_attach(made, full.replay ? myr_replay_world(full.replay) : full.world);
  *inspector = made;
  return MYR_OK;
}

void myr_inspector_destroy(myr_inspector *inspector) {
  if (!inspector)
    return;
  myr_server_stop(inspector->server);
  detach(inspector);
  myr_pathfinder_destroy(inspector->finder);
  myr_documents_free(&inspector->documents);
  free(inspector->samples.values);
  myr_buffer_free(&inspector->selection.seen_mind);
  myr_arena_free(&inspector->selection.trace_texts);
  myr_arena_free(&inspector->arena);
}

const char *myr_inspector_url(const myr_inspector *inspector) {
  return myr_server_url(inspector->server);
}

double myr_inspector_speed(const myr_inspector *inspector) {
  return inspector ? inspector->speed : 1;
}

static void watch_files(myr_inspector *inspector, double now) {
  if (now - inspector->files_checked < BETWEEN_FILE_CHECKS || inspector->is_seeking)
    return;
  uint32_t before = inspector->documents.revision;
  inspector->files_checked = now;
  myr_documents_watch(&inspector->documents, inspector->world);
  inspector->revision += inspector->documents.revision != before;
}

bool myr_inspector_poll(myr_inspector *inspector) {
  if (!inspector || (inspector->world && myr_view_world(inspector->world).is_mid_tick))
    return true;
  double started = myr_wall_seconds();
  if (inspector->world) {
    myr_timeline_mark(&inspector->timeline);
    watch_files(inspector, started);
  }
  for (myr_exchange *exchange; (exchange = myr_server_take(inspector->server));) {
    myr_answer(inspector, exchange);
    myr_server_give_back(inspector->server, exchange);
    if (myr_wall_seconds() - started > ANSWERING_TIME)
      break;
  }
  return !inspector->world || myr_playback_advance(inspector);
}
