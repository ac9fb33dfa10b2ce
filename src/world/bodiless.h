/* The built-in facts and tasks, for tools that run a brain with no world. */
#ifndef MYR_WORLD_BODILESS_H
#define MYR_WORLD_BODILESS_H

#include "brain/program.h"

/* NULL past the last. */
const myr_fact_spec *myr_builtin_fact_at(uint32_t nth);

/* A built-in fact's value for a member that is at home, with no goal, and has sensed nothing. */
float myr_bodiless_value(const char *fact);

/* A built-in task, with any name allowed for a material. */
typedef struct myr_described_task {
  myr_task_def def;
  myr_task_help help;
  myr_argument_spec arguments[MYR_MAX_ARGUMENTS]; /* which `def` may point to */
} myr_described_task;

/* False past the last. */
bool myr_builtin_task_at(uint32_t nth, myr_described_task *task);

/* Accepts what myr_brain_check does. No task has callbacks, so the program can act with no host. */
myr_status myr_bind_bodiless(const myr_brain *brain, myr_program **program, myr_error *error);

#endif
