/* Checking that a loaded world's arrays agree, so that whatever loads also steps safely. */
#include "save/save.h"

#include <string.h>

/* Marks the slots that spawns are waiting for. */
static bool mark_pending(const myr_population *p, uint8_t *seen) {
  const myr_world *world = p->world;
  for (const myr_command *c = world->commands; c < world->commands + world->state.command_count;
       c++) {
    if (c->type != MYR_COMMAND_SPAWN || myr_population_of(world, c->id) != p ||
        c->id >> 32 < world->slots[p->members.population.index].first_member_generation)
      continue;
    if (myr_row_of(world, c->id) != MYR_SLOT_PENDING || seen[myr_slot_of(c->id)]++)
      return false;
  }
  return true;
}

/* Each slot is live, free or awaited by a spawn, and only one of those. */
static bool slots_are_sound(const myr_population *p, uint8_t *seen) {
  uint32_t index = p->members.population.index, capacity = p->def.capacity, retiring = 0;
  uint32_t first_generation = myr_max_u32(p->world->slots[index].first_member_generation, 1);
  for (uint32_t row = 0; row < myr_live(p); row++) {
    uint32_t slot = myr_slot_of(p->ids[row]);
    if (slot >= capacity || p->row_of[slot] != row ||
        p->ids[row] != myr_make_id(index, slot, p->generation[slot]))
      return false;
    seen[slot] = true;
    retiring += (p->flags[row] & MYR_RETIRING) != 0;
  }
  for (uint32_t i = 0; i < p->state.free_count; i++) {
    uint32_t slot = p->free_slots[i];
    if (slot >= capacity || p->row_of[slot] != MYR_SLOT_FREE || seen[slot]++)
      return false;
  }
  bool sound = retiring == p->state.retiring && mark_pending(p, seen);
  for (uint32_t slot = 0; sound && slot < capacity; slot++)
    sound = seen[slot] && p->generation[slot] >= first_generation &&
            (slot < p->state.slot_top || p->row_of[slot] == MYR_SLOT_FREE);
  return sound;
}

static const char *find_flaw(const myr_population *p, uint8_t *seen) {
  const myr_population_state *state = &p->state;
  memset(seen, 0, p->def.capacity);
  if (!p->world->slots[p->members.population.index].generation || !slots_are_sound(p, seen))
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
