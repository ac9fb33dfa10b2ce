/* Binding a brain to a population: its program, its states, and where each fact comes from. */
#include "brain/brain.h"
#include "world/flight.h"

#include <string.h>

static myr_status bind_with_builtins(const myr_brain *brain, myr_program_def def,
                                     const myr_terrain *terrain, bool has_body,
                                     myr_program **program, myr_error *error) {
  const char *const *materials = terrain ? terrain->material_names : NULL;
  myr_task_storage move_to, steer;
  myr_task_def tasks[] = {myr_patrol_task(),       myr_move_to_task(&move_to, materials),
                          myr_flee_task(),         myr_retire_task(),
                          myr_perch_task(),        myr_leave_perch_task(),
                          myr_raise_alarm_task(),  myr_steer_task(&steer, materials),
                          myr_dig_task(),          myr_remember_task(),
                          myr_follow_leader_task()};
  for (uint32_t i = 0; !has_body && i < MYR_COUNT_OF(tasks); i++)
    tasks[i].start = tasks[i].step = tasks[i].cancel = NULL;
  def.size = sizeof def;
  def.host_tasks = tasks;
  def.host_task_count = MYR_COUNT_OF(tasks);
  return myr_program_bind(brain, &def, program, error);
}

bool myr_builtin_task_at(uint32_t nth, myr_described_task *task) {
  myr_task_storage move_to, steer;
  const myr_task_def tasks[] = {myr_patrol_task(),       myr_move_to_task(&move_to, NULL),
                                myr_flee_task(),         myr_retire_task(),
                                myr_perch_task(),        myr_leave_perch_task(),
                                myr_raise_alarm_task(),  myr_steer_task(&steer, NULL),
                                myr_dig_task(),          myr_remember_task(),
                                myr_follow_leader_task()};
  if (nth >= MYR_COUNT_OF(tasks))
    return false;
  *task = (myr_described_task){.def = tasks[nth]};
  for (uint32_t i = 0; i < task->def.argument_count; i++)
    task->arguments[i] = tasks[nth].arguments[i];
  task->def.arguments = task->arguments;
  if (task->def.context)
    task->help.arguments[MYR_STEER_HEADINGS] =
        (myr_argument_help){NULL, MYR_MIN_HEADINGS, MYR_MAX_HEADINGS};
  return true;
}

static myr_program_def def_for_any_game(const myr_allocator *allocator) {
  return (myr_program_def){.allocator = myr_allocator_or_default(allocator),
                           .host_facts = myr_builtin_facts,
                           .host_fact_count = myr_builtin_fact_count,
                           .capabilities = ~0U,
                           .allow_missing_tasks = true,
                           .allow_missing_points = true,
                           .list_warnings = true};
}

myr_status myr_brain_check(const myr_brain *brain, const myr_allocator *allocator,
                           myr_program **program, myr_error *error) {
  return bind_with_builtins(brain, def_for_any_game(allocator), NULL, true, program, error);
}

myr_status myr_bind_bodiless(const myr_brain *brain, myr_program **program, myr_error *error) {
  return bind_with_builtins(brain, def_for_any_game(NULL), NULL, false, program, error);
}

static uint32_t capabilities_of(const myr_population_def *def) {
  uint32_t own = MYR_CAPABILITY_PERCHES | MYR_CAPABILITY_FLIGHT;
  return (def->capabilities & ~own) | MYR_CAPABILITY_FIELDS | (def->flies ? own : 0U) |
         (def->takes_perches ? MYR_CAPABILITY_PERCHES : 0U);
}

/* The world's facts are the built-in ones, and then each actor as a subject. */
static myr_status bind_program(const myr_population *p, const myr_brain *brain,
                               bool may_lack_actors, myr_program **program, myr_error *error) {
  const myr_world *world = p->world;
  myr_arena scratch = myr_arena_make(&world->def.allocator);
  uint32_t count = myr_builtin_fact_count;
  myr_fact_spec *facts = MYR_TAKE(&scratch, myr_fact_spec, count + world->population_count);
  if (!facts)
    return myr_fail_memory(error, "a program");
  memcpy(facts, myr_builtin_facts, count * sizeof *facts);
  for (uint32_t i = 0; i < world->population_count; i++)
    if (world->populations[i]->is_actor)
      facts[count++] = (myr_fact_spec){world->populations[i]->def.name, MYR_FACT_SUBJECT, 0};
  for (uint32_t i = myr_first_hideable_point; i < myr_builtin_fact_count; i++)
    for (uint32_t k = myr_builtin_fact_count; k < count; k++)
      facts[i].name = strcmp(facts[i].name, facts[k].name) == 0 ? "" : facts[i].name;
  myr_program_def def = {.allocator = world->def.allocator,
                         .tasks = p->wrapped_tasks,
                         .task_count = p->def.task_count,
                         .host_facts = facts,
                         .host_fact_count = count,
                         .capabilities = capabilities_of(&p->def),
                         .parameter_capacity = p->def.parameter_capacity,
                         .history_capacity = p->def.history_capacity,
                         .allow_missing_tasks = p->def.allow_missing_tasks,
                         .allow_missing_points = may_lack_actors};
  myr_status status = bind_with_builtins(brain, def, world->terrain, true, program, error);
  myr_arena_free(&scratch);
  return status;
}

