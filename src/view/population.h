/* A population as tools see it: whole columns, to be read by row with no further calls. */
#ifndef MYR_VIEW_POPULATION_H
#define MYR_VIEW_POPULATION_H

#include "base/inputs.h"
#include "brain/program.h"
#include "myriad/commands.h"
#include "myriad/population.h"

typedef struct myr_population_view {
  myr_world *world;
  myr_population_id id;
  const myr_population_def *def;
  bool is_actor, is_paused, can_see;
  uint32_t live, requested;
  uint32_t saved_count; /* its definition's, in the save that was last loaded */
  myr_time now;         /* its own clock, which stops during a pause */
  uint64_t reserved_bytes;

  /* By row: */
  const myr_members *members;

  const myr_time *decided_at;

  /* By slot, for the first `slot_count`. An entry that is not below `live` stands for nobody. */
  const uint32_t *rows;
  uint32_t slot_count;

  /* NULL with no brain: */
  const myr_program *program;
  const myr_minds *minds;
  const myr_brain_copy *brain;
  const float *shared;     /* the parameters as the game has set them, or NaN */
  const float *parameters; /* those, or else the defaults */
  bool digs;               /* the brain has a task that does */
  uint32_t brain_serial;   /* changes when the brain is replaced */

  /* What it will run once the waiting commands have had their turn; NULL for no brain. */
  const myr_program *coming_program;
  const myr_brain_copy *coming_brain;
} myr_population_view;

/* Populations and actors, in order of index. False past the last. */
MYR_PRIVATE_API bool myr_view_population(const myr_world *world, uint32_t nth,
                                         myr_population_view *view);
/* False if there is none. The index may come from a file or a page, so it is any number. */
MYR_PRIVATE_API bool myr_view_population_at(const myr_world *world, double index,
                                            myr_population_view *view);

/* NULL with no brain. */
static inline myr_mind *myr_view_mind(const myr_population_view *p, uint32_t row) {
  return p->program ? myr_mind_at(p->program, p->minds, row) : NULL;
}

/* 0 with no brain. */
static inline uint32_t myr_view_label(const myr_population_view *p, uint32_t row) {
  return p->program ? myr_mind_label(p->program, myr_view_mind(p, row)) : 0;
}

static inline myr_vec3 myr_view_position(const myr_population_view *p, uint32_t row) {
  return (myr_vec3){p->members->x[row], p->members->y[row], p->members->z[row]};
}

MYR_PRIVATE_API myr_walk_status myr_view_walk_status(const myr_population_view *p, uint32_t row);

/* A column that the game may write. */
typedef struct myr_column_view {
  const char *name;
  myr_column_type type;
  uint32_t stride; /* bytes a row */
  char *data;
} myr_column_view;

/* The game's columns, and then those of the brain's declared facts. False past the last. */
MYR_PRIVATE_API bool myr_view_column(const myr_population_view *p, uint32_t nth,
                                     myr_column_view *column);

/* A parameter's shared value once the waiting commands have had their turn, or NaN for none. */
MYR_PRIVATE_API float myr_view_coming_shared(const myr_population_view *p, const char *name);

/* The seconds since the member last decided. */
MYR_PRIVATE_API float myr_view_decision_age(const myr_population_view *p, uint32_t row);

/* Whether myr_population_set_brain would take the brain. It changes nothing. */
MYR_PRIVATE_API myr_status myr_view_check_brain(const myr_population_view *p,
                                                const myr_brain *brain, myr_error *error);
/* The same brain as a program that lists its warnings, for the caller to destroy; or NULL. */
MYR_PRIVATE_API myr_program *myr_view_bind_with_warnings(const myr_population_view *p,
                                                         const myr_brain *brain);
/* The built-in facts, and NULL past the last. `takes` is NULL unless a function takes more than
 * points: see MYR_TAKES_POINT. */
MYR_PRIVATE_API const myr_fact_spec *myr_view_fact_in_world(const myr_world *world, uint32_t nth,
                                                            const char **takes);

/* The trait, with `low` and `high` set to the least and the most that a member can draw. */
MYR_PRIVATE_API myr_trait myr_view_trait_bounds(const myr_trait *trait);
/* As myr_population_spawn_wave would, for the population with that index. */
MYR_PRIVATE_API myr_status myr_view_check_wave(const myr_world *world, uint32_t index,
                                               const myr_wave *wave, myr_error *error);
/* The members of its waves who wait because all their open ground is in sight. */
MYR_PRIVATE_API uint32_t myr_view_watched_spawns(const myr_world *world, uint32_t index);
/* That any of its members can have. */
MYR_PRIVATE_API float myr_view_largest_radius(const myr_population_def *def);

#endif
