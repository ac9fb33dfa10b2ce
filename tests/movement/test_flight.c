/* Flyers and perches in a world. */
#include "myriad/recording.h"
#include "save/save.h"
#include "sky.h"

static const char *const seek_goal =
    "{`root`: {`type`: `steer`, `behaviours`: [{`type`: `seek`}, {`type`: `separate`}]}}";

static const myr_obstacle wall = {MYR_OBSTACLE_BOX, {15, 0, 0}, {0.01F, 500, 500}};

TEST(a_bird_lands_gently_stands_on_its_feet_and_rides_its_perch) {
  sky s = one_bird(sky_def());
  run_until(&s, MYR_PERCH_RESTING);
  assert_between(myr_length3(first(&s).velocity), 0, 0.25);
  assert_true(myr_subject_equal(myr_world_perch_holder(s.world, 0), member(s.world, s.birds, 0)));
  myr_perch sloped = {{21, 4, 0}, {0, 2, 1}, 3, 1, 1, 0.3F};
  assert_ok(myr_world_set_perch(s.world, 0, &sloped));
  run_ticks(s.world, 600);
  assert_string_equal(first(&s).state, "rest");
  assert_near(myr_distance3(first(&s).position, myr_perch_stance(&sloped, 0.15F)), 0, 1e-5);
  assert_near(s.m->poses[0].attitude.forward.x, cos(3), 1e-5);
  assert_true(s.m->poses[0].has_legs);
  for (int leg = 0; leg < 2; leg++)
    assert_near(myr_dot3(myr_sub3(s.m->legs[leg].foot, sloped.position), sloped.normal), 0, 1e-4);
  myr_world_destroy(s.world);
}

static void expect_failure(sky *s, myr_perch_failure failure) {
  run_ticks(s->world, 400);
  assert_string_equal(first(s).state, "failed");
  assert_string_equal(myr_perch_failure_name(first(s).perch_failure),
                      myr_perch_failure_name(failure));
  assert_int_equal(myr_world_perch_holder(s->world, 0).generation, 0);
  myr_world_destroy(s->world);
}

TEST(an_abort_frees_the_perch_and_gives_its_reason) {
  sky s = one_bird(sky_def());
  run_until(&s, MYR_PERCH_LANDING);
  run_ticks(s.world, 30);
  assert_ok(myr_world_set_obstacle(s.world, 0, &wall));
  run_ticks(s.world, 200);
  assert_true(first(&s).position.x < 15);
  expect_failure(&s, MYR_PERCH_BLOCKED);
  for (myr_perch_phase phase = MYR_PERCH_HEADING; phase <= MYR_PERCH_RESTING; phase++) {
    s = one_bird(sky_def());
    run_until(&s, phase);
    assert_ok(myr_world_set_perch(s.world, 0, NULL));
    expect_failure(&s, MYR_PERCH_LOST);
  }
  s = one_bird(sky_def());
  assert_ok(myr_world_set_budget(s.world, MYR_WORK_SWEEPS, 0));
  expect_failure(&s, MYR_PERCH_LAPSED);
  s = one_bird(sky_def());
  assert_ok(myr_world_set_focus(s.world, 0, &(myr_vec3){100, 0, 0}));
  expect_failure(&s, MYR_PERCH_TOO_FAR);
  s = one_bird(sky_def());
  set_perch(s.world, 0, 60, 3, 0);
  expect_failure(&s, MYR_PERCH_NONE_FREE);
}

TEST(a_blocked_perch_gives_way_to_the_next_even_if_that_is_behind) {
  sky s = one_bird(sky_def());
  assert_ok(myr_world_set_obstacle(s.world, 0, &wall));
  set_perch(s.world, 1, -30, 3, 0);
  run_until(&s, MYR_PERCH_RESTING);
  assert_int_equal(s.m->perches[0], 1);
  myr_world_destroy(s.world);
}

TEST(a_bird_lands_on_a_perch_that_is_moving) {
  sky s = one_bird(sky_def());
  for (uint32_t tick = 0; tick < 600; tick++) {
    set_perch(s.world, 0, 20, 3, tick / 60.0F);
    run_ticks(s.world, 1);
  }
  assert_string_equal(first(&s).state, "rest");
  assert_near(first(&s).velocity.z, 1, 0.01);
  myr_world_destroy(s.world);
}

