/* Getting past other bodies, and never through them. */
#include "bench/crowds/streets.h"
#include "support.h"

enum { MOST_STANDING = 2000 };

static myr_placement standing[MOST_STANDING];
static uint32_t standing_count;

static void stand_in_line(myr_vec3 from, myr_vec3 to) {
  int gaps = (int)roundf(ground_distance(from, to) / 0.62F);
  for (int i = 0; i <= gaps; i++) {
    float share = gaps ? (float)i / gaps : 0;
    standing[standing_count++] =
        (myr_placement){at(from.x + (to.x - from.x) * share, from.z + (to.z - from.z) * share)};
  }
}

/* Shoulder to shoulder, but for a place at `hole`. */
static void stand_in_ranks(myr_area area, myr_vec3 hole) {
  for (int rank = 0; area.z0 + rank * 0.546F <= area.z1; rank++)
    for (int file = 0; area.x0 + file * 0.63F <= area.x1; file++) {
      myr_vec3 place = at(area.x0 + (file + rank % 2 * 0.5F) * 0.63F, area.z0 + rank * 0.546F);
      if (ground_distance(place, hole) > 0.55F)
        standing[standing_count++] = (myr_placement){place};
    }
}

/* Adds those who have been stood anywhere since the last call. */
static myr_population_id add_standing(myr_world *world, int32_t priority) {
  myr_population_def def = swarm_def(standing_count);
  def.name = "standing";
  def.placements = standing;
  def.placement_count = standing_count;
  def.priority = priority;
  standing_count = 0;
  return add_swarm(world, def, stand_idle);
}

static myr_population_id add_one(myr_world *world, myr_population_def def, myr_vec3 from,
                                 myr_vec3 to, const char *brain) {
  myr_placement place = {from, to, true};
  def.placements = &place;
  def.placement_count = 1;
  return add_swarm(world, def, brain);
}

/* Destroys the world. */
static void assert_arrives_within(myr_world *world, myr_population_id walkers, int seconds) {
  for (int second = 0; !second || count_in_state(world, walkers, "arrived") < live(world, walkers);
       second++) {
    assert_between(second, 0, seconds);
    run_ticks(world, 60);
  }
  myr_world_destroy(world);
}

static void check_way_past(myr_terrain *terrain, int32_t priority, myr_vec3 from, myr_vec3 to,
                           int seconds) {
  uint32_t count = standing_count;
  for (int mode = 0; mode < 4; mode++) {
    myr_world_def world_settings = world_def();
    myr_world *world;
    world_settings.terrain = terrain;
    assert_ok(myr_world_create(&world_settings, &world, NULL));
    standing_count = count;
    add_standing(world, priority);
    myr_population_def def = swarm_def(1);
    def.avoidance = mode / 2 ? MYR_AVOID_ANTICIPATE : MYR_AVOID_CONTACT;
    assert_arrives_within(world, add_one(world, def, from, to, mode % 2 ? go_by_field : go_to_goal),
                          seconds);
  }
  myr_terrain_destroy(terrain);
}

TEST(a_post_beside_a_wall_is_passed_on_the_open_side) {
  for (int side = 0; side < 2; side++) {
    stand_in_line(at(12, side ? 7.5F : 0.5F), at(12, side ? 7.5F : 0.5F));
    check_way_past(open_ground(24, 8, 1), 5, at(5, side ? 7.65F : 0.35F),
                   at(19, side ? 7.65F : 0.35F), 15);
  }
}

TEST(a_line_is_passed_by_its_open_end) {
  stand_in_line(at(40, 20), at(40, 39.4F));
  check_way_past(open_ground(80, 60, 1), 5, at(20, 30), at(60, 30), 45);
  stand_in_line(at(40, 20), at(40, 59.7F)); /* the nearer end meets a wall */
  check_way_past(open_ground(80, 60, 1), 5, at(30, 55), at(50, 55), 70);
}

TEST(a_hollow_of_bodies_is_left_with_or_without_a_map) {
  for (int has_map = 0; has_map < 2; has_map++) {
    stand_in_line(at(40, 20), at(40, 40));
    stand_in_line(at(30, 20), at(39.4F, 20));
    stand_in_line(at(30, 40), at(39.4F, 40));
    check_way_past(has_map ? open_ground(70, 60, 1) : NULL, 5, at(20, 31), at(55, 30), 60);
  }
}

