/* Migrating a mind's running nodes, from the root down. Each index is checked against the new
 * program before it is stored. A node whose running child is gone cannot go on either, up to the
 * nearest machine or parallel, which starts that child afresh. */
#include "brain/migrate/migration.h"
#include "brain/plan/planner.h"

/* 0 unless the old node is now a child of `parent`. */
static uint16_t child_now(const myr_migration *m, uint32_t old_node, uint32_t parent) {
  const myr_program *program = m->decision.thinker.program;
  uint32_t node = myr_migrate_index(m->from, program, MYR_ENTRY_NODE, old_node);
  return node != MYR_NONE && program->nodes[node].info.parent == parent ? (uint16_t)node : 0;
}

static bool migrate_child(myr_migration *m, uint32_t old_child, uint32_t parent, uint16_t *stored) {
  *stored = child_now(m, old_child, parent);
  return *stored && myr_migrate_node(m, old_child, *stored);
}

static bool migrate_task(myr_migration *m, uint32_t offset, uint32_t node) {
  myr_decision *d = &m->decision;
  const myr_bound_node *task = myr_node_of(d, node);
  if (myr_track_at(d->thinker.program, d->thinker.mind, task->track)->chosen != node + 1)
    return false;
  d->assignments[task->track] = (myr_assignment){.task = (uint16_t)(node + 1)};
  return task->kind != MYR_NODE_WAIT ||
         myr_read_old(m, offset, myr_own_bytes(d, task), sizeof(myr_time));
}

static bool migrate_machine(myr_migration *m, uint32_t offset, uint32_t node) {
  myr_decision *d = &m->decision;
  const myr_program *program = d->thinker.program;
  const myr_bound_node *machine = myr_node_of(d, node);
  myr_machine_state old;
  if (!myr_read_old(m, offset, &old, sizeof old) || old.result > MYR_FAILED)
    return false;
  uint32_t state = myr_migrate_index(m->from, program, MYR_ENTRY_STATE, old.current);
  if (state == MYR_NONE || program->states[state].machine != node)
    return false;
  *(myr_machine_state *)myr_own_bytes(d, machine) =
      (myr_machine_state){old.entered, (uint16_t)state, old.result};
  uint32_t old_child = m->from->entries[MYR_ENTRY_STATE][old.current].offset;
  uint32_t child = program->states[state].child;
  if (old.result != MYR_RUNNING && child_now(m, old_child, node) == child)
    myr_machine_keep_finished(d, machine);
  else if (old.result != MYR_RUNNING || !myr_migrate_node(m, old_child, child))
    myr_machine_enter_child(d, machine);
  return true;
}

/* Its old children are those after it that are its children now. */
static bool migrate_parallel(myr_migration *m, uint32_t old_node, uint32_t node) {
  myr_decision *d = &m->decision;
  const myr_layout_entry *entries = m->from->entries[MYR_ENTRY_NODE];
  uint8_t *results = myr_own_bytes(d, myr_node_of(d, node));
  uint32_t left = 0;
  MYR_EACH_CHILD(child, d->thinker.program, node) {
    results[left++] = MYR_NOT_ENTERED;
  }
  for (uint32_t old = old_node + 1; left && old < m->from->counts[MYR_ENTRY_NODE]; old++) {
    uint32_t child = child_now(m, old, node);
    uint8_t result = MYR_NOT_ENTERED;
    if (!child)
      continue;
    left--;
    myr_read_old(m, (uint64_t)entries[old_node].offset + entries[old].place, &result, 1);
    if (result > MYR_FAILED || (result == MYR_RUNNING && !myr_migrate_node(m, old, child))) {
      result = MYR_NOT_ENTERED;
      myr_abandon(d, myr_node_of(d, child));
    }
    results[myr_node_of(d, child)->place] = result;
  }
  return true;
}

static bool migrate_utility(myr_migration *m, uint32_t offset, uint32_t node) {
  const myr_bound_node *utility = myr_node_of(&m->decision, node);
  myr_utility_state *own = myr_own_bytes(&m->decision, utility);
  return myr_read_old(m, offset, own,
                      sizeof *own + (utility->is_per_target ? sizeof(uint64_t) : 0)) &&
         (!own->option || migrate_child(m, own->option, node, &own->option));
}

static bool migrate_planner(myr_migration *m, const myr_layout_entry *old, uint32_t node) {
  uint32_t offset = old->offset;
  const myr_decision *d = &m->decision;
  const myr_planner *planner = myr_node_of(d, node)->planner;
  myr_plan_state *own = myr_own_bytes(d, myr_node_of(d, node));
  uint16_t *steps = (uint16_t *)(own + 1);
  size_t size = sizeof *own + planner->max_steps * sizeof *steps;
  if (!myr_read_old(m, offset, own, size) || own->length > planner->max_steps)
    return false;
  if (!own->length) {
    *own = (myr_plan_state){0};
    return true;
  }
  bool is_stale = old->shape != planner->shape || own->choice_count > planner->choice_capacity;
  own->choice_count = is_stale ? MYR_STALE_CHOICES : own->choice_count;
  own->goal = planner->needs ? child_now(m, own->goal, node) : 0;
  if (own->at >= own->length ||
      (planner->needs && myr_node_of(d, own->goal)->kind != MYR_NODE_GOAL) ||
      !myr_read_old(m, offset + size, steps + planner->max_steps, is_stale ? 0 : own->choice_count))
    return false;
  uint32_t old_step = steps[own->at];
  for (uint32_t i = own->at; i < own->length; i++) {
    steps[i] = child_now(m, steps[i], node);
    if (myr_node_of(d, steps[i])->kind != MYR_NODE_STEP)
      return false;
  }
  return myr_migrate_node(m, old_step, steps[own->at]);
}

bool myr_migrate_node(myr_migration *m, uint32_t old_node, uint32_t node) {
  const myr_bound_node *bound = myr_node_of(&m->decision, node);
  if (myr_migrate_index(m->from, m->decision.thinker.program, MYR_ENTRY_NODE, old_node) != node)
    return false;
  uint32_t offset = m->from->entries[MYR_ENTRY_NODE][old_node].offset;
  void *own = myr_own_bytes(&m->decision, bound);
  uint16_t running;
  switch (bound->kind) {
  case MYR_NODE_TASK:
  case MYR_NODE_IDLE:
  case MYR_NODE_WAIT: return migrate_task(m, offset, node);
  case MYR_NODE_MACHINE: return migrate_machine(m, offset, node);
  case MYR_NODE_PARALLEL: return migrate_parallel(m, old_node, node);
  case MYR_NODE_UTILITY: return migrate_utility(m, offset, node);
  case MYR_NODE_PLAN:
  case MYR_NODE_HTN: return migrate_planner(m, &m->from->entries[MYR_ENTRY_NODE][old_node], node);
  case MYR_NODE_CONDITION: return false;
  case MYR_NODE_SEQUENCE:
  case MYR_NODE_SELECTOR:
  case MYR_NODE_RANDOM:
    return myr_read_old(m, offset, &running, sizeof running) &&
           migrate_child(m, running, node, own);
  case MYR_NODE_REPEAT:
  case MYR_NODE_RETRY:
    return myr_read_old(m, offset, own, sizeof(myr_loop_state)) &&
           (!((myr_loop_state *)own)->is_inside || myr_migrate_node(m, old_node + 1, node + 1));
  case MYR_NODE_TIMEOUT:
    return myr_read_old(m, offset, own, sizeof(myr_time)) &&
           myr_migrate_node(m, old_node + 1, node + 1);
  default: return myr_migrate_node(m, old_node + 1, node + 1);
  }
}
