/* Binding a brain to a population: its program, its states, and where each fact comes from. */
#include "brain/brain.h"
#include "members/world.h"

#include <string.h>

static uint32_t capabilities_of(const myr_population_def *def) {
  uint32_t own = MYR_CAPABILITY_PERCHES | MYR_CAPABILITY_FLIGHT;
  return (def->capabilities & ~own) | MYR_CAPABILITY_FIELDS | (def->flies ? own : 0U) |
         (def->takes_perches ? MYR_CAPABILITY_PERCHES : 0U);
}

/* Each reserves a planner's workspace, so there are no more than it has jobs. */
static uint32_t threads_for(const myr_population *p) {
  enum { MOST_DECIDING = 20 };
  uint32_t jobs = (p->def.capacity - 1) / MYR_DECIDERS_A_JOB + 1;
  return p->world->def.jobs.run ? myr_min_u32(jobs, MOST_DECIDING) : 1;
}

myr_program_def myr_program_def_of(const myr_population *p) {
  return (myr_program_def){.allocator = p->world->def.allocator,
                           .tasks = p->wrapped_tasks,
                           .task_count = p->def.task_count,
                           .capabilities = capabilities_of(&p->def),
                           .parameter_capacity = p->def.parameter_capacity,
                           .history_capacity = p->def.history_capacity,
                           .allow_missing_tasks = p->def.allow_missing_tasks,
                           .thread_count = threads_for(p)};
}

