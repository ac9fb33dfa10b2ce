/* Putting a trace into words. */
#include "base/text.h"
#include "brain/program.h"

#include <string.h>

typedef struct explanation {
  myr_text text;
  const myr_program *program;
  const myr_trace *trace;
  uint32_t clauses;
} explanation;

static const char *name_of(const explanation *a, uint32_t node) {
  return a->program->nodes[node].info.name;
}

static void begin_clause(explanation *a) {
  myr_text_add(&a->text, "%s", a->clauses++ ? "; " : ": ");
}

/* The values that were read for step `last`. */
static void add_reads(explanation *a, uint32_t last) {
  const myr_trace_step *steps = a->trace->steps;
  uint32_t first = last;
  while (first > 0 && steps[first - 1].kind == MYR_TRACE_READ)
    first--;
  for (uint32_t i = first; i < last; i++)
    myr_text_add(&a->text, "%s%s = %g%s%s", i == first ? " (" : ", ", steps[i].text,
                 (double)steps[i].value, steps[i].index ? " by then" : "",
                 i + 1 == last ? ")" : "");
}

static void add_transition_test(explanation *a, uint32_t step) {
  const myr_transition_info *info = &a->program->transitions[a->trace->steps[step].index].info;
  if (info->on != MYR_RUNNING)
    myr_text_add(&a->text, "the task %s%s", info->on == MYR_FAILED ? "failed" : "succeeded",
                 info->when ? " and " : "");
  myr_result result = (myr_result)a->trace->steps[step].value;
  if (info->when)
    myr_text_add(&a->text, info->on != MYR_RUNNING && strstr(info->when, "||") ? "(%s)" : "%s",
                 info->when);
  else if (info->on == MYR_RUNNING)
    myr_text_add(&a->text, "it was drawn");
  static const char *const results[] = {"is still running", "succeeded", "failed"};
  if (info->on != MYR_RUNNING && result != info->on && result < MYR_COUNT_OF(results))
    myr_text_add(&a->text, " (it %s)", results[result]);
  add_reads(a, step);
}

static bool has_own_name(const myr_node_info *info) {
  return strcmp(info->name, info->type) != 0;
}

/* A test belongs to the nearest node that its author named, short of the root. */
static void add_test(explanation *a, uint32_t step) {
  const myr_bound_node *nodes = a->program->nodes, *node = &nodes[a->trace->steps[step].node];
  const myr_bound_node *branch = node;
  while (!has_own_name(&branch->info) && branch->info.parent != MYR_NONE)
    branch = &nodes[branch->info.parent];
  if (has_own_name(&branch->info) && (branch == node || branch != nodes))
    myr_text_add(&a->text, "for %s, ", branch->info.name);
  myr_text_add(&a->text, "%s is %s", node->info.when,
               a->trace->steps[step].value != 0 ? "true" : "false");
  add_reads(a, step);
}

static void add_score(explanation *a, uint32_t step) {
  const myr_trace_step *leader = &a->trace->steps[step], *end = a->trace->steps + a->trace->count;
  myr_text_add(&a->text, "%s", name_of(a, leader->node));
  if (leader->index != MYR_NONE)
    myr_text_add(&a->text, " for target %u", leader->index + 1);
  myr_text_add(&a->text, " scores %.3g", (double)leader->score);
  if (leader->text)
    myr_text_add(&a->text, ", as %s", leader->text);
  const myr_trace_step *part = leader + 1;
  for (; part < end && part->kind == MYR_TRACE_CONSIDERED; part++)
    myr_text_add(&a->text, "%s%s = %g gives %.3g", part == leader + 1 ? " (" : ", ", part->text,
                 (double)part->value, (double)part->score);
  myr_text_add(&a->text, "%s", part == leader + 1 ? "" : ")");
}

static void add_search(explanation *a, const myr_trace_step *step) {
  const char *name = name_of(a, step->node);
  myr_text *text = &a->text;
  switch ((myr_search_end)step->index) {
  case MYR_SEARCH_FOUND:
    myr_text_add(text, "planned anew");
    if (a->program->nodes[step->node].kind == MYR_NODE_GOAL)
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
    myr_text_add(text, "the search for %s waits, as the budget for searches is used up", name);
    break;
  default: myr_text_add(text, "the last search for %s failed, and will be retried", name);
  }
}

static void add_plan(explanation *a, const myr_trace_step *step) {
  const myr_bound_node *node = &a->program->nodes[step->node];
  myr_text_add(&a->text, "the plan for %s is",
               name_of(a, node->kind == MYR_NODE_HTN ? node->start : step->node));
  const myr_trace_step *end = a->trace->steps + a->trace->count;
  for (const myr_trace_step *next = step + 1; next < end && next->kind == MYR_TRACE_STEP; next++)
    myr_text_add(&a->text, "%s %s", next == step + 1 ? "" : ",", name_of(a, next->node));
}

