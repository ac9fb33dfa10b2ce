/* Facts that change: by `set`, by drifting, and by the game's calls for arrays. */
#include "support.h"

static myr_population_id add_thinkers(myr_world *world, const char *name, uint32_t count,
                                      const char *brain) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.think_interval = 0;
  return add_swarm(world, def, brain);
}

static float fact_of(myr_world *world, myr_subject subject, const char *name) {
  float value;
  assert_ok(myr_world_read_facts(world, &subject, 1, name, &value));
  return value;
}

TEST(set_works_out_every_value_before_it_writes_one) {
  myr_world *world = make_world(world_def(), NULL);
  myr_subject king = add_marker(world, "king", at(7, 8));
  myr_population_id id = add_thinkers(
      world, "p", 1,
      "{`facts`: {`a`: 1, `b`: 2, `fed`: {`range`: [0, 3]}, `here`: [0, 0], `there`: [1, 1], "
      "`lost`: [1, 1], `lord`: null, `foe`: `king`}, `root`: {`type`: `sequence`, `children`: ["
      "{`type`: `set`, `facts`: {`a`: `b`, `b`: `a`, `fed`: 9, `here`: `foe`, `there`: [`a`, 5], "
      "`lost`: null, `foe`: null, `lord`: `foe`}}, {`type`: `idle`}]}}");
  run_ticks(world, 10);
  myr_subject own = member(world, id, 0);
  assert_true(fact_of(world, own, "a") == 2 && fact_of(world, own, "b") == 1);
  assert_true(fact_of(world, own, "fed") == 3);
  const myr_vec3 *here = myr_population_column(world, id, "here", MYR_COLUMN_POINT),
                 *there = myr_population_column(world, id, "there", MYR_COLUMN_POINT),
                 *lost = myr_population_column(world, id, "lost", MYR_COLUMN_POINT);
  assert_true(here->x == 7 && here->z == 8 && there->x == 1 && there->z == 5 && isnan(lost->x));
  const myr_subject *lord = myr_population_column(world, id, "lord", MYR_COLUMN_SUBJECT),
                    *foe = myr_population_column(world, id, "foe", MYR_COLUMN_SUBJECT);
  assert_true(myr_subject_equal(*lord, king) && !foe->generation);
  myr_world_destroy(world);
}

static const char *const needy =
    "{`parameters`: {`appetite`: 0.01}, `facts`: {`resting`: 0,"
    "`hunger`: {`per_second`: `appetite`, `range`: [0, 1]},"
    "`wealth`: {`initial`: 5000, `per_second`: 0.001},"
    "`energy`: {`initial`: 0.5, `per_second`: `resting - 0.25`, `range`: [0, 1]}},"
    "`root`: {`type`: `idle`}}";

/* At 240 ticks a second, `wealth` gains less than a hundredth of a float's step in a tick. */
TEST(a_fact_drifts_alike_at_every_tick_rate_and_stops_at_its_bounds) {
  static const uint32_t rates[] = {10, 30, 60, 144, 240};
  for (size_t i = 0; i < COUNT_OF(rates); i++) {
    myr_world *world = make_world(world_def(), NULL);
    myr_population_id id = add_thinkers(world, "p", 11, needy);
    for (uint32_t tick = 0; tick < 40 * rates[i]; tick++) {
      assert_ok(myr_world_step(world, 1.0 / rates[i]));
      if (!tick)
        assert_ok(myr_member_set_fact(world, member(world, id, 10), "resting", 1));
    }
    for (uint32_t slot = 0; slot < 11; slot++) {
      myr_subject own = member(world, id, slot);
      assert_near(fact_of(world, own, "hunger"), 0.4, 3e-7);
      assert_near(fact_of(world, own, "wealth"), 5000.04, 0.0003);
      assert_true(fact_of(world, own, "energy") == (slot == 10));
    }
    myr_world_destroy(world);
  }
}

