/* Whole crowds, through the streets and doors of `myriad bench flow`. */
#include "bench/crowds/streets.h"
#include "support.h"

static street_result walk(const street *plan, street_setting setting) {
  street_result result;
  myr_error error;
  assert_ok(walk_street(plan, &setting, &result, &error));
  return result;
}

static const street *street_named(const char *name) {
  const street *plan = streets;
  while (strcmp(plan->name, name) != 0)
    plan++;
  return plan;
}

TEST(everybody_leaves_in_time_by_field_or_path_with_or_without_anticipating) {
  for (const street *plan = streets; plan->name; plan++)
    for (int mode = 0; mode < 4; mode++) {
      street_setting setting = usual_street_setting();
      setting.by_path = mode % 2;
      setting.anticipates = mode / 2;
      if (IS_SANITIZED && (mode != (plan - streets) % 4 || plan->crowds[0].count > 300))
        continue;
      street_result result = walk(plan, setting);
      if (result.seconds > plan->limit || result.overlap > 0.3F)
        fail_msg("%s in mode %d: %.0f s, with an overlap of %.2f", plan->name, mode, result.seconds,
                 result.overlap);
    }
}

TEST(a_door_passes_people_alike_at_any_tick_rate) {
  static const uint32_t rates[] = {10, 15, 24, 240};
  street_setting setting = usual_street_setting();
  float least = INFINITY, most = 0;
  for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
    setting.tick_rate = rates[i];
    float seconds = walk(street_named("1 m, one way"), setting).seconds;
    least = fminf(least, seconds);
    most = fmaxf(most, seconds);
  }
  assert_between(most / least, 1, 1.15);
}

TEST(flow_rises_in_proportion_to_width) {
  street_setting setting = usual_street_setting();
  float narrow, wide;
  myr_error error;
  setting.cell_size = setting.radius = 0.2F;
  setting.speed = 1.34F;
  assert_ok(measure_gap_flow(2.4F, &setting, &narrow, &error));
  assert_ok(measure_gap_flow(4.8F, &setting, &wide, &error));
  assert_between(wide / narrow, 1.8, 2.3);
}

TEST(the_hash_is_the_same_at_any_width_and_on_two_threads) {
  street plan = {"",
                 6,
                 140,
                 60,
                 {{69, 0, 71, 29}, {69, 31, 71, 60}},
                 {{2500, {35, 5, 69, 55}, 136, 30}, {2500, {71, 5, 105, 55}, 4, 30}}};
  street_setting setting = usual_street_setting();
  myr_pool *pool;
  setting.by_path = true;
  uint64_t hash = walk(&plan, setting).hash;
  assert_ok(myr_pool_create(2, NULL, &pool, NULL));
  setting.world.jobs = myr_pool_jobs(pool);
  setting.world.simd = MYR_SIMD_SCALAR;
  assert_int_equal(walk(&plan, setting).hash, hash);
  myr_pool_destroy(pool);
}

static myr_world *open_street(const char *name, bool by_path) {
  street_setting setting = usual_street_setting();
  myr_world *world;
  myr_error error;
  setting.by_path = by_path;
  assert_ok(make_street(street_named(name), &setting, &world, &error));
  return world;
}

static void run_seconds(myr_world *world, int seconds) {
  for (int tick = 0; tick < seconds * 30; tick++)
    assert_ok(myr_world_step(world, 1.0 / 30));
}

TEST(turns_and_tolls_are_saved_and_rolled_back) {
  for (int by_path = 0; by_path < 2; by_path++) {
    myr_world *world = open_street("1 m, two ways", by_path),
              *loaded = open_street("1 m, two ways", by_path);
    myr_snapshot *snapshot;
    run_seconds(world, 25);
    saved_game saved = save_game(world);
    assert_ok(myr_snapshot_create(world, &snapshot));
    assert_ok(myr_world_load(loaded, saved.bytes, saved.size, MYR_LOAD_EXACT));
    run_seconds(world, 25);
    run_seconds(loaded, 25);
    assert_int_equal(myr_world_hash(loaded), myr_world_hash(world));
    assert_ok(myr_snapshot_restore(snapshot));
    run_seconds(world, 25);
    assert_int_equal(myr_world_hash(loaded), myr_world_hash(world));
    myr_snapshot_destroy(snapshot);
    free(saved.bytes);
    myr_world_destroy(loaded);
    myr_world_destroy(world);
  }
}

