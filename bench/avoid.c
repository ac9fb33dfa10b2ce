/* Anticipating avoidance: its speed on a crossing, beside DetourCrowd, and its quality on a ring.
 */
#include "base/error.h"
#include "base/hash.h"
#include "bench/crowds/overlaps.h"
#include "bench/peers/detour_peer.h"
#include "bench/yardstick.h"

#include <string.h>

enum { SIDE = 100, COUNT = SIDE * SIDE, ROUNDS = 5, RING_COUNT = 250 };
#define RING_RADIUS 40.0F

static float start_x[COUNT], start_z[COUNT];
static myr_vec3 places[COUNT];
static const crossing work = {COUNT, 100, start_x, start_z, 0.3F, 1.4F, 3, 2, 1.0F / 30};

/* A jittered grid, with one agent to two square metres. */
static void line_up(void) {
  for (int i = 0; i < COUNT; i++) {
    int line = i / SIDE;
    start_x[i] =
        ((float)(i % SIDE) - SIDE / 2.0F + myr_unit(myr_mix(1, (uint64_t)i)) / 2) * sqrtf(2);
    start_z[i] = ((float)line - SIDE / 2.0F + myr_unit(myr_mix(2, (uint64_t)i)) / 2) * sqrtf(2);
  }
}

static double mean_progress(void) {
  double total = 0;
  for (int i = 0; i < COUNT; i++)
    total += myr_length(start_x[i], start_z[i]) * 2 -
             myr_length(places[i].x + start_x[i], places[i].z + start_z[i]);
  return total / COUNT;
}

/* Seconds in all, or infinity if a step failed. */
static double time_myriad(myr_crowd *crowd, const myr_terrain *terrain, crowd_watch *watch) {
  static float x[COUNT], z[COUNT], radius[COUNT], want_x[COUNT], want_z[COUNT], vx[COUNT],
      vz[COUNT];
  static uint8_t touches[COUNT];
  myr_bodies bodies = {sizeof bodies, COUNT, x,  z,  radius,  want_x,
                       want_z,        NULL,  vx, vz, touches, .anticipates = true,
                       .layers = 1};
  double seconds = 0;
  for (int i = 0; i < COUNT; i++) {
    x[i] = start_x[i];
    z[i] = start_z[i];
    radius[i] = work.radius;
    vx[i] = vz[i] = 0;
  }
  for (int step = 0; step < work.steps; step++) {
    double start = myr_cpu_seconds(NULL);
    for (int i = 0; i < COUNT; i++) {
      float share = -work.speed / myr_max(myr_length(start_x[i] + x[i], start_z[i] + z[i]), 1);
      want_x[i] = (start_x[i] + x[i]) * share;
      want_z[i] = (start_z[i] + z[i]) * share;
    }
    if (myr_crowd_anticipate(crowd, &bodies, 1, terrain, work.dt, NULL) != MYR_OK ||
        myr_crowd_step(crowd, &bodies, 1, terrain, work.dt, NULL) != MYR_OK)
      return INFINITY;
    seconds += myr_cpu_seconds(NULL) - start;
    for (int i = 0; i < COUNT; i++)
      places[i] = (myr_vec3){x[i], 0, z[i]};
    watch->look(watch, step);
  }
  return seconds;
}

static detour_peer_fn *find_detour(void) {
  detour_peer_fn *peer;
  void *address = find_in_peer("time_detour_crowd");
  memcpy((void *)&peer, &address, sizeof address);
  return peer;
}

static void cross(bench_run *run, myr_crowd *crowd, const myr_terrain *terrain) {
  detour_peer_fn *detour = find_detour();
  double y = INFINITY, own = INFINITY, peer = INFINITY, own_progress = 0, peer_progress = 0;
  overlaps own_overlaps = watch_overlaps(places, COUNT, work.radius, work.dt),
           peer_overlaps = own_overlaps;
  line_up();
  for (int round = 0; round < ROUNDS; round++) {
    measure_yardstick(&y);
    own = fmin(own, time_myriad(crowd, terrain, &own_overlaps.watch) / work.steps / COUNT);
    own_progress = mean_progress();
    if (!detour || round % 2 == 0) /* it takes seconds */
      continue;
    peer = fmin(peer, detour(&work, &peer_overlaps.watch) / work.steps / COUNT);
    peer_progress = mean_progress();
  }
  report_figure(run, "Y", y * 1e9, "ns each");
  report_in_y(run, "Myriad", own, y, 3);
  report_figure(run, "Myriad: mean progress", own_progress, "m");
  report_overlaps(run, "Myriad", &own_overlaps);
  if (!detour) {
    report_skipped(run, "DetourCrowd",
                   "it needs a build from source, with it installed (Debian: librecast-dev)");
    return;
  }
  report_check(run, "DetourCrowd ran", peer > 0 && peer_progress > 1);
  report_figure(run, "DetourCrowd, at high quality", peer * 1e9, "ns each");
  report_figure(run, "DetourCrowd: mean progress", peer_progress, "m");
  report_overlaps(run, "DetourCrowd", &peer_overlaps);
  report_ratio(run, "Myriad's speed against DetourCrowd's", peer / own, true, 20);
}

