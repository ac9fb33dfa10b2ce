/* Bodies that must not stack, deadlock or enter walls. */
#include "support.h"

static float closest_pair(const myr_members *m) {
  float closest = INFINITY;
  for (uint32_t i = 0; i < m->count; i++) {
    assert_true(isfinite(m->x[i]) && isfinite(m->z[i]));
    for (uint32_t k = 0; k < i; k++)
      closest = fminf(closest, hypotf(m->x[i] - m->x[k], m->z[i] - m->z[k]));
  }
  return closest;
}

static float fastest(const myr_members *m) {
  float speed = 0;
  for (uint32_t i = 0; i < m->count; i++)
    speed = fmaxf(speed, hypotf(m->vx[i], m->vz[i]));
  return speed;
}

static void run_for(myr_world *world, double seconds, double rate) {
  for (int tick = 0; tick < seconds * rate; tick++)
    assert_ok(myr_world_step(world, 1 / rate));
}

TEST(a_hundred_on_one_point_are_apart_within_five_seconds) {
  for (int rate = 30; rate <= 60; rate += 30) {
    myr_world *world = make_world(world_def(), open_ground(40, 40, 1));
    myr_population_def def = swarm_def(100);
    def.spawn = (myr_area){20, 20, 20, 20};
    const myr_members *m = myr_population_members(world, add_swarm(world, def, stand_idle));
    run_for(world, 5, rate);
    assert_between(closest_pair(m), rate == 60 ? 0.59 : 0.54, 0.7);
    myr_world_destroy(world);
  }
}

TEST(a_hundred_thousand_on_one_point_are_capped_and_counted) {
  myr_world *world = make_world(world_def(), open_ground(400, 400, 1));
  myr_population_def def = swarm_def(100000);
  def.spawn = (myr_area){200, 200, 200, 200};
  const myr_members *m = myr_population_members(world, add_swarm(world, def, NULL));
  run_ticks(world, 1);
  assert_int_equal(myr_world_stats(world)->crowded_bodies, 100000 - MYR_BODIES_PER_CELL);
  run_ticks(world, 3);
  for (uint32_t i = 0; i < m->count; i++)
    assert_between(hypotf(m->x[i] - 200, m->z[i] - 200), 0, 2);
  myr_world_destroy(world);
}

TEST(two_swap_places_head_on) {
  const myr_placement swaps[][2] = {
      {{{5, 0, 10}, {15, 0, 10}, true}, {{15, 0, 10}, {5, 0, 10}, true}},
      {{{5, 0, 5}, {15, 0, 15}, true}, {{15, 0, 15}, {5, 0, 5}, true}}};
  for (size_t i = 0; i < COUNT_OF(swaps); i++) {
    myr_world *world = make_world(world_def(), open_ground(20, 20, 1));
    myr_population_def def = swarm_def(2);
    def.placements = swaps[i];
    def.placement_count = 2;
    def.think_interval = 0;
    myr_population_id pair = add_swarm(world, def, go_to_goal);
    for (int tick = 0; tick < 12 * 60; tick++) {
      run_ticks(world, 1);
      assert_between(closest_pair(myr_population_members(world, pair)), 0.54, 20);
    }
    assert_int_equal(count_in_state(world, pair, "arrived"), 2);
    myr_world_destroy(world);
  }
}

static void check_pack(const char *brain, myr_area spawn, float furthest) {
  myr_world *world = make_world(world_def(), open_ground(60, 60, 1));
  myr_population_def def = swarm_def(200);
  def.spawn = spawn;
  def.goal = at(30, 30);
  def.has_goal = true;
  myr_population_id crowd = add_swarm(world, def, brain);
  const myr_members *m = myr_population_members(world, crowd);
  run_for(world, 75, 60);
  for (uint32_t i = 0; i < m->count; i++) {
    assert_int_equal(inspect(world, myr_members_subject(m, i)).walk, MYR_WALK_ARRIVED);
    assert_between(hypotf(m->x[i] - 30, m->z[i] - 30), 0, furthest);
  }
  assert_between(fastest(m), 0, 0.01);
  assert_between(closest_pair(m), 0.58, 0.7);
  myr_world_destroy(world);
}

TEST(two_hundred_pack_round_one_goal_and_rest) {
  check_pack(go_to_goal, (myr_area){0, 0, 60, 60},
             6.5F); /* the tightest disc has a radius of 4.5 m */
  /* A crowd from one side comes to rest somewhat on that side. */
  check_pack(go_to_goal, (myr_area){2, 2, 14, 14}, 9);
  check_pack("{`root`: {`type`: `move_to`}}", (myr_area){2, 20, 10, 40}, 9); /* which restarts */
}

