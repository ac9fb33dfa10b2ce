/* Machines and tasks, run with no world. */
#include "minds.h"

/* Tasks a and b write what happens to them here, and finish when `outcome` says so. */
static char diary[512];
static myr_result outcome;

static void note(const myr_task_batch *batch, const char *what) {
  size_t used = strlen(diary);
  snprintf(diary + used, sizeof diary - used, "%s%s ", what, (const char *)batch->context);
}

static void on_start(const myr_task_batch *batch) {
  assert_int_equal(*(uint32_t *)batch->memory[0], 0);
  *(uint32_t *)batch->memory[0] = *(const uint8_t *)batch->context;
  note(batch, "+");
}

static void on_step(const myr_task_batch *batch) {
  batch->results[0] = outcome;
  outcome = MYR_RUNNING;
}

static void on_cancel(const myr_task_batch *batch) {
  assert_int_equal(*(uint32_t *)batch->memory[0], *(const uint8_t *)batch->context);
  note(batch, "-");
}

static void open_with_tasks(rig *r, const char *brain, uint32_t parameters, uint32_t history) {
  myr_task_def tasks[] = {
      {sizeof *tasks, "a", on_start, on_step, on_cancel, "a", .memory_size = 4},
      {sizeof *tasks, "b", on_start, on_step, on_cancel, "b", .memory_size = 4}};
  diary[0] = 0;
  open_rig(r, load_brain(brain),
           (myr_program_def){.tasks = tasks,
                             .task_count = 2,
                             .parameter_capacity = parameters,
                             .history_capacity = history});
}

static const char *const toggle =
    "{`facts`: {`x`: 0}, `root`: {`type`: `machine`, `states`: {"
    "`one`: {`do`: {`type`: `a`}, `transitions`: [{`when`: `x == 1`, `to`: `two`}, {`when`: `x == "
    "2`, `to`: `one`}]},"
    "`two`: {`do`: {`type`: `b`}, `transitions`: [{`when`: `x == 0`, `to`: `one`}]}}}}";

TEST(a_task_is_cancelled_once_before_its_replacement_starts_at_every_storage_size) {
  const uint32_t sizes[][2] = {{0, 0}, {1, 0}, {3, 5}, {16, 16}};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    rig r;
    open_with_tasks(&r, toggle, sizes[i][0], sizes[i][1]);
    const float inputs[] = {0, 0, 1, 1, 0, 2};
    for (size_t k = 0; k < COUNT_OF(inputs); k++) {
      r.facts[0][0] = inputs[k];
      think(&r, 1, 1);
    }
    assert_ok(myr_program_reset(r.program, &r.minds, &(myr_rows){.count = 1}, NULL));
    assert_ok(myr_program_reset(r.program, &r.minds, &(myr_rows){.count = 1}, NULL));
    assert_string_equal(diary, "+a -a +b -b +a -a +a -a ");
    close_rig(&r);
  }
}

TEST(deciding_calls_no_task_and_one_never_started_is_never_cancelled) {
  rig r;
  open_with_tasks(&r, toggle, 0, 0);
  think(&r, 1, 1);
  r.facts[0][0] = 1;
  assert_ok(myr_program_decide(r.program, &r.minds, &(myr_rows){.count = 1}, r.now, NULL));
  assert_string_equal(label_of(&r, 0), "two");
  assert_string_equal(diary, "+a ");
  r.facts[0][0] = 0;
  think(&r, 1, 1);
  assert_string_equal(diary, "+a -a +a ");
  close_rig(&r);
}

TEST(any_comes_first_skips_its_own_target_and_one_fires_a_decision) {
  rig r;
  open_with_tasks(&r,
                  "{`facts`: {`alarm`: false}, `root`: {`type`: `machine`, `start`: `p`,"
                  "`any`: [{`when`: `alarm`, `to`: `z`}], `states`: {`z`: {`do`: {`type`: `a`}},"
                  "`p`: {`transitions`: [{`when`: true, `to`: `q`}, {`when`: true, `to`: `z`}]},"
                  "`q`: {`transitions`: [{`when`: true, `to`: `p`}]}}}}",
                  0, 0);
  assert_string_equal(label_of(&r, 0), "p");
  think(&r, 1, 1);
  assert_string_equal(label_of(&r, 0), "q");
  r.facts[0][0] = 1;
  for (int i = 0; i < 3; i++)
    think(&r, 1, 1);
  assert_string_equal(label_of(&r, 0), "z");
  assert_string_equal(diary, "+a ");
  close_rig(&r);
}

