/* A population's slots, as a sparse set (Briggs and Torczon, "An Efficient Representation for
 * Sparse Sets", 1993).
 *
 * `ids` has an entry for every slot: the live rows, then the slots that are pending, and then the
 * free ones in the order in which they will be taken. `row_of` leads back from a slot to its entry,
 * with MYR_SLOT_PENDING added past the live rows. Entries there name no population, so a patch that
 * moves the population need not renumber them. */
#include "members/population.h"

void myr_put_spare_id(myr_population *p, uint32_t entry, uint32_t slot, uint32_t generation) {
  p->ids[entry] = myr_make_id(0, slot, generation);
  p->row_of[slot] = entry | MYR_SLOT_PENDING;
}

void myr_add_free_slots(myr_population *p, uint32_t count, uint32_t generation) {
  for (uint32_t slot = p->def.capacity - count; slot < p->def.capacity; slot++)
    myr_put_spare_id(p, slot, slot, generation);
  p->state.free_count += count;
}

void myr_reserve_slots_of(myr_population *p, uint32_t first_generation) {
  p->row_of = MYR_TAKE(&p->arena, uint32_t, p->def.capacity);
  if (!p->arena.failed)
    myr_add_free_slots(p, p->def.capacity, first_generation);
}

/* The slot that has the entry gets this one's. Neither is live. */
static void swap_into_entry(myr_population *p, uint32_t slot, uint32_t entry) {
  uint32_t generation = myr_generation_of(p, slot);
  uint64_t other = p->ids[entry];
  myr_put_spare_id(p, myr_entry_of(p, slot), myr_slot_of(other), (uint32_t)(other >> 32));
  myr_put_spare_id(p, entry, slot, generation);
}

uint32_t myr_take_slot(myr_population *p) {
  uint32_t slot = myr_slot_of(p->ids[myr_first_free_entry(p)]);
  p->state.free_count--;
  p->state.slot_top = myr_max_u32(p->state.slot_top, slot + 1);
  return slot;
}

uint32_t myr_give_row(myr_population *p, uint32_t slot) {
  uint32_t row = p->members.count++;
  swap_into_entry(p, slot, row);
  p->ids[row] = myr_make_id(p->members.population.index, slot, myr_generation_of(p, slot));
  p->row_of[slot] = row;
  return row;
}

void myr_put_slot_back(myr_population *p, uint32_t slot) {
  p->state.free_count++;
  swap_into_entry(p, slot, myr_first_free_entry(p));
  while (p->state.slot_top && myr_is_slot_free(p, p->state.slot_top - 1))
    p->state.slot_top--;
}

void myr_free_slot(myr_population *p, uint32_t slot) {
  myr_put_spare_id(p, myr_entry_of(p, slot), slot, myr_max_u32(myr_generation_of(p, slot) + 1, 1));
  myr_put_slot_back(p, slot);
}
