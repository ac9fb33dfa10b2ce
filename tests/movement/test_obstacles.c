/* Obstacles, and sweeps against brute force. */
#include "air.h"

static myr_obstacles *make_obstacles(uint32_t capacity) {
  myr_obstacles_def def;
  myr_obstacles *obstacles;
  myr_obstacles_def_init(&def, sizeof def);
  def.capacity = capacity;
  assert_ok(myr_obstacles_create(&def, &obstacles, NULL));
  return obstacles;
}

static myr_sweep_hit sweep(myr_obstacles *obstacles, myr_vec3 from, myr_vec3 to, float radius) {
  myr_sweep_hit hit;
  assert_ok(myr_obstacles_sweep(obstacles, &(myr_sweep){from, to, radius}, 1, &hit, NULL));
  return hit;
}

TEST(a_sweep_stops_at_each_kind_of_shape) {
  const myr_obstacle shapes[] = {
      {MYR_OBSTACLE_SPHERE, {0, 0, 0}, .radius = 2},
      {MYR_OBSTACLE_CAPSULE, {5, 1.99F, 0}, {20, 0, 0}, 0.01F},
      {MYR_OBSTACLE_BOX, {0, 0, 0}, {3, 7, 2}, .tilt = 1.5707964F, .turn = 0.7F},
      {MYR_OBSTACLE_GROUND, {100, 2, 100}}};
  myr_obstacles *obstacles = make_obstacles(4);
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    assert_ok(myr_obstacles_set(obstacles, 3, &shapes[i], NULL));
    myr_sweep_hit hit = sweep(obstacles, (myr_vec3){0, 10, 0}, (myr_vec3){0, -10, 0}, 0.5F);
    assert_between(hit.fraction * 20, 7.498, 7.5);
    assert_near(hit.normal.y, 1, 1e-4);
    assert_int_equal(hit.obstacle, 3);
    assert_true(sweep(obstacles, (myr_vec3){0, 2.2F, 0}, (myr_vec3){0, 9, 0}, 0.5F).fraction == 0);
    assert_true(sweep(obstacles, (myr_vec3){0, 2.6F, 0}, (myr_vec3){0, 9, 0}, 0.5F).fraction == 1);
  }
  assert_ok(myr_obstacles_set(obstacles, 3, NULL, NULL));
  myr_sweep_hit miss = sweep(obstacles, (myr_vec3){0, 10, 0}, (myr_vec3){0, -10, 0}, 1);
  assert_true(miss.fraction == 1 && miss.obstacle == MYR_NONE);
  myr_obstacles_destroy(obstacles);
}

static myr_obstacle random_obstacle(uint64_t *seed) {
  return (myr_obstacle){next_random(seed) % 3,       random_point(seed, -15, 15),
                        random_point(seed, 0, 4),    random_between(seed, 0, 1),
                        random_between(seed, -3, 3), random_between(seed, -3, 3)};
}

TEST(sweeps_agree_with_brute_force_while_obstacles_come_go_and_sway) {
  enum { COUNT = 40, POINTS = 30 };
  myr_obstacles *obstacles = make_obstacles(COUNT);
  uint64_t seed = 5;
  uint32_t hits = 0, misses = 0;
  for (uint32_t round = 0; round < 1500; round++) {
    uint32_t number = next_random(&seed) % COUNT;
    myr_obstacle shape = random_obstacle(&seed);
    if (round % 4 && myr_obstacles_get(obstacles, number)) {
      shape = *myr_obstacles_get(obstacles, number);
      shape.position = myr_add3(shape.position, random_point(&seed, -0.4F, 0.4F));
    }
    assert_ok(myr_obstacles_set(obstacles, number, round % 7 ? &shape : NULL, NULL));
    myr_vec3 from = random_point(&seed, -15, 15), to = myr_add3(from, random_point(&seed, -9, 9));
    float radius = random_between(&seed, 0, 1);
    myr_sweep_hit hit = sweep(obstacles, from, to, radius);
    for (uint32_t i = 0; hit.fraction > 0 && i <= POINTS; i++)
      assert_between(clearance_at(obstacles, myr_mix3(from, to, hit.fraction * i / POINTS)),
                     radius - 1e-4, INFINITY);
    if (hit.fraction < 1)
      assert_between(clearance_at(obstacles, myr_mix3(from, to, hit.fraction)), -INFINITY,
                     radius + 0.0011);
    hits += hit.fraction > 0 && hit.fraction < 1;
    misses += hit.fraction == 1;
  }
  assert_true(hits > 100 && misses > 100);
  myr_obstacles_destroy(obstacles);
}

TEST(bad_obstacles_and_sweeps_are_named) {
  myr_obstacles *obstacles = make_obstacles(2);
  myr_error error;
  myr_sweep_hit hit;
  assert_int_equal(myr_obstacles_set(obstacles, 2, NULL, &error), MYR_INVALID);
  assert_contains(error.message, "capacity of 2");
  myr_obstacles_set(obstacles, 0, &(myr_obstacle){MYR_OBSTACLE_BOX, .extent = {1, -1, 1}}, &error);
  assert_contains(error.message, "extent must not be negative");
  myr_obstacles_set(obstacles, 0, &(myr_obstacle){.radius = NAN}, &error);
  assert_contains(error.message, "radius");
  assert_null(myr_obstacles_get(obstacles, 0));
  myr_obstacles_sweep(obstacles, &(myr_sweep){.to = {NAN, 0, 0}}, 1, &hit, &error);
  assert_contains(error.message, "sweep 0");
  myr_obstacles_destroy(obstacles);
}

RUN_TESTS(T(a_sweep_stops_at_each_kind_of_shape),
          T(sweeps_agree_with_brute_force_while_obstacles_come_go_and_sway),
          T(bad_obstacles_and_sweeps_are_named))
