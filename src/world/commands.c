/* Checking commands and queueing them. stage_commands.c applies them. */
#include "base/text.h"
#include "brain/program.h"
#include "sense/sense.h"
#include "world/world.h"

#include <string.h>

static myr_status require_room(myr_world *world) {
  if (world->state.command_count < world->def.command_capacity)
    return MYR_OK;
  return myr_fail(&world->error, MYR_FULL,
                  "the command queue is full: step the world, or raise command_capacity from %u",
                  world->def.command_capacity);
}

myr_status myr_enqueue(myr_world *world, myr_command command) {
  MYR_TRY(require_room(world));
  world->commands[world->state.command_count++] = command;
  myr_notify(world,
             (myr_input){.type = MYR_INPUT_COMMAND, .data = &command, .size = sizeof command});
  return MYR_OK;
}

static myr_status for_population(myr_world *world, myr_population_id id, myr_command command) {
  myr_population *p;
  MYR_TRY(myr_get_population(world, id, &p));
  command.id = myr_make_id(id.index, 0, id.generation);
  return myr_enqueue(world, command);
}

/* A command on its way to a member. */
typedef struct order {
  myr_population *population;
  uint32_t row;
  myr_command command;
} order;

static myr_status address(myr_world *world, myr_subject subject, myr_command_type type, order *o) {
  o->command = (myr_command){.id = myr_id_of(subject), .type = type};
  return myr_get_member(world, subject, &o->population, &o->row);
}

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

myr_status myr_population_resize(myr_world *world, myr_population_id population, uint32_t count) {
  myr_population *p;
  MYR_TRY(myr_get_population(world, population, &p));
  if (count > p->def.capacity)
    return myr_fail(&world->error, MYR_INVALID, "'%s' has a capacity of %u, and cannot grow to %u",
                    p->def.name, p->def.capacity, count);
  return for_population(world, population,
                        (myr_command){.type = MYR_COMMAND_RESIZE, .index = count});
}

myr_status myr_population_pause(myr_world *world, myr_population_id population, bool paused) {
  return for_population(world, population,
                        (myr_command){.type = MYR_COMMAND_PAUSE, .index = paused});
}

myr_status myr_population_enable(myr_world *world, myr_population_id population, bool enabled) {
  return for_population(world, population,
                        (myr_command){.type = MYR_COMMAND_ENABLE, .index = enabled});
}

myr_status myr_population_set_parameter(myr_world *world, myr_population_id population,
                                        const char *name, float value) {
  myr_population *p;
  myr_command command = {.type = MYR_COMMAND_SHARED_PARAMETER,
                         .value = isnan(value) ? myr_unset() : value};
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(resolve(p, PARAMETER, name, &command));
  MYR_TRY(myr_check_range(isnan(value) ? 0 : value, -FLT_MAX, FLT_MAX, name, &world->error));
  return for_population(world, population, command);
}

myr_status myr_population_set_brain(myr_world *world, myr_population_id population,
                                    const myr_brain *brain) {
  myr_population *p;
  myr_binding *binding;
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(require_room(world));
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

myr_status myr_population_spawn(myr_world *world, myr_population_id population,
                                const myr_placement *placement, myr_subject *subject) {
  myr_population *p;
  myr_command command = {.type = MYR_COMMAND_SPAWN, .index = placement != NULL};
  if (subject)
    *subject = (myr_subject){0};
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(require_room(world));
  if (placement) {
    MYR_TRY(myr_check_placement(&p->def, world->terrain, placement, &world->error));
    command.point = placement->position;
    command.value = placement->has_facing ? placement->facing : myr_unset();
    command.second_point = placement->has_goal ? placement->goal : myr_unset_point();
  }
  if (!p->state.free_count)
    return myr_fail(&world->error, MYR_FULL, "'%s' is at its capacity of %u", p->def.name,
                    p->def.capacity);
  uint32_t slot = myr_take_slot(p);
  command.id = myr_make_id(population.index, slot, p->generation[slot]);
  if (subject)
    *subject = myr_subject_of(world, command.id);
  return myr_enqueue(world, command);
}

myr_status myr_member_retire(myr_world *world, myr_subject subject) {
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_RETIRE, &o));
  return myr_enqueue(world, o.command);
}

myr_status myr_member_respawn(myr_world *world, myr_subject subject) {
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_RESPAWN, &o));
  return myr_enqueue(world, o.command);
}

myr_status myr_member_teleport(myr_world *world, myr_subject subject, myr_vec3 position) {
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_TELEPORT, &o));
  MYR_TRY(myr_check_placement(&o.population->def, world->terrain,
                              &(myr_placement){.position = position}, &world->error));
  o.command.point = position;
  return myr_enqueue(world, o.command);
}

myr_status myr_member_push(myr_world *world, myr_subject subject, myr_vec3 velocity) {
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_PUSH, &o));
  MYR_TRY(myr_check_range(sqrtf(myr_distance3_squared(velocity, (myr_vec3){0})), 0, MYR_MAX_SPEED,
                          "the speed of a push", &world->error));
  o.command.point = velocity;
  return myr_enqueue(world, o.command);
}

static myr_status enqueue_point(myr_world *world, myr_command command, const myr_vec3 *point,
                                const char *what) {
  if (point)
    MYR_TRY(myr_check_position(*point, what, &world->error));
  command.point = point ? *point : myr_unset_point();
  return myr_enqueue(world, command);
}

myr_status myr_member_set_goal(myr_world *world, myr_subject subject, const myr_vec3 *goal) {
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_GOAL, &o));
  return enqueue_point(world, o.command, goal, "the goal");
}

