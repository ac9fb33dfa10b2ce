/* The `utility` node: a selector whose order is that of its options' scores. */
#include "brain/utility.h"

static myr_result run_option(myr_decision *d, const myr_candidate *chosen, myr_mode mode) {
  const myr_bound_node *option = myr_node_of(d, chosen->node);
  uint64_t outer_target = d->target;
  if (chosen->target)
    myr_set_target(d, chosen->target);
  myr_result result = myr_run(d, chosen->node, mode);
  myr_set_target(d, outer_target);
  if (option->timer && result == MYR_RUNNING)
    *myr_timer_of(d, option) = MYR_TIMER_HELD;
  else if (option->timer && result == MYR_SUCCEEDED)
    myr_start_timer(d, option);
  return result;
}

static void find_holder(const myr_decision *d, const myr_bound_node *utility,
                        myr_contest *contest) {
  myr_utility_state *own = myr_own_bytes(d, utility);
  contest->holder.node = own->option;
  if (utility->is_per_target)
    memcpy(&contest->holder.target, own + 1, sizeof contest->holder.target);
  own->is_committed = own->is_committed && !myr_time_reached(d->thinker.now, own->committed_until);
  contest->favour = own->is_committed ? MYR_VERY_LARGE * 2
                                      : myr_clamp(myr_value(d, utility->margin), 0, MYR_VERY_LARGE);
}

static void take_up(const myr_decision *d, const myr_bound_node *utility,
                    const myr_candidate *chosen) {
  myr_utility_state *own = myr_own_bytes(d, utility);
  *own = (myr_utility_state){(uint16_t)chosen->node, true, myr_time_after(d, utility->amount)};
  if (utility->is_per_target)
    memcpy(own + 1, &chosen->target, sizeof chosen->target);
}

myr_result myr_run_utility(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *utility = myr_node_of(d, node);
  const myr_minds *minds = d->thinker.minds;
  uint64_t targets[MYR_MAX_TARGETS];
  myr_contest contest = {.node = node, .targets = targets};
  if (utility->is_per_target && minds->list_targets)
    contest.target_count =
        myr_min_u32(minds->list_targets(minds->host, d->thinker.row, targets), MYR_MAX_TARGETS);
  if (mode == MYR_RESUME)
    find_holder(d, utility, &contest);
  myr_candidate top = d->trace ? myr_trace_contest(d, &contest) : (myr_candidate){0}, chosen = {0};
  bool may_resume = true;
  for (bool is_first = true; myr_next_candidate(d, &contest, &chosen); is_first = false) {
    if (!is_first && !myr_may_loop(d)) {
      take_up(d, utility, &(myr_candidate){0});
      return MYR_RUNNING;
    }
    bool resumes = may_resume && myr_is_holder(&contest, &chosen);
    may_resume &= chosen.node != contest.holder.node; /* its bytes serve one target at a time */
    if (d->trace && is_first && resumes && !myr_is_holder(&contest, &top))
      myr_note(d, chosen.node,
               contest.favour > MYR_VERY_LARGE ? "is kept by commitment" : "is kept by the margin");
    myr_result result = run_option(d, &chosen, resumes ? MYR_RESUME : myr_afresh(mode));
    if (result == MYR_RUNNING && !resumes)
      take_up(d, utility, &chosen);
    if (result != MYR_FAILED)
      return result;
  }
  myr_note(d, node, "has no option left that scores above 0");
  return MYR_FAILED;
}
