/* 3D levels. */
#include "base/maths.h"
#include "bench/bench.h"
#include "bench/recast_peer.h"
#include "cli/bake/mesh.h"

#include <string.h>
#include <unistd.h>

enum { BAKE_ROUNDS = 7 };

/* A sheet from `corner` along two sides. It faces the way of a x b. */
static void add_sheet(mesh *m, myr_vec3 corner, myr_vec3 a, myr_vec3 b) {
  uint32_t first = (uint32_t)(m->vertices.size / sizeof corner);
  const uint32_t indices[] = {first, first + 1, first + 2, first + 2, first + 1, first + 3};
  for (uint32_t i = 0; i < 4; i++) {
    float u = (float)(i & 1), v = (float)(i >> 1);
    myr_vec3 p = {corner.x + a.x * u + b.x * v, corner.y + a.y * u + b.y * v,
                  corner.z + a.z * u + b.z * v};
    myr_buffer_add(&m->vertices, &p, sizeof p);
  }
  myr_buffer_add(&m->indices, indices, sizeof indices);
}

/* A car park 96 m square, of three decks that are joined by ramps, with a wall in each bay. */
static mesh make_decks(void) {
  enum { DECKS = 3, BAYS = 12 };
  const float bay = 8, storey = 4;
  mesh m = {myr_buffer_make(NULL), myr_buffer_make(NULL), myr_buffer_make(NULL)};
  for (uint32_t i = 0; i < DECKS * BAYS * BAYS; i++) {
    uint32_t x = i % BAYS, z = i / BAYS % BAYS, deck = i / (BAYS * BAYS);
    myr_vec3 corner = {(float)x * bay, (float)deck * storey, (float)z * bay};
    bool is_ramp = deck && x % 4 == deck && z % 4 == 1;
    float rise = is_ramp ? storey : 0;
    add_sheet(&m, (myr_vec3){corner.x, corner.y - rise, corner.z}, (myr_vec3){0, rise, bay},
              (myr_vec3){bay, 0, 0});
    if (!is_ramp)
      add_sheet(&m, (myr_vec3){corner.x + 2, corner.y, corner.z + 3}, (myr_vec3){4, 0, 1},
                (myr_vec3){0, 2.5F, 0});
  }
  return m;
}

static void report_baking(bench_run *run, const char *level, const char *what, double value,
                          const char *unit) {
  char name[96];
  snprintf(name, sizeof name, "%s: %s", level, what);
  if (unit)
    report_figure(run, name, value, unit);
  else
    report_ratio(run, name, value, false, 1);
}

static void bake_beside_recast(bench_run *run, const char *name, const myr_bake_def *def) {
  recast_peer_fn *recast;
  void *address = find_in_peer("time_recast");
  memcpy((void *)&recast, &address, sizeof address);
  double own = INFINITY, peer = INFINITY, peer_area = 0;
  myr_level_info info;
  for (int round = 0; round < BAKE_ROUNDS; round++) {
    myr_level *level;
    myr_error error;
    double start = myr_cpu_seconds(NULL);
    if (!bench_ok(run, myr_level_bake(def, &level, &error), &error))
      return;
    own = fmin(own, myr_cpu_seconds(NULL) - start);
    myr_status status = round ? MYR_OK : myr_level_inspect(level, &info, sizeof info, &error);
    myr_level_destroy(level);
    if (!bench_ok(run, status, &error))
      return;
    peer = recast ? fmin(peer, recast(def, &peer_area)) : -1;
  }
  report_baking(run, name, "Myriad bakes", own * 1e3, "ms");
  report_baking(run, name, "Myriad finds walkable", info.walkable_area, "square metres");
  if (peer < 0) {
    report_skipped(run, "Recast",
                   "it needs a build from source, with it installed (Debian: librecast-dev)");
    return;
  }
  report_baking(run, name, "Recast bakes", peer * 1e3, "ms");
  report_baking(run, name, "Recast finds walkable", peer_area, "square metres");
  report_baking(run, name, "Myriad's time over Recast's", own / peer, NULL);
}

static void bake_public_level(bench_run *run, const char *name, myr_bake_def def) {
  char path[4096];
  mesh m;
  myr_error error;
  snprintf(path, sizeof path, "%s/levels/%s", run->data ? run->data : "../shared/data", name);
  if (access(path, R_OK) != 0) {
    report_skipped(run, name, "the level is not part of Myriad: give its folder with --data");
    return;
  }
  if (bench_ok(run, read_mesh(path, NULL, &m, &error), &error)) {
    lend_mesh(&m, &def);
    bake_beside_recast(run, name, &def);
  }
  free_mesh(&m);
}

static void measure_baking(bench_run *run) {
  static const char *const names[] = {"nav_test.obj", "dungeon.obj", "undulating.obj",
                                      "tower-big.glb", "bridges.glb"};
  myr_bake_def def;
  myr_bake_def_init(&def, sizeof def);
  def.cell_size = 0.2F;
  def.step_height = 0.9F;
  mesh decks = make_decks();
  lend_mesh(&decks, &def);
  bake_beside_recast(run, "generated decks", &def);
  free_mesh(&decks);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    bake_public_level(run, names[i], def);
  def.cell_size = 0.125F;
  def.is_navmesh = true;
  bake_public_level(run, "iron_harvest.obj", def);
}

static void run_levels(bench_run *run) {
  measure_baking(run);
}

const benchmark level_benchmark = {
    "level",
    "Baking in cells of 0.2 m, or 0.125 m for the navmesh, on one thread: the quickest of 7 turns\n"
    "each. Recast goes only as far as its compact heightfield, with no regions or polygons.",
    run_levels};
