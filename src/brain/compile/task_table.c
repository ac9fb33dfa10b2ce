/* The tables of tasks that the game and the host give. */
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

uint32_t myr_find_task(const myr_task_def *tasks, uint32_t count, const char *name,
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
    if (myr_find_task(tasks, i, task.name, &earlier) != MYR_NONE)
      return myr_fail(error, MYR_INVALID, "the task '%s' is in the table twice", task.name);
    MYR_TRY(check_arguments(&task, error));
  }
  return MYR_OK;
}

bool myr_is_game_task(const myr_compiler *c, const char *name) {
  myr_task_def task;
  return myr_json_get(c->tasks, name) ||
         myr_find_task(c->def->tasks, c->def->task_count, name, &task) != MYR_NONE;
}
