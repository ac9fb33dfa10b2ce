/* Files: scenes, brains, maps and saved games. Link myriad::scene for these. The formats are
 * described in docs/scenes.md and docs/brains.md. A build with MYR_LIBC_ONLY has every call, but
 * refuses to read a Tiled map or to replay a recording. */
#ifndef MYRIAD_SCENE_H
#define MYRIAD_SCENE_H

#include "myriad/myriad.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Loads a JSON or cooked brain. */
MYR_API myr_status myr_brain_load_file(const char *path, const myr_allocator *allocator,
                                       myr_brain **brain, myr_error *error);

/* Loads a Moving AI or Tiled map, or a .level file. `def` may be NULL, or gives the allocator, cell
 * size, origin and materials. With no materials, a Tiled map may name any, and gets only ground and
 * wall. A level has its own cell size and origin. */
MYR_API myr_status myr_terrain_load_file(const char *path, const myr_terrain_def *def,
                                         myr_terrain **terrain, myr_error *error);

/* As myr_level_load. */
MYR_API myr_status myr_level_load_file(const char *path, const myr_allocator *allocator,
                                       myr_level **level, myr_error *error);

/* As myr_world_save and myr_world_load. An older file is replaced only once the new one is
 * complete. */
MYR_API myr_status myr_world_save_file(myr_world *world, const char *path, myr_error *error);
MYR_API myr_status myr_world_load_file(myr_world *world, const char *path, myr_load_mode mode,
                                       myr_error *error);

/* A world made from a scene file, with the file's timed events. */
typedef struct myr_scene myr_scene;

/* Reads the mesh file at `path` into a copy of `settings`, and gives what myr_level_bake makes of
 * that. `materials` are the names of the scene's materials in order of number, ended by NULL. The
 * scene destroys the level. */
typedef myr_status myr_bake_file_fn(void *context, const char *path, const myr_bake_def *settings,
                                    const char *const *materials, myr_level **level,
                                    myr_error *error);

/* Supplies a file from wherever the game keeps it. `path` is the scene's own, or one that a file
 * names, joined to that file's folder. The bytes must last until the next call, or until the scene
 * is open. For a file that it lacks, it gives any error, and may put a cause in `error`, which is
 * never NULL. */
typedef myr_status myr_read_file_fn(void *context, const char *path, const void **bytes,
                                    size_t *size, myr_error *error);

typedef struct myr_scene_def {
  uint32_t size;
  const char *path;
  /* NULL, or what the file does not set: allocator, jobs, SIMD, callbacks and capacities. */
  const myr_world_def *world;
  const myr_task_def *tasks; /* the game's, for every brain in the scene */
  uint32_t task_count;
  const myr_column_spec *columns; /* the game's, for every population and actor */
  uint32_t column_count;
  /* Tasks that a brain declares and `tasks` lacks do nothing, instead of being an error. */
  bool allow_missing_tasks;

  /* Overrides: */
  const char *map_path; /* places that are walls on this map move to the nearest open ground */
  bool has_seed, has_count;
  uint64_t seed;
  uint32_t count; /* of the first population, whose resize events are then ignored */

  /* What the file's `game` may name, ended by NULL. That game's tasks, columns and state take the
   * place of those above. With no table, `allow_missing_tasks` opens any scene without its rules.
   */
  const myr_game *const *games;

  /* For a map that is an OBJ, glTF, GLB or FBX file. The library reads none of those itself, so
   * without this it opens only their baked .level files. */
  myr_bake_file_fn *bake_file;
  void *bake_context;

  /* If not NULL, it supplies the scene and all its brains, maps and levels, and no file is opened.
   */
  myr_read_file_fn *read_file;
  void *read_context;
} myr_scene_def;

MYR_API void myr_scene_def_init(myr_scene_def *def, size_t size);
MYR_API myr_status myr_scene_open(const myr_scene_def *def, myr_scene **scene, myr_error *error);
/* Destroys its world too. */
MYR_API void myr_scene_destroy(myr_scene *scene);

MYR_API myr_world *myr_scene_world(myr_scene *scene);
/* The bit of a key that the scene's links or doors name, for myr_member_set_keys; or 0. */
MYR_API uint32_t myr_scene_key(const myr_scene *scene, const char *name);

/* Ticks a second. */
MYR_API double myr_scene_tick_rate(const myr_scene *scene);

/* Issues the events that are due, steps the world by one tick of the scene's rate, and runs its
 * game's `tick`. Events go by the world's tick, so they follow it through a restore or a load.
 * Gives MYR_GAME_FAILED if any of that called myr_world_fail. */
MYR_API myr_status myr_scene_step(myr_scene *scene, myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
