/* Leases, choosing a perch, the approach and legs, with no world. */
#include "air.h"

enum { SECOND = MYR_TIME_UNITS_PER_SECOND };

static myr_perches *make_perches(uint32_t capacity) {
  myr_perches_def def;
  myr_perches *perches;
  myr_perches_def_init(&def, sizeof def);
  def.capacity = capacity;
  assert_ok(myr_perches_create(&def, &perches, NULL));
  return perches;
}

static void put(myr_perches *perches, uint32_t number, myr_perch perch) {
  assert_ok(myr_perches_set(perches, number, &perch, NULL));
}

TEST(a_reservation_lapses_without_progress_and_occupancy_never_does) {
  myr_perches *perches = make_perches(3);
  const myr_time start = UINT32_MAX - SECOND; /* the clock wraps meanwhile */
  for (uint32_t i = 0; i < 3; i++) {
    put(perches, i, perch_at(i * 2.0F, 0, 0));
    assert_ok(myr_perches_claim(perches, i, i + 1, start));
  }
  assert_int_equal(myr_perches_advance(perches, 2, 3, MYR_LEASE_DEPARTING), MYR_INVALID);
  assert_ok(myr_perches_advance(perches, 2, 3, MYR_LEASE_OCCUPIED));
  for (uint32_t second = 0; second < 20; second++) {
    myr_time now = start + second * SECOND;
    myr_perches_update(perches, now);
    assert_ok(myr_perches_report(perches, 0, 1, 30.0F - second, now));
    assert_int_equal(myr_perches_report(perches, 1, 2, 5.0F + second % 2, now),
                     second > 3 ? MYR_STALE : MYR_OK);
  }
  assert_int_equal(myr_perches_lease(perches, 1).state, MYR_LEASE_FREE);
  assert_int_equal(myr_perches_lease(perches, 2).state, MYR_LEASE_OCCUPIED);
  myr_perches_destroy(perches);
}

TEST(a_support_carries_its_leases_unless_it_meets_another) {
  myr_perches *perches = make_perches(3);
  for (uint32_t i = 0; i < 3; i++) {
    put(perches, i, perch_at(i == 2 ? 9.0F : (float)i, 0, 0));
    assert_ok(myr_perches_claim(perches, i, i + 1, 0));
  }
  put(perches, 0, perch_at(1, 0, 0));
  put(perches, 1, perch_at(2, 0, 0));
  myr_perches_update(perches, 0);
  assert_int_equal(check_exclusion(perches), 3);
  put(perches, 1, perch_at(8.9F, 0, 0));
  myr_perches_update(perches, 0);
  assert_int_equal(myr_perches_lease(perches, 1).holder, 0);
  assert_int_equal(myr_perches_lease(perches, 2).holder, 3);
  myr_perches_destroy(perches);
}

enum { PERCHES = 40, HOLDERS = 25 };

static myr_status expected_claim(const myr_perches *perches, uint32_t number) {
  const myr_perch *own = myr_perches_get(perches, number);
  for (uint32_t i = 0; own && i < PERCHES; i++) {
    const myr_perch *other = myr_perches_get(perches, i);
    if (myr_perches_lease(perches, i).holder &&
        (i == number ||
         myr_distance3(own->position, other->position) < own->exclusion + other->exclusion))
      return MYR_FULL;
  }
  return own ? MYR_OK : MYR_STALE;
}

/* `model` is changed as the lease should be. Returns whether a claim won. */
static bool do_anything(myr_perches *perches, uint32_t number, myr_lease *model, uint64_t *seed) {
  uint64_t holder =
      next_random(seed) % 2 && model->holder ? model->holder : next_random(seed) % HOLDERS + 1;
  myr_perch perch = {random_point(seed, -3, 3), {0, 1, 0}, .exclusion = random_between(seed, 0, 1)};
  myr_status status = expected_claim(perches, number);
  uint32_t choice = next_random(seed) % 10;
  if (choice < 4) {
    assert_int_equal(myr_perches_claim(perches, number, holder, 0), status);
    *model = status == MYR_OK ? (myr_lease){holder, MYR_LEASE_RESERVED} : *model;
    return status == MYR_OK;
  }
  if (choice < 7) { /* on to the next state, or retired */
    myr_lease_state next = choice == 6 ? MYR_LEASE_FREE : (model->state + 1) % 4;
    assert_int_equal(myr_perches_advance(perches, number, holder, next),
                     holder == model->holder ? MYR_OK : MYR_STALE);
    *model = holder == model->holder ? (myr_lease){next ? holder : 0, next} : *model;
    return false;
  }
  if (choice == 8 && status != MYR_STALE)
    perch.position =
        myr_add3(myr_perches_get(perches, number)->position, random_point(seed, -0.3F, 0.3F));
  assert_ok(myr_perches_set(perches, number, choice == 9 ? NULL : &perch, NULL));
  myr_perches_update(perches, 0);
  if (model->holder && !myr_perches_lease(perches, number).holder) { /* it must have had cause */
    assert_int_not_equal(expected_claim(perches, number), MYR_OK);
    *model = (myr_lease){0};
  }
  assert_false(choice == 9 && model->holder);
  return false;
}