TEST(a_far_bird_keeps_its_perch_and_only_a_near_one_has_legs) {
  sky s = one_bird(sky_def());
  run_until(&s, MYR_PERCH_RESTING);
  myr_vec3 before = first(&s).position;
  for (int x = 220; x >= 20; x -= 40) {
    assert_ok(myr_world_set_focus(s.world, 0, &(myr_vec3){x, 0, 0}));
    run_ticks(s.world, 300);
    assert_int_equal(s.m->poses[0].has_legs, x == 20);
    assert_int_equal(myr_perches_lease(myr_world_perches(s.world), 0).state, MYR_LEASE_OCCUPIED);
    assert_true(myr_distance3(before, first(&s).position) == 0);
  }
  myr_world_destroy(s.world);
}

TEST(a_retired_bird_frees_its_perch_and_its_successor_hears_no_old_noise) {
  myr_population_def def = flyer_def(1);
  def.hearing = (myr_trait){.low = 100, .high = 100};
  sky s = make_sky(sky_def(), def, land_and_stay);
  set_perch(s.world, 0, 20, 3, 0);
  run_until(&s, MYR_PERCH_RESTING);
  myr_subject old = member(s.world, s.birds, 0);
  assert_ok(myr_world_post_noise(s.world, (myr_noise){{20, 0, 0}, 1, 1}));
  assert_ok(myr_member_respawn(s.world, old));
  assert_ok(myr_world_set_budget(s.world, MYR_WORK_SLOT_SCANS, 0));
  run_ticks(s.world, 1);
  assert_int_equal(member(s.world, s.birds, 0).generation, old.generation + 1);
  assert_int_equal(myr_member_retire(s.world, old), MYR_STALE);
  assert_int_equal(myr_perches_lease(myr_world_perches(s.world), 0).state, MYR_LEASE_FREE);
  assert_true(first(&s).alarm == 0);
  assert_ok(myr_world_set_budget(s.world, MYR_WORK_SLOT_SCANS, 1));
  run_until(&s, MYR_PERCH_RESTING);
  assert_int_equal(myr_world_stats(s.world)->noises_heard, 0);
  assert_ok(myr_world_remove_population(s.world, s.birds));
  assert_int_equal(myr_perches_lease(myr_world_perches(s.world), 0).state, MYR_LEASE_FREE);
  myr_world_destroy(s.world);
}

TEST(alarm_goes_along_a_row_and_dies_away_and_each_holds_its_perch_until_clear) {
  enum { COUNT = 20 };
  myr_population_def def = flyer_def(COUNT);
  def.hearing = (myr_trait){.low = 1, .high = 1};
  def.alarm_range = 2.5F;
  sky s = make_sky(sky_def(), def, land_and_stay);
  uint32_t left_at[COUNT] = {0};
  for (uint32_t i = 0; i < COUNT; i++)
    set_perch(s.world, i, 20, 3, i * 2.0F);
  assert_ok(myr_world_set_budget(s.world, MYR_WORK_SLOT_SCANS, 1));
  run_ticks(s.world, 900);
  assert_int_equal(count_in_state(s.world, s.birds, "rest"), COUNT);
  assert_int_equal(myr_world_stats(s.world)->peak_work[MYR_WORK_SLOT_SCANS], 1);
  assert_ok(myr_world_post_noise(s.world, (myr_noise){{20, 3, 0}, 1, 1}));
  for (uint32_t tick = 1; tick < 200; tick++) {
    run_ticks(s.world, 1);
    for (uint32_t i = 0; i < COUNT; i++)
      if (!left_at[i] &&
          myr_perches_lease(myr_world_perches(s.world), i).state == MYR_LEASE_DEPARTING)
        left_at[i] = tick;
  }
  assert_int_equal(left_at[0], 1);
  for (uint32_t i = 1; i < 6; i++)
    assert_true(left_at[i] > left_at[i - 1]);
  assert_int_equal(left_at[COUNT / 2], 0);
  assert_int_equal(check_exclusion(myr_world_perches(s.world)),
                   COUNT - count_in_state(s.world, s.birds, "gone"));
  myr_world_destroy(s.world);
}

