/* The protocol that every kind of node follows within a decision.
 *
 * Entering sets a node's bytes up afresh, and ticking brings it up to date and gives its result.
 * Cancelling needs no call: a decision only records which task it wants, and acting cancels
 * whichever was started and is no longer wanted. That is why deciding calls no game code. */
#ifndef MYR_BRAIN_EXECUTOR_H
#define MYR_BRAIN_EXECUTOR_H

#include "brain/evaluate.h"

typedef struct myr_decision {
  myr_thinker thinker;
  myr_report report;
} myr_decision;

void myr_node_enter(myr_decision *decision, uint32_t node);
myr_result myr_node_tick(myr_decision *decision, uint32_t node);

void myr_machine_enter_state(myr_decision *decision, uint32_t state);
myr_result myr_machine_tick(myr_decision *decision, const myr_bound_node *node);

#endif
