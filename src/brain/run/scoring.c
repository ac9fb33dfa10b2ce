/* Ranking options and goals. Nothing is stored: when the best fails, all are scored again for the
 * next, so a ranking of any size needs no memory. */
#include "brain/utility.h"

static MYR_FORCE_INLINE myr_trace_step consider(const myr_thinker *thinker,
                                                const myr_consideration *c) {
  float input = myr_operand(thinker, c->input), low = myr_operand(thinker, c->low);
  float span = myr_operand(thinker, c->high) - low;
  float position = span == 0 ? myr_truth(input >= low) : myr_clamp((input - low) / span, 0, 1);
  return (myr_trace_step){.kind = MYR_TRACE_CONSIDERED,
                          .value = input,
                          .position = position,
                          .score = isnan(input)     ? 0
                                   : c->is_straight ? position
                                                    : myr_curve_at(thinker, c, position),
                          .text = c->input_text};
}

/* Gives up, with 0, once the score is sure to be below `least`. */
static MYR_FORCE_INLINE float score_of(const myr_thinker *thinker, const myr_bound_node *node,
                                       float least) {
  const myr_consideration *all = node->parts;
  float score = myr_clamp(myr_operand(thinker, node->weight), 0, MYR_VERY_LARGE);
  float share = myr_share_made_up(node);
  for (uint32_t i = 0; i < node->part_count; i++) {
    if (score < least)
      return 0;
    float y = consider(thinker, &all[i]).score;
    score *= myr_min(y + (1 - y) * share * y, 1);
  }
  return score;
}

myr_trace_step myr_consider(const myr_thinker *thinker, const myr_consideration *consideration) {
  return consider(thinker, consideration);
}

float myr_score(const myr_thinker *thinker, const myr_bound_node *node, float least) {
  return score_of(thinker, node, least);
}

/* Why the candidate is out whatever its score, or NULL. */
static MYR_FORCE_INLINE const char *reason_left_out(const myr_decision *d,
                                                    const myr_ranking *ranking, uint32_t node) {
  const myr_bound_node *rival = myr_node_of(d, node);
  if (node != ranking->current.node && myr_timer_runs(d, rival))
    return "it is cooling down";
  return !rival->info.when || myr_is_true(myr_value(d, rival->when)) ? NULL : "its 'when' is false";
}

static bool outranks(const myr_candidate *a, const myr_candidate *b) {
  return a->rank > b->rank || (a->rank == b->rank && a->order < b->order);
}

/* Where a walk over the candidates has got to. */
typedef struct walk {
  myr_candidate at;
  uint32_t target; /* its place in the ranking's list, or MYR_NONE */
  uint64_t outer_target;
} walk;

/* Sets the decision's target for the next candidate, and puts it back after the last. */
static MYR_FORCE_INLINE bool step_ranking(myr_decision *d, const myr_ranking *ranking, walk *w) {
  uint32_t end = myr_node_of(d, ranking->node)->info.end, node = w->at.node;
  uint32_t target = w->target + 1;
  if (w->target == MYR_NONE || target == ranking->target_count) {
    target = 0;
    do
      node = node ? myr_node_of(d, node)->info.end : ranking->node + 1;
    while (node < end && myr_node_of(d, node)->is_per_target && !ranking->target_count);
  }
  bool is_found = node < end && myr_node_of(d, node)->kind != MYR_NODE_STEP;
  bool has_target = is_found && myr_node_of(d, node)->is_per_target;
  w->at = (myr_candidate){node, w->at.order + 1, has_target ? ranking->targets[target] : 0, 0};
  w->target = has_target ? target : MYR_NONE;
  if (ranking->target_count)
    myr_set_target(d, has_target ? w->at.target : w->outer_target);
  return is_found;
}

bool myr_next_candidate(myr_decision *d, const myr_ranking *ranking, myr_candidate *best) {
  myr_candidate previous = *best;
  struct myr_cohort *cohort = d->cohort;
  uint32_t known = cohort ? myr_cohort_ask_best(d, ranking, previous.node) : MYR_NONE;
  if (known != MYR_NONE) {
    *best = (myr_candidate){.node = known};
    return known != 0;
  }
  d->cohort = NULL; /* they agree on the outcome, and need not on how it comes about */
  *best = (myr_candidate){.rank = FLT_MIN, .order = MYR_NONE};
  for (walk w = {{0}, MYR_NONE, d->target}; step_ranking(d, ranking, &w);) {
    myr_candidate rival = w.at;
    bool is_current = myr_is_current(ranking, &rival);
    if (reason_left_out(d, ranking, rival.node))
      continue;
    rival.rank =
        score_of(&d->thinker, myr_node_of(d, rival.node), is_current ? FLT_MIN : best->rank);
    if (is_current && rival.rank > 0) {
      rival.rank += ranking->bonus;
      rival.order = 0;
    }
    if (outranks(&rival, best) && (!previous.node || outranks(&previous, &rival)))
      *best = rival;
  }
  d->cohort = cohort;
  return best->node != 0;
}

static void trace_leader(myr_decision *d, const myr_ranking *ranking, myr_trace_step leader) {
  const myr_bound_node *node = myr_node_of(d, leader.node);
  uint64_t outer_target = d->target;
  leader.kind = MYR_TRACE_LEADING;
  if (leader.index != MYR_NONE) {
    uint64_t target = ranking->targets[leader.index];
    leader.value = (float)(target & 0xffff);
    leader.position = (float)(target >> 16 & 0xffff);
    myr_set_target(d, target);
  }
  myr_trace_add(d->trace, leader);
  for (uint32_t i = 0; !leader.text && i < node->part_count; i++) {
    myr_trace_step considered = consider(&d->thinker, &node->parts[i]);
    considered.node = leader.node;
    considered.index = i;
    myr_trace_add(d->trace, considered);
  }
  myr_set_target(d, outer_target);
}

myr_candidate myr_trace_ranking(myr_decision *d, const myr_ranking *ranking) {
  myr_trace_step top[2] = {{.score = -1}, {.score = -1}};
  myr_candidate best = {0};
  for (walk w = {{0}, MYR_NONE, d->target}; step_ranking(d, ranking, &w);) {
    myr_trace_step scored = {.kind = MYR_TRACE_SCORED,
                             .node = w.at.node,
                             .index = w.target,
                             .text = reason_left_out(d, ranking, w.at.node)};
    if (scored.text && !myr_timer_runs(d, myr_node_of(d, w.at.node)))
      myr_test(d, w.at.node); /* for its values */
    scored.score = scored.text ? 0 : score_of(&d->thinker, myr_node_of(d, w.at.node), 0);
    myr_trace_add(d->trace, scored);
    if (scored.score > top[0].score) {
      top[1] = top[0];
      top[0] = scored;
      best = w.at;
    } else if (scored.score > top[1].score) {
      top[1] = scored;
    }
  }
  for (uint32_t i = 0; i < 2 && top[i].score >= 0; i++)
    trace_leader(d, ranking, top[i]);
  return best;
}
