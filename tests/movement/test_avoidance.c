/* Anticipation, who gives way to whom, and the RiMEA guideline's checks 1, 6 and 9. */
#include "support.h"

static myr_population_def listed(const char *name, const myr_placement *places, uint32_t count,
                                 myr_avoidance avoidance) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.placements = places;
  def.placement_count = count;
  def.avoidance = avoidance;
  return def;
}

static myr_vec3 first_of(myr_world *world, myr_population_id swarm) {
  return inspect(world, member(world, swarm, 0)).position;
}

static float closest_pair(const myr_members *m) {
  float closest = INFINITY;
  for (uint32_t i = 0; i < m->count; i++)
    for (uint32_t j = 0; j < i; j++) {
      float x = m->x[i] - m->x[j], z = m->z[i] - m->z[j];
      closest = x * x + z * z < closest ? x * x + z * z : closest;
    }
  return sqrtf(closest);
}

TEST(a_ring_of_250_is_crossed_in_good_time_with_little_overlap) {
  myr_placement places[250];
  for (int i = 0; i < 250; i++) {
    float x = cosf(i * 6.2831853F / 250) * 40, z = sinf(i * 6.2831853F / 250) * 40;
    places[i] = (myr_placement){at(x, z), at(-x, -z), true};
  }
  for (int rate = 30; rate <= 60; rate += 30) {
    myr_world *world = make_world(world_def(), NULL);
    myr_population_id ring =
        add_swarm(world, listed("ring", places, 250, MYR_AVOID_ANTICIPATE), go_to_goal);
    while (myr_world_seconds(world) < 80 / 1.4 * 1.6) {
      assert_ok(myr_world_step(world, 1.0 / rate));
      assert_between(closest_pair(myr_population_members(world, ring)), 0.6 - 0.15 * 0.3, 2);
    }
    assert_int_equal(count_in_state(world, ring, "arrived"), 250);
    for (uint32_t slot = 0; slot < 250; slot++) /* those who gave way have gone back */
      assert_between(
          ground_distance(inspect(world, member(world, ring, slot)).position, places[slot].goal), 0,
          0.5);
    myr_world_destroy(world);
  }
}

/* Returns the hash of where they are after 20 s. */
static uint64_t cross_small_ring(const myr_vec3 *focus, float far_slowdown, int rate) {
  enum { COUNT = 60 };
  myr_placement places[COUNT];
  uint64_t hash = 0;
  for (int i = 0; i < COUNT; i++) {
    float x = cosf(i * 6.2831853F / COUNT) * 15, z = sinf(i * 6.2831853F / COUNT) * 15;
    places[i] = (myr_placement){at(x, z), at(-x, -z), true};
  }
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = listed("ring", places, COUNT, MYR_AVOID_ANTICIPATE);
  def.far_slowdown = far_slowdown;
  def.think_interval = 0;
  myr_population_id ring = add_swarm(world, def, go_to_goal);
  const myr_members *m = myr_population_members(world, ring);
  assert_ok(myr_world_set_focus(world, 0, focus));
  for (int tick = 0; tick < 30 / 1.4 * 1.6 * rate; tick++) {
    assert_ok(myr_world_step(world, 1.0 / rate));
    assert_between(closest_pair(m), 0.6 - 0.15 * 0.3, 2);
    for (int i = 0; tick == 20 * rate && i < COUNT; i++)
      hash = hash * 31 + (uint64_t)(int64_t)(m->x[i] * 1e4);
  }
  assert_int_equal(count_in_state(world, ring, "arrived"), COUNT);
  myr_world_destroy(world);
  return hash;
}

TEST(a_far_tier_looks_less_often_and_crosses_as_well) {
  const myr_vec3 near = at(0, 0), far = at(500, 0);
  for (int rate = 30; rate <= 60; rate += 30) {
    uint64_t plain = cross_small_ring(NULL, 4, rate);
    assert_int_equal(cross_small_ring(&near, 4, rate), plain);
    assert_int_equal(cross_small_ring(&far, 1, rate), plain);
    assert_int_not_equal(cross_small_ring(&far, 4, rate), plain);
  }
}

