/* Paths and a crowd on public levels, beside Detour. */
#include "base/error.h"
#include "base/maths.h"
#include "bench/crowds/overlaps.h"
#include "bench/levels/levels.h"
#include "bench/peers/navmesh_peer.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PAIRS = 2000, CROWD = 2000, CROWD_TICKS = 600, ROUNDS = 9 };
#define RADIUS 0.3F
#define SPEED 1.4F

typedef struct public_level {
  const char *name;
  mesh triangles;
  myr_bake_def def;
  myr_terrain *terrain;
  int count;
  myr_vec3 from[MOST_PAIRS], to[MOST_PAIRS];
} public_level;

/* Those that are joined. */
static void read_pairs(FILE *file, public_level *level) {
  char line[256];
  while (level->count < MOST_PAIRS && fgets(line, sizeof line, file)) {
    float n[7] = {0};
    char *at = line;
    for (size_t i = 0; i < COUNT_OF(n) && at; i++, at = strchr(at, ','))
      n[i] = strtof(at + (i > 0), &at);
    level->from[level->count] = (myr_vec3){n[0], n[1], n[2]};
    level->to[level->count] = (myr_vec3){n[3], n[4], n[5]};
    level->count += n[6] > 0;
  }
}

static myr_status open_level(const char *path, public_level *level, myr_error *error) {
  myr_level *baked;
  MYR_TRY(read_mesh(path, NULL, &level->triangles, error));
  lend_mesh(&level->triangles, &level->def);
  MYR_TRY(myr_level_bake(&level->def, &baked, error));
  myr_status status = myr_terrain_create(
      &(myr_terrain_def){sizeof(myr_terrain_def), .level = baked}, &level->terrain, error);
  myr_level_destroy(baked);
  return status == MYR_OK ? myr_terrain_add_body(level->terrain, RADIUS, error) : status;
}

static double time_peer(const char *function, const navmesh_work *work) {
  navmesh_peer_fn *peer;
  void *address = find_in_peer(function);
  memcpy((void *)&peer, &address, sizeof address);
  return peer ? peer(work) : -1;
}

static double find_path(myr_pathfinder *finder, const myr_terrain *terrain, myr_vec3 from,
                        myr_vec3 to) {
  myr_vec3 corners[1024];
  uint32_t count;
  double metres = 0;
  myr_pathfinder_begin(
      finder, terrain,
      &(myr_path_query){sizeof(myr_path_query), from, to, RADIUS, 0, FLT_MAX, 0, 0}, NULL);
  myr_pathfinder_advance(finder, terrain, &(uint32_t){MYR_UNLIMITED});
  myr_pathfinder_points(finder, terrain, corners, COUNT_OF(corners), &count);
  for (uint32_t i = 0; i < count; from = corners[i++])
    metres += myr_distance(myr_flat(from), myr_flat(corners[i]));
  return metres;
}

static void compare_paths(bench_run *run, const public_level *level) {
  myr_pathfinder_def def;
  myr_pathfinder *finder;
  myr_error error;
  double own = INFINITY, metres = 0, peer_metres = 0;
  myr_pathfinder_def_init(&def, sizeof def);
  if (!bench_ok(run, myr_pathfinder_create(&def, &finder, &error), &error))
    return;
  for (int round = 0; round < ROUNDS; round++) {
    double start = myr_cpu_seconds(NULL);
    metres = 0;
    for (int i = 0; i < level->count; i++)
      metres += find_path(finder, level->terrain, level->from[i], level->to[i]);
    own = fmin(own, myr_cpu_seconds(NULL) - start);
  }
  myr_pathfinder_destroy(finder);
  report_figure(run, row_name(level->name, "Myriad finds a path"), own / level->count * 1e6, "us");
  double peer = time_peer("time_detour_paths", &(navmesh_work){.mesh = &level->def,
                                                               RADIUS,
                                                               level->count,
                                                               level->from,
                                                               level->to,
                                                               .metres = &peer_metres});
  if (peer < 0) {
    report_no_peer(run, "Detour");
    return;
  }
  report_figure(run, row_name(level->name, "Detour finds a path"), peer / level->count * 1e6, "us");
  report_ratio(run, row_name(level->name, "a path's time over Detour's"), own / peer, false, 2);
  report_ratio(run, row_name(level->name, "a path's length over Detour's"), metres / peer_metres,
               false, 1.05);
}

static void find_members(myr_world *world, myr_vec3 *places) {
  const myr_members *m = myr_population_members(world, myr_world_find_population(world, "horde"));
  for (uint32_t row = 0; row < m->count; row++)
    places[row] = (myr_vec3){m->x[row], m->y[row], m->z[row]};
}

/* Gives the CPU seconds, with the building of the field, and writes where they started and ended.
 */
