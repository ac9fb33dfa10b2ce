/* The tasks that move a member, and the routes behind them. */
#include "support.h"

static myr_population_id add_walker(myr_world *world, myr_population_def def, const char *brain,
                                    myr_vec3 from, myr_vec3 to) {
  def.placements = &(myr_placement){from, to, true};
  def.placement_count = 1;
  return add_swarm(world, def, brain);
}

/* Walls from alternate sides, so that the way from left to right has many corners. */
static myr_terrain *slalom(int walls) {
  myr_terrain *terrain = open_ground(walls * 4 + 4, 10, 1);
  for (int i = 0; i < walls; i++)
    add_wall(terrain, 3 + i * 4, i % 2 ? 2 : 0, 4 + i * 4, i % 2 ? 10 : 8);
  return terrain;
}

TEST(a_fast_member_passes_each_waypoint_once) {
  myr_world *world = make_world(world_def(), slalom(20));
  myr_population_def def = swarm_def(1);
  def.speed = (myr_trait){.low = 20, .high = 20};
  myr_population_id one = add_walker(world, def, go_to_goal, at(1, 1), at(82, 5));
  const myr_members *m = myr_population_members(world, one);
  myr_vec3 before = at(1, 1);
  for (int tick = 0; tick < 20 * 14; tick++) {
    assert_ok(myr_world_step(world, 0.05));
    myr_vec3 now = at(m->x[0], m->z[0]);
    assert_true(myr_terrain_is_clear(myr_world_terrain(world), before, now, 0.2F));
    assert_between(now.x, before.x - 0.01, 82.2); /* it never turns back */
    before = now;
  }
  assert_int_equal(count_in_state(world, one, "arrived"), 1);
  assert_between(ground_distance(before, at(82, 5)), 0, 0.2);
  assert_between(myr_world_stats(world)->total_work[MYR_WORK_ROUTES], 2, 6); /* 12 corners a time */
  myr_world_destroy(world);
}

TEST(movement_goes_on_between_decisions) {
  myr_world *world = make_world(world_def(), open_ground(60, 10, 1));
  myr_population_def def = swarm_def(1);
  def.think_interval = 2;
  const myr_members *m =
      myr_population_members(world, add_walker(world, def, go_to_goal, at(1, 5), at(55, 5)));
  run_ticks(world, 125);
  assert_ok(myr_world_set_budget(world, MYR_WORK_DECISIONS, 0));
  float x = m->x[0];
  run_ticks(world, 600);
  assert_near(m->x[0] - x, 14, 0.01);
  assert_int_equal(myr_world_stats(world)->total_work[MYR_WORK_ROUTES], 0);
  myr_world_destroy(world);
}

TEST(a_sealed_goal_is_unreachable_without_a_search) {
  myr_terrain *terrain = open_ground(512, 512, 1);
  add_wall(terrain, 0, 500, 512, 501);
  myr_world_def wdef = world_def();
  wdef.budgets[MYR_WORK_ROUTES] = 8;
  myr_world *world = make_world(wdef, terrain);
  myr_population_def def = swarm_def(1000);
  def.spawn = (myr_area){0, 0, 512, 499};
  def.goal = at(256, 506);
  def.has_goal = true;
  myr_population_id crowd = add_swarm(world, def, go_to_goal);
  run_ticks(world, 30);
  assert_int_equal(count_in_state(world, crowd, "failed"), 1000);
  assert_int_equal(inspect(world, member(world, crowd, 0)).walk, MYR_WALK_UNREACHABLE);
  assert_int_equal(myr_world_stats(world)->total_work[MYR_WORK_ROUTE_NODES], 0);
  myr_world_destroy(world);
}

