/* What one event in mid-game does to the length of a tick, and what an area query costs. */
#include "bench/birds.h"

#include "base/hash.h"
#include "bench/ticks/trial.h"
#include "myriad/recording.h"

#include <math.h>
#include <stdlib.h>

enum { RUNS = 3, LEAD_IN = 3, WATCHED = 16, SETTLING = 200 }; /* ticks */
enum { HORDE = 90000, MANY = 10000, QUERIES = 2000 };
#define DT (1.0 / 60)

typedef struct stage {
  myr_world *world;
  myr_population_id swarm;
  myr_snapshot *start;
} stage;

typedef struct incident {
  const char *name;
  myr_status (*cause)(stage *s); /* NULL for none */
} incident;

static const myr_members *swarm_of(const stage *s) {
  return myr_population_members(s->world, s->swarm);
}

static myr_vec3 place_of(const stage *s, uint32_t row) {
  return (myr_vec3){swarm_of(s)->x[row], swarm_of(s)->y[row], swarm_of(s)->z[row]};
}

static myr_status send_wave(stage *s) {
  myr_wave wave;
  myr_wave_init(&wave, sizeof wave);
  wave.count = MANY;
  return myr_population_spawn_wave(s->world, s->swarm, &wave);
}

static myr_status grow(stage *s) {
  return myr_population_resize(s->world, s->swarm, HORDE + MANY);
}

static myr_status shrink(stage *s) {
  return myr_population_resize(s->world, s->swarm, HORDE - MANY);
}

static myr_status retire_some(stage *s) {
  for (uint32_t row = 0; row < 4000; row++)
    MYR_TRY(myr_member_retire(s->world, myr_members_subject(swarm_of(s), HORDE / 2 + row)));
  return MYR_OK;
}

static myr_status bury(stage *s) {
  myr_vec3 at = place_of(s, HORDE / 3);
  return myr_world_fill(s->world, (myr_area){at.x - 30, at.z - 30, at.x + 30, at.z + 30}, MYR_WALL);
}

static myr_status drop_obstacle(stage *s) {
  return myr_world_set_obstacle(
      s->world, 0, &(myr_obstacle){.type = MYR_OBSTACLE_BOX, place_of(s, HORDE / 3), {6, 2, 2}});
}

static myr_status sound_noise(stage *s) {
  return myr_world_post_noise(s->world, (myr_noise){place_of(s, 0), 1000, MYR_ALL_CATEGORIES});
}

/* Each member that joins a group decides as soon as it may. */
static myr_status wake_all(stage *s) {
  static myr_subject all[HORDE];
  uint32_t count = swarm_of(s)->count < HORDE ? swarm_of(s)->count : HORDE;
  for (uint32_t row = 0; row < count; row++)
    all[row] = myr_members_subject(swarm_of(s), row);
  return myr_group_join(s->world, 0, all, count);
}

static myr_status move_perch(stage *s) {
  myr_perch perch = *myr_perches_get(myr_world_perches(s->world), 7);
  perch.position.x += 5;
  return myr_world_set_perch(s->world, 7, &perch);
}

static myr_status move_obstacle(stage *s) {
  myr_obstacle obstacle = *myr_obstacles_get(myr_world_obstacles(s->world), 7);
  obstacle.position.x += 5;
  return myr_world_set_obstacle(s->world, 7, &obstacle);
}

static myr_status time_incident(stage *s, const incident *what, double ticks[WATCHED],
                                myr_error *error) {
  myr_status status = myr_snapshot_restore(s->start);
  for (uint32_t i = 0; status == MYR_OK && i < LEAD_IN; i++)
    status = myr_world_step(s->world, DT);
  if (status == MYR_OK && what->cause)
    status = what->cause(s);
  for (uint32_t i = 0; status == MYR_OK && i < WATCHED; i++) {
    double start = myr_cpu_seconds(NULL);
    status = myr_world_step(s->world, DT);
    ticks[i] = myr_cpu_seconds(NULL) - start;
  }
  *error = *myr_world_error(s->world);
  return status;
}

static double longest_of(const double ticks[WATCHED]) {
  double longest = 0;
  for (uint32_t i = 0; i < WATCHED; i++)
    longest = fmax(longest, ticks[i]);
  return longest;
}

