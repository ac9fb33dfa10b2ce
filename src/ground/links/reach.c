/* Which regions the passages lead to. Most passages join the same few, so they are listed once. */
#include "ground/passages.h"

#include <string.h>

/* The one that holds it, or else where it would go. */
static uint16_t *slot_of_region(const myr_gangways *g, uint32_t region) {
  for (uint64_t at = myr_mix(region, 0);; at++) {
    uint16_t *slot = &g->region_slots[at & (g->slot_count - 1)];
    if (!*slot || g->joined_regions[*slot - 1] == region)
      return slot;
  }
}

/* The count, if it is not among them. */
static uint32_t number_of_region(const myr_gangways *g, uint32_t region) {
  uint16_t slot = *slot_of_region(g, region);
  return slot ? slot - 1U : g->joined_count;
}

static uint16_t add_region(myr_gangways *g, uint32_t region) {
  uint16_t *slot = slot_of_region(g, region);
  if (!*slot && g->joined_count < MYR_MAX_JOINED_REGIONS) {
    g->joined_regions[g->joined_count++] = region;
    *slot = (uint16_t)g->joined_count;
  }
  return (uint16_t)number_of_region(g, region);
}

static void add_join(myr_gangways *g, myr_join join) {
  for (uint64_t at = myr_mix((uint32_t)join.from << 16 | join.to, join.keys);; at++) {
    uint16_t *slot = &g->join_slots[at & (g->slot_count - 1)];
    if (!*slot) {
      g->joins[g->join_count++] = join;
      *slot = (uint16_t)g->join_count;
    }
    if (memcmp(&g->joins[*slot - 1], &join, sizeof join) == 0)
      return;
  }
}

void myr_find_joins(const myr_terrain *terrain, myr_clearance *clearance) {
  myr_gangways *g = &clearance->gangways;
  if (!g->of)
    return;
  g->join_count = g->joined_count = 0;
  memset(g->region_slots, 0, g->slot_count * sizeof *g->region_slots);
  memset(g->join_slots, 0, g->slot_count * sizeof *g->join_slots);
  for (uint32_t i = 0; i < myr_passage_count(terrain); i++) {
    if (!g->of[i].from.x)
      continue;
    uint32_t from = myr_region_of(clearance, g->of[i].from),
             to = myr_region_of(clearance, g->of[i].to);
    if (from == to)
      continue;
    myr_join join = {add_region(g, from), 0, terrain->links->passages[i].keys};
    join.to = add_region(g, to);
    add_join(g, join);
  }
}

static bool is_reached(const myr_reach *reach, uint32_t number) {
  return reach->joined[number / 64] >> number % 64 & 1;
}

static void work_out(myr_reach *reach) {
  const myr_gangways *g = &reach->clearance->gangways;
  uint32_t own = number_of_region(g, reach->region);
  memset(reach->joined, 0, (g->joined_count + 63) / 64 * sizeof *reach->joined);
  reach->is_worked_out = true;
  if (own == g->joined_count)
    return;
  reach->joined[own / 64] = 1ULL << own % 64;
  /* Passes go each way in turn, since a chain of links is often listed in order. */
  for (uint32_t pass = 0, has_grown = true; has_grown; pass++) {
    has_grown = false;
    for (uint32_t i = 0; i < g->join_count; i++) {
      myr_join join = g->joins[pass % 2 ? g->join_count - 1 - i : i];
      if (!is_reached(reach, join.from) || is_reached(reach, join.to) ||
          !myr_keys_open(reach->keys, join.keys))
        continue;
      reach->joined[join.to / 64] |= 1ULL << join.to % 64;
      has_grown = true;
    }
  }
}

bool myr_can_reach(myr_reach *reach, uint32_t region) {
  const myr_gangways *g = &reach->clearance->gangways;
  if (region == reach->region || !g->join_count)
    return region == reach->region;
  if (g->joined_count ==
      MYR_MAX_JOINED_REGIONS) /* some are not listed, so only a search can tell */
    return true;
  if (!reach->is_worked_out)
    work_out(reach);
  uint32_t number = number_of_region(g, region);
  return number < g->joined_count && is_reached(reach, number);
}

float myr_least_by_teleport(const myr_terrain *terrain, const myr_clearance *clearance,
                            myr_cell goal_column, uint32_t keys) {
  float least = FLT_MAX;
  for (uint32_t i = 0;
       terrain->links && terrain->links->has_teleports && i < terrain->links->passage_count; i++) {
    const myr_gangway *way =
        terrain->links->passages[i].teleports ? myr_gangway_for(terrain, clearance, i, keys) : NULL;
    if (!way)
      continue;
    myr_cell end = myr_column_of(terrain, way->to);
    least = myr_min(least, way->cost + myr_length((float)(goal_column.x - end.x),
                                                  (float)(goal_column.z - end.z)));
  }
  return least;
}