TEST(a_thousand_press_on_a_thin_wall_for_a_minute) {
  myr_terrain *terrain = open_ground(160, 120, 0.25F);
  add_wall(terrain, 25, 0, 25.25F, 30);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(1000);
  def.spawn = (myr_area){0, 0, 24, 30};
  def.speed = (myr_trait){.low = 1.4F, .high = 4};
  const myr_members *m = myr_population_members(
      world,
      add_swarm(world, def, "{`root`: {`type`: `move_to`, `point`: [27, 15], `route`: `direct`}}"));
  uint32_t darts = 0;
  for (int tick = 0; tick < 60 * 30; tick++) {
    assert_ok(myr_world_step(world, 1.0 / 30));
    for (uint32_t i = 0; i < m->count; i++) {
      assert_between(m->x[i], 0.28, 25 - 0.28);
      darts += tick >= 50 * 30 && hypotf(m->vx[i], m->vz[i]) > 1.5F;
    }
  }
  assert_between(closest_pair(m), 0.4, 0.7);
  float mean_speed = 0;
  for (uint32_t i = 0; i < m->count; i++)
    mean_speed += hypotf(m->vx[i], m->vz[i]) / 1000;
  assert_between(mean_speed, 0, 0.08);       /* it does not shake */
  assert_between(darts / (10 * 30.0), 0, 1); /* a tick: now and then one steps into a gap */
  myr_world_destroy(world);
}

TEST(a_crowd_gets_through_a_narrow_door) {
  myr_terrain *terrain = open_ground(50, 21, 1);
  add_wall(terrain, 20, 0, 21, 10);
  add_wall(terrain, 20, 11, 21, 21);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(150);
  def.spawn = (myr_area){0, 0, 18, 21};
  def.goal = at(40, 4);
  def.has_goal = true;
  myr_population_id crowd = add_swarm(world, def, go_to_goal);
  run_for(world, 180, 30);
  const myr_members *m = myr_population_members(world, crowd);
  assert_int_equal(count_in_state(world, crowd, "arrived"), 150);
  for (uint32_t i = 0; i < m->count; i++)
    assert_between(hypotf(m->x[i] - 40, m->z[i] - 4), 0, 10);
  myr_world_destroy(world);
}

TEST(two_streams_pass_each_other_in_a_corridor) {
  myr_world *world = make_world(world_def(), open_ground(60, 4, 1));
  myr_population_id streams[2];
  for (int i = 0; i < 2; i++) {
    myr_population_def def = swarm_def(30);
    def.name = i ? "west" : "east";
    def.spawn = (myr_area){i * 45.0F, 0, i * 45.0F + 15, 4};
    def.goal = at(i ? 3 : 57, 2);
    def.has_goal = true;
    streams[i] = add_swarm(world, def, go_to_goal);
  }
  run_for(world, 90, 60);
  assert_int_equal(count_in_state(world, streams[0], "arrived"), 30);
  assert_int_equal(count_in_state(world, streams[1], "arrived"), 30);
  myr_world_destroy(world);
}

TEST(of_two_in_a_passage_one_body_wide_one_gives_way) {
  myr_terrain *terrain = open_ground(26, 9, 1);
  add_wall(terrain, 10, 0, 16, 4);
  add_wall(terrain, 10, 5, 16, 9);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(2);
  def.placements =
      (myr_placement[]){{at(3, 4.5F), at(23, 4.5F), true}, {at(23, 4.5F), at(3, 4.5F), true}};
  def.placement_count = 2;
  myr_population_id pair = add_swarm(world, def, go_to_goal);
  run_for(world, 60, 60);
  assert_int_equal(count_in_state(world, pair, "arrived"), 2);
  myr_world_destroy(world);
}

enum { BODIES = 600 };

typedef struct columns {
  float x[BODIES], z[BODIES], radius[BODIES], want_x[BODIES], want_z[BODIES], vx[BODIES],
      vz[BODIES];
  uint8_t touches[BODIES];
  uint32_t other[BODIES];
} columns;

static myr_status step_bodies(columns *c, uint32_t count, const myr_terrain *terrain, myr_simd simd,
                              float dt, myr_error *error) {
  myr_crowd *crowd;
  myr_crowd_def def = {.size = sizeof def, .capacity = BODIES, .simd = simd};
  myr_bodies bodies = {sizeof bodies, count, c->x,  c->z,       c->radius, c->want_x,  c->want_z,
                       NULL,          c->vx, c->vz, c->touches, c->other,  .layers = 1};
  assert_ok(myr_crowd_create(&def, &crowd, NULL));
  myr_status status = myr_crowd_step(crowd, &bodies, 1, terrain, dt, error);
  myr_crowd_destroy(crowd);
  return status;
}

TEST(the_nearest_neighbour_is_never_dropped) {
  static columns c;
  for (int i = 0; i < 42; i++) {
    float distance = i == 41 ? 0.6F : i == 40 ? 0 : 3 + (float)i / 40;
    c.x[i] = distance * cosf((float)i);
    c.z[i] = distance * sinf((float)i);
    c.radius[i] = 0.35F;
  }
  assert_ok(step_bodies(&c, 42, NULL, MYR_SIMD_AUTO, 0.02F, NULL));
  assert_int_equal(c.touches[40], MYR_TOUCHES_BODY);
  assert_int_equal(c.other[40], 41);
}

