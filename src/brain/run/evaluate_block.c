/* Evaluating a condition for a block of members: numbers as columns, and truth as bit masks. */
#include "brain/evaluate.h"

#include <string.h>

/* Member i's value is values[i & index_mask], so that one shared value needs only 64 copies. */
typedef struct operand {
  const float *values;
  uint32_t index_mask;
} operand;

#define SIMD_KERNEL_FILE "brain/run/evaluate_kernel.h"
#include "base/simd_each.h"

static uint32_t padded_count(const myr_block_of_minds *block) {
  return (block->rows.count + 63) / 64 * 64;
}

static operand shared_value(float value, float *out) {
  for (uint32_t i = 0; i < 64; i++)
    out[i] = value;
  return (operand){out, 63};
}

static operand column_of(const myr_block_of_minds *block, float *values) {
  for (uint32_t i = block->rows.count; i < padded_count(block); i++)
    values[i] = 0;
  return (operand){values, UINT32_MAX};
}

static MYR_NEVER_INLINE operand fact_values(const myr_block_of_minds *block, uint32_t fact,
                                            float *out) {
  const myr_rows *rows = &block->rows;
  myr_fact_source source = block->minds->facts ? block->minds->facts[fact] : (myr_fact_source){0};
  if (source.data && source.stride == sizeof(float) && !rows->rows && rows->count % 64 == 0)
    return (operand){(const float *)source.data + rows->first, UINT32_MAX};
  if (source.data) {
    for (uint32_t i = 0; i < rows->count; i++)
      memcpy(&out[i], (const char *)source.data + myr_row_at(rows, i) * source.stride, sizeof *out);
  } else if (source.read) {
    uint32_t listed[MYR_BLOCK];
    for (uint32_t i = 0; !rows->rows && i < rows->count; i++)
      listed[i] = rows->first + i;
    source.read(source.context, fact, rows->rows ? rows->rows : listed, rows->count, out);
  } else {
    return shared_value(block->program->facts[fact].initial_number, out);
  }
  return column_of(block, out);
}

static MYR_NEVER_INLINE operand parameter_values(const myr_block_of_minds *block,
                                                 uint32_t parameter, float *out) {
  const myr_minds *minds = block->minds;
  const myr_rows *rows = &block->rows;
  if (!block->program->mind.parameter_capacity &&
      !(minds->overrides && minds->overrides[parameter]))
    return shared_value(myr_parameter_value(block->program, minds, myr_row_at(rows, 0), parameter),
                        out);
  for (uint32_t i = 0; i < rows->count; i++)
    out[i] = myr_parameter_value(block->program, minds, myr_row_at(rows, i), parameter);
  return column_of(block, out);
}

/* One moment of every mind. For a member that is in another node its bytes mean something else, and
 * nobody asks. */
typedef struct moment_column {
  const char *first;
  size_t stride;
} moment_column;

static moment_column moments_at(const myr_block_of_minds *block, uint32_t offset) {
  return (moment_column){(const char *)block->minds->states + offset,
                         block->program->mind.state_size};
}

static const myr_moment *moment_of_row(moment_column column, uint32_t row) {
  return (const void *)(column.first + row * column.stride);
}

static MYR_NEVER_INLINE operand ages_since(const myr_block_of_minds *block, uint32_t offset,
                                           float *out) {
  moment_column moments = moments_at(block, offset);
  for (uint32_t i = 0; i < block->rows.count; i++)
    out[i] =
        (float)myr_seconds_since(block->now, moment_of_row(moments, myr_row_at(&block->rows, i)));
  return column_of(block, out);
}

