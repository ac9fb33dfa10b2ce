#include "bench/ticks/trial.h"

#include "bench/ticks/march.h"
#include "bench/yardstick.h"
#include "myriad/recording.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { RUNS = 3, MOST_TICKS = 1024, MANY_THREADS = 8 };
/* A recording runs on, so that the work of its second keyframe is timed wherever that falls. */
enum { RECORDED_EXTRA = 120 };
enum { ONE_THREAD, TWO_THREADS, RECORDING, MODES };

myr_status open_trial(const workload *w, myr_jobs jobs, trial *t, myr_error *error) {
  *t = (trial){0};
  if (!w->scene)
    return make_march(w->march, w->march_side, w->members, jobs, &t->world, error);
  myr_world_def world;
  myr_world_def_init(&world, sizeof world);
  world.jobs = jobs;
  myr_scene_def def = {.size = sizeof def,
                       .path = find_own_file(w->scene),
                       .map_path = w->map_path,
                       .world = &world};
  MYR_TRY(myr_scene_open(&def, &t->scene, error));
  t->world = myr_scene_world(t->scene);
  return MYR_OK;
}

void close_trial(trial *t) {
  if (t->scene)
    myr_scene_destroy(t->scene);
  else
    myr_world_destroy(t->world);
}

double time_tick(trial *t) {
  double start = myr_wall_seconds();
  t->has_failed |= (t->scene ? myr_scene_step(t->scene, NULL) : step_march(t->world)) != MYR_OK;
  return myr_wall_seconds() - start;
}

uint32_t count_moving(myr_world *world, const char *population) {
  const myr_members *m =
      myr_population_members(world, myr_world_find_population(world, population));
  uint32_t moving = 0;
  for (uint32_t row = 0; row < m->count; row++)
    moving += m->want_x[row] != 0 || m->want_z[row] != 0;
  return moving;
}

myr_status make_recording_file(char *path, myr_error *error) {
  int file = mkstemp(path);
  if (file < 0)
    return myr_fail(error, MYR_SYSTEM_ERROR, "cannot make a file to record to in /tmp");
  close(file);
  return MYR_OK;
}

static myr_status open_warm(const workload *w, myr_jobs jobs, trial *t, myr_error *error) {
  MYR_TRY(open_trial(w, jobs, t, error));
  for (uint32_t i = 0; i < w->warm_up; i++)
    time_tick(t);
  return MYR_OK;
}

typedef struct timings {
  double quickest[MODES][MOST_TICKS];
  double in_all, y, sum_of_y; /* seconds: of every tick on one thread; the least Y; every Y */
  uint32_t yardsticks;
  bool was_idle, hashes_differ;
} timings;

static uint32_t ticks_in(const workload *w, int mode) {
  return w->ticks + (mode == RECORDING ? RECORDED_EXTRA : 0);
}

static void time_turn(const workload *w, trial *t, int mode, uint32_t first, uint32_t count,
                      timings *all) {
  for (uint32_t i = first; i < first + count && i < ticks_in(w, mode); i++) {
    double seconds = time_tick(t);
    keep_quickest(&all->quickest[mode][i], &seconds, 1);
    if (mode != ONE_THREAD)
      continue;
    all->in_all += seconds;
    if (myr_world_tick_count(t->world) == w->checked_tick)
      all->was_idle |= !w->is_at_work(t->world);
  }
}

static void time_by_turns(const workload *w, trial t[MODES], uint32_t turn, timings *all) {
  for (uint32_t first = 0; first < ticks_in(w, RECORDING); first += turn) {
    double y = INFINITY;
    for (int mode = 0; mode < MODES; mode++)
      time_turn(w, &t[mode], mode, first, turn, all);
    measure_yardstick(&y);
    all->y = fmin(all->y, y);
    all->sum_of_y += y;
    all->yardsticks++;
  }
  const myr_stats *stats = myr_world_stats(t[ONE_THREAD].world);
  all->was_idle |= stats->worst_decision_lateness > 0 || stats->allocations_while_stepping;
  for (int mode = 0; mode < MODES; mode++)
    all->was_idle |= t[mode].has_failed;
  all->hashes_differ |= myr_world_hash(t[ONE_THREAD].world) != myr_world_hash(t[TWO_THREADS].world);
}

static myr_status time_one_run(const workload *w, myr_jobs two_threads, uint32_t turn, timings *all,
                               myr_error *error) {
  char path[] = RECORDING_PATTERN;
  MYR_TRY(make_recording_file(path, error));
  trial t[MODES] = {0};
  myr_recorder *recorder = NULL;
  myr_recorder_def def;
  myr_recorder_def_init(&def, sizeof def);
  def.path = path;
  myr_status status = MYR_OK;
  for (int mode = 0; mode < MODES && status == MYR_OK; mode++)
    status = open_warm(w, mode == TWO_THREADS ? two_threads : (myr_jobs){0}, &t[mode], error);
  if (status == MYR_OK)
    status = myr_recorder_open(t[RECORDING].world, &def, &recorder, error);
  if (status == MYR_OK) {
    time_by_turns(w, t, turn, all);
    status = myr_recorder_close(recorder, error);
  }
  for (int mode = 0; mode < MODES; mode++)
    close_trial(&t[mode]);
  remove(path);
  return status;
}

