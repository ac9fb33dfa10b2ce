/* Putting a trace into words. */
#include "brain/nodes/node.h"

#include <string.h>

static void begin_clause(myr_explanation *e) {
  myr_text_add(&e->text, "%s", e->clauses++ ? "; " : ": ");
}

/* The values that were read for step `last`. */
static void add_reads(myr_explanation *e, uint32_t last) {
  const myr_trace_step *steps = e->trace->steps;
  uint32_t first = last;
  while (first > 0 && steps[first - 1].kind == MYR_TRACE_READ)
    first--;
  for (uint32_t i = first; i < last; i++)
    myr_text_add(&e->text, "%s%s = %g%s%s", i == first ? " (" : ", ", steps[i].text,
                 (double)steps[i].value, steps[i].index ? " by then" : "",
                 i + 1 == last ? ")" : "");
}

static void add_transition_test(myr_explanation *e, uint32_t step) {
  const myr_transition_info *info = &e->program->transitions[e->trace->steps[step].index].info;
  if (info->on != MYR_RUNNING)
    myr_text_add(&e->text, "the task %s%s", info->on == MYR_FAILED ? "failed" : "succeeded",
                 info->when ? " and " : "");
  myr_result result = (myr_result)e->trace->steps[step].value;
  if (info->when)
    myr_text_add(&e->text, info->on != MYR_RUNNING && strstr(info->when, "||") ? "(%s)" : "%s",
                 info->when);
  else if (info->on == MYR_RUNNING)
    myr_text_add(&e->text, "it was drawn");
  static const char *const results[] = {"is still running", "succeeded", "failed"};
  if (info->on != MYR_RUNNING && result != info->on && result < MYR_COUNT_OF(results))
    myr_text_add(&e->text, " (it %s)", results[result]);
  add_reads(e, step);
}

/* A test belongs to the nearest node that its author named, short of the root. */
static void add_test(myr_explanation *e, uint32_t step) {
  const myr_bound_node *nodes = e->program->nodes, *node = &nodes[e->trace->steps[step].node];
  const myr_bound_node *branch = node;
  while (!myr_has_own_name(&branch->info) && branch->info.parent != MYR_NONE)
    branch = &nodes[branch->info.parent];
  if (myr_has_own_name(&branch->info) && (branch == node || branch != nodes))
    myr_text_add(&e->text, "for %s, ", branch->info.name);
  myr_text_add(&e->text, "%s is %s", node->info.when,
               e->trace->steps[step].value != 0 ? "true" : "false");
  add_reads(e, step);
}

static void add_score(myr_explanation *e, uint32_t step) {
  const myr_trace_step *leader = &e->trace->steps[step], *end = e->trace->steps + e->trace->count;
  myr_text_add(&e->text, "%s", myr_name_in(e, leader->node));
  if (leader->index != MYR_NONE)
    myr_text_add(&e->text, " for target %u", leader->index + 1);
  if (leader->index != MYR_NONE && e->namer.add_name)
    e->namer.add_name(e->namer.context, (uint32_t)leader->position << 16 | (uint32_t)leader->value,
                      &e->text);
  myr_text_add(&e->text, " scores %.3g", (double)leader->score);
  if (leader->text)
    myr_text_add(&e->text, ", as %s", leader->text);
  const myr_trace_step *part = leader + 1;
  for (; part < end && part->kind == MYR_TRACE_CONSIDERED; part++)
    myr_text_add(&e->text, "%s%s = %g gives %.3g", part == leader + 1 ? " (" : ", ", part->text,
                 (double)part->value, (double)part->score);
  myr_text_add(&e->text, "%s", part == leader + 1 ? "" : ")");
}

/* A machine's transitions tell of its task's result themselves. */
static bool is_worth_telling(const myr_explanation *e, const myr_trace_step *step) {
  for (const myr_trace_step *old = e->trace->steps; step->kind == MYR_TRACE_TESTED && old < step;
       old++)
    if (old->kind == step->kind && old->node == step->node && old->value == step->value)
      return false;
  if (step->kind == MYR_TRACE_RAN)
    return step->index != MYR_RUNNING && e->program->nodes[step->node].is_recorded;
  return step->kind == MYR_TRACE_TESTED || step->kind == MYR_TRACE_NOTE ||
         step->kind == MYR_TRACE_LEADING || step->kind == MYR_TRACE_SEARCHED ||
         step->kind == MYR_TRACE_PLAN;
}