TEST(those_who_wait_their_turn_stand_clear_say_so_and_get_one) {
  myr_world *world = open_street("1 m, two ways", false);
  uint32_t waiting = 0, in_the_lane = 0;
  run_seconds(world, 28);
  for (uint32_t crowd = 0; crowd < 2; crowd++) {
    const myr_members *m = myr_population_members(world, myr_world_population(world, crowd));
    for (uint32_t row = 0; row < m->count; row++) {
      char why[200] = "";
      myr_member_explain_stillness(world, myr_members_subject(m, row), why, sizeof why);
      if (!strstr(why, "waiting its turn"))
        continue;
      waiting += inspect(world, myr_members_subject(m, row)).walk == MYR_WALK_HELD_UP;
      in_the_lane += fabsf(m->z[row] - 20.5F) < 0.9F && fabsf(m->x[row] - 30) < 5;
    }
  }
  assert_between(waiting, 40, 100);
  assert_int_equal(in_the_lane, 0);
  run_seconds(world, 50);
  for (uint32_t crowd = 0; crowd < 2; crowd++)
    assert_between(live(world, myr_world_population(world, crowd)), 0, 80);
  myr_world_destroy(world);
}

TEST(turns_end_when_the_wall_comes_down) {
  myr_world *world = open_street("1 m, two ways", false);
  run_seconds(world, 20);
  assert_ok(myr_world_fill(world, (myr_area){29, 0, 31, 40}, MYR_GROUND));
  run_seconds(world, 32);
  assert_int_equal(
      live(world, myr_world_population(world, 0)) + live(world, myr_world_population(world, 1)), 0);
  myr_world_destroy(world);
}

/* The two crowds set the turns going, and are gone in 90 s. Alone, a crossing takes 35 s. */
TEST(steady_light_traffic_is_not_kept_waiting_for_turns) {
  myr_world *world = open_street("2 m, two ways", false);
  myr_population_def def = swarm_def(90);
  def.spawn = (myr_area){2, 2, 58, 38};
  def.speed = (myr_trait){1.2F, 1.6F};
  add_swarm(world, def,
            "{`facts`: {`west`: [3, 20], `east`: [57, 20]}, `root`: {`type`: `machine`, `states`: {"
            " `out`: {`do`: {`type`: `move_to`, `point`: `east`, `within`: 3, `pack`: false},"
            "  `transitions`: [{`on`: `succeeded`, `to`: `back`}]},"
            " `back`: {`do`: {`type`: `move_to`, `point`: `west`, `within`: 3, `pack`: false},"
            "  `transitions`: [{`on`: `succeeded`, `to`: `out`}]}}}}");
  run_seconds(world, 120);
  uint32_t crossings = 0;
  for (int tick = 0; tick < 30 * 300; tick++) {
    assert_ok(myr_world_step(world, 1.0 / 30));
    crossings += count_events(world, MYR_EVENT_STATE_CHANGED);
  }
  assert_between(90 * 300.0 / crossings, 35, 48);
  myr_world_destroy(world);
}

/* A member has chosen a door once it is within 3 m of it. */
TEST(a_crowd_shares_three_doors_and_few_change_their_minds) {
  myr_world *world = open_street("three doors", false);
  myr_population_id crowd = myr_world_population(world, 0);
  uint8_t chosen[1000] = {0};
  uint32_t used[4] = {0}, changes = 0;
  for (int second = 0; second < 90; second++) {
    run_seconds(world, 1);
    const myr_members *m = myr_population_members(world, crowd);
    for (uint32_t row = 0; row < m->count; row++)
      for (uint8_t door = 1, *own = &chosen[myr_members_subject(m, row).slot]; door <= 3; door++)
        if (*own != door && hypotf(m->x[row] - 39, m->z[row] - (6 + door * 12)) < 3) {
          changes += *own != 0;
          *own = door;
        }
  }
  for (uint32_t slot = 0; slot < 1000; slot++)
    used[chosen[slot]]++;
  for (int door = 1; door <= 3; door++)
    assert_between(used[door], 250, 450);
  assert_between(changes, 0, 30);
  myr_world_destroy(world);
}

RUN_TESTS(T(steady_light_traffic_is_not_kept_waiting_for_turns),
          T(turns_end_when_the_wall_comes_down),
          T(everybody_leaves_in_time_by_field_or_path_with_or_without_anticipating),
          T(a_door_passes_people_alike_at_any_tick_rate), T(flow_rises_in_proportion_to_width),
          T(the_hash_is_the_same_at_any_width_and_on_two_threads),
          T(turns_and_tolls_are_saved_and_rolled_back),
          T(those_who_wait_their_turn_stand_clear_say_so_and_get_one),
          T(a_crowd_shares_three_doors_and_few_change_their_minds))
