/* Fitting a saved population into the count and the capacity that a patch has given it. */
#include "save/save.h"

/* Those in the highest slots go first, as when a population shrinks in play. */
static uint32_t remove_surplus(myr_population *p, uint32_t most_live, uint32_t capacity) {
  uint32_t removed = 0;
  for (uint32_t slot = p->state.slot_top; slot--;) {
    uint32_t row = p->row_of[slot];
    bool is_over_capacity = p->def.capacity - p->state.free_count > capacity;
    if (row < MYR_SLOT_PENDING && (is_over_capacity || myr_live(p) > most_live))
      myr_remove_member(p, row);
    else if (!myr_is_slot_free(p, slot) && is_over_capacity)
      myr_free_slot(p, slot);
    else
      continue;
    removed++;
  }
  return removed;
}

/* A spawn must have its slot, and no size may pass the capacity. */
static void fit_commands(const myr_population *p, uint32_t capacity) {
  myr_world *world = p->world;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++) {
    myr_command c = world->commands[i];
    bool is_own = myr_population_of(world, c.id) == p;
    if (is_own && c.type == MYR_COMMAND_RESIZE)
      c.index = myr_min_u32(c.index, capacity);
    if (!is_own || c.type != MYR_COMMAND_SPAWN || myr_row_of(world, c.id) == MYR_SLOT_PENDING)
      world->commands[kept++] = c;
  }
  world->state.command_count = kept;
}

/* A free slot's generation has never been handed out, so the ids that they get there are new. */
static void move_to_lower_slots(myr_population *p, uint32_t capacity, myr_move *moves) {
  uint32_t index = p->members.population.index, used = myr_first_free_entry(p), end = used;
  uint32_t next = used, top = myr_min_u32(p->state.slot_top, capacity);
  for (uint32_t slot = capacity; slot < p->def.capacity; slot++)
    p->state.spare_generation =
        myr_max_u32(p->state.spare_generation, myr_generation_of(p, slot) + 1);
  for (uint32_t entry = used; entry < p->def.capacity; entry++)
    if (myr_slot_of(p->ids[entry]) < capacity)
      p->ids[end++] = p->ids[entry];
  for (uint32_t slot = capacity; slot < p->def.capacity; slot++) {
    if (myr_is_slot_free(p, slot))
      continue;
    uint64_t lower = p->ids[next++];
    moves[slot - capacity] = (myr_move){myr_make_id(index, slot, myr_generation_of(p, slot)),
                                        myr_make_id(index, 0, 0) | lower};
    p->row_of[myr_slot_of(lower)] = p->row_of[slot];
    if (p->row_of[slot] >= MYR_SLOT_PENDING) /* a live id is renumbered with all the others */
      p->ids[myr_entry_of(p, slot)] = lower;
    top = myr_max_u32(top, myr_slot_of(lower) + 1);
  }
  for (uint32_t entry = used; entry < capacity; entry++, next++)
    myr_put_spare_id(p, entry, myr_slot_of(p->ids[next]), (uint32_t)(p->ids[next] >> 32));
  p->def.capacity = capacity;
  p->state.free_count = capacity - used;
  p->state.slot_top = top;
  while (p->state.slot_top && myr_is_slot_free(p, p->state.slot_top - 1))
    p->state.slot_top--;
}

void myr_fit_size(myr_population *p, const myr_population *next_population, bool knows_count,
                  myr_patch *patch) {
  const myr_population_def *next = &next_population->def;
  bool takes_count =
      knows_count && p->state.requested == p->def.count && next->count != p->def.count;
  p->state.requested = myr_min_u32(p->state.requested, next->capacity);
  patch->sizes[next_population->members.population.index] =
      takes_count ? next->count : p->state.requested;
  uint32_t removed = remove_surplus(p, takes_count ? next->count : next->capacity, next->capacity);
  fit_commands(p, next->capacity);
  myr_leave_out(patch, MYR_OMITTED_MEMBERS, removed, p->def.name, "");
}

bool myr_fit_slots(myr_population *p, uint32_t capacity, myr_arena *scratch,
                   myr_renumbering *renumbering) {
  if (capacity >= p->def.capacity)
    return true;
  myr_move *moves = MYR_TAKE(scratch, myr_move, p->def.capacity - capacity);
  if (!moves)
    return false;
  *renumbering = (myr_renumbering){renumbering->index, capacity, p->def.capacity - capacity, moves};
  move_to_lower_slots(p, capacity, moves);
  return true;
}
