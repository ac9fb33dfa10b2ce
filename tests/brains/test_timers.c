/* Times of any length, on a clock that wraps every 20.7 hours. */
#include "minds.h"

#define HOUR 3600.0
#define DAY 86400.0
#define YEAR (365 * DAY)

enum { SECOND = MYR_TIME_UNITS_PER_SECOND };

/* Each leaves the state `before` at its first decision that is `span` seconds after its first. */
static const char *const timed_nodes[] = {
    "`do`: {`type`: `wait`, `seconds`: `span`}",
    "`do`: {`type`: `invert`, `do`: {`type`: `timeout`, `seconds`: `span`, `do`: {`type`: "
    "`idle`}}}",
    "`do`: {`type`: `invert`, `do`: {`type`: `guard`, `when`: `state_time < span`,"
    "  `do`: {`type`: `idle`}}}",
    "`do`: {`type`: `sequence`, `children`: [{`type`: `retry`, `do`: {`type`: `sequence`, "
    "`children`: ["
    "  {`type`: `cooldown`, `seconds`: `span`, `do`: {`type`: `condition`, `when`: true}},"
    "  {`type`: `condition`, `when`: `state_time > 0`}]}}]}",
    "`do`: {`type`: `utility`, `commitment`: `span`, `options`: [{`do`: {`type`: `idle`}},"
    "  {`weight`: 2, `when`: `state_time > 0`, `do`: {`type`: `condition`, `when`: true}}]}",
    "`do`: {`type`: `parallel`, `children`: [{`type`: `wait`, `seconds`: `span / 4`},"
    "  {`type`: `machine`, `states`: {`a`: {`do`: {`type`: `wait`, `seconds`: `span`}}}}]}"};

static const char *timed_brain(size_t kind, float span) {
  static char text[2048];
  snprintf(text, sizeof text,
           "{`parameters`: {`span`: %.9g}, `root`: {`type`: `machine`, `states`: {`before`: {%s,"
           "`transitions`: [{`on`: `succeeded`, `to`: `after`}]}, `after`: {}}}}",
           (double)span, timed_nodes[kind]);
  return text;
}

static void decide_at(rig *r, uint32_t count, uint64_t units) {
  r->now = (myr_time)units;
  think(r, count, 0);
}

/* Whole seconds up to 2^24 are exact as floats, and even ones up to a year and more. */
static void check_span(size_t kind, uint32_t count, uint64_t *seed) {
  rig r;
  uint64_t span = 2 * (1 + (next_random(seed) % 17000000 >> next_random(seed) % 20));
  open_rig(&r, load_brain(timed_brain(kind, (float)span)), (myr_program_def){0});
  uint64_t now = next_random(seed), end = now + span * SECOND;
  for (; now < end - 2 * SECOND; now += 1 + next_random(seed) % (uint32_t)(18 * HOUR * SECOND)) {
    decide_at(&r, count, now);
    assert_string_equal(label_of(&r, count - 1), "before");
  }
  decide_at(&r, count, end - 2 * SECOND);
  assert_string_equal(label_of(&r, count - 1), "before");
  uint64_t ended = end + (next_random(seed) % 2 ? 0 : (uint64_t)(17 * HOUR * SECOND));
  decide_at(&r, count, ended);
  assert_string_equal(label_of(&r, count - 1), "after");
  close_rig(&r);
}

TEST(every_kind_of_timer_ends_on_time_however_long_it_is) {
  uint64_t seed = 1;
  for (size_t kind = 0; kind < COUNT_OF(timed_nodes); kind++)
    for (int i = 0; i < SEEDS(60); i++)
      check_span(kind, i % 2 ? 1 : 70, &seed); /* alone, and in a batch that watches skip */
}

