/* Running the `machine` node, forcing its states, and migrating it. */
#include "base/jobs.h"
#include "brain/nodes/machine.h"

static const myr_bound_state *current_state(const myr_decision *d, const myr_bound_node *machine) {
  const myr_machine_state *own = myr_own_bytes(d, machine);
  return &d->thinker.program->states[own->current];
}

static myr_result result_in(const myr_machine_state *own) {
  return (myr_result)myr_tag_of(&own->entered);
}

static void set_result(const myr_decision *d, myr_machine_state *own, myr_result result) {
  bool is_news = result != result_in(own);
  myr_set_tag(&own->entered, result);
  if (d->cohort && is_news)
    myr_cohort_wrote_tag(d->cohort, &own->entered);
}

/* Which state it is in and with what result, but not since when. */
static void recall_state(const myr_decision *d, const myr_machine_state *own) {
  static const uint16_t halves[] = {MYR_TAG_MASK, UINT16_MAX};
  uint32_t bits;
  memcpy(&bits, halves, sizeof bits);
  if (d->cohort)
    myr_cohort_recall(d->cohort, &own->entered.top, bits);
}

/* Enters the child of the state that the machine is in. */
static MYR_FORCE_INLINE void enter_state_child(myr_decision *d, const myr_bound_node *machine) {
  myr_machine_state *own = myr_own_bytes(d, machine);
  myr_abandon(d, machine);
  myr_result result = myr_run(d, current_state(d, machine)->child, MYR_ENTER_QUIETLY);
  set_result(d, own, result);
}

/* Leaves the finished tasks of that child on their tracks, where they can be seen. */
static void keep_finished_tasks(myr_decision *d, const myr_bound_node *machine) {
  uint32_t child = current_state(d, machine)->child;
  for (uint32_t i = machine->track; i < machine->track + machine->track_count; i++) {
    const myr_track *track = myr_track_at(d->thinker.program, d->thinker.mind, i);
    if (MYR_RECALL(d, track->phase) > MYR_PHASE_RUNNING && MYR_RECALL(d, track->chosen) > child &&
        track->chosen <= myr_node_of(d, child)->info.end)
      d->assignments[i] = (myr_assignment){.task = track->chosen};
  }
}

static void set_state(const myr_decision *d, const myr_bound_node *machine, uint32_t state) {
  myr_machine_state *own = myr_own_bytes(d, machine);
  myr_set_moment(&own->entered, d->now, MYR_RUNNING);
  own->current = (uint16_t)state;
  myr_wrote(d, own, sizeof *own);
}

static MYR_NEVER_INLINE void trace_transition(const myr_decision *d, uint32_t transition,
                                              bool fired, myr_result result) {
  myr_trace_add(d->trace, (myr_trace_step){.kind = fired ? MYR_TRACE_FIRED : MYR_TRACE_PASSED,
                                           .node = MYR_NONE,
                                           .index = transition,
                                           .value = (float)result});
}

static MYR_FORCE_INLINE bool holds(myr_decision *d, const myr_bound_transition *transition,
                                   myr_result result) {
  if (transition->info.on != MYR_RUNNING && transition->info.on != result)
    return false;
  d->thinker.trace = d->trace;
  bool is_true = myr_is_so(d, transition->guard);
  d->thinker.trace = NULL;
  return is_true;
}

/* Draws among the targets of the `one_of` that starts at `first`. */
static MYR_NEVER_INLINE uint32_t draw_target(myr_decision *d, const myr_bound_node *machine,
                                             uint32_t first, myr_result result) {
  const myr_bound_transition *all = d->thinker.program->transitions;
  uint32_t drawn = MYR_NONE, group = all[first].group;
  float total = 0;
  for (uint32_t i = first; all[i].group == group; i++) { /* the forced one ends every list */
    float weight = myr_clamp(myr_value(d, all[i].weight), 0, MYR_VERY_LARGE);
    bool is_open = weight > 0 && holds(d, &all[i], result);
    if (d->trace)
      trace_transition(d, i, is_open, result);
    total += is_open ? weight : 0;
    if (is_open && myr_draw_for(d, machine) * total <= weight)
      drawn = i;
  }
  return drawn;
}

