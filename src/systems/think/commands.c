/* The game's commands to brains: facts, parameters, forced states and reloads. */
#include "systems/fact/fact.h"
#include "systems/think/think.h"

#include <string.h>

typedef enum name_kind { FACT, PARAMETER, STATE } name_kind;

static const char *name_at(const myr_program *program, name_kind kind, uint32_t index) {
  if (kind == FACT)
    return index < program->fact_count && program->facts[index].origin == MYR_FROM_BRAIN
               ? program->facts[index].name
               : NULL;
  if (kind == PARAMETER)
    return index < program->parameter_count ? program->parameters[index].name : NULL;
  return index < program->state_count ? program->states[index].info.path : NULL;
}

static myr_status resolve(myr_population *p, name_kind kind, const char *name,
                          myr_command *command) {
  static const char *const kinds[] = {"declared fact", "parameter", "state"};
  const myr_binding *binding = myr_coming_binding(p);
  if (!binding)
    return myr_fail(&p->world->error, MYR_INVALID, "'%s' has no brain", p->def.name);
  const myr_program *program = binding->program;
  command->serial = p->next_binding ? p->state.next_brain_serial : p->state.brain_serial;
  command->index = kind == FACT        ? myr_program_find_fact(program, name)
                   : kind == PARAMETER ? myr_program_find_parameter(program, name)
                                       : myr_program_find_state(program, name);
  if (command->index != MYR_NONE && name_at(program, kind, command->index))
    return MYR_OK;
  myr_suggestion suggestion = myr_suggestion_make(name ? name : "");
  for (uint32_t i = 0; name_at(program, kind, i); i++)
    myr_suggestion_offer(&suggestion, name_at(program, kind, i));
  return myr_fail(&p->world->error, MYR_INVALID, "the brain of '%s' has no %s '%.200s'%s",
                  p->def.name, kinds[kind], suggestion.wrong, myr_suggestion_hint(&suggestion));
}

myr_status myr_population_set_parameter(myr_world *world, myr_population_id population,
                                        const char *name, float value) {
  myr_population *p;
  myr_command command = {.type = MYR_COMMAND_SHARED_PARAMETER,
                         .value = isnan(value) ? myr_unset() : value};
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(resolve(p, PARAMETER, name, &command));
  MYR_TRY(myr_check_range(isnan(value) ? 0 : value, -FLT_MAX, FLT_MAX, name, &world->error));
  return myr_enqueue_for_population(world, population, command);
}

static myr_fate apply_shared_parameter(myr_order *o) {
  o->population->binding->shared[o->command.index] = o->command.value;
  myr_settle_parameters(o->population->binding);
  return MYR_APPLIED;
}

static bool has_finite_value(const myr_world *world, const myr_command *c) {
  (void)world;
  return !isinf(c->value);
}

myr_status myr_population_set_brain(myr_world *world, myr_population_id population,
                                    const myr_brain *brain) {
  myr_population *p;
  myr_binding *binding;
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(myr_require_queue_room(world));
  MYR_TRY(myr_binding_create(p, brain, false, &binding, &world->error));
  if (p->next_binding) { /* this one takes its place in the queue */
    myr_layout replaced = myr_layout_of(p->next_binding->program);
    myr_migrate_commands(p, &replaced, p->state.next_brain_serial, binding,
                         world->state.binding_serial + 1);
  }
  myr_binding_release(p->next_binding);
  p->next_binding = binding;
  p->state.next_brain_serial = ++world->state.binding_serial;
  myr_notify(
      world,
      (myr_input){.type = MYR_INPUT_BRAIN, .index = population.index, .data = &binding->brain});
  if (!p->binding && !myr_is_mid_tick(world)) {
    myr_reload_brain(p);
    return MYR_OK;
  }
  /* Listeners have heard of the brain, and this command follows from that. */
  world->commands[world->state.command_count++] =
      (myr_command){.id = myr_make_id(population.index, 0, population.generation),
                    .type = MYR_COMMAND_BRAIN,
                    .index = p->state.next_brain_serial};
  return MYR_OK;
}

