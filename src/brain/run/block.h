/* Evaluating expressions for a block of members: numbers as columns, and truth as bit masks. The
 * results have the same bits as those of evaluate.h. */
#ifndef MYR_BRAIN_BLOCK_H
#define MYR_BRAIN_BLOCK_H

#include "brain/evaluate.h"

enum { MYR_BLOCK_WORDS = 4, MYR_BLOCK = MYR_BLOCK_WORDS * 64, MYR_CACHED_MASKS = 64 };

/* One bit for each member of a block. */
typedef struct myr_mask {
  uint64_t words[MYR_BLOCK_WORDS];
} myr_mask;

/* `i` is the index in the block of each member of a mask. `break` does not leave it. */
#define MYR_EACH_IN_MASK(i, mask)                                                                  \
  for (size_t word_ = 0, (i) = 0; word_ < MYR_BLOCK_WORDS; word_++)                                \
    for (uint64_t left_ = (mask)->words[word_];                                                    \
         left_ && ((i) = word_ * 64 + myr_lowest_bit(left_), true); left_ &= left_ - 1)

static inline myr_mask myr_mask_of_first(uint32_t count) {
  myr_mask mask;
  for (uint32_t i = 0; i < MYR_BLOCK_WORDS; i++)
    mask.words[i] = count >= i * 64 + 64 ? UINT64_MAX
                    : count > i * 64     ? (1ULL << count % 64) - 1
                                         : 0;
  return mask;
}

static inline myr_mask myr_mask_and(myr_mask a, myr_mask b) {
  for (uint32_t i = 0; i < MYR_BLOCK_WORDS; i++)
    a.words[i] &= b.words[i];
  return a;
}

static inline myr_mask myr_mask_or(myr_mask a, myr_mask b) {
  for (uint32_t i = 0; i < MYR_BLOCK_WORDS; i++)
    a.words[i] |= b.words[i];
  return a;
}

static inline myr_mask myr_mask_but_not(myr_mask a, myr_mask b) {
  for (uint32_t i = 0; i < MYR_BLOCK_WORDS; i++)
    a.words[i] &= ~b.words[i];
  return a;
}

static inline bool myr_mask_is_empty(myr_mask mask) {
  uint64_t any = 0;
  for (uint32_t i = 0; i < MYR_BLOCK_WORDS; i++)
    any |= mask.words[i];
  return !any;
}

static inline uint32_t myr_mask_count(myr_mask mask) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < MYR_BLOCK_WORDS; i++)
    count += myr_count_bits(mask.words[i]);
  return count;
}

/* It must not be empty. */
static inline uint32_t myr_mask_first(const myr_mask *mask) {
  uint32_t word = 0;
  while (!mask->words[word])
    word++;
  return word * 64 + myr_lowest_bit(mask->words[word]);
}

static inline bool myr_mask_has(const myr_mask *mask, size_t index) {
  return mask->words[index / 64] >> index % 64 & 1;
}

static inline void myr_mask_add(myr_mask *mask, size_t index) {
  mask->words[index / 64] |= 1ULL << index % 64;
}

/* A condition's value, for those members for whom it has been worked out. */
typedef struct myr_truths {
  myr_mask known, holds; /* the second means nothing outside the first */
} myr_truths;

typedef struct myr_mask_cache {
  uint64_t filled; /* the rest need not be set while this is 0 */
  uint32_t code[MYR_CACHED_MASKS];
  myr_truths truths[MYR_CACHED_MASKS];
} myr_mask_cache;

/* Up to MYR_BLOCK members whose expressions are evaluated together. */
typedef struct myr_block_of_minds {
  const myr_program *program;
  const myr_minds *minds;
  myr_rows rows;
  myr_instant now;       /* which they have all followed the clock to */
  myr_mask_cache *cache; /* or NULL */
} myr_block_of_minds;

static inline myr_mind *myr_mind_in_block(const myr_block_of_minds *block, size_t index) {
  return myr_mind_at(block->program, block->minds, myr_row_at(&block->rows, (uint32_t)index));
}

/* Columns are filled, and kernels run, to a whole number of words of a mask. */
static inline uint32_t myr_padded_count(const myr_block_of_minds *block) {
  return (block->rows.count + 63) / 64 * 64;
}

/* Member i's value is values[i & index_mask], so that one shared value needs only 64 copies. */
typedef struct myr_values {
  const float *values;
  uint32_t index_mask;
} myr_values;

typedef float myr_temporary[MYR_BLOCK];

/* The expression must suit a block. A fact that has a `read` is read only for members in `wanted`,
 * and only where `&&` and `||` need it. Gives those of them for whom it holds. */
myr_mask myr_block_test(const myr_block_of_minds *block, uint32_t code, const myr_mask *wanted);
/* The same, in as many of the caller's `columns` as the instruction has `temporaries`. */
myr_mask myr_block_test_in(const myr_block_of_minds *block, uint32_t code, const myr_mask *wanted,
                           myr_temporary *columns);
/* Of the columns, only the first may hold the result. Others than the wanted get any value. */
myr_values myr_block_values(const myr_block_of_minds *block, uint32_t code, const myr_mask *wanted,
                            myr_temporary *columns);

#endif
