/* Movement where a step is no larger than the gap between floats: far out, or with a tiny dt. */
#include "sky.h"

static const char *const seek_goal =
    "{`root`: {`type`: `steer`, `behaviours`: [{`type`: `seek`, `point`: `goal`}]}}";

typedef enum mover { WALKER, STEERED, FLYER, FLYER_BY_CORRIDOR, MOVERS } mover;

static double gap_at(float coordinate) {
  return nextafterf(fabsf(coordinate), INFINITY) - fabsf(coordinate);
}

static void run_for(myr_world *world, double seconds, double dt) {
  for (long ticks = lround(seconds / dt); ticks > 0; ticks--)
    assert_ok(myr_world_step(world, dt));
}

static myr_population_id add_one(myr_world *world, mover kind, float speed, myr_placement place,
                                 const char *brain) {
  myr_population_def def = swarm_def(1);
  def.flies = kind >= FLYER;
  def.flight_low = (myr_vec3){-1e6F, -1e6F, -1e6F};
  def.flight_high = (myr_vec3){1e6F, 1e6F, 1e6F};
  def.speed = (myr_trait){.low = speed, .high = speed};
  def.placements = &place;
  def.placement_count = 1;
  return add_swarm(world, def, brain);
}

static void check_course(mover kind, myr_vec3 from, float angle, float speed, double dt,
                         double seconds) {
  myr_world *world = make_world(kind == FLYER_BY_CORRIDOR ? sky_def() : world_def(), NULL);
  myr_vec3 goal = at(from.x + 5000 * cosf(angle), from.z + 5000 * sinf(angle));
  const myr_members *m = myr_population_members(
      world, add_one(world, kind, speed, (myr_placement){from, goal, true, true, angle},
                     kind == WALKER ? go_to_goal : seek_goal));
  run_for(world, 3, DT);
  double x = m->x[0], z = m->z[0], length = hypot(goal.x - x, goal.z - z),
         vx = (goal.x - x) / length * speed, vz = (goal.z - z) / length * speed,
         began = myr_world_seconds(world);
  for (int part = 0; part < 4; part++) {
    run_for(world, seconds / 4, dt);
    double time = myr_world_seconds(world) - began, share = speed * time * 0.002;
    assert_near(m->x[0] - x, vx * time, gap_at(m->x[0]) * 5 + share);
    assert_near(m->z[0] - z, vz * time, gap_at(m->z[0]) * 5 + share);
    assert_near(m->vx[0], vx, speed * 0.005);
    assert_near(m->vz[0], vz, speed * 0.005);
  }
  myr_world_destroy(world);
}

TEST(speed_and_heading_hold_anywhere_and_at_any_dt) {
  static const float reaches[] = {100, 5e3F, 140e3F, 300e3F, 600e3F, 990e3F};
  static const double dts[] = {0.1, DT, 1.0 / 1000, 1.0 / 6000};
  uint64_t seed = 1;
  for (int i = 0; i < MOVERS * (int)COUNT_OF(reaches) * (int)COUNT_OF(dts); i++) {
    float reach = reaches[i / MOVERS % COUNT_OF(reaches)] * (next_random(&seed) % 2 ? 1 : -1);
    double dt = dts[i / MOVERS / COUNT_OF(reaches)];
    myr_vec3 from = at(reach, reach * random_between(&seed, -1, 1));
    float angle = random_between(&seed, -3, 3), speed = random_between(&seed, 0.5F, 6);
    check_course((mover)(i % MOVERS), from, angle, speed, dt, fmin(dt * 6000, 12));
  }
}

TEST(a_dt_below_the_clocks_unit_still_adds_up) {
  for (mover kind = WALKER; kind < MOVERS; kind++)
    check_course(kind, at(900e3F, -5e3F), 0.4F, 5, 1e-5, 0.5);
}

TEST(a_power_of_two_is_crossed_both_ways_and_rested_on) {
  check_course(WALKER, at(524288 - 6, -524288 - 3), 0.5F, 1.4F, 1.0 / 600, 4);
  myr_world *world = make_world(world_def(), NULL);
  const myr_members *m = myr_population_members(
      world, add_one(world, WALKER, 1, (myr_placement){at(524288, -262144)}, stand_idle));
  run_ticks(world, 500);
  assert_true(m->x[0] == 524288 && m->z[0] == -262144);
  myr_world_destroy(world);
}

