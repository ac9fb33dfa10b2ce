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

  bool is_tied; /* it has made the running plan's choices so far */
} progress;

/* The steps still to do: those of one method, and then those of the methods round it. */
typedef struct agenda {
  const uint16_t *next, *end;
  const struct agenda *outer;
  uint32_t depth;
} agenda;

/* A compound on the way to the present step, and where to go on from if that way fails. */
typedef struct branch {
  progress at;
  agenda rest;
  uint32_t node;
  uint32_t method, end; /* those still to try */
  uint32_t tied_method; /* the one that keeps to the running plan */
  bool is_choice;
} branch;

typedef struct decomposer {
  const myr_planning *p;
  myr_plan_ref *plan;
  uint32_t used, allowance, tests;
  uint32_t last_chance; /* past this many choices, the running plan took every first method */
  uint32_t branch_count;
  bool is_over_budget, was_cut_short;
  assumption assumptions[MYR_MAX_PLAN_STEPS * MYR_MAX_PREDICTIONS];
  branch branches[MYR_MAX_HTN_DEPTH];
} decomposer;

uint32_t myr_network_search_size(void) {
  return sizeof(decomposer);
}

static float predict_operation(const decomposer *s, uint32_t assumed, uint32_t code);

static bool depends_on(const myr_instruction *code, uint32_t whole, uint32_t part) {
  for (uint32_t cheaper; whole != part && code[whole].op >= MYR_OP_ADD;) {
    myr_order_operands(code, whole, &cheaper, &whole);
    if (depends_on(code, cheaper, part))
      return true;
  }
  return whole == part;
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

static MYR_FORCE_INLINE const assumption *read_assumption(const decomposer *s, uint32_t assumed,
                                                          uint32_t code) {
  const myr_thinker *thinker = &s->p->d->thinker;
  const myr_instruction *in = &thinker->program->code[code];
  const assumption *found = in->is_predicted && assumed ? find_assumption(s, assumed, code) : NULL;
  if (found && thinker->trace && in->op == MYR_OP_FACT)
    myr_trace_add(thinker->trace, (myr_trace_step){MYR_TRACE_READ, MYR_NONE, true, found->value, 0,
                                                   0, thinker->program->facts[in->a].name});
  return found;
}

static MYR_FORCE_INLINE float predict(const decomposer *s, uint32_t assumed, uint32_t code) {
  const myr_thinker *thinker = &s->p->d->thinker;
  const assumption *found = read_assumption(s, assumed, code);
  if (found)
    return found->value;
  return !assumed || thinker->program->code[code].op < MYR_OP_ADD
             ? myr_operand(thinker, code)
             : predict_operation(s, assumed, code);
}

typedef struct prediction {
  const decomposer *s;
  uint32_t assumed;
} prediction;

static bool settle_predicted(const void *context, uint32_t code, float *value) {
  const prediction *p = context;
  if (myr_is_tall(&p->s->p->d->thinker.program->code[code]) &&
      !read_assumption(p->s, p->assumed, code))
    return false;
  *value = predict(p->s, p->assumed, code);
  return true;
}

static float predict_operation(const decomposer *s, uint32_t assumed, uint32_t code) {
  const myr_instruction *all = s->p->d->thinker.program->code, *in = &all[code];
  if (myr_is_tall(in))
    return myr_evaluate_tall(all, code, false, settle_predicted, &(prediction){s, assumed});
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

static void open_branch(decomposer *s, const progress *at, const agenda *rest, uint32_t node) {
  uint32_t count = myr_node_of(s->p->d, node)->info.end - node - 1, choice = at->choice_count;
  if (rest->depth == s->p->planner->max_depth || s->branch_count == MYR_MAX_HTN_DEPTH) {
    s->was_cut_short = true;
    return;
  }
  if (at->is_tied && choice >= s->last_chance)
    return;
  bool is_choice = count > 1 && choice < s->p->planner->choice_capacity;
  uint32_t held = at->is_tied && is_choice ? s->p->running->choices[choice] : count;
  branch *b = &s->branches[s->branch_count++];
  *b = (branch){*at, *rest, node, 0, myr_min_u32(count, held + 1), held, is_choice};
  b->at.choice_count += is_choice;
}

/* Takes the next method of the latest compound that has one left. False if none has. */
static bool take_method(decomposer *s, progress *at, agenda *rest) {
  for (; s->branch_count; s->branch_count--) {
    branch *b = &s->branches[s->branch_count - 1];
    for (uint32_t i = b->method; i < b->end; i++) {
      bool is_tied = b->at.is_tied && (!b->is_choice || i == b->tied_method);
      if ((is_tied && b->at.choice_count >= s->last_chance) ||
          !may_take(s, &b->at, b->node + 1 + i))
        continue;
      const myr_method_settings *method = myr_node_of(s->p->d, b->node + 1 + i)->settings;
      if (b->is_choice)
        s->plan->choices[b->at.choice_count - 1] = (uint8_t)i;
      b->method = i + 1;
      *at = b->at;
      at->is_tied = is_tied;
      *rest =
          (agenda){method->steps, method->steps + method->step_count, &b->rest, b->rest.depth + 1};
      return true;
    }
  }
  return false;
}

/* Goes on until it has a plan, or else meets a compound or a primitive that cannot be taken. */
static bool follow_agenda(decomposer *s, progress *at, agenda *rest) {
  for (;;) {
    while (rest->next == rest->end && rest->outer)
      *rest = *rest->outer;
    if (rest->next == rest->end)
      return !at->is_tied;
    uint32_t node = *rest->next++;
    if (myr_node_of(s->p->d, node)->kind == MYR_NODE_COMPOUND) {
      open_branch(s, at, rest, node);
      return false;
    }
    if (!add_primitive(s, at, node))
      return false;
  }
}

static bool decompose(decomposer *s, bool has_rival) {
  uint16_t start = (uint16_t)s->p->planner->start_node;
  progress at = {.is_tied = has_rival};
  agenda rest = {&start, &start + 1, NULL, 0};
  while (!follow_agenda(s, &at, &rest))
    if (!take_method(s, &at, &rest))
      return false;
  s->plan->length = at.length;
  s->plan->choice_count = at.choice_count;
  return true;
}

MYR_NEVER_INLINE myr_plan_outcome myr_plan_from_network(myr_planning *p, myr_plan_ref *plan) {
  const myr_bound_node *htn = myr_node_of(p->d, p->node);
  bool has_rival = p->running && p->running->choice_count != MYR_STALE_CHOICES;
  myr_plan_outcome otherwise = has_rival ? MYR_KEEP_PLAN : MYR_NO_PLAN;
  uint32_t last_chance = 0;
  for (uint32_t i = 0; has_rival && i < p->running->choice_count; i++)
    last_chance = p->running->choices[i] ? i + 1 : last_chance;
  if (has_rival && !last_chance)
    return MYR_KEEP_PLAN;
  if (myr_timer_runs(p->d, htn)) {
    myr_end_search(p, p->node, MYR_SEARCH_RESTING, 0, 0);
    return otherwise;
  }
  decomposer *s = myr_search_room(p->d->room); /* large, so only its head is set */
  memset(s, 0, offsetof(decomposer, assumptions));
  s->p = p;
  s->plan = plan;
  s->last_chance = last_chance;
  s->allowance = myr_search_allowance(p);
  bool is_found = decompose(s, has_rival);
  myr_search_end end = myr_end_search(p, p->node,
                                      is_found            ? MYR_SEARCH_FOUND
                                      : s->is_over_budget ? MYR_SEARCH_OVER_BUDGET
                                      : has_rival         ? MYR_SEARCH_NO_BETTER
                                      : s->was_cut_short  ? MYR_SEARCH_TOO_LONG
                                                          : MYR_SEARCH_IMPOSSIBLE,
                                      s->used, 0);
  if (end == MYR_SEARCH_OVER_BUDGET)
    myr_start_timer(p->d, htn);
  return is_found ? MYR_TAKE_NEW_PLAN : end == MYR_SEARCH_PUT_OFF ? MYR_KEEP_PLAN : otherwise;
}
