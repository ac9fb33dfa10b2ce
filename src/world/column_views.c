/* Lending a population's columns by name, for bindings that wrap them in their own arrays. */
#include "world/world.h"

typedef struct built_in_column {
  const char *name;
  const void *data; /* NULL if this population lacks it */
  myr_column_type type;
  uint32_t stride;
} built_in_column;

#define LENT_COLUMN(name, type)                                                                    \
  { #name, m->name, MYR_COLUMN_##type, sizeof *m->name }

enum { MOST_BUILT_IN_COLUMNS = 22 };

typedef struct column_list {
  const myr_population *population;
  uint32_t open_count, count; /* the game's and the facts' come first */
  built_in_column built_in[MOST_BUILT_IN_COLUMNS];
} column_list;

static void list_columns(const myr_population *p, column_list *list) {
  const myr_members *m = &p->members;
  const built_in_column columns[MOST_BUILT_IN_COLUMNS] = {
      LENT_COLUMN(x, FLOAT),          LENT_COLUMN(y, FLOAT),
      LENT_COLUMN(z, FLOAT),          LENT_COLUMN(vx, FLOAT),
      LENT_COLUMN(vy, FLOAT),         LENT_COLUMN(vz, FLOAT),
      LENT_COLUMN(want_x, FLOAT),     LENT_COLUMN(want_z, FLOAT),
      LENT_COLUMN(facing_x, FLOAT),   LENT_COLUMN(facing_z, FLOAT),
      LENT_COLUMN(heading, FLOAT),    LENT_COLUMN(gait, FLOAT),
      LENT_COLUMN(radius, FLOAT),     LENT_COLUMN(speed, FLOAT),
      LENT_COLUMN(sight, FLOAT),      LENT_COLUMN(hearing, FLOAT),
      LENT_COLUMN(tiers, BYTES),      LENT_COLUMN(perch_phases, BYTES),
      LENT_COLUMN(perches, INT32),    LENT_COLUMN(poses, BYTES),
      LENT_COLUMN(approaches, BYTES), {"legs", m->legs, MYR_COLUMN_BYTES, 2 * sizeof *m->legs}};
  list->population = p;
  list->open_count = p->def.column_count;
  while (myr_open_column_at(p, list->open_count))
    list->open_count++;
  list->count = list->open_count;
  for (uint32_t i = 0; i < MOST_BUILT_IN_COLUMNS; i++)
    if (columns[i].data)
      list->built_in[list->count++ - list->open_count] = columns[i];
}

static myr_column_info lend_column(const column_list *list, uint32_t nth) {
  uint32_t live = myr_live(list->population);
  if (nth < list->open_count) {
    const myr_column *c = myr_open_column_at(list->population, nth);
    return (myr_column_info){0, c->type, c->name, c->data, c->stride, live, true};
  }
  const built_in_column *c = &list->built_in[nth - list->open_count];
  return (myr_column_info){0, c->type, c->name, (void *)c->data, c->stride, live, false};
}

bool myr_population_column_at(myr_world *world, myr_population_id population, uint32_t nth,
                              myr_column_info *info, size_t size) {
  myr_population *p;
  column_list list;
  if (myr_get_population(world, population, &p) != MYR_OK)
    return false;
  list_columns(p, &list);
  if (nth >= list.count)
    return false;
  myr_column_info full = lend_column(&list, nth);
  myr_sized_write(info, size, &full, sizeof full);
  return true;
}

myr_status myr_population_find_column(myr_world *world, myr_population_id population,
                                      const char *name, myr_column_info *info, size_t size) {
  myr_population *p;
  column_list list;
  MYR_TRY(myr_get_population(world, population, &p));
  list_columns(p, &list);
  for (uint32_t nth = 0; name && nth < list.count; nth++) {
    myr_column_info full = lend_column(&list, nth);
    if (strcmp(full.name, name) == 0) {
      myr_sized_write(info, size, &full, sizeof full);
      return MYR_OK;
    }
  }
  myr_suggestion suggestion = myr_suggestion_make(name ? name : "");
  for (uint32_t nth = 0; nth < list.count; nth++)
    myr_suggestion_offer(&suggestion, lend_column(&list, nth).name);
  return myr_fail(&world->error, MYR_INVALID, "'%s' has no column or declared fact '%.200s'%s",
                  p->def.name, suggestion.wrong, myr_suggestion_hint(&suggestion));
}

uint32_t myr_population_subjects(myr_world *world, myr_population_id population,
                                 myr_subject *subjects, uint32_t capacity) {
  myr_population *p;
  if (myr_get_population(world, population, &p) != MYR_OK)
    return 0;
  uint32_t count = myr_min_u32(capacity, myr_live(p));
  for (uint32_t row = 0; row < count; row++)
    subjects[row] = myr_subject_of(world, p->ids[row]);
  return count;
}

const uint32_t *myr_world_epoch(const myr_world *world) {
  return &world->epoch;
}
