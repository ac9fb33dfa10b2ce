/* Turning the save of an earlier version of a game into one that the patched world can be filled
 * from. The saved world is made again and checked, cut down to what the patch has room for,
 * renumbered, and written out. */
#include "save/save.h"

#include <string.h>

static myr_status lack_memory(const myr_saved *saved) {
  return myr_fail_memory(saved->error, "room to read a save");
}

/* An actor and a population are never the same. NULL if there is none. */
static myr_population *namesake_in(const myr_world *world, const myr_population *p) {
  myr_population_id id = myr_world_find_population(world, p->def.name);
  myr_population *found = id.generation ? world->slots[id.index].population : NULL;
  return found && found->is_actor == p->is_actor ? found : NULL;
}

/* Finds an index for each slot of `from`. A population gets its namesake's in `to`. Any other slot
 * gets one that is free there, and its own if it can. Generations go with a slot, so ids of a
 * population that is gone stay stale. */
static bool match_indices(const myr_world *from, const myr_world *to, bool may_take_vacated,
                          uint32_t indices[MYR_MAX_POPULATIONS]) {
  bool is_taken[MYR_MAX_POPULATIONS] = {0};
  for (uint32_t i = 0; i < to->slot_count; i++)
    is_taken[i] = to->slots[i].population || !may_take_vacated;
  for (uint32_t i = 0; i < MYR_MAX_POPULATIONS; i++) {
    const myr_population *p = myr_population_at(from, i), *same = p ? namesake_in(to, p) : NULL;
    bool needs_one = i < from->slot_count && (p || may_take_vacated);
    indices[i] = same ? same->members.population.index : needs_one && is_taken[i] ? MYR_NONE : i;
    is_taken[i] |= needs_one && !same;
  }
  for (uint32_t i = 0, spare = 0; i < from->slot_count; i++) {
    if (indices[i] != MYR_NONE)
      continue;
    while (spare < MYR_MAX_POPULATIONS && is_taken[spare])
      spare++;
    if (spare == MYR_MAX_POPULATIONS)
      return false;
    indices[i] = spare++;
  }
  return true;
}

/* Without `keeps_vacated`, the slots that have no population are forgotten. */
static myr_status move_slots(myr_saved *saved, myr_world *world, const uint32_t *indices,
                             bool keeps_vacated) {
  myr_population_slot *slots = MYR_TAKE(&saved->arena, myr_population_slot, MYR_MAX_POPULATIONS);
  uint32_t count = 0;
  for (uint32_t i = 0; slots && i < world->slot_count; i++)
    if (keeps_vacated || world->slots[i].population) {
      slots[indices[i]] = world->slots[i];
      count = myr_max_u32(count, indices[i] + 1);
    }
  if (!slots || myr_reserve_slots(world, count) != MYR_OK)
    return lack_memory(saved);
  myr_replace_slots(world, slots, count);
  return MYR_OK;
}

static myr_status refuse_indices(const myr_saved *saved) {
  return myr_fail(saved->error, MYR_FULL,
                  "the save's populations and the new ones are more than the %d that a world holds",
                  MYR_MAX_POPULATIONS);
}

myr_status myr_take_saved_indices(myr_saved *saved, myr_world *world, const myr_world *old) {
  uint32_t *indices = MYR_TAKE(&saved->arena, uint32_t, MYR_MAX_POPULATIONS);
  if (!indices)
    return lack_memory(saved);
  if (!match_indices(world, old, false, indices))
    return refuse_indices(saved);
  return move_slots(saved, world, indices, false);
}

static bool keeps_material_numbers(const myr_patch *patch) {
  const myr_material_def *material;
  for (uint32_t i = 0; (material = myr_terrain_material(patch->old_terrain, i)); i++)
    if (myr_terrain_find_material(patch->model->terrain, material->name) != i)
      return false;
  return true;
}

/* A level that the game set holds materials by number, so it cannot follow those that have moved.
 */
const myr_level *myr_choose_level(myr_patch *patch) {
  if (!patch->old_terrain)
    return NULL;
  const myr_level *then = myr_terrain_level(patch->old_terrain),
                  *now = myr_terrain_level(patch->model->terrain);
  uint64_t first = patch->old->first_map.level;
  bool was_set = then && then->digest != first;
  if (then && now && first == patch->model->first_map.level &&
      (!was_set || keeps_material_numbers(patch)))
    return then;
  myr_leave_out(patch, MYR_OMITTED_LEVEL,
                was_set && !myr_ground_is_on(patch->old_terrain, now) &&
                    patch->model->first_map.level == myr_ground_level_digest(patch->model->terrain),
                "", "");
  return now;
}

/* The game's own world may be on a later level, which lacks some of the floors that were filled. */
static const myr_terrain *choose_original(const myr_patch *patch, const myr_terrain *terrain) {
  myr_first_map then = patch->old->first_map, now = patch->model->first_map;
  return now.level && then.level == now.level && then.paint == now.paint &&
                 myr_ground_is_on(patch->old_terrain, myr_terrain_level(terrain)) &&
                 keeps_material_numbers(patch)
             ? patch->old_terrain
             : patch->model->terrain;
}

