/* Pausing when a member enters a state. The minds are read, since a game may have turned its events
 * off. */
#include "inspect/inspector.h"

#include <stdio.h>
#include <string.h>

myr_status myr_set_breakpoint(myr_inspector *inspector, const myr_breakpoint *breakpoint,
                              bool is_on, myr_error *error) {
  myr_breakpoint *all = inspector->breakpoints;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < inspector->breakpoint_count; i++)
    if (all[i].population != breakpoint->population || strcmp(all[i].state, breakpoint->state) != 0)
      all[kept++] = all[i];
  if (is_on && kept == MYR_MAX_BREAKPOINTS)
    return myr_fail(error, MYR_FULL, "there can be at most %d breakpoints", MYR_MAX_BREAKPOINTS);
  if (is_on)
    all[kept++] = *breakpoint;
  inspector->breakpoint_count = kept;
  return MYR_OK;
}

/* A state that the game forces is entered before the clock moves on. */
static bool has_just_entered(const myr_population *p, uint32_t row, uint32_t state) {
  const myr_program *program = p->binding->program;
  const myr_mind *mind = myr_mind_of(p, row);
  const myr_time *entered = myr_entered_state(program, mind, state);
  if (!entered || *entered == p->state.now)
    return entered != NULL;
  return *entered == p->state.now - p->world->dt && mind->record && mind->record_time == *entered &&
         mind->record <= program->transition_count &&
         program->transitions[mind->record - 1].info.from == MYR_NONE;
}

static uint32_t entrant_of(const myr_inspector *inspector, const myr_population *p,
                           const myr_breakpoint *breakpoint, uint32_t state) {
  myr_subject selected = inspector->selection.subject;
  uint32_t row = selected.population == breakpoint->population
                     ? myr_row_of_subject(p->world, selected)
                     : MYR_NONE;
  if (row < MYR_SLOT_PENDING && has_just_entered(p, row, state))
    return row;
  for (row = 0; !breakpoint->only_selected && row < myr_live(p); row++)
    if (has_just_entered(p, row, state))
      return row;
  return MYR_NONE;
}

/* Machines in a tree, or a subtree used twice, can have states of the same path. All break. */
static uint32_t find_entrant(const myr_inspector *inspector, const myr_population *p,
                             const myr_breakpoint *breakpoint) {
  uint32_t row = MYR_NONE,
           states = p->binding && !p->state.paused ? p->binding->program->state_count : 0;
  for (uint32_t state = 0; row == MYR_NONE && state < states; state++)
    if (strcmp(p->binding->program->states[state].info.path, breakpoint->state) == 0)
      row = entrant_of(inspector, p, breakpoint, state);
  return row;
}

void myr_check_breakpoints(myr_inspector *inspector) {
  for (uint32_t i = 0; i < inspector->breakpoint_count; i++) {
    const myr_breakpoint *breakpoint = &inspector->breakpoints[i];
    const myr_population *p = myr_population_at(inspector->world, breakpoint->population);
    uint32_t row = p ? find_entrant(inspector, p, breakpoint) : MYR_NONE;
    if (row == MYR_NONE)
      continue;
    char notice[sizeof inspector->notice];
    snprintf(notice, sizeof notice, "Breakpoint: %s:%u entered %s.", p->def.name,
             myr_slot_of(p->host.ids[row]), breakpoint->state);
    myr_select(inspector, myr_subject_of(p->world, p->host.ids[row]));
    myr_playback_stop(inspector, notice);
    inspector->must_retrace = true;
    return;
  }
}
