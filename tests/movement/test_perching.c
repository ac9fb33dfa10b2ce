/* Finding and keeping a perch when the world does not help. */
#include "sky.h"

static uint32_t resting(const sky *s) {
  return myr_world_stats(s->world)->perched;
}

TEST(a_curve_that_follows_its_perch_is_swept_again) {
  const myr_obstacle post = {MYR_OBSTACLE_CAPSULE, {17, 0, 1.5F}, {0, 20, 0}, 0.4F};
  for (uint32_t run = 0; run < 60; run++) {
    sky s = one_bird(sky_def());
    assert_ok(myr_world_set_obstacle(s.world, 0, &post));
    run_until(&s, MYR_PERCH_LANDING);
    for (uint32_t tick = 0, start = run % 15 * 10, pace = run / 15 + 1; tick < 300; tick++) {
      set_perch(s.world, 0, 20, 3, tick < start ? 0 : (tick - start) * pace / 60.0F);
      run_ticks(s.world, 1);
      if (s.m->perch_phases[0] != MYR_PERCH_RESTING)
        assert_true(clearance_at(myr_world_obstacles(s.world), first(&s).position) > 0.1);
    }
    myr_world_destroy(s.world);
  }
}

TEST(birds_land_on_a_wire_that_is_set_on_every_tick_under_a_short_budget) {
  for (uint32_t sways = 0; sways < 2; sways++) {
    myr_world_def def = sky_def();
    def.budgets[MYR_WORK_SWEEPS] = 16;
    sky s = make_sky(def, flyer_def(30), land_and_stay);
    for (uint32_t tick = 0; tick < 1200; tick++) {
      float x = 20 + sways * 0.05F * sinf(tick / 30.0F);
      myr_obstacle wire = {MYR_OBSTACLE_CAPSULE, {x, 4, 15}, {3, 2, 20}, 0.02F};
      assert_ok(myr_world_set_obstacle(s.world, 0, &wire));
      for (int i = -20; i < 20; i++)
        set_perch(s.world, i + 20, x + i * 0.15F, 4.02F + i * 0.1F, 15 + i);
      run_ticks(s.world, 1);
    }
    assert_true(resting(&s) >= 28);
    myr_world_destroy(s.world);
  }
}

TEST(a_search_goes_on_past_perches_that_are_excluded_or_blocked) {
  const myr_obstacle box = {MYR_OBSTACLE_BOX, {14, 8, 0}, {2, 2, 2}};
  for (uint32_t is_boxed = 0; is_boxed < 2; is_boxed++) {
    sky s = make_sky(sky_def(), flyer_def(6), land_and_stay);
    assert_ok(myr_world_set_obstacle(s.world, 0, is_boxed ? &box : NULL));
    for (uint32_t i = 0; i < 40; i++)
      set_perch(s.world, i, i < 30 ? 14 + i * 0.01F : -15, 8, i < 30 ? 0 : i - 30.0F);
    run_ticks(s.world, 1800);
    assert_int_equal(resting(&s), 6);
    myr_world_destroy(s.world);
  }
}

TEST(spheres_that_just_touch_stay_held_while_their_support_sways) {
  sky s = make_sky(sky_def(), flyer_def(20), land_and_stay);
  for (uint32_t tick = 0; tick < 1200; tick++) {
    for (uint32_t i = 0; i < 40; i++) {
      myr_perch perch = perch_at(20, 5, i * 0.5F + (tick < 900 ? 0 : 0.1F * sinf(tick / 9.0F)));
      perch.exclusion = 0.25F;
      assert_ok(myr_world_set_perch(s.world, i, &perch));
    }
    run_ticks(s.world, 1);
  }
  assert_int_equal(resting(&s), 20);
  myr_world_destroy(s.world);
}

TEST(a_pause_lapses_no_reservation) {
  sky s = one_bird(sky_def());
  run_until(&s, MYR_PERCH_LANDING);
  assert_ok(myr_population_pause(s.world, s.birds, true));
  run_ticks(s.world, 600);
  assert_ok(myr_population_pause(s.world, s.birds, false));
  run_until(&s, MYR_PERCH_RESTING);
  myr_world_destroy(s.world);
}

