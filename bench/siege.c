/* Whole ticks of the siege at full strength, with its rules. */
#include "bench/yardstick.h"
#include "samples/games.h"

#include <string.h>

enum { MEMBERS = 20000 + 50000 + 200, WARM_UP = 300 };

static uint32_t count_enemies(myr_world *world) {
  static const char *const names[] = {"basic", "ants", "monsters"};
  uint32_t count = 0;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    count += myr_population_members(world, myr_world_find_population(world, names[i]))->count;
  return count;
}

static void note_figure(void *walls, const myr_figure *figure) {
  if (strcmp(figure->name, "walls_destroyed") == 0)
    *(double *)walls = figure->value;
}

static bool step_at_strength(myr_world *world, void *scene) {
  return myr_scene_step(scene, NULL) == MYR_OK && count_enemies(world) > MEMBERS * 0.99;
}

static void measure(bench_run *run, myr_scene *scene) {
  myr_world *world = myr_scene_world(scene);
  double walls = 0;
  bool is_whole = true;
  /* Or the game would end, and stop everybody. */
  *(float *)myr_population_column(world, myr_world_find_population(world, "core"), "health",
                                  MYR_COLUMN_FLOAT) = 1e30F;
  for (int tick = 0; tick < WARM_UP; tick++)
    is_whole &= myr_scene_step(scene, NULL) == MYR_OK;
  tick_times t = time_beside_y(world, MEMBERS, step_at_strength, scene);
  const myr_stats *stats = myr_world_stats(world);
  myr_world_game(world)->figures(world, note_figure, &walls);
  report_check(run, "99% were always there, and none was late",
               is_whole && t.is_whole && stats->worst_decision_lateness == 0);
  report_check(run, "nothing was allocated", !stats->allocations_while_stepping);
  report_check(run, "walls were dug through", walls > 0);
  report_figure(run, "Y", t.y * 1e9, "ns each");
  report_in_y(run, "a tick", t.best, t.y, 8);
  report_ratio(run, "the same, as means of all rounds", t.mean / t.mean_y, false, 8);
}

static void run_siege(bench_run *run) {
  myr_scene_def def = {.size = sizeof def,
                       .path = find_own_file("samples/siege/onslaught.scene.json"),
                       .games = sample_games};
  myr_scene *scene;
  myr_error error;
  if (bench_ok(run, myr_scene_open(&def, &scene, &error), &error))
    measure(run, scene);
  myr_scene_destroy(scene);
}

const benchmark siege_benchmark = {
    "siege",
    "20,000 basic members, 50,000 ants and 200 monsters attack the siege's base, while terrain is "
    "dug\n"
    "and built and the dead are replaced. CPU time of whole ticks with the game's rules, in five\n"
    "rounds of 256 after 300 to warm up, by turns with Y.",
    run_siege};
