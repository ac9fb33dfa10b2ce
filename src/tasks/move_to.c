#include "tasks/tasks.h"

enum { POINT, WITHIN, ROUTE, PACK };
enum { BY_PATH, DIRECT };

static void step(const myr_task_batch *batch) {
  const myr_argument *arguments = batch->arguments;
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *place = &arguments[POINT].places[i];
    bool packs = !place->subject.generation && arguments[PACK].numbers[i] != 0;
    myr_walk walk = {place->position, arguments[WITHIN].numbers[i],
                     (arguments[ROUTE].choice == DIRECT ? MYR_WALK_DIRECT : 0U) |
                         (packs ? MYR_WALK_PACK : 0U)};
    batch->results[i] =
        place->known ? myr_task_walk(batch, i, &walk) : myr_fail_for_no_point(batch, i);
  }
}

myr_task_def myr_move_to_task(void) {
  static const char *const routes[] = {"path", "direct", NULL};
  static const myr_argument_def arguments[] = {
      {.name = "point", .type = MYR_ARGUMENT_POINT, .text = "goal"},
      {.name = "within", .type = MYR_ARGUMENT_AMOUNT, .number = 0.5F},
      {.name = "route", .type = MYR_ARGUMENT_TEXT, .text = "path", .choices = routes},
      {.name = "pack", .type = MYR_ARGUMENT_NUMBER, .number = 1},
  };
  return (myr_task_def){.size = sizeof(myr_task_def),
                        .name = "move_to",
                        .step = step,
                        .arguments = arguments,
                        .argument_count = MYR_COUNT_OF(arguments),
                        .thread_safe = true};
}
