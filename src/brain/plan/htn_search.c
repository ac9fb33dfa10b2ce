/* The `htn` node's search: depth first, in the order written, with predictions laid over the facts.
 * A running plan gives way only to one that takes an earlier method (Humphreys, "Exploring HTN
 * Planners through Example", Game AI Pro, 2013). */
#include "brain/plan/planner.h"

enum { TRACED_TESTS = 12 }; /* of one search, so that they do not crowd all else out of a trace */

typedef struct assumption {
  uint32_t subject;
  float value;
} assumption;

/* All that backtracking puts back. */
typedef struct progress {
  uint32_t length, choice_count, assumed;
  uint32_t compounds;
  bool is_tied; /* it has made the running plan's choices so far */
} progress;

typedef struct decomposer {
  const myr_planning *p;
  myr_plan_ref *plan;
  uint32_t used, allowance, tests;
  uint32_t last_chance; /* past this many choices, the running plan took every first method */
  bool is_over_budget, was_cut_short;
  assumption assumptions[MYR_MAX_PLAN_STEPS * MYR_MAX_PREDICTIONS];
} decomposer;

/* The steps still to do: those of one method, and then those of the methods round it. */
typedef struct agenda {
  const uint16_t *next, *end;
  const struct agenda *outer;
  uint32_t depth;
} agenda;

static float predict_operation(const decomposer *s, uint32_t assumed, const myr_instruction *in);

static bool depends_on(const myr_instruction *code, uint32_t whole, uint32_t part) {
  return whole == part || (code[whole].op >= MYR_OP_ADD && (depends_on(code, code[whole].a, part) ||
                                                            depends_on(code, code[whole].b, part)));
}

/* The latest prediction, or NULL. That of a condition lapses once something in it is set. */
static const assumption *find_assumption(const decomposer *s, uint32_t assumed, uint32_t code) {
  const myr_instruction *all = s->p->d->thinker.program->code;
  for (uint32_t i = assumed; i--;) {
    const assumption *a = &s->assumptions[i];
    if (a->subject == code || (all[code].op >= MYR_OP_ADD && depends_on(all, code, a->subject)))
      return a->subject == code ? a : NULL;
  }
  return NULL;
}

static MYR_FORCE_INLINE float predict(const decomposer *s, uint32_t assumed, uint32_t code) {
  const myr_thinker *thinker = &s->p->d->thinker;
  const myr_instruction *in = &thinker->program->code[code];
  const assumption *found = in->is_predicted && assumed ? find_assumption(s, assumed, code) : NULL;
  if (found && thinker->trace && in->op == MYR_OP_FACT)
    myr_trace_add(thinker->trace, (myr_trace_step){MYR_TRACE_READ, MYR_NONE, true, found->value, 0,
                                                   0, thinker->program->facts[in->a].name});
  if (found)
    return found->value;
  return !assumed || in->op < MYR_OP_ADD ? myr_operand(thinker, code)
                                         : predict_operation(s, assumed, in);
}

static float predict_operation(const decomposer *s, uint32_t assumed, const myr_instruction *in) {
  float left = predict(s, assumed, in->a);
  return myr_apply(in->op, left, predict(s, assumed, in->b));
}

/* Spends a node on a method or a primitive, and tests its `when`. */
static bool may_take(decomposer *s, const progress *at, uint32_t node) {
  myr_decision *d = s->p->d;
  const myr_bound_node *bound = myr_node_of(d, node);
  s->is_over_budget |= s->used == s->allowance;
  if (s->is_over_budget)
    return false;
  s->used++;
  if (!bound->info.when)
    return true;
  myr_trace *trace = d->trace && s->tests++ < TRACED_TESTS ? d->trace : NULL;
  d->thinker.trace = trace;
  bool holds = myr_is_true(predict(s, at->assumed, bound->when));
  d->thinker.trace = NULL;
  if (trace)
    myr_trace_add(
        trace, (myr_trace_step){.kind = MYR_TRACE_TESTED, .node = node, .value = myr_truth(holds)});
  return holds;
}