TEST(a_door_that_bodies_plug_is_left_for_another) {
  myr_terrain *terrain = open_ground(60, 60, 1);
  add_wall(terrain, 29, 0, 31, 29);
  add_wall(terrain, 29, 31, 31, 44);
  add_wall(terrain, 29, 46, 31, 60);
  stand_in_line(at(30, 29.35F), at(30, 30.65F));
  check_way_past(terrain, 5, at(20, 30), at(40, 30), 60);
}

TEST(a_chaser_gets_past_a_line_while_its_quarry_strolls) {
  for (int by_field = 0; by_field < 2; by_field++) {
    myr_world *world = make_world(world_def(), open_ground(80, 60, 1));
    myr_subject quarry = add_marker(world, "quarry", at(60, 30));
    stand_in_line(at(40, 20), at(40, 39.4F));
    add_standing(world, 5);
    myr_population_id chaser =
        add_one(world, swarm_def(1), at(30, 30), at(0, 0),
                by_field ? "{`root`: {`type`: `move_to`, `point`: `quarry`, `route`: `field`}}"
                         : "{`root`: {`type`: `move_to`, `point`: `quarry`}}");
    for (int tick = 0; tick < 60 * 45; tick++) {
      assert_ok(myr_member_teleport(world, quarry, at(60, 30 + sinf(tick / 120.0F))));
      run_ticks(world, 1);
    }
    assert_between(inspect(world, member(world, chaser, 0)).position.x, 55, 65);
    myr_world_destroy(world);
  }
}

static myr_terrain *corridor(void) {
  myr_terrain *terrain = open_ground(30, 11, 1);
  add_wall(terrain, 10, 0, 20, 5);
  add_wall(terrain, 10, 6, 20, 11);
  return terrain;
}

TEST(those_at_rest_make_way) {
  stand_in_line(at(12, 5.5F), at(17, 5.5F));
  check_way_past(corridor(), 0, at(5.5F, 5.5F), at(26.5F, 5.5F), 60);
  stand_in_ranks((myr_area){15, 20, 27, 40}, at(24, 30)); /* back through its own ranks */
  check_way_past(open_ground(60, 60, 1), 0, at(24, 30), at(5, 30), 45);
  stand_in_ranks((myr_area){15, 0.32F, 24, 9.7F}, at(0, 0)); /* from wall to wall */
  check_way_past(open_ground(40, 10, 1), 0, at(10, 5), at(35, 5), 120);
}

TEST(three_meet_three_in_a_corridor_one_body_wide) {
  for (int by_field = 0; by_field < 2; by_field++) {
    myr_placement places[6];
    for (int i = 0; i < 6; i++)
      places[i] = (myr_placement){at(i < 3 ? 5.5F : 24.5F, 3.5F + i % 3 * 2),
                                  at(i < 3 ? 26.5F : 3.5F, 3.5F + i % 3 * 2), true};
    myr_world *world = make_world(world_def(), corridor());
    myr_population_def def = swarm_def(6);
    def.placements = places;
    def.placement_count = 6;
    assert_arrives_within(world, add_swarm(world, def, by_field ? go_by_field : go_to_goal), 45);
  }
}

TEST(two_crowds_take_turns_in_a_winding_corridor) {
  myr_terrain *terrain = open_ground(40, 20, 1);
  add_wall(terrain, 14, 0, 26, 20);
  paint(terrain, MYR_GROUND, 14, 5, 21, 6);
  paint(terrain, MYR_GROUND, 20, 5, 21, 15);
  paint(terrain, MYR_GROUND, 20, 14, 26, 15);
  myr_world *world = make_world(world_def(), terrain);
  myr_placement places[40];
  for (int i = 0; i < 40; i++)
    places[i] = (myr_placement){at((i % 2 ? 30 : 6) + floorf(i / 10.0F), 6 + i % 10),
                                at(i % 2 ? 4 : 36, 10), true};
  myr_population_def def = swarm_def(40);
  def.placements = places;
  def.placement_count = 40;
  assert_arrives_within(world, add_swarm(world, def, go_to_goal), 150);
}

/* Its blind alleys must not draw those who back out. */
TEST(two_crowds_pass_in_a_maze_one_body_wide) {
  static const char *const maze[] = {"@@@@@@@@@@@@@@@", "..@.......@...@", "@.@.@@@.@.@.@.@",
                                     "@...@...@.@.@.@", "@.@@@.@@@.@.@.@", "@.@...@.....@..",
                                     "@@@@@@@@@@@@@@@"};
  for (int by_field = 0; by_field < 2; by_field++) {
    myr_terrain *terrain = open_ground(35, 7, 1);
    for (int z = 0; z < 7; z++)
      for (int x = 0; x < 15; x++)
        if (maze[z][x] == '@')
          add_wall(terrain, 10 + x, z, 11 + x, z + 1);
    myr_world *world = make_world(world_def(), terrain);
    myr_placement places[12];
    for (int i = 0; i < 12; i++)
      places[i] =
          (myr_placement){at(i % 2 ? 28 : 7, 0.5F + i * 0.5F), at(i % 2 ? 2 : 33, 3.5F), true};
    myr_population_def def = swarm_def(12);
    def.placements = places;
    def.placement_count = 12;
    assert_arrives_within(world, add_swarm(world, def, by_field ? go_by_field : go_to_goal), 110);
  }
}