/* A machine's transitions tell of its task's result themselves. */
static bool is_worth_telling(const explanation *a, const myr_trace_step *step) {
  for (const myr_trace_step *old = a->trace->steps; step->kind == MYR_TRACE_TESTED && old < step;
       old++)
    if (old->kind == step->kind && old->node == step->node && old->value == step->value)
      return false;
  if (step->kind == MYR_TRACE_RAN)
    return step->index != MYR_RUNNING && a->program->nodes[step->node].is_recorded;
  return step->kind == MYR_TRACE_TESTED || step->kind == MYR_TRACE_NOTE ||
         step->kind == MYR_TRACE_LEADING || step->kind == MYR_TRACE_SEARCHED ||
         step->kind == MYR_TRACE_PLAN;
}

/* A timeout or a cooldown with no name of its own goes by its child's. */
static void add_note(explanation *a, const myr_trace_step *step) {
  const myr_bound_node *node = &a->program->nodes[step->node];
  node += !has_own_name(&node->info) &&
          (node->kind == MYR_NODE_TIMEOUT || node->kind == MYR_NODE_COOLDOWN);
  myr_text_add(&a->text, "%s %s", node->info.name, step->text);
}

static void add_clauses(explanation *a) {
  if (a->trace->dropped) {
    begin_clause(a);
    myr_text_add(&a->text, "(%u earlier steps are left out)", a->trace->dropped);
  }
  for (uint32_t i = 0; i < a->trace->count; i++) {
    const myr_trace_step *step = &a->trace->steps[i];
    if (!is_worth_telling(a, step))
      continue;
    begin_clause(a);
    switch (step->kind) {
    case MYR_TRACE_TESTED: add_test(a, i); break;
    case MYR_TRACE_LEADING: add_score(a, i); break;
    case MYR_TRACE_SEARCHED: add_search(a, step); break;
    case MYR_TRACE_PLAN: add_plan(a, step); break;
    case MYR_TRACE_NOTE: add_note(a, step); break;
    default:
      myr_text_add(&a->text, "%s %s", name_of(a, step->node),
                   step->index == MYR_FAILED ? "failed" : "succeeded");
    }
  }
}

static void tell_transition(explanation *a, const myr_transition_info *fired) {
  const myr_bound_state *states = a->program->states;
  if (fired->from == MYR_NONE)
    myr_text_add(&a->text, "the game forced %s", states[fired->to].info.path);
  else
    myr_text_add(&a->text, "%s -> %s", states[fired->from].info.path, states[fired->to].info.path);
  for (uint32_t i = a->trace->count; i--;)
    if (a->trace->steps[i].kind == MYR_TRACE_FIRED && a->trace->steps[i].index == a->trace->fired) {
      myr_text_add(&a->text, " because ");
      add_transition_test(a, i);
      break;
    }
  a->clauses = 1;
}

static void add_headline(explanation *a) {
  const myr_trace *trace = a->trace;
  const myr_trace_step *root = trace->count ? &trace->steps[trace->count - 1] : NULL;
  if (trace->started < a->program->node_count)
    myr_text_add(&a->text, "started %s", name_of(a, trace->started));
  else if (root && root->kind == MYR_TRACE_RAN && root->index != MYR_RUNNING)
    myr_text_add(&a->text, "the root %s", root->index == MYR_FAILED ? "failed" : "succeeded");
  else
    myr_text_add(&a->text, "%s", trace->began ? "the root started" : "no change");
}

/* As the targets of one `one_of` do. */
static bool tests_the_same(const myr_transition_info *a, const myr_transition_info *b) {
  return a->from == b->from && a->on == b->on &&
         strcmp(a->when ? a->when : "", b->when ? b->when : "") == 0;
}

static void add_passed_transitions(explanation *a) {
  const myr_transition_info *last = NULL;
  for (uint32_t i = 0; i < a->trace->count; i++) {
    if (a->trace->steps[i].kind != MYR_TRACE_PASSED)
      continue;
    const myr_transition_info *info = &a->program->transitions[a->trace->steps[i].index].info;
    if (last && tests_the_same(last, info))
      continue;
    myr_text_add(&a->text, "%s",
                 last         ? "; "
                 : a->clauses ? "; no transition holds: "
                              : ", as none of these holds: ");
    add_transition_test(a, i);
    last = info;
  }
}

size_t myr_trace_describe(const myr_program *program, const myr_trace *trace, char *text,
                          size_t capacity) {
  explanation a = {myr_text_make(text, capacity), program, trace, 0};
  if (!trace->decisions) {
    myr_text_add(&a.text, "no decision has been traced yet");
    return a.text.length;
  }
  const myr_transition_info *fired = myr_program_transition(program, trace->fired);
  if (fired)
    tell_transition(&a, fired);
  else
    add_headline(&a);
  add_clauses(&a);
  if (!fired)
    add_passed_transitions(&a);
  return a.text.length;
}
