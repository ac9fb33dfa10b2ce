/* Who allocates what and when, as the host's allocator sees it. */
#include "base/arena.h"
#include "support.h"

static myr_status open_counted(counter *count, myr_scene **scene) {
  myr_world_def world = world_def();
  world.allocator = counting_allocator(count);
  myr_scene_def def = {
      .size = sizeof def, .path = SAMPLES "/crowd/crowd.scene.json", .world = &world};
  return myr_scene_open(&def, scene, NULL);
}

TEST(stepping_allocates_nothing_and_destroying_frees_everything) {
  counter count = {0};
  myr_scene *scene;
  assert_ok(open_counted(&count, &scene));
  size_t calls = count.calls;
  for (int tick = 0; tick < 900; tick++)
    assert_ok(myr_scene_step(scene, NULL));
  assert_int_equal(count.calls, calls);
  myr_scene_destroy(scene);
  assert_int_equal(count.live_bytes, 0);
}

TEST(reserved_bytes_are_exact_and_a_population_gives_its_own_back) {
  counter count = {0};
  myr_world_def def = world_def();
  def.allocator = counting_allocator(&count);
  myr_world *world = make_world(def, open_ground(64, 64, 1));
  size_t after_first = 0;
  for (int round = 0; round < 3; round++) {
    myr_population_id crowd = add_swarm(world, swarm_def(20000), go_to_goal);
    size_t with_crowd = count.live_bytes;
    assert_int_equal(myr_world_stats(world)->reserved_bytes, with_crowd);
    assert_ok(myr_world_remove_population(world, crowd));
    after_first = round ? after_first : count.live_bytes;
    assert_int_equal(count.live_bytes, after_first);
    assert_true(with_crowd - after_first > 20000 * 200);
  }
  myr_world_destroy(world);
  assert_int_equal(count.live_bytes, 0);
}

TEST(a_member_of_the_horde_takes_at_most_256_bytes) {
  myr_scene *scene;
  assert_ok(myr_scene_open(
      &(myr_scene_def){sizeof(myr_scene_def), SAMPLES "/horde/horde.scene.json"}, &scene, NULL));
  myr_world *world = myr_scene_world(scene);
  run_scene(scene, 2);
  assert_ok(myr_world_step(world, 0)); /* so that it leaves no events behind */
  uint64_t with_horde = myr_world_stats(world)->reserved_bytes;
  assert_ok(myr_world_remove_population(world, myr_world_find_population(world, "horde")));
  assert_between((with_horde - myr_world_stats(world)->reserved_bytes) / 100000.0, 100, 256);
  myr_scene_destroy(scene);
}

TEST(small_things_take_little_room_beside_large_ones) {
  myr_arena arena = myr_arena_make(NULL);
  assert_non_null(myr_arena_take(&arena, 8 << 20, 1));
  for (int i = 0; i < 100; i++)
    assert_non_null(myr_arena_take(&arena, 64, 1));
  assert_between(arena.reserved - (8 << 20), 100 * 64, 100 * 64 * 2);
  myr_arena_free(&arena);
}

TEST(any_allocation_can_fail_without_a_leak) {
  counter count = {0};
  myr_scene *scene;
  assert_ok(open_counted(&count, &scene));
  myr_scene_destroy(scene);
  for (size_t failing = 1, calls = count.calls; failing <= calls; failing++) {
    count = (counter){.fail_at = failing};
    assert_int_equal(open_counted(&count, &scene), MYR_OUT_OF_MEMORY);
    assert_null(scene);
    assert_int_equal(count.live_bytes, 0);
  }
}

TEST(a_world_is_unchanged_by_a_population_that_ran_out_of_memory) {
  counter count = {0};
  myr_world_def wdef = world_def();
  wdef.allocator = counting_allocator(&count);
  myr_world *world = make_world(wdef, open_ground(64, 64, 1)),
            *twin = make_world(world_def(), open_ground(64, 64, 1));
  add_swarm(world, swarm_def(30), "{`root`: {`type`: `patrol`}}");
  add_swarm(twin, swarm_def(30), "{`root`: {`type`: `patrol`}}");
  myr_population_def def = swarm_def(500);
  myr_brain *brain = load_brain(go_to_goal);
  def.name = "late";
  def.brain = brain;
  def.radius = (myr_trait){.low = 0.8F, .high = 0.8F};
  for (size_t failing = 1;; failing++) {
    count.fail_at = count.calls + failing;
    myr_status status = myr_world_add_population(world, &def, NULL);
    if (status == MYR_OK)
      break;
    assert_int_equal(status, MYR_OUT_OF_MEMORY);
    run_ticks(world, 1);
    run_ticks(twin, 1);
    assert_int_equal(myr_world_hash(world), myr_world_hash(twin));
  }
  assert_true(myr_world_stats(world)->ticks > 40);
  myr_brain_destroy(brain);
  myr_world_destroy(twin);
  myr_world_destroy(world);
  assert_int_equal(count.live_bytes, 0);
}

RUN_TESTS(T(stepping_allocates_nothing_and_destroying_frees_everything),
          T(reserved_bytes_are_exact_and_a_population_gives_its_own_back),
          T(a_member_of_the_horde_takes_at_most_256_bytes),
          T(small_things_take_little_room_beside_large_ones),
          T(any_allocation_can_fail_without_a_leak),
          T(a_world_is_unchanged_by_a_population_that_ran_out_of_memory))
