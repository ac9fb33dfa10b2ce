#include "stage.h"

#include "brain/program.h"

static stage the;

static void write_down(const myr_task_batch *batch, char sign) {
  const myr_bound_node *node = the.program->nodes;
  while (node->purpose != batch->purpose)
    node++;
  size_t length = strlen(the.log);
  snprintf(the.log + length, sizeof the.log - length, "%s%c%s", length ? " " : "", sign,
           node->info.name);
}

static void start(const myr_task_batch *batch) {
  write_down(batch, '+');
}

static void cancel(const myr_task_batch *batch) {
  write_down(batch, '-');
}

int close_stage(void **state) {
  free(the.minds.states);
  myr_program_destroy(the.program);
  memset(&the, 0, sizeof the);
  return 0;
}

static myr_status bind(myr_brain *brain, myr_program **program, myr_error *error) {
  static const char *const names[] = {"a",   "b",        "c",        "d",    "e",     "f",
                                      "zap", "approach", "recharge", "hide", "drink", "rest"};
  myr_task_def tasks[COUNT_OF(names)];
  for (size_t i = 0; i < COUNT_OF(names); i++)
    tasks[i] = (myr_task_def){sizeof *tasks, names[i], start, NULL, cancel};
  myr_program_def def = {sizeof def, .tasks = tasks, COUNT_OF(tasks), .history_capacity = 4,
                         .list_warnings = true};
  myr_status status = myr_program_bind(brain, &def, program, error);
  myr_brain_destroy(brain);
  return status;
}

stage *open_stage_with(myr_brain *brain) {
  myr_error error;
  close_stage(NULL);
  if (bind(brain, &the.program, &error) != MYR_OK)
    fail_msg("%s", error.message);
  the.minds = (myr_minds){sizeof the.minds, calloc(1, myr_program_state_size(the.program)),
                          the.sources, .trace = &the.trace};
  for (uint32_t i = 0; myr_program_fact(the.program, i); i++) {
    the.facts[i] = myr_program_fact(the.program, i)->initial_number;
    the.sources[i].data = &the.facts[i];
  }
  the.budget.cap = MYR_UNLIMITED;
  return &the;
}

stage *open_stage(const char *brain) {
  return open_stage_with(load_brain(brain));
}

static const char *with_facts(const char *root) {
  static char text[1 << 14];
  snprintf(text, sizeof text,
           "{`facts`: {`p`: false, `q`: false, `r`: false, `x`: 0, `y`: 0, `z`: 0}, `root`: %s}",
           root);
  return text;
}

stage *open_root(const char *root) {
  return open_stage(with_facts(root));
}

const char *brain_error(const char *root) {
  static myr_error error;
  const char *text = json(strstr(root, "`root`") ? root : with_facts(root));
  myr_brain *brain;
  myr_program *program = NULL;
  if (myr_brain_load(text, strlen(text), "b.json", NULL, &brain, &error) == MYR_OK &&
      bind(brain, &program, &error) == MYR_OK)
    fail_msg("accepted: %s", text);
  return error.message;
}

void set(const char *fact, float value) {
  uint32_t index = myr_program_find_fact(the.program, fact);
  assert_true(index < STAGE_FACTS);
  the.facts[index % STAGE_FACTS] = value;
}

void finish(myr_result result) {
  uint32_t track = 0;
  while (!myr_mind_finish_task(the.program, the.minds.states, track, result))
    assert_true(++track < MYR_MAX_TRACKS);
}

const char *decide_after(double seconds) {
  myr_rows rows = {.count = 1, .plan_budget = &the.budget};
  the.now += myr_time_from_seconds(seconds);
  the.log[0] = 0;
  assert_ok(myr_program_decide(the.program, &the.minds, &rows, the.now, NULL));
  assert_ok(
      myr_program_act(the.program, &the.minds, &rows, &(float){(float)seconds}, the.now, NULL));
  return the.log;
}

const char *reason(void) {
  static char text[4096];
  myr_trace_describe(the.program, &the.trace, text, sizeof text);
  return text;
}

const char *plan_text(void) {
  static char text[4096];
  myr_plan plan = {0};
  char *end = text;
  *end = 0;
  if (myr_mind_plan(the.program, the.minds.states, 0, &plan))
    end += sprintf(
        end, "%s:",
        myr_program_node(the.program, plan.goal == MYR_NONE ? plan.planner : plan.goal)->name);
  for (uint32_t i = 0; i < plan.count; i++)
    end += sprintf(end, " %s", myr_program_node(the.program, plan.steps[i])->name);
  return text;
}
