/* Spawning and retiring members, within the lifecycle budget. */
#ifndef MYR_SYSTEMS_LIFECYCLE_LIFECYCLE_H
#define MYR_SYSTEMS_LIFECYCLE_LIFECYCLE_H

#include "systems/list.h"

void myr_mark_retiring(myr_population *p, uint32_t row, bool keep_size);

extern const myr_command_kind myr_lifecycle_commands[];

#endif
