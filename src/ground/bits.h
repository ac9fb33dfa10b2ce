/* A grid of bits, with a border of zeros all round so that scans need no bounds checks. Bit
 * (at, line) counts that border: the grid's first cell is (1, 1). */
#ifndef MYR_GROUND_BITS_H
#define MYR_GROUND_BITS_H

#include "base/arena.h"
#include "base/compiler.h"

#include <string.h>

typedef struct myr_bits {
  uint64_t *words;
  uint32_t stride; /* words a line, with a spare one so that the next word can always be read */
} myr_bits;

static inline myr_bits myr_bits_make(myr_arena *arena, uint32_t length, uint32_t lines) {
  uint32_t stride = (length + 2 + 63) / 64 + 1;
  return (myr_bits){MYR_TAKE(arena, uint64_t, (size_t)stride * (lines + 2)), stride};
}

static inline uint64_t *myr_bits_line(myr_bits bits, int32_t line) {
  return bits.words + (size_t)line * bits.stride;
}

static inline bool myr_bit(myr_bits bits, int32_t at, int32_t line) {
  return myr_bits_line(bits, line)[at >> 6] >> (at & 63) & 1;
}

static inline void myr_set_bit(myr_bits bits, int32_t at, int32_t line, bool value) {
  uint64_t *word = &myr_bits_line(bits, line)[at >> 6];
  *word = (*word & ~(1ULL << (at & 63))) | (uint64_t)value << (at & 63);
}

/* A word that starts at the byte which holds bit `at`, so that bit is number `at & 7`. */
static inline uint64_t myr_bits_from(myr_bits bits, int32_t at, int32_t line) {
  uint64_t word;
  memcpy(&word, (const char *)myr_bits_line(bits, line) + (at >> 3), sizeof word);
  return word;
}

/* The part of word `word` that lies from `first` to `last`, both included. */
static inline uint64_t myr_bits_between(int32_t word, int32_t first, int32_t last) {
  return (word == first >> 6 ? ~0ULL << (first & 63) : ~0ULL) &
         (word == last >> 6 ? ~0ULL >> (63 - (last & 63)) : ~0ULL);
}

/* The first set bit at or after `at`, or the last at or before it. The line must have one. */
static inline int32_t myr_next_set(const uint64_t *line, int32_t at) {
  uint64_t word = line[at >> 6] >> (at & 63);
  while (!word) {
    at = (at | 63) + 1;
    word = line[at >> 6];
  }
  return at + (int32_t)myr_lowest_bit(word);
}

static inline int32_t myr_previous_set(const uint64_t *line, int32_t at) {
  uint64_t word = line[at >> 6] << (63 - (at & 63));
  while (!word) {
    at = (at & ~63) - 1;
    word = line[at >> 6];
  }
  return at - (63 - (int32_t)myr_highest_bit(word));
}

/* How many bits in a row are set, going `way` from the one after `at`, up to `most`. `at` must be
 * inside the border. */
static inline int32_t myr_ones_beyond(const uint64_t *line, int32_t at, int32_t way, int32_t most) {
  for (int32_t count = 0; count < most;) {
    int32_t next = at + way * (count + 1), bit = next & 63;
    uint64_t zeros = way > 0 ? ~line[next >> 6] >> bit : ~line[next >> 6] << (63 - bit);
    if (zeros) {
      count += way > 0 ? (int32_t)myr_lowest_bit(zeros) : 63 - (int32_t)myr_highest_bit(zeros);
      return count < most ? count : most;
    }
    count += way > 0 ? 64 - bit : bit + 1;
  }
  return most;
}

#endif
