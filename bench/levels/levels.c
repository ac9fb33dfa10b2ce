/* The benchmark of 3D levels and large maps. */
#include "bench/levels/levels.h"

#include <unistd.h>

myr_bake_def public_bake_def(void) {
  myr_bake_def def;
  myr_bake_def_init(&def, sizeof def);
  def.cell_size = 0.2F;
  def.step_height = 0.9F;
  return def;
}

const char *find_public_level(bench_run *run, const char *name, const char *ending) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/levels/%s%s", run->data ? run->data : "../shared/data", name,
           ending);
  if (access(path, R_OK) == 0)
    return path;
  report_skipped(run, name, "the level is not part of Myriad: give its folder with --data");
  return NULL;
}

void report_no_peer(bench_run *run, const char *peer) {
  report_skipped(run, peer,
                 "it needs a build from source, with it installed (Debian: librecast-dev)");
}

static void run_levels(bench_run *run) {
  measure_floors(run);
  measure_beside_detour(run);
  measure_baking(run);
  measure_vast_map(run);
}

const benchmark level_benchmark = {
    "level",
    "All on one thread. 100,000 follow a field with contacts on three decks 240 m square, and\n"
    "on the same decks side by side on a flat map, in cells of 0.25 m; the two take turns. The\n"
    "public levels have cells of 0.2 m, or 0.125 m for the navmesh. On the dungeon 2,000 walk\n"
    "to one goal for 10 s, from the same starts in both crowds, and both plan their routes on\n"
    "the clock. Progress is how much nearer the goal they get, along the shortest way. Paths\n"
    "are the listed pairs that are joined, from positions to corners. Baking takes the\n"
    "quickest of 7 turns, and Recast goes only as far as its compact heightfield.",
    run_levels};
