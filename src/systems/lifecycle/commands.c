/* The game's commands that change who is alive, or stop a population. */
#include "systems/lifecycle/lifecycle.h"

myr_status myr_population_resize(myr_world *world, myr_population_id population, uint32_t count) {
  myr_population *p;
  MYR_TRY(myr_get_population(world, population, &p));
  if (count > p->def.capacity)
    return myr_fail(&world->error, MYR_INVALID, "'%s' has a capacity of %u, and cannot grow to %u",
                    p->def.name, p->def.capacity, count);
  return myr_enqueue_for_population(world, population,
                                    (myr_command){.type = MYR_COMMAND_RESIZE, .index = count});
}

static myr_fate apply_resize(myr_order *o) {
  o->population->state.requested = o->command.index;
  return MYR_APPLIED;
}

static bool has_size(const myr_world *world, const myr_command *c) {
  const myr_population *p = myr_population_of(world, c->id);
  return myr_is_position_or_unset(c->point) &&
         (!p || c->id >> 32 != world->slots[p->members.population.index].generation ||
          c->index <= p->def.capacity);
}

myr_status myr_population_pause(myr_world *world, myr_population_id population, bool paused) {
  return myr_enqueue_for_population(world, population,
                                    (myr_command){.type = MYR_COMMAND_PAUSE, .index = paused});
}

static myr_fate apply_pause(myr_order *o) {
  o->population->state.paused = o->command.index;
  return MYR_APPLIED;
}

myr_status myr_population_enable(myr_world *world, myr_population_id population, bool enabled) {
  return myr_enqueue_for_population(world, population,
                                    (myr_command){.type = MYR_COMMAND_ENABLE, .index = enabled});
}

static myr_fate apply_enable(myr_order *o) {
  myr_population *p = o->population;
  p->state.disabled = !o->command.index;
  for (uint32_t row = 0; p->state.disabled && row < myr_live(p); row++)
    if (!(p->flags[row] & MYR_RETIRING))
      myr_mark_retiring(p, row, true);
  return MYR_APPLIED;
}

static bool has_flag(const myr_world *world, const myr_command *c) {
  (void)world;
  return c->index <= 1;
}

/* Of the member that myr_take_slot will give after `nth` others. */
static uint64_t coming_id(const myr_population *p, uint32_t nth) {
  return myr_make_id(p->members.population.index, 0, 0) | p->ids[myr_first_free_entry(p) + nth];
}

static myr_status place_spawn(const myr_population *p, const myr_placement *placement,
                              myr_command *command) {
  MYR_TRY(myr_check_placement(&p->def, p->world->ground, placement, &p->world->error));
  command->index = MYR_IS_PLACED;
  command->point = placement->position;
  command->value = placement->has_facing ? placement->facing : myr_unset();
  command->second_point = placement->has_goal ? placement->goal : myr_unset_point();
  return MYR_OK;
}

myr_status myr_population_spawn(myr_world *world, myr_population_id population,
                                const myr_placement *placement, myr_subject *subject) {
  myr_population *p;
  myr_command command = {.type = MYR_COMMAND_SPAWN};
  if (subject)
    *subject = (myr_subject){0};
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(myr_require_queue_room(world));
  if (placement)
    MYR_TRY(place_spawn(p, placement, &command));
  if (!p->state.free_count)
    return myr_fail(&world->error, MYR_FULL, "'%s' is at its capacity of %u", p->def.name,
                    p->def.capacity);
  command.id = coming_id(p, 0);
  MYR_TRY(myr_reserve_for_points(world, &command)); /* so that nothing fails once it has a slot */
  myr_take_slot(p);
  if (subject)
    *subject = myr_subject_of(world, command.id);
  return myr_enqueue(world, command);
}

typedef struct spawn_array {
  const myr_population *population;
  const myr_vec3 *positions;
} spawn_array;

static myr_status make_spawn(void *context, uint32_t nth, myr_order *o) {
  const spawn_array *array = context;
  const myr_population *p = array->population;
  o->command.id = coming_id(p, nth);
  return array->positions
             ? place_spawn(p, &(myr_placement){.position = array->positions[nth]}, &o->command)
             : MYR_OK;
}

