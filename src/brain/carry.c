/* Carrying one mind over. It follows the new program from its root, keeps each node that the old
 * mind was also in, and enters the first that it was not. So the result is always a sound mind, and
 * between equal layouts a sound mind comes through unchanged. */
#include "brain/executor.h"
#include "brain/layout.h"

#include <string.h>

typedef struct carrier {
  const myr_layout *from;
  const char *old;
  myr_mind head; /* of the old mind */
  myr_decision decision;
} carrier;

static bool read_old(const carrier *c, uint32_t offset, void *out, size_t size) {
  bool is_inside = (uint64_t)offset + size <= c->from->mind.state_size;
  if (is_inside)
    memcpy(out, c->old + offset, size);
  return is_inside;
}

/* Takes and gives an index plus one, as minds store them. */
static uint16_t carry_stored(const myr_layout *from, const myr_program *program,
                             myr_entry_kind kind, uint32_t stored) {
  return (uint16_t)(myr_carry_index(from, program, kind, stored - 1) + 1);
}

static uint16_t carried_task(const myr_layout *from, const myr_mind *head,
                             const myr_program *program) {
  uint16_t started = carry_stored(from, program, MYR_ENTRY_NODE, head->started);
  return started && program->nodes[started - 1].kind == MYR_NODE_TASK ? started : 0;
}

bool myr_mind_loses_task(const myr_layout *from, const void *old, const myr_program *program) {
  myr_mind head;
  memcpy(&head, old, sizeof head);
  return head.started && !carried_task(from, &head, program);
}

static void carry_history(const carrier *c) {
  const myr_program *program = c->decision.thinker.program;
  myr_mind *mind = c->decision.thinker.mind;
  myr_record *older = myr_mind_bytes(mind, program->mind.history_offset);
  mind->record = 0;
  mind->record_time = 0;
  memset(older, 0, program->mind.older_records * sizeof *older);
  for (uint32_t i = 0, kept = 0;
       i <= c->from->mind.older_records && kept <= program->mind.older_records; i++) {
    myr_record record = {c->head.record_time, c->head.record};
    if (i)
      read_old(c, c->from->mind.history_offset + (i - 1) * (uint32_t)sizeof record, &record,
               sizeof record);
    record.transition = carry_stored(c->from, program, MYR_ENTRY_TRANSITION, record.transition);
    if (record.transition && kept) {
      older[kept - 1] = record;
    } else if (record.transition) {
      mind->record = (uint16_t)record.transition;
      mind->record_time = record.time;
    }
    kept += record.transition != 0;
  }
}

static void carry_overrides(const carrier *c) {
  const myr_program *program = c->decision.thinker.program;
  myr_mind *mind = c->decision.thinker.mind;
  myr_local_slot *slots = myr_mind_bytes(mind, program->mind.locals_offset);
  for (uint32_t i = 0; i < c->from->mind.parameter_capacity; i++) {
    myr_local_slot slot = {0};
    read_old(c, c->from->mind.locals_offset + i * (uint32_t)sizeof slot, &slot, sizeof slot);
    slot.parameter = carry_stored(c->from, program, MYR_ENTRY_PARAMETER, slot.parameter);
    bool is_set = slot.parameter && isfinite(slot.value);
    if (i < program->mind.parameter_capacity)
      slots[i] = is_set ? slot : (myr_local_slot){0};
    else if (is_set)
      myr_mind_set_parameter(program, mind, slot.parameter - 1, slot.value, NULL);
  }
}

static bool carry_node(carrier *c, uint32_t old_node, uint32_t node);

static bool carry_machine(carrier *c, uint32_t offset, uint32_t node) {
  const myr_program *program = c->decision.thinker.program;
  myr_machine_state old;
  if (!read_old(c, offset, &old, sizeof old))
    return false;
  uint32_t state = myr_carry_index(c->from, program, MYR_ENTRY_STATE, old.current);
  if (state == MYR_NONE || program->states[state].machine != node)
    return false;
  *(myr_machine_state *)myr_mind_bytes(c->decision.thinker.mind, program->nodes[node].offset) =
      (myr_machine_state){old.entered, state};
  if (!carry_node(c, c->from->entries[MYR_ENTRY_STATE][old.current].offset,
                  program->states[state].child))
    myr_node_enter(&c->decision, program->states[state].child);
  return true;
}

static bool carry_task(const carrier *c, uint32_t offset, uint32_t node) {
  const myr_bound_node *task = &c->decision.thinker.program->nodes[node];
  myr_mind *mind = c->decision.thinker.mind;
  uint8_t phase = c->head.phase;
  bool is_running = task->kind != MYR_NODE_TASK || mind->started == node + 1;
  if (phase > MYR_PHASE_FAILED || (phase == MYR_PHASE_RUNNING && !is_running) ||
      (phase == MYR_PHASE_CHOSEN && task->kind != MYR_NODE_TASK) ||
      (task->kind == MYR_NODE_WAIT &&
       !read_old(c, offset, myr_mind_bytes(mind, task->offset), sizeof(myr_time))))
    return false;
  mind->chosen = (uint16_t)(node + 1);
  mind->phase = phase;
  mind->watch = phase > MYR_PHASE_RUNNING ? MYR_ALWAYS_AWAKE : task->watch;
  return node != MYR_ROOT_NODE ||
         read_old(c, sizeof *mind, myr_mind_bytes(mind, sizeof *mind), sizeof(myr_time));
}

/* False if the node must be entered afresh. */
static bool carry_node(carrier *c, uint32_t old_node, uint32_t node) {
  const myr_program *program = c->decision.thinker.program;
  if (myr_carry_index(c->from, program, MYR_ENTRY_NODE, old_node) != node)
    return false;
  uint32_t offset = c->from->entries[MYR_ENTRY_NODE][old_node].offset;
  return program->nodes[node].kind == MYR_NODE_MACHINE ? carry_machine(c, offset, node)
                                                       : carry_task(c, offset, node);
}

void myr_carry_mind(const myr_layout *from, const void *old, const myr_program *program,
                    const myr_minds *minds, uint32_t row, myr_time now) {
  myr_mind *mind = myr_mind_at(program, minds, row);
  carrier c = {
      .from = from, .old = old, .decision.thinker = {program, minds, mind, row, now, NULL}};
  memcpy(&c.head, old, sizeof c.head);
  carry_history(&c);
  carry_overrides(&c);
  mind->started = carried_task(from, &c.head, program);
  if (mind->started)
    read_old(&c, from->mind.task_memory_offset,
             myr_mind_bytes(mind, program->mind.task_memory_offset),
             program->nodes[mind->started - 1].task.memory_size);
  if (!c.head.chosen ||
      !carry_node(&c, MYR_ROOT_NODE, MYR_ROOT_NODE)) { /* its next decision enters the root */
    mind->chosen = 0;
    mind->phase = MYR_PHASE_CHOSEN;
    mind->watch = MYR_ALWAYS_AWAKE;
  }
}
