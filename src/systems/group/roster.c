/* Who is in which group. Each member keeps its group and its slot, and the roster lists them by
 * those. Making it again changes nothing, unless somebody has come or gone. */
#include "systems/group/group.h"

myr_group_parts myr_parts_of_group(myr_world *world, uint32_t number) {
  const myr_grouping *all = myr_grouping_of(world);
  return (myr_group_parts){world, &all->groups[number],
                           all->lanes + (size_t)number * MYR_LANE_POINTS,
                           all->offsets + (size_t)number * MYR_MAX_OFFSETS,
                           all->roster ? all->roster + all->roster_starts[number] : NULL};
}

void myr_put_in_group(myr_population *p, uint32_t row, uint32_t number) {
  myr_group *old = myr_own_group(p, row);
  if (myr_group_number(p, row) == number)
    return;
  if (old) {
    old->count--;
    old->changes |= MYR_NEW_MEMBERS;
  }
  myr_membership *own = &myr_memberships_of(p)[row];
  *own = (myr_membership){(uint16_t)(number + 1),
                          own->flags & (MYR_KEEPS_FORMATION | MYR_WALKS_TO_SLOT), .slot = MYR_NONE};
  myr_grouping_of(p->world)->has_roster = false;
  myr_group *g = myr_own_group(p, row);
  if (!g)
    return;
  g->count++;
  g->changes |= MYR_NEW_MEMBERS;
}

uint32_t myr_find_recruits(const myr_group *g, uint64_t key) {
  uint32_t i = 0;
  while (i < MYR_MAX_RECRUITED && g->recruits[i] && g->recruits[i] != key)
    i++;
  return i;
}

static bool has_vacancy(const myr_group *g, const myr_population *p) {
  uint32_t i = g->count < g->quota ? myr_find_recruits(g, p->name_key) : MYR_MAX_RECRUITED;
  return i < MYR_MAX_RECRUITED && g->recruits[i];
}

void myr_recruit_members(myr_world *world, uint32_t number) {
  const myr_group *g = &myr_grouping_of(world)->groups[number];
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    for (uint32_t slot = 0; slot < p->state.slot_top && has_vacancy(g, p); slot++)
      if (p->row_of[slot] < MYR_SLOT_PENDING && !myr_own_group(p, p->row_of[slot]))
        myr_put_in_group(p, p->row_of[slot], number);
  }
}

void myr_recruit_newcomer(myr_population *p, uint32_t row, const myr_placement *placement) {
  const myr_grouping *all = myr_grouping_of(p->world);
  (void)placement;
  for (uint32_t number = 0; number < all->top; number++)
    if (has_vacancy(&all->groups[number], p)) {
      myr_put_in_group(p, row, number);
      return;
    }
}

myr_status myr_fit_roster(myr_world *world, myr_error *error) {
  myr_grouping *all = myr_grouping_of(world);
  uint32_t needed = 0;
  for (uint32_t i = 0; world->def.group_capacity && i < world->population_count; i++)
    needed += world->populations[i]->def.capacity;
  if (myr_room_suits(world, all->roster_capacity, needed, 1))
    return MYR_OK;
  myr_arena arena = myr_arena_make(&world->def.allocator);
  size_t room = myr_room_for(world, needed, 1);
  myr_roster_entry *roster = MYR_TAKE(&arena, myr_roster_entry, room);
  if (!roster)
    return myr_fail_memory(error, "a population");
  myr_arena_free(&all->roster_arena);
  all->roster_arena = arena;
  all->roster = roster;
  all->roster_capacity = (uint32_t)room;
  all->has_roster = false;
  return MYR_OK;
}

static void empty_roster(const myr_grouping *all) {
  uint32_t total = 0;
  for (uint32_t number = 0; number < all->top; number++) {
    all->roster_starts[number] = total;
    total += all->groups[number].count;
  }
  for (uint32_t i = 0; i < total; i++)
    all->roster[i].member = MYR_NONE;
}

/* Returns how many have lost theirs, or have had none. */
static uint32_t enter_own_slots(const myr_grouping *all, const myr_population *p) {
  uint32_t left = 0;
  for (uint32_t row = 0; row < myr_live(p); row++) {
    myr_membership *own = &myr_memberships_of(p)[row];
    if (!own->group)
      continue;
    myr_roster_entry *roster = all->roster + all->roster_starts[own->group - 1];
    if (own->slot < all->groups[own->group - 1].count && roster[own->slot].member == MYR_NONE) {
      roster[own->slot].member = (uint32_t)p->ids[row];
    } else {
      own->slot = MYR_NONE;
      left++;
    }
  }
  return left;
}

/* `next` is each group's first slot that may be empty. */
static void fill_gaps(const myr_grouping *all, const myr_population *p, uint32_t *next) {
  for (uint32_t row = 0; row < myr_live(p); row++) {
    myr_membership *own = &myr_memberships_of(p)[row];
    if (!own->group || own->slot != MYR_NONE)
      continue;
    myr_roster_entry *roster = all->roster + all->roster_starts[own->group - 1];
    uint32_t *slot = &next[own->group - 1];
    while (roster[*slot].member != MYR_NONE)
      ++*slot;
    own->slot = *slot;
    roster[*slot].member = (uint32_t)p->ids[row];
  }
}

void myr_update_roster(myr_world *world) {
  myr_grouping *all = myr_grouping_of(world);
  if (all->has_roster || !all->top)
    return;
  all->has_roster = true;
  empty_roster(all);
  uint32_t left = 0, *next = all->roster_starts + world->def.group_capacity;
  for (uint32_t i = 0; i < world->population_count; i++)
    left += enter_own_slots(all, world->populations[i]);
  for (uint32_t number = 0; number < all->top; number++)
    next[number] = 0;
  for (uint32_t i = 0; left && i < world->population_count; i++)
    fill_gaps(all, world->populations[i], next);
  for (uint32_t number = 0; number < all->top; number++) {
    myr_group_parts g = myr_parts_of_group(world, number);
    g.state->slot_count = myr_min_u32(g.state->slot_count, g.state->count);
    myr_lay_out_slots(&g, g.state->files);
  }
}

void myr_swap_slots(const myr_group_parts *g, uint32_t a, uint32_t b) {
  myr_member_in_slot(g, a).own->slot = b;
  myr_member_in_slot(g, b).own->slot = a;
  uint32_t member = g->roster[a].member;
  g->roster[a].member = g->roster[b].member;
  g->roster[b].member = member;
}