TEST(a_result_waits_for_its_guard_and_a_finished_task_is_not_cancelled) {
  rig r;
  open_with_tasks(
      &r,
      "{`facts`: {`go`: false}, `root`: {`type`: `machine`, `states`: {"
      "`try`: {`do`: {`type`: `a`}, `transitions`: [{`on`: `failed`, `to`: `try`},"
      "{`on`: `succeeded`, `when`: `go`, `to`: `done`}]}, `done`: {`do`: {`type`: `b`}}}}}",
      0, 0);
  outcome = MYR_FAILED;
  think(&r, 1, 1);
  outcome = MYR_SUCCEEDED;
  for (int i = 0; i < 3; i++)
    think(&r, 1, 1);
  assert_string_equal(diary, "+a +a ");
  r.facts[0][0] = 1;
  outcome = MYR_SUCCEEDED;
  think(&r, 1, 1);
  think(&r, 1, 1); /* the root's last state has nowhere to go, so its task starts again */
  assert_string_equal(diary, "+a +a +b +b ");
  close_rig(&r);
}

static const char *const nested =
    "{`facts`: {`stop`: false}, `root`: {`type`: `machine`, `states`: {"
    "`work`: {`do`: {`type`: `machine`, `states`: {"
    "  `first`: {`do`: {`type`: `a`}, `transitions`: [{`when`: `state_time >= 2`, `to`: `last`}]},"
    "  `last`: {`do`: {`type`: `b`}}}},"
    "  `transitions`: [{`on`: `succeeded`, `to`: `rest`}, {`when`: `stop`, `to`: `rest`}]},"
    "`rest`: {`do`: {`type`: `wait`, `seconds`: 1}, `transitions`: [{`on`: `succeeded`, `to`: "
    "`work`}]}}}}";

TEST(a_nested_machine_finishes_in_its_last_state_and_starts_afresh) {
  rig r;
  open_with_tasks(&r, nested, 0, 4);
  for (int i = 0; i < 3; i++)
    think(&r, 1, 1);
  outcome = MYR_SUCCEEDED;
  think(&r, 1, 1);
  think(&r, 1, 1);
  assert_string_equal(label_of(&r, 0), "rest");
  think(&r, 1, 1);
  r.facts[0][0] = 1;
  think(&r, 1, 5); /* both machines could move, and the outer one wins */
  assert_string_equal(diary, "+a -a +b +a -a ");

  const char *entered[] = {"rest", "work", "rest", "last"};
  myr_record records[8];
  assert_int_equal(myr_mind_history(r.program, mind_at(&r, 0), records, 8), 4);
  for (int i = 0; i < 4; i++)
    assert_string_equal(
        myr_program_state(r.program, myr_program_transition(r.program, records[i].transition)->to)
            ->name,
        entered[i]);
  assert_int_equal(records[0].time, r.now);
  close_rig(&r);
}

TEST(an_inner_state_can_be_forced) {
  rig r;
  myr_record record;
  open_with_tasks(&r, nested, 0, 0);
  assert_int_equal(myr_program_find_state(r.program, "last"), MYR_NONE);
  assert_ok(myr_program_force(r.program, &r.minds, 0,
                              myr_program_find_state(r.program, "work/last"), 0, NULL));
  think(&r, 1, 1);
  assert_string_equal(diary, "+b ");
  assert_int_equal(myr_mind_history(r.program, mind_at(&r, 0), &record, 1), 1);
  assert_int_equal(myr_program_transition(r.program, record.transition)->from, MYR_NONE);
  assert_int_equal(myr_program_force(r.program, &r.minds, 0, 99, 0, NULL), MYR_INVALID);
  close_rig(&r);
}

TEST(timers_survive_the_clock_wrapping_many_times) {
  rig r;
  open_with_tasks(
      &r,
      "{`root`: {`type`: `machine`, `states`: {`nap`: {`do`: {`type`: `wait`, `seconds`: 1500},"
      "`transitions`: [{`on`: `succeeded`, `to`: `young`}]},"
      "`young`: {`transitions`: [{`when`: `state_time > 1500`, `to`: `old`}]},"
      "`old`: {`transitions`: [{`when`: `state_time < 900`, `to`: `nap`}]}}}}",
      0, 0);
  r.now = 0xffffffffU - myr_time_from_seconds(1200);
  for (int step = 0; step < 300; step++) {
    think(&r, ROWS, 1000);
    assert_string_equal(label_of(&r, 77), step < 2 ? "nap" : step < 4 ? "young" : "old");
  }
  close_rig(&r);
}

