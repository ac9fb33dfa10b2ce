/* Whole ticks of scenes like a game's, with default settings. They are in samples/speed. */
#include "bench/ticks/trial.h"

#include <math.h>

enum { TICKS = 600, SET_UP = 15 /* the spawn, and one think interval with its jitter */ };

static bool are_strolling(myr_world *world) {
  return count_moving(world, "citizens") > 50000;
}

static bool are_fighting(myr_world *world) {
  const myr_stats *stats = myr_world_stats(world);
  return stats->total_work[MYR_WORK_RAYS] > stats->total_work[MYR_WORK_PERCEPTION] / 4 &&
         stats->worst_observation_age == 0;
}

/* Nobody is still at home waiting for a route. A few are always between two walks. */
static bool are_under_way(myr_world *world) {
  myr_population_id travellers = myr_world_find_population(world, "travellers");
  uint32_t count = myr_population_members(world, travellers)->count, under_way = 0;
  for (uint32_t slot = 0; slot < count; slot++) {
    myr_member_info info;
    if (myr_member_inspect(world, myr_population_subject(world, travellers, slot), &info,
                           sizeof info) != MYR_OK)
      return false;
    under_way += info.walk != MYR_WALK_WAITING ||
                 hypotf(info.position.x - info.home.x, info.position.z - info.home.z) > 1;
  }
  return under_way == count && count_moving(world, "travellers") >= count * 0.98;
}

static void report_in_berlin(bench_run *run, workload w) {
  w.map_path = find_public_map(run, "Berlin_0_1024");
  if (w.map_path)
    report_workload(run, &w);
}

static void run_citizens(bench_run *run) {
  report_in_berlin(run, (workload){.title = "citizens",
                                   .scene = "samples/speed/citizens.scene.json",
                                   .members = 100000,
                                   .ticks = TICKS,
                                   .set_up = SET_UP,
                                   .target = 5,
                                   .is_at_work = are_strolling,
                                   .checked_tick = TICKS / 2,
                                   .claim = "most are walking, and none is late"});
}

static void run_armies(bench_run *run) {
  report_workload(run, &(workload){.title = "armies",
                                   .scene = "samples/speed/armies.scene.json",
                                   .members = 40000,
                                   .ticks = TICKS,
                                   .set_up = SET_UP,
                                   .target = 7,
                                   .is_at_work = are_fighting,
                                   .checked_tick = TICKS,
                                   .claim = "they see each other, and none is late"});
}

static void run_travellers(bench_run *run) {
  report_in_berlin(run, (workload){.title = "travellers",
                                   .scene = "samples/speed/travellers.scene.json",
                                   .members = 10000,
                                   .ticks = TICKS,
                                   .set_up = SET_UP,
                                   .p99_target = 150000,
                                   .is_at_work = are_under_way,
                                   .checked_tick = 300,
                                   .claim = "all are under way within 5 s"});
}

const benchmark citizens_benchmark = {
    "citizens",
    "100,000 with a utility brain, timers and short routes, who avoid one another ahead of time "
    "on\n"
    "the Moving AI map Berlin_0_1024, for 600 ticks.\n" WORKLOAD_METHOD,
    run_citizens};

const benchmark armies_benchmark = {"armies",
                                    "Two armies of 20,000 that see each other at 30 m meet on open "
                                    "ground, for 600 ticks.\n" WORKLOAD_METHOD,
                                    run_armies};

const benchmark travellers_benchmark = {"travellers",
                                        "10,000 cross the Moving AI map Berlin_0_1024 on routes of "
                                        "their own, for 600 ticks.\n" WORKLOAD_METHOD,
                                        run_travellers};
