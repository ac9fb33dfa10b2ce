/* Members that follow fields in a world. */
#include "support.h"

#include "systems/walk/walk.h"

static myr_population_def heading_to(uint32_t count, myr_area spawn, myr_vec3 goal) {
  myr_population_def def = swarm_def(count);
  def.spawn = spawn;
  def.goal = goal;
  def.has_goal = true;
  return def;
}

static uint32_t count_walks(myr_world *world, myr_population_id swarm, myr_walk_status status) {
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < live(world, swarm); slot++)
    count += inspect(world, member(world, swarm, slot)).walk == status;
  return count;
}

static uint32_t fields_in_use(const myr_world *world) {
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < MYR_MAX_FLOWS; slot++)
    count += myr_flow_in(&myr_routing_of(world)->flows, slot) != NULL;
  return count;
}

TEST(a_crowd_shares_one_field_packs_round_its_goal_and_rests) {
  myr_terrain *terrain = open_ground(60, 40, 1);
  add_wall(terrain, 30, 0, 31, 30);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_id swarm =
      add_swarm(world, heading_to(200, (myr_area){2, 2, 20, 20}, at(47, 12)), go_by_field);
  run_ticks(world, 600);
  assert_true(fields_in_use(world) == 1 &&
              myr_world_stats(world)->total_work[MYR_WORK_ROUTES] == 0);
  run_ticks(world, 7200);
  assert_int_equal(count_in_state(world, swarm, "arrived"), 200);
  for (uint32_t slot = 0; slot < 200; slot++) {
    myr_member_info info = inspect(world, member(world, swarm, slot));
    assert_between(ground_distance(info.position, at(47, 12)), 0, 8.5);
    assert_between(hypotf(info.velocity.x, info.velocity.z), 0, 0.01);
  }
  assert_int_equal(fields_in_use(world), 0);
  myr_world_destroy(world);
}

TEST(bodies_of_any_size_get_through_clutter_without_sticking) {
  uint64_t seed = 8;
  for (int round = 0; round < 6; round++) {
    myr_terrain *terrain = open_ground(50, 50, 1);
    for (int i = 0; i < (round % 3 ? 90 : 450); i++) {
      float x = next_random(&seed) % 40, z = next_random(&seed) % 50;
      add_wall(terrain, x, z, x + 1, z + 1);
    }
    myr_world *world = make_world(world_def(), terrain);
    myr_population_def def = heading_to(60, (myr_area){0, 0, 40, 50}, at(46, 25));
    def.radius.low = def.radius.high = (float[]){0.3F, 0.55F, 1, 0.5F, 0.9F, 1.2F}[round];
    def.speed.low = def.speed.high = round == 3 ? 20 : 4;
    def.avoidance = MYR_AVOID_NONE;
    myr_population_id swarm = add_swarm(world, def, go_by_field);
    run_ticks(world, 2400);
    assert_int_equal(count_walks(world, swarm, MYR_WALK_ARRIVED) +
                         count_walks(world, swarm, MYR_WALK_UNREACHABLE),
                     60);
    assert_true(count_walks(world, swarm, MYR_WALK_ARRIVED) >= 30);
    myr_world_destroy(world);
  }
}

TEST(when_one_of_two_doors_shuts_it_blocks_at_once_and_the_field_equals_a_rebuild) {
  myr_terrain *terrain = open_ground(60, 40, 1);
  add_wall(terrain, 30, 0, 31, 8);
  add_wall(terrain, 30, 11, 31, 33);
  add_wall(terrain, 30, 36, 31, 40);
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_FIELD_CELLS] = 100;
  myr_world *world = make_world(def, terrain);
  myr_population_def ghosts = heading_to(150, (myr_area){10, 2, 28, 18}, at(50, 9));
  ghosts.avoidance = MYR_AVOID_NONE; /* whose field takes no tolls */
  myr_population_id swarm = add_swarm(world, ghosts, go_by_field);
  const myr_members *m = myr_population_members(world, swarm);
  run_ticks(world, 360);
  assert_ok(myr_world_fill(world, (myr_area){30, 8, 31, 11}, MYR_WALL));
  for (int tick = 0; tick < 7200; tick++) {
    run_ticks(world, 1);
    for (uint32_t row = 0; row < m->count; row++)
      assert_false(m->x[row] > 30 && m->x[row] < 31 && m->z[row] < 33);
    if (tick != 200)
      continue;
    myr_flow *repaired = &myr_routing_of(world)->flows.flows[0], *fresh;
    assert_ok(myr_flow_create(
        &(myr_flow_def){sizeof(myr_flow_def), {0}, world->terrain, 0.3F, false, 2}, &fresh, NULL));
    assert_ok(
        myr_flow_set_goals(fresh, repaired->goals, repaired->state.goal_count, MYR_NONE, NULL));
    assert_ok(myr_flow_advance(fresh, &(uint32_t){MYR_UNLIMITED}));
    for (myr_cell at = {1, 1}; at.z <= world->terrain->depth; at.z++)
      for (at.x = 1; at.x <= world->terrain->width; at.x++)
        assert_int_equal(repaired->store->distance[myr_flow_cell(repaired, at)],
                         fresh->store->distance[myr_flow_cell(fresh, at)]);
    myr_flow_destroy(fresh);
  }
  assert_int_equal(count_in_state(world, swarm, "arrived"), 150);
  assert_int_equal(myr_world_stats(world)->peak_work[MYR_WORK_FIELD_CELLS], 100);
  myr_world_destroy(world);
}

