/* Whole scenes, with default settings, that are hard on routes. They are in scenes/. */
#include "cli/bake/mesh.h"
#include "floor_watch.h"

#define SCENE(name) SAMPLES "/../tests/levels/scenes/" name ".scene.json"

static myr_scene *scene;
static myr_world *world;

static myr_population_id open_case(const char *path, const char *map_path) {
  myr_scene_def def = {
      .size = sizeof def, .path = path, .map_path = map_path, .bake_file = bake_mesh_file};
  myr_error error;
  if (myr_scene_open(&def, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  world = myr_scene_world(scene);
  return myr_world_population(world, 0);
}

static void run_until_all_arrive(myr_population_id p, uint32_t count, double seconds) {
  while (count_in_state(world, p, "right") < count && myr_world_seconds(world) < seconds)
    run_scene(scene, 10);
  assert_int_equal(count_in_state(world, p, "right"), count);
}

enum { SIDE = 768, WALL_X = 384, WALL_END = 748 };

/* Trees make so many jump points that one search cannot hold them. None is by either end. */
static void write_forest(const char *path) {
  FILE *file = fopen(path, "wb");
  uint64_t seed = 1;
  assert_non_null(file);
  fprintf(file, "type octile\nheight %d\nwidth %d\nmap\n", SIDE, SIDE);
  for (int z = 0; z < SIDE; z++) {
    for (int x = 0; x < SIDE; x++) {
      bool is_tree = next_random(&seed) % 100 < 8 && (abs(z - 23) > 2 || abs(x - WALL_X) > 22);
      fputc(is_tree || (x == WALL_X && z < WALL_END) ? '@' : '.', file);
    }
    fputc('\n', file);
  }
  fclose(file);
}

TEST(a_long_way_round_through_a_forest_is_found) {
  write_forest("forest.map");
  myr_population_id p = open_case(SCENE("long_way_round"), "forest.map");
  remove("forest.map");
  run_until_all_arrive(p, 1, 400);
  const double least = 2 * (WALL_END - 23.5), speed = 6;
  assert_between(myr_world_seconds(world) * speed, least, least * 1.1);
  assert_true(inspect(world, member(world, p, 0)).position.x > WALL_X);
  myr_scene_destroy(scene);
}

TEST(three_squads_on_a_large_map_all_move_within_two_seconds) {
  open_case(SCENE("three_squads"), NULL);
  run_scene(scene, 120);
  for (uint32_t i = 0; i < 30; i++) {
    myr_member_info info =
        inspect(world, member(world, myr_world_population(world, i / 10), i % 10));
    assert_true(hypotf(info.velocity.x, info.velocity.z) > 0.5F);
    assert_true(ground_distance(info.position, info.goal) < ground_distance(info.home, info.goal));
  }
  myr_scene_destroy(scene);
}

TEST(all_arrive_on_the_goals_side_of_a_wall) {
  myr_population_id p = open_case(SCENE("behind_a_wall"), NULL);
  run_until_all_arrive(p, 30, 90);
  for (uint32_t slot = 0; slot < 30; slot++)
    assert_true(inspect(world, member(world, p, slot)).position.x > 11);
  myr_scene_destroy(scene);
}

TEST(all_arrive_on_another_floor) {
  myr_population_id p = open_case(SCENE("another_floor"), level_data_path("dungeon", ".obj"));
  run_until_all_arrive(p, 40, 400);
  for (uint32_t slot = 0; slot < 40; slot++) {
    myr_member_info info = inspect(world, member(world, p, slot));
    assert_near(info.home.y, 13.5, 1.2);
    float distance = ground_distance(info.position, at(-16.448F, -16.336F));
    assert_between(distance, 0, 6);
    assert_near(info.position.y, 7.915, 0.2 + distance * 0.6); /* the goal is on a ramp */
  }
  myr_scene_destroy(scene);
}

RUN_TESTS(T(a_long_way_round_through_a_forest_is_found),
          T(three_squads_on_a_large_map_all_move_within_two_seconds),
          T(all_arrive_on_the_goals_side_of_a_wall), T(all_arrive_on_another_floor))
