/* The `machine` node. */
#include "brain/executor.h"

static myr_machine_state *state_of(const myr_decision *decision, const myr_bound_node *node) {
  return myr_mind_bytes(decision->thinker.mind, node->offset);
}

void myr_machine_enter_state(myr_decision *decision, uint32_t state) {
  const myr_program *program = decision->thinker.program;
  const myr_bound_state *entered = &program->states[state];
  *state_of(decision, &program->nodes[entered->machine]) =
      (myr_machine_state){decision->thinker.now, state};
  myr_node_enter(decision, entered->child);
}

/* The child is ticked only once a transition needs its result, or none has fired. If it changed
 * state by then and this machine leaves it after all, the outer transition is the one recorded. */
myr_result myr_machine_tick(myr_decision *decision, const myr_bound_node *node) {
  const myr_thinker *thinker = &decision->thinker;
  const myr_program *program = thinker->program;
  const myr_bound_state *state = &program->states[state_of(decision, node)->current];
  myr_result result = MYR_RUNNING;
  bool ticked = false;
  for (uint32_t i = state->first_transition; i < state->forced; i++) {
    const myr_bound_transition *transition = &program->transitions[i];
    if (transition->info.on != MYR_RUNNING && !ticked) {
      result = myr_node_tick(decision, state->child);
      ticked = true;
    }
    bool holds = (transition->info.on == MYR_RUNNING || transition->info.on == result) &&
                 myr_is_true(myr_evaluate(thinker, transition->guard));
    if (thinker->trace)
      myr_trace_add(thinker->trace,
                    (myr_trace_step){holds ? MYR_TRACE_FIRED : MYR_TRACE_PASSED, i, NULL, 0});
    if (holds) {
      myr_machine_enter_state(decision, transition->info.to);
      decision->report.transition = i;
      return MYR_RUNNING;
    }
  }
  if (!ticked)
    result = myr_node_tick(decision, state->child);
  if (!state->is_final || result == MYR_RUNNING)
    return MYR_RUNNING;
  if (state->machine == MYR_ROOT_NODE) /* nothing above it can take the result, so it goes again */
    myr_node_enter(decision, state->child);
  return result;
}