static myr_terrain *wall_with_door(float door) {
  myr_terrain *terrain = open_ground(40, 40, 1);
  add_wall(terrain, 20, 0, 21, 9);
  add_wall(terrain, 20, 10, 21, door);
  add_wall(terrain, 20, door + 1, 21, 41);
  return terrain;
}

static myr_population_def crowd_bound_for(uint32_t count, myr_vec3 goal) {
  myr_population_def def = swarm_def(count);
  def.spawn = (myr_area){8, 2, 18, 16};
  def.goal = goal;
  def.has_goal = true;
  return def;
}

TEST(one_guard_in_a_door_sends_all_to_another_far_off) {
  for (uint32_t count = 1; count < 100; count *= 60) {
    myr_world *world = make_world(world_def(), wall_with_door(35));
    stand_in_line(at(20.5F, 9.5F), at(20.5F, 9.5F));
    add_standing(world, 1);
    assert_arrives_within(world, add_swarm(world, crowd_bound_for(count, at(34, 10)), go_to_goal),
                          120);
  }
}

/* The line may fall anywhere in the blocks that the crowd is counted in. */
TEST(a_held_gate_is_left_for_another_wherever_it_is) {
  uint64_t seed = 1;
  for (int round = 0; round < SEEDS(48); round++) {
    float cell = 1 / (float)(1 << round % 3), x = 20 + next_random(&seed) % 8 * cell,
          z = 10 + next_random(&seed) % 8 * cell, thickness = 1 + next_random(&seed) % 2,
          width = 1 + next_random(&seed) % 6;
    myr_terrain *terrain = open_ground(40 / cell, 36 / cell, cell);
    add_wall(terrain, x, 0, x + thickness, z);
    add_wall(terrain, x, z + width, x + thickness, 32);
    myr_world *world = make_world(world_def(), terrain);
    float line = x + random_between(&seed, 0.1F, thickness - 0.1F);
    stand_in_line(at(line, z + 0.35F), at(line, z + width - 0.35F));
    add_standing(world, 1);
    myr_population_def def = swarm_def(round % 4 ? 12 : 1);
    def.spawn = (myr_area){8, 6, 16, 18};
    def.goal = at(36, random_between(&seed, 2, 20));
    def.has_goal = true;
    myr_population_id walkers = add_swarm(world, def, round / 4 % 2 ? go_by_field : go_to_goal);
    assert_arrives_within(world, walkers, 100);
  }
}

TEST(a_pack_just_inside_a_door_lets_the_rest_in) {
  myr_world *world = make_world(world_def(), wall_with_door(40));
  myr_population_id crowd = add_swarm(world, crowd_bound_for(60, at(22, 9.5F)), go_to_goal);
  const myr_members *m = myr_population_members(world, crowd);
  uint32_t inside = 0;
  run_ticks(world, 60 * 120);
  for (uint32_t row = 0; row < m->count; row++)
    inside += m->x[row] > 20;
  assert_between(inside, 55, 60);
  assert_arrives_within(world, crowd, 1);
}

TEST(a_mouse_and_an_ogre_pass_in_a_door) {
  myr_terrain *terrain = open_ground(40, 20, 1);
  add_wall(terrain, 19, 0, 22, 9);
  add_wall(terrain, 19, 11, 22, 20);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(1);
  def.radius = (myr_trait){0.95F, 0.95F};
  myr_population_id ogre = add_one(world, def, at(31, 10), at(5, 10), go_to_goal);
  def.name = "mouse";
  def.radius = (myr_trait){0.15F, 0.15F};
  myr_population_id mouse = add_one(world, def, at(10, 10), at(35, 10), go_to_goal);
  run_ticks(world, 60 * 30);
  assert_int_equal(count_in_state(world, ogre, "arrived"), 1);
  assert_arrives_within(world, mouse, 1);
}

