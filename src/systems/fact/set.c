/* The `set` task. It works out all its values before it writes any, so their order cannot matter.
 */
#include "systems/fact/fact.h"

typedef union fact_value {
  float number;
  myr_place place;
} fact_value;

static void write_fact(const myr_binding *b, uint32_t fact, uint32_t row, const fact_value *value) {
  void *data = b->facts[fact].column->data;
  myr_fact_type type = b->program->facts[fact].type;
  if (type == MYR_FACT_NUMBER)
    ((float *)data)[row] = myr_bound_fact(b->program, fact, value->number);
  else if (type == MYR_FACT_POINT)
    ((myr_vec3 *)data)[row] = value->place.known ? value->place.position : myr_unset_point();
  else
    ((myr_subject *)data)[row] = value->place.subject;
}

static void set_facts(const myr_population *p, const myr_bound_argument *list, uint32_t row) {
  const myr_binding *b = p->binding;
  fact_value values[MYR_MAX_ASSIGNMENTS];
  for (uint32_t i = 0; i < list->item_count; i++) {
    const myr_bound_argument *value = list->items[i].arguments;
    if (value->type == MYR_ARGUMENT_POINT)
      myr_evaluate_places(b->program, &b->minds, value, &row, 1, p->state.now, &values[i].place);
    else
      myr_evaluate_numbers(b->program, &b->minds, value, &row, 1, p->state.now, &values[i].number);
  }
  for (uint32_t i = 0; i < list->item_count; i++)
    write_fact(b, list->items[i].kind, row, &values[i]);
}

static void step_set(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  const myr_bound_node *node = &p->binding->program->nodes[batch->arguments->choice];
  for (uint32_t i = 0; i < batch->count; i++) {
    set_facts(p, node->arguments, batch->rows[i]);
    batch->results[i] = MYR_SUCCEEDED;
  }
}

static const myr_argument_spec set_arguments[] = {{.name = "facts",
                                                   .type = MYR_ARGUMENT_TEXT,
                                                   .required = true,
                                                   .choices = myr_assignments_marker}};

const myr_builtin_task myr_set_task = {
    .def = {.name = "set",
            .step = step_set,
            .arguments = set_arguments,
            .argument_count = MYR_COUNT_OF(set_arguments),
            .thread_safe = true},
    .help = {"Writes the member's own facts, and succeeds.",
             {{.text = "Each declared fact's new value. Null unsets a point or a subject."}}}};