TEST(claims_moves_removals_and_retirements_in_any_order_keep_every_rule) {
  for (uint64_t first = 1; first <= 10; first++) {
    myr_perches *perches = make_perches(PERCHES);
    myr_lease model[PERCHES] = {{0}};
    uint64_t seed = first;
    uint32_t won = 0;
    for (uint32_t step = 0; step < 3000; step++) {
      uint32_t number = next_random(&seed) % PERCHES;
      won += do_anything(perches, number, &model[number], &seed);
      check_exclusion(perches);
      for (uint32_t i = 0; i < PERCHES; i++)
        assert_true(myr_perches_lease(perches, i).holder == model[i].holder &&
                    myr_perches_lease(perches, i).state == model[i].state);
    }
    assert_true(won > 100);
    myr_perches_destroy(perches);
  }
}

static myr_perch_wish usual_wish(void) {
  myr_perch_wish wish;
  myr_perch_wish_init(&wish, sizeof wish);
  return wish;
}

/* From the origin, flying along +x. */
static uint32_t choose(myr_perches *perches, myr_perch_wish wish) {
  myr_perch_search search = {0};
  uint32_t scans = 100;
  assert_ok(myr_perches_search(perches, &search, &wish, (myr_vec3){0}, (myr_vec3){5, 0, 0}, &scans,
                               NULL));
  uint32_t number = myr_perches_claim_best(perches, &search, 99, 0);
  myr_perches_advance(perches, number, 99, MYR_LEASE_FREE);
  return number;
}

TEST(scores_weigh_distance_approach_company_and_threat) {
  myr_perches *perches = make_perches(5);
  myr_perch_wish wish = usual_wish();
  put(perches, 0, perch_at(50.5F, 0, 0));
  assert_int_equal(choose(perches, wish), MYR_NONE);
  put(perches, 0, perch_at(-10, 0, 0));
  put(perches, 1, perch_at(20, 0, -8));
  put(perches, 2, perch_at(22, 0, 8));
  assert_int_equal(choose(perches, wish), 1);
  wish.approach = 0;
  assert_int_equal(choose(perches, wish), 0);
  wish = usual_wish();
  put(perches, 3, perch_at(23, 0, 8));
  assert_ok(myr_perches_claim(perches, 3, 1, 0));
  assert_int_equal(choose(perches, wish), 2);
  wish.threat = (myr_vec3){22, 0, 10};
  wish.threat_range = 15;
  assert_int_equal(choose(perches, wish), 1);
  wish.tags = 2;
  assert_int_equal(choose(perches, wish), MYR_NONE);
  wish.tags = 3;
  wish.radius = 0.6F;
  assert_int_equal(choose(perches, wish), MYR_NONE);
  myr_perches_destroy(perches);
}

TEST(a_search_that_pauses_ends_as_one_that_does_not) {
  myr_perches *perches = make_perches(200);
  myr_perch_wish wish = usual_wish();
  myr_perch_search whole = {0}, paused = {0};
  myr_vec3 from = {0, 9, 0}, velocity = {3, 0, 4};
  uint64_t seed = 3;
  uint32_t scans = 100, calls = 0;
  for (uint32_t i = 0; i < 200; i++) {
    myr_vec3 place = random_point(&seed, -60, 60);
    put(perches, i, perch_at(place.x, 0, place.z));
  }
  assert_ok(myr_perches_search(perches, &whole, &wish, from, velocity, &scans, NULL));
  assert_int_equal(scans, 100 - MYR_PERCH_CANDIDATES);
  do
    scans = calls++ % 2;
  while (myr_perches_search(perches, &paused, &wish, from, velocity, &scans, NULL) == MYR_PENDING);
  assert_int_equal(calls, MYR_PERCH_CANDIDATES * 2);
  assert_memory_equal(&whole, &paused, sizeof whole);
  myr_error error;
  wish.range = NAN;
  assert_int_equal(myr_perches_search(perches, &whole, &wish, from, velocity, &scans, &error),
                   MYR_INVALID);
  assert_contains(error.message, "range");
  myr_perches_destroy(perches);
}

static bool is_swept(const myr_approach *approach, myr_vec3 point) {
  for (uint32_t i = 0; i < MYR_APPROACH_STRETCHES; i++) {
    myr_sweep s = myr_approach_sweep(approach, i);
    if (myr_distance3(point, myr_nearest_on_line(point, s.from, s.to)) <=
        s.radius - approach->radius + 1e-4F)
      return true;
  }
  return false;
}

