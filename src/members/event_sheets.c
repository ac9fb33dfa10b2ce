/* Events packed into a few bits for each place. */
#include "base/maths.h"
#include "members/events.h"

#include <string.h>

enum { SHEET_BLOCK = 128 }; /* places that are looked through to find an event */

static size_t size_of_codes(const myr_event_sheet *sheet) {
  return (size_t)((uint64_t)sheet->places * sheet->width / 8) + sizeof(uint64_t);
}

static uint32_t count_sheet_blocks(const myr_event_sheet *sheet) {
  return sheet->places / SHEET_BLOCK + 1;
}

static uint32_t results_of(const myr_event_sheet *sheet) {
  return myr_max_u32(sheet->shape.results, 1);
}

void myr_add_sheet(myr_arena *arena, myr_event_sheet **chain, const struct myr_population *p,
                   myr_event_shape shape, uint32_t places) {
  myr_event_sheet *sheet = MYR_TAKE(arena, myr_event_sheet, 1);
  if (!sheet)
    return;
  *sheet = (myr_event_sheet){.population = p, .shape = shape, .places = places};
  while ((uint64_t)myr_max_u32(shape.details, 1) * results_of(sheet) >> sheet->width)
    sheet->width++;
  sheet->codes = myr_arena_take(arena, size_of_codes(sheet), 1);
  sheet->counts = MYR_TAKE(arena, uint32_t, count_sheet_blocks(sheet));
  while (*chain)
    chain = &(*chain)->next;
  *chain = sheet;
}

static uint64_t code_at(const myr_event_sheet *sheet, uint32_t place) {
  uint64_t bit = (uint64_t)place * sheet->width, word;
  memcpy(&word, sheet->codes + bit / 8, sizeof word);
  return word >> bit % 8 & ((1ULL << sheet->width) - 1);
}

bool myr_sheet_has(const myr_event_sheet *sheet, uint64_t round, uint32_t place) {
  return sheet->round == round && code_at(sheet, place);
}

void myr_write_sheet(myr_event_sheet *sheet, uint64_t round, uint32_t place, uint32_t detail,
                     uint32_t result) {
  if (sheet->round != round) {
    memset(sheet->codes, 0, size_of_codes(sheet));
    memset(sheet->counts, 0, count_sheet_blocks(sheet) * sizeof *sheet->counts);
    sheet->round = round;
    sheet->count = 0;
    sheet->is_closed = false;
  }
  uint64_t code = (sheet->shape.details ? (uint64_t)detail : 0) * results_of(sheet) + result + 1,
           bit = (uint64_t)place * sheet->width, word;
  memcpy(&word, sheet->codes + bit / 8, sizeof word);
  word |= code << bit % 8;
  memcpy(sheet->codes + bit / 8, &word, sizeof word);
  sheet->counts[place / SHEET_BLOCK]++;
  sheet->count++;
}

void myr_close_sheet(myr_event_sheet *sheet) {
  for (uint32_t block = 0, before = 0; block < count_sheet_blocks(sheet); block++) {
    uint32_t own = sheet->counts[block];
    sheet->counts[block] = before;
    before += own;
  }
  sheet->is_closed = true;
}

static uint32_t place_of_nth(const myr_event_sheet *sheet, uint32_t nth) {
  uint32_t block = 0, blocks = count_sheet_blocks(sheet);
  for (uint32_t end = blocks; end - block > 1;) {
    uint32_t middle = (block + end) / 2;
    *(sheet->counts[middle] <= nth ? &block : &end) = middle;
  }
  uint32_t place = block * SHEET_BLOCK, left = nth - sheet->counts[block];
  if (block + 1 < blocks && sheet->counts[block + 1] - sheet->counts[block] == SHEET_BLOCK)
    return place + left;
  for (left++; (left -= code_at(sheet, place) != 0);)
    place++;
  return place;
}

myr_stored_event myr_read_sheet(const myr_event_sheet *sheet, uint32_t nth) {
  uint32_t place = place_of_nth(sheet, nth);
  uint64_t code = code_at(sheet, place) - 1;
  return (myr_stored_event){place,
                            sheet->shape.details ? (uint32_t)(code / results_of(sheet)) : MYR_NONE,
                            (uint16_t)sheet->shape.type, (uint16_t)(code % results_of(sheet))};
}