static MYR_NEVER_INLINE void find_due(const myr_block_of_minds *block, uint32_t offset,
                                      myr_mask *mask) {
  moment_column moments = moments_at(block, offset);
  uint8_t is_due[MYR_BLOCK] = {0};
  for (size_t i = 0; i < block->rows.count; i++)
    is_due[i] =
        myr_has_come(block->now, moment_of_row(moments, myr_row_at(&block->rows, (uint32_t)i)));
  for (size_t word = 0; word * 64 < block->rows.count; word++)
    mask->words[word] = myr_gather_flags(is_due + word * 64);
}

/* The result lasts until the next call. Up to 64 of these nest, so their frames are kept small. */
static const myr_mask *mask_of(myr_block_of_minds *block, uint32_t code, uint32_t free_column);

/* May write the temporaries from `free_column` on. */
static operand values_of(myr_block_of_minds *block, uint32_t code, uint32_t free_column) {
  const myr_instruction *instruction = &block->program->code[code];
  float *out = block->temporaries[free_column];
  if (instruction->op >= MYR_OP_LESS) {
    const myr_mask *mask = mask_of(block, code, free_column);
    for (uint32_t i = 0; i < block->rows.count; i++)
      out[i] = (float)(mask->words[i / 64] >> i % 64 & 1);
    return column_of(block, out);
  }
  switch (instruction->op) {
  case MYR_OP_CONSTANT: return shared_value(instruction->constant, out);
  case MYR_OP_FACT: return fact_values(block, instruction->a, out);
  case MYR_OP_PARAMETER: return parameter_values(block, instruction->a, out);
  case MYR_OP_AGE: return ages_since(block, instruction->a, out);
  default: break;
  }
  operand a = values_of(block, instruction->a, free_column);
  operand b = values_of(block, instruction->b, free_column + 1);
  if (a.index_mask != UINT32_MAX) /* or writing `out` would overwrite the shared value */
    a = shared_value(a.values[0], block->temporaries[free_column + 2]);
  SIMD_CHOOSE(block->minds->simd, calculate)(instruction->op, a, b, padded_count(block), out);
  return (operand){out, UINT32_MAX};
}

static void combine_masks(myr_opcode op, myr_mask *a, const myr_mask *b) {
  for (uint32_t i = 0; i < MYR_BLOCK_WORDS; i++)
    a->words[i] = op == MYR_OP_AND  ? a->words[i] & b->words[i]
                  : op == MYR_OP_OR ? a->words[i] | b->words[i]
                                    : ~a->words[i];
}

static MYR_FORCE_INLINE void compute_mask(myr_block_of_minds *block, uint32_t code,
                                          uint32_t free_column, myr_mask *mask) {
  static const float zeros[64] = {0};
  const myr_instruction *instruction = &block->program->code[code];
  myr_opcode op = instruction->op;
  if (op == MYR_OP_DUE) {
    find_due(block, instruction->a, mask);
  } else if (op >= MYR_OP_AND) {
    *mask = *mask_of(block, instruction->a, free_column);
    combine_masks(op, mask, op == MYR_OP_NOT ? mask : mask_of(block, instruction->b, free_column));
  } else {
    bool compares = op >= MYR_OP_LESS;
    operand a = values_of(block, compares ? instruction->a : code, free_column);
    operand b = compares ? values_of(block, instruction->b, free_column + 1) : (operand){zeros, 63};
    SIMD_CHOOSE(block->minds->simd, compare)(op, a, b, padded_count(block), mask);
  }
}

static const myr_mask *mask_of(myr_block_of_minds *block, uint32_t code, uint32_t free_column) {
  uint32_t entry = code % MYR_CACHED_MASKS;
  if (!(block->cache_filled >> entry & 1) || block->cached_code[entry] != code) {
    myr_mask mask = {{0}};
    compute_mask(block, code, free_column, &mask);
    block->cached[entry] = mask;
    block->cached_code[entry] = code;
    block->cache_filled |= 1ULL << entry;
  }
  return &block->cached[entry];
}

myr_mask myr_evaluate_block(myr_block_of_minds *block, uint32_t code) {
  return *mask_of(block, code, 0);
}
