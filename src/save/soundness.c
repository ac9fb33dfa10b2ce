/* Checking that a loaded world's arrays agree, so that whatever loads also steps safely. */
#include "save/save.h"

#include <string.h>

/* Each pending slot has one spawn waiting for it. */
static bool spawns_are_sound(const myr_population *p, uint8_t *seen) {
  const myr_world *world = p->world;
  uint32_t count = 0;
  for (const myr_command *c = world->commands; c < world->commands + world->state.command_count;
       c++) {
    if (c->type != MYR_COMMAND_SPAWN || myr_population_of(world, c->id) != p ||
        c->id >> 32 < world->slots[p->members.population.index].first_member_generation)
      continue;
    if (myr_row_of(world, c->id) != MYR_SLOT_PENDING || seen[myr_slot_of(c->id)]++)
      return false;
    count++;
  }
  return count == myr_first_free_entry(p) - myr_live(p);
}

/* Each slot is live, pending or free, and only one of those. */
static bool slots_are_sound(const myr_population *p) {
  uint32_t index = p->members.population.index, capacity = p->def.capacity, retiring = 0;
  uint32_t first_generation = myr_max_u32(p->world->slots[index].first_member_generation, 1);
  if (p->state.free_count > capacity - myr_live(p))
    return false;
  for (uint32_t entry = 0; entry < capacity; entry++) {
    uint32_t slot = myr_slot_of(p->ids[entry]), generation = (uint32_t)(p->ids[entry] >> 32);
    bool is_live = entry < myr_live(p), is_free = entry >= myr_first_free_entry(p);
    if (slot >= (is_free ? capacity : p->state.slot_top) || generation < first_generation ||
        p->row_of[slot] != (is_live ? entry : entry | MYR_SLOT_PENDING) ||
        p->ids[entry] != myr_make_id(is_live ? index : 0, slot, generation))
      return false;
    retiring += is_live && p->flags[entry] & MYR_RETIRING;
  }
  return retiring == p->state.retiring;
}

static const char *find_flaw(const myr_population *p, uint8_t *seen) {
  const myr_population_state *state = &p->state;
  if (!p->world->slots[p->members.population.index].generation || !spawns_are_sound(p, seen))
    return "slots";
  MYR_EACH_HOOK_OF (system, p, find_flaw) {
    memset(seen, 0, p->def.capacity);
    const char *flaw = system->find_flaw(p, seen);
    if (flaw)
      return flaw;
  }
  if (myr_max_u32(state->brain_serial, state->next_brain_serial) > p->world->state.binding_serial ||
      (p->next_binding && state->brain_serial == state->next_brain_serial))
    return "brains";
  return NULL;
}

myr_status myr_check_soundness(myr_saved *saved, const myr_world *world) {
  /* These come first, since no id can be looked up until they hold. */
  for (uint32_t i = 0; i < world->population_count; i++)
    if (!slots_are_sound(world->populations[i]))
      myr_saved_fail(saved, "this save is damaged: the slots of '%s' are impossible",
                     world->populations[i]->def.name);
  MYR_TRY(saved->status);
  if (world->state.binding_serial > INT32_MAX)
    myr_saved_damaged(saved, "it has had too many brains");
  if (!(world->state.carried >= 0 && world->state.carried < 1))
    myr_saved_damaged(saved, "its clock is impossible");

  for (uint32_t i = 0; i < world->state.command_count; i++)
    if (!myr_command_is_sound(world, &world->commands[i]))
      myr_saved_damaged(saved, "a queued command is impossible");
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    uint8_t *seen = MYR_TAKE(&saved->arena, uint8_t, p->def.capacity);
    if (!seen)
      return myr_fail_memory(saved->error, "room to read a save");
    const char *flaw = find_flaw(p, seen);
    if (flaw)
      myr_saved_fail(saved, "this save is damaged: the %s of '%s' are impossible", flaw,
                     p->def.name);
  }
  MYR_EACH_HOOK (system, world, find_world_flaw) {
    const char *flaw = saved->status == MYR_OK ? system->find_world_flaw(world) : NULL;
    if (flaw)
      myr_saved_damaged(saved, flaw);
  }
  return saved->status;
}