TEST(no_runner_passes_a_closed_line_at_any_speed_or_tick_rate) {
  uint64_t seed = 1;
  for (int round = 0; round < SEEDS(12); round++) {
    myr_world *world = make_world(world_def(), open_ground(64, 20, 1));
    stand_in_line(at(32, 0.32F), at(32, 19.68F));
    add_standing(world, 5);
    myr_population_def def = swarm_def(20);
    float speed = round % 2 ? random_between(&seed, 4, 40) : random_between(&seed, 40, 1000);
    int rate = (int[]){10, 30, 60, 240}[round / 2 % 4];
    def.speed = (myr_trait){speed, speed};
    def.spawn = (myr_area){5, 0, 25, 20};
    def.goal = at(60, random_between(&seed, 1, 19));
    def.has_goal = true;
    const myr_members *m = myr_population_members(world, add_swarm(world, def, go_to_goal));
    for (int tick = 0; tick < rate * 20; tick++) {
      assert_ok(myr_world_step(world, 1.0 / rate));
      for (uint32_t row = 0; row < m->count; row++)
        assert_between(m->x[row], 0, 31.8);
    }
    myr_world_destroy(world);
  }
}

TEST(two_runners_do_not_pass_through_each_other) {
  for (int speed = 10; speed < 1000; speed += speed / 3) {
    myr_terrain *terrain = open_ground(100, 1, 0.7F);
    myr_world *world = make_world(world_def(), terrain);
    myr_placement places[] = {{at(3, 0.35F), at(69, 0.35F), true},
                              {at(66, 0.35F), at(1, 0.35F), true}};
    myr_population_def def = swarm_def(2);
    def.placements = places;
    def.placement_count = 2;
    def.speed = (myr_trait){speed, speed};
    const myr_members *m = myr_population_members(world, add_swarm(world, def, go_to_goal));
    for (int tick = 0; tick < 150; tick++) {
      assert_ok(myr_world_step(world, 1.0 / 30));
      assert_between(m->x[1] - m->x[0], 0.4, 70);
    }
    myr_world_destroy(world);
  }
}

static uint32_t count_within(const myr_members *m, myr_vec3 middle, float radius) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < m->count; row++)
    count += ground_distance(at(m->x[row], m->z[row]), middle) < radius;
  return count;
}

/* In the open, this push would carry each 3.5 m, and so out of the crater. */
TEST(a_blast_opens_a_packed_crowd) {
  for (int rate = 10; rate <= 240; rate *= rate == 10 ? 6 : 4) {
    myr_world *world = make_world(world_def(), NULL);
    stand_in_ranks((myr_area){-10, -10, 10, 10}, at(50, 50));
    const myr_members *m = myr_population_members(world, add_standing(world, 0));
    run_ticks(world, 1);
    uint32_t before = count_within(m, at(0, 0), 3.5F);
    for (uint32_t row = 0; row < m->count; row++) {
      float distance = hypotf(m->x[row], m->z[row]);
      if (distance < 3.5F)
        assert_ok(myr_member_push(world, myr_members_subject(m, row),
                                  at(m->x[row] / distance * 14, m->z[row] / distance * 14)));
    }
    for (int tick = 0; tick < rate * 4; tick++)
      assert_ok(myr_world_step(world, 1.0 / rate));
    assert_between(before, 100, 120);
    assert_between(count_within(m, at(0, 0), 3.5F), 0, before / 4.0);
    assert_between(deepest_overlap(world), 0, 0.3);
    myr_world_destroy(world);
  }
}

TEST(a_crowd_packs_round_its_goal_from_all_sides_and_rests) {
  for (int by_field = 0; by_field < 2; by_field++) {
    myr_world *world = make_world(world_def(), open_ground(60, 60, 1));
    myr_population_def def = swarm_def(313);
    def.spawn = (myr_area){2, 20, 14, 40};
    def.goal = at(42, 30);
    def.has_goal = true;
    myr_population_id crowd = add_swarm(world, def, by_field ? go_by_field : go_to_goal);
    const myr_members *m = myr_population_members(world, crowd);
    run_ticks(world, 60 * 80);
    assert_int_equal(count_in_state(world, crowd, "arrived"), 313);
    assert_int_equal(count_within(m, def.goal, 8), 313);
    assert_between(count_within(m, at(45, 30), 3), 45, 313); /* on the far side */
    for (uint32_t row = 0; row < m->count; row++)
      assert_between(hypotf(m->vx[row], m->vz[row]), 0, 0.01);
    myr_world_destroy(world);
  }
}