static myr_column fact_column(const myr_fact_info *fact) {
  switch (fact->type) {
  case MYR_FACT_NUMBER:
    return myr_open_column(fact->name, MYR_COLUMN_FLOAT, sizeof(float), &fact->initial_number);
  case MYR_FACT_POINT:
    return myr_open_column(fact->name, MYR_COLUMN_POINT, sizeof(myr_vec3), &fact->initial_point);
  default: return myr_open_column(fact->name, MYR_COLUMN_SUBJECT, sizeof(myr_subject), NULL);
  }
}

/* The game's column of that name, which then starts at `wanted.initial` unless it has its own. */
static myr_status claim_game_column(const myr_population *p, myr_binding *b, myr_column wanted,
                                    myr_column **column, myr_error *error) {
  *column = myr_find_column(&p->table, p->def.column_count, wanted.name);
  if (!*column)
    return MYR_OK;
  if ((*column)->type != wanted.type)
    return myr_fail(error, MYR_INVALID, "the brain uses '%s', so that column must be a %s",
                    wanted.name, myr_column_type_name(wanted.type));
  b->initials[*column - p->table.columns] = wanted.initial;
  return MYR_OK;
}

static myr_status bind_fact(const myr_population *p, myr_binding *b, uint32_t index,
                            myr_fact_source *source, myr_error *error) {
  const myr_fact_info *info = &b->program->facts[index];
  myr_fact_binding *fact = &b->facts[index];
  *fact = (myr_fact_binding){
      .population = p, .binding = b, .builtin = MYR_NONE, .actor = info->initial_actor};
  *source = (myr_fact_source){.read = myr_read_fact, .context = fact};
  if (info->origin != MYR_FROM_BRAIN) {
    if (info->host_index < myr_builtin_fact_count)
      fact->builtin = info->host_index;
    else
      fact->actor = info->name;
    return MYR_OK;
  }
  MYR_TRY(claim_game_column(p, b, fact_column(info), &fact->column, error));
  if (!fact->column) {
    if (!myr_add_column(&b->arena, &b->table, fact_column(info), p->def.capacity))
      return myr_fail_memory(error, "a population's facts");
    fact->column = &b->table.columns[b->table.count - 1];
  }
  b->fact_columns[index] = (myr_fact_column){fact->column->data, info->type, fact->column->stride};
  if (info->type != MYR_FACT_SUBJECT) /* a subject's position has to be looked up */
    *source = (myr_fact_source){.data = fact->column->data, .stride = fact->column->stride};
  return MYR_OK;
}

static myr_status add_steering(const myr_population *p, myr_binding *b, myr_error *error) {
  static const myr_field fields[] = {MYR_PLACE(myr_steered, velocity),
                                     MYR_PLACE(myr_steered, best_target),
                                     MYR_PLACE(myr_steered, spacing),
                                     MYR_BYTES(myr_steered, flags),
                                     {0}};
  myr_column column = {
      "steered", MYR_COLUMN_BYTES, sizeof *b->steered, NULL, NULL, MYR_PART_WALKS, fields, 0};
  b->steered = myr_add_column(&b->arena, &b->table, column, p->def.capacity);
  return b->steered ? MYR_OK : myr_fail_memory(error, "a population's steering");
}