/* Tries the transitions from `at` to `end`, and gives the one that fires or else MYR_NONE. */
static MYR_NEVER_INLINE uint32_t try_transitions(myr_decision *d, const myr_bound_node *machine,
                                                 uint32_t at, uint32_t end) {
  myr_result result = result_in(myr_own_bytes(d, machine));
  for (; at < end; at++) {
    const myr_bound_transition *transition = &d->thinker.program->transitions[at];
    if (transition->group) {
      uint32_t drawn = draw_target(d, machine, at, result);
      if (drawn != MYR_NONE)
        return drawn;
      for (; transition[1].group == transition->group; transition++)
        at++;
      continue;
    }
    bool fires = holds(d, transition, result);
    if (d->trace)
      trace_transition(d, at, fires, result);
    if (fires)
      return at;
  }
  return MYR_NONE;
}

/* The child is run only once a transition needs its result, or none has fired. If it changed state
 * by then and this machine leaves it after all, the outer transition is the one recorded. */
static MYR_FORCE_INLINE uint32_t find_transition(myr_decision *d, const myr_bound_node *machine,
                                                 myr_mode mode) {
  myr_machine_state *own = myr_own_bytes(d, machine);
  const myr_bound_state *state = current_state(d, machine);
  if (mode != MYR_ENTER_QUIETLY && state->first_transition < state->first_on_result) {
    uint32_t fired = try_transitions(d, machine, state->first_transition, state->first_on_result);
    if (fired != MYR_NONE)
      return fired;
  }
  if (result_in(own) == MYR_RUNNING)
    set_result(d, own, myr_run(d, state->child, mode));
  if (mode == MYR_ENTER_QUIETLY ||
      (result_in(own) == MYR_RUNNING && state->rest_need_result && !d->trace) ||
      state->first_on_result == state->forced)
    return MYR_NONE;
  return try_transitions(d, machine, state->first_on_result, state->forced);
}

myr_result myr_run_machine(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *machine = myr_node_of(d, node);
  myr_machine_state *own = myr_own_bytes(d, machine);
  if (mode != MYR_RESUME)
    set_state(d, machine, machine->start);
  else
    recall_state(d, own);

  uint32_t fired = find_transition(d, machine, mode);
  if (fired != MYR_NONE) {
    set_state(d, machine, d->thinker.program->transitions[fired].info.to);
    enter_state_child(d, machine);
    d->assignments[machine->track].fired = (uint16_t)(fired + 1);
    return MYR_RUNNING;
  }
  if (result_in(own) == MYR_RUNNING)
    return MYR_RUNNING;
  bool is_final = current_state(d, machine)->is_final;
  if (is_final && node != MYR_ROOT_NODE)
    return result_in(own);
  if (mode == MYR_RESUME && is_final) /* nothing above can take the result, so it goes again */
    enter_state_child(d, machine);
  else if (mode == MYR_RESUME)
    keep_finished_tasks(d, machine);
  return MYR_RUNNING;
}

/* The state whose `do` is this state's machine, or MYR_NONE. */
static uint32_t state_just_above(const myr_program *program, uint32_t state) {
  uint32_t parent = program->states[state].info.parent;
  return parent != MYR_NONE && program->states[parent].child == program->states[state].machine
             ? parent
             : MYR_NONE;
}

/* Enters the machines round `state`, keeping those that are already in the right state. */
static void enter_ancestors(myr_decision *d, uint32_t state) {
  const myr_program *program = d->thinker.program;
  uint32_t above = state_just_above(program, state);
  if (above == MYR_NONE || myr_mind_is_in(program, d->thinker.mind, program->states[state].machine))
    return;
  const myr_bound_node *machine = &program->nodes[program->states[above].machine];
  enter_ancestors(d, above);
  set_state(d, machine, above);
  myr_abandon(d, machine);
}

