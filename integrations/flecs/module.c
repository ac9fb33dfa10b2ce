/* The module's components, and attaching a brain to a prefab. */
#include "attachment.h"

#include "base/error.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

ECS_COMPONENT_DECLARE(MyrProgram);
ECS_COMPONENT_DECLARE(MyrAgent);
static ECS_COMPONENT_DECLARE(MyrTurn);

static void start_as_zeros(void *items, int32_t count, const ecs_type_info_t *type) {
  memset(items, 0, (size_t)count * (size_t)type->size);
}

static void copy_nothing(void *to, const void *from, int32_t count, const ecs_type_info_t *type) {
  (void)to, (void)from, (void)count, (void)type;
}

static void move_bytes(void *to, void *from, int32_t count, const ecs_type_info_t *type) {
  memcpy(to, from, (size_t)count * (size_t)type->size);
}

/* A clone starts afresh. With a copy of a mind, it would cancel a task that it never started. */
static const ecs_type_hooks_t never_copied = {
    .ctor = start_as_zeros, .copy = copy_nothing, .move = move_bytes};

static void start_agents(void *items, int32_t count, const ecs_type_info_t *type) {
  (void)type;
  for (int32_t i = 0; i < count; i++)
    ((MyrAgent *)items)[i] = (MyrAgent){0, MYR_NONE};
}

void MyriadImport(ecs_world_t *world) {
  ECS_MODULE(world, Myriad);
  ECS_COMPONENT_DEFINE(world, MyrProgram);
  ECS_COMPONENT_DEFINE(world, MyrAgent);
  ECS_COMPONENT_DEFINE(world, MyrTurn);
  ecs_add_pair(world, ecs_id(MyrProgram), EcsOnInstantiate, EcsInherit);
  ecs_set_hooks(world, MyrAgent, {.ctor = start_agents});
  ecs_set_hooks_id(world, ecs_id(MyrTurn), &never_copied);
}

static const myr_flecs_def defaults = {.think_interval = 0.2F};

void myr_flecs_def_init(myr_flecs_def *def, size_t size) {
  myr_sized_write(def, size, &defaults, sizeof *def);
}

static myr_status take_columns(const ecs_world_t *world, myr_attachment *a, myr_error *error) {
  MYR_TRY(myr_check_range(a->def.column_count, 0, a->def.columns ? MYR_FLECS_MAX_COLUMNS : 0,
                          "column_count", error));
  for (uint32_t i = 0; i < a->def.column_count; i++) {
    ecs_entity_t column = a->columns[i] = a->def.columns[i];
    const ecs_type_info_t *type =
        column && ecs_is_alive(world, column) ? ecs_get_type_info(world, column) : NULL;
    if (!type || ecs_has_id(world, column, EcsSparse))
      return myr_fail(error, MYR_INVALID, "column %u must be a component with data, and not sparse",
                      i);
    a->column_sizes[i] = (size_t)type->size;
  }
  return MYR_OK;
}

static myr_status take_fact(myr_attachment *a, const myr_flecs_fact *fact, myr_error *error) {
  static const size_t sizes[] = {[MYR_FACT_NUMBER] = sizeof(float),
                                 [MYR_FACT_POINT] = sizeof(myr_vec3),
                                 [MYR_FACT_SUBJECT] = sizeof(myr_subject)};
  uint32_t index = myr_program_find_fact(a->def.program, fact->name), column = 0;
  if (index == MYR_NONE)
    return myr_fail(error, MYR_INVALID, "the brain has no fact '%s'", fact->name ? fact->name : "");
  while (column < a->def.column_count && a->columns[column] != fact->component)
    column++;
  if (column == a->def.column_count)
    return myr_fail(error, MYR_INVALID, "the component of the fact '%s' is not among the columns",
                    fact->name);
  size_t stride = a->column_sizes[column];
  if (fact->offset > stride || (fact->offset | stride) % sizeof(float) ||
      sizes[myr_program_fact(a->def.program, index)->type] > stride - fact->offset)
    return myr_fail(error, MYR_INVALID, "the fact '%s' does not fit its component at that offset",
                    fact->name);
  a->fields[index] = (myr_fact_field){column, fact->offset, stride};
  return MYR_OK;
}

static myr_status take_def(const ecs_world_t *world, const myr_flecs_def *def, myr_attachment *a,
                           myr_error *error) {
  a->def = defaults;
  MYR_TRY(myr_sized_read(&a->def, sizeof a->def, def, "myr_flecs_def", error));
  if (!a->def.program || (a->def.fact_count && !a->def.facts))
    return myr_fail(error, MYR_INVALID, "myr_flecs_def's program or facts is NULL");
  if (myr_program_fact(a->def.program, MYR_FLECS_MAX_FACTS))
    return myr_fail(error, MYR_INVALID, "the brain passes the limit of %d facts",
                    MYR_FLECS_MAX_FACTS);
  MYR_TRY(myr_check_range(a->def.think_interval, 0, FLT_MAX, "think_interval", error));
  MYR_TRY(take_columns(world, a, error));
  while (myr_program_fact(a->def.program, a->field_count))
    a->fields[a->field_count++].column = MYR_NONE;
  for (uint32_t i = 0; i < a->def.fact_count; i++)
    MYR_TRY(take_fact(a, &a->def.facts[i], error));
  a->def.columns = NULL;
  a->def.facts = NULL;
  return MYR_OK;
}

