/* Connected regions, by union-find over runs of anchors. With no corner cutting, two anchors are
 * joined by an 8-way path exactly when they are by a 4-way one. */
#include "terrain/terrain.h"

static uint64_t run_starts(const uint64_t *line, int32_t word) {
  return line[word] & ~(line[word] << 1 | (word ? line[word - 1] >> 63 : 0));
}

static uint32_t run_of(const myr_clearance *clearance, int32_t x, int32_t z) {
  myr_bits open = clearance->open[0];
  uint64_t starts = run_starts(myr_bits_line(open, z), x >> 6) << (63 - (x & 63));
  return clearance->first_run[(size_t)z * open.stride + (size_t)(x >> 6)] + myr_count_bits(starts) -
         1;
}

static uint32_t root_of(uint32_t *parent, uint32_t run) {
  while (parent[run] != run)
    run = parent[run] = parent[parent[run]];
  return run;
}

static void join_to_line_above(myr_clearance *clearance, int32_t z) {
  myr_bits open = clearance->open[0];
  for (int32_t word = 0; word < (int32_t)open.stride; word++) {
    uint64_t both = myr_bits_line(open, z)[word] & myr_bits_line(open, z - 1)[word];
    for (uint64_t starts = both & ~(both << 1); starts; starts &= starts - 1) {
      int32_t x = word * 64 + (int32_t)myr_lowest_bit(starts);
      uint32_t a = root_of(clearance->run_region, run_of(clearance, x, z));
      uint32_t b = root_of(clearance->run_region, run_of(clearance, x, z - 1));
      clearance->run_region[myr_max_u32(a, b)] = myr_min_u32(a, b);
    }
  }
}

void myr_clearance_find_regions(const myr_terrain *terrain, myr_clearance *clearance) {
  myr_bits open = clearance->open[0];
  uint32_t runs = 0, *region = clearance->run_region;
  for (int32_t z = 1; z <= terrain->depth; z++) {
    for (int32_t word = 0; word < (int32_t)open.stride; word++) {
      clearance->first_run[(size_t)z * open.stride + (size_t)word] = runs;
      for (uint32_t n = myr_count_bits(run_starts(myr_bits_line(open, z), word)); n; n--, runs++)
        region[runs] = runs;
    }
    join_to_line_above(clearance, z);
  }
  for (uint32_t run = 0; run < runs; run++) /* a parent always comes first */
    region[run] = region[region[run]];
}

void myr_terrain_find_regions(myr_terrain *terrain) {
  for (myr_clearance *c = terrain->clearances; c && terrain->regions_stale; c = c->wider)
    myr_clearance_find_regions(terrain, c);
  terrain->regions_stale = false;
}

uint32_t myr_region_of(const myr_clearance *clearance, myr_cell anchor) {
  return clearance->run_region[run_of(clearance, anchor.x, anchor.z)];
}
