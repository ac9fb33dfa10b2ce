#include "tasks/tasks.h"

/* It keeps running, so that the member stays in this state until the lifecycle budget takes it. */
static void start_retire(const myr_task_batch *batch) {
  const myr_task_host *host = batch->host;
  for (uint32_t i = 0; i < batch->count; i++)
    host->flags[batch->rows[i]] |=
        batch->arguments[0].numbers[i] != 0 ? MYR_ASKS_TO_RESPAWN : MYR_ASKS_TO_RETIRE;
}

myr_task_def myr_retire_task(void) {
  static const myr_argument_spec respawn = {.name = "respawn", .type = MYR_ARGUMENT_NUMBER};
  return (myr_task_def){.size = sizeof(myr_task_def),
                        .name = "retire",
                        .start = start_retire,
                        .arguments = &respawn,
                        .argument_count = 1,
                        .thread_safe = true};
}
