/* The birds sample, and a hundred of its towns side by side. */
#include "bench/birds.h"

#include "bench/yardstick.h"

#include <math.h>
#include <stdlib.h>

enum { BIRDS = 300, SWEEPS = 64, SCANS = 16, WARM_UP = 1200, TICKS = 2400, ROUNDS = 3 };
#define TOWN_SIDE 120.0F

typedef struct outcome {
  double p95, mean; /* seconds a tick */
  myr_stats stats;
  double quickest[TICKS]; /* of each tick over the rounds, which all run the same ones; or 0 */
} outcome;

static myr_status copy_town(const myr_world *town, myr_world *world, uint32_t nth, uint32_t side) {
  const myr_obstacles *obstacles = myr_world_obstacles(town);
  const myr_perches *perches = myr_world_perches(town);
  uint32_t column = nth % side, row = nth / side;
  float x = (float)column * TOWN_SIDE, z = (float)row * TOWN_SIDE;
  myr_status status = MYR_OK;
  for (uint32_t i = 0, count = myr_obstacles_capacity(obstacles); !status && i < count; i++) {
    myr_obstacle obstacle = *myr_obstacles_get(obstacles, i);
    obstacle.position.x += x;
    obstacle.position.z += z;
    status = myr_world_set_obstacle(world, nth * count + i, &obstacle);
  }
  for (uint32_t i = 0, count = myr_perches_capacity(perches); !status && i < count; i++) {
    myr_perch perch = *myr_perches_get(perches, i);
    perch.position.x += x;
    perch.position.z += z;
    status = myr_world_set_perch(world, nth * count + i, &perch);
  }
  return status == MYR_OK ? myr_world_step(world, 1.0 / 60) : status;
}

/* Each bird starts over its own town, whose middle is its goal. */
static myr_status add_birds(myr_world *world, const myr_brain *brain, uint32_t side) {
  uint32_t count = BIRDS * side * side;
  myr_placement *places = calloc(count, sizeof *places);
  if (!places)
    return MYR_OUT_OF_MEMORY;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t column = i / BIRDS % side, row = i / BIRDS / side, across = i % 20,
             down = i % BIRDS / 20;
    float x = (float)column * TOWN_SIDE, z = (float)row * TOWN_SIDE;
    places[i] = (myr_placement){{x + 3 + 6 * (float)across, 22, z + 4 + 8 * (float)down},
                                {x + TOWN_SIDE / 2, 16, z + TOWN_SIDE / 2},
                                .has_goal = true};
  }
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = "birds";
  def.brain = brain;
  def.capacity = def.count = def.placement_count = count;
  def.placements = places;
  def.flies = true;
  def.flight_low = (myr_vec3){0, 4, 0};
  def.flight_high = (myr_vec3){TOWN_SIDE * (float)side, 26, TOWN_SIDE * (float)side};
  def.radius = (myr_trait){.low = 0.15F, .high = 0.15F};
  def.speed = (myr_trait){.low = 7.5F, .high = 9};
  def.hearing = (myr_trait){.low = 14, .high = 14};
  def.sees = 0;
  def.think_interval = 1;
  myr_status status = myr_world_add_population(world, &def, NULL);
  free(places);
  return status;
}

myr_status build_towns(const myr_world *town, uint32_t side, myr_world_def def, myr_world **world,
                       myr_error *error) {
  uint32_t towns = side * side;
  myr_brain *brain = NULL;
  def.obstacle_capacity = myr_obstacles_capacity(myr_world_obstacles(town)) * towns;
  def.perch_capacity = myr_perches_capacity(myr_world_perches(town)) * towns;
  myr_status status = myr_world_create(&def, world, error);
  if (status == MYR_OK)
    status =
        myr_brain_load_file(find_own_file("samples/birds/bird.brain.json"), NULL, &brain, error);
  if (status != MYR_OK)
    return status;
  for (uint32_t nth = 0; status == MYR_OK && nth < towns; nth++)
    status = copy_town(town, *world, nth, side);
  if (status == MYR_OK)
    status = add_birds(*world, brain, side);
  *error = *myr_world_error(*world);
  myr_brain_destroy(brain);
  return status;
}

/* Every town has a bang every 25 s, as the sample has. */
static void step_towns(myr_world *world, uint32_t side, uint32_t tick) {
  uint32_t period = 1500 / (side * side), nth = tick / period * 37 % (side * side),
           column = nth % side, row = nth / side;
  myr_vec3 at = {(float)column * TOWN_SIDE + (float)(tick / period * 53 % 100 + 10), 0,
                 (float)row * TOWN_SIDE + (float)(tick / period * 29 % 100 + 10)};
  if (tick % period == 0)
    myr_world_post_noise(world, (myr_noise){at, 1, MYR_ALL_CATEGORIES});
  myr_world_step(world, 1.0 / 60);
}

