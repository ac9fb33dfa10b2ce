/* Which steps of a decision made it a change. A trace has all that was tried, so the mind is
 * compared with what it was before: each node that it has newly entered was chosen for some reason.
 */
#include "base/text.h"
#include "inspect/inspector.h"

#include <string.h>

typedef struct change {
  const myr_program *program;
  const myr_trace *trace;
  const myr_mind *before, *after;
} change;

static bool was_in(const change *c, uint32_t node) {
  return c->before && myr_has_decided(c->before) && myr_is_within(c->program, c->before, node);
}

/* The sibling that was left for this node, or MYR_NONE. */
static uint32_t left_for(const change *c, uint32_t node) {
  MYR_EACH_CHILD(sibling, c->program, c->program->nodes[node].info.parent)
  if (was_in(c, sibling) && !myr_is_within(c->program, c->after, sibling))
    return sibling;
  return MYR_NONE;
}

/* Its best score, or else a test of its own that held. */
static const myr_trace_step *find_merit(const change *c, uint32_t node) {
  const myr_trace_step *test = NULL;
  for (const myr_trace_step *s = c->trace->steps; s < c->trace->steps + c->trace->count; s++) {
    if (s->node == node && s->kind == MYR_TRACE_LEADING)
      return s;
    if (s->node == node && s->kind == MYR_TRACE_TESTED && s->value != 0)
      test = s;
  }
  return test;
}

/* The last thing to end or to fail among the nodes from `first` up to `end`. */
static const myr_trace_step *find_ending(const change *c, uint32_t first, uint32_t end,
                                         bool only_tests) {
  for (uint32_t i = c->trace->count; i--;) {
    const myr_trace_step *s = &c->trace->steps[i];
    if (s->node < first || s->node >= end)
      continue;
    bool has_ended =
        s->kind == MYR_TRACE_NOTE || (s->kind == MYR_TRACE_RAN && s->index != MYR_RUNNING &&
                                      c->program->nodes[s->node].is_recorded);
    if (s->kind == MYR_TRACE_TESTED ? s->value == 0 : has_ended && !only_tests)
      return s;
  }
  return NULL;
}

/* Why an earlier sibling, which has the first claim, did not keep it. A method can also be ruled
 * out by the test of a step, which lies elsewhere in the network. */
static const myr_trace_step *find_fallback(const change *c, uint32_t node) {
  const myr_bound_node *nodes = c->program->nodes;
  uint32_t parent = nodes[node].info.parent, left = left_for(c, node);
  if (nodes[node].kind != MYR_NODE_METHOD)
    return left < node ? find_ending(c, left, nodes[left].info.end, false) : NULL;
  if (left == MYR_NONE)
    return find_merit(c, node) ? NULL : find_ending(c, parent, node, true);
  if (left > node)
    return NULL;
  uint32_t htn = nodes[parent].info.parent;
  const myr_trace_step *own = find_ending(c, left, nodes[left].info.end, true);
  return own ? own : find_ending(c, htn, nodes[htn].info.end, true);
}

/* The start of the step's clause, in the very words that the whole trace gives it. */
static void add_cause(const change *c, const myr_trace_step *step, myr_history_entry *entry) {
  if (!step || entry->cause_count == MYR_CAUSES)
    return;
  char words[sizeof *entry->causes];
  if (step->kind == MYR_TRACE_LEADING && step->index != MYR_NONE) {
    myr_text text = myr_text_make(words, sizeof words);
    myr_text_add(&text, ": %s for target %u ", c->program->nodes[step->node].info.name,
                 step->index + 1);
  } else {
    myr_trace alone = {.decisions = 1, .fired = MYR_NONE, .started = MYR_NONE, .count = 1};
    alone.steps[0] = *step;
    myr_trace_describe(c->program, &alone, words, sizeof words);
  }
  const char *clause = strstr(words, ": ");
  if (!clause)
    return;
  size_t length = strlen(clause += 2);
  if (clause + length == words + sizeof words - 1) /* it may be cut inside a character */
    while (length && myr_is_utf8_tail(clause[--length]))
      ;
  char *cause = entry->causes[entry->cause_count++];
  memcpy(cause, clause, length);
  cause[length] = 0;
}

void myr_find_causes(const myr_program *program, const myr_trace *trace, const myr_mind *before,
                     const myr_mind *after, myr_history_entry *entry) {
  change c = {program, trace, before, after};
  for (uint32_t node = 1; node < program->node_count && entry->cause_count < MYR_CAUSES; node++) {
    const myr_bound_node *own = &program->nodes[node], *parent = &program->nodes[own->info.parent];
    bool is_scored = own->kind == MYR_NODE_OPTION || own->kind == MYR_NODE_GOAL;
    /* A plan's steps are chosen by its goal or its methods, and states by transitions. */
    if ((parent->planner && !is_scored && own->kind != MYR_NODE_METHOD) ||
        !myr_is_within(program, after, node) || was_in(&c, node))
      continue;
    if (!is_scored && parent->kind != MYR_NODE_MACHINE)
      add_cause(&c, find_fallback(&c, node), entry);
    add_cause(&c, find_merit(&c, node), entry);
  }
}
