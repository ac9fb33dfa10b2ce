/* Uses each library as a game would: runs a scene while recording it, replays the recording, and
 * prints the hash. With the inspector, it first prints the address and waits there, paused. */
#include "files.h"
#include "myriad/inspect.h"
#include "myriad/scene.h"
#include "samples/games.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum { TICKS = 120, PATIENCE_SECONDS = 120 };

#if HAS_INSPECTOR
static void run_scene(myr_scene *scene) {
  myr_error error;
  myr_inspector *inspector;
  myr_inspector_def def;
  myr_inspector_def_init(&def, sizeof def);
  def.world = myr_scene_world(scene);
  def.paused = true;
  require_ok(myr_inspector_create(&def, &inspector, &error), &error);
  puts(myr_inspector_url(inspector));
  fflush(stdout);
  for (time_t started = time(NULL); myr_world_tick_count(def.world) < TICKS;)
    if (myr_inspector_poll(inspector))
      require_ok(myr_scene_step(scene, &error), &error);
    else if (time(NULL) - started > PATIENCE_SECONDS)
      give_up("the inspector", "nobody told it to play");
  myr_inspector_destroy(inspector);
}
#else
static void run_scene(myr_scene *scene) {
  myr_error error;
  while (myr_world_tick_count(myr_scene_world(scene)) < TICKS)
    require_ok(myr_scene_step(scene, &error), &error);
}
#endif

static void record_scene(const char *path, const char *recording) {
  myr_error error;
  myr_scene *scene;
  myr_scene_def def;
  myr_scene_def_init(&def, sizeof def);
  def.path = path;
  def.games = sample_games;
  require_ok(myr_scene_open(&def, &scene, &error), &error);

  myr_recorder *recorder;
  myr_recorder_def recorder_def;
  myr_recorder_def_init(&recorder_def, sizeof recorder_def);
  recorder_def.path = recording;
  require_ok(myr_recorder_open(myr_scene_world(scene), &recorder_def, &recorder, &error), &error);
  run_scene(scene);
  require_ok(myr_recorder_close(recorder, &error), &error);
  myr_scene_destroy(scene);
}

/* Each step checks its tick against the recorded hash. */
static uint64_t replayed_hash(const char *recording) {
  myr_error error;
  myr_replay *replay;
  require_ok(myr_replay_open(recording, NULL, &replay, &error), &error);
  for (int tick = 0; tick < TICKS; tick++)
    require_ok(myr_replay_step(replay, &error), &error);
  uint64_t hash = myr_world_hash(myr_replay_world(replay));
  myr_replay_destroy(replay);
  return hash;
}

int main(int argc, char **argv) {
  if (argc != 3)
    give_up("usage", "check_tools SCENE RECORDING");
  record_scene(argv[1], argv[2]);
  printf("%016" PRIx64 "\n", replayed_hash(argv[2]));
  return 0;
}
