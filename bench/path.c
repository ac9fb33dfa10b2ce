/* Every scenario of one map, by Myriad and by libtcod. */
#include "base/error.h"
#include "bench/bench.h"
#include "bench/peers/libtcod.h"
#include "cli/path/scenarios.h"

#include <math.h>
#include <stdlib.h>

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

/* Likewise. */
static double time_myriad(const path_problems *problems, bool smooth, size_t first, size_t step,
                          size_t *right) {
  double start = myr_cpu_seconds(NULL);
  for (size_t i = first; i < problems->count; i += step) {
    const scenario *s = &problems->scenarios[i];
    myr_vec3 corners[MAX_CORNERS];
    uint32_t count;
    *right += solve_scenario(problems, s) == MYR_OK &&
              fabs(myr_pathfinder_grid_length(problems->finder) - s->length) <= 0.006;
    if (smooth)
      myr_pathfinder_points(problems->finder, problems->terrain, corners, MAX_CORNERS, &count);
  }
  return (myr_cpu_seconds(NULL) - start) / (double)problems->count;
}

/* The same map, with ground that costs a trifle more than 1. No jump can pass that, so a search
 * goes a cell at a time, and its whole-number costs are the same as before. */
static myr_status copy_without_jumps(const myr_terrain *from, myr_terrain **copy,
                                     myr_error *error) {
  myr_material_def materials[] = {*myr_terrain_material(from, MYR_GROUND),
                                  *myr_terrain_material(from, MYR_WALL)};
  myr_terrain_def def;
  myr_terrain_def_init(&def, sizeof def);
  def.width = myr_terrain_width(from);
  def.depth = myr_terrain_depth(from);
  def.materials = materials;
  def.material_count = COUNT_OF(materials);
  materials[MYR_GROUND].cost = 1.00001F;
  uint8_t *cells = malloc((size_t)def.width * def.depth);
  if (!cells)
    return myr_fail_memory(error, "a map");
  for (uint32_t i = 0; i < def.width * def.depth; i++)
    cells[i] = (uint8_t)myr_terrain_cell(from, (int32_t)(i % def.width), (int32_t)(i / def.width));
  def.cells = cells;
  myr_status status = myr_terrain_create(&def, copy, error);
  free(cells);
  return status;
}

static void measure(bench_run *run, const path_problems *problems,
                    const path_problems *without_jumps) {
  libtcod tcod = {0};
  void *map = open_libtcod(&tcod, problems->terrain);
  void *path = map ? tcod.path_new_using_map(map, 1.41421356F) : NULL;
  double jumps = 0, smoothed = 0, plain = 0, peer = 0;
  size_t right = 0, found = 0;
  progress bar = start_progress("rounds", ROUNDS);
  for (size_t round = 0; round < ROUNDS; round++) {
    jumps += time_myriad(problems, false, 0, 1, &right) / ROUNDS;
    smoothed += time_myriad(problems, true, 0, 1, &right) / ROUNDS;
    plain += time_myriad(without_jumps, false, round, ROUNDS, &right);
    peer += path ? time_libtcod(&tcod, path, problems, round, ROUNDS, &found) : 0;
    show_progress(&bar, round + 1);
  }
  end_progress(&bar);
  report_check(run, "every length is the published one",
               right == problems->count * (ROUNDS * 2 + 1));
  report_figure(run, "Myriad's jump points", jumps * 1e6, "us a query");
  report_figure(run, "those, and pulling the path straight", smoothed * 1e6, "us a query");
  report_figure(run, "Myriad's plain A*, as where costs differ", plain * 1e6, "us a query");
  if (!path) {
    report_skipped(run, "libtcod's plain A*", NO_LIBTCOD);
    return;
  }
  report_check(run, "libtcod found every path", found == problems->count);
  report_figure(run, "libtcod's plain A*", peer * 1e6, "us a query");
  report_figure(run, "plain A*: Myriad's speed against libtcod's", peer / plain, "times");
  report_ratio(run, "jump points' speed against libtcod's plain A*", peer / jumps, true, 200);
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
  myr_status status = open_path_problems(map, scenarios, &problems, &error);
  path_problems without_jumps = problems;
  without_jumps.terrain = NULL;
  if (status == MYR_OK)
    status = copy_without_jumps(problems.terrain, &without_jumps.terrain, &error);
  if (status != MYR_OK)
    run->status = report_error(&error);
  else if (problems.count)
    measure(run, &problems, &without_jumps);
  myr_terrain_destroy(without_jumps.terrain);
  close_path_problems(&problems);
}

const benchmark path_benchmark = {
    "path",
    "Every scenario of the Moving AI map AR0011SR. Mean CPU time: five passes by jump points,\n"
    "taking turns with one by each plain A*. Setting up the map is left out for all.",
    run_path};