static myr_status bind_program(const myr_population *p, const myr_brain *brain,
                               bool may_lack_actors, myr_program **program, myr_error *error) {
  myr_program_def def = myr_program_def_of(p);
  def.allow_missing_points = may_lack_actors;
  return myr_bind_to_systems(p->world->systems, brain, (myr_brain_setting){def, p->world, false},
                             program, error);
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
  *fact = (myr_fact_binding){.population = p, .binding = b, .actor = info->initial_actor};
  *source = (myr_fact_source){.read = myr_read_fact, .context = fact};
  if (info->origin != MYR_FROM_BRAIN) {
    fact->builtin = myr_fact_in(p->world->systems, info->host_index);
    if (!fact->builtin)
      fact->actor = info->name;
    fact->word = b->program->calls[index].word;
    fact->is_unserved = fact->builtin && !myr_is_fact_served(p, fact->builtin);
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

static myr_status reject_starting_fact(const myr_population *p, const myr_program *program,
                                       const char *name, myr_error *error) {
  myr_suggestion suggestion = myr_suggestion_make(name);
  for (const myr_fact_info *f = program->facts; f < program->facts + program->fact_count; f++)
    if (f->origin == MYR_FROM_BRAIN && f->type == MYR_FACT_NUMBER)
      myr_suggestion_offer(&suggestion, f->name);
  return myr_fail(error, MYR_INVALID,
                  "the 'facts' of '%s' give '%s', and its brain declares no such number%s",
                  p->def.name, name, myr_suggestion_hint(&suggestion));
}

/* A later brain may drop such a fact or narrow its range, so only the first is held to them. */
static myr_status bind_starting_facts(const myr_population *p, myr_binding *b, myr_error *error) {
  const myr_program *program = b->program;
  bool is_first = !p->binding && !b->may_lack_actors;
  for (uint32_t i = 0; i < p->def.fact_count; i++) {
    const myr_starting_fact *start = &p->def.facts[i];
    uint32_t fact = myr_program_find_fact(program, start->name);
    if (fact == MYR_NONE || !b->facts[fact].column ||
        program->facts[fact].type != MYR_FACT_NUMBER) {
      if (is_first)
        return reject_starting_fact(p, program, start->name, error);
      continue;
    }
    myr_trait bounds = myr_trait_bounds(&start->value);
    if (is_first && (myr_bound_fact(program, fact, bounds.low) != bounds.low ||
                     myr_bound_fact(program, fact, bounds.high) != bounds.high))
      return myr_fail(error, MYR_INVALID,
                      "the 'facts' of '%s' start '%s' outside its range of %g to %g", p->def.name,
                      start->name, (double)myr_bound_fact(program, fact, -FLT_MAX),
                      (double)myr_bound_fact(program, fact, FLT_MAX));
    b->facts[fact].start = &start->value;
  }
  return MYR_OK;
}

static myr_status init_binding(myr_population *p, myr_binding *b, myr_error *error) {
  const myr_program *program = b->program;
  myr_arena *arena = &b->arena;
  myr_fact_source *sources = MYR_TAKE(arena, myr_fact_source, program->fact_count);
  float *unset = MYR_TAKE(arena, float, 1);
  b->facts = MYR_TAKE(arena, myr_fact_binding, program->fact_count);
  b->parameters = MYR_TAKE(arena, float, program->parameter_count);
  b->shared = MYR_TAKE(arena, float, program->parameter_count);
  b->overrides = MYR_TAKE(arena, float *, program->parameter_count);
  b->initials = MYR_TAKE(arena, const void *, p->def.column_count);
  b->has_tracks = program->mind.track_count > 1;
  b->table.capacity =
      program->fact_count + program->drift_count + 1 + MYR_MAX_SYSTEMS; /* so that none moves */
  b->table.columns = MYR_TAKE(arena, myr_column, b->table.capacity);
  myr_column column = {"mind",
                       MYR_COLUMN_BYTES,
                       program->mind.state_size,
                       NULL,
                       NULL,
                       MYR_PART_MINDS,
                       myr_any_bytes,
                       0,
                       NULL};
  void *states = myr_add_column(arena, &b->table, column, p->def.capacity);
  if (arena->failed)
    return myr_fail_memory(error, "a population's minds");
  *unset = myr_unset();
  for (uint32_t i = 0; i < program->fact_count; i++)
    MYR_TRY(bind_fact(p, b, i, &sources[i], error));
  MYR_TRY(bind_starting_facts(p, b, error));
  for (uint32_t i = 0; i < program->parameter_count; i++) {
    myr_column *found;
    column = myr_open_column(program->parameters[i].name, MYR_COLUMN_FLOAT, 0, unset);
    MYR_TRY(claim_game_column(p, b, column, &found, error));
    b->overrides[i] = found ? (float *)(void *)found->data : NULL;
    b->parameters[i] = program->parameters[i].value;
    b->shared[i] = *unset;
  }

  b->minds = (myr_minds){.size = sizeof b->minds,
                         .states = states,
                         .facts = sources,
                         .parameters = b->parameters,
                         .overrides = (const float *const *)b->overrides,
                         .columns = p->members.columns,
                         .host = p,
                         .simd = p->world->def.simd,
                         .ids = p->ids};
  myr_binding_link(b);
  return MYR_OK;
}

/* Gives a system's refusal the place in the brain that it is about. */
static myr_status blame_brain(const myr_brain *brain, uint32_t offset, myr_status status,
                              myr_error *error) {
  if (status == MYR_INVALID && error) {
    myr_error cause = *error;
    myr_source_error(&brain->source, offset, error, "%s", cause.message);
  }
  return status;
}

/* What is large is reserved only once a brain is bound that uses it, and then stays so. */
static myr_status bind_systems(myr_population *p, myr_binding *b, const myr_brain *brain,
                               myr_error *error) {
  for (uint32_t i = 0; i < b->program->node_count; i++) {
    const myr_bound_node *node = &b->program->nodes[i];
    const myr_builtin_task *task =
        node->kind == MYR_NODE_TASK ? myr_task_in(p->world->systems, node->host_task) : NULL;
    if (task && !task->is_for_all && !myr_is_task_served(p, task))
      return myr_fail(error, MYR_INVALID, "the population '%s' lacks what the task '%s' needs",
                      p->def.name, task->def.name);
    if (task && task->bind)
      MYR_TRY(blame_brain(brain, node->source_offset, task->bind(p, b, node, error), error));
  }
  for (myr_fact_binding *fact = b->facts; fact < b->facts + b->program->fact_count; fact++)
    if (fact->builtin && fact->builtin->bind && !fact->is_unserved)
      MYR_TRY(blame_brain(brain, b->program->calls[fact - b->facts].source_offset,
                          fact->builtin->bind(p, b, fact, error), error));
  MYR_EACH_HOOK_OF (system, p, bind)
    MYR_TRY(system->bind(p, b, error));
  return myr_check_column_names(&b->table, &p->table, error);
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

  if (status == MYR_OK) {
    b->may_lack_actors = may_lack_actors;
    b->brain = copy_brain(&b->arena, brain);
    status = init_binding(p, b, error);
  }
  if (status == MYR_OK)
    status = bind_systems(p, b, brain, error);
  if (status == MYR_OK)
    *binding = b;
  else
    myr_binding_release(b);
  return status;
}

void myr_follow_binding(myr_population *p) {
  p->world->epoch++;
  if (!p->def.changes_bodies)
    p->own = p->binding ? p->binding->own : (myr_own_bodies){0};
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
    binding->names_actors |= fact->actor != NULL;
  }
}

void myr_binding_link_name(myr_binding *binding, const char *name, const myr_population *named) {
  for (uint32_t i = 0; binding && binding->names_actors && i < binding->program->fact_count; i++)
    if (binding->facts[i].actor && strcmp(binding->facts[i].actor, name) == 0)
      binding->facts[i].named = named;
}

static void start_fact(const myr_fact_binding *fact, uint32_t row) {
  if (fact->start) {
    const myr_population *p = fact->population;
    uint64_t purpose = myr_key(MYR_FIRST_KEY, fact->column->name);
    ((float *)(void *)fact->column->data)[row] =
        myr_bound_fact(fact->binding->program, (uint32_t)(fact - fact->binding->facts),
                       myr_draw_trait(p->world, p->ids[row], purpose, fact->start));
  }
  if (fact->column && fact->named)
    ((myr_subject *)(void *)fact->column->data)[row] =
        myr_members_subject(&fact->named->members, 0);
}

void myr_binding_start_row(const myr_binding *binding, uint32_t row) {
  for (uint32_t i = 0; binding && i < binding->program->fact_count; i++)
    start_fact(&binding->facts[i], row);
}

void myr_reset_column(const myr_population *p, const myr_binding *binding,
                      const myr_column *column) {
  const void *initial = column->initial;
  for (uint32_t i = 0; !initial && binding && i < p->def.column_count; i++)
    initial = column == &p->table.columns[i] ? binding->initials[i] : NULL;
  memset(column->data, 0, (size_t)myr_live(p) * column->stride);
  for (size_t row = 0; initial && row < myr_live(p); row++)
    memcpy(column->data + row * column->stride, initial, column->stride);
  for (uint32_t i = 0; binding && i < binding->program->fact_count; i++) {
    const myr_column *own = binding->facts[i].column; /* the table may have moved since */
    for (uint32_t row = 0; own && own->data == column->data && row < myr_live(p); row++)
      start_fact(&binding->facts[i], row);
  }
}
