/* The facts that a brain declares, as they change: by `set`, by drifting, and by the game's calls.
 */
#ifndef MYR_SYSTEMS_FACT_FACT_H
#define MYR_SYSTEMS_FACT_FACT_H

#include "systems/list.h"

extern const myr_builtin_task myr_set_task;

#endif
