/* Keeping, for each width of body, where it fits and where a straight jump must stop. */
#include "ground/terrain.h"

uint32_t myr_body_span(const myr_terrain *terrain, float radius) {
  return (uint32_t)myr_max_i32(myr_ceil(radius * 2 * terrain->cells_per_metre - 0.001F), 1);
}

const myr_clearance *myr_clearance_for(const myr_terrain *terrain, float radius) {
  uint32_t span = myr_body_span(terrain, radius);
  const myr_clearance *clearance = terrain->clearances;
  while (clearance && (clearance->span < span || !(terrain->spans >> (clearance->span - 1) & 1)))
    clearance = clearance->wider;
  return clearance;
}

const myr_clearance *myr_clearance_of_span(const myr_terrain *terrain, uint32_t span) {
  const myr_clearance *clearance = terrain->clearances;
  while (clearance && clearance->span != span)
    clearance = clearance->wider;
  return clearance;
}

static myr_status check_radius(const myr_terrain *terrain, float radius, myr_error *error) {
  if (radius >= 0 && myr_body_span(terrain, radius) <= MYR_MAX_BODY_CELLS)
    return MYR_OK;
  return myr_fail(error, MYR_INVALID, "on this map a radius must be from 0 to %g m (%d cells wide)",
                  (double)terrain->cell_size * MYR_MAX_BODY_CELLS / 2, MYR_MAX_BODY_CELLS);
}

myr_status myr_require_clearance(const myr_terrain *terrain, float radius,
                                 const myr_clearance **clearance, myr_error *error) {
  MYR_TRY(check_radius(terrain, radius, error));
  *clearance = myr_clearance_for(terrain, radius);
  if (!*clearance)
    return myr_fail(error, MYR_INVALID, "a radius of %g m needs myr_terrain_add_body first",
                    (double)radius);
  return MYR_OK;
}

static uint64_t anchors_in_word(const myr_terrain *terrain, uint32_t span, int32_t word,
                                int32_t z) {
  if (z + (int32_t)span - 1 > terrain->depth)
    return 0;
  uint64_t low = ~0ULL, high = ~0ULL;
  for (int32_t i = 0; i < (int32_t)span; i++) {
    low &= myr_bits_line(terrain->open, z + i)[word];
    high &= myr_bits_line(terrain->open, z + i)[word + 1];
  }
  uint64_t anchors = low;
  for (uint32_t i = 1; i < span; i++)
    anchors &= low >> i | high << (64 - i);
  return anchors;
}

/* Without corner cutting, a jump must stop where the line beside it turns from wall to open. It
 * also stops where costs differ. */
static void find_stops(myr_clearance *clearance, int axis, int32_t line, int32_t first,
                       int32_t last) {
  myr_bits open = clearance->open[axis], uneven = clearance->uneven[axis];
  for (int32_t word = myr_max_i32(first, 0) >> 6; word <= last >> 6; word++) {
    uint64_t forwards = ~myr_bits_line(open, line)[word] |
                        (uneven.words ? myr_bits_line(uneven, line)[word] : 0),
             backwards = forwards;
    for (int32_t side = -1; side <= 1; side += 2) {
      const uint64_t *beside = myr_bits_line(open, line + side) + word;
      forwards |= *beside & ~(*beside << 1 | (word ? beside[-1] >> 63 : 0));
      backwards |= *beside & ~(*beside >> 1 | beside[1] << 63);
    }
    myr_bits_line(clearance->stops[axis][0], line)[word] = forwards;
    myr_bits_line(clearance->stops[axis][1], line)[word] = backwards;
  }
}

static void put_bit(myr_bits bits, int32_t at, int32_t line, bool value) {
  uint64_t *word = &myr_bits_line(bits, line)[at >> 6];
  *word = (*word & ~(1ULL << (at & 63))) | (uint64_t)value << (at & 63);
}

static bool is_dear_in_column(const myr_terrain *terrain, const myr_clearance *clearance, int32_t x,
                              int32_t z) {
  bool is_dear = false;
  for (int32_t line = z - 1; line <= z + 1; line++)
    is_dear |= myr_bit(clearance->open[0], x, line) &&
               myr_anchor_cost(terrain, clearance->span, x, line) != 1;
  return is_dear;
}

static void find_uneven(const myr_terrain *terrain, const myr_clearance *clearance,
                        myr_cell_range range) {
  for (int32_t z = range.z0; z <= range.z1; z++) {
    uint32_t columns = 0; /* one bit for each of the last three */
    for (int32_t x = range.x0 - 1; x <= range.x1 + 1; x++) {
      columns = (columns << 1 & 7) | is_dear_in_column(terrain, clearance, x, z);
      if (x <= range.x0)
        continue;
      put_bit(clearance->uneven[0], x - 1, z, columns);
      put_bit(clearance->uneven[1], z, x - 1, columns);
    }
  }
}

