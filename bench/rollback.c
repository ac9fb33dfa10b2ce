/* Going back, and watching. Each pair of figures comes from the same ticks of one world, run both
 * ways by turns, and the median of the rounds sets the machine's noise aside. */
#include "bench/bench.h"
#include "bench/town.h"

#include <stdlib.h>

enum {
  WARM_UP = 300,
  ROLLED_BACK = 8,
  ROLLBACK_ROUNDS = 301,
  TRACED_TICKS = 24,
  TRACE_ROUNDS = 201
};

static bool set_up(bench_run *run, uint32_t members, town *t, myr_snapshot **snapshot) {
  myr_error error = {.message = "out of memory"};
  if (!bench_ok(run, make_town(members, t, &error), &error))
    return false;
  for (uint32_t tick = 0; tick < WARM_UP; tick++)
    myr_world_step(t->world, 1.0 / 60);
  return bench_ok(run, myr_snapshot_create(t->world, snapshot), myr_world_error(t->world));
}

/* Either snapshot may be NULL. */
static double time_ticks(myr_world *world, uint32_t ticks, myr_snapshot *from,
                         myr_snapshot *after_each) {
  double start = myr_cpu_seconds(NULL);
  if (from)
    myr_snapshot_restore(from);
  while (ticks--) {
    myr_world_step(world, 1.0 / 60);
    if (after_each)
      myr_snapshot_take(after_each);
  }
  return myr_cpu_seconds(NULL) - start;
}

static void measure_rollback(bench_run *run, myr_world *world, myr_snapshot *snapshot,
                             myr_snapshot *latest) {
  static double plain[ROLLBACK_ROUNDS], again[ROLLBACK_ROUNDS], kept[ROLLBACK_ROUNDS];
  bool repeats = true;
  for (uint32_t round = 0; round < ROLLBACK_ROUNDS; round++) {
    myr_snapshot_take(snapshot);
    plain[round] = time_ticks(world, ROLLED_BACK, NULL, NULL) / ROLLED_BACK;
    uint64_t hash = myr_world_hash(world);
    again[round] = time_ticks(world, ROLLED_BACK, snapshot, NULL) / plain[round];
    kept[round] = time_ticks(world, ROLLED_BACK, snapshot, latest) / plain[round];
    repeats &= myr_world_hash(world) == hash;
  }
  report_figure(run, "a plain tick", median_of(plain, ROLLBACK_ROUNDS) * 1e3, "ms");
  report_check(run, "every rerun gave the same hash", repeats);
  report_ratio(run, "restoring and rerunning 8 ticks, against one",
               median_of(again, ROLLBACK_ROUNDS), false, 12);
  report_figure(run, "the same, with a snapshot after each of the 8",
                median_of(kept, ROLLBACK_ROUNDS), "times");
}

static void measure_saves(bench_run *run, myr_world *world) {
  enum { ROUNDS = 21 };
  double saving[ROUNDS], loading[ROUNDS];
  size_t size;
  myr_world_save(world, NULL, 0, &size);
  void *bytes = malloc(size);
  bool done = true;
  for (uint32_t round = 0; round < ROUNDS; round++) {
    double start = myr_cpu_seconds(NULL);
    done &= myr_world_save(world, bytes, size, &(size_t){0}) == MYR_OK;
    saving[round] = myr_cpu_seconds(NULL) - start;
    done &= myr_world_load(world, bytes, size, MYR_LOAD_EXACT) == MYR_OK;
    loading[round] = myr_cpu_seconds(NULL) - start - saving[round];
  }
  free(bytes);
  report_check(run, "the saved game loaded", done);
  report_figure(run, "a saved game", (double)size / 1024, "KiB");
  report_figure(run, "saving it", median_of(saving, ROUNDS) * 1e3, "ms");
  report_figure(run, "loading it", median_of(loading, ROUNDS) * 1e3, "ms");
}

static void run_rollback(bench_run *run) {
  town t;
  myr_snapshot *snapshot = NULL, *latest = NULL;
  if (set_up(run, 2000, &t, &snapshot) &&
      bench_ok(run, myr_snapshot_create(t.world, &latest), myr_world_error(t.world))) {
    measure_rollback(run, t.world, snapshot, latest);
    measure_saves(run, t.world);
  }
  myr_snapshot_destroy(snapshot);
  myr_snapshot_destroy(latest);
  myr_world_destroy(t.world);
}

static void measure_trace(bench_run *run, const town *t, myr_snapshot *snapshot) {
  static double plain[TRACE_ROUNDS], added[TRACE_ROUNDS];
  bool is_sound = true;
  for (uint32_t round = 0; round < TRACE_ROUNDS; round++) {
    double seconds[2];
    uint64_t hashes[2];
    myr_snapshot_take(snapshot);
    for (uint32_t turn = 0; turn < 2; turn++) {
      uint32_t traces = (turn + round) % 2;
      myr_snapshot_restore(snapshot);
      myr_world_watch(t->world, traces ? myr_population_subject(t->world, t->crowd, round * 37)
                                       : (myr_subject){0});
      seconds[traces] = time_ticks(t->world, TRACED_TICKS, NULL, NULL);
      hashes[traces] = myr_world_hash(t->world);
      is_sound &= (myr_world_trace(t->world)->decisions > 0) == traces;
    }
    is_sound &= hashes[0] == hashes[1];
    plain[round] = seconds[0] / TRACED_TICKS;
    added[round] = seconds[1] / seconds[0];
  }
  report_figure(run, "a plain tick", median_of(plain, TRACE_ROUNDS) * 1e3, "ms");
  report_check(run, "it was traced, and no hash changed", is_sound);
  report_ratio(run, "with one member traced, against none", median_of(added, TRACE_ROUNDS), false,
               1.02);
}

static void run_trace(bench_run *run) {
  town t;
  myr_snapshot *snapshot = NULL;
  if (set_up(run, 10000, &t, &snapshot))
    measure_trace(run, &t, snapshot);
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(t.world);
}

const benchmark rollback_benchmark = {"rollback",
                                      "2,000 members in the population benchmark's town run 8 "
                                      "ticks, are restored, and run them again.\n"
                                      "CPU time; the median of 301 rounds.",
                                      run_rollback};

const benchmark trace_benchmark = {
    "trace",
    "10,000 members in the population benchmark's town run the same 24 ticks with one of them "
    "traced\n"
    "and with none, in alternating order. CPU time; the median of 201 rounds.",
    run_trace};