TEST(no_budget_or_tick_length_lets_a_flyer_through_a_wall) {
  const uint32_t budgets[] = {1, 5, MYR_UNLIMITED};
  for (size_t i = 0; i < COUNT_OF(budgets) * 2; i++) {
    sky s = make_sky(sky_def(), flyer_def(30), seek_goal);
    assert_ok(myr_world_set_budget(s.world, MYR_WORK_SWEEPS, budgets[i / 2]));
    assert_ok(myr_world_set_obstacle(s.world, 0, &wall));
    for (uint32_t tick = 0; tick < 900; tick++) {
      if (tick % 100 == 99)
        assert_ok(myr_member_push(s.world, member(s.world, s.birds, 0), (myr_vec3){900, 0, 0}));
      assert_ok(myr_world_step(s.world, i % 2 ? 0.1 : DT));
      for (uint32_t row = 0; row < s.m->count; row++)
        assert_between(s.m->x[row], -20, 14.86);
    }
    for (uint32_t row = 0; row < s.m->count; row++) /* each has had its turns */
      assert_between(s.m->x[row], 5, 15);
    myr_world_destroy(s.world);
  }
}

TEST(a_flyer_goes_round_an_obstacle_and_out_of_one_and_arrives_in_three_dimensions) {
  sky s = make_sky(sky_def(), flyer_def(1),
                   "{`root`: {`type`: `sequence`, `children`: [{`type`: `steer`, `behaviours`: "
                   "[{`type`: `arrive`, `point`: [40, 20, 0], `range`: 8}]}, {`type`: `idle`}]}}");
  assert_ok(myr_world_set_obstacle(s.world, 0, &(myr_obstacle){0, {20, 15, 0}, .radius = 5}));
  assert_ok(myr_world_set_obstacle(s.world, 1, &(myr_obstacle){0, {1, 10, 0}, .radius = 3}));
  run_ticks(s.world, 1200);
  assert_string_equal(first(&s).state, "idle");
  assert_between(myr_distance3(first(&s).position, (myr_vec3){40, 20, 0}), 0, 1);
  myr_world_destroy(s.world);
}

typedef struct physics {
  myr_obstacles *obstacles;
  bool is_late;
  uint32_t count, asked;
  myr_sweep_request waiting[64];
} physics;

static void answer(physics *p, myr_world *world) {
  for (uint32_t i = 0; i < p->count; i++) {
    myr_sweep_hit hit;
    assert_ok(myr_obstacles_sweep(p->obstacles, &p->waiting[i].sweep, 1, &hit, NULL));
    if (!p->is_late || ++p->asked != 40) /* one is lost */
      myr_world_answer_sweep(world, &p->waiting[i], hit);
  }
  p->count = 0;
}

static void request_sweeps(void *context, myr_world *world, const myr_sweep_request *sweeps,
                           uint32_t count) {
  physics *p = context;
  memcpy(p->waiting + p->count, sweeps, count * sizeof *sweeps);
  p->count += count;
  if (!p->is_late)
    answer(p, world);
}

static uint64_t hash_after_replaying(const char *path) {
  myr_replay *replay;
  myr_status status;
  assert_ok(myr_replay_open(path, NULL, &replay, NULL));
  while ((status = myr_replay_step(replay, NULL)) == MYR_OK)
    ;
  assert_int_equal(status, MYR_ENDED);
  uint64_t hash = myr_world_hash(myr_replay_world(replay));
  myr_replay_destroy(replay);
  remove(path);
  return hash;
}

