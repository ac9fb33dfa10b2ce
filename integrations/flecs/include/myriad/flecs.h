/* A flecs 4 module that runs Myriad's brains on entities. See docs/ecs.md. */
#ifndef MYRIAD_FLECS_H
#define MYRIAD_FLECS_H

#include "myriad/program.h"

#include <flecs.h>

#ifdef __cplusplus
extern "C" {
#endif

/* On a prefab, and shared with its instances. Only myr_flecs_attach sets it. */
typedef struct MyrProgram {
  const myr_program *program;
  ecs_entity_t mind; /* the component that holds each instance's state */
} MyrProgram;

/* On each instance. */
typedef struct MyrAgent {
  float think_interval; /* seconds; 0 is every frame. The game may change it at any time. */
  uint32_t action;      /* the first running task, for myr_program_task; or MYR_NONE. Read only. */
} MyrAgent;

extern MYR_API ECS_COMPONENT_DECLARE(MyrProgram);
extern MYR_API ECS_COMPONENT_DECLARE(MyrAgent);

/* For ECS_IMPORT(world, Myriad). */
MYR_API void MyriadImport(ecs_world_t *world);

/* Part of one table. A task's batch has this as its `host`, and its rows index these arrays. */
typedef struct myr_flecs_table {
  ecs_world_t *world; /* the stage: what is done through it is deferred */
  const ecs_entity_t *entities;
  void *const *columns; /* one for each of the definition's */
  MyrAgent *agents;
  void *context; /* from the definition */
} myr_flecs_table;

/* A fact that is a field of a component, typed as myr_fact_type says. */
typedef struct myr_flecs_fact {
  const char *name;
  ecs_entity_t component; /* one of the definition's columns */
  size_t offset;
} myr_flecs_fact;

enum { MYR_FLECS_MAX_COLUMNS = 12, MYR_FLECS_MAX_FACTS = 256 };

typedef struct myr_flecs_def {
  uint32_t size;
  const myr_program *program; /* must outlive the world */
  /* Components that the callbacks get. An instance runs only while it owns them all. */
  const ecs_entity_t *columns;
  uint32_t column_count;
  const myr_flecs_fact *facts; /* the brain's others keep their initial values */
  uint32_t fact_count;
  /* If not NULL, called in PreUpdate with the rows that will think in this frame. */
  void (*sense)(const myr_flecs_table *table, const uint32_t *rows, uint32_t count);
  void *context;
  float think_interval; /* the prefab's; 0.2 s */
  bool act_on_threads;  /* only if every task is thread safe; false */
  uint64_t seed;
} myr_flecs_def;

MYR_API void myr_flecs_def_init(myr_flecs_def *def, size_t size);

/* Gives a brain to the instances that are made of `prefab` from now on, and adds its Sense, Think
 * and Act systems. Call it outside a frame. All but the program is copied. */
MYR_API myr_status myr_flecs_attach(ecs_world_t *world, ecs_entity_t prefab,
                                    const myr_flecs_def *def, myr_error *error);

/* An instance's state, for the myr_mind_ functions; or NULL. It lasts until the entity changes
 * table, or another in its table does. */
MYR_API void *myr_flecs_mind(const ecs_world_t *world, ecs_entity_t entity);

#ifdef __cplusplus
}
#endif
#endif
