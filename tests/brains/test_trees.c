/* Behaviour trees, and a machine's random transitions. */
#include "minds.h"
#include "stage.h"

TEST(a_sequence_goes_on_within_a_decision_and_resumes_what_runs) {
  open_root(LIST(sequence, "", IF("!p") "," DO(a) "," IF("!q") "," DO(b)));
  assert_decides("+a");
  set("p", 1);
  assert_decides("");
  finish(MYR_SUCCEEDED);
  assert_decides("+b");
  assert_string_equal(reason(), "started b: a succeeded; !q is true (q = 0)");
  set("p", 0);
  finish(MYR_SUCCEEDED);
  assert_decides("");
  assert_string_equal(reason(), "the root succeeded: b succeeded");
  assert_decides("+a");
}

TEST(a_guard_that_fails_cancels_once_before_the_replacement_starts) {
  open_root(LIST(selector, "", OVER(guard, "`name`: `calm`, `when`: `x < 1`, ", DO(a)) "," DO(b)));
  assert_decides("+a");
  set("x", 2);
  assert_decides("-a +b");
  assert_string_equal(reason(), "started b: for calm, x < 1 is false (x = 2)");
  assert_decides("");
}

TEST(a_reactive_sequence_restarts_its_later_child_once_the_earlier_succeeds) {
  open_root(LIST(sequence, REACTIVE, LIST(selector, "", IF("!p") "," DO(a)) "," DO(b)));
  assert_decides("+b");
  assert_decides("");
  set("p", 1);
  assert_decides("-b +a");
  assert_decides("");
  finish(MYR_SUCCEEDED);
  assert_decides("+b");
}

TEST(what_a_timeout_or_a_parallel_abandons_is_cancelled_and_starts_fresh) {
  open_root(OVER(timeout, "`seconds`: 1, ", LIST(sequence, "", DO(a) "," DO(b))));
  assert_decides("+a");
  finish(MYR_SUCCEEDED);
  assert_string_equal(decide_after(0.99), "+b");
  assert_string_equal(decide_after(0.01), "-b");
  assert_contains(reason(), "sequence timed out");
  assert_decides("+a");

  open_root(LIST(parallel, "", DO(c) "," LIST(sequence, "", DO(a) "," DO(b))));
  assert_decides("+c +a");
  finish(MYR_FAILED);
  assert_decides("-a");
  assert_decides("+c +a");
  finish(MYR_SUCCEEDED);
  finish(MYR_SUCCEEDED);
  assert_decides("+b");
}

TEST(a_cooldown_ends_at_the_first_decision_from_its_time_on_at_any_rate) {
  static const int rates[] = {60, 5, 1};
  for (size_t i = 0; i < COUNT_OF(rates); i++) {
    stage *s =
        open_root(LIST(selector, REACTIVE, OVER(cooldown, "`seconds`: 2, ", DO(a)) "," DO(b)));
    s->now = 0U - 3 * MYR_TIME_UNITS_PER_SECOND / 2; /* so that the clock wraps meanwhile */
    assert_decides("+a");
    finish(MYR_SUCCEEDED);
    assert_decides("");
    int decisions = 1;
    while (strcmp(decide_after(1.0 / rates[i]), "-b +a") != 0)
      assert_true(decisions++ < 200);
    assert_int_equal(decisions, 2 * rates[i]);
  }
}

static void stamp_and_finish(const myr_task_batch *batch) {
  double *times = batch->context;
  times[times[0] != 0] = myr_world_seconds(myr_task_members(batch)->world);
  batch->results[0] = MYR_SUCCEEDED;
}

TEST(a_pause_does_not_count_towards_a_cooldown) {
  static const float intervals[] = {0, 0.2F, 1};
  for (size_t i = 0; i < COUNT_OF(intervals); i++) {
    double times[2] = {0}, longest = intervals[i] * 1.2 + DT * 1.01;
    myr_world *world = make_world(world_def(), NULL);
    myr_population_def def = swarm_def(1);
    def.think_interval = intervals[i];
    def.tasks = &(myr_task_def){sizeof(myr_task_def), "a", stamp_and_finish, .context = times};
    def.task_count = 1;
    myr_population_id swarm =
        add_swarm(world, def, "{`root`: " OVER(cooldown, "`seconds`: 2, ", DO(a)) "}");
    run_ticks(world, 90);
    assert_ok(myr_population_pause(world, swarm, true));
    run_ticks(world, 300);
    assert_ok(myr_population_pause(world, swarm, false));
    for (int tick = 0; tick < 300 && times[1] == 0; tick++)
      run_ticks(world, 1);
    /* It starts at the decision that sees the task's result. */
    assert_between(times[1] - times[0] - 5, 2, 2 + 2 * longest);
    myr_world_destroy(world);
  }
}

