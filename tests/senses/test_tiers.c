/* Foci and detail tiers. */
#include "support.h"

TEST(tiers_go_by_the_nearest_focus_with_hysteresis) {
  static const float walk[] = {10, 26, 27.5F, 26, 24.9F, 61, 63, 61, 59, 0, 100, 190};
  static const uint8_t wanted[] = {0, 0, 1, 1, 0, 1, 2, 2, 1, 0, 2, 0};
  const myr_vec3 foci[] = {{0, 0, 0}, {200, 0, 0}};
  uint8_t tier = 0;
  for (size_t i = 0; i < COUNT_OF(walk); i++) {
    myr_tiers_update((myr_tier_limits){25, 60, 2}, foci, 2, &walk[i], NULL, &(float){0}, 1, &tier);
    assert_int_equal(tier, wanted[i]);
  }
}

typedef struct clock_book {
  uint32_t steps;
  double seconds, first, latest;
} clock_book;

static void keep_time(const myr_task_batch *batch) {
  clock_book *book = batch->context;
  double now = myr_world_seconds(myr_task_members(batch)->world);
  assert_true(now > book->latest);
  book->first = book->steps++ ? book->first : now;
  book->latest = now;
  book->seconds += batch->dt[0];
}

static myr_world *world_of_one(clock_book *book, float interval) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(1);
  def.spawn = (myr_area){0, 0, 0, 0};
  def.think_interval = interval;
  def.tasks = &(myr_task_def){sizeof(myr_task_def), "a", .step = keep_time, .context = book};
  def.task_count = 1;
  add_swarm(world, def, "{`root`: {`type`: `a`}}");
  return world;
}

TEST(far_members_think_less_often_and_catch_up_when_the_focus_comes) {
  clock_book book = {0};
  myr_world *world = world_of_one(&book, 0.5F);
  assert_ok(myr_world_set_focus(world, 3, &(myr_vec3){100, 0, 0}));
  run_ticks(world, 6000);
  assert_between(book.steps, 47, 54);
  for (uint32_t steps = book.steps; steps == book.steps;)
    run_ticks(world, 1);
  double before = book.latest;
  run_ticks(world, 40);
  assert_ok(myr_world_set_focus(world, 3, NULL));
  run_ticks(world, 1);
  assert_between(book.latest - before, 0.6, 0.7);
  assert_int_equal(myr_world_set_focus(world, 8, NULL), MYR_INVALID);
  assert_int_equal(myr_world_set_focus(world, 0, &(myr_vec3){NAN, 0, 0}), MYR_INVALID);
  myr_world_destroy(world);
}

TEST(a_member_that_changes_tier_every_tick_updates_at_most_once_a_tick_and_loses_no_time) {
  static const float intervals[] = {0, 0.2F}, places[] = {0, 100, 40};
  for (size_t i = 0; i < COUNT_OF(intervals); i++) {
    clock_book book = {0};
    myr_world *world = world_of_one(&book, intervals[i]);
    for (int tick = 0; tick < 600; tick++) {
      assert_ok(myr_world_set_focus(world, 0, &(myr_vec3){places[tick % 3], 0, 0}));
      run_ticks(world, 1);
      assert_int_equal(myr_population_members(world, myr_world_population(world, 0))->tiers[0],
                       (3 - tick % 3) % 3);
    }
    assert_near(book.seconds, book.latest - book.first, 1e-4);
    assert_between(book.steps, i ? 40 : 200, i ? 63 : 600);
    myr_world_destroy(world);
  }
}

RUN_TESTS(T(tiers_go_by_the_nearest_focus_with_hysteresis),
          T(far_members_think_less_often_and_catch_up_when_the_focus_comes),
          T(a_member_that_changes_tier_every_tick_updates_at_most_once_a_tick_and_loses_no_time))
