/* Connected regions, by union-find. With no corner cutting, two anchors are joined by an 8-way path
 * exactly when they are by a 4-way one. An edit has only its own chunk's runs of anchors joined
 * again; what remains is a few links for each chunk. */
#include "ground/passages.h"

#include <string.h>

static myr_chunk *chunk_of(const myr_clearance *clearance, myr_cell anchor) {
  return (myr_chunk *)myr_chunk_of(clearance, anchor);
}

static uint64_t word_at(const myr_clearance *clearance, myr_cell anchor) {
  return myr_bits_line(clearance->open[0], anchor.z)[anchor.x >> 6];
}

static uint64_t run_starts(uint64_t word) {
  return word & ~(word << 1);
}

static uint32_t run_of(const myr_clearance *clearance, myr_cell anchor) {
  uint64_t starts = run_starts(word_at(clearance, anchor)) << (63 - (anchor.x & 63));
  return chunk_of(clearance, anchor)->first_run[anchor.z & 63] + myr_count_bits(starts) - 1;
}

uint32_t myr_part_of(const myr_clearance *clearance, myr_cell anchor) {
  return chunk_of(clearance, anchor)->run_part[run_of(clearance, anchor)];
}

/* The lower root becomes the parent, so a parent always comes first. */
static void join(uint32_t *parent, uint32_t a, uint32_t b) {
  while (parent[a] != a)
    a = parent[a] = parent[parent[a]];
  while (parent[b] != b)
    b = parent[b] = parent[parent[b]];
  parent[myr_max_u32(a, b)] = myr_min_u32(a, b);
}

/* `parent` joins the chunk's runs. On a level a seam may be anywhere, so every part is counted. */
static void number_parts(const myr_terrain *terrain, const myr_clearance *clearance,
                         myr_cell corner, uint32_t *parent, uint32_t runs) {
  const uint16_t unnumbered = UINT16_MAX;
  myr_chunk *chunk = chunk_of(clearance, corner);
  uint16_t count = 0;
  for (uint32_t run = 0; run < runs; run++) {
    parent[run] = parent[parent[run]];
    chunk->run_part[run] = unnumbered;
  }
  for (int32_t line = 0; line < MYR_CHUNK && corner.z + line <= terrain->depth; line++) {
    uint64_t word = word_at(clearance, (myr_cell){corner.x, corner.z + line});
    uint32_t first = chunk->first_run[line], end = first + myr_count_bits(run_starts(word));
    for (uint32_t run = first; run < end; run++)
      /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): `end` <= `runs` */
      if (chunk->run_part[parent[run]] == unnumbered &&
          (terrain->floors || !line || line == MYR_CHUNK - 1 || (run == first && word & 1) ||
           (run + 1 == end && word >> 63)))
        chunk->run_part[parent[run]] = count++;
  }
  chunk->part_count = count;
  for (uint32_t run = 0; run < runs; run++)
    chunk->run_part[run] =
        chunk->run_part[parent[run]] == unnumbered ? count++ : chunk->run_part[parent[run]];
}

static void find_parts(const myr_terrain *terrain, const myr_clearance *clearance,
                       myr_cell corner) {
  myr_chunk *chunk = chunk_of(clearance, corner);
  uint32_t parent[MYR_CHUNK_RUNS], runs = 0;
  uint64_t above = 0;
  for (int32_t z = corner.z; z < corner.z + MYR_CHUNK && z <= terrain->depth; z++) {
    uint64_t word = word_at(clearance, (myr_cell){corner.x, z});
    chunk->first_run[z & 63] = (uint16_t)runs;
    for (uint64_t starts = run_starts(word); starts; starts &= starts - 1, runs++)
      parent[runs] = runs;
    for (uint64_t shared = run_starts(word & above); shared; shared &= shared - 1) {
      int32_t x = corner.x + (int32_t)myr_lowest_bit(shared);
      join(parent, run_of(clearance, (myr_cell){x, z}), run_of(clearance, (myr_cell){x, z - 1}));
    }
    above = word;
  }
  number_parts(terrain, clearance, corner, parent, runs);
}