static myr_fate apply_brain(myr_order *o) {
  myr_population *p = o->population;
  if (!p->next_binding || p->state.next_brain_serial != o->command.index)
    return MYR_DROPPED;
  myr_reload_brain(p);
  return MYR_APPLIED;
}

static myr_status address_fact(myr_world *world, myr_subject subject, const char *name,
                               myr_fact_type type, myr_order *o) {
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_FACT, o));
  MYR_TRY(resolve(o->population, FACT, name, &o->command));
  return myr_require_fact_type(world, myr_coming_binding(o->population)->program, o->command.index,
                               type);
}

myr_status myr_population_find_fact(myr_world *world, myr_population_id population,
                                    const char *name, myr_fact_id *fact, myr_fact_type *type) {
  myr_population *p;
  myr_command found;
  *fact = (myr_fact_id){0};
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(resolve(p, FACT, name, &found));
  const myr_program *program = myr_coming_binding(p)->program;
  *fact = myr_fact_id_of(program, found.index);
  if (type)
    *type = program->facts[found.index].type;
  return MYR_OK;
}

myr_status myr_member_set_fact(myr_world *world, myr_subject subject, const char *name,
                               float value) {
  myr_order o;
  MYR_TRY(address_fact(world, subject, name, MYR_FACT_NUMBER, &o));
  MYR_TRY(myr_check_range(value, -FLT_MAX, FLT_MAX, name, &world->error));
  o.command.value = value;
  return myr_enqueue(world, o.command);
}

myr_status myr_member_set_point_fact(myr_world *world, myr_subject subject, const char *name,
                                     const myr_vec3 *point) {
  myr_order o;
  MYR_TRY(address_fact(world, subject, name, MYR_FACT_POINT, &o));
  return myr_enqueue_point(world, o.command, point, name);
}

myr_status myr_member_set_subject_fact(myr_world *world, myr_subject subject, const char *name,
                                       myr_subject value) {
  myr_order o, other;
  MYR_TRY(address_fact(world, subject, name, MYR_FACT_SUBJECT, &o));
  if (!myr_subject_equal(value, (myr_subject){0}))
    MYR_TRY(myr_address(world, value, MYR_COMMAND_FACT, &other));
  o.command.subject = myr_id_of(value);
  return myr_enqueue(world, o.command);
}

static myr_fate apply_fact(myr_order *o) {
  const myr_command *c = &o->command;
  const myr_column *column = o->population->binding->facts[c->index].column;
  myr_subject subject = myr_subject_of(o->world, c->subject);
  float number = myr_bound_fact(o->population->binding->program, c->index, c->value);
  const void *value = column->type == MYR_COLUMN_FLOAT   ? (const void *)&number
                      : column->type == MYR_COLUMN_POINT ? (const void *)&c->point
                                                         : (const void *)&subject;
  memcpy(column->data + (size_t)o->row * column->stride, value, column->stride);
  return MYR_APPLIED;
}

/* Plays the member's queued overrides, and this one, on a copy of its local slots. */
static myr_status check_local_slots(myr_world *world, const myr_order *o) {
  const myr_binding *binding = myr_coming_binding(o->population);
  myr_local_slot slots[MYR_MAX_PARAMETER_CAPACITY];
  myr_program program = *binding->program;
  size_t size = program.mind.parameter_capacity * sizeof *slots;
  memset(slots, 0, size);
  if (o->row != MYR_SLOT_PENDING && binding == o->population->binding)
    memcpy(
        slots,
        myr_mind_bytes(myr_mind_at(&program, &binding->minds, o->row), program.mind.locals_offset),
        size);
  program.mind.locals_offset = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++) {
    const myr_command *queued = &world->commands[i];
    if (queued->id == o->command.id && queued->type == MYR_COMMAND_PARAMETER &&
        queued->serial == o->command.serial && !binding->overrides[queued->index])
      myr_mind_set_parameter(&program, slots, queued->index, queued->value, NULL);
  }
  return myr_mind_set_parameter(&program, slots, o->command.index, o->command.value, &world->error);
}