static myr_status furnish_binding(myr_population *p, myr_binding *b, myr_error *error) {
  const myr_program *program = b->program;
  myr_arena *arena = &b->arena;
  myr_fact_source *sources = MYR_TAKE(arena, myr_fact_source, program->fact_count);
  float *unset = MYR_TAKE(arena, float, 1);
  b->facts = MYR_TAKE(arena, myr_fact_binding, program->fact_count);
  b->fact_columns = MYR_TAKE(arena, myr_fact_column, program->fact_count);
  b->parameters = MYR_TAKE(arena, float, program->parameter_count);
  b->shared = MYR_TAKE(arena, float, program->parameter_count);
  b->overrides = MYR_TAKE(arena, float *, program->parameter_count);
  b->initials = MYR_TAKE(arena, const void *, p->def.column_count);
  b->needs = myr_needs_of(p, program);
  b->blows = b->needs & MYR_NEEDS_BLOWS ? MYR_TAKE(arena, float, p->def.capacity) : NULL;
  b->table.capacity = program->fact_count + 2; /* so that columns never move */
  b->table.columns = MYR_TAKE(arena, myr_column, b->table.capacity);
  myr_column column = {
      "mind", MYR_COLUMN_BYTES, program->mind.state_size, NULL, NULL, MYR_PART_MINDS, myr_any_bytes,
      0};
  void *states = myr_add_column(arena, &b->table, column, p->def.capacity);
  if (arena->failed)
    return myr_fail_memory(error, "a population's minds");
  *unset = myr_unset();
  for (uint32_t i = 0; i < program->fact_count; i++)
    MYR_TRY(bind_fact(p, b, i, &sources[i], error));
  for (uint32_t i = 0; i < program->parameter_count; i++) {
    myr_column *found;
    column = myr_open_column(program->parameters[i].name, MYR_COLUMN_FLOAT, 0, unset);
    MYR_TRY(claim_game_column(p, b, column, &found, error));
    b->overrides[i] = found ? (float *)(void *)found->data : NULL;
    b->parameters[i] = program->parameters[i].value;
    b->shared[i] = *unset;
  }
  if (b->needs & MYR_NEEDS_STEERING)
    MYR_TRY(add_steering(p, b, error));
  b->minds = (myr_minds){.size = sizeof b->minds,
                         .states = states,
                         .facts = sources,
                         .parameters = b->parameters,
                         .overrides = (const float *const *)b->overrides,
                         .columns = p->host.members.columns,
                         .host = &p->host,
                         .task_ended = myr_stop_walkers,
                         .simd = p->world->def.simd,
                         .ids = p->host.ids,
                         .list_targets = myr_list_targets};
  myr_binding_link(b);
  return MYR_OK;
}

static myr_brain_copy copy_brain(myr_arena *arena, const myr_brain *brain) {
  size_t size = myr_brain_cook(brain, NULL, 0);
  void *cooked = myr_arena_take(arena, size, 1);
  myr_brain_cook(brain, cooked, size);
  const char *text = brain->source.text ? myr_arena_string(arena, brain->source.text) : NULL;
  bool text_is_whole = text && !brain->source.next;
  return (myr_brain_copy){myr_arena_string(arena, brain->source.name),
                          text,
                          cooked,
                          size,
                          text_is_whole ? (const void *)text : cooked,
                          text_is_whole ? brain->source.length : size,
                          brain->is_file};
}

myr_status myr_binding_create(myr_population *p, const myr_brain *brain, bool may_lack_actors,
                              myr_binding **binding, myr_error *error) {
  myr_binding *b = myr_binding_hold(MYR_NEW(&p->world->def.allocator, myr_binding));
  if (!b)
    return myr_fail_memory(error, "a population's minds");
  myr_status status = bind_program(p, brain, may_lack_actors, &b->program, error);
  if (status == MYR_OK)
    status = myr_check_flight_brain(p, b->program, error);
  if (status == MYR_OK) {
    b->brain = copy_brain(&b->arena, brain);
    status = furnish_binding(p, b, error);
  }
  if (status == MYR_OK)
    status = myr_reserve_needs(p, b->needs, error);
  if (status == MYR_OK)
    *binding = b;
  else
    myr_binding_release(b);
  return status;
}

myr_binding *myr_binding_hold(myr_binding *binding) {
  if (binding)
    binding->holders++;
  return binding;
}

void myr_binding_release(myr_binding *binding) {
  if (!binding || --binding->holders)
    return;
  myr_program_destroy(binding->program);
  myr_arena_free(&binding->arena);
}

void myr_binding_link(myr_binding *binding) {
  for (uint32_t i = 0; binding && i < binding->program->fact_count; i++) {
    myr_fact_binding *fact = &binding->facts[i];
    const myr_world *world = fact->population->world;
    myr_population_id id = myr_world_find_population(world, fact->actor);
    fact->named = id.generation ? world->slots[id.index].population : NULL;
  }
}

static void start_subject_fact(const myr_fact_binding *fact, uint32_t row) {
  if (fact->column && fact->named)
    ((myr_subject *)(void *)fact->column->data)[row] =
        myr_members_subject(&fact->named->host.members, 0);
}

void myr_binding_start_row(const myr_binding *binding, uint32_t row) {
  for (uint32_t i = 0; binding && i < binding->program->fact_count; i++)
    start_subject_fact(&binding->facts[i], row);
}

void myr_reset_column(const myr_population *p, const myr_binding *binding,
                      const myr_column *column) {
  const void *initial = column->initial;
  for (uint32_t i = 0; !initial && binding && i < p->def.column_count; i++)
    initial = column == &p->table.columns[i] ? binding->initials[i] : NULL;
  memset(column->data, 0, (size_t)myr_live(p) * column->stride);
  for (size_t row = 0; initial && row < myr_live(p); row++)
    memcpy(column->data + row * column->stride, initial, column->stride);
  for (uint32_t i = 0; binding && i < binding->program->fact_count; i++)
    for (uint32_t row = 0; binding->facts[i].column == column && row < myr_live(p); row++)
      start_subject_fact(&binding->facts[i], row);
}
