/* Leader sensing: who is the nearest swarm-mate ahead. Members choose one after another, and none
 * takes a leader whose chain comes back to itself, so no loop can form. */
#include "space/cell_sort.h"
#include "world/world.h"

enum {
  LONGEST_CHAIN = 24, /* that a member will join */
  MOST_EXAMINED = 32  /* in each cell */
};
#define CONE 0.5F  /* the cosine of the widest angle off its facing */
#define SLACK 2.0F /* times the range, at which it loses the leader that it has */

/* A save may hold any id. */
uint32_t myr_leader_row(const myr_population *p, uint32_t row) {
  uint64_t id = p->host.leaders ? p->host.leaders[row] : 0;
  uint32_t slot = myr_slot_of(id),
           found = id && slot < p->def.capacity ? p->row_of[slot] : MYR_NONE;
  return found < MYR_SLOT_PENDING && p->host.ids[found] == id ? found : MYR_NONE;
}

static bool chain_ends_without(const myr_population *p, uint32_t link, uint32_t row) {
  for (uint32_t length = 0; length < LONGEST_CHAIN && link != row; length++)
    if ((link = myr_leader_row(p, link)) == MYR_NONE)
      return true;
  return false;
}

static bool has_clear_line(const myr_population *p, uint32_t row, uint32_t mate) {
  const myr_walkers *w = &p->host.walkers;
  return myr_ground_is_clear(w->ground, myr_walker_at(w, row), myr_walker_at(w, mate), 0);
}

static bool keeps_leader(const myr_population *p, uint32_t row) {
  const myr_walkers *w = &p->host.walkers;
  uint32_t mate = myr_leader_row(p, row);
  if (mate == MYR_NONE)
    return false;
  myr_vec2 to = {p->x[mate] - p->x[row], p->z[mate] - p->z[row]};
  /* One that has drawn ahead of its leader would otherwise turn back into the stream. */
  return myr_length(to.x, to.z) <= p->def.leader_range * SLACK &&
         to.x * w->facing_x[mate] + to.z * w->facing_z[mate] > 0 && has_clear_line(p, row, mate);
}

static uint32_t nearest_ahead(const myr_population *p, myr_cell_grid grid, uint32_t row) {
  const myr_walkers *w = &p->host.walkers;
  myr_vec2 at = myr_walker_at(w, row), facing = {w->facing_x[row], w->facing_z[row]};
  float least = p->def.leader_range * p->def.leader_range;
  uint32_t nearest = MYR_NONE;
  for (uint32_t cell = 0; cell < 9; cell++) {
    uint32_t bucket = (p->buckets[row] + (cell / 3 - 1) * grid.pitch + cell % 3 - 1) & grid.mask;
    uint32_t first = p->bucket_starts[bucket];
    uint32_t end = myr_min_u32(p->bucket_starts[bucket + 1], first + MOST_EXAMINED);
    for (uint32_t i = first; i < end; i++) {
      uint32_t mate = p->by_bucket[i];
      myr_vec2 to = {p->x[mate] - at.x, p->z[mate] - at.z};
      float square = to.x * to.x + to.z * to.z, ahead = to.x * facing.x + to.z * facing.z;
      bool is_better = (square < least) & (ahead > 0) & (ahead * ahead >= square * (CONE * CONE)) &
                       (to.x * w->facing_x[mate] + to.z * w->facing_z[mate] > 0);
      nearest = is_better ? mate : nearest;
      least = is_better ? square : least;
    }
  }
  return nearest;
}

static myr_cell_grid sort_into_cells(const myr_population *p) {
  uint32_t live = myr_live(p);
  float extent = 0;
  for (uint32_t row = 0; row < live; row++)
    extent = myr_max(extent, myr_max(fabsf(p->x[row]), fabsf(p->z[row])));
  myr_cell_grid grid = myr_cell_grid_make(live, p->def.leader_range, extent);
  for (uint32_t row = 0; row < live; row++)
    p->buckets[row] = myr_bucket_of(grid, p->x[row], p->z[row]);
  myr_cell_sort_clear(grid, p->bucket_starts);
  myr_cell_sort_count(grid, p->buckets, live, p->bucket_starts);
  myr_cell_sort_place(p->buckets, live, 0, p->bucket_starts, p->by_bucket);
  return grid;
}

void myr_sense_leaders(myr_population *p) {
  if (!p->host.leaders || !p->admitted_count)
    return;
  myr_cell_grid grid = sort_into_cells(p);
  for (uint32_t i = 0; i < p->admitted_count; i++) {
    uint32_t row = p->admitted[i];
    if (keeps_leader(p, row))
      continue;
    uint32_t mate = nearest_ahead(p, grid, row);
    bool follows =
        mate != MYR_NONE && chain_ends_without(p, mate, row) && has_clear_line(p, row, mate);
    p->host.leaders[row] = follows ? p->host.ids[mate] : 0;
  }
}