TEST(a_member_on_a_perch_with_other_tags_moves_to_one_that_suits) {
  sky s =
      make_sky(sky_def(), flyer_def(1),
               "{`root`: {`type`: `sequence`, `children`: [{`type`: `perch`, `tags`: 1},"
               "{`type`: `perch`, `tags`: 2}, {`type`: `perch`, `tags`: 3}, {`type`: `idle`}]}}");
  myr_perch other = perch_at(30, 5, 10);
  other.tags = 2;
  set_perch(s.world, 0, 20, 3, 0);
  assert_ok(myr_world_set_perch(s.world, 1, &other));
  run_ticks(s.world, 1200);
  assert_int_equal(s.m->perches[0], 1);
  assert_int_equal(myr_world_stats(s.world)->landings, 2);
  myr_world_destroy(s.world);
}

TEST(a_walker_passes_over_a_seat_that_is_sealed_off_or_overhead) {
  myr_terrain *terrain = open_ground(40, 40, 1);
  add_wall(terrain, 0, 20, 40, 21);
  myr_world *world = make_world(sky_def(), terrain);
  myr_population_def def = swarm_def(1);
  def.takes_perches = true;
  def.spawn = (myr_area){4, 17, 5, 18};
  myr_population_id walkers = add_swarm(world, def, land_and_stay);
  set_perch(world, 0, 4, 0, 23);
  set_perch(world, 1, 6, 7, 17);
  set_perch(world, 2, 25, 0, 10);
  run_ticks(world, 1800);
  assert_int_equal(count_in_state(world, walkers, "rest"), 1);
  assert_int_equal(myr_population_members(world, walkers)->perches[0], 2);
  myr_world_destroy(world);
}

TEST(flyers_spawn_inside_their_bounds_and_outside_obstacles_and_stay_so_at_any_speed) {
  static const float speeds[] = {8, 25, 200};
  const myr_obstacle tower = {MYR_OBSTACLE_BOX, {15, 0, 15}, {10, 50, 10}};
  for (size_t i = 0; i < COUNT_OF(speeds); i++) {
    myr_population_def def = flyer_def(30);
    def.placement_count = 0;
    def.speed = (myr_trait){.low = speeds[i], .high = speeds[i]};
    def.flight_low = (myr_vec3){-30, 2, -30};
    def.flight_high = (myr_vec3){30, 30, 30};
    sky s =
        make_sky(sky_def(), def, "{`root`: {`type`: `steer`, `behaviours`: [{`type`: `wander`}]}}");
    assert_ok(myr_world_set_obstacle(s.world, 0, &tower));
    for (uint32_t tick = 0; tick < 1200; tick++) {
      run_ticks(s.world, 1);
      for (uint32_t row = 0; row < s.m->count; row++) {
        myr_vec3 place = {s.m->x[row], s.m->y[row], s.m->z[row]};
        assert_between(fmaxf(fabsf(place.x), fabsf(place.z)), 0, 30.3);
        assert_between(place.y, 1.7, 30.3);
        assert_true(clearance_at(myr_world_obstacles(s.world), place) > 0.1);
      }
    }
    assert_int_equal(s.m->count, 30);
    myr_world_destroy(s.world);
  }
}

TEST(the_game_can_sweep_its_worlds_obstacles) {
  const myr_sweep sweep = {{0, 0, 0}, {10, 0, 0}, 1};
  myr_sweep_hit hit;
  myr_world *bare = make_world(world_def(), NULL), *world = make_world(sky_def(), NULL);
  assert_int_equal(myr_world_sweep(bare, &sweep, 1, &hit), MYR_INVALID);
  assert_ok(myr_world_set_obstacle(world, 0,
                                   &(myr_obstacle){MYR_OBSTACLE_SPHERE, {7, 0, 0}, .radius = 1}));
  run_ticks(world, 1);
  assert_ok(myr_world_sweep(world, &sweep, 1, &hit));
  assert_near(hit.fraction, 0.5, 0.001);
  myr_world_destroy(bare);
  myr_world_destroy(world);
}