TEST(a_sealed_goal_is_pending_and_then_unreachable_within_the_budget) {
  myr_terrain *terrain = varied_ground(512, 512, 1);
  add_wall(terrain, 400, 0, 401, 512);
  paint(terrain, EXIT, 500, 250, 501, 251);
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_FIELD_CELLS] = 1000;
  myr_world *world = make_world(def, terrain);
  myr_population_def swarm = heading_to(1000, (myr_area){0, 0, 390, 512}, at(500, 250));
  myr_population_id to_point = add_swarm(world, swarm, go_by_field);
  swarm.name = "others";
  myr_population_id to_exit = add_swarm(world, swarm, go_to_exit);
  run_ticks(world, 30);
  assert_true(count_walks(world, to_point, MYR_WALK_UNREACHABLE) == 1000 &&
              count_walks(world, to_exit, MYR_WALK_WAITING) == 1000);
  for (int tick = 0; tick < 200; tick++) { /* the field never rests */
    assert_ok(myr_world_fill(world, (myr_area){450, 5, 451, 6}, tick % 2));
    run_ticks(world, 1);
  }
  assert_int_equal(count_walks(world, to_exit, MYR_WALK_UNREACHABLE), 1000);
  assert_int_equal(myr_world_stats(world)->peak_work[MYR_WORK_FIELD_CELLS], 1000);
  myr_world_destroy(world);
}

TEST(a_horde_digs_when_that_is_the_shorter_way) {
  for (int round = 0; round < 4; round++) {
    bool door_is_near = round == 1, may_dig = round != 2;
    myr_terrain *terrain = varied_ground(50, 60, 1);
    paint(terrain, DIRT, 24, 0, 26, 60);
    paint(terrain, MYR_GROUND, 24, door_is_near ? 11 : 55, 26, door_is_near ? 15 : 59);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_def def = heading_to(round == 3 ? 3 : 20, (myr_area){5, 6, 10, 12}, at(42, 9));
    def.dig_rate = 1;
    def.speed.low = def.speed.high = 3;
    def.radius.low = def.radius.high = round == 3 ? 0.8F : 0.3F;
    myr_population_id swarm = add_swarm(
        world, def,
        may_dig ? go_by_field : "{`root`: {`type`: `move_to`, `route`: `field`, `dig`: false}}");
    uint32_t broken = 0;
    for (int tick = 0; tick < 3600; tick++) {
      run_ticks(world, 1);
      broken += count_events(world, MYR_EVENT_CELL_BROKEN);
    }
    assert_true(may_dig && !door_is_near ? broken >= 2 : broken == 0);
    assert_int_equal(count_walks(world, swarm, MYR_WALK_ARRIVED), def.count);
    myr_world_destroy(world);
  }
}

TEST(a_field_is_followed_at_many_cells_a_tick) {
  myr_terrain *terrain = open_ground(400, 120, 0.25F);
  add_wall(terrain, 50, 0, 50.25F, 20);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = heading_to(1, (myr_area){2, 2, 2, 2}, at(98, 2));
  def.speed.low = def.speed.high = 20;
  myr_population_id swarm = add_swarm(world, def, go_by_field);
  while (!count_in_state(world, swarm, "arrived") && myr_world_seconds(world) < 30)
    assert_ok(myr_world_step(world, 0.05));
  assert_between(myr_world_seconds(world), 103.0 / 20, 103.0 / 20 + 1.2);
  myr_world_destroy(world);
}

