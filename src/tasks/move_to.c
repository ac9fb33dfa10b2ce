#include "tasks/tasks.h"

enum { POINT, WITHIN, ROUTE, PACK, MATERIAL, DIG };

void myr_step_walks(const myr_task_batch *batch, myr_walk_arguments a) {
  const myr_walkers *w = &((const myr_task_host *)batch->host)->walkers;
  bool to_material = a.material && *a.material->text;
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_hint_flow_ahead(w, batch->rows, i, batch->count);
    if (!myr_may_move(batch, i))
      continue;
    const myr_place *place = &a.point->places[i];
    bool packs =
        (to_material || !place->subject.generation) && (!a.pack || a.pack->numbers[i] != 0);
    myr_walk walk = {place->known ? place->position : (myr_vec3){NAN, 0, 0}, a.within->numbers[i],
                     a.flags | (packs ? MYR_WALK_FLAG_PACK : 0U) |
                         (to_material ? MYR_WALK_FLAG_TO_MATERIAL : 0U) |
                         (a.dig && a.dig->numbers[i] == 0 ? MYR_WALK_FLAG_NO_DIGGING : 0U),
                     to_material ? a.material->choice : 0};
    batch->results[i] = myr_walk_step(w, batch->rows[i], &walk, batch->dt[i]);
  }
}

static const uint32_t route_flags[] = {0, MYR_WALK_FLAG_FIELD, MYR_WALK_FLAG_DIRECT};

static void step_move_to(const myr_task_batch *batch) {
  const myr_argument *a = batch->arguments;
  myr_step_walks(batch, (myr_walk_arguments){route_flags[a[ROUTE].choice], &a[POINT], &a[WITHIN],
                                             &a[PACK], &a[MATERIAL], &a[DIG]});
}

uint32_t myr_move_to_needs(const myr_bound_node *node) {
  if (node->task.step != step_move_to)
    return 0;
  uint32_t flags = route_flags[node->arguments[ROUTE].choice];
  return *node->arguments[MATERIAL].text || flags == MYR_WALK_FLAG_FIELD ? MYR_NEEDS_FLOWS
         : flags                                                         ? 0
                                                                         : MYR_NEEDS_ROUTES;
}

myr_task_def myr_move_to_task(myr_task_storage *storage, const char *const *materials) {
  static const char *const routes[] = {"path", "field", "direct", NULL};
  const myr_argument_spec arguments[] = {
      {.name = "point", .type = MYR_ARGUMENT_POINT, .text = "goal"},
      {.name = "within", .type = MYR_ARGUMENT_AMOUNT, .number = 0.5F},
      {.name = "route", .type = MYR_ARGUMENT_TEXT, .text = "path", .choices = routes},
      {.name = "pack", .type = MYR_ARGUMENT_NUMBER, .number = 1},
      {.name = "material", .type = MYR_ARGUMENT_TEXT, .choices = materials},
      {.name = "dig", .type = MYR_ARGUMENT_NUMBER, .number = 1},
  };
  for (uint32_t i = 0; i < MYR_COUNT_OF(arguments); i++)
    storage->arguments[i] = arguments[i];
  return (myr_task_def){.size = sizeof(myr_task_def),
                        .name = "move_to",
                        .step = step_move_to,
                        .arguments = storage->arguments,
                        .argument_count = MYR_COUNT_OF(arguments),
                        .thread_safe = true};
}
