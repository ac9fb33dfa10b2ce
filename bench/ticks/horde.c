/* Whole ticks of a horde on one field: the sample, a march through a city, and a million. */
#include "bench/ticks/trial.h"

#include <math.h>

enum { MEMBERS = 100000, WARM_UP = 300, TICKS = 600 };
enum { MILLION_SIDE = 3238 /* cells: ten times the area */, ROUNDS = 2, ROUND_TICKS = 256 };

static bool is_marching(myr_world *world) {
  const myr_members *m = myr_population_members(world, myr_world_find_population(world, "horde"));
  return count_moving(world, "horde") > m->count * 0.9 && !myr_world_stats(world)->crowded_bodies;
}

static workload horde_on(const char *title, const myr_terrain *map) {
  return (workload){.title = title,
                    .scene = map ? NULL : "samples/horde/horde.scene.json",
                    .march = map,
                    .march_side = map ? myr_terrain_width(map) : 0,
                    .members = MEMBERS,
                    .warm_up = WARM_UP,
                    .ticks = TICKS,
                    .target = 3.5,
                    .is_at_work = is_marching,
                    .checked_tick = WARM_UP + TICKS,
                    .claim = "90% are marching, and none is late"};
}

static void report_memory(bench_run *run, const workload *w) {
  trial t;
  myr_error error;
  if (bench_ok(run, open_trial(w, (myr_jobs){0}, &t, &error), &error)) {
    time_tick(&t);
    double bytes = (double)myr_world_stats(t.world)->reserved_bytes;
    myr_world_step(t.world, 0); /* so that it leaves no events behind */
    myr_world_remove_population(t.world, myr_world_find_population(t.world, "horde"));
    bytes = (bytes - (double)myr_world_stats(t.world)->reserved_bytes) / MEMBERS;
    report_figure(run, row_name(w->title, "memory beside the map"), bytes, "bytes each");
    report_ratio(run, row_name(w->title, "that against 256 bytes"), bytes / 256, false, 1);
  }
  close_trial(&t);
}

static myr_terrain *open_berlin(bench_run *run) {
  const char *path = find_public_map(run, "Berlin_0_1024");
  myr_terrain *map = NULL;
  myr_error error;
  if (path)
    bench_ok(run, myr_terrain_load_file(path, NULL, &map, &error), &error);
  return map;
}

static void run_horde(bench_run *run) {
  workload sample = horde_on("horde", NULL);
  report_memory(run, &sample);
  report_workload(run, &sample);
}

static void run_march(bench_run *run) {
  myr_terrain *map = open_berlin(run);
  if (!map)
    return;
  workload march = horde_on("march", map);
  report_memory(run, &march);
  report_workload(run, &march);
  myr_terrain_destroy(map);
}

/* Seconds a tick. */
static double time_round(trial *t) {
  double seconds = 0;
  while (myr_world_tick_count(t->world) < WARM_UP && !t->has_failed)
    time_tick(t);
  for (int i = 0; i < ROUND_TICKS; i++)
    seconds += time_tick(t);
  return seconds / ROUND_TICKS;
}

static void compare_sizes(bench_run *run, trial *small, trial *large) {
  double small_tick = INFINITY, large_tick = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    large_tick = fmin(large_tick, time_round(large));
    small_tick = fmin(small_tick, time_round(small));
  }
  report_check(run, "a million: 90% are marching, and none is late",
               !large->has_failed && is_marching(large->world) &&
                   myr_world_stats(large->world)->worst_decision_lateness == 0);
  report_figure(run, "a million: a tick", large_tick / MEMBERS / 10 * 1e9, "ns each");
  report_ratio(run, "a million: that against 100,000", large_tick / 10 / small_tick, false, 1.5);
}

static void run_million(bench_run *run) {
  myr_terrain *map = open_berlin(run);
  if (!map)
    return;
  workload usual = horde_on("", map), million = usual;
  million.march_side = MILLION_SIDE;
  million.members *= 10;
  trial small = {0}, large = {0};
  myr_error error;
  if (bench_ok(run, open_trial(&usual, (myr_jobs){0}, &small, &error), &error) &&
      bench_ok(run, open_trial(&million, (myr_jobs){0}, &large, &error), &error))
    compare_sizes(run, &small, &large);
  close_trial(&small);
  close_trial(&large);
  myr_terrain_destroy(map);
}

const benchmark horde_benchmark = {"horde",
                                   "The horde sample: 100,000 on one field, for 600 ticks after "
                                   "300. Memory is all that the world\n"
                                   "reserves, less what stays without them.\n" WORKLOAD_METHOD,
                                   run_horde};

const benchmark march_benchmark = {"march",
                                   "100,000 on one field across the Moving AI map Berlin_0_1024, "
                                   "which is edited twice a tick, for\n"
                                   "600 ticks after 300.\n" WORKLOAD_METHOD,
                                   run_march};

const benchmark million_benchmark = {
    "million",
    "The march with a million members on ten times the area of that map, by turns with 100,000.\n"
    "The better of two rounds of 256 ticks.",
    run_million};
