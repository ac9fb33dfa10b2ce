/* Steering, on a caller's arrays. */
#include "support.h"

enum { MOST = 600 };

typedef struct flock {
  float columns[9][MOST];
  myr_context_map contexts[MOST];
  myr_behaviour behaviours[MYR_MAX_BEHAVIOURS];
  myr_agents agents;
  myr_steering steering;
  myr_simd simd;
} flock;

static flock *make_flock(uint32_t count, bool flies) {
  static flock f;
  memset(&f, 0, sizeof f);
  float(*c)[MOST] = f.columns;
  f.agents = (myr_agents){sizeof f.agents,
                          count,
                          c[0],
                          flies ? c[1] : NULL,
                          c[2],
                          c[3],
                          flies ? c[4] : NULL,
                          c[5],
                          c[6],
                          flies ? c[7] : NULL,
                          c[8],
                          2,
                          0.3F,
                          .contexts = f.contexts};
  myr_steering_init(&f.steering, sizeof f.steering);
  f.steering.behaviours = f.behaviours;
  return &f;
}

static myr_behaviour *add(flock *f, myr_behaviour_type type, myr_vec3 point) {
  myr_behaviour *b = &f->behaviours[f->steering.behaviour_count++];
  myr_behaviour_init(b, sizeof *b, type);
  b->point = point;
  return b;
}

static myr_status try_steering(flock *f, myr_error *error) {
  myr_steerer *steerer;
  assert_ok(myr_steerer_create(
      &(myr_steerer_def){sizeof(myr_steerer_def), {0}, f->agents.count, true, f->simd}, &steerer,
      NULL));
  myr_status status = myr_steerer_run(steerer, &f->steering, &f->agents, error);
  myr_steerer_destroy(steerer);
  return status;
}

static void run(flock *f, uint32_t ticks) {
  for (; ticks; ticks--, f->steering.seconds += DT) {
    assert_ok(try_steering(f, NULL));
    assert_ok(myr_agents_move(&f->agents, DT, NULL));
  }
}

static myr_vec3 position(const flock *f, uint32_t i) {
  return (myr_vec3){f->columns[0][i], f->columns[1][i], f->columns[2][i]};
}

static float distance(myr_vec3 a, myr_vec3 b) {
  return hypotf(ground_distance(a, b), a.y - b.y);
}

static void scatter(flock *f, float side, uint64_t seed) {
  for (int column = 0; column < 6; column += f->agents.y ? 1 : column % 3 ? 1 : 2)
    for (uint32_t i = 0; i < f->agents.count; i++)
      f->columns[column][i] = random_between(&seed, -0.5F, 0.5F) * (column < 3 ? side : 1);
}

TEST(forces_add_with_their_weights_and_are_then_capped) {
  flock *f = make_flock(1, true);
  add(f, MYR_STEER_SEEK, (myr_vec3){0, 9, 0})->weight = 1.5F;
  myr_behaviour *flee = add(f, MYR_STEER_FLEE, at(-5, 0));
  assert_ok(try_steering(f, NULL));
  assert_true(f->agents.force_x[0] == 8 && f->agents.force_y[0] == 12 && f->agents.force_z[0] == 0);
  f->steering.max_force = 3.6055F;
  assert_ok(try_steering(f, NULL));
  assert_near(f->agents.force_x[0], 2, 0.001);
  assert_near(f->agents.force_y[0], 3, 0.001);
  flee->range = 4;
  assert_ok(try_steering(f, NULL));
  assert_true(f->agents.force_x[0] == 0);
}

TEST(separation_pushes_harder_the_closer_and_the_more_they_are) {
  flock *f = make_flock(2, false);
  add(f, MYR_STEER_SEPARATE, at(0, 0));
  f->steering.max_force = INFINITY;
  float last = -1;
  for (int tenths = 10; tenths > 0; tenths--) {
    f->agents.x[1] = f->agents.x[2] = tenths * -0.1F;
    assert_ok(try_steering(f, NULL));
    assert_true(f->agents.force_x[0] > last && f->agents.force_x[1] == -f->agents.force_x[0]);
    last = f->agents.force_x[0];
  }
  f->agents.count = 3;
  assert_ok(try_steering(f, NULL));
  assert_true(f->agents.force_x[0] == last * 2);
}

