/* Building and repairing a flow field, beside libtcod's Dijkstra. */
#include "base/hash.h"
#include "bench/bench.h"
#include "bench/peers/libtcod.h"

#include <math.h>

enum { GOALS = 40, EDITS = 301 };

typedef struct trial {
  myr_terrain *terrain;
  myr_flow *flow, *fresh;
  uint64_t draws;
  myr_flow_goal goal;
} trial;

static bool is_open(const trial *t, int x, int z) {
  return myr_terrain_cell(t->terrain, x, z) == MYR_GROUND;
}

/* An open cell, or else a wall that can be dug from one. */
static myr_area pick_cell(trial *t, bool open) {
  for (;;) {
    int x = (int)myr_pick(myr_mix(1, t->draws++), myr_terrain_width(t->terrain)),
        z = (int)myr_pick(myr_mix(1, t->draws++), myr_terrain_depth(t->terrain));
    if (is_open(t, x, z) == open && (is_open(t, x - 1, z) || is_open(t, x + 1, z) ||
                                     is_open(t, x, z - 1) || is_open(t, x, z + 1)))
      return (myr_area){(float)x + 0.5F, (float)z + 0.5F, (float)x + 0.5F, (float)z + 0.5F};
  }
}

static double time_build(myr_flow *flow, const myr_flow_goal *goal) {
  double start = myr_cpu_seconds(NULL);
  myr_flow_set_goals(flow, goal, 1, MYR_NONE, NULL);
  myr_flow_advance(flow, &(uint32_t){MYR_UNLIMITED});
  return myr_cpu_seconds(NULL) - start;
}

/* Lines at any angle are up to 8% shorter than 8-way ones, and a 4-way solution a little longer
 * than those. */
static bool agrees(trial *t, const libtcod *tcod, void *dijkstra) {
  myr_area from = pick_cell(t, true);
  myr_flow_sample sample;
  float theirs = tcod->dijkstra_get_distance(dijkstra, (int)from.x0, (int)from.z0);
  myr_status status = myr_flow_at(t->flow, (myr_vec3){from.x0, 0, from.z0}, &sample);
  return theirs < 0 ? status == MYR_UNREACHABLE
                    : status == MYR_OK && fabsf(sample.distance - theirs) <= theirs * 0.08F + 2;
}

/* Returns Myriad's median time. */
static double compare_builds(bench_run *run, trial *t) {
  libtcod tcod = {0};
  void *map = open_libtcod(&tcod, t->terrain),
       *dijkstra = map ? tcod.dijkstra_new(map, 1.41421356F) : NULL;
  double own[GOALS], peer[GOALS];
  bool is_right = true;
  for (int i = 0; i < GOALS; i++) {
    t->goal.area = pick_cell(t, true);
    own[i] = time_build(t->flow, &t->goal);
    if (!dijkstra)
      continue;
    double start = myr_cpu_seconds(NULL);
    tcod.dijkstra_compute(dijkstra, (int)t->goal.area.x0, (int)t->goal.area.z0);
    peer[i] = myr_cpu_seconds(NULL) - start;
    is_right &= agrees(t, &tcod, dijkstra);
  }
  double build = median_of(own, GOALS);
  report_figure(run, "Myriad, a whole field", build * 1e3, "ms");
  if (!dijkstra) {
    report_skipped(run, "libtcod Dijkstra", NO_LIBTCOD);
    return build;
  }
  report_check(run, "the distances agree with libtcod's", is_right);
  report_figure(run, "libtcod Dijkstra", median_of(peer, GOALS) * 1e3, "ms");
  report_ratio(run, "Myriad's speed against libtcod's", median_of(peer, GOALS) / build, true, 2);
  tcod.dijkstra_delete(dijkstra);
  tcod.map_delete(map);
  return build;
}

/* The edit is timed too, with its repair of clearance and regions. */
static double time_repairs(trial *t, myr_material material) {
  double times[EDITS];
  for (int i = 0; i < EDITS; i++) {
    myr_area cell = pick_cell(t, material == MYR_WALL);
    double start = myr_cpu_seconds(NULL);
    myr_terrain_fill(t->terrain, cell, material, NULL);
    myr_flow_advance(t->flow, &(uint32_t){MYR_UNLIMITED});
    times[i] = myr_cpu_seconds(NULL) - start;
  }
  return median_of(times, EDITS);
}

static bool equals_rebuild(const trial *t) {
  bool is_same = true;
  time_build(t->fresh, &t->goal);
  for (uint32_t z = 0; z < myr_terrain_depth(t->terrain); z++)
    for (uint32_t x = 0; x < myr_terrain_width(t->terrain); x++) {
      myr_vec3 at = {(float)x + 0.5F, 0, (float)z + 0.5F};
      myr_flow_sample a, b;
      is_same &=
          myr_flow_at(t->flow, at, &a) == myr_flow_at(t->fresh, at, &b) && a.distance == b.distance;
    }
  return is_same;
}

static void run_field(bench_run *run) {
  const char *map = find_public_map(run, "AR0011SR");
  myr_error error;
  myr_flow_def def;
  trial t = {0};
  if (!map || !bench_ok(run, myr_terrain_load_file(map, NULL, &t.terrain, &error), &error))
    return;
  myr_flow_def_init(&def, sizeof def);
  def.terrain = t.terrain;
  if (bench_ok(run, myr_flow_create(&def, &t.flow, &error), &error) &&
      bench_ok(run, myr_flow_create(&def, &t.fresh, &error), &error)) {
    double build = compare_builds(run, &t), dug = time_repairs(&t, MYR_GROUND),
           built = time_repairs(&t, MYR_WALL);
    report_check(run, "the repaired field equals a rebuilt one", equals_rebuild(&t));
    report_figure(run, "digging a cell, and the repair", dug * 1e6, "us");
    report_ratio(run, "that against a rebuild", dug / build, false, 0.02);
    report_figure(run, "walling up a cell, and the repair", built * 1e6, "us");
  }
  myr_flow_destroy(t.flow);
  myr_flow_destroy(t.fresh);
  myr_terrain_destroy(t.terrain);
}

const benchmark field_benchmark = {
    "field",
    "Whole fields of the Moving AI map AR0011SR for 40 random goals, by turns with libtcod. Then "
    "301\n"
    "random wall cells beside open ground are dug, and 301 open ones walled up. Median CPU times.",
    run_field};
