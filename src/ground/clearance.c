/* Keeping, for each width of body, where it fits and where a straight jump must stop. */
#include "ground/passages.h"

#include <stdlib.h>

uint32_t myr_body_span(const myr_terrain *terrain, float radius) {
  return (uint32_t)myr_max_i32(
      myr_ceil(myr_felt_radius(terrain, radius) * 2 * terrain->cells_per_metre - 0.001F), 1);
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

static bool square_is_open(const myr_terrain *terrain, myr_cell anchor, int32_t span) {
  const int32_t reach[] = {span / 2, (span - 1) / 2}; /* back, and on */
  for (int32_t side = 0; side < 2; side++) {
    myr_cell cell = anchor;
    for (int32_t row = 0; row <= reach[side]; row++) {
      cell = row ? myr_next_cell(terrain, cell, 0, side * 2 - 1) : cell;
      myr_cell west = cell, east = cell;
      if (!myr_bit(terrain->open, cell.x, cell.z) ||
          myr_open_run(terrain, terrain->open, &west, -1, reach[0]) < reach[0] ||
          myr_open_run(terrain, terrain->open, &east, 1, reach[1]) < reach[1])
        return false;
    }
  }
  return true;
}

static uint64_t anchors_within_chart(const myr_terrain *terrain, int32_t span, int32_t word,
                                     int32_t z) {
  int32_t back = span / 2, on = (span - 1) / 2;
  if (z - back < 1 || z + on > terrain->depth)
    return 0;
  uint64_t before = word ? ~0ULL : 0, own = ~0ULL, after = ~0ULL;
  for (int32_t line = z - back; line <= z + on; line++) {
    const uint64_t *words = myr_bits_line(terrain->open, line) + word;
    before &= word ? words[-1] : 0;
    own &= words[0];
    after &= words[1];
  }
  uint64_t anchors = own;
  for (int32_t i = 1; i <= back; i++)
    anchors &= own << i | before >> (64 - i);
  for (int32_t i = 1; i <= on; i++)
    anchors &= own >> i | after << (64 - i);
  return anchors;
}

static uint64_t anchors_in_word(const myr_terrain *terrain, uint32_t span, int32_t word,
                                int32_t z) {
  uint64_t anchors = anchors_within_chart(terrain, (int32_t)span, word, z);
  uint64_t doubted = myr_bits_line(terrain->open, z)[word] & ~anchors;
  if (!doubted ||
      !myr_has_seam_in(terrain, myr_grown_range((myr_cell_range){word * 64, z, word * 64 + 63, z},
                                                (int32_t)span / 2)))
    return anchors;
  for (; doubted; doubted &= doubted - 1)
    if (square_is_open(terrain, (myr_cell){word * 64 + (int32_t)myr_lowest_bit(doubted), z},
                       (int32_t)span))
      anchors |= doubted & (0 - doubted);
  return anchors;
}

/* What lies beyond a word is passed back until a word with a stop of its own hides it. */
static MYR_FORCE_INLINE void find_leads(myr_clearance *clearance, int axis, int32_t line,
                                        bool backwards, int32_t first, int32_t last) {
  const uint64_t *open = myr_bits_line(clearance->open[axis], line),
                 *stops = myr_bits_line(clearance->stops[axis][backwards], line);
  const int32_t stride = (int32_t)clearance->open[axis].stride, way = backwards ? 1 : -1;
  uint8_t *beyond = clearance->leads_beyond[axis][backwards] + (ptrdiff_t)line * stride;
  for (int32_t word = backwards ? first : last; word + way >= 0 && word + way < stride;
       word += way) {
    if (!stops[word])
      beyond[word + way] = beyond[word];
    else if (word >= first && word <= last)
      beyond[word + way] =
          open[word] >> (backwards ? myr_highest_bit(stops[word]) : myr_lowest_bit(stops[word])) &
          1;
    else
      break;
  }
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
  find_leads(clearance, axis, line, false, myr_max_i32(first, 0) >> 6, last >> 6);
  find_leads(clearance, axis, line, true, myr_max_i32(first, 0) >> 6, last >> 6);
}

static bool is_dear_in_column(const myr_terrain *terrain, const myr_clearance *clearance, int32_t x,
                              int32_t z) {
  bool is_dear = false;
  for (int32_t line = z - 1; terrain->has_costs && line <= z + 1; line++)
    is_dear |= myr_bit(clearance->open[0], x, line) && myr_material_of(terrain, x, line)->cost != 1;
  return is_dear;
}

/* Whether one step from it, straight or diagonal, may lead into another chart. */
static bool borders_other_chart(const myr_terrain *terrain, myr_cell cell) {
  for (int32_t i = 0; terrain->floors && i < 4; i++) {
    myr_cell corner = {cell.x + (i & 1 ? 1 : -1), cell.z + (i & 2 ? 1 : -1)};
    if (myr_is_on_seam(terrain, (myr_cell){corner.x, cell.z}) &&
        myr_is_on_seam(terrain, (myr_cell){cell.x, corner.z}) && !myr_is_floor(terrain, corner))
      return true;
  }
  return myr_is_on_seam(terrain, cell);
}

static void find_uneven(const myr_terrain *terrain, const myr_clearance *clearance,
                        myr_cell_range range) {
  for (int32_t z = range.z0; z <= range.z1; z++) {
    uint32_t columns = 0; /* one bit for each of the last three */
    for (int32_t x = range.x0 - 1; x <= range.x1 + 1; x++) {
      columns = (columns << 1 & 7) | is_dear_in_column(terrain, clearance, x, z);
      if (x <= range.x0)
        continue;
      myr_cell at = {x - 1, z};
      bool is_uneven =
          columns || (myr_bit(clearance->open[0], at.x, z) &&
                      (borders_other_chart(terrain, at) || myr_is_gangway_end(clearance, at)));
      myr_set_bit(clearance->uneven[0], at.x, z, is_uneven);
      myr_set_bit(clearance->uneven[1], z, at.x, is_uneven);
    }
  }
}

void myr_clearance_update_stops(const myr_terrain *terrain, myr_clearance *clearance,
                                myr_cell_range changed) {
  myr_cell_range near = myr_common_range(myr_grown_range(changed, 1),
                                         (myr_cell_range){1, 1, terrain->width, terrain->depth});
  if (clearance->uneven[0].words)
    find_uneven(terrain, clearance, near);
  for (int32_t z = near.z0; z <= near.z1; z++)
    find_stops(clearance, 0, z, near.x0 - 1, near.x1 + 1);
  for (int32_t x = near.x0; x <= near.x1; x++)
    find_stops(clearance, 1, x, near.z0 - 1, near.z1 + 1);
}

static void update_anchors(const myr_terrain *terrain, myr_clearance *clearance,
                           myr_cell_range changed) {
  changed = myr_common_range(changed, (myr_cell_range){1, 1, terrain->width, terrain->depth});
  int32_t x0 = changed.x0, z0 = changed.z0;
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
  myr_clearance_update_stops(terrain, clearance, changed);
}

/* A square that holds a changed cell may reach over a seam, into any chart. */
static void update_beyond_seams(const myr_terrain *terrain, myr_clearance *clearance,
                                myr_cell_range near) {
  const myr_floors *floors = terrain->floors;
  int32_t reach = (int32_t)clearance->span;
  myr_cell last = {-MYR_MAX_TERRAIN_SIDE, 0};
  for (uint32_t i = 0; i < floors->seam_count * 2; i++) {
    myr_cell cell = i % 2 ? floors->seams[i / 2].to : floors->seams[i / 2].from;
    if (myr_is_empty_range(myr_common_range(near, myr_range_round(cell, 0))))
      continue;
    myr_cell column = myr_column_of(terrain, cell);
    if (abs(column.x - last.x) <= reach && abs(column.z - last.z) <= reach)
      continue;
    last = column;
    for (uint32_t chart = 0; chart < floors->chart_count; chart++) {
      myr_cell_range range =
          myr_range_in_chart(terrain, chart, myr_range_round(column, reach * 2 + 1));
      if (!myr_is_empty_range(range))
        update_anchors(terrain, clearance, range);
    }
  }
}

void myr_clearance_update(const myr_terrain *terrain, myr_clearance *clearance,
                          myr_cell_range changed) {
  myr_cell_range near = myr_grown_range(changed, (int32_t)clearance->span / 2);
  update_anchors(terrain, clearance, near);
  if (clearance->span > 1 && myr_has_seam_in(terrain, near))
    update_beyond_seams(terrain, clearance, near);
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
    for (int backwards = 0; backwards < 2; backwards++) {
      made.stops[axis][backwards] = myr_bits_make(arena, sides[axis], sides[1 - axis]);
      made.leads_beyond[axis][backwards] =
          MYR_TAKE(arena, uint8_t, (size_t)made.open[axis].stride * (sides[1 - axis] + 2));
    }
    if (terrain->has_costs || myr_passage_count(terrain) ||
        (terrain->floors && terrain->floors->seam_count))
      made.uneven[axis] = myr_bits_make(arena, sides[axis], sides[1 - axis]);
  }
  made.chunks_across = sides[0] / MYR_CHUNK + 1;
  made.chunk_count = made.chunks_across * (sides[1] / MYR_CHUNK + 1);
  made.chunks = MYR_TAKE(arena, myr_chunk, made.chunk_count);
  made.part_region = MYR_TAKE(arena, uint32_t,
                              (size_t)made.chunk_count *
                                  (terrain->floors ? MYR_CHUNK_RUNS : MYR_CHUNK_EDGE_PARTS));
  myr_reserve_gangways(terrain, &made.gangways);
  myr_clearance *clearance = MYR_TAKE(arena, myr_clearance, 1);
  if (!clearance) {
    arena->failed = false; /* the terrain lives on, and may be asked again */
    return myr_fail_memory(error, "a terrain's clearance");
  }
  *clearance = made;
  update_anchors(terrain, clearance, (myr_cell_range){1, 1, terrain->width, terrain->depth});
  myr_find_gangways(terrain, clearance, true);
  myr_clearance_find_regions(terrain, clearance);
  *link = clearance;
  terrain->open_across = span == 1 ? clearance->open[1] : terrain->open_across;
  return MYR_OK;
}