/* Across the west edge for side 0, and the north edge for side 1. */
static void find_links(const myr_clearance *clearance, myr_cell corner, int side) {
  myr_chunk *chunk = chunk_of(clearance, corner);
  myr_bits open = clearance->open[1 - side];
  int32_t line = side ? corner.z : corner.x, word = (side ? corner.x : corner.z) >> 6;
  uint64_t shared =
      line ? myr_bits_line(open, line)[word] & myr_bits_line(open, line - 1)[word] : 0;
  chunk->link_count[side] = 0;
  uint64_t ends = shared & ~(shared >> 1);
  for (shared = run_starts(shared); shared; shared &= shared - 1, ends &= ends - 1) {
    int32_t along = (int32_t)(myr_lowest_bit(shared) + myr_lowest_bit(ends)) / 2;
    chunk->link_places[side][chunk->link_count[side]] = (uint8_t)along;
    myr_cell own = {corner.x + (side ? along : 0), corner.z + (side ? 0 : along)};
    uint16_t *link = chunk->links[side][chunk->link_count[side]++];
    link[0] = (uint16_t)myr_part_of(clearance, own);
    link[1] = (uint16_t)myr_part_of(clearance, (myr_cell){own.x - !side, own.z - side});
  }
}

void myr_regions_mark_stale(myr_clearance *clearance, myr_cell anchor) {
  chunk_of(clearance, anchor)->is_stale = true;
}

static uint32_t number_of_part(const myr_clearance *clearance, myr_cell anchor) {
  return chunk_of(clearance, anchor)->first_part + myr_part_of(clearance, anchor);
}

static void join_anchors(const myr_clearance *clearance, myr_cell a, myr_cell b) {
  if (myr_bit(clearance->open[0], a.x, a.z) && myr_bit(clearance->open[0], b.x, b.z))
    join(clearance->part_region, number_of_part(clearance, a), number_of_part(clearance, b));
}

void myr_clearance_find_regions(const myr_terrain *terrain, myr_clearance *clearance) {
  uint32_t parts = 0, *region = clearance->part_region;
  myr_chunk *chunk = clearance->chunks;
  for (myr_cell corner = {0, 0}; corner.z <= terrain->depth; corner.z += MYR_CHUNK)
    for (corner.x = 0; corner.x <= terrain->width; corner.x += MYR_CHUNK, chunk++) {
      if (chunk->is_stale)
        find_parts(terrain, clearance, corner);
      chunk->first_part = parts;
      for (; parts < chunk->first_part + chunk->part_count; parts++)
        region[parts] = parts;
      for (int side = 0; side < 2; side++) {
        if (!(side ? corner.z : corner.x))
          continue;
        const myr_chunk *beyond = chunk - (side ? clearance->chunks_across : 1);
        if (chunk->is_stale || beyond->is_stale)
          find_links(clearance, corner, side);
        for (uint32_t i = 0; i < chunk->link_count[side]; i++)
          join(region, chunk->first_part + chunk->links[side][i][0],
               beyond->first_part + chunk->links[side][i][1]);
      }
    }
  for (uint32_t i = 0; terrain->floors && i < terrain->floors->seam_count; i++)
    join_anchors(clearance, terrain->floors->seams[i].from, terrain->floors->seams[i].to);
  for (uint32_t part = 0; part < parts; part++)
    region[part] = region[region[part]];
  for (uint32_t i = 0; i < clearance->chunk_count; i++)
    clearance->chunks[i].is_stale = false;
  myr_find_joins(terrain, clearance);
}

void myr_terrain_find_regions(myr_terrain *terrain) {
  for (myr_clearance *c = terrain->clearances; c && terrain->regions_stale; c = c->wider) {
    myr_find_gangways(terrain, c, false);
    myr_clearance_find_regions(terrain, c);
  }
  if (terrain->regions_stale && terrain->stale_passages)
    memset(terrain->stale_passages, 0, myr_passage_count(terrain));
  terrain->regions_stale = false;
  if (!terrain->foreseen)
    return;
  myr_terrain_find_regions(terrain->foreseen);
  terrain->foreseen->edits =
      terrain->edits; /* these two are saved, and the rest follows the cells */
  terrain->foreseen->spans = terrain->spans;
}

uint32_t myr_region_of(const myr_clearance *clearance, myr_cell anchor) {
  const myr_chunk *chunk = chunk_of(clearance, anchor);
  uint32_t part = myr_part_of(clearance, anchor);
  return part < chunk->part_count
             ? clearance->part_region[chunk->first_part + part]
             : ~((uint32_t)(chunk - clearance->chunks) * MYR_CHUNK_RUNS + part);
}
