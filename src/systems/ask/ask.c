#include "systems/ask/ask.h"

#include <string.h>

const myr_asked_name *myr_list_asked(myr_world *world, myr_asked_name **list, const char *text) {
  uint32_t index = 0;
  for (; *list; list = &(*list)->next, index++)
    if (strcmp((*list)->text, text) == 0)
      return *list;
  size_t size = strlen(text) + 1;
  *list = myr_world_take(world, 1, sizeof **list + size);
  if (*list) {
    (*list)->index = index;
    memcpy((*list)->text, text, size);
  }
  return *list;
}

myr_status myr_fit_asked(myr_world *world, myr_error *error) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    myr_reserve_copies(p);
    myr_reserve_nearby(p);
    myr_reserve_claims(p);
    if (p->arena.failed) {
      p->arena.failed = false;
      return myr_fail_memory(error, "what brains ask about other members");
    }
  }
  return MYR_OK;
}

static myr_status add_asked(myr_population *p, myr_error *error) {
  (void)error;
  myr_asked_of(p)->capacity = p->def.capacity;
  return MYR_OK;
}

static void remove_asked(myr_population *p) {
  myr_point_tree_destroy(myr_asked_of(p)->tree);
}

static void index_asked(myr_world *world) {
  myr_copy_asked_facts(world);
  myr_index_nearby(world);
  myr_asking_of(world)->is_indexed = true;
}

static void forget_index(myr_world *world) {
  myr_asking_of(world)->is_indexed = false;
}

static const myr_builtin_fact ask_facts[] = {
    {{"self", MYR_FACT_SUBJECT, 0}, .place = myr_read_self},
    {{"gap", MYR_FACT_NUMBER, 1}, .of_points = myr_read_gap, .usual = MYR_VERY_LARGE},
    {{"distance", MYR_FACT_NUMBER, 2},
     .of_points = myr_read_distance_between,
     .usual = MYR_VERY_LARGE},
    {{"hidden", MYR_FACT_NUMBER, 2}, .of_points = myr_read_hidden, .usual = 1},
    {{MYR_DOT, MYR_FACT_NUMBER, 2},
     .takes = "pw",
     .of_call = myr_read_fact_of,
     .bind = myr_bind_fact_of},
    {{"nearby", MYR_FACT_NUMBER, 2},
     .takes = "wn",
     .of_call = myr_read_nearby,
     .bind = myr_bind_nearby},
    {{"claims", MYR_FACT_NUMBER, 1}, .of_points = myr_read_claims, .bind = myr_bind_claims},
    {.spec = {0}}};

const myr_system myr_ask_system = {.facts = ask_facts,
                                   .stages = {[MYR_STAGE_COMMANDS] = {.begin = myr_count_claims},
                                              [MYR_STAGE_INDEX] = {.begin = index_asked},
                                              [MYR_STAGE_STEER] = {.begin = forget_index}},
                                   .world_size = sizeof(myr_asking),
                                   .fit = myr_fit_asked,
                                   .settle = myr_count_claims,
                                   .population_size = sizeof(myr_asked),
                                   .add = add_asked,
                                   .remove = remove_asked,
                                   .released = myr_drop_claims};