TEST(route_budgets_hold_and_everybody_is_served) {
  myr_world_def wdef = world_def();
  wdef.budgets[MYR_WORK_ROUTES] = 2;
  wdef.budgets[MYR_WORK_ROUTE_NODES] = 3;
  myr_world *world = make_world(wdef, slalom(4));
  myr_population_def def = swarm_def(40);
  def.spawn = (myr_area){0, 0, 3, 8};
  def.avoidance = MYR_AVOID_NONE;
  def.route_capacity = 25;
  def.goal = at(18, 5);
  def.has_goal = true;
  myr_population_id crowd = add_swarm(world, def, go_to_goal);
  run_ticks(world, 20);
  uint32_t waiting = 0;
  for (uint32_t slot = 0; slot < 40; slot++)
    waiting += inspect(world, member(world, crowd, slot)).walk == MYR_WALK_WAITING;
  assert_between(waiting, 30, 39);
  run_ticks(world, 70 * 60);
  const myr_stats *stats = myr_world_stats(world);
  assert_int_equal(count_in_state(world, crowd, "arrived"), 40);
  assert_int_equal(stats->peak_work[MYR_WORK_ROUTE_NODES], 3);
  assert_between(stats->peak_work[MYR_WORK_ROUTES], 1, 2);
  assert_true(stats->route_pool_waits > 0);
  myr_world_destroy(world);
}

TEST(a_door_that_shuts_blocks_at_once_and_the_crowd_takes_the_other) {
  myr_terrain *terrain = open_ground(40, 30, 1);
  add_wall(terrain, 20, 0, 21, 4);
  add_wall(terrain, 20, 7, 21, 24);
  add_wall(terrain, 20, 27, 21, 30);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(60);
  def.spawn = (myr_area){2, 1, 18, 10};
  def.goal = at(34, 5);
  def.has_goal = true;
  myr_population_id crowd = add_swarm(world, def, go_to_goal);
  const myr_members *m = myr_population_members(world, crowd);
  run_ticks(world, 5 * 60);
  assert_ok(myr_world_fill(world, (myr_area){20, 4, 21, 7}, MYR_WALL));
  for (int tick = 0; tick < 70 * 60; tick++) {
    run_ticks(world, 1);
    for (uint32_t i = 0; i < m->count; i++)
      assert_int_equal(myr_terrain_at(myr_world_terrain(world), at(m->x[i], m->z[i])), MYR_GROUND);
  }
  assert_int_equal(count_in_state(world, crowd, "arrived"), 60);
  myr_world_destroy(world);
}

TEST(five_hundred_edits_in_one_tick_all_apply) {
  myr_world *world = make_world(world_def(), open_ground(40, 10, 1));
  for (int row = 0; row < 10; row++)
    for (int column = -5; column < 45; column++)
      assert_ok(myr_world_fill(world, (myr_area){column, row, column + 1, row + 1},
                               (column + row) % 2 ? MYR_WALL : MYR_GROUND));
  run_ticks(world, 1);
  for (int row = 0; row < 10; row++)
    for (int column = -5; column < 45; column++)
      assert_int_equal(myr_terrain_cell(myr_world_terrain(world), column, row),
                       column < 0 || column >= 40 || (column + row) % 2);
  myr_world_destroy(world);
}

TEST(a_wide_body_takes_the_wide_door) {
  myr_terrain *terrain = open_ground(30, 30, 1);
  add_wall(terrain, 15, 0, 16, 5);
  add_wall(terrain, 15, 6, 16, 22);
  add_wall(terrain, 15, 25, 16, 30);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(1);
  def.radius = (myr_trait){.low = 1.2F, .high = 1.2F};
  myr_population_id giant = add_walker(world, def, go_to_goal, at(5, 5.5F), at(25, 5.5F));
  const myr_members *m = myr_population_members(world, giant);
  for (int tick = 0; tick < 40 * 60; tick++) {
    run_ticks(world, 1);
    assert_true(fabsf(m->x[0] - 15.5F) > 0.5F || m->z[0] > 23);
  }
  assert_int_equal(count_in_state(world, giant, "arrived"), 1);
  myr_world_destroy(world);
}

TEST(a_point_in_a_wall_is_reached_from_within_range) {
  myr_terrain *terrain = open_ground(20, 20, 1);
  add_wall(terrain, 9, 9, 11, 11);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_id one =
      add_walker(world, swarm_def(1), "{`root`: {`type`: `move_to`, `within`: 1.5}}", at(2, 10),
                 at(10.9F, 10));
  run_ticks(world, 12 * 60);
  myr_member_info info = inspect(world, member(world, one, 0));
  assert_int_equal(info.walk, MYR_WALK_ARRIVED);
  assert_between(ground_distance(info.position, at(10.9F, 10)), 0, 1.5);
  myr_world_destroy(world);
}

