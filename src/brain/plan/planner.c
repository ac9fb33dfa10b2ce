/* Following a plan, and changing it for another. A new plan is tried before the old is given up,
 * so a step that both have, or that outlives a new plan's failure, is never restarted. */
#include "brain/plan/planner.h"

static uint32_t whole_budget_of(const myr_planner *planner) {
  return planner->max_nodes << planner->goes_on;
}

bool myr_had_whole_budget(const myr_planning *p, uint32_t nodes) {
  const myr_plan_budget *budget = p->d->plan_budget;
  return nodes == whole_budget_of(p->planner) || (nodes && budget && nodes == budget->cap);
}

bool myr_may_share_search(const myr_planning *p) {
  const myr_decision *d = p->d;
  return d->cohort && d->plan_budget->cap == MYR_UNLIMITED && !myr_cohort_is_broken(d->cohort);
}

uint32_t myr_search_allowance(const myr_planning *p) {
  const myr_plan_budget *budget = p->d->plan_budget;
  uint32_t most = myr_min_u32(whole_budget_of(p->planner),
                              p->planner->max_nodes * MYR_SEARCHES_A_TURN - p->used);
  if (!budget || budget->cap == MYR_UNLIMITED)
    return most;
  return myr_min_u32(most, budget->cap - myr_min_u32(budget->used, budget->cap));
}

myr_search_end myr_end_search(myr_planning *p, uint32_t node, myr_search_end end, uint32_t nodes,
                              float cost) {
  myr_plan_budget *budget = p->d->plan_budget;
  end = end == MYR_SEARCH_OVER_BUDGET && !myr_had_whole_budget(p, nodes) ? MYR_SEARCH_PUT_OFF : end;
  p->used += nodes;
  if (budget) {
    budget->used += myr_min_u32(nodes, UINT32_MAX - budget->used);
    budget->waits += end == MYR_SEARCH_PUT_OFF;
    budget->misses += end == MYR_SEARCH_OVER_BUDGET;
  }
  if (p->d->trace)
    myr_trace_add(p->d->trace, (myr_trace_step){.kind = MYR_TRACE_SEARCHED,
                                                .node = node,
                                                .index = end,
                                                .value = (float)nodes,
                                                .score = cost});
  return end;
}

static bool applies(const myr_planning *p, uint32_t step) {
  const myr_planner *planner = p->planner;
  if (!planner->needs)
    return myr_test(p->d, step);
  bool holds =
      myr_literals_hold(p, planner->needs + (size_t)myr_node_of(p->d, step)->step * planner->words);
  if (!holds)
    myr_note(p->d, step, "lacks what it needs");
  return holds;
}

static void exclude_step(myr_planning *p, uint32_t step) {
  myr_add_member(p->excluded, myr_node_of(p->d, step)->step);
}

static MYR_FORCE_INLINE myr_result run_step(myr_planning *p, uint32_t step, myr_mode mode) {
  const myr_bound_node *node = myr_node_of(p->d, step);
  myr_result result = myr_run(p->d, step, mode);
  if (result == MYR_FAILED && node->timer)
    myr_start_timer(p->d, node);
  if (result == MYR_FAILED && (mode != MYR_RESUME || myr_timer_runs(p->d, node)))
    exclude_step(p, step);
  return result;
}

/* Enters the steps from `at` on, until one runs. Gives MYR_FAILED where the plan breaks. The search
 * has just checked the first step of a new plan. */
static MYR_NEVER_INLINE myr_result enter_steps(myr_planning *p, myr_plan_ref *plan,
                                               const myr_held_step *held, myr_mode mode) {
  for (; plan->at < plan->length; plan->at++) {
    uint32_t step = plan->steps[plan->at];
    if (held && step == held->node) {
      myr_copy_assignments(myr_node_of(p->d, p->node), p->d->assignments, held->assignments);
      return MYR_RUNNING;
    }
    if (plan->at && !(myr_may_loop(p->d) && applies(p, step)))
      return MYR_FAILED;
    myr_result result = run_step(p, step, mode);
    if (result != MYR_SUCCEEDED)
      return result;
  }
  return MYR_SUCCEEDED;
}

/* A step that has finished counts, even if finishing used up what it needed. */
static MYR_FORCE_INLINE myr_result resume(myr_planning *p, myr_plan_ref *plan) {
  uint32_t step = plan->steps[plan->at];
  myr_result result = run_step(p, step, MYR_RESUME);
  if (result == MYR_SUCCEEDED) {
    plan->at++;
    return enter_steps(p, plan, NULL, MYR_ENTER);
  }
  return result == MYR_RUNNING && applies(p, step) ? MYR_RUNNING : MYR_FAILED;
}

static myr_plan_ref stored_plan(const myr_planning *p) {
  myr_plan_state *own = myr_own_bytes(p->d, myr_node_of(p->d, p->node));
  uint16_t *steps = (uint16_t *)(own + 1);
  myr_recall(p->d, own, sizeof *own + own->length * sizeof *steps);
  if (own->choice_count != MYR_STALE_CHOICES)
    myr_recall(p->d, steps + p->planner->max_steps, own->choice_count);
  return (myr_plan_ref){own->goal,         own->length, own->at,
                        own->choice_count, steps,       (uint8_t *)(steps + p->planner->max_steps)};
}

