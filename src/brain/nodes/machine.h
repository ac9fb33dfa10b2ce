/* What the `machine` node's descriptor takes from run_machine.c. */
#ifndef MYR_BRAIN_MACHINE_H
#define MYR_BRAIN_MACHINE_H

#include "brain/nodes/node.h"

myr_run_fn myr_run_machine;
myr_runs_child_fn myr_machine_runs_child;
myr_migrate_fn myr_migrate_machine;

#endif