static void force(myr_decision *d, uint32_t state, uint64_t target) {
  const myr_program *program = d->thinker.program;
  const myr_bound_node *machine = &program->nodes[program->states[state].machine];
  for (uint32_t i = 0; i < program->mind.track_count; i++)
    d->assignments[i] =
        (myr_assignment){myr_track_at(program, d->thinker.mind, i)->chosen, 0, false, target};
  enter_ancestors(d, state);
  set_state(d, machine, state);
  enter_state_child(d, machine);
  myr_decision_commit(d, true);
  myr_record_change(program, d->thinker.mind, d->now, program->states[state].forced + 1);
}

myr_status myr_program_force(const myr_program *program, const myr_minds *minds, uint32_t row,
                             uint32_t state, myr_time now, myr_error *error) {
  myr_minds full;
  MYR_TRY(myr_minds_read(&full, minds, error));
  if (state >= program->state_count)
    return myr_fail(error, MYR_INVALID, "there is no state %u: the brain has %u", state,
                    program->state_count);
  myr_mind *mind = myr_mind_at(program, &full, row);
  uint32_t outermost = state;
  while (state_just_above(program, outermost) != MYR_NONE)
    outermost = state_just_above(program, outermost);
  uint32_t machine = program->states[outermost].machine;
  if (machine != MYR_ROOT_NODE && !myr_mind_is_in(program, mind, machine))
    return myr_fail(error, MYR_STALE, "the member is not running the machine that has '%s'",
                    program->states[state].info.path);
  uint64_t mode = myr_float_mode_enter();
  uint64_t target = machine == MYR_ROOT_NODE ? 0 : myr_mind_target(program, mind);
  myr_decision d;
  myr_room room;
  myr_open_room(&room, program);
  myr_follow_clock(program, mind, now);
  myr_decision_begin(&d, &room, &full, row, myr_mind_now(mind, now));
  myr_set_target(&d, target);
  force(&d, state, target);
  myr_close_room(&room);
  myr_float_mode_leave(mode);
  return MYR_OK;
}

bool myr_machine_runs_child(const myr_program *program, const void *own, uint32_t child) {
  const myr_machine_state *machine = own;
  return machine->current == program->nodes[child].state && result_in(machine) == MYR_RUNNING;
}

static bool read_old_machine(const myr_migration *m, uint32_t old_node, myr_machine_state *old) {
  uint32_t offset = myr_old_entry(m, old_node)->offset;
  struct {
    myr_time entered;
    uint16_t current, result;
  } first;
  if (m->from->mind.version > 1)
    return myr_read_old(m, offset, old, sizeof *old) && result_in(old) <= MYR_FAILED;
  if (!myr_read_old(m, offset, &first, sizeof first) || first.result > MYR_FAILED)
    return false;
  myr_set_moment(&old->entered, myr_old_past(m, first.entered), first.result);
  old->current = first.current;
  return true;
}

bool myr_migrate_machine(myr_migration *m, uint32_t old_node, uint32_t node) {
  myr_decision *d = &m->decision;
  const myr_program *program = d->thinker.program;
  const myr_bound_node *machine = myr_node_of(d, node);
  myr_machine_state old;
  if (!read_old_machine(m, old_node, &old))
    return false;
  uint32_t state = myr_migrate_index(m->from, program, MYR_ENTRY_STATE, old.current);
  if (state == MYR_NONE || program->states[state].machine != node)
    return false;
  *(myr_machine_state *)myr_own_bytes(d, machine) =
      (myr_machine_state){old.entered, (uint16_t)state};
  uint32_t old_child = m->from->entries[MYR_ENTRY_STATE][old.current].offset;
  uint32_t child = program->states[state].child;
  if (result_in(&old) != MYR_RUNNING && myr_child_now(m, old_child, node) == child)
    keep_finished_tasks(d, machine);
  else if (result_in(&old) != MYR_RUNNING || !myr_migrate_node(m, old_child, child))
    enter_state_child(d, machine);
  return true;
}
