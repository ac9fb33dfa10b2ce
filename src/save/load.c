/* Loading a save. It always goes into a fresh world first. Only once that has passed every check is
 * its state copied into the game's own, by steps that cannot fail. */
#include "base/jobs.h"
#include "brain/brain.h"
#include "save/save.h"

#include <string.h>

myr_status myr_load_brain_copy(const myr_brain_copy *copy, const myr_allocator *allocator,
                               myr_brain **brain, myr_error *error) {
  return myr_load_whole_brain(copy->whole, copy->whole_size, copy->name, allocator, brain, error);
}

static myr_status make_twin(const myr_world *world, const myr_level *level, myr_world **twin,
                            myr_error *error) {
  myr_world_def def = world->def;
  myr_terrain_def map = world->terrain ? myr_describe_map(world->terrain) : (myr_terrain_def){0};
  def.allocator = world->host_allocator;
  def.tag = world->tag;
  map.level = level;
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
    if (twin->populations[i]->own_points)
      MYR_TRY(myr_reserve_own_points(p, &world->error));
    MYR_TRY(bind_like(p, twin->populations[i]->binding, p->binding, &bindings[0]));
    MYR_TRY(bind_like(p, twin->populations[i]->next_binding, NULL, &bindings[1]));
  }

  MYR_TRY(myr_reserve_slots(world, twin->slot_count));
  MYR_TRY(myr_reserve_queue(world, twin->state.command_count, &world->error));
  MYR_TRY(myr_reserve_array_room(world, twin->array_commands, &world->error));
  return myr_ground_reserve_like(world->terrain, twin->terrain, &world->error);
}

static void exchange(myr_binding **a, myr_binding **b) {
  myr_binding *held = *a;
  *a = *b;
  *b = held;
}

static void commit(myr_world *world, const myr_world *twin, myr_binding **bindings, char *packed,
                   bool have_moved) {
  bool has_new_populations = have_moved || world->slot_count != twin->slot_count;
  for (uint32_t i = 0; i < world->slot_count; i++) {
    has_new_populations =
        has_new_populations || world->slots[i].generation != twin->slots[i].generation;
    if (i >= twin->slot_count)
      world->slots[i] = (myr_population_slot){0};
  }
  for (uint32_t i = 0; i < world->population_count; i++, bindings += 2) {
    exchange(&world->populations[i]->binding, &bindings[0]);
    myr_follow_binding(world->populations[i]);
    exchange(&world->populations[i]->next_binding, &bindings[1]);
  }
  world->slot_count = twin->slot_count;
  world->population_changes += has_new_populations;
  myr_ground_copy_map(world->terrain, twin->terrain);
  myr_pack(twin, packed);
  myr_unpack(world, packed);
  myr_notify(world, (myr_input){.type = MYR_INPUT_JUMPED, .index = has_new_populations});
}

static myr_status copy_state(myr_world *world, const myr_world *twin, myr_arena *scratch,
                             bool have_moved) {
  uint32_t count = world->population_count * 2;
  myr_binding **bindings = MYR_TAKE(scratch, myr_binding *, count);
  char *packed = myr_arena_take(scratch, myr_packed_size(twin, false), 1);
  if (!packed)
    return myr_fail_memory(&world->error, "room to read a save");
  myr_status status = prepare(world, twin, bindings);
  if (status == MYR_OK)
    commit(world, twin, bindings, packed, have_moved);
  for (uint32_t i = 0; i < count; i++)
    myr_binding_release(bindings[i]);
  return status;
}

/* All that a load holds while it is under way. */
typedef struct loading {
  myr_world *world, *twin;
  myr_saved saved, patched;
  myr_saved_world head;
  myr_patch patch;
  myr_population_slot *slots; /* the world's as they were, in a patched load */
  uint32_t slot_count;
  myr_ground_room former; /* the world's, if it has to change its level */
} loading;

static myr_status take_twins_level(loading *l) {
  const myr_level *level = l->twin->terrain ? myr_terrain_level(l->twin->terrain) : NULL;
  return myr_ground_is_on(l->world->terrain, level)
             ? MYR_OK
             : myr_begin_level_change(l->world, level, &l->former);
}

static myr_status load_as_saved(loading *l) {
  MYR_TRY(make_twin(l->world, l->saved.level, &l->twin, l->saved.error));
  MYR_TRY(myr_fill_world(&l->saved, &l->head, l->twin, NULL));
  MYR_TRY(take_twins_level(l));
  MYR_TRY(myr_prepare_load(&l->saved, l->world));
  return copy_state(l->world, l->twin, &l->saved.arena, false);
}

/* Whether a command in the game's own queue sets up a population or an actor that the save lacks,
 * and depends on nobody else. */
