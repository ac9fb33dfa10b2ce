/* Whole ticks of a workload: their cost, their spread, and how they gain from threads. */
#ifndef MYRIAD_BENCH_TICKS_TRIAL_H
#define MYRIAD_BENCH_TICKS_TRIAL_H

#include "bench/bench.h"
#include "myriad/scene.h"

/* One running copy of a workload. */
typedef struct trial {
  myr_scene *scene; /* NULL for a march */
  myr_world *world;
  bool has_failed;
} trial;

typedef struct workload {
  const char *title;
  const char *scene, *map_path; /* a file among the samples; NULL, or a map in place of its own */
  const myr_terrain *march;     /* with no scene, the map to march on */
  uint32_t march_side, members;
  uint32_t warm_up, ticks; /* ticks that are left out, and those that are then timed */
  /* Timed ticks in which members spawn and first decide. They count towards the mean alone. */
  uint32_t set_up;
  double target, p99_target; /* in Y: a member, and a whole tick. 0 for none. */
  /* Whether the work is really being done. It is asked at one tick, and reported as `claim`. */
  bool (*is_at_work)(myr_world *world);
  uint32_t checked_tick;
  const char *claim;
} workload;

/* Close the trial even after a failure. */
myr_status open_trial(const workload *w, myr_jobs jobs, trial *t, myr_error *error);
void close_trial(trial *t);
/* Runs a tick, and gives its wall time in seconds. */
double time_tick(trial *t);
/* How many of its members want to move. */
uint32_t count_moving(myr_world *world, const char *population);

#define RECORDING_PATTERN "/tmp/myriad-bench-XXXXXX"
/* `path` starts as that pattern, and becomes the name of a new file, which the caller removes. */
myr_status make_recording_file(char *path, myr_error *error);

void report_workload(bench_run *run, const workload *w);

#define WORKLOAD_METHOD                                                                            \
  "Wall time. Three copies run by turns with Y: on one thread, on two, and while recording. That " \
  "is done\nthree times and each tick's quickest time is kept, since a stall of Myriad's comes "   \
  "back on the same tick\nand one of the machine's does not. The serial share is the time that "   \
  "is spent outside parallel loops."

#endif