TEST(walking_straight_into_a_wall_fails_as_stuck) {
  myr_world *world = make_world(world_def(), slalom(1));
  myr_population_id one =
      add_walker(world, swarm_def(1),
                 "{`root`: {`type`: `machine`, `states`: {`walk`: {`do`: {`type`: `move_to`, "
                 "`route`: `direct`},"
                 "`transitions`: [{`on`: `failed`, `to`: `failed`}]}, `failed`: {}}}}",
                 at(1, 3), at(6, 3));
  uint32_t bumps = 0;
  for (int tick = 0; tick < 8 * 60; tick++) {
    run_ticks(world, 1);
    bumps += count_events(world, MYR_EVENT_BUMPED_WALL);
  }
  assert_int_equal(bumps, 1);
  assert_int_equal(count_in_state(world, one, "failed"), 1);
  assert_int_equal(inspect(world, member(world, one, 0)).walk, MYR_WALK_STUCK);
  myr_world_destroy(world);
}

TEST(an_actor_is_chased_round_walls_as_it_moves) {
  myr_world *world = make_world(world_def(), slalom(4));
  myr_subject player = add_marker(world, "player", at(18, 1));
  myr_population_id one = add_walker(
      world, swarm_def(1), "{`root`: {`type`: `move_to`, `point`: `player`}}", at(1, 1), at(0, 0));
  for (int tick = 0; tick < 45 * 60; tick++) {
    assert_ok(myr_member_teleport(world, player, at(18, 1 + fminf((float)tick / 200, 8))));
    run_ticks(world, 1);
  }
  assert_between(ground_distance(inspect(world, member(world, one, 0)).position, at(18, 9)), 0,
                 0.5);
  assert_between(myr_world_stats(world)->total_work[MYR_WORK_ROUTES], 1, 8);
  myr_world_destroy(world);
}

TEST(a_slower_target_is_caught_however_far_it_moves_between_decisions) {
  for (int tenths = 2; tenths <= 10; tenths += 8) {
    myr_world *world = make_world(world_def(), NULL);
    myr_subject prey = add_marker(world, "prey", at(6, 0));
    myr_population_def def = swarm_def(1);
    def.speed = (myr_trait){.low = 3, .high = 3};
    def.think_interval = tenths / 10.0F;
    add_walker(world, def, "{`root`: {`type`: `move_to`, `point`: `prey`}}", at(0, 0), at(0, 0));
    int tick = 0;
    for (; tick < 900 && !count_events(world, MYR_EVENT_TASK_FINISHED); tick++) {
      assert_ok(myr_member_teleport(world, prey, at(6 + tick / 30.0F, 0)));
      run_ticks(world, 1);
    }
    assert_between(tick, 240, 720); /* the gap closes at 1 m/s */
    myr_world_destroy(world);
  }
}

TEST(a_crowd_leaves_a_corner_whose_next_leg_is_shut) {
  myr_terrain *terrain = open_ground(40, 30, 1);
  add_wall(terrain, 20, 0, 21, 5);
  add_wall(terrain, 20, 6, 21, 22);
  add_wall(terrain, 20, 25, 21, 30);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(150);
  def.spawn = (myr_area){1, 7, 10, 14};
  def.goal = at(32, 5);
  def.has_goal = true;
  const myr_members *m = myr_population_members(world, add_swarm(world, def, go_to_goal));
  run_ticks(world, 60);
  assert_ok(myr_world_fill(world, (myr_area){20, 5, 21, 6}, MYR_WALL));
  run_ticks(world, 20 * 60);
  for (uint32_t i = 0; i < m->count; i++)
    assert_true(m->z[i] > 14 || m->x[i] > 21);
  myr_world_destroy(world);
}

