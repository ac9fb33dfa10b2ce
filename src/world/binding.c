/* Binding a brain to a population: its program, its states, and where each fact comes from. */
#include "brain/program.h"
#include "world/world.h"

#include <string.h>

enum { BUILTIN_TASKS = 4 };

static myr_status bind_with_builtins(const myr_brain *brain, myr_program_def def,
                                     myr_program **program, myr_error *error) {
  myr_task_def tasks[BUILTIN_TASKS] = {myr_patrol_task(), myr_move_to_task(), myr_flee_task(),
                                       myr_retire_task()};
  def.size = sizeof def;
  def.host_tasks = tasks;
  def.host_task_count = BUILTIN_TASKS;
  return myr_program_bind(brain, &def, program, error);
}

myr_status myr_check_brain(const myr_brain *brain, const myr_allocator *allocator,
                           myr_program **program, myr_error *error) {
  myr_program_def def = {.allocator = myr_allocator_or_default(allocator),
                         .host_facts = myr_builtin_facts,
                         .host_fact_count = myr_builtin_fact_count,
                         .capabilities = ~0U,
                         .allow_missing_tasks = true,
                         .allow_missing_points = true};
  return bind_with_builtins(brain, def, program, error);
}

/* The world's facts are the built-in ones, and then each actor as a subject. */
static myr_status bind_program(const myr_population *p, const myr_brain *brain,
                               myr_program **program, myr_error *error) {
  const myr_world *world = p->world;
  myr_arena scratch = myr_arena_make(&world->def.allocator);
  uint32_t count = myr_builtin_fact_count;
  myr_fact_def *facts = MYR_TAKE(&scratch, myr_fact_def, count + world->population_count);
  if (!facts)
    return myr_fail_memory(error, "a program");
  memcpy(facts, myr_builtin_facts, count * sizeof *facts);
  for (uint32_t i = 0; i < world->population_count; i++)
    if (world->populations[i]->is_actor)
      facts[count++] = (myr_fact_def){world->populations[i]->def.name, MYR_FACT_SUBJECT};
  myr_program_def def = {.allocator = world->def.allocator,
                         .tasks = p->def.tasks,
                         .task_count = p->def.task_count,
                         .host_facts = facts,
                         .host_fact_count = count,
                         .capabilities = p->def.capabilities,
                         .parameter_capacity = p->def.parameter_capacity,
                         .history_capacity = p->def.history_capacity,
                         .allow_missing_tasks = p->def.allow_missing_tasks};
  myr_status status = bind_with_builtins(brain, def, program, error);
  myr_arena_free(&scratch);
  return status;
}

static myr_column fact_column(const myr_fact_info *fact) {
  switch (fact->type) {
  case MYR_FACT_NUMBER:
    return (myr_column){fact->name, MYR_COLUMN_FLOAT, sizeof(float), NULL, &fact->initial_number};
  case MYR_FACT_POINT:
    return (myr_column){fact->name, MYR_COLUMN_POINT, sizeof(myr_vec3), NULL, &fact->initial_point};
  default: return (myr_column){fact->name, MYR_COLUMN_SUBJECT, sizeof(myr_subject), NULL, NULL};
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
                    wanted.name,
                    wanted.type == MYR_COLUMN_FLOAT   ? "MYR_COLUMN_FLOAT"
                    : wanted.type == MYR_COLUMN_POINT ? "MYR_COLUMN_POINT"
                                                      : "MYR_COLUMN_SUBJECT");
  b->initials[*column - p->table.columns] = wanted.initial;
  return MYR_OK;
}

