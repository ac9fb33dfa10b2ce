/* Reading whole files, and the map formats. */
#ifndef MYR_SCENE_FILES_H
#define MYR_SCENE_FILES_H

#include "base/source.h"
#include "myriad/scene.h"
#include "scene/tiled/tiled.h"

/* Reads at most `max_size` bytes. A failure to read has a message with no line. */
MYR_PRIVATE_API myr_status myr_read_file(myr_arena *arena, const char *path, size_t max_size,
                                         void **bytes, size_t *size, myr_error *error);
myr_status myr_read_text_file(myr_arena *arena, const char *path, size_t max_size,
                              myr_source *source, myr_error *error);

/* These do the same through a scene's `read_file`, if it has one. `scene` may be NULL. */
myr_status myr_fetch_file(const myr_scene_def *scene, myr_arena *arena, const char *path,
                          size_t max_size, const void **bytes, size_t *size, myr_error *error);
myr_status myr_fetch_text_file(const myr_scene_def *scene, myr_arena *arena, const char *path,
                               size_t max_size, myr_source *source, myr_error *error);
myr_status myr_fetch_brain(const myr_scene_def *scene, const char *path,
                           const myr_allocator *allocator, myr_brain **brain, myr_error *error);
myr_status myr_fetch_level(const myr_scene_def *scene, const char *path,
                           const myr_allocator *allocator, myr_level **level, myr_error *error);

/* Loads `bytes` as if they were the file at `path`, so its subtrees are read from beside that. */
myr_status myr_brain_load_as_file(const void *bytes, size_t size, const char *path,
                                  const myr_allocator *allocator, myr_brain **brain,
                                  myr_error *error);

typedef enum myr_file_kind { MYR_FILE_BRAIN, MYR_FILE_SCENE, MYR_FILE_MAP } myr_file_kind;

/* Tells the kinds apart by name, and failing that by content. */
myr_status myr_file_kind_of(const char *path, myr_file_kind *kind, myr_error *error);

bool myr_has_tiled_ending(const char *path);
bool myr_has_mesh_ending(const char *path);
bool myr_has_level_ending(const char *path);

bool myr_looks_like_xml(const char *text);
bool myr_looks_like_movingai(const char *text);
myr_status myr_movingai_make_terrain(myr_arena *arena, const myr_source *source,
                                     myr_terrain_def *def, myr_terrain **terrain, myr_error *error);

/* level_file.c. Only the allocator and the materials of `def` are used. */
myr_status myr_level_make_terrain(const myr_level *level, const char *path, myr_terrain_def def,
                                  myr_terrain **terrain, myr_error *error);
/* For a mesh, it says how to bake one. */
myr_status myr_level_file_terrain(const char *path, const myr_terrain_def *def,
                                  myr_terrain **terrain, myr_error *error);

typedef struct myr_map_file {
  myr_arena *arena;
  myr_source source;
  myr_tiled_map *tiled; /* NULL for a Moving AI map */
} myr_map_file;

/* `project` is a Tiled map's, or NULL. */
myr_status myr_map_file_open(const myr_scene_def *scene, myr_arena *arena, const char *path,
                             const char *project, myr_map_file *file, myr_error *error);
/* Opens a map of any kind by itself. `file` is left in `arena`, with any warnings. */
myr_status myr_map_file_load(myr_arena *arena, const char *path, const myr_terrain_def *def,
                             myr_map_file *file, myr_terrain **terrain, myr_error *error);
myr_status myr_map_file_terrain(const myr_map_file *file, myr_terrain_def def,
                                myr_terrain **terrain, myr_error *error);

#endif