/* Every prediction is made from the facts as they were before the primitive. */
static bool add_primitive(decomposer *s, progress *at, uint32_t node) {
  const myr_bound_node *primitive = myr_node_of(s->p->d, node);
  const myr_step_settings *settings = primitive->settings;
  const myr_prediction *sets = settings->predictions;
  if (myr_is_excluded(s->p, primitive->step) || !may_take(s, at, node))
    return false;
  if (at->length == s->p->planner->max_steps) {
    s->was_cut_short = true;
    return false;
  }
  s->plan->steps[at->length++] = (uint16_t)node;
  for (uint32_t i = 0; i < settings->prediction_count; i++)
    s->assumptions[at->assumed + i] =
        (assumption){sets[i].subject, predict(s, at->assumed, sets[i].value)};
  at->assumed += settings->prediction_count;
  return true;
}

static bool decompose(decomposer *s, progress at, const agenda *first);

static bool try_methods(decomposer *s, progress at, const agenda *rest, uint32_t node) {
  const myr_bound_node *compound = myr_node_of(s->p->d, node);
  uint32_t count = compound->info.end - node - 1, choice = at.choice_count;
  bool is_choice = count > 1 && choice < s->p->planner->choice_capacity, was_tied = at.is_tied;
  if (rest->depth == s->p->planner->max_depth || at.compounds++ == MYR_MAX_HTN_DEPTH) {
    s->was_cut_short = true;
    return false;
  }
  if (was_tied && choice >= s->last_chance)
    return false;
  uint32_t held = was_tied && is_choice ? s->p->running->choices[choice] : count;
  at.choice_count += is_choice;
  for (uint32_t i = 0; i < count && i <= held; i++) {
    const myr_method_settings *method = compound[1 + i].settings;
    const uint16_t *steps = method->steps;
    at.is_tied = was_tied && (!is_choice || i == held);
    if ((at.is_tied && at.choice_count >= s->last_chance) || !may_take(s, &at, node + 1 + i))
      continue;
    if (is_choice)
      s->plan->choices[choice] = (uint8_t)i;
    if (decompose(s, at, &(agenda){steps, steps + method->step_count, rest, rest->depth + 1}))
      return true;
  }
  return false;
}

static bool decompose(decomposer *s, progress at, const agenda *first) {
  agenda rest = {first->next, first->end, first->outer, first->depth};
  for (;;) {
    while (rest.next == rest.end && rest.outer)
      rest = *rest.outer;
    if (rest.next == rest.end)
      break;
    uint32_t node = *rest.next++;
    if (myr_node_of(s->p->d, node)->kind == MYR_NODE_COMPOUND)
      return try_methods(s, at, &rest, node);
    if (!add_primitive(s, &at, node))
      return false;
  }
  s->plan->length = at.length;
  s->plan->choice_count = at.choice_count;
  return !at.is_tied;
}

myr_plan_outcome myr_plan_from_network(myr_planning *p, myr_plan_ref *plan) {
  const myr_bound_node *htn = myr_node_of(p->d, p->node);
  bool has_rival = p->running && p->running->choice_count != MYR_STALE_CHOICES;
  myr_plan_outcome otherwise = has_rival ? MYR_KEEP_PLAN : MYR_NO_PLAN;
  decomposer s; /* large, so only its head is set */
  memset(&s, 0, offsetof(decomposer, assumptions));
  for (uint32_t i = 0; has_rival && i < p->running->choice_count; i++)
    s.last_chance = p->running->choices[i] ? i + 1 : s.last_chance;
  if (has_rival && !s.last_chance)
    return MYR_KEEP_PLAN;
  if (myr_timer_runs(p->d, htn)) {
    myr_end_search(p, p->node, MYR_SEARCH_RESTING, 0, 0);
    return otherwise;
  }
  s.p = p;
  s.plan = plan;
  s.allowance = myr_search_allowance(p);
  uint16_t start = (uint16_t)p->planner->start_node;
  bool is_found =
      decompose(&s, (progress){.is_tied = has_rival}, &(agenda){&start, &start + 1, NULL, 0});
  myr_search_end end = myr_end_search(p, p->node,
                                      is_found           ? MYR_SEARCH_FOUND
                                      : s.is_over_budget ? MYR_SEARCH_OVER_BUDGET
                                      : has_rival        ? MYR_SEARCH_NO_BETTER
                                      : s.was_cut_short  ? MYR_SEARCH_TOO_LONG
                                                         : MYR_SEARCH_IMPOSSIBLE,
                                      s.used, 0);
  if (end == MYR_SEARCH_OVER_BUDGET)
    myr_start_timer(p->d, htn);
  return is_found ? MYR_TAKE_NEW_PLAN : end == MYR_SEARCH_PUT_OFF ? MYR_KEEP_PLAN : otherwise;
}