TEST(loops_count_and_never_hang) {
  open_root(LIST(sequence, "", OVER(retry, "`times`: `1 + 1`, ", DO(a)) "," DO(b)));
  assert_decides("+a");
  finish(MYR_FAILED);
  assert_decides("+a");
  finish(MYR_FAILED);
  assert_decides("");
  assert_contains(reason(), "the root failed");

  open_root(
      LIST(sequence, "",
           OVER(repeat, "`times`: 50, ", OVER(repeat, "`times`: 50, ", IF("true"))) "," DO(b)));
  assert_decides("");
  assert_decides("");
  assert_decides("+b");
  open_root(OVER(repeat, "", OVER(retry, "`times`: 1e30, ", IF("p"))));
  assert_decides("");
}

static void expect_shares(const char *root, const char *first, double share) {
  static rig r;
  char brain[1024];
  snprintf(brain, sizeof brain, "{`facts`: {`p`: 0}, `tasks`: [`a`, `b`, `c`], `root`: %s}", root);
  int count = 0;
  for (uint64_t seed = 0; seed < 20; seed++) {
    open_rig(&r, load_brain(brain), (myr_program_def){.allow_missing_tasks = true});
    r.minds.seed = seed;
    think(&r, ROWS, 1);
    for (uint32_t row = 0; row < ROWS; row++) {
      count += strcmp(label_of(&r, row), first) == 0;
      assert_true(strcmp(label_of(&r, row), first) == 0 || strcmp(label_of(&r, row), "b") == 0);
    }
    close_rig(&r);
  }
  assert_near(count / (20.0 * ROWS), share, 0.02);
}

TEST(draws_follow_the_weights_of_what_is_available) {
  expect_shares(LIST(random, "`weights`: [1, 3, 0], ", DO(a) "," DO(b) "," DO(c)), "a", 0.25);
  expect_shares(LIST(random, "", DO(a) "," OVER(guard, "`when`: `p`, ", DO(c)) "," DO(b)), "a",
                0.5);
  expect_shares(
      "{`type`: `machine`, `states`: {`s`: {`transitions`: [{`one_of`: [{`to`: `a`, "
      "`weight`: 4}, {`to`: `c`, `when`: `p`}, {`to`: `b`}]}]}, `a`: {}, `b`: {}, `c`: {}}}",
      "a", 0.8);
}

TEST(a_draw_with_no_target_that_holds_is_passed_over) {
  open_root(
      "{`type`: `machine`, `states`: {`s`: {`transitions`: [{`when`: `x > 0`, `one_of`: [{`to`: "
      "`a`, `when`: `p`}]}, {`when`: `q`, `to`: `s`}]}, `a`: {`do`: " DO(a) "}}}");
  set("x", 1);
  set("q", 1);
  assert_decides("");
  assert_string_equal(reason(), "s -> s because q (q = 1)");
  set("p", 1);
  assert_decides("+a");
  assert_string_equal(reason(), "s -> a because (x > 0) && (p) (x = 1, p = 1)");
}

#define MACHINE_OF(one, two)                                                                       \
  "{`type`: `machine`, `states`: {`" #one                                                          \
  "`: {`do`: " DO(one) ", `transitions`: [{`when`: `q`, `to`: `" #two "`}]}, `" #two               \
                       "`: {`do`: " DO(two) "}}}"

TEST(machines_in_a_tree_report_each_and_are_forced_only_while_they_run) {
  stage *s = open_root(
      OVER(guard, "`when`: `p`, ", LIST(parallel, "", MACHINE_OF(a, b) "," MACHINE_OF(c, d))));
  uint32_t d = myr_program_find_state(s->program, "d"), c = myr_program_find_state(s->program, "c");
  assert_decides("");
  assert_string_equal(myr_program_label(s->program, myr_mind_label(s->program, s->minds.states)),
                      "idle");
  assert_int_equal(myr_program_force(s->program, &s->minds, 0, d, s->now, NULL), MYR_STALE);
  set("p", 1);
  assert_decides("+a +c");
  assert_ok(myr_program_force(s->program, &s->minds, 0, d, s->now, NULL));
  assert_decides("-c +d");
  assert_ok(myr_program_force(s->program, &s->minds, 0, c, s->now, NULL));
  set("q", 1);
  myr_report reports[2];
  myr_rows rows = {.count = 1, .reports = reports};
  assert_ok(myr_program_decide(s->program, &s->minds, &rows, s->now, NULL));
  assert_int_equal(rows.report_count, 2);
  assert_int_equal(myr_program_transition(s->program, reports[1].transition)->to, d);
}

