/* Whole ticks: a horde on several floors beside one on flat ground, and one member on a vast map.
 */
#include "base/error.h"
#include "base/maths.h"
#include "bench/levels/levels.h"
#include "bench/ticks/trial.h"
#include "bench/yardstick.h"

#include <math.h>

enum {
  HORDE = 100000,
  BAYS = 30,
  WARM_UP = 300,
  TURNS = 20,
  TICKS_A_TURN = 16,
  VAST_SIDE = 8192,
  VAST_TICKS = 1200
};

myr_population_def horde_def(uint32_t count, myr_vec3 goal) {
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = "horde";
  def.capacity = def.count = count;
  def.goal = goal;
  def.has_goal = true;
  return def;
}

static myr_status add_horde(myr_world *world, myr_population_def def, myr_error *error) {
  static const char text[] = "{\"root\": {\"type\": \"move_to\", \"route\": \"field\"}}";
  myr_brain *brain;
  MYR_TRY(myr_brain_load(text, sizeof text - 1, "horde", NULL, &brain, error));
  def.brain = brain;
  myr_status status = myr_world_add_population(world, &def, NULL);
  *error = *myr_world_error(world);
  myr_brain_destroy(brain);
  return status;
}

myr_status make_horde(const myr_terrain *terrain, myr_population_def def, myr_world **world,
                      myr_error *error) {
  myr_world_def world_def;
  myr_world_def_init(&world_def, sizeof world_def);
  world_def.terrain = terrain;
  MYR_TRY(myr_world_create(&world_def, world, error));
  return add_horde(*world, def, error);
}

static double time_ticks(myr_world *world, uint32_t ticks) {
  double start = myr_cpu_seconds(NULL);
  for (uint32_t tick = 0; tick < ticks; tick++)
    myr_world_step(world, 1.0 / 60);
  return (myr_cpu_seconds(NULL) - start) / ticks;
}

static double share_moving(myr_world *world) {
  const myr_members *m = myr_population_members(world, myr_world_find_population(world, "horde"));
  return (double)count_moving(world, "horde") / m->count;
}

/* A third on each deck. They head for its middle, or for that of the last. */
static myr_status fill_decks(const myr_terrain *terrain, bool share_goal, myr_world **world,
                             myr_error *error) {
  static const char *const names[DECKS] = {"horde", "second", "third"};
  const float side = BAY * BAYS;
  const myr_vec2 apart = myr_terrain_level(terrain) ? (myr_vec2){0, STOREY}
                                                    : (myr_vec2){side, 0}; /* along x, and up */
  for (uint32_t deck = 0; deck < DECKS; deck++) {
    float own = (float)deck, aim = share_goal ? DECKS - 1 : own;
    myr_population_def def =
        horde_def((HORDE + deck) / DECKS,
                  (myr_vec3){side / 2 + 1 + apart.x * aim, apart.z * aim, side / 2 + 1});
    def.name = names[deck];
    def.spawn = (myr_area){apart.x * own, 0, apart.x * own + side, side};
    def.spawn_low = apart.z * own - STOREY / 2;
    def.spawn_high = apart.z * own + STOREY / 2;
    MYR_TRY(deck ? add_horde(*world, def, error) : make_horde(terrain, def, world, error));
  }
  return MYR_OK;
}

/* The first is flat. */
static myr_status make_both(myr_world *worlds[2], bool share_goal, myr_error *error) {
  myr_terrain *terrains[2] = {0};
  myr_level *level = NULL;
  myr_bake_def def;
  mesh decks = make_decks(BAYS);
  myr_bake_def_init(&def, sizeof def);
  lend_mesh(&decks, &def);
  myr_status status = myr_level_bake(&def, &level, error);
  if (status == MYR_OK)
    status = unstack_decks(level, &terrains[0], error);
  if (status == MYR_OK)
    status = myr_terrain_create(&(myr_terrain_def){sizeof(myr_terrain_def), .level = level},
                                &terrains[1], error);

  for (uint32_t i = 0; i < 2; i++) {
    status = status == MYR_OK ? fill_decks(terrains[i], share_goal, &worlds[i], error) : status;
    myr_terrain_destroy(terrains[i]);
  }
  myr_level_destroy(level);
  free_mesh(&decks);
  return status;
}

static void compare_ticks(bench_run *run, const char *name, myr_world *const worlds[2]) {
  double times[2][TURNS], ratios[TURNS];
  for (uint32_t i = 0; i < 2; i++)
    time_ticks(worlds[i], WARM_UP);
  for (uint32_t turn = 0; turn < TURNS; turn++) {
    for (uint32_t i = 0; i < 2; i++)
      times[i][turn] = time_ticks(worlds[i], TICKS_A_TURN);
    ratios[turn] = times[1][turn] / times[0][turn];
  }
  report_figure(run, row_name(name, "flat ground, a tick"), median_of(times[0], TURNS) * 1e3, "ms");
  report_figure(run, row_name(name, "three floors, a tick"), median_of(times[1], TURNS) * 1e3,
                "ms");
  report_ratio(run, row_name(name, "three floors over flat ground"), median_of(ratios, TURNS),
               false, 1.3);
  report_check(run, row_name(name, "nearly all are under way"),
               fmin(share_moving(worlds[0]), share_moving(worlds[1])) > 0.95);
}

void measure_floors(bench_run *run) {
  for (int share_goal = 0; share_goal < 2; share_goal++) {
    myr_world *worlds[2] = {0};
    myr_error error;
    if (bench_ok(run, make_both(worlds, share_goal, &error), &error))
      compare_ticks(run, share_goal ? "All up the ramps" : "Each on its own floor", worlds);
    myr_world_destroy(worlds[0]);
    myr_world_destroy(worlds[1]);
  }
}

/* It walks from corner to corner, round a wall that is half as long as the map. */
static myr_status make_vast_world(myr_world **world, myr_error *error) {
  myr_terrain *terrain;
  myr_population_def def = horde_def(1, (myr_vec3){VAST_SIDE - 10, 0, VAST_SIDE - 10});
  def.spawn = (myr_area){10, 10, 11, 11};
  MYR_TRY(myr_terrain_create(
      &(myr_terrain_def){sizeof(myr_terrain_def), .width = VAST_SIDE, VAST_SIDE, 1}, &terrain,
      error));
  myr_terrain_fill(terrain, (myr_area){4000, 2000, 4002, 6096}, MYR_WALL, NULL);
  myr_status status = make_horde(terrain, def, world, error);
  myr_terrain_destroy(terrain);
  return status;
}

void measure_vast_map(bench_run *run) {
  myr_world *world = NULL;
  myr_error error;
  double y = INFINITY;
  if (bench_ok(run, make_vast_world(&world, &error), &error)) {
    double first = time_ticks(world, 60),
           mean =
               (first * 60 + time_ticks(world, VAST_TICKS - 60) * (VAST_TICKS - 60)) / VAST_TICKS;
    measure_yardstick(&y);
    report_in_y(run, "One on 8192 by 8192, a tick of its first 1 s", first, y, 50000);
    report_in_y(run, "One on 8192 by 8192, a tick of its first 20 s", mean, y, 50000);
    double megabytes = (double)myr_world_stats(world)->reserved_bytes / 1e6;
    report_figure(run, "Its world reserves", megabytes, "MB");
    report_ratio(run, "That over 500 MB", megabytes / 500, false, 1);
    report_check(run, "It is under way", share_moving(world) == 1);
  }
  myr_world_destroy(world);
}
