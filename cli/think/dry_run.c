#include "cli/think/dry_run.h"

#include "base/error.h"
#include "brain/mind.h"
#include "myriad/scene.h"
#include "view/bodiless.h"

#include <math.h>
#include <string.h>

static uint32_t find_input(const dry_run *r, const char *name) {
  for (uint32_t i = 0; i < r->input_count; i++)
    if (strcmp(r->inputs[i].name, name) == 0)
      return i;
  return MYR_NONE;
}

/* There is one target, while any built-in fact about it differs from that of having none. */
static uint32_t list_targets(void *host, uint32_t row, uint64_t *targets) {
  static const char *const clues[] = {"target_seen", "target_distance", "target_age"};
  const dry_run *r = host;
  (void)row;
  targets[0] = 1;
  for (size_t i = 0; i < sizeof clues / sizeof *clues; i++)
    if (r->values[find_input(r, clues[i])] != myr_view_bodiless_value(clues[i]))
      return 1;
  return 0;
}

static myr_status list_inputs(dry_run *r, myr_error *error) {
  uint32_t facts = 0, parameters = 0, builtins = 0;
  while (myr_program_fact(r->program, facts))
    facts++;
  while (myr_program_parameter(r->program, parameters))
    parameters++;
  while (myr_view_builtin_fact(builtins))
    builtins++;
  r->inputs = MYR_TAKE(&r->arena, table_input, facts + parameters + builtins);
  r->values = MYR_TAKE(&r->arena, float, facts + parameters + builtins);
  myr_fact_source *sources = MYR_TAKE(&r->arena, myr_fact_source, facts);
  if (r->arena.failed)
    return myr_fail_memory(error, "the brain's facts");
  for (uint32_t i = 0; i < facts; i++) {
    const myr_fact_info *fact = myr_program_fact(r->program, i);
    bool is_number = fact->type == MYR_FACT_NUMBER;
    r->inputs[r->input_count++] = (table_input){
        fact->name, is_number,
        fact->origin == MYR_FROM_HOST ? myr_view_bodiless_value(fact->name) : fact->initial_number};
    sources[i].data = is_number ? &r->values[i] : NULL;
  }
  for (uint32_t i = 0; i < parameters; i++) {
    const myr_parameter_info *parameter = myr_program_parameter(r->program, i);
    r->inputs[r->input_count++] = (table_input){parameter->name, true, parameter->value};
  }
  for (uint32_t i = 0; i < builtins; i++) {
    const myr_fact_spec *fact = myr_view_builtin_fact(i);
    if (!fact->point_count && find_input(r, fact->name) == MYR_NONE)
      r->inputs[r->input_count++] = (table_input){fact->name, fact->type == MYR_FACT_NUMBER,
                                                  myr_view_bodiless_value(fact->name)};
  }
  r->minds.facts = sources;
  r->minds.parameters = r->values + facts;
  return MYR_OK;
}

myr_status open_dry_run(const char *brain_path, uint64_t seed, dry_run *r, myr_error *error) {
  *r = (dry_run){.arena = myr_arena_make(NULL)};
  myr_brain *brain;
  MYR_TRY(myr_brain_load_file(brain_path, NULL, &brain, error));
  myr_status status = myr_view_bind_bodiless(brain, &r->program, error);
  myr_brain_destroy(brain);
  MYR_TRY(status);
  myr_minds_init(&r->minds, sizeof r->minds);
  r->minds.states = myr_arena_take(&r->arena, 1, myr_program_state_size(r->program));
  r->minds.trace = MYR_TAKE(&r->arena, myr_trace, 1);
  r->minds.seed = seed;
  r->minds.host = r;
  r->minds.list_targets = list_targets;
  return list_inputs(r, error);
}

void close_dry_run(dry_run *r) {
  myr_program_destroy(r->program);
  myr_arena_free(&r->arena);
}

void restart_dry_run(dry_run *r) {
  myr_program_reset(r->program, &r->minds, &(myr_rows){.count = 1}, NULL);
  for (uint32_t i = 0; i < r->input_count; i++)
    r->values[i] = r->inputs[i].initial;
  r->minds.trace->decisions = 0;
}

static void advance_clock(dry_run *r, double time) {
  r->now = (myr_time)llround(time * MYR_TIME_UNITS_PER_SECOND);
  myr_mind_catch_up(r->program, r->minds.states, r->now, time - r->time);
  r->time = time;
}

typedef struct task_list {
  uint32_t count;
  myr_running_task tasks[MYR_MAX_TRACKS];
} task_list;

static task_list running_tasks(const dry_run *r) {
  task_list list = {0};
  uint32_t chosen = myr_mind_tasks(r->program, r->minds.states, list.tasks, MYR_MAX_TRACKS);
  for (uint32_t i = 0; i < chosen; i++)
    if (list.tasks[i].result == MYR_RUNNING)
      list.tasks[list.count++] = list.tasks[i];
  return list;
}

/* A `wait` finishes inside the decision, which reports it. */
static bool was_abandoned(uint32_t node, const task_list *after, const myr_rows *decided) {
  for (uint32_t i = 0; i < after->count; i++)
    if (after->tasks[i].node == node && !after->tasks[i].is_new)
      return false;
  for (uint32_t i = 0; i < decided->report_count; i++)
    if (decided->reports[i].finished == node)
      return false;
  return true;
}

static void add_node(node_list *list, uint32_t node) {
  list->nodes[list->count++] = node;
}

outcome decide_row(dry_run *r, const fact_table *table, const table_row *row) {
  apply_table_row(table, row, r->values);
  advance_clock(r, row->time);
  task_list before = running_tasks(r);
  if (before.count &&
      myr_mind_finish_task(r->program, r->minds.states, before.tasks[0].track, row->finish))
    before = running_tasks(r);

  myr_report reports[MYR_MAX_TRACKS];
  myr_rows decided = {.count = 1, .reports = reports};
  myr_program_decide(r->program, &r->minds, &decided, r->now, NULL);
  task_list after = running_tasks(r);
  myr_program_act(r->program, &r->minds, &(myr_rows){.count = 1}, &(float){0}, r->now, NULL);

  outcome result = {0};
  for (uint32_t i = 0; i < after.count; i++) {
    add_node(&result.lists[ACTIVE], after.tasks[i].node);
    if (after.tasks[i].is_new)
      add_node(&result.lists[STARTED], after.tasks[i].node);
  }
  for (uint32_t i = 0; i < before.count; i++)
    if (was_abandoned(before.tasks[i].node, &after, &decided))
      add_node(&result.lists[CANCELLED], before.tasks[i].node);
  myr_plan plan;
  if (myr_mind_plan(r->program, r->minds.states, 0, &plan))
    for (uint32_t i = 0; i < plan.count; i++)
      add_node(&result.lists[PLAN], plan.steps[i]);
  return result;
}
