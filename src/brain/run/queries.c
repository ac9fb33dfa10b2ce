/* Looking into a program, and into one member's state. */
#include "brain/program.h"

#include <string.h>

uint32_t myr_program_state_size(const myr_program *program) {
  return program->mind.state_size;
}

uint32_t myr_program_track_count(const myr_program *program) {
  return program->mind.track_count;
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

const myr_node_info *myr_program_node(const myr_program *program, uint32_t node) {
  return node < program->node_count ? &program->nodes[node].info : NULL;
}

const char *myr_program_task(const myr_program *program, uint32_t task) {
  return task < program->task_count ? program->tasks[task] : NULL;
}

uint32_t myr_program_find_task(const myr_program *program, const char *type) {
  for (uint32_t i = 0; type && i < program->task_count; i++)
    if (strcmp(program->tasks[i], type) == 0)
      return i;
  return MYR_NONE;
}

const char *myr_program_label(const myr_program *program, uint32_t label) {
  return label < program->label_count ? program->labels[label] : NULL;
}

const char *myr_program_warning(const myr_program *program, uint32_t warning) {
  return warning < program->warning_count ? program->warnings[warning] : NULL;
}

myr_record myr_read_record(const myr_program *program, myr_stored_record stored) {
  uint32_t index = stored.record - 1U;
  myr_time time = myr_time_of(&stored.time);
  if (stored.record > program->transition_count)
    return (myr_record){time, MYR_NONE, index - program->transition_count};
  return (myr_record){time, index, MYR_NONE};
}

/* The newest is number 0. One that there is not comes back empty. */
static myr_stored_record stored_record(const myr_program *program, const myr_mind *mind,
                                       uint32_t index) {
  const myr_stored_record *older = myr_mind_bytes(mind, program->mind.history_offset);
  if (index > program->mind.older_records)
    return (myr_stored_record){0};
  return index ? older[index - 1] : (myr_stored_record){mind->record_time, mind->record};
}

uint32_t myr_mind_history(const myr_program *program, const void *state, myr_record *records,
                          uint32_t capacity) {
  uint32_t count = 0;
  for (; count < capacity; count++) {
    myr_stored_record stored = stored_record(program, state, count);
    if (!stored.record)
      break;
    records[count] = myr_read_record(program, stored);
  }
  return count;
}

double myr_mind_record_age(const myr_program *program, const void *state, uint32_t index,
                           myr_time now) {
  myr_stored_record stored = stored_record(program, state, index);
  return stored.record ? myr_mind_age(state, &stored.time, now) : (double)NAN;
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