TEST(the_hosts_sweeps_serve_at_once_or_late_and_replay_without_it) {
  for (int is_late = 0; is_late < 2; is_late++) {
    physics p = {.is_late = is_late};
    myr_obstacles_def shapes;
    myr_obstacles_def_init(&shapes, sizeof shapes);
    assert_ok(myr_obstacles_create(&shapes, &p.obstacles, NULL));
    assert_ok(myr_obstacles_set(p.obstacles, 0, &wall, NULL));
    myr_world_def def = sky_def();
    def.request_sweeps = request_sweeps;
    def.context = &p;
    sky s = make_sky(def, flyer_def(4), land_and_stay);
    myr_recorder_def file = {sizeof file, "test_flight.rec", 100};
    myr_recorder *recorder;
    assert_ok(myr_recorder_open(s.world, &file, &recorder, NULL));
    for (uint32_t i = 0; i < 8; i++)
      set_perch(s.world, i, i % 2 ? 17 : -30, 8, (float)i);
    for (uint32_t tick = 0; tick < 1200; tick++) {
      run_ticks(s.world, 1);
      if (tick % 3 == 0)
        answer(&p, s.world);
      for (uint32_t row = 0; row < s.m->count; row++)
        assert_true(s.m->x[row] < 15);
    }
    assert_int_equal(count_in_state(s.world, s.birds, "rest"), 4);
    assert_ok(myr_recorder_close(recorder, NULL));
    assert_int_equal(hash_after_replaying(file.path), myr_world_hash(s.world));
    assert_int_equal(myr_world_answer_sweep(s.world, p.waiting, (myr_sweep_hit){1}), MYR_STALE);
    assert_int_equal(myr_world_answer_sweep(s.world, p.waiting, (myr_sweep_hit){NAN}), MYR_INVALID);
    myr_world_destroy(s.world);
    myr_obstacles_destroy(p.obstacles);
  }
}

TEST(walkers_take_seats_round_a_wall_and_free_them_by_going) {
  myr_terrain *terrain = open_ground(40, 40, 1);
  add_wall(terrain, 0, 20, 30, 21);
  myr_world *world = make_world(sky_def(), terrain);
  myr_population_def def = swarm_def(5);
  def.takes_perches = true;
  def.spawn = (myr_area){2, 12, 8, 18};
  myr_population_id walkers = add_swarm(world, def, land_and_stay);
  for (uint32_t i = 0; i < 3; i++)
    set_perch(world, i, 4 + i * 3.0F, 0, 25);
  run_ticks(world, 3600);
  assert_int_equal(count_in_state(world, walkers, "rest"), 3);
  assert_int_equal(count_in_state(world, walkers, "failed"), 2);
  myr_subject sitter = myr_world_perch_holder(world, 1);
  assert_between(ground_distance(inspect(world, sitter).position, at(7, 25)), 0, 0.35);
  assert_ok(myr_member_teleport(world, sitter, at(30, 30)));
  run_ticks(world, 1);
  assert_int_equal(check_exclusion(myr_world_perches(world)), 2);
  assert_null(myr_population_members(world, walkers)->poses);
  myr_world_destroy(world);
}

/* Only the values of entries about flight are changed, and the checksum is made good. */
static void damage(saved_game game, uint64_t *seed) {
  static const char *const topics[] = {"perch", "lease", "obstacle", "corridor", "approach",
                                       "sweep", "pose",  "alarm",    "flight"};
  const float values[] = {0, -1, 1e6F, 1e-40F, 1};
  myr_saved saved;
  assert_ok(myr_saved_open(&saved, game.bytes, game.size, NULL, NULL));
  const myr_entry *entry;
  do
    entry = &saved.entries[next_random(seed) % saved.count];
  while (!entry->head.size || !strstr(entry->name, topics[next_random(seed) % COUNT_OF(topics)]));
  size_t offset = next_random(seed) % myr_min_u32(entry->head.size, 48);
  if (next_random(seed) % 2 && entry->head.size % 4 == 0)
    memcpy((char *)entry->values + offset / 4 * 4, &values[next_random(seed) % COUNT_OF(values)],
           4);
  else
    ((char *)entry->values)[offset] =
        (char)(next_random(seed) % 2 ? next_random(seed) : next_random(seed) % 6);
  myr_arena_free(&saved.arena);
  uint32_t checksum =
      myr_crc32(game.bytes + sizeof(myr_save_header), game.size - sizeof(myr_save_header));
  memcpy(game.bytes + offsetof(myr_save_header, checksum), &checksum, sizeof checksum);
}