/* The first of the list is no incident, and gives the mean. */
static myr_status report_incidents(bench_run *run, stage *s, const char *title,
                                   const incident *list, uint32_t count, myr_error *error) {
  enum { MOST = 12 };
  double quickest[MOST][WATCHED] = {{0}}, ticks[WATCHED], mean = 0;
  for (uint32_t i = 0; i < count * RUNS; i++) {
    MYR_TRY(time_incident(s, &list[i % count], ticks, error));
    keep_quickest(quickest[i % count], ticks, WATCHED);
  }
  for (uint32_t i = 0; i < WATCHED; i++)
    mean += quickest[0][i] / WATCHED;
  report_figure(run, row_name(title, "the mean tick"), mean * 1e3, "ms");
  for (uint32_t i = 0; i < count; i++) {
    if (list[i].cause)
      report_ratio(run, row_name(title, list[i].name), quickest[i][0] / mean, false, 1.5);
    report_ratio(run, list[i].cause ? "  the longest from there on" : row_name(title, list[i].name),
                 longest_of(quickest[i]) / mean, false, 1.5);
  }
  return MYR_OK;
}

static myr_status report_keyframes(bench_run *run, stage *s, myr_error *error) {
  enum { INTERVAL = 100 };
  double quickest[INTERVAL] = {0}, ticks[INTERVAL], mean = 0, longest = 0;
  char path[] = RECORDING_PATTERN;
  MYR_TRY(make_recording_file(path, error));
  myr_recorder *recorder;
  myr_recorder_def def = {.size = sizeof def, .path = path, .keyframe_interval = INTERVAL};
  myr_status status = myr_recorder_open(s->world, &def, &recorder, error);
  remove(path);
  MYR_TRY(status);
  for (uint32_t i = 1; i < INTERVAL * (RUNS + 1); i++) {
    double start = myr_cpu_seconds(NULL);
    myr_world_step(s->world, DT);
    ticks[i % INTERVAL] = myr_cpu_seconds(NULL) - start;
    if (i > INTERVAL && i % INTERVAL == INTERVAL - 1)
      keep_quickest(quickest, ticks, INTERVAL);
  }
  for (uint32_t i = 0; i < INTERVAL; i++) {
    mean += quickest[i] / INTERVAL;
    longest = fmax(longest, quickest[i]);
  }
  report_figure(run, "recording: the mean tick", mean * 1e3, "ms");
  report_ratio(run, "recording: the tick of a keyframe", quickest[0] / mean, false, 1.5);
  report_ratio(run, "recording: the longest until the next", longest / mean, false, 1.5);
  return myr_recorder_close(recorder, error);
}

static uint32_t scan_for(const myr_members *m, myr_vec3 centre, float radius) {
  const float *x = m->x, *z = m->z, *radii = m->radius;
  uint32_t count = 0;
  for (size_t row = 0, rows = m->count; row < rows; row++) {
    float dx = x[row] - centre.x, dz = z[row] - centre.z, reach = radius + radii[row];
    count += dx * dx + dz * dz <= reach * reach;
  }
  return count;
}

static void report_queries(bench_run *run, const stage *s) {
  static myr_found found[1024];
  double quickest[2] = {0}, times[2];
  uint64_t totals[2] = {0};
  myr_area_query query;
  myr_area_query_init(&query, sizeof query);
  query.population = s->swarm;
  query.radius = 5;
  for (uint32_t turn = 0; turn < RUNS * 2; turn++) {
    double start = myr_cpu_seconds(NULL);
    for (uint32_t i = 0, count; i < QUERIES; i++, totals[turn % 2] += count) {
      query.centre = place_of(s, myr_pick(myr_mix(1, i), swarm_of(s)->count));
      if (turn % 2)
        count = scan_for(swarm_of(s), query.centre, query.radius);
      else
        myr_world_find_near(s->world, &query, found, COUNT_OF(found), &count, NULL);
    }
    times[turn % 2] = (myr_cpu_seconds(NULL) - start) / QUERIES;
    if (turn % 2)
      keep_quickest(quickest, times, 2);
  }
  report_check(run, "within 5 m: a query finds what a scan does",
               fabs((double)totals[0] / (double)totals[1] - 1) < 1e-4); /* they round apart */
  report_figure(run, "within 5 m: found", (double)totals[0] / RUNS / QUERIES, "members");
  report_figure(run, "within 5 m: myr_world_find_near", quickest[0] * 1e6, "us");
  report_figure(run, "within 5 m: a vectorised scan of every row", quickest[1] * 1e6, "us");
}