/* `access` is what is done to the game's columns. */
static ecs_query_desc_t query_of(const myr_attachment *a, ecs_inout_kind_t access) {
  ecs_query_desc_t query = {
      .terms = {[MYR_TERM_MIND] = {.id = a->mind, .src.id = EcsSelf},
                [MYR_TERM_TURN] = {.id = ecs_id(MyrTurn), .src.id = EcsSelf},
                [MYR_TERM_AGENT] = {.id = ecs_id(MyrAgent), .src.id = EcsSelf},
                [MYR_TERM_PROGRAM] = {
                    .id = ecs_id(MyrProgram), .src.id = EcsUp, .trav = EcsIsA, .inout = EcsIn}}};
  for (uint32_t i = 0; i < a->def.column_count; i++)
    query.terms[MYR_TERM_COLUMNS + i] =
        (ecs_term_t){.id = a->columns[i], .src.id = EcsSelf, .inout = (int16_t)access};
  return query;
}

static ecs_entity_t new_child(ecs_world_t *world, ecs_entity_t parent, const char *name) {
  return ecs_entity(world, {.parent = parent, .name = name});
}

static ecs_entity_t in_phase(ecs_world_t *world, ecs_entity_t system, ecs_entity_t phase) {
  ecs_add_pair(world, system, EcsDependsOn, phase);
  ecs_add_id(world, system, phase);
  return system;
}

static void add_systems(ecs_world_t *world, ecs_entity_t scope, myr_attachment *a) {
  ecs_system(world, {.entity = in_phase(world, new_child(world, scope, "Sense"), EcsPreUpdate),
                     .query = query_of(a, EcsInOut),
                     .callback = myr_flecs_sense,
                     .ctx = a});
  ecs_system(world, {.entity = in_phase(world, new_child(world, scope, "Think"), EcsOnUpdate),
                     .query = query_of(a, EcsIn),
                     .callback = myr_flecs_think,
                     .ctx = a,
                     .multi_threaded = true});
  /* A later phase, because within one flecs goes by entity ids, which it recycles. */
  ecs_system(world, {.entity = in_phase(world, new_child(world, scope, "Act"), EcsOnValidate),
                     .query = query_of(a, EcsInOut),
                     .callback = myr_flecs_act,
                     .ctx = a,
                     .multi_threaded = a->def.act_on_threads});
  ecs_query_desc_t with_disabled = query_of(a, EcsInOut);
  with_disabled.flags |= EcsQueryMatchDisabled;
  ecs_observer(world, {.entity = new_child(world, scope, "Cancel"),
                       .query = with_disabled,
                       .events = {EcsOnRemove},
                       .callback = myr_flecs_cancel,
                       .ctx = a});
}

static void free_attachment(ecs_world_t *world, void *attachment) {
  (void)world;
  free(attachment);
}

myr_status myr_flecs_attach(ecs_world_t *world, ecs_entity_t prefab, const myr_flecs_def *def,
                            myr_error *error) {
  if (ecs_is_deferred(world))
    return myr_fail(error, MYR_BUSY, "a brain cannot be attached while commands are deferred");
  ecs_entity_t module = ECS_IMPORT(world, Myriad);
  if (!prefab || !ecs_is_alive(world, prefab) || !ecs_has_id(world, prefab, EcsPrefab) ||
      ecs_owns(world, prefab, MyrProgram))
    return myr_fail(error, MYR_INVALID, "a brain needs a prefab that has none of its own yet");
  myr_attachment *a = calloc(1, sizeof *a);
  if (!a)
    return myr_fail_memory(error, "a prefab's systems");
  myr_status status = take_def(world, def, a, error);
  if (status != MYR_OK) {
    free(a);
    return status;
  }
  /* Under the module, these outlast the game's entities when the world ends. */
  ecs_entity_t scope = new_child(world, module, NULL);
  ecs_size_t state_size = (ecs_size_t)myr_program_state_size(a->def.program);
  a->mind =
      ecs_component(world, {.entity = new_child(world, scope, "Mind"),
                            .type = {.size = state_size, .alignment = state_size % 8 ? 4 : 8}});
  ecs_set_hooks_id(world, a->mind, &never_copied);
  add_systems(world, scope, a);
  ecs_atfini(world, free_attachment, a);

  ecs_set(world, prefab, MyrProgram, {a->def.program, a->mind});
  ecs_set(world, prefab, MyrAgent, {a->def.think_interval, MYR_NONE});
  ecs_add(world, prefab, MyrTurn);
  ecs_add_id(world, prefab, a->mind);
  return MYR_OK;
}

void *myr_flecs_mind(const ecs_world_t *world, ecs_entity_t entity) {
  const MyrProgram *inherited =
      entity && ecs_is_alive(world, entity) ? ecs_get(world, entity, MyrProgram) : NULL;
  return inherited ? ecs_get_mut_id(world, entity, inherited->mind) : NULL;
}
