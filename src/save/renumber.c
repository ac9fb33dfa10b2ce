/* Giving a saved world the numbers that a patched one has for its populations and materials. Ids
 * are found by their fields' kinds, and in commands by the commands' kinds. Those in minds wait
 * until the minds are migrated, since only their nodes know where they are. */
#include "save/save.h"

#include <string.h>

typedef struct renumberer {
  myr_visitor visitor;
  const myr_world *world;
  const myr_renumbering *by_index;
} renumberer;

static uint64_t with_new_index(const myr_renumbering *by_index, uint64_t id) {
  uint32_t index = by_index[(uint32_t)id >> MYR_SLOT_BITS].index;
  return myr_make_id(index, myr_slot_of(id), (uint32_t)(id >> 32));
}

static uint64_t renumbered_id(const void *context, uint64_t id) {
  const myr_renumbering *by_index = context;
  if (!id)
    return 0;
  const myr_renumbering *of = &by_index[(uint32_t)id >> MYR_SLOT_BITS];
  uint32_t nth = myr_slot_of(id) - of->first_moved;
  return with_new_index(by_index,
                        nth < of->move_count && of->moves[nth].from == id ? of->moves[nth].to : id);
}

static void renumber_id_at(const renumberer *r, char *place) {
  uint64_t id;
  memcpy(&id, place, sizeof id);
  id = renumbered_id(r->by_index, id);
  memcpy(place, &id, sizeof id);
}

/* The game may have put anything in its column. */
static void renumber_subject(const renumberer *r, myr_subject *subject) {
  if (subject->world == r->world->tag && subject->generation &&
      subject->population < MYR_MAX_POPULATIONS && subject->slot < MYR_MAX_CAPACITY)
    *subject = myr_subject_of(r->world, renumbered_id(r->by_index, myr_id_of(*subject)));
}

static void renumber_array(myr_visitor *visitor, const myr_state_array *array) {
  const renumberer *r = (renumberer *)visitor;
  for (const myr_field *field = array->fields; field->name; field++) {
    for (uint32_t i = 0; field->kind == MYR_FIELD_ID && i < array->count; i++)
      renumber_id_at(r, myr_array_item(array, i) + field->offset);
    for (uint32_t i = 0; field->kind == MYR_FIELD_SUBJECT && i < array->count; i++)
      renumber_subject(r, (myr_subject *)(void *)(myr_array_item(array, i) + field->offset));
  }
}

static void renumber_command(const renumberer *r, const myr_material *materials, myr_command *c) {
  const myr_command_kind *kind = r->world->command_kinds[c->type];
  if (kind->scope != MYR_FOR_WORLD)
    c->id = kind->scope == MYR_FOR_POPULATION ? with_new_index(r->by_index, c->id)
                                              : renumbered_id(r->by_index, c->id);
  if (kind->has_subject)
    c->subject = renumbered_id(r->by_index, c->subject);
  if (kind->names_material)
    c->index = materials[c->index];
}

void myr_renumber_world(myr_patch *patch, const myr_renumbering *by_index) {
  myr_world *world = patch->old;
  renumberer r = {{.visit = renumber_array}, world, by_index};
  myr_visit_world(world, &r.visitor);
  patch->ids = (myr_id_map){renumbered_id, by_index};
  for (uint32_t i = 0; i < world->state.command_count; i++)
    renumber_command(&r, patch->materials, &world->commands[i]);
}
