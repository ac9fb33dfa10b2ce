/* Loading a save. It always goes into a fresh world first. Only once that has passed every check is
 * its state copied into the game's own, by steps that cannot fail. */
#include "brain/brain.h"
#include "save/save.h"

#include <string.h>

myr_status myr_load_brain_copy(const myr_brain_copy *copy, const myr_allocator *allocator,
                               myr_brain **brain, myr_error *error) {
  return myr_load_whole_brain(copy->whole, copy->whole_size, copy->name, allocator, brain, error);
}

static myr_status make_twin(const myr_world *world, myr_world **twin, myr_error *error) {
  myr_world_def def = world->def;
  myr_terrain_def map = world->terrain ? myr_describe_map(world->terrain) : (myr_terrain_def){0};
  def.allocator = world->host_allocator;
  def.tag = world->tag;
  MYR_TRY(myr_create_blank(def, world->terrain ? &map : NULL, twin, error));
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    MYR_TRY(myr_add_blank(*twin, p->def, p->is_actor, p->members.population.index, error));
  }
  return MYR_OK;
}

/* The population's own binding serves if it has that brain, which keeps the game's pointers to its
 * facts good. */
static myr_status bind_like(myr_population *p, const myr_binding *model, myr_binding *own,
                            myr_binding **binding) {
  if (!model)
    return MYR_OK;
  const myr_brain_copy *wanted = &model->brain;
  if (own && own->brain.cooked_size == wanted->cooked_size &&
      memcmp(own->brain.cooked, wanted->cooked, wanted->cooked_size) == 0) {
    *binding = myr_binding_hold(own);
    return MYR_OK;
  }
  myr_brain *brain;
  MYR_TRY(myr_load_brain_copy(wanted, &p->world->host_allocator, &brain, &p->world->error));
  myr_status status = myr_binding_create(p, brain, true, binding, &p->world->error);
  myr_brain_destroy(brain);
  return status;
}

/* `bindings` gets two for each population. */
static myr_status prepare(myr_world *world, const myr_world *twin, myr_binding **bindings) {
  for (uint32_t i = 0; i < world->population_count; i++, bindings += 2) {
    myr_population *p = world->populations[i];
    MYR_TRY(bind_like(p, twin->populations[i]->binding, p->binding, &bindings[0]));
    MYR_TRY(bind_like(p, twin->populations[i]->next_binding, NULL, &bindings[1]));
  }

  MYR_TRY(myr_reserve_slots(world, twin->slot_count));
  return myr_ground_reserve_like(world->terrain, twin->terrain, &world->error);
}

static void exchange(myr_binding **a, myr_binding **b) {
  myr_binding *held = *a;
  *a = *b;
  *b = held;
}

static void commit(myr_world *world, const myr_world *twin, myr_binding **bindings, char *packed) {
  bool has_new_populations = world->slot_count != twin->slot_count;
  for (uint32_t i = 0; i < world->slot_count; i++) {
    has_new_populations =
        has_new_populations || world->slots[i].generation != twin->slots[i].generation;
    if (i >= twin->slot_count)
      world->slots[i] = (myr_population_slot){0};
  }
  for (uint32_t i = 0; i < world->population_count; i++, bindings += 2) {
    exchange(&world->populations[i]->binding, &bindings[0]);
    exchange(&world->populations[i]->next_binding, &bindings[1]);
  }
  world->slot_count = twin->slot_count;
  world->population_changes += has_new_populations;
  myr_ground_copy_map(world->terrain, twin->terrain);
  myr_pack(twin, packed);
  myr_unpack(world, packed);
  myr_notify(world, (myr_input){.type = MYR_INPUT_JUMPED, .index = has_new_populations});
}

static myr_status copy_state(myr_world *world, const myr_world *twin, myr_arena *scratch) {
  uint32_t count = world->population_count * 2;
  myr_binding **bindings = MYR_TAKE(scratch, myr_binding *, count);
  char *packed = myr_arena_take(scratch, myr_packed_size(twin, false), 1);
  if (!packed)
    return myr_fail_memory(&world->error, "room to read a save");
  myr_status status = prepare(world, twin, bindings);
  if (status == MYR_OK)
    commit(world, twin, bindings, packed);
  for (uint32_t i = 0; i < count; i++)
    myr_binding_release(bindings[i]);
  return status;
}

myr_status myr_world_load(myr_world *world, const void *bytes, size_t size, myr_load_mode mode) {
  MYR_TRY(myr_refuse_mid_tick(world, "a save cannot be loaded"));
  MYR_TRY(myr_check_range(mode, MYR_LOAD_EXACT, MYR_LOAD_UPDATED, "the load mode", &world->error));
  myr_saved saved;
  myr_saved_world head;
  myr_world *twin = NULL;
  myr_status status =
      myr_open_save(&saved, bytes, size, &world->host_allocator, &head, &world->error);
  if (status == MYR_OK)
    status = myr_check_match(&saved, &head, world, mode);
  if (status == MYR_OK)
    status = make_twin(world, &twin, &world->error);
  if (status == MYR_OK)
    status = myr_fill_world(&saved, &head, twin, mode == MYR_LOAD_UPDATED ? world : NULL);
  if (status == MYR_OK)
    status = myr_prepare_load(&saved, world);
  if (status == MYR_OK)
    status = copy_state(world, twin, &saved.arena);
  myr_world_destroy(twin);
  myr_arena_free(&saved.arena);
  return status;
}
