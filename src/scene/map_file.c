/* Opening a map file of any format. */
#include "scene/files.h"

#include <string.h>

enum { MAX_MAP_SIZE = 80 << 20 }; /* bytes: the largest Moving AI map, and its line ends */

static bool is_tiled(const myr_source *source) {
  char first = source->text[strspn(source->text, " \t\n")];
  bool starts_as_json = first == '{' || first == '/'; /* the slash of a comment */
  return starts_as_json || myr_looks_like_xml(source->text) ||
         (myr_has_tiled_ending(source->name) && !myr_looks_like_movingai(source->text));
}

myr_status myr_map_file_open(const myr_scene_def *scene, myr_arena *arena, const char *path,
                             const char *project, myr_map_file *file, myr_error *error) {
  *file = (myr_map_file){.arena = arena};
  MYR_TRY(myr_fetch_text_file(scene, arena, path, MAX_MAP_SIZE, &file->source, error));
  if (!file->source.length)
    return myr_fail_at(&file->source, 0, error, "the file is empty");
  if (!is_tiled(&file->source))
    return MYR_OK;
#ifdef MYR_LIBC_ONLY
  (void)project;
  return myr_fail_at(&file->source, 0, error,
                     "this build of Myriad cannot read Tiled maps: use a Moving AI map or a .level "
                     "file");
#else
  return myr_tiled_read(scene, arena, &file->source, project, &file->tiled, error);
#endif
}

myr_status myr_map_file_terrain(const myr_map_file *file, myr_terrain_def def,
                                myr_terrain **terrain, myr_error *error) {
#ifndef MYR_LIBC_ONLY
  if (file->tiled) {
    file->tiled->in.error = error;
    return myr_tiled_make_terrain(file->tiled, def, terrain);
  }
#endif
  return myr_movingai_make_terrain(file->arena, &file->source, &def, terrain, error);
}

myr_status myr_map_file_load(myr_arena *arena, const char *path, const myr_terrain_def *def,
                             myr_map_file *file, myr_terrain **terrain, myr_error *error) {
  *file = (myr_map_file){0};
  if (path && (myr_has_level_ending(path) || myr_has_mesh_ending(path)))
    return myr_level_file_terrain(path, def, terrain, error);
  MYR_TRY(myr_map_file_open(NULL, arena, path, NULL, file, error));
  return myr_map_file_terrain(file, *def, terrain, error);
}

myr_status myr_terrain_load_file(const char *path, const myr_terrain_def *def,
                                 myr_terrain **terrain, myr_error *error) {
  *terrain = NULL;
  myr_terrain_def full;
  myr_terrain_def_init(&full, sizeof full);
  if (def)
    MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_terrain_def", error));
  myr_arena scratch = myr_arena_make(&full.allocator);
  myr_map_file file;
  myr_status status = myr_map_file_load(&scratch, path, &full, &file, terrain, error);
  myr_arena_free(&scratch);
  return status;
}
