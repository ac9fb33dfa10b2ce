/* Every scenario of one map, by Myriad and by libtcod. */
#include "bench/bench.h"
#include "bench/peers/libtcod.h"
#include "cli/path/scenarios.h"

#include <math.h>

enum { ROUNDS = 5, MAX_CORNERS = 256 };

/* What scenarios `first`, `first` + `step` and so on add to the mean time of a query. */
static double time_libtcod(const libtcod *tcod, void *path, const path_problems *problems,
                           size_t first, size_t step, size_t *found) {
  double start = myr_cpu_seconds(NULL);
  for (size_t i = first; i < problems->count; i += step) {
    const scenario *s = &problems->scenarios[i];
    *found += tcod->path_compute(path, s->start_x, s->start_z, s->goal_x, s->goal_z);
  }
  return (myr_cpu_seconds(NULL) - start) / (double)problems->count;
}

static double time_myriad(const path_problems *problems, bool smooth, size_t *right) {
  double start = myr_cpu_seconds(NULL);
  *right = 0;
  for (const scenario *s = problems->scenarios; s < problems->scenarios + problems->count; s++) {
    myr_vec3 corners[MAX_CORNERS];
    uint32_t count;
    *right += solve_scenario(problems, s) == MYR_OK &&
              fabs(myr_pathfinder_grid_length(problems->finder) - s->length) <= 0.006;
    if (smooth)
      myr_pathfinder_points(problems->finder, problems->terrain, corners, MAX_CORNERS, &count);
  }
  return (myr_cpu_seconds(NULL) - start) / (double)problems->count;
}

static void measure(bench_run *run, const path_problems *problems) {
  libtcod tcod = {0};
  void *map = open_libtcod(&tcod, problems->terrain);
  void *path = map ? tcod.path_new_using_map(map, 1.41421356F) : NULL;
  double search = 0, smoothed = 0, peer = 0;
  size_t right = 0, found = 0;
  progress bar = start_progress("rounds", ROUNDS);
  for (size_t round = 0; round < ROUNDS; round++) {
    search += time_myriad(problems, false, &right) / ROUNDS;
    smoothed += time_myriad(problems, true, &right) / ROUNDS;
    peer += path ? time_libtcod(&tcod, path, problems, round, ROUNDS, &found) : 0;
    show_progress(&bar, round + 1);
  }
  end_progress(&bar);
  report_check(run, "every length is the published one", right == problems->count);
  report_figure(run, "Myriad", search * 1e6, "us a query");
  report_figure(run, "Myriad, and pulling the path straight", smoothed * 1e6, "us a query");
  if (!path) {
    report_skipped(run, "libtcod A*", NO_LIBTCOD);
    return;
  }
  report_check(run, "libtcod found every path", found == problems->count);
  report_figure(run, "libtcod A*", peer * 1e6, "us a query");
  report_ratio(run, "Myriad's speed against libtcod's", peer / search, true, 200);
  tcod.path_delete(path);
  tcod.map_delete(map);
}

static void run_path(bench_run *run) {
  char scenarios[4200];
  const char *map = find_public_map(run, "AR0011SR");
  if (!map)
    return;
  snprintf(scenarios, sizeof scenarios, "%s.scen", map);
  myr_error error;
  path_problems problems;
  if (open_path_problems(map, scenarios, &problems, &error) != MYR_OK)
    run->status = report_error(&error);
  else if (problems.count)
    measure(run, &problems);
  close_path_problems(&problems);
}

const benchmark path_benchmark = {
    "path",
    "Every scenario of the Moving AI map AR0011SR. Mean CPU time: five passes by Myriad, taking\n"
    "turns with one by libtcod. Setting up the map is left out for both.",
    run_path};
