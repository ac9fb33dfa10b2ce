/* Every scenario of one map, by Myriad and by libtcod. */
#include "bench/bench.h"
#include "cli/scenarios.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 5, MAX_CORNERS = 256 };

/* libtcod is loaded only here and only if it is installed, because linking it would bring SDL into
 * every run of the command. */
typedef struct libtcod {
  void *library;
  void *(*map_new)(int width, int height);
  void (*map_set_properties)(void *map, int x, int y, bool transparent, bool walkable);
  void (*map_delete)(void *map);
  void *(*path_new_using_map)(void *map, float diagonal_cost);
  bool (*path_compute)(void *path, int from_x, int from_y, int to_x, int to_y);
  void (*path_delete)(void *path);
} libtcod;

static bool find_function(void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return address != NULL;
}

#define FIND(tcod, name) find_function((tcod)->library, "TCOD_" #name, (void *)&(tcod)->name)

static bool load_libtcod(libtcod *tcod) {
  static const char *const names[] = {"libtcod.so.1", "libtcod.so", "libtcod.dylib"};
  for (size_t i = 0; i < COUNT_OF(names) && !tcod->library; i++)
    tcod->library = dlopen(names[i], RTLD_NOW);
  return tcod->library && FIND(tcod, map_new) && FIND(tcod, map_set_properties) &&
         FIND(tcod, map_delete) && FIND(tcod, path_new_using_map) && FIND(tcod, path_compute) &&
         FIND(tcod, path_delete);
}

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

static void *copy_map(const libtcod *tcod, const myr_terrain *terrain) {
  int width = (int)myr_terrain_width(terrain), depth = (int)myr_terrain_depth(terrain);
  void *map = tcod->map_new(width, depth);
  for (int y = 0; y < depth; y++)
    for (int x = 0; x < width; x++)
      tcod->map_set_properties(map, x, y, true, myr_terrain_cell(terrain, x, y) == MYR_GROUND);
  return map;
}

static void measure(bench_run *run, const path_problems *problems) {
  libtcod tcod = {0};
  void *map = load_libtcod(&tcod) ? copy_map(&tcod, problems->terrain) : NULL;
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
    report_skipped(run, "libtcod A*", "libtcod is not installed (Debian: libtcod-dev)");
    return;
  }
  report_check(run, "libtcod found every path", found == problems->count);
  report_figure(run, "libtcod A*", peer * 1e6, "us a query");
  report_ratio(run, "Myriad's speed against libtcod's", peer / search, true, 200);
  tcod.path_delete(path);
  tcod.map_delete(map);
}

static void run_path(bench_run *run) {
  char map[4096], scenarios[4200];
  snprintf(map, sizeof map, "%s/movingai/AR0011SR.map", run->data ? run->data : "../shared/data");
  snprintf(scenarios, sizeof scenarios, "%s.scen", map);
  if (!run->data && access(map, R_OK) != 0) {
    report_skipped(run, "paths", "the map is not part of Myriad: give its folder with --data");
    return;
  }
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