TEST(two_who_meet_head_on_never_touch_even_in_a_corridor) {
  const myr_placement places[] = {{at(2, 1), at(18, 1), true}, {at(18, 1), at(2, 1), true}};
  for (int has_walls = 0; has_walls < 2; has_walls++) {
    myr_world *world = make_world(world_def(), has_walls ? open_ground(40, 4, 0.5F) : NULL);
    myr_population_id pair =
        add_swarm(world, listed("pair", places, 2, MYR_AVOID_ANTICIPATE), go_to_goal);
    for (int tick = 0; tick < 780; tick++) {
      run_ticks(world, 1);
      assert_true(closest_pair(myr_population_members(world, pair)) > 0.6F &&
                  !count_events(world, MYR_EVENT_BUMPED_WALL));
    }
    assert_int_equal(count_in_state(world, pair, "arrived"), 2);
    myr_world_destroy(world);
  }
}

/* How far each of two is turned aside by meeting the other. */
static void meet(myr_population_def a, myr_population_def b, float *aside) {
  myr_world *world = make_world(world_def(), NULL);
  a.placements = &(myr_placement){at(0, 0), at(20, 0), true};
  b.placements = &(myr_placement){at(20, 0.05F), at(0, 0.05F), true};
  myr_population_id ids[] = {add_swarm(world, a, go_to_goal), add_swarm(world, b, go_to_goal)};
  aside[0] = aside[1] = 0;
  for (int tick = 0; tick < 1200; tick++) {
    run_ticks(world, 1);
    for (int i = 0; i < 2; i++)
      aside[i] = fmaxf(aside[i], fabsf(first_of(world, ids[i]).z - i * 0.05F));
  }
  assert_true(count_in_state(world, ids[0], "arrived") && count_in_state(world, ids[1], "arrived"));
  myr_world_destroy(world);
}

TEST(the_lower_priority_or_else_the_lighter_gives_way_and_other_layers_do_not_meet) {
  for (myr_avoidance avoidance = MYR_AVOID_CONTACT; avoidance <= MYR_AVOID_ANTICIPATE;
       avoidance++) {
    myr_population_def a = listed("a", NULL, 1, avoidance), b = listed("b", NULL, 1, avoidance);
    float aside[2];
    meet(a, b, aside);
    assert_true(aside[0] > 0.2F && aside[1] > 0.2F);
    a.mass = 2000;
    meet(a, b, aside);
    assert_true(aside[0] < 0.12F && aside[1] > 0.4F);
    b.priority = 1;
    meet(a, b, aside);
    assert_true(aside[0] > 0.4F && aside[1] < 0.02F);
    b.layers = 2;
    meet(a, b, aside);
    assert_true(aside[0] < 0.001F && aside[1] < 0.001F);
  }
}

TEST(the_game_can_move_members_as_they_wish_and_its_own_actors_are_avoided) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def cart = listed("cart", &(myr_placement){at(20, 0)}, 1, MYR_AVOID_CONTACT),
                     walker = listed("walker", &(myr_placement){at(0, 0), at(20, 0), true}, 1,
                                     MYR_AVOID_ANTICIPATE);
  cart.host_moves = walker.host_moves = true;
  cart.radius.low = cart.radius.high = 1.5F;
  myr_population_id carts = add_swarm(world, cart, NULL),
                    walkers = add_swarm(world, walker, go_to_goal);
  const myr_members *m = myr_population_members(world, walkers);
  for (int tick = 0; tick < 1200; tick++) {
    run_ticks(world, 1);
    assert_ok(
        myr_population_set_positions(world, carts, (myr_vec3[]){at(20 - tick * 0.02F, 0)}, 1));
    assert_ok(myr_population_set_positions(
        world, walkers, (myr_vec3[]){at(m->x[0] + m->want_x[0] * DT, m->z[0] + m->want_z[0] * DT)},
        1));
    assert_true(ground_distance(first_of(world, carts), first_of(world, walkers)) > 1.75F);
  }
  assert_int_equal(count_in_state(world, walkers, "arrived"), 1);
  myr_world_destroy(world);
}

