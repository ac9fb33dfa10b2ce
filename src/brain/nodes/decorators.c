/* The decorators that count or keep time: `repeat`, `retry`, `cooldown` and `timeout`. */
#include "brain/run/executor.h"

myr_result myr_run_loop(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *loop = myr_node_of(d, node);
  myr_loop_state *own = myr_own_bytes(d, loop);
  myr_result goes_on = loop->kind == MYR_NODE_REPEAT ? MYR_SUCCEEDED : MYR_FAILED;
  bool is_endless = loop->amount == MYR_NONE;
  if (mode != MYR_RESUME)
    *own = (myr_loop_state){0};
  for (bool is_first = true;; is_first = false) {
    bool resumes = own->is_inside;
    if (!resumes && !is_endless && !((double)own->rounds < myr_value(d, loop->amount)))
      return goes_on;
    if (!is_first && !myr_may_loop(d)) /* one round is free, so that no loop starves another */
      return MYR_RUNNING;
    myr_result result = myr_run(d, node + 1, resumes ? MYR_RESUME : myr_afresh(mode));
    own->is_inside = result == MYR_RUNNING;
    if (result != goes_on)
      return result;
    own->rounds += own->rounds < UINT32_MAX;
    if (is_endless && !resumes) /* it would go the same way for ever */
      return MYR_RUNNING;
  }
}

myr_result myr_run_cooldown(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *cooldown = myr_node_of(d, node);
  if (mode != MYR_RESUME && myr_timer_runs(d, cooldown)) {
    myr_note(d, node, "is cooling down");
    return MYR_FAILED;
  }
  myr_result result = myr_run(d, node + 1, mode);
  if (result == MYR_RUNNING)
    *myr_timer_of(d, cooldown) = MYR_TIMER_HELD;
  else if (result == MYR_SUCCEEDED) /* a child that fails at once has cost nothing */
    myr_start_timer(d, cooldown);
  return result;
}

/* A child that finishes just in time counts. */
myr_result myr_run_timeout(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *timeout = myr_node_of(d, node);
  myr_time *end = myr_own_bytes(d, timeout);
  myr_result result = myr_run(d, node + 1, mode);
  if (result != MYR_RUNNING)
    return result;
  if (mode != MYR_RESUME)
    *end = myr_time_after(d, timeout->amount);
  if (!myr_time_reached(d->thinker.now, *end))
    return MYR_RUNNING;
  myr_note(d, node, "timed out");
  myr_abandon(d, timeout);
  return MYR_FAILED;
}
