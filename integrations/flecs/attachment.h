/* What one prefab's systems share. */
#ifndef MYR_FLECS_ATTACHMENT_H
#define MYR_FLECS_ATTACHMENT_H

#include "myriad/flecs.h"

/* Every system and observer has the same terms, in this order. */
enum { MYR_TERM_MIND, MYR_TERM_TURN, MYR_TERM_AGENT, MYR_TERM_PROGRAM, MYR_TERM_COLUMNS };

/* When an instance thinks. Zeros are one that has not been seen yet. */
typedef struct MyrTurn {
  double decided; /* the world's time at its latest decision */
  float waited;   /* seconds */
  bool has_begun, is_due;
} MyrTurn;

typedef struct myr_fact_field {
  uint32_t column; /* or MYR_NONE */
  size_t offset, stride;
} myr_fact_field;

typedef struct myr_attachment {
  myr_flecs_def def; /* without its `columns` and `facts` */
  ecs_entity_t mind, columns[MYR_FLECS_MAX_COLUMNS];
  size_t column_sizes[MYR_FLECS_MAX_COLUMNS];
  myr_fact_field fields[MYR_FLECS_MAX_FACTS]; /* one for each of the program's facts */
  uint32_t field_count;
} myr_attachment;

/* systems.c. Each has a myr_attachment as its context. */
void myr_flecs_sense(ecs_iter_t *it);
void myr_flecs_think(ecs_iter_t *it);
void myr_flecs_act(ecs_iter_t *it);
void myr_flecs_cancel(ecs_iter_t *it);

#endif
