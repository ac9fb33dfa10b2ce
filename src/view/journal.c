#include "view/journal.h"

#include "save/save.h"
#include "save/snapshot.h"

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
  return myr_hash_parts(world, report, context);
}

myr_status myr_view_frugal_snapshot(myr_world *world, myr_snapshot **snapshot) {
  return myr_snapshot_create_frugal(world, snapshot);
}

size_t myr_view_snapshot_bytes(const myr_snapshot *snapshot) {
  return myr_snapshot_bytes(snapshot);
}

static myr_status save_to_buffer(myr_world *world, bool holds_level, myr_buffer *out,
                                 myr_error *error) {
  size_t size;
  myr_error kept = world->error; /* asking for the size counts as a failure */
  myr_status status = myr_write_save(world, holds_level, NULL, 0, &size);
  if (status != MYR_FULL)
    return myr_fail(error, status, "a world cannot be saved mid-tick");
  world->error = kept;
  void *room = myr_buffer_extend(out, size);
  return room ? myr_write_save(world, holds_level, room, size, &size)
              : myr_fail_memory(error, "a save");
}

myr_status myr_view_save(myr_world *world, myr_buffer *out, myr_error *error) {
  return save_to_buffer(world, true, out, error);
}

myr_status myr_view_save_without_level(myr_world *world, myr_buffer *out, myr_error *error) {
  return save_to_buffer(world, false, out, error);
}

uint64_t myr_view_level_digest(const myr_world *world) {
  return myr_ground_level_digest(world->terrain);
}

myr_status myr_view_open_headless(const myr_world_def *def, const void *save, size_t size,
                                  const myr_level *level, myr_world **world, myr_error *error) {
  return myr_open_headless_world(def, save, size, level, world, error);
}
