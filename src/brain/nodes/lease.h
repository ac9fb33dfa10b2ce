/* The shape of a node that waits for something, and runs its `do` while it has it.
 *
 * Such a node has two children: its `do`, and then a task of the host's that has the node's type,
 * name and keys, called its keeper. The keeper runs from the node's start to its end, on a track of
 * its own after those of `do`. So it is cancelled however the node ends, a moving task in `do` has
 * the body before it, and the member's label is the node's name until `do` runs.
 *
 * `do` runs while a fact of the host's is true. If that turns false, `do` is cancelled, and starts
 * afresh when it is true again. The node ends when `do` or the keeper does, with that result.
 *
 * To add one:
 * - Define `const myr_node_def myr_NAME_node = MYR_LEASE_NODE("NAME", "FACT");` in lease.c, and
 * list it in kinds.h. Its keys and help come from the task, and its `do` is `idle` if there is
 * none.
 * - Give a system the task NAME, which never succeeds, and the number FACT. The task's `start` and
 *   `cancel` must make FACT false at once. A task that fails is not cancelled, so it lets go
 * itself.
 * - Call myr_decide_soon whenever FACT changes.
 * - A patched save may drop the node with no cancel, so let go in the system's `migrate` unless
 *   myr_keeper_survives (brain/layout.h).
 *
 * A brain in which two nodes of one kind could run at once is refused, so a system needs room for
 * one lease in each row. */
#ifndef MYR_BRAIN_NODES_LEASE_H
#define MYR_BRAIN_NODES_LEASE_H

#include "brain/nodes/node.h"

myr_compile_fn myr_compile_lease;
myr_run_fn myr_run_lease;
myr_runs_child_fn myr_lease_runs_child;
myr_migrate_fn myr_migrate_lease;

#define MYR_LEASE_NODE(name, fact)                                                                 \
  {                                                                                                \
    .form = {.type = (name)}, .family = MYR_FAMILY_LEASE, .held_fact = (fact),                     \
    .takes_cohorts = true, .compile = myr_compile_lease, .run = myr_run_lease,                     \
    .runs_child = myr_lease_runs_child, .migrate = myr_migrate_lease                               \
  }

#endif
