/* Looking into a program, and into one member's state. */
#include "brain/program.h"

#include <string.h>

uint32_t myr_program_state_size(const myr_program *program) {
  return program->mind.state_size;
}

const myr_fact_info *myr_program_fact(const myr_program *program, uint32_t fact) {
  return fact < program->fact_count ? &program->facts[fact] : NULL;
}

uint32_t myr_program_find_fact(const myr_program *program, const char *name) {
  for (uint32_t i = 0; name && i < program->fact_count; i++)
    if (strcmp(program->facts[i].name, name) == 0)
      return i;
  return MYR_NONE;
}

const myr_parameter_info *myr_program_parameter(const myr_program *program, uint32_t parameter) {
  return parameter < program->parameter_count ? &program->parameters[parameter] : NULL;
}

uint32_t myr_program_find_parameter(const myr_program *program, const char *name) {
  for (uint32_t i = 0; name && i < program->parameter_count; i++)
    if (strcmp(program->parameters[i].name, name) == 0)
      return i;
  return MYR_NONE;
}

const myr_state_info *myr_program_state(const myr_program *program, uint32_t state) {
  return state < program->state_count ? &program->states[state].info : NULL;
}

uint32_t myr_program_find_state(const myr_program *program, const char *path) {
  for (uint32_t i = 0; path && i < program->state_count; i++)
    if (strcmp(program->states[i].info.path, path) == 0)
      return i;
  return MYR_NONE;
}

const myr_transition_info *myr_program_transition(const myr_program *program, uint32_t transition) {
  return transition < program->transition_count ? &program->transitions[transition].info : NULL;
}

const char *myr_program_node_name(const myr_program *program, uint32_t node) {
  return node < program->node_count ? program->nodes[node].name : NULL;
}

const char *myr_program_label(const myr_program *program, uint32_t label) {
  if (label >= program->label_count)
    return NULL;
  const myr_bound_node *root = &program->nodes[MYR_ROOT_NODE];
  return root->kind == MYR_NODE_MACHINE ? program->states[label].info.name : root->name;
}

uint32_t myr_mind_label(const myr_program *program, const void *state) {
  const myr_bound_node *root = &program->nodes[MYR_ROOT_NODE];
  const myr_mind *mind = state;
  if (root->kind != MYR_NODE_MACHINE)
    return 0;
  const myr_machine_state *machine = myr_mind_bytes(mind, root->offset);
  return mind->chosen ? machine->current : root->start;
}

uint32_t myr_mind_tasks(const myr_program *program, const void *state, myr_running_task *tasks,
                        uint32_t capacity) {
  const myr_mind *mind = state;
  if (!mind->chosen || mind->chosen > program->node_count || !capacity)
    return 0;
  tasks[0] = (myr_running_task){mind->chosen - 1U, myr_phase_result(mind->phase)};
  return 1;
}

uint32_t myr_mind_history(const myr_program *program, const void *state, myr_record *records,
                          uint32_t capacity) {
  const myr_mind *mind = state;
  const myr_record *older = myr_mind_bytes(mind, program->mind.history_offset);
  uint32_t count = 0;
  for (; count < capacity && count <= program->mind.older_records; count++) {
    myr_record stored = count ? older[count - 1] : (myr_record){mind->record_time, mind->record};
    if (!stored.transition)
      break;
    records[count] = (myr_record){stored.time, stored.transition - 1};
  }
  return count;
}

myr_status myr_mind_set_parameter(const myr_program *program, void *state, uint32_t parameter,
                                  float value, myr_error *error) {
  if (parameter >= program->parameter_count)
    return myr_fail(error, MYR_INVALID, "there is no parameter %u: the brain has %u", parameter,
                    program->parameter_count);
  const char *name = program->parameters[parameter].name;
  if (isinf(value))
    return myr_fail(error, MYR_INVALID, "the parameter '%s' cannot be infinite", name);
  myr_local_slot *slots = myr_mind_bytes(state, program->mind.locals_offset), *slot = NULL;
  for (uint32_t i = 0; i < program->mind.parameter_capacity; i++)
    if (slots[i].parameter == parameter + 1 || (!slot && !slots[i].parameter))
      slot = &slots[i];
  if (slot)
    *slot = isnan(value) ? (myr_local_slot){0} : (myr_local_slot){parameter + 1, value};
  if (slot || isnan(value))
    return MYR_OK;
  return myr_fail(error, MYR_INVALID,
                  "no local slot is free for '%s': parameter_capacity is %u. Raise it, or "
                  "override the parameter from a column",
                  name, program->mind.parameter_capacity);
}