TEST(one_that_flees_into_a_corner_stays_there) {
  myr_world *world = make_world(world_def(), open_ground(20, 20, 1));
  add_marker(world, "wolf", at(12, 12));
  const myr_members *m = myr_population_members(
      world, add_walker(world, swarm_def(1), "{`root`: {`type`: `flee`, `from`: `wolf`}}",
                        at(14, 14.2F), at(0, 0)));
  run_ticks(world, 30 * 60);
  for (int tick = 0; tick < 120; tick++) {
    run_ticks(world, 1);
    assert_between(hypotf(m->vx[0], m->vz[0]), 0, 0.01);
  }
  myr_world_destroy(world);
}

TEST(a_failed_walk_and_a_forced_state_are_explained) {
  char why[128];
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id one = add_swarm(world, swarm_def(1), go_to_goal);
  run_ticks(world, 1);
  assert_ok(myr_world_watch(world, member(world, one, 0)));
  run_ticks(world, 40);
  myr_world_explain(world, why, sizeof why);
  assert_string_equal(why, "walk -> failed because the task failed (last walk: no_destination)");
  assert_ok(myr_member_force_state(world, member(world, one, 0), "arrived"));
  run_ticks(world, 40);
  myr_world_explain(world, why, sizeof why);
  assert_string_equal(why, "the game forced arrived");
  myr_world_destroy(world);
}

TEST(patrol_roams_within_its_radius) {
  myr_world *world = make_world(world_def(), open_ground(60, 60, 1));
  const myr_members *m = myr_population_members(
      world, add_walker(world, swarm_def(1), "{`root`: {`type`: `patrol`, `radius`: 6}}",
                        at(30, 30), at(0, 0)));
  float furthest = 0, walked = 0;
  for (int tick = 0; tick < 3600; tick++) {
    run_ticks(world, 1);
    furthest = fmaxf(furthest, hypotf(m->x[0] - 30, m->z[0] - 30));
    walked += hypotf(m->vx[0], m->vz[0]) / 60;
  }
  assert_between(furthest, 4, 6);
  assert_between(walked, 75, 84);
  myr_world_destroy(world);
}

TEST(flee_turns_along_a_wall_and_succeeds_at_its_distance) {
  myr_world *world = make_world(world_def(), open_ground(10, 60, 1));
  add_marker(world, "wolf", at(4, 30));
  myr_population_id one =
      add_walker(world, swarm_def(1), "{`root`: {`type`: `flee`, `from`: `wolf`, `distance`: 15}}",
                 at(7, 30), at(0, 0));
  run_ticks(world, 15 * 60);
  assert_between(ground_distance(inspect(world, member(world, one, 0)).position, at(4, 30)), 15,
                 15.5);
  myr_world_destroy(world);
}

typedef struct navmesh {
  myr_route_request asked[8];
  uint32_t count;
} navmesh;

static void keep_requests(void *context, myr_world *world, const myr_route_request *routes,
                          uint32_t count) {
  navmesh *mesh = context;
  for (uint32_t i = 0; i < count; i++)
    mesh->asked[mesh->count++ % 8] = routes[i];
}

TEST(the_host_answers_routes_late_or_not_at_all) {
  navmesh mesh = {0};
  myr_world_def wdef = world_def();
  wdef.request_routes = keep_requests;
  wdef.context = &mesh;
  myr_world *world = make_world(wdef, NULL);
  myr_population_id one = add_walker(world, swarm_def(1), go_to_goal, at(0, 0), at(10, 0));
  run_ticks(world, 60);
  myr_subject walker = member(world, one, 0);
  assert_int_equal(mesh.count, 1);
  assert_int_equal(inspect(world, walker).walk, MYR_WALK_WAITING);
  run_ticks(world, 300);
  assert_int_equal(mesh.count, 2); /* it asks again */
  assert_int_equal(myr_world_answer_route(world, &mesh.asked[1], &(myr_vec3){NAN, 0, 0}, 1),
                   MYR_INVALID);
  assert_ok(myr_world_answer_route(world, &mesh.asked[1], (myr_vec3[]){at(0, 7), at(10, 0)}, 2));
  run_ticks(world, 200);
  assert_between(inspect(world, walker).position.z, 4, 7);

  assert_ok(myr_member_set_goal(world, walker, &(myr_vec3){-50, 0, 0}));
  run_ticks(world, 30);
  assert_int_equal(myr_world_answer_route(world, &mesh.asked[0], &(myr_vec3){1, 0, 0}, 1),
                   MYR_STALE);
  assert_ok(myr_world_answer_route(world, &mesh.asked[2], NULL, 0));
  run_ticks(world, 40);
  assert_int_equal(count_in_state(world, one, "failed"), 1);
  myr_world_destroy(world);
}

