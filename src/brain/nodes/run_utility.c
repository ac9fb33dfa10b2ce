/* Running the `utility` node: a selector whose order is that of its options' scores. */
#include "brain/utility.h"

static MYR_NEVER_INLINE myr_result run_option(myr_decision *d, const myr_candidate *chosen,
                                              myr_mode mode) {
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
  ranking->state_offset = utility->offset;
  ranking->margin = settings->margin;
  ranking->bonus = !myr_has_come(d->now, &own->committed_until)
                       ? MYR_COMMITTED_BONUS
                       : myr_clamp(myr_operand(&d->thinker, settings->margin), 0, MYR_VERY_LARGE);
}

/* Whether a member has any target, to score or to go on with. */
static MYR_NEVER_INLINE bool has_a_target(const myr_decision *d, uint32_t row,
                                          const void *context) {
  const myr_ranking *ranking = context;
  const myr_minds *minds = d->thinker.minds;
  uint64_t targets[MYR_MAX_TARGETS], running = 0;
  if (ranking->state_offset)
    memcpy(&running,
           myr_mind_bytes(myr_mind_at(d->thinker.program, minds, row),
                          ranking->state_offset + (uint32_t)sizeof(myr_utility_state)),
           sizeof running);
  return running || (minds->list_targets && minds->list_targets(minds->host, row, targets));
}

/* Targets are each member's own, so only those who have none stay together. */
static MYR_NEVER_INLINE bool breaks_up_over_targets(const myr_decision *d,
                                                    const myr_ranking *ranking) {
  myr_cohort_ask_each(d, has_a_target, ranking);
  return has_a_target(d, d->thinker.row, ranking) && myr_must_be_alone(d);
}

static void select_option(const myr_decision *d, const myr_bound_node *utility,
                          const myr_candidate *chosen) {
  myr_utility_state *own = myr_own_bytes(d, utility);
  const myr_utility_settings *settings = utility->settings;
  myr_set_moment(&own->committed_until, myr_time_after(d, settings->commitment), 0);
  own->option = (uint16_t)chosen->node;
  if (utility->is_per_target)
    memcpy(own + 1, &chosen->target, sizeof chosen->target);
  myr_wrote(d, own, sizeof *own + (utility->is_per_target ? sizeof chosen->target : 0));
}

/* An option's bytes serve one target at a time, so they go back if the rival target fails. */
static MYR_FORCE_INLINE myr_result try_other_target(myr_decision *d, const myr_candidate *rival) {
  const myr_bound_node *option = myr_node_of(d, rival->node);
  memcpy(myr_turn_of(d, option), myr_own_bytes(d, option), option->bytes_end - option->offset);
  myr_result result = run_option(d, rival, MYR_ENTER);
  if (result == MYR_FAILED)
    memcpy(myr_own_bytes(d, option), myr_turn_of(d, option), option->bytes_end - option->offset);
  return result;
}

static MYR_FORCE_INLINE myr_result run_candidate(myr_decision *d, const myr_bound_node *utility,
                                                 const myr_utility_turn *turn, myr_mode mode) {
  const myr_candidate *chosen = &turn->chosen;
  bool is_current = myr_is_current(&turn->ranking, chosen);
  if (is_current && !turn->was_run_early)
    return run_option(d, chosen, MYR_RESUME);
  if (is_current) {
    myr_copy_assignments(utility, d->assignments, turn->early_assignments);
    return turn->early_result;
  }
  myr_result result = chosen->node == turn->ranking.current.node
                          ? try_other_target(d, chosen)
                          : run_option(d, chosen, myr_afresh(mode));
  if (result == MYR_RUNNING)
    select_option(d, utility, chosen);
  return result;
}

static MYR_NEVER_INLINE void trace_options(myr_decision *d, myr_utility_turn *turn) {
  myr_candidate top = myr_trace_ranking(d, &turn->ranking);
  turn->is_current_on_top = myr_is_current(&turn->ranking, &top);
}

static MYR_NEVER_INLINE void note_if_kept(const myr_decision *d, const myr_utility_turn *turn) {
  float bonus = turn->ranking.bonus;
  if (myr_is_current(&turn->ranking, &turn->chosen) && !turn->is_current_on_top)
    myr_note(d, turn->chosen.node,
             bonus > MYR_VERY_LARGE ? "is kept by commitment"
             : bonus > 0            ? "is kept by the margin"
                                    : "is kept in a tie");
}

static MYR_FORCE_INLINE myr_result run_best(myr_decision *d, const myr_bound_node *utility,
                                            myr_utility_turn *turn, myr_mode mode) {
  if (d->trace)
    trace_options(d, turn);
  turn->chosen = (myr_candidate){0};
  for (bool is_first = true; myr_next_candidate(d, &turn->ranking, &turn->chosen);
       is_first = false) {
    if (!is_first && !myr_is_current(&turn->ranking, &turn->chosen) && !myr_may_loop(d)) {
      turn->chosen = (myr_candidate){0};
      select_option(d, utility, &turn->chosen);
      return MYR_RUNNING;
    }
    if (d->trace && is_first)
      note_if_kept(d, turn);
    myr_result result = run_candidate(d, utility, turn, mode);
    if (result != MYR_FAILED)
      return result;
  }
  myr_note(d, turn->ranking.node, "has no option left that scores above 0");
  return MYR_FAILED;
}

myr_result myr_run_utility(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *utility = myr_node_of(d, node);
  const myr_minds *minds = d->thinker.minds;
  myr_utility_turn *turn = myr_turn_of(d, utility);
  turn->ranking = (myr_ranking){.node = node, .targets = turn->targets};
  if (mode == MYR_RESUME)
    find_current(d, utility, &turn->ranking);
  if (d->cohort && utility->is_per_target && breaks_up_over_targets(d, &turn->ranking))
    return MYR_RUNNING;
  /* Success counts even if it has ruined the option's score. But nothing takes a root's result, so
   * there a better option need not wait for the next decision. */
  turn->was_run_early = mode == MYR_RESUME && node != MYR_ROOT_NODE &&
                        MYR_RECALL(d, ((myr_utility_state *)myr_own_bytes(d, utility))->option);
  if (turn->was_run_early) {
    turn->early_result = run_option(d, &turn->ranking.current, MYR_RESUME);
    if (turn->early_result == MYR_SUCCEEDED)
      return MYR_SUCCEEDED;
    myr_copy_assignments(utility, turn->early_assignments, d->assignments);
    myr_abandon(d, utility);
  }
  if (utility->is_per_target && minds->list_targets)
    turn->ranking.target_count = myr_min_u32(
        minds->list_targets(minds->host, d->thinker.row, turn->targets), MYR_MAX_TARGETS);
  return run_best(d, utility, turn, mode);
}