TEST(a_long_wait_ends_at_the_very_unit) {
  rig r;
  open_rig(&r, load_brain(timed_brain(0, (float)YEAR)), (myr_program_def){0});
  uint64_t end = 7 + (uint64_t)YEAR * SECOND;
  for (uint64_t now = 7; now < end; now += 10 * (uint64_t)HOUR * SECOND)
    decide_at(&r, 20, now);
  decide_at(&r, 20, end - 1);
  assert_string_equal(label_of(&r, 0), "before");
  decide_at(&r, 20, end);
  assert_string_equal(label_of(&r, 0), "after");
  close_rig(&r);
}

TEST(a_mind_catches_up_after_a_gap_of_any_length) {
  uint64_t seed = 2;
  for (size_t i = 0; i < 200; i++) {
    rig r;
    uint64_t span = 2 * (2 + next_random(&seed) % 17000000), now = next_random(&seed);
    bool is_over = i % 2;
    uint64_t gap = is_over ? span + next_random(&seed) % 1000000000 : span - 2;
    open_rig(&r, load_brain(timed_brain(i / 2 % COUNT_OF(timed_nodes), (float)span)),
             (myr_program_def){0});
    decide_at(&r, 1, now);
    now += gap * SECOND;
    myr_mind_catch_up(r.program, mind_at(&r, 0), (myr_time)now,
                      (double)gap + random_between(&seed, -3600, 3600));
    decide_at(&r, 1, now);
    assert_string_equal(label_of(&r, 0), is_over ? "after" : "before");
    close_rig(&r);
  }
}

TEST(a_timer_that_is_meant_to_last_for_ever_does) {
  rig r;
  open_rig(&r, load_brain(timed_brain(0, 1e30F)), (myr_program_def){0});
  for (uint64_t now = 0; now < (uint64_t)(20 * YEAR) * SECOND; now += 3000000000U)
    decide_at(&r, 1, now);
  assert_string_equal(label_of(&r, 0), "before");
  close_rig(&r);
}

TEST(records_know_their_ages) {
  rig r;
  open_rig(&r,
           load_brain("{`root`: {`type`: `machine`, `states`: {"
                      "`a`: {`transitions`: [{`when`: `state_time >= 8640000`, `to`: `b`}]},"
                      "`b`: {`transitions`: [{`when`: `state_time >= 8640000`, `to`: `a`}]}}}}"),
           (myr_program_def){.history_capacity = 4});
  for (uint64_t hours = 0; hours <= 365 * 24; hours += 12)
    decide_at(&r, 20, 99 + hours * 3600 * SECOND);
  myr_record records[4];
  assert_int_equal(myr_mind_history(r.program, mind_at(&r, 9), records, 4), 3);
  for (uint32_t i = 0; i < 3; i++) {
    assert_near(myr_mind_record_age(r.program, mind_at(&r, 9), i, r.now), (65 + 100 * i) * DAY, 0);
    assert_int_equal(records[i].time, (myr_time)(99 + (uint64_t)((300 - 100 * i) * DAY) * SECOND));
  }
  assert_true(isnan(myr_mind_record_age(r.program, mind_at(&r, 9), 3, r.now)));
  close_rig(&r);
}

static myr_world *slow_world(void) {
  myr_world_def def = world_def();
  def.max_dt = 10;
  return make_world(def, NULL);
}

static void pass_seconds(myr_world *world, double seconds) {
  for (uint32_t tick = 0; tick < seconds / 10; tick++)
    assert_ok(myr_world_step(world, 10));
}

TEST(timers_stand_still_during_a_pause_and_survive_a_save_and_a_reload) {
  for (size_t kind = 0; kind < COUNT_OF(timed_nodes); kind++) {
    myr_world *world = slow_world();
    myr_population_def def = swarm_def(12);
    def.think_interval = 0;
    myr_population_id id = add_swarm(world, def, timed_brain(kind, (float)(3 * DAY)));
    pass_seconds(world, DAY);
    assert_ok(myr_population_pause(world, id, true));
    pass_seconds(world, 2 * DAY);
    assert_ok(myr_population_pause(world, id, false));
    pass_seconds(world, DAY);
    uint64_t hash = myr_world_hash(world);
    saved_game saved = save_game(world);
    assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_EXACT));
    assert_int_equal(myr_world_hash(world), hash);
    myr_brain *brain = load_brain(timed_brain(kind, (float)(3 * DAY)));
    assert_ok(myr_population_set_brain(world, id, brain));
    pass_seconds(world, DAY);
    assert_int_equal(count_in_state(world, id, "before"), 12);
    pass_seconds(world, 10);
    assert_int_equal(count_in_state(world, id, "after"), 12);
    myr_brain_destroy(brain);
    myr_world_destroy(world);
    free(saved.bytes);
  }
}

