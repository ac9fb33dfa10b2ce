/* Baking, beside Recast. */
#include "base/maths.h"
#include "bench/levels/levels.h"
#include "bench/peers/recast_peer.h"

#include <string.h>

enum { BAKE_ROUNDS = 7 };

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
  report_figure(run, row_name(name, "Myriad bakes"), own * 1e3, "ms");
  report_figure(run, row_name(name, "Myriad finds walkable"), info.walkable_area, "square metres");
  if (peer < 0) {
    report_no_peer(run, "Recast");
    return;
  }
  report_figure(run, row_name(name, "Recast bakes"), peer * 1e3, "ms");
  report_figure(run, row_name(name, "Recast finds walkable"), peer_area, "square metres");
  report_ratio(run, row_name(name, "Myriad's time over Recast's"), own / peer, false, 1);
}

static void bake_public_level(bench_run *run, const char *name, myr_bake_def def) {
  const char *path = find_public_level(run, name, "");
  mesh m;
  myr_error error;
  if (!path)
    return;
  if (bench_ok(run, read_mesh(path, NULL, &m, &error), &error)) {
    lend_mesh(&m, &def);
    bake_beside_recast(run, name, &def);
  }
  free_mesh(&m);
}

void measure_baking(bench_run *run) {
  static const char *const names[] = {"nav_test.obj", "dungeon.obj", "undulating.obj",
                                      "tower-big.glb", "bridges.glb"};
  myr_bake_def def = public_bake_def();
  mesh decks = make_decks(12);
  lend_mesh(&decks, &def);
  bake_beside_recast(run, "generated decks", &def);
  free_mesh(&decks);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    bake_public_level(run, names[i], def);
  def.cell_size = 0.125F;
  def.is_navmesh = true;
  bake_public_level(run, "iron_harvest.obj", def);
}
