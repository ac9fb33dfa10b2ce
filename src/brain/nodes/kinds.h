/* The list of node kinds. X(GUARD, guard) makes the number MYR_NODE_GUARD, and names the
 * descriptor myr_guard_node. Saves store the numbers, so a new kind goes at the end. */
#ifndef MYR_BRAIN_KINDS_H
#define MYR_BRAIN_KINDS_H

/* clang-format off */
#define MYR_NODE_KINDS(X) \
  X(MACHINE, machine), \
  X(TASK, task), \
  X(IDLE, idle), \
  X(WAIT, wait), \
  X(SEQUENCE, sequence), \
  X(SELECTOR, selector), \
  X(PARALLEL, parallel), \
  X(RANDOM, random), \
  X(CONDITION, condition), \
  X(INVERT, invert), \
  X(SUCCEED, succeed), \
  X(REPEAT, repeat), \
  X(RETRY, retry), \
  X(COOLDOWN, cooldown), \
  X(TIMEOUT, timeout), \
  X(GUARD, guard), \
  X(SUBTREE, subtree), \
  X(UTILITY, utility), \
  X(OPTION, option), \
  X(PLAN, plan), \
  X(GOAL, goal), \
  X(STEP, step), \
  X(HTN, htn), \
  X(COMPOUND, compound), \
  X(METHOD, method), \
  X(USE, use), \
  X(SURROUND, surround)
/* clang-format on */

#define MYR_KIND_NUMBER(NAME, name) MYR_NODE_##NAME
typedef enum myr_node_kind { MYR_NODE_KINDS(MYR_KIND_NUMBER), MYR_NODE_KIND_COUNT } myr_node_kind;

#endif
