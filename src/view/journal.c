#include "view/journal.h"

#include "save/save.h"
#include "save/snapshot.h"
#include "systems/tell/tell.h"

#include <string.h>

void myr_view_add_listener(myr_world *world, myr_listener *listener) {
  myr_add_listener(&world->listeners, listener);
}

void myr_view_remove_listener(myr_world *world, const myr_listener *listener) {
  myr_remove_listener(&world->listeners, listener);
}

bool myr_view_begin_replay(myr_world *world, myr_replayer *replayer) {
  bool was_headless = world->is_headless;
  world->error.status = MYR_OK;
  world->is_headless = true;
  world->replayer = replayer;
  return was_headless;
}

void myr_view_end_replay(myr_world *world, bool was_headless) {
  world->replayer = NULL;
  world->is_headless = was_headless;
}

myr_status myr_view_run_stages(myr_world *world, myr_stage first, myr_stage last, double dt) {
  return myr_run_stages(world, first, last, dt);
}

void myr_view_finish_tick(myr_world *world) {
  if (world->tick.next_stage != MYR_STAGE_COMMANDS)
    myr_run_stages(world, world->tick.next_stage, MYR_STAGE_PUBLISH, world->tick.given_dt);
}

uint64_t myr_view_hash_parts(const myr_world *world, myr_section_fn *report, void *context) {
  return myr_hash_parts(world, &world->def.jobs, report, context);
}

myr_status myr_view_frugal_snapshot(myr_world *world, myr_snapshot **snapshot) {
  return myr_snapshot_create_frugal(world, snapshot);
}

size_t myr_view_snapshot_bytes(const myr_snapshot *snapshot) {
  return myr_snapshot_bytes(snapshot);
}

myr_status myr_view_save(myr_world *world, myr_buffer *out, myr_error *error) {
  if (myr_is_mid_tick(world))
    return myr_fail(error, MYR_BUSY, "a world cannot be saved mid-tick");
  char *room = myr_buffer_extend(out, myr_write_unsealed_save(world, true, NULL, NULL));
  if (!room)
    return myr_fail_memory(error, "a save");
  myr_seal_save(room, myr_write_unsealed_save(world, true, NULL, room));
  return MYR_OK;
}

size_t myr_view_write_keyframe(const myr_world *world, void *bytes) {
  return myr_write_unsealed_save(world, false, &world->def.jobs, bytes);
}

void myr_view_seal_keyframe(char *bytes, size_t size) {
  myr_seal_save(bytes, size);
}

uint64_t myr_view_level_digest(const myr_world *world) {
  return myr_ground_level_digest(world->terrain);
}

myr_status myr_view_open_headless(const myr_world_def *def, const void *save, size_t size,
                                  const myr_level *level, myr_world **world, myr_error *error) {
  return myr_open_headless_world(def, save, size, level, world, error);
}

/* A snapshot, and what tools and games can see that it leaves out. */
struct myr_present {
  myr_arena arena;
  myr_world *world;
  myr_snapshot *snapshot;
  myr_listener *listeners;
  const myr_binding **bindings; /* by population */
  bool has_events;
  myr_stats stats;
  myr_error error;
  uint64_t sent_count;
  myr_message recent[MYR_RECENT_MESSAGES];
};

myr_present *myr_view_leave_present(myr_world *world) {
  myr_present *present = MYR_NEW(&world->host_allocator, myr_present);
  if (!present)
    return NULL;
  present->error = world->error;
  present->bindings = MYR_TAKE(&present->arena, const myr_binding *, world->population_count);
  if (present->arena.failed || myr_snapshot_create_frugal(world, &present->snapshot) != MYR_OK) {
    myr_arena_free(&present->arena);
    return NULL;
  }
  for (uint32_t i = 0; i < world->population_count; i++)
    present->bindings[i] = world->populations[i]->binding;
  const myr_post *post = *myr_post_of(world);
  if (post) {
    present->sent_count = post->sent_count;
    memcpy(present->recent, post->recent, sizeof present->recent);
  }
  present->world = world;
  present->has_events = world->events.count || world->events.run_count;
  present->stats = world->stats;
  present->listeners = world->listeners;
  world->listeners = NULL;
  return present;
}

/* Events lie partly in brains and in the ground, and a replay makes its own copy of a new one. */
static bool can_keep_events(const myr_present *present) {
  const myr_world *world = present->world;
  for (uint32_t i = 0; i < world->population_count; i++)
    if (present->bindings[i] != world->populations[i]->binding)
      return false;
  return present->has_events && !world->former_ground.is_held;
}

/* Clearing them only resets these counts. */
static void bring_back_events(myr_event_list *list, const myr_event_list *replayed) {
  list->count = replayed->count;
  list->limit = replayed->limit;
  list->round = replayed->round;
  list->dug_count = replayed->dug_count;
  list->run_count = replayed->run_count;
}

myr_status myr_view_return_to_present(myr_present *present, bool has_caught_up) {
  myr_world *world = present->world;
  myr_event_list replayed = world->events;
  bool keeps_events = has_caught_up && can_keep_events(present);
  myr_status status = myr_snapshot_restore(present->snapshot);
  myr_snapshot_destroy(present->snapshot);
  world->listeners = present->listeners;
  present->stats.reserved_bytes = world->stats.reserved_bytes;
  world->stats = present->stats;
  myr_post *post = *myr_post_of(world);
  if (status == MYR_OK && post) {
    post->sent_count = present->sent_count;
    memcpy(post->recent, present->recent, sizeof post->recent);
  }
  if (status == MYR_OK && keeps_events && world->events.cells == replayed.cells)
    bring_back_events(&world->events, &replayed);
  if (status == MYR_OK)
    world->error = present->error;
  else
    myr_notify(world, (myr_input){.type = MYR_INPUT_JUMPED});
  myr_arena_free(&present->arena);
  return status;
}
