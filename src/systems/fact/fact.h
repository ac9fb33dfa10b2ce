/* The facts that a brain declares, as they change: by `set`, by drifting, and by the game's calls.
 */
#ifndef MYR_SYSTEMS_FACT_FACT_H
#define MYR_SYSTEMS_FACT_FACT_H

#include "systems/list.h"

extern const myr_builtin_task myr_set_task;

/* by_id.c */
myr_fact_id myr_fact_id_of(const myr_program *program, uint32_t fact);
myr_status myr_require_fact_type(myr_world *world, const myr_program *program, uint32_t fact,
                                 myr_fact_type type);

#endif
