/* Running the `utility` node: a selector whose order is that of its options' scores. */
#include "brain/utility.h"

static myr_result run_option(myr_decision *d, const myr_candidate *chosen, myr_mode mode) {
  const myr_bound_node *option = myr_node_of(d, chosen->node);
  uint64_t outer_target = d->target;
  if (chosen->target)
    myr_set_target(d, chosen->target);
  myr_result result = myr_run(d, chosen->node, mode);
  myr_set_target(d, outer_target);
  if (option->timer && result == MYR_RUNNING)
    myr_hold_timer(d, option);
  else if (option->timer && result == MYR_SUCCEEDED)
    myr_start_timer(d, option);
  return result;
}

static void find_current(const myr_decision *d, const myr_bound_node *utility,
                         myr_ranking *ranking) {
  const myr_utility_state *own = myr_own_bytes(d, utility);
  const myr_utility_settings *settings = utility->settings;
  ranking->current.node = own->option;
  if (utility->is_per_target)
    memcpy(&ranking->current.target, own + 1, sizeof ranking->current.target);
  ranking->bonus = !myr_has_come(d->now, &own->committed_until)
                       ? MYR_VERY_LARGE * 2
                       : myr_clamp(myr_value(d, settings->margin), 0, MYR_VERY_LARGE);
}

static void select_option(const myr_decision *d, const myr_bound_node *utility,
                          const myr_candidate *chosen) {
  myr_utility_state *own = myr_own_bytes(d, utility);
  const myr_utility_settings *settings = utility->settings;
  myr_set_moment(&own->committed_until, myr_time_after(d, settings->commitment), 0);
  own->option = (uint16_t)chosen->node;
  if (utility->is_per_target)
    memcpy(own + 1, &chosen->target, sizeof chosen->target);
}

/* An option's bytes serve one target at a time, so they go back if the rival target fails. */
static MYR_NEVER_INLINE myr_result try_other_target(myr_decision *d, const myr_candidate *rival) {
  const myr_bound_node *option = myr_node_of(d, rival->node);
  char saved[MYR_MAX_TARGET_BYTES];
  size_t size = option->bytes_end - option->offset;
  memcpy(saved, myr_own_bytes(d, option), size);
  myr_result result = run_option(d, rival, MYR_ENTER);
  if (result == MYR_FAILED)
    memcpy(myr_own_bytes(d, option), saved, size);
  return result;
}

/* What came of the running option, where it has had its turn before the scoring. */
typedef struct early_turn {
  bool is_taken;
  myr_result result;
  myr_assignment assignments[MYR_MAX_TRACKS];
} early_turn;

static myr_result run_candidate(myr_decision *d, const myr_ranking *ranking,
                                const early_turn *early, const myr_candidate *chosen,
                                myr_mode mode) {
  const myr_bound_node *utility = myr_node_of(d, ranking->node);
  bool is_current = myr_is_current(ranking, chosen);
  if (is_current && !early->is_taken)
    return run_option(d, chosen, MYR_RESUME);
  if (is_current) {
    myr_copy_assignments(utility, d->assignments, early->assignments);
    return early->result;
  }
  myr_result result = chosen->node == ranking->current.node
                          ? try_other_target(d, chosen)
                          : run_option(d, chosen, myr_afresh(mode));
  if (result == MYR_RUNNING)
    select_option(d, utility, chosen);
  return result;
}

static myr_result run_best(myr_decision *d, const myr_ranking *ranking, const early_turn *early,
                           myr_mode mode) {
  myr_candidate top = d->trace ? myr_trace_ranking(d, ranking) : (myr_candidate){0}, chosen = {0};
  for (bool is_first = true; myr_next_candidate(d, ranking, &chosen); is_first = false) {
    if (!is_first && !myr_is_current(ranking, &chosen) && !myr_may_loop(d)) {
      select_option(d, myr_node_of(d, ranking->node), &(myr_candidate){0});
      return MYR_RUNNING;
    }
    if (d->trace && is_first && myr_is_current(ranking, &chosen) && !myr_is_current(ranking, &top))
      myr_note(d, chosen.node,
               ranking->bonus > MYR_VERY_LARGE ? "is kept by commitment"
               : ranking->bonus > 0            ? "is kept by the margin"
                                               : "is kept in a tie");
    myr_result result = run_candidate(d, ranking, early, &chosen, mode);
    if (result != MYR_FAILED)
      return result;
  }
  myr_note(d, ranking->node, "has no option left that scores above 0");
  return MYR_FAILED;
}

myr_result myr_run_utility(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *utility = myr_node_of(d, node);
  const myr_minds *minds = d->thinker.minds;
  uint64_t targets[MYR_MAX_TARGETS];
  myr_ranking ranking = {.node = node, .targets = targets};
  early_turn early; /* the rest is set when it is taken */
  if (mode == MYR_RESUME)
    find_current(d, utility, &ranking);
  /* Success counts even if it has ruined the option's score. But nothing takes a root's result, so
   * there a better option need not wait for the next decision. */
  early.is_taken = ranking.current.node && node != MYR_ROOT_NODE;
  if (early.is_taken) {
    early.result = run_option(d, &ranking.current, MYR_RESUME);
    if (early.result == MYR_SUCCEEDED)
      return MYR_SUCCEEDED;
    myr_copy_assignments(utility, early.assignments, d->assignments);
    myr_abandon(d, utility);
  }
  if (utility->is_per_target && minds->list_targets)
    ranking.target_count =
        myr_min_u32(minds->list_targets(minds->host, d->thinker.row, targets), MYR_MAX_TARGETS);
  return run_best(d, &ranking, &early, mode);
}
