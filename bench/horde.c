/* Whole ticks of a horde: its cost, its spread, its memory, and how it scales with threads and
 * size. */
#include "bench/march.h"
#include "bench/yardstick.h"

#include <math.h>

enum {
  MEMBERS = 100000,
  WARM_UP = 300,
  ROUNDS = 5,
  ROUND_TICKS = 256 /* so that each has one sort of the rows */
};
enum { MILLION_SIDE = 3238 /* cells: ten times the area */, MILLION_ROUNDS = 2 };

typedef struct trial {
  myr_scene *scene; /* NULL for a march */
  myr_world *world;
  bool has_failed;
  double best;            /* the mean tick of its quickest round, in seconds */
  double spreads[ROUNDS]; /* each round's p99 against its mean */
  double longest, seconds_in_all;
  uint32_t rounds;
} trial;

static double time_tick(trial *t) {
  double start = myr_wall_seconds();
  t->has_failed |= (t->scene ? myr_scene_step(t->scene, NULL) : step_march(t->world)) != MYR_OK;
  return myr_wall_seconds() - start;
}

static void run_round(trial *t) {
  double ticks[ROUND_TICKS], mean = 0;
  while (myr_world_tick_count(t->world) < WARM_UP && !t->has_failed)
    time_tick(t);
  for (int i = 0; i < ROUND_TICKS; i++)
    mean += (ticks[i] = time_tick(t)) / ROUND_TICKS;
  median_of(ticks, ROUND_TICKS);
  t->best = t->rounds ? fmin(t->best, mean) : mean;
  t->spreads[t->rounds++] = ticks[ROUND_TICKS * 99 / 100] / mean;
  t->longest = fmax(t->longest, ticks[ROUND_TICKS - 1] / mean);
  t->seconds_in_all += mean;
}

/* A stall of Myriad's comes back on the same tick in every run, and one of the machine's does not.
 */
static double own_spread(trial *t) {
  enum { RUNS = 3 };
  double ticks[ROUND_TICKS], quickest[ROUND_TICKS] = {0}, mean = 0;
  myr_snapshot *start;
  t->has_failed |= myr_snapshot_create(t->world, &start) != MYR_OK;
  for (int repeat = 0; repeat < RUNS && !t->has_failed; repeat++) {
    t->has_failed |= myr_snapshot_restore(start) != MYR_OK;
    for (int i = 0; i < ROUND_TICKS; i++)
      ticks[i] = time_tick(t);
    keep_quickest(quickest, ticks, ROUND_TICKS);
  }
  myr_snapshot_destroy(start);
  for (int i = 0; i < ROUND_TICKS; i++)
    mean += quickest[i] / ROUND_TICKS;
  median_of(quickest, ROUND_TICKS);
  return t->has_failed ? NAN : quickest[ROUND_TICKS * 99 / 100] / mean;
}

static bool is_marching(const trial *t) {
  const myr_members *m =
      myr_population_members(t->world, myr_world_find_population(t->world, "horde"));
  const myr_stats *stats = myr_world_stats(t->world);
  uint32_t moving = 0;
  for (uint32_t row = 0; row < m->count; row++)
    moving += m->want_x[row] != 0 || m->want_z[row] != 0;
  return !t->has_failed && moving > m->count * 0.9 && stats->worst_decision_lateness == 0 &&
         !stats->allocations_while_stepping && !stats->crowded_bodies;
}

/* The trials are the same world on one thread and on two. */
static void compare(bench_run *run, const char *title, trial t[2]) {
  double y = INFINITY, mean_y = 0;
  progress bar = start_progress("rounds", ROUNDS);
  for (uint32_t round = 0; round < ROUNDS; round++) {
    double now = INFINITY;
    run_round(&t[0]);
    measure_yardstick(&now);
    run_round(&t[1]);
    y = fmin(y, now);
    mean_y += now;
    show_progress(&bar, round + 1);
  }
  end_progress(&bar);
  report_check(run, row_name(title, "90% are marching, and none is late"), is_marching(&t[0]));
  report_check(run, row_name(title, "two threads give the same hash"),
               myr_world_hash(t[0].world) == myr_world_hash(t[1].world));
  report_figure(run, row_name(title, "Y"), y * 1e9, "ns each");
  report_in_y(run, row_name(title, "a tick"), t[0].best / MEMBERS, y, 5);
  report_ratio(run, row_name(title, "the same, as means of all rounds"),
               t[0].seconds_in_all / MEMBERS / mean_y, false, 5);
  report_ratio(run, row_name(title, "two threads' speed against one"),
               t[0].seconds_in_all / t[1].seconds_in_all, true, 1.4);
  report_ratio(run, row_name(title, "p99 against the mean"), median_of(t[0].spreads, ROUNDS), false,
               2);
  report_ratio(run, row_name(title, "that, of each tick's quickest of 3 runs"), own_spread(&t[0]),
               false, 2);
  report_figure(run, row_name(title, "the longest tick"), t[0].longest, "means");
  myr_world_step(t[1].world, 0); /* so that it leaves no events behind */
  myr_world_remove_population(t[1].world, myr_world_find_population(t[1].world, "horde"));
  double bytes = (double)(myr_world_stats(t[0].world)->reserved_bytes -
                          myr_world_stats(t[1].world)->reserved_bytes) /
                 MEMBERS;
  report_figure(run, row_name(title, "memory beside the map"), bytes, "bytes each");
  report_ratio(run, row_name(title, "that against 256 bytes"), bytes / 256, false, 1);
}