static myr_status make_ring(myr_world **world, myr_population_id *ring, myr_error *error) {
  static const char text[] =
      "{\"root\": {\"type\": \"machine\", \"states\": {\"go\": {\"do\": {\"type\": \"move_to\", "
      "\"within\": 0.3},"
      "\"transitions\": [{\"on\": \"succeeded\", \"to\": \"there\"}]}, \"there\": {}}}}";
  myr_placement starts[RING_COUNT];
  myr_world_def world_def;
  myr_population_def def;
  myr_brain *brain;
  for (int i = 0; i < RING_COUNT; i++) {
    myr_vec2 way = myr_direction((float)i * 2 * MYR_PI / RING_COUNT);
    starts[i] = (myr_placement){{way.x * RING_RADIUS, 0, way.z * RING_RADIUS},
                                {way.x * -RING_RADIUS, 0, way.z * -RING_RADIUS},
                                .has_goal = true};
  }
  myr_world_def_init(&world_def, sizeof world_def);
  myr_population_def_init(&def, sizeof def);
  MYR_TRY(myr_world_create(&world_def, world, error));
  MYR_TRY(myr_brain_load(text, sizeof text - 1, "ring", NULL, &brain, error));
  def.name = "ring";
  def.brain = brain;
  def.count = def.placement_count = RING_COUNT;
  def.placements = starts;
  def.avoidance = MYR_AVOID_ANTICIPATE;
  def.events = MYR_EVENT_STATE_CHANGED;
  myr_status status = myr_world_add_population(*world, &def, ring);
  *error = *myr_world_error(*world);
  myr_brain_destroy(brain);
  return status;
}

static void walk_ring(bench_run *run, myr_world *world, const myr_members *m) {
  double straight = RING_RADIUS * 2 / work.speed;
  uint32_t arrived = 0;
  float closest = FLT_MAX;
  while (arrived < RING_COUNT && myr_world_seconds(world) < straight * 5) {
    myr_world_step(world, work.dt);
    myr_event event;
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
      arrived++;
    for (uint32_t i = 0; i < m->count; i++)
      for (uint32_t j = 0; j < i; j++)
        closest = myr_min(closest, myr_length(m->x[i] - m->x[j], m->z[i] - m->z[j]));
  }
  report_check(run, "ring: all arrived", arrived == RING_COUNT);
  report_ratio(run, "ring: the last arrival against a straight walk",
               myr_world_seconds(world) / straight, false, 1.6);
  report_ratio(run, "ring: the deepest overlap against a radius", 2 - closest / work.radius, false,
               0.15);
}

static void run_avoid(bench_run *run) {
  myr_crowd_def def;
  myr_crowd *crowd;
  myr_terrain *terrain = NULL;
  myr_terrain_def square = {sizeof square,
                            .width = CROSSING_SIDE,
                            CROSSING_SIDE,
                            1,
                            .origin_x = CROSSING_SIDE / -2.0F,
                            CROSSING_SIDE / -2.0F};
  myr_world *world = NULL;
  myr_population_id ring;
  myr_error error;
  myr_crowd_def_init(&def, sizeof def);
  def.capacity = COUNT;
  def.anticipates = true;
  if (bench_ok(run, myr_crowd_create(&def, &crowd, &error), &error) &&
      bench_ok(run, myr_terrain_create(&square, &terrain, &error), &error))
    cross(run, crowd, terrain);
  if (bench_ok(run, make_ring(&world, &ring, &error), &error))
    walk_ring(run, world, myr_population_members(world, ring));
  myr_crowd_destroy(crowd);
  myr_terrain_destroy(terrain);
  myr_world_destroy(world);
}

const benchmark avoid_benchmark = {
    "avoid",
    "10,000 agents, one to 2 square metres, cross to mirrored goals: radius 0.3 m, 1.4 m/s,\n"
    "30 Hz, 3 m range, 2 s horizon. Both crowds are kept on the same square of 1,000 m, which\n"
    "is a terrain of 1 m cells for Myriad and a navmesh for DetourCrowd. Mean CPU time of 100\n"
    "steps, with contacts; the best of five runs, and of two by DetourCrowd. Then 250 such\n"
    "members of a world cross a ring of radius 40 m.",
    run_avoid};
