/* Tasks: those that have callbacks, and `idle` and `wait`, which the executor runs itself. */
#include "brain/nodes/node.h"

#include <string.h>

static const myr_key_def wait_seconds_key = {.name = "seconds",
                                             .type = MYR_KEY_AMOUNT,
                                             .is_required = true,
                                             .help = "How long, worked out when it starts."};

static myr_status reject_unknown_type(const myr_compiler *c, const myr_json *type) {
  const myr_program_def *def = c->def;
  myr_suggestion suggestion = myr_suggestion_make(type->text);
  myr_offer_node_types(&suggestion);
  myr_suggestion_offer(&suggestion, "idle");
  myr_suggestion_offer(&suggestion, "wait");
  for (uint32_t i = 0; i < def->host_task_count; i++)
    myr_suggestion_offer(&suggestion, myr_task_at(def->host_tasks, i).name);
  for (uint32_t i = 0; i < def->task_count; i++)
    myr_suggestion_offer(&suggestion, myr_task_at(def->tasks, i).name);
  MYR_JSON_EACH(declared, c->tasks) {
    myr_suggestion_offer(&suggestion, declared->key);
  }
  return myr_reject(&c->reader, type, "unknown node type '%s'%s%s", type->text,
                    myr_suggestion_hint(&suggestion),
                    myr_suggestion_is_close(&suggestion)
                        ? ""
                        : " (a task of the game's own is declared under \"tasks\")");
}

/* Leaves `task` nameless where the host may lack it. */
static myr_status resolve_task(const myr_compiler *c, const myr_json *type, myr_bound_node *node,
                               myr_task_def *task) {
  static const myr_argument_spec seconds = {"seconds", MYR_ARGUMENT_AMOUNT, true, 0, NULL, NULL};
  const myr_program_def *def = c->def;
  node->kind = MYR_NODE_TASK;
  node->host_task = MYR_NONE;
  if (myr_find_task(def->tasks, def->task_count, type->text, task) != MYR_NONE)
    return MYR_OK;
  bool declared = myr_json_get(c->tasks, type->text) != NULL;
  if (!declared)
    node->host_task = myr_find_task(def->host_tasks, def->host_task_count, type->text, task);
  if (node->host_task != MYR_NONE)
    return MYR_OK;
  *task = (myr_task_def){.thread_safe = true};
  if (declared && !def->allow_missing_tasks)
    return myr_reject(&c->reader, type,
                      "the brain declares the task '%s', but the game has not registered it",
                      type->text);
  if (declared || c->host_unknown)
    return MYR_OK;
  if (strcmp(type->text, "idle") != 0 && strcmp(type->text, "wait") != 0)
    return reject_unknown_type(c, type);
  node->kind = *type->text == 'i' ? MYR_NODE_IDLE : MYR_NODE_WAIT;
  task->name = type->text;
  task->arguments = &seconds;
  task->argument_count = node->kind == MYR_NODE_WAIT;
  return MYR_OK;
}

static uint8_t watch_slot(myr_program *program, uint32_t watch) {
  for (uint32_t i = 0; i < program->watch_count; i++)
    if (program->watches[i] == watch)
      return (uint8_t)i;
  if (program->watch_count == MYR_MAX_WATCHES)
    return MYR_ALWAYS_AWAKE;
  program->watches[program->watch_count] = watch;
  return (uint8_t)program->watch_count++;
}

static bool takes_scoring(const myr_task_def *task) {
  for (uint32_t i = 0; i < task->argument_count; i++)
    if (task->arguments[i].choices == myr_scoring_marker)
      return true;
  return false;
}

