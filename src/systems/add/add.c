/* The `add` task, by which one member changes the facts of another. */
#include "members/errands.h"
#include "systems/list.h"

enum { ADD_FACTS, ADD_SUBJECT };

typedef struct addition {
  uint64_t subject;
  uint32_t node;
  float amounts[]; /* one for each of the node's facts */
} addition;

/* One for each track; NULL unless its brain adds. */
static myr_errands *additions_of(const myr_binding *b) {
  return b ? b->system_states[MYR_SYSTEM_add] : NULL;
}

static myr_status bind_add(myr_population *p, myr_binding *b, const myr_bound_node *node,
                           myr_error *error) {
  uint32_t whose = node->arguments[ADD_SUBJECT].fact;
  if (whose == MYR_NONE || b->program->facts[whose].type == MYR_FACT_POINT)
    return myr_fail(error, MYR_INVALID, "the 'subject' of '%s' must be a member, and not a point",
                    node->info.name);
  if (!additions_of(b))
    b->system_states[MYR_SYSTEM_add] = MYR_TAKE(&b->arena, myr_errands, MYR_MAX_TRACKS);
  if (additions_of(b))
    myr_reserve_errands(p, b, &additions_of(b)[node->track],
                        sizeof(addition) + node->arguments[ADD_FACTS].item_count * sizeof(float));
  return b->arena.failed ? myr_fail_memory(error, "a brain that adds to facts") : MYR_OK;
}

static bool declares_any(const myr_population *other, const myr_bound_argument *list) {
  for (uint32_t i = 0; i < list->item_count; i++)
    if (myr_declared_number(other, list->items[i].arguments->text) != MYR_NONE)
      return true;
  return false;
}

static void step_add(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  const myr_binding *b = p->binding;
  uint32_t node = batch->arguments[ADD_FACTS].choice;
  const myr_bound_argument *list = &b->program->nodes[node].arguments[ADD_FACTS];
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_subject subject = batch->arguments[ADD_SUBJECT].places[i].subject;
    bool can_add = myr_row_of_subject(p->world, subject) < MYR_SLOT_PENDING &&
                   declares_any(p->world->slots[subject.population].population, list);
    batch->results[i] = can_add ? MYR_SUCCEEDED : MYR_FAILED;
    if (!can_add)
      continue;
    addition *errand = myr_leave_errand(p, &additions_of(b)[batch->track], batch->rows[i]);
    errand->subject = myr_id_of(subject);
    errand->node = node;
    for (uint32_t k = 0; k < list->item_count; k++)
      myr_evaluate_numbers(b->program, &b->minds, list->items[k].arguments, &batch->rows[i], 1,
                           p->state.now, &errand->amounts[k]);
  }
}

typedef enum add_pass { ADD_UP, KEEP_IN_RANGE } add_pass;

static void apply_addition(const myr_population *p, const addition *errand, add_pass pass) {
  const myr_bound_argument *list = &p->binding->program->nodes[errand->node].arguments[ADD_FACTS];
  const myr_population *other = myr_population_of(p->world, errand->subject);
  uint32_t row = myr_row_of(p->world, errand->subject);
  for (uint32_t i = 0; row < MYR_SLOT_PENDING && i < list->item_count; i++) {
    uint32_t fact = myr_declared_number(other, list->items[i].arguments->text);
    if (fact == MYR_NONE)
      continue;
    float *value = (float *)(void *)other->binding->facts[fact].column->data + row;
    *value = pass == ADD_UP ? myr_clamp(*value + errand->amounts[i], -FLT_MAX, FLT_MAX)
                            : myr_bound_fact(other->binding->program, fact, *value);
  }
}

static void pass_over_additions(const myr_world *world, add_pass pass) {
  for (uint32_t nth = 0; nth < world->population_count; nth++) {
    const myr_population *p = world->populations[nth];
    const myr_errands *tracks = additions_of(p->binding);
    const addition *errand;
    for (uint32_t track = 0; tracks && track < MYR_MAX_TRACKS; track++)
      for (uint32_t slot = 0; (errand = myr_next_errand(p, &tracks[track], &slot)); slot++) {
        apply_addition(p, errand, pass);
        tracks[track].is_due[slot] = pass == ADD_UP;
      }
  }
}

/* Only the total is kept in range, so a bite and a cure cancel whichever comes first. */
static void apply_additions(myr_world *world) {
  pass_over_additions(world, ADD_UP);
  pass_over_additions(world, KEEP_IN_RANGE);
}

static const myr_argument_spec add_arguments[] = {
    {.name = "facts", .type = MYR_ARGUMENT_TEXT, .required = true, .choices = myr_amounts_marker},
    {.name = "subject", .type = MYR_ARGUMENT_POINT, .text = "target"}};

static const myr_builtin_task add_task = {
    .def = {.name = "add",
            .step = step_add,
            .arguments = add_arguments,
            .argument_count = MYR_COUNT_OF(add_arguments),
            .thread_safe = true},
    .help = {"Adds to a member's facts, and succeeds. It fails if that member is gone, or declares "
             "none of them.",
             {{.text = "What to add to each number that the subject's brain declares."},
              {.text = "Whose facts they are."}}},
    .bind = bind_add};

const myr_system myr_add_system = {.tasks = {&add_task},
                                   .stages = {[MYR_STAGE_ACT] = {.end = apply_additions}}};
