/* The default budgets spread a burst of work, and hold up nothing else. */
#include "support.h"

#include "myriad/group.h"

enum { CROWD = 12000 };

static myr_world *world_with_crowd(float interval, myr_population_id *id) {
  myr_world_def def = world_def();
  def.group_capacity = 1;
  myr_world *world = make_world(def, open_ground(300, 300, 1));
  myr_population_def crowd = swarm_def(CROWD);
  crowd.capacity = CROWD * 2;
  crowd.think_interval = interval;
  crowd.avoidance = MYR_AVOID_NONE;
  *id = add_swarm(world, crowd, stand_idle);
  add_marker(world, "player", at(150, 150));
  return world;
}

static void wake_first(myr_world *world, myr_population_id id, uint32_t count) {
  static myr_subject all[CROWD];
  for (uint32_t slot = 0; slot < count; slot++)
    all[slot] = member(world, id, slot);
  assert_ok(myr_group_join(world, 0, all, count));
}

TEST(nobody_is_late_in_a_steady_scene_at_any_interval_or_tick_rate) {
  const float intervals[] = {0, 0.05F, 0.2F, 0.7F};
  uint64_t seed = 4;
  for (size_t i = 0; i < COUNT_OF(intervals); i++) {
    myr_population_id id;
    myr_world *world = world_with_crowd(intervals[i], &id);
    for (int tick = 0; tick < 60; tick++) /* even steps, and then uneven ones */
      assert_ok(myr_world_step(world, tick < 40 ? DT : random_between(&seed, 0.01F, 0.025F)));
    assert_true(myr_world_stats(world)->total_work[MYR_WORK_DECISIONS] > CROWD);
    assert_near(myr_world_stats(world)->worst_decision_lateness, 0, 0);
    assert_near(myr_world_stats(world)->worst_observation_age, 0, 0);
    myr_world_destroy(world);
  }
}

TEST(waking_everybody_is_spread_over_less_than_a_think_interval) {
  myr_population_id id;
  myr_world *world = world_with_crowd(0.2F, &id);
  const myr_stats *stats = myr_world_stats(world);
  run_ticks(world, 40);
  myr_world_reset_stats(world);
  wake_first(world, id, CROWD);
  run_ticks(world, 6);
  assert_true(stats->total_work[MYR_WORK_DECISIONS] >= CROWD);
  run_ticks(world, 30);
  assert_between(stats->peak_work[MYR_WORK_DECISIONS], CROWD / 12.0, CROWD / 3.0);
  assert_between(stats->peak_work[MYR_WORK_PERCEPTION], CROWD / 12.0, CROWD / 3.0);
  assert_between(stats->worst_decision_lateness, 2 * DT, 0.11);
  myr_world_destroy(world);
}

TEST(waking_many_on_every_tick_soon_counts_as_steady) {
  myr_population_id id;
  myr_world *world = world_with_crowd(2, &id);
  run_ticks(world, 1);
  for (int tick = 0; tick < 40; tick++) {
    wake_first(world, id, 4000);
    run_ticks(world, 1);
    uint32_t decisions = myr_world_stats(world)->work[MYR_WORK_DECISIONS];
    assert_true(tick == 0 ? decisions < 4000 : tick < 25 || decisions >= 4000);
  }
  myr_world_destroy(world);
}

TEST(a_wave_is_spread_but_adding_and_resizing_take_one_step) {
  myr_population_id id;
  myr_world *world = world_with_crowd(0.2F, &id);
  myr_wave wave;
  myr_wave_init(&wave, sizeof wave);
  wave.count = 5000;
  run_ticks(world, 1);
  assert_int_equal(live(world, id), CROWD);
  assert_ok(myr_population_spawn_wave(world, id, &wave));
  run_ticks(world, 1);
  assert_between(live(world, id), CROWD + 500, CROWD + 1000);
  run_ticks(world, 9);
  assert_int_equal(live(world, id), CROWD + 5000);
  for (uint32_t size = CROWD * 2; size > 100; size /= 20) {
    assert_ok(myr_population_resize(world, id, size));
    run_ticks(world, 1);
    assert_int_equal(live(world, id), size);
  }
  myr_world_destroy(world);
}

RUN_TESTS(T(nobody_is_late_in_a_steady_scene_at_any_interval_or_tick_rate),
          T(waking_everybody_is_spread_over_less_than_a_think_interval),
          T(waking_many_on_every_tick_soon_counts_as_steady),
          T(a_wave_is_spread_but_adding_and_resizing_take_one_step))
