/* Scoring, for a utility's options, a planner's goals and a task's candidates. It follows Mark and
 * Lewis, "Building a Better Centaur: AI at Massive Scale" (GDC 2015). */
#ifndef MYR_BRAIN_UTILITY_H
#define MYR_BRAIN_UTILITY_H

#include "brain/run/executor.h"

typedef enum myr_curve_kind {
  MYR_CURVE_LINEAR,
  MYR_CURVE_POLYNOMIAL,
  MYR_CURVE_LOGISTIC,
  MYR_CURVE_LOGIT,
  MYR_CURVE_STEP,
  MYR_CURVE_PIECEWISE
} myr_curve_kind;

/* Indices of a curve's `shape`. */
enum { MYR_SLOPE, MYR_X_SHIFT, MYR_Y_SHIFT, MYR_EXPONENT, MYR_SHAPE_VALUES };
enum { MYR_STEEPNESS, MYR_MIDPOINT };
enum { MYR_THRESHOLD };

/* The `parts` of an option or a goal. Every number is an expression. */
typedef struct myr_consideration {
  uint32_t input, low, high;
  myr_curve_kind curve;
  bool is_inverted;
  bool is_straight; /* its curve gives x itself */
  uint32_t shape[MYR_SHAPE_VALUES];
  uint32_t point_count;
  const uint32_t *points; /* x, then y */
  const char *input_text;
} myr_consideration;

/* curves.c. Takes and gives a value from 0 to 1. */
MYR_PRIVATE_API float myr_curve_at(const myr_thinker *thinker,
                                   const myr_consideration *consideration, float x);

/* The same for many values, in place. */
void myr_curve_at_each(const myr_thinker *thinker, const myr_consideration *consideration, float *x,
                       size_t count);
/* Whether it has the same shape for every member. */
bool myr_curve_is_shared(const myr_thinker *thinker, const myr_consideration *consideration);

/* A product shrinks with every factor, so each wins back this share of what it would take away. */
static inline float myr_share_made_up(const myr_bound_node *node) {
  return node->part_count > 1 ? 1 - 1 / (float)node->part_count : 0;
}

/* scoring.c. The second may give 0 for any score that is below `least`. */
MYR_PRIVATE_API myr_trace_step myr_consider(const myr_thinker *thinker,
                                            const myr_consideration *consideration);
float myr_score(const myr_thinker *thinker, const myr_bound_node *node, float least);

/* An option for one of its targets, or a goal. */
typedef struct myr_candidate {
  uint32_t node;  /* 0 for none */
  uint32_t order; /* the lower wins a tie */
  uint64_t target;
  float rank; /* its score, and any bonus */
} myr_candidate;

/* One node's candidates in one decision. */
typedef struct myr_ranking {
  uint32_t node;
  myr_candidate current; /* the one that is running */
  float bonus;           /* added to the score of the current one, which also wins a tie */
  uint32_t margin;       /* expression: the bonus, but for a commitment */
  uint32_t state_offset; /* of the myr_utility_state that `current` is from, or 0 */
  uint32_t target_count;
  const uint64_t *targets;
} myr_ranking;

#define MYR_COMMITTED_BONUS (MYR_VERY_LARGE * 2)

/* rank_block.c. Leaves only those in the cohort who have the probe's running candidate, and its
 * next best after the `previous` node. None of them may have targets. Gives that node, or 0 if
 * there is none, or MYR_NONE if it was found in an earlier run and is forgotten. */
uint32_t myr_cohort_ask_best(const myr_decision *d, const myr_ranking *ranking, uint32_t previous);

/* scoring.c. Moves `*best` on to the next that scores above 0, from the top if it is none. */
bool myr_next_candidate(myr_decision *d, const myr_ranking *ranking, myr_candidate *best);
/* Returns the top score's candidate, with no bonus added. */
myr_candidate myr_trace_ranking(myr_decision *d, const myr_ranking *ranking);

static inline bool myr_is_current(const myr_ranking *ranking, const myr_candidate *candidate) {
  return candidate->node == ranking->current.node && candidate->target == ranking->current.target;
}

typedef struct myr_utility_settings {
  uint32_t margin, commitment; /* expressions */
} myr_utility_settings;

typedef struct myr_utility_turn {
  myr_ranking ranking;
  myr_candidate chosen;
  bool is_current_on_top; /* with no bonus added; only for a trace */
  /* What came of the running option, where it has had its turn before the scoring: */
  bool was_run_early;
  myr_result early_result;
  myr_assignment early_assignments[MYR_MAX_TRACKS];
  uint64_t targets[MYR_MAX_TARGETS];
} myr_utility_turn;

/* nodes/run_utility.c */
myr_run_fn myr_run_utility;

#endif
