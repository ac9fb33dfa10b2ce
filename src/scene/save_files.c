/* Saved games as files. */
#include "scene/files.h"
#include "scene/output.h"
#include "world/world.h"

myr_status myr_save_to_buffer(myr_world *world, myr_buffer *buffer, myr_error *error) {
  size_t size;
  myr_error kept = world->error;
  myr_status status = myr_world_save(world, NULL, 0, &size);
  if (status != MYR_FULL)
    return myr_fail(error, status, "a world cannot be saved mid-tick");
  world->error = kept;
  void *room = myr_buffer_extend(buffer, size);
  return room ? myr_world_save(world, room, size, &size) : myr_fail_memory(error, "a save");
}

myr_status myr_world_save_file(myr_world *world, const char *path, myr_error *error) {
  myr_buffer buffer = myr_buffer_make(&world->host_allocator);
  myr_status status = myr_save_to_buffer(world, &buffer, error);
  if (status == MYR_OK)
    status = myr_write_file(path, buffer.bytes, buffer.size, &world->host_allocator, error);
  myr_buffer_free(&buffer);
  return status;
}

myr_status myr_world_load_file(myr_world *world, const char *path, myr_load_mode mode,
                               myr_error *error) {
  myr_arena scratch = myr_arena_make(&world->host_allocator);
  void *bytes;
  size_t size;
  myr_status status = myr_read_file(&scratch, path, SIZE_MAX / 4, &bytes, &size, error);
  if (status == MYR_OK && (status = myr_world_load(world, bytes, size, mode)) != MYR_OK)
    myr_error_set(error, status, "%s: %s", path,
                  status == MYR_BUSY ? "a save cannot be loaded mid-tick" : world->error.message);
  myr_arena_free(&scratch);
  return status;
}