static myr_status bind_fact(const myr_population *p, myr_binding *b, uint32_t index,
                            myr_fact_source *source, myr_error *error) {
  const myr_fact_info *info = &b->program->facts[index];
  myr_fact_binding *fact = &b->facts[index];
  *fact = (myr_fact_binding){.population = p, .builtin = MYR_NONE, .actor = info->initial_actor};
  *source = (myr_fact_source){.read = myr_read_fact, .context = fact};
  if (info->origin == MYR_FROM_HOST) {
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
  if (info->type != MYR_FACT_SUBJECT) /* a subject's position has to be looked up */
    *source = (myr_fact_source){.data = fact->column->data, .stride = fact->column->stride};
  return MYR_OK;
}

static myr_status furnish(myr_population *p, myr_binding *b, myr_error *error) {
  const myr_program *program = b->program;
  myr_arena *arena = &b->arena;
  myr_fact_source *sources = MYR_TAKE(arena, myr_fact_source, program->fact_count);
  float *unset = MYR_TAKE(arena, float, 1);
  b->facts = MYR_TAKE(arena, myr_fact_binding, program->fact_count);
  b->parameters = MYR_TAKE(arena, float, program->parameter_count);
  b->overrides = MYR_TAKE(arena, float *, program->parameter_count);
  b->initials = MYR_TAKE(arena, const void *, p->def.column_count);
  b->table.capacity = program->fact_count + 1; /* so that columns never move */
  b->table.columns = MYR_TAKE(arena, myr_column, b->table.capacity);
  myr_column column = {"mind", MYR_COLUMN_BYTES, program->state_size, NULL, NULL};
  void *states = myr_add_column(arena, &b->table, column, p->def.capacity);
  if (arena->failed)
    return myr_fail_memory(error, "a population's minds");
  *unset = myr_unset();
  for (uint32_t i = 0; i < program->fact_count; i++)
    MYR_TRY(bind_fact(p, b, i, &sources[i], error));
  for (uint32_t i = 0; i < program->parameter_count; i++) {
    myr_column *found;
    column = (myr_column){program->parameters[i].name, MYR_COLUMN_FLOAT, 0, NULL, unset};
    MYR_TRY(claim_game_column(p, b, column, &found, error));
    b->overrides[i] = found ? (float *)(void *)found->data : NULL;
    b->parameters[i] = program->parameters[i].value;
  }
  b->minds = (myr_minds){.size = sizeof b->minds,
                         .states = states,
                         .facts = sources,
                         .parameters = b->parameters,
                         .overrides = (const float *const *)b->overrides,
                         .columns = p->host.members.columns,
                         .host = &p->host,
                         .task_ended = myr_stop_walkers,
                         .simd = p->world->def.simd};
  myr_binding_link(b);
  return MYR_OK;
}

myr_status myr_binding_create(myr_population *p, const myr_brain *brain, myr_binding **binding,
                              myr_error *error) {
  myr_binding *b = MYR_NEW(&p->world->def.allocator, myr_binding);
  if (!b)
    return myr_fail_memory(error, "a population's minds");
  b->serial = p->world->state.binding_serial + 1;
  myr_status status = bind_program(p, brain, &b->program, error);
  if (status == MYR_OK)
    status = furnish(p, b, error);
  if (status == MYR_OK)
    *binding = b;
  else
    myr_binding_destroy(b);
  return status;
}

void myr_binding_destroy(myr_binding *binding) {
  if (!binding)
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

void myr_cancel_tasks(myr_population *p, const uint32_t *rows, uint32_t count) {
  if (!p->binding)
    return;
  bool was_in_callback = p->world->in_callback;
  p->world->in_callback = true;
  myr_program_reset(p->binding->program, &p->binding->minds,
                    &(myr_rows){.rows = rows, .count = count}, NULL);
  p->world->in_callback = was_in_callback;
}

static void fill_column(const myr_column *column, const void *value, uint32_t rows) {
  for (size_t row = 0; value && row < rows; row++)
    memcpy(column->data + row * column->stride, value, column->stride);
}

static void carry_fact_over(const myr_population *p, const myr_binding *old,
                            const myr_fact_binding *fact) {
  const myr_column *column = fact->column;
  if (!column || column == myr_find_column(&p->table, p->def.column_count, column->name))
    return;
  uint32_t before = old ? myr_program_find_fact(old->program, column->name) : MYR_NONE;
  const myr_column *source = before == MYR_NONE ? NULL : old->facts[before].column;
  if (source && source->type == column->type) {
    memcpy(column->data, source->data, (size_t)myr_live(p) * column->stride);
    return;
  }
  fill_column(column, column->initial, myr_live(p));
  for (uint32_t row = 0; row < myr_live(p); row++)
    start_subject_fact(fact, row);
}

void myr_binding_swap(myr_population *p) {
  myr_cancel_tasks(p, NULL, myr_live(p)); /* first, as a callback may ask for yet another brain */
  myr_binding *old = p->binding, *next = p->next_binding;
  p->next_binding = NULL;
  for (uint32_t i = 0; old && i < old->program->parameter_count; i++) {
    uint32_t same = myr_program_find_parameter(next->program, old->program->parameters[i].name);
    if (same != MYR_NONE && old->parameters[i] != old->program->parameters[i].value)
      next->parameters[same] = old->parameters[i];
  }
  myr_forget_program(p);
  myr_binding_link(next);
  for (uint32_t i = 0; i < next->program->fact_count; i++)
    carry_fact_over(p, old, &next->facts[i]);
  /* Until a first brain says what they mean, the game's columns with no default hold zeros. */
  for (uint32_t i = 0; !old && i < p->def.column_count; i++)
    if (!p->table.columns[i].initial)
      fill_column(&p->table.columns[i], next->initials[i], myr_live(p));
  for (uint32_t row = 0; !old && row < myr_live(p); row++)
    myr_schedule_first_decision(p, row);
  p->binding = next;
  myr_binding_destroy(old);
}
