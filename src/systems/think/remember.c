/* Writes a point or a subject into one of the member's own facts: how a brain picks whom it is
 * after, for its other nodes to use. */
#include "systems/think/think.h"

enum { WHAT, AS, KEEP };

static void step_remember(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  const myr_column *fact = p->binding->facts[batch->arguments[AS].choice].column;
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *place = &batch->arguments[WHAT].places[i];
    if (!place->known) {
      batch->results[i] = MYR_FAILED;
      continue;
    }
    if (fact->type == MYR_COLUMN_SUBJECT)
      ((myr_subject *)(void *)fact->data)[batch->rows[i]] = place->subject;
    else
      ((myr_vec3 *)(void *)fact->data)[batch->rows[i]] = place->position;
    batch->results[i] = batch->arguments[KEEP].numbers[i] != 0 ? MYR_RUNNING : MYR_SUCCEEDED;
  }
}

static const myr_argument_spec remember_arguments[] = {
    {.name = "point", .type = MYR_ARGUMENT_POINT, .text = "target"},
    {.name = "as", .type = MYR_ARGUMENT_TEXT, .required = true, .choices = myr_point_fact_marker},
    {.name = "keep", .type = MYR_ARGUMENT_NUMBER}};

const myr_builtin_task myr_remember_task = {
    .def = {.name = "remember",
            .step = step_remember,
            .arguments = remember_arguments,
            .argument_count = MYR_COUNT_OF(remember_arguments),
            .thread_safe = true},
    .help = {"Writes a point or a subject into one of the member's own facts.",
             {{.text = "What to write."},
              {.text = "The declared fact to write it into."},
              {.text = "Whether to keep running, and writing, instead of succeeding."}}}};
