/* The game's calls that read or write one fact of many members. */
#include "systems/fact/fact.h"

/* The last lookup is kept, since the members of a selection mostly share a population. */
typedef struct fact_cursor {
  myr_world *world;
  const char *name;
  const myr_population *population;
  uint32_t fact;
} fact_cursor;

static myr_status find_number(fact_cursor *at, const myr_population *p) {
  at->population = p;
  at->fact = myr_declared_number(p, at->name);
  if (at->fact != MYR_NONE)
    return MYR_OK;
  return myr_fail(&at->world->error, MYR_INVALID, "the brain of '%s' declares no number '%.200s'",
                  p->def.name, at->name);
}

static myr_status find_cell(fact_cursor *at, const myr_subject *subjects, uint32_t nth,
                            float **cell) {
  uint32_t row = myr_row_of_subject(at->world, subjects[nth]);
  if (row >= MYR_SLOT_PENDING)
    return myr_fail(&at->world->error, MYR_STALE, "subject %u of the array %s", nth,
                    row == MYR_SLOT_PENDING ? "has not spawned yet" : "is gone, or is nobody");
  const myr_population *p = at->world->slots[subjects[nth].population].population;
  if (!at->population || p != at->population)
    MYR_TRY(find_number(at, p));
  *cell = (float *)(void *)p->binding->facts[at->fact].column->data + row;
  return MYR_OK;
}

static myr_status check_cells(fact_cursor *at, const myr_subject *subjects, uint32_t count,
                              const float *values) {
  float *cell;
  MYR_TRY(myr_refuse_in_parallel(at->world));
  if (!at->name || (count && (!subjects || !values)))
    return myr_fail(&at->world->error, MYR_INVALID,
                    "the name, the subjects or the values are NULL");
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(find_cell(at, subjects, i, &cell));
  return MYR_OK;
}

myr_status myr_world_read_facts(myr_world *world, const myr_subject *subjects, uint32_t count,
                                const char *name, float *values) {
  fact_cursor at = {.world = world, .name = name};
  MYR_TRY(check_cells(&at, subjects, count, values));
  for (uint32_t i = 0; i < count; i++) {
    float *cell;
    MYR_TRY(find_cell(&at, subjects, i, &cell));
    values[i] = *cell;
  }
  return MYR_OK;
}

myr_status myr_world_write_facts(myr_world *world, const myr_subject *subjects, uint32_t count,
                                 const char *name, const float *values) {
  fact_cursor at = {.world = world, .name = name};
  MYR_TRY(check_cells(&at, subjects, count, values));
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(myr_check_range(values[i], -FLT_MAX, FLT_MAX, name, &world->error));
  for (uint32_t i = 0; i < count; i++) {
    float *cell;
    MYR_TRY(find_cell(&at, subjects, i, &cell));
    *cell = myr_bound_fact(at.population->binding->program, at.fact, values[i]);
  }
  return MYR_OK;
}