TEST(those_who_meet_head_on_in_a_passage_one_body_wide_get_through) {
  for (uint32_t count = 1; count <= 3; count += 2) {
    myr_terrain *terrain = open_ground(70, 9, 1);
    add_wall(terrain, 25, 0, 45, 4);
    add_wall(terrain, 25, 5, 45, 9);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_id ids[2];
    for (int i = 0; i < 2; i++) {
      myr_population_def def =
          heading_to(count, (myr_area){2 + i * 60, 1, 8 + i * 60, 8}, at(66 - i * 62, 4.5F));
      def.name = i ? "west" : "east";
      def.radius.low = def.radius.high = 0.4F;
      ids[i] = add_swarm(world, def, go_by_field);
    }
    run_ticks(world, 60 * 240);
    assert_int_equal(count_in_state(world, ids[0], "arrived") +
                         count_in_state(world, ids[1], "arrived"),
                     count * 2);
    myr_world_destroy(world);
  }
}

TEST(one_field_serves_a_moving_goal_and_a_paused_population_gives_its_own_up) {
  myr_world_def small = world_def();
  small.field_capacity = 1;
  myr_world *world = make_world(small, open_ground(150, 60, 1));
  myr_subject player = add_marker(world, "player", at(80, 5));
  myr_population_def def = heading_to(200, (myr_area){2, 2, 60, 58}, at(140, 55));
  myr_population_id sleepers = add_swarm(world, def, go_by_field);
  run_ticks(world, 60);
  assert_ok(myr_population_pause(world, sleepers, true));
  def.name = "chasers";
  myr_population_id chasers =
      add_swarm(world, def, "{`root`: {`type`: `move_to`, `point`: `player`, `route`: `field`}}");
  uint32_t waits = 0;
  for (int tick = 0; tick < 2000; tick++) {
    assert_ok(myr_member_teleport(world, player, at(80, 5 + tick * 0.025F)));
    run_ticks(world, 1);
    waits += tick > 100 && tick % 20 == 0 ? count_walks(world, chasers, MYR_WALK_WAITING) : 0;
  }
  assert_between(waits, 0, 190);
  assert_ok(myr_world_remove_population(world, chasers));
  assert_ok(myr_population_pause(world, sleepers, false));
  run_ticks(world, 60);
  assert_int_equal(count_walks(world, sleepers, MYR_WALK_MOVING), 200);
  myr_world_destroy(world);
}

TEST(one_that_the_game_moves_digs_too) {
  myr_terrain *terrain = varied_ground(40, 5, 1);
  paint(terrain, DIRT, 5, 0, 6, 5);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = heading_to(1, (myr_area){4.5F, 2.5F, 4.5F, 2.5F}, at(35, 2.5F));
  def.host_moves = true;
  def.dig_rate = 5;
  add_swarm(world, def, go_by_field);
  run_ticks(world, 100);
  assert_true(is_solid_at(myr_world_terrain(world), at(5.5F, 2.5F)));
  run_ticks(world, 60);
  assert_false(is_solid_at(myr_world_terrain(world), at(5.5F, 2.5F)));
  myr_world_destroy(world);
}

TEST(a_solid_goal_is_reached_by_standing_beside_it) {
  myr_terrain *terrain = varied_ground(40, 20, 1);
  paint(terrain, ROCK, 30, 4, 32, 16);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_id swarm =
      add_swarm(world, heading_to(5, (myr_area){2, 2, 8, 18}, at(0, 0)),
                "{`root`: {`type`: `move_to`, `material`: `rock`, `pack`: false}}");
  run_ticks(world, 1500);
  for (uint32_t slot = 0; slot < 5; slot++)
    assert_between(inspect(world, member(world, swarm, slot)).position.x, 29, 31);
  assert_int_equal(count_walks(world, swarm, MYR_WALK_ARRIVED), 5);
  myr_brain *typo = load_brain("{`root`: {`type`: `move_to`, `material`: `rokc`}}");
  assert_int_equal(myr_population_set_brain(world, swarm, typo), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "did you mean 'rock'");
  myr_brain_destroy(typo);
  myr_world_destroy(world);
}