TEST(an_approach_keeps_to_its_speed_and_its_sweeps_and_touches_down_gently) {
  uint64_t seed = 8;
  for (uint32_t round = 0; round < 100; round++) {
    myr_perch perch = perch_at(20, 0, 0);
    myr_vec3 position = random_point(&seed, -8, 8), before,
             velocity = myr_add3((myr_vec3){7, 0, 0}, random_point(&seed, -3, 3));
    float dt = round % 2 ? 1.0F / 60 : 0.1F;
    myr_approach approach;
    myr_attitude attitude;
    perch.facing = random_between(&seed, -3.2F, 3.2F);
    assert_ok(myr_approach_plan(&approach, position, velocity, 0.15F, &perch, NULL));
    for (bool is_down = false; !is_down;) {
      before = position;
      is_down = myr_approach_fly(&approach, 8, dt, &position, &attitude);
      if (!is_down)
        assert_near(myr_distance3(before, position) / dt, approach.speed, approach.speed * 0.02);
      assert_true(is_swept(&approach, position));
      assert_near(myr_dot3(attitude.forward, attitude.up), 0, 1e-4);
    }
    assert_between(myr_distance3(before, position) / dt, 0, 0.25);
    assert_near(myr_distance3(position, myr_perch_stance(&perch, 0.15F)), 0, 1e-6);
    assert_true(attitude.forward.y > 0.3F);
  }
}

TEST(an_approach_banks_into_its_turn_and_survives_having_no_length) {
  myr_perch perch = perch_at(15, 0, 15);
  myr_approach approach;
  myr_attitude attitude;
  myr_vec3 position = {0}, velocity = {8, 0, 0};
  assert_ok(myr_approach_plan(&approach, position, velocity, 0.15F, &perch, NULL));
  myr_approach_fly(&approach, 8, 0.1F, &position, &attitude);
  assert_true(attitude.up.z > 0.3F);
  position = myr_perch_stance(&perch, 0.15F);
  assert_ok(myr_approach_plan(&approach, position, (myr_vec3){0}, 0.15F, &perch, NULL));
  assert_true(myr_approach_fly(&approach, 8, 0.1F, &position, &attitude));
  assert_near(myr_length3(attitude.up) + position.x, 16, 1e-4);
}

TEST(a_leg_keeps_its_bones_and_bends_towards_its_pole) {
  uint64_t seed = 2;
  for (uint32_t round = 0; round < 2000; round++) {
    myr_vec3 hip = random_point(&seed, -1, 1), pole = random_point(&seed, -1, 1),
             target = round % 10 ? random_point(&seed, -1, 1) : hip, way = myr_sub3(target, hip);
    float thigh = random_between(&seed, 0.1F, 1), distance = myr_length3(way),
          shin = round % 20 ? random_between(&seed, 0.1F, 1) : thigh;
    myr_leg leg = myr_leg_solve(hip, target, round % 7 ? pole : way, thigh, shin);
    assert_near(myr_distance3(hip, leg.knee), thigh, 1e-4);
    assert_near(myr_distance3(leg.knee, leg.foot), shin, 1e-4);
    assert_near(myr_distance3(leg.foot, target),
                fmaxf(fmaxf(distance - thigh - shin, fabsf(thigh - shin) - distance), 0), 1e-4);
    if (round % 7 && round % 10)
      assert_between(myr_dot3(myr_across3(myr_sub3(leg.knee, hip), myr_with_length3(way, 1)), pole),
                     -1e-4, 2);
  }
}

TEST(the_one_free_perch_is_found_behind_any_number_that_are_ruled_out) {
  uint64_t seed = 5;
  for (uint32_t count = 30; count < 4000; count *= 3) {
    myr_perches *perches = make_perches(count + 2);
    myr_perch wide = perch_at(5, 0, 0);
    wide.exclusion = 20;
    put(perches, count, wide);
    for (uint32_t i = 0; i < count; i++)
      put(perches, i, perch_at(random_between(&seed, 0, 10), 0, random_between(&seed, -9, 9)));
    assert_ok(myr_perches_claim(perches, count, 1, 0));
    for (int has_one = 0; has_one < 2; has_one++) {
      myr_perch_wish wish = usual_wish();
      myr_perch_search search = {0};
      uint32_t scans = 7;
      if (has_one)
        put(perches, count + 1, perch_at(45, 0, 0));
      while (myr_perches_search(perches, &search, &wish, (myr_vec3){0}, (myr_vec3){0}, &scans,
                                NULL) == MYR_PENDING)
        scans = 7;
      assert_int_equal(myr_perches_claim_best(perches, &search, 2, 0),
                       has_one ? count + 1 : MYR_NONE);
    }
    myr_perches_destroy(perches);
  }
}

RUN_TESTS(T(the_one_free_perch_is_found_behind_any_number_that_are_ruled_out),
          T(a_reservation_lapses_without_progress_and_occupancy_never_does),
          T(a_support_carries_its_leases_unless_it_meets_another),
          T(claims_moves_removals_and_retirements_in_any_order_keep_every_rule),
          T(scores_weigh_distance_approach_company_and_threat),
          T(a_search_that_pauses_ends_as_one_that_does_not),
          T(an_approach_keeps_to_its_speed_and_its_sweeps_and_touches_down_gently),
          T(an_approach_banks_into_its_turn_and_survives_having_no_length),
          T(a_leg_keeps_its_bones_and_bends_towards_its_pole))