TEST(of_parallel_tasks_that_move_the_first_wins_until_it_ends) {
  static const char *const seconds[] = {
      "{`type`: `move_to`, `point`: [5, 15]}",
      "{`type`: `steer`, `behaviours`: [{`type`: `arrive`, `point`: [5, 15]}]}"};
  for (size_t i = 0; i < COUNT_OF(seconds); i++) {
    char brain[512];
    snprintf(brain, sizeof brain,
             "{`root`: " LIST(sequence, "",
                              LIST(parallel, "",
                                   "{`type`: `wait`, `seconds`: 1}, {`type`: `move_to`, `point`: "
                                   "[15, 5]}, %s") "," DO(idle)) "}",
             seconds[i]);
    myr_world *world = make_world(world_def(), open_ground(20, 20, 1));
    myr_population_def def = swarm_def(1);
    def.spawn = (myr_area){5, 5, 5.01F, 5.01F};
    myr_population_id swarm = add_swarm(world, def, brain);
    run_ticks(world, 1);
    myr_subject walker = member(world, swarm, 0);
    int ticks = 0;
    for (; ground_distance(inspect(world, walker).position, at(15, 5)) > 0.6F;
         run_ticks(world, 1)) {
      assert_near(inspect(world, walker).position.z, 5, 0.1);
      assert_true(ticks++ < 600);
    }
    run_ticks(world, 1200);
    assert_true(ground_distance(inspect(world, walker).position, at(5, 15)) < 1);
    assert_string_equal(inspect(world, walker).state, "idle");
    myr_world_destroy(world);
  }
}

TEST(the_members_doing_one_task_are_found_on_any_track) {
  static rig r;
  uint32_t found[ROWS];
  open_rig(&r,
           load_brain("{`facts`: {`p`: 0}, `tasks`: [`a`, `b`], `root`: " LIST(
               parallel, "", DO(a) "," LIST(selector, "", IF("!p") "," DO(b))) "}"),
           (myr_program_def){.allow_missing_tasks = true});
  r.facts[0][7] = r.facts[0][250] = 1;
  think(&r, ROWS, 1);
  uint32_t b = myr_program_find_task(r.program, "b");
  assert_int_equal(
      myr_program_members_doing(r.program, r.minds.states, &(myr_rows){.count = ROWS}, b, found),
      2);
  assert_int_equal(found[1], 250);
  close_rig(&r);
}

TEST(bad_trees_are_told_what_is_wrong) {
  assert_contains(brain_error(LIST(sequence, "", "")), "'children' needs at least one entry");
  assert_contains(brain_error(LIST(selecter, "", DO(a))), "did you mean 'selector'?");
  assert_contains(brain_error(LIST(random, "`weights`: [1, 2], ", DO(a))),
                  "2 weights for 1 children");
  assert_contains(brain_error(LIST(random, "`weights`: [-1], ", DO(a))),
                  "'weights' cannot be negative");
  assert_contains(brain_error(LIST(parallel, "`fail`: `all`, ", DO(a))), "one failure settles it");
  assert_contains(brain_error(LIST(sequence, "`reactive`: `yes`, ", DO(a))), "true or false");
  assert_contains(brain_error(OVER(timeout, "", DO(a))), "needs the key 'seconds'");
  assert_contains(brain_error(OVER(invert, "`when`: 1, ", DO(a))), "unknown key 'when'");
#define THREE LIST(parallel, "", DO(a) "," DO(b) "," DO(c))
  assert_contains(brain_error(LIST(parallel, "", THREE "," THREE "," THREE)), "more than 8 tasks");
}

TEST(a_cooldown_counts_from_the_decision_that_abandons_it) {
  open_root(OVER(timeout, "`seconds`: 1, ", OVER(cooldown, "`seconds`: 2, ", DO(a))));
  assert_decides("+a");
  assert_string_equal(decide_after(1), "-a");
  assert_string_equal(decide_after(1), "");
  assert_string_equal(decide_after(1), "+a");
}

TEST(a_loop_that_never_rests_does_not_starve_another) {
  open_root(LIST(parallel, "", OVER(retry, "`times`: 1e9, ", IF("p")) "," OVER(repeat, "", DO(a))));
  assert_decides("+a");
}

RUN_TESTS(STAGED(a_sequence_goes_on_within_a_decision_and_resumes_what_runs),
          STAGED(a_guard_that_fails_cancels_once_before_the_replacement_starts),
          STAGED(a_reactive_sequence_restarts_its_later_child_once_the_earlier_succeeds),
          STAGED(what_a_timeout_or_a_parallel_abandons_is_cancelled_and_starts_fresh),
          STAGED(a_cooldown_ends_at_the_first_decision_from_its_time_on_at_any_rate),
          STAGED(a_pause_does_not_count_towards_a_cooldown), STAGED(loops_count_and_never_hang),
          STAGED(draws_follow_the_weights_of_what_is_available),
          STAGED(a_draw_with_no_target_that_holds_is_passed_over),
          STAGED(machines_in_a_tree_report_each_and_are_forced_only_while_they_run),
          STAGED(of_parallel_tasks_that_move_the_first_wins_until_it_ends),
          STAGED(the_members_doing_one_task_are_found_on_any_track),
          STAGED(bad_trees_are_told_what_is_wrong),
          STAGED(a_cooldown_counts_from_the_decision_that_abandons_it),
          STAGED(a_loop_that_never_rests_does_not_starve_another))