TEST(a_very_slow_walker_far_out_arrives_and_is_not_stuck) {
  myr_world *world = make_world(world_def(), NULL);
  myr_placement place = {at(990e3F, 990e3F), at(990e3F + 1, 990e3F + 0.5F), true};
  myr_population_id one = add_one(world, WALKER, 0.005F, place, go_to_goal);
  run_for(world, 260, 0.05);
  assert_int_equal(count_in_state(world, one, "arrived"), 1);
  myr_world_destroy(world);
}

static myr_terrain *ground_from(float origin, uint32_t width, uint32_t depth, float cell_size) {
  myr_terrain *terrain;
  myr_terrain_def def = {sizeof def, {0}, width, depth, cell_size, origin, origin};
  assert_ok(myr_terrain_create(&def, &terrain, NULL));
  return terrain;
}

/* Returns how long it takes to slide some 5 m along a wall into a corner, and to give up there. */
static double time_to_be_stuck(float origin, uint32_t width, float x, double dt, double *slid) {
  myr_terrain *terrain = ground_from(origin, width, 4, 4);
  add_wall(terrain, x + 8.5F, origin, x + 11, origin + 16);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(1);
  def.placements = &(myr_placement){at(x + 2, origin + 0.5F), at(x + 700, origin - 700), true};
  def.placement_count = 1;
  myr_population_id one = add_swarm(world, def, "{`root`: {`type`: `move_to`, `route`: `direct`}}");
  const myr_members *m = myr_population_members(world, one);
  run_for(world, 4, dt);
  *slid = m->x[0] - (x + 2);
  while (inspect(world, member(world, one, 0)).walk != MYR_WALK_STUCK) {
    run_for(world, 0.1, dt);
    assert_between(m->z[0] - origin, 0.2, 0.6);
    assert_between(myr_world_seconds(world), 0, 20);
  }
  assert_near(m->x[0] - x, 7.7, 0.1);
  double seconds = myr_world_seconds(world);
  myr_world_destroy(world);
  return seconds;
}

TEST(sliding_along_a_wall_and_giving_up_take_as_long_as_ever) {
  double usual, slid, seconds = time_to_be_stuck(0, 4, 0, DT, &usual);
  assert_near(time_to_be_stuck(900e3F, 4, 900e3F, DT, &slid), seconds, 2);
  assert_near(slid, usual, 0.25);
  /* Here it is the number of the cell that is large. */
  assert_near(time_to_be_stuck(-64000, 16004, 0, 1.0 / 3000, &slid), seconds, 2);
  assert_near(slid, usual, 0.25);
}

TEST(a_crowd_far_out_goes_through_a_gate_and_settles) {
  const float o = 900e3F;
  for (int i = 0; i < 4; i++) {
    myr_terrain *terrain = ground_from(o, 12, 7, 4);
    add_wall(terrain, o + 21, o, o + 23, o + 11);
    add_wall(terrain, o + 21, o + 17, o + 23, o + 28);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_def def = swarm_def(80);
    def.avoidance = i % 2 ? MYR_AVOID_ANTICIPATE : def.avoidance;
    def.spawn = (myr_area){o + 1, o + 1, o + 18, o + 27};
    def.goal = at(o + 38, o + 20);
    def.has_goal = true;
    myr_population_id crowd = add_swarm(world, def, i / 2 ? go_by_field : go_to_goal);
    const myr_members *m = myr_population_members(world, crowd);
    run_for(world, 70, DT);
    assert_int_equal(count_in_state(world, crowd, "arrived"), 80);
    for (uint32_t a = 0; a < 80; a++) {
      assert_between(ground_distance(at(m->x[a], m->z[a]), def.goal), 0, 6);
      assert_between(hypotf(m->vx[a], m->vz[a]), 0, 0.3);
      for (uint32_t b = 0; b < a; b++)
        assert_between(ground_distance(at(m->x[a], m->z[a]), at(m->x[b], m->z[b])), 0.5, 12);
    }
    myr_world_destroy(world);
  }
}

