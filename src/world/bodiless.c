#include "world/bodiless.h"

#include "systems/list.h"

#include <string.h>

const myr_fact_spec *myr_builtin_fact_at(uint32_t nth) {
  const myr_builtin_fact *fact = myr_fact_in(myr_systems, nth);
  return fact ? &fact->spec : NULL;
}

/* A call's name goes on with its arguments. */
float myr_bodiless_value(const char *fact) {
  size_t length = strcspn(fact, "(");
  const myr_builtin_fact *builtin;
  for (uint32_t i = 0; (builtin = myr_fact_in(myr_systems, i)); i++)
    if (strncmp(builtin->spec.name, fact, length) == 0 && !builtin->spec.name[length] &&
        !builtin->spec.point_count == !fact[length])
      return builtin->usual;
  return 0;
}

bool myr_builtin_task_at(uint32_t nth, myr_described_task *task) {
  const myr_builtin_task *builtin = myr_task_in(myr_systems, nth);
  if (!builtin)
    return false;
  task->def = myr_task_for_map(builtin, NULL, task->arguments);
  task->help = builtin->help;
  return true;
}

static myr_status bind_for_any_game(const myr_brain *brain, const myr_allocator *allocator,
                                    bool is_bodiless, myr_program **program, myr_error *error) {
  myr_program_def def = {.allocator = myr_allocator_or_default(allocator),
                         .capabilities = ~0U,
                         .allow_missing_tasks = true,
                         .allow_missing_points = true,
                         .list_warnings = true,
                         .thread_count = 1};
  return myr_bind_to_systems(myr_systems, brain, (myr_brain_setting){def, NULL, is_bodiless},
                             program, error);
}

myr_status myr_brain_check(const myr_brain *brain, const myr_allocator *allocator,
                           myr_program **program, myr_error *error) {
  return bind_for_any_game(brain, allocator, false, program, error);
}

myr_status myr_bind_bodiless(const myr_brain *brain, myr_program **program, myr_error *error) {
  return bind_for_any_game(brain, NULL, true, program, error);
}
