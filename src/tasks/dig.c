/* Stands and strikes the wall that the feeler finds, until the way ahead is clear. */
#include "tasks/tasks.h"

static void step_dig(const myr_task_batch *batch) {
  const myr_task_host *host = batch->host;
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_feeling ahead = myr_feel_ahead(host, batch->rows[i]);
    if (!ahead.wall)
      batch->results[i] = MYR_SUCCEEDED;
    else if (ahead.wall->hit_points == 0 || host->dig_rate == 0 ||
             !myr_is_on_map(host->walkers.ground.terrain, ahead.middle))
      batch->results[i] = MYR_FAILED;
    else
      host->blows[batch->rows[i]] += host->dig_rate * batch->dt[i];
  }
}

uint32_t myr_dig_needs(const myr_bound_node *node) {
  return node->task.step == step_dig ? MYR_NEEDS_BLOWS : 0;
}

myr_task_def myr_dig_task(void) {
  return (myr_task_def){
      .size = sizeof(myr_task_def), .name = "dig", .step = step_dig, .thread_safe = true};
}