static myr_status compile_task(myr_compiler *c, const myr_json *json, myr_scope scope,
                               myr_compiled *out) {
  myr_program *program = c->program;
  myr_bound_node *bound = myr_compiled_node(c, out);
  const myr_json *type = myr_json_get(json, "type");
  const myr_json *declared = myr_json_get(c->tasks, type->text);
  myr_task_def task;
  MYR_TRY(resolve_task(c, type, bound, &task));
  MYR_TRY(myr_take_track(c, json, out));
  uint32_t lacking = task.needs & ~c->def->capabilities;
  if (lacking & MYR_CAPABILITY_ACTOR)
    return myr_reject(&c->reader, type, "the task '%s' is for actors only, and this is a swarm",
                      type->text);
  if (lacking & (MYR_CAPABILITY_PERCHES | MYR_CAPABILITY_FLIGHT))
    return myr_reject(&c->reader, type, "the task '%s' is for a population that flies%s",
                      type->text,
                      lacking & MYR_CAPABILITY_FLIGHT ? "" : ", or has 'takes_perches'");
  if (lacking)
    return myr_reject(&c->reader, type, "the task '%s' needs capabilities 0x%x, which are lacking",
                      type->text, lacking);
  if (task.name)
    MYR_TRY(myr_bind_arguments(c, json, &task, scope.clock, myr_is_keeper(program, bound),
                               &bound->arguments));
  else if (declared)
    MYR_TRY(myr_check_against_declaration(c, json, declared, scope.clock));
  if (takes_scoring(&task))
    MYR_TRY(myr_compile_scoring(c, json, scope.clock, out));

  if (bound->kind == MYR_NODE_WAIT) {
    myr_take_bytes(c, &scope, out, sizeof(myr_moment), 2);
    scope.watch = myr_emit_watch(c, scope.watch, myr_emit(c, MYR_OP_DUE, bound->offset, 0));
  }
  bound->info.task = myr_entry_for(c, c->task_types, type->text)->index;
  bound->is_recorded = scope.is_recorded;
  bound->watch = watch_slot(program, scope.watch);
  task.name = NULL;
  task.arguments = NULL;
  bound->task = task;
  program->mind.task_memory_size = myr_max_u32(program->mind.task_memory_size, task.memory_size);
  program->thread_safe &= task.thread_safe;
  return MYR_OK;
}

static myr_result run_task(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *task = myr_node_of(d, node);
  const myr_track *track = myr_track_at(d->thinker.program, d->thinker.mind, task->track);
  bool is_new = mode != MYR_RESUME;
  if (!is_new && MYR_RECALL(d, track->phase) > MYR_PHASE_RUNNING)
    return myr_phase_result(track->phase);
  d->assignments[task->track] = (myr_assignment){(uint16_t)(node + 1), 0, is_new, d->target};
  return MYR_RUNNING;
}

static myr_result run_wait(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *wait = myr_node_of(d, node);
  myr_track *track = myr_track_at(d->thinker.program, d->thinker.mind, wait->track);
  myr_moment *end = myr_own_bytes(d, wait);
  if (mode != MYR_RESUME) {
    myr_write_moment(d, end, myr_time_after(d, wait->arguments[0].code[0]), 0);
  } else if (MYR_RECALL(d, track->phase) <= MYR_PHASE_RUNNING && myr_is_due(d, end)) {
    if (track->phase == MYR_PHASE_RUNNING)
      myr_wrote(d, &track->started, sizeof track->started);
    myr_finish_track(d->thinker.mind, track, MYR_SUCCEEDED);
    myr_wrote(d, &track->phase, sizeof track->phase);
    d->waited[wait->track] = (uint16_t)(node + 1);
    return MYR_SUCCEEDED;
  }
  return run_task(d, node, mode);
}

static bool migrate_task(myr_migration *m, uint32_t old_node, uint32_t node) {
  myr_decision *d = &m->decision;
  const myr_bound_node *task = myr_node_of(d, node);
  if (myr_track_at(d->thinker.program, d->thinker.mind, task->track)->chosen != node + 1)
    return false;
  d->assignments[task->track] = (myr_assignment){.task = (uint16_t)(node + 1)};
  return task->kind != MYR_NODE_WAIT || myr_migrate_end(m, old_node, node);
}

/* Its type and keys come from the task's own definition. */
const myr_node_def myr_task_node = {
    .form = {.type = "task", .help = "A task of the game's or the host's."},
    .family = MYR_FAMILY_TASK,
    .takes_cohorts = true,
    .compile = compile_task,
    .run = run_task,
    .migrate = migrate_task,
};

const myr_node_def myr_idle_node = {
    .form = {.type = "idle", .help = "Does nothing, for ever."},
    .family = MYR_FAMILY_TASK,
    .takes_cohorts = true,
    .compile = compile_task,
    .run = run_task,
    .migrate = migrate_task,
};

const myr_node_def myr_wait_node = {
    .form = {.type = "wait",
             .help = "Does nothing for a time, and then succeeds.",
             .keys = {&wait_seconds_key}},
    .family = MYR_FAMILY_TASK,
    .takes_cohorts = true,
    .compile = compile_task,
    .keeps_moment = true,
    .run = run_wait,
    .migrate = migrate_task,
};
