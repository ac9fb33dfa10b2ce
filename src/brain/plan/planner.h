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
  MYR_SEARCHES_A_TURN = 4, /* of `max_nodes`; smaller ones may be more */
  MYR_USUAL_HTN_DEPTH = 32,
  MYR_USUAL_PLAN_STEPS = 16,
  MYR_LONGEST_PLAN = 255, /* that a `plan` can find */
  MYR_USUAL_PLAN_NODES = 1024,
  MYR_MAX_PLAN_NODES = 4096
};

/* A literal is a fact with a truth value: bit 2 * fact is "false", and the next is "true". A set of
 * them takes `words` words. */
enum { MYR_MAX_LITERAL_WORDS = MYR_MAX_PLAN_FACTS / 32 };

/* Runs the statement that follows for each bit of a set, lowest first. */
#define MYR_EACH_MEMBER(name, set, words)                                                          \
  for (uint32_t name = myr_next_member(set, words, 0); (name) != MYR_NONE;                         \
       (name) = myr_next_member(set, words, (name) + 1))

static inline uint32_t myr_next_member(const uint64_t *set, uint32_t words, uint32_t from) {
  for (; from < words * 64; from = (from | 63) + 1)
    if (set[from / 64] >> from % 64)
      return from + myr_lowest_bit(set[from / 64] >> from % 64);
  return MYR_NONE;
}

static inline bool myr_has_member(const uint64_t *set, uint32_t member) {
  return set[member / 64] >> member % 64 & 1;
}

static inline void myr_add_member(uint64_t *set, uint32_t member) {
  set[member / 64] |= 1ULL << member % 64;
}

#define MYR_FALSE_BITS 0x5555555555555555ULL
#define MYR_PRICE_VARIES UINT64_MAX

typedef struct myr_planner {
  uint32_t max_steps;   /* that a member has room for */
  uint32_t named_steps; /* its `max_steps` key, or the usual number */
  uint32_t
      max_length; /* likewise, or MYR_LONGEST_PLAN. Of a longer `plan`, a member holds the start. */
  uint32_t max_nodes;
  bool has_own_nodes; /* it names `max_nodes` */
  bool goes_on;       /* a search that uses those up gets as many again, and more later */
  uint32_t step_count;
  uint16_t *steps; /* the actions' or primitives' nodes */
  bool has_timed_steps;
  /* An htn: */
  uint32_t start_node, max_depth, choice_capacity;
  uint32_t narrow_depth; /* 0 unless a long search first tries plans of `named_steps` */
  uint32_t cursor_size;  /* bytes */
  uint64_t shape;        /* see myr_layout_entry */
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

static inline void myr_apply_action(const myr_planner *planner, size_t action, uint64_t *literals) {
  for (uint32_t i = 0; i < planner->words; i++) {
    uint64_t gives = planner->gives[action * planner->words + i],
             facts = (gives | gives >> 1) & MYR_FALSE_BITS;
    literals[i] = (literals[i] & ~(facts * 3)) | gives;
  }
}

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
  bool is_resumed;                         /* the node was running */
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
  return myr_has_member(p->excluded, step);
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
/* Whether a search of so many had all that it could ever be allowed. */
bool myr_had_whole_budget(const myr_planning *p, uint32_t nodes);
/* Whether one search can serve the run's cohort. A cap might run out part of the way through it. */
bool myr_may_share_search(const myr_planning *p);
/* Charges and traces a search. One cut short because earlier ones used the budget is put off. */
myr_search_end myr_end_search(myr_planning *p, uint32_t node, myr_search_end end, uint32_t nodes,
                              float cost);

/* goap.c and htn.c */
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

/* mutexes.c and greedy_search.c. They take over the room of the search for the cheapest plan. */
typedef struct myr_action_list {
  uint32_t length;
  float cost;
  uint8_t actions[MYR_LONGEST_PLAN];
} myr_action_list;

uint32_t myr_mutex_search_size(const myr_planner *planner);
uint32_t myr_greedy_search_size(const myr_planner *planner);
/* False says nothing. */
bool myr_goal_is_ruled_out(const myr_planning *p, const uint64_t *want, const uint64_t *now);
/* `*nodes` is its allowance, of at most MYR_USUAL_PLAN_NODES, and becomes what it used. */
myr_search_end myr_search_greedily(const myr_planning *p, const uint64_t *want, const uint64_t *now,
                                   uint32_t *nodes, myr_action_list *list);

/* htn_extent.c. Sets the limits that the node has not named, and what a member needs room for. */
myr_status myr_measure_network(myr_compiler *c, const myr_json *start, myr_planner *planner);

static inline uint32_t myr_bits_to_choose(uint32_t methods) {
  return methods > 1 ? myr_highest_bit(methods - 1) + 1 : 0;
}

/* htn_search.c. As much of a search as is made in one go. */
typedef struct myr_stretch {
  uint32_t max_steps, max_depth, allowance;
  uint32_t last_chance; /* past this many choices, the running plan took every first method; 0 if
                           there is none to beat */
  const uint8_t *from;  /* the cursor to go on from, or NULL */
  uint8_t *stop;        /* gets the cursor where it stopped, unless it is NULL */
  /* What came of it: */
  uint32_t used;
  bool is_found, is_unfinished, was_cut_short, was_long;
} myr_stretch;

void myr_decompose(const myr_planning *p, myr_stretch *stretch, myr_plan_ref *plan);

#endif
