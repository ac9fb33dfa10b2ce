/* The facts that a brain declares, as they change: by `set`, by drifting, and by the game's calls.
 */
#ifndef MYR_SYSTEMS_FACT_FACT_H
#define MYR_SYSTEMS_FACT_FACT_H

#include "systems/list.h"

extern const myr_builtin_task myr_set_task;

/* The value within that declared number's range, if it has one. */
static inline float myr_bound_fact(const myr_program *program, uint32_t fact, float value) {
  for (uint32_t i = 0; i < program->drift_count; i++)
    if (program->drifts[i].fact == fact)
      return myr_clamp(value, program->drifts[i].low, program->drifts[i].high);
  return value;
}

#endif
