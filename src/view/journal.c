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