static double time_to_land(float origin, double dt) {
  myr_population_def def = flyer_def(1);
  def.placements = &(myr_placement){{origin, 10, origin}, .has_facing = true};
  def.flight_low = (myr_vec3){origin - 200, 0, origin - 200};
  def.flight_high = (myr_vec3){origin + 200, 50, origin + 200};
  sky s = make_sky(sky_def(), def, land_and_stay);
  set_perch(s.world, 0, origin + 20, 3, origin + 7);
  while (!s.m->count || s.m->perch_phases[0] != MYR_PERCH_RESTING) {
    assert_ok(myr_world_step(s.world, dt));
    assert_between(myr_world_seconds(s.world), 0, 30);
    assert_between(hypotf(s.m->vx[0], s.m->vz[0]), 0, 8.1);
    assert_between(s.m->poses[0].attitude.up.y, 0.3, 1.001);
  }
  assert_near(s.m->x[0] - origin, 20, 0.07);
  double seconds = myr_world_seconds(s.world);
  myr_world_destroy(s.world);
  return seconds;
}

TEST(a_bird_lands_as_it_does_at_the_origin) {
  assert_near(time_to_land(990e3F, DT), time_to_land(0, DT), 0.3);
  assert_near(time_to_land(-990e3F, 1.0 / 6000), time_to_land(0, DT), 0.5);
}

TEST(the_kernels_do_the_same_when_told_the_tick) {
  float x[2] = {700e3F, 700e3F}, z[2] = {0}, vx[2] = {1, 1}, vz[2] = {0}, none = 0, want = 1,
        radius = 0.3F;
  uint8_t touches;
  myr_crowd *crowd;
  myr_crowd_def def;
  myr_agents agents;
  myr_bodies bodies = {sizeof bodies, 1, x, z, &radius, &want, &none, NULL, vx, vz, &touches};
  myr_crowd_def_init(&def, sizeof def);
  assert_ok(myr_crowd_create(&def, &crowd, NULL));
  myr_agents_init(&agents, sizeof agents);
  agents.count = 1;
  agents.x = x + 1;
  agents.z = z + 1;
  agents.vx = vx + 1;
  agents.vz = vz + 1;
  agents.force_x = agents.force_z = &none;
  for (agents.tick = 0; agents.tick < 600; agents.tick++) {
    myr_crowd_set_tick(crowd, agents.tick);
    assert_ok(myr_crowd_step(crowd, &bodies, 1, NULL, (float)DT, NULL));
    assert_ok(myr_agents_move(&agents, (float)DT, NULL));
  }
  assert_near(x[0] - 700e3F, 10, 0.2);
  assert_near(x[1] - 700e3F, 10, 0.2);
  myr_crowd_destroy(crowd);
}

TEST(light_blows_dig_at_the_rate_given) {
  myr_terrain *terrain = varied_ground(4, 4, 1);
  paint(terrain, ROCK, 2, 0, 3, 4);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(1);
  def.placements = &(myr_placement){at(1.6F, 1.5F), .has_facing = true};
  def.placement_count = 1;
  def.think_interval = 0;
  def.dig_rate = 1;
  add_swarm(world, def, "{`root`: {`type`: `dig`}}");
  run_for(world, 2, 1.0 / 6000);
  assert_near(myr_terrain_hit_points(myr_world_terrain(world), 2, 1), 48, 0.02);
  myr_world_destroy(world);
}

RUN_TESTS(T(light_blows_dig_at_the_rate_given), T(speed_and_heading_hold_anywhere_and_at_any_dt),
          T(a_dt_below_the_clocks_unit_still_adds_up),
          T(a_power_of_two_is_crossed_both_ways_and_rested_on),
          T(a_very_slow_walker_far_out_arrives_and_is_not_stuck),
          T(sliding_along_a_wall_and_giving_up_take_as_long_as_ever),
          T(a_crowd_far_out_goes_through_a_gate_and_settles),
          T(a_bird_lands_as_it_does_at_the_origin), T(the_kernels_do_the_same_when_told_the_tick))
