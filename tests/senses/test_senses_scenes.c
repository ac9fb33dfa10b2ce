/* The senses in whole scenes, on several threads, and in a save of release 1.0.0. */
#include "support.h"

#define FILES SAMPLES "/../tests/"

TEST(everybody_ends_in_the_right_state) {
  static const struct {
    const char *path;
    uint32_t ticks;
  } cases[] = {{FILES "senses/scenes/hidden_foes.scene.json", 60},
               {FILES "senses/scenes/noise_flood.scene.json", 600},
               {FILES "senses/scenes/footstep.scene.json", 600},
               {FILES "senses/scenes/far_tier.scene.json", 900},
               {FILES "senses/scenes/short_budget.scene.json", 900},
               {FILES "senses/scenes/target_gone.scene.json", 120},
               {FILES "senses/scenes/two_targets.scene.json", 180}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_scene *scene;
    assert_ok(myr_scene_open(&(myr_scene_def){sizeof(myr_scene_def), .path = cases[i].path}, &scene,
                             NULL));
    run_scene(scene, cases[i].ticks);
    myr_world *world = myr_scene_world(scene);
    myr_population_id p = myr_world_find_population(world, "p");
    assert_int_equal(count_in_state(world, p, "right"), live(world, p));
    myr_scene_destroy(scene);
  }
}

static const char *const soldier =
    "{`root`: {`type`: `utility`, `margin`: 0.1, `options`: [{`for_each_target`: true, "
    "`considerations`: [{`input`: `target_distance`, `range`: [20, 0]}], `do`: {`type`: `move_to`, "
    "`point`: `target`}}, {`when`: `noise_heard`, `do`: {`type`: `retire`}}]}}";

static uint64_t hash_of_a_battle(myr_jobs jobs) {
  uint64_t seed = 1;
  myr_terrain *terrain = open_ground(100, 100, 1);
  add_wall(terrain, 50, 20, 51, 80);
  myr_world_def def = world_def();
  def.jobs = jobs;
  myr_world *world = make_world(def, terrain);
  for (uint32_t side = 0; side < 2; side++) {
    myr_population_def army = swarm_def(4500);
    army.name = side ? "red" : "blue";
    army.spawn = (myr_area){(float)side * 51, 0, (float)side * 51 + 49, 100};
    army.avoidance = MYR_AVOID_NONE;
    army.category = 16U << side;
    army.sees = 32U >> side;
    add_swarm(world, army, soldier);
  }
  for (uint32_t tick = 0; tick < 30; tick++) {
    for (uint32_t i = 0; i < 20; i++)
      assert_ok(myr_world_post_noise(
          world, (myr_noise){at(random_between(&seed, 0, 100), random_between(&seed, 0, 100)),
                             random_between(&seed, 0, 0.3F), 1}));
    run_ticks(world, 1);
  }
  uint64_t hash = myr_world_hash(world) ^ myr_world_stats(world)->total_work[MYR_WORK_RAYS];
  myr_world_destroy(world);
  return hash;
}

TEST(threads_change_nothing_that_is_sensed) {
  myr_pool *pool;
  assert_ok(myr_pool_create(3, NULL, &pool, NULL));
  assert_true(hash_of_a_battle(myr_pool_jobs(pool)) == hash_of_a_battle((myr_jobs){0}));
  myr_pool_destroy(pool);
}

static const char *const wary =
    "{`root`: {`type`: `machine`, `states`: {`calm`: {`transitions`: [{`when`: `alarm > 0`, `to`: "
    "`alarmed`}]}, `alarmed`: {}}}}";

/* The last bird is within earshot of only the last of a hundred callers, who all share a cell. */
TEST(an_alarm_is_passed_on_however_many_call) {
  myr_placement placements[101];
  for (uint32_t i = 0; i < COUNT_OF(placements); i++)
    placements[i] = (myr_placement){.position = {i < 99 ? 0.5F : i == 99 ? 4 : 9, 10, 1}};
  myr_population_def def = swarm_def(COUNT_OF(placements));
  def.flies = true;
  def.placements = placements;
  def.placement_count = COUNT_OF(placements);
  def.hearing = (myr_trait){.low = 5, .high = 5};
  def.speed = (myr_trait){0};
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id birds = add_swarm(world, def, wary);
  run_ticks(world, 1);
  for (uint32_t i = 0; i < 10000; i++) /* only the first is in earshot */
    assert_ok(myr_world_post_noise(world, (myr_noise){{i ? 500 : 0, 10, 1}, 1, 1}));
  run_ticks(world, 1);
  assert_int_equal(count_in_state(world, birds, "alarmed"), 100);
  run_ticks(world, 8);
  assert_int_equal(count_in_state(world, birds, "alarmed"), 101);
  myr_world_destroy(world);
}

static void answer_while(void *is_answering, myr_world *world, const myr_ray_request *rays,
                         uint32_t count) {
  for (uint32_t i = 0; *(bool *)is_answering && i < count; i++)
    assert_ok(myr_world_answer_ray(world, &rays[i], true));
}

static uint32_t count_of(myr_world *world, const char *population, const char *state) {
  return count_in_state(world, myr_world_find_population(world, population), state);
}

/* When it was saved, no ray of the 20 `watchers` had been answered. About half of the 20 `near` had
 * received a noise, and another for the 20 `far` was still in the command queue. */
TEST(a_save_of_release_1_keeps_its_open_rays_and_unheard_noises) {
  static char bytes[1 << 16];
  FILE *file = fopen(FILES "fixtures/v1/senses.save", "rb");
  assert_non_null(file);
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  bool is_answering = true;
  myr_world *world;
  myr_world_def def = world_def();
  def.request_rays = answer_while;
  def.context = &is_answering;
  assert_ok(myr_world_create_from_save(&def, NULL, bytes, size, &world, NULL));
  assert_between(count_of(world, "near", "once"), 1, 19);
  assert_ok(myr_world_repeat_requests(world));
  is_answering = false;
  run_ticks(world, 150);
  assert_int_equal(count_of(world, "watchers", "right"), 20);
  assert_int_equal(count_of(world, "near", "once"), 20);
  assert_int_equal(count_of(world, "far", "once"), 20);
  myr_world_destroy(world);
}

RUN_TESTS(T(everybody_ends_in_the_right_state), T(threads_change_nothing_that_is_sensed),
          T(an_alarm_is_passed_on_however_many_call),
          T(a_save_of_release_1_keeps_its_open_rays_and_unheard_noises))