static bool sets_up_added(const loading *l, const myr_command *c, const myr_population **added) {
  const myr_command_kind *kind = l->world->command_kinds[c->type];
  uint32_t index = (uint32_t)c->id >> MYR_SLOT_BITS;
  const myr_population *p = *added =
      kind->scope != MYR_FOR_WORLD && index < l->slot_count ? l->slots[index].population : NULL;
  if (!p || myr_population_at(l->patch.old, p->members.population.index))
    return false;
  uint32_t serial = p->next_binding ? p->state.next_brain_serial : p->state.brain_serial;
  return (kind->scope == MYR_FOR_POPULATION || (kind->scope == MYR_FOR_MEMBER && p->is_actor)) &&
         c->type != MYR_COMMAND_BRAIN && !(kind->has_subject && c->subject) &&
         (!c->serial || c->serial == serial);
}

/* Such as the parameters that a scene gives, or an actor's facing. */
static myr_status set_up_added(const loading *l) {
  for (uint32_t i = 0; i < l->world->state.command_count; i++) {
    myr_command c = l->world->commands[i];
    const myr_population *added;
    if (!sets_up_added(l, &c, &added))
      continue;
    uint32_t index = added->members.population.index;
    c.id = myr_make_id(index, myr_slot_of(c.id), (uint32_t)(c.id >> 32));
    c.serial = c.serial ? l->twin->slots[index].population->state.brain_serial : 0;
    if (myr_enqueue(l->twin, c) != MYR_OK)
      return myr_fail(l->saved.error, MYR_FULL, "%s", l->twin->error.message);
  }
  return MYR_OK;
}

static bool have_populations_moved(const loading *l) {
  for (uint32_t i = 0; i < l->slot_count; i++)
    if (l->slots[i].population != myr_population_at(l->world, i))
      return true;
  return false;
}

/* A world with a tag may hold ids where no load can find them, so there it is the populations that
 * move to the saved indices. In any other, the saved ids are rewritten. */
static myr_status load_patched(loading *l) {
  myr_world *world = l->world;
  myr_world_def def = world->def;
  def.allocator = world->host_allocator;
  MYR_TRY(myr_remake_saved_world(&l->saved, &l->head, &def, &l->patch.old));
  l->slots = MYR_TAKE(&l->saved.arena, myr_population_slot, l->slot_count = world->slot_count);
  if (!l->slots)
    return myr_fail_memory(l->saved.error, "room to read a save");
  for (uint32_t i = 0; i < l->slot_count; i++)
    l->slots[i] = world->slots[i];
  if (l->head.has_own_tag)
    MYR_TRY(myr_take_saved_indices(&l->saved, world, l->patch.old));
  l->patch.old_terrain = l->patch.old->terrain;
  MYR_TRY(make_twin(world, myr_choose_level(&l->patch), &l->twin, l->saved.error));
  uint64_t mode = myr_float_mode_enter();
  myr_status status = myr_patch_save(&l->saved, &l->patch, l->twin->terrain, &l->patched);
  myr_float_mode_leave(mode);
  MYR_TRY(status);
  l->head.slot_count = l->patch.old->slot_count;
  MYR_TRY(myr_fill_world(&l->patched, &l->head, l->twin, &l->patch));
  MYR_TRY(set_up_added(l));
  MYR_TRY(take_twins_level(l));
  MYR_TRY(myr_prepare_load(&l->patched, world));
  if (l->patch.omissions.arena.failed)
    return myr_fail_memory(l->saved.error, "room to read a save");
  return copy_state(world, l->twin, &l->saved.arena, have_populations_moved(l));
}

static void keep_notes(loading *l) {
  myr_omission_list earlier = l->world->omissions;
  l->world->omissions = l->patch.omissions;
  l->patch.omissions = earlier;
  myr_saved *saved = l->patch.old ? &l->patched : &l->saved;
  for (uint32_t i = 0; i < l->world->population_count; i++) {
    myr_population *p = l->world->populations[i];
    saved->visitor.section = p->members.population.index + 1;
    p->saved_count = myr_read_defined_count(saved);
  }
}

myr_status myr_world_load(myr_world *world, const void *bytes, size_t size, myr_load_mode mode) {
  MYR_TRY(myr_refuse_mid_tick(world, "a save cannot be loaded"));
  MYR_TRY(myr_check_range(mode, MYR_LOAD_EXACT, MYR_LOAD_UPDATED, "the load mode", &world->error));
  loading l = {.world = world,
               .patch = {.model = world, .omissions.arena = myr_arena_make(&world->def.allocator)}};
  myr_status status = myr_open_save(&l.saved, bytes, size,
                                    world->terrain ? myr_terrain_level(world->terrain) : NULL,
                                    &world->host_allocator, &l.head, &world->error);
  if (status == MYR_OK)
    status = myr_check_match(&l.saved, &l.head, world, mode);
  if (status == MYR_OK)
    status = mode == MYR_LOAD_UPDATED ? load_patched(&l) : load_as_saved(&l);
  if (status == MYR_OK)
    keep_notes(&l);
  else if (l.slots)
    myr_replace_slots(world, l.slots, l.slot_count);
  myr_end_level_change(world, &l.former, status == MYR_OK);
  myr_world_destroy(l.twin);
  myr_world_destroy(l.patch.old);
  myr_arena_free(&l.patch.omissions.arena);
  myr_arena_free(&l.patched.arena);
  myr_close_save(&l.saved);
  return status;
}