static void compare_sizes(bench_run *run, const myr_terrain *map) {
  trial small = {0}, large = {0};
  myr_error error;
  if (bench_ok(
          run,
          make_march(map, myr_terrain_width(map), MEMBERS, (myr_jobs){0}, &small.world, &error),
          &error) &&
      bench_ok(run,
               make_march(map, MILLION_SIDE, MEMBERS * 10, (myr_jobs){0}, &large.world, &error),
               &error)) {
    for (int round = 0; round < MILLION_ROUNDS; round++) {
      run_round(&large);
      run_round(&small);
    }
    report_check(run, "a million: 90% are marching, and none is late", is_marching(&large));
    report_figure(run, "a million: a tick", large.best / MEMBERS / 10 * 1e9, "ns each");
    report_ratio(run, "a million: that against 100,000", large.best / 10 / small.best, false, 1.5);
  }
  myr_world_destroy(small.world);
  myr_world_destroy(large.world);
}

static void run_sample(bench_run *run, myr_jobs two_threads) {
  trial t[2] = {0};
  bool is_ready = true;
  for (int i = 0; i < 2 && is_ready; i++) {
    myr_world_def world;
    myr_error error;
    myr_world_def_init(&world, sizeof world);
    world.jobs = i == 1 ? two_threads : world.jobs;
    myr_scene_def def = {.size = sizeof def, .path = find_scene("horde"), .world = &world};
    is_ready = bench_ok(run, myr_scene_open(&def, &t[i].scene, &error), &error);
    t[i].world = is_ready ? myr_scene_world(t[i].scene) : NULL;
  }
  if (is_ready)
    compare(run, "sample", t);
  for (int i = 0; i < 2; i++)
    myr_scene_destroy(t[i].scene);
}

static void run_march(bench_run *run, const myr_terrain *map, myr_jobs two_threads) {
  trial t[2] = {0};
  myr_error error;
  bool is_ready = true;
  for (int i = 0; i < 2 && is_ready; i++)
    is_ready = bench_ok(run,
                        make_march(map, myr_terrain_width(map), MEMBERS,
                                   i == 1 ? two_threads : (myr_jobs){0}, &t[i].world, &error),
                        &error);
  if (is_ready)
    compare(run, "Berlin", t);
  for (int i = 0; i < 2; i++)
    myr_world_destroy(t[i].world);
}

static myr_terrain *open_berlin(bench_run *run) {
  const char *path = find_public_map(run, "Berlin_0_1024");
  myr_terrain *map = NULL;
  myr_error error;
  if (path)
    bench_ok(run, myr_terrain_load_file(path, NULL, &map, &error), &error);
  return map;
}

void report_horde_sample(bench_run *run) {
  myr_pool *pool;
  myr_error error;
  if (!bench_ok(run, myr_pool_create(2, NULL, &pool, &error), &error))
    return;
  run_sample(run, myr_pool_jobs(pool));
  myr_pool_destroy(pool);
}

static void run_horde(bench_run *run) {
  myr_pool *pool;
  myr_error error;
  if (!bench_ok(run, myr_pool_create(2, NULL, &pool, &error), &error))
    return;
  run_sample(run, myr_pool_jobs(pool));
  myr_terrain *map = open_berlin(run);
  if (map)
    run_march(run, map, myr_pool_jobs(pool));
  myr_terrain_destroy(map);
  myr_pool_destroy(pool);
}

static void run_million(bench_run *run) {
  myr_terrain *map = open_berlin(run);
  if (map)
    compare_sizes(run, map);
  myr_terrain_destroy(map);
}

const benchmark horde_benchmark = {"horde",
                                   "Whole ticks of 100,000 members on one field: the horde sample, "
                                   "and a march on the Moving AI map\n"
                                   "Berlin_0_1024 with two edits a tick. Wall time, in five rounds "
                                   "of 256 ticks after 300 to warm up, by\n"
                                   "turns with Y and with two threads. Memory is all that the "
                                   "world reserves, less what stays without them.",
                                   run_horde};

const benchmark million_benchmark = {"million",
                                     "The same march with a million members on ten times the area "
                                     "of that map, by turns with 100,000.\n"
                                     "The better of two rounds of 256 ticks.",
                                     run_million};
