/* The options that say what to run and on what, which several commands share. */
#ifndef MYRIAD_CLI_SETUP_H
#define MYRIAD_CLI_SETUP_H

#include "cli/cli.h"

enum {
  THREADS = 256,
  SIMD,
  SEED,
  MAP,
  COUNT,
  LOAD,
  LOAD_MODE,
  ALLOW_MISSING_TASKS,
  FIRST_OWN_OPTION
};

#define ENGINE_OPTIONS                                                                             \
  {"threads", 1, NULL, THREADS}, {                                                                 \
    "simd", 1, NULL, SIMD                                                                          \
  }
#define SCENE_OPTIONS                                                                              \
  ENGINE_OPTIONS, {"seed", 1, NULL, SEED}, {"map", 1, NULL, MAP}, {"count", 1, NULL, COUNT},       \
      {"allow-missing-tasks", 0, NULL, ALLOW_MISSING_TASKS}, {"load", 1, NULL, LOAD}, {            \
    "load-mode", 1, NULL, LOAD_MODE                                                                \
  }

#define ENGINE_HELP                                                                                \
  "  --threads N      threads to use (default 1)\n"                                                \
  "  --simd NAME      auto, scalar, sse2, avx2 or neon (default auto)\n"
#define SCENE_HELP                                                                                 \
  ENGINE_HELP                                                                                      \
  "  --seed S         replaces the scene's seed\n"                                                 \
  "  --map FILE       replaces the scene's map; places that are walls there move to open ground\n" \
  "  --count N        the first population's size for the whole run\n"                             \
  "  --allow-missing-tasks\n"                                                                      \
  "                   a task that only your game has stands still until the brain leaves it\n"     \
  "  --load F         start from a saved game of this scene\n"                                     \
  "  --load-mode M    if the scene has changed since: exact (refuse; the default), saved-brains\n" \
  "                   (use the save's brains) or updated (carry the members over)\n"

typedef struct setup {
  myr_scene_def scene;
  myr_world_def world;
  uint64_t threads;
  const char *load;
  myr_load_mode load_mode;
  myr_pool *pool;
} setup;

void init_setup(setup *s);
/* Takes one of the options above. Both say what is wrong. */
bool take_setup_option(int option, setup *s);
bool start_threads(setup *s);
void stop_threads(setup *s);

/* Opens `s->scene.path`, and loads the save if there is one. */
myr_status open_scene(const setup *s, myr_scene **scene, myr_error *error);

/* From then on Ctrl C only sets a flag, so that files can be closed or removed. */
void catch_interrupts(void);
bool was_interrupted(void);

#endif