TEST(a_giant_wades_through_a_resting_swarm_and_nobody_stays_inside_it) {
  for (myr_avoidance avoidance = MYR_AVOID_CONTACT; avoidance <= MYR_AVOID_ANTICIPATE;
       avoidance++) {
    myr_world *world = make_world(world_def(), NULL);
    myr_population_def swarm = swarm_def(900),
                       giant = listed("giant", &(myr_placement){at(-5, 15), at(40, 15), true}, 1,
                                      avoidance);
    swarm.spawn = (myr_area){0, 0, 30, 30};
    swarm.avoidance = avoidance;
    giant.radius.low = giant.radius.high = 3;
    giant.priority = 1;
    myr_population_id giants = add_swarm(world, giant, go_to_goal);
    const myr_members *m = myr_population_members(world, add_swarm(world, swarm, stand_idle));
    for (int tick = 0; tick < 4000 && !count_in_state(world, giants, "arrived"); tick++) {
      run_ticks(world, 1);
      myr_vec3 middle = first_of(world, giants);
      for (uint32_t row = 0; row < m->count; row++)
        assert_true(hypotf(m->x[row] - middle.x, m->z[row] - middle.z) > 2.9F);
    }
    assert_int_equal(count_in_state(world, giants, "arrived"), 1);
    myr_world_destroy(world);
  }
}

TEST(two_hundred_that_anticipate_pack_round_one_goal_and_rest) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(200);
  def.spawn = (myr_area){-30, -30, 30, 30};
  def.avoidance = MYR_AVOID_ANTICIPATE;
  def.has_goal = true;
  myr_population_id swarm = add_swarm(world, def, go_to_goal);
  const myr_members *m = myr_population_members(world, swarm);
  run_ticks(world, 3600);
  assert_int_equal(count_in_state(world, swarm, "arrived"), 200);
  for (uint32_t row = 0; row < 200; row++)
    assert_true(hypotf(m->x[row], m->z[row]) < 7.5F && hypotf(m->vx[row], m->vz[row]) < 0.01F);
  myr_world_destroy(world);
}

/* Seconds until all have arrived, during which no body is in a wall. */
static double evacuate(myr_terrain *terrain, myr_population_def def, const char *brain) {
  myr_world *world = make_world(world_def(), terrain);
  def.speed.low = def.speed.high = 1.33F;
  const myr_members *m = myr_population_members(world, add_swarm(world, def, brain));
  do {
    assert_ok(myr_world_step(world, 1.0 / 30));
    for (uint32_t row = 0; row < m->count; row++)
      assert_true(myr_terrain_is_clear(myr_world_terrain(world), at(m->x[row], m->z[row]),
                                       at(m->x[row], m->z[row]), m->radius[row] * 0.96F));
  } while (m->count && myr_world_seconds(world) < 900);
  double seconds = myr_world_seconds(world);
  assert_int_equal(m->count, 0);
  myr_world_destroy(world);
  return seconds;
}

#define LEAVE(keys)                                                                                \
  "{`root`: {`type`: `machine`, `states`: {`go`: {`do`: {`type`: `move_to`, `pack`: false, " keys  \
  "}, `transitions`: [{`on`: `succeeded`, `to`: `gone`}]}, `gone`: {`do`: {`type`: `retire`}}}}}"

static const char *const leaving[] = {LEAVE("`route`: `path`"), LEAVE("`route`: `field`")};

TEST(rimea_one_walker_keeps_its_speed_along_a_corridor) {
  for (int i = 0; i < 4; i++)
    assert_between(evacuate(open_ground(42, 2, 1),
                            listed("one", &(myr_placement){at(0.5F, 1), at(41, 1), true}, 1,
                                   MYR_AVOID_CONTACT + i / 2),
                            leaving[i % 2]),
                   26, 34);
}

TEST(rimea_twenty_round_a_corner_and_stay_out_of_the_walls) {
  for (int i = 0; i < 4; i++) {
    myr_terrain *terrain = open_ground(24, 24, 0.5F);
    myr_population_def def = listed("twenty", NULL, 20, MYR_AVOID_CONTACT + i / 2);
    add_wall(terrain, 0, 2, 10, 12);
    def.placement_count = 0;
    def.spawn = (myr_area){0, 0, 6, 2};
    def.radius.low = def.radius.high = 0.2F;
    def.goal = at(11, 11.5F);
    def.has_goal = true;
    assert_between(evacuate(terrain, def, leaving[i % 2]), 12, 35);
  }
}