/* Its door passes one in about two seconds, so the last wait well over three minutes. */
TEST(nobody_gives_up_in_a_long_queue_and_few_say_that_they_move) {
  myr_terrain *terrain = open_ground(60, 41, 1);
  add_wall(terrain, 30, 0, 31, 20);
  add_wall(terrain, 30, 21, 31, 41);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(IS_SANITIZED ? 300 : 800);
  def.spawn = (myr_area){10, 5, 30, 36};
  def.goal = at(50, 20);
  def.has_goal = true;
  def.speed = (myr_trait){0.4F, 0.4F};
  myr_population_id queue = add_swarm(world, def, go_to_goal);
  for (int tick = 0; tick < 4000; tick++)
    assert_ok(myr_world_step(world, 0.1));
  const myr_members *m = myr_population_members(world, queue);
  uint32_t waiting = 0, held_up = 0;
  for (uint32_t row = 0; row < m->count; row++) {
    waiting += m->x[row] < 30;
    held_up += inspect(world, myr_members_subject(m, row)).walk == MYR_WALK_HELD_UP;
  }
  assert_int_equal(count_in_state(world, queue, "failed"), 0);
  assert_between(held_up, waiting / 2.0 + 0.5, def.count);
  myr_world_destroy(world);
}

static const char *const flee_ten_metres =
    "{`root`: {`type`: `machine`, `states`: {`going`: {`do`: {`type`: `flee`, `from`: `threat`,"
    " `distance`: 10}, `transitions`: [{`on`: `succeeded`, `to`: `arrived`}]}, `arrived`: {}}}}";

TEST(one_that_flees_breaks_out_of_a_corner_or_a_dead_end) {
  myr_world *world = make_world(world_def(), open_ground(30, 30, 1));
  add_marker(world, "threat", at(4, 4));
  assert_arrives_within(world, add_one(world, swarm_def(1), at(1, 1), at(0, 0), flee_ten_metres),
                        20);
  myr_terrain *terrain = open_ground(40, 40, 1);
  add_wall(terrain, 0, 0, 20, 20);
  paint(terrain, MYR_GROUND, 10, 8, 13, 16);
  paint(terrain, MYR_GROUND, 10, 13, 20, 16);
  world = make_world(world_def(), terrain);
  add_marker(world, "threat", at(11.5F, 12));
  assert_arrives_within(world,
                        add_one(world, swarm_def(1), at(11.5F, 9), at(0, 0), flee_ten_metres), 30);
}

TEST(context_steering_gets_round_a_long_wall) {
  for (int is_shut = 0; is_shut < 2; is_shut++) { /* at one end */
    myr_terrain *terrain = open_ground(60, 80, 1);
    add_wall(terrain, 30, 15, 31, is_shut ? 80 : 65);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_id one = add_one(
        world, swarm_def(1), at(20, 42), at(36, 42),
        "{`root`: {`type`: `machine`, `states`: {`going`: {`do`: {`type`: `steer`, `mode`: "
        "`context`,"
        " `behaviours`: [{`type`: `seek`}, {`type`: `avoid_walls`}]},"
        " `transitions`: [{`when`: `distance(goal) < 1`, `to`: `arrived`}]}, `arrived`: {}}}}");
    assert_arrives_within(world, one, is_shut ? 130 : 60);
  }
}

RUN_TESTS(T(a_held_gate_is_left_for_another_wherever_it_is),
          T(a_post_beside_a_wall_is_passed_on_the_open_side), T(a_line_is_passed_by_its_open_end),
          T(a_hollow_of_bodies_is_left_with_or_without_a_map),
          T(a_door_that_bodies_plug_is_left_for_another),
          T(a_chaser_gets_past_a_line_while_its_quarry_strolls), T(those_at_rest_make_way),
          T(three_meet_three_in_a_corridor_one_body_wide),
          T(two_crowds_take_turns_in_a_winding_corridor),
          T(two_crowds_pass_in_a_maze_one_body_wide),
          T(one_guard_in_a_door_sends_all_to_another_far_off),
          T(a_pack_just_inside_a_door_lets_the_rest_in), T(a_mouse_and_an_ogre_pass_in_a_door),
          T(no_runner_passes_a_closed_line_at_any_speed_or_tick_rate),
          T(two_runners_do_not_pass_through_each_other), T(a_blast_opens_a_packed_crowd),
          T(a_crowd_packs_round_its_goal_from_all_sides_and_rests),
          T(nobody_gives_up_in_a_long_queue_and_few_say_that_they_move),
          T(one_that_flees_breaks_out_of_a_corner_or_a_dead_end),
          T(context_steering_gets_round_a_long_wall))
