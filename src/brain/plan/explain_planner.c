/* Putting searches and plans into words. */
#include "brain/plan/planner.h"

static void add_search(myr_explanation *e, const myr_trace_step *step) {
  const char *name = myr_name_in(e, step->node);
  myr_text *text = &e->text;
  switch ((myr_search_end)step->index) {
  case MYR_SEARCH_FOUND:
    myr_text_add(text, "planned anew");
    if (e->program->nodes[step->node].kind == MYR_NODE_GOAL)
      myr_text_add(text, " at cost %g", (double)step->score);
    break;
  case MYR_SEARCH_IMPOSSIBLE: myr_text_add(text, "no plan for %s exists", name); break;
  case MYR_SEARCH_NO_BETTER: myr_text_add(text, "no better method applies"); break;
  case MYR_SEARCH_TOO_LONG:
    myr_text_add(text, "no plan for %s fits the limits on steps and depth", name);
    break;
  case MYR_SEARCH_OVER_BUDGET:
    myr_text_add(text, "the search for %s ran out of its budget of %g nodes, and will be retried",
                 name, (double)step->value);
    break;
  case MYR_SEARCH_PUT_OFF:
    myr_text_add(text,
                 "the search for %s goes on at the next decision, as this one's budget is used up",
                 name);
    break;
  default: myr_text_add(text, "the last search for %s failed, and will be retried", name);
  }
}

static void add_plan(myr_explanation *e, const myr_trace_step *step) {
  const myr_bound_node *node = &e->program->nodes[step->node];
  myr_text_add(&e->text, "the plan for %s is",
               myr_name_in(e, node->kind == MYR_NODE_HTN ? node->planner->start_node : step->node));
  const myr_trace_step *end = e->trace->steps + e->trace->count;
  for (const myr_trace_step *next = step + 1; next < end && next->kind == MYR_TRACE_STEP; next++)
    myr_text_add(&e->text, "%s %s", next == step + 1 ? "" : ",", myr_name_in(e, next->node));
}

bool myr_explain_planning(myr_explanation *e, const myr_trace_step *step) {
  if (step->kind == MYR_TRACE_SEARCHED)
    add_search(e, step);
  else if (step->kind == MYR_TRACE_PLAN)
    add_plan(e, step);
  return step->kind == MYR_TRACE_SEARCHED || step->kind == MYR_TRACE_PLAN;
}
