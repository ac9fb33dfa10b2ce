/* What a member is in the middle of. */
#include "brain/nodes/node.h"

bool myr_is_run_by_parent(const myr_program *program, const myr_mind *mind, uint32_t node) {
  if (node == MYR_ROOT_NODE)
    return mind->first.watch & MYR_ROOT_RUNS;
  const myr_bound_node *parent = &program->nodes[program->nodes[node].info.parent];
  myr_runs_child_fn *runs_child = myr_def_of(parent)->runs_child;
  return !runs_child || runs_child(program, myr_mind_bytes(mind, parent->offset), node);
}

/* The bytes of a node that is not running may be another's, but then a node above says no. */
bool myr_mind_is_in(const myr_program *program, const void *state, uint32_t node) {
  if (node >= program->node_count)
    return false;
  while (node != MYR_NONE && myr_is_run_by_parent(program, state, node))
    node = program->nodes[node].info.parent;
  return node == MYR_NONE;
}

const myr_moment *myr_entered_state(const myr_program *program, const myr_mind *mind,
                                    uint32_t state) {
  uint32_t node = program->states[state].machine;
  const myr_machine_state *machine = myr_mind_bytes(mind, program->nodes[node].offset);
  return myr_mind_is_in(program, mind, node) && machine->current == state ? &machine->entered
                                                                          : NULL;
}

bool myr_mind_plan(const myr_program *program, const void *state, uint32_t from, myr_plan *plan) {
  for (uint32_t node = from; program->has_planner && node < program->node_count; node++) {
    if (!program->nodes[node].planner || !myr_mind_is_in(program, state, node))
      continue;
    const myr_plan_state *own = myr_mind_bytes(state, program->nodes[node].offset);
    *plan = (myr_plan){node, own->goal ? own->goal : MYR_NONE, 0, {0}};
    for (uint32_t i = own->at; i < own->length; i++)
      plan->steps[plan->count++] = ((const uint16_t *)(own + 1))[i];
    return true;
  }
  return false;
}

uint64_t myr_mind_target(const myr_program *program, const void *state) {
  uint64_t target = 0;
  if (program->mind.target_offset)
    memcpy(&target, myr_mind_bytes(state, program->mind.target_offset), sizeof target);
  return target;
}

uint32_t myr_mind_label(const myr_program *program, const void *state) {
  const myr_bound_node *root = &program->nodes[MYR_ROOT_NODE];
  if (root->kind == MYR_NODE_MACHINE) {
    const myr_machine_state *machine = myr_mind_bytes(state, root->offset);
    return myr_mind_is_in(program, state, MYR_ROOT_NODE) ? machine->current : root->start;
  }
  for (uint32_t i = 0; i < program->mind.track_count; i++) {
    uint32_t chosen = myr_track_at(program, state, i)->chosen;
    if (chosen)
      return program->nodes[chosen - 1].label;
  }
  return program->idle_label;
}

uint32_t myr_mind_tasks(const myr_program *program, const void *state, myr_running_task *tasks,
                        uint32_t capacity) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < program->mind.track_count && count < capacity; i++) {
    const myr_track *track = myr_track_at(program, state, i);
    if (track->chosen && track->chosen <= program->node_count)
      tasks[count++] =
          (myr_running_task){track->chosen - 1U, program->nodes[track->chosen - 1].info.task, i,
                             myr_phase_result(track->phase), track->phase == MYR_PHASE_CHOSEN};
  }
  return count;
}

static bool is_running(const myr_track *track) {
  return track->chosen && track->phase <= MYR_PHASE_RUNNING;
}

bool myr_mind_finish_task(const myr_program *program, void *state, uint32_t track,
                          myr_result result) {
  bool can = track < program->mind.track_count &&
             (result == MYR_SUCCEEDED || result == MYR_FAILED) &&
             is_running(myr_track_at(program, state, track));
  if (can)
    myr_finish_track(state, myr_track_at(program, state, track), result);
  return can;
}

uint32_t myr_program_members_doing(const myr_program *program, const void *states,
                                   const myr_rows *rows, uint32_t task, uint32_t *found) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < rows->count; i++) {
    uint32_t row = myr_row_at(rows, i);
    const void *mind = (const char *)states + (size_t)row * program->mind.state_size;
    bool does = false;
    for (uint32_t k = 0; k < program->mind.track_count; k++) {
      const myr_track *track = myr_track_at(program, mind, k);
      does |= is_running(track) && program->nodes[track->chosen - 1].info.task == task;
    }
    found[count] = row;
    count += does;
  }
  return count;
}
