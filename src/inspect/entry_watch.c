/* Finding who enters a node that has a breakpoint. A node may come and go within one decision and
 * leave no mark on the mind, so the decisions themselves are traced. */
#include "brain/plan/planner.h"
#include "inspect/inspector.h"

static myr_inspector *inspector_of(const myr_observer *observer) {
  return (myr_inspector *)(void *)((char *)observer -
                                   offsetof(myr_inspector, entry_watch.observer));
}

/* A member keeps only its choices of method, so its plan is broken down again by those. */
typedef struct plan_walk {
  const myr_program *program;
  const uint8_t *choices, *choices_end;
  uint32_t sought, compounds_left;
} plan_walk;

static bool leads_to_sought(plan_walk *w, uint32_t entry) {
  const myr_bound_node *node = &w->program->nodes[entry];
  if (node->kind != MYR_NODE_COMPOUND || !w->compounds_left)
    return false;
  if (entry == w->sought)
    return true;
  bool has_choice = node->info.end > entry + 2;
  if (has_choice && w->choices == w->choices_end)
    return false;
  uint32_t method = entry + 1 + (has_choice ? *w->choices++ : 0);
  const myr_method_settings *settings = w->program->nodes[method].settings;
  bool is_found = method == w->sought;
  w->compounds_left--;
  for (uint32_t i = 0; !is_found && i < settings->step_count; i++)
    is_found = leads_to_sought(w, settings->steps[i]);
  return is_found;
}

bool myr_is_within(const myr_program *program, const myr_mind *mind, uint32_t node) {
  myr_node_kind kind = program->nodes[node].kind;
  if (kind != MYR_NODE_GOAL && kind != MYR_NODE_COMPOUND && kind != MYR_NODE_METHOD)
    return myr_mind_is_in(program, mind, node);
  uint32_t owner = node;
  while (!program->nodes[owner].planner)
    owner = program->nodes[owner].info.parent;
  if (!myr_mind_is_in(program, mind, owner))
    return false;
  const myr_planner *planner = program->nodes[owner].planner;
  const myr_plan_state *own = myr_mind_bytes(mind, program->nodes[owner].offset);
  if (kind == MYR_NODE_GOAL)
    return own->goal == node;
  if (!own->length || own->choice_count == MYR_STALE_CHOICES)
    return false;
  const uint8_t *choices = (const uint8_t *)((const uint16_t *)(own + 1) + planner->max_steps);
  plan_walk walk = {program, choices, choices + own->choice_count, node, MYR_MAX_HTN_DEPTH};
  return leads_to_sought(&walk, planner->start_node);
}

/* Whether it began the node and did not fail there at once. A first run may only be resuming. */
static bool has_entered(const myr_trace *trace, uint32_t node, bool was_in) {
  bool is_resuming = was_in;
  for (const myr_trace_step *step = trace->steps; step < trace->steps + trace->count; step++) {
    if (step->kind != MYR_TRACE_RAN || step->node != node)
      continue;
    if (!is_resuming && step->index != MYR_FAILED)
      return true;
    is_resuming = false;
  }
  return false;
}

static bool applies(const myr_inspector *inspector, uint32_t index, myr_subject subject) {
  const myr_breakpoint *b = &inspector->breakpoints[index];
  return inspector->entry_watch.programs[index] && b->population == subject.population &&
         (!b->only_selected || myr_subject_equal(subject, inspector->selection.subject));
}

/* The nodes are found only now, since the tick's commands may have reloaded the brain. */
static bool wants(myr_observer *observer, uint32_t population) {
  myr_inspector *inspector = inspector_of(observer);
  myr_entry_watch *w = &inspector->entry_watch;
  bool has_any = false;
  for (uint32_t i = 0; i < inspector->breakpoint_count; i++) {
    const myr_breakpoint *b = &inspector->breakpoints[i];
    myr_population_view p;
    if (!b->node || b->population != population ||
        !myr_view_population_at(inspector->world, population, &p))
      continue;
    for (uint32_t node = 0; node < p.program->node_count; node++)
      if (p.program->nodes[node].key == b->node) {
        w->programs[i] = p.program;
        w->nodes[i] = node;
        has_any = true;
      }
  }
  return has_any;
}

static void before(myr_observer *observer, myr_subject subject, const void *mind) {
  myr_inspector *inspector = inspector_of(observer);
  myr_entry_watch *w = &inspector->entry_watch;
  for (uint32_t i = 0; i < inspector->breakpoint_count; i++)
    w->was_in[i] =
        applies(inspector, i, subject) && myr_is_within(w->programs[i], mind, w->nodes[i]);
}

static void after(myr_observer *observer, myr_subject subject, const void *mind,
                  const myr_trace *trace) {
  myr_inspector *inspector = inspector_of(observer);
  myr_entry_watch *w = &inspector->entry_watch;
  bool is_selected = myr_subject_equal(subject, inspector->selection.subject);
  if (w->count + !is_selected >= MYR_COUNT_OF(w->entries))
    return;
  for (uint32_t i = 0; i < inspector->breakpoint_count; i++)
    if (applies(inspector, i, subject) &&
        (has_entered(trace, w->nodes[i], w->was_in[i]) ||
         (!w->was_in[i] && myr_is_within(w->programs[i], mind, w->nodes[i])))) {
      w->entries[w->count++] = (myr_node_entry){subject, i};
      return;
    }
}

static void take_back(myr_observer *observer, myr_subject subject) {
  myr_entry_watch *w = &inspector_of(observer)->entry_watch;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < w->count; i++)
    if (!myr_subject_equal(w->entries[i].subject, subject))
      w->entries[kept++] = w->entries[i];
  w->count = kept;
}

void myr_watch_entries(myr_inspector *inspector) {
  myr_entry_watch *w = &inspector->entry_watch;
  w->observer.wants = wants;
  w->observer.before = before;
  w->observer.after = after;
  w->observer.take_back = take_back;
  w->count = 0;
  for (uint32_t i = 0; i < MYR_MAX_BREAKPOINTS; i++)
    w->programs[i] = NULL;
  myr_view_lend_observer(inspector->world, inspector->is_seeking ? NULL : &w->observer);
}