TEST(a_trace_says_why) {
  rig r;
  myr_trace trace = {.row = 200};
  char text[200];
  open_rig(&r,
           load_brain(
               "{`facts`: {`health`: 1}, `parameters`: {`limit`: 0.25}, `root`: {`type`: `machine`,"
               "`states`: {`fight`: {`transitions`: [{`when`: `health < limit`, `to`: `run`}]}, "
               "`run`: {}}}}"),
           (myr_program_def){0});
  r.minds.trace = &trace;
  think(&r, ROWS, 1);
  think(&r, ROWS, 1);
  myr_trace_describe(r.program, &trace, text, sizeof text);
  assert_string_equal(
      text, "no change, as none of these holds: health < limit (health = 1, limit = 0.25)");
  r.facts[0][200] = 0.125F;
  think(&r, ROWS, 1);
  size_t length = myr_trace_describe(r.program, &trace, text, sizeof text);
  assert_string_equal(text, "fight -> run because health < limit (health = 0.125, limit = 0.25)");
  assert_int_equal(myr_trace_describe(r.program, &trace, text, 4), length);
  close_rig(&r);
}

static float powers[ROWS], steps[ROWS];
static uint32_t calls;

static void zap(const myr_task_batch *batch) {
  calls++;
  assert_string_equal(batch->arguments[2].text, "blue");
  for (uint32_t i = 0; i < batch->count; i++) {
    assert_near(batch->arguments[1].places[i].position.z, 4, 0);
    powers[batch->rows[i]] = batch->arguments[0].numbers[i];
    steps[batch->rows[i]] = batch->dt[i];
  }
}

TEST(arguments_come_from_the_file_and_parameters_from_the_nearest_override) {
  const myr_argument_spec arguments[] = {
      {"power", MYR_ARGUMENT_NUMBER}, {"at", MYR_ARGUMENT_POINT}, {"colour", MYR_ARGUMENT_TEXT}};
  myr_task_def task = {sizeof task, "zap", .step = zap, .arguments = arguments,
                       .argument_count = 3};
  rig r;
  myr_error error;
  open_rig(&r,
           load_brain("{`parameters`: {`p`: 5, `q`: 1}, `facts`: {`spot`: [3, 4]}, `tasks`: "
                      "{`zap`: {`power`: 1, `colour`: `blue`, `at`: `spot`}},"
                      "`root`: {`type`: `zap`, `power`: `p * 2`}}"),
           (myr_program_def){.tasks = &task, .task_count = 1, .parameter_capacity = 1});
  float column[4] = {NAN, 0, 7, 7};
  r.minds.overrides = (const float *const[]){column, NULL};
  assert_ok(myr_mind_set_parameter(r.program, mind_at(&r, 3), 0, 0, NULL));
  assert_int_equal(myr_mind_set_parameter(r.program, mind_at(&r, 3), 1, 2, &error), MYR_INVALID);
  assert_contains(error.message, "parameter_capacity is 1");
  think(&r, 4, 0.5F);
  assert_memory_equal(powers, ((float[]){10, 0, 14, 0}), 4 * sizeof(float));
  assert_near(steps[0], 0, 0); /* it is not charged for time before it began */
  assert_ok(myr_mind_set_parameter(r.program, mind_at(&r, 3), 0, NAN, NULL));
  r.minds.parameters = (const float[]){6, 1};
  think(&r, 4, 0.5F);
  assert_memory_equal(powers, ((float[]){12, 0, 14, 14}), 4 * sizeof(float));
  assert_near(steps[0], 0.5, 0);
  assert_int_equal(calls, 2);
  close_rig(&r);
}

RUN_TESTS(T(a_task_is_cancelled_once_before_its_replacement_starts_at_every_storage_size),
          T(deciding_calls_no_task_and_one_never_started_is_never_cancelled),
          T(any_comes_first_skips_its_own_target_and_one_fires_a_decision),
          T(a_result_waits_for_its_guard_and_a_finished_task_is_not_cancelled),
          T(a_nested_machine_finishes_in_its_last_state_and_starts_afresh),
          T(an_inner_state_can_be_forced), T(timers_survive_the_clock_wrapping_many_times),
          T(a_trace_says_why),
          T(arguments_come_from_the_file_and_parameters_from_the_nearest_override))