/* Seconds spent in parallel loops, and the least that MANY_THREADS could take over them. */
typedef struct loop_times {
  double in_all, shared;
} loop_times;

static void run_and_time_jobs(void *context, myr_job_fn *job, void *data, uint32_t count) {
  loop_times *times = context;
  double start = myr_wall_seconds(), before = start, longest = 0;
  for (uint32_t i = 0; i < count; i++) {
    job(data, i);
    double now = myr_wall_seconds();
    longest = fmax(longest, now - before);
    before = now;
  }
  times->in_all += before - start;
  times->shared += fmax(longest, (before - start) / MANY_THREADS);
}

static void report_serial_share(bench_run *run, const workload *w) {
  loop_times loops = {0};
  trial t;
  myr_error error;
  if (bench_ok(run, open_warm(w, (myr_jobs){run_and_time_jobs, &loops}, &t, &error), &error)) {
    double seconds = 0;
    for (uint32_t i = 0; i < w->set_up; i++)
      time_tick(&t);
    loops = (loop_times){0};
    for (uint32_t i = w->set_up; i < w->ticks; i++)
      seconds += time_tick(&t);
    double serial = seconds - loops.in_all;
    report_figure(run, row_name(w->title, "the serial share"), 100 * serial / seconds, "%");
    report_figure(run, row_name(w->title, "the most that 8 threads could gain"),
                  seconds / (serial + loops.shared), "times");
  }
  close_trial(&t);
}

static double mean_of(const double *values, uint32_t count) {
  double sum = 0;
  for (uint32_t i = 0; i < count; i++)
    sum += values[i];
  return sum / count;
}

static void report_longest(bench_run *run, const workload *w, const char *what, const timings *all,
                           int mode) {
  const double *ticks = all->quickest[mode] + w->set_up;
  uint32_t count = ticks_in(w, mode) - w->set_up, longest = 0;
  for (uint32_t i = 0; i < count; i++)
    longest = ticks[i] > ticks[longest] ? i : longest;
  report_ratio(run, row_name(w->title, what), ticks[longest] / mean_of(ticks, count), false, 1.5);
  report_figure(run, row_name(w->title, "that was tick"), w->warm_up + w->set_up + longest + 1, "");
}

static void report_timings(bench_run *run, const workload *w, timings *all) {
  double tick = mean_of(all->quickest[ONE_THREAD], w->ticks),
         shared = mean_of(all->quickest[TWO_THREADS], w->ticks);
  report_check(run, row_name(w->title, w->claim), !all->was_idle);
  report_check(run, row_name(w->title, "two threads give the same hash"), !all->hashes_differ);
  report_figure(run, row_name(w->title, "Y"), all->y * 1e9, "ns each");
  report_figure(run, row_name(w->title, "a whole tick"), tick * 1e3, "ms");
  if (w->target > 0) {
    report_in_y(run, row_name(w->title, "a member"), tick / w->members, all->y, w->target);
    report_ratio(run, row_name(w->title, "the same, as means of all runs"),
                 all->in_all / RUNS / w->ticks / w->members / (all->sum_of_y / all->yardsticks),
                 false, w->target);
    report_figure(run, row_name(w->title, "in a 60 Hz frame, on one thread"),
                  round(w->members / tick / 60), "members");
    report_figure(run, row_name(w->title, "in a 60 Hz frame, on two"),
                  round(w->members / shared / 60), "members");
  }
  report_ratio(run, row_name(w->title, "two threads' speed against one"), tick / shared, true, 1.7);
  report_longest(run, w, "the longest tick against the mean", all, ONE_THREAD);
  report_figure(run, row_name(w->title, "a tick while recording"),
                mean_of(all->quickest[RECORDING], w->ticks) / tick, "plain ticks");
  report_longest(run, w, "the longest of those against their mean", all, RECORDING);
  if (w->p99_target > 0) {
    median_of(all->quickest[ONE_THREAD], w->ticks);
    report_ratio(run, row_name(w->title, "the p99 tick, against Y"),
                 all->quickest[ONE_THREAD][w->ticks * 99 / 100] / all->y, false, w->p99_target);
  }
}

void report_workload(bench_run *run, const workload *w) {
  /* A turn starts with cold caches, so no two runs may start one on the same tick. */
  static const uint32_t turns[RUNS] = {151, 181, 211};
  timings all = {.y = INFINITY};
  myr_pool *pool;
  myr_error error;
  myr_status status = myr_pool_create(2, NULL, &pool, &error);
  progress bar = start_progress("runs", RUNS);
  for (uint32_t i = 0; i < RUNS && status == MYR_OK; i++) {
    status = time_one_run(w, myr_pool_jobs(pool), turns[i], &all, &error);
    show_progress(&bar, i + 1);
  }
  end_progress(&bar);
  myr_pool_destroy(pool);
  if (!bench_ok(run, status, &error))
    return;
  report_timings(run, w, &all);
  report_serial_share(run, w);
}
