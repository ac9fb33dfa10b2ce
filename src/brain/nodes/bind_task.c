/* Compiling a task node: finding its definition. */
#include "brain/compiler.h"

#include <string.h>

void myr_task_def_init(myr_task_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_task_def){0}, sizeof *def);
}

/* An older caller's entries are smaller than this release's, so the first gives the stride. */
myr_task_def myr_task_at(const myr_task_def *tasks, uint32_t index) {
  myr_task_def task = {0};
  memcpy(&task, (const char *)tasks + (size_t)index * tasks->size, tasks->size);
  return task;
}

/* Gives its index, or MYR_NONE. */
static uint32_t find_task(const myr_task_def *tasks, uint32_t count, const char *name,
                          myr_task_def *task) {
  for (uint32_t i = 0; i < count; i++) {
    *task = myr_task_at(tasks, i);
    if (strcmp(task->name, name) == 0)
      return i;
  }
  return MYR_NONE;
}

static myr_status check_arguments(const myr_task_def *task, myr_error *error) {
  uint32_t points = 0;
  for (uint32_t i = 0; i < task->argument_count && i < MYR_MAX_ARGUMENTS; i++) {
    const myr_argument_spec *argument = task->arguments ? &task->arguments[i] : NULL;
    if (!argument || !argument->name || (uint32_t)argument->type > MYR_ARGUMENT_TEXT)
      return myr_fail(error, MYR_INVALID, "argument %u of the task '%s' needs a name and a type", i,
                      task->name);
    if (strcmp(argument->name, "type") == 0 || strcmp(argument->name, "name") == 0 ||
        myr_is_ignored_key(argument->name))
      return myr_fail(error, MYR_INVALID, "the task '%s' cannot have an argument called '%s'",
                      task->name, argument->name);
    points += argument->type == MYR_ARGUMENT_POINT;
  }
  if (task->argument_count > MYR_MAX_ARGUMENTS || points > MYR_MAX_POINT_ARGUMENTS)
    return myr_fail(error, MYR_INVALID,
                    "the task '%s' passes the limit of %d arguments or %d points", task->name,
                    MYR_MAX_ARGUMENTS, MYR_MAX_POINT_ARGUMENTS);
  return myr_check_range(task->memory_size, 0, MYR_MAX_TASK_MEMORY, "a task's memory_size", error);
}

myr_status myr_check_task_table(const myr_task_def *tasks, uint32_t count, myr_error *error) {
  myr_task_def task, earlier;
  MYR_TRY(myr_check_range(count, 0, MYR_MAX_NAMES, "task_count", error));
  if (count)
    MYR_TRY(myr_sized_read(&task, sizeof task, tasks, "myr_task_def", error));
  for (uint32_t i = 0; i < count; i++) {
    task = myr_task_at(tasks, i);
    if (task.size != tasks->size || !task.name || !*task.name)
      return myr_fail(error, MYR_INVALID, "task %u of the table needs its size and a name", i);
    if (find_task(tasks, i, task.name, &earlier) != MYR_NONE)
      return myr_fail(error, MYR_INVALID, "the task '%s' is in the table twice", task.name);
    MYR_TRY(check_arguments(&task, error));
  }
  return MYR_OK;
}

bool myr_is_game_task(const myr_compiler *c, const char *name) {
  myr_task_def task;
  return myr_json_get(c->tasks, name) ||
         find_task(c->def->tasks, c->def->task_count, name, &task) != MYR_NONE;
}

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
  if (find_task(def->tasks, def->task_count, type->text, task) != MYR_NONE)
    return MYR_OK;
  bool declared = myr_json_get(c->tasks, type->text) != NULL;
  if (!declared)
    node->host_task = find_task(def->host_tasks, def->host_task_count, type->text, task);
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

myr_status myr_compile_task(myr_compiler *c, const myr_json *json, myr_scope scope,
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
    MYR_TRY(myr_bind_arguments(c, json, &task, scope.clock, &bound->arguments));
  else if (declared)
    MYR_TRY(myr_check_against_declaration(c, json, declared, scope.clock));

  if (bound->kind == MYR_NODE_WAIT) {
    myr_take_bytes(c, &scope, out, sizeof(myr_time), 4);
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
