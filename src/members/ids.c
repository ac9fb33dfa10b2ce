/* Turning ids into populations and rows, and back. */
#include "members/world.h"

#include <string.h>

myr_subject myr_subject_of(const myr_world *world, uint64_t id) {
  if (!id)
    return (myr_subject){0};
  return (myr_subject){world->tag, (uint32_t)id >> MYR_SLOT_BITS, myr_slot_of(id),
                       (uint32_t)(id >> 32)};
}

uint64_t myr_id_of(myr_subject subject) {
  return myr_make_id(subject.population, subject.slot, subject.generation);
}

myr_population *myr_population_of(const myr_world *world, uint64_t id) {
  uint32_t index = (uint32_t)id >> MYR_SLOT_BITS;
  return index < world->slot_count ? world->slots[index].population : NULL;
}

uint32_t myr_row_of(const myr_world *world, uint64_t id) {
  const myr_population *p = myr_population_of(world, id);
  uint32_t slot = myr_slot_of(id);
  if (!p || slot >= p->def.capacity || myr_generation_of(p, slot) != id >> 32)
    return MYR_SLOT_FREE;
  uint32_t row = p->row_of[slot];
  return row < MYR_SLOT_PENDING      ? row
         : myr_is_slot_free(p, slot) ? MYR_SLOT_FREE
                                     : MYR_SLOT_PENDING;
}

uint32_t myr_row_of_subject(const myr_world *world, myr_subject subject) {
  if (subject.world != world->tag || subject.population >= world->slot_count ||
      subject.slot >= MYR_MAX_CAPACITY)
    return MYR_SLOT_FREE;
  return myr_row_of(world, myr_id_of(subject));
}

/* It writes no message, because other threads may be here too. */
myr_status myr_refuse_in_parallel(const myr_world *world) {
  return world->in_parallel ? MYR_BUSY : MYR_OK;
}

static myr_population *find(const myr_world *world, myr_population_id id) {
  bool is_current = id.world == world->tag && id.index < world->slot_count &&
                    world->slots[id.index].generation == id.generation;
  return is_current ? world->slots[id.index].population : NULL;
}

myr_status myr_get_population(myr_world *world, myr_population_id id, myr_population **population) {
  MYR_TRY(myr_refuse_in_parallel(world));
  *population = find(world, id);
  if (*population)
    return MYR_OK;
  return myr_fail(&world->error, MYR_STALE, "this population id %s",
                  !id.generation           ? "is empty"
                  : id.world != world->tag ? "belongs to another world"
                                           : "is stale: the population was destroyed");
}

myr_status myr_get_member(myr_world *world, myr_subject subject, myr_population **population,
                          uint32_t *row) {
  MYR_TRY(myr_refuse_in_parallel(world));
  *row = myr_row_of_subject(world, subject);
  if (*row == MYR_SLOT_FREE)
    return myr_fail(&world->error, MYR_STALE, "this subject %s",
                    !subject.generation           ? "is nobody"
                    : subject.world != world->tag ? "belongs to another world"
                                                  : "is stale: it has been retired");
  *population = world->slots[subject.population].population;
  return MYR_OK;
}

myr_subject myr_members_subject(const myr_members *members, uint32_t row) {
  const myr_population *p = find(members->world, members->population);
  return myr_subject_of(members->world, p && row < myr_live(p) ? p->ids[row] : 0);
}

myr_population_id myr_world_population(const myr_world *world, uint32_t nth) {
  return nth < world->population_count ? world->populations[nth]->members.population
                                       : (myr_population_id){0};
}

myr_population_id myr_world_find_population(const myr_world *world, const char *name) {
  uint64_t key = name ? myr_hash_string(0, name) : 0;
  for (uint32_t i = 0; name && i < world->population_count; i++)
    if (world->populations[i]->name_key == key &&
        strcmp(world->populations[i]->def.name, name) == 0)
      return myr_world_population(world, i);
  return (myr_population_id){0};
}

myr_status myr_reject_population(const myr_world *world, const char *verb, const char *name,
                                 myr_error *error) {
  myr_suggestion suggestion = myr_suggestion_make(name);
  for (uint32_t i = 0; i < world->population_count; i++)
    myr_suggestion_offer(&suggestion, world->populations[i]->def.name);
  return myr_fail(error, MYR_INVALID,
                  "the brain %s '%.200s', and there is no such population yet%s", verb, name,
                  myr_suggestion_hint(&suggestion));
}

myr_population_id myr_member_population(const myr_world *world, myr_subject subject) {
  if (subject.world != world->tag || subject.population >= world->slot_count)
    return (myr_population_id){0};
  /* A retired member still has its population, which a game reading events will want. */
  const myr_population_slot *slot = &world->slots[subject.population];
  return slot->population && subject.generation >= slot->first_member_generation
             ? slot->population->members.population
             : (myr_population_id){0};
}

myr_subject myr_population_subject(const myr_world *world, myr_population_id population,
                                   uint32_t slot) {
  const myr_population *p = find(world, population);
  if (!p || slot >= p->def.capacity)
    return (myr_subject){0};
  return myr_members_subject(&p->members, p->row_of[slot]);
}

uint32_t myr_member_row(const myr_world *world, myr_subject subject) {
  uint32_t row = myr_row_of_subject(world, subject);
  return row < MYR_SLOT_PENDING ? row : MYR_NONE;
}