TEST(rimea_a_room_takes_about_twice_as_long_to_leave_by_half_the_exits) {
  if (IS_SANITIZED) /* the corridor and the corner run the same code */
    skip();
  for (myr_avoidance avoidance = MYR_AVOID_CONTACT; avoidance <= MYR_AVOID_ANTICIPATE;
       avoidance++) {
    double seconds[2];
    for (int is_halved = 0; is_halved < 2; is_halved++) {
      myr_terrain *terrain = varied_ground(60, 52, 0.5F);
      myr_population_def def = swarm_def(1000);
      def.spawn = (myr_area){0, 3, 30, 23};
      def.radius.low = def.radius.high = 0.2F;
      def.avoidance = avoidance;
      for (int side = 0; side < 2; side++) {
        float z = side ? 23 : 2.5F;
        add_wall(terrain, 0, z, 30, z + 0.5F);
        paint(terrain, EXIT, 0, side * 25, 30, side * 25 + 1);
        for (int door = 0; door < 2 && !(side && is_halved); door++)
          paint(terrain, MYR_GROUND, 7 + door * 15, z, 8 + door * 15, z + 0.5F);
      }
      seconds[is_halved] = evacuate(terrain, def, LEAVE("`material`: `exit`"));
    }
    print_message("%.1f s by four exits, %.1f s by two\n", seconds[0], seconds[1]);
    assert_between(seconds[1] / seconds[0], 1.6, 2.4);
  }
}

TEST(those_past_the_cap_of_anticipation_are_counted) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(3000);
  def.spawn = (myr_area){0, 0, 12, 12};
  def.radius.low = def.radius.high = 0.05F;
  def.avoidance = MYR_AVOID_ANTICIPATE;
  add_swarm(world, def, stand_idle);
  run_ticks(world, 1);
  assert_between(myr_world_stats(world)->crowded_bodies, 500, 2500);
  myr_world_destroy(world);
}

TEST(a_giant_shoves_a_corridor_of_idlers_ahead_of_it) {
  myr_world *world = make_world(world_def(), open_ground(45, 3, 1));
  myr_population_def idlers = swarm_def(20),
                     giant = listed("giant", &(myr_placement){at(3, 1.5F), at(38, 1.5F), true}, 1,
                                    MYR_AVOID_ANTICIPATE);
  giant.radius.low = giant.radius.high = 1.4F;
  giant.speed.low = giant.speed.high = 3;
  giant.priority = 1;
  idlers.spawn = (myr_area){10, 0, 30, 3};
  idlers.avoidance = MYR_AVOID_ANTICIPATE;
  myr_population_id giants = add_swarm(world, giant, go_to_goal);
  add_swarm(world, idlers, stand_idle);
  run_ticks(world, 60 * 45);
  assert_int_equal(count_in_state(world, giants, "arrived"), 1);
  myr_world_destroy(world);
}

RUN_TESTS(T(a_far_tier_looks_less_often_and_crosses_as_well),
          T(a_giant_shoves_a_corridor_of_idlers_ahead_of_it),
          T(those_past_the_cap_of_anticipation_are_counted),
          T(a_ring_of_250_is_crossed_in_good_time_with_little_overlap),
          T(two_who_meet_head_on_never_touch_even_in_a_corridor),
          T(the_lower_priority_or_else_the_lighter_gives_way_and_other_layers_do_not_meet),
          T(the_game_can_move_members_as_they_wish_and_its_own_actors_are_avoided),
          T(a_giant_wades_through_a_resting_swarm_and_nobody_stays_inside_it),
          T(two_hundred_that_anticipate_pack_round_one_goal_and_rest),
          T(rimea_one_walker_keeps_its_speed_along_a_corridor),
          T(rimea_twenty_round_a_corner_and_stay_out_of_the_walls),
          T(rimea_a_room_takes_about_twice_as_long_to_leave_by_half_the_exits))