static void add_common_wording(myr_explanation *e, uint32_t index) {
  const myr_trace_step *step = &e->trace->steps[index];
  const char *result = step->index == MYR_FAILED ? "failed" : "succeeded";
  if (step->kind == MYR_TRACE_TESTED)
    add_test(e, index);
  else if (step->kind == MYR_TRACE_LEADING)
    add_score(e, index);
  else
    myr_text_add(&e->text, "%s %s", myr_name_in(e, step->node),
                 step->kind == MYR_TRACE_NOTE ? step->text : result);
}

static void add_clauses(myr_explanation *e) {
  if (e->trace->dropped) {
    begin_clause(e);
    myr_text_add(&e->text, "(%u earlier steps are left out)", e->trace->dropped);
  }
  for (uint32_t i = 0; i < e->trace->count; i++) {
    const myr_trace_step *step = &e->trace->steps[i];
    if (!is_worth_telling(e, step))
      continue;
    begin_clause(e);
    myr_explain_fn *explain = myr_def_of(&e->program->nodes[step->node])->explain;
    if (!explain || !explain(e, step))
      add_common_wording(e, i);
  }
}

static void tell_transition(myr_explanation *e, const myr_transition_info *fired) {
  const myr_bound_state *states = e->program->states;
  if (fired->from == MYR_NONE)
    myr_text_add(&e->text, "the game forced %s", states[fired->to].info.path);
  else
    myr_text_add(&e->text, "%s -> %s", states[fired->from].info.path, states[fired->to].info.path);
  for (uint32_t i = e->trace->count; i--;)
    if (e->trace->steps[i].kind == MYR_TRACE_FIRED && e->trace->steps[i].index == e->trace->fired) {
      myr_text_add(&e->text, " because ");
      add_transition_test(e, i);
      break;
    }
  e->clauses = 1;
}

static void add_headline(myr_explanation *e) {
  const myr_trace *trace = e->trace;
  const myr_trace_step *root = trace->count ? &trace->steps[trace->count - 1] : NULL;
  if (trace->started < e->program->node_count)
    myr_text_add(&e->text, "started %s", myr_name_in(e, trace->started));
  else if (root && root->kind == MYR_TRACE_RAN && root->index != MYR_RUNNING)
    myr_text_add(&e->text, "the root %s", root->index == MYR_FAILED ? "failed" : "succeeded");
  else
    myr_text_add(&e->text, "%s", trace->began ? "the root started" : "no change");
}

/* As the targets of one `one_of` do. */
static bool tests_the_same(const myr_transition_info *a, const myr_transition_info *b) {
  return a->from == b->from && a->on == b->on &&
         strcmp(a->when ? a->when : "", b->when ? b->when : "") == 0;
}

static void add_passed_transitions(myr_explanation *e) {
  const myr_transition_info *last = NULL;
  for (uint32_t i = 0; i < e->trace->count; i++) {
    if (e->trace->steps[i].kind != MYR_TRACE_PASSED)
      continue;
    const myr_transition_info *info = &e->program->transitions[e->trace->steps[i].index].info;
    if (last && tests_the_same(last, info))
      continue;
    myr_text_add(&e->text, "%s",
                 last         ? "; "
                 : e->clauses ? "; no transition holds: "
                              : ", as none of these holds: ");
    add_transition_test(e, i);
    last = info;
  }
}

size_t myr_trace_describe(const myr_program *program, const myr_trace *trace, char *text,
                          size_t capacity) {
  return myr_trace_describe_naming(program, trace, (myr_target_namer){0}, text, capacity);
}

size_t myr_trace_describe_naming(const myr_program *program, const myr_trace *trace,
                                 myr_target_namer namer, char *text, size_t capacity) {
  myr_explanation e = {myr_text_make(text, capacity), program, trace, 0, namer};
  if (!trace->decisions) {
    myr_text_add(&e.text, "no decision has been traced yet");
    return e.text.length;
  }
  const myr_transition_info *fired = myr_program_transition(program, trace->fired);
  if (fired)
    tell_transition(&e, fired);
  else
    add_headline(&e);
  add_clauses(&e);
  if (!fired)
    add_passed_transitions(&e);
  return e.text.length;
}
