/* Pausing when a member enters a state or a node. For a state the minds are read, since a game may
 * have turned its events off. */
#include "inspect/inspector.h"

#include <stdio.h>
#include <string.h>

myr_status myr_set_breakpoint(myr_inspector *inspector, const myr_breakpoint *breakpoint,
                              bool is_on, myr_error *error) {
  myr_breakpoint *all = inspector->breakpoints;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < inspector->breakpoint_count; i++)
    if (all[i].population != breakpoint->population || all[i].node != breakpoint->node ||
        strcmp(all[i].state, breakpoint->state) != 0)
      all[kept++] = all[i];
  if (is_on && kept == MYR_MAX_BREAKPOINTS)
    return myr_fail(error, MYR_FULL, "there can be at most %d breakpoints", MYR_MAX_BREAKPOINTS);
  if (is_on)
    all[kept++] = *breakpoint;
  inspector->breakpoint_count = kept;
  return MYR_OK;
}

/* A state that the game forces is entered before the clock moves on. */
static bool has_just_entered(const myr_population_view *p, uint32_t row, uint32_t state) {
  const myr_program *program = p->program;
  const myr_mind *mind = myr_view_mind(p, row);
  const myr_moment *moment = myr_entered_state(program, mind, state);
  myr_instant now = myr_mind_now(mind, p->now), entered = moment ? myr_instant_of(moment) : 0;
  return entered == now || (entered == now - myr_view_world(p->world).dt && mind->record &&
                            myr_instant_of(&mind->record_time) == entered &&
                            mind->record <= program->transition_count &&
                            program->transitions[mind->record - 1].info.from == MYR_NONE);
}

static uint32_t entrant_of(const myr_inspector *inspector, const myr_population_view *p,
                           const myr_breakpoint *breakpoint, uint32_t state) {
  myr_subject selected = inspector->selection.subject;
  uint32_t row =
      selected.population == breakpoint->population ? myr_member_row(p->world, selected) : MYR_NONE;
  if (row != MYR_NONE && has_just_entered(p, row, state))
    return row;
  for (row = 0; !breakpoint->only_selected && row < p->live; row++)
    if (has_just_entered(p, row, state))
      return row;
  return MYR_NONE;
}

/* Machines in a tree, or a subtree used twice, can have states of the same path. All break. */
static uint32_t find_entrant(const myr_inspector *inspector, const myr_population_view *p,
                             const myr_breakpoint *breakpoint) {
  uint32_t row = MYR_NONE, states = p->program && !p->is_paused ? p->program->state_count : 0;
  for (uint32_t state = 0; row == MYR_NONE && state < states; state++)
    if (strcmp(p->program->states[state].info.path, breakpoint->state) == 0)
      row = entrant_of(inspector, p, breakpoint, state);
  return row;
}

static void stop_for(myr_inspector *inspector, const myr_population_view *p, myr_subject entrant,
                     const char *place) {
  char notice[sizeof inspector->notice];
  snprintf(notice, sizeof notice, "Breakpoint: %s:%u entered %s.", p->def->name, entrant.slot,
           place);
  myr_select(inspector, entrant);
  myr_playback_stop(inspector, notice);
}

/* The selected member comes first. */
static void check_node_entries(myr_inspector *inspector) {
  myr_entry_watch *w = &inspector->entry_watch;
  const myr_node_entry *entry = w->count ? w->entries : NULL;
  myr_population_view p;
  for (uint32_t i = 0; i < w->count; i++)
    if (myr_subject_equal(w->entries[i].subject, inspector->selection.subject))
      entry = &w->entries[i];
  w->count = 0;
  if (entry && myr_view_population_at(inspector->world, entry->subject.population, &p) &&
      p.program == w->programs[entry->breakpoint])
    stop_for(inspector, &p, entry->subject,
             p.program->nodes[w->nodes[entry->breakpoint]].info.name);
}

void myr_check_breakpoints(myr_inspector *inspector) {
  for (uint32_t i = 0; i < inspector->breakpoint_count; i++) {
    const myr_breakpoint *breakpoint = &inspector->breakpoints[i];
    myr_population_view p;
    uint32_t row =
        !breakpoint->node && myr_view_population_at(inspector->world, breakpoint->population, &p)
            ? find_entrant(inspector, &p, breakpoint)
            : MYR_NONE;
    if (row != MYR_NONE) {
      stop_for(inspector, &p, myr_members_subject(p.members, row), breakpoint->state);
      return;
    }
  }
  check_node_entries(inspector);
}