static void check_against_all_pairs(const flock *f, uint32_t i) {
  double away[3] = {0}, going[3] = {0}, middle[3] = {0}, company = 0;
  for (uint32_t j = 0; j < f->agents.count; j++) {
    double d = distance(position(f, i), position(f, j));
    company += j != i && d < 3;
    for (int a = 0; a < 3; a++) {
      double to = f->columns[a][j] - f->columns[a][i];
      away[a] -= j != i && d < 1 ? to * (1 / fmax(d * d, 1e-4) - 1) : 0;
      going[a] += d < 2 ? f->columns[3 + a][j] : 0;
      middle[a] += d < 3 ? to / 3 : 0;
    }
  }
  for (int a = 0; a < 3; a++) {
    double wanted =
        away[a] * 4 + middle[a] / fmax(company, 1) * 4 +
        (going[a] / hypot(hypot(going[0], going[1]), going[2]) * 2 - f->columns[3 + a][i]) * 2;
    assert_near(f->columns[6 + a][i], wanted, 0.002 + fabs(wanted) * 0.001);
  }
}

TEST(one_pass_gives_what_all_pairs_would_with_the_same_bits_at_any_width) {
  static float first[3][MOST];
  for (int round = 0; round < 8; round++) {
    flock *f = make_flock(MOST, round % 2);
    scatter(f, (float[]){14, 40, 400, 4}[round / 2], round + 1);
    add(f, MYR_STEER_SEPARATE, at(0, 0));
    add(f, MYR_STEER_ALIGN, at(0, 0))->range = 2;
    add(f, MYR_STEER_COHERE, at(0, 0));
    f->steering.max_force = INFINITY;
    assert_ok(try_steering(f, NULL));
    for (uint32_t i = 0; i < MOST; i++)
      check_against_all_pairs(f, i);
    memcpy(first, f->columns[6], sizeof first);
    for (f->simd = MYR_SIMD_SCALAR; myr_simd_name(f->simd); f->simd++)
      if (myr_simd_available(f->simd)) {
        assert_ok(try_steering(f, NULL));
        assert_memory_equal(first, f->columns[6], sizeof first);
      }
  }
}

TEST(three_behaviours_make_a_flock_that_keeps_inside_its_bounds) {
  for (int flies = 0; flies < 2; flies++) {
    flock *f = make_flock(60, flies);
    float sum[3] = {0};
    scatter(f, 8, 4);
    for (myr_behaviour_type type = MYR_STEER_SEPARATE; type <= MYR_STEER_COHERE; type++)
      add(f, type, at(0, 0));
    run(f, 900);
    for (int i = 0; i < 180; i++)
      sum[i % 3] += f->columns[3 + i % 3][i / 3] / 60;
    assert_between(hypotf(hypotf(sum[0], sum[1]), sum[2]), 1.6, 2.01);
    add(f, MYR_STEER_AVOID_WALLS, at(0, 0));
    f->steering.low = (myr_vec3){-45, -45, -45};
    f->steering.high = (myr_vec3){45, 45, 45};
    run(f, 3000);
    for (int i = 0; i < 180; i++)
      assert_between(f->columns[i % 3][i / 3], -45, 45);
  }
}

TEST(arrive_comes_to_rest_and_overshoots_only_from_too_short_a_range) {
  for (int is_short = 0; is_short < 2; is_short++) {
    flock *f = make_flock(1, false);
    float furthest = 0;
    add(f, MYR_STEER_ARRIVE, at(10, 0))->range = is_short ? 0.2F : 3;
    for (int tick = 0; tick < 1200; tick++) {
      run(f, 1);
      furthest = fmaxf(furthest, f->agents.x[0]);
    }
    assert_true((furthest > 10.05F) == is_short && fabsf(f->agents.x[0] - 10) < 0.01F &&
                fabsf(f->agents.vx[0]) < 0.01F);
  }
}

TEST(pursuit_cuts_a_quarry_off_and_evasion_leaves_its_line) {
  int ticks[2] = {0};
  for (int leads = 0; leads < 2; leads++) {
    flock *f = make_flock(1, false);
    myr_behaviour *b = add(f, leads ? MYR_STEER_PURSUE : MYR_STEER_SEEK, at(-6, 6));
    for (b->velocity = at(1.7F, 0);
         distance(b->point, position(f, 0)) > 0.3F && ticks[leads] < 9999;
         ticks[leads]++, b->point.x += 1.7F * DT)
      run(f, 1);
  }
  assert_true(ticks[1] < ticks[0] * 0.8);
  flock *f = make_flock(1, false);
  add(f, MYR_STEER_EVADE, at(-4, -1))->velocity = at(4, 0);
  assert_ok(try_steering(f, NULL));
  assert_true(f->agents.force_z[0] > f->agents.force_x[0] * 0.35F &&
              f->agents.force_x[0] > 0); /* plain flight gives 0.25 */
}