static myr_status settle(stage *s, uint32_t ticks, myr_error *error) {
  myr_status status = MYR_OK;
  for (uint32_t i = 0; status == MYR_OK && i < ticks; i++)
    status = myr_world_step(s->world, DT);
  if (status == MYR_OK)
    status = myr_snapshot_create(s->world, &s->start);
  *error = *myr_world_error(s->world);
  return status;
}

static myr_status run_on_horde(bench_run *run, myr_error *error) {
  static const incident list[] = {{"the longest with no event", NULL},
                                  {"a wave of 10,000", send_wave},
                                  {"resizing by 10,000 more", grow},
                                  {"resizing by 10,000 fewer", shrink},
                                  {"retiring 4,000 by id", retire_some},
                                  {"walling up a square of 60 m", bury},
                                  {"an obstacle lands in the crowd", drop_obstacle},
                                  {"a noise that all hear", sound_noise},
                                  {"an order that wakes all", wake_all}};
  myr_world_def def;
  myr_scene *scene;
  myr_world_def_init(&def, sizeof def);
  def.obstacle_capacity = def.group_capacity = 1;
  def.obstacles_block_walkers = true;
  uint32_t usual_budget = def.budgets[MYR_WORK_LIFECYCLE];
  MYR_TRY(myr_scene_open(
      &(myr_scene_def){.size = sizeof(myr_scene_def), .path = find_scene("horde"), .world = &def},
      &scene, error));
  stage s = {myr_scene_world(scene), myr_world_find_population(myr_scene_world(scene), "horde"), 0};
  myr_world_set_budget(s.world, MYR_WORK_LIFECYCLE, usual_budget);
  myr_population_resize(s.world, s.swarm, HORDE);
  myr_status status = settle(&s, SETTLING, error);
  if (status == MYR_OK)
    status = report_incidents(run, &s, "horde", list, COUNT_OF(list), error);
  if (status == MYR_OK && myr_snapshot_restore(s.start) == MYR_OK) {
    report_queries(run, &s);
    status = report_keyframes(run, &s, error);
  }
  myr_snapshot_destroy(s.start);
  myr_scene_destroy(scene);
  return status;
}

static myr_status run_on_birds(bench_run *run, myr_error *error) {
  static const incident list[] = {{"the longest with no event", NULL},
                                  {"moving a perch", move_perch},
                                  {"moving an obstacle", move_obstacle},
                                  {"a noise that all hear", sound_noise}};
  myr_world_def def;
  myr_scene *scene;
  stage s = {0};
  myr_world_def_init(&def, sizeof def);
  MYR_TRY(myr_scene_open(
      &(myr_scene_def){.size = sizeof(myr_scene_def), .path = find_scene("birds")}, &scene, error));
  myr_status status = build_towns(myr_scene_world(scene), 10, def, &s.world, error);
  if (status == MYR_OK) {
    s.swarm = myr_world_find_population(s.world, "birds");
    status = settle(&s, SETTLING * 2, error);
  }
  if (status == MYR_OK)
    status = report_incidents(run, &s, "birds", list, COUNT_OF(list), error);
  myr_snapshot_destroy(s.start);
  myr_world_destroy(s.world);
  myr_scene_destroy(scene);
  return status;
}

static void run_spikes(bench_run *run) {
  myr_error error;
  bench_ok(run, run_on_horde(run, &error), &error);
  bench_ok(run, run_on_birds(run, &error), &error);
}

const benchmark spikes_benchmark = {
    "spikes",
    "One event in mid-game, with default budgets: among 90,000 of the horde sample, and among\n"
    "30,000 birds with 60,000 perches. The event's tick, and the longest of the 16 from there,\n"
    "are set against the mean of the same ticks with no event. One thread's CPU time, and each\n"
    "tick's quickest of 3 runs. The recording's runs are three keyframes, 100 ticks apart.",
    run_spikes};