static void add_up_time(const myr_task_batch *batch) {
  *(double *)batch->context += batch->dt[0];
}

TEST(a_member_that_a_budget_kept_waiting_for_days_is_served_at_once_and_knows_the_time) {
  for (uint32_t hours = 3; hours < 200; hours += 13) {
    double stepped = 0;
    myr_task_def task = {sizeof task, "count", .step = add_up_time, .context = &stepped};
    myr_world *world = slow_world();
    myr_population_def def = swarm_def(1);
    def.tasks = &task;
    def.task_count = 1;
    myr_population_id id = add_swarm(
        world, def,
        "{`root`: {`type`: `parallel`, `children`: [{`type`: `count`}, {`type`: `sequence`,"
        "`children`: [{`type`: `wait`, `seconds`: 360000}, {`type`: `idle`}]}]}}");
    pass_seconds(world, 10);
    assert_ok(myr_world_set_budget(world, MYR_WORK_DECISIONS, 0));
    pass_seconds(world, hours * HOUR);
    assert_ok(myr_world_set_budget(world, MYR_WORK_DECISIONS, 1));
    pass_seconds(world, 10);
    assert_near(stepped, hours * HOUR + 10, 0);
    assert_int_equal(count_events(world, MYR_EVENT_TASK_FINISHED), hours >= 100);
    pass_seconds(world, 10);
    assert_near(stepped, hours * HOUR + 20, 0);
    assert_int_equal(live(world, id), 1);
    myr_world_destroy(world);
  }
}

#define FIXTURES SAMPLES "/../tests/fixtures/v1"

/* The save was made just after the clock wrapped, with a timer of every kind under way. Each
 * leads to `right` if it ends at 80,010 s, as it does in release 1.0.0, and to `wrong` if sooner.
 */
TEST(timers_in_a_save_of_the_first_release_run_on) {
  myr_scene_def def;
  myr_scene *scene;
  myr_scene_def_init(&def, sizeof def);
  def.path = FIXTURES "/timers.scene.json";
  assert_ok(myr_scene_open(&def, &scene, NULL));
  myr_world *world = myr_scene_world(scene);
  assert_ok(myr_world_load_file(world, FIXTURES "/timers.save", MYR_LOAD_EXACT, NULL));
  myr_population_id id = myr_world_find_population(world, "sleepers");
  myr_member_info info = inspect(world, member(world, id, 0));
  myr_population_info population;
  assert_ok(myr_population_inspect(world, id, &population, sizeof population));
  assert_near(myr_mind_record_age(population.program, info.mind, 0, info.now), 14990, 0);
  assert_near(myr_mind_record_age(population.program, info.mind, 1, info.now), 34990, 0);
  run_scene(scene, 500);
  assert_int_equal(count_in_state(world, id, "timing"), 1);
  run_scene(scene, 1);
  assert_int_equal(count_in_state(world, id, "right"), 1);
  myr_scene_destroy(scene);
}

RUN_TESTS(T(every_kind_of_timer_ends_on_time_however_long_it_is),
          T(a_long_wait_ends_at_the_very_unit), T(a_mind_catches_up_after_a_gap_of_any_length),
          T(a_timer_that_is_meant_to_last_for_ever_does), T(records_know_their_ages),
          T(timers_stand_still_during_a_pause_and_survive_a_save_and_a_reload),
          T(a_member_that_a_budget_kept_waiting_for_days_is_served_at_once_and_knows_the_time),
          T(timers_in_a_save_of_the_first_release_run_on))