myr_status myr_member_set_parameter(myr_world *world, myr_subject subject, const char *name,
                                    float value) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_PARAMETER, &o));
  MYR_TRY(resolve(o.population, PARAMETER, name, &o.command));
  MYR_TRY(myr_check_range(isnan(value) ? 0 : value, -FLT_MAX, FLT_MAX, name, &world->error));
  o.command.value = isnan(value) ? myr_unset() : value;
  if (!myr_coming_binding(o.population)->overrides[o.command.index])
    MYR_TRY(check_local_slots(world, &o));
  return myr_enqueue(world, o.command);
}

static myr_fate apply_parameter(myr_order *o) {
  const myr_binding *b = o->population->binding;
  const myr_command *c = &o->command;
  if (b->overrides[c->index])
    b->overrides[c->index][o->row] = c->value;
  else
    myr_mind_set_parameter(b->program, myr_mind_at(b->program, &b->minds, o->row), c->index,
                           c->value, NULL);
  return MYR_APPLIED;
}

myr_status myr_member_force_state(myr_world *world, myr_subject subject, const char *path) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_FORCE, &o));
  MYR_TRY(resolve(o.population, STATE, path, &o.command));
  return myr_enqueue(world, o.command);
}

static void note_forced(myr_trace *change, myr_time now, uint32_t transition) {
  memset(change, 0, sizeof *change);
  change->decisions = 1;
  change->time = now;
  change->fired = transition;
  change->started = MYR_NONE;
}

static myr_fate apply_force(myr_order *o) {
  myr_population *p = o->population;
  uint32_t row = o->row, state = o->command.index;
  const myr_binding *b = p->binding;
  myr_minds minds = myr_minds_of(p, b);
  const char *path = b->program->states[state].info.path;
  /* Machines in different branches of a tree may have the same paths. */
  while (state < b->program->state_count &&
         (strcmp(b->program->states[state].info.path, path) != 0 ||
          myr_program_force(b->program, &minds, row, state, p->state.now, NULL) != MYR_OK))
    state++;
  if (state == b->program->state_count)
    return MYR_DROPPED;
  myr_report_events(p, &(myr_report){row, b->program->states[state].forced, MYR_NONE, MYR_RUNNING},
                    1);
  if (myr_subject_equal(p->world->watch.subject, myr_subject_of(p->world, p->ids[row])))
    note_forced(&p->world->watch.last_change, p->state.now, b->program->states[state].forced);
  if (!myr_time_reached(p->state.now, myr_thinkers_of(p)->due[row]))
    myr_thinkers_of(p)->due[row] = p->state.now + 1;
  return MYR_APPLIED;
}

static bool has_focus(const myr_world *world, const myr_command *c) {
  (void)world;
  return c->index < MYR_MAX_FOCI && myr_is_position_or_unset(c->point);
}

const myr_command_kind myr_think_commands[] = {
    {MYR_COMMAND_FOCUS, MYR_FOR_WORLD, myr_apply_focus, .is_sound = has_focus},
    {MYR_COMMAND_BRAIN, MYR_FOR_POPULATION, .apply = apply_brain},
    {MYR_COMMAND_SHARED_PARAMETER, MYR_FOR_POPULATION, apply_shared_parameter, has_finite_value,
     .names_entry = true, .entry = MYR_ENTRY_PARAMETER},
    {MYR_COMMAND_FACT, MYR_FOR_MEMBER, apply_fact, NULL, .names_entry = true,
     .entry = MYR_ENTRY_FACT, .has_subject = true},
    {MYR_COMMAND_PARAMETER, MYR_FOR_MEMBER, apply_parameter, NULL, .names_entry = true,
     .entry = MYR_ENTRY_PARAMETER},
    {MYR_COMMAND_FORCE, MYR_FOR_MEMBER, apply_force, NULL, .names_entry = true,
     .entry = MYR_ENTRY_STATE},
    {0}};