/* With no plan, it waits to plan at the next decision. */
static MYR_NEVER_INLINE myr_result store_plan(const myr_planning *p, const myr_plan_ref *plan) {
  myr_plan_state *own = myr_own_bytes(p->d, myr_node_of(p->d, p->node));
  uint16_t *steps = (uint16_t *)(own + 1);
  *own = plan ? (myr_plan_state){(uint16_t)plan->goal, (uint8_t)plan->length, (uint8_t)plan->at,
                                 (uint16_t)plan->choice_count}
              : (myr_plan_state){0};
  myr_wrote(p->d, own, sizeof *own);
  if (plan && plan->steps != steps) {
    memcpy(steps, plan->steps, plan->length * sizeof *steps);
    myr_wrote(p->d, steps, plan->length * sizeof *steps);
    if (plan->choice_count) {
      memcpy(steps + p->planner->max_steps, plan->choices, plan->choice_count);
      myr_wrote(p->d, steps + p->planner->max_steps, plan->choice_count);
    }
  }
  myr_trace *trace = plan ? p->d->trace : NULL;
  if (trace)
    myr_trace_add(
        trace, (myr_trace_step){.kind = MYR_TRACE_PLAN, .node = own->goal ? own->goal : p->node});
  for (uint32_t i = own->at; trace && i < own->length; i++)
    myr_trace_add(trace, (myr_trace_step){.kind = MYR_TRACE_STEP, .node = steps[i]});
  return MYR_RUNNING;
}

static MYR_FORCE_INLINE myr_result replan(myr_planner_turn *turn, myr_mode mode) {
  myr_planning *p = &turn->planning;
  myr_plan_ref *plan = &turn->found;
  bool is_htn = myr_node_of(p->d, p->node)->kind == MYR_NODE_HTN;
  for (uint32_t i = 0; p->planner->has_timed_steps && i < p->planner->step_count; i++)
    if (myr_timer_runs(p->d, myr_node_of(p->d, p->planner->steps[i]))) {
      exclude_step(p, p->planner->steps[i]);
      myr_note(p->d, p->planner->steps[i], "is left out, as it failed lately");
    }
  for (p->is_first_search = true; p->is_first_search || myr_may_loop(p->d);
       p->is_first_search = false) {
    *plan = (myr_plan_ref){.steps = turn->steps, .choices = turn->choices};
    myr_plan_outcome outcome = is_htn ? myr_plan_from_network(p, plan) : myr_plan_for_goal(p, plan);
    if (outcome == MYR_KEEP_PLAN)
      break;
    if (outcome != MYR_TAKE_NEW_PLAN)
      return outcome == MYR_NO_PLAN ? MYR_FAILED : MYR_SUCCEEDED;
    myr_result result = enter_steps(p, plan, &turn->held, mode);
    if (result == MYR_RUNNING)
      return store_plan(p, plan);
    if (result == MYR_SUCCEEDED && is_htn)
      return MYR_SUCCEEDED;
    /* No fact changes within a decision, so this plan would only break, or miss its goal, again. */
    exclude_step(p, plan->steps[plan->at - (result == MYR_SUCCEEDED)]);
  }
  if (p->running)
    myr_copy_assignments(myr_node_of(p->d, p->node), p->d->assignments, turn->held.assignments);
  return store_plan(p, p->running);
}

/* Gives the stored plan its turn. True if that has finished the node's work. */
static MYR_FORCE_INLINE bool follow_plan(myr_planner_turn *turn, const myr_bound_node *bound) {
  myr_planning *p = &turn->planning;
  myr_decision *d = p->d;
  turn->stored = stored_plan(p);
  p->goal = turn->stored.goal;
  if (p->goal && myr_literals_hold(p, p->planner->wants + (size_t)myr_node_of(d, p->goal)->place *
                                                              p->planner->words)) {
    myr_note(d, p->goal, "is met");
    return true;
  }
  myr_result result = resume(p, &turn->stored);
  if (result == MYR_SUCCEEDED && !p->goal)
    return true;
  if (result == MYR_SUCCEEDED)
    myr_note(d, p->goal, "is not met, though its plan is done");
  if (result == MYR_RUNNING) {
    p->running = &turn->stored;
    turn->held.node = turn->stored.steps[turn->stored.at];
    myr_copy_assignments(bound, turn->held.assignments, d->assignments);
  }
  myr_abandon(d, bound);
  return false;
}

myr_result myr_run_planner(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *bound = myr_node_of(d, node);
  myr_planner_turn *turn = myr_turn_of(d, bound);
  turn->planning = (myr_planning){
      .d = d, .node = node, .planner = bound->planner, .is_resumed = mode == MYR_RESUME};
  turn->held.node = 0;
  const myr_plan_state *own = myr_own_bytes(d, bound);
  bool has_plan = mode == MYR_RESUME && MYR_RECALL(d, own->length);
  return has_plan && follow_plan(turn, bound) ? MYR_SUCCEEDED : replan(turn, myr_afresh(mode));
}

bool myr_planner_runs_child(const myr_program *program, const void *own, uint32_t child) {
  const myr_plan_state *plan = own;
  const myr_planner *planner = program->nodes[program->nodes[child].info.parent].planner;
  return plan->length && plan->at < planner->max_steps &&
         (plan->goal == child || ((const uint16_t *)(plan + 1))[plan->at] == child);
}
