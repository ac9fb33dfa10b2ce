/* The descriptor of a node kind, and all that the file which defines one needs. */
#ifndef MYR_BRAIN_NODE_H
#define MYR_BRAIN_NODE_H

#include "brain/compiler.h"
#include "brain/migrate/migration.h"
#include "brain/run/executor.h"
#include "brain/run/explanation.h"

/* How an editor would group the kinds. */
typedef enum myr_node_family {
  MYR_FAMILY_MACHINE,
  MYR_FAMILY_COMPOSITE,
  MYR_FAMILY_CONDITION,
  MYR_FAMILY_DECORATOR,
  MYR_FAMILY_SUBTREE,
  MYR_FAMILY_UTILITY,
  MYR_FAMILY_PLANNER,
  MYR_FAMILY_LEASE, /* see lease.h */
  MYR_FAMILY_TASK,  /* found by name only after the game's tasks and the host's */
  MYR_FAMILY_PART   /* an entry of another node, which compiles it; it has no "type" key */
} myr_node_family;

/* Whether a running node is running this child of its own. `own` is the node's bytes. It is also
 * asked of a node that is not running, whose bytes may hold anything. */
typedef bool myr_runs_child_fn(const myr_program *program, const void *own, uint32_t child);

typedef struct myr_node_def {
  myr_form form; /* without "type" and "name", which every node but a part has */
  myr_node_family family;
  uint32_t settings_size; /* bytes for myr_bound_node.settings */
  uint32_t turn_size;     /* bytes for myr_turn_of */
  bool keeps_moment;      /* its own bytes start with a myr_moment */
  bool takes_cohorts;     /* its `run` keeps the rule for them in run/executor.h */
  const char *held_fact;  /* of a lease */
  myr_compile_fn *compile;
  /* Any of these may be NULL, which suits a node that has one child and no bytes in a mind. */
  myr_run_fn *run;               /* NULL runs the child, and gives its result */
  myr_runs_child_fn *runs_child; /* NULL is always true */
  myr_migrate_fn *migrate;       /* NULL migrates the child */
  myr_explain_fn *explain;       /* NULL leaves every step to the common wording */
} myr_node_def;

#define MYR_KIND_DEF(NAME, name) myr_##name##_node
extern const myr_node_def MYR_NODE_KINDS(MYR_KIND_DEF);
extern const myr_node_def *const myr_node_defs[MYR_NODE_KIND_COUNT];

static inline const myr_node_def *myr_def_of(const myr_bound_node *node) {
  return myr_node_defs[node->kind];
}

/* Whether it is the task that gets and keeps its parent's lease. */
static inline bool myr_is_keeper(const myr_program *program, const myr_bound_node *node) {
  return node->place == 1 &&
         myr_def_of(&program->nodes[node->info.parent])->family == MYR_FAMILY_LEASE;
}

/* kinds.c: behaviour that several kinds share. */
myr_run_fn myr_run_only_child;
/* For a node whose bytes are its running child, as a uint16_t. */
myr_runs_child_fn myr_runs_stored_child;
myr_migrate_fn myr_migrate_stored_child;
/* A node with no name of its own goes by its child's in its notes. */
myr_explain_fn myr_explain_by_child;

/* condition.c. Compiles a required "when", and sets `out` to succeed and fail by it. */
myr_status myr_compile_test(myr_compiler *c, const myr_json *json, uint32_t clock,
                            myr_compiled *out);
extern const myr_key_def myr_test_key;

#endif