TEST(a_path_is_followed_to_its_end_or_round_and_round) {
  const myr_vec3 path[] = {{0, 0, 0}, {10, 4, 0}, {10, 4, 0}, {10, 0, 10}, {0, 2, 10}};
  for (int loops = 0; loops < 2; loops++) {
    flock *f = make_flock(1, true);
    myr_behaviour *b = add(f, MYR_STEER_FOLLOW_PATH, at(0, 0));
    *b = (myr_behaviour){sizeof *b, b->type, 1, 1, .path = path, COUNT_OF(path), loops};
    uint32_t passed = 0;
    for (int tick = 0; tick < 3000; tick++) {
      run(f, 1);
      passed += distance(position(f, 0), path[passed % 5]) < 0.7F;
    }
    assert_true(loops ? passed > 10 : passed == 5 && distance(position(f, 0), path[4]) < 0.01F);
  }
}

TEST(wanderers_go_their_own_ways_and_miss_the_walls) {
  for (int headings = 0; headings <= 16; headings += 16) {
    myr_terrain *terrain = open_ground(40, 40, 1);
    flock *f = make_flock(20, false);
    add_wall(terrain, 15, 15, 25, 25);
    add(f, MYR_STEER_WANDER, at(0, 0));
    add(f, MYR_STEER_AVOID_WALLS, at(0, 0));
    f->steering.terrain = terrain;
    f->steering.headings = headings;
    float spread = 0, speed = 0;
    for (int i = 0; i < 20; i++)
      f->agents.x[i] = f->agents.z[i] = 7;
    for (int tick = 0; tick < 3000; tick++) {
      run(f, 1);
      for (int i = 0; i < 20; i++)
        assert_false(is_solid_at(terrain, position(f, i)));
    }
    for (int i = 0; i < 20; i++) {
      spread += distance(position(f, i), position(f, (i + 1) % 20)) / 20;
      speed += hypotf(f->agents.vx[i], f->agents.vz[i]) / 20;
    }
    assert_true(spread > 10 && speed > 1.4F);
    myr_terrain_destroy(terrain);
  }
}

TEST(context_gets_round_a_hazard_where_summed_forces_cancel) {
  for (int round = 0; round < 8; round++) {
    bool is_painted = round % 2;
    myr_terrain *terrain = varied_ground(40, 41, 1);
    flock *f = make_flock(1, false);
    paint(terrain, FIRE, 18, 18, 22, 23);
    add(f, MYR_STEER_ARRIVE, at(30, 20.5F));
    add(f, is_painted ? MYR_STEER_AVOID_HAZARDS : MYR_STEER_AVOID, at(20, 20.5F))->range = 2;
    f->steering.terrain = terrain;
    f->steering.headings = (uint32_t[]){0, 8, 13, 32}[round / 2];
    f->agents.x[0] = 10;
    f->agents.z[0] = 20.5F;
    uint32_t warnings = 0;
    for (int tick = 0; tick < 1500; tick++) {
      run(f, 1);
      warnings += f->contexts[0].collision_ahead;
      assert_true(is_painted ? myr_terrain_at(terrain, position(f, 0)) != FIRE
                             : distance(position(f, 0), at(20, 20.5F)) > 2.3F);
    }
    if (f->steering.headings)
      assert_true(distance(position(f, 0), at(30, 20.5F)) < 0.05F && warnings > 30 &&
                  !f->contexts[0].collision_ahead);
    else
      assert_true(f->agents.x[0] < 18);
    myr_terrain_destroy(terrain);
  }
}

TEST(context_steers_between_its_headings_and_to_the_target_that_it_can_reach) {
  flock *f = make_flock(1, false);
  myr_behaviour *first = add(f, MYR_STEER_SEEK, at(0, 0));
  f->steering.headings = 8;
  for (int degrees = 0; degrees < 360; degrees += 7) {
    first->point = at(cosf(degrees / 57.29578F) * 9, sinf(degrees / 57.29578F) * 9);
    assert_ok(try_steering(f, NULL));
    assert_near(
        remainder(atan2f(f->agents.force_z[0], f->agents.force_x[0]) * 57.29578 - degrees, 360), 0,
        1);
  }
  first->point = at(9, 0);
  add(f, MYR_STEER_SEEK, at(-9, 0))->weight = 0.95F;
  assert_true(try_steering(f, NULL) == MYR_OK && f->contexts[0].chosen == 0 &&
              !f->contexts[0].masked);
  add(f, MYR_STEER_AVOID, at(2, 0))->range = 1;
  assert_true(try_steering(f, NULL) == MYR_OK && f->contexts[0].chosen == 1 &&
              f->contexts[0].collision_ahead && f->agents.force_x[0] < 0);
}