TEST(the_host_can_own_the_positions) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(1);
  def.host_moves = true;
  myr_population_id one = add_walker(world, def, go_to_goal, at(0, 0), at(3, 4));
  const myr_members *m = myr_population_members(world, one);
  run_ticks(world, 60);
  assert_near(m->x[0], 0, 0);
  for (int tick = 0; tick < 300; tick++) {
    myr_vec3 next = at(m->x[0] + m->want_x[0] / 60, m->z[0] + m->want_z[0] / 60);
    assert_ok(myr_population_set_positions(world, one, &next, 1));
    run_ticks(world, 1);
  }
  assert_int_equal(count_in_state(world, one, "arrived"), 1);
  assert_int_equal(myr_population_set_positions(world, one, &(myr_vec3){NAN, 0, 0}, 1),
                   MYR_INVALID);
  myr_world_destroy(world);
}

TEST(a_member_that_stands_still_says_why) {
  const char *const cases[][2] = {
      {NULL, "it has no brain"},
      {stand_idle, "it is idle"},
      {"{`root`: {`type`: `wait`, `seconds`: 3}}", "it is waiting, for 2.0 s more"},
      {"{`root`: {`type`: `move_to`}}", "the point that it was sent to is not set"},
      {"{`root`: {`type`: `move_to`, `point`: [18, 5]}}", "no route leads to its destination"},
      {"{`root`: {`type`: `move_to`, `point`: [18, 2], `route`: `direct`}}",
       "a wall is in its way"},
      {"{`root`: {`type`: `move_to`, `point`: [7, 2]}}",
       "waiting for a route, under a budget of 0 a tick"},
      {"{`root`: {`type`: `move_to`, `point`: [1, 9]}}", ""}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_terrain *terrain = open_ground(20, 10, 1);
    myr_world_def def = world_def();
    myr_population_def one = swarm_def(1);
    char why[200];
    add_wall(terrain, 10, 0, 11, 10);
    add_wall(terrain, 5, 0, 6, 8);
    def.budgets[MYR_WORK_ROUTES] = 0;
    one.think_interval = 0;
    one.placements = &(myr_placement){at(4.5F, 2)};
    one.placement_count = 1;
    myr_world *world = make_world(def, terrain);
    myr_population_id swarm = add_swarm(world, one, cases[i][0]);
    run_ticks(world, 60);
    assert_int_equal(myr_member_explain_stillness(world, member(world, swarm, 0), why, sizeof why) >
                         0,
                     *cases[i][1] != 0);
    assert_contains(why, cases[i][1]);
    myr_world_destroy(world);
  }
}

RUN_TESTS(T(a_member_that_stands_still_says_why), T(a_fast_member_passes_each_waypoint_once),
          T(movement_goes_on_between_decisions), T(a_sealed_goal_is_unreachable_without_a_search),
          T(route_budgets_hold_and_everybody_is_served),
          T(a_door_that_shuts_blocks_at_once_and_the_crowd_takes_the_other),
          T(five_hundred_edits_in_one_tick_all_apply), T(a_wide_body_takes_the_wide_door),
          T(a_point_in_a_wall_is_reached_from_within_range),
          T(walking_straight_into_a_wall_fails_as_stuck),
          T(an_actor_is_chased_round_walls_as_it_moves),
          T(a_slower_target_is_caught_however_far_it_moves_between_decisions),
          T(a_crowd_leaves_a_corner_whose_next_leg_is_shut),
          T(one_that_flees_into_a_corner_stays_there),
          T(a_failed_walk_and_a_forced_state_are_explained), T(patrol_roams_within_its_radius),
          T(flee_turns_along_a_wall_and_succeeds_at_its_distance),
          T(the_host_answers_routes_late_or_not_at_all), T(the_host_can_own_the_positions))
