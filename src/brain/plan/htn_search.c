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
  uint32_t used, allowance, tests, max_steps, max_depth;
  const uint8_t *cursor; /* NULL once it has left the way that this shows */
  uint32_t cursor_at;    /* bits */
  uint32_t last_chance;  /* past this many choices, the running plan took every first method */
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

static bool has_predicted_part(const myr_instruction *code, uint32_t whole) {
  for (uint32_t cheaper; !code[whole].is_predicted && code[whole].op >= MYR_OP_ADD;) {
    myr_order_operands(code, whole, &cheaper, &whole);
    if (has_predicted_part(code, cheaper))
      return true;
  }
  return code[whole].is_predicted;
}

/* A cohort is split by truth where that is enough, since numbers seldom agree. */
static MYR_NEVER_INLINE float predict_for_cohort(const decomposer *s, uint32_t assumed,
                                                 uint32_t code) {
  const myr_decision *d = s->p->d;
  const myr_instruction *all = d->thinker.program->code;
  if (all[code].op >= MYR_OP_ADD && assumed && has_predicted_part(all, code))
    return predict_operation(s, assumed, code);
  if (all[code].op >= MYR_OP_LESS)
    return myr_truth(myr_is_so(d, code));
  myr_cohort_ask_value(d, code);
  return myr_operand(&d->thinker, code);
}

static MYR_FORCE_INLINE float predict(const decomposer *s, uint32_t assumed, uint32_t code) {
  const myr_thinker *thinker = &s->p->d->thinker;
  const assumption *found = read_assumption(s, assumed, code);
  if (found)
    return found->value;
  if (s->p->d->cohort)
    return predict_for_cohort(s, assumed, code);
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
  if (s->used == s->allowance) {
    s->is_over_budget = true;
    return false;
  }
  s->used++;
  if (!bound->info.when)
    return true;
  if (d->cohort && !(at->assumed && has_predicted_part(d->thinker.program->code, bound->when)))
    return myr_is_so(d, bound->when);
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
  if (at->length == s->max_steps) {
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

static uint32_t count_methods(const decomposer *s, uint32_t node) {
  return myr_node_of(s->p->d, node)->info.end - node - 1;
}

static MYR_NEVER_INLINE uint32_t read_cursor(decomposer *s, uint32_t count) {
  uint32_t method = 0;
  for (uint32_t bit = 0; bit < myr_bits_to_choose(count); bit++, s->cursor_at++)
    method |= ((uint32_t)s->cursor[s->cursor_at / 8] >> s->cursor_at % 8 & 1U) << bit;
  return method;
}

/* False if there is no way through it. */
static bool open_branch(decomposer *s, const progress *at, const agenda *rest, uint32_t node) {
  uint32_t count = count_methods(s, node), choice = at->choice_count;
  if (rest->depth == s->max_depth || s->branch_count == MYR_MAX_HTN_DEPTH) {
    s->was_cut_short = true;
    return false;
  }
  if (at->is_tied && choice >= s->last_chance)
    return false;
  bool is_choice = count > 1 && choice < s->p->planner->choice_capacity;
  uint32_t held = at->is_tied && is_choice ? s->p->running->choices[choice] : count;
  branch *b = &s->branches[s->branch_count++];
  uint32_t first = s->cursor ? read_cursor(s, count) : 0;
  *b = (branch){*at, *rest, node, first, myr_min_u32(count, held + 1), held, is_choice};
  b->at.choice_count += is_choice;
  return true;
}

/* Takes the next method of the latest compound that has one left. False if none has, or the nodes
 * run out. */
static bool take_method(decomposer *s, progress *at, agenda *rest) {
  for (; s->branch_count; s->branch_count--, s->cursor = NULL) {
    branch *b = &s->branches[s->branch_count - 1];
    for (uint32_t i = b->method; i < b->end; i++, s->cursor = NULL) {
      bool is_tied = b->at.is_tied && (!b->is_choice || i == b->tied_method);
      if (is_tied && b->at.choice_count >= s->last_chance)
        continue;
      b->method = i + 1;

      if (!may_take(s, &b->at, b->node + 1 + i)) {
        if (s->is_over_budget)
          return false;
        continue;
      }
      const myr_method_settings *method = myr_node_of(s->p->d, b->node + 1 + i)->settings;
      if (b->is_choice)
        s->plan->choices[b->at.choice_count - 1] = (uint8_t)i;
      *at = b->at;
      at->is_tied = is_tied;
      *rest =
          (agenda){method->steps, method->steps + method->step_count, &b->rest, b->rest.depth + 1};
      return true;
    }
  }
  return false;
}

typedef enum halt { AT_PLAN, AT_COMPOUND, AT_DEAD_END } halt;

static halt follow_agenda(decomposer *s, progress *at, agenda *rest) {
  for (;;) {
    while (rest->next == rest->end && rest->outer)
      *rest = *rest->outer;
    if (rest->next == rest->end)
      return at->is_tied ? AT_DEAD_END : AT_PLAN;
    uint32_t node = *rest->next++;
    if (myr_node_of(s->p->d, node)->kind == MYR_NODE_COMPOUND)
      return open_branch(s, at, rest, node) ? AT_COMPOUND : AT_DEAD_END;
    if (!add_primitive(s, at, node))
      return AT_DEAD_END;
  }
}

static MYR_NEVER_INLINE void write_cursor(const decomposer *s, uint8_t *cursor) {
  memset(cursor, 0, s->p->planner->cursor_size);
  for (uint32_t i = 0, at = 0; i < s->branch_count; i++) {
    const branch *b = &s->branches[i];
    for (uint32_t bit = 0; bit < myr_bits_to_choose(count_methods(s, b->node)); bit++, at++)
      cursor[at / 8] |= (uint8_t)(((b->method - 1) >> bit & 1) << at % 8);
  }
}

static bool decompose(decomposer *s) {
  uint16_t start = (uint16_t)s->p->planner->start_node;
  progress at = {.is_tied = s->last_chance != 0};
  agenda rest = {&start, &start + 1, NULL, 0};
  for (halt reached; (reached = follow_agenda(s, &at, &rest)) != AT_PLAN;) {
    if (reached == AT_DEAD_END && s->is_over_budget)
      return false;
    if (reached == AT_DEAD_END)
      s->cursor = NULL;
    if (!take_method(s, &at, &rest))
      return false;
  }
  s->plan->length = at.length;
  s->plan->choice_count = at.choice_count;
  return true;
}

void myr_decompose(const myr_planning *p, myr_stretch *stretch, myr_plan_ref *plan) {
  decomposer *s = myr_search_room(p->d->room); /* large, so only its head is set */
  memset(s, 0, offsetof(decomposer, assumptions));
  s->p = p;
  s->plan = plan;
  s->max_steps = stretch->max_steps;
  s->max_depth = stretch->max_depth;
  s->last_chance = stretch->last_chance;
  s->allowance = stretch->allowance;
  s->cursor = stretch->from;
  stretch->is_found = decompose(s);
  stretch->is_unfinished = s->is_over_budget;
  stretch->was_cut_short = s->was_cut_short;
  stretch->used = s->used;
  if (stretch->stop && !s->cursor && (s->is_over_budget || stretch->from))
    write_cursor(s, stretch->stop);
}