static double time_crowd(myr_world *world, myr_vec3 *starts, crowd_watch *watch) {
  myr_population_id horde = myr_world_find_population(world, "horde");
  double seconds = 0;
  for (int tick = 0; tick < CROWD_TICKS; tick++) {
    double start = myr_cpu_seconds(NULL);
    myr_world_step(world, 1.0 / 60);
    seconds += myr_cpu_seconds(NULL) - start;
    find_members(world, watch->places);
    watch->look(watch, tick);
  }
  for (uint32_t slot = 0; slot < CROWD; slot++) {
    myr_member_info info = {0};
    myr_member_inspect(world, myr_population_subject(world, horde, slot), &info, sizeof info);
    starts[slot] = info.home;
    watch->places[slot] = info.position;
  }
  return seconds;
}

/* By how much the shortest way to the goal has shrunk, on average. The same paths measure both
 * crowds, and an agent that they cannot start from is left out. */
static void report_progress(bench_run *run, const char *title, const public_level *level,
                            const myr_vec3 *starts, const myr_vec3 *ends) {
  myr_pathfinder_def def;
  myr_pathfinder *finder;
  myr_error error;
  double metres = 0, counted = 0;
  myr_pathfinder_def_init(&def, sizeof def);
  if (!bench_ok(run, myr_pathfinder_create(&def, &finder, &error), &error))
    return;
  for (int i = 0; i < CROWD; i++) {
    double before = find_path(finder, level->terrain, starts[i], level->to[0]),
           after = find_path(finder, level->terrain, ends[i], level->to[0]);
    metres += before > 0 && after > 0 ? before - after : 0;
    counted += before > 0 && after > 0;
  }
  myr_pathfinder_destroy(finder);
  report_figure(run, row_name(title, "mean progress"), metres / counted, "m");
  report_figure(run, row_name(title, "that is measured for"), counted, "agents");
}

static void report_crowd(bench_run *run, const char *title, double seconds,
                         const public_level *level, const myr_vec3 *starts, const overlaps *seen) {
  report_figure(run, row_name(title, "a tick"), seconds / CROWD_TICKS * 1e3, "ms");
  report_progress(run, title, level, starts, seen->watch.places);
  report_overlaps(run, title, seen);
}

static void compare_crowds(bench_run *run, const public_level *level, bool anticipates) {
  static myr_vec3 starts[CROWD], goals[CROWD], places[CROWD];
  myr_population_def def = horde_def(CROWD, level->to[0]);
  myr_world *world = NULL;
  myr_error error;
  overlaps own_overlaps = watch_overlaps(places, CROWD, RADIUS, 1.0F / 60),
           peer_overlaps = own_overlaps;
  def.avoidance = anticipates ? MYR_AVOID_ANTICIPATE : MYR_AVOID_CONTACT;
  bool is_made = bench_ok(run, make_horde(level->terrain, def, &world, &error), &error);
  double own = is_made ? time_crowd(world, starts, &own_overlaps.watch) : 0;
  myr_world_destroy(world);
  if (!is_made)
    return;
  for (uint32_t i = 0; i < CROWD; i++)
    goals[i] = def.goal;
  report_crowd(run, anticipates ? "dungeon, Myriad avoiding" : "dungeon, Myriad", own, level,
               starts, &own_overlaps);
  double peer =
      time_peer("time_detour_crowd_on_level",
                &(navmesh_work){&level->def, RADIUS, CROWD, starts, goals, SPEED, 1.0F / 60,
                                CROWD_TICKS, anticipates, .watch = &peer_overlaps.watch});
  if (peer < 0) {
    report_no_peer(run, "DetourCrowd");
    return;
  }
  report_crowd(run, anticipates ? "dungeon, DetourCrowd avoiding" : "dungeon, DetourCrowd", peer,
               level, starts, &peer_overlaps);
  report_ratio(run,
               row_name(anticipates ? "dungeon, avoiding" : "dungeon", "speed over DetourCrowd's"),
               peer / own, true, 20);
}

static void measure_level(bench_run *run, const char *name, bool has_crowd) {
  static public_level level;
  myr_error error;
  level = (public_level){.name = name, .def = public_bake_def()};
  const char *path = find_public_level(run, name, ".pairs.csv");
  FILE *file = path ? fopen(path, "r") : NULL;
  if (!file)
    return;
  read_pairs(file, &level);
  fclose(file);
  path = find_public_level(run, name, ".obj");
  if (path && bench_ok(run, open_level(path, &level, &error), &error)) {
    for (int anticipates = 0; has_crowd && anticipates < 2; anticipates++)
      compare_crowds(run, &level, anticipates);
    compare_paths(run, &level);
  }
  myr_terrain_destroy(level.terrain);
  free_mesh(&level.triangles);
}

void measure_beside_detour(bench_run *run) {
  measure_level(run, "dungeon", true);
  measure_level(run, "nav_test", false);
  measure_level(run, "undulating", false);
}
