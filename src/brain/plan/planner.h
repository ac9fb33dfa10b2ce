/* What the `plan` and `htn` nodes share. Each has its own way to search, and planner.c follows the
 * plans of both. */
#ifndef MYR_BRAIN_PLANNER_H
#define MYR_BRAIN_PLANNER_H

#include "brain/nodes/node.h"

enum {
  MYR_MAX_ACTIONS = 256, /* or primitives */
  MYR_MAX_GOALS = 64,
  MYR_MAX_PLAN_FACTS = 256,
  MYR_MAX_PREDICTIONS = 16, /* of one primitive */
  MYR_MAX_METHODS = 256,    /* of one compound */
  MYR_MAX_CHOICES = 64,     /* of method, that a member remembers of its plan */
  MYR_MAX_HTN_DEPTH = 256,
  MYR_SEARCHES_A_TURN = 4, /* whole ones; smaller ones may be more */
  MYR_USUAL_PLAN_NODES = 1024,
  MYR_MAX_PLAN_NODES = 4096
};

/* A literal is a fact with a truth value: bit 2 * fact is "false", and the next is "true". A set of
 * them takes `words` words. */
enum { MYR_MAX_LITERAL_WORDS = MYR_MAX_PLAN_FACTS / 32 };

#define MYR_PRICE_VARIES UINT64_MAX

typedef struct myr_planner {
  uint32_t max_steps, max_nodes;
  uint32_t step_count;
  uint16_t *steps; /* the actions' or primitives' nodes */
  bool has_timed_steps;
  /* An htn: */
  uint32_t start_node, max_depth, choice_capacity;
  uint64_t shape; /* see myr_layout_entry */
  /* A plan: */
  bool is_scored;  /* some goal has a weight or considerations */
  uint32_t margin; /* expression */
  uint32_t fact_count, words;
  const uint32_t *facts, *costs; /* expressions */
  const uint64_t *fixed_prices;  /* of each action, or MYR_PRICE_VARIES */
  const uint64_t *wants;         /* a set for each goal */
  const uint64_t *needs, *gives; /* a set for each action */
  const uint64_t *wanted;        /* the set that any goal wants or action needs */
  /* The actions that give literal l are `givers` from first_giver[l] up to first_giver[l + 1]. */
  const uint32_t *first_giver;
  const uint8_t *givers;
} myr_planner;

typedef struct myr_prediction {
  uint32_t subject, value; /* expressions */
} myr_prediction;

/* What a primitive `sets`. An action has none. */
typedef struct myr_step_settings {
  const myr_prediction *predictions;
  uint32_t prediction_count;
} myr_step_settings;

typedef struct myr_method_settings {
  const uint16_t *steps; /* nodes */
  uint32_t step_count;
} myr_method_settings;

/* A plan, in a member's bytes or on its way there. The fields are those of myr_plan_state. */
typedef struct myr_plan_ref {
  uint32_t goal, length, at, choice_count;
  uint16_t *steps;
  uint8_t *choices;
} myr_plan_ref;

/* One planner's turn in one decision. */
typedef struct myr_planning {
  myr_decision *d;
  uint32_t node;
  const myr_planner *planner;
  const myr_plan_ref *running;             /* the plan that can go on, or NULL */
  uint32_t goal;                           /* that of the last decision's plan, or 0 */
  bool is_first_search;                    /* of the turn */
  uint32_t used;                           /* search nodes, in the turn */
  uint64_t failed_goals;                   /* in the turn, during which `excluded` only grows */
  uint64_t excluded[MYR_MAX_ACTIONS / 64]; /* steps that no plan may have */
} myr_planning;

/* The step that was running before any new plan was tried, and its assignments. */
typedef struct myr_held_step {
  uint32_t node; /* 0 for none */
  myr_assignment assignments[MYR_MAX_TRACKS];
} myr_held_step;

typedef struct myr_planner_turn {
  myr_planning planning;
  myr_plan_ref stored, found;
  myr_held_step held;
  uint16_t steps[MYR_MAX_PLAN_STEPS]; /* of `found` */
  uint8_t choices[MYR_MAX_CHOICES];
} myr_planner_turn;

static inline bool myr_is_excluded(const myr_planning *p, uint32_t step) {
  return p->excluded[step / 64] >> step % 64 & 1;
}

typedef enum myr_plan_outcome {
  MYR_TAKE_NEW_PLAN,
  MYR_KEEP_PLAN, /* go on with the running plan, or else wait for the budget */
  MYR_NOTHING_TO_DO,
  MYR_NO_PLAN
} myr_plan_outcome;

/* bind_planner.c */
extern const myr_key_def myr_max_steps_key, myr_max_nodes_key, myr_search_retry_key;
extern const myr_key_def myr_step_retry_key;
/* Reads the keys that both planners have, and gives the node a planner for `step_count` steps. */
myr_status myr_open_planner(myr_compiler *c, const myr_json *json, uint32_t step_count,
                            myr_scope *scope, const myr_compiled *node, myr_planner **planner);
/* Adds an action or a primitive that has been opened, with its "do", and closes it. */
myr_status myr_finish_step(myr_compiler *c, const myr_json *json, myr_scope scope,
                           myr_planner *planner, myr_compiled *step, myr_compiled *parent);

/* explain_planner.c and migrate_planner.c */
myr_explain_fn myr_explain_planning;
myr_migrate_fn myr_migrate_planner;

/* planner.c */
myr_run_fn myr_run_planner;
myr_runs_child_fn myr_planner_runs_child;
/* The nodes that a search may use now. */
uint32_t myr_search_allowance(const myr_planning *p);
/* Charges and traces a search. One cut short because earlier ones used the budget is put off. */
myr_search_end myr_end_search(myr_planning *p, uint32_t node, myr_search_end end, uint32_t nodes,
                              float cost);

/* goap.c and htn_search.c */
myr_plan_outcome myr_plan_for_goal(myr_planning *p, myr_plan_ref *plan);
myr_plan_outcome myr_plan_from_network(myr_planning *p, myr_plan_ref *plan);
/* The bytes that a search needs of its room. */
uint32_t myr_plan_search_size(const myr_planner *planner);
uint32_t myr_network_search_size(void);
bool myr_literals_hold(const myr_planning *p, const uint64_t *literals);

/* goap_search.c. A price is a cost as the search counts it, in whole steps. */
uint64_t myr_price_of_cost(float cost);
/* `now` has the literal that holds for each fact. */
myr_search_end myr_search_plan(myr_planning *p, uint32_t goal, const uint64_t *now,
                               myr_plan_ref *plan);

#endif
