/* Writes a point or a subject into one of the member's own facts: how a brain picks whom it is
 * after, for its other nodes to use. */
#include "tasks/tasks.h"

enum { WHAT, AS, KEEP };

static void step_remember(const myr_task_batch *batch) {
  const myr_task_host *host = batch->host;
  const myr_fact_column *fact = &host->facts[batch->arguments[AS].choice];
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *place = &batch->arguments[WHAT].places[i];
    if (!place->known) {
      batch->results[i] = MYR_FAILED;
      continue;
    }
    if (fact->type == MYR_FACT_SUBJECT)
      ((myr_subject *)fact->data)[batch->rows[i]] = place->subject;
    else
      ((myr_vec3 *)fact->data)[batch->rows[i]] = place->position;
    batch->results[i] = batch->arguments[KEEP].numbers[i] != 0 ? MYR_RUNNING : MYR_SUCCEEDED;
  }
}

myr_task_def myr_remember_task(void) {
  static const myr_argument_spec arguments[] = {
      {.name = "point", .type = MYR_ARGUMENT_POINT, .text = "target"},
      {.name = "as", .type = MYR_ARGUMENT_TEXT, .required = true, .choices = myr_point_fact_marker},
      {.name = "keep", .type = MYR_ARGUMENT_NUMBER}};
  return (myr_task_def){.size = sizeof(myr_task_def),
                        .name = "remember",
                        .step = step_remember,
                        .arguments = arguments,
                        .argument_count = MYR_COUNT_OF(arguments),
                        .thread_safe = true};
}