TEST(bad_input_is_refused_and_a_heap_on_one_spot_stays_finite) {
  myr_error error;
  flock *f = make_flock(MOST, false);
  static myr_vec3 points[MOST] = {{NAN}};
  add(f, MYR_STEER_SEPARATE, at(0, 0));
  add(f, MYR_STEER_COHERE, at(0, 0))->range = 0;
  add(f, MYR_STEER_EVADE, at(0, 0))->points = points;
  add(f, MYR_STEER_MATCH, at(0, 0))->velocities = points;
  for (f->steering.headings = 0; f->steering.headings <= 8; f->steering.headings += 8) {
    assert_ok(try_steering(f, NULL));
    assert_true(f->agents.force_x[0] == 0 &&
                hypotf(f->agents.force_x[MOST - 1], f->agents.force_z[MOST - 1]) > 1);
  }
  f->steering.headings = 7;
  assert_true(try_steering(f, &error) == MYR_INVALID && strstr(error.message, "headings"));
  f->steering.headings = 0;
  f->agents.vz[9] = NAN;
  assert_true(try_steering(f, &error) == MYR_INVALID && strstr(error.message, "vz"));
  add(f, MYR_STEER_COHERE, at(0, 0));
  assert_true(try_steering(f, &error) == MYR_INVALID && strstr(error.message, "only once"));
}

TEST(agents_on_one_spot_separate_and_a_nan_force_moves_nobody) {
  flock *f = make_flock(5, false);
  add(f, MYR_STEER_SEPARATE, at(0, 0));
  run(f, 120);
  for (int i = 0; i < 5; i++)
    assert_true(distance(position(f, i), position(f, (i + 1) % 5)) > 0.9F);
  float x = f->agents.x[0];
  f->agents.force_z[4] = NAN;
  assert_int_equal(myr_agents_move(&f->agents, DT, NULL), MYR_INVALID);
  assert_true(f->agents.x[0] == x);
}

TEST(a_thin_hazard_is_always_felt_and_a_wide_one_is_left) {
  myr_terrain *terrain = varied_ground(400, 400, 0.05F);
  flock *f = make_flock(1, false);
  add(f, MYR_STEER_AVOID_HAZARDS, at(0, 0));
  f->steering.terrain = terrain;
  f->agents.z[0] = 10;
  paint(terrain, FIRE, 10.01F, 0, 10.04F, 20);
  for (int step = 0; step < 100; step++) {
    f->agents.x[0] = 7.2F + step * 0.02F;
    assert_ok(try_steering(f, NULL));
    assert_true(f->agents.force_x[0] < 0);
  }
  paint(terrain, FIRE, 0, 0, 17, 20);
  assert_ok(try_steering(f, NULL));
  assert_true(f->agents.force_x[0] > 1);
  myr_terrain_destroy(terrain);
}

RUN_TESTS(T(a_thin_hazard_is_always_felt_and_a_wide_one_is_left),
          T(agents_on_one_spot_separate_and_a_nan_force_moves_nobody),
          T(forces_add_with_their_weights_and_are_then_capped),
          T(separation_pushes_harder_the_closer_and_the_more_they_are),
          T(one_pass_gives_what_all_pairs_would_with_the_same_bits_at_any_width),
          T(three_behaviours_make_a_flock_that_keeps_inside_its_bounds),
          T(arrive_comes_to_rest_and_overshoots_only_from_too_short_a_range),
          T(pursuit_cuts_a_quarry_off_and_evasion_leaves_its_line),
          T(a_path_is_followed_to_its_end_or_round_and_round),
          T(wanderers_go_their_own_ways_and_miss_the_walls),
          T(context_gets_round_a_hazard_where_summed_forces_cancel),
          T(context_steers_between_its_headings_and_to_the_target_that_it_can_reach),
          T(bad_input_is_refused_and_a_heap_on_one_spot_stays_finite))
