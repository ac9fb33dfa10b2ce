/* The market sample: its tills stay busy, and its citizens fed. */
#include "samples/games.h"
#include "support.h"

enum { CITIZENS = 3000, TICK_RATE = 25 };

static myr_scene *open_market(void) {
  myr_scene *scene;
  myr_error error;
  myr_scene_def def = {
      .size = sizeof def, .path = SAMPLES "/market/market.scene.json", .games = sample_games};
  if (myr_scene_open(&def, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return scene;
}

static void match_figure(void *wanted, const myr_figure *figure) {
  if (strcmp(figure->name, ((myr_figure *)wanted)->name) == 0)
    ((myr_figure *)wanted)->value = figure->value;
}

static double figure(myr_world *world, const char *name) {
  myr_figure wanted = {NULL, name, NAN};
  myr_world_game(world)->figures(world, match_figure, &wanted);
  return wanted.value;
}

/* With no food, the first citizen would starve after 167 s, and two in five by 240 s. A sanitized
 * build has no time for that. */
TEST(tills_with_a_queue_are_busy_and_few_starve) {
  if (IS_SANITIZED)
    skip();
  myr_scene *scene = open_market();
  myr_world *world = myr_scene_world(scene);
  run_scene(scene, TICK_RATE * 240);
  print_message("%g sales, tills busy %g%%, %g starved\n", figure(world, "sales"),
                figure(world, "tills_busy_percent"), figure(world, "have_starved"));
  assert_int_equal(live(world, myr_world_find_population(world, "citizens")), CITIZENS);
  assert_between(figure(world, "tills_busy_percent"), 80, 100);
  assert_between(figure(world, "have_starved"), 0, CITIZENS * 0.05 - 1);
  assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
  myr_scene_destroy(scene);
}

/* With no food, all of these would starve within 125 s. */
TEST(a_small_town_with_a_greater_appetite_is_fed) {
  myr_scene *scene = open_market();
  myr_world *world = myr_scene_world(scene);
  myr_population_id citizens = myr_world_find_population(world, "citizens");
  assert_ok(myr_population_resize(world, citizens, 300));
  assert_ok(myr_population_set_parameter(world, citizens, "appetite", 0.008F));
  run_scene(scene, TICK_RATE * 125);
  assert_between(figure(world, "sales"), 280, INFINITY);
  assert_between(figure(world, "have_starved"), 0, 300 * 0.05);
  myr_scene_destroy(scene);
}

static uint32_t count_customers(const myr_world *world, uint32_t till) {
  myr_place_load load;
  myr_world_place_loads(world, till, 1, &load);
  return load.coming + load.queued + load.called + load.users;
}

TEST(a_shut_till_loses_its_customers_and_a_great_appetite_starves) {
  myr_scene *scene = open_market();
  myr_world *world = myr_scene_world(scene);
  myr_population_id citizens = myr_world_find_population(world, "citizens");
  myr_place_def till;
  assert_ok(myr_population_resize(world, citizens, 600));
  assert_ok(myr_population_set_parameter(world, citizens, "appetite", 0.1F));
  run_scene(scene, TICK_RATE * 6);
  assert_true(myr_world_place(world, 0, &till, sizeof till) && count_customers(world, 0));
  myr_world_game(world)->control(world, 0, till.position);
  run_scene(scene, TICK_RATE * 6);
  assert_int_equal(count_customers(world, 0), 0);
  assert_between(figure(world, "have_starved"), 300, 600);
  myr_world_game(world)->control(world, 1, till.position);
  assert_true(myr_world_place(world, 0, &till, sizeof till));
  assert_string_equal(till.kind, "till");
  myr_scene_destroy(scene);
}

RUN_TESTS(T(tills_with_a_queue_are_busy_and_few_starve),
          T(a_small_town_with_a_greater_appetite_is_fed),
          T(a_shut_till_loses_its_customers_and_a_great_appetite_starves))