static const char *const restless = "{`root`: {`type`: `sequence`, `children`: [{`type`: `perch`},"
                                    "{`type`: `wait`, `seconds`: 1}, {`type`: `leave_perch`}]}}";

static void meddle(const sky *s, myr_brain *const *brains, uint64_t seed) {
  myr_world *world = s->world;
  myr_subject bird = member(world, s->birds, next_random(&seed) % 16);
  uint32_t n = next_random(&seed) % 30;
  myr_vec3 place = random_point(&seed, 0, 15);
  myr_perch perch = perch_at(place.x, place.y, place.z);
  myr_obstacle obstacle = {n % 3, place, random_point(&seed, 0, 2), 0.3F};
  perch.exclusion = n % 4;
  switch (next_random(&seed) % 100) {
  case 0: myr_member_respawn(world, bird); break;
  case 1: myr_member_teleport(world, bird, place); break;
  case 2: myr_member_push(world, bird, place); break;
  case 3: myr_world_set_perch(world, n, NULL); break;
  case 4: myr_world_set_perch(world, n, &perch); break;
  case 5: myr_world_set_obstacle(world, n % 8, &obstacle); break;
  case 6: myr_population_set_brain(world, s->birds, brains[n < 5]); break;
  case 7: myr_population_pause(world, s->birds, n < 4); break;
  case 8: myr_world_set_budget(world, MYR_WORK_SWEEPS, n * 2); break;
  case 9: myr_member_retire(world, n < 10 ? bird : (myr_subject){0}); break;
  default: break;
  }
  run_ticks(world, 1);
}

TEST(any_order_of_edits_and_retirements_keeps_leases_sound_and_saves_whole) {
  myr_brain *brains[] = {load_brain(restless), load_brain(land_and_stay)};
  uint64_t landings = 0;
  for (uint64_t seed = 1; seed <= 6; seed++) {
    myr_world_def def = sky_def();
    def.tag = 5;
    sky twins[] = {make_sky(def, flyer_def(16), restless), make_sky(def, flyer_def(16), restless)};
    myr_world *world = twins[0].world;
    for (uint32_t i = 0; i < 30; i++)
      for (size_t k = 0; k < COUNT_OF(twins); k++)
        set_perch(twins[k].world, i, 10 + i % 5, 8, i * 0.1F);
    for (uint32_t tick = 0; tick < 1000; tick++) {
      for (size_t k = 0; k < COUNT_OF(twins); k++)
        meddle(&twins[k], brains, seed << 32 | tick);
      assert_int_equal(myr_world_hash(world), myr_world_hash(twins[1].world));
      uint32_t holders = 0;
      for (uint32_t row = 0; row < twins[0].m->count; row++)
        holders +=
            myr_member_row(world, myr_world_perch_holder(world, twins[0].m->perches[row])) == row;
      assert_int_equal(check_exclusion(myr_world_perches(world)), holders);
      if (tick % 29)
        continue;
      saved_game game = save_game(twins[1].world);
      assert_ok(myr_world_load(twins[1].world, game.bytes, game.size, MYR_LOAD_SAVED_BRAINS));
      free(game.bytes);
    }
    landings += myr_world_stats(world)->landings;
    myr_world_destroy(world);
    myr_world_destroy(twins[1].world);
  }
  assert_true(landings > 50);
  myr_brain_destroy(brains[0]);
  myr_brain_destroy(brains[1]);
}

RUN_TESTS(T(a_curve_that_follows_its_perch_is_swept_again),
          T(birds_land_on_a_wire_that_is_set_on_every_tick_under_a_short_budget),
          T(a_search_goes_on_past_perches_that_are_excluded_or_blocked),
          T(spheres_that_just_touch_stay_held_while_their_support_sways),
          T(a_pause_lapses_no_reservation),
          T(a_member_on_a_perch_with_other_tags_moves_to_one_that_suits),
          T(a_walker_passes_over_a_seat_that_is_sealed_off_or_overhead),
          T(flyers_spawn_inside_their_bounds_and_outside_obstacles_and_stay_so_at_any_speed),
          T(the_game_can_sweep_its_worlds_obstacles),
          T(any_order_of_edits_and_retirements_keeps_leases_sound_and_saves_whole))