TEST(a_moving_goal_is_followed_with_few_fields_and_no_halt) {
  myr_terrain *terrain = open_ground(200, 200, 1);
  for (int i = 0; i < 6; i++)
    add_wall(terrain, 30 + i * 20, i % 2 ? 60 : 0, 31 + i * 20, i % 2 ? 200 : 140);
  myr_world_def def = world_def();
  def.field_capacity = 3;
  def.budgets[MYR_WORK_FIELD_CELLS] = 2000;
  myr_world *world = make_world(def, terrain);
  myr_subject player = add_marker(world, "player", at(170, 10));
  myr_population_def chasers = heading_to(100, (myr_area){0, 0, 200, 200}, at(0, 0));
  chasers.speed.low = chasers.speed.high = 12;
  myr_population_id swarm =
      add_swarm(world, chasers,
                "{`root`: {`type`: `move_to`, `point`: `player`, `route`: `field`, `within`: 3}}");
  uint32_t waits = 0;
  for (int tick = 0; tick < 5400; tick++) {
    assert_ok(myr_member_teleport(world, player, at(170, 10 + tick * 0.03F)));
    run_ticks(world, 1);
    waits += tick > 120 && tick % 20 == 0 ? count_walks(world, swarm, MYR_WALK_WAITING) : 0;
  }
  for (uint32_t slot = 0; slot < 100; slot++)
    assert_between(
        ground_distance(inspect(world, member(world, swarm, slot)).position, at(170, 172)), 0, 12);
  assert_between(waits, 0, 100); /* of 26,000 */
  myr_world_destroy(world);
}

TEST(those_who_find_the_pool_full_walk_paths) {
  myr_terrain *terrain = open_ground(60, 60, 1);
  add_wall(terrain, 30, 5, 31, 55);
  myr_world_def def = world_def();
  def.field_capacity = 2;
  myr_world *world = make_world(def, terrain);
  myr_placement places[5];
  for (int i = 0; i < 5; i++)
    places[i] = (myr_placement){at(25, 10 + i * 10), at(35, 10 + i * 10), true};
  myr_population_def swarm = swarm_def(5);
  swarm.placements = places;
  swarm.placement_count = 5;
  swarm.speed.low = swarm.speed.high = 6;
  myr_population_id id = add_swarm(world, swarm, go_by_field);
  run_ticks(world, 40);
  assert_int_equal(count_walks(world, id, MYR_WALK_MOVING), 5);
  assert_true(myr_world_stats(world)->field_pool_waits > 0);
  run_ticks(world, 1800);
  assert_int_equal(count_in_state(world, id, "arrived"), 5);
  myr_world_destroy(world);
}

TEST(five_hundred_edits_in_a_tick_all_land_and_allocate_nothing) {
  uint64_t seed = 2;
  myr_terrain *wanted = varied_ground(100, 100, 1);
  myr_world *world = make_world(world_def(), varied_ground(100, 100, 1));
  myr_population_id swarm =
      add_swarm(world, heading_to(100, (myr_area){0, 0, 100, 100}, at(50, 50)), go_by_field);
  run_ticks(world, 30);
  for (int i = 0; i < 500; i++) {
    float x = random_between(&seed, -20, 120), z = random_between(&seed, -20, 120);
    myr_area area = {x, z, x + 1, z + 2};
    assert_ok(i % 5 ? myr_world_fill(world, area, i % MATERIALS)
                    : myr_world_damage(world, area, 12));
    assert_ok(i % 5 ? myr_terrain_fill(wanted, area, i % MATERIALS, NULL)
                    : myr_terrain_damage(wanted, area, 12, NULL, NULL));
  }
  run_ticks(world, 1);
  assert_int_equal(world->terrain->digest, wanted->digest);
  for (uint32_t slot = 0; slot < 100; slot++)
    assert_false(is_solid_at(wanted, inspect(world, member(world, swarm, slot)).position));
  run_ticks(world, 5);
  assert_true(myr_flow_is_current(&myr_routing_of(world)->flows.flows[0]));
  assert_true(!myr_world_stats(world)->allocations_while_stepping &&
              !myr_world_stats(world)->commands_dropped);
  myr_terrain_destroy(wanted);
  myr_world_destroy(world);
}

RUN_TESTS(T(a_field_is_followed_at_many_cells_a_tick),
          T(those_who_meet_head_on_in_a_passage_one_body_wide_get_through),
          T(one_field_serves_a_moving_goal_and_a_paused_population_gives_its_own_up),
          T(one_that_the_game_moves_digs_too),
          T(a_crowd_shares_one_field_packs_round_its_goal_and_rests),
          T(bodies_of_any_size_get_through_clutter_without_sticking),
          T(when_one_of_two_doors_shuts_it_blocks_at_once_and_the_field_equals_a_rebuild),
          T(a_sealed_goal_is_pending_and_then_unreachable_within_the_budget),
          T(a_horde_digs_when_that_is_the_shorter_way),
          T(a_solid_goal_is_reached_by_standing_beside_it),
          T(a_moving_goal_is_followed_with_few_fields_and_no_halt),
          T(those_who_find_the_pool_full_walk_paths),
          T(five_hundred_edits_in_a_tick_all_land_and_allocate_nothing))
