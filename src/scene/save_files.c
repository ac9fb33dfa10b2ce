/* Saved games as files. */
#include "scene/files.h"
#include "scene/output.h"
#include "view/journal.h"
#include "view/world.h"

myr_status myr_world_save_file(myr_world *world, const char *path, myr_error *error) {
  myr_buffer buffer = myr_buffer_make(myr_view_world(world).allocator);
  myr_status status = myr_view_save(world, &buffer, error);
  if (status == MYR_OK)
    status =
        myr_write_file(path, buffer.bytes, buffer.size, myr_view_world(world).allocator, error);
  myr_buffer_free(&buffer);
  return status;
}

myr_status myr_world_load_file(myr_world *world, const char *path, myr_load_mode mode,
                               myr_error *error) {
  myr_arena scratch = myr_arena_make(myr_view_world(world).allocator);
  void *bytes;
  size_t size;
  myr_status status = myr_read_file(&scratch, path, SIZE_MAX / 4, &bytes, &size, error);
  if (status == MYR_OK && (status = myr_world_load(world, bytes, size, mode)) != MYR_OK)
    myr_error_set(error, status, "%s: %s", path,
                  status == MYR_BUSY ? "a save cannot be loaded mid-tick"
                                     : myr_world_error(world)->message);
  myr_arena_free(&scratch);
  return status;
}