TEST(a_damaged_save_is_refused_or_flies_on_with_finite_positions) {
  sky s = make_sky(sky_def(), flyer_def(6), land_and_stay);
  uint64_t seed = 1;
  uint32_t refused = 0, rounds = 600;
  assert_ok(myr_world_set_obstacle(s.world, 0, &(myr_obstacle){MYR_OBSTACLE_GROUND}));
  for (uint32_t i = 0; i < 5; i++)
    set_perch(s.world, i, 4 + i * 8.0F, 8, 0);
  run_ticks(s.world, 130);
  saved_game good = save_game(s.world), bad = save_game(s.world);
  for (uint32_t round = 0; round < rounds; round++) {
    memcpy(bad.bytes, good.bytes, good.size);
    damage(bad, &seed);
    if (myr_world_load(s.world, bad.bytes, bad.size, MYR_LOAD_EXACT) != MYR_OK) {
      refused++;
      continue;
    }
    set_perch(s.world, round % 5, 9, 8, 0);
    run_ticks(s.world, 40);
    for (uint32_t row = 0; row < s.m->count; row++)
      assert_true(isfinite(s.m->x[row] + s.m->vy[row] + s.m->poses[row].attitude.up.y));
  }
  assert_between(refused, rounds * 0.05, rounds * 0.8);
  free(good.bytes);
  free(bad.bytes);
  myr_world_destroy(s.world);
}

TEST(running_out_of_memory_leaks_nothing) {
  myr_status status = MYR_OUT_OF_MEMORY;
  for (size_t fail_at = 1; status == MYR_OUT_OF_MEMORY; fail_at++) {
    counter count = {.fail_at = fail_at};
    myr_world_def def = sky_def();
    myr_population_def flyers = flyer_def(60);
    myr_world *world;
    def.allocator = counting_allocator(&count);
    status = myr_world_create(&def, &world, NULL);
    if (status == MYR_OK)
      status = myr_world_add_population(world, &flyers, NULL);
    myr_world_destroy(world);
    assert_int_equal(count.live_bytes, 0);
  }
  assert_ok(status);
}

static void expect_refusal(myr_population_def def, const char *brain, const char *message) {
  myr_world *world = make_world(sky_def(), NULL);
  myr_brain *loaded = load_brain(brain);
  def.brain = loaded;
  assert_int_equal(myr_world_add_population(world, &def, NULL), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, message);
  assert_int_equal(myr_world_set_perch(world, 64, NULL), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "perch_capacity of 64");
  assert_int_equal(myr_world_set_perch(world, 0, &(myr_perch){0}), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "normal");
  myr_brain_destroy(loaded);
  myr_world_destroy(world);
}

TEST(tasks_that_a_body_cannot_do_are_refused_by_name) {
  myr_population_def upside_down = flyer_def(1);
  upside_down.flight_low.y = 99;
  expect_refusal(upside_down, stand_idle, "'low' nowhere above 'high'");
  expect_refusal(flyer_def(1), go_to_goal, "'move_to' is for walkers");
  expect_refusal(swarm_def(1), land_and_stay, "takes_perches");
}

RUN_TESTS(T(a_bird_lands_gently_stands_on_its_feet_and_rides_its_perch),
          T(an_abort_frees_the_perch_and_gives_its_reason),
          T(a_blocked_perch_gives_way_to_the_next_even_if_that_is_behind),
          T(a_bird_lands_on_a_perch_that_is_moving),
          T(a_far_bird_keeps_its_perch_and_only_a_near_one_has_legs),
          T(a_retired_bird_frees_its_perch_and_its_successor_hears_no_old_noise),
          T(alarm_goes_along_a_row_and_dies_away_and_each_holds_its_perch_until_clear),
          T(no_budget_or_tick_length_lets_a_flyer_through_a_wall),
          T(a_flyer_goes_round_an_obstacle_and_out_of_one_and_arrives_in_three_dimensions),
          T(the_hosts_sweeps_serve_at_once_or_late_and_replay_without_it),
          T(a_damaged_save_is_refused_or_flies_on_with_finite_positions),
          T(running_out_of_memory_leaks_nothing),
          T(walkers_take_seats_round_a_wall_and_free_them_by_going),
          T(tasks_that_a_body_cannot_do_are_refused_by_name))