TEST(contacts_equal_brute_force_at_every_width) {
  static columns start, first, c;
  for (uint64_t round = 0, seed = 1; round < 40; round++) {
    float spread = round % 4 == 0 ? 4000 : 30, offset = random_between(&seed, -3000, 3000);
    for (int i = 0; i < BODIES; i++) {
      start.x[i] = i % 2 ? start.x[i - 1] + random_between(&seed, -1, 1)
                         : offset + random_between(&seed, 0, spread);
      start.z[i] =
          i % 2 ? start.z[i - 1] + random_between(&seed, -1, 1) : random_between(&seed, -spread, 0);
      start.radius[i] = random_between(&seed, 0.1F, 0.5F);
      start.want_x[i] = random_between(&seed, -2, 2);
    }
    first = start;
    assert_ok(step_bodies(&first, BODIES, NULL, MYR_SIMD_SCALAR, 0.02F, NULL));
    for (int i = 0; i < BODIES; i++) {
      float nearest = INFINITY;
      for (int k = 0; k < BODIES; k++)
        if (k != i)
          nearest = fminf(nearest, hypotf(start.x[i] - start.x[k], start.z[i] - start.z[k]) /
                                       (start.radius[i] + start.radius[k]));
      if (fabsf(nearest - 1.05F) > 1e-4F)
        assert_int_equal(first.touches[i] != 0, nearest < 1.05F);
    }
    for (myr_simd simd = MYR_SIMD_SSE2; myr_simd_name(simd); simd++) {
      c = start;
      if (myr_simd_available(simd) && step_bodies(&c, BODIES, NULL, simd, 0.02F, NULL) == MYR_OK)
        assert_memory_equal(&c, &first, sizeof c);
    }
  }
}

/* The two halves meet only where wall cells touch at their corners. */
TEST(nothing_crosses_a_diagonal_wall_at_any_speed_or_size) {
  static columns c;
  myr_terrain *terrain = open_ground(30, 30, 1);
  for (int i = 0; i < 30; i++)
    add_wall(terrain, i, i, i + 1, i + 1);
  uint64_t seed = 7;
  for (int i = 0; i < 60; i++) {
    c.x[i] = random_between(&seed, 18, 28);
    c.z[i] = random_between(&seed, 2, 12);
    c.radius[i] = i % 3 ? random_between(&seed, 0.01F, 0.2F) : random_between(&seed, 0.3F, 1.2F);
  }
  for (int step = 0; step < 400; step++) {
    for (int i = 0; i < 60; i++) {
      float speed = i % 2 ? 3 : 300;
      c.want_x[i] = random_between(&seed, -speed, speed / 2);
      c.want_z[i] = random_between(&seed, -speed / 2, speed);
    }
    assert_ok(step_bodies(&c, 60, terrain, MYR_SIMD_AUTO, 0.05F, NULL));
    for (int i = 0; i < 60; i++) {
      assert_true(floorf(c.x[i]) > floorf(c.z[i]));
      assert_true(myr_terrain_is_clear(terrain, at(c.x[i], c.z[i]), at(c.x[i], c.z[i]),
                                       c.radius[i] * 0.9F));
    }
  }
  myr_terrain_destroy(terrain);
}

TEST(bad_columns_are_refused_and_nothing_moves) {
  static columns c;
  myr_error error;
  for (int i = 0; i < 40; i++) {
    c.x[i] = (float)i;
    c.radius[i] = c.want_x[i] = 0.3F;
  }
  for (int bad = 1; bad < 40; bad += 19) {
    c.want_z[bad] = NAN;
    assert_int_equal(step_bodies(&c, 40, NULL, MYR_SIMD_AUTO, 0.02F, &error), MYR_INVALID);
    assert_contains(error.message, "want_z");
    c.want_z[bad] = 0;
  }
  assert_int_equal(step_bodies(&c, 40, NULL, MYR_SIMD_AUTO, NAN, &error), MYR_INVALID);
  assert_near(c.x[3], 3, 0);
}

RUN_TESTS(T(a_hundred_on_one_point_are_apart_within_five_seconds),
          T(a_hundred_thousand_on_one_point_are_capped_and_counted), T(two_swap_places_head_on),
          T(two_hundred_pack_round_one_goal_and_rest),
          T(a_thousand_press_on_a_thin_wall_for_a_minute), T(a_crowd_gets_through_a_narrow_door),
          T(two_streams_pass_each_other_in_a_corridor),
          T(of_two_in_a_passage_one_body_wide_one_gives_way),
          T(the_nearest_neighbour_is_never_dropped), T(contacts_equal_brute_force_at_every_width),
          T(nothing_crosses_a_diagonal_wall_at_any_speed_or_size),
          T(bad_columns_are_refused_and_nothing_moves))