myr_status myr_member_face(myr_world *world, myr_subject subject, float angle) {
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_FACE, &o));
  MYR_TRY(myr_check_range(angle, -MYR_MAX_ANGLE, MYR_MAX_ANGLE, "the angle", &world->error));
  o.command.value = angle;
  return myr_enqueue(world, o.command);
}

myr_status myr_member_set_speed(myr_world *world, myr_subject subject, float speed) {
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_SPEED, &o));
  MYR_TRY(myr_check_range(speed, 0, MYR_MAX_SPEED, "speed", &world->error));
  o.command.value = speed;
  return myr_enqueue(world, o.command);
}

myr_status myr_member_set_senses(myr_world *world, myr_subject subject, float sight,
                                 float hearing) {
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_SENSES, &o));
  MYR_TRY(myr_check_range(sight, 0, MYR_MAX_COORDINATE, "sight", &world->error));
  MYR_TRY(myr_check_range(hearing, 0, MYR_MAX_COORDINATE, "hearing", &world->error));
  o.command.point = (myr_vec3){sight, hearing, 0};
  return myr_enqueue(world, o.command);
}

static myr_status address_fact(myr_world *world, myr_subject subject, const char *name,
                               myr_fact_type type, order *o) {
  static const char *const types[] = {"number", "point", "subject"};
  MYR_TRY(address(world, subject, MYR_COMMAND_FACT, o));
  MYR_TRY(resolve(o->population, FACT, name, &o->command));
  myr_fact_type actual = myr_coming_binding(o->population)->program->facts[o->command.index].type;
  if (actual != type)
    return myr_fail(&world->error, MYR_INVALID, "the fact '%s' is a %s, not a %s", name,
                    types[actual], types[type]);
  return MYR_OK;
}

myr_status myr_member_set_fact(myr_world *world, myr_subject subject, const char *name,
                               float value) {
  order o;
  MYR_TRY(address_fact(world, subject, name, MYR_FACT_NUMBER, &o));
  MYR_TRY(myr_check_range(value, -FLT_MAX, FLT_MAX, name, &world->error));
  o.command.value = value;
  return myr_enqueue(world, o.command);
}

myr_status myr_member_set_point_fact(myr_world *world, myr_subject subject, const char *name,
                                     const myr_vec3 *point) {
  order o;
  MYR_TRY(address_fact(world, subject, name, MYR_FACT_POINT, &o));
  return enqueue_point(world, o.command, point, name);
}

myr_status myr_member_set_subject_fact(myr_world *world, myr_subject subject, const char *name,
                                       myr_subject value) {
  order o, other;
  MYR_TRY(address_fact(world, subject, name, MYR_FACT_SUBJECT, &o));
  if (!myr_subject_equal(value, (myr_subject){0}))
    MYR_TRY(address(world, value, MYR_COMMAND_FACT, &other));
  o.command.other = myr_id_of(value);
  return myr_enqueue(world, o.command);
}

/* Plays the member's queued overrides, and this one, on a copy of its local slots. */
static myr_status check_local_slots(myr_world *world, const order *o) {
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
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_PARAMETER, &o));
  MYR_TRY(resolve(o.population, PARAMETER, name, &o.command));
  MYR_TRY(myr_check_range(isnan(value) ? 0 : value, -FLT_MAX, FLT_MAX, name, &world->error));
  o.command.value = isnan(value) ? myr_unset() : value;
  if (!myr_coming_binding(o.population)->overrides[o.command.index])
    MYR_TRY(check_local_slots(world, &o));
  return myr_enqueue(world, o.command);
}

myr_status myr_member_force_state(myr_world *world, myr_subject subject, const char *path) {
  order o;
  MYR_TRY(address(world, subject, MYR_COMMAND_FORCE, &o));
  MYR_TRY(resolve(o.population, STATE, path, &o.command));
  return myr_enqueue(world, o.command);
}

myr_status myr_world_post_noise(myr_world *world, myr_noise noise) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_check_noise(noise, &world->error));
  return myr_enqueue(world, (myr_command){.type = MYR_COMMAND_NOISE,
                                          .index = noise.categories,
                                          .value = noise.loudness,
                                          .point = noise.position});
}

myr_status myr_world_set_focus(myr_world *world, uint32_t focus, const myr_vec3 *position) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_check_range(focus, 0, MYR_MAX_FOCI - 1, "a focus's number", &world->error));
  return enqueue_point(world, (myr_command){.type = MYR_COMMAND_FOCUS, .index = focus}, position,
                       "the focus");
}

static myr_status for_terrain(myr_world *world, myr_area area, myr_command command) {
  MYR_TRY(myr_refuse_in_parallel(world));
  if (!world->terrain)
    return myr_fail(&world->error, MYR_INVALID, "this world has no terrain to change");
  MYR_TRY(myr_check_fill(world->terrain, area, command.index, &world->error));
  MYR_TRY(myr_check_damage(area, command.value, &world->error));
  command.point = (myr_vec3){area.x0, 0, area.z0};
  command.second_point = (myr_vec3){area.x1, 0, area.z1};
  return myr_enqueue(world, command);
}

myr_status myr_world_fill(myr_world *world, myr_area area, myr_material material) {
  return for_terrain(world, area, (myr_command){.type = MYR_COMMAND_FILL, .index = material});
}

myr_status myr_world_damage(myr_world *world, myr_area area, float amount) {
  return for_terrain(world, area, (myr_command){.type = MYR_COMMAND_DAMAGE, .value = amount});
}
