#include "crowd/pairs.h"

/* Searches reach this much further, so that no rounding can lose a partner. */
#define SLACK 1.002F

enum {
  STRETCH = 32, /* candidates, each with a bit of a word */
  MOST_STRETCHES = MYR_MOST_PARTNERS / STRETCH - 1
};

#define FOR_4(f, m) f(m), f((m) + 1), f((m) + 2), f((m) + 3)
#define FOR_16(f, m) FOR_4(f, m), FOR_4(f, (m) + 4), FOR_4(f, (m) + 8), FOR_4(f, (m) + 12)
#define FOR_64(f, m) FOR_16(f, m), FOR_16(f, (m) + 16), FOR_16(f, (m) + 32), FOR_16(f, (m) + 48)
#define FOR_EACH_MASK(f) FOR_64(f, 0ULL), FOR_64(f, 64ULL), FOR_64(f, 128ULL), FOR_64(f, 192ULL)

/* For each mask of lanes, the numbers of those lanes in order, a byte each. */
#define PUT_LANE(m, lane, rest) ((rest) << 8 * ((m) >> (lane)&1) | (lane) * ((m) >> (lane)&1))
#define PUT_FOUR(m, a, rest)                                                                       \
  PUT_LANE(m, a, PUT_LANE(m, (a) + 1, PUT_LANE(m, (a) + 2, PUT_LANE(m, (a) + 3, rest))))
#define LIST_LANES(m) PUT_FOUR(m, 0ULL, PUT_FOUR(m, 4ULL, 0ULL))
static const uint64_t lanes_of_mask[] = {FOR_EACH_MASK(LIST_LANES)};

/* Bit i of the mask becomes the lowest of byte i. */
#define SPREAD_LANES(m)                                                                            \
  ((((m)&127) * 0x0002040810204081ULL & 0x0101010101010101ULL) | (m) >> 7 << 56)
static const uint64_t bytes_of_mask[] = {FOR_EACH_MASK(SPREAD_LANES)};

/* A vector of these, from the right place, has each lane's own bit of a stretch. */
#define FOUR_BITS(from) 1U << (from), 2U << (from), 4U << (from), 8U << (from)
static const uint32_t own_bits[MYR_MAX_LANES * 2 + STRETCH] = {[MYR_MAX_LANES] = FOUR_BITS(0),
                                                               FOUR_BITS(4),
                                                               FOUR_BITS(8),
                                                               FOUR_BITS(12),
                                                               FOUR_BITS(16),
                                                               FOUR_BITS(20),
                                                               FOUR_BITS(24),
                                                               FOUR_BITS(28)};

/* What some lanes have found, stretch by stretch. */
typedef struct found_hits {
  uint32_t count;
  uint32_t firsts[MOST_STRETCHES];              /* sorted */
  uint32_t hits[MOST_STRETCHES][MYR_MAX_LANES]; /* a bit for each candidate */
  uint64_t early; /* a byte for each lane: which of the first 8 stretches have hits */
} found_hits;

/* Constants wherever a search is inlined. */
typedef struct search_kind {
  myr_pairing pairing;
  bool is_uniform; /* all are of one size */
  bool has_floors;
} search_kind;

/* Ranks the bodies by their partners, so that the lanes of a vector have about as many rounds. */
static void line_up_batch(myr_pairs *pairs) {
  static const uint16_t least_of_rank[] = {6, 3, 2, 1};
  uint64_t ranked[MYR_PAIR_BLOCK / 64] = {0};
  uint32_t count = 0, words = (pairs->block.end - pairs->block.first + 63) / 64;
  for (uint32_t rank = 0; rank < MYR_COUNT_OF(least_of_rank); rank++)
    for (uint32_t word = 0; word < words; word++) {
      uint8_t has_enough[64];
      for (size_t i = 0; i < 64; i++)
        has_enough[i] =
            (int16_t)pairs->counts[(size_t)word * 64 + i] >= (int16_t)least_of_rank[rank];
      uint64_t bits = myr_gather_flags(has_enough) & ~ranked[word];
      for (ranked[word] |= bits; bits; bits &= bits - 1)
        pairs->places[count++] = (uint8_t)(word * 64 + myr_lowest_bit(bits));
    }
  if (count)
    memset(pairs->places + count, pairs->places[count - 1], MYR_MAX_LANES);
  pairs->count = count;
}

static bool are_all_equals(const myr_pairs *pairs) {
  const myr_crowd_pass *pass = pairs->pass;
  const myr_crowd *crowd = pass->crowd;
  if (!(pairs->may_have_giants ? pass->is_mixed : pass->has_odd_cells))
    return true;
  bool any_odd = pairs->overflows;
  for (uint32_t i = 0; !any_odd && i < pairs->count; i++)
    any_odd = crowd->is_odd[crowd->ids[pairs->block.first + pairs->places[i]] >> MYR_BODY_ROW_BITS];
  for (uint32_t i = 0; !any_odd && i < pairs->total; i++)
    any_odd = crowd->is_odd[crowd->ids[pairs->partners[i]] >> MYR_BODY_ROW_BITS];
  return !any_odd;
}

/* Unoptimised, each inlined copy of a search would have stack of its own. */
#if defined(MYR_GNU_C) && !defined(__OPTIMIZE__)
#define SPECIALISED
#else
#define SPECIALISED MYR_FORCE_INLINE
#endif

#define SIMD_KERNEL_FILE "crowd/pairs_kernel.h"
#include "base/simd_each.h"

void myr_begin_pairs(myr_pairs *pairs, const myr_crowd_pass *pass, myr_pairing pairing,
                     myr_span block) {
  pairs->pass = pass;
  pairs->pairing = pairing;
  pairs->block = block;
  pairs->next = pairs->end_of_singles = block.first;
  memset(pairs->seekers, 0xff, sizeof pairs->seekers);
  SIMD_CHOOSE(pass->crowd->def.simd, find_corners)(pairs);
}

bool myr_find_pairs(myr_pairs *pairs) {
  for (pairs->count = 0; !pairs->count && pairs->next < pairs->block.end;) {
    pairs->total = 0;
    pairs->overflows = pairs->may_have_giants = false;
    memset(pairs->counts, 0, sizeof pairs->counts);
    SIMD_CHOOSE(pairs->pass->crowd->def.simd, find_batch)(pairs);
    line_up_batch(pairs);
    pairs->are_equals = are_all_equals(pairs);
  }
  return pairs->count;
}

bool myr_turn_page(myr_pairs *pairs) {
  return SIMD_CHOOSE(pairs->pass->crowd->def.simd, turn_page)(pairs);
}