TEST(drift_pauses_and_goes_on_from_what_is_written_reloaded_or_loaded) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id id = add_thinkers(world, "p", 300, needy);
  run_ticks(world, 60);
  myr_subject own = member(world, id, 0);
  saved_game save = save_game(world);
  myr_brain *same = load_brain(needy);
  run_ticks(world, 100);
  uint64_t hash = myr_world_hash(world);
  float wealth = fact_of(world, own, "wealth");
  assert_ok(myr_world_load(world, save.bytes, save.size, MYR_LOAD_EXACT));
  run_ticks(world, 100);
  assert_int_equal(myr_world_hash(world), hash);
  assert_ok(myr_world_load(world, save.bytes, save.size, MYR_LOAD_UPDATED));
  for (int tick = 0; tick < 100; tick++) {
    assert_ok(myr_population_set_brain(world, id, same));
    run_ticks(world, 1);
  }
  assert_true(fact_of(world, own, "wealth") == wealth && wealth > 5000.002F);

  assert_ok(myr_member_set_fact(world, own, "wealth", 0));
  assert_ok(myr_member_set_fact(world, own, "hunger", -4));
  run_ticks(world, 60);
  assert_ok(myr_population_pause(world, id, true));
  run_ticks(world, 60);
  assert_near(fact_of(world, own, "wealth"), 0.001, 1e-9);
  assert_near(fact_of(world, own, "hunger"), 0.01, 1e-8);
  myr_brain_destroy(same);
  free(save.bytes);
  myr_world_destroy(world);
}

TEST(arrays_are_written_whole_or_not_at_all) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id a = add_thinkers(world, "a", 3, needy),
                    b = add_thinkers(world, "b", 2,
                                     "{`facts`: {`hunger`: 9}, `root`: {`type`: `idle`}}");
  run_ticks(world, 1);
  myr_subject some[] = {member(world, a, 2), member(world, b, 1), member(world, a, 0)};
  float values[3];
  assert_ok(myr_world_write_facts(world, some, 3, "hunger", (float[]){0.5F, 7, 7}));
  assert_int_equal(myr_world_write_facts(world, some, 3, "hunger", (float[]){0, 0, NAN}),
                   MYR_INVALID);
  assert_int_equal(myr_world_write_facts(world, some, 3, "resting", (float[]){1, 1, 1}),
                   MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "'b' declares no number 'resting'");
  assert_true(fact_of(world, some[0], "resting") == 0);
  assert_ok(myr_world_read_facts(world, some, 3, "hunger", values));
  assert_true(values[0] == 0.5F && values[1] == 7 && values[2] == 1);
  assert_ok(myr_member_retire(world, some[2]));
  run_ticks(world, 1);
  assert_int_equal(myr_world_write_facts(world, some, 3, "hunger", (float[]){0, 0, 0}), MYR_STALE);
  assert_contains(myr_world_error(world)->message, "subject 2 of the array is gone");
  assert_true(fact_of(world, some[1], "hunger") == 7);
  myr_world_destroy(world);
}

TEST(bad_declarations_and_assignments_are_refused) {
  static const char *const cases[][3] = {
      {"{`per_secnd`: 1}", "`n`: 1", "did you mean 'per_second'?"},
      {"{`range`: [1, 0]}", "`n`: 1", "the lower number first"},
      {"{`range`: 1}", "`n`: 1", "'range' must be [the least value, the greatest]"},
      {"{`range`: [0, `n`]}", "`n`: 1", "'range' must be a finite constant"},
      {"{`initial`: 2, `range`: [0, 1]}", "`n`: 1", "'n' starts at 2, outside its range of 0 to 1"},
      {"0", "`m`: 1", "'m' must name a fact that is declared"},
      {"0", "", "'facts' needs from 1 to 32 entries"},
      {"0", "`n`: `home`", "'home' is a point or a subject"},
      {"null", "`n`: [1, 2]", "'n' is a subject, so it takes a name or null"},
      {"[0, 0]", "`n`: 3", "'n' must be [x, z]"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    char brain_text[256];
    snprintf(brain_text, sizeof brain_text,
             "{`facts`: {`n`: %s}, `root`: {`type`: `set`, `facts`: {%s}}}", cases[i][0],
             cases[i][1]);
    const char *text = json(brain_text);
    myr_brain *brain = NULL;
    myr_program *program;
    myr_error error;
    if (myr_brain_load(text, strlen(text), "brain", NULL, &brain, &error) == MYR_OK)
      assert_int_equal(myr_brain_check(brain, NULL, &program, &error), MYR_INVALID);
    assert_contains(error.message, cases[i][2]);
    myr_brain_destroy(brain);
  }
}

RUN_TESTS(T(set_works_out_every_value_before_it_writes_one),
          T(a_fact_drifts_alike_at_every_tick_rate_and_stops_at_its_bounds),
          T(drift_pauses_and_goes_on_from_what_is_written_reloaded_or_loaded),
          T(arrays_are_written_whole_or_not_at_all),
          T(bad_declarations_and_assignments_are_refused))