void myr_clearance_update(const myr_terrain *terrain, myr_clearance *clearance,
                          myr_cell_range changed) {
  int32_t x0 = myr_max_i32(changed.x0 - (int32_t)clearance->span + 1, 1);
  int32_t z0 = myr_max_i32(changed.z0 - (int32_t)clearance->span + 1, 1);
  for (int32_t z = z0; z <= changed.z1; z++)
    for (int32_t word = x0 >> 6; word <= changed.x1 >> 6; word++) {
      uint64_t *anchors = &myr_bits_line(clearance->open[0], z)[word];
      uint64_t flips = *anchors ^ anchors_in_word(terrain, clearance->span, word, z);
      *anchors ^= flips;
      if (flips)
        myr_regions_mark_stale(clearance, (myr_cell){word * 64, z});
      for (; flips; flips &= flips - 1)
        myr_bits_line(clearance->open[1], word * 64 + (int32_t)myr_lowest_bit(flips))[z >> 6] ^=
            1ULL << (z & 63);
    }
  myr_cell_range near = {myr_max_i32(x0 - 1, 1), myr_max_i32(z0 - 1, 1),
                         myr_min_i32(changed.x1 + 1, terrain->width),
                         myr_min_i32(changed.z1 + 1, terrain->depth)};
  if (terrain->has_costs)
    find_uneven(terrain, clearance, near);
  for (int32_t z = near.z0; z <= near.z1; z++)
    find_stops(clearance, 0, z, near.x0 - 1, near.x1 + 1);
  for (int32_t x = near.x0; x <= near.x1; x++)
    find_stops(clearance, 1, x, near.z0 - 1, near.z1 + 1);
}

myr_status myr_terrain_add_body(myr_terrain *terrain, float radius, myr_error *error) {
  MYR_TRY(check_radius(terrain, radius, error));
  return myr_terrain_add_span(terrain, myr_body_span(terrain, radius), error);
}

myr_status myr_terrain_add_span(myr_terrain *terrain, uint32_t span, myr_error *error) {
  MYR_TRY(myr_terrain_reserve_span(terrain, span, error));
  myr_terrain_use_spans(terrain, terrain->spans | 1ULL << (span - 1));
  return MYR_OK;
}

void myr_terrain_use_spans(myr_terrain *terrain, uint64_t spans) {
  terrain->spans = spans;
  if (terrain->foreseen)
    terrain->foreseen->spans = spans;
}

myr_status myr_terrain_reserve_span(myr_terrain *terrain, uint32_t span, myr_error *error) {
  if (terrain->foreseen)
    MYR_TRY(myr_terrain_reserve_span(terrain->foreseen, span, error));
  myr_clearance **link = &terrain->clearances;
  while (*link && (*link)->span < span)
    link = &(*link)->wider;
  if (*link && (*link)->span == span)
    return MYR_OK;

  myr_arena *arena = &terrain->arena;
  uint32_t sides[2] = {(uint32_t)terrain->width, (uint32_t)terrain->depth};
  myr_clearance made = {.span = span, .wider = *link};
  for (int axis = 0; axis < 2; axis++) {
    made.open[axis] = myr_bits_make(arena, sides[axis], sides[1 - axis]);
    made.stops[axis][0] = myr_bits_make(arena, sides[axis], sides[1 - axis]);
    made.stops[axis][1] = myr_bits_make(arena, sides[axis], sides[1 - axis]);
    if (terrain->has_costs)
      made.uneven[axis] = myr_bits_make(arena, sides[axis], sides[1 - axis]);
  }
  made.chunks_across = sides[0] / MYR_CHUNK + 1;
  made.chunk_count = made.chunks_across * (sides[1] / MYR_CHUNK + 1);
  made.chunks = MYR_TAKE(arena, myr_chunk, made.chunk_count);
  made.part_region =
      MYR_TAKE(arena, uint32_t, ((size_t)sides[0] / 2 + made.chunks_across) * sides[1]);
  myr_clearance *clearance = MYR_TAKE(arena, myr_clearance, 1);
  if (!clearance) {
    arena->failed = false; /* the terrain lives on, and may be asked again */
    return myr_fail_memory(error, "a terrain's clearance");
  }
  *clearance = made;
  myr_clearance_update(terrain, clearance, (myr_cell_range){1, 1, terrain->width, terrain->depth});
  myr_clearance_find_regions(terrain, clearance);
  *link = clearance;
  return MYR_OK;
}
