/* What the program of each language does, in C: see bindings/scene/README.md. */
#include "myriad/recording.h"
#include "myriad/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TICKS_TO_SAVE = 240, TICKS_AFTER = 120, WARM_TICKS = 60, TIMED_TICKS = 120 };

static myr_error error;

static void check(myr_status status) {
  if (status == MYR_OK)
    return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static void gather(const myr_task_batch *batch) {
  float *load = batch->columns[0];
  for (uint32_t i = 0; i < batch->count; i++) {
    uint32_t row = batch->rows[i];
    load[row] += batch->arguments[0].numbers[i] + (float)(row % 3);
    if (load[row] >= 10) {
      load[row] -= 10;
      batch->results[i] = MYR_SUCCEEDED;
    }
  }
}

static myr_scene *open_scene(const char *name) {
  const char *folder = getenv("MYRIAD_SCENE_FOLDER");
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder ? folder : "bindings/scene", name);
  const myr_argument_spec amount = {.name = "amount", .type = MYR_ARGUMENT_NUMBER};
  const myr_task_def task = {.size = sizeof task,
                             .name = "gather",
                             .step = gather,
                             .arguments = &amount,
                             .argument_count = 1};
  const myr_column_spec load = {.name = "load", .type = MYR_COLUMN_FLOAT};
  myr_scene_def def;
  myr_scene_def_init(&def, sizeof def);
  def.path = path;
  def.tasks = &task;
  def.task_count = 1;
  def.columns = &load;
  def.column_count = 1;
  myr_scene *scene;
  check(myr_scene_open(&def, &scene, &error));
  return scene;
}

static void run_ticks(myr_scene *scene, int ticks) {
  for (int i = 0; i < ticks; i++)
    check(myr_scene_step(scene, &error));
}

static void play(const char *save, bool loads) {
  myr_scene *scene = open_scene("crowd.scene.json");
  myr_world *world = myr_scene_world(scene);
  if (loads) {
    check(myr_world_load_file(world, save, MYR_LOAD_EXACT, &error));
  } else {
    run_ticks(scene, TICKS_TO_SAVE);
    check(myr_world_save_file(world, save, &error));
  }
  run_ticks(scene, TICKS_AFTER);
  printf("%016" PRIx64 "\n", myr_world_hash(world));
  myr_scene_destroy(scene);
}

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_times(const void *a, const void *b) {
  double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

static void bench(void) {
  myr_scene *scene = open_scene("bench.scene.json");
  myr_world *world = myr_scene_world(scene);
  const myr_members *crowd =
      myr_population_members(world, myr_world_find_population(world, "crowd"));
  double times[TIMED_TICKS], sum = 0;
  run_ticks(scene, WARM_TICKS);
  for (int tick = 0; tick < TIMED_TICKS; tick++) {
    double start = milliseconds();
    run_ticks(scene, 1);
    for (uint32_t row = 0; row < crowd->count; row++)
      sum += (double)crowd->x[row] + (double)crowd->z[row];
    times[tick] = milliseconds() - start;
  }
  qsort(times, TIMED_TICKS, sizeof *times, compare_times);
  printf("%.3f %.0f\n", times[TIMED_TICKS / 2], sum);
  myr_scene_destroy(scene);
}

/* Plays a recording to its end, and prints its last tick. */
static void verify(const char *path) {
  myr_replay *replay;
  myr_status status = myr_replay_open(path, NULL, &replay, &error);
  while (status == MYR_OK)
    status = myr_replay_step(replay, &error);
  check(status == MYR_ENDED ? MYR_OK : status);
  printf("%" PRIu64 "\n", myr_world_tick_count(myr_replay_world(replay)));
  myr_replay_destroy(replay);
}

int main(int argc, char **argv) {
  if (argc == 3 && (strcmp(argv[1], "run") == 0 || strcmp(argv[1], "resume") == 0)) {
    play(argv[2], strcmp(argv[1], "resume") == 0);
  } else if (argc == 3 && strcmp(argv[1], "verify") == 0) {
    verify(argv[2]);
  } else if (argc == 2 && strcmp(argv[1], "bench") == 0) {
    bench();
  } else {
    fprintf(stderr, "usage: %s run SAVE | resume SAVE | bench | verify RECORDING\n", argv[0]);
    return 2;
  }
  return 0;
}