/* With a `side` of 0 it is the scene that is run. */
static void time_ticks(myr_scene *scene, myr_world *world, uint32_t side, outcome *best) {
  static double times[TICKS];
  double total = 0;
  for (uint32_t tick = 0; tick < WARM_UP + TICKS; tick++) {
    if (tick == WARM_UP)
      myr_world_reset_stats(world);
    double start = myr_cpu_seconds(NULL);
    if (side)
      step_towns(world, side, tick);
    else
      myr_scene_step(scene, NULL);
    if (tick >= WARM_UP)
      total += times[tick - WARM_UP] = myr_cpu_seconds(NULL) - start;
  }
  keep_quickest(best->quickest, times, TICKS);
  median_of(times, TICKS); /* which sorts them */
  if (times[TICKS * 95 / 100] >= best->p95)
    return;
  best->p95 = times[TICKS * 95 / 100];
  best->mean = total / TICKS;
  best->stats = *myr_world_stats(world);
}

static void report(bench_run *run, const char *label, outcome *o, uint32_t towns, double y,
                   double target) {
  const myr_stats *s = &o->stats;
  const struct {
    const char *name, *unit;
    double value;
  } figures[] = {
      {"mean tick", "ms", o->mean * 1e3},
      {"p95 tick", "ms", o->p95 * 1e3},
      {"mean wait for a perch", "ms", s->perch_wait_seconds * 1e3 / (double)s->perch_claims},
      {"worst wait for a perch", "ms", s->worst_perch_wait * 1e3},
      {"landings", "", (double)s->landings},
      {"most perched at once", "", s->peak_perched},
      {"sweeps", "a tick", (double)s->total_work[MYR_WORK_SWEEPS] / TICKS}};
  char name[96];
  for (uint32_t i = 0; i < COUNT_OF(figures); i++) {
    snprintf(name, sizeof name, "%s: %s", label, figures[i].name);
    report_figure(run, name, figures[i].value, figures[i].unit);
  }
  snprintf(name, sizeof name, "%s: a bird at p95", label);
  report_in_y(run, name, o->p95 / (BIRDS * towns), y, target);
  median_of(o->quickest, TICKS);
  snprintf(name, sizeof name, "%s: that, of each tick's quickest", label);
  report_ratio(run, name, o->quickest[TICKS * 95 / 100] / (BIRDS * towns) / y, false, target);
  snprintf(name, sizeof name, "%s: caps held, nothing allocated", label);
  report_check(run, name,
               s->peak_work[MYR_WORK_SWEEPS] <= SWEEPS * towns &&
                   s->peak_work[MYR_WORK_SLOT_SCANS] <= SCANS * towns &&
                   !s->allocations_while_stepping);
}

/* A round with no side runs the sample as it is. */
static bool run_round(bench_run *run, uint32_t side, outcome *best) {
  myr_scene_def def;
  myr_scene *scene;
  myr_world *world = NULL;
  myr_error error;
  myr_scene_def_init(&def, sizeof def);
  def.path = find_scene("birds");
  myr_world_def towns;
  myr_world_def_init(&towns, sizeof towns);
  towns.budgets[MYR_WORK_SWEEPS] = SWEEPS * side * side;
  towns.budgets[MYR_WORK_SLOT_SCANS] = SCANS * side * side;
  bool is_ok =
      bench_ok(run, myr_scene_open(&def, &scene, &error), &error) &&
      (!side ||
       bench_ok(run, build_towns(myr_scene_world(scene), side, towns, &world, &error), &error));
  if (is_ok)
    time_ticks(scene, side ? world : myr_scene_world(scene), side, best);
  myr_world_destroy(world);
  myr_scene_destroy(scene);
  return is_ok;
}

static void run_birds(bench_run *run) {
  outcome sample = {.p95 = INFINITY}, near = sample, many = sample;
  double y = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    measure_yardstick(&y);
    if (!run_round(run, 0, &sample) || !run_round(run, 1, &near) || !run_round(run, 10, &many))
      return;
  }
  report_figure(run, "Y", y * 1e9, "ns each");
  report(run, "300 birds", &sample, 1, y, 12);
  report(run, "300, all near", &near, 1, y, 12);
  report(run, "30,000, all near", &many, 100, y, 8);
}

const benchmark birds_benchmark = {
    "birds",
    "The birds sample, with 600 perches; then with no focus, so that every bird has full detail;\n"
    "then 100 such towns, with 100 times the budgets. One thread's CPU time for 40 simulated\n"
    "seconds, after 20. Each is the best of 3 runs. Taking each tick's quickest of those runs "
    "leaves\n"
    "out the machine's own stalls.",
    run_birds};
