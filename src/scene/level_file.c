/* Loading a .level file, and making a terrain of a level. */
#include "scene/files.h"

enum { MAX_LEVEL_SIZE = 1 << 30 }; /* bytes */

myr_status myr_fetch_level(const myr_scene_def *scene, const char *path,
                           const myr_allocator *allocator, myr_level **level, myr_error *error) {
  *level = NULL;
  myr_arena scratch = myr_arena_make(allocator);
  const void *bytes;
  size_t size;
  myr_error cause;
  myr_status status = myr_fetch_file(scene, &scratch, path, MAX_LEVEL_SIZE, &bytes, &size, error);
  if (status == MYR_OK && (status = myr_level_load(bytes, size, allocator, level, &cause)) < 0)
    myr_restate(myr_fail_at(&(myr_source){.name = path}, 0, error, "%s", cause.message), status,
                error);
  myr_arena_free(&scratch);
  return status;
}

myr_status myr_level_load_file(const char *path, const myr_allocator *allocator, myr_level **level,
                               myr_error *error) {
  return myr_fetch_level(NULL, path, allocator, level, error);
}

myr_status myr_level_make_terrain(const myr_level *level, const char *path, myr_terrain_def def,
                                  myr_terrain **terrain, myr_error *error) {
  myr_level_info info;
  MYR_TRY(myr_level_inspect(level, &info, sizeof info, error));
  uint32_t known = def.materials ? def.material_count : MYR_WALL + 1;
  if (info.materials > known)
    return myr_fail_at(&(myr_source){.name = path}, 0, error,
                       "this level was baked with at least %u material%s besides ground and wall, "
                       "and is given %u: list those that it was baked with, in the same order",
                       info.materials - 2, info.materials == 3 ? "" : "s", known - 2);
  def.level = level;
  return myr_terrain_create(&def, terrain, error);
}

myr_status myr_level_file_terrain(const char *path, const myr_terrain_def *def,
                                  myr_terrain **terrain, myr_error *error) {
  if (myr_has_mesh_ending(path))
    return myr_fail_at(&(myr_source){.name = path}, 0, error,
                       "this is a mesh, and a baked level is needed here: make one with 'myriad "
                       "bake MESH -o NAME.level'");
  myr_level *level;
  MYR_TRY(myr_level_load_file(path, &def->allocator, &level, error));
  myr_status status = myr_level_make_terrain(level, path, *def, terrain, error);
  myr_level_destroy(level);
  return status;
}