myr_status myr_population_spawn_many(myr_world *world, myr_population_id population,
                                     const myr_vec3 *positions, uint32_t count,
                                     myr_subject *subjects) {
  myr_population *p;
  MYR_TRY(myr_get_population(world, population, &p));
  if (count > p->state.free_count)
    return myr_fail(&world->error, MYR_FULL,
                    "'%s' has a capacity of %u, which leaves room for %u more and not %u",
                    p->def.name, p->def.capacity, p->state.free_count, count);
  MYR_TRY(myr_enqueue_array(world, MYR_COMMAND_SPAWN, NULL, count, make_spawn,
                            &(spawn_array){p, positions}));
  for (uint32_t i = 0; i < count; i++) {
    if (subjects)
      subjects[i] = myr_subject_of(world, coming_id(p, 0));
    myr_take_slot(p);
  }
  return MYR_OK;
}

/* The size is raised in its turn even if the spawn must wait, so that a later resize still wins. */
static myr_fate apply_spawn(myr_order *o) {
  myr_population *p = o->population;
  myr_command *c = &o->command;
  myr_world *world = p->world;
  myr_placement placement = {c->point, c->second_point, !isnan(c->second_point.x), !isnan(c->value),
                             c->value};
  if (p->state.disabled) {
    myr_free_slot(p, myr_slot_of(c->id));
    return MYR_DROPPED;
  }
  p->state.requested += !c->is_counted && p->state.requested < p->def.capacity;
  c->is_counted = true;
  if (!myr_budget_left(world, MYR_WORK_LIFECYCLE) ||
      !myr_spawn(p, myr_slot_of(c->id), c->index & MYR_IS_PLACED ? &placement : NULL))
    return MYR_WAITS;
  world->tick.spent[MYR_WORK_LIFECYCLE]++;
  return MYR_APPLIED;
}

static bool has_placement(const myr_world *world, const myr_command *c) {
  (void)world;
  return myr_is_position(c->point) && myr_is_position_or_unset(c->second_point) &&
         !(fabsf(c->value) > MYR_MAX_ANGLE);
}

myr_status myr_member_retire(myr_world *world, myr_subject subject) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_RETIRE, &o));
  return myr_enqueue(world, o.command);
}

myr_status myr_members_retire(myr_world *world, const myr_subject *subjects, uint32_t count) {
  MYR_TRY(myr_require_array(world, subjects, count, "the subjects"));
  return myr_enqueue_array(world, MYR_COMMAND_RETIRE, subjects, count, NULL, NULL);
}

myr_status myr_member_respawn(myr_world *world, myr_subject subject) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_RESPAWN, &o));
  return myr_enqueue(world, o.command);
}

static myr_fate apply_retirement(myr_order *o) {
  myr_mark_retiring(o->population, o->row, o->command.type == MYR_COMMAND_RESPAWN);
  return MYR_APPLIED;
}

const myr_command_kind myr_lifecycle_commands[] = {
    {MYR_COMMAND_RESIZE, MYR_FOR_POPULATION, apply_resize, .is_sound = has_size},
    {MYR_COMMAND_PAUSE, MYR_FOR_POPULATION, apply_pause, .is_sound = has_flag},
    {MYR_COMMAND_ENABLE, MYR_FOR_POPULATION, apply_enable, .is_sound = has_flag},
    {MYR_COMMAND_SPAWN, MYR_FOR_NEW_MEMBER, apply_spawn, .is_sound = has_placement,
     .reserve = myr_reserve_for_points},
    {MYR_COMMAND_RETIRE, MYR_FOR_MEMBER, .apply = apply_retirement},
    {MYR_COMMAND_RESPAWN, MYR_FOR_MEMBER, .apply = apply_retirement},
    {MYR_COMMAND_WAVE, MYR_FOR_POPULATION, myr_apply_wave, .is_sound = myr_is_wave_sound,
     .reserve = myr_reserve_for_points},
    {0}};