static myr_status patch_map(myr_saved *saved, myr_patch *patch, myr_terrain *terrain) {
  const myr_terrain *old = patch->old_terrain;
  const myr_material_def *material;
  if (!terrain)
    return MYR_OK;
  for (uint32_t i = 0; i < MYR_MAX_MATERIALS; i++) {
    material = myr_terrain_material(old, i);
    patch->materials[i] = myr_terrain_find_material(terrain, material ? material->name : NULL);
  }
  myr_lost_edits lost = {0};
  if (!myr_ground_carry_edits(terrain, choose_original(patch, terrain), old, patch->materials,
                              &saved->arena, &lost))
    return lack_memory(saved);
  for (uint32_t i = 0; (material = myr_terrain_material(old, i)); i++)
    myr_leave_out(patch, MYR_OMITTED_EDITS, lost.of_material[i], "", material->name);
  myr_leave_out(patch, MYR_OMITTED_EDITS, lost.outside, "", "");
  patch->ground_differs = myr_ground_differs(terrain, old);
  return MYR_OK;
}

static void remove_populations(myr_patch *patch) {
  myr_world *old = patch->old;
  for (uint32_t i = 0; i < old->slot_count; i++) {
    const myr_population *p = old->slots[i].population;
    if (!p || namesake_in(patch->model, p))
      continue;
    myr_leave_out(patch, MYR_OMITTED_POPULATION, myr_live(p), p->def.name, "");
    myr_world_remove_population(old, p->members.population);
  }
}

static void note_lost_columns(myr_patch *patch, const myr_population *p,
                              const myr_population *next) {
  for (const myr_column *c = p->table.columns; c < p->table.columns + p->def.column_count; c++) {
    const myr_column *same;
    for (uint32_t nth = 0; (same = myr_open_column_at(next, nth)); nth++)
      if (strcmp(same->name, c->name) == 0)
        break;
    if (!same || same->type != c->type || same->stride != c->stride)
      myr_leave_out(patch, MYR_OMITTED_COLUMN, myr_live(p), p->def.name, c->name);
  }
}

/* The saved world stays sound throughout, so its systems may do anything to it. */
static void cut_down(myr_saved *saved, myr_patch *patch) {
  myr_world *old = patch->old;
  remove_populations(patch);
  for (uint32_t i = 0; i < old->population_count; i++) {
    myr_population *p = old->populations[i];
    const myr_population *next = namesake_in(patch->model, p);
    saved->visitor.section = p->members.population.index + 1;
    myr_fit_size(p, next, myr_saved_find(saved, "def.count") != NULL, patch);
    note_lost_columns(patch, p, next);
    patch->changes_ids |= next->members.population.index != p->members.population.index ||
                          next->def.capacity < p->state.slot_top;
  }
  MYR_EACH_HOOK (system, old, patch_world)
    system->patch_world(patch);
  for (uint32_t i = 0; i < old->population_count; i++) {
    myr_population *p = old->populations[i];
    const myr_population *next = namesake_in(patch->model, p);
    MYR_EACH_HOOK_OF (system, p, patch)
      system->patch(p, next, patch);
  }
}

static myr_status renumber(myr_saved *saved, myr_patch *patch) {
  myr_world *old = patch->old;
  uint32_t *indices = MYR_TAKE(&saved->arena, uint32_t, MYR_MAX_POPULATIONS);
  myr_renumbering *by_index = MYR_TAKE(&saved->arena, myr_renumbering, MYR_MAX_POPULATIONS);
  if (!indices || !by_index)
    return lack_memory(saved);
  if (!match_indices(old, patch->model, true, indices))
    return refuse_indices(saved);
  for (uint32_t i = 0; i < MYR_MAX_POPULATIONS; i++) {
    myr_population *p = myr_population_at(old, i);
    by_index[i].index = indices[i];
    if (p &&
        !myr_fit_slots(p, namesake_in(patch->model, p)->def.capacity, &saved->arena, &by_index[i]))
      return lack_memory(saved);
  }
  myr_renumber_world(patch, by_index);
  return move_slots(saved, old, indices, true);
}

myr_status myr_patch_save(myr_saved *saved, myr_patch *patch, myr_terrain *terrain,
                          myr_saved *patched) {
  size_t size;
  patch->sizes = MYR_TAKE(&saved->arena, uint32_t, patch->model->slot_count);
  if (!patch->sizes)
    return lack_memory(saved);
  MYR_TRY(patch_map(saved, patch, terrain));
  for (uint32_t i = 0; i < patch->old->population_count; i++)
    MYR_TRY(myr_reserve_own_points(patch->old->populations[i], saved->error));
  cut_down(saved, patch);
  MYR_TRY(renumber(saved, patch));
  myr_write_save(patch->old, false, NULL, 0, &size);
  void *bytes = myr_arena_take(&saved->arena, size, 1);
  if (!bytes)
    return lack_memory(saved);
  myr_write_save(patch->old, false, bytes, size, &size);
  return myr_saved_open(patched, bytes, size, &saved->arena.allocator, saved->error);
}
